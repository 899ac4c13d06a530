//! Helpers for the GLX entry points: display lookup, error reporting and argument conversion.
#![allow(unsafe_code, reason = "the C boundary")]

use crate::abi::pointers::write_if_not_null;
use crate::abi::window_call::run_window_call;
use crate::window::glx::{GlxDisplay, GlxRequest, GlxResult, VisualReference};
use crate::window::x11::xlib::{self, Display, XVisualInfo, XlibDisplay};
use std::ffi::c_int;
use std::sync::Arc;

/// Runs a call that needs no display. Returns zero if it panics.
///
/// # Safety
/// As for [`run_window_call`].
pub unsafe fn run_call<R: Copy + Default>(operation: impl FnOnce() -> R) -> R {
    // SAFETY: guaranteed by the caller.
    unsafe { run_window_call("a GLX call", operation) }.unwrap_or_default()
}

/// # Safety
/// `display` is null or open.
unsafe fn get_glx_display(display: *mut Display) -> Option<Arc<GlxDisplay>> {
    // SAFETY: guaranteed by the caller.
    let register_display = || unsafe { XlibDisplay::get_or_register(display) }.map(GlxDisplay::get_or_create);
    GlxDisplay::find_by_address(display.addr()).or_else(register_display)
}

/// Runs a call that cannot generate an X error. Returns `None` without a display.
///
/// # Safety
/// As for [`run_window_call`], and `display` is null or open.
pub unsafe fn run_query<R: Copy>(display: *mut Display, query: impl FnOnce(&GlxDisplay) -> Option<R>) -> Option<R> {
    // SAFETY: guaranteed by the caller.
    unsafe { run_call(|| query(&*get_glx_display(display)?)) }
}

/// Runs a call as if it were a `request` to the server. If it fails, calls the X error handler and returns zero.
///
/// # Safety
/// As for [`run_query`].
pub unsafe fn run_request<R: Copy + Default>(
    display: *mut Display,
    request: GlxRequest,
    operation: impl FnOnce(&GlxDisplay) -> GlxResult<R>,
) -> R {
    // SAFETY: guaranteed by the caller. A result means that `display` is not null.
    unsafe {
        let result =
            run_query(display, |glx| Some(operation(glx).map_err(|error| error.into_protocol_error(glx, request))));
        if let Some(Err(error)) = result {
            xlib::raise_protocol_error(display, error);
        }
        result.and_then(Result::ok).unwrap_or_default()
    }
}

/// Writes the value of an attribute query, and returns its GLX status code.
///
/// # Safety
/// `destination` is null or writable.
pub unsafe fn write_attribute(result: Result<c_int, c_int>, destination: *mut c_int) -> c_int {
    // SAFETY: guaranteed by the caller.
    result.map(|value| unsafe { write_if_not_null(destination, value) }).err().unwrap_or(0)
}

/// # Safety
/// `info` is null or readable.
pub unsafe fn read_visual_reference(info: *const XVisualInfo) -> VisualReference {
    // SAFETY: guaranteed by the caller.
    let Some(&XVisualInfo { visualid, screen, .. }) = (unsafe { info.as_ref() }) else { return Default::default() };
    VisualReference { address: info.addr(), visual_id: visualid as u32, screen }
}
