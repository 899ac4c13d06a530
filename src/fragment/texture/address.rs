//! Texel addressing: cube face selection (section 3.8.6) and wrap modes (section 3.8.7).

use crate::fragment::precision::WEIGHT_BITS;
use crate::fragment::state::{Sampler, TextureKind, Wrap};
use crate::image::Image;
use crate::simd::prelude::*;

/// Applies the part of wrapping that is independent of the level. For a cube map, returns the face in r.
#[inline(always)]
pub fn prepare_coordinates<S: Simd>(sampler: &Sampler, [mut s, mut t, mut r]: [F32s<S>; 3]) -> [F32s<S>; 3] {
    match sampler.kind {
        TextureKind::D1 => t = F32s::splat(s.simd, 0.5),
        TextureKind::D2 => {}
        TextureKind::D3 => r = wrap_coordinate(r, sampler.wrap[2]),
        TextureKind::Cube => [s, t, r] = select_cube_face(s, t, r),
        TextureKind::Rectangle => {
            (s, t) = (s / sampler.levels[0].width() as f32, t / sampler.levels[0].height() as f32)
        }
    }
    [wrap_coordinate(s, sampler.wrap[0]), wrap_coordinate(t, sampler.wrap[1]), r]
}

#[inline(always)]
fn wrap_coordinate<S: Simd>(coordinate: F32s<S>, wrap: Wrap) -> F32s<S> {
    if wrap == Wrap::Repeat {
        coordinate - coordinate.floor()
    } else if wrap == Wrap::MirroredRepeat {
        1.0 - (coordinate - (coordinate * 0.5).floor() * 2.0 - 1.0).abs()
    } else {
        let margin = if wrap == Wrap::ClampToBorder { 1.0 } else { 0.0 };
        clamp_f32(coordinate, -margin, 1.0 + margin)
    }
}

/// Table 3.19, for a direction whose largest component is ±1. Returns s, t and the face.
#[inline(always)]
pub fn select_cube_face<S: Simd>(x: F32s<S>, y: F32s<S>, z: F32s<S>) -> [F32s<S>; 3] {
    let (on_z, on_y) = (z.abs().simd_eq(1.0), y.abs().simd_eq(1.0));
    let sign = on_z.select(z, on_y.select(y, x));
    let s = on_z.select(x * sign, on_y.select(x, -z * sign));
    let t = (on_y & !on_z).select(z * sign, -y);
    let middle_of_pair =
        on_z.select(F32s::splat(x.simd, 4.5), on_y.select(F32s::splat(x.simd, 2.5), F32s::splat(x.simd, 0.5)));
    [s * 0.5 + 0.5, t * 0.5 + 0.5, middle_of_pair - sign * 0.5]
}

/// The addressing parameters for one dimension of one mipmap level.
#[derive(Clone, Copy)]
pub struct TextureAxis {
    /// The size in texels, excluding the border.
    size: i32,
    border: i32,
    wrap: Wrap,
}

/// A texel index and a fraction on one axis.
#[derive(Clone, Copy)]
pub struct LinearTexelCoordinate<S: Simd> {
    pub texel: I32s<S>,
    /// The weight of the next texel.
    pub fraction: I32s<S>,
    /// The weight of the border color, in units of 1/32768, if the wrap mode can sample it.
    pub border_weight: Option<I32s<S>>,
}

impl TextureAxis {
    #[inline(always)]
    pub fn new(stored_size: usize, has_border: bool, wrap: Wrap) -> Self {
        let border = i32::from(has_border);
        Self { size: stored_size as i32 - 2 * border, border, wrap }
    }

    #[inline(always)]
    pub fn address_nearest<S: Simd>(self, coordinate: F32s<S>) -> LinearTexelCoordinate<S> {
        let scaled = coordinate * self.size as f32;
        let zero = I32s::splat(coordinate.simd, 0);
        if self.wrap == Wrap::ClampToBorder {
            return self.clamp_position::<S, 0>(round_to_i32(scaled.floor()));
        }
        LinearTexelCoordinate {
            texel: scaled.to_int::<I32s<S>>().min(self.size - 1) + self.border,
            fraction: zero,
            border_weight: None,
        }
    }

    /// Like [`Self::address_linear`], without wrapping: the texel index is in [-1, size - 1].
    #[inline(always)]
    pub fn address_unwrapped<S: Simd, const BITS: u32>(self, coordinate: F32s<S>) -> LinearTexelCoordinate<S> {
        self.split_position::<S, BITS>(self.to_fixed_point::<S, BITS>(coordinate), None)
    }

    /// The position of `coordinate`, relative to the center of the first texel.
    #[inline(always)]
    fn to_fixed_point<S: Simd, const BITS: u32>(self, coordinate: F32s<S>) -> I32s<S> {
        round_to_i32(coordinate * (self.size << BITS) as f32) - (1 << BITS >> 1)
    }

    /// Computes the texel index and the `BITS`-bit fraction for linear filtering.
    #[inline(always)]
    pub fn address_linear<S: Simd, const BITS: u32>(self, coordinate: F32s<S>) -> LinearTexelCoordinate<S> {
        let position = self.to_fixed_point::<S, BITS>(coordinate);
        if self.wrap == Wrap::Repeat {
            // A negative position wraps to the last texel. As an unsigned number it is the greater of the two operands.
            let position = position.cast_unsigned();
            self.split_position::<S, BITS>(position.min(position + (self.size << BITS) as u32).cast_signed(), None)
        } else {
            self.clamp_position::<S, BITS>(position)
        }
    }

    /// [`Self::address_linear`] or, with zero `BITS`, [`Self::address_nearest`], for a repeating axis whose size is a
    /// power of two. It wraps with a mask, so `coordinate` need not be prepared.
    #[inline(always)]
    pub fn address_power_of_two<S: Simd, const BITS: u32>(self, coordinate: F32s<S>) -> LinearTexelCoordinate<S> {
        let scaled = coordinate * (self.size << BITS) as f32;
        let position = if BITS == 0 { round_to_i32(scaled.floor()) } else { round_to_i32(scaled) - (1 << BITS >> 1) };
        self.split_position::<S, BITS>(position & ((self.size << BITS) - 1), None)
    }

    /// Like [`Self::address_power_of_two`], for `GL_CLAMP_TO_EDGE` or `GL_CLAMP` on an axis without border texels.
    #[inline(always)]
    pub fn address_clamped<S: Simd, const BITS: u32, const MAY_REACH_BORDER: bool>(
        self,
        coordinate: F32s<S>,
    ) -> LinearTexelCoordinate<S> {
        let (scaled, half) = (coordinate * (self.size << BITS) as f32, (1 << BITS >> 1) as f32);
        let last = ((self.size - 1) << BITS) as f32;
        if BITS == 0 {
            return self.split_position::<S, 0>(clamp_f32(scaled, 0.0, last).to_int(), None);
        }
        let inside = clamp_f32(scaled - half, 0.0, last);
        let reach = if self.wrap == Wrap::Clamp { half } else { 0.0 };
        let border_weight = round_to_i32(clamp_f32((scaled - half - inside).abs(), 0.0, reach)) << (WEIGHT_BITS - BITS);
        self.split_position::<S, BITS>(round_to_i32(inside), MAY_REACH_BORDER.then_some(border_weight))
    }

    #[inline(always)]
    fn clamp_position<S: Simd, const BITS: u32>(self, position: I32s<S>) -> LinearTexelCoordinate<S> {
        let reaches_border = matches!(self.wrap, Wrap::Clamp | Wrap::ClampToBorder);
        let margin = if reaches_border { self.border } else { 0 };
        let clamped = position.max(-margin << BITS).min((self.size - 1 + margin) << BITS);
        let border_weight = (position - clamped).abs().min(1 << BITS) << (WEIGHT_BITS - BITS);
        self.split_position::<S, BITS>(clamped, (reaches_border && self.border == 0).then_some(border_weight))
    }

    #[inline(always)]
    fn split_position<S: Simd, const BITS: u32>(
        self,
        position: I32s<S>,
        border_weight: Option<I32s<S>>,
    ) -> LinearTexelCoordinate<S> {
        LinearTexelCoordinate {
            texel: (position >> BITS) + self.border,
            fraction: position & ((1 << BITS) - 1),
            border_weight,
        }
    }

    /// The index of the next texel, for filters that cannot use the image's wrap padding.
    #[inline(always)]
    pub fn get_next_texel<S: Simd>(self, texel: I32s<S>) -> I32s<S> {
        if self.wrap == Wrap::Repeat {
            texel.simd_eq(self.size - 1 + self.border).select(I32s::splat(texel.simd, self.border), texel + 1)
        } else {
            (texel + 1).min(self.size - 1 + 2 * self.border)
        }
    }
}

/// The s and t axes of `image`, a level of `sampler`.
#[inline(always)]
pub fn get_axes(sampler: &Sampler, image: &Image, has_border: bool) -> (TextureAxis, TextureAxis) {
    let columns = TextureAxis::new(image.width(), has_border, sampler.wrap[0]);
    (columns, TextureAxis::new(image.height(), has_border && sampler.kind != TextureKind::D1, sampler.wrap[1]))
}
