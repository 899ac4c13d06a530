//! Coarse rasterization: lists the partially covered and the fully covered blocks of primitives.

mod small_primitives;
mod spans;

pub use small_primitives::SmallPrimitiveBlocks;
pub use spans::SpanFinder;

use crate::simd::prelude::*;
use crate::tile::BLOCKS_PER_ROW;
use bytemuck::Zeroable;
use fearless_simd::{u16x8, u16x16};

/// A primitive whose bounding box has at most this many blocks has too few full ones to list them separately.
pub const MAX_SMALL_BLOCK_COUNT: i32 = 30;

/// Block indices, each with the lane of its primitive in the high byte.
#[derive(Zeroable)]
pub struct BlockList {
    items: [u16; BlockList::CAPACITY + BLOCKS_PER_ROW],
    pub len: usize,
}

impl BlockList {
    pub const CAPACITY: usize = 1024;

    /// The block index and the lane of each entry.
    #[inline(always)]
    pub fn items(&self) -> &[[u8; 2]] {
        bytemuck::cast_slice(&self.items[..self.len])
    }

    /// Stores `count` consecutive blocks from `first` on, at index `len`. Returns the new length.
    #[inline(always)]
    fn push_span<S: Simd>(&mut self, simd: S, len: usize, [first, count]: [u16; 2]) -> usize {
        let steps = u16x16::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
        (steps + first).store_slice(&mut self.items[len % Self::CAPACITY..][..BLOCKS_PER_ROW]);
        len + usize::from(count)
    }

    /// Stores the blocks of a 4×4 window whose bits are in `set`, at index `len`. `first` is the window's first block.
    /// Returns the new length.
    #[inline(always)]
    fn push_window<S: Simd>(&mut self, mut len: usize, first: u16x8<S>, set: u16) -> usize {
        /// For each bitmask of two window rows, the offsets of its blocks from the window's first block.
        static BLOCK_OFFSETS: [[u16; 8]; 256] = {
            let (mut table, mut i) = ([[0; 8]; 256], 0);
            while i < 256 * 8 {
                let (set, bit) = (i / 8, i % 8);
                table[set][(set & ((1 << bit) - 1)).count_ones() as usize] =
                    (bit / 4 * BLOCKS_PER_ROW + bit % 4) as u16;
                i += 1;
            }
            table
        };
        for (half, rows) in set.to_le_bytes().into_iter().zip([0, 2 * BLOCKS_PER_ROW as u16]) {
            let offsets = u16x8::load_array_ref(first.simd, &BLOCK_OFFSETS[usize::from(half)]) + first + rows;
            offsets.store_slice(&mut self.items[len % Self::CAPACITY..][..8]);
            len += half.count_ones() as usize;
        }
        len
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::image::{Rect, TILE_SIZE};
    use crate::raster::edge_equations::EdgeEquations;
    use crate::tile::{BLOCK_SIZE, BLOCKS_PER_TILE};
    use crate::tile::{SUBPIXELS, SubpixelPosition};
    use glam::I64Vec2;

    /// Generates a counterclockwise triangle, from one pixel wide up to the guard band. Some are snapped to a coarse
    /// grid to produce horizontal edges.
    fn generate_triangle(random: &mut fastrand::Rng) -> [I64Vec2; 3] {
        let (extent, grid) = (200 << random.u32(..15), [1, 128, 1024][random.usize(..3)]);
        let center = I64Vec2::new(random.i64(0..64), random.i64(0..64)) * i64::from(SUBPIXELS);
        let [a, b, c] =
            [(); 3].map(|()| (center + I64Vec2::from([(); 2].map(|()| random.i64(-extent..extent)))) / grid * grid);
        if (b - a).perp_dot(c - a) < 0 { [a, c, b] } else { [a, b, c] }
    }

    /// The number of covered pixels in `block`, by the fill rule of [`crate::raster::edge_equations`] in 64 bits.
    fn count_covered_pixels(triangle: [I64Vec2; 3], block: usize) -> usize {
        let is_inside = |pixel: &usize| {
            let [x, y] =
                [block % BLOCKS_PER_ROW * BLOCK_SIZE + pixel % 4, block / BLOCKS_PER_ROW * BLOCK_SIZE + pixel / 4];
            (0..3).all(|i| {
                let (from, direction) = (triangle[i], triangle[(i + 1) % 3] - triangle[i]);
                let side = direction.perp_dot(I64Vec2::new(x as i64, y as i64) * i64::from(SUBPIXELS) - from);
                side > 0 || side == 0 && (direction.y < 0 || direction.y == 0 && direction.x > 0)
            })
        };
        (0..LANES).filter(is_inside).count()
    }

    /// The partial and the full blocks of `triangle`, from each traversal algorithm that supports its size.
    fn find_blocks<S: Simd>(simd: S, triangle: [I64Vec2; 3]) -> Vec<[Vec<u8>; 2]> {
        let vertices = triangle
            .map(|at| SubpixelPosition { x: I32s::splat(simd, at.x as i32), y: I32s::splat(simd, at.y as i32) });
        let (mut equations, mut rows) = (EdgeEquations::zeroed(), SpanFinder::zeroed());
        equations.set_up_edges(vertices, None, &[[0; 2]], Rect::of_size(TILE_SIZE, TILE_SIZE), !0);
        let patches = SmallPrimitiveBlocks::find_blocks::<S, 3>(simd, &equations);
        rows.prepare_crossings::<S, 3>(simd, &equations);
        let methods = (0..if patches.lanes == 0 { 2 } else { 3 }).map(|direction| {
            let [mut partial, mut full] = [BlockList::zeroed(), BlockList::zeroed()];
            match direction {
                _ if equations.active_mask == 0 => {}
                0 => rows.append_blocks::<S, 3, true>(simd, &equations, 0, &mut partial, &mut full),
                1 => rows.append_blocks::<S, 3, false>(simd, &equations, 0, &mut partial, &mut full),
                _ => patches.append_blocks(simd, 1, &mut partial),
            }
            [partial, full].map(|list| list.items().iter().map(|&[block, _]| block).collect())
        });
        methods.collect()
    }

    #[test]
    fn covered_blocks_are_listed_once_and_full_blocks_are_fully_covered() {
        let (mut random, mut full_block_count) = (fastrand::Rng::with_seed(1), 0);
        for triangle in std::iter::repeat_with(|| generate_triangle(&mut random)).take(3000) {
            let inside: Vec<_> = (0..BLOCKS_PER_TILE).map(|block| count_covered_pixels(triangle, block)).collect();
            for [partial, full] in fearless_simd::dispatch!(crate::simd::level(), simd => find_blocks(simd, triangle)) {
                let mut counts = [0; BLOCKS_PER_TILE];
                partial.iter().chain(&full).for_each(|&block| counts[usize::from(block)] += 1);
                assert!(
                    counts.iter().zip(&inside).all(|(&counts, &inside)| counts == 1 || counts + inside == 0),
                    "{triangle:?}"
                );
                assert!(full.iter().all(|&block| inside[usize::from(block)] == LANES), "{triangle:?}");
                full_block_count += full.len();
            }
        }
        assert!(full_block_count > 10_000);
    }
}
