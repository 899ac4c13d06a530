//! Color clamping (ARB_color_buffer_float). Colors in the state are stored unclamped, and clamped where they are used.

use super::Context;
use super::enums::*;
use super::error::{GlError, GlResult};
use super::snapshot::DirtyFlags;
use super::value::StateValue;
use crate::image::TexelFormat;
use crate::image::texel::saturate_color;
use glam::Vec4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ClampMode {
    Always,
    Never,
    FixedOnly,
}

gl_enum!(ClampMode, "clamp", "GL_TRUE, GL_FALSE or GL_FIXED_ONLY", {
    GL_TRUE => Always,
    GL_FALSE => Never,
    GL_FIXED_ONLY => FixedOnly,
});

impl ClampMode {
    #[inline]
    fn is_in_effect(self, has_float_color: impl FnOnce() -> bool) -> bool {
        self == Self::Always || self == Self::FixedOnly && !has_float_color()
    }
}

#[derive(Clone)]
pub struct VertexClampState(pub ClampMode);

impl Default for VertexClampState {
    fn default() -> Self {
        Self(ClampMode::Always)
    }
}

#[derive(Clone)]
pub struct PixelClampState {
    fragment: ClampMode,
    read: ClampMode,
}

impl Default for PixelClampState {
    fn default() -> Self {
        Self { fragment: ClampMode::FixedOnly, read: ClampMode::FixedOnly }
    }
}

impl Context {
    pub fn set_clamp_color(&mut self, target: GLenum, mode: GLenum) -> GlResult {
        let (dirty, slot) = match target {
            GL_CLAMP_VERTEX_COLOR => (DirtyFlags::GEOMETRY, &mut self.state.vertex_clamp.0),
            GL_CLAMP_FRAGMENT_COLOR => (DirtyFlags::FRAGMENT, &mut self.state.pixel_clamp.fragment),
            GL_CLAMP_READ_COLOR => (DirtyFlags::NONE, &mut self.state.pixel_clamp.read),
            _ => return Err(GlError::invalid_enum("target", target, "a color clamping target")),
        };
        self.dirty.assign_state(dirty, slot, ClampMode::from_gl(mode)?);
        Ok(())
    }

    pub(super) fn has_float_draw_buffer(&self) -> bool {
        self.get_draw_format().is_ok_and(|format| format.has_float_color)
    }

    pub(super) fn clamps_vertex_color(&self) -> bool {
        self.state.vertex_clamp.0.is_in_effect(|| self.has_float_draw_buffer())
    }

    pub(super) fn clamps_fragment_color(&self) -> bool {
        self.state.pixel_clamp.fragment.is_in_effect(|| self.has_float_draw_buffer())
    }

    pub(super) fn clamps_read_color(&self, format: TexelFormat) -> bool {
        self.state
            .pixel_clamp
            .read
            .is_in_effect(|| format.as_color().is_some_and(|color| color.channel_type.is_float()))
    }

    pub(super) fn clamp_vertex_color(&self, color: Vec4) -> Vec4 {
        if self.clamps_vertex_color() { saturate_color(color) } else { color }
    }

    /// Returns a color of the fragment state as the pipeline uses it, and as queries return it.
    pub(super) fn clamp_fragment_color(&self, color: Vec4) -> Vec4 {
        if self.clamps_fragment_color() { saturate_color(color) } else { color }
    }

    pub(super) fn query_color_clamp_state(&self, name: GLenum) -> Option<StateValue> {
        Some(match name {
            GL_CLAMP_VERTEX_COLOR => self.state.vertex_clamp.0.into(),
            GL_CLAMP_FRAGMENT_COLOR => self.state.pixel_clamp.fragment.into(),
            GL_CLAMP_READ_COLOR => self.state.pixel_clamp.read.into(),
            _ => return None,
        })
    }
}
