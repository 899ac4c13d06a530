//! The EGL entry points. `window::egl` implements them.
//!
//! Unchecked preconditions: a native display is open, and any other pointer is null or valid as the specification
//! requires.

mod call;
mod config;
mod context;
mod device;
pub(super) mod display;
mod surface;
mod swap;
mod sync;
mod thread;

use call::{read_attributes, run_call, run_display_call, to_boolean, write_attribute};
use std::ffi::{c_int, c_uint, c_ulong, c_void};

type EGLAttrib = isize;
type EGLBoolean = c_uint;
type EGLenum = c_uint;
type EGLint = c_int;
type EGLTime = u64;

type EGLClientBuffer = *mut c_void;
type EGLNativeDisplayType = *mut c_void;
type EGLNativePixmapType = c_ulong;
type EGLNativeWindowType = c_ulong;

type EGLConfig = usize;
type EGLContext = usize;
type EGLDeviceEXT = usize;
type EGLDisplay = usize;
type EGLImage = usize;
type EGLSurface = usize;
type EGLSync = usize;
type EGLProcedure = Option<super::ProcAddress>;
