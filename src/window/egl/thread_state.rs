//! EGL's per-thread state: the last error and the bound API (EGL 1.5, sections 3.1, 3.7 and 3.12).

use super::constants::*;
use super::{EglResult, check_condition};
use crate::diagnostics::record_refused_context;
use crate::window::{ContextApi, binding};
use std::cell::Cell;
use std::ffi::c_int;

thread_local! {
    static LAST_ERROR: Cell<c_int> = const { Cell::new(EGL_SUCCESS) };
    /// An implementation without OpenGL ES starts with `EGL_NONE`.
    static BOUND_API: Cell<c_int> = const { Cell::new(EGL_NONE) };
}

/// Returns the previous error code.
pub fn replace_error(error_code: c_int) -> c_int {
    LAST_ERROR.replace(error_code)
}

pub fn get_bound_api() -> c_int {
    BOUND_API.get()
}

pub fn set_bound_api(api: c_int) {
    BOUND_API.set(api);
}

pub fn bind_api(api: c_int) -> EglResult {
    if api == EGL_OPENGL_ES_API {
        record_refused_context(format_args!("OpenGL ES"), "this library has only desktop OpenGL");
    }
    check_condition(api == EGL_OPENGL_API, EGL_BAD_PARAMETER).map(|()| BOUND_API.set(api))
}

pub fn release_thread() {
    binding::release_context(ContextApi::Egl);
    BOUND_API.set(EGL_NONE);
}
