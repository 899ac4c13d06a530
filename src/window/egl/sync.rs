//! Synchronization with the window system, and sync objects (EGL 1.5, section 3.8).
//!
//! Creating a fence finishes all earlier commands, so every fence is signaled from the start.

use super::constants::*;
use super::{EglDisplayState, EglResult, check_condition};
use crate::sys::memory::track_allocation;
use crate::window::attributes::AttributeList;
use crate::window::handles::allocate_handle;
use crate::window::render_context::HANDLE_RESERVE_BYTES;
use crate::window::{ContextApi, binding};
use std::ffi::c_int;

pub fn wait_for_client_rendering() -> EglResult {
    binding::finish_context(ContextApi::Egl);
    validate_current_surface()
}

pub fn wait_for_native_rendering(engine: c_int) -> EglResult {
    check_condition(engine == EGL_CORE_NATIVE_ENGINE, EGL_BAD_PARAMETER)?;
    binding::wait_for_native_rendering(ContextApi::Egl);
    validate_current_surface()
}

fn validate_current_surface() -> EglResult {
    let surface = binding::get_draw_surface(ContextApi::Egl).inspect(|surface| surface.update_size());
    check_condition(surface.is_none_or(|surface| !surface.is_destroyed()), EGL_BAD_CURRENT_SURFACE)
}

impl EglDisplayState {
    fn check_has_current_context(&self) -> EglResult {
        check_condition(binding::get_display_handle(ContextApi::Egl) == self.handle, EGL_BAD_MATCH)
    }

    pub fn validate_sync(&self, handle: usize) -> EglResult {
        check_condition(self.sync_handles.lock().contains(&handle), EGL_BAD_PARAMETER)
    }

    /// Returns the handle of a new sync object.
    pub fn create_sync(&self, sync_type: c_int, attributes: &AttributeList) -> EglResult<usize> {
        check_condition(sync_type == EGL_SYNC_FENCE, EGL_BAD_PARAMETER)?;
        check_condition(attributes.is_empty(), EGL_BAD_ATTRIBUTE)?;
        self.check_has_current_context()?;
        track_allocation(HANDLE_RESERVE_BYTES).or(Err(EGL_BAD_ALLOC))?;
        binding::finish_context(ContextApi::Egl);
        let handle = allocate_handle();
        self.sync_handles.lock().insert(handle);
        Ok(handle)
    }

    pub fn destroy_sync(&self, handle: usize) -> EglResult {
        check_condition(self.sync_handles.lock().remove(&handle), EGL_BAD_PARAMETER)
    }

    pub fn wait_for_sync(&self, handle: usize, flags: c_int) -> EglResult {
        self.validate_sync(handle)?;
        self.check_has_current_context()?;
        check_condition(flags == 0, EGL_BAD_PARAMETER)
    }

    pub fn get_sync_attribute(&self, handle: usize, name: c_int) -> EglResult<c_int> {
        self.validate_sync(handle)?;
        match name {
            EGL_SYNC_TYPE => Ok(EGL_SYNC_FENCE),
            EGL_SYNC_STATUS => Ok(EGL_SIGNALED),
            EGL_SYNC_CONDITION => Ok(EGL_SYNC_PRIOR_COMMANDS_COMPLETE),
            _ => Err(EGL_BAD_ATTRIBUTE),
        }
    }
}
