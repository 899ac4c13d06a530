//! Posting the color buffer (EGL 1.5, section 3.10).
#![allow(unsafe_code, reason = "the C boundary")]

use super::{EGLBoolean, EGLDisplay, EGLNativePixmapType, EGLSurface, EGLint, run_display_call, to_boolean};
use crate::abi::window_call::handle_termination_requests;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglSwapBuffers(dpy: EGLDisplay, surface: EGLSurface) -> EGLBoolean {
    // SAFETY: the program passes valid arguments.
    unsafe {
        let result = run_display_call(dpy, |display| to_boolean(display.swap_buffers(surface)));
        handle_termination_requests();
        result
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglCopyBuffers(
    dpy: EGLDisplay,
    surface: EGLSurface,
    target: EGLNativePixmapType,
) -> EGLBoolean {
    // SAFETY: the program passes valid arguments.
    unsafe { run_display_call(dpy, |display| to_boolean(display.copy_buffers(surface, target as u32))) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglSwapInterval(dpy: EGLDisplay, interval: EGLint) -> EGLBoolean {
    // SAFETY: the program passes valid arguments.
    unsafe { run_display_call(dpy, |display| to_boolean(display.set_swap_interval(interval))) }
}
