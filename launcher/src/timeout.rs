//! The launcher's part of `--timeout`.
//!
//! At the deadline the library saves the latest frame and exits its process. The launcher terminates the remaining
//! processes: wrapper scripts, and programs that created no context.

use crate::event_log::EventLog;
use crate::signals::send_signal;
use crate::supervisor::Supervisor;
use fixgl_protocol::{DEADLINE_VARIABLE, EventType};
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant, SystemTime};

/// The time that the library may take to write the screenshots and flush the program's output.
const CAPTURE_TIMEOUT: Duration = Duration::from_secs(20);
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// The time that a process gets to exit, both before and after SIGTERM.
const GRACE_PERIOD: Duration = Duration::from_secs(1);

/// Passes the deadline to the library, and returns it.
pub fn set_deadline(command: &mut Command, timeout: Duration) -> Instant {
    let deadline = Instant::now() + timeout;
    let unix_time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default() + timeout;
    command.env(DEADLINE_VARIABLE, unix_time.as_millis().to_string());
    deadline
}

/// Terminates the program and its descendants, once the deadline has passed.
pub fn terminate_program(supervisor: &mut Supervisor, event_log: &EventLog) -> ExitStatus {
    let capture_deadline = Instant::now() + CAPTURE_TIMEOUT;
    while is_capturing(event_log) && Instant::now() < capture_deadline {
        if let Some(status) = supervisor.wait_for(POLL_INTERVAL) {
            return status;
        }
    }
    if event_log.has_event(EventType::TimeoutExpired)
        && let Some(status) = supervisor.wait_for(GRACE_PERIOD)
    {
        return status;
    }
    let mut signal = libc::SIGTERM;
    loop {
        list_process_tree(supervisor.child_id()).into_iter().for_each(|id| send_signal(id, signal));
        if let Some(status) = supervisor.wait_for(GRACE_PERIOD) {
            return status;
        }
        signal = libc::SIGKILL;
    }
}

fn is_capturing(event_log: &EventLog) -> bool {
    let process_ids = event_log.find_events(EventType::CaptureStarted);
    !event_log.has_event(EventType::TimeoutExpired) && process_ids.iter().any(|id| Path::new("/proc").join(id).exists())
}

/// Returns `root_id` and the IDs of its descendants.
fn list_process_tree(root_id: u32) -> Vec<u32> {
    let mut process_ids = vec![root_id];
    for thread in std::fs::read_dir(format!("/proc/{root_id}/task")).into_iter().flatten().flatten() {
        let child_ids = std::fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        process_ids.extend(child_ids.split_whitespace().flat_map(str::parse).flat_map(list_process_tree));
    }
    process_ids
}
