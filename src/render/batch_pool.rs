//! A pool of empty command batches, so that a frame reuses the allocations of the previous one.

use super::command_batch::CommandBatch;

#[derive(Default)]
pub struct BatchPool {
    batches: Vec<CommandBatch>,
}

impl BatchPool {
    pub fn is_empty(&self) -> bool {
        self.batches.is_empty()
    }

    pub fn take_batch(&mut self) -> CommandBatch {
        self.batches.pop().unwrap_or_default()
    }

    /// The batches will be taken in the same order, so a similar scene finds allocations of the right sizes.
    pub fn recycle_batches(&mut self, mut batches: Vec<CommandBatch>) {
        batches.iter_mut().for_each(CommandBatch::reset);
        self.batches.extend(batches.into_iter().rev());
    }

    /// Frees the least recently used batches, until the others have less than `max_bytes`.
    pub fn shrink_to(&mut self, max_bytes: usize) {
        let mut remaining_bytes = max_bytes;
        let exceeds_limit = |batch: &CommandBatch| {
            remaining_bytes =
                remaining_bytes.saturating_sub(batch.store.allocated_bytes() + batch.bins.allocated_bytes());
            remaining_bytes == 0
        };
        if let Some(last) = self.batches.iter().rposition(exceeds_limit) {
            self.batches.drain(..=last);
        }
    }
}
