//! Runs a borrowed closure on pool threads. Calls that start after the scope ends do nothing.
//!
//! An ordinary scope would wait for every thread that it has requested. A thread that is asleep or preempted can take
//! longer to start than the whole job takes.
#![allow(unsafe_code, reason = "extends the lifetime of the closure")]

use super::wait::wait_until;
use parking_lot::{Mutex, RwLock};
use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

type BorrowedClosure<'a> = &'a (dyn Fn() + Sync);

#[derive(Clone)]
pub struct ScopedTask(Arc<TaskState>);

struct TaskState {
    /// Callers hold the read lock. `None` once the scope has ended.
    closure: RwLock<Option<BorrowedClosure<'static>>>,
    panic_payload: Mutex<Option<Box<dyn Any + Send>>>,
}

struct ScopeGuard<'a>(&'a TaskState);

impl Drop for ScopeGuard<'_> {
    fn drop(&mut self) {
        wait_until(|| self.0.closure.try_write().map(|mut closure| *closure = None).is_some());
    }
}

impl ScopedTask {
    /// Makes `closure` callable while `scope` runs, then waits for the calls that have started. Resumes their panic.
    pub fn with_scope(closure: BorrowedClosure, scope: impl FnOnce(&Self)) {
        // SAFETY: `closure` is called only under the lock, and `ScopeGuard` removes it before this returns or unwinds.
        let closure = unsafe { std::mem::transmute::<BorrowedClosure, BorrowedClosure<'static>>(closure) };
        let task = Self(Arc::new(TaskState { closure: RwLock::new(Some(closure)), panic_payload: Mutex::new(None) }));
        let guard = ScopeGuard(&task.0);
        scope(&task);
        drop(guard);
        if let Some(payload) = task.0.panic_payload.lock().take() {
            resume_unwind(payload);
        }
    }

    /// Calls the closure, unless the scope has ended.
    pub fn run(&self) {
        let closure = self.0.closure.read();
        if let Some(Err(payload)) = closure.map(|closure| catch_unwind(AssertUnwindSafe(closure))) {
            *self.0.panic_payload.lock() = Some(payload);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    #[test]
    fn call_finishes_within_scope_or_never_starts() {
        let (started_count, finished_count) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let closure = || {
            started_count.fetch_add(1, SeqCst);
            std::thread::sleep(std::time::Duration::from_millis(20));
            finished_count.fetch_add(1, SeqCst);
        };
        let (mut late_task, mut worker) = (None, None);
        ScopedTask::with_scope(&closure, |task| {
            let task = late_task.insert(task.clone()).clone();
            worker = Some(std::thread::spawn(move || task.run()));
            wait_until(|| started_count.load(SeqCst) == 1);
        });
        assert_eq!(finished_count.load(SeqCst), 1);
        late_task.unwrap().run();
        assert_eq!(started_count.load(SeqCst), 1);
        worker.unwrap().join().unwrap();
    }

    #[test]
    fn worker_panic_resumes_on_calling_thread() {
        let result = catch_unwind(|| {
            ScopedTask::with_scope(&|| panic!("expected"), |task| {
                let task = task.clone();
                std::thread::spawn(move || task.run()).join().unwrap();
            });
        });
        assert_eq!(result.unwrap_err().downcast_ref(), Some(&"expected"));
    }
}
