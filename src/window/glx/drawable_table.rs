//! The GLX drawables of a display, and the collection of those whose windows have been destroyed.
//!
//! Selecting DestroyNotify would change the program's event mask, so the table polls. A sweep queries all non-current
//! windows in one round trip. It runs after about as many program requests as there are windows, which makes its
//! amortized cost constant, or after a timeout, for windows of other clients.

use super::{GlxConfig, Xid};
use crate::window::Surface;
use crate::window::output::ConnectionLock;
use crate::window::x11::XConnection;
use parking_lot::Mutex;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::time::{Duration, Instant};

const MAX_SWEEP_INTERVAL: Duration = Duration::from_millis(500);

/// The limit of the exponential backoff of sweeps during swaps, in program requests.
const MAX_SWAP_BACKOFF: u64 = 1024;

/// The number of destroyed windows whose IDs are remembered.
const MAX_DESTROYED_IDS: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GlxDrawableType {
    /// An X window that is used directly, as before GLX 1.3.
    XWindow,
    GlxWindow {
        x_window: Xid,
    },
    Pixmap,
    Pbuffer {
        is_largest_requested: bool,
    },
}

pub struct GlxDrawable {
    pub drawable_type: GlxDrawableType,
    pub config: GlxConfig,
    pub surface: Arc<Surface>,
    pub event_mask: AtomicU32,
}

impl GlxDrawable {
    pub fn new(drawable_type: GlxDrawableType, config: GlxConfig, surface: Arc<Surface>) -> Arc<Self> {
        Arc::new(Self { drawable_type, config, surface, event_mask: AtomicU32::new(0) })
    }

    pub fn is_window(&self) -> bool {
        matches!(self.drawable_type, GlxDrawableType::XWindow | GlxDrawableType::GlxWindow { .. })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SweepTrigger {
    Swap,
    /// A context was bound to another drawable, released or destroyed.
    ContextChange,
}

/// The drawables of one display. Dropping a drawable sends requests, so the mutex must not be held at that time.
#[derive(Default)]
pub struct DrawableTable(Mutex<DrawableEntries>);

#[derive(Default)]
struct DrawableEntries {
    drawables: BTreeMap<Xid, Arc<GlxDrawable>>,
    /// Maps an X window to its `GLXWindow`.
    glx_window_ids: BTreeMap<Xid, Xid>,
    destroyed_ids: VecDeque<Xid>,
    last_sweep_time: Option<Instant>,
    /// The program's request count at the last sweep, minus the insertions since then.
    sweep_request_count: u64,
    swap_backoff: u64,
}

impl DrawableTable {
    /// Returns the drawable's own ID too, which differs from `id` if that is an X window with a `GLXWindow`.
    pub fn find_drawable(&self, id: Xid) -> Option<(Xid, Arc<GlxDrawable>)> {
        let entries = self.0.lock();
        let id = entries.glx_window_ids.get(&id).copied().unwrap_or(id);
        Some((id, Arc::clone(entries.drawables.get(&id)?)))
    }

    /// Returns the drawable in the table, which is an earlier one if another thread has inserted `id` meanwhile.
    pub fn insert_drawable(&self, id: Xid, drawable: &Arc<GlxDrawable>) -> Arc<GlxDrawable> {
        let mut entries = self.0.lock();
        if let GlxDrawableType::GlxWindow { x_window } = drawable.drawable_type {
            entries.glx_window_ids.insert(x_window, id);
        }
        entries.sweep_request_count = entries.sweep_request_count.wrapping_sub(1);
        Arc::clone(entries.drawables.entry(id).or_insert_with(|| Arc::clone(drawable)))
    }

    pub fn remove_drawable(&self, id: Xid, is_match: impl Fn(&GlxDrawable) -> bool) -> Option<Arc<GlxDrawable>> {
        let mut entries = self.0.lock();
        let drawable_type = entries.drawables.get(&id).filter(|drawable| is_match(drawable))?.drawable_type;
        if let GlxDrawableType::GlxWindow { x_window } = drawable_type {
            entries.glx_window_ids.remove(&x_window);
        }
        entries.drawables.remove(&id)
    }

    /// Removes `drawable` if its window has been destroyed, which takes a round trip. Returns true in that case.
    pub fn remove_if_destroyed(&self, id: Xid, drawable: &GlxDrawable) -> bool {
        if !drawable.is_window() || !drawable.surface.query_is_destroyed() {
            return false;
        }
        self.remove_drawable(id, |current| std::ptr::eq(current, drawable));
        let mut entries = self.0.lock();
        entries.destroyed_ids.truncate(MAX_DESTROYED_IDS - 1);
        entries.destroyed_ids.push_front(id);
        true
    }

    pub fn was_window_destroyed(&self, id: Xid) -> bool {
        self.0.lock().destroyed_ids.contains(&id)
    }

    pub fn sweep_destroyed_windows(&self, connection: &XConnection, trigger: SweepTrigger) {
        if self.0.lock().drawables.len() <= usize::from(trigger == SweepTrigger::Swap) {
            return;
        }
        connection.run_locked(&mut || {
            let windows = self.0.lock().start_sweep_if_due(connection.get_traffic().request_count, trigger);
            windows.iter().for_each(|(_, window)| window.surface.prefetch_status());
            for (id, window) in &windows {
                self.remove_if_destroyed(*id, window);
            }
        });
    }
}

impl DrawableEntries {
    /// Returns the windows to query.
    fn start_sweep_if_due(&mut self, request_count: u64, trigger: SweepTrigger) -> Vec<(Xid, Arc<GlxDrawable>)> {
        if trigger == SweepTrigger::ContextChange {
            self.swap_backoff = 1;
        }
        let min_request_count = (self.drawables.len().saturating_sub(1) as u64).max(self.swap_backoff);
        let has_timed_out = self.last_sweep_time.is_none_or(|time| time.elapsed() > MAX_SWEEP_INTERVAL);
        if request_count.wrapping_sub(self.sweep_request_count) < min_request_count && !has_timed_out {
            return Vec::new();
        }
        (self.last_sweep_time, self.sweep_request_count) = (Some(Instant::now()), request_count);
        if trigger == SweepTrigger::Swap {
            self.swap_backoff = (2 * self.swap_backoff).clamp(1, MAX_SWAP_BACKOFF);
        }
        let is_idle_window = |drawable: &GlxDrawable| drawable.is_window() && Arc::strong_count(&drawable.surface) == 1;
        let idle_windows = self.drawables.iter().filter(|(_, drawable)| is_idle_window(drawable));
        idle_windows.map(|(&id, drawable)| (id, Arc::clone(drawable))).collect()
    }
}
