//! EGL_EXT_device_base, which headless programs use to find a renderer. The only device is the CPU.
#![allow(unsafe_code, reason = "the C boundary")]

use super::{EGLAttrib, EGLBoolean, EGLDeviceEXT, EGLDisplay, EGLint, run_call, run_display_call, write_attribute};
use crate::abi::pointers::write_if_not_null;
use crate::window::egl::constants::*;
use crate::window::egl::display::DEVICE_EXTENSIONS;
use crate::window::egl::{check_condition, get_device_handle};
use std::ffi::c_char;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglQueryDevicesEXT(
    max_devices: EGLint,
    devices: *mut EGLDeviceEXT,
    num_devices: *mut EGLint,
) -> EGLBoolean {
    // SAFETY: the program passes valid arguments.
    unsafe {
        run_call(|| {
            check_condition(!num_devices.is_null() && (devices.is_null() || max_devices > 0), EGL_BAD_PARAMETER)?;
            write_if_not_null(devices, get_device_handle());
            write_attribute(1, num_devices)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglQueryDeviceAttribEXT(
    device: EGLDeviceEXT,
    _attribute: EGLint,
    _value: *mut EGLAttrib,
) -> EGLBoolean {
    // SAFETY: the program passes valid arguments.
    unsafe { run_call(|| Err(if device == get_device_handle() { EGL_BAD_ATTRIBUTE } else { EGL_BAD_DEVICE_EXT })) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglQueryDeviceStringEXT(device: EGLDeviceEXT, name: EGLint) -> *const c_char {
    // SAFETY: the program passes valid arguments.
    unsafe {
        run_call(|| {
            check_condition(device == get_device_handle(), EGL_BAD_DEVICE_EXT)?;
            check_condition(name == EGL_EXTENSIONS, EGL_BAD_PARAMETER)?;
            Ok(DEVICE_EXTENSIONS.as_ptr())
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglQueryDisplayAttribEXT(
    dpy: EGLDisplay,
    attribute: EGLint,
    value: *mut EGLAttrib,
) -> EGLBoolean {
    // SAFETY: the program passes valid arguments.
    unsafe {
        run_display_call(dpy, |_| {
            check_condition(attribute == EGL_DEVICE_EXT, EGL_BAD_ATTRIBUTE)?;
            write_attribute(get_device_handle() as EGLAttrib, value)
        })
    }
}
