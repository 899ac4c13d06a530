//! Coarse rasterization of a large primitive, with a lane for each row of blocks. Convexity gives each row one span.

use super::BlockList;
use crate::raster::edge_equations::EdgeEquations;
use crate::simd::prelude::*;
use crate::tile::{BLOCK_SIZE, BLOCKS_PER_ROW};
use bytemuck::Zeroable;

/// Computes where edges cross the rows of blocks.
#[derive(Zeroable)]
pub struct SpanFinder([EdgeCrossings; 4]);

/// One edge of each of 16 primitives.
#[derive(Zeroable)]
struct EdgeCrossings {
    /// Like the field of [`EdgeFunction`], but evaluated at the end of a row that is on the outer side of the edge.
    trivial_reject: Lanes<i32>,
    trivial_accept: Lanes<i32>,
    /// The factors from an edge value at that end to the number of blocks outside, on the left and on the right. One is
    /// zero.
    scales: [Lanes<f32>; 2],
}

impl SpanFinder {
    #[inline(always)]
    pub fn prepare_crossings<S: Simd, const EDGES: usize>(&mut self, simd: S, equations: &EdgeEquations) {
        for (crossings, edges) in self.0[..EDGES].iter_mut().zip(&equations.edges) {
            let per_block = edges.step_x.load(simd) << BLOCK_SIZE.ilog2();
            let (is_on_right, zero) = (per_block.simd_lt(0), F32s::splat(simd, 0.0));
            let to_outer_end = per_block.min(0) * (BLOCKS_PER_ROW as i32 - 1);
            // For a horizontal edge, a row is either completely outside or not at all.
            let scale = -1.0 / per_block.abs().to_float::<F32s<S>>().max(1.0 / 32.0);
            *crossings = EdgeCrossings {
                trivial_reject: (edges.trivial_reject.load(simd) + to_outer_end).into(),
                trivial_accept: (edges.trivial_accept.load(simd) + to_outer_end).into(),
                scales: [is_on_right.select(zero, scale).into(), is_on_right.select(scale, zero).into()],
            };
        }
    }

    /// Appends the blocks that the primitive in `lane` touches. Unless `SEPARATES_FULL`, all are listed as partial.
    #[inline(always)]
    pub fn append_blocks<S: Simd, const EDGES: usize, const SEPARATES_FULL: bool>(
        &self,
        simd: S,
        equations: &EdgeEquations,
        lane: usize,
        partial: &mut BlockList,
        full: &mut BlockList,
    ) {
        let lane = lane % LANES;
        let (left, bottom) = (equations.first_column[lane], equations.first_row[lane] as usize);
        let (right, rows) = (left + equations.column_count[lane], bottom..bottom + equations.row_count[lane] as usize);
        let [start, end] = self.compute_spans::<S, EDGES, false>(
            simd,
            equations,
            lane,
            [I32s::splat(simd, left), I32s::splat(simd, right)],
        );
        let row_bases = (lane_indices(simd) * BLOCKS_PER_ROW as u32 + (lane << 8) as u32).cast_signed();
        let (mut partial_len, mut full_len) = (partial.len, full.len);
        if SEPARATES_FULL {
            let [inner_start, inner_end] = self.compute_spans::<S, EDGES, true>(simd, equations, lane, [start, end]);
            let before = BlockSpans::new(row_bases, start, inner_start);
            let (inner, after) =
                (BlockSpans::new(row_bases, inner_start, inner_end), BlockSpans::new(row_bases, inner_end, end));
            for row in rows {
                partial_len = partial.push_span(simd, partial_len, before.get_span(row));
                full_len = full.push_span(simd, full_len, inner.get_span(row));
                partial_len = partial.push_span(simd, partial_len, after.get_span(row));
            }
        } else {
            let touched = BlockSpans::new(row_bases, start, end);
            for row in rows {
                partial_len = partial.push_span(simd, partial_len, touched.get_span(row));
            }
        }
        (partial.len, full.len) = (partial_len, full_len);
    }

    /// Narrows each row's span `start..end` to the blocks that may touch the primitive or, if `INNER`, to those that
    /// are certainly inside it.
    #[inline(always)]
    fn compute_spans<S: Simd, const EDGES: usize, const INNER: bool>(
        &self,
        simd: S,
        equations: &EdgeEquations,
        lane: usize,
        [start, end]: [I32s<S>; 2],
    ) -> [I32s<S>; 2] {
        const { assert!(BLOCKS_PER_ROW == LANES) };
        const SIDE: i32 = BLOCK_SIZE as i32;
        const COLUMN_COUNT: i32 = BLOCKS_PER_ROW as i32;
        // A conservative margin, much larger than the rounding error below.
        let margin = if INNER { 1.0 + 1e-5 } else { 1.0 - 1e-5 };
        let row_y = lane_indices(simd).cast_signed() * SIDE;
        // The number of blocks outside, from the left and from the right.
        let (mut on_left, mut on_right) = (F32s::splat(simd, 0.0), F32s::splat(simd, 0.0));
        for (crossings, edges) in self.0[..EDGES].iter().zip(&equations.edges) {
            let constant = if INNER { crossings.trivial_accept[lane] } else { crossings.trivial_reject[lane] };
            let at_outer_end = (row_y * edges.step_y[lane] + constant).to_float::<F32s<S>>();
            on_left = on_left.max(at_outer_end * crossings.scales[0][lane]);
            on_right = on_right.max(at_outer_end * crossings.scales[1][lane]);
        }
        let start = round_to_i32((on_left * margin).min(COLUMN_COUNT as f32).ceil()).max(start).min(end);
        [start, (COLUMN_COUNT - round_to_i32((on_right * margin).min(COLUMN_COUNT as f32).ceil())).min(end).max(start)]
    }
}

/// For each row of blocks, the argument of [`BlockList::push_span`].
struct BlockSpans(Lanes<i32>);

impl BlockSpans {
    #[inline(always)]
    fn new<S: Simd>(row_bases: I32s<S>, start: I32s<S>, end: I32s<S>) -> Self {
        Self((row_bases + start + ((end - start) << 16)).into())
    }

    #[inline(always)]
    fn get_span(&self, row: usize) -> [u16; 2] {
        bytemuck::cast_ref::<_, [[u16; 2]; LANES]>(&self.0)[row % LANES]
    }
}
