//! The version, the extensions and function addresses (GLX 1.4, sections 3.3.1, 3.3.2 and 3.3.12).
#![allow(unsafe_code, reason = "the C boundary")]

use super::{Bool, Display, GLXProcedure, run_query};
use crate::abi::get_proc_address;
use crate::abi::pointers::write_if_not_null;
use crate::window::glx;
use std::ffi::{CStr, c_char, c_int, c_uchar};

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXQueryExtension(dpy: *mut Display, error_base: *mut c_int, event_base: *mut c_int) -> Bool {
    // SAFETY: the program passes valid arguments.
    unsafe {
        let Some(codes) = run_query(dpy, |glx| Some(glx.extension_codes())) else { return 0 };
        write_if_not_null(error_base, codes.first_error.into());
        write_if_not_null(event_base, codes.first_event.into());
        1
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXQueryVersion(_dpy: *mut Display, major: *mut c_int, minor: *mut c_int) -> Bool {
    // SAFETY: the program passes valid arguments.
    unsafe {
        write_if_not_null(major, 1);
        write_if_not_null(minor, 4);
        1
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn glXGetClientString(_dpy: *mut Display, name: c_int) -> *const c_char {
    glx::get_string(name).map_or(std::ptr::null(), CStr::as_ptr)
}

#[unsafe(no_mangle)]
pub extern "C" fn glXQueryServerString(dpy: *mut Display, _screen: c_int, name: c_int) -> *const c_char {
    glXGetClientString(dpy, name)
}

#[unsafe(no_mangle)]
pub extern "C" fn glXQueryExtensionsString(_dpy: *mut Display, _screen: c_int) -> *const c_char {
    glx::EXTENSIONS.as_ptr()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXGetProcAddress(name: *const c_uchar) -> GLXProcedure {
    // SAFETY: the program passes valid arguments.
    unsafe { get_proc_address(name.cast()) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glXGetProcAddressARB(name: *const c_uchar) -> GLXProcedure {
    // SAFETY: the program passes valid arguments.
    unsafe { get_proc_address(name.cast()) }
}
