//! The SGI extensions that became GLX 1.3. Most functions are aliases of their successors.
#![allow(unsafe_code, reason = "the C boundary")]

use super::config::{glXChooseFBConfig, glXGetFBConfigAttrib, glXGetVisualFromFBConfig};
use super::context::{glXCreateNewContext, glXGetCurrentReadDrawable, glXMakeContextCurrent};
use super::drawable::{glXCreatePixmap, glXDestroyPbuffer, glXGetSelectedEvent, glXQueryDrawable, glXSelectEvent};
use super::{Bool, Display, GLXContext, GLXDrawable, GLXFBConfig, GLXPbuffer, GLXPixmap, Pixmap, XVisualInfo};
use super::{read_visual_reference, run_query, run_request};
use crate::abi::pointers::read_attribute_list;
use crate::window::glx::GlxRequest;
use crate::window::glx::constants::{GLX_PBUFFER_HEIGHT, GLX_PBUFFER_WIDTH};
use std::ffi::{c_int, c_uint, c_ulong};

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXChooseFBConfigSGIX(
    dpy: *mut Display,
    screen: c_int,
    list: *mut c_int,
    count: *mut c_int,
) -> *mut GLXFBConfig {
    // SAFETY: both functions have the same preconditions.
    unsafe { glXChooseFBConfig(dpy, screen, list, count) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXGetFBConfigAttribSGIX(
    dpy: *mut Display,
    config: GLXFBConfig,
    attribute: c_int,
    value: *mut c_int,
) -> c_int {
    // SAFETY: both functions have the same preconditions.
    unsafe { glXGetFBConfigAttrib(dpy, config, attribute, value) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXGetVisualFromFBConfigSGIX(dpy: *mut Display, config: GLXFBConfig) -> *mut XVisualInfo {
    // SAFETY: both functions have the same preconditions.
    unsafe { glXGetVisualFromFBConfig(dpy, config) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXCreateContextWithConfigSGIX(
    dpy: *mut Display,
    config: GLXFBConfig,
    render_type: c_int,
    share_list: GLXContext,
    direct: Bool,
) -> GLXContext {
    // SAFETY: both functions have the same preconditions.
    unsafe { glXCreateNewContext(dpy, config, render_type, share_list, direct) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXDestroyGLXPbufferSGIX(dpy: *mut Display, pbuffer: GLXPbuffer) {
    // SAFETY: both functions have the same preconditions.
    unsafe { glXDestroyPbuffer(dpy, pbuffer) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXQueryGLXPbufferSGIX(
    dpy: *mut Display,
    pbuffer: GLXPbuffer,
    name: c_int,
    value: *mut c_uint,
) {
    // SAFETY: both functions have the same preconditions.
    unsafe { glXQueryDrawable(dpy, pbuffer, name, value) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXSelectEventSGIX(dpy: *mut Display, drawable: GLXDrawable, mask: c_ulong) {
    // SAFETY: both functions have the same preconditions.
    unsafe { glXSelectEvent(dpy, drawable, mask) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXGetSelectedEventSGIX(dpy: *mut Display, drawable: GLXDrawable, mask: *mut c_ulong) {
    // SAFETY: both functions have the same preconditions.
    unsafe { glXGetSelectedEvent(dpy, drawable, mask) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXMakeCurrentReadSGI(
    dpy: *mut Display,
    draw: GLXDrawable,
    read: GLXDrawable,
    context: GLXContext,
) -> Bool {
    // SAFETY: both functions have the same preconditions.
    unsafe { glXMakeContextCurrent(dpy, draw, read, context) }
}

#[unsafe(no_mangle)]
pub extern "C" fn glXGetCurrentReadDrawableSGI() -> GLXDrawable {
    glXGetCurrentReadDrawable()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXGetFBConfigFromVisualSGIX(dpy: *mut Display, visual: *mut XVisualInfo) -> GLXFBConfig {
    // SAFETY: the program's pointers are valid.
    unsafe { run_query(dpy, |glx| glx.configs.find_visual_config(read_visual_reference(visual))) }
        .map_or(0, |config| config.handle())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXCreateGLXPixmapWithConfigSGIX(
    dpy: *mut Display,
    config: GLXFBConfig,
    pixmap: Pixmap,
) -> GLXPixmap {
    // SAFETY: the program's display is open.
    unsafe { glXCreatePixmap(dpy, config, pixmap, std::ptr::null()) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXCreateGLXPbufferSGIX(
    dpy: *mut Display,
    config: GLXFBConfig,
    width: c_uint,
    height: c_uint,
    attrib_list: *mut c_int,
) -> GLXPbuffer {
    // SAFETY: the program's pointers are valid.
    unsafe {
        run_request(dpy, GlxRequest::CreatePbuffer, |glx| {
            let mut attributes = read_attribute_list(attrib_list);
            attributes.set(GLX_PBUFFER_WIDTH, width.try_into().unwrap_or(c_int::MAX));
            attributes.set(GLX_PBUFFER_HEIGHT, height.try_into().unwrap_or(c_int::MAX));
            glx.create_pbuffer(glx.configs.get_config(config)?, &attributes)
        })
    }
}
