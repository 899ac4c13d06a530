//! The thread pool, scoped tasks, and per-thread scratch memory.

mod pool;
mod scoped_task;
mod scratch;
mod wait;

pub use pool::{PoolHandle, fork, get_thread_count, spawn_background_task};
pub use scratch::{ScratchSlot, with_scratch};
pub use wait::{ActivityCounter, wait_until};

use crate::sys::FloatMode;
use parking_lot::Mutex;
use scoped_task::ScopedTask;

/// Runs `work` on up to `thread_count` threads, the caller's included, and returns when all calls have finished.
/// Each call must continue until no work is left. A worker's panic is resumed on the calling thread.
pub fn run_on_threads(thread_count: usize, work: &(dyn Fn() + Sync)) {
    let _mode = FloatMode::standard();
    let worker_count = thread_count.min(get_thread_count()).saturating_sub(1);
    if worker_count == 0 {
        return work();
    }
    ScopedTask::with_scope(work, |task| {
        pool::spawn_tasks(std::iter::repeat_n(task.clone(), worker_count).map(|task| move || task.run()));
        work();
    });
}

/// Distributes `items` over all threads. Waking them takes tens of microseconds, so use it for large jobs only.
pub fn for_each_parallel<T>(items: impl Iterator<Item = T> + Send, work: impl Fn(T) + Sync) {
    let items = Mutex::new(items);
    run_on_threads(usize::MAX, &|| std::iter::from_fn(|| items.lock().next()).for_each(&work));
}
