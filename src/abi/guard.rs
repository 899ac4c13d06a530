//! Prevents our panics from unwinding into the host.

use crate::sys::log::log_message;
use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Runs the body of the entry point `name`. If it panics, logs a message and returns `None`.
#[inline(always)]
pub fn catch_panic<R>(name: &'static str, operation: impl FnOnce() -> R) -> Option<R> {
    catch_unwind(AssertUnwindSafe(operation)).map_err(|payload| report_panic(name, payload)).ok()
}

#[cold]
#[inline(never)]
fn report_panic(name: &str, _payload: Box<dyn Any + Send>) {
    log_message(format_args!("internal error in {name}; the call was abandoned"));
}

#[test]
fn panics_are_caught_at_the_boundary() {
    assert_eq!(catch_panic("glFlush", || 1), Some(1));
    assert_eq!(catch_panic("glFlush", || -> i32 { panic!("deliberate test panic") }), None);
}
