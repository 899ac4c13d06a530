//! The RGBA8 precision: each color is one `0xAARRGGBB` word.

use super::packed::{
    add_colors, divide_by_255, multiply_colors, narrow_channels, scale_green_and_alpha, select_bits, widen_channels,
};
use super::{ColorLanes, FULL_WEIGHT, packed};
use crate::fragment::state::{BlendEquation, ColorConstant, CombineOp};
use crate::image::texel::RGB;
use crate::image::{BaseInternalFormat, encode_rgba8};
use crate::simd::prelude::*;

pub type Rgba8Lanes = Lanes<u32>;

impl ColorLanes for Rgba8Lanes {
    type Color<S: Simd> = U32s<S>;
    /// 16 bits for each channel, as [`widen_channels`] arranges them.
    type Sum = [Lanes<u32>; 2];

    const IS_FLOAT: bool = false;
    const FULL_FACTOR: f32 = i16::MAX as f32;

    #[inline(always)]
    fn load_color<S: Simd>(&self, simd: S) -> U32s<S> {
        self.load(simd)
    }

    #[inline(always)]
    fn store_color<S: Simd>(&mut self, color: U32s<S>) {
        self.store(color);
    }

    #[inline(always)]
    fn store_color_except<S: Simd>(&mut self, keep: Mask<S>, color: U32s<S>) {
        self.store_except(keep, color);
    }

    #[inline(always)]
    fn as_rgba8_slots<const N: usize>(slots: &mut [Self; N]) -> Option<&mut [Self; N]> {
        Some(slots)
    }

    #[inline(always)]
    fn from_constant<S: Simd>(simd: S, constant: &ColorConstant) -> U32s<S> {
        U32s::splat(simd, constant.rgba8)
    }

    #[inline(always)]
    fn from_float<S: Simd>(color: Vector4<S>) -> U32s<S> {
        encode_rgba8(color)
    }

    #[inline(always)]
    fn from_rgba8<S: Simd>(words: U32s<S>) -> U32s<S> {
        words
    }

    #[inline(always)]
    fn to_rgba8<S: Simd>(color: U32s<S>) -> U32s<S> {
        color
    }

    #[inline(always)]
    fn invert_color<S: Simd>(color: U32s<S>) -> U32s<S> {
        !color
    }

    #[inline(always)]
    fn clamp_color<S: Simd>(color: U32s<S>) -> U32s<S> {
        color
    }

    #[inline(always)]
    fn min_colors<S: Simd>(a: U32s<S>, b: U32s<S>) -> U32s<S> {
        a.bitcast::<U8s<S>>().min(b.bitcast::<U8s<S>>()).bitcast()
    }

    #[inline(always)]
    fn select_colors<S: Simd>(mask: Mask<S>, chosen: U32s<S>, otherwise: U32s<S>) -> U32s<S> {
        mask.select(chosen, otherwise)
    }

    #[inline(always)]
    fn broadcast_alpha<S: Simd>(color: U32s<S>) -> U32s<S> {
        packed::broadcast_alpha(color)
    }

    #[inline(always)]
    fn replace_alpha<S: Simd>(rgb: U32s<S>, alpha: U32s<S>) -> U32s<S> {
        select_bits(RGB, rgb, alpha)
    }

    #[inline(always)]
    fn scale_alpha<S: Simd>(color: U32s<S>, factor: F32s<S>) -> U32s<S> {
        scale_green_and_alpha(color, (round_to_i32(factor * 255.0) << 16 | 0xFF).bitcast())
    }

    #[inline(always)]
    fn compare_alpha<S: Simd>(color: U32s<S>, reference: &ColorConstant) -> I32s<S> {
        ((color >> 24) - (reference.rgba8 >> 24)).cast_signed()
    }

    #[inline(always)]
    fn add_rgb<S: Simd>(color: U32s<S>, secondary: U32s<S>) -> U32s<S> {
        add_colors(color, secondary & RGB)
    }

    #[inline(always)]
    fn expand_channels<S: Simd>(color: U32s<S>, base_format: BaseInternalFormat) -> U32s<S> {
        packed::apply_base_format(color, base_format)
    }

    #[inline(always)]
    fn lerp_colors<S: Simd>(from: U32s<S>, to: U32s<S>, weight: I32s<S>) -> U32s<S> {
        packed::lerp_colors(from, to, weight.min(FULL_WEIGHT - 1))
    }

    #[inline(always)]
    fn mix_by_factor<S: Simd>(from: U32s<S>, to: U32s<S>, factor: F32s<S>) -> U32s<S> {
        packed::lerp_colors(from, to, round_to_i32(factor))
    }

    #[inline(always)]
    fn accumulate_color<S: Simd>(sum: &mut Self::Sum, color: U32s<S>, active: Mask<S>) {
        for (sum, channels) in sum.iter_mut().zip(widen_channels(color & active.to_vector().cast_unsigned())) {
            sum.store(sum.load(color.simd) + channels.bitcast::<U32s<S>>());
        }
    }

    #[inline(always)]
    fn average_sum<S: Simd>([blue_red, green_alpha]: &Self::Sum, count: F32s<S>) -> U32s<S> {
        let weight = round_to_i32(clamp_f32(32768.0 / count, 0.0, 32767.0));
        let weight = (weight | weight << 16).bitcast();
        let blue_red = mul_fraction(blue_red.load(count.simd).bitcast(), weight);
        narrow_channels(blue_red.bitcast(), mul_fraction(green_alpha.load(count.simd).bitcast(), weight).bitcast())
    }

    #[inline(always)]
    fn combine_colors<S: Simd>(op: CombineOp, [a, b, c]: [U32s<S>; 3], shift: u32) -> U32s<S> {
        match op {
            CombineOp::Modulate if shift == 0 => multiply_colors(a, b),
            CombineOp::Dot3Rgb | CombineOp::Dot3Rgba => compute_dot3(a, b, shift),
            _ => {
                let (a, b, c) = (widen_channels(a), widen_channels(b), widen_channels(c));
                narrow_channels(
                    combine_channels(op, [a[0], b[0], c[0]], shift),
                    combine_channels(op, [a[1], b[1], c[1]], shift),
                )
            }
        }
    }

    #[inline(always)]
    fn blend_colors<S: Simd>(equation: BlendEquation, source: [U32s<S>; 2], destination: [U32s<S>; 2]) -> U32s<S> {
        let (a, b) = (multiply_channels(source), multiply_channels(destination));
        let sums = match equation {
            BlendEquation::Min => return Self::min_colors(source[0], destination[0]),
            BlendEquation::Max => return !Self::min_colors(!source[0], !destination[0]),
            BlendEquation::Add => [a[0].saturating_add(b[0]).min(255 * 255), a[1].saturating_add(b[1]).min(255 * 255)],
            BlendEquation::Subtract => [a[0].saturating_sub(b[0]), a[1].saturating_sub(b[1])],
            BlendEquation::ReverseSubtract => [b[0].saturating_sub(a[0]), b[1].saturating_sub(a[1])],
        };
        narrow_channels(divide_by_255(sums[0]), divide_by_255(sums[1]))
    }
}

/// The unrounded products, so that blending rounds only once.
#[inline(always)]
fn multiply_channels<S: Simd>([color, factor]: [U32s<S>; 2]) -> [U16s<S>; 2] {
    let (color, factor) = (widen_channels(color), widen_channels(factor));
    [color[0] * factor[0], color[1] * factor[1]]
}

/// The scale is applied before rounding, or a doubled light map would show banding.
#[inline(always)]
fn combine_channels<S: Simd>(op: CombineOp, [a, b, c]: [U16s<S>; 3], shift: u32) -> U16s<S> {
    let max_product = (255 * 255) >> shift;
    match op {
        CombineOp::Modulate => divide_by_255((a * b).min(max_product) << shift),
        CombineOp::Interpolate => divide_by_255((a * c + b * (c ^ 0xFF)).min(max_product) << shift),
        CombineOp::Add => ((a + b) << shift).min(255),
        CombineOp::Subtract => (a.saturating_sub(b) << shift).min(255),
        CombineOp::AddSigned => (((a + b) << 1).saturating_sub(255) << shift >> 1).min(255),
        _ => (a << shift).min(255),
    }
}

/// 4 Σ (a - ½)(b - ½) over red, green and blue, in all four channels.
#[inline(always)]
fn compute_dot3<S: Simd>(a: U32s<S>, b: U32s<S>, scale_shift: u32) -> U32s<S> {
    let mut sum = F32s::splat(a.simd, 0.0);
    for shift in [0, 8, 16] {
        let a: F32s<S> = (a >> shift & 0xFF).cast_signed().to_float();
        let b: F32s<S> = (b >> shift & 0xFF).cast_signed().to_float();
        sum += (a - 127.5) * (b - 127.5);
    }
    let level = round_to_i32(clamp_f32(sum * ((4 << scale_shift) as f32 / 255.0), 0.0, 255.0));
    packed::broadcast_alpha((level << 24).cast_unsigned())
}
