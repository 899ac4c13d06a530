//! Creating contexts and making them current (EGL 1.5, section 3.7).
#![allow(unsafe_code, reason = "the C boundary")]

use super::{EGLBoolean, EGLConfig, EGLContext, EGLDisplay, EGLSurface, EGLint, read_attributes};
use super::{run_call, run_display_call, to_boolean, write_attribute};
use crate::window::egl::context;
use crate::window::{ContextApi, binding};

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglCreateContext(
    dpy: EGLDisplay,
    config: EGLConfig,
    share_context: EGLContext,
    attrib_list: *const EGLint,
) -> EGLContext {
    // SAFETY: the program passes valid arguments.
    unsafe {
        run_display_call(dpy, |display| display.create_context(config, share_context, &read_attributes(attrib_list)))
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglDestroyContext(dpy: EGLDisplay, ctx: EGLContext) -> EGLBoolean {
    // SAFETY: the program passes valid arguments.
    unsafe { run_display_call(dpy, |display| to_boolean(display.destroy_context(ctx))) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglMakeCurrent(
    dpy: EGLDisplay,
    draw: EGLSurface,
    read: EGLSurface,
    ctx: EGLContext,
) -> EGLBoolean {
    // SAFETY: the program passes valid arguments.
    unsafe { run_call(|| to_boolean(context::make_current(dpy, [draw, read], ctx))) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglQueryContext(
    dpy: EGLDisplay,
    ctx: EGLContext,
    name: EGLint,
    value: *mut EGLint,
) -> EGLBoolean {
    // SAFETY: the program passes valid arguments.
    unsafe { run_display_call(dpy, |display| write_attribute(display.query_context(ctx, name)?, value)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglGetCurrentContext() -> EGLContext {
    // SAFETY: the program passes valid arguments.
    unsafe { run_call(|| Ok(binding::get_context_handle(ContextApi::Egl))) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglGetCurrentDisplay() -> EGLDisplay {
    // SAFETY: the program passes valid arguments.
    unsafe { run_call(|| Ok(binding::get_display_handle(ContextApi::Egl))) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglGetCurrentSurface(readdraw: EGLint) -> EGLSurface {
    // SAFETY: the program passes valid arguments.
    unsafe { run_call(|| context::get_current_surface(readdraw)) }
}
