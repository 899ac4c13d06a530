//! Defers `pthread_cancel` while FixGL code runs.
#![allow(unsafe_code, reason = "pthread functions")]

use std::ffi::c_int;
use std::marker::PhantomData;

const PTHREAD_CANCEL_DISABLE: c_int = 1;

// Both functions can start a forced unwind.
unsafe extern "C-unwind" {
    fn pthread_setcancelstate(state: c_int, previous_state: *mut c_int) -> c_int;
    fn pthread_testcancel();
}

/// Defers `pthread_cancel` of this thread until it is dropped.
///
/// glibc cancels a thread by a forced unwind from a cancellation point such as `poll`, and aborts the process if a
/// `catch_unwind` intercepts it.
pub struct CancellationGuard {
    previous_state: c_int,
    _not_send: PhantomData<*const ()>,
}

impl CancellationGuard {
    pub fn disable_cancellation() -> Self {
        let mut previous_state = 0;
        // SAFETY: writes only `previous_state`.
        unsafe { pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &mut previous_state) };
        Self { previous_state, _not_send: PhantomData }
    }
}

impl Drop for CancellationGuard {
    fn drop(&mut self) {
        // SAFETY: restores a state that the same function returned on this thread.
        unsafe { pthread_setcancelstate(self.previous_state, &mut 0) };
    }
}

/// Terminates this thread if a cancellation request is pending.
///
/// # Safety
/// No Rust frame on the stack has a pending destructor or a `catch_unwind`.
pub unsafe fn handle_pending_cancellation() {
    // SAFETY: the caller guarantees that a forced unwind can pass through our frames.
    unsafe { pthread_testcancel() }
}
