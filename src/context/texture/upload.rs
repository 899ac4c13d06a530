//! `glTexImage` and `glTexSubImage` (sections 3.8.1 and 3.8.2).

use super::update::{TexelSource, TextureUpdate};
use super::{ImageDescriptor, InternalFormat, TextureSubresource, get_max_size};
use crate::context::Context;
use crate::context::client_memory::ClientMemory;
use crate::context::enums::*;
use crate::context::error::{GlResult, ensure, ensure_enum, gl_error};
use crate::context::pixels::{PixelArguments, parse_pixel_format};
use crate::fragment::state::TextureKind;
use crate::image::convert::{ClientImage, PixelFormat, PixelStore};
use crate::image::{ImageAspect, ImageWriter};

/// The arguments, except the size, of the commands that specify a texture image.
#[derive(Clone, Copy)]
pub struct TexImageArguments {
    /// 1, 2 or 3, as in the command's name.
    pub dimension_count: usize,
    pub target: GLenum,
    pub level: i32,
    pub internal_format: GLenum,
    pub border: i32,
}

impl TexImageArguments {
    pub fn new(dimensions: usize, target: GLenum, level: i32, format: GLenum, border: i32) -> Self {
        Self { dimension_count: dimensions, target, level, internal_format: format, border }
    }

    pub(super) fn is_proxy(self) -> bool {
        TextureSubresource::from_proxy(self.target, self.level).is_some()
    }

    /// Validates everything except the size limits.
    pub(super) fn check_arguments(self, size: [i32; 3]) -> GlResult<(TextureSubresource, ImageDescriptor)> {
        let subresource = TextureSubresource::from_proxy(self.target, self.level)
            .unwrap_or_else(|| TextureSubresource::new(self.target, self.level))?;
        let subresource = subresource.check_dimensions(self.dimension_count)?;
        let format = InternalFormat::from_texture_format(self.internal_format).ok_or_else(|| {
            gl_error!(InvalidValue, "internalformat={} is not an internal format", EnumName(self.internal_format))
        })?;
        Ok((subresource, ImageDescriptor::new(subresource.kind, format, size, self.border)?))
    }

    fn check_with_format(self, size: [i32; 3], pixel: PixelFormat) -> GlResult<(TextureSubresource, ImageDescriptor)> {
        let (subresource, descriptor) = self.check_arguments(size)?;
        check_convertible(pixel, descriptor.format).map(|()| (subresource, descriptor))
    }

    pub fn is_too_large(self, size: [i32; 3]) -> bool {
        self.check_arguments(size).is_ok_and(|(subresource, descriptor)| descriptor.check_limits(subresource).is_err())
    }
}

/// Rejects conversions between color and depth, and stencil indices without depth.
pub fn check_convertible(pixel: PixelFormat, format: InternalFormat) -> GlResult {
    let aspect = pixel.format().aspect();
    let matches = aspect.has_depth() == format.aspect().has_depth();
    ensure!(
        matches,
        InvalidOperation,
        "format={} is incompatible with internalformat={}",
        EnumName(pixel.format().to_gl()),
        EnumName(format.constant)
    )?;
    ensure_enum(aspect != ImageAspect::Stencil, "format", pixel.format().to_gl(), "a color or depth format")
}

/// Returns the pixel storage modes that apply to `kind`: only 3D textures use the image height and skip.
pub fn get_store_for_kind(kind: TextureKind, store: PixelStore) -> PixelStore {
    if kind == TextureKind::D3 { store } else { store.to_2d() }
}

impl Context {
    pub fn set_tex_image(
        &mut self,
        image_arguments: TexImageArguments,
        pixels: PixelArguments,
        memory: impl ClientMemory,
    ) -> GlResult {
        let checked = parse_pixel_format(pixels.format, pixels.data_type)
            .and_then(|pixel| image_arguments.check_with_format(pixels.size, pixel));
        if image_arguments.is_proxy() {
            return self.define_proxy(checked);
        }
        let checked = checked.and_then(|(subresource, descriptor)| {
            let arguments = (subresource, descriptor.check_limits(subresource)?);
            Ok((
                pixels.compute_layout(get_store_for_kind(subresource.kind, self.client.pixel_stores.unpack))?,
                arguments,
            ))
        });
        self.compile_or_execute_with_pixels(checked, pixels.address, memory, Self::define_image)
    }

    /// Like `glTexImage`, for an image from GLU. The pixel storage modes and the unpack buffer do not apply.
    pub fn set_tex_image_from_glu(&mut self, image_arguments: TexImageArguments, image: ClientImage) -> GlResult {
        let checked =
            image_arguments.check_with_format(image.layout.size().map(|side| side as i32), image.layout.pixel());
        if image_arguments.is_proxy() {
            return self.define_proxy(checked);
        }
        let resolved = checked.and_then(|(subresource, descriptor)| {
            Ok((Some(image), (subresource, descriptor.check_limits(subresource)?)))
        });
        self.compile_or_execute_with_image(resolved, Self::define_image)
    }

    fn define_image(
        &mut self,
        &(subresource, descriptor): &(TextureSubresource, ImageDescriptor),
        source: Option<&ClientImage>,
    ) -> GlResult {
        self.upload_image(&TextureUpdate::new_image(subresource, descriptor, source.is_some()), source)
    }

    /// Executes immediately, even in a display list. An image that is too large resets the proxy.
    pub(super) fn define_proxy(&mut self, checked: GlResult<(TextureSubresource, ImageDescriptor)>) -> GlResult {
        self.execute_immediately(|gl| {
            let (subresource, descriptor) = checked?;
            gl.textures.proxies.retain(|proxy| proxy.0 != subresource);
            gl.textures
                .proxies
                .extend(descriptor.check_limits(subresource).map(|descriptor| (subresource, descriptor)));
            Ok(())
        })
    }

    /// `offset` has as many values as the command has dimensions.
    pub fn set_tex_sub_image<const N: usize>(
        &mut self,
        target: GLenum,
        level: i32,
        offset: [i32; N],
        pixels: PixelArguments,
        memory: impl ClientMemory,
    ) -> GlResult {
        let checked = TextureSubresource::new(target, level).and_then(|subresource| {
            let subresource = subresource.check_dimensions(N)?;
            let limit = get_max_size(subresource.kind) as i32 + 2;
            let is_within_limit = pixels.size.iter().all(|&side| side <= limit);
            ensure!(is_within_limit, InvalidValue, "the region size {:?} exceeds {limit}", pixels.size)?;
            let layout =
                pixels.compute_layout(get_store_for_kind(subresource.kind, self.client.pixel_stores.unpack))?;
            let arguments = (subresource, pad_to_3d(offset, 0), pixels.size, layout.pixel());
            Ok((layout, arguments))
        });
        self.compile_or_execute_with_pixels(
            checked,
            pixels.address,
            memory,
            |gl, &(subresource, offset, size, pixel), source| {
                let update = gl.check_sub_image(subresource, offset, size)?;
                check_convertible(pixel, update.descriptor.format)?;
                if source.is_none() || size.contains(&0) { Ok(()) } else { gl.upload_image(&update, source) }
            },
        )
    }

    fn upload_image(&mut self, update: &TextureUpdate, source: Option<&ClientImage>) -> GlResult {
        let Some(source) = source else { return self.update_texture(update, TexelSource::Undefined) };
        let write = |gl: &Context, writer: ImageWriter| {
            source.unpack_region([0, 0], gl.get_texture_transfer(), writer, update.region);
        };
        self.update_texture(update, TexelSource::Texels(&write))
    }
}

/// Extends the arguments of a 1D or 2D command to three dimensions with `default`.
pub fn pad_to_3d<const N: usize>(values: [i32; N], default: i32) -> [i32; 3] {
    std::array::from_fn(|axis| values.get(axis).copied().unwrap_or(default))
}
