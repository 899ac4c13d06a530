//! `glAccum` and `glClearAccum` (section 4.2.4). These operations are not queued.

use super::FramebufferRole;
use crate::context::Context;
use crate::context::enums::*;
use crate::context::error::{GlResult, ensure, ensure_enum};
use crate::image::{AccumulationBuffer, ImageAspect, Rect};
use glam::Vec4;
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct AccumState {
    pub(super) clear_color: Vec4,
}

impl Context {
    pub fn set_clear_accum(&mut self, color: Vec4) {
        self.state.accum.clear_color = color.map(|channel| channel.clamp(-1.0, 1.0));
    }

    pub(super) fn clear_accum_buffer(&mut self, region: Rect) -> GlResult {
        self.with_accum_buffer(|gl, buffer| {
            buffer.clear_region(region, gl.state.accum.clear_color);
            Ok(())
        })
    }

    pub fn apply_accum_operation(&mut self, operation: GLenum, value: f32) -> GlResult {
        let is_operation = matches!(operation, GL_ACCUM | GL_LOAD | GL_RETURN | GL_MULT | GL_ADD);
        ensure_enum(is_operation, "op", operation, "an accumulation operation")?;
        let format = self.get_draw_format()?;
        ensure!(format.has_accum, InvalidOperation, "the draw framebuffer has no accumulation buffer")?;
        let [draw, read] = &self.framebuffers.bindings;
        let is_same = read.drawable.as_ref().zip(draw.drawable.as_ref()).is_none_or(|(a, b)| Arc::ptr_eq(a, b));
        ensure!(is_same && read.object.is_none(), InvalidOperation, "the read and draw framebuffers differ")?;
        let region = self.apply_scissor(format.bounds);
        if region.is_empty() || !self.is_rendering() {
            return Ok(());
        }
        self.with_accum_buffer(|gl, buffer| {
            match operation {
                GL_ACCUM | GL_LOAD => {
                    gl.create_reader(ImageAspect::Color, region)?.with_image(buffer, |source, buffer| {
                        buffer.accumulate_colors(region, source, value, operation == GL_ACCUM);
                    })
                }
                GL_RETURN => {
                    let (mask, clamps) = (gl.get_color_write_mask(), gl.clamps_fragment_color());
                    gl.write_framebuffer(ImageAspect::Color, mask, &|writer| {
                        buffer.return_colors(region, value, clamps, writer)
                    })?;
                }
                GL_MULT => buffer.scale_and_bias(region, value, 0.0),
                _ => buffer.scale_and_bias(region, 1.0, value),
            }
            Ok(())
        })
    }

    /// Takes the accumulation buffer out of the drawable, so that `operation` may lock the color buffers.
    fn with_accum_buffer(
        &mut self,
        operation: impl FnOnce(&mut Self, &mut AccumulationBuffer) -> GlResult,
    ) -> GlResult {
        let Some(drawable) = self.get_framebuffer(FramebufferRole::Draw).drawable.clone() else { return Ok(()) };
        let (mut buffer, mut bounds) = (None, Rect::default());
        drawable.with_buffers(false, &mut |buffers| (buffer, bounds) = (buffers.accum.take(), buffers.front.bounds()));
        let result = match &mut buffer {
            Some(buffer) => operation(self, buffer),
            None => operation(self, buffer.insert(AccumulationBuffer::new(bounds)?)),
        };
        drawable.with_buffers(false, &mut |buffers| {
            buffers.accum = buffer.take().filter(|buffer| buffer.bounds() == buffers.front.bounds());
        });
        result
    }
}
