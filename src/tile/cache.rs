//! The tile cache: converts between an image's rows and a [`TileBuffer`]'s blocks, as late and as rarely as possible.

use super::layout::{BLOCK_SIZE, BLOCKS_PER_ROW, BLOCKS_PER_TILE, RectMask, TileBuffer};
use crate::image::{FastClearState, ImagePlane, ImageTile, Rect, TILE_SIZE};
use crate::simd::prelude::*;
use fearless_simd::{u32x8, u64x4};

/// The prefetch distance. Rows are too far apart for the hardware prefetcher.
const PREFETCH_ROWS: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MaskedValue {
    pub value: u32,
    /// The bits of each word to write.
    pub mask: u32,
}

/// The state of one tile of one image plane while it is drawn. Every method must get the same `buffer`.
pub struct TileCache<'a> {
    tile: ImageTile<'a>,
    /// The plane that holds the current pixels of the tile, if its own does not.
    preserved_source: Option<&'a ImagePlane>,
    /// The bits that are known to be uniform. `is_pending` refers to the memory that the tile would be loaded from.
    fast_clear: FastClearState,
    /// The number of samples per pixel in the buffer: all of them, or 1 if the samples are compressed.
    sample_count: usize,
    is_loaded: bool,
    is_dirty: bool,
}

impl<'a> TileCache<'a> {
    #[inline]
    pub fn new(tile: ImageTile<'a>, preserved_source: Option<&'a ImagePlane>) -> Self {
        let fast_clear = match preserved_source {
            Some(plane) => plane.get_fast_clear(tile.texels.x, tile.texels.y, 0),
            None => tile.fast_clear.as_deref().copied().unwrap_or_default(),
        };
        Self {
            sample_count: tile.texels.layers(),
            tile,
            preserved_source,
            fast_clear,
            is_loaded: false,
            is_dirty: false,
        }
    }

    /// The pixels of the tile, in window coordinates.
    #[inline(always)]
    pub fn bounds(&self) -> Rect {
        let view = &self.tile.texels;
        Rect::new(view.x as i32, view.y as i32, view.width() as i32, view.height() as i32)
    }

    #[inline(always)]
    pub fn sample_count(&self) -> usize {
        self.sample_count
    }

    /// Whether [`Self::compress_samples`] is possible.
    #[inline(always)]
    pub fn can_compress_samples(&self) -> bool {
        !self.is_loaded && self.fast_clear.has_equal_samples()
    }

    /// Switches to storing only the first sample of each pixel, which then represents all samples.
    #[inline(always)]
    pub fn compress_samples(&mut self) {
        self.sample_count = 1;
    }

    /// Loads `buffer` if necessary, for reading and for writing the bits `written_mask`.
    #[inline(always)]
    pub fn prepare_access<S: Simd>(&mut self, simd: S, buffer: &mut TileBuffer, written_mask: u32) {
        if !self.is_loaded {
            self.load_tile(simd, buffer);
        }
        self.is_dirty |= written_mask != 0;
        self.fast_clear.invalidate_bits(written_mask);
    }

    /// Clears the part of the tile that is inside `bounds`. A whole tile is cleared without touching its pixels.
    #[simd]
    pub fn clear_rect<S: Simd>(&mut self, simd: S, buffer: &mut TileBuffer, clear: MaskedValue, bounds: Rect) {
        let (tile_bounds, pixels) = (self.bounds(), bounds.intersect(self.bounds()));
        if clear.mask == 0 || pixels.is_empty() {
            return;
        }
        if pixels == tile_bounds {
            self.fast_clear.record_clear(clear.mask, clear.value);
            if self.fast_clear.is_uniform() {
                // The drawn pixels are overwritten, and were never stored.
                self.fast_clear.is_pending |= self.is_dirty;
                (self.is_loaded, self.is_dirty) = (false, false);
            } else if self.is_loaded {
                self.apply_fast_clear(simd, buffer);
            }
            return;
        }
        let FastClearState { mask: known_mask, value, .. } = self.fast_clear;
        if known_mask & clear.mask == clear.mask && (value ^ clear.value) & clear.mask == 0 {
            return;
        }
        self.prepare_access(simd, buffer, clear.mask);
        let mask = RectMask::new(pixels.relative_to(tile_bounds));
        for (block_index, block) in buffer.0[..self.sample_count()].as_flattened_mut().iter_mut().enumerate() {
            let lanes = mask.get_block_mask(block_index);
            if lanes != 0 {
                let cleared = block.load(simd) & !clear.mask | clear.value & clear.mask;
                block.store_except(mask_from_bitmask(simd, !lanes), cleared);
            }
        }
    }

    #[simd]
    fn apply_fast_clear<S: Simd>(&self, simd: S, buffer: &mut TileBuffer) {
        let FastClearState { mask, value, .. } = self.fast_clear;
        let row_count = self.tile.texels.height().div_ceil(BLOCK_SIZE);
        for blocks in &mut buffer.0[..self.sample_count()] {
            let blocks = &mut blocks[..row_count * BLOCKS_PER_ROW];
            if self.fast_clear.is_uniform() {
                blocks.iter_mut().for_each(
                    #[inline(always)]
                    |block| block.store(U32s::splat(simd, value)),
                );
            } else {
                blocks.iter_mut().for_each(
                    #[inline(always)]
                    |block| block.store(block.load(simd) & !mask | value),
                );
            }
        }
    }

    #[simd]
    fn load_tile<S: Simd>(&mut self, simd: S, buffer: &mut TileBuffer) {
        self.is_loaded = true;
        let (texels, mut lower_copy, mut upper_copy) = (&self.tile.texels, [0; TILE_SIZE], [0; TILE_SIZE]);
        for layer in (0..self.sample_count).filter(|_| !self.fast_clear.is_uniform()) {
            let stored_layer = self.fast_clear.get_stored_layer(layer);
            let source_rows =
                self.preserved_source.map(|plane| plane.get_raw_rows(texels.x, stored_layer, texels.width()));
            for y in (0..texels.height()).step_by(2) {
                let row = |y: usize| {
                    let y = y.min(texels.height() - 1);
                    source_rows.as_ref().map_or_else(|| texels.row(stored_layer, y), |rows| rows(texels.y + y))
                };
                prefetch_row(row(y + PREFETCH_ROWS));
                prefetch_row(row(y + PREFETCH_ROWS + 1));
                let (lower, upper) = (pad_row(row(y), &mut lower_copy), pad_row(row(y + 1), &mut upper_copy));
                let blocks =
                    buffer.0[layer][y / BLOCK_SIZE * BLOCKS_PER_ROW..][..BLOCKS_PER_ROW].as_chunks_mut::<2>().0;
                for (([left, right], lower), upper) in
                    blocks.iter_mut().zip(lower.as_chunks().0).zip(upper.as_chunks().0)
                {
                    let (in_left, in_right) = load_pairs(simd, lower).interleave(load_pairs(simd, upper));
                    *get_half_mut(left, y) = in_left.bitcast::<u32x8<S>>().to_array();
                    *get_half_mut(right, y) = in_right.bitcast::<u32x8<S>>().to_array();
                }
            }
        }
        if self.fast_clear.is_pending || self.fast_clear.is_uniform() {
            self.apply_fast_clear(simd, buffer);
        }
    }

    /// Writes the tile to its image. `bypasses_cache` selects non-temporal stores.
    #[simd]
    pub fn write_back<S: Simd>(&mut self, simd: S, buffer: &mut TileBuffer, bypasses_cache: bool) {
        let is_preserved = self.preserved_source.is_some();
        let needs_store = self.is_dirty || is_preserved && !self.fast_clear.is_uniform();
        if needs_store {
            self.prepare_access(simd, buffer, 0);
        }
        let (tile, mut fast_clear) = (&mut self.tile, self.fast_clear);
        if needs_store {
            store_tile(simd, &buffer.0[..self.sample_count], tile, bypasses_cache);
            (fast_clear.is_pending, fast_clear.is_compressed) = (false, self.sample_count < tile.texels.layers());
        } else if is_preserved {
            fast_clear = tile.fast_clear.as_deref().copied().unwrap_or_default();
            fast_clear.record_clear(!0, self.fast_clear.value);
        }
        if fast_clear.is_pending && !tile.can_defer_clear {
            for layer in 0..tile.texels.layers() {
                if fast_clear.is_uniform() {
                    let value = u32x8::splat(simd, fast_clear.value);
                    tile.texels.overwrite_layer::<S, TILE_SIZE>(
                        layer,
                        bypasses_cache,
                        #[inline(always)]
                        |_, _| value,
                    );
                } else {
                    (0..tile.texels.height()).for_each(|y| fast_clear.apply_clear(tile.texels.row_mut(layer, y)));
                }
            }
            fast_clear.is_pending = false;
        }
        if let Some(stored) = &mut tile.fast_clear {
            **stored = fast_clear;
        }
    }
}

#[inline(always)]
fn store_tile<S: Simd>(simd: S, samples: &[[Lanes<u32>; BLOCKS_PER_TILE]], tile: &mut ImageTile, bypasses_cache: bool) {
    for (layer, blocks) in samples.iter().enumerate() {
        let rows = blocks.as_chunks::<BLOCKS_PER_ROW>().0;
        tile.texels.overwrite_layer::<S, TILE_SIZE>(
            layer,
            bypasses_cache,
            #[inline(always)]
            |y, i| {
                let blocks = &rows[y / BLOCK_SIZE];
                let (left, right) = (
                    load_pairs(simd, get_block_half(&blocks[2 * i], y)),
                    load_pairs(simd, get_block_half(&blocks[2 * i + 1], y)),
                );
                if y.is_multiple_of(2) { left.unzip_low(right) } else { left.unzip_high(right) }.bitcast()
            },
        );
    }
}

#[inline(always)]
fn prefetch_row(row: &[u32]) {
    (0..TILE_SIZE / LANES).for_each(|line| prefetch(row, line * LANES));
}

/// Returns `row`, or a copy padded to the tile width if the image ends inside the tile.
#[inline(always)]
fn pad_row<'a>(row: &'a [u32], copy: &'a mut [u32; TILE_SIZE]) -> &'a [u32; TILE_SIZE] {
    row.first_chunk().unwrap_or_else(|| {
        copy[..row.len()].copy_from_slice(row);
        copy
    })
}

/// Horizontally adjacent pairs of texels stay adjacent in a block.
#[inline(always)]
fn load_pairs<S: Simd>(simd: S, texels: &[u32; 8]) -> u64x4<S> {
    u32x8::load_array_ref(simd, texels).bitcast()
}

/// The two quads of `block` that contain row `y`.
#[inline(always)]
fn get_block_half(block: &Lanes<u32>, y: usize) -> &[u32; 8] {
    &block.as_chunks().0[y / 2 % 2]
}

#[inline(always)]
fn get_half_mut(block: &mut Lanes<u32>, y: usize) -> &mut [u32; 8] {
    &mut block.as_chunks_mut().0[y / 2 % 2]
}
