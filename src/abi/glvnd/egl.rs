//! The EGL vendor: versions 0.x of the interface in `glvnd/libeglabi.h`.
#![allow(unsafe_code, reason = "the C boundary")]

use super::dispatch::{FetchDispatchEntry, Vendor, VendorState, dispatch_function, get_vendor_function};
use crate::abi::egl::display::{eglGetDisplay, eglGetPlatformDisplay};
use crate::abi::{ProcAddress, catch_panic};
use crate::window::egl::constants::*;
use crate::window::egl::display::CLIENT_EXTENSIONS;
use crate::window::egl::{get_device_handle, thread_state};
use std::ffi::{CStr, c_char, c_int, c_uint, c_void};

const ABI_MAJOR_VERSION: u32 = 0;
const VENDOR_STRING_PLATFORM_EXTENSIONS: c_int = 0;

type GetVendor = unsafe extern "C" fn(usize) -> Option<Vendor>;

/// The members of `__EGLapiExports` that version 0.0 has.
#[derive(Clone, Copy)]
#[repr(C)]
struct EglExports {
    initialize_thread: unsafe extern "C" fn(),
    _current_state_getters: [usize; 5],
    fetch_dispatch_entry: FetchDispatchEntry,
    set_error: unsafe extern "C" fn(c_int),
    set_last_vendor: unsafe extern "C" fn(Vendor) -> c_uint,
    get_display_vendor: GetVendor,
    get_device_vendor: GetVendor,
}

/// The first members of `__EGLapiImports`. The others are optional, and stay null.
#[repr(C)]
struct EglImports {
    get_platform_display: unsafe extern "C" fn(c_uint, *mut c_void, *const isize) -> usize,
    is_api_supported: extern "C" fn(c_uint) -> c_uint,
    get_vendor_string: extern "C" fn(c_int) -> *const c_char,
    get_proc_address: unsafe extern "C" fn(*const c_char) -> Option<ProcAddress>,
    get_dispatch_address: unsafe extern "C" fn(*const c_char) -> Option<ProcAddress>,
    set_dispatch_index: unsafe extern "C" fn(*const c_char, c_int),
}

static STATE: VendorState<EglExports> = VendorState::new();

/// The argument that selects the vendor of a call.
enum DispatchKey {
    Display(usize),
    Device(usize),
}

/// # Safety
/// `call` accepts any implementation of `name`.
unsafe fn dispatch_call<R: Default>(name: &CStr, key: DispatchKey, call: impl FnOnce(ProcAddress) -> R) -> R {
    let Some(exports) = STATE.exports() else { return R::default() };
    // SAFETY: libglvnd looks the handles up, and does not dereference them.
    unsafe {
        (exports.initialize_thread)();
        let (vendor, error_code) = match key {
            DispatchKey::Display(display) => ((exports.get_display_vendor)(display), EGL_BAD_DISPLAY),
            DispatchKey::Device(device) => ((exports.get_device_vendor)(device), EGL_BAD_DEVICE_EXT),
        };
        if let Some(vendor) = vendor
            && let Some(function) = STATE.fetch_function(exports.fetch_dispatch_entry, vendor, name)
        {
            (exports.set_last_vendor)(vendor);
            return call(function);
        }
        (exports.set_error)(error_code);
        R::default()
    }
}

fn list_dispatch_functions() -> [(&'static CStr, ProcAddress); 3] {
    use DispatchKey::{Device, Display};
    [
        dispatch_function!(c"eglQueryDeviceAttribEXT"(device: usize, name: c_int, value: *mut isize) -> c_uint
            => dispatch_call(Device(device))),
        dispatch_function!(c"eglQueryDeviceStringEXT"(device: usize, name: c_int) -> *const c_char
            => dispatch_call(Device(device))),
        // libglvnd has its own from version 1.4.
        dispatch_function!(c"eglQueryDisplayAttribEXT"(display: usize, name: c_int, value: *mut isize) -> c_uint
            => dispatch_call(Display(display))),
    ]
}

/// `eglGetDisplay(EGL_DEFAULT_DISPLAY)` arrives with `EGL_NONE`, or with the platform that `EGL_PLATFORM` names.
unsafe extern "C" fn get_platform_display(platform: c_uint, native: *mut c_void, attributes: *const isize) -> usize {
    // SAFETY: libglvnd passes the program's arguments.
    unsafe {
        match platform as c_int {
            EGL_NONE => eglGetDisplay(native),
            EGL_PLATFORM_DEVICE_EXT if native.is_null() => {
                eglGetPlatformDisplay(platform, std::ptr::without_provenance_mut(get_device_handle()), attributes)
            }
            _ => eglGetPlatformDisplay(platform, native, attributes),
        }
    }
}

extern "C" fn is_api_supported(api: c_uint) -> c_uint {
    (api as c_int == EGL_OPENGL_API).into()
}

/// libglvnd merges this into its client extensions, among which all our others already are.
extern "C" fn get_vendor_string(name: c_int) -> *const c_char {
    if name == VENDOR_STRING_PLATFORM_EXTENSIONS { CLIENT_EXTENSIONS.as_ptr() } else { std::ptr::null() }
}

/// libglvnd reports to every vendor the API that any of them has accepted, which may be OpenGL ES.
extern "C" fn record_bound_api(api: c_uint) -> c_uint {
    thread_state::set_bound_api(api as c_int);
    1
}

unsafe extern "C" fn get_proc_address(name: *const c_char) -> Option<ProcAddress> {
    // SAFETY: libglvnd passes a C string, and casts the address back to the function's type.
    unsafe {
        if CStr::from_ptr(name) == c"eglBindAPI" {
            return Some(std::mem::transmute::<extern "C" fn(c_uint) -> c_uint, ProcAddress>(record_bound_api));
        }
        get_vendor_function(name)
    }
}

unsafe extern "C" fn get_dispatch_address(name: *const c_char) -> Option<ProcAddress> {
    // SAFETY: libglvnd passes a C string.
    STATE.get_dispatch_address(unsafe { CStr::from_ptr(name) })
}

unsafe extern "C" fn set_dispatch_index(name: *const c_char, index: c_int) {
    // SAFETY: libglvnd passes a C string.
    STATE.set_dispatch_index(unsafe { CStr::from_ptr(name) }, index);
}

#[unsafe(export_name = "__egl_Main")]
unsafe extern "C" fn initialize_egl_vendor(
    version: u32,
    exports: *const EglExports,
    _vendor: *mut c_void,
    imports: *mut EglImports,
) -> c_uint {
    if version >> 16 != ABI_MAJOR_VERSION {
        return 0;
    }
    // SAFETY: in this major version, libglvnd's tables start with the members of ours.
    let initialize = || unsafe {
        STATE.initialize(*exports, list_dispatch_functions());
        imports.write(EglImports {
            get_platform_display,
            is_api_supported,
            get_vendor_string,
            get_proc_address,
            get_dispatch_address,
            set_dispatch_index,
        });
    };
    catch_panic("__egl_Main", initialize).is_some().into()
}
