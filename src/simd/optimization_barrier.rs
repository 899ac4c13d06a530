//! Hides a value from the optimizer, at no run-time cost, where constant propagation makes the code slower.
#![allow(unsafe_code, reason = "inline assembly")]

/// Returns `value`, with an address that the optimizer cannot trace.
#[inline(always)]
pub fn hide_reference<T>(value: &T) -> &T {
    let address = hide_value(std::ptr::from_ref(value).expose_provenance());
    // SAFETY: `hide_value` returns its argument, so this is `value`.
    unsafe { &*std::ptr::with_exposed_provenance(address) }
}

/// Returns `value` through an empty assembly block.
#[inline(always)]
pub fn hide_value(mut value: usize) -> usize {
    // SAFETY: the block contains no instruction.
    unsafe { std::arch::asm!("/* {0} */", inout(reg) value, options(pure, nomem, nostack, preserves_flags)) };
    value
}
