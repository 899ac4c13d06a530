//! Runs the program as a child process, forwards signals to it, and propagates its exit status.
//!
//! Only a parent observes every way in which a program can end, including `_exit` and its own crash handlers.

use crate::signals::{self, GroupSignalDetector, SignalSet};
use libc::c_int;
use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitCode, ExitStatus};
use std::time::{Duration, Instant};

/// The terminal sends these to the whole group, and the launcher must stop with the program.
const UNBLOCKED_SIGNALS: [c_int; 2] = [libc::SIGTTIN, libc::SIGTTOU];

pub struct Supervisor {
    child: Child,
    blocked_signals: SignalSet,
    group_signals: GroupSignalDetector,
}

impl Supervisor {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let blocked_signals = SignalSet::new((1..=libc::SIGRTMAX()).filter(|it| !UNBLOCKED_SIGNALS.contains(it)));
        signals::block_signals(&blocked_signals, command);
        signals::set_parent_death_signal(command, libc::SIGKILL);
        let group_signals = GroupSignalDetector::new();
        let child = command.spawn()?;
        close_stdin_and_stdout();
        Ok(Self { child, blocked_signals, group_signals })
    }

    pub fn child_id(&self) -> u32 {
        self.child.id()
    }

    pub fn wait_for(&mut self, timeout: Duration) -> Option<ExitStatus> {
        self.wait_until(Some(Instant::now() + timeout))
    }

    /// Forwards signals until the child exits. Returns `None` if `deadline` passes first.
    pub fn wait_until(&mut self, deadline: Option<Instant>) -> Option<ExitStatus> {
        loop {
            if let Some(status) = self.child.try_wait().expect("SIGCHLD is not ignored") {
                return Some(status);
            }
            let timeout = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            if timeout == Some(Duration::ZERO) {
                return None;
            }
            match self.blocked_signals.wait_for_signal(timeout) {
                None | Some(libc::SIGCHLD) => {}
                Some(signal) => self.forward_signal(signal),
            }
        }
    }

    fn forward_signal(&mut self, signal: c_int) {
        // SAFETY: these calls access no memory.
        let shares_group = unsafe { libc::getpgid(self.child.id() as libc::pid_t) == libc::getpgrp() };
        if !(self.group_signals.take_signal(signal) && shares_group) {
            signals::send_signal(self.child.id(), signal);
        }
        if signal == libc::SIGTSTP {
            signals::raise_default_action(signal);
        }
    }
}

/// Closes the launcher's copies, so that the other end of a pipe detects when the program closes it.
fn close_stdin_and_stdout() {
    let Ok(null) = File::options().read(true).write(true).open("/dev/null") else { return };
    for descriptor in [libc::STDIN_FILENO, libc::STDOUT_FILENO] {
        // SAFETY: both descriptors are open, and stay open.
        unsafe { libc::dup2(null.as_raw_fd(), descriptor) };
    }
}

/// Returns the exit code of `status`, or terminates the launcher with its signal.
pub fn propagate_status(status: ExitStatus) -> ExitCode {
    let Some(signal) = status.signal() else { return ExitCode::from(status.code().unwrap_or_default() as u8) };
    // A core dump of the launcher would replace the program's.
    // SAFETY: accesses no memory.
    unsafe { libc::prctl(libc::PR_SET_DUMPABLE, 0 as libc::c_ulong) };
    signals::raise_default_action(signal);
    ExitCode::from(128 + signal as u8)
}
