//! Access to the client's arrays and images.
//!
//! The context has no `unsafe` code, but it chooses the client addresses that `abi` dereferences, so it is part of the
//! trusted code. This module confines that trust: only a [`ClientRange`] can be dereferenced, and only the constructors
//! here create one, with checked arithmetic. Their arguments must be those of the current GL command, or array state
//! that the command reads. Audit every new call of a constructor.

use super::error::{GlResult, gl_error};
use crate::image::convert::ClientLayout;

/// The client's address space, for the duration of one command.
pub trait ClientMemory {
    fn read(&self, range: ClientRange) -> GlResult<&[u8]>;

    fn write(&mut self, range: ClientRange) -> GlResult<&mut [u8]>;
}

/// Bytes that a GL command refers to. The range is empty, or is not null, does not wrap, and is at most `isize::MAX` long.
#[derive(Clone, Copy)]
pub struct ClientRange {
    address: usize,
    length: usize,
}

/// Stores `values` through a pointer argument that may be null.
pub(super) fn write_optional<T: bytemuck::Pod>(
    memory: &mut impl ClientMemory,
    address: usize,
    values: &[T],
) -> GlResult {
    if address != 0 {
        memory
            .write(ClientRange::from_array(address, size_of::<T>(), values.len())?)?
            .copy_from_slice(bytemuck::cast_slice(values));
    }
    Ok(())
}

/// Stores as much of `text` as fits in `buffer_size` bytes with a null terminator, and the length without that.
pub(super) fn write_string(
    memory: &mut impl ClientMemory,
    text: &[u8],
    buffer_size: usize,
    [length_address, text_address]: [usize; 2],
) -> GlResult {
    let text = &text[..text.len().min(buffer_size.saturating_sub(1))];
    if buffer_size != 0 {
        write_optional(memory, text_address, &[text, &[0]].concat())?;
    }
    write_optional(memory, length_address, &[text.len() as i32])
}

impl ClientRange {
    /// Creates the range of `count` tightly packed elements.
    #[inline]
    pub(crate) fn from_array(address: usize, element_size: usize, count: usize) -> GlResult<Self> {
        Self::new(address, Some(0), count.checked_mul(element_size))
    }

    /// `count` elements from index `first` on, which are `stride` bytes apart. `count` is at least 1.
    #[inline]
    pub(crate) fn from_strided_array(
        address: usize,
        element_size: usize,
        stride: usize,
        first: usize,
        count: usize,
    ) -> GlResult<Self> {
        let length = (count - 1).checked_mul(stride).and_then(|last_offset| last_offset.checked_add(element_size));
        Self::new(address, first.checked_mul(stride), length)
    }

    /// Creates the range from the first to the last byte of a client image.
    pub(crate) fn from_image(address: usize, layout: &ClientLayout) -> GlResult<Self> {
        Self::new(address, Some(layout.span().start), Some(layout.span().len()))
    }

    /// Validates the range. An `offset` or `length` of `None` denotes an arithmetic overflow.
    #[inline]
    fn new(base: usize, offset: Option<usize>, length: Option<usize>) -> GlResult<Self> {
        match (offset.and_then(|offset| base.checked_add(offset)), length) {
            (_, Some(0)) => Ok(Self { address: 1, length: 0 }),
            (Some(address), Some(length))
                if base != 0 && isize::try_from(length).is_ok() && address.checked_add(length).is_some() =>
            {
                Ok(Self { address, length })
            }
            _ => Err(gl_error!(InvalidOperation, "pointer={base:#x} is null, or its data exceed the address space")),
        }
    }

    /// Returns the start address, which is never zero.
    pub fn address(self) -> usize {
        self.address
    }

    pub fn length(self) -> usize {
        self.length
    }
}

/// An element of a client array, which may be at any address: programs keep names and parameters in packed records.
#[derive(Clone, Copy, Default)]
#[repr(C, packed)]
pub struct Unaligned<T: Copy>(pub T);

#[test]
fn a_range_may_be_in_the_upper_half_of_the_address_space_but_must_not_wrap() {
    assert!(ClientRange::from_array(usize::MAX - 16, 4, 4).is_ok());
    assert!(ClientRange::from_array(usize::MAX - 15, 4, 4).is_err());
    assert!(ClientRange::from_strided_array(0, 4, 4, 1, 1).is_err());
    assert!(ClientRange::from_strided_array(8, 4, usize::MAX / 2, 3, 1).is_err());
}
