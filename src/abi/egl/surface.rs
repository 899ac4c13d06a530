//! Window, pbuffer and pixmap surfaces (EGL 1.5, sections 3.5 and 3.6).
#![allow(unsafe_code, reason = "the C boundary")]

use super::{
    EGLAttrib, EGLBoolean, EGLClientBuffer, EGLConfig, EGLDisplay, EGLNativePixmapType, EGLNativeWindowType,
    read_attributes,
};
use super::{EGLSurface, EGLenum, EGLint, run_display_call, to_boolean, write_attribute};
use crate::window::egl::constants::EGL_BAD_PARAMETER;
use crate::window::egl::{EglSurfaceType, NativeWindow};
use crate::window::wayland::WaylandWindow;
use std::ffi::{c_ulong, c_void};

/// # Safety
/// As for [`run_display_call`], and `list` is an attribute list.
unsafe fn create_surface<T: Copy + TryInto<EGLint>>(
    display: EGLDisplay,
    config: EGLConfig,
    surface_type: EglSurfaceType,
    list: *const T,
) -> EGLSurface {
    // SAFETY: guaranteed by the caller.
    unsafe { run_display_call(display, |display| display.create_surface(config, surface_type, read_attributes(list))) }
}

/// # Safety
/// As for [`create_surface`]. On a Wayland display, `wayland_window` is null or a `wl_egl_window`.
unsafe fn create_window_surface<T: Copy + TryInto<EGLint>>(
    display: EGLDisplay,
    config: EGLConfig,
    wayland_window: *mut c_void,
    get_x11_window: impl FnOnce() -> u32,
    list: *const T,
) -> EGLSurface {
    // SAFETY: guaranteed by the caller.
    unsafe {
        run_display_call(display, |display| {
            let window = if display.is_wayland() {
                NativeWindow::Wayland(WaylandWindow::from_pointer(wayland_window))
            } else {
                NativeWindow::X11(get_x11_window())
            };
            display.create_surface(config, EglSurfaceType::Window(window), read_attributes(list))
        })
    }
}

/// The platform functions take a pointer to the ID of an X window or pixmap.
///
/// # Safety
/// `native_drawable` is null or such a pointer.
unsafe fn read_native_id(native_drawable: *const c_void) -> u32 {
    // SAFETY: guaranteed by the caller.
    unsafe { native_drawable.cast::<c_ulong>().as_ref() }.map_or(0, |&id| id as u32)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglCreateWindowSurface(
    dpy: EGLDisplay,
    config: EGLConfig,
    win: EGLNativeWindowType,
    attrib_list: *const EGLint,
) -> EGLSurface {
    let pointer = std::ptr::with_exposed_provenance_mut(win as usize);
    // SAFETY: the program passes valid arguments.
    unsafe { create_window_surface(dpy, config, pointer, || win as u32, attrib_list) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglCreatePlatformWindowSurface(
    dpy: EGLDisplay,
    config: EGLConfig,
    native_window: *mut c_void,
    attrib_list: *const EGLAttrib,
) -> EGLSurface {
    // SAFETY: the program passes valid arguments.
    unsafe { create_window_surface(dpy, config, native_window, || read_native_id(native_window), attrib_list) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglCreatePlatformWindowSurfaceEXT(
    dpy: EGLDisplay,
    config: EGLConfig,
    native_window: *mut c_void,
    attrib_list: *const EGLint,
) -> EGLSurface {
    // SAFETY: the program passes valid arguments.
    unsafe { create_window_surface(dpy, config, native_window, || read_native_id(native_window), attrib_list) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglCreatePixmapSurface(
    dpy: EGLDisplay,
    config: EGLConfig,
    pixmap: EGLNativePixmapType,
    attrib_list: *const EGLint,
) -> EGLSurface {
    // SAFETY: the program passes valid arguments.
    unsafe { create_surface(dpy, config, EglSurfaceType::Pixmap(pixmap as u32), attrib_list) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglCreatePlatformPixmapSurface(
    dpy: EGLDisplay,
    config: EGLConfig,
    native_pixmap: *mut c_void,
    attrib_list: *const EGLAttrib,
) -> EGLSurface {
    // SAFETY: the program passes valid arguments.
    unsafe { create_surface(dpy, config, EglSurfaceType::Pixmap(read_native_id(native_pixmap)), attrib_list) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglCreatePlatformPixmapSurfaceEXT(
    dpy: EGLDisplay,
    config: EGLConfig,
    native_pixmap: *mut c_void,
    attrib_list: *const EGLint,
) -> EGLSurface {
    // SAFETY: the program passes valid arguments.
    unsafe { create_surface(dpy, config, EglSurfaceType::Pixmap(read_native_id(native_pixmap)), attrib_list) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglCreatePbufferSurface(
    dpy: EGLDisplay,
    config: EGLConfig,
    attrib_list: *const EGLint,
) -> EGLSurface {
    // SAFETY: the program passes valid arguments.
    unsafe { create_surface(dpy, config, EglSurfaceType::Pbuffer, attrib_list) }
}

/// Always fails, because only OpenVG has client buffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglCreatePbufferFromClientBuffer(
    dpy: EGLDisplay,
    _buftype: EGLenum,
    _buffer: EGLClientBuffer,
    config: EGLConfig,
    _attrib_list: *const EGLint,
) -> EGLSurface {
    // SAFETY: the program passes valid arguments.
    unsafe { run_display_call(dpy, |display| display.get_config(config).and(Err(EGL_BAD_PARAMETER))) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglDestroySurface(dpy: EGLDisplay, surface: EGLSurface) -> EGLBoolean {
    // SAFETY: the program passes valid arguments.
    unsafe { run_display_call(dpy, |display| to_boolean(display.destroy_surface(surface))) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglQuerySurface(
    dpy: EGLDisplay,
    surface: EGLSurface,
    name: EGLint,
    value: *mut EGLint,
) -> EGLBoolean {
    // SAFETY: the program passes valid arguments.
    unsafe {
        run_display_call(dpy, |display| {
            display.get_surface(surface)?.query_attribute(name)?.map_or(Ok(1), |result| write_attribute(result, value))
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglSurfaceAttrib(
    dpy: EGLDisplay,
    surface: EGLSurface,
    name: EGLint,
    value: EGLint,
) -> EGLBoolean {
    // SAFETY: the program passes valid arguments.
    unsafe { run_display_call(dpy, |display| to_boolean(display.get_surface(surface)?.set_attribute(name, value))) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglBindTexImage(dpy: EGLDisplay, surface: EGLSurface, _buffer: EGLint) -> EGLBoolean {
    // SAFETY: the program passes valid arguments.
    unsafe { run_display_call(dpy, |display| to_boolean(display.bind_texture_image(surface))) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglReleaseTexImage(dpy: EGLDisplay, surface: EGLSurface, buffer: EGLint) -> EGLBoolean {
    // SAFETY: the program passes valid arguments.
    unsafe { eglBindTexImage(dpy, surface, buffer) }
}
