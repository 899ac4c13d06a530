//! The launcher's own errors and messages.

use std::fmt::Display;
use std::io::Write;

/// The reason why the program was not run. The exit statuses are those of `env`.
pub struct LaunchError {
    pub status: u8,
    pub message: String,
}

impl LaunchError {
    pub const LAUNCHER_FAILED: u8 = 125;
    pub const CANNOT_EXECUTE: u8 = 126;
    pub const NOT_FOUND: u8 = 127;

    pub fn new(message: String) -> Self {
        Self { status: Self::LAUNCHER_FAILED, message }
    }
}

/// Unlike `eprintln!`, does not panic if stderr is a closed pipe.
pub fn print_message(message: impl Display) {
    let _ = writeln!(std::io::stderr(), "fixgl: {message}");
}
