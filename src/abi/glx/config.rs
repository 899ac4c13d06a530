//! Listing, describing and choosing configs and visuals (GLX 1.4, sections 3.3.3 and 3.4).
#![allow(unsafe_code, reason = "the C boundary")]

use super::{Display, GLXFBConfig, XVisualInfo, read_visual_reference, run_query, write_attribute};
use crate::abi::pointers::{iterate_words, read_attribute_list, write_array, write_if_not_null};
use crate::window::glx::constants::{GLX_BAD_ATTRIBUTE, GLX_BAD_VISUAL};
use crate::window::glx::{GlxConfig, GlxDisplay};
use crate::window::x11::xlib;
use std::ffi::c_int;

/// Returns the handles of the configs that `list_configs` returns, in an array for the program to `XFree`. Returns null
/// if there are none.
///
/// # Safety
/// As for [`run_query`], and `count` is null or writable.
unsafe fn allocate_config_array(
    display: *mut Display,
    count: *mut c_int,
    list_configs: impl FnOnce(&GlxDisplay) -> Vec<GlxConfig>,
) -> *mut GLXFBConfig {
    // SAFETY: guaranteed by the caller, and the array has an element for each handle.
    unsafe {
        let result = run_query(display, |glx| {
            let handles = Vec::from_iter(list_configs(glx).iter().map(GlxConfig::handle));
            let array = (!handles.is_empty()).then(|| libc::malloc(size_of_val(&handles[..])));
            let array = array.filter(|array| !array.is_null())?.cast();
            write_array(array, &handles);
            Some((array, handles.len() as c_int))
        });
        let (array, length) = result.unwrap_or_default();
        write_if_not_null(count, length);
        array
    }
}

/// Returns the visual of the config that `select_config` returns, for the program to `XFree`, or null.
///
/// # Safety
/// As for [`run_query`].
unsafe fn allocate_visual(
    display: *mut Display,
    select_config: impl FnOnce(&GlxDisplay) -> Option<GlxConfig>,
) -> *mut XVisualInfo {
    // SAFETY: guaranteed by the caller.
    let info = unsafe {
        run_query(display, |glx| {
            let config = select_config(glx)?;
            let info = xlib::allocate_visual_info(display, config.visual.id);
            glx.configs.record_selection(info.addr(), config);
            Some(info)
        })
    };
    info.unwrap_or_default()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXGetFBConfigs(dpy: *mut Display, screen: c_int, count: *mut c_int) -> *mut GLXFBConfig {
    // SAFETY: the program passes valid arguments.
    unsafe { allocate_config_array(dpy, count, |glx| glx.configs.list_configs(screen).collect()) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXChooseFBConfig(
    dpy: *mut Display,
    screen: c_int,
    attrib_list: *const c_int,
    count: *mut c_int,
) -> *mut GLXFBConfig {
    // SAFETY: the program passes valid arguments.
    unsafe {
        allocate_config_array(dpy, count, |glx| glx.configs.choose_configs(screen, read_attribute_list(attrib_list)))
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXGetFBConfigAttrib(
    dpy: *mut Display,
    config: GLXFBConfig,
    attribute: c_int,
    value: *mut c_int,
) -> c_int {
    // SAFETY: the program passes valid arguments.
    unsafe {
        let result = run_query(dpy, |glx| Some(glx.configs.get_config(config).ok()?.get_attribute(attribute)));
        write_attribute(result.map_or(Err(GLX_BAD_VISUAL), |result| result.ok_or(GLX_BAD_ATTRIBUTE)), value)
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXGetVisualFromFBConfig(dpy: *mut Display, config: GLXFBConfig) -> *mut XVisualInfo {
    // SAFETY: the program passes valid arguments.
    unsafe { allocate_visual(dpy, |glx| glx.configs.get_config(config).ok()) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXChooseVisual(
    dpy: *mut Display,
    screen: c_int,
    attrib_list: *mut c_int,
) -> *mut XVisualInfo {
    // SAFETY: the program passes valid arguments.
    unsafe { allocate_visual(dpy, |glx| glx.configs.choose_visual(screen, iterate_words(attrib_list))) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXGetConfig(
    dpy: *mut Display,
    visual: *mut XVisualInfo,
    attribute: c_int,
    value: *mut c_int,
) -> c_int {
    // SAFETY: the program passes valid arguments.
    unsafe {
        let result =
            run_query(dpy, |glx| Some(glx.configs.get_visual_attribute(read_visual_reference(visual), attribute)));
        write_attribute(result.unwrap_or(Err(GLX_BAD_VISUAL)), value)
    }
}
