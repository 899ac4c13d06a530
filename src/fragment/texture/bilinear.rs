//! Bilinear filtering of RGBA8 texels, in 16-bit lanes.

use crate::simd::prelude::*;
use fearless_simd::{u32x4, u32x8};

/// Fractional bits of the horizontal weight, which a byte multiplication limits, and of the vertical weight.
pub const COLUMN_BITS: u32 = 7;
pub const ROW_BITS: u32 = 8;

/// Interleaves `left` and `right` texels as [`GatherIndices::gather_pairs`] does for lanes 0 and 2.
#[inline(always)]
pub fn interleave_texels<S: Simd>(left: U32s<S>, right: U32s<S>) -> [U8s<S>; 2] {
    const ALTERNATE: i32 = shuffle_control(0, 2, 1, 3);
    let (left, right) = (left.bitcast(), right.bitcast());
    let (first, second) = (
        shuffle::<{ shuffle_control(0, 1, 0, 1) }, S>(left, right),
        shuffle::<{ shuffle_control(2, 3, 2, 3) }, S>(left, right),
    );
    [shuffle::<ALTERNATE, S>(first, first).bitcast(), shuffle::<ALTERNATE, S>(second, second).bitcast()]
}

/// For each quad, its four pairs of column weights and then its four row weights.
#[inline(always)]
pub fn pack_weights<S: Simd>(right: I32s<S>, up: I32s<S>) -> I16s<S> {
    // A signed byte reaches -128 but not 128, so the two column weights are negated: right - 128, and -right.
    pack_to_i16((right ^ 0x80) - (right << 8), up << (15 - ROW_BITS))
}

/// Filters the 2×2 texels at `indices`. `lower` is the image, and `upper` is the image from its second row on.
#[inline(always)]
pub fn gather_bilinear<S: Simd>(
    simd: S,
    indices: &GatherIndices,
    [lower, upper]: [&[u32]; 2],
    weights: I16s<S>,
) -> U32s<S> {
    let first = filter_pixel_pair::<S, 0>(
        indices.gather_pairs::<0, S>(simd, lower),
        indices.gather_pairs::<0, S>(simd, upper),
        weights,
    );
    let second = filter_pixel_pair::<S, 2>(
        indices.gather_pairs::<2, S>(simd, lower),
        indices.gather_pairs::<2, S>(simd, upper),
        weights,
    );
    pack_to_u8(first, second).bitcast()
}

/// Like [`gather_bilinear`], if the block maps one to one onto 4×4 texels, as in a full-screen pass or a blur. It then
/// loads whole rows. `offsets` are those of such a block's texels from its first one.
#[inline(always)]
pub fn filter_contiguous_block<S: Simd>(
    indices: U32s<S>,
    offsets: U32s<S>,
    (texels, stride): (&[u32], usize),
    weights: I16s<S>,
) -> Option<U32s<S>> {
    const PAIRS_BY_CHANNEL: &ByteShuffle = &ByteShuffle::new([0, 4, 1, 5, 2, 6, 3, 7, 4, 8, 5, 9, 6, 10, 7, 11]);
    let (simd, first) = (indices.simd, indices[0]);
    if !indices.simd_eq(offsets + first).all_true() {
        return None;
    }
    let mut rows = [u32x8::splat(simd, 0); 5];
    for (y, row) in rows.iter_mut().enumerate() {
        let texels = texels.get(first as usize + y * stride..)?.get(..6)?;
        *row = u32x4::from_slice(simd, &texels[..4]).combine(u32x4::from_slice(simd, &texels[2..]));
    }
    let lower = PAIRS_BY_CHANNEL.shuffle_bytes(rows[0].combine(rows[2]).bitcast::<U8s<S>>());
    let middle = PAIRS_BY_CHANNEL.shuffle_bytes(rows[1].combine(rows[3]).bitcast::<U8s<S>>());
    let upper = PAIRS_BY_CHANNEL.shuffle_bytes(rows[2].combine(rows[4]).bitcast::<U8s<S>>());
    Some(
        pack_to_u8(
            blend_pixel_pair::<S, 0>([lower, middle], weights),
            blend_pixel_pair::<S, 2>([middle, upper], weights),
        )
        .bitcast(),
    )
}

#[inline(always)]
pub fn filter_bilinear<S: Simd>(lower: [U8s<S>; 2], upper: [U8s<S>; 2], weights: I16s<S>) -> U32s<S> {
    pack_to_u8(
        filter_pixel_pair::<S, 0>(lower[0], upper[0], weights),
        filter_pixel_pair::<S, 2>(lower[1], upper[1], weights),
    )
    .bitcast()
}

/// Filters pixels `FIRST` and `FIRST + 1` of each quad, with a single rounding.
#[inline(always)]
fn filter_pixel_pair<S: Simd, const FIRST: u8>(lower: U8s<S>, upper: U8s<S>, weights: I16s<S>) -> I16s<S> {
    const BY_CHANNEL: &ByteShuffle = &ByteShuffle::new([0, 4, 1, 5, 2, 6, 3, 7, 8, 12, 9, 13, 10, 14, 11, 15]);
    blend_pixel_pair::<S, FIRST>([BY_CHANNEL.shuffle_bytes(lower), BY_CHANNEL.shuffle_bytes(upper)], weights)
}

#[inline(always)]
fn blend_pixel_pair<S: Simd, const FIRST: u8>(rows: [U8s<S>; 2], weights: I16s<S>) -> I16s<S> {
    blend_rows(rows, broadcast_i16_pair::<FIRST, 0, S>(weights).bitcast(), broadcast_i16_pair::<FIRST, 4, S>(weights))
}

/// Filters the channel in each 16-bit lane, given its left and right byte in the lower and the upper row.
#[inline(always)]
pub fn blend_rows<S: Simd>([lower, upper]: [U8s<S>; 2], column_weights: U8s<S>, row_weights: I16s<S>) -> I16s<S> {
    let (lower, upper) = (multiply_add_u8_i8(lower, column_weights), multiply_add_u8_i8(upper, column_weights));
    let negated = lower + mul_fraction(upper - lower, row_weights);
    mul_fraction(negated, I16s::splat(negated.simd, -1 << (15 - COLUMN_BITS)))
}
