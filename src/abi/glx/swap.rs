//! Buffer swaps, swap intervals and synchronization with X (GLX 1.4, sections 3.3.9 and 3.3.10).
#![allow(unsafe_code, reason = "the C boundary")]

use super::{Display, GLXDrawable, run_call, run_request};
use crate::abi::window_call::handle_termination_requests;
use crate::window::glx::constants::GLX_BAD_VALUE;
use crate::window::glx::{GlxRequest, swap};
use crate::window::{ContextApi, binding};
use std::ffi::{c_int, c_uint};

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXSwapBuffers(dpy: *mut Display, drawable: GLXDrawable) {
    // SAFETY: the program passes valid arguments.
    unsafe {
        run_request(dpy, GlxRequest::SwapBuffers, |glx| glx.swap_buffers(drawable));
        handle_termination_requests();
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXWaitGL() {
    // SAFETY: this frame has no destructors.
    unsafe {
        run_call(|| binding::finish_context(ContextApi::Glx));
        handle_termination_requests();
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXWaitX() {
    // SAFETY: this frame has no destructors.
    unsafe { run_call(|| binding::wait_for_native_rendering(ContextApi::Glx)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXSwapIntervalEXT(dpy: *mut Display, drawable: GLXDrawable, interval: c_int) {
    // SAFETY: the program passes valid arguments.
    unsafe { run_request(dpy, GlxRequest::VendorPrivate, |glx| glx.set_swap_interval(drawable, interval)) }
}

#[unsafe(no_mangle)]
pub extern "C" fn glXSwapIntervalMESA(interval: c_uint) -> c_int {
    swap::set_current_swap_interval(interval as c_int)
}

#[unsafe(no_mangle)]
pub extern "C" fn glXGetSwapIntervalMESA() -> c_int {
    swap::get_current_swap_interval()
}

#[unsafe(no_mangle)]
pub extern "C" fn glXSwapIntervalSGI(interval: c_int) -> c_int {
    if interval > 0 { swap::set_current_swap_interval(interval) } else { GLX_BAD_VALUE }
}
