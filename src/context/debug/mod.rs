//! Reports GL errors and usage hints, to stderr with `FIXGL_DEBUG` and to the application with KHR_debug.

mod filter;
mod hints;
mod labels;
mod log;
mod output;

pub use labels::MAX_LABEL_LENGTH;
pub use output::{DebugCallback, DebugMessage, DebugState, MAX_MESSAGE_LENGTH, MessageLogArrays};

use super::Context;
use super::error::GlError;
use crate::sys::settings;
use filter::{MessageKey, MessageSeverity, MessageSource, MessageType};
use std::fmt::Display;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

/// Whether any context has ever enabled `GL_DEBUG_OUTPUT`.
static HAS_DEBUG_OUTPUT: AtomicBool = AtomicBool::new(false);

/// Whether `FIXGL_DEBUG` is set.
#[inline]
pub fn is_log_enabled() -> bool {
    static IS_ENABLED: LazyLock<bool> = LazyLock::new(|| settings::read_flag("FIXGL_DEBUG").unwrap_or(false));
    *IS_ENABLED
}

/// Whether the message of an error may be read. Errors are created without access to their context.
pub fn has_listener() -> bool {
    is_log_enabled() || HAS_DEBUG_OUTPUT.load(Ordering::Relaxed)
}

impl Context {
    /// Reports that `call` failed. The message ID is the error code.
    pub(super) fn report_error(&mut self, error: &GlError, call: &dyn Display) {
        if is_log_enabled() {
            log::log_error(&call.to_string(), error);
        }
        let (source, kind, severity) = (MessageSource::Api, MessageType::Error, MessageSeverity::High);
        let key = MessageKey { source, kind, id: error.code as u32, severity };
        self.debug.emit_message(key, || format!("{call}: {error}").into_bytes());
    }
}
