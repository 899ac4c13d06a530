//! Synchronization, sync objects and images (EGL 1.5, sections 3.8 and 3.9).
#![allow(unsafe_code, reason = "the C boundary")]

use super::{
    EGLAttrib, EGLBoolean, EGLClientBuffer, EGLContext, EGLDisplay, EGLImage, EGLSync, EGLTime, EGLenum,
    read_attributes,
};
use super::{EGLint, run_call, run_display_call, to_boolean, write_attribute};
use crate::abi::window_call::handle_termination_requests;
use crate::window::egl::constants::{EGL_BAD_PARAMETER, EGL_CONDITION_SATISFIED};
use crate::window::egl::sync;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglWaitClient() -> EGLBoolean {
    // SAFETY: the program passes valid arguments.
    unsafe {
        let result = run_call(|| to_boolean(sync::wait_for_client_rendering()));
        handle_termination_requests();
        result
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglWaitGL() -> EGLBoolean {
    // SAFETY: the program passes valid arguments.
    unsafe { eglWaitClient() }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglWaitNative(engine: EGLint) -> EGLBoolean {
    // SAFETY: the program passes valid arguments.
    unsafe { run_call(|| to_boolean(sync::wait_for_native_rendering(engine))) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglCreateSync(dpy: EGLDisplay, sync_type: EGLenum, attrib_list: *const EGLAttrib) -> EGLSync {
    // SAFETY: the program passes valid arguments.
    unsafe { run_display_call(dpy, |display| display.create_sync(sync_type as EGLint, &read_attributes(attrib_list))) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglDestroySync(dpy: EGLDisplay, sync: EGLSync) -> EGLBoolean {
    // SAFETY: the program passes valid arguments.
    unsafe { run_display_call(dpy, |display| to_boolean(display.destroy_sync(sync))) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglClientWaitSync(
    dpy: EGLDisplay,
    sync: EGLSync,
    _flags: EGLint,
    _timeout: EGLTime,
) -> EGLint {
    // SAFETY: the program passes valid arguments.
    unsafe { run_display_call(dpy, |display| display.validate_sync(sync).and(Ok(EGL_CONDITION_SATISFIED))) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglWaitSync(dpy: EGLDisplay, sync: EGLSync, flags: EGLint) -> EGLBoolean {
    // SAFETY: the program passes valid arguments.
    unsafe { run_display_call(dpy, |display| to_boolean(display.wait_for_sync(sync, flags))) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglGetSyncAttrib(
    dpy: EGLDisplay,
    sync: EGLSync,
    name: EGLint,
    value: *mut EGLAttrib,
) -> EGLBoolean {
    // SAFETY: the program passes valid arguments.
    unsafe {
        run_display_call(dpy, |display| write_attribute(display.get_sync_attribute(sync, name)? as EGLAttrib, value))
    }
}

/// Supports no target, because nothing could use the image without GL_OES_EGL_image.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglCreateImage(
    dpy: EGLDisplay,
    _ctx: EGLContext,
    _target: EGLenum,
    _buffer: EGLClientBuffer,
    _attrib_list: *const EGLAttrib,
) -> EGLImage {
    // SAFETY: the program passes valid arguments.
    unsafe { run_display_call(dpy, |_| Err(EGL_BAD_PARAMETER)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglDestroyImage(dpy: EGLDisplay, _image: EGLImage) -> EGLBoolean {
    // SAFETY: the program passes valid arguments.
    unsafe { run_display_call(dpy, |_| Err(EGL_BAD_PARAMETER)) }
}
