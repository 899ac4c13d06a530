//! Decodes rows of blocks. The palette of a block fills one vector, so each of its rows is one byte shuffle.

use super::{S3TC_BLOCK_SIZE, S3tcFormat};
use crate::image::texel::{ALPHA, RGB};
use crate::simd;
use bytemuck::{cast, pod_read_unaligned as read};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x16};

/// The number of blocks that are decoded at a time.
pub const CHUNK_SIZE: usize = 32;

/// The four texel rows of consecutive blocks.
pub type DecodedRows = [[[u32; S3TC_BLOCK_SIZE]; CHUNK_SIZE]; S3TC_BLOCK_SIZE];

/// For each byte of four 2-bit codes, the shuffle that selects those colors.
static PALETTE_SHUFFLES: [[u32; S3TC_BLOCK_SIZE]; 256] = {
    let mut shuffles = [[0; S3TC_BLOCK_SIZE]; 256];
    let mut index = 0;
    while index < 256 * S3TC_BLOCK_SIZE {
        let (codes, column) = (index / S3TC_BLOCK_SIZE, index % S3TC_BLOCK_SIZE);
        shuffles[codes][column] = 0x0302_0100 + (codes as u32 >> (2 * column) & 3) * 0x0404_0404;
        index += 1;
    }
    shuffles
};

/// Decodes at most [`CHUNK_SIZE`] consecutive blocks.
pub fn decode_blocks(format: S3tcFormat, blocks: &[u8], rows: &mut DecodedRows) {
    let has_alpha_block = format.has_alpha_block();
    let blocks = blocks.chunks_exact(if has_alpha_block { 16 } else { 8 });
    dispatch!(simd::level(), simd => {
        // A separate loop for the palettes vectorizes across the blocks.
        let (mut endpoints, mut palettes) = ([0; CHUNK_SIZE], [[0; 4]; CHUNK_SIZE]);
        endpoints.iter_mut().zip(blocks.clone()).for_each(|(endpoints, block)| *endpoints = read(&block[block.len() - 8..][..4]));
        let black = if format == S3tcFormat::Dxt1Rgb { ALPHA } else { 0 };
        for (colors, &endpoints) in palettes.iter_mut().zip(&endpoints[..blocks.len()]) {
            *colors = build_palette(endpoints, has_alpha_block, black);
        }
        for ((column, block), colors) in (0..CHUNK_SIZE).zip(blocks).zip(&palettes) {
            let colors = u8x16::load_array(simd, cast(*colors));
            let alphas = u8x16::load_array(simd, [0xFF; 16]);
            let alphas = match format {
                S3tcFormat::Dxt3 => u8x16::load_array(simd, cast([0, 4].map(|at| decode_explicit_alphas(read(&block[at..][..4]))))),
                S3tcFormat::Dxt5 => decode_interpolated_alphas(simd, read(&block[..8])),
                _ => alphas,
            };
            let codes: [u8; S3TC_BLOCK_SIZE] = read(&block[block.len() - S3TC_BLOCK_SIZE..]);
            for y in 0..S3TC_BLOCK_SIZE {
                let shuffles = u8x16::load_array(simd, cast(PALETTE_SHUFFLES[usize::from(codes[y])]));
                let alpha_shuffle = u8x16::load_array(simd, cast([0, 1, 2, 3].map(|x| (4 * y as u32 + x) << 24)));
                let mask = alphas.swizzle_dyn_within_blocks(alpha_shuffle) | u8x16::load_array(simd, cast([RGB; S3TC_BLOCK_SIZE]));
                rows[y][column] = cast((colors.swizzle_dyn_within_blocks(shuffles) & mask).to_array());
            }
        }
    });
}

/// Returns the palette of two RGB565 endpoints. Ascending endpoints give one interpolated color, and `black`.
#[inline(always)]
pub fn build_palette(endpoints: u32, has_four_colors: bool, black: u32) -> [u32; 4] {
    let (first, second) = (endpoints & 0xFFFF, endpoints >> 16);
    let has_four = has_four_colors | (first > second);
    let mut colors = [ALPHA, ALPHA, ALPHA, if has_four { ALPHA } else { black }];
    for (shift, bits, position) in [(11, 5, 16), (5, 6, 8), (0, 5, 0)] {
        let widen = |end: u32| ((end >> shift & ((1 << bits) - 1)) * ((1 << bits) + 1)) >> (2 * bits - 8);
        let third = |sum: u32| (sum * 21846) >> 16;
        let (a, b) = (widen(first), widen(second));
        colors[0] |= a << position;
        colors[1] |= b << position;
        colors[2] |= if has_four { third(2 * a + b) } else { (a + b) / 2 } << position;
        colors[3] |= if has_four { third(a + 2 * b) } else { 0 } << position;
    }
    colors
}

/// Moves each of eight fields of `BITS` bits to a byte of its own.
#[inline(always)]
fn expand_fields<const BITS: u32>(fields: u64) -> u64 {
    let split = |word: u64, count: u32, repeat: u64| {
        let low = ((1 << (count * BITS)) - 1) * repeat;
        word & low | (word >> (count * BITS) & low) << (8 * count)
    };
    split(split(split(fields, 4, 1), 2, 0x1_0000_0001), 1, 0x0001_0001_0001_0001)
}

#[inline(always)]
fn decode_explicit_alphas(nibbles: u32) -> u64 {
    expand_fields::<4>(nibbles.into()) * 17
}

#[inline(always)]
fn decode_interpolated_alphas<S: Simd>(simd: S, block: u64) -> u8x16<S> {
    let (a, b) = (block as u16 & 0xFF, block as u16 >> 8);
    // The weights of the two endpoints, the constant levels, and 65536 divided by the sum of the weights.
    let (a_weights, b_weights, constants, reciprocal): ([u16; 8], [u16; 8], [u16; 8], u32) = if a > b {
        ([7, 0, 6, 5, 4, 3, 2, 1], [0, 7, 1, 2, 3, 4, 5, 6], [0; 8], 9363)
    } else {
        ([5, 0, 4, 3, 2, 1, 0, 0], [0, 5, 1, 2, 3, 4, 0, 0], [0, 0, 0, 0, 0, 0, 0, 255], 13108)
    };
    let mut levels = [0; 8];
    for i in 0..8 {
        levels[i] = ((u32::from(a * a_weights[i] + b * b_weights[i]) * reciprocal) >> 16) as u16 | constants[i];
    }
    let shuffles = [expand_fields::<3>(block >> 16) * 2, expand_fields::<3>(block >> 40) * 2];
    u8x16::load_array(simd, cast(levels)).swizzle_dyn_within_blocks(u8x16::load_array(simd, cast(shuffles)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn random_blocks_match_reference_decoder() {
        let mut random = fastrand::Rng::with_seed(1);
        for format in [S3tcFormat::Dxt1Rgb, S3tcFormat::Dxt1Rgba, S3tcFormat::Dxt3, S3tcFormat::Dxt5].repeat(50) {
            let blocks: Vec<u8> = (0..format.get_byte_size(CHUNK_SIZE * S3TC_BLOCK_SIZE, S3TC_BLOCK_SIZE))
                .map(|_| random.u8(..))
                .collect();
            let mut rows = [[[0; S3TC_BLOCK_SIZE]; CHUNK_SIZE]; S3TC_BLOCK_SIZE];
            decode_blocks(format, &blocks, &mut rows);
            let opaque = if format == S3tcFormat::Dxt1Rgb { ALPHA } else { 0 };
            for (column, block) in blocks.chunks(blocks.len() / CHUNK_SIZE).enumerate() {
                let texels = format.to_codec().decompress_block(block);
                let expected = texels.map(|rgba| u32::from_be_bytes(rgba).rotate_right(8) | opaque);
                assert_eq!(rows.map(|row| row[column]).as_flattened(), expected, "{format:?}");
            }
        }
    }
}
