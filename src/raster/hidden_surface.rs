//! Hidden surface removal before shading.

use crate::tile::{BLOCKS_PER_TILE, FragmentBlock, SAMPLE_COUNT};

/// Clears the mask bits that a later opaque fragment, before `occluder_end`, covers. Returns the non-empty blocks.
#[inline(always)]
pub fn cull_occluded_fragments(fragments: &mut [FragmentBlock], occluder_end: usize) -> &mut [FragmentBlock] {
    if occluder_end == 0 {
        return fragments;
    }
    let mut hidden = [0u16; BLOCKS_PER_TILE * SAMPLE_COUNT];
    let mut first = occluder_end;
    let words = &mut FragmentBlock::as_words(fragments)[..first];
    for i in (0..first).rev() {
        let hidden =
            &mut hidden[(words[i] >> FragmentBlock::BLOCK_INDEX_SHIFT) as usize % (BLOCKS_PER_TILE * SAMPLE_COUNT)];
        let visible = words[i] & !u64::from(*hidden);
        *hidden |= visible as u16 & (visible as i64 >> 63) as u16;
        words[first - 1] = visible;
        first -= usize::from(visible as u16 != 0);
    }
    &mut fragments[first..]
}
