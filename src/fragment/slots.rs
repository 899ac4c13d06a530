//! Selects the fragments of a shading batch, and assigns each the *slot* in which its color is computed.

use super::registers::SLOT_COUNT;
use crate::tile::{BLOCKS_PER_TILE, FragmentBlock};
use bytemuck::Zeroable;

/// The maximum number of interpolation jobs in a batch.
const CAPACITY: usize = 4 * SLOT_COUNT;

#[derive(Zeroable)]
pub struct SlotAllocator {
    pub len: usize,
    /// The interpolation jobs. A job's `mask` has the lanes of the slot that no earlier job has written.
    jobs: [FragmentBlock; CAPACITY],
    job_count: usize,
    /// After [`Self::pack_slots`], the combined fragments of each slot.
    pub contents: [FragmentBlock; SLOT_COUNT],
    /// For each block, a [`FragmentBlock`] word with its latest slot and that slot's free lanes. All zero between
    /// batches.
    newest: [u64; BLOCKS_PER_TILE],
}

/// All lanes of the 2×2 quads that have a lane in `mask`.
#[inline(always)]
pub fn expand_to_quads(mask: u16) -> u16 {
    ((mask | mask >> 1 | mask >> 2 | mask >> 3) & 0x1111) * 0xF
}

impl SlotAllocator {
    #[inline(always)]
    pub fn jobs(&self) -> &[FragmentBlock] {
        &self.jobs[..self.job_count]
    }

    /// Whether most fragments of the next batch cover only part of their block.
    #[inline(always)]
    pub fn has_partial_blocks(fragments: &[FragmentBlock]) -> bool {
        let Some(next) = fragments.first_chunk::<SLOT_COUNT>() else { return true };
        !FragmentBlock::are_fully_covered(next)
            && next.iter().map(|fragment| u32::from(fragment.mask != !0)).sum::<u32>() > SLOT_COUNT as u32 / 2
    }

    /// Starts a batch with one slot for each fragment block. Returns how many of `fragments` are in the batch.
    #[inline(always)]
    pub fn assign_one_slot_each(&mut self, fragments: &mut [FragmentBlock]) -> usize {
        self.len = fragments.len().min(SLOT_COUNT);
        self.job_count = self.len;
        let jobs = FragmentBlock::as_words(&mut self.jobs[..SLOT_COUNT]);
        for (slot, (fragment, job)) in FragmentBlock::as_words(fragments).iter_mut().zip(jobs).enumerate() {
            *fragment |= (slot as u64) << FragmentBlock::SLOT_SHIFT;
            *job = *fragment | FragmentBlock::FULL_MASK;
        }
        self.len
    }

    /// Starts a batch in which non-overlapping fragments of different primitives share a slot, so that small triangles
    /// are textured and blended with full vectors. `fragments` get their slot indices only if `keeps_fragments`.
    /// With `WHOLE_QUADS`, no two fragments share a 2×2 quad, and [`Self::contents`] has the quads' lanes.
    #[inline(always)]
    pub fn pack_slots<const WHOLE_QUADS: bool>(
        &mut self,
        fragments: &mut [FragmentBlock],
        keeps_fragments: bool,
        slot_limit: usize,
    ) -> usize {
        let (all_lanes, next_slot) = (FragmentBlock::FULL_MASK, 1 << FragmentBlock::SLOT_SHIFT);
        let (mut unused, mut count) = (all_lanes, 0);
        for (&fragment, job) in FragmentBlock::as_words(fragments).iter().zip(FragmentBlock::as_words(&mut self.jobs)) {
            let fragment = if WHOLE_QUADS { fragment | u64::from(expand_to_quads(fragment as u16)) } else { fragment };
            let (newest, lanes) = (&mut self.newest[FragmentBlock::from_word(fragment).block()], fragment & all_lanes);
            // For small triangles this condition is unpredictable, so it must not be a branch.
            let (free, after) =
                std::hint::select_unpredictable(lanes & !*newest == 0, (*newest, unused), (unused, unused + next_slot));
            let Some(content) = self.contents[..slot_limit].get_mut(usize::from(FragmentBlock::from_word(free).slot))
            else {
                break;
            };
            *newest = free ^ lanes;
            *job = fragment ^ lanes | free;
            *content = FragmentBlock::from_word(fragment | free ^ all_lanes);
            (unused, count) = (after, count + 1);
        }
        (self.len, self.job_count) = (FragmentBlock::from_word(unused).slot.into(), count);
        self.contents[..self.len].iter().for_each(|content| self.newest[content.block()] = 0);
        if keeps_fragments {
            fragments.iter_mut().zip(&self.jobs[..count]).for_each(|(fragment, job)| fragment.slot = job.slot);
        }
        count
    }

    /// Starts a batch in which the consecutive samples of a primitive in a block share a slot, and so one color.
    pub fn assign_shared_sample_slots(&mut self, fragments: &mut [FragmentBlock], slot_limit: usize) -> usize {
        let pixels = fragments.chunk_by_mut(has_same_pixels);
        let mut count = 0;
        self.len = 0;
        for (samples, job) in pixels.zip(&mut self.jobs[..slot_limit]) {
            samples.iter_mut().for_each(|fragment| fragment.slot = self.len as u8);
            *job = FragmentBlock { mask: !0, ..samples[0] };
            (self.len, count) = (self.len + 1, count + samples.len());
        }
        self.job_count = self.len;
        count
    }

    /// Combines [`Self::assign_shared_sample_slots`] and [`Self::pack_slots`].
    pub fn pack_sample_slots(&mut self, fragments: &mut [FragmentBlock]) -> usize {
        // The fragments of each primitive and block are merged, and temporarily get the index of the result as their slot.
        let (mut merged, mut merged_count) = ([FragmentBlock::default(); 2 * SLOT_COUNT], 0);
        let (mut current, mut count) = (FragmentBlock::default(), 0);
        for fragment in &mut *fragments {
            let is_new = (merged_count == 0) | !has_same_pixels(fragment, &current);
            let mask = fragment.mask | std::hint::select_unpredictable(is_new, 0, current.mask);
            current = FragmentBlock { mask, slot: 0, ..*fragment };
            let Some(entry) = merged.get_mut(merged_count + usize::from(is_new) - 1) else { break };
            (*entry, merged_count, count) = (current, merged_count + usize::from(is_new), count + 1);
            fragment.slot = merged_count as u8 - 1;
        }
        let packed_count = self.pack_slots::<false>(&mut merged[..merged_count], true, SLOT_COUNT);
        let count = fragments[..count].partition_point(|fragment| usize::from(fragment.slot) < packed_count);
        fragments[..count]
            .iter_mut()
            .for_each(|fragment| fragment.slot = merged[usize::from(fragment.slot) % merged.len()].slot);
        count
    }
}

/// Whether `a` and `b` are samples of one primitive in one block.
#[inline(always)]
fn has_same_pixels(a: &FragmentBlock, b: &FragmentBlock) -> bool {
    (a.primitive == b.primitive) & (a.block() == b.block())
}
