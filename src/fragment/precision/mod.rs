//! The two precisions of the fragment pipeline: packed RGBA8 in 16-bit arithmetic, and 32-bit float.
//!
//! The stages are generic over [`ColorLanes`], so their control flow is written once and only the arithmetic differs.

mod float;
pub mod packed;
mod rgba8;

pub use float::FloatLanes;
pub use rgba8::Rgba8Lanes;

use super::state::{BlendEquation, ColorConstant, CombineOp};
use crate::image::BaseInternalFormat;
use crate::simd::prelude::*;
use bytemuck::Zeroable;

/// The weight 1 in [`ColorLanes::lerp_colors`].
pub const FULL_WEIGHT: i32 = 1 << WEIGHT_BITS;
pub const WEIGHT_BITS: u32 = 15;

/// The colors of 16 pixels in memory, and the arithmetic on them.
pub trait ColorLanes: Copy + Zeroable {
    /// The colors in SIMD registers.
    type Color<S: Simd>: Copy;
    /// A sum of up to 16 colors.
    type Sum: Copy + Zeroable;

    const IS_FLOAT: bool;
    /// The factor that leaves a color unchanged in [`Self::mix_by_factor`].
    const FULL_FACTOR: f32;

    fn load_color<S: Simd>(&self, simd: S) -> Self::Color<S>;
    fn store_color<S: Simd>(&mut self, color: Self::Color<S>);
    /// Stores the lanes that are not in `keep`.
    fn store_color_except<S: Simd>(&mut self, keep: Mask<S>, color: Self::Color<S>);
    /// `slots` itself, if this is the RGBA8 precision.
    fn as_rgba8_slots<const N: usize>(slots: &mut [Self; N]) -> Option<&mut [Rgba8Lanes; N]>;

    fn from_constant<S: Simd>(simd: S, constant: &ColorConstant) -> Self::Color<S>;
    fn from_float<S: Simd>(color: Vector4<S>) -> Self::Color<S>;
    fn from_rgba8<S: Simd>(words: U32s<S>) -> Self::Color<S>;
    fn to_rgba8<S: Simd>(color: Self::Color<S>) -> U32s<S>;

    /// `1 - color`.
    fn invert_color<S: Simd>(color: Self::Color<S>) -> Self::Color<S>;
    /// Clamps to [0, 1].
    fn clamp_color<S: Simd>(color: Self::Color<S>) -> Self::Color<S>;
    fn min_colors<S: Simd>(a: Self::Color<S>, b: Self::Color<S>) -> Self::Color<S>;
    fn select_colors<S: Simd>(mask: Mask<S>, chosen: Self::Color<S>, otherwise: Self::Color<S>) -> Self::Color<S>;
    fn broadcast_alpha<S: Simd>(color: Self::Color<S>) -> Self::Color<S>;
    /// The RGB of `rgb`, with the alpha of `alpha`.
    fn replace_alpha<S: Simd>(rgb: Self::Color<S>, alpha: Self::Color<S>) -> Self::Color<S>;
    fn scale_alpha<S: Simd>(color: Self::Color<S>, factor: F32s<S>) -> Self::Color<S>;
    /// A value with the sign of `color`'s alpha minus `reference`'s.
    fn compare_alpha<S: Simd>(color: Self::Color<S>, reference: &ColorConstant) -> I32s<S>;
    /// Adds the RGB of `secondary` to `color`.
    fn add_rgb<S: Simd>(color: Self::Color<S>, secondary: Self::Color<S>) -> Self::Color<S>;
    /// The color that a lookup returns if red is stored as `base_format` (table 3.21).
    fn expand_channels<S: Simd>(color: Self::Color<S>, base_format: BaseInternalFormat) -> Self::Color<S>;

    /// Interpolates by `weight`, which is in [0, [`FULL_WEIGHT`]].
    fn lerp_colors<S: Simd>(from: Self::Color<S>, to: Self::Color<S>, weight: I32s<S>) -> Self::Color<S>;
    /// Interpolates by `factor`, which is in [0, [`Self::FULL_FACTOR`]].
    fn mix_by_factor<S: Simd>(from: Self::Color<S>, to: Self::Color<S>, factor: F32s<S>) -> Self::Color<S>;
    /// Adds the `active` lanes of `color` to `sum`.
    fn accumulate_color<S: Simd>(sum: &mut Self::Sum, color: Self::Color<S>, active: Mask<S>);
    fn average_sum<S: Simd>(sum: &Self::Sum, count: F32s<S>) -> Self::Color<S>;

    /// The texture function `op` of table 3.24, scaled by `1 << shift`.
    fn combine_colors<S: Simd>(op: CombineOp, arguments: [Self::Color<S>; 3], shift: u32) -> Self::Color<S>;
    /// The blend `equation` of table 4.1. Each term is a color and its factor.
    fn blend_colors<S: Simd>(
        equation: BlendEquation,
        source: [Self::Color<S>; 2],
        destination: [Self::Color<S>; 2],
    ) -> Self::Color<S>;
}
