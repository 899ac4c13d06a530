//! Texture storage for texels of 1 or 2 bytes: luminance, alpha, intensity, R and RG formats.

use super::memory::{ImageMemory, InitialContents};
use super::swizzle::PixelSwizzle;
use super::writer::run_parallel_if_large;
use super::{ColorFormat, OutOfMemory, Rect, TILE_SIZE};
use crate::simd::prelude::*;
use bytemuck::{cast_slice, cast_slice_mut};
use std::ops::Range;

/// Layers of rows of texels, with the wrap padding of a texture's [`ImagePlane`](super::ImagePlane).
pub struct CompactPlane {
    memory: ImageMemory,
    width: usize,
    height: usize,
    stride: usize,
    swizzle: PixelSwizzle,
}

impl CompactPlane {
    /// Returns the conversion between compact texels and words, or `None` if a texel has more than 2 bytes.
    pub(super) fn create_swizzle(format: ColorFormat) -> Option<PixelSwizzle> {
        let channels = format.base.stored_channels();
        match channels.len() * format.channel_type.bit_count() {
            17.. => None,
            _ if format.is_8_bit() => Some(PixelSwizzle::from_channels(channels.iter().copied(), format.base)),
            _ => Some(PixelSwizzle::new(2, [Some(0), Some(1), None, None], 0)),
        }
    }

    pub(super) fn new(
        swizzle: PixelSwizzle,
        [width, height, layers]: [usize; 3],
        contents: InitialContents,
    ) -> Result<Self, OutOfMemory> {
        // Kernels compute byte offsets in 32 bits.
        let byte_count = [width + 7, height + 1, layers].into_iter().fold(swizzle.size(), usize::saturating_mul);
        u32::try_from(byte_count).map_err(|_| OutOfMemory)?;
        // A 4-byte load at any texel stays within its row.
        let stride = (width + 4).next_multiple_of(4);
        let memory = ImageMemory::new([stride / 4 * swizzle.size(), height + 1, layers], contents)?;
        Ok(Self { memory, width, height, stride, swizzle })
    }

    pub(super) fn try_clone(&self) -> Result<Self, OutOfMemory> {
        Ok(Self { memory: self.memory.try_clone()?, ..*self })
    }

    /// The distance between rows, in texels.
    #[inline]
    pub fn stride(&self) -> usize {
        self.stride
    }

    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        cast_slice(self.memory.texels())
    }

    #[inline]
    pub fn swizzle(&self) -> &PixelSwizzle {
        &self.swizzle
    }

    #[simd]
    #[inline(never)]
    pub fn gather_words<S: Simd>(&self, _simd: S, indices: U32s<S>) -> U32s<S> {
        self.swizzle.unpack_lanes(gather(self.as_bytes(), indices << (self.swizzle.size() as u32 - 1)))
    }

    pub(super) fn read_row(&self, [x, y, layer]: [usize; 3], out: &mut [u32]) {
        let index = (layer * (self.height + 1) + y) * self.stride + x;
        self.swizzle.unpack_row(&self.as_bytes()[index * self.swizzle.size()..], out);
    }

    /// Calls `write_row` with y, the layer and the bytes of each row of `region`.
    pub(super) fn write_rows(
        &mut self,
        region: Rect,
        layers: Range<usize>,
        texel_cost: usize,
        write_row: impl Fn(usize, usize, &mut [u8]) + Sync,
    ) {
        let (texel_size, row_size) = (self.swizzle.size(), self.stride * self.swizzle.size());
        let (start, end, padding) = (region.x0 as usize, region.x1 as usize, self.width * texel_size);
        let all_layers = cast_slice_mut(self.memory.texels_mut()).chunks_exact_mut(row_size * (self.height + 1));
        for (bytes, layer) in all_layers.skip(layers.start).zip(layers) {
            let rows: &mut [u8] = &mut bytes[region.y0 as usize * row_size..region.y1 as usize * row_size];
            let bands = rows.chunks_mut(row_size * TILE_SIZE).zip((region.y0 as usize..).step_by(TILE_SIZE));
            run_parallel_if_large(
                region.area().saturating_mul(texel_cost * texel_size) / 4,
                bands,
                |(band, first_y)| {
                    for (row, y) in band.chunks_exact_mut(row_size).zip(first_y..) {
                        write_row(y, layer, &mut row[start * texel_size..end * texel_size]);
                        if start == 0 {
                            (row[padding], row[padding + texel_size - 1]) = (row[0], row[texel_size - 1]);
                        }
                    }
                },
            );
            if region.y0 == 0 {
                bytes.copy_within(..row_size, self.height * row_size);
            }
        }
    }
}
