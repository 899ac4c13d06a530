//! Stubs for the entry points outside our API. Most programs bind all imports at load time, and need them to start.

#![allow(unsafe_code, reason = "exports symbols and records an error in the current context")]

use super::catch_panic;
use super::gl::run_command;
use crate::context::debug;
use crate::context::error::gl_error;
use crate::sys::log::log_message;
use parking_lot::Mutex;
use std::collections::BTreeSet;

include!(concat!(env!("OUT_DIR"), "/unsupported.rs"));

/// With one thin-pointer argument and no unwinding, each of the thousands of stubs is a load and a jump.
#[cold]
#[inline(never)]
extern "C" fn report_unsupported_call(name: &&'static str) -> usize {
    static REPORTED: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    const REASON: &str = "is not in OpenGL 2.1 or an extension that FixGL offers; it does nothing";
    let mut is_logged_as_error = false;
    let raise_error = |_: &mut _| {
        is_logged_as_error = debug::is_log_enabled();
        Err::<(), _>(gl_error!(InvalidOperation, "the function {REASON}"))
    };
    // SAFETY: `raise_error` does not use the context.
    unsafe { run_command(name, || [], raise_error) };
    catch_panic(name, || {
        if REPORTED.lock().insert(name) && !is_logged_as_error {
            log_message(format_args!("{name} {REASON}"));
        }
    });
    0
}
