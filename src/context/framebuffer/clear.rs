//! `glClear` (section 4.2.3).

use super::FramebufferFormat;
use crate::context::Context;
use crate::context::enums::*;
use crate::context::error::{GlResult, ensure};
use crate::fragment::state::ColorTarget;
use crate::image::ImageAspect;
use crate::image::texel::{DEPTH, STENCIL_SHIFT};
use crate::raster::ClearCommand;
use crate::tile::MaskedValue;

impl Context {
    pub fn clear_buffers(&mut self, mask: GLbitfield) -> GlResult {
        let valid_bits = GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT | GL_ACCUM_BUFFER_BIT;
        ensure!(mask & !valid_bits == 0, InvalidValue, "mask={mask:#x} has bits outside {valid_bits:#x}")?;
        let format = self.get_draw_format()?;
        let bounds = self.apply_scissor(format.bounds);
        if bounds.is_empty() || !self.is_rendering() {
            return Ok(());
        }
        if self.debug.is_active() {
            self.check_clear(mask, format);
        }
        if mask & GL_ACCUM_BUFFER_BIT != 0 && format.has_accum {
            self.clear_accum_buffer(bounds)?;
        }
        let colors = if mask & GL_COLOR_BUFFER_BIT == 0 { Vec::new() } else { self.lower_color_clear(&format) };
        let depth_stencil = self.lower_depth_stencil_clear(mask, &format);
        if colors.iter().chain(&depth_stencil).any(|plane| plane.mask != 0) {
            self.renderer.queue_clear(ClearCommand { bounds, colors, depth_stencil });
            self.flush_if_over_budget();
        }
        Ok(())
    }

    fn lower_color_clear(&self, format: &FramebufferFormat) -> Vec<MaskedValue> {
        let lower_planes = |ColorTarget { format, .. }| {
            let (values, masks) = (format.encode_color(self.get_clear_color()), self.get_color_write_mask());
            let planes = values.into_iter().zip(format.get_write_masks(masks)).take(format.plane_count());
            planes.map(|(value, mask)| MaskedValue { value, mask })
        };
        self.iter_color_targets(format).flat_map(lower_planes).collect()
    }

    fn lower_depth_stencil_clear(&self, mask: GLbitfield, format: &FramebufferFormat) -> [MaskedValue; 2] {
        let mut planes = [MaskedValue::default(); 2];
        if let Some(image) = format.depth_image.filter(|_| mask & GL_DEPTH_BUFFER_BIT != 0) {
            let value = format.depth_type().unwrap_or_default().encode_depth(self.state.depth.clear_value);
            planes[0] = MaskedValue { value, mask: image.get_write_masks(self.get_write_mask(ImageAspect::Depth))[0] };
        }
        if let Some(image) = format.stencil_image.filter(|_| mask & GL_STENCIL_BUFFER_BIT != 0) {
            let plane = &mut planes[usize::from(format.has_stencil_plane())];
            plane.value |= (self.state.stencil.clear_value as u32) << STENCIL_SHIFT;
            plane.mask |= image.get_write_masks(self.get_write_mask(ImageAspect::Stencil))[image.plane_count() - 1];
        }
        planes
    }

    /// Returns the write masks of `aspect`, as an RGBA8 word or a word of 24-bit depth and stencil.
    pub(crate) fn get_write_mask(&self, aspect: ImageAspect) -> u32 {
        let depth = if self.state.depth.write_enabled { DEPTH } else { 0 };
        match aspect {
            ImageAspect::Color => self.get_color_write_mask(),
            _ => (depth | self.state.stencil.front_write_mask() << STENCIL_SHIFT) & aspect.get_word_mask(),
        }
    }
}
