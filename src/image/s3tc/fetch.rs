//! Decodes one texel in each SIMD lane, for lookups in an image that has no decoded copy.

use super::decode::build_palette;
use super::{S3TC_BLOCK_SIZE, S3tcFormat, S3tcImage};
use crate::image::plane::get_texture_stride;
use crate::image::texel::{ALPHA, RGB};
use crate::simd::prelude::*;

impl S3tcImage {
    /// Returns the RGBA8 words that the decoded copy would have at `indices`.
    #[simd]
    #[inline(never)]
    pub fn gather_words<S: Simd>(&self, simd: S, indices: U32s<S>) -> U32s<S> {
        let [width, height, layers] = self.size;
        let (stride, zero) = (get_texture_stride(width), U32s::splat(simd, 0));
        let (row, x) = divide_lanes(indices.min((stride * (height + 1) * layers - 1) as u32), stride);
        let (layer, y) = divide_lanes(row, height + 1);
        // The wrap padding repeats the first row and column, and the rest of each row is zero.
        let wrapped = [x.simd_lt(width as u32).select(x, zero), y.simd_lt(height as u32).select(y, zero), layer];
        x.simd_gt(width as u32).select(zero, self.decode_texels(wrapped))
    }

    #[inline(always)]
    fn decode_texels<S: Simd>(&self, [x, y, layer]: [U32s<S>; 3]) -> U32s<S> {
        let ([width, height, _], words) = (self.size, self.blocks.texels());
        let [column_count, row_count] = [width, height].map(|size| size.div_ceil(S3TC_BLOCK_SIZE) as u32);
        let block = (layer * row_count + (y >> 2)) * column_count + (x >> 2);
        let (has_alpha_block, texel) = (self.format.has_alpha_block(), (y & 3) << 2 | x & 3);
        let color_index = if has_alpha_block { (block << 2) + 2 } else { block << 1 };
        let codes = gather(words, color_index + 1) >> (texel << 1) & 3;
        let color = select_color(self.format, gather(words, color_index), codes);
        let alpha = match self.format {
            S3tcFormat::Dxt3 => (gather(words, (block << 2) + (texel >> 3)) >> ((texel & 7) << 2) & 0xF) * 17,
            S3tcFormat::Dxt5 => {
                let (low, high) = (gather(words, block << 2), gather(words, (block << 2) + 1));
                // Each half of the block has 24 bits of codes.
                let codes = texel.simd_lt(8).select(low >> 16 | high << 16, high >> 8);
                interpolate_alpha(low & 0xFF, low >> 8 & 0xFF, codes >> ((texel & 7) * 3) & 7)
            }
            _ => return color,
        };
        color & RGB | alpha << 24
    }
}

/// Returns the quotients, which must be below 2²⁰, and the remainders.
#[inline(always)]
fn divide_lanes<S: Simd>(dividends: U32s<S>, divisor: usize) -> (U32s<S>, U32s<S>) {
    let (dividends, divisor) = (dividends.cast_signed(), divisor as i32);
    // The nearest integer is the quotient, or one more.
    let nearest = round_to_i32(dividends.to_float::<F32s<S>>() / divisor as f32);
    let quotients = nearest + (nearest * divisor).simd_gt(dividends).to_vector();
    (quotients.cast_unsigned(), (dividends - quotients * divisor).cast_unsigned())
}

#[inline(always)]
fn select_color<S: Simd>(format: S3tcFormat, endpoints: U32s<S>, codes: U32s<S>) -> U32s<S> {
    let black = if format == S3tcFormat::Dxt1Rgb { ALPHA } else { 0 };
    let mut palettes = [[0; LANES]; 4];
    for (lane, endpoints) in endpoints.to_array().into_iter().enumerate() {
        [palettes[0][lane], palettes[1][lane], palettes[2][lane], palettes[3][lane]] =
            build_palette(endpoints, format.has_alpha_block(), black);
    }
    let mut color = U32s::load_array(codes.simd, palettes[0]);
    for code in 1..4 {
        color = codes.simd_eq(code).select(U32s::load_array(codes.simd, palettes[code as usize]), color);
    }
    color
}

#[inline(always)]
fn interpolate_alpha<S: Simd>(first: U32s<S>, second: U32s<S>, codes: U32s<S>) -> U32s<S> {
    let (simd, has_eight_levels) = (codes.simd, first.simd_gt(second));
    let step_count = has_eight_levels.select(U32s::splat(simd, 7), U32s::splat(simd, 5));
    let reciprocal = has_eight_levels.select(U32s::splat(simd, 9363), U32s::splat(simd, 13108));
    let weight = codes.simd_eq(1).select(step_count, codes.max(1) - 1);
    let interpolated = ((first * (step_count - weight) + second * weight) * reciprocal) >> 16;
    // With six levels, codes 6 and 7 are the constants 0 and 255.
    codes.simd_gt(step_count).select((codes & 1) * 255, interpolated)
}
