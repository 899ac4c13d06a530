//! Converts between the words of 16 texels and floating-point values, for every [`TexelFormat`](super::TexelFormat).

use super::format::{BaseInternalFormat, ChannelType, ColorFormat, DepthType, MAX_PLANE_COUNT};
use crate::simd::prelude::*;
use fearless_simd::dispatch;
use glam::Vec4;
use std::sync::LazyLock;

/// The words of 16 texels, one vector for each plane. Planes that the format lacks are ignored.
pub type TexelWords<S> = [U32s<S>; MAX_PLANE_COUNT];

impl ColorFormat {
    /// The colors that a texture lookup returns (table 3.21), in linear space.
    #[simd]
    pub fn decode_colors<S: Simd>(self, simd: S, words: &TexelWords<S>) -> Vector4<S> {
        let mut color = Vector4::splat(simd, Vec4::W);
        match self.channel_type {
            ChannelType::Unorm8 => return decode_rgba8(words[0]),
            ChannelType::Srgb8 => return decode_srgb8(words[0]),
            ChannelType::Float16 if self.base.has_rgb() => {
                if let (Some([red, green]), Some([blue, alpha])) =
                    (try_decode_half_pairs(words[0]), try_decode_half_pairs(words[1]))
                {
                    return self.base.expand_channels(Vector4([red, green, blue, alpha]));
                }
            }
            _ => {}
        }
        for (index, &channel) in self.base.stored_channels().iter().enumerate() {
            let half = if index % 2 == 0 { words[index / 2] & 0xFFFF } else { words[index / 2] >> 16 };
            color.0[channel] = match self.channel_type {
                ChannelType::Unorm16 => decode_unorm(half, u16::MAX.into()),
                ChannelType::Float16 => decode_half(half),
                _ => words[index].bitcast(),
            };
        }
        self.base.expand_channels(color)
    }

    /// Rounds `color` to this format. Fixed-point channels are clamped to [0, 1].
    #[simd]
    pub fn encode_colors<S: Simd>(self, simd: S, mut color: Vector4<S>) -> TexelWords<S> {
        let mut words = [U32s::splat(simd, 0); MAX_PLANE_COUNT];
        if self.channel_type.bit_count() == 8 {
            for channel in &mut color.0[..if self.channel_type == ChannelType::Srgb8 { 3 } else { 0 }] {
                *channel = encode_srgb(*channel);
            }
            words[0] = encode_rgba8(self.base.expand_channels(color));
            return words;
        }
        if (self.base, self.channel_type) == (BaseInternalFormat::Rgba, ChannelType::Float16)
            && let [red, green, blue, alpha] = color.0
            && let Some(first) = try_encode_half_pairs(canonicalize_nan(red), canonicalize_nan(green))
            && let Some(second) = try_encode_half_pairs(canonicalize_nan(blue), canonicalize_nan(alpha))
        {
            (words[0], words[1]) = (first, second);
            return words;
        }
        for (index, &channel) in self.base.stored_channels().iter().enumerate() {
            let (value, shift) = (color.0[channel], index as u32 % 2 * 16);
            match self.channel_type {
                ChannelType::Unorm16 => words[index / 2] |= encode_unorm(value, u16::MAX.into()) << shift,
                ChannelType::Float16 => words[index / 2] |= encode_half(value) << shift,
                _ => words[index] = canonicalize_nan(value).to_bits(),
            }
        }
        words
    }

    /// [`Self::encode_colors`] for one color.
    pub fn encode_color(self, color: Vec4) -> [u32; MAX_PLANE_COUNT] {
        dispatch!(crate::simd::level(), simd => {
            let [a, b, c, d] = self.encode_colors(simd, Vector4::splat(simd, color));
            [a[0], b[0], c[0], d[0]]
        })
    }
}

impl BaseInternalFormat {
    /// [`Self::expand_channels`] for one color.
    pub fn expand_color(self, color: Vec4) -> Vec4 {
        dispatch!(crate::simd::level(), simd => {
            self.expand_channels(Vector4::splat(simd, color)).0.map(|channel| channel[0]).into()
        })
    }

    /// Keeps the channels of `color` that this format stores, and derives the others as a lookup does (table 3.21).
    #[inline(always)]
    pub fn expand_channels<S: Simd>(self, color: Vector4<S>) -> Vector4<S> {
        let [red, green, blue, alpha] = color.0;
        let (zero, one) = (F32s::splat(red.simd, 0.0), F32s::splat(red.simd, 1.0));
        Vector4(match self {
            Self::Rgba => color.0,
            Self::Rgb => [red, green, blue, one],
            Self::Rg => [red, green, zero, one],
            Self::Red => [red, zero, zero, one],
            Self::Alpha => [zero, zero, zero, alpha],
            Self::Luminance => [red, red, red, one],
            Self::LuminanceAlpha => [red, red, red, alpha],
            Self::Intensity => [red; 4],
        })
    }
}

impl DepthType {
    /// The depth bits for `scaled_depth`, which must be in [0, [`Self::scale`]].
    #[inline(always)]
    pub fn encode_scaled_depths<S: Simd>(self, scaled_depth: F32s<S>) -> U32s<S> {
        const HIGH_BIT: f32 = (1u32 << 31) as f32;
        match self {
            Self::Unorm16 | Self::Unorm24 => round_to_i32(scaled_depth).cast_unsigned(),
            Self::Float32 => scaled_depth.abs().to_bits(),
            Self::Unorm32 => {
                // The conversion is signed, so the high bit is handled apart. 2³² saturates.
                let is_high = scaled_depth.simd_ge(HIGH_BIT);
                let low_bits = round_to_i32(is_high.select(scaled_depth - HIGH_BIT, scaled_depth));
                (low_bits | is_high.to_vector() << 31 | low_bits >> 31).cast_unsigned()
            }
        }
    }

    /// A value with the sign of `a - b` and a magnitude below 2³⁰, for encoded depths without stencil bits.
    #[inline(always)]
    pub fn compare_depths<S: Simd>(self, a: U32s<S>, b: U32s<S>) -> I32s<S> {
        if self == Self::Unorm32 { a.simd_lt(b).to_vector() - a.simd_gt(b).to_vector() } else { (a - b).cast_signed() }
    }

    /// The window z of `words`.
    #[inline(always)]
    pub fn decode_depths<S: Simd>(self, words: U32s<S>) -> F32s<S> {
        match self {
            Self::Unorm16 | Self::Unorm24 => decode_unorm(words & self.word_mask(), self.scale()),
            Self::Float32 => words.bitcast(),
            Self::Unorm32 => decode_unorm(words >> 16, 65536.0) + decode_unorm(words & 0xFFFF, self.scale()),
        }
    }

    /// The window z of `word`. Exact for 32 bits too.
    #[inline(always)]
    pub fn decode_depth(self, word: u32) -> f64 {
        match self {
            Self::Float32 => f32::from_bits(word).into(),
            Self::Unorm32 => f64::from(word) * (1.0 / f64::from(u32::MAX)),
            _ => f64::from((word & self.word_mask()) as i32) * (1.0 / f64::from(self.scale())),
        }
    }

    /// The depth bits for the window z `depth`, which is clamped to [0, 1]. Exact for 32 bits too.
    #[inline(always)]
    pub fn encode_depth(self, depth: f64) -> u32 {
        match self {
            Self::Float32 => (super::convert::saturate(depth) as f32).to_bits(),
            _ => super::convert::quantize(depth, u32::MAX >> (32 - self.bit_count())),
        }
    }
}

#[inline(always)]
fn decode_unorm<S: Simd>(value: U32s<S>, max: f32) -> F32s<S> {
    value.cast_signed().to_float::<F32s<S>>() / max
}

#[inline(always)]
fn encode_unorm<S: Simd>(value: F32s<S>, max: f32) -> U32s<S> {
    (clamp_f32(value, 0.0, 1.0) * max + 0.5).to_int::<I32s<S>>().cast_unsigned()
}

#[inline(always)]
pub fn decode_rgba8<S: Simd>(words: U32s<S>) -> Vector4<S> {
    Vector4([
        decode_unorm(words >> 16 & 0xFF, 255.0),
        decode_unorm(words >> 8 & 0xFF, 255.0),
        decode_unorm(words & 0xFF, 255.0),
        decode_unorm(words >> 24, 255.0),
    ])
}

#[inline(always)]
pub fn encode_rgba8<S: Simd>(Vector4([red, green, blue, alpha]): Vector4<S>) -> U32s<S> {
    encode_unorm(red, 255.0) << 16
        | encode_unorm(green, 255.0) << 8
        | encode_unorm(blue, 255.0)
        | encode_unorm(alpha, 255.0) << 24
}

#[inline(always)]
fn decode_srgb8<S: Simd>(words: U32s<S>) -> Vector4<S> {
    static LINEAR_VALUES: LazyLock<[f32; 256]> = LazyLock::new(|| {
        let to_linear = |c: f64| if c <= 0.04045 { c / 12.92 } else { libm::pow((c + 0.055) / 1.055, 2.4) };
        std::array::from_fn(|byte| to_linear(byte as f64 / 255.0) as f32)
    });
    let mut color = Vector4([decode_unorm(words >> 24, 255.0); 4]);
    for (channel, shift) in color.0.iter_mut().zip([16, 8, 0]) {
        *channel = gather(&*LINEAR_VALUES, words >> shift & 0xFF).bitcast();
    }
    color
}

#[inline(always)]
fn encode_srgb<S: Simd>(linear: F32s<S>) -> F32s<S> {
    let linear = clamp_f32(linear, 0.0, 1.0);
    let curve = compute_power(linear, F32s::splat(linear.simd, 1.0 / 2.4)) * 1.055 - 0.055;
    linear.simd_lt(0.003_130_8).select(linear * 12.92, curve)
}

/// The sign and payload of a computed NaN depend on the operand order that the compiler chose.
#[inline(always)]
fn canonicalize_nan<S: Simd>(value: F32s<S>) -> F32s<S> {
    value.simd_eq(value).select(value, F32s::splat(value.simd, f32::NAN))
}

/// The difference between the exponent biases of `f32` and half floats, in the exponent field of `f32`.
const HALF_BIAS: i32 = (127 - 15) << 23;
const HALF_INFINITY: i32 = 0x7C00;
/// 2⁻¹⁴, the smallest normal half float.
const HALF_MIN_NORMAL: f32 = 1.0 / 16384.0;
/// The number of subnormal steps in 1.
const HALF_SUBNORMAL_SCALE: f32 = 1024.0 / HALF_MIN_NORMAL;

/// Converts the half floats in the low 16 bits of each lane.
#[inline(always)]
pub fn decode_half<S: Simd>(halves: U32s<S>) -> F32s<S> {
    let magnitude = (halves & 0x7FFF).cast_signed();
    let normal = (magnitude << 13) + HALF_BIAS + (magnitude.simd_ge(HALF_INFINITY).to_vector() & HALF_BIAS);
    // F16C makes every NaN quiet.
    let normal = normal | magnitude.simd_gt(HALF_INFINITY).to_vector() & 1 << 22;
    let subnormal = magnitude.to_float::<F32s<S>>() * (1.0 / HALF_SUBNORMAL_SCALE);
    (magnitude.simd_lt(1 << 10).select(subnormal, normal.bitcast()).to_bits() | (halves & 0x8000) << 16).bitcast()
}

/// Rounds to the nearest half float, ties to even.
#[inline(always)]
pub fn encode_half<S: Simd>(value: F32s<S>) -> U32s<S> {
    let (magnitude, simd) = (value.abs(), value.simd);
    let bits = magnitude.bitcast::<I32s<S>>();
    let normal = ((bits - HALF_BIAS + 0xFFF + (bits >> 13 & 1)) >> 13).min(HALF_INFINITY);
    let subnormal = round_to_i32(clamp_f32(magnitude, 0.0, HALF_MIN_NORMAL) * HALF_SUBNORMAL_SCALE);
    let half = magnitude.simd_lt(HALF_MIN_NORMAL).select(subnormal, normal).cast_unsigned();
    value.simd_eq(value).select(half | value.to_bits() >> 16 & 0x8000, U32s::splat(simd, 0x7E00))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode_color(format: ColorFormat, words: [u32; MAX_PLANE_COUNT]) -> Vec4 {
        dispatch!(crate::simd::level(), simd => {
            format.decode_colors(simd, &words.map(|word| U32s::splat(simd, word))).0.map(|channel| channel[0]).into()
        })
    }

    #[test]
    fn every_8_bit_and_16_bit_value_round_trips() {
        for channel_type in [ChannelType::Unorm8, ChannelType::Srgb8, ChannelType::Unorm16, ChannelType::Float16] {
            let format = ColorFormat { base: BaseInternalFormat::Rgba, channel_type };
            let max = (1 << channel_type.bit_count()) - 1;
            for value in (0..=max).filter(|value| !channel_type.is_float() || value & 0x7FFF <= 0x7C00) {
                let words = [value * (u32::MAX / max); MAX_PLANE_COUNT];
                assert_eq!(format.encode_color(decode_color(format, words))[0], words[0], "{channel_type:?}");
            }
        }
    }

    #[test]
    fn half_floats_round_to_nearest_even() {
        let format = ColorFormat { base: BaseInternalFormat::Red, channel_type: ChannelType::Float16 };
        let cases = [(1.0, 0x3C00), (-2.0, 0xC000), (2049.0, 0x6800), (2051.0, 0x6802), (65519.0, 0x7BFF)];
        for (value, expected) in cases.into_iter().chain([(65520.0, 0x7C00), (6e-8, 1), (f32::NAN, 0x7E00)]) {
            assert_eq!(format.encode_color(Vec4::splat(value))[0], expected, "{value}");
        }
    }

    #[test]
    fn scaled_depths_agree_with_exact_encoding() {
        for depth_type in [DepthType::Unorm16, DepthType::Unorm24, DepthType::Unorm32, DepthType::Float32] {
            for depth in [0.0, 0.125, 0.5, 0.75, 1.0] {
                let (word, decoded) = dispatch!(crate::simd::level(), simd => {
                    let words = depth_type.encode_scaled_depths(F32s::splat(simd, depth * depth_type.scale()));
                    (words[0], depth_type.decode_depths(words)[0])
                });
                assert!(word.abs_diff(depth_type.encode_depth(depth.into())) <= u32::from(depth.fract() != 0.0));
                assert!((decoded - depth).abs() < 1e-5, "{depth_type:?} gave {decoded} for {depth}");
            }
        }
    }
}
