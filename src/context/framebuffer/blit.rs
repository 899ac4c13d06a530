//! `glBlitFramebuffer` (ARB_framebuffer_object, section 4.3.3).

use super::{FramebufferFormat, FramebufferReader, FramebufferRole};
use crate::context::Context;
use crate::context::enums::*;
use crate::context::error::{GlResult, ensure};
use crate::fragment::state::Filter;
use crate::image::{BlitMapping, ImageAspect, Rect};
use glam::IVec2;

/// Returns the aspects to copy, one for each pair of a source and a destination image.
fn select_aspects(mask: GLbitfield, read: &FramebufferFormat, draw: &FramebufferFormat) -> Vec<ImageAspect> {
    let aspects = [
        (GL_COLOR_BUFFER_BIT, ImageAspect::Color),
        (GL_DEPTH_BUFFER_BIT, ImageAspect::Depth),
        (GL_STENCIL_BUFFER_BIT, ImageAspect::Stencil),
    ];
    let is_copied = |&(bit, aspect): &(_, _)| mask & bit != 0 && read.has_buffer(aspect) && draw.has_buffer(aspect);
    let mut aspects = Vec::from_iter(aspects.into_iter().filter(is_copied).map(|(_, aspect)| aspect));
    if aspects.ends_with(&[ImageAspect::Depth, ImageAspect::Stencil]) && !read.has_stencil_image {
        aspects.splice(aspects.len() - 2.., [ImageAspect::DepthStencil]);
    }
    aspects
}

impl Context {
    /// Implements `glBlitFramebuffer`. Each rectangle is x0, y0, x1, y1.
    pub fn blit_framebuffer(
        &mut self,
        source: [i32; 4],
        destination: [i32; 4],
        mask: GLbitfield,
        filter: GLenum,
    ) -> GlResult {
        let valid_bits = GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;
        ensure!(mask & !valid_bits == 0, InvalidValue, "mask={mask:#x} has bits outside {valid_bits:#x}")?;
        let is_linear = Filter::from_gl(filter)? == Filter::Linear;
        ensure!(
            !is_linear || mask & !GL_COLOR_BUFFER_BIT == 0,
            InvalidOperation,
            "filter=GL_LINEAR is incompatible with the depth or stencil bit of mask={mask:#x}"
        )?;
        self.flush_rendering();
        let (read, draw) = (self.compute_framebuffer_format(FramebufferRole::Read)?, self.get_draw_format()?);
        let [source, destination] = [source, destination]
            .map(|[x0, y0, x1, y1]| [IVec2::new(x0, y0).as_dvec2(), IVec2::new(x1, y1).as_dvec2()]);
        let [source_size, destination_size] = [source, destination].map(|[start, end]| (end - start).abs());
        ensure!(
            source_size == destination_size || read.samples.max(draw.samples) == 1,
            InvalidOperation,
            "a multisampled blit cannot scale from {source_size} to {destination_size}"
        )?;
        let aspects = select_aspects(mask, &read, &draw);
        let [read_depth, draw_depth] = [read, draw].map(|format| format.depth_type().unwrap_or_default());
        ensure!(
            read_depth == draw_depth || !aspects.iter().any(|aspect| aspect.has_depth()),
            InvalidOperation,
            "the depth format of the source, {read_depth:?}, differs from that of the destination, {draw_depth:?}"
        )?;
        let mapping = BlitMapping::new(source, read.bounds, destination, self.apply_scissor(draw.bounds), is_linear);
        if mapping.bounds.is_empty() {
            return Ok(());
        }
        for aspect in aspects {
            let reader = self.select_source(FramebufferRole::Read, read, aspect, Rect::default())?;
            self.blit_aspect(reader, &mapping, read.samples == draw.samples)?;
        }
        Ok(())
    }

    fn blit_aspect(&mut self, mut reader: FramebufferReader, mapping: &BlitMapping, keeps_samples: bool) -> GlResult {
        let (aspect, converts_srgb) = (reader.aspect(), self.enables.is_enabled(GL_FRAMEBUFFER_SRGB));
        reader.set_conversions(converts_srgb, keeps_samples);
        if !self.aliases_draw_buffer(&reader) {
            return self.write_framebuffer(aspect, !0, &|writer| {
                reader.with_image(writer, |source, writer| {
                    mapping.blit(source.with_aspect(writer.aspect()), writer, [0, 0])
                });
            });
        }
        let Rect { x0, y0, .. } = mapping.bounds;
        let blitted = self.image_pool.create_image(reader.texel_format(), mapping.bounds, |writer, _| {
            reader.set_conversions(converts_srgb, false);
            reader.with_image(writer, |source, writer| mapping.blit(source, writer, [x0, y0]));
        })?;
        // The reader's reference would force a copy on write.
        drop(reader);
        self.write_framebuffer(aspect, !0, &|writer| {
            let source = blitted.create_reader(0).with_resolve(1).with_aspect(writer.aspect());
            writer.copy_region(mapping.bounds, source, [-x0, -y0]);
        })
    }
}
