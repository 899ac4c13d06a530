//! Upload and readback of compressed texture images (section 3.8.3).

use super::update::{TexelSource, TextureUpdate};
use super::upload::pad_to_3d;
use super::{InternalFormat, TexImageArguments, TextureSubresource};
use crate::context::Context;
use crate::context::client_memory::ClientMemory;
use crate::context::enums::*;
use crate::context::error::{GlResult, ensure, ensure_enum, ensure_non_negative, gl_error};
use crate::context::pixels::compute_packed_layout;
use crate::image::ImageStorage;
use crate::image::convert::ClientLayout;
use crate::image::s3tc::S3tcFormat;

/// Returns the layout of `length` bytes. Fails unless that is the compressed size of the image.
fn compute_block_layout(s3tc: S3tcFormat, [width, height, _]: [i32; 3], length: i32) -> GlResult<ClientLayout> {
    let expected = s3tc.get_byte_size(ensure_non_negative("width", width)?, ensure_non_negative("height", height)?);
    ensure!(
        length as usize == expected,
        InvalidValue,
        "imageSize={length} is not the {expected} bytes of a {width}x{height} image"
    )?;
    compute_packed_layout(length, GL_UNSIGNED_BYTE)
}

impl Context {
    pub fn set_compressed_tex_image<const N: usize>(
        &mut self,
        arguments: TexImageArguments,
        size: [i32; N],
        (address, length): (usize, i32),
        memory: impl ClientMemory,
    ) -> GlResult {
        let size = pad_to_3d(size, 1);
        let checked = InternalFormat::from_compressed("internalformat", arguments.internal_format)
            .and_then(|(_, s3tc)| Ok((s3tc, arguments.check_arguments(size)?)));
        if arguments.is_proxy() {
            return self.define_proxy(checked.map(|(_, image)| image));
        }
        let checked = checked.and_then(|(s3tc, (subresource, descriptor))| {
            Ok((compute_block_layout(s3tc, size, length)?, (subresource, descriptor.check_limits(subresource)?)))
        });
        self.compile_or_execute_with_pixels(checked, address, memory, |gl, &(subresource, descriptor), source| {
            let texel_source = source.map_or(TexelSource::Undefined, |source| TexelSource::Blocks(&source.bytes));
            gl.update_texture(&TextureUpdate::new_image(subresource, descriptor, source.is_some()), texel_source)
        })
    }

    pub fn set_compressed_tex_sub_image<const N: usize>(
        &mut self,
        (target, level): (GLenum, i32),
        [offset, size]: [[i32; N]; 2],
        format: GLenum,
        (address, length): (usize, i32),
        memory: impl ClientMemory,
    ) -> GlResult {
        let (offset, size) = (pad_to_3d(offset, 0), pad_to_3d(size, 1));
        let checked = TextureSubresource::new(target, level).and_then(|subresource| {
            let subresource = subresource.check_dimensions(N)?;
            let (format, s3tc) = InternalFormat::from_compressed("format", format)?;
            ensure_enum(N == 2, "target", target, "GL_TEXTURE_2D or a cube map face, as S3TC requires")?;
            Ok((compute_block_layout(s3tc, size, length)?, (subresource, format, offset, size)))
        });
        self.compile_or_execute_with_pixels(
            checked,
            address,
            memory,
            |gl, &(subresource, format, offset, size), source| {
                let update = gl.check_sub_image(subresource, offset, size)?;
                update.check_block_alignment()?;
                ensure!(
                    update.descriptor.format == format,
                    InvalidOperation,
                    "format={} differs from the image's {}",
                    EnumName(format.constant),
                    EnumName(update.descriptor.format.constant)
                )?;
                source.map_or(Ok(()), |source| gl.update_texture(&update, TexelSource::Blocks(&source.bytes)))
            },
        )
    }

    pub fn get_compressed_tex_image(
        &self,
        target: GLenum,
        level: i32,
        address: usize,
        memory: impl ClientMemory,
    ) -> GlResult {
        let subresource = TextureSubresource::new(target, level)?;
        let data = self.get_bound_texture(subresource.kind).lock();
        let storage = data.get_image(subresource.level, subresource.face).map(|image| image.storage());
        let Some(ImageStorage::Compressed(image)) = storage else {
            return Err(gl_error!(InvalidOperation, "level={level} of {} is not compressed", EnumName(target)));
        };
        let blocks = image.get_blocks(subresource.face);
        let layout = compute_packed_layout(blocks.len() as i32, GL_UNSIGNED_BYTE)?;
        self.write_packed_image(&layout, address, memory, |bytes| bytes.copy_from_slice(blocks))
    }
}
