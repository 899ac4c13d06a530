//! The use of a connection that belongs to the program's `Display`: its lock, its lifetime and its traffic counters.
#![allow(unsafe_code, reason = "calls to Xlib and XCB")]

use super::traffic::TrafficCount;
use super::xlib::{Display, XLibraries};
use parking_lot::RecursiveRwLock;
use std::cell::Cell;
use std::ffi::c_void;
use std::ptr::{NonNull, null_mut};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

thread_local! {
    /// The number of `BorrowedConnection::with_open_display` calls in progress on this thread.
    static NESTING_DEPTH: Cell<usize> = const { Cell::new(0) };
}

/// Runs a function when it is dropped, during a panic too.
struct ScopeExit<F: FnMut()>(F);

impl<F: FnMut()> Drop for ScopeExit<F> {
    fn drop(&mut self) {
        self.0();
    }
}

pub struct BorrowedConnection {
    libraries: &'static XLibraries,
    display: NonNull<Display>,
    xcb_connection: *mut c_void,
    /// Held shared while the pointers are in use, and exclusively to set `is_closed`.
    lifetime_lock: RecursiveRwLock<()>,
    is_closed: AtomicBool,
    // The display lock protects the remaining fields.
    lock_depth: AtomicUsize,
    sequence_at_unlock: AtomicU64,
    program_request_count: AtomicU64,
}

// SAFETY: XCB is thread-safe. The display is used only by threads on which the program uses it through GLX or EGL.
unsafe impl Send for BorrowedConnection {}
// SAFETY: as for `Send`.
unsafe impl Sync for BorrowedConnection {}

impl BorrowedConnection {
    /// # Safety
    /// `display` and its `xcb_connection` stay open until [`Self::close`] returns.
    pub unsafe fn new(libraries: &'static XLibraries, display: NonNull<Display>, xcb_connection: *mut c_void) -> Self {
        Self {
            libraries,
            display,
            xcb_connection,
            lifetime_lock: RecursiveRwLock::new(()),
            is_closed: AtomicBool::new(false),
            lock_depth: AtomicUsize::new(0),
            sequence_at_unlock: AtomicU64::new(0),
            program_request_count: AtomicU64::new(0),
        }
    }

    pub fn display_address(&self) -> usize {
        self.display.addr().get()
    }

    pub fn is_open(&self) -> bool {
        !self.is_closed.load(Relaxed)
    }

    /// Waits for other threads to finish their requests. An `atexit` handler can call this from inside an Xlib call of
    /// FixGL, through the I/O error handler, so it must not wait for the calling thread.
    pub fn close(&self) {
        let _exclusive_guard = (NESTING_DEPTH.get() == 0).then(|| self.lifetime_lock.write());
        self.is_closed.store(true, Relaxed);
    }

    fn with_open_display<R>(&self, operation: impl FnOnce() -> R) -> Option<R> {
        let _shared_guard = self.lifetime_lock.read();
        NESTING_DEPTH.set(NESTING_DEPTH.get() + 1);
        let _exit = ScopeExit(|| NESTING_DEPTH.set(NESTING_DEPTH.get() - 1));
        self.is_open().then(operation)
    }

    /// Runs `operation` between `XLockDisplay` and `XUnlockDisplay`, and flushes at the outermost level. Returns `None`
    /// if the display is closed.
    ///
    /// Without this lock, XCB would block on it while reclaiming the socket from Xlib, and in that state it blocks every
    /// other request, including those of the thread that holds the lock.
    pub fn with_lock<R>(&self, operation: impl FnOnce() -> R) -> Option<R> {
        self.with_open_display(|| {
            // SAFETY: the display is open.
            unsafe { (self.libraries.lock_display)(self.display.as_ptr()) };
            let is_outermost = self.lock_depth.fetch_add(1, Relaxed) == 0;
            let _unlock = ScopeExit(|| {
                if is_outermost && let Some(sequence) = self.flush_and_get_sequence() {
                    self.sequence_at_unlock.store(sequence, Relaxed);
                }
                self.lock_depth.fetch_sub(1, Relaxed);
                // SAFETY: the display is open, and this thread has locked it.
                self.with_open_display(|| unsafe { (self.libraries.unlock_display)(self.display.as_ptr()) });
            });
            if is_outermost && let Some(sequence) = self.flush_and_get_sequence() {
                let request_count = sequence.wrapping_sub(self.sequence_at_unlock.load(Relaxed));
                self.program_request_count.fetch_add(request_count, Relaxed);
            }
            self.is_open().then(operation)
        })?
    }

    /// Returns the sequence number of the last request, including those that Xlib has buffered.
    fn flush_and_get_sequence(&self) -> Option<u64> {
        // FixGL never writes to the socket directly, so returning the socket is a no-op.
        extern "C" fn return_socket(_closure: *mut c_void) {}
        let mut sequence = 0;
        // SAFETY: the connection is open, and the library that contains the callback is never unloaded.
        let status = self.with_open_display(|| unsafe {
            (self.libraries.take_socket)(self.xcb_connection, return_socket, null_mut(), 0, &mut sequence)
        })?;
        (status != 0).then_some(sequence)
    }

    /// The request count is as of the last [`Self::with_lock`]. The received bytes include our own replies.
    pub fn get_traffic(&self) -> TrafficCount {
        // SAFETY: the connection is open.
        let read_total = || self.libraries.total_read.map(|total_read| unsafe { total_read(self.xcb_connection) });
        let received_bytes = self.with_open_display(read_total).flatten().unwrap_or(0);
        TrafficCount { request_count: self.program_request_count.load(Relaxed), received_bytes }
    }

    /// Returns true if a response to a later request has arrived. The errors of `sequence` must have been discarded.
    pub fn is_request_complete(&self, sequence: u64) -> bool {
        let (mut reply, mut error) = (null_mut(), null_mut());
        // SAFETY: the connection is open, and XCB allocates any result with `malloc`.
        let status = self.with_open_display(|| unsafe {
            let status = (self.libraries.poll_for_reply)(self.xcb_connection, sequence, &mut reply, &mut error);
            libc::free(reply);
            libc::free(error);
            status
        });
        status.is_some_and(|status| status != 0)
    }
}
