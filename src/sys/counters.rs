//! Pipeline statistics for `FIXGL_STATS` and `FIXGL_HUD`. Counting is off until [`enable_counters`] is called.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

static IS_ENABLED: AtomicBool = AtomicBool::new(false);

/// Draws submitted to the renderer.
pub static DRAWS: Counter = Counter(AtomicU64::new(0));
/// Submitted triangles, before culling and clipping.
pub static TRIANGLES: Counter = Counter(AtomicU64::new(0));
/// Samples that passed the early depth and stencil tests, before hidden surface removal.
pub static FRAGMENTS: Counter = Counter(AtomicU64::new(0));

pub struct Counter(AtomicU64);

pub fn enable_counters() {
    IS_ENABLED.store(true, Relaxed);
}

impl Counter {
    #[inline(always)]
    pub fn add(&self, compute_count: impl FnOnce() -> usize) {
        if IS_ENABLED.load(Relaxed) {
            self.0.fetch_add(compute_count() as u64, Relaxed);
        }
    }

    pub fn get_total(&self) -> u64 {
        self.0.load(Relaxed)
    }
}
