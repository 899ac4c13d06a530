//! The worker threads, which start on demand and exit when idle or when the last [`PoolHandle`] is dropped.
//!
//! A process ends only when its last thread does, so permanent workers, such as rayon's, would keep it alive after
//! `pthread_exit`. The calling thread always works too, and does everything if no worker can be started.

use super::wait::ActivityCounter;
use crate::sys::cancellation::CancellationGuard;
use crate::sys::{FloatMode, settings};
use nix::sys::signal::{SigSet, SigmaskHow, Signal};
use std::collections::VecDeque;
use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

const MAX_THREAD_COUNT: usize = 256;
const MAX_DEFAULT_THREAD_COUNT: usize = 32;

const IDLE_TIMEOUT: Duration = Duration::from_secs(1);
/// How often a worker yields and polls the queue before it sleeps: the tasks of a frame come microseconds apart.
const POLL_COUNT: usize = 32;
/// The longest wait for workers to start or exit. In a library's constructor or destructor the caller holds the
/// loader's lock, which they may need.
const TRANSITION_TIMEOUT: Duration = Duration::from_millis(100);

/// Zero until it is needed, and again in a child of `fork`, which may then change its affinity.
static THREAD_COUNT: AtomicUsize = AtomicUsize::new(0);

/// The number of rendering threads, the caller's included.
#[inline]
pub fn get_thread_count() -> usize {
    if THREAD_COUNT.load(Relaxed) == 0 {
        let _ = THREAD_COUNT.compare_exchange(0, choose_thread_count(), Relaxed, Relaxed);
    }
    THREAD_COUNT.load(Relaxed)
}

/// `FIXGL_THREADS`, or the cores that affinity, quotas and `OMP_NUM_THREADS` allow.
#[cold]
fn choose_thread_count() -> usize {
    // `available_parallelism` reads the cgroup files.
    let _cancellation_guard = CancellationGuard::disable_cancellation();
    let parse = |value: &str| value.parse().ok().filter(|count| (1..=MAX_THREAD_COUNT).contains(count));
    settings::read_value("FIXGL_THREADS", &format!("a number from 1 to {MAX_THREAD_COUNT}"), parse).unwrap_or_else(
        || {
            // OpenMP takes a list, with a number for each level of nesting.
            let parse_first = |list: &str| list.split(',').next()?.trim().parse::<NonZero<usize>>().ok();
            let limit = settings::read_value("OMP_NUM_THREADS", "a positive number", parse_first);
            let core_count = std::thread::available_parallelism().map_or(1, usize::from);
            core_count.min(limit.map_or(MAX_DEFAULT_THREAD_COUNT, usize::from)).min(MAX_THREAD_COUNT)
        },
    )
}

type Task = Box<dyn FnOnce() + Send>;

#[derive(Default)]
struct ThreadPool {
    state: Mutex<PoolState>,
    /// Mirrors the length of the queue, for polling without the lock.
    queued_count: AtomicUsize,
    task_added: Condvar,
    worker_count_changed: Condvar,
}

#[derive(Default)]
struct PoolState {
    tasks: VecDeque<Task>,
    /// Workers that have been spawned and have not exited.
    spawned_count: usize,
    /// The number of spawned workers that have entered their loop.
    running_count: usize,
    sleeping_count: usize,
    /// Set when a spawn fails, so that it is not retried for every task.
    has_spawn_failed: bool,
    is_shut_down: bool,
}

/// Workers never lock this, so it is unlocked in a child of `fork`.
static POOL: Mutex<Option<Arc<ThreadPool>>> = Mutex::new(None);

fn lock_ignoring_poison<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Queues `tasks`. They may run late or never, so each must be work that the caller would otherwise do.
pub(super) fn spawn_tasks(tasks: impl ExactSizeIterator<Item = impl FnOnce() + Send + 'static>) {
    let pool = lock_ignoring_poison(&POOL).get_or_insert_default().clone();
    let mut state = pool.start_workers(lock_ignoring_poison(&pool.state));
    if state.spawned_count == 0 {
        return;
    }
    let wake_count = tasks.len().min(state.sleeping_count);
    state.tasks.extend(tasks.map(|task| Box::new(task) as Task));
    pool.queued_count.store(state.tasks.len(), Relaxed);
    drop(state);
    (0..wake_count).for_each(|_| pool.task_added.notify_one());
}

impl ThreadPool {
    fn start_workers<'a>(self: &'a Arc<Self>, mut state: MutexGuard<'a, PoolState>) -> MutexGuard<'a, PoolState> {
        let worker_count = get_thread_count() - 1;
        if state.spawned_count == worker_count || state.has_spawn_failed {
            return state;
        }
        // New threads inherit the floating-point mode and the signal mask. Only synchronous signals may reach them.
        let _mode = FloatMode::standard();
        let mut blocked = SigSet::all();
        [Signal::SIGSEGV, Signal::SIGBUS, Signal::SIGILL, Signal::SIGFPE].into_iter().for_each(|s| blocked.remove(s));
        let Ok(host_mask) = blocked.thread_swap_mask(SigmaskHow::SIG_BLOCK) else { return state };
        while state.spawned_count < worker_count && !state.has_spawn_failed {
            let (pool, name) = (self.clone(), format!("fixgl-{}", state.spawned_count));
            state.has_spawn_failed = std::thread::Builder::new().name(name).spawn(move || pool.run_worker()).is_err();
            state.spawned_count += usize::from(!state.has_spawn_failed);
        }
        let _ = host_mask.thread_set_mask();
        // glibc reserves 64 MB of address space at a thread's first allocation. That must precede any headroom check.
        self.wait_for_workers(state, |state| state.running_count < state.spawned_count)
    }

    fn wait_for_workers<'a>(
        &self,
        state: MutexGuard<'a, PoolState>,
        is_pending: impl FnMut(&mut PoolState) -> bool,
    ) -> MutexGuard<'a, PoolState> {
        let result = self.worker_count_changed.wait_timeout_while(state, TRANSITION_TIMEOUT, is_pending);
        result.unwrap_or_else(PoisonError::into_inner).0
    }

    fn run_worker(&self) {
        std::hint::black_box(Box::new(0));
        lock_ignoring_poison(&self.state).running_count += 1;
        self.worker_count_changed.notify_all();
        while let Some(task) = self.wait_for_task() {
            // Each task reports its own panic to the thread that waits for it.
            let _ = catch_unwind(AssertUnwindSafe(task));
        }
        self.worker_count_changed.notify_all();
    }

    /// Returns `None` if the worker is to exit, and has then removed it from the counts.
    fn wait_for_task(&self) -> Option<Task> {
        (0..POLL_COUNT).take_while(|_| self.queued_count.load(Relaxed) == 0).for_each(|_| std::thread::yield_now());
        let mut state = lock_ignoring_poison(&self.state);
        state.sleeping_count += 1;
        let is_idle = |state: &mut PoolState| state.tasks.is_empty() && !state.is_shut_down;
        let result = self.task_added.wait_timeout_while(state, IDLE_TIMEOUT, is_idle);
        let mut state = result.unwrap_or_else(PoisonError::into_inner).0;
        state.sleeping_count -= 1;
        let task = state.tasks.pop_front();
        self.queued_count.store(state.tasks.len(), Relaxed);
        if task.is_none() {
            (state.spawned_count, state.running_count) = (state.spawned_count - 1, state.running_count - 1);
            state.has_spawn_failed = false;
        }
        task
    }

    fn stop_workers(&self) {
        let mut state = lock_ignoring_poison(&self.state);
        state.is_shut_down = true;
        self.task_added.notify_all();
        drop(self.wait_for_workers(state, |state| state.spawned_count > 0));
    }
}

static HANDLE_COUNT: AtomicUsize = AtomicUsize::new(0);

/// A reference to the pool, held by each context. Dropping the last handle stops the workers.
pub struct PoolHandle(());

impl Default for PoolHandle {
    fn default() -> Self {
        HANDLE_COUNT.fetch_add(1, Relaxed);
        Self(())
    }
}

impl Drop for PoolHandle {
    fn drop(&mut self) {
        if HANDLE_COUNT.fetch_sub(1, Relaxed) == 1 {
            let pool = lock_ignoring_poison(&POOL).take();
            pool.inspect(|pool| pool.stop_workers());
        }
    }
}

static BACKGROUND_TASKS: ActivityCounter = ActivityCounter::new();
static IS_FORKING: AtomicBool = AtomicBool::new(false);

/// Queues `task` for a worker. It may run late or never, so it must be work that the caller would otherwise do.
pub fn spawn_background_task(task: impl FnOnce() + Send + 'static) {
    spawn_tasks(std::iter::once(|| {
        let _guard = BACKGROUND_TASKS.enter_section();
        if !IS_FORKING.load(SeqCst) {
            task();
        }
    }));
}

/// The `pthread_atfork` handlers. The child has no workers, so it must not inherit a half-finished task.
pub mod fork {
    use super::*;

    pub extern "C" fn prepare_fork() {
        IS_FORKING.store(true, SeqCst);
        BACKGROUND_TASKS.wait_until_idle();
    }

    pub extern "C" fn resume_parent() {
        IS_FORKING.store(false, Release);
    }

    pub extern "C" fn reset_child() {
        BACKGROUND_TASKS.reset_count();
        if IS_FORKING.swap(false, Acquire)
            && let Ok(mut pool) = POOL.try_lock()
        {
            // A worker of the parent may hold the pool's lock.
            std::mem::forget(pool.take());
            THREAD_COUNT.store(0, Relaxed);
        }
    }
}
