//! The interface between the launcher and the library.
//!
//! Settings go to the library in environment variables, whose parsers are here because both sides apply them.
//! [`Event`]s come back through a file.

mod event;
mod refusals;
mod screenshot_path;
pub mod values;

pub use event::{EVENT_FILE_VARIABLE, Event, EventType};
pub use refusals::Refusals;
pub use screenshot_path::{ScreenshotPath, validate_screenshot_paths};

/// The time at which the launcher's `--timeout` expires, in milliseconds since the Unix epoch.
pub const DEADLINE_VARIABLE: &str = "FIXGL_DEADLINE";
