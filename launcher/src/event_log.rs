//! Collects the events that the library sends from the program's processes, and derives the exit status from them.

use crate::error::{LaunchError, print_message};
use crate::settings::CaptureRequest;
use fixgl_protocol::{EVENT_FILE_VARIABLE, Event, EventType, Refusals};
use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus};
use tempfile::NamedTempFile;

/// The signals with which a user or a pipeline ends a working program.
const TERMINATION_SIGNALS: [i32; 5] = [libc::SIGHUP, libc::SIGINT, libc::SIGKILL, libc::SIGPIPE, libc::SIGTERM];

pub struct EventLog {
    /// `None` without a writable temporary directory. The library then prints its reports itself.
    file: Option<NamedTempFile>,
}

impl EventLog {
    /// Creates the event file, and passes its path to `command`.
    pub fn create(command: &mut Command, request: &CaptureRequest) -> Result<Self, LaunchError> {
        let file = match NamedTempFile::with_prefix("fixgl-events-") {
            Err(error) if !request.screenshots.is_empty() || request.timeout.is_some() => {
                return Err(LaunchError::new(format!("cannot create a temporary file; set TMPDIR: {error}")));
            }
            result => result.ok(),
        };
        command.envs(file.iter().map(|file| (EVENT_FILE_VARIABLE, file.path())));
        Ok(Self { file })
    }

    fn read_events(&self) -> Vec<Event> {
        let bytes = self.file.as_ref().and_then(|file| std::fs::read(file).ok()).unwrap_or_default();
        String::from_utf8_lossy(&bytes).lines().filter_map(Event::parse_line).collect()
    }

    /// Returns the text of each event of `event_type`.
    pub fn find_events(&self, event_type: EventType) -> Vec<String> {
        self.read_events().into_iter().filter(|event| event.event_type == event_type).map(|event| event.text).collect()
    }

    pub fn has_event(&self, event_type: EventType) -> bool {
        !self.find_events(event_type).is_empty()
    }

    /// Prints the causes of a failure, and returns the launcher's exit status. If `has_timed_out`, `program_status`
    /// results from the launcher's own signals, and is ignored.
    pub fn report_outcome(
        &self,
        request: &CaptureRequest,
        program_status: ExitStatus,
        has_timed_out: bool,
    ) -> ExitStatus {
        let mut errors = Vec::new();
        if has_timed_out && self.find_events(EventType::TimeoutExpired).iter().all(|frame_count| frame_count == "0") {
            errors.push("the timeout expired before the program finished a frame".to_owned());
        }
        if !self.has_event(EventType::ScreenshotsComplete) || self.has_event(EventType::ScreenshotFailed) {
            let paths = request.screenshots.iter().map(|path| path.template().display());
            errors.extend(paths.map(|path| format!("the screenshot {path} was not written")));
        }
        let status = if has_timed_out || program_status.success() {
            ExitStatus::from_raw(libc::W_EXITCODE(i32::from(!errors.is_empty()), 0))
        } else {
            program_status
        };

        if is_failure(status) {
            self.print_refusals();
        }
        self.find_events(EventType::ExitedEarly).iter().for_each(print_message);
        if request.counts_frames() && self.file.is_some() && !self.has_event(EventType::CaptureStarted) {
            print_message("the program created no FixGL context");
        }
        errors.iter().for_each(print_message);
        if request.is_inherited {
            self.forward_capture_events();
        }
        status
    }

    fn print_refusals(&self) {
        let mut refusals = Refusals::new();
        for event in self.read_events() {
            refusals.insert(&event);
        }
        let _ = std::io::stderr().write_all(refusals.format_report().as_bytes());
    }

    /// Lets an outer launcher, whose program is a script that calls this one, see that its request was fulfilled.
    fn forward_capture_events(&self) {
        use EventType::*;
        for event in self.read_events() {
            if matches!(event.event_type, CaptureStarted | ScreenshotsComplete | ScreenshotFailed | TimeoutExpired) {
                event.send_to_launcher();
            }
        }
    }
}

/// A shell reports its child's death from signal N as status 128 + N.
fn is_failure(status: ExitStatus) -> bool {
    let signal = status.signal().or(status.code().map(|code| code - 128));
    !status.success() && !signal.is_some_and(|signal| TERMINATION_SIGNALS.contains(&signal))
}
