//! Prints each distinct error once, because a faulty application repeats its errors in every frame.

use crate::context::error::GlError;
use crate::sys::log::log_message;
use parking_lot::Mutex;
use std::collections::BTreeMap;

/// The maximum number of different messages that are printed for one error code of one command.
const MAX_MESSAGE_COUNT: usize = 8;

/// The errors that have been printed for one error code of one command.
#[derive(Default)]
struct PrintedErrors(Vec<GlError>);

impl PrintedErrors {
    /// Returns the line to print for `error`, or `None` if it is a repeat or the limit has been reached.
    fn format_if_new(&mut self, call: &str, error: &GlError) -> Option<String> {
        if self.0.len() == MAX_MESSAGE_COUNT || self.0.contains(error) {
            return None;
        }
        self.0.push(error.clone());
        let suffix = if self.0.len() == MAX_MESSAGE_COUNT { " (further errors like this are not shown)" } else { "" };
        Some(format!("{call}: {error}{suffix}"))
    }
}

pub fn log_error(call: &str, error: &GlError) {
    static PRINTED: Mutex<BTreeMap<(String, u32), PrintedErrors>> = Mutex::new(BTreeMap::new());
    let command = call.split(['(', ' ']).next().unwrap_or(call);
    let line = PRINTED.lock().entry((command.to_owned(), error.code as u32)).or_default().format_if_new(call, error);
    if let Some(line) = line {
        log_message(line);
    }
}
