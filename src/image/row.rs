//! Rows of texels in any format, and loops over rows that the compiler vectorizes.

use super::{BaseInternalFormat, ColorFormat, MAX_PLANE_COUNT, TexelFormat, TexelWords};
use crate::simd::{self, prelude::*};
use arrayvec::ArrayVec;
use fearless_simd::dispatch;
use glam::Vec4;
use std::ops::Range;

/// The maximum length of a row in a [`RowBuffer`].
pub const ROW_CHUNK_SIZE: usize = 256;
/// The maximum length of each of four rows in a [`RowBuffer`].
pub const QUAD_CHUNK_SIZE: usize = ROW_CHUNK_SIZE / 4;

/// Consecutive texels, as a slice of words for each plane. The slices of absent planes are empty.
#[derive(Default)]
pub struct TexelRow<'a>(pub [&'a mut [u32]; MAX_PLANE_COUNT]);

impl<'a> TexelRow<'a> {
    /// Creates a row of a format with one plane.
    #[inline]
    pub fn from_words(words: &'a mut [u32]) -> Self {
        Self([words, &mut [], &mut [], &mut []])
    }

    #[inline]
    pub fn texel_count(&self) -> usize {
        self.0[0].len()
    }

    #[inline]
    pub fn slice(&mut self, range: Range<usize>) -> TexelRow<'_> {
        TexelRow(self.0.each_mut().map(|plane| plane.get_mut(range.clone()).unwrap_or_default()))
    }

    /// Calls `visit` with the index and the texels of each chunk of at most `chunk_size`.
    #[inline]
    pub fn for_each_chunk(&mut self, chunk_size: usize, mut visit: impl FnMut(usize, &mut TexelRow)) {
        split_range(0..self.texel_count(), chunk_size).for_each(|range| visit(range.start, &mut self.slice(range)));
    }

    /// Loads 16 texels from index `start`. Lanes past the end of the row are zero.
    #[inline(always)]
    pub fn load_vector<S: Simd>(&self, simd: S, start: usize) -> TexelWords<S> {
        let mut words = [U32s::splat(simd, 0); MAX_PLANE_COUNT];
        for (words, plane) in words.iter_mut().zip(&self.0).filter(|(_, plane)| start < plane.len()) {
            *words = load_partial(simd, &plane[start..]);
        }
        words
    }

    #[inline(always)]
    pub fn store_vector<S: Simd>(&mut self, start: usize, words: TexelWords<S>) {
        for (words, plane) in words.into_iter().zip(&mut self.0).filter(|(_, plane)| start < plane.len()) {
            store_partial(words, &mut plane[start..]);
        }
    }

    /// Converts to the colors that a texture lookup returns. The length of `colors` is rounded up to 16.
    pub fn decode_colors(&self, format: ColorFormat, colors: &mut [Vec4]) {
        dispatch!(simd::level(), simd => {
            for (start, colors) in (0..self.texel_count()).step_by(LANES).zip(colors.as_chunks_mut::<LANES>().0) {
                let vectors = transpose_blocks(format.decode_colors(simd, &self.load_vector(simd, start)).0);
                for (first, vector) in vectors.iter().enumerate() {
                    for block in 0..4 {
                        colors[4 * block + first] = Vec4::from_slice(&vector.as_slice()[4 * block..]);
                    }
                }
            }
        });
    }

    /// The inverse of [`Self::decode_colors`].
    pub fn encode_colors(&mut self, format: ColorFormat, colors: &[Vec4]) {
        dispatch!(simd::level(), simd => {
            for (start, colors) in (0..self.texel_count()).step_by(LANES).zip(colors.as_chunks().0) {
                self.store_vector(start, format.encode_colors(simd, Vector4(load_quads(simd, colors))));
            }
        });
    }
}

/// Stack memory for one chunk of a row. Only the part that is used gets initialized.
pub struct RowBuffer(ArrayVec<u32, { MAX_PLANE_COUNT * ROW_CHUNK_SIZE }>);

impl RowBuffer {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self(ArrayVec::new())
    }

    pub(super) fn get_words(&mut self, len: usize) -> &mut [u32] {
        static ZEROS: [u32; MAX_PLANE_COUNT * ROW_CHUNK_SIZE] = [0; _];
        if let Some(zeros) = ZEROS.get(self.0.len()..len) {
            let _ = self.0.try_extend_from_slice(zeros);
        }
        &mut self.0[..len]
    }

    pub(super) fn get_row(&mut self, format: TexelFormat, len: usize) -> TexelRow<'_> {
        let mut planes = self.get_words(format.plane_count() * len).chunks_exact_mut(len.max(1));
        TexelRow(std::array::from_fn(|_| planes.next().unwrap_or_default()))
    }

    pub(super) fn get_four_rows(&mut self, format: TexelFormat, len: usize) -> [TexelRow<'_>; 4] {
        let mut planes = self.get_words(4 * format.plane_count() * len).chunks_exact_mut(len.max(1));
        let mut rows: [TexelRow; 4] = Default::default();
        for row in &mut rows {
            row.0[..format.plane_count()].fill_with(|| planes.next().unwrap_or_default());
        }
        rows
    }
}

/// Splits `range` into chunks of at most `chunk_size`.
#[inline]
pub fn split_range(range: Range<usize>, chunk_size: usize) -> impl Iterator<Item = Range<usize>> + Send {
    range.clone().step_by(chunk_size).map(move |start| start..range.end.min(start + chunk_size))
}

#[inline(always)]
pub(super) fn load_partial<S: Simd>(simd: S, words: &[u32]) -> U32s<S> {
    let mut padded = [0; LANES];
    match words.first_chunk() {
        Some(lanes) => padded = *lanes,
        None => padded[..words.len()].copy_from_slice(words),
    }
    U32s::load_array(simd, padded)
}

#[inline(always)]
pub(super) fn store_partial<S: Simd>(vector: U32s<S>, words: &mut [u32]) {
    match words.first_chunk_mut() {
        Some(lanes) => vector.store_array(lanes),
        None => words.copy_from_slice(&vector.as_slice()[..words.len()]),
    }
}

/// Calls `convert` with each pair of elements, in a loop for the selected instruction set.
#[inline]
pub fn map_row<A: Copy, B>(source: &[A], destination: &mut [B], convert: impl Fn(A, &mut B) + Copy) {
    // `move` copies the captured values, so that the compiler knows that the stores do not alias them.
    dispatch!(simd::level(), _ => destination.iter_mut().zip(source).for_each(move |(out, &value)| convert(value, out)));
}

/// Like [`map_row`], with one slice as the source and the destination.
#[inline]
pub fn map_row_in_place<T: Copy>(row: &mut [T], convert: impl Fn(T) -> T + Copy) {
    dispatch!(simd::level(), _ => row.iter_mut().for_each(move |element| *element = convert(*element)));
}

/// Converts RGBA8 words to the words that an 8-bit image with the base format `base` stores.
#[inline]
pub(super) fn apply_base_format(base: BaseInternalFormat, words: &mut [u32]) {
    match base {
        BaseInternalFormat::Rgba => {}
        BaseInternalFormat::Rgb => map_row_in_place(words, |word| BaseInternalFormat::Rgb.convert_color(word)),
        _ => map_row_in_place(words, move |word| base.convert_color(word)),
    }
}
