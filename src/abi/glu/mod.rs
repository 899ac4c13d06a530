//! The `glu*` entry points. Those that draw or change a matrix call GL entry points, so display lists compile them.
//!
//! All have GLU's precondition: a non-null pointer is valid for its purpose.

#![allow(non_snake_case, reason = "the C names")]
#![allow(clippy::missing_safety_doc, reason = "stated once, above")]

mod images;
mod project;
mod quadric;
mod strings;

use super::catch_panic;
use crate::sys::FloatMode;

/// Runs `body` in the standard floating-point mode. Returns zero after a panic.
fn run_guarded<R: Default>(name: &'static str, body: impl FnOnce() -> R) -> R {
    let _mode = FloatMode::standard();
    catch_panic(name, body).unwrap_or_default()
}
