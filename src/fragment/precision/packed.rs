//! Arithmetic on 16 packed RGBA8 colors. Every product rounds to nearest, so 255 acts as exactly one.
//!
//! Products need 16 bits a channel. Masking off the even and the odd bytes gives that with no shuffle.

use crate::image::BaseInternalFormat;
use crate::simd::prelude::*;

/// Widens the channels to 16 bits: blue and red, then green and alpha.
#[inline(always)]
pub fn widen_channels<S: Simd>(color: U32s<S>) -> [U16s<S>; 2] {
    let halves = color.bitcast::<U16s<S>>();
    [halves & 0xFF, halves >> 8]
}

#[inline(always)]
pub fn narrow_channels<S: Simd>(blue_red: U16s<S>, green_alpha: U16s<S>) -> U32s<S> {
    (blue_red | green_alpha << 8).bitcast()
}

/// Divides by 255 with rounding. The result is exact for inputs up to 255².
#[inline(always)]
pub fn divide_by_255<S: Simd>(product: U16s<S>) -> U16s<S> {
    mul_high(product + 128, U16s::splat(product.simd, 257))
}

#[inline(always)]
pub fn multiply_colors<S: Simd>(a: U32s<S>, b: U32s<S>) -> U32s<S> {
    scale_color(a, widen_channels(b))
}

#[inline(always)]
pub fn scale_color<S: Simd>(color: U32s<S>, factors: [U16s<S>; 2]) -> U32s<S> {
    let color = widen_channels(color);
    narrow_channels(divide_by_255(color[0] * factors[0]), divide_by_255(color[1] * factors[1]))
}

#[inline(always)]
pub fn scale_green_and_alpha<S: Simd>(color: U32s<S>, factors: U16s<S>) -> U32s<S> {
    let color = widen_channels(color);
    narrow_channels(color[0], divide_by_255(color[1] * factors))
}

/// `a * weight + b * (1 - weight)`.
#[inline(always)]
pub fn mix_colors<S: Simd>(a: U32s<S>, b: U32s<S>, weight: [U16s<S>; 2]) -> U32s<S> {
    let (a, b) = (widen_channels(a), widen_channels(b));
    narrow_channels(
        divide_by_255(a[0] * weight[0] + b[0] * (weight[0] ^ 0xFF)),
        divide_by_255(a[1] * weight[1] + b[1] * (weight[1] ^ 0xFF)),
    )
}

/// Interpolates from `from` to `to` by `fraction` / 32768. `fraction` is at most 32767.
#[inline(always)]
pub fn lerp_colors<S: Simd>(from: U32s<S>, to: U32s<S>, fraction: I32s<S>) -> U32s<S> {
    let fraction = (fraction | fraction << 16).bitcast();
    let (from, to) = (widen_channels(from), widen_channels(to));
    narrow_channels(
        from[0] + mul_fraction((to[0] - from[0]).bitcast(), fraction).bitcast::<U16s<S>>(),
        from[1] + mul_fraction((to[1] - from[1]).bitcast(), fraction).bitcast::<U16s<S>>(),
    )
}

#[inline(always)]
pub fn add_colors<S: Simd>(a: U32s<S>, b: U32s<S>) -> U32s<S> {
    a.bitcast::<U8s<S>>().saturating_add(b.bitcast::<U8s<S>>()).bitcast()
}

/// Copies alpha to every channel.
#[inline(always)]
pub fn broadcast_alpha<S: Simd>(color: U32s<S>) -> U32s<S> {
    permute_bytes(color.bitcast(), [3, 3, 3, 3, 7, 7, 7, 7, 11, 11, 11, 11, 15, 15, 15, 15]).bitcast()
}

/// Alpha as the factor of every channel.
#[inline(always)]
pub fn get_alpha_factors<S: Simd>(color: U32s<S>) -> [U16s<S>; 2] {
    [widen_channels(broadcast_alpha(color))[1]; 2]
}

/// The `bits` of `chosen`, and the other bits of `rest`.
#[inline(always)]
pub fn select_bits<S: Simd>(bits: u32, chosen: U32s<S>, rest: U32s<S>) -> U32s<S> {
    rest ^ (chosen ^ rest) & bits
}

/// [`BaseInternalFormat::convert_color`] in each lane.
#[inline(always)]
pub fn apply_base_format<S: Simd>(color: U32s<S>, base_format: BaseInternalFormat) -> U32s<S> {
    let [keep, spread, set] = base_format.get_store_masks();
    let red = permute_bytes(color.bitcast(), [2, 2, 2, 2, 6, 6, 6, 6, 10, 10, 10, 10, 14, 14, 14, 14]);
    color & keep | red.bitcast::<U32s<S>>() & (spread * 0xFF) | set
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_product_rounds_to_nearest() {
        fearless_simd::dispatch!(crate::simd::level(), simd => {
            for (a, b) in (0..256u32).flat_map(|a| (0..256).map(move |b| (a, b))) {
                let product = multiply_colors(U32s::splat(simd, a * 0x0101_0101), U32s::splat(simd, b * 0x0101_0101));
                assert_eq!(product[0], (2 * a * b + 255) / 510 * 0x0101_0101, "{a} × {b}");
            }
        });
    }
}
