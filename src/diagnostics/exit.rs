//! Process exit: the `exit` handler, and ending the process from inside a GL call without losing buffered output.

#![allow(unsafe_code, reason = "exit handlers, and the output streams of the host's language runtimes")]

use super::capture::FrameCapture;
use super::refusals;
use libc::FILE;
use libloading::os::unix::Library;
use nix::sys::signal::{SigSet, SigmaskHow};
use std::ffi::{c_char, c_int, c_void};
use std::io;
use std::ptr::null_mut;
use std::sync::Once;
use std::time::{Duration, Instant};

/// The longest wait for a lock that another thread of the program holds.
const LOCK_TIMEOUT: Duration = Duration::from_secs(2);

// glibc's extensions.
unsafe extern "C" {
    /// `atexit` with the exit status as the handler's first argument.
    fn on_exit(handler: extern "C" fn(c_int, *mut c_void), argument: *mut c_void) -> c_int;
    fn _IO_iter_begin() -> *mut c_void;
    fn _IO_iter_end() -> *mut c_void;
    fn _IO_iter_next(iterator: *mut c_void) -> *mut c_void;
    fn _IO_iter_file(iterator: *mut c_void) -> *mut FILE;
    fn __fpending(stream: *mut FILE) -> usize;
    fn ftrylockfile(stream: *mut FILE) -> c_int;
    fn funlockfile(stream: *mut FILE);
    fn fflush_unlocked(stream: *mut FILE) -> c_int;
}

pub fn register_exit_handler() {
    extern "C" fn handle_exit(status: c_int, _: *mut c_void) {
        if status != libc::EXIT_SUCCESS {
            refusals::print_refusals();
        }
        if let Some(capture) = FrameCapture::get() {
            // A panic must not unwind into `exit`.
            let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| capture.handle_exit(status)));
        }
    }
    static REGISTERED: Once = Once::new();
    // SAFETY: the library is never unloaded, so the handler stays valid.
    REGISTERED.call_once(|| _ = unsafe { on_exit(handle_exit, null_mut()) });
}

/// Runs `callback` after `delay`, on a thread that receives none of the program's signals.
pub fn spawn_timer(delay: Duration, callback: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let mask = SigSet::all().thread_swap_mask(SigmaskHow::SIG_SETMASK)?;
    let result = std::thread::Builder::new().name("fixgl-timer".into()).spawn(move || {
        std::thread::sleep(delay);
        callback();
    });
    mask.thread_set_mask()?;
    result.map(drop)
}

/// Flushes the program's output, calls `before_exit`, and ends the process. The program's exit handlers are skipped:
/// they do not expect to run inside a GL call, or concurrently with its main loop.
pub fn exit_process(status: c_int, before_exit: impl Fn() + Copy + Send + 'static) -> ! {
    let terminate = move || -> ! {
        flush_c_streams();
        before_exit();
        // SAFETY: has no preconditions.
        unsafe { libc::_exit(status) }
    };
    flush_c_streams();
    // The thread that holds Python's interpreter lock may be waiting for this one.
    let watchdog = spawn_timer(Duration::ZERO, move || {
        wait_until_stdout_stays_writable();
        terminate()
    });
    if watchdog.is_ok() {
        flush_cplusplus_stdout();
        flush_python_streams();
    }
    terminate()
}

/// Returns once stdout has been writable for [`LOCK_TIMEOUT`]. A flush that waits for a slow reader is no deadlock.
fn wait_until_stdout_stays_writable() {
    let mut request = libc::pollfd { fd: libc::STDOUT_FILENO, events: libc::POLLOUT, revents: 0 };
    // SAFETY: `request` is one valid entry.
    let mut poll_stdout = |timeout| unsafe { libc::poll(&mut request, 1, timeout) };
    loop {
        poll_stdout(-1);
        std::thread::sleep(LOCK_TIMEOUT);
        if poll_stdout(0) != 0 {
            return;
        }
    }
}

/// `fflush(NULL)` locks every stream, and so deadlocks if a thread is blocked in `fgets(stdin)`. This locks only the
/// streams with pending output, and flushes without the lock after a timeout.
fn flush_c_streams() {
    let deadline = Instant::now() + LOCK_TIMEOUT;
    // SAFETY: the iterators yield open streams. The list is read without its lock, which a blocked `fflush(NULL)` may
    // hold, so this relies on no thread closing a stream meanwhile, as `abort` did up to glibc 2.26.
    unsafe {
        let mut iterator = _IO_iter_begin();
        while iterator != _IO_iter_end() {
            let stream = _IO_iter_file(iterator);
            while __fpending(stream) > 0 {
                let is_locked = ftrylockfile(stream) == 0;
                if is_locked || Instant::now() > deadline {
                    fflush_unlocked(stream);
                    if is_locked {
                        funlockfile(stream);
                    }
                    break;
                }
                std::thread::yield_now();
            }
            iterator = _IO_iter_next(iterator);
        }
    }
}

/// After `sync_with_stdio(false)`, libstdc++ buffers `std::cout` itself.
fn flush_cplusplus_stdout() -> Option<()> {
    let process = Library::this();
    // SAFETY: these are the mangled names of `std::cout` and `std::ostream::flush()`. The stream has been constructed
    // if its first word, the vtable pointer, is set.
    unsafe {
        let cout = *process.get::<*mut *const c_void>(c"_ZSt4cout").ok()?;
        let flush = process.get::<unsafe extern "C" fn(*mut *const c_void) -> *mut c_void>(c"_ZNSo5flushEv").ok()?;
        (!(*cout).is_null()).then(|| _ = flush(cout))
    }
}

/// Python buffers `sys.stdout` itself, in blocks if it is a pipe or a file.
fn flush_python_streams() -> Option<()> {
    let script = c"
for stream in map(vars(__import__('sys')).get, ['stdout', 'stderr', '__stdout__', '__stderr__']):
    try: stream.flush()
    except Exception: pass
";
    let process = Library::this();
    // SAFETY: these are the signatures of CPython's API, and the script runs with the interpreter lock held.
    unsafe {
        let is_initialized = process.get::<unsafe extern "C" fn() -> c_int>(c"Py_IsInitialized").ok()?;
        let acquire_lock = process.get::<unsafe extern "C" fn() -> c_int>(c"PyGILState_Ensure").ok()?;
        let run_script = process.get::<unsafe extern "C" fn(*const c_char) -> c_int>(c"PyRun_SimpleString").ok()?;
        (is_initialized() != 0).then(|| {
            acquire_lock();
            run_script(script.as_ptr());
        })
    }
}
