//! Integration with the host's threads and processes: thread exit and `fork`.
#![allow(unsafe_code, reason = "pthread functions")]

use super::{binding, current};
use crate::sys::cancellation::CancellationGuard;
use crate::threading::fork;
use std::ffi::c_void;
use std::panic::catch_unwind;
use std::ptr::NonNull;
use std::sync::{LazyLock, Once};

pub fn register_fork_handlers() {
    /// Runs only in the child, where it is on the only thread.
    extern "C" fn reset_context_cache() {
        // SAFETY: no other thread exists.
        unsafe { current::reset_cache_after_fork() }
    }
    static REGISTER_ONCE: Once = Once::new();
    REGISTER_ONCE.call_once(|| {
        // SAFETY: the library is never unloaded, so the handlers stay valid.
        unsafe {
            libc::pthread_atfork(Some(fork::prepare_fork), Some(fork::resume_parent), Some(fork::reset_child));
            libc::pthread_atfork(None, None, Some(reset_context_cache));
        }
    });
}

/// Releases this thread's context when the thread exits. Unlike the destructor of a `thread_local!`, a pthread key's
/// does not run before the program's `atexit` handlers, which may still draw.
pub fn register_thread_exit_handler() {
    extern "C" fn handle_thread_exit(_value: *mut c_void) {
        let _cancellation_guard = CancellationGuard::disable_cancellation();
        // The panic hook has already reported a panic, which must not unwind into libc.
        let _ = catch_unwind(binding::release_without_flush);
    }
    static KEY: LazyLock<Option<libc::pthread_key_t>> = LazyLock::new(|| {
        let mut key = 0;
        // SAFETY: writes only `key`. The library is never unloaded, so the destructor stays valid.
        (unsafe { libc::pthread_key_create(&mut key, Some(handle_thread_exit)) } == 0).then_some(key)
    });
    if let Some(key) = *KEY {
        // SAFETY: the value is never dereferenced. The destructor runs for any non-null value.
        unsafe { libc::pthread_setspecific(key, NonNull::<u8>::dangling().as_ptr().cast()) };
    }
}
