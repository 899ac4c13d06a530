//! Calls the application's KHR_debug callback.

#![allow(unsafe_code, reason = "calls a C function pointer")]

use crate::context::Context;
use crate::context::debug::{DebugCallback, DebugMessage};
use crate::context::enums::GLsizei;
use crate::window::current;
use std::cell::Cell;
use std::ptr;

/// A callback that causes a GL error would recurse without end. Messages at this depth are discarded.
const MAX_CALLBACK_DEPTH: u32 = 4;

thread_local! {
    static CALLBACK_DEPTH: Cell<u32> = const { Cell::new(0) };
}

/// Restores the previous `CALLBACK_DEPTH`, even if the callback throws a C++ exception.
struct DepthGuard(u32);

impl Drop for DepthGuard {
    fn drop(&mut self) {
        CALLBACK_DEPTH.set(self.0);
    }
}

/// Passes the pending messages of the current context to its callback. The context is looked up for each message,
/// because the callback may replace itself, or release or destroy the context.
///
/// # Safety
/// No reference to the current context may exist.
#[cold]
#[inline(never)]
pub unsafe fn deliver_debug_messages() {
    let previous_depth = DepthGuard(CALLBACK_DEPTH.replace(CALLBACK_DEPTH.get() + 1));
    // SAFETY: the reference to the context ends before the callback runs.
    while let Some(Some((callback, message))) = unsafe { current::with_context(Context::take_pending_debug_message) } {
        if let DebugCallback { function: Some(function), user_parameter } = callback
            && previous_depth.0 < MAX_CALLBACK_DEPTH
        {
            let DebugMessage { source, kind, id, severity, text } = message;
            let (length, user_parameter) = (text.len() as GLsizei - 1, ptr::with_exposed_provenance(user_parameter));
            // SAFETY: the application registered `function` for this purpose, and `text` is null-terminated.
            unsafe { function(source, kind, id, severity, length, text.as_ptr().cast(), user_parameter) };
        }
    }
}
