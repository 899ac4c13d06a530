//! The prologue and epilogue of every GLX, EGL and OSMesa entry point.
//!
//! X error handlers and thread cancellation may unwind or `longjmp` through our frames. So they run after the work of
//! a call, when no lock, destructor or `catch_unwind` is pending.
#![allow(unsafe_code, reason = "the C boundary")]

use super::catch_panic;
use crate::sys::FloatMode;
use crate::sys::cancellation::{CancellationGuard, handle_pending_cancellation};
use crate::window::x11::xlib;

/// Returns `None` if `operation` panics.
///
/// # Safety
/// The caller is an entry point whose frames have no pending destructors.
pub unsafe fn run_window_call<R: Copy>(api_name: &'static str, operation: impl FnOnce() -> R) -> Option<R> {
    let result = {
        let _cancellation_guard = CancellationGuard::disable_cancellation();
        let _float_mode = FloatMode::standard();
        catch_panic(api_name, operation)
    };
    // SAFETY: guaranteed by the caller, and the program keeps a display open while this thread draws on it.
    unsafe { xlib::report_lost_connection() };
    result
}

/// Ends a call that completes a frame. A render loop may consist of nothing but such calls, so it must be able to
/// terminate here if its X connection is lost or its thread is canceled.
///
/// # Safety
/// As for [`run_window_call`].
pub unsafe fn handle_termination_requests() {
    // SAFETY: as in `run_window_call`.
    unsafe {
        xlib::report_lost_connection();
        handle_pending_cancellation();
    }
}
