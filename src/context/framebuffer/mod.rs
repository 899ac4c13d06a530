//! The draw and read buffers of the context, which belong to a drawable or to a framebuffer object.
//!
//! Queued draws do not reference their buffers, which are looked up at the flush. Any command that changes the buffers
//! therefore calls [`Context::flush_rendering`] first.

mod accum;
mod attachment;
mod attachment_query;
mod blit;
mod clear;
mod completeness;
mod draw_read_buffer;
mod format;
mod object;
mod reader;
mod renderbuffer;
mod target;

pub use accum::AccumState;
pub use draw_read_buffer::SavedDrawReadBuffers;
pub use format::FramebufferFormat;
pub use object::FramebufferObject;
pub use reader::FramebufferReader;

use super::Context;
use super::color_clamp::ClampMode;
use super::drawable::Drawable;
use super::enums::*;
use super::names::NameTable;
use super::snapshot::DirtyFlags;
use super::texture::TextureObject;
use super::value::StateValue;
use crate::fragment::state::MAX_DRAW_BUFFERS;
use crate::image::{MAX_IMAGE_SIZE, Rect};
use draw_read_buffer::ColorBufferNames;
use std::cell::Cell;
use std::sync::Arc;

/// The two framebuffer binding points.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FramebufferRole {
    Draw,
    Read,
}

#[derive(Default)]
struct FramebufferBinding {
    drawable: Option<Arc<dyn Drawable>>,
    /// Overrides `drawable` while it is bound.
    object: Option<Arc<FramebufferObject>>,
    /// The drawable's draw buffers or read buffer. `None` selects the default.
    color_buffers: Option<ColorBufferNames>,
}

#[derive(Default)]
pub struct FramebufferState {
    /// Indexed by [`FramebufferRole`].
    bindings: [FramebufferBinding; 2],
    /// The objects that only this context can use.
    pub(super) objects: NameTable<Arc<FramebufferObject>>,
    renderbuffer: Option<Arc<TextureObject>>,
    /// The format of the draw framebuffer, cached until the next flush.
    draw_format: Cell<Option<FramebufferFormat>>,
    /// The last value of `draw_format`, for which the queued draws were recorded.
    queued_format: Cell<FramebufferFormat>,
    has_been_attached: bool,
    front_has_changed: bool,
    /// Whether a color buffer has been written since [`Context::take_new_frame`].
    has_new_frame: bool,
}

impl Context {
    fn get_framebuffer(&self, role: FramebufferRole) -> &FramebufferBinding {
        &self.framebuffers.bindings[role as usize]
    }

    pub fn is_drawing_to_object(&self) -> bool {
        self.get_framebuffer(FramebufferRole::Draw).object.is_some()
    }

    /// Whether the draw framebuffer is anything other than a window.
    pub fn is_drawing_offscreen(&self) -> bool {
        self.is_drawing_to_object()
            || self
                .get_framebuffer(FramebufferRole::Draw)
                .drawable
                .as_ref()
                .is_none_or(|drawable| !drawable.is_window())
    }

    /// Whether the draw buffer is a front buffer, or the drawable is not a window.
    pub fn is_drawing_without_swaps(&self) -> bool {
        let has_window =
            self.get_framebuffer(FramebufferRole::Draw).drawable.as_ref().is_some_and(|drawable| drawable.is_window());
        !has_window || !self.is_drawing_to_object() && self.get_drawable_selection(FramebufferRole::Draw)[0].is_some()
    }

    /// Flushes, and returns whether a color buffer has been written since the previous call.
    pub fn take_new_frame(&mut self) -> bool {
        self.flush_rendering();
        std::mem::take(&mut self.framebuffers.has_new_frame)
    }

    /// Binds the context to its drawables. The first time, that sets the viewport and the scissor box.
    pub fn attach(&mut self, draw: Arc<dyn Drawable>, read: Arc<dyn Drawable>) {
        self.detach();
        if !std::mem::replace(&mut self.framebuffers.has_been_attached, true) {
            self.initialize_viewport_and_scissor(draw.size());
        }
        for (binding, drawable) in self.framebuffers.bindings.iter_mut().zip([draw, read]) {
            binding.drawable = Some(drawable);
        }
    }

    pub fn detach(&mut self) {
        self.flush();
        self.framebuffers.bindings.iter_mut().for_each(|binding| binding.drawable = None);
    }

    pub fn flush(&mut self) {
        self.flush_rendering();
        self.present_front_buffer();
    }

    pub fn finish(&mut self) {
        self.flush_rendering();
        self.present_front_buffer();
        if let Some(drawable) = &self.get_framebuffer(FramebufferRole::Draw).drawable {
            drawable.wait_until_presented();
        }
    }

    fn present_front_buffer(&mut self) {
        if std::mem::take(&mut self.framebuffers.front_has_changed)
            && let Some(drawable) = &self.get_framebuffer(FramebufferRole::Draw).drawable
        {
            drawable.present_front_buffer();
        }
    }

    /// Most applications signal a window resize only by calling `glViewport`.
    pub fn notify_viewport_change(&mut self, viewport: Rect) {
        let FramebufferBinding { drawable: Some(drawable), object: None, .. } =
            self.get_framebuffer(FramebufferRole::Draw)
        else {
            return;
        };
        drawable.notify_viewport_change(viewport);
        let (width, height) = drawable.size();
        if self.framebuffers.draw_format.get().is_some_and(|format| format.bounds != Rect::of_size(width, height)) {
            self.invalidate_draw_format();
        }
    }

    fn invalidate_draw_format(&mut self) {
        self.framebuffers.draw_format.set(None);
        self.release_fragment_state();
        if self.state.vertex_clamp.0 == ClampMode::FixedOnly {
            self.dirty |= DirtyFlags::GEOMETRY;
        }
    }

    pub(super) fn query_framebuffer_state(&self, name: GLenum) -> Option<StateValue> {
        let is_drawable =
            || !self.is_drawing_to_object() && self.get_framebuffer(FramebufferRole::Draw).drawable.is_some();
        let object_name = |role| self.get_framebuffer(role).object.as_ref().map_or(0, |object| object.name);
        let get_buffer_name = |role, index: GLenum| self.get_color_buffer_names(role).0.get(index as usize).copied();
        Some(match name {
            GL_ACCUM_CLEAR_VALUE => StateValue::from_normalized(self.state.accum.clear_color),
            GL_DOUBLEBUFFER => {
                (is_drawable() && self.format.double_buffered && self.has_back_buffer(FramebufferRole::Draw)).into()
            }
            GL_STEREO | GL_AUX_BUFFERS => 0.into(),
            GL_DRAW_BUFFER => get_buffer_name(FramebufferRole::Draw, 0)?.into(),
            GL_DRAW_BUFFER0..=GL_DRAW_BUFFER15 => {
                get_buffer_name(FramebufferRole::Draw, name - GL_DRAW_BUFFER0)?.into()
            }
            GL_READ_BUFFER => get_buffer_name(FramebufferRole::Read, 0)?.into(),
            GL_DRAW_FRAMEBUFFER_BINDING => object_name(FramebufferRole::Draw).into(),
            GL_READ_FRAMEBUFFER_BINDING => object_name(FramebufferRole::Read).into(),
            GL_RENDERBUFFER_BINDING => self.framebuffers.renderbuffer.as_ref().map_or(0, |bound| bound.name).into(),
            GL_MAX_COLOR_ATTACHMENTS => attachment::MAX_COLOR_ATTACHMENTS.into(),
            GL_MAX_DRAW_BUFFERS => MAX_DRAW_BUFFERS.into(),
            GL_MAX_SAMPLES => crate::tile::SAMPLE_COUNT.into(),
            GL_MAX_RENDERBUFFER_SIZE => MAX_IMAGE_SIZE.into(),
            _ => return self.query_framebuffer_format(name),
        })
    }
}
