//! Adverse process conditions: an allocation size limit, and unmasked floating-point exceptions.

use std::alloc::{GlobalAlloc, Layout, System};

/// Fails large requests, so that an infallible allocation of a caller-controlled size aborts the run.
struct LimitedAllocator;

#[global_allocator]
static ALLOCATOR: LimitedAllocator = LimitedAllocator;

const MAX_ALLOCATION_SIZE: usize = 24 << 20;

fn allocate_if_within_limit(size: usize, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
    if size <= MAX_ALLOCATION_SIZE { allocate() } else { std::ptr::null_mut() }
}

#[allow(clippy::undocumented_unsafe_blocks, reason = "stated once, below")]
// SAFETY: each method fails, or forwards its arguments, with their preconditions, to the system allocator.
unsafe impl GlobalAlloc for LimitedAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        allocate_if_within_limit(layout.size(), || unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        allocate_if_within_limit(layout.size(), || unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, old: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        allocate_if_within_limit(size, || unsafe { System.realloc(old, layout, size) })
    }

    unsafe fn dealloc(&self, old: *mut u8, layout: Layout) {
        unsafe { System.dealloc(old, layout) }
    }
}

/// Runs a call with every exception unmasked and rounding upward, and checks that it preserves that mode.
#[cfg(target_arch = "x86_64")]
pub fn with_float_traps<R>(call: impl FnOnce() -> R) -> R {
    const TRAPPING: u32 = 0x4000;
    const STANDARD: u32 = 0x1F80;
    const STICKY_FLAGS: u32 = 0x3F;
    fn swap_mode(new: u32) -> u32 {
        let mut old = 0;
        // SAFETY: between the two swaps, this crate only moves the bits of floats.
        unsafe { std::arch::asm!("stmxcsr [{}]", "ldmxcsr [{}]", in(reg) &raw mut old, in(reg) &raw const new) };
        old
    }
    swap_mode(TRAPPING);
    let result = call();
    assert_eq!(swap_mode(STANDARD) & !STICKY_FLAGS, TRAPPING, "the call changed the floating-point mode");
    result
}

/// Runs the call unchanged, because few other architectures support floating-point traps.
#[cfg(not(target_arch = "x86_64"))]
pub fn with_float_traps<R>(call: impl FnOnce() -> R) -> R {
    call()
}
