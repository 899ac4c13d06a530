//! EGL 1.5 for desktop OpenGL, on X11, on Wayland and without a window system.
//!
//! Handles are table keys, so a stale handle causes an EGL error.

mod config;
pub mod context;
pub mod display;
mod surface;
mod surface_attributes;
pub mod swap;
pub mod sync;
pub mod thread_state;

pub use display::EglDisplayState;
pub use surface_attributes::{EglSurfaceType, NativeWindow};

use std::ffi::c_int;
use std::sync::atomic::AtomicUsize;

/// The constants of EGL, from the Khronos registry.
#[allow(non_upper_case_globals, reason = "the registry's names")]
pub mod constants {
    include!(concat!(env!("OUT_DIR"), "/egl_constants.rs"));
}

/// The error is the code that `eglGetError` will return.
pub type EglResult<T = ()> = Result<T, c_int>;

/// Returns the handle of the only `EGLDeviceEXT`, the CPU. It is an address of ours, so no other libglvnd vendor has it.
pub fn get_device_handle() -> usize {
    static DEVICE: AtomicUsize = AtomicUsize::new(0);
    DEVICE.as_ptr().addr()
}

pub fn check_condition(condition: bool, error_code: c_int) -> EglResult {
    if condition { Ok(()) } else { Err(error_code) }
}
