//! Fine rasterization: computes the coverage of blocks, fused with the early depth test (early Z).
//!
//! The partially covered blocks of many primitives are collected in one list and tested per pixel in one loop, with no
//! branch that depends on a primitive.

use super::blocks::BlockList;
use super::edge_equations::EdgeEquations;
use crate::fragment::PrimitiveHeader;
use crate::fragment::depth_stencil::{DepthStencilBuffers, DepthStencilTest};
use crate::simd::prelude::*;
use crate::tile::{
    BLOCKS_PER_ROW, BLOCKS_PER_TILE, FragmentBlock, PixelCenters, PixelCoordinates, PlaneEquation, SAMPLE_COUNT,
    SUBPIXELS,
};
use bytemuck::Zeroable;

/// The fragments of a tile that are queued for shading.
#[derive(Zeroable)]
pub struct FragmentQueue {
    items: [FragmentBlock; FragmentQueue::CAPACITY],
    pub len: usize,
}

impl FragmentQueue {
    const CAPACITY: usize = 8192;
    /// Below this length, the fragments of any [`BlockList`] fit.
    pub const FLUSH_THRESHOLD: usize = Self::CAPACITY - BlockList::CAPACITY * SAMPLE_COUNT;

    #[inline(always)]
    pub fn slice_from(&mut self, start: usize) -> &mut [FragmentBlock] {
        &mut self.items[start..self.len]
    }
}

/// The set-up results of 16 primitives, as a structure of arrays indexed by lane.
#[derive(Zeroable)]
pub struct SetupResults {
    pub equations: EdgeEquations,
    pub headers: [PrimitiveHeader; LANES],
    /// The coefficients of the depth [`PlaneEquation`].
    depths: [Lanes<f32>; 3],
    /// For each sample, its depth minus the depth at the pixel center. Set only for a multisampled buffer.
    sample_deltas: [Lanes<f32>; SAMPLE_COUNT],
    /// The high 32 bits of each primitive's [`FragmentBlock`]s.
    tags: Lanes<u32>,
}

impl SetupResults {
    /// `first` is the index of the first lane's primitive. The lanes in `occluder_mask` are opaque.
    #[inline(always)]
    pub fn set_depths<S: Simd>(
        &mut self,
        [ddx, ddy, at_origin]: [F32s<S>; 3],
        sample_offsets: &[[i32; 2]],
        first: usize,
        occluder_mask: u16,
    ) {
        self.depths = [ddx.into(), ddy.into(), at_origin.into()];
        for (deltas, &[x, y]) in self.sample_deltas.iter_mut().zip(sample_offsets).filter(|_| sample_offsets.len() > 1)
        {
            // Selecting keeps an infinite gradient from giving NaN where multisampling is off.
            let delta = ddx * (x as f32 / SUBPIXELS as f32) + ddy * (y as f32 / SUBPIXELS as f32);
            deltas.store(if [x, y] == [0; 2] { F32s::splat(ddx.simd, 0.0) } else { delta });
        }
        let occludes = mask_from_bitmask(ddx.simd, occluder_mask).to_vector().cast_unsigned() << 24;
        self.tags.store((lane_indices(ddx.simd) + first as u32) | occludes);
    }

    #[inline(always)]
    pub fn load_depths<S: Simd>(&self, simd: S) -> Vector4<S> {
        let [ddx, ddy, at_origin] = &self.depths;
        Vector4([ddx.load(simd), ddy.load(simd), at_origin.load(simd), F32s::splat(simd, 0.0)])
    }

    #[inline(always)]
    fn get_primitive(&self, lane: usize) -> CoveragePrimitive {
        let [ddx, ddy, at_origin] = &self.depths;
        let depth = PlaneEquation { ddx: ddx[lane], ddy: ddy[lane], at_origin: at_origin[lane], padding: 0.0 };
        let [first, second, third, fourth] = &self.sample_deltas;
        let sample_deltas = [first[lane], second[lane], third[lane], fourth[lane]];
        CoveragePrimitive { depth, sample_deltas, is_back: self.headers[lane].is_back(), tag: self.tags[lane] }
    }
}

/// The values of one primitive that a [`FragmentWriter`] needs.
struct CoveragePrimitive {
    depth: PlaneEquation,
    sample_deltas: [f32; SAMPLE_COUNT],
    is_back: bool,
    tag: u32,
}

/// Computes coverage, runs the early depth test, and queues the fragments that pass.
pub struct CoverageStage<'a> {
    pub test: &'a DepthStencilTest<'a>,
    pub buffers: &'a mut DepthStencilBuffers,
    pub queue: &'a mut FragmentQueue,
}

impl CoverageStage<'_> {
    #[inline(always)]
    fn create_writer(&mut self) -> FragmentWriter<'_> {
        FragmentWriter { test: *self.test, len: self.queue.len, buffers: self.buffers, queue: self.queue }
    }

    /// Tests `N` samples of each pixel of `blocks` against `EDGES` edges and the depth buffer, and queues those that
    /// pass.
    #[inline(always)]
    pub fn cover_partial_blocks<S: Simd, const EDGES: usize, const MODE: u8, const N: usize>(
        &mut self,
        simd: S,
        primitives: &SetupResults,
        blocks: &BlockList,
    ) {
        if primitives.equations.has_short_edges {
            self.cover_specialized_blocks::<S, EDGES, MODE, N, true>(simd, primitives, blocks);
        } else {
            self.cover_specialized_blocks::<S, EDGES, MODE, N, false>(simd, primitives, blocks);
        }
    }

    #[simd]
    fn cover_specialized_blocks<S: Simd, const EDGES: usize, const MODE: u8, const N: usize, const SHORT: bool>(
        &mut self,
        simd: S,
        primitives: &SetupResults,
        blocks: &BlockList,
    ) {
        let mut writer = self.create_writer();
        for &[block, lane] in blocks.items() {
            let (block, lane) = (usize::from(block), usize::from(lane) % LANES);
            let pixels = PixelCoordinates::from_block::<SHORT>(simd, block);
            for sample in 0..N {
                let mut signs = I32s::splat(simd, 0);
                for edges in &primitives.equations.edges[..EDGES] {
                    signs |= if SHORT {
                        edges.evaluate_paired(pixels, sample, lane)
                    } else {
                        edges.evaluate_sample(pixels, sample, lane)
                    };
                }
                writer.test_block::<MODE, N, S>(&primitives.get_primitive(lane), block, sample, signs.simd_ge(0));
            }
        }
        writer.commit_length();
    }

    /// Like [`Self::cover_partial_blocks`], for fully covered blocks of one primitive.
    #[simd]
    pub fn cover_full_blocks<S: Simd, const MODE: u8, const N: usize>(
        &mut self,
        simd: S,
        primitives: &SetupResults,
        blocks: &BlockList,
    ) {
        let Some(&[_, lane]) = blocks.items().first() else { return };
        let (primitive, mut writer) = (primitives.get_primitive(usize::from(lane) % LANES), self.create_writer());
        for &[block, _] in blocks.items() {
            for sample in 0..N {
                writer.test_block::<MODE, N, S>(&primitive, block.into(), sample, Mask::splat(simd, true));
            }
        }
        writer.commit_length();
    }
}

/// A copy of a [`CoverageStage`] that a loop can keep in registers.
struct FragmentWriter<'a> {
    test: DepthStencilTest<'a>,
    len: usize,
    buffers: &'a mut DepthStencilBuffers,
    queue: &'a mut FragmentQueue,
}

impl FragmentWriter<'_> {
    /// Depth-tests the `covered` pixels of a block and queues those that pass, without branching on the result.
    #[inline(always)]
    fn test_block<const MODE: u8, const N: usize, S: Simd>(
        &mut self,
        primitive: &CoveragePrimitive,
        block: usize,
        sample: usize,
        covered: Mask<S>,
    ) {
        let block_index = sample * BLOCKS_PER_TILE + block;
        let mut depth =
            PixelCenters::new(covered.token(), block, block / BLOCKS_PER_ROW).evaluate_plane(&primitive.depth);
        if N > 1 {
            depth += primitive.sample_deltas[sample];
        }
        let depth = self.test.encode_depths::<MODE, S>(depth);
        let lanes = bitmask_from_mask(self.test.run_test::<MODE, S>(
            depth,
            covered,
            primitive.is_back,
            self.buffers,
            block_index,
        ));
        self.queue.items[self.len % FragmentQueue::CAPACITY] = FragmentBlock::from_word(
            u64::from(primitive.tag) << 32
                | (block_index as u64) << FragmentBlock::BLOCK_INDEX_SHIFT
                | u64::from(lanes),
        );
        self.len += usize::from(lanes != 0);
    }

    #[inline(always)]
    fn commit_length(self) {
        self.queue.len = self.len;
    }
}
