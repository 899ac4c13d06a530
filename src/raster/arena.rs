//! A vector that does not reinitialize reused elements, so that growing it causes no memory traffic.

use bytemuck::Zeroable;

const GROWTH_STEP: usize = 64;

pub struct Arena<T> {
    memory: Vec<T>,
    len: usize,
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self { memory: Vec::new(), len: 0 }
    }
}

impl<T: Zeroable + Copy> Arena<T> {
    /// Appends `count` elements with unspecified values, and returns them.
    #[inline(always)]
    pub fn grow(&mut self, count: usize) -> &mut [T] {
        self.len += count;
        if self.memory.len() < self.len {
            self.extend_memory();
        }
        &mut self.memory[self.len - count..self.len]
    }

    /// Reserves capacity for `count` more elements. Returns false if the allocation fails.
    #[inline]
    pub fn reserve(&mut self, count: usize) -> bool {
        self.memory.try_reserve((self.len + count + GROWTH_STEP).saturating_sub(self.memory.len())).is_ok()
    }

    /// The high-water mark, in bytes.
    pub fn allocated_bytes(&self) -> usize {
        size_of_val(&self.memory[..])
    }

    #[cold]
    fn extend_memory(&mut self) {
        self.memory.resize(self.len.next_multiple_of(GROWTH_STEP), T::zeroed());
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        self.grow(1)[0] = item;
    }

    #[inline(always)]
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }
}

impl<T> std::ops::Deref for Arena<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.memory[..self.len]
    }
}
