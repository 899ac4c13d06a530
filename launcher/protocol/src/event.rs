//! Notifications from the library to the launcher: one line each, appended to a file that the launcher creates.

use std::fs::File;
use std::io::Write;

/// The path of the event file.
pub const EVENT_FILE_VARIABLE: &str = "FIXGL_EVENT_FILE";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EventType {
    /// A process has started to count frames. The text is its ID.
    CaptureStarted,
    /// All requested screenshots have been written.
    ScreenshotsComplete,
    /// A screenshot could not be written.
    ScreenshotFailed,
    /// A process is exiting because of the timeout. The text is its frame count.
    TimeoutExpired,
    /// A process has exited before its last frame. The text is the message for the user.
    ExitedEarly,
    /// A context version, profile or API was refused. The text is the message for the user.
    RefusedContext,
    /// A `GetProcAddress` function returned NULL. The text is the name.
    UnresolvedFunction,
}

const EVENT_TYPES: [EventType; 7] = {
    use EventType::*;
    [
        CaptureStarted,
        ScreenshotsComplete,
        ScreenshotFailed,
        TimeoutExpired,
        ExitedEarly,
        RefusedContext,
        UnresolvedFunction,
    ]
};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Event {
    pub event_type: EventType,
    /// The event text, which contains no control character.
    pub text: String,
}

impl Event {
    pub fn new(event_type: EventType, text: impl ToString) -> Self {
        Self { event_type, text: text.to_string().replace(char::is_control, "?") }
    }

    pub fn parse_line(line: &str) -> Option<Self> {
        let (name, text) = line.split_once(' ')?;
        let event_type = EVENT_TYPES.into_iter().find(|event_type| format!("{event_type:?}") == name)?;
        Some(Self::new(event_type, text))
    }

    /// Appends the event with a single write, so that processes do not interleave. Returns false if no launcher
    /// supervises this process.
    pub fn send_to_launcher(&self) -> bool {
        let Some(path) = std::env::var_os(EVENT_FILE_VARIABLE) else { return false };
        let line = format!("{:?} {}\n", self.event_type, self.text);
        File::options().append(true).open(path).and_then(|mut file| file.write_all(line.as_bytes())).is_ok()
    }
}
