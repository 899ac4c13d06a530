//! Conversions between C arguments and Rust values, for use in the command tables.
//!
//! All unsafe functions here have GL's precondition: a non-null pointer is valid for as many elements as the command
//! refers to. It need not be aligned.

#![allow(unsafe_code, reason = "dereferences the client's pointers")]
#![allow(clippy::missing_safety_doc, reason = "stated once, above")]

use crate::context::client_memory::{ClientMemory, ClientRange, Unaligned};
use crate::context::enums::{GLboolean, GLchar, GLint, GLsizei};
use crate::context::error::{GlError, GlResult, ensure, ensure_non_negative, gl_error};
use crate::context::number::GlNumber;
use crate::context::parameter_values::ParameterValues;
use crate::context::value::{FloatArray, StateValue};
use crate::shader::limits::MAX_UNIFORM_COMPONENTS;
use glam::{Mat4, Vec4};
use std::ffi::c_void;
use std::ptr;
use std::sync::Arc;

#[cold]
fn create_null_pointer_error() -> GlError {
    gl_error!(InvalidValue, "the pointer argument is null")
}

#[inline(always)]
pub unsafe fn read_array<T, const N: usize>(pointer: *const T) -> GlResult<[T; N]> {
    if pointer.is_null() {
        return Err(create_null_pointer_error());
    }
    // SAFETY: the module's precondition holds.
    Ok(unsafe { pointer.cast::<[T; N]>().read_unaligned() })
}

pub unsafe fn borrow_slice<'a, T: Copy>(pointer: *const T, count: GLsizei) -> GlResult<&'a [Unaligned<T>]> {
    // SAFETY: the module's precondition holds. The pointer is checked.
    Ok(unsafe { &*to_checked_slice(pointer.cast_mut(), count)? })
}

pub unsafe fn borrow_slice_mut<'a, T: Copy>(pointer: *mut T, count: GLsizei) -> GlResult<&'a mut [Unaligned<T>]> {
    // SAFETY: the module's precondition holds. The pointer is checked.
    Ok(unsafe { &mut *to_checked_slice(pointer, count)? })
}

#[inline(always)]
fn to_checked_slice<T: Copy>(pointer: *mut T, count: GLsizei) -> GlResult<*mut [Unaligned<T>]> {
    match ensure_non_negative("count", count)? {
        0 => Ok(ptr::slice_from_raw_parts_mut(ptr::dangling_mut(), 0)),
        _ if pointer.is_null() => Err(create_null_pointer_error()),
        count => Ok(ptr::slice_from_raw_parts_mut(pointer.cast(), count)),
    }
}

/// Borrows a string of `length` bytes, or a null-terminated one if `length` is negative. It must be shorter than
/// `limit`. Returns `None` for a null pointer.
pub unsafe fn borrow_text<'a>(pointer: *const GLchar, length: GLsizei, limit: usize) -> GlResult<Option<&'a [u8]>> {
    if pointer.is_null() {
        return Ok(None);
    }
    // SAFETY: the module's precondition holds.
    let length = usize::try_from(length).unwrap_or_else(|_| unsafe { libc::strlen(pointer) });
    ensure!(length < limit, InvalidValue, "length={length} is not less than the limit of {limit}")?;
    // SAFETY: the module's precondition holds.
    Ok(Some(unsafe { std::slice::from_raw_parts(pointer.cast(), length) }))
}

/// Borrows the null-terminated name of a shader's variable.
pub unsafe fn borrow_name<'a>(pointer: *const GLchar) -> GlResult<Option<&'a [u8]>> {
    // SAFETY: the module's precondition holds.
    unsafe { borrow_text(pointer, -1, usize::MAX) }
}

/// Borrows `count` groups of `size` values, or as many as the largest uniform can have.
pub unsafe fn borrow_groups<'a, T: Copy>(
    pointer: *const T,
    count: GLsizei,
    size: GLsizei,
) -> GlResult<&'a [Unaligned<T>]> {
    ensure_non_negative("count", count)?;
    // SAFETY: the module's precondition holds.
    unsafe { borrow_slice(pointer, count.min(MAX_UNIFORM_COMPONENTS as GLsizei / size) * size) }
}

/// Concatenates the strings of `glShaderSource`. One without a length, or with a negative one, is null-terminated.
pub unsafe fn join_strings(
    strings: *const *const GLchar,
    lengths: *const GLint,
    count: GLsizei,
) -> GlResult<Arc<Vec<u8>>> {
    let mut joined = Vec::new();
    // SAFETY: the module's precondition holds.
    let (strings, lengths) =
        unsafe { (borrow_slice(strings, count)?, borrow_slice(lengths, count).unwrap_or_default()) };
    if let Some(index) = strings.iter().position(|string| { string.0 }.is_null()) {
        return Err(gl_error!(InvalidOperation, "string[{index}] is null"));
    }
    for (index, string) in strings.iter().enumerate() {
        // SAFETY: the module's precondition holds.
        let text = unsafe { borrow_text(string.0, lengths.get(index).map_or(-1, |length| length.0), usize::MAX) }?;
        let text = text.unwrap_or_default();
        joined.try_reserve(text.len())?;
        joined.extend_from_slice(text);
    }
    Ok(Arc::new(joined))
}

#[inline(always)]
pub fn to_bool(value: GLboolean) -> bool {
    value != 0
}

/// Fills in missing components from (0, 0, 0, 1). Unrolled, so that the values stay in registers.
#[inline(always)]
fn pad_components<T: GlNumber, const N: usize>(components: [T; N], convert: fn(T) -> f32) -> Vec4 {
    Vec4::new(
        convert(components[0]),
        if N > 1 { convert(components[1]) } else { 0.0 },
        if N > 2 { convert(components[2]) } else { 0.0 },
        if N > 3 { convert(components[3]) } else { 1.0 },
    )
}

#[inline(always)]
pub fn to_vector<T: GlNumber, const N: usize>(components: [T; N]) -> Vec4 {
    pad_components(components, T::to_f32)
}

/// A [`to_vector`] whose integers map to [0, 1] or [-1, 1].
#[inline(always)]
pub fn to_normalized<T: GlNumber, const N: usize>(components: [T; N]) -> Vec4 {
    pad_components(components, T::to_normalized)
}

pub fn to_matrix<T: GlNumber>(columns: [T; 16]) -> Mat4 {
    Mat4::from_cols_array(&columns.map(T::to_f32))
}

/// The last argument of a family such as `glFogf`, `glFogi`, `glFogfv` and `glFogiv`.
pub trait ParameterSource {
    unsafe fn read_values(self, count: usize) -> GlResult<ParameterValues>;
}

impl<T: GlNumber> ParameterSource for T {
    #[inline(always)]
    unsafe fn read_values(self, _count: usize) -> GlResult<ParameterValues> {
        Ok(ParameterValues::new(&[Unaligned(self)]))
    }
}

impl<T: GlNumber> ParameterSource for *const T {
    #[inline(always)]
    unsafe fn read_values(self, count: usize) -> GlResult<ParameterValues> {
        // SAFETY: the module's precondition holds.
        Ok(ParameterValues::new(unsafe { borrow_slice(self, count as GLsizei) }?))
    }
}

/// Reads one value, or `count` values (at most 4) through a pointer.
#[inline(always)]
pub unsafe fn read_parameters(source: impl ParameterSource, count: usize) -> GlResult<ParameterValues> {
    // SAFETY: the module's precondition holds.
    unsafe { source.read_values(count) }
}

/// A query result that is written through a client pointer.
pub trait QueryResult<T> {
    unsafe fn write_to(&self, destination: *mut T) -> GlResult;
}

impl<T: Copy> QueryResult<T> for [T] {
    unsafe fn write_to(&self, destination: *mut T) -> GlResult {
        // SAFETY: the module's precondition holds.
        let results = unsafe { borrow_slice_mut(destination, self.len() as GLsizei) }?;
        results.iter_mut().zip(self).for_each(|(result, &value)| result.0 = value);
        Ok(())
    }
}

impl<T: GlNumber> QueryResult<T> for StateValue {
    #[inline(always)]
    unsafe fn write_to(&self, destination: *mut T) -> GlResult {
        // SAFETY: the module's precondition holds.
        self.convert_into(unsafe { borrow_slice_mut(destination, self.component_count() as GLsizei) }?);
        Ok(())
    }
}

#[inline(always)]
pub unsafe fn create_result_writer<T: GlNumber>(destination: *mut T) -> impl FnOnce(&StateValue) -> GlResult {
    // SAFETY: the module's precondition holds.
    #[inline(always)]
    move |value| unsafe { value.write_to(destination) }
}

impl<T: GlNumber> QueryResult<T> for FloatArray {
    unsafe fn write_to(&self, destination: *mut T) -> GlResult {
        let values: Vec<_> = self.0.iter().map(|&number| T::from_state(number.into(), false)).collect();
        // SAFETY: the module's precondition holds.
        unsafe { values.write_to(destination) }
    }
}

/// Writes an address as a pointer.
impl QueryResult<*mut c_void> for usize {
    unsafe fn write_to(&self, destination: *mut *mut c_void) -> GlResult {
        // SAFETY: the module's precondition holds.
        unsafe { [ptr::with_exposed_provenance_mut(*self)].write_to(destination) }
    }
}

/// Converts a pointer to the integer that the context stores. With a buffer object bound, it is an offset.
#[inline(always)]
pub fn to_address<T>(pointer: *const T) -> usize {
    pointer.expose_provenance()
}

/// The client's memory, for the duration of one call.
pub struct ProcessMemory(());

/// The module's precondition also covers the pointers that the command takes from the context's state. The result may
/// be passed only to the method that implements the command, with the command's arguments.
pub unsafe fn client_memory() -> ProcessMemory {
    ProcessMemory(())
}

#[inline(always)]
fn to_raw_slice(range: ClientRange) -> *mut [u8] {
    ptr::slice_from_raw_parts_mut(ptr::with_exposed_provenance_mut(range.address()), range.length())
}

impl ClientMemory for ProcessMemory {
    #[inline]
    fn read(&self, range: ClientRange) -> GlResult<&[u8]> {
        // SAFETY: a `ClientRange` covers only bytes that the command refers to, which the client guarantees are valid.
        Ok(unsafe { &*to_raw_slice(range) })
    }

    fn write(&mut self, range: ClientRange) -> GlResult<&mut [u8]> {
        // SAFETY: as in `read`, and `&mut self` excludes all other slices.
        Ok(unsafe { &mut *to_raw_slice(range) })
    }
}
