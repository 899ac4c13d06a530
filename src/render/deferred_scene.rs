//! A scene that is kept as binned commands, and computes the tiles or single texels of its depth plane on demand.

use super::command_batch::{CommandBatch, collect_bins};
use super::target::rasterize_depth_plane;
use crate::image::{DeferredContents, ImagePlane, ImageTile, Rect, TILE_SIZE, texel};
use crate::raster::{QueryScratch, TileOptions, TileScratch, TileTarget, TileTriangles, rasterize_tile};
use crate::simd::level;
use crate::simd::prelude::*;
use crate::sys::FloatMode;
use crate::threading::{ScratchSlot, with_scratch};
use crate::tile::{PixelCoordinates, TileCache};
use fearless_simd::dispatch;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

/// The cost of rasterizing an empty tile, and of each group of triangles in it. The unit is one triangle test of a query.
const TILE_COST: usize = 500;
const GROUP_COST: usize = 50;
/// A lookup with this many lanes in one tile predicts many more. Only a few groups are then cheaper to query.
const DENSE_LANE_COUNT: u32 = 10;
const MAX_DENSE_GROUP_COUNT: usize = 2;

pub struct DeferredScene {
    batches: Vec<CommandBatch>,
    stale_mask: u32,
    /// Allocated by the first read.
    cache: OnceLock<DeferredTileCache>,
}

struct DeferredTileCache {
    /// In row-major order.
    tiles: Vec<DeferredTile>,
    column_count: usize,
    rasterized_count: AtomicUsize,
}

#[derive(Default)]
struct DeferredTile {
    words: OnceLock<Box<[u32]>>,
    /// Set by the second query, or by the first if there are many triangles. `None` if the tile cannot be queried.
    triangles: OnceLock<Option<Box<TileTriangles>>>,
    query_cost: AtomicUsize,
}

struct LookupScratch {
    triangles: TileTriangles,
    setup: Box<QueryScratch>,
}

impl DeferredScene {
    /// `batches` must begin by clearing the bits `stale_mask`, and write no others.
    pub fn new(mut batches: Vec<CommandBatch>, stale_mask: u32) -> Self {
        batches.iter_mut().for_each(CommandBatch::reduce_to_depth);
        Self { batches, stale_mask, cache: OnceLock::new() }
    }

    pub fn into_batches(self) -> Vec<CommandBatch> {
        self.batches
    }

    #[inline]
    fn get_cache(&self, plane: &ImagePlane) -> &DeferredTileCache {
        self.cache.get_or_init(|| {
            let [column_count, row_count] = [plane.width(), plane.height()].map(|size| size.div_ceil(TILE_SIZE));
            DeferredTileCache {
                tiles: std::iter::repeat_with(DeferredTile::default).take(column_count * row_count).collect(),
                column_count,
                rasterized_count: AtomicUsize::new(0),
            }
        })
    }

    #[cold]
    fn rasterize_words(&self, plane: &ImagePlane, bounds: Rect) -> Box<[u32]> {
        // The scratch memory of ordinary rasterization may be in use by the lookup that needs this tile.
        thread_local!(static SCRATCH: ScratchSlot<TileScratch> = const { ScratchSlot::new(None) });
        let _mode = FloatMode::standard();
        let mut words = bytemuck::zeroed_slice_box(plane.layers() * TILE_SIZE * TILE_SIZE);
        let depth_stencil = &mut [TileCache::new(ImageTile::from_words(&mut words, bounds), Some(plane))];
        let (bins, options) = (
            collect_bins(&self.batches),
            TileOptions { stores_depth_stencil: true, bypasses_cache: false, may_compress_samples: false },
        );
        with_scratch(&SCRATCH, Box::default, |scratch| {
            let target = TileTarget { colors: &mut [], depth_stencil };
            dispatch!(level(), simd => rasterize_tile(simd, &bins, target, options, scratch, &mut Vec::new()));
        });
        self.get_cache(plane).rasterized_count.fetch_add(1, Relaxed);
        words
    }

    /// Sets up the triangles of the tile `bounds` in `scratch`. Returns `None` if it cannot be queried.
    #[simd]
    #[inline(never)]
    fn set_up_triangles<S: Simd>(
        &self,
        simd: S,
        bounds: Rect,
        max_group_count: usize,
        scratch: &mut LookupScratch,
    ) -> Option<()> {
        let bins = self.batches.iter().map(|batch| &batch.bins);
        let result = scratch.triangles.set_up_tile(simd, bins, bounds, max_group_count, &mut scratch.setup);
        result.filter(|()| self.stale_mask & texel::DEPTH != 0)
    }

    /// Computes the `lanes` of `pixels` in the tile `bounds`, unless rasterizing it is cheaper or necessary.
    #[inline(always)]
    fn query_tile<S: Simd>(
        &self,
        tile: &DeferredTile,
        bounds: Rect,
        pixels: PixelCoordinates<S>,
        lanes: u16,
        scratch: &mut LookupScratch,
    ) -> Option<U32s<S>> {
        let cost = tile.query_cost.load(Relaxed);
        let max_group_count = if lanes.count_ones() >= DENSE_LANE_COUNT { MAX_DENSE_GROUP_COUNT } else { usize::MAX };
        let triangles = match tile.triangles.get() {
            Some(triangles) => triangles.as_deref()?,
            None => {
                let result = self.set_up_triangles(pixels.x.simd, bounds, max_group_count, scratch);
                if cost > 0 || scratch.triangles.group_count() > MAX_DENSE_GROUP_COUNT {
                    let _ = tile.triangles.set(result.map(|()| Box::new(scratch.triangles.clone())));
                }
                result.map(|()| &scratch.triangles)?
            }
        };
        if triangles.group_count() > max_group_count || cost > TILE_COST + GROUP_COST * triangles.group_count() {
            return None;
        }
        let (words, tested_count) = triangles.compute_words(pixels, lanes);
        // A lost update only delays the rasterization.
        tile.query_cost.store(cost + tested_count + 1 + triangles.group_count() / 8, Relaxed);
        Some(words)
    }

    #[simd]
    #[inline(never)]
    fn fetch_words<S: Simd>(
        &self,
        simd: S,
        plane: &ImagePlane,
        [x, y]: [&Lanes<i32>; 2],
        scratch: &mut LookupScratch,
    ) -> Lanes<u32> {
        const SHIFT: u32 = TILE_SIZE.ilog2();
        const IN_TILE: i32 = TILE_SIZE as i32 - 1;
        let cache = self.get_cache(plane);
        let tile_indices = (y.load(simd) >> SHIFT) * cache.column_count as i32 + (x.load(simd) >> SHIFT);
        let pixels = PixelCoordinates { x: x.load(simd) & IN_TILE, y: y.load(simd) & IN_TILE };
        // Unused lanes point at the first texel.
        let mut remaining = bitmask_from_mask((x.load(simd) | y.load(simd)).simd_ne(0));
        let first_word = if remaining == u16::MAX { 0 } else { self.get_tile(plane, 0, 0)[0] };
        let (mut words, indices) = (U32s::splat(simd, first_word), Lanes::from(tile_indices));
        while remaining != 0 {
            let lane = remaining.trailing_zeros() as usize;
            let (x, y) = ((x[lane] & !IN_TILE) as usize, (y[lane] & !IN_TILE) as usize);
            let (tile, in_tile) = (&cache.tiles[indices[lane] as usize], tile_indices.simd_eq(indices[lane]));
            let (lanes, mut tile_words) = (bitmask_from_mask(in_tile), None);
            if tile.words.get().is_none() {
                tile_words = self.query_tile(tile, plane.get_tile_bounds(x, y), pixels, lanes, scratch);
            }
            let tile_words = match tile_words {
                Some(words) => words,
                None => gather(self.get_tile(plane, x, y), (pixels.y << SHIFT | pixels.x).cast_unsigned()),
            };
            (words, remaining) = (in_tile.select(tile_words, words), remaining & !lanes);
        }
        words.into()
    }
}

impl DeferredContents for DeferredScene {
    fn stale_mask(&self) -> u32 {
        self.stale_mask
    }

    #[inline]
    fn get_tile(&self, plane: &ImagePlane, x: usize, y: usize) -> &[u32] {
        let (cache, column, row) = (self.get_cache(plane), x / TILE_SIZE, y / TILE_SIZE);
        let rasterize = || self.rasterize_words(plane, plane.get_tile_bounds(column * TILE_SIZE, row * TILE_SIZE));
        cache.tiles[row * cache.column_count + column].words.get_or_init(rasterize)
    }

    fn fetch_depths(&self, plane: &ImagePlane, x: &Lanes<i32>, y: &Lanes<i32>) -> Lanes<u32> {
        thread_local!(static SCRATCH: ScratchSlot<LookupScratch> = const { ScratchSlot::new(None) });
        let create_scratch =
            || Box::new(LookupScratch { triangles: TileTriangles::default(), setup: bytemuck::zeroed_box() });
        with_scratch(
            &SCRATCH,
            create_scratch,
            |scratch| dispatch!(level(), simd => self.fetch_words(simd, plane, [x, y], scratch)),
        )
    }

    fn is_mostly_read(&self) -> bool {
        self.cache.get().is_some_and(|cache| 3 * cache.rasterized_count.load(Relaxed) > cache.tiles.len())
    }

    fn store_all(&self, plane: &mut ImagePlane) {
        let _mode = FloatMode::standard();
        rasterize_depth_plane(&collect_bins(&self.batches), plane);
    }
}
