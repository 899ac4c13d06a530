//! Coarse rasterization of small primitives: one for each lane, tested against a window of 4×4 blocks.

use super::BlockList;
use crate::raster::edge_equations::EdgeEquations;
use crate::simd::prelude::*;
use crate::tile::{BLOCK_SIZE, BLOCKS_PER_ROW};
use fearless_simd::u16x8;

/// The width and height of the window, in blocks.
const WINDOW_SIZE: usize = 4;

/// The bitmask of the window's blocks in its first `i` columns, and in its first `i` rows.
const FIRST_COLUMNS: [u16; 5] = [0, 0x1111, 0x3333, 0x7777, 0xFFFF];
const FIRST_ROWS: [u16; 5] = [0, 0x000F, 0x00FF, 0x0FFF, 0xFFFF];

/// The blocks of the primitives that fit in one window. Testing them in parallel needs no branch on their sizes.
pub struct SmallPrimitiveBlocks {
    /// The lane bitmask of the primitives that fit.
    pub lanes: u16,
    /// For each lane: the [`BlockList`] entry of the window's first block, with the bitmask of touched blocks in the
    /// high half.
    windows: Lanes<u32>,
}

impl SmallPrimitiveBlocks {
    /// With fewer primitives than this, the span method is faster.
    const MIN_PRIMITIVE_COUNT: u32 = 4;

    #[inline(always)]
    pub fn find_blocks<S: Simd, const EDGES: usize>(simd: S, equations: &EdgeEquations) -> Self {
        let side = equations.column_count.load(simd).max(equations.row_count.load(simd));
        let lanes = equations.active_mask & bitmask_from_mask(side.simd_le(WINDOW_SIZE as i32));
        if lanes != 0 && lanes & bitmask_from_mask(side.simd_gt(2)) == 0 {
            Self { lanes, windows: Self::test_window::<S, EDGES, 2>(simd, equations) }
        } else if lanes.count_ones() >= Self::MIN_PRIMITIVE_COUNT {
            Self { lanes, windows: Self::test_window::<S, EDGES, WINDOW_SIZE>(simd, equations) }
        } else {
            Self { lanes: 0, windows: Lanes::default() }
        }
    }

    #[inline(always)]
    fn test_window<S: Simd, const EDGES: usize, const SIDE: usize>(simd: S, equations: &EdgeEquations) -> Lanes<u32> {
        const STEP: u32 = BLOCK_SIZE.ilog2();
        let (column, row, zero) =
            (equations.first_column.load(simd), equations.first_row.load(simd), I32s::splat(simd, 0));
        let (mut row_starts, mut column_steps) = ([zero; EDGES], [zero; EDGES]);
        for (i, edges) in equations.edges[..EDGES].iter().enumerate() {
            column_steps[i] = edges.step_x.load(simd) << STEP;
            row_starts[i] =
                edges.trivial_reject.load(simd) + column_steps[i] * column + (edges.step_y.load(simd) << STEP) * row;
        }
        // The sign bit of each block is shifted in from the top.
        let mut outside = U32s::splat(simd, 0);
        for _ in 0..SIDE {
            let mut values = row_starts;
            for _ in 0..SIDE {
                let mut signs = zero;
                for i in 0..EDGES {
                    (signs, values[i]) = (signs | values[i], values[i] + column_steps[i]);
                }
                outside = outside >> 1 | signs.cast_unsigned() & 1 << 31;
            }
            outside >>= (WINDOW_SIZE - SIDE) as u32;
            for (start, edges) in row_starts.iter_mut().zip(&equations.edges) {
                *start += edges.step_y.load(simd) << STEP;
            }
        }
        let (columns, rows, mut within) =
            (equations.column_count.load(simd), equations.row_count.load(simd), [zero; 2]);
        for i in 0..SIDE {
            within[0] |= columns.simd_gt(i as i32).to_vector() & i32::from(FIRST_COLUMNS[i + 1]);
            within[1] |= rows.simd_gt(i as i32).to_vector() & i32::from(FIRST_ROWS[i + 1]);
        }
        let touched =
            !(outside >> (WINDOW_SIZE * (WINDOW_SIZE - SIDE)) as u32) & ((within[0] & within[1]) << 16).cast_unsigned();
        (touched | lane_indices(simd) << 8 | (row * BLOCKS_PER_ROW as i32 + column).cast_unsigned()).into()
    }

    #[inline(always)]
    pub fn append_blocks<S: Simd>(&self, simd: S, lanes: u16, list: &mut BlockList) {
        let (mut len, halves) = (list.len, bytemuck::cast_ref::<_, [[u16; 2]; LANES]>(&self.windows));
        for lane in iter_set_bits(lanes.into()) {
            let [first, touched] = halves[lane % LANES];
            len = list.push_window(len, u16x8::splat(simd, first), touched);
        }
        list.len = len;
    }
}
