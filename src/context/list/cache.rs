//! A per-context cache of display lists, so that a repeated call takes no lock and changes no reference count.

use super::DisplayList;
use crate::context::enums::GLuint;
use crate::context::names::NameTable;
use parking_lot::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

const SLOT_COUNT: usize = 256;

#[derive(Default)]
pub struct SharedLists {
    pub(in crate::context) table: Mutex<NameTable<DisplayList>>,
    /// Incremented whenever a list is replaced or deleted.
    generation: AtomicU64,
}

#[derive(Default)]
pub struct ListCache {
    /// Direct-mapped by the low bits of the list name.
    slots: Vec<Option<(GLuint, DisplayList)>>,
    cached_generation: u64,
}

impl ListCache {
    pub fn modify_lists<R>(
        &mut self,
        shared: &SharedLists,
        modify: impl FnOnce(&mut NameTable<DisplayList>) -> R,
    ) -> R {
        let result = modify(&mut shared.table.lock());
        shared.generation.fetch_add(1, Ordering::Release);
        self.invalidate_if_stale(shared);
        result
    }

    /// Clears the cache if the shared table has changed. No taken list may be outstanding.
    #[inline]
    pub fn invalidate_if_stale(&mut self, shared: &SharedLists) {
        let generation = shared.generation.load(Ordering::Acquire);
        if std::mem::replace(&mut self.cached_generation, generation) != generation {
            self.slots.clear();
        }
    }

    #[inline]
    pub fn take_list(&mut self, shared: &SharedLists, name: GLuint) -> Option<DisplayList> {
        let cached =
            self.slots.get_mut(name as usize % SLOT_COUNT).and_then(|slot| slot.take_if(|slot| slot.0 == name));
        cached.map(|(_, list)| list).or_else(|| shared.table.lock().get(name).cloned())
    }

    #[inline]
    pub fn store_list(&mut self, name: GLuint, list: DisplayList) {
        let slot = name as usize % SLOT_COUNT;
        if self.slots.len() <= slot {
            self.slots.resize(slot + 1, None);
        }
        self.slots[slot] = Some((name, list));
    }
}
