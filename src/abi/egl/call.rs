//! Helpers for the EGL entry points: display lookup, error reporting and argument conversion.
#![allow(unsafe_code, reason = "the C boundary")]

use super::{EGLBoolean, EGLDisplay, EGLint};
use crate::abi::pointers::{iterate_words, write_if_not_null};
use crate::abi::window_call::run_window_call;
use crate::window::attributes::AttributeList;
use crate::window::egl::constants::{EGL_BAD_ALLOC, EGL_BAD_PARAMETER, EGL_NONE, EGL_SUCCESS};
use crate::window::egl::{EglDisplayState, EglResult, check_condition, thread_state};

/// Runs a call and records its error code. Returns zero if it fails.
///
/// # Safety
/// As for [`run_window_call`].
pub unsafe fn run_call<R: Copy + Default>(operation: impl FnOnce() -> EglResult<R>) -> R {
    // SAFETY: guaranteed by the caller.
    let result = unsafe { run_window_call("an EGL call", operation) }.unwrap_or(Err(EGL_BAD_ALLOC));
    thread_state::replace_error(result.err().unwrap_or(EGL_SUCCESS));
    result.unwrap_or_default()
}

/// Like [`run_call`], for a call that needs an initialized display.
///
/// # Safety
/// As for [`run_window_call`].
pub unsafe fn run_display_call<R: Copy + Default>(
    display: EGLDisplay,
    operation: impl FnOnce(&EglDisplayState) -> EglResult<R>,
) -> R {
    // SAFETY: guaranteed by the caller.
    unsafe { run_call(|| operation(&*EglDisplayState::from_handle(display)?)) }
}

/// Stops after a name outside EGL's range. That list fails validation anyway, and may lack its terminator.
///
/// # Safety
/// `list` is null, or points to name-value pairs that end with `EGL_NONE` or with such a pair.
pub unsafe fn read_attributes<T: Copy + TryInto<EGLint>>(list: *const T) -> AttributeList {
    const EGL_ENUM_RANGE: std::ops::Range<EGLint> = 0x3000..0x4000;
    // SAFETY: reading stops at the end of the list.
    let mut words = unsafe { iterate_words(list) };
    let mut attributes = AttributeList::default();
    while let Some(name) = words.next().filter(|&name| name != EGL_NONE) {
        attributes.set(name, words.next().unwrap_or(0));
        if !EGL_ENUM_RANGE.contains(&name) {
            break;
        }
    }
    attributes
}

pub fn to_boolean(result: EglResult) -> EglResult<EGLBoolean> {
    result.and(Ok(1))
}

/// # Safety
/// `destination` is null or writable.
pub unsafe fn write_attribute<T>(value: T, destination: *mut T) -> EglResult<EGLBoolean> {
    // SAFETY: guaranteed by the caller.
    unsafe { write_if_not_null(destination, value) };
    to_boolean(check_condition(!destination.is_null(), EGL_BAD_PARAMETER))
}
