//! Weighted means of four rows, for multisample resolves, mipmaps and scaled blits. sRGB is filtered in linear space.

use super::row::{ROW_CHUNK_SIZE, TexelRow, load_partial};
use super::texel::STENCIL;
use super::{ChannelType, ColorFormat, DepthType, TexelFormat};
use crate::simd::{self, prelude::*};
use fearless_simd::dispatch;

/// The fixed-point representation of weight 1.
pub const FULL_WEIGHT: u32 = 256;

/// Masks two of the channels of an RGBA8 word, which leaves 8 spare bits above each.
const EVEN_CHANNELS: u32 = 0x00FF_00FF;

#[inline(always)]
pub fn average_rgba8([a, b, c, d]: [u32; 4]) -> u32 {
    let average_channels = |shift: u32| {
        let sum = (a >> shift & EVEN_CHANNELS)
            + (b >> shift & EVEN_CHANNELS)
            + (c >> shift & EVEN_CHANNELS)
            + (d >> shift & EVEN_CHANNELS);
        ((sum + 0x0002_0002) >> 2 & EVEN_CHANNELS) << shift
    };
    average_channels(0) | average_channels(8)
}

#[inline(always)]
fn lerp_rgba8(start: u32, end: u32, weight: u32) -> u32 {
    let lerp_channels = |shift: u32| {
        let sum = (start >> shift & EVEN_CHANNELS) * (FULL_WEIGHT - weight) + (end >> shift & EVEN_CHANNELS) * weight;
        ((sum + 0x0080_0080) >> 8 & EVEN_CHANNELS) << shift
    };
    lerp_channels(0) | lerp_channels(8)
}

#[inline(always)]
fn combine_words([a, b, c, d]: [&[u32]; 4], out: &mut [u32], combine: impl Fn([u32; 4], usize) -> u32 + Copy) {
    dispatch!(simd::level(), _ => {
        let [a, b, c, d] = [a, b, c, d].map(|row| &row[..out.len()]);
        for (index, out) in out.iter_mut().enumerate() {
            *out = combine([a[index], b[index], c[index], d[index]], index);
        }
    });
}

pub fn average_rgba8_rows(rows: [&[u32]; 4], out: &mut [u32]) {
    combine_words(rows, out, |words, _| average_rgba8(words));
}

/// Averages rows of at most [`ROW_CHUNK_SIZE`] texels. Stencil values are those of the first row.
pub fn average_rows(format: TexelFormat, rows: [&TexelRow; 4], out: &mut TexelRow) {
    let words = rows.map(|row| &*row.0[0]);
    match format {
        TexelFormat::Color(color) if color.channel_type == ChannelType::Unorm8 => average_rgba8_rows(words, out.0[0]),
        TexelFormat::Color(color) => lerp_rows(color, rows, &[FULL_WEIGHT / 2; ROW_CHUNK_SIZE], FULL_WEIGHT / 2, out),
        TexelFormat::DepthStencil { depth, .. } => {
            let depth_type = depth.unwrap_or_default();
            let mask = depth_type.word_mask();
            combine_words(words, out.0[0], move |words, _| match depth_type {
                DepthType::Float32 => (words.map(f32::from_bits).iter().sum::<f32>() / 4.0).to_bits(),
                _ => {
                    let sum: u64 = words.map(|word| u64::from(word & mask)).iter().sum();
                    words[0] & STENCIL & !mask | ((sum + 2) / 4) as u32
                }
            });
            out.0[1].copy_from_slice(rows[0].0[1]);
        }
    }
}

/// Interpolates bilinearly between the lower left, lower right, upper left and upper right `rows`.
pub fn lerp_rows(format: ColorFormat, rows: [&TexelRow; 4], x_weights: &[u32], y_weight: u32, out: &mut TexelRow) {
    if format.channel_type == ChannelType::Unorm8 {
        let x_weights = &x_weights[..out.texel_count()];
        return combine_words(
            rows.map(|row| &*row.0[0]),
            out.0[0],
            #[inline(always)]
            move |[a, b, c, d], x| lerp_rgba8(lerp_rgba8(a, b, x_weights[x]), lerp_rgba8(c, d, x_weights[x]), y_weight),
        );
    }
    dispatch!(simd::level(), simd => for start in (0..out.texel_count()).step_by(LANES) {
        let (x_weight, y_weight) = (load_partial(simd, &x_weights[start..]), U32s::splat(simd, y_weight));
        let mut colors = [Vector4([F32s::splat(simd, 0.0); 4]); 4];
        for (color, row) in colors.iter_mut().zip(rows) {
            *color = format.decode_colors(simd, &row.load_vector(simd, start));
        }
        let (lower, upper) = (lerp_floats(colors[0], colors[1], x_weight), lerp_floats(colors[2], colors[3], x_weight));
        out.store_vector(start, format.encode_colors(simd, lerp_floats(lower, upper, y_weight)));
    });
}

#[inline(always)]
fn lerp_floats<S: Simd>(mut start: Vector4<S>, end: Vector4<S>, weight: U32s<S>) -> Vector4<S> {
    let weight = weight.cast_signed().to_float::<F32s<S>>() / FULL_WEIGHT as f32;
    for (start, end) in start.0.iter_mut().zip(end.0) {
        // Equal values, including infinities, are reproduced exactly.
        *start = start.simd_eq(end).select(end, *start * (1.0 - weight) + end * weight);
    }
    start
}
