//! Messages to the user.

use super::cancellation::CancellationGuard;
use std::fmt::Display;
use std::io::Write;

/// Writes `message` to stderr with the library's prefix. Write errors are ignored: the host may have closed stderr.
pub fn log_message(message: impl Display) {
    let _cancellation_guard = CancellationGuard::disable_cancellation();
    let _ = writeln!(std::io::stderr(), "FixGL: {message}");
}
