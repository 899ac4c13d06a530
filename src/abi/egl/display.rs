//! Displays and their platforms (EGL 1.5, sections 3.2 and 3.3).
#![allow(unsafe_code, reason = "the C boundary")]

use super::{EGLAttrib, EGLBoolean, EGLDisplay, EGLNativeDisplayType, EGLProcedure, EGLenum, EGLint, read_attributes};
use super::{run_call, to_boolean};
use crate::abi::get_proc_address;
use crate::abi::pointers::write_if_not_null;
use crate::window::egl::constants::EGL_PLATFORM_WAYLAND_KHR;
use crate::window::egl::display;
use crate::window::wayland::WaylandDisplay;
use crate::window::x11::xlib::XlibDisplay;
use std::ffi::{CStr, c_char, c_void};
use std::sync::Arc;

enum NativeDisplayType {
    Xlib,
    Wayland,
    Unsupported,
}

/// A `wl_display` or a GBM device starts with the address of a symbol. Xlib's starts with null or a heap address.
///
/// # Safety
/// `native_display` is null or points to one of the three.
unsafe fn identify_native_display(native_display: *mut c_void) -> NativeDisplayType {
    // SAFETY: each of the three is at least as large as a pointer, and `dladdr` only compares the address.
    unsafe {
        let mut symbol: libc::Dl_info = std::mem::zeroed();
        if native_display.is_null() || libc::dladdr(*native_display.cast(), &mut symbol) == 0 {
            NativeDisplayType::Xlib
        } else if !symbol.dli_sname.is_null() && CStr::from_ptr(symbol.dli_sname) == c"wl_display_interface" {
            NativeDisplayType::Wayland
        } else {
            NativeDisplayType::Unsupported
        }
    }
}

/// # Safety
/// `address` is that of an open `Display`.
unsafe fn find_xlib_display(address: usize) -> Option<Arc<XlibDisplay>> {
    // SAFETY: guaranteed by the caller.
    unsafe { XlibDisplay::get_or_register(std::ptr::with_exposed_provenance_mut(address)) }
}

/// # Safety
/// As for [`run_call`]. `native_display` is valid for `platform`, and `list` is an attribute list.
unsafe fn get_platform_display<T: Copy + TryInto<EGLint>>(
    platform: EGLenum,
    native_display: *mut c_void,
    list: *const T,
) -> EGLDisplay {
    // SAFETY: guaranteed by the caller.
    unsafe {
        run_call(|| {
            let (address, attributes) = (native_display.expose_provenance(), read_attributes(list));
            if platform as EGLint == EGL_PLATFORM_WAYLAND_KHR {
                return display::get_wayland_display(WaylandDisplay::from_pointer(native_display), &attributes);
            }
            display::get_platform_display(platform as EGLint, address, &attributes, &|address| {
                find_xlib_display(address)
            })
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglGetDisplay(display_id: EGLNativeDisplayType) -> EGLDisplay {
    // SAFETY: the program passes valid arguments.
    unsafe {
        run_call(|| match identify_native_display(display_id) {
            NativeDisplayType::Xlib => display::get_display(display_id.expose_provenance()),
            NativeDisplayType::Wayland => {
                display::get_wayland_display(WaylandDisplay::from_pointer(display_id), &Default::default())
            }
            NativeDisplayType::Unsupported => Ok(0),
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglGetPlatformDisplay(
    platform: EGLenum,
    native_display: *mut c_void,
    attrib_list: *const EGLAttrib,
) -> EGLDisplay {
    // SAFETY: the program passes valid arguments.
    unsafe { get_platform_display(platform, native_display, attrib_list) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglGetPlatformDisplayEXT(
    platform: EGLenum,
    native_display: *mut c_void,
    attrib_list: *const EGLint,
) -> EGLDisplay {
    // SAFETY: the program passes valid arguments.
    unsafe { get_platform_display(platform, native_display, attrib_list) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglInitialize(dpy: EGLDisplay, major: *mut EGLint, minor: *mut EGLint) -> EGLBoolean {
    // SAFETY: the program passes valid arguments.
    unsafe {
        run_call(|| {
            display::initialize_display(dpy, &|address| find_xlib_display(address))?;
            write_if_not_null(major, 1);
            write_if_not_null(minor, 5);
            Ok(1)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglTerminate(dpy: EGLDisplay) -> EGLBoolean {
    // SAFETY: the program passes valid arguments.
    unsafe { run_call(|| to_boolean(display::terminate_display(dpy))) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglQueryString(dpy: EGLDisplay, name: EGLint) -> *const c_char {
    // SAFETY: the program passes valid arguments.
    unsafe { run_call(|| display::query_string(dpy, name).map(CStr::as_ptr)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglGetProcAddress(name: *const c_char) -> EGLProcedure {
    // SAFETY: the program passes valid arguments.
    unsafe { run_call(|| Ok(get_proc_address(name))) }
}
