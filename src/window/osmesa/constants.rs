//! OSMesa's constants, which are in no registry.

use std::ffi::c_int;

pub const OSMESA_COLOR_INDEX: c_int = 0x1900;
pub const OSMESA_RGBA: c_int = 0x1908;
pub const OSMESA_BGRA: c_int = 0x1;
pub const OSMESA_ARGB: c_int = 0x2;
pub const OSMESA_RGB: c_int = 0x1907;
pub const OSMESA_BGR: c_int = 0x4;
pub const OSMESA_RGB_565: c_int = 0x5;

pub const OSMESA_ROW_LENGTH: c_int = 0x10;
pub const OSMESA_Y_UP: c_int = 0x11;

pub const OSMESA_WIDTH: c_int = 0x20;
pub const OSMESA_HEIGHT: c_int = 0x21;
pub const OSMESA_FORMAT: c_int = 0x22;
pub const OSMESA_TYPE: c_int = 0x23;
pub const OSMESA_MAX_WIDTH: c_int = 0x24;
pub const OSMESA_MAX_HEIGHT: c_int = 0x25;

pub const OSMESA_DEPTH_BITS: c_int = 0x30;
pub const OSMESA_STENCIL_BITS: c_int = 0x31;
pub const OSMESA_ACCUM_BITS: c_int = 0x32;
pub const OSMESA_PROFILE: c_int = 0x33;
pub const OSMESA_CORE_PROFILE: c_int = 0x34;
pub const OSMESA_COMPAT_PROFILE: c_int = 0x35;
pub const OSMESA_CONTEXT_MAJOR_VERSION: c_int = 0x36;
pub const OSMESA_CONTEXT_MINOR_VERSION: c_int = 0x37;
