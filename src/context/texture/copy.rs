//! `glCopyTexImage` and `glCopyTexSubImage` (section 3.8.2).

use super::update::{TexelSource, TextureUpdate};
use super::upload::pad_to_3d;
use super::{TexImageArguments, TextureSubresource};
use crate::context::enums::*;
use crate::context::error::{GlResult, ensure, ensure_enum};
use crate::context::{Context, FramebufferReader};
use crate::image::{ImageWriter, Rect};

impl Context {
    /// Implements `glCopyTexImage`. `source` is x, y, width and height.
    pub fn copy_tex_image(&mut self, arguments: TexImageArguments, [x, y, width, height]: [i32; 4]) -> GlResult {
        ensure!(!arguments.is_proxy(), InvalidEnum, "target={} is a proxy", EnumName(arguments.target))?;
        let (subresource, descriptor) = arguments.check_arguments([width, height, 1])?;
        ensure_enum(
            !descriptor.format.is_component_count(),
            "internalformat",
            arguments.internal_format,
            "an internal format for a copy",
        )?;
        self.copy_to_texture(
            TextureUpdate::new_image(subresource, descriptor.check_limits(subresource)?, true),
            Rect::new(x, y, width, height),
        )
    }

    /// `offset` has as many values as the command has dimensions.
    pub fn copy_tex_sub_image<const N: usize>(
        &mut self,
        target: GLenum,
        level: i32,
        offset: [i32; N],
        [x, y, width, height]: [i32; 4],
    ) -> GlResult {
        let update = self.check_sub_image(
            TextureSubresource::new(target, level)?.check_dimensions(N)?,
            pad_to_3d(offset, 0),
            [width, height, 1],
        )?;
        self.copy_to_texture(update, Rect::new(x, y, width, height))
    }

    fn copy_to_texture(&mut self, update: TextureUpdate, source: Rect) -> GlResult {
        let TextureUpdate { subresource: TextureSubresource { kind, level, face }, descriptor, region, .. } = update;
        let mut reader = self.create_reader(descriptor.format.aspect(), source)?;
        let readable = source.intersect(reader.format.bounds);
        let mut offset = [source.x0.saturating_sub(region.x0), source.y0.saturating_sub(region.y0)];
        let written = readable.translate(offset.map(i32::saturating_neg));
        let update = TextureUpdate { is_fully_written: written == region, ..update };
        let aliased = self
            .get_bound_texture(kind)
            .lock()
            .get_image(level, face)
            .and_then(|image| Some((reader.find_source_layer(image)?, !image.planes().is_empty())));
        // The reader's reference to the destination would force a copy on write of all of it.
        if let Some((layer, has_planes)) = aliased {
            if has_planes
                && !update.requires_reallocation()
                && !self.get_texture_transfer().changes_aspect(reader.aspect())
            {
                drop(reader);
                return self.update_texture(
                    &update,
                    TexelSource::Texels(&|_, writer| writer.copy_within(written, layer, offset)),
                );
            }
            let copy = self.copy_to_temporary_image(&reader, readable, reader.texel_format(), false)?;
            (reader, offset) = (FramebufferReader::from_image(copy), [written.x0, written.y0].map(i32::saturating_neg));
        }
        let write = |gl: &Context, writer: ImageWriter| {
            reader.with_image(writer.with_srgb(false), |source, writer| {
                writer.transfer_region(written, source, offset, gl.get_texture_transfer());
            });
        };
        self.update_texture(&update, TexelSource::Texels(&write))
    }
}
