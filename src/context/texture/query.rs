//! `glGetTexImage` and `glGetTexLevelParameter` (sections 6.1.3 and 6.1.4).

use super::upload::{check_convertible, get_store_for_kind};
use super::{FormatComponent, ImageDescriptor, TextureSubresource, get_component_type};
use crate::context::Context;
use crate::context::client_memory::ClientMemory;
use crate::context::enums::*;
use crate::context::error::{GlError, GlResult, ensure, ensure_enum, gl_error};
use crate::context::pixels::{PixelArguments, parse_pixel_format};
use crate::context::value::StateValue;
use crate::image::convert::Packer;

impl Context {
    pub fn get_tex_image(
        &mut self,
        (target, level): (GLenum, i32),
        [format, data_type]: [GLenum; 2],
        address: usize,
        memory: impl ClientMemory,
    ) -> GlResult {
        let (subresource, pixel) = (TextureSubresource::new(target, level)?, parse_pixel_format(format, data_type)?);
        ensure_enum(!pixel.format().is_index(), "format", format, "a color or depth format")?;
        let texture = self.get_bound_texture(subresource.kind).clone();
        self.flush_if_attached(&texture);
        let data = texture.lock();
        let Some((descriptor, image)) = data
            .get_descriptor(subresource.level, subresource.face)
            .zip(data.get_image(subresource.level, subresource.face))
        else {
            return Ok(());
        };
        check_convertible(pixel, descriptor.format)?;
        let has_components = descriptor.format.aspect().has_stencil() || !pixel.format().aspect().has_stencil();
        ensure!(
            has_components,
            InvalidOperation,
            "format={} is incompatible with internalformat={}",
            EnumName(format),
            EnumName(descriptor.format.constant)
        )?;

        let pixels = PixelArguments::new(descriptor.size.map(|side| side as i32), format, data_type, address);
        let layout = pixels.compute_layout(get_store_for_kind(subresource.kind, self.client.pixel_stores.pack))?;
        let packer = Packer::for_texture(image.create_reader(subresource.face), &layout);
        self.write_packed_image(&layout, address, memory, |bytes| packer.pack_image([0, 0], bytes))
    }

    pub fn get_tex_level_parameter(&self, target: GLenum, level: i32, name: GLenum) -> GlResult<StateValue> {
        let proxy = TextureSubresource::from_proxy(target, level).transpose()?;
        let descriptor = match proxy {
            Some(subresource) => self.textures.proxies.iter().find(|proxy| proxy.0 == subresource).map(|proxy| proxy.1),
            None => TextureSubresource::new(target, level).map(|subresource| {
                self.get_bound_texture(subresource.kind).lock().get_descriptor(subresource.level, subresource.face)
            })?,
        };
        let get_integer = |get_field: fn(ImageDescriptor) -> usize| descriptor.map_or(0, get_field).into();
        let bits =
            |component| descriptor.map_or(0, |descriptor| descriptor.format.get_component_bits(component)).into();
        let get_type = |component| {
            let format =
                descriptor.map(|descriptor| descriptor.format).filter(|it| it.get_component_bits(component) > 0);
            format.map_or(GL_NONE, |format| get_component_type(format.texel)).into()
        };
        Ok(match name {
            GL_TEXTURE_WIDTH => get_integer(|descriptor| descriptor.size[0]),
            GL_TEXTURE_HEIGHT => get_integer(|descriptor| descriptor.size[1]),
            GL_TEXTURE_DEPTH => get_integer(|descriptor| descriptor.size[2]),
            GL_TEXTURE_BORDER => get_integer(|descriptor| descriptor.border[0]),
            // An unsupported proxy reports zero for everything. Other undefined images have format 1 (table 6.17).
            GL_TEXTURE_INTERNAL_FORMAT => {
                descriptor.map_or(proxy.is_none().into(), |descriptor| descriptor.format.constant).into()
            }
            GL_TEXTURE_RED_SIZE => bits(FormatComponent::Red),
            GL_TEXTURE_GREEN_SIZE => bits(FormatComponent::Green),
            GL_TEXTURE_BLUE_SIZE => bits(FormatComponent::Blue),
            GL_TEXTURE_ALPHA_SIZE => bits(FormatComponent::Alpha),
            GL_TEXTURE_LUMINANCE_SIZE => bits(FormatComponent::Luminance),
            GL_TEXTURE_INTENSITY_SIZE => bits(FormatComponent::Intensity),
            GL_TEXTURE_DEPTH_SIZE => bits(FormatComponent::Depth),
            GL_TEXTURE_STENCIL_SIZE => bits(FormatComponent::Stencil),
            GL_TEXTURE_RED_TYPE => get_type(FormatComponent::Red),
            GL_TEXTURE_GREEN_TYPE => get_type(FormatComponent::Green),
            GL_TEXTURE_BLUE_TYPE => get_type(FormatComponent::Blue),
            GL_TEXTURE_ALPHA_TYPE => get_type(FormatComponent::Alpha),
            GL_TEXTURE_LUMINANCE_TYPE => get_type(FormatComponent::Luminance),
            GL_TEXTURE_INTENSITY_TYPE => get_type(FormatComponent::Intensity),
            GL_TEXTURE_DEPTH_TYPE => get_type(FormatComponent::Depth),
            GL_TEXTURE_COMPRESSED => descriptor.and_then(ImageDescriptor::compressed_size).is_some().into(),
            GL_TEXTURE_COMPRESSED_IMAGE_SIZE => {
                let size = descriptor.and_then(ImageDescriptor::compressed_size).filter(|_| proxy.is_none());
                size.ok_or_else(|| {
                    gl_error!(InvalidOperation, "level={level} of {} is not compressed", EnumName(target))
                })?
                .into()
            }
            _ => return Err(GlError::invalid_enum("pname", name, "a texture level parameter")),
        })
    }
}
