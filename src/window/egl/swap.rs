//! Posting the color buffer (EGL 1.5, section 3.10).

use super::constants::*;
use super::surface::EglSurfaceState;
use super::{EglDisplayState, EglResult, EglSurfaceType, check_condition};
use crate::context::drawable::Drawable;
use crate::window::binding::{self, ThreadBinding};
use crate::window::{ContextApi, Output};
use std::ffi::c_int;
use std::sync::Arc;

impl EglDisplayState {
    /// Only the draw surface of this thread can be posted.
    fn get_postable_surface(&self, handle: usize) -> EglResult<Arc<EglSurfaceState>> {
        let draw_handle = binding::get_surface_handle(ContextApi::Egl, ThreadBinding::draw_surface);
        check_condition(handle == draw_handle, EGL_BAD_SURFACE).and(self.get_surface(handle))
    }

    pub fn swap_buffers(&self, handle: usize) -> EglResult {
        let state = self.get_postable_surface(handle)?;
        if state.surface_type != EglSurfaceType::Pbuffer {
            binding::swap_buffers(&state.surface);
        }
        check_condition(!(state.surface.is_window() && state.surface.is_destroyed()), EGL_BAD_NATIVE_WINDOW)
    }

    pub fn copy_buffers(&self, handle: usize, pixmap: u32) -> EglResult {
        let state = self.get_postable_surface(handle)?;
        let presenter = self.create_pixmap_presenter(pixmap, self.get_config(state.config_handle)?)?;
        binding::flush_context(ContextApi::Egl);
        check_condition(presenter.size() == state.surface.size(), EGL_BAD_MATCH)?;
        state.surface.copy_color_buffer(presenter).or(Err(EGL_BAD_ALLOC))
    }

    pub fn set_swap_interval(&self, interval: c_int) -> EglResult {
        check_condition(binding::get_display_handle(ContextApi::Egl) == self.handle, EGL_BAD_CONTEXT)?;
        binding::get_draw_surface(ContextApi::Egl).ok_or(EGL_BAD_SURFACE)?.set_swap_interval(interval.max(0) as u32);
        Ok(())
    }
}
