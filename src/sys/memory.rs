//! Memory accounting for allocations whose size or number the program controls.
//!
//! Such allocations can fail gracefully, but Rust's small allocations abort. So a large allocation is rejected unless
//! headroom remains for the context and the host.

use bytemuck::Zeroable;
use std::collections::TryReserveError;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const HEADROOM: usize = 8 << 20;
/// The headroom is checked each time that this much more has been allocated.
const CHECK_INTERVAL: usize = HEADROOM / 16;

static ALLOCATED_BYTES: AtomicUsize = AtomicUsize::new(0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfMemory;

impl From<TryReserveError> for OutOfMemory {
    fn from(_: TryReserveError) -> Self {
        Self
    }
}

/// Fails unless `bytes` can be allocated with [`HEADROOM`] left over.
pub fn check_headroom(bytes: usize) -> Result<(), OutOfMemory> {
    let mut probe = Vec::<u8>::new();
    probe.try_reserve_exact(HEADROOM + bytes)?;
    std::hint::black_box(probe);
    Ok(())
}

/// Records an allocation of about `bytes`. On failure the caller must free it.
pub fn track_allocation(bytes: usize) -> Result<(), OutOfMemory> {
    if ALLOCATED_BYTES.load(Relaxed) % CHECK_INTERVAL + bytes >= CHECK_INTERVAL {
        check_headroom(0)?;
    }
    ALLOCATED_BYTES.fetch_add(bytes, Relaxed);
    Ok(())
}

/// The wrapping sum of all tracked allocations, including freed ones.
#[inline]
pub fn get_total_allocated() -> usize {
    ALLOCATED_BYTES.load(Relaxed)
}

pub fn try_zeroed<T: Zeroable>(len: usize) -> Result<Vec<T>, OutOfMemory> {
    let zeros = bytemuck::try_zeroed_vec(len).map_err(|()| OutOfMemory)?;
    track_allocation(size_of_val(&zeros[..])).map(|()| zeros)
}

/// An empty vector with capacity for `len` elements.
pub fn try_with_capacity<T>(len: usize) -> Result<Vec<T>, OutOfMemory> {
    let mut empty = Vec::new();
    empty.try_reserve_exact(len)?;
    track_allocation(len * size_of::<T>()).map(|()| empty)
}
