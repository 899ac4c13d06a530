//! Function lookup by name.
#![allow(unsafe_code, reason = "the C boundary")]

use crate::diagnostics::record_unresolved_function;
use std::ffi::{CStr, c_char};

pub type ProcAddress = unsafe extern "C" fn();

/// The exported functions, sorted by name.
static PROC_ADDRESSES: &[(&[u8], ProcAddress)] = include!(concat!(env!("OUT_DIR"), "/proc_addresses.rs"));

/// Returns the GL, GLX, EGL or OSMesa function `name`. Loaders interpret an address as support, so the stubs of
/// unsupported functions are not returned.
///
/// # Safety
/// `name` is null or a C string.
pub unsafe fn get_proc_address(name: *const c_char) -> Option<ProcAddress> {
    // SAFETY: guaranteed by the caller.
    let name = (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) })?.to_bytes();
    let address = find_proc_address(name);
    if address.is_none() {
        record_unresolved_function(name);
    }
    address
}

pub fn find_proc_address(name: &[u8]) -> Option<ProcAddress> {
    PROC_ADDRESSES.binary_search_by_key(&name, |(name, _)| name).ok().map(|index| PROC_ADDRESSES[index].1)
}
