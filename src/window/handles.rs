//! The values of the opaque pointers that we return. None is ever reused, so a stale one is always detected.

use crate::image::OutOfMemory;
use memmap2::MmapMut;
use parking_lot::Mutex;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Handles look like aligned pointers, because some language runtimes tag the low bits.
const HANDLE_ALIGNMENT: usize = 16;

/// Returns a handle that is unique within this library.
pub fn allocate_handle() -> usize {
    static NEXT_HANDLE: AtomicUsize = AtomicUsize::new(0x4659_0000);
    NEXT_HANDLE.fetch_add(HANDLE_ALIGNMENT, Ordering::Relaxed)
}

/// Returns an address that nothing else in the process has. libglvnd finds the vendor of a context or display by its
/// handle, so that must differ from the other vendors' handles too. The pages are never touched or unmapped.
pub fn allocate_address_handle() -> Result<usize, OutOfMemory> {
    const BLOCK_BYTES: usize = 64 << 10;
    static UNUSED_ADDRESSES: Mutex<Range<usize>> = Mutex::new(0..0);
    let mut unused = UNUSED_ADDRESSES.lock();
    if unused.is_empty() {
        let block = std::mem::ManuallyDrop::new(MmapMut::map_anon(BLOCK_BYTES).or(Err(OutOfMemory))?);
        *unused = block.as_ptr().addr()..block.as_ptr().addr() + BLOCK_BYTES;
    }
    unused.start += HANDLE_ALIGNMENT;
    Ok(unused.start - HANDLE_ALIGNMENT)
}

#[test]
fn address_handles_are_distinct_and_aligned_across_blocks() {
    let handles = std::collections::BTreeSet::from_iter((0..10_000).filter_map(|_| allocate_address_handle().ok()));
    assert_eq!(handles.len(), 10_000);
    assert!(handles.iter().all(|&handle| handle != 0 && handle.is_multiple_of(HANDLE_ALIGNMENT)));
}
