//! Signal masks and dispositions, and detection of signals that were sent to the whole process group.

use libc::c_int;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

static WAS_SIGPIPE_IGNORED: AtomicBool = AtomicBool::new(false);

/// Rust's runtime overwrites the disposition of SIGPIPE before `main`, so a constructor has to read it.
#[used]
#[unsafe(link_section = ".init_array")]
static SAVE_SIGPIPE_DISPOSITION: extern "C" fn() = {
    extern "C" fn save_disposition() {
        WAS_SIGPIPE_IGNORED.store(set_ignored(libc::SIGPIPE, true), Relaxed);
    }
    save_disposition
};

#[derive(Clone, Copy)]
pub struct SignalSet(libc::sigset_t);

impl SignalSet {
    pub fn new(signals: impl IntoIterator<Item = c_int>) -> Self {
        // SAFETY: `sigemptyset` initializes the set, and `sigaddset` rejects invalid numbers.
        unsafe {
            let mut set = std::mem::zeroed();
            libc::sigemptyset(&mut set);
            for signal in signals {
                libc::sigaddset(&mut set, signal);
            }
            Self(set)
        }
    }

    /// Calls `sigprocmask` with `operation`, and returns the previous mask.
    pub fn apply_to_mask(&self, operation: c_int) -> Self {
        let mut previous = Self::new([]);
        // SAFETY: both sets are initialized.
        unsafe { libc::sigprocmask(operation, &self.0, &mut previous.0) };
        previous
    }

    /// Dequeues one signal of the set, which must be blocked. Returns `None` after `timeout` or an interruption.
    pub fn wait_for_signal(&self, timeout: Option<Duration>) -> Option<c_int> {
        let timeout = timeout.map(|it| libc::timespec { tv_sec: it.as_secs() as _, tv_nsec: it.subsec_nanos() as _ });
        let timeout = timeout.as_ref().map_or(std::ptr::null(), std::ptr::from_ref);
        // SAFETY: the set is initialized, and the other two pointers are null or valid.
        Some(unsafe { libc::sigtimedwait(&self.0, std::ptr::null_mut(), timeout) }).filter(|&signal| signal > 0)
    }
}

/// Sets the disposition of `signal` to ignored or default. Returns whether it was ignored.
pub fn set_ignored(signal: c_int, is_ignored: bool) -> bool {
    // SAFETY: neither disposition runs any code.
    unsafe { libc::signal(signal, if is_ignored { libc::SIG_IGN } else { libc::SIG_DFL }) == libc::SIG_IGN }
}

pub fn send_signal(process_id: u32, signal: c_int) {
    // SAFETY: accesses no memory.
    unsafe { libc::kill(process_id as libc::pid_t, signal) };
}

/// Applies the default action of `signal` to this process, whatever its mask and disposition.
pub fn raise_default_action(signal: c_int) {
    let was_ignored = set_ignored(signal, false);
    let mask = SignalSet::new([signal]).apply_to_mask(libc::SIG_UNBLOCK);
    send_signal(std::process::id(), signal);
    mask.apply_to_mask(libc::SIG_SETMASK);
    set_ignored(signal, was_ignored);
}

/// Blocks `signals` in the launcher. `command` will start with the mask and dispositions that the launcher inherited.
pub fn block_signals(signals: &SignalSet, command: &mut Command) {
    // While SIGCHLD is ignored, the kernel discards the exit statuses of children.
    let was_sigchld_ignored = set_ignored(libc::SIGCHLD, false);
    let inherited_mask = signals.apply_to_mask(libc::SIG_BLOCK);
    // SAFETY: `signal` and `sigprocmask` are async-signal-safe.
    unsafe {
        command.pre_exec(move || {
            set_ignored(libc::SIGPIPE, WAS_SIGPIPE_IGNORED.load(Relaxed));
            set_ignored(libc::SIGCHLD, was_sigchld_ignored);
            inherited_mask.apply_to_mask(libc::SIG_SETMASK);
            Ok(())
        })
    };
}

/// Makes `command` start with default dispositions and an empty mask, whatever the launcher inherited.
pub fn reset_signals(command: &mut Command) {
    // SAFETY: `signal` and `sigprocmask` are async-signal-safe.
    unsafe {
        command.pre_exec(|| {
            (1..=libc::SIGSYS).for_each(|signal| _ = set_ignored(signal, false));
            SignalSet::new([]).apply_to_mask(libc::SIG_SETMASK);
            Ok(())
        })
    };
}

/// Makes the kernel send `signal` to the process of `command` if the launcher is killed.
pub fn set_parent_death_signal(command: &mut Command, signal: c_int) {
    // SAFETY: `prctl` is a plain system call, which may be made between fork and exec.
    unsafe {
        command.pre_exec(move || {
            libc::prctl(libc::PR_SET_PDEATHSIG, signal as libc::c_ulong);
            Ok(())
        })
    };
}

/// Distinguishes a signal to the process group, which the program receives directly, from one to the launcher alone.
///
/// `siginfo_t` is identical in both cases. So an idle `cat`, which inherits the launcher's signal mask, stays in the
/// group, and the signals to the group remain pending in it. Linux signals a group's newest members first, so they are
/// pending there before the launcher wakes. A fork is unsuitable: `pkill fixgl` and `pidof fixgl` would match it.
pub struct GroupSignalDetector {
    process: Option<Child>,
    /// Bit N - 1 is set if signal N was pending in an earlier `process`, and has not been taken.
    pending_mask: u64,
}

impl GroupSignalDetector {
    /// The signals of interest must already be blocked.
    pub fn new() -> Self {
        let spawn_cat = |path| {
            Command::new(path).env_clear().stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()
        };
        Self { process: spawn_cat("/bin/cat").or_else(|_| spawn_cat("cat")).ok(), pending_mask: 0 }
    }

    /// Returns whether `signal`, which the launcher has just dequeued, was sent to the group.
    pub fn take_signal(&mut self, signal: c_int) -> bool {
        let bit = 1 << (signal - 1);
        if self.read_pending_mask().is_some_and(|mask| mask & bit != 0) {
            // Another process's pending signals cannot be cleared, so the process is replaced.
            let previous = std::mem::replace(self, Self::new());
            // A repetition that arrived meanwhile is pending only once in `previous`.
            let is_repeated = self.read_pending_mask().is_some_and(|mask| mask & bit != 0);
            while !is_repeated && SignalSet::new([signal]).wait_for_signal(Some(Duration::ZERO)).is_some() {}
            self.pending_mask = previous.pending_mask | previous.read_pending_mask().unwrap_or(bit);
        }
        let was_sent_to_group = self.pending_mask & bit != 0;
        self.pending_mask &= !bit;
        was_sent_to_group
    }

    fn read_pending_mask(&self) -> Option<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.as_ref()?.id())).ok()?;
        u64::from_str_radix(status.lines().find_map(|line| line.strip_prefix("ShdPnd:"))?.trim(), 16).ok()
    }
}

impl Drop for GroupSignalDetector {
    fn drop(&mut self) {
        if let Some(process) = &mut self.process {
            let _ = process.kill().and_then(|()| process.wait());
        }
    }
}
