//! The last error and the bound API of a thread (EGL 1.5, sections 3.1, 3.7 and 3.12).
#![allow(unsafe_code, reason = "the C boundary")]

use super::{EGLBoolean, EGLenum, EGLint, run_call, to_boolean};
use crate::window::egl::constants::EGL_SUCCESS;
use crate::window::egl::thread_state;

#[unsafe(no_mangle)]
pub extern "C" fn eglGetError() -> EGLint {
    thread_state::replace_error(EGL_SUCCESS)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglBindAPI(api: EGLenum) -> EGLBoolean {
    // SAFETY: the program passes valid arguments.
    unsafe { run_call(|| to_boolean(thread_state::bind_api(api as EGLint))) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglQueryAPI() -> EGLenum {
    // SAFETY: the program passes valid arguments.
    unsafe { run_call(|| Ok(thread_state::get_bound_api() as EGLenum)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglReleaseThread() -> EGLBoolean {
    // SAFETY: the program passes valid arguments.
    unsafe {
        run_call(|| {
            thread_state::release_thread();
            Ok(1)
        })
    }
}
