//! Refused contexts and function names that resolve to NULL.
//!
//! Most programs probe for newer features and fall back, so a refusal is printed only if the program then fails, or at
//! once with `FIXGL_DEBUG`. The launcher observes the failure if there is one. Otherwise this module does, through an
//! exit handler and handlers for those crash signals that have their default disposition.

#![allow(unsafe_code, reason = "signal handlers")]

use super::exit::register_exit_handler;
use crate::sys::cancellation::CancellationGuard;
use crate::sys::log::log_message;
use crate::sys::settings;
use fixgl_protocol::{Event, EventType, Refusals};
use parking_lot::Mutex;
use std::ffi::c_int;
use std::fmt::Display;
use std::sync::{LazyLock, Once};

const CRASH_SIGNALS: [c_int; 5] = [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGTRAP, libc::SIGABRT];
const MAX_NAME_LENGTH: usize = 128;

static REFUSALS: Mutex<Refusals> = Mutex::new(Refusals::new());
/// Formatted in advance, because a signal handler cannot allocate.
static PENDING_REPORT: Mutex<String> = Mutex::new(String::new());

/// Records that no context could be created for `requested`, such as "OpenGL 3.3", because of `reason`.
pub fn record_refused_context(requested: impl Display, reason: impl Display) {
    let message = format!("refused a context for {requested}: {reason}");
    record_refusal(Event::new(EventType::RefusedContext, &message), &message);
}

/// Records that a `GetProcAddress` function returned NULL for `name`.
pub fn record_unresolved_function(name: &[u8]) {
    let name = String::from_utf8_lossy(&name[..name.len().min(MAX_NAME_LENGTH)]);
    let event = Event::new(EventType::UnresolvedFunction, name);
    let message = Refusals::format_unresolved(&event.text);
    record_refusal(event, &message);
}

fn record_refusal(event: Event, message: &str) {
    static IS_DEBUG_ENABLED: LazyLock<bool> = LazyLock::new(|| settings::read_flag("FIXGL_DEBUG").unwrap_or(false));
    if !REFUSALS.lock().insert(&event) {
        return;
    }
    let _cancellation_guard = CancellationGuard::disable_cancellation();
    if *IS_DEBUG_ENABLED {
        log_message(message);
    } else if !event.send_to_launcher() {
        *PENDING_REPORT.lock() = REFUSALS.lock().format_report();
        register_exit_handler();
        install_crash_handlers();
    }
}

/// Prints the refusals that neither the launcher nor the debug log reports, at most once. It is async-signal-safe.
pub fn print_refusals() {
    if let Some(mut report) = PENDING_REPORT.try_lock() {
        // SAFETY: the pointer and the length are those of a live string.
        unsafe { libc::write(libc::STDERR_FILENO, report.as_ptr().cast(), report.len()) };
        report.clear();
    }
}

fn install_crash_handlers() {
    extern "C" fn handle_crash(signal: c_int) {
        print_refusals();
        // SAFETY: both calls are async-signal-safe. The signal is delivered when the handler returns.
        unsafe {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        for signal in CRASH_SIGNALS {
            // SAFETY: a zeroed `sigaction` is valid, and the library is never unloaded, so the handler stays valid.
            unsafe {
                let mut action: libc::sigaction = std::mem::zeroed();
                if libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_DFL {
                    action.sa_sigaction = handle_crash as extern "C" fn(c_int) as libc::sighandler_t;
                    action.sa_flags = libc::SA_ONSTACK;
                    libc::sigaction(signal, &action, std::ptr::null_mut());
                }
            }
        }
    });
}
