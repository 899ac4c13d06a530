//! Feedback: primitives as tokens and window-space vertices (section 5.3).

use super::{RenderModeKind, ResultBuffer};
use crate::context::Context;
use crate::context::enums::*;
use crate::context::error::{GlResult, ensure};
use crate::geometry::{CapturedPrimitive, WindowVertex};
use crate::image::texel;

/// The values written for each vertex (table 5.2). Each variant includes those of the previous one.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum FeedbackType {
    #[default]
    Xy,
    Xyz,
    XyzColor,
    XyzColorTexture,
    XyzwColorTexture,
}

gl_enum!(FeedbackType, "type", "a feedback type", {
    GL_2D => Xy,
    GL_3D => Xyz,
    GL_3D_COLOR => XyzColor,
    GL_3D_COLOR_TEXTURE => XyzColorTexture,
    GL_4D_COLOR_TEXTURE => XyzwColorTexture,
});

#[derive(Default)]
pub struct FeedbackState {
    pub(super) buffer: ResultBuffer,
    pub feedback_type: FeedbackType,
    color_index: bool,
}

impl FeedbackState {
    pub fn write_primitive(&mut self, primitive: CapturedPrimitive) {
        match primitive {
            CapturedPrimitive::Point(vertex) => {
                self.write_record(&[GL_POINT_TOKEN as f32], std::slice::from_ref(vertex))
            }
            CapturedPrimitive::Line { ends, resets_stipple: true } => {
                self.write_record(&[GL_LINE_RESET_TOKEN as f32], ends)
            }
            CapturedPrimitive::Line { ends, resets_stipple: false } => self.write_record(&[GL_LINE_TOKEN as f32], ends),
            CapturedPrimitive::Polygon(vertices) => {
                self.write_record(&[GL_POLYGON_TOKEN as f32, vertices.len() as f32], vertices)
            }
        }
    }

    /// `header` has at most two words, and `vertices` at most three elements.
    fn write_record(&mut self, header: &[f32], vertices: &[WindowVertex]) {
        let Self { feedback_type: layout, color_index, .. } = *self;
        self.buffer.append_words(2 + 3 * 12, |words| {
            // Always stores four components. The next store overwrites those that the feedback type omits.
            let (record, mut length) = (bytemuck::cast_slice_mut(words), 0);
            let mut add = |values: [f32; 4], count: usize| {
                record[length..][..4].copy_from_slice(&values);
                length += count;
            };
            let dimensions = match layout {
                FeedbackType::Xy => 2,
                FeedbackType::XyzwColorTexture => 4,
                _ => 3,
            };
            header.iter().for_each(|&word| add([word; 4], 1));
            for vertex in vertices {
                add(vertex.position.to_array(), dimensions);
                if layout >= FeedbackType::XyzColor {
                    if color_index {
                        add([texel::color_to_index(vertex.color); 4], 1)
                    } else {
                        add(vertex.color.to_array(), 4)
                    }
                }
                if layout >= FeedbackType::XyzColorTexture {
                    add(vertex.tex_coords[0].to_array(), 4);
                }
            }
            length
        });
    }
}

impl Context {
    pub fn set_feedback_buffer(&mut self, size: GLsizei, layout: GLenum, address: usize) -> GlResult {
        ensure!(self.render_mode.mode != RenderModeKind::Feedback, InvalidOperation, "GL_RENDER_MODE is GL_FEEDBACK")?;
        self.render_mode.feedback = FeedbackState {
            feedback_type: FeedbackType::from_gl(layout)?,
            buffer: ResultBuffer::new(address, size)?,
            color_index: self.format.color_index,
        };
        Ok(())
    }

    pub fn write_pass_through(&mut self, marker: f32) {
        if self.render_mode.mode == RenderModeKind::Feedback {
            self.render_mode.feedback.write_record(&[GL_PASS_THROUGH_TOKEN as f32, marker], &[]);
        }
    }

    /// In feedback mode, reports a bitmap or pixel rectangle at the raster position.
    pub fn write_pixel_feedback(&mut self, token: GLenum) {
        if let Some(vertex) = self.get_raster_vertex().filter(|_| self.render_mode.mode == RenderModeKind::Feedback) {
            self.render_mode.feedback.write_record(&[token as f32], &[vertex]);
        }
    }
}
