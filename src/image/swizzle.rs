//! Converts between pixels of 1 to 4 bytes and texel words, with one byte shuffle for every four pixels.

use super::BaseInternalFormat;
use super::texel::ALPHA;
use crate::simd;
use crate::simd::prelude::{U8s, U32s, prefetch};
use bytemuck::{cast, cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x16};

const VECTOR_BYTES: usize = 16;
/// The prefetch distance in bytes. The hardware prefetcher stops at each page boundary.
const PREFETCH_DISTANCE: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PixelSwizzle {
    /// The pixel size: 1 to 4 bytes.
    size: usize,
    to_texels: SwizzleTable,
    to_pixels: SwizzleTable,
}

/// Byte `i` of the result is `source[order[i]] & keep[i] | set[i]`.
#[derive(Clone, Copy, PartialEq, Eq)]
struct SwizzleTable {
    order: [u8; VECTOR_BYTES],
    keep: [u8; VECTOR_BYTES],
    set: [u8; VECTOR_BYTES],
}

impl PixelSwizzle {
    /// `byte_indices` has the pixel byte of blue, green, red and alpha. An absent channel is that of `default_texel`.
    /// Packing writes the last of several channels that share a byte.
    pub fn new(size: usize, byte_indices: [Option<u8>; 4], default_texel: u32) -> Self {
        let keep = u32::from_le_bytes(byte_indices.map(|byte_index| if byte_index.is_some() { 0xFF } else { 0 }));
        let first = u32::from_le_bytes(byte_indices.map(|byte_index| byte_index.unwrap_or(0)));
        let order = [0, 1, 2, 3].map(|pixel| (first + pixel * size as u32 * 0x0101_0101).to_le());
        let to_texels =
            SwizzleTable { order: cast(order), keep: cast([keep; 4]), set: cast([default_texel & !keep; 4]) };
        let mut to_pixels = SwizzleTable { order: [0; VECTOR_BYTES], keep: [0; VECTOR_BYTES], set: [0; VECTOR_BYTES] };
        for byte in (0..VECTOR_BYTES).filter(|&byte| to_texels.keep[byte] != 0) {
            let byte_index = usize::from(to_texels.order[byte]);
            (to_pixels.order[byte_index], to_pixels.keep[byte_index]) = (byte as u8, 0xFF);
        }
        Self { size, to_texels, to_pixels }
    }

    /// Creates the swizzle between pixels whose bytes are the RGBA `channels` and 8-bit texels of base format `base`.
    pub fn from_channels(channels: impl ExactSizeIterator<Item = usize>, base: BaseInternalFormat) -> Self {
        let (size, mut byte_indices) = (channels.len(), [None; 4]);
        channels.zip(0..).for_each(|(channel, byte_index)| byte_indices[channel] = Some(byte_index));
        Self::from_byte_indices(size, byte_indices, base)
    }

    /// Like [`Self::from_channels`], given the pixel byte of red, green, blue and alpha.
    pub fn from_byte_indices(
        size: usize,
        [red, green, blue, alpha]: [Option<u8>; 4],
        base: BaseInternalFormat,
    ) -> Self {
        // Storing a color of byte numbers shows where each channel of the word comes from.
        let sources = base.convert_color(u32::from_le_bytes([1, 2, 3, 4])).to_le_bytes();
        let get_byte_index = |source: u8| [None, blue, green, red, alpha].get(usize::from(source)).copied().flatten();
        Self::new(size, sources.map(get_byte_index), base.convert_color(ALPHA))
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// Converts one pixel in the low bytes of each lane to a word.
    #[inline(always)]
    pub fn unpack_lanes<S: Simd>(&self, pixels: U32s<S>) -> U32s<S> {
        let (simd, table) = (pixels.simd, &self.to_texels);
        let [order, keep, set] = [table.order, table.keep, table.set].map(|bytes| cast::<_, [u32; 4]>(bytes)[0]);
        let order = u8x16::load_array(simd, cast([0, 1, 2, 3].map(|lane| order + lane * 0x0404_0404)));
        pixels.bitcast::<U8s<S>>().swizzle_dyn_within_blocks(U8s::block_splat(order)).bitcast::<U32s<S>>() & keep | set
    }

    /// Converts as many pixels as `texels` has.
    #[inline]
    pub fn unpack_row(&self, pixels: &[u8], texels: &mut [u32]) {
        self.unpack_rows(std::iter::once((pixels, texels)));
    }

    /// Like [`Self::unpack_row`] for many rows. The dispatch takes longer than a short row does.
    #[inline]
    pub fn unpack_rows<'a, 'b>(&self, rows: impl Iterator<Item = (&'a [u8], &'b mut [u32])>) {
        let table = self.to_texels;
        dispatch!(simd::level(), simd => match self.size {
            1 => table.unpack_rows::<4, _>(simd, rows),
            2 => table.unpack_rows::<8, _>(simd, rows),
            3 => table.unpack_rows::<12, _>(simd, rows),
            _ => table.unpack_rows::<VECTOR_BYTES, _>(simd, rows),
        });
    }

    pub fn pack_row(&self, texels: &[u32], pixels: &mut [u8]) {
        let (from, to) = (cast_slice(texels), &mut pixels[..texels.len() * self.size]);
        dispatch!(simd::level(), simd => match self.size {
            1 => self.to_pixels.swizzle_row::<VECTOR_BYTES, 4, _>(simd, from, to),
            2 => self.to_pixels.swizzle_row::<VECTOR_BYTES, 8, _>(simd, from, to),
            3 => self.to_pixels.swizzle_row::<VECTOR_BYTES, 12, _>(simd, from, to),
            _ => self.to_pixels.swizzle_row::<VECTOR_BYTES, VECTOR_BYTES, _>(simd, from, to),
        });
    }
}

impl SwizzleTable {
    #[inline(always)]
    fn unpack_rows<'a, 'b, const FROM: usize, S: Simd>(
        self,
        simd: S,
        rows: impl Iterator<Item = (&'a [u8], &'b mut [u32])>,
    ) {
        for (pixels, texels) in rows {
            self.swizzle_row::<FROM, VECTOR_BYTES, S>(
                simd,
                &pixels[..texels.len() * (FROM / 4)],
                cast_slice_mut(texels),
            );
        }
    }

    /// Converts each `FROM` bytes to `TO` bytes.
    #[inline(always)]
    fn swizzle_row<const FROM: usize, const TO: usize, S: Simd>(&self, simd: S, mut from: &[u8], mut to: &mut [u8]) {
        const UNROLLED: usize = 4;
        let order = u8x16::load_array(simd, self.order);
        let (keep, set) = (u8x16::load_array(simd, self.keep), u8x16::load_array(simd, self.set));
        if FROM == TO {
            let (order, keep, set) = (U8s::block_splat(order), U8s::block_splat(keep), U8s::block_splat(set));
            let (vectors, rest) = to.as_chunks_mut();
            for (to, from) in vectors.iter_mut().zip(from.as_chunks().0) {
                prefetch(from, PREFETCH_DISTANCE);
                *to = (U8s::load_array(simd, *from).swizzle_dyn_within_blocks(order) & keep | set).to_array();
            }
            if rest.is_empty() {
                return;
            }
            (from, to) = (&from[from.len() - rest.len()..], rest);
        }
        // Loads and stores are 16 bytes wide, so they overlap if pixels are smaller than words.
        while from.len() >= (UNROLLED - 1) * FROM + VECTOR_BYTES && to.len() >= (UNROLLED - 1) * TO + VECTOR_BYTES {
            prefetch(from, PREFETCH_DISTANCE);
            for step in 0..UNROLLED {
                let block = u8x16::from_slice(simd, &from[step * FROM..][..VECTOR_BYTES]);
                (block.swizzle_dyn_within_blocks(order) & keep | set).store_slice(&mut to[step * TO..][..VECTOR_BYTES]);
            }
            (from, to) = (&from[UNROLLED * FROM..], &mut to[UNROLLED * TO..]);
        }
        for (from, to) in from.chunks(FROM).zip(to.chunks_mut(TO)) {
            let mut block = [0; VECTOR_BYTES];
            copy_bytes::<FROM>(from, &mut block[..from.len()]);
            let block = (u8x16::load_array(simd, block).swizzle_dyn_within_blocks(order) & keep | set).to_array();
            copy_bytes::<TO>(&block[..to.len()], to);
        }
    }
}

/// Copies bytes, without a `memcpy` call if the length is `COMMON_LENGTH`.
#[inline(always)]
fn copy_bytes<const COMMON_LENGTH: usize>(from: &[u8], to: &mut [u8]) {
    match (from.first_chunk::<COMMON_LENGTH>(), to.first_chunk_mut()) {
        (Some(from), Some(to)) => *to = *from,
        _ => to.iter_mut().zip(from).for_each(|(to, from)| *to = *from),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_round_trip_without_overwriting_adjacent_bytes() {
        let rgb = PixelSwizzle::new(3, [Some(2), Some(1), Some(0), None], 0xFF00_0000);
        for length in 0..50 {
            let pixels: Vec<u8> = (0..3 * length as u8).collect();
            let expected = pixels.chunks(3).map(|pixel| u32::from_be_bytes([0xFF, pixel[0], pixel[1], pixel[2]]));
            let (mut texels, mut packed) = (vec![0; length], vec![0xEE; 3 * length + VECTOR_BYTES]);
            rgb.unpack_row(&pixels, &mut texels);
            assert!(texels.iter().copied().eq(expected));
            rgb.pack_row(&texels, &mut packed);
            assert_eq!(packed, [pixels, vec![0xEE; VECTOR_BYTES]].concat());
        }
    }
}
