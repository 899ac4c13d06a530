//! The context that receives this thread's GL commands, and the ownership that makes access to it exclusive.
//!
//! In a shared library, reading a thread-local variable calls into the loader and costs as much as most commands do.
//! Most programs draw from one thread, so one thread at a time caches its variable in a plain static.
#![allow(unsafe_code, reason = "GL commands access the current context without a lock")]

use super::process_hooks;
use crate::context::Context;
use crate::sys::FloatMode;
use parking_lot::Mutex;
use std::cell::{Cell, RefCell, UnsafeCell};
use std::mem::ManuallyDrop;
use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicUsize};

/// A sentinel that differs from every thread pointer.
const NO_THREAD: usize = 0;

thread_local! {
    static CURRENT_POINTER: Cell<Option<NonNull<Context>>> = const { Cell::new(None) };
    /// Keeps the target of `CURRENT_POINTER` alive. It is mutably borrowed during [`with_checked_context`].
    static CURRENT_CELL: ManuallyDrop<RefCell<Option<Arc<ContextCell>>>> =
        const { ManuallyDrop::new(RefCell::new(None)) };
}

/// The cached current context. It has a dedicated cache line, because every thread reads it in every call.
#[repr(align(64))]
struct CurrentContextCache {
    /// The thread pointer of the one thread that uses `context`.
    owner: AtomicUsize,
    context: AtomicPtr<Context>,
}

static CACHE: CurrentContextCache =
    CurrentContextCache { owner: AtomicUsize::new(NO_THREAD), context: AtomicPtr::new(std::ptr::null_mut()) };

/// The context is current on another thread.
pub struct ContextInUse;

/// A context that one thread at a time owns.
pub struct ContextCell {
    context: UnsafeCell<Context>,
    /// The thread pointer of the owner.
    owner: AtomicUsize,
    /// Orders [`Self::take_ownership`] after the previous owner's [`Self::with_owned_context`].
    transfer_lock: Mutex<()>,
}

// SAFETY: only the owner accesses `context`, and `owner` changes with acquire and release ordering.
unsafe impl Sync for ContextCell {}

/// Releases the ownership of a cell when dropped, including during unwinding.
struct OwnershipGuard<'a>(&'a ContextCell);

impl Drop for OwnershipGuard<'_> {
    fn drop(&mut self) {
        // This fails if another thread has called `take_ownership`.
        let _ = self.0.owner.compare_exchange(get_thread_pointer(), NO_THREAD, Release, Relaxed);
    }
}

impl ContextCell {
    pub fn new(context: Context) -> Arc<Self> {
        Arc::new(Self { context: context.into(), owner: AtomicUsize::new(NO_THREAD), transfer_lock: Mutex::new(()) })
    }

    pub fn has_owner(&self) -> bool {
        self.owner.load(Relaxed) != NO_THREAD
    }

    fn acquire_ownership(&self) -> Result<OwnershipGuard<'_>, ContextInUse> {
        let result = self.owner.compare_exchange(NO_THREAD, get_thread_pointer(), Acquire, Relaxed);
        result.map(|_| OwnershipGuard(self)).or(Err(ContextInUse))
    }

    /// Runs `operation` on a context that is not current on any thread, including this one.
    pub fn with_idle_context<R>(&self, operation: impl FnOnce(&mut Context) -> R) -> Result<R, ContextInUse> {
        let _ownership = self.acquire_ownership()?;
        let _float_mode = FloatMode::standard();
        // SAFETY: this thread is the owner. The context is not current here, and a nested call fails to acquire it.
        Ok(operation(unsafe { &mut *self.context.get() }))
    }

    /// Runs `operation` on this context, which must be current, unless another thread has taken ownership of it.
    pub fn with_owned_context(&self, operation: impl FnOnce(&mut Context)) {
        let _transfer_guard = self.transfer_lock.lock();
        if self.owner.load(Relaxed) == get_thread_pointer() {
            with_checked_context(operation);
        }
    }

    /// Makes this context current in place of the previous one, which `release_previous` must release.
    pub fn make_current(self: &Arc<Self>, release_previous: impl FnOnce()) -> Result<(), ContextInUse> {
        let ownership = self.acquire_ownership()?;
        release_previous();
        set_current(Some(Arc::clone(self)));
        std::mem::forget(ownership);
        Ok(())
    }

    /// Makes this context current on the calling thread, without releasing it from other threads.
    ///
    /// # Safety
    /// While the context is current on several threads, their uses of it are ordered and do not overlap.
    pub unsafe fn take_ownership(self: &Arc<Self>) {
        set_current(None);
        let _transfer_guard = self.transfer_lock.lock();
        self.owner.swap(get_thread_pointer(), Acquire);
        set_current(Some(Arc::clone(self)));
    }
}

/// Returns a nonzero value that is unique among running threads.
#[inline(always)]
fn get_thread_pointer() -> usize {
    let pointer;
    // SAFETY: reads the location that the ELF ABI for thread-local storage defines.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        std::arch::asm!("mov {}, fs:0", out(reg) pointer, options(pure, nomem, nostack, preserves_flags));
        #[cfg(target_arch = "aarch64")]
        std::arch::asm!("mrs {}, tpidr_el0", out(reg) pointer, options(pure, nomem, nostack, preserves_flags));
    }
    pointer
}

/// Leaves this thread without a current context.
pub fn clear_context() {
    set_current(None);
}

/// This thread must own `cell`. Panics inside [`with_checked_context`].
fn set_current(cell: Option<Arc<ContextCell>>) {
    let pointer = cell.as_ref().and_then(|cell| NonNull::new(cell.context.get()));
    let previous_cell = CURRENT_CELL.with(|current| current.replace(cell));
    CURRENT_POINTER.set(pointer);
    let this_thread = get_thread_pointer();
    let cache_owner = CACHE.owner.compare_exchange(NO_THREAD, this_thread, Acquire, Relaxed).err();
    if cache_owner.is_none_or(|owner| owner == this_thread) {
        match pointer {
            Some(pointer) => CACHE.context.store(pointer.as_ptr(), Relaxed),
            None => CACHE.owner.store(NO_THREAD, Release),
        }
    }
    drop(previous_cell.as_deref().map(OwnershipGuard));
    if pointer.is_some() {
        // A later thread may get the same thread pointer, and must not inherit the cache or the ownership.
        process_hooks::register_thread_exit_handler();
    }
}

/// Frees the cache unless the forking thread owns it.
///
/// # Safety
/// No other thread exists, as in a `pthread_atfork` child handler.
pub(super) unsafe fn reset_cache_after_fork() {
    if CACHE.owner.load(Relaxed) != get_thread_pointer() {
        CACHE.owner.store(NO_THREAD, Release);
    }
}

/// Runs `operation` on the current context, if there is one.
///
/// # Safety
/// `operation` neither accesses the context in another way, such as through a GL entry point, nor releases it.
#[inline(always)]
pub unsafe fn with_context<R>(operation: impl FnOnce(&mut Context) -> R) -> Option<R> {
    let mut context = if CACHE.owner.load(Relaxed) == get_thread_pointer() {
        // SAFETY: a thread that still owns the cache after `set_current` has stored a non-null pointer.
        unsafe { NonNull::new_unchecked(CACHE.context.load(Relaxed)) }
    } else {
        read_thread_local()?
    };
    // SAFETY: `CURRENT_CELL` keeps the context alive and owned, and the caller creates no second reference.
    Some(operation(unsafe { context.as_mut() }))
}

/// Like [`with_context`], in the standard floating-point mode. Panics if `operation` calls it again or changes the context.
pub fn with_checked_context<R>(operation: impl FnOnce(&mut Context) -> R) -> Option<R> {
    let _float_mode = FloatMode::standard();
    CURRENT_CELL.with(|current| {
        let _exclusive_borrow = current.borrow_mut();
        // SAFETY: every safe way to access or release the context borrows `CURRENT_CELL`.
        unsafe { with_context(operation) }
    })
}

#[cold]
#[inline(never)]
fn read_thread_local() -> Option<NonNull<Context>> {
    CURRENT_POINTER.get()
}
