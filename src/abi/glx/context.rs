//! Contexts and fonts (GLX 1.4, sections 3.3.7 and 3.3.11, and GLX_ARB_create_context).
#![allow(unsafe_code, reason = "the C boundary")]

use super::{Bool, Display, Font, GLXContext, GLXDrawable, GLXFBConfig, XVisualInfo};
use super::{read_visual_reference, run_call, run_request, write_attribute};
use crate::abi::pointers::read_attribute_list;
use crate::window::ContextApi;
use crate::window::attributes::AttributeList;
use crate::window::binding::{self, ThreadBinding};
use crate::window::glx::constants::{GLX_BAD_ATTRIBUTE, GLX_BAD_CONTEXT, GLX_RENDER_TYPE};
use crate::window::glx::{self, GlxDisplay, GlxRequest};
use std::ffi::{c_int, c_ulong};

/// # Safety
/// As for [`run_request`], except that releasing the context does not use `display`.
unsafe fn make_current(
    display: *mut Display,
    request: GlxRequest,
    drawables: [GLXDrawable; 2],
    context: GLXContext,
) -> Bool {
    // SAFETY: guaranteed by the caller.
    unsafe {
        if context == 0 && drawables == [0; 2] {
            run_call(glx::context::release_context);
            return 1;
        }
        run_request(display, request, |glx| glx.make_current(drawables, context).and(Ok(1)))
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXCreateContext(
    dpy: *mut Display,
    visual: *mut XVisualInfo,
    share_list: GLXContext,
    _direct: Bool,
) -> GLXContext {
    // SAFETY: the program passes valid arguments.
    unsafe {
        run_request(dpy, GlxRequest::CreateContext, |glx| {
            let config = glx.configs.get_creation_config(read_visual_reference(visual))?;
            glx.create_context(config, share_list, &AttributeList::from_iter([(GLX_RENDER_TYPE, config.render_type())]))
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXCreateNewContext(
    dpy: *mut Display,
    config: GLXFBConfig,
    render_type: c_int,
    share_list: GLXContext,
    _direct: Bool,
) -> GLXContext {
    // SAFETY: the program passes valid arguments.
    unsafe {
        run_request(dpy, GlxRequest::CreateNewContext, |glx| {
            let attributes = AttributeList::from_iter([(GLX_RENDER_TYPE, render_type)]);
            glx.create_context(glx.configs.get_config(config)?, share_list, &attributes)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXCreateContextAttribsARB(
    dpy: *mut Display,
    config: GLXFBConfig,
    share_context: GLXContext,
    _direct: Bool,
    attrib_list: *const c_int,
) -> GLXContext {
    // SAFETY: the program passes valid arguments.
    unsafe {
        run_request(dpy, GlxRequest::CreateContextAttribsARB, |glx| {
            glx.create_context(glx.configs.get_config(config)?, share_context, &read_attribute_list(attrib_list))
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXDestroyContext(dpy: *mut Display, context: GLXContext) {
    // Cleanup code passes a null context or a closed display, which other implementations tolerate.
    if context != 0 && GlxDisplay::find_by_address(dpy.addr()).is_some() {
        // SAFETY: a registered display is open.
        unsafe { run_request(dpy, GlxRequest::DestroyContext, |glx| glx.destroy_context(context)) }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXCopyContext(dpy: *mut Display, source: GLXContext, destination: GLXContext, mask: c_ulong) {
    // SAFETY: the program passes valid arguments.
    unsafe {
        run_request(dpy, GlxRequest::CopyContext, |_| glx::context::copy_context(source, destination, mask as u32))
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXIsDirect(dpy: *mut Display, context: GLXContext) -> Bool {
    // SAFETY: the program passes valid arguments.
    unsafe { run_request(dpy, GlxRequest::IsDirect, |_| glx::context::is_context_direct(context)).into() }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXQueryContext(
    dpy: *mut Display,
    context: GLXContext,
    attribute: c_int,
    value: *mut c_int,
) -> c_int {
    // SAFETY: the program passes valid arguments.
    unsafe {
        let result =
            run_request(dpy, GlxRequest::QueryContext, |_| glx::context::query_context(context, attribute).map(Some));
        write_attribute(result.map_or(Err(GLX_BAD_CONTEXT), |result| result.ok_or(GLX_BAD_ATTRIBUTE)), value)
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXMakeCurrent(dpy: *mut Display, drawable: GLXDrawable, context: GLXContext) -> Bool {
    // SAFETY: the program passes valid arguments.
    unsafe { make_current(dpy, GlxRequest::MakeCurrent, [drawable; 2], context) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXMakeContextCurrent(
    dpy: *mut Display,
    draw: GLXDrawable,
    read: GLXDrawable,
    context: GLXContext,
) -> Bool {
    // SAFETY: the program passes valid arguments.
    unsafe { make_current(dpy, GlxRequest::MakeContextCurrent, [draw, read], context) }
}

#[unsafe(no_mangle)]
pub extern "C" fn glXGetCurrentContext() -> GLXContext {
    binding::get_context_handle(ContextApi::Glx)
}

#[unsafe(no_mangle)]
pub extern "C" fn glXGetCurrentDrawable() -> GLXDrawable {
    binding::get_surface_handle(ContextApi::Glx, ThreadBinding::draw_surface) as GLXDrawable
}

#[unsafe(no_mangle)]
pub extern "C" fn glXGetCurrentReadDrawable() -> GLXDrawable {
    binding::get_surface_handle(ContextApi::Glx, ThreadBinding::read_surface) as GLXDrawable
}

#[unsafe(no_mangle)]
pub extern "C" fn glXGetCurrentDisplay() -> *mut Display {
    std::ptr::with_exposed_provenance_mut(binding::get_display_handle(ContextApi::Glx))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXUseXFont(font: Font, first: c_int, count: c_int, list_base: c_int) {
    // Another thread may have closed the display of this thread's context.
    let display = glXGetCurrentDisplay();
    if GlxDisplay::find_by_address(display.addr()).is_some() {
        // SAFETY: a registered display is open.
        unsafe {
            run_request(display, GlxRequest::UseXFont, |glx| {
                glx.compile_font_lists(font, first, count, list_base as u32)
            })
        }
    }
}
