//! Color interpolation for the RGBA8 path, in 16-bit fixed point.
//!
//! A vector holds the four channels of two pixels of each quad, in the order of a texel's bytes.

use crate::simd::prelude::*;
use crate::tile::{LANE_X, LANE_Y, PixelCenters, PlaneEquation};
use fearless_simd::f32x4;
use glam::Vec4;

/// Fractional bits below one 8-bit level.
const FRACTION_BITS: u32 = 6;
const ONE: f32 = (255 << FRACTION_BITS) as f32;
/// Added so that truncation rounds to nearest.
const HALF_LEVEL: f32 = (1 << FRACTION_BITS >> 1) as f32;
/// The fixed-point value of weight 1. Weights slightly outside a primitive still fit in 16 bits.
pub const WEIGHT_ONE: f32 = 16384.0;

/// The low 16 bits of each channel, for every pixel.
#[inline(always)]
fn to_fixed_point<S: Simd>(simd: S, rgba: Vec4) -> I16s<S> {
    let whole: I32s<S> = F32s::block_splat(f32x4::load_array(simd, rgba.into())).to_int();
    permute_bytes(whole.bitcast(), [8, 9, 4, 5, 0, 1, 12, 13, 8, 9, 4, 5, 0, 1, 12, 13]).bitcast()
}

#[inline(always)]
fn to_texels<S: Simd>(first_two: I16s<S>, last_two: I16s<S>) -> U32s<S> {
    pack_to_u8(first_two >> FRACTION_BITS, last_two >> FRACTION_BITS).bitcast()
}

#[inline(always)]
pub fn splat_color<S: Simd>(simd: S, color: Vec4) -> U32s<S> {
    let color = to_fixed_point(simd, color * ONE + HALF_LEVEL);
    to_texels(color, color)
}

/// A color that is linear in window coordinates. Sums wrap around, so it is valid only inside its triangle.
pub struct AffineColor<S: Simd> {
    ddx: Vec4,
    ddy: Vec4,
    at_origin: Vec4,
    /// The color difference from a block's first pixel to each other pixel.
    lane_offsets: [I16s<S>; 2],
}

impl<S: Simd> AffineColor<S> {
    #[inline(always)]
    pub fn new(simd: S, [a, b, c]: [Vec4; 3], [first, second]: &[PlaneEquation; 2]) -> Self {
        const fn repeat_per_channel(values: [i32; LANES]) -> [i16; 32] {
            let (mut spread, mut i) = ([0; 32], 0);
            while i < 32 {
                spread[i] = values[i / 8 * 4 + i / 4 % 2] as i16;
                i += 1;
            }
            spread
        }
        let (to_b, to_c) = ((b - a) * ONE, (c - a) * ONE);
        let (ddx, ddy) = (to_b * first.ddx + to_c * second.ddx, to_b * first.ddy + to_c * second.ddy);
        let (step_x, step_y) = (to_fixed_point(simd, ddx), to_fixed_point(simd, ddy));
        let first_two = step_x * I16s::load_array(simd, const { repeat_per_channel(LANE_X) })
            + step_y * I16s::load_array(simd, const { repeat_per_channel(LANE_Y) });
        let at_origin = a * ONE + HALF_LEVEL + (to_b * first.at_origin + to_c * second.at_origin);
        Self { ddx, ddy, at_origin, lane_offsets: [first_two, first_two + step_y] }
    }

    #[inline(always)]
    pub fn interpolate_color(&self, positions: PixelCenters<S>) -> U32s<S> {
        let corner =
            to_fixed_point(positions.x.simd, self.ddx * positions.x[0] + self.at_origin + self.ddy * positions.y[0]);
        to_texels(corner + self.lane_offsets[0], corner + self.lane_offsets[1])
    }
}

/// `base + first * weight + second * weight`, for any weights.
pub struct BarycentricColor<S: Simd> {
    base: I16s<S>,
    first: I16s<S>,
    second: I16s<S>,
}

impl<S: Simd> BarycentricColor<S> {
    #[inline(always)]
    pub fn new(simd: S, [a, b, c]: [Vec4; 3]) -> Self {
        // A product drops 15 bits and a weight has 14, so the differences have one more than the base.
        Self {
            base: to_fixed_point(simd, a * ONE + HALF_LEVEL),
            first: to_fixed_point(simd, (b - a) * (2.0 * ONE)),
            second: to_fixed_point(simd, (c - a) * (2.0 * ONE)),
        }
    }

    /// The weights are in units of [`WEIGHT_ONE`].
    #[inline(always)]
    pub fn interpolate_color(&self, first: F32s<S>, second: F32s<S>) -> U32s<S> {
        let weights = pack_to_i16(round_to_i32(first), round_to_i32(second));
        to_texels(self.interpolate_pixel_pair::<0>(weights), self.interpolate_pixel_pair::<2>(weights))
    }

    /// The colors of pixels `FIRST` and `FIRST + 1` of each quad.
    #[inline(always)]
    fn interpolate_pixel_pair<const FIRST: u8>(&self, weights: I16s<S>) -> I16s<S> {
        let first = mul_fraction(self.first, broadcast_i16_pair::<FIRST, 0, S>(weights));
        let second = mul_fraction(self.second, broadcast_i16_pair::<FIRST, 4, S>(weights));
        first.saturating_add(second).saturating_add(self.base)
    }
}
