//! `glDrawBuffer`, `glDrawBuffers` and `glReadBuffer` (sections 4.2.1 and 4.3.2). This is per-framebuffer state.

use super::FramebufferRole;
use super::attachment::get_color_attachment_index;
use crate::context::Context;
use crate::context::client_memory::Unaligned;
use crate::context::enums::*;
use crate::context::error::{GlResult, ensure, ensure_enum};
use crate::fragment::state::MAX_DRAW_BUFFERS;

/// The draw buffers, or the read buffer followed by `GL_NONE`.
#[derive(Clone, Copy, PartialEq)]
pub struct ColorBufferNames(pub [GLenum; MAX_DRAW_BUFFERS]);

impl ColorBufferNames {
    pub fn from_name(name: GLenum) -> Self {
        Self(std::array::from_fn(|index| if index == 0 { name } else { GL_NONE }))
    }

    /// Validates the argument of `glDrawBuffers`, where each name must select at most one buffer.
    fn from_list(list: &[Unaligned<GLenum>]) -> GlResult<Self> {
        let count = list.len();
        ensure!(count <= MAX_DRAW_BUFFERS, InvalidValue, "n={count} exceeds GL_MAX_DRAW_BUFFERS={MAX_DRAW_BUFFERS}")?;
        let mut names = Self::from_name(GL_NONE);
        for (index, &Unaligned(name)) in list.iter().enumerate() {
            // OpenGL 4.5 allows `GL_BACK` alone, and applications rely on that.
            let is_single = !matches!(name, GL_FRONT..=GL_FRONT_AND_BACK) || (name, count) == (GL_BACK, 1);
            ensure_enum(is_single, "bufs[i]", name, "a single color buffer")?;
            let is_repeated = name != GL_NONE && names.0.contains(&name);
            ensure!(!is_repeated, InvalidOperation, "bufs contains {} twice", EnumName(name))?;
            names.0[index] = name;
        }
        Ok(names)
    }
}

fn selects_front(name: GLenum) -> bool {
    matches!(name, GL_FRONT | GL_FRONT_LEFT | GL_LEFT | GL_FRONT_AND_BACK)
}

fn selects_back(name: GLenum) -> bool {
    matches!(name, GL_BACK | GL_BACK_LEFT | GL_LEFT | GL_FRONT_AND_BACK)
}

/// The draw buffers and the read buffer, each if its attribute group was pushed.
pub struct SavedDrawReadBuffers([Option<ColorBufferNames>; 2]);

impl Context {
    pub(crate) fn save_draw_read_buffers(&self, mask: GLbitfield) -> SavedDrawReadBuffers {
        let groups = [(FramebufferRole::Draw, GL_COLOR_BUFFER_BIT), (FramebufferRole::Read, GL_PIXEL_MODE_BIT)];
        SavedDrawReadBuffers(groups.map(|(role, bit)| (mask & bit != 0).then(|| self.get_color_buffer_names(role))))
    }

    pub(crate) fn restore_draw_read_buffers(&mut self, saved: SavedDrawReadBuffers) {
        for (role, names) in [FramebufferRole::Draw, FramebufferRole::Read].into_iter().zip(saved.0) {
            // The names are invalid, and ignored, if another kind of framebuffer has been bound since the push.
            names.and_then(|names| self.set_color_buffers(role, names).ok());
        }
    }

    pub(super) fn get_color_buffer_names(&self, role: FramebufferRole) -> ColorBufferNames {
        let binding = self.get_framebuffer(role);
        let get_default = || ColorBufferNames::from_name(if self.format.double_buffered { GL_BACK } else { GL_FRONT });
        match &binding.object {
            Some(object) => object.state.lock().color_buffers[role as usize],
            None => binding.color_buffers.unwrap_or_else(get_default),
        }
    }

    pub(super) fn has_back_buffer(&self, role: FramebufferRole) -> bool {
        self.get_framebuffer(role).drawable.as_ref().is_some_and(|drawable| drawable.format().double_buffered)
    }

    /// Returns the draw buffer indices that select the front and the back buffer of the drawable. On a single-buffered
    /// one, `GL_BACK` selects the front buffer.
    pub(super) fn get_drawable_selection(&self, role: FramebufferRole) -> [Option<usize>; 2] {
        let names = self.get_color_buffer_names(role).0;
        let [front, back] = [selects_front, selects_back].map(|selects| names.into_iter().position(selects));
        if self.has_back_buffer(role) { [front, back] } else { [front.or(back), None] }
    }

    pub fn set_draw_buffer(&mut self, name: GLenum) -> GlResult {
        self.set_color_buffers(FramebufferRole::Draw, ColorBufferNames::from_name(name))
    }

    pub fn set_draw_buffers(&mut self, list: GlResult<&[Unaligned<GLenum>]>) -> GlResult {
        let names = list.and_then(ColorBufferNames::from_list);
        self.compile_or_execute(move |gl| gl.set_color_buffers(FramebufferRole::Draw, names.clone()?))
    }

    pub fn set_read_buffer(&mut self, name: GLenum) -> GlResult {
        self.set_color_buffers(FramebufferRole::Read, ColorBufferNames::from_name(name))
    }

    fn set_color_buffers(&mut self, role: FramebufferRole, names: ColorBufferNames) -> GlResult {
        for name in names.0.into_iter().filter(|&name| name != GL_NONE) {
            let is_valid = matches!(name, GL_FRONT_LEFT..=GL_AUX3 | GL_COLOR_ATTACHMENT0..=GL_COLOR_ATTACHMENT31);
            ensure_enum(is_valid, "buf", name, "a color buffer")?;
            let exists = match self.get_framebuffer(role).object {
                Some(_) => get_color_attachment_index(name).is_some(),
                None => {
                    selects_front(name)
                        || selects_back(name) && (self.format.double_buffered || self.has_back_buffer(role))
                }
            };
            ensure!(exists, InvalidOperation, "buf={} does not exist in the framebuffer", EnumName(name))?;
        }
        if names == self.get_color_buffer_names(role) {
            return Ok(());
        }
        if role == FramebufferRole::Draw {
            self.flush_rendering();
        }
        let binding = &mut self.framebuffers.bindings[role as usize];
        match &binding.object {
            Some(object) => object.state.lock().color_buffers[role as usize] = names,
            None => binding.color_buffers = Some(names),
        }
        Ok(())
    }
}
