//! Windows, pixmaps and pbuffers (GLX 1.4, sections 3.3.4 to 3.3.6).
#![allow(unsafe_code, reason = "the C boundary")]

use super::{Display, GLXDrawable, GLXFBConfig, GLXPbuffer, GLXPixmap, GLXWindow, Pixmap, Window, XVisualInfo};
use super::{read_visual_reference, run_request};
use crate::abi::pointers::{read_attribute_list, write_if_not_null};
use crate::window::glx::GlxRequest;
use std::ffi::{c_int, c_uint, c_ulong};

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXCreateWindow(
    dpy: *mut Display,
    config: GLXFBConfig,
    window: Window,
    _attrib_list: *const c_int,
) -> GLXWindow {
    // SAFETY: the program passes valid arguments.
    unsafe {
        run_request(dpy, GlxRequest::CreateWindow, |glx| glx.create_window(glx.configs.get_config(config)?, window))
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXDestroyWindow(dpy: *mut Display, window: GLXWindow) {
    // SAFETY: the program passes valid arguments.
    unsafe { run_request(dpy, GlxRequest::DestroyWindow, |glx| glx.destroy_window(window)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXCreatePixmap(
    dpy: *mut Display,
    config: GLXFBConfig,
    pixmap: Pixmap,
    _attrib_list: *const c_int,
) -> GLXPixmap {
    // SAFETY: the program passes valid arguments.
    unsafe {
        run_request(dpy, GlxRequest::CreatePixmap, |glx| glx.create_pixmap(glx.configs.get_config(config)?, pixmap))
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXCreateGLXPixmap(dpy: *mut Display, visual: *mut XVisualInfo, pixmap: Pixmap) -> GLXPixmap {
    // SAFETY: the program passes valid arguments.
    unsafe {
        run_request(dpy, GlxRequest::CreateGLXPixmap, |glx| {
            glx.create_pixmap(glx.configs.get_creation_config(read_visual_reference(visual))?, pixmap)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXDestroyPixmap(dpy: *mut Display, pixmap: GLXPixmap) {
    // SAFETY: the program passes valid arguments.
    unsafe { run_request(dpy, GlxRequest::DestroyPixmap, |glx| glx.destroy_pixmap(pixmap)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXDestroyGLXPixmap(dpy: *mut Display, pixmap: GLXPixmap) {
    // SAFETY: the program passes valid arguments.
    unsafe { run_request(dpy, GlxRequest::DestroyGLXPixmap, |glx| glx.destroy_pixmap(pixmap)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXCreatePbuffer(
    dpy: *mut Display,
    config: GLXFBConfig,
    attrib_list: *const c_int,
) -> GLXPbuffer {
    // SAFETY: the program passes valid arguments.
    unsafe {
        run_request(dpy, GlxRequest::CreatePbuffer, |glx| {
            glx.create_pbuffer(glx.configs.get_config(config)?, &read_attribute_list(attrib_list))
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXDestroyPbuffer(dpy: *mut Display, pbuffer: GLXPbuffer) {
    // SAFETY: the program passes valid arguments.
    unsafe { run_request(dpy, GlxRequest::DestroyPbuffer, |glx| glx.destroy_pbuffer(pbuffer)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXQueryDrawable(
    dpy: *mut Display,
    drawable: GLXDrawable,
    attribute: c_int,
    value: *mut c_uint,
) {
    // SAFETY: the program passes valid arguments.
    unsafe {
        let result = run_request(dpy, GlxRequest::GetDrawableAttributes, |glx| glx.query_drawable(drawable, attribute));
        result.inspect(|&result| write_if_not_null(value, result));
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXSelectEvent(dpy: *mut Display, drawable: GLXDrawable, event_mask: c_ulong) {
    // SAFETY: the program passes valid arguments.
    unsafe {
        run_request(dpy, GlxRequest::ChangeDrawableAttributes, |glx| glx.set_event_mask(drawable, event_mask as u32))
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXGetSelectedEvent(dpy: *mut Display, drawable: GLXDrawable, event_mask: *mut c_ulong) {
    // SAFETY: the program passes valid arguments.
    unsafe {
        let result = run_request(dpy, GlxRequest::GetDrawableAttributes, |glx| glx.get_event_mask(drawable).map(Some));
        result.inspect(|&mask| write_if_not_null(event_mask, mask.into()));
    }
}
