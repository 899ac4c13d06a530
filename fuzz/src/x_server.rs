//! The private X server that GLX and EGL draw on, and the errors that reach the program's handler.

use crate::api::find_function;
use std::ffi::{c_int, c_ulong, c_void};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicI64, AtomicU8, Ordering};

pub const SCREEN_DEPTHS: [u8; 4] = [24, 16, 30, 8];

/// The opcode that FixGL gives GLX on a server that lacks it.
const GLX_OPCODE: u8 = 255;

/// The server runs until this connection closes, at exit. The static keeps it reachable for leak checkers.
static KEEPALIVE_DISPLAY: AtomicI64 = AtomicI64::new(0);
static FAILED_REQUEST: AtomicU8 = AtomicU8::new(0);

#[repr(C)]
struct XErrorEvent {
    event_type: c_int,
    display: *mut c_void,
    resource: c_ulong,
    serial: c_ulong,
    error_code: u8,
    request_code: u8,
    minor_code: u8,
}

unsafe extern "C" {
    fn XSetErrorHandler(handler: extern "C" fn(*mut c_void, &XErrorEvent) -> c_int) -> *mut c_void;
}

/// Starts an Xvfb and sets `$DISPLAY` to it. The server exits when this process terminates for any reason.
///
/// # Safety
/// No other thread uses the environment.
#[expect(clippy::zombie_processes, reason = "the server exits after this process")]
pub unsafe fn start_server() {
    let mut command = Command::new("Xvfb");
    command.args(["-displayfd", "1", "-terminate", "-nolisten", "tcp", "-extension", "GLX"]);
    for (screen, depth) in SCREEN_DEPTHS.iter().enumerate() {
        command.args(["-screen", &screen.to_string(), &format!("200x150x{depth}")]);
    }
    let server = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("the fuzzer needs Xvfb");
    let number = server.stdout.and_then(|output| BufReader::new(output).lines().next()?.ok());
    // SAFETY: the caller guarantees exclusive use of the environment. A null name means `$DISPLAY`, and the handler has
    // Xlib's signature.
    unsafe {
        std::env::set_var("DISPLAY", format!(":{}", number.expect("Xvfb did not start")));
        KEEPALIVE_DISPLAY.store((find_function("XOpenDisplay").invoke)(&[0]), Ordering::Relaxed);
        XSetErrorHandler(record_error);
    }
    assert_ne!(KEEPALIVE_DISPLAY.load(Ordering::Relaxed), 0, "Xvfb does not answer");
}

extern "C" fn record_error(_display: *mut c_void, error: &XErrorEvent) -> c_int {
    // The lowest opcode is kept, so that GLX's error cannot hide another.
    let lowest = |before| Some(if before == 0 { error.request_code } else { error.request_code.min(before) });
    let _ = FAILED_REQUEST.try_update(Ordering::Relaxed, Ordering::Relaxed, lowest);
    0
}

/// Drops the errors of the fuzzer's own requests.
pub fn clear_errors() {
    FAILED_REQUEST.store(0, Ordering::Relaxed);
}

/// Whether GLX has raised an error since the last call. Panics on an error from one of FixGL's internal requests.
pub fn take_glx_error() -> bool {
    let request = FAILED_REQUEST.swap(0, Ordering::Relaxed);
    assert!([0, GLX_OPCODE].contains(&request), "the program was sent the error of an X request with opcode {request}");
    request == GLX_OPCODE
}
