//! Splits an image's memory into rectangles that different threads may write at once.
//!
//! `chunks_mut` does this for whole rows. Tiles interleave in memory, which requires a raw pointer.
#![allow(unsafe_code, reason = "disjoint views through a raw pointer")]

use super::Rect;
use fearless_simd::prelude::*;
use fearless_simd::u32x8;
use std::marker::PhantomData;

/// The memory layout of an image, and the size of the tiles to split it into.
#[derive(Clone, Copy)]
pub struct TileGrid {
    pub width: usize,
    pub height: usize,
    pub layers: usize,
    pub stride: usize,
    pub layer_stride: usize,
    pub top_down: bool,
    pub tile_width: usize,
    pub tile_height: usize,
    /// The tiles cover `start..end`, clipped to the image.
    pub start: [usize; 2],
    pub end: [usize; 2],
}

/// Iterates over the tiles of a grid in row-major order.
pub struct TileViews<'a> {
    memory: *mut u32,
    grid: TileGrid,
    x: usize,
    y: usize,
    borrow: PhantomData<&'a mut [u32]>,
}

/// A rectangle of an image, in all its layers.
pub struct TileView<'a> {
    pub x: usize,
    pub y: usize,
    origin: *mut u32,
    width: usize,
    height: usize,
    layers: usize,
    row_step: isize,
    layer_stride: usize,
    borrow: PhantomData<&'a mut [u32]>,
}

// SAFETY: like `&mut [u32]`, the iterator has exclusive access to the texels that it has not yet yielded.
unsafe impl Send for TileViews<'_> {}
// SAFETY: like `&mut [u32]`, the view has exclusive access to its texels.
unsafe impl Send for TileView<'_> {}

impl<'a> TileViews<'a> {
    pub fn new(memory: &'a mut [u32], grid: TileGrid) -> Self {
        assert!(grid.tile_width > 0 && grid.tile_height > 0 && grid.width <= grid.stride);
        assert!(grid.stride.saturating_mul(grid.height) <= grid.layer_stride);
        assert!(grid.layer_stride.saturating_mul(grid.layers) <= memory.len());
        Self { memory: memory.as_mut_ptr(), grid, x: grid.start[0], y: grid.start[1], borrow: PhantomData }
    }
}

impl<'a> Iterator for TileViews<'a> {
    type Item = TileView<'a>;

    fn next(&mut self) -> Option<TileView<'a>> {
        let Self { grid, x, y, .. } = *self;
        let (right, top) = (grid.width.min(grid.end[0]), grid.height.min(grid.end[1]));
        if x >= right || y >= top {
            return None;
        }
        let (width, height) = (grid.tile_width.min(right - x), grid.tile_height.min(top - y));
        (self.x, self.y) = if x + width < right { (x + width, y) } else { (grid.start[0], y + height) };
        let (row, direction) = if grid.top_down { (grid.height - 1 - y, -1) } else { (y, 1) };
        Some(TileView {
            x,
            y,
            origin: self.memory.wrapping_add(row * grid.stride + x),
            width,
            height,
            layers: grid.layers,
            row_step: direction * grid.stride as isize,
            layer_stride: grid.layer_stride,
            borrow: PhantomData,
        })
    }
}

impl<'a> TileView<'a> {
    /// A view of the pixels `bounds`, stored in `words` as layers of `size` × `size` words.
    pub fn from_words(words: &'a mut [u32], size: usize, bounds: Rect) -> Self {
        let (width, height, layer_stride) = (bounds.width(), bounds.height(), size * size);
        assert!(width <= size && height <= size);
        let (x, y, layers) = (bounds.x0 as usize, bounds.y0 as usize, words.len() / layer_stride);
        let (origin, row_step) = (words.as_mut_ptr(), size as isize);
        Self { x, y, origin, width, height, layers, row_step, layer_stride, borrow: PhantomData }
    }

    #[inline(always)]
    pub fn width(&self) -> usize {
        self.width
    }

    #[inline(always)]
    pub fn height(&self) -> usize {
        self.height
    }

    #[inline(always)]
    pub fn layers(&self) -> usize {
        self.layers
    }

    /// Returns row `y`, counted from the bottom of the tile.
    #[inline(always)]
    pub fn row(&self, layer: usize, y: usize) -> &[u32] {
        // SAFETY: see `get_row_pointer`.
        unsafe { std::slice::from_raw_parts(self.get_row_pointer(layer, y), self.width) }
    }

    #[inline(always)]
    pub fn row_mut(&mut self, layer: usize, y: usize) -> &mut [u32] {
        // SAFETY: see `get_row_pointer`.
        unsafe { std::slice::from_raw_parts_mut(self.get_row_pointer(layer, y), self.width) }
    }

    /// The rows of a layer, from the bottom up.
    #[inline(always)]
    pub fn rows_mut(&mut self, layer: usize) -> impl Iterator<Item = &mut [u32]> {
        let (first, width, row_step) = (self.get_row_pointer(layer, 0), self.width, self.row_step);
        // SAFETY: these equal `get_row_pointer`. Each is yielded once, for the duration of the borrow of `self`.
        (0..self.height as isize)
            .map(move |y| unsafe { std::slice::from_raw_parts_mut(first.wrapping_offset(y * row_step), width) })
    }

    /// Overwrites a layer of a tile that is at most `WIDTH` wide. `produce(y, i)` returns texels `8 * i..8 * i + 8`.
    ///
    /// `bypasses_cache` selects non-temporal stores, which are faster for images that exceed the cache.
    #[inline(always)]
    pub fn overwrite_layer<S: Simd, const WIDTH: usize>(
        &mut self,
        layer: usize,
        bypasses_cache: bool,
        produce: impl Fn(usize, usize) -> u32x8<S>,
    ) {
        let _fence = bypasses_cache.then(|| StoreFence);
        let is_aligned = ((self.get_row_pointer(layer, 0).addr() / 4) | self.row_step as usize).is_multiple_of(8);
        for y in 0..self.height {
            let row = self.row_mut(layer, y);
            let Some(full_row) = row.first_chunk_mut::<WIDTH>() else {
                for (i, texels) in row.chunks_mut(8).enumerate() {
                    texels.copy_from_slice(&produce(y, i).as_slice()[..texels.len()]);
                }
                continue;
            };
            for (i, texels) in full_row.as_chunks_mut().0.iter_mut().enumerate() {
                let value = produce(y, i);
                #[cfg(target_arch = "x86_64")]
                if bypasses_cache && is_aligned && value.simd.level().as_avx2().is_some() {
                    // SAFETY: the token proves that the CPU has AVX, every row starts at a multiple of 32 bytes, and
                    // `_fence` is dropped before any other access.
                    unsafe { std::arch::x86_64::_mm256_stream_si256(texels.as_mut_ptr().cast(), value.into()) };
                    continue;
                }
                value.store_array(texels);
            }
        }
    }

    /// Overwrites a layer with non-temporal stores. `generate` gets the x and y in the view of a chunk of a row. It
    /// either returns the words of the chunk, or fills the buffer with them.
    pub fn stream_layer<'b>(&mut self, layer: usize, generate: impl Fn(usize, usize, &mut [u32]) -> Option<&'b [u32]>) {
        const CHUNK_SIZE: usize = 512;
        let (mut buffer, _fence) = ([0; CHUNK_SIZE], StoreFence);
        for (y, row) in self.rows_mut(layer).enumerate() {
            for (index, out) in row.chunks_mut(CHUNK_SIZE).enumerate() {
                let buffer = &mut buffer[..out.len()];
                copy_non_temporal(generate(index * CHUNK_SIZE, y, buffer).unwrap_or(buffer), out);
            }
        }
    }

    /// This view has exclusive access to the `width` texels at the result: `TileViews::new` checked that all rows
    /// are within the memory and disjoint, and `TileViews::next` yields each tile once.
    #[inline(always)]
    fn get_row_pointer(&self, layer: usize, y: usize) -> *mut u32 {
        assert!(layer < self.layers && y < self.height);
        self.origin.wrapping_add(layer * self.layer_stride).wrapping_offset(y as isize * self.row_step)
    }
}

/// A [`StoreFence`] must be dropped before `destination` is accessed again.
#[cfg(target_arch = "x86_64")]
fn copy_non_temporal(source: &[u32], destination: &mut [u32]) {
    let (head, vectors, tail) = bytemuck::pod_align_to_mut(destination);
    let (source_head, source) = source.split_at(head.len());
    head.copy_from_slice(source_head);
    tail.copy_from_slice(&source[source.len() - tail.len()..]);
    for (vector, &words) in vectors.iter_mut().zip(source.as_chunks::<4>().0) {
        // SAFETY: every x86-64 CPU has the instruction, and the reference is aligned.
        unsafe { std::arch::x86_64::_mm_stream_si128(vector, bytemuck::cast(words)) };
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn copy_non_temporal(source: &[u32], destination: &mut [u32]) {
    destination.copy_from_slice(source);
}

/// Orders non-temporal stores before later accesses when it is dropped, also during unwinding.
struct StoreFence;

impl Drop for StoreFence {
    #[inline(always)]
    fn drop(&mut self) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 CPU has the instruction.
        unsafe {
            std::arch::x86_64::_mm_sfence()
        };
    }
}

#[test]
fn views_of_any_grid_cover_each_texel_once() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20 {
        let [width, height, layers, tile_width, tile_height] = [9, 9, 3, 5, 5].map(|max| random.usize(1..max));
        let (stride, top_down, start, end) = (width + random.usize(..3), random.bool(), [0; 2], [width, height]);
        let layer_stride = stride * height;
        let grid =
            TileGrid { width, height, layers, stride, layer_stride, top_down, tile_width, tile_height, start, end };
        let mut memory = vec![0; layer_stride * layers];
        std::thread::scope(|scope| {
            for mut view in TileViews::new(&mut memory, grid) {
                scope.spawn(move || {
                    (0..layers).for_each(|layer| view.rows_mut(layer).flatten().for_each(|texel| *texel += 1))
                });
            }
        });
        assert!(memory.iter().enumerate().all(|(index, &count)| count == u32::from(index % stride < width)));
    }
}
