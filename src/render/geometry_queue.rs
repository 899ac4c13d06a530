//! The queue of batches that await vertex processing. Workers process them while the program records more.

use super::catch_render_panic;
use super::command_batch::{CommandBatch, GeometryScratch};
use crate::sys::FloatMode;
use crate::threading::{ActivityCounter, ScratchSlot, get_thread_count, spawn_background_task, with_scratch};
use parking_lot::Mutex;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

/// The number of queued minimum-cost batches above which the submitting thread also processes batches. This bounds
/// memory, because the size of a batch's bins is unknown until it is processed.
const MAX_QUEUED_BATCHES: usize = 64;

/// An upper bound on the bin memory of [`MAX_QUEUED_BATCHES`] batches.
pub const MAX_QUEUED_BYTES: usize = MAX_QUEUED_BATCHES << 20;

/// The cost at which the first batches are submitted: some tens of microseconds of work.
const MIN_BATCH_COST: usize = 3000;
const MAX_GROWTH: usize = 3;

/// A batch and its index in the scene.
type IndexedBatch = (usize, CommandBatch);

#[derive(Default)]
struct SharedQueues {
    queued: Mutex<Vec<IndexedBatch>>,
    processed: Mutex<Vec<IndexedBatch>>,
    /// The threads that are taking batches from `queued`.
    active_workers: ActivityCounter,
    /// The size of the bins of the processed batches.
    produced_bytes: AtomicUsize,
}

impl SharedQueues {
    /// Processes batches until at most `remaining_count` are queued. The newest are the largest, so they go first.
    fn process_queued_batches(&self, remaining_count: usize) {
        let _busy = self.active_workers.enter_section();
        let next = || Some(self.queued.lock()).filter(|queued| queued.len() > remaining_count)?.pop();
        std::iter::from_fn(next).for_each(|indexed_batch| _ = self.process_batch(indexed_batch));
    }

    /// Returns the stipple counter at the end of the batch.
    fn process_batch(&self, (index, mut batch): IndexedBatch) -> u32 {
        thread_local!(static SCRATCH: ScratchSlot<GeometryScratch> = const { ScratchSlot::new(None) });
        let _mode = FloatMode::standard();
        let process_batch = || with_scratch(&SCRATCH, Box::default, |scratch| batch.process_vertices(scratch));
        if let Err(error) = catch_render_panic("vertex processing", process_batch) {
            batch.reset();
            batch.error = Some(error);
        }
        let stipple_counter = batch.bins.stipple_counter;
        self.produced_bytes.fetch_add(batch.bins.allocated_bytes(), Relaxed);
        self.processed.lock().push((index, batch));
        stipple_counter
    }
}

#[derive(Default)]
pub struct GeometryQueue {
    queues: Arc<SharedQueues>,
    len: usize,
    /// The next batch may cost `1 + growth` times the minimum.
    growth: usize,
}

impl GeometryQueue {
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    fn push(&mut self, batch: CommandBatch) {
        self.queues.queued.lock().push((self.len, batch));
        self.len += 1;
        self.growth = (self.len / (2 * get_thread_count())).min(MAX_GROWTH);
    }

    /// Returns the cost at which the next batch is submitted. Every tile scans every batch, so the threshold grows once
    /// each thread has received several. It depends only on the batch index, so the next frame can reuse the
    /// allocations.
    #[inline]
    pub fn get_batch_cost_threshold(&self) -> usize {
        MIN_BATCH_COST * (1 + self.growth)
    }

    pub fn submit_batch(&mut self, batch: CommandBatch) {
        self.push(batch);
        if self.queues.active_workers.active_count() + 1 < get_thread_count() {
            let queues = self.queues.clone();
            spawn_background_task(move || queues.process_queued_batches(0));
        }
        let max_queued_count = MAX_QUEUED_BATCHES / (1 + self.growth);
        if self.len > max_queued_count {
            self.queues.process_queued_batches(max_queued_count);
        }
    }

    /// Like [`Self::submit_batch`], but processes it immediately. Returns its stipple counter.
    pub fn process_batch_now(&mut self, batch: CommandBatch) -> u32 {
        self.len += 1;
        self.queues.process_batch((self.len - 1, batch))
    }

    /// The size of the bins that have been filled so far.
    #[inline]
    pub fn produced_bytes(&self) -> usize {
        self.queues.produced_bytes.load(Relaxed)
    }

    /// Processes the remaining batches and `last`, and returns all batches in order.
    pub fn finish_batches(&mut self, last: CommandBatch) -> Vec<CommandBatch> {
        self.push(last);
        self.queues.process_queued_batches(0);
        self.queues.active_workers.wait_until_idle();
        (self.len, self.growth) = (0, 0);
        self.queues.produced_bytes.store(0, Relaxed);
        let mut processed = std::mem::take(&mut *self.queues.processed.lock());
        processed.sort_unstable_by_key(|(index, _)| *index);
        processed.into_iter().map(|(_, batch)| batch).collect()
    }
}
