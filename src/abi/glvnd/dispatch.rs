//! What the GLX and the EGL vendor share: the state of the handshake, and dynamic dispatch.
#![allow(unsafe_code, reason = "the C boundary")]

use crate::abi::ProcAddress;
use crate::abi::proc_address::find_proc_address;
use parking_lot::Mutex;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr::NonNull;

/// Puts the vendor library's SONAME in the dynamic string table, where `packaging/stage-vendor` needs it.
#[unsafe(export_name = "libGLX_fixgl.so.0")]
static VENDOR_SONAME: u8 = 0;

/// libglvnd's opaque record of a vendor.
pub type Vendor = NonNull<c_void>;

pub type FetchDispatchEntry = unsafe extern "C" fn(Vendor, c_int) -> Option<ProcAddress>;

struct DispatchEntry {
    name: &'static CStr,
    function: ProcAddress,
    /// Assigned by libglvnd before it returns `function` to the program.
    index: Option<c_int>,
}

/// `Exports` is libglvnd's table of functions. There is a new handshake if libglvnd is unloaded and loaded again.
pub struct VendorState<Exports> {
    exports: Mutex<Option<Exports>>,
    entries: Mutex<Vec<DispatchEntry>>,
}

impl<Exports: Copy> VendorState<Exports> {
    pub const fn new() -> Self {
        Self { exports: Mutex::new(None), entries: Mutex::new(Vec::new()) }
    }

    pub fn initialize(&self, exports: Exports, functions: impl IntoIterator<Item = (&'static CStr, ProcAddress)>) {
        let entries = functions.into_iter().map(|(name, function)| DispatchEntry { name, function, index: None });
        *self.entries.lock() = entries.collect();
        *self.exports.lock() = Some(exports);
    }

    pub fn exports(&self) -> Option<Exports> {
        *self.exports.lock()
    }

    fn with_entry<R>(&self, name: &CStr, operation: impl FnOnce(&mut DispatchEntry) -> R) -> Option<R> {
        self.entries.lock().iter_mut().find(|entry| entry.name == name).map(operation)
    }

    pub fn get_dispatch_address(&self, name: &CStr) -> Option<ProcAddress> {
        self.with_entry(name, |entry| entry.function)
    }

    pub fn set_dispatch_index(&self, name: &CStr, index: c_int) {
        self.with_entry(name, |entry| entry.index = Some(index));
    }

    /// Returns the implementation of `name` in `vendor`.
    ///
    /// # Safety
    /// `fetch_entry` and `vendor` are from the libglvnd of the last handshake.
    pub unsafe fn fetch_function(
        &self,
        fetch_entry: FetchDispatchEntry,
        vendor: Vendor,
        name: &CStr,
    ) -> Option<ProcAddress> {
        let index = self.with_entry(name, |entry| entry.index)??;
        // SAFETY: guaranteed by the caller.
        unsafe { fetch_entry(vendor, index) }
    }
}

/// libglvnd asks for every function that it knows, so a missing one is not recorded as a refusal.
///
/// # Safety
/// `name` is a C string.
pub unsafe extern "C" fn get_vendor_function(name: *const c_char) -> Option<ProcAddress> {
    // SAFETY: guaranteed by the caller.
    find_proc_address(unsafe { CStr::from_ptr(name) }.to_bytes())
}

/// Evaluates to the name and the address of a dispatch function. That calls `$dispatch` with the name, the `$extra`
/// arguments, and a closure that passes the function's own arguments to an implementation.
macro_rules! dispatch_function {
    ($name:literal($($argument:ident: $type:ty),*) -> $result:ty => $dispatch:ident($($extra:expr),*)) => {{
        use $crate::abi::ProcAddress;
        type Function = unsafe extern "C" fn($($type),*) -> $result;
        unsafe extern "C" fn dispatch($($argument: $type),*) -> $result {
            // SAFETY: the program passes valid arguments, and every vendor's function of this name has this type.
            unsafe {
                let call = |function| std::mem::transmute::<ProcAddress, Function>(function)($($argument),*);
                $dispatch($name, $($extra,)* call)
            }
        }
        // SAFETY: the program casts the address back to `Function`.
        ($name, unsafe { std::mem::transmute::<Function, ProcAddress>(dispatch) })
    }};
}
pub(super) use dispatch_function;
