//! The float precision, for formats wider than RGBA8, unclamped colors and shaders.

use super::{ColorLanes, FULL_WEIGHT};
use crate::fragment::state::{BlendEquation, ColorConstant, CombineOp};
use crate::image::{BaseInternalFormat, decode_rgba8, encode_rgba8};
use crate::simd::prelude::*;
use bytemuck::Zeroable;
use glam::Vec3;

/// The float lanes of red, green, blue and alpha.
#[derive(Clone, Copy, Zeroable)]
pub struct FloatLanes(pub [Lanes<f32>; 4]);

/// Evaluates `$channel` for each value of `$index` from 0 to 3.
macro_rules! map_channels {
    (|$index:ident| $channel:expr) => {
        Vector4([
            map_channels!($index, 0, $channel),
            map_channels!($index, 1, $channel),
            map_channels!($index, 2, $channel),
            map_channels!($index, 3, $channel),
        ])
    };
    ($index:ident, $value:literal, $channel:expr) => {{
        let $index = $value;
        $channel
    }};
}

impl ColorLanes for FloatLanes {
    type Color<S: Simd> = Vector4<S>;
    type Sum = Self;

    const IS_FLOAT: bool = true;
    const FULL_FACTOR: f32 = 1.0;

    #[inline(always)]
    fn load_color<S: Simd>(&self, simd: S) -> Vector4<S> {
        map_channels!(|i| self.0[i].load(simd))
    }

    #[inline(always)]
    fn store_color<S: Simd>(&mut self, color: Vector4<S>) {
        for (lanes, channel) in self.0.iter_mut().zip(color.0) {
            lanes.store(channel);
        }
    }

    #[inline(always)]
    fn store_color_except<S: Simd>(&mut self, keep: Mask<S>, color: Vector4<S>) {
        for (lanes, channel) in self.0.iter_mut().zip(color.0) {
            lanes.store_except(keep, channel);
        }
    }

    #[inline(always)]
    fn as_rgba8_slots<const N: usize>(_: &mut [Self; N]) -> Option<&mut [Lanes<u32>; N]> {
        None
    }

    #[inline(always)]
    fn from_constant<S: Simd>(simd: S, constant: &ColorConstant) -> Vector4<S> {
        Vector4::splat(simd, constant.value.into())
    }

    #[inline(always)]
    fn from_float<S: Simd>(color: Vector4<S>) -> Vector4<S> {
        color
    }

    #[inline(always)]
    fn from_rgba8<S: Simd>(words: U32s<S>) -> Vector4<S> {
        decode_rgba8(words)
    }

    #[inline(always)]
    fn to_rgba8<S: Simd>(color: Vector4<S>) -> U32s<S> {
        encode_rgba8(color)
    }

    #[inline(always)]
    fn invert_color<S: Simd>(color: Vector4<S>) -> Vector4<S> {
        map_channels!(|i| 1.0 - color.0[i])
    }

    #[inline(always)]
    fn clamp_color<S: Simd>(color: Vector4<S>) -> Vector4<S> {
        color.saturate()
    }

    #[inline(always)]
    fn min_colors<S: Simd>(a: Vector4<S>, b: Vector4<S>) -> Vector4<S> {
        map_channels!(|i| a.0[i].simd_lt(b.0[i]).select(a.0[i], b.0[i]))
    }

    #[inline(always)]
    fn select_colors<S: Simd>(mask: Mask<S>, chosen: Vector4<S>, otherwise: Vector4<S>) -> Vector4<S> {
        map_channels!(|i| mask.select(chosen.0[i], otherwise.0[i]))
    }

    #[inline(always)]
    fn broadcast_alpha<S: Simd>(color: Vector4<S>) -> Vector4<S> {
        Vector4([color.w(); 4])
    }

    #[inline(always)]
    fn replace_alpha<S: Simd>(rgb: Vector4<S>, alpha: Vector4<S>) -> Vector4<S> {
        rgb.xyz().extend(alpha.w())
    }

    #[inline(always)]
    fn scale_alpha<S: Simd>(color: Vector4<S>, factor: F32s<S>) -> Vector4<S> {
        color.xyz().extend(color.w() * factor)
    }

    #[inline(always)]
    fn compare_alpha<S: Simd>(color: Vector4<S>, reference: &ColorConstant) -> I32s<S> {
        color.w().simd_lt(reference.value[3]).to_vector() - color.w().simd_gt(reference.value[3]).to_vector()
    }

    #[inline(always)]
    fn add_rgb<S: Simd>(color: Vector4<S>, secondary: Vector4<S>) -> Vector4<S> {
        (color.xyz() + secondary.xyz()).extend(color.w())
    }

    #[inline(always)]
    fn expand_channels<S: Simd>(color: Vector4<S>, base_format: BaseInternalFormat) -> Vector4<S> {
        base_format.expand_channels(color)
    }

    #[inline(always)]
    fn lerp_colors<S: Simd>(from: Vector4<S>, to: Vector4<S>, weight: I32s<S>) -> Vector4<S> {
        Self::mix_by_factor(from, to, weight.to_float::<F32s<S>>() * (1.0 / FULL_WEIGHT as f32))
    }

    #[inline(always)]
    fn mix_by_factor<S: Simd>(from: Vector4<S>, to: Vector4<S>, factor: F32s<S>) -> Vector4<S> {
        // The ends are exact, and ignore an infinite or NaN color of weight zero.
        let (is_end, end) =
            (factor.simd_eq(0.0) | factor.simd_eq(1.0), Self::select_colors(factor.simd_eq(0.0), from, to));
        map_channels!(|i| is_end.select(end.0[i], from.0[i] + (to.0[i] - from.0[i]) * factor))
    }

    #[inline(always)]
    fn accumulate_color<S: Simd>(sum: &mut Self, color: Vector4<S>, active: Mask<S>) {
        let previous = sum.load_color(active.token());
        sum.store_color(map_channels!(|i| active.select(previous.0[i] + color.0[i], previous.0[i])));
    }

    #[inline(always)]
    fn average_sum<S: Simd>(sum: &Self, count: F32s<S>) -> Vector4<S> {
        map_channels!(|i| sum.0[i].load(count.simd) / count)
    }

    #[inline(always)]
    fn combine_colors<S: Simd>(op: CombineOp, [a, b, c]: [Vector4<S>; 3], shift: u32) -> Vector4<S> {
        let half = Vector3::splat(a.w().simd, Vec3::splat(0.5));
        map_channels!(|i| match op {
            CombineOp::Replace => a.0[i],
            CombineOp::Modulate => a.0[i] * b.0[i],
            CombineOp::Add => a.0[i] + b.0[i],
            CombineOp::AddSigned => a.0[i] + b.0[i] - 0.5,
            CombineOp::Interpolate => a.0[i] * c.0[i] + b.0[i] * (1.0 - c.0[i]),
            CombineOp::Subtract => a.0[i] - b.0[i],
            CombineOp::Dot3Rgb | CombineOp::Dot3Rgba => (a.xyz() - half).dot(b.xyz() - half) * 4.0,
        } * (1 << shift) as f32)
    }

    #[inline(always)]
    fn blend_colors<S: Simd>(
        equation: BlendEquation,
        [source, source_factor]: [Vector4<S>; 2],
        [destination, destination_factor]: [Vector4<S>; 2],
    ) -> Vector4<S> {
        let a = map_channels!(|i| source.0[i] * source_factor.0[i]).0;
        let b = map_channels!(|i| destination.0[i] * destination_factor.0[i]).0;
        match equation {
            BlendEquation::Add => map_channels!(|i| a[i] + b[i]),
            BlendEquation::Subtract => map_channels!(|i| a[i] - b[i]),
            BlendEquation::ReverseSubtract => map_channels!(|i| b[i] - a[i]),
            BlendEquation::Min => Self::min_colors(source, destination),
            BlendEquation::Max => {
                map_channels!(|i| source.0[i].simd_gt(destination.0[i]).select(source.0[i], destination.0[i]))
            }
        }
    }
}
