//! Bitmaps (section 3.7).

use crate::tile::{BLOCK_SIZE, COLUMN_LANES, ROW_LANES};
use glam::IVec2;

/// The image of `glBitmap`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bitmap {
    pub width: usize,
    pub height: usize,
    /// Rows of `width.div_ceil(8)` bytes from the bottom up. The lowest bit of a byte is its leftmost pixel.
    pub bits: Vec<u8>,
}

impl Bitmap {
    /// The coverage mask of the block whose first pixel is at `origin`, which may be up to one block outside the
    /// bitmap.
    #[inline(always)]
    pub(super) fn get_block_mask(&self, origin: IVec2) -> u16 {
        let row_bytes = self.width.div_ceil(8);
        // Bits beyond the ends of a row are harmless: the primitive's bounds mask them.
        let byte = |index: i32| usize::from(self.bits.get(index as usize).copied().unwrap_or(0));
        let rows = (0..BLOCK_SIZE as i32).map(|row| {
            let first = (origin.y + row) * row_bytes as i32 + (origin.x >> 3);
            COLUMN_LANES[(byte(first) | byte(first + 1) << 8) >> (origin.x & 7) & 0xF] & ROW_LANES[1 << row]
        });
        rows.sum()
    }
}
