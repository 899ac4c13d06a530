//! Short waits for other threads.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Release, SeqCst};
use std::sync::{Condvar, Mutex};
use std::time::Duration;

/// Spins, then yields, then sleeps until `is_done`. The work is about to end, and a futex wake-up would take longer.
pub fn wait_until(is_done: impl Fn() -> bool) {
    for attempt in 0u64.. {
        match attempt {
            _ if is_done() => return,
            ..2000 => std::hint::spin_loop(),
            2000..4000 => std::thread::yield_now(),
            _ => sleep_uncancelable(Duration::from_micros(100)),
        }
    }
}

/// Unlike `nanosleep`, a futex wait is not a cancellation point, so `pthread_cancel` cannot unwind from it.
fn sleep_uncancelable(duration: Duration) {
    let mutex = Mutex::new(());
    let _ = mutex.lock().map(|guard| Condvar::new().wait_timeout(guard, duration).is_ok());
}

/// Counts the threads that are inside some section of code.
#[derive(Default)]
pub struct ActivityCounter(AtomicUsize);

/// Decrements an [`ActivityCounter`] when dropped.
pub struct ActivityGuard<'a>(&'a ActivityCounter);

impl ActivityCounter {
    pub const fn new() -> Self {
        Self(AtomicUsize::new(0))
    }

    pub fn enter_section(&self) -> ActivityGuard<'_> {
        self.0.fetch_add(1, SeqCst);
        ActivityGuard(self)
    }

    pub fn active_count(&self) -> usize {
        self.0.load(SeqCst)
    }

    pub fn wait_until_idle(&self) {
        wait_until(|| self.active_count() == 0);
    }

    /// Resets the count in a child of `fork`, in which the counted threads do not exist.
    pub(super) fn reset_count(&self) {
        self.0.store(0, Release);
    }
}

impl Drop for ActivityGuard<'_> {
    fn drop(&mut self) {
        self.0.0.fetch_sub(1, Release);
    }
}
