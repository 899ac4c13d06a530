//! Block traversal: finds the blocks of the primitives that have been set up, and runs coverage and the early depth test.

use super::{SetupBatch, SetupSummary};
use crate::fragment::TilePrimitives;
use crate::fragment::depth_stencil::mode;
use crate::fragment::sample_mask::apply_sample_masks;
use crate::raster::blocks::{BlockList, MAX_SMALL_BLOCK_COUNT, SmallPrimitiveBlocks};
use crate::raster::coverage::SetupResults;
use crate::raster::draw_state::TileDrawState;
use crate::raster::tile_rasterizer::TileRasterizer;
use crate::simd::prelude::*;
use crate::tile::{FragmentBlock, RectMask, SAMPLE_COUNT};

/// Primitives with at most this many blocks miss most of their samples, which a separate depth test can skip.
const MAX_SPARSE_BLOCK_COUNT: i32 = 9;

/// Clears mask bits of fragments before the depth test. The last argument is the index of the batch's first primitive.
pub type MaskCallback<'a> = &'a dyn Fn(&mut [FragmentBlock], &TilePrimitives, usize);

impl SetupBatch {
    /// Rasterizes the primitives, and queues the fragments that pass the early tests.
    #[simd]
    #[inline(never)]
    pub(super) fn rasterize_primitives<S: Simd, const EDGES: usize>(
        &mut self,
        simd: S,
        rasterizer: &mut TileRasterizer,
        draw_state: &TileDrawState,
        summary: SetupSummary,
        mask_callback: Option<MaskCallback>,
    ) {
        let Self { primitives, rows, partial_blocks, full_blocks, .. } = self;
        let block_counts = primitives.equations.column_count.load(simd) * primitives.equations.row_count.load(simd);
        let is_sparse = rasterizer.is_multisampled
            && primitives.equations.active_mask & bitmask_from_mask(block_counts.simd_gt(MAX_SPARSE_BLOCK_COUNT)) == 0;
        let is_fused =
            draw_state.is_fused && mask_callback.is_none() && summary.unaligned_bounds.is_none() && !is_sparse;
        if !is_fused || draw_state.raster.fragment.needs_depth_planes() {
            primitives.load_depths(simd).scatter(&mut rasterizer.primitives.depths[summary.first..], 1);
        }
        let (equations, block_rasterizer) = (
            &primitives.equations,
            BlockRasterizer::<EDGES> { primitives, draw_state, summary, mask_callback, is_fused },
        );
        let large = bitmask_from_mask(block_counts.simd_gt(MAX_SMALL_BLOCK_COUNT));
        let small_primitives = SmallPrimitiveBlocks::find_blocks::<S, EDGES>(simd, equations);
        if equations.active_mask != small_primitives.lanes {
            rows.prepare_crossings::<S, EDGES>(simd, equations);
        }
        (partial_blocks.len, full_blocks.len) = (0, 0);
        let mut remaining = equations.active_mask;
        while remaining != 0 {
            // Preserves primitive order: first the small primitives that precede the next large one.
            let others = remaining & !small_primitives.lanes;
            small_primitives.append_blocks(simd, remaining & others.wrapping_sub(1) & !others, partial_blocks);
            if others == 0 {
                break;
            }
            let lane = others.trailing_zeros() as usize;
            remaining &= !1 << lane;
            if large >> lane & 1 == 0 {
                rows.append_blocks::<S, EDGES, false>(simd, equations, lane, partial_blocks, full_blocks);
            } else {
                block_rasterizer.rasterize_blocks::<S, true>(simd, rasterizer, partial_blocks);
                rows.append_blocks::<S, EDGES, true>(simd, equations, lane, partial_blocks, full_blocks);
                block_rasterizer.rasterize_blocks::<S, false>(simd, rasterizer, full_blocks);
            }
        }
        block_rasterizer.rasterize_blocks::<S, true>(simd, rasterizer, partial_blocks);
    }
}

#[derive(Clone, Copy)]
struct BlockRasterizer<'a, const EDGES: usize> {
    primitives: &'a SetupResults,
    draw_state: &'a TileDrawState<'a>,
    summary: SetupSummary,
    mask_callback: Option<MaskCallback<'a>>,
    /// The depth and stencil tests run in the coverage loop.
    is_fused: bool,
}

impl<const EDGES: usize> BlockRasterizer<'_, EDGES> {
    /// Computes the coverage of `blocks`, runs the early tests, queues the fragments that pass, and empties `blocks`.
    #[inline(always)]
    fn rasterize_blocks<S: Simd, const ARE_PARTIAL: bool>(
        &self,
        simd: S,
        rasterizer: &mut TileRasterizer,
        blocks: &mut BlockList,
    ) {
        if blocks.len == 0 {
            return;
        }
        let Self {
            primitives,
            draw_state,
            summary: SetupSummary { first, interpolation_mode, may_occlude, unaligned_bounds },
            mask_callback,
            is_fused,
        } = *self;
        let is_multisampled = rasterizer.is_multisampled;
        let (start, mut stage) = rasterizer.begin_coverage(simd, draw_state);
        macro_rules! cover {
            ($mode:expr, $samples:expr) => {
                if ARE_PARTIAL {
                    stage.cover_partial_blocks::<S, EDGES, { $mode }, { $samples }>(simd, primitives, blocks)
                } else {
                    stage.cover_full_blocks::<S, { $mode }, { $samples }>(simd, primitives, blocks)
                }
            };
        }
        match (if is_fused { draw_state.test.mode } else { mode::NONE }, is_multisampled) {
            (mode::READ_DEPTH, false) => cover!(mode::READ_DEPTH, 1),
            (mode::WRITE_DEPTH, false) => cover!(mode::WRITE_DEPTH, 1),
            (mode::ANY, false) => cover!(mode::ANY, 1),
            (_, false) => cover!(mode::NONE, 1),
            (mode::READ_DEPTH, true) => cover!(mode::READ_DEPTH, SAMPLE_COUNT),
            (mode::WRITE_DEPTH, true) => cover!(mode::WRITE_DEPTH, SAMPLE_COUNT),
            (mode::ANY, true) => cover!(mode::ANY, SAMPLE_COUNT),
            (_, true) => cover!(mode::NONE, SAMPLE_COUNT),
        }
        blocks.len = 0;
        if !is_fused {
            rasterizer.test_queued_fragments(
                simd,
                draw_state,
                start,
                #[inline(always)]
                |covered, primitives| {
                    if let Some(bounds) = unaligned_bounds.map(RectMask::new) {
                        covered
                            .iter_mut()
                            .for_each(|fragment| fragment.mask &= bounds.get_block_mask(fragment.block()));
                    }
                    mask_callback.inspect(|apply_mask| apply_mask(covered, primitives, first));
                    apply_sample_masks(&draw_state.raster.fragment.state, interpolation_mode, covered);
                },
            );
        }
        rasterizer.end_coverage(simd, draw_state, start, may_occlude);
    }
}
