//! Reads attribute lists from the program's memory, and writes results to it. Pointers may be misaligned.
#![allow(unsafe_code, reason = "the C boundary")]

use crate::window::attributes::AttributeList;
use std::ffi::c_int;

/// Returns the words from `list` onward, or none if it is null. A word that does not fit becomes an invalid value.
///
/// # Safety
/// `list` is null, or is readable as far as the iterator is advanced.
pub unsafe fn iterate_words<T: Copy + TryInto<c_int>>(list: *const T) -> impl Iterator<Item = c_int> {
    let pointers = (0..).map(move |index| list.wrapping_add(index)).take_while(move |_| !list.is_null());
    // SAFETY: guaranteed by the caller.
    pointers.map(|pointer| unsafe { pointer.read_unaligned() }.try_into().unwrap_or(c_int::MIN))
}

/// # Safety
/// `list` is null, or points to name-value pairs that end with the name 0, as in GLX and OSMesa.
pub unsafe fn read_attribute_list(list: *const c_int) -> AttributeList {
    // SAFETY: reading stops at the terminator.
    let mut words = unsafe { iterate_words(list) };
    std::iter::from_fn(|| Some((words.next().filter(|&name| name != 0)?, words.next()?))).collect()
}

/// # Safety
/// `destination` is null or writable.
pub unsafe fn write_if_not_null<T>(destination: *mut T, value: T) {
    if !destination.is_null() {
        // SAFETY: guaranteed by the caller.
        unsafe { destination.write_unaligned(value) };
    }
}

/// # Safety
/// `destination` is writable for all of `values`. It may have any value if there are none.
pub unsafe fn write_array<T: Copy>(destination: *mut T, values: &[T]) {
    for (index, &value) in values.iter().enumerate() {
        // SAFETY: guaranteed by the caller.
        unsafe { destination.add(index).write_unaligned(value) };
    }
}
