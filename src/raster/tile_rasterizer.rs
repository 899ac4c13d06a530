//! The state of one thread while it rasterizes one tile.
//!
//! Coverage and the early depth test run first, and queue the fragments that pass. Shading is deferred until the queue
//! is full or the tile is finished, so that hidden surface removal can drop the fragments that later ones occlude.

use super::command::ClearCommand;
use super::coverage::{CoverageStage, FragmentQueue};
use super::draw_state::TileDrawState;
use super::hidden_surface::cull_occluded_fragments;
use crate::fragment::depth_stencil::{DepthStencilBuffers, DepthStencilTest, count_samples};
use crate::fragment::{InterpolationMode, PrimitiveRun, ShadingBatch, TileBuffers, TilePrimitives};
use crate::image::Rect;
use crate::simd::prelude::*;
use crate::sys::counters::FRAGMENTS;
use crate::sys::settings::has_fast_paths;
use crate::tile::{FragmentBlock, SAMPLE_COUNT, TileBuffer, TileCache};
use bytemuck::Zeroable;

/// Fragments with a late depth test are shaded once this many blocks are queued: until then they occlude nothing.
const LATE_TEST_BATCH_SIZE: usize = 24;

/// The planes of one tile of the render target.
pub struct TileTarget<'a, 'image> {
    /// The planes of all color attachments, in order.
    pub colors: &'a mut [TileCache<'image>],
    /// None, one, or the depth plane and a separate stencil plane.
    pub depth_stencil: &'a mut [TileCache<'image>],
}

pub struct TileRasterizer<'a, 'scratch, 'image> {
    /// The pixels of the tile, in window coordinates.
    pub pixels: Rect,
    pub is_multisampled: bool,
    pub primitives: &'scratch mut TilePrimitives,
    target: TileTarget<'scratch, 'image>,
    options: TileOptions,
    color_buffers: &'scratch mut [TileBuffer],
    depth_stencil_buffers: &'scratch mut DepthStencilBuffers,
    fragments: &'scratch mut FragmentQueue,
    runs: &'scratch mut Vec<PrimitiveRun<'a>>,
    batch: &'scratch mut ShadingBatch,
    /// The number of blocks at the end of `fragments` that await a late depth test.
    late_test_count: usize,
    /// No block in `fragments` from this index on is an occluder.
    occluder_end: usize,
}

/// The fixed-size scratch memory of a [`TileRasterizer`].
#[derive(Zeroable)]
pub struct RasterizerScratch {
    depth_stencil_buffers: DepthStencilBuffers,
    fragments: FragmentQueue,
    primitives: TilePrimitives,
    batch: ShadingBatch,
}

impl<'a, 'scratch, 'image> TileRasterizer<'a, 'scratch, 'image> {
    /// `color_buffers` has one buffer for each color plane of `target`. Returns `None` if `target` has no planes.
    #[inline(always)]
    pub fn new(
        target: TileTarget<'scratch, 'image>,
        options: TileOptions,
        color_buffers: &'scratch mut [TileBuffer],
        RasterizerScratch { depth_stencil_buffers, fragments, primitives, batch }: &'scratch mut RasterizerScratch,
        runs: &'scratch mut Vec<PrimitiveRun<'a>>,
    ) -> Option<Self> {
        let first = target.colors.first().or(target.depth_stencil.first())?;
        let (pixels, is_multisampled) = (first.bounds(), first.sample_count() > 1);
        let mut rasterizer = Self {
            pixels,
            is_multisampled,
            primitives,
            target,
            options,
            color_buffers,
            depth_stencil_buffers,
            fragments,
            runs,
            batch,
            late_test_count: 0,
            occluder_end: 0,
        };
        rasterizer.discard_fragments();
        rasterizer.try_compress_samples();
        Some(rasterizer)
    }

    #[inline(always)]
    fn try_compress_samples(&mut self) {
        let TileTarget { colors, depth_stencil } = &mut self.target;
        let is_permitted = self.is_multisampled && self.options.may_compress_samples && self.fragments.len == 0;
        if is_permitted && colors.iter().chain(&**depth_stencil).all(TileCache::can_compress_samples) {
            colors.iter_mut().chain(&mut **depth_stencil).for_each(TileCache::compress_samples);
            self.is_multisampled = false;
        }
    }

    /// Reserves a whole vector of primitives, of which `count` are used. Returns the index of the first.
    #[inline(always)]
    pub fn reserve_primitives<S: Simd>(
        &mut self,
        simd: S,
        draw_state: &TileDrawState<'a>,
        mode: InterpolationMode,
        has_coverage: bool,
        count: usize,
    ) -> usize {
        let (derived, vertex_data) = (&draw_state.raster.fragment, draw_state.vertex_data);
        let continues = |last: &PrimitiveRun| {
            std::ptr::eq(last.derived, derived) && (last.mode, last.has_coverage) == (mode, has_coverage)
        };
        if self.primitives.len + LANES > TilePrimitives::CAPACITY {
            self.flush_fragments(simd);
        }
        if !self.runs.last().is_some_and(continues) {
            if self.late_test_count > 0 {
                // Subsequent fragments are tested against the depths that the queued fragments write.
                self.flush_fragments(simd);
            }
            let first_primitive = self.primitives.len as u16;
            self.runs.push(PrimitiveRun { derived, vertex_data, mode, has_coverage, first_primitive });
        }
        self.primitives.len += count;
        self.primitives.len - count
    }

    #[inline(always)]
    fn prepare_depth_stencil<S: Simd>(&mut self, simd: S, accesses: [Option<u32>; 2]) {
        let planes = self.target.depth_stencil.iter_mut().zip(&mut *self.depth_stencil_buffers);
        for ((cache, buffer), access) in planes.zip(accesses) {
            if let Some(written_mask) = access {
                cache.prepare_access(simd, buffer, written_mask);
            }
        }
    }

    /// Prepares to queue the fragments of one block list. Returns the index of the first, and the stage that adds them.
    #[inline(always)]
    pub fn begin_coverage<'b, S: Simd>(
        &'b mut self,
        simd: S,
        draw_state: &'b TileDrawState,
    ) -> (usize, CoverageStage<'b>) {
        if self.fragments.len >= FragmentQueue::FLUSH_THRESHOLD {
            self.shade_queued_fragments(simd);
        }
        self.prepare_depth_stencil(simd, draw_state.plane_accesses);
        let stage =
            CoverageStage { test: &draw_state.test, buffers: self.depth_stencil_buffers, queue: self.fragments };
        (stage.queue.len, stage)
    }

    /// Calls `apply_masks` on the fragments from index `start` on, and then runs the early tests that were not fused
    /// with coverage.
    #[inline(always)]
    pub fn test_queued_fragments<S: Simd>(
        &mut self,
        simd: S,
        draw_state: &TileDrawState,
        start: usize,
        apply_masks: impl FnOnce(&mut [FragmentBlock], &TilePrimitives),
    ) {
        let (covered, derived) = (self.fragments.slice_from(start), &draw_state.raster.fragment);
        apply_masks(covered, self.primitives);
        self.fragments.len = start
            + draw_state.test.test_blocks(simd, derived, covered, self.primitives, None, self.depth_stencil_buffers);
    }

    /// Commits the fragments from index `start` on, which have passed the early tests.
    #[inline(always)]
    pub fn end_coverage<S: Simd>(&mut self, simd: S, draw_state: &TileDrawState, start: usize, may_occlude: bool) {
        let derived = &draw_state.raster.fragment;
        if derived.late_depth_test {
            self.late_test_count += self.fragments.len - start;
            if self.late_test_count >= LATE_TEST_BATCH_SIZE * if self.is_multisampled { SAMPLE_COUNT } else { 1 } {
                self.shade_queued_fragments(simd);
            }
            return;
        }
        count_samples(&derived.state, self.fragments.slice_from(start));
        if !derived.writes_color {
            self.fragments.len = start;
        } else if may_occlude && has_fast_paths() {
            self.occluder_end = self.fragments.len;
        }
    }

    #[simd]
    #[inline(never)]
    fn shade_queued_fragments<S: Simd>(&mut self, simd: S) {
        if let Some(run) = self.runs.last().filter(|_| self.late_test_count > 0) {
            self.prepare_depth_stencil(simd, DepthStencilTest::from_state(run.derived).get_plane_accesses());
        }
        FRAGMENTS.add(|| self.fragments.slice_from(0).iter().map(|fragment| fragment.mask.count_ones() as usize).sum());
        let mut visible = cull_occluded_fragments(self.fragments.slice_from(0), self.occluder_end);
        if !visible.is_empty() {
            for (cache, buffer) in self.target.colors.iter_mut().zip(&mut *self.color_buffers) {
                cache.prepare_access(simd, buffer, !0);
            }
            let mut buffers = TileBuffers {
                color: self.color_buffers,
                depth_stencil: self.depth_stencil_buffers,
                is_multisampled: self.is_multisampled,
                origin: glam::IVec2::new(self.pixels.x0, self.pixels.y0),
            };
            let mut runs = &self.runs[..];
            while let Some(first) = visible.first() {
                runs = &runs[runs.partition_point(|run| run.first_primitive <= first.primitive) - 1..];
                let count = runs.get(1).map_or(visible.len(), |next| {
                    visible.partition_point(|fragment| fragment.primitive < next.first_primitive)
                });
                let (fragments, rest) = visible.split_at_mut(count);
                if runs[0].derived.shader.is_some() {
                    self.batch.run_fragment_shader(simd, &runs[0], fragments, self.primitives, &mut buffers);
                } else {
                    self.batch.shade_fragments(simd, &runs[0], fragments, self.primitives, &mut buffers);
                }
                visible = rest;
            }
        }
        (self.fragments.len, self.late_test_count, self.occluder_end) = (0, 0, 0);
    }

    /// Shades all queued fragments, and releases their primitives.
    #[inline(always)]
    fn flush_fragments<S: Simd>(&mut self, simd: S) {
        if self.fragments.len > 0 {
            self.shade_queued_fragments(simd);
        }
        self.discard_fragments();
    }

    #[inline(always)]
    fn discard_fragments(&mut self) {
        (self.fragments.len, self.primitives.len, self.late_test_count, self.occluder_end) = (0, 0, 0, 0);
        self.runs.clear();
    }

    #[simd]
    pub fn apply_clear<S: Simd>(&mut self, simd: S, clear: &ClearCommand) {
        let colors = || clear.colors.iter().zip(&*self.target.colors);
        if self.late_test_count > 0 {
            self.flush_fragments(simd);
        } else if colors().any(|(color, _)| color.mask != 0) {
            let overwrites_all =
                colors().all(|(color, cache)| color.mask == !0 && clear.bounds.contains(cache.bounds()));
            if overwrites_all { self.discard_fragments() } else { self.flush_fragments(simd) }
        }
        let colors = self.target.colors.iter_mut().zip(&mut *self.color_buffers).zip(&clear.colors);
        let depth_stencil = self.target.depth_stencil.iter_mut().zip(&mut *self.depth_stencil_buffers);
        for ((cache, buffer), &value) in colors.chain(depth_stencil.zip(&clear.depth_stencil)) {
            cache.clear_rect(simd, buffer, value, clear.bounds);
        }
        self.try_compress_samples();
    }

    /// Shades the remaining fragments, and writes the tile to its images.
    #[inline(always)]
    pub fn finish_tile<S: Simd>(mut self, simd: S) {
        let options = self.options;
        self.flush_fragments(simd);
        for (cache, buffer) in self.target.colors.iter_mut().zip(self.color_buffers) {
            cache.write_back(simd, buffer, options.bypasses_cache);
        }
        for (cache, buffer) in self.target.depth_stencil.iter_mut().zip(self.depth_stencil_buffers) {
            if options.stores_depth_stencil {
                cache.write_back(simd, buffer, options.bypasses_cache);
            }
        }
    }
}

#[derive(Clone, Copy)]
pub struct TileOptions {
    /// If false, the depth and stencil are used for drawing, but their images are left unchanged.
    pub stores_depth_stencil: bool,
    /// Selects non-temporal stores, for more tiles than the cache holds.
    pub bypasses_cache: bool,
    /// No command distinguishes the samples of a pixel, so a tile whose samples are equal can store only one.
    pub may_compress_samples: bool,
}
