//! Listing, describing and choosing configs (EGL 1.5, section 3.4).
#![allow(unsafe_code, reason = "the C boundary")]

use super::{EGLBoolean, EGLConfig, EGLDisplay, EGLint, read_attributes, run_display_call, write_attribute};
use crate::abi::pointers::write_array;
use crate::window::egl::constants::EGL_BAD_PARAMETER;
use crate::window::egl::{EglResult, check_condition};

/// Writes up to `capacity` handles, or only counts them if `array` is null.
///
/// # Safety
/// `array` is null or has `capacity` elements, and `count` is null or writable.
unsafe fn write_configs(
    handles: &[EGLConfig],
    array: *mut EGLConfig,
    capacity: EGLint,
    count: *mut EGLint,
) -> EglResult<EGLBoolean> {
    check_condition(!count.is_null(), EGL_BAD_PARAMETER)?;
    // SAFETY: guaranteed by the caller.
    unsafe {
        if array.is_null() {
            return write_attribute(handles.len() as EGLint, count);
        }
        let handles = &handles[..handles.len().min(capacity.max(0) as usize)];
        write_array(array, handles);
        write_attribute(handles.len() as EGLint, count)
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglGetConfigs(
    dpy: EGLDisplay,
    configs: *mut EGLConfig,
    config_size: EGLint,
    num_config: *mut EGLint,
) -> EGLBoolean {
    // SAFETY: the program passes valid arguments.
    unsafe { run_display_call(dpy, |display| write_configs(&display.list_configs(), configs, config_size, num_config)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglChooseConfig(
    dpy: EGLDisplay,
    attrib_list: *const EGLint,
    configs: *mut EGLConfig,
    config_size: EGLint,
    num_config: *mut EGLint,
) -> EGLBoolean {
    // SAFETY: the program passes valid arguments.
    unsafe {
        run_display_call(dpy, |display| {
            let handles = display.choose_configs(read_attributes(attrib_list))?;
            write_configs(&handles, configs, config_size, num_config)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn eglGetConfigAttrib(
    dpy: EGLDisplay,
    config: EGLConfig,
    name: EGLint,
    value: *mut EGLint,
) -> EGLBoolean {
    // SAFETY: the program passes valid arguments.
    unsafe { run_display_call(dpy, |display| write_attribute(display.get_config_attribute(config, name)?, value)) }
}

#[test]
fn an_array_of_zero_capacity_may_have_any_address() {
    let (handles, array, mut count) = ([1], std::ptr::without_provenance_mut(1), -1);
    // SAFETY: the array has no elements, and `count` is writable.
    assert!(unsafe { write_configs(&handles, array, 0, &raw mut count) }.is_ok());
    assert_eq!(count, 0);
}
