//! The description of a complete framebuffer, and the queries of its bit depths.

use super::{FramebufferBinding, FramebufferRole};
use crate::context::Context;
use crate::context::drawable::BufferFormat;
use crate::context::enums::*;
use crate::context::error::{GlResult, ensure, gl_error};
use crate::context::texture::{FormatComponent, get_component_bits};
use crate::context::value::StateValue;
use crate::fragment::state::{ColorTarget, MAX_DRAW_BUFFERS};
use crate::image::{ColorFormat, DepthType, ImageAspect, Rect, TexelFormat};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct FramebufferFormat {
    pub bounds: Rect,
    /// The selected color buffers that exist, in the order of the render target. sRGB formats are reported as such.
    pub(super) color_targets: [Option<ColorTarget>; MAX_DRAW_BUFFERS],
    /// The first color buffer, whether it is selected or not.
    pub(super) first_color: Option<ColorFormat>,
    /// Whether any color buffer, selected or not, has a floating-point format.
    pub has_float_color: bool,
    /// The formats of the images that hold the depth and the stencil buffer.
    pub(super) depth_image: Option<TexelFormat>,
    pub(super) stencil_image: Option<TexelFormat>,
    /// Whether the depth and the stencil buffer are different images.
    pub(super) has_stencil_image: bool,
    pub samples: u8,
    pub(super) has_accum: bool,
}

impl FramebufferFormat {
    /// Selects no color buffer.
    pub(super) fn from_drawable(format: BufferFormat, (width, height): (usize, usize)) -> Self {
        Self {
            bounds: Rect::of_size(width, height),
            first_color: Some(format.color_format()),
            has_float_color: format.channel_type.is_float(),
            depth_image: format.depth_stencil_format().filter(|_| format.depth_bits > 0),
            stencil_image: format.depth_stencil_format().filter(|_| format.stencil_bits > 0),
            samples: format.samples,
            has_accum: format.has_accum,
            ..Self::default()
        }
    }

    pub(super) fn set_color_targets(&mut self, targets: impl Iterator<Item = (ColorFormat, usize)>) {
        for (slot, (format, output_index)) in self.color_targets.iter_mut().zip(targets) {
            *slot = Some(ColorTarget { format, output_index: output_index as u8 });
        }
    }

    pub fn depth_type(&self) -> Option<DepthType> {
        self.depth_image?.depth_type()
    }

    pub fn depth_bits(&self) -> usize {
        self.depth_type().map_or(0, DepthType::bit_count)
    }

    /// Whether the stencil values are in a second plane of the render target.
    pub fn has_stencil_plane(&self) -> bool {
        self.has_stencil_image || self.stencil_image.is_some_and(|format| format.plane_count() > 1)
    }

    pub fn has_buffer(&self, aspect: ImageAspect) -> bool {
        (aspect != ImageAspect::Color || self.color_targets[0].is_some())
            && (!aspect.has_depth() || self.depth_image.is_some())
            && (!aspect.has_stencil() || self.stencil_image.is_some())
    }

    /// Fails unless the framebuffer has the buffers for `aspect`.
    pub fn ensure_buffer(&self, aspect: ImageAspect) -> GlResult {
        ensure!(self.has_buffer(aspect), InvalidOperation, "the framebuffer has no {} buffer", EnumName(aspect.to_gl()))
    }
}

impl Context {
    /// Fails if the framebuffer is incomplete.
    #[inline]
    pub(crate) fn get_draw_format(&self) -> GlResult<FramebufferFormat> {
        self.framebuffers.draw_format.get().map_or_else(|| self.update_draw_format(), Ok)
    }

    fn update_draw_format(&self) -> GlResult<FramebufferFormat> {
        let format = self.compute_framebuffer_format(FramebufferRole::Draw)?;
        self.framebuffers.draw_format.set(Some(format));
        self.framebuffers.queued_format.set(format);
        Ok(format)
    }

    pub(super) fn compute_framebuffer_format(&self, role: FramebufferRole) -> GlResult<FramebufferFormat> {
        let FramebufferBinding { object, drawable, .. } = self.get_framebuffer(role);
        if let Some(object) = object {
            return Ok(object.clone_attachments().check_completeness(role)?.0);
        }
        let drawable = drawable.as_ref().ok_or_else(|| {
            gl_error!(InvalidFramebufferOperation, "the framebuffer status is GL_FRAMEBUFFER_UNDEFINED: no drawable")
        })?;
        let mut format = FramebufferFormat::from_drawable(drawable.format(), drawable.size());
        let output_indices = self.get_drawable_selection(role).into_iter().flatten();
        format.set_color_targets(std::iter::repeat(drawable.format().color_format()).zip(output_indices));
        Ok(format)
    }

    /// Iterates over the selected color buffers. Their format is sRGB only if writes are encoded.
    pub(crate) fn iter_color_targets(&self, format: &FramebufferFormat) -> impl Iterator<Item = ColorTarget> {
        let encodes_srgb = self.enables.is_enabled(GL_FRAMEBUFFER_SRGB);
        let targets = format.color_targets.iter().map_while(|&target| target);
        targets.map(move |target| ColorTarget { format: target.format.with_srgb(encodes_srgb), ..target })
    }

    pub(crate) fn query_framebuffer_format(&self, name: GLenum) -> Option<StateValue> {
        let format = || self.get_draw_format().unwrap_or_default();
        let color = || format().color_targets[0].map(|target| target.format).or(format().first_color);
        let color_bits = |component| {
            let color = color().filter(|_| !self.format.color_index);
            color.map_or(0, |color| get_component_bits(TexelFormat::Color(color), component))
        };
        Some(match name {
            // Luminance and intensity are drawn from red, and intensity is also read as alpha.
            GL_RED_BITS => [FormatComponent::Red, FormatComponent::Luminance, FormatComponent::Intensity]
                .map(color_bits)
                .iter()
                .sum::<usize>()
                .into(),
            GL_GREEN_BITS => color_bits(FormatComponent::Green).into(),
            GL_BLUE_BITS => color_bits(FormatComponent::Blue).into(),
            GL_ALPHA_BITS => (color_bits(FormatComponent::Alpha) + color_bits(FormatComponent::Intensity)).into(),
            GL_DEPTH_BITS => format().depth_bits().into(),
            GL_STENCIL_BITS => (8 * u8::from(format().has_buffer(ImageAspect::Stencil))).into(),
            GL_ACCUM_RED_BITS..=GL_ACCUM_ALPHA_BITS => (16 * u8::from(format().has_accum)).into(),
            GL_SAMPLE_BUFFERS => (format().samples > 1).into(),
            GL_SAMPLES => Some(format().samples).filter(|&samples| samples > 1).unwrap_or(0).into(),
            GL_RGBA_FLOAT_MODE_ARB => format().has_float_color.into(),
            GL_FRAMEBUFFER_SRGB_CAPABLE_EXT => color().is_some_and(|color| color != color.with_srgb(false)).into(),
            _ => return None,
        })
    }
}
