//! The table from names to objects of one type.

use super::client_memory::Unaligned;
use super::enums::GLuint;
use super::error::{GlResult, ensure, gl_error};
use crate::sys::memory::track_allocation;
use std::collections::HashMap;
use std::ops::RangeInclusive;

/// The maximum number of names that one call may generate.
const MAX_NEW_NAMES: usize = 1 << 24;
/// The approximate size in bytes of an empty object, for memory accounting.
const OBJECT_SIZE: usize = 512;

type NameMap<T> = HashMap<GLuint, T, foldhash::fast::FixedState>;

/// A used name maps to an object, or to `None` if it was generated but not yet bound. Zero is reserved.
pub struct NameTable<T> {
    entries: NameMap<Option<T>>,
    /// The KHR_debug labels.
    labels: NameMap<Vec<u8>>,
    /// The search for unused names starts after this one.
    last_generated: GLuint,
}

impl<T> Default for NameTable<T> {
    fn default() -> Self {
        Self { entries: NameMap::default(), labels: NameMap::default(), last_generated: 0 }
    }
}

impl<T> NameTable<T> {
    /// Marks `count` consecutive unused names as used, and returns the first.
    pub fn reserve_names(&mut self, count: usize) -> GlResult<GLuint> {
        ensure!(count <= MAX_NEW_NAMES, OutOfMemory, "n={count} exceeds the limit of {MAX_NEW_NAMES} names")?;
        self.entries.try_reserve(count)?;
        let count = count as GLuint;
        let base = self.find_free_range(self.last_generated, count).or_else(|| self.find_free_range(0, count));
        let base = base.ok_or_else(|| gl_error!(OutOfMemory, "there are no n={count} consecutive unused names"))?;
        self.last_generated = base + count;
        self.entries.extend((0..count).map(|offset| (base + offset + 1, None)));
        Ok(base.wrapping_add(1))
    }

    /// Returns the lowest name, at least `base`, that is followed by `count` unused names.
    fn find_free_range(&self, mut base: GLuint, count: GLuint) -> Option<GLuint> {
        while let Some(used) = (base..base.checked_add(count)?).rfind(|name| self.entries.contains_key(&(name + 1))) {
            base = used + 1;
        }
        Some(base)
    }

    /// Implements the `glGen*` commands.
    pub fn generate_names(&mut self, names: &mut [Unaligned<GLuint>]) -> GlResult {
        let first = self.reserve_names(names.len())?;
        names.iter_mut().zip(first..=GLuint::MAX).for_each(|(slot, name)| slot.0 = name);
        Ok(())
    }

    #[inline]
    pub fn get(&self, name: GLuint) -> Option<&T> {
        self.entries.get(&name)?.as_ref()
    }

    pub fn get_mut(&mut self, name: GLuint) -> Option<&mut T> {
        self.entries.get_mut(&name)?.as_mut()
    }

    /// `name` must be used. An empty label is the same as none.
    pub fn get_label_mut(&mut self, name: GLuint) -> &mut Vec<u8> {
        self.labels.entry(name).or_default()
    }

    pub fn is_used(&self, name: GLuint) -> bool {
        self.entries.contains_key(&name)
    }

    pub fn get_or_create(&mut self, name: GLuint, create: impl FnOnce() -> T) -> GlResult<&T> {
        if self.get(name).is_none() {
            self.reserve_entry()?;
        }
        Ok(self.entries.entry(name).or_default().get_or_insert_with(create))
    }

    pub fn insert(&mut self, name: GLuint, object: T) -> GlResult {
        self.reserve_entry()?;
        self.entries.insert(name, Some(object));
        Ok(())
    }

    fn reserve_entry(&mut self) -> GlResult {
        self.entries.try_reserve(1)?;
        Ok(track_allocation(OBJECT_SIZE)?)
    }

    pub fn remove(&mut self, name: GLuint) -> Option<T> {
        self.labels.remove(&name);
        self.entries.remove(&name).flatten()
    }

    /// Removes a range of names, in time linear in the smaller of the range length and the table size.
    pub fn remove_range(&mut self, names: RangeInclusive<GLuint>) {
        if names.size_hint().0 > self.entries.len() {
            self.entries.retain(|name, _| !names.contains(name));
            self.labels.retain(|name, _| !names.contains(name));
        } else {
            names.for_each(|name| drop(self.remove(name)));
        }
    }
}
