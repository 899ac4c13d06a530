//! GLU's strings.

#![allow(unsafe_code, reason = "the C boundary")]

use crate::context::enums::{GLboolean, GLenum, GLubyte};
use crate::glu::strings;
use std::ffi::CStr;

fn to_pointer(string: Option<&'static CStr>) -> *const GLubyte {
    string.map_or(std::ptr::null(), |string| string.as_ptr().cast())
}

#[unsafe(no_mangle)]
pub extern "C" fn gluGetString(name: GLenum) -> *const GLubyte {
    to_pointer(strings::get_string(name))
}

#[unsafe(no_mangle)]
pub extern "C" fn gluErrorString(error: GLenum) -> *const GLubyte {
    to_pointer(strings::get_error_string(error))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn gluCheckExtension(name: *const GLubyte, extensions: *const GLubyte) -> GLboolean {
    let to_c_str = |string: *const GLubyte| {
        // SAFETY: a pointer that is not null refers to a C string.
        if string.is_null() { c"" } else { unsafe { CStr::from_ptr(string.cast()) } }
    };
    strings::has_extension(to_c_str(name).to_bytes(), to_c_str(extensions).to_bytes()).into()
}
