//! The unit of work between coverage and shading.

use super::layout::{BLOCK_SIZE, BLOCKS_PER_ROW, BLOCKS_PER_TILE};
use super::samples::SAMPLE_COUNT;
use bytemuck::{Pod, Zeroable};
use glam::IVec2;

/// The fragments of one primitive in one block, for one sample.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(8))]
pub struct FragmentBlock {
    pub mask: u16,
    /// The block, plus [`BLOCKS_PER_TILE`] times the sample: an index into a [`TileBuffer`].
    pub block_index: u16,
    pub primitive: u16,
    /// The slot in the shading batch, or zero before one is assigned.
    pub slot: u8,
    /// All ones if the fragments overwrite all earlier fragments, and zero otherwise.
    pub occludes: i8,
}

impl FragmentBlock {
    /// The bit positions of the fields in the words of [`Self::as_words`].
    pub const FULL_MASK: u64 = 0xFFFF;
    pub const BLOCK_INDEX_SHIFT: u32 = 16;
    pub const SLOT_SHIFT: u32 = 48;

    /// Loops over whole words compile to a third of the instructions of loops over fields.
    #[inline(always)]
    pub fn as_words(fragments: &mut [Self]) -> &mut [u64] {
        const { assert!(cfg!(target_endian = "little")) };
        bytemuck::cast_slice_mut(fragments)
    }

    #[inline(always)]
    pub fn from_word(word: u64) -> Self {
        bytemuck::cast(word)
    }

    /// Whether every one of `fragments` has a full mask.
    #[inline(always)]
    pub fn are_fully_covered(fragments: &[Self]) -> bool {
        bytemuck::cast_slice::<_, u64>(fragments).iter().fold(Self::FULL_MASK, |all, word| all & word)
            == Self::FULL_MASK
    }

    #[inline(always)]
    pub fn block(self) -> usize {
        usize::from(self.block_index) % BLOCKS_PER_TILE
    }

    #[inline(always)]
    pub fn sample(self) -> usize {
        usize::from(self.block_index) / BLOCKS_PER_TILE % SAMPLE_COUNT
    }

    /// The block's first pixel, relative to the tile.
    #[inline(always)]
    pub fn origin(self) -> IVec2 {
        IVec2::new((self.block() % BLOCKS_PER_ROW) as i32, (self.block() / BLOCKS_PER_ROW) as i32) * BLOCK_SIZE as i32
    }
}
