//! The linear filter for 8-bit textures that are not stored as RGBA8 words. Results equal those of the RGBA8 filter.

use super::bilinear::{blend_rows, filter_bilinear, interleave_texels};
use crate::image::{CompactPlane, TexelLookup, TexelMemory};
use crate::simd::prelude::*;
use bytemuck::{Pod, cast_slice};

/// Filters the 2×2 texels at `indices`. With `is_magnified`, the pixels of each quad have the same index.
#[inline(always)]
pub fn filter_packed_texels<S: Simd>(
    lookup: &TexelLookup,
    indices: &GatherIndices,
    is_magnified: bool,
    weights: I16s<S>,
) -> U32s<S> {
    match lookup.memory {
        TexelMemory::Compact(plane) if plane.swizzle().size() == 1 => {
            filter_compact_texels::<S, u8>(plane, indices, is_magnified, weights)
        }
        TexelMemory::Compact(plane) => filter_compact_texels::<S, u16>(plane, indices, is_magnified, weights),
        _ => filter_single_texels(weights.simd, lookup, indices, weights),
    }
}

#[simd]
#[inline(never)]
fn filter_single_texels<S: Simd>(simd: S, lookup: &TexelLookup, indices: &GatherIndices, weights: I16s<S>) -> U32s<S> {
    let mut taps = [indices.to_vector(simd); 4];
    for (tap, offset) in taps.iter_mut().zip([0, 1, lookup.stride, lookup.stride + 1]) {
        *tap = lookup.gather_words(0, *tap + offset as u32);
    }
    filter_bilinear(interleave_texels(taps[0], taps[1]), interleave_texels(taps[2], taps[3]), weights)
}

/// One 4-byte load gives the left and the right texel. Their one or two channels are filtered before they are expanded.
#[inline(always)]
fn filter_compact_texels<S: Simd, Texel: Pod>(
    plane: &CompactPlane,
    indices: &GatherIndices,
    is_magnified: bool,
    weights: I16s<S>,
) -> U32s<S> {
    const BY_CHANNEL: &ByteShuffle = &ByteShuffle::new([0, 2, 1, 3, 4, 6, 5, 7, 8, 10, 9, 11, 12, 14, 13, 15]);
    const COLUMNS: &ByteShuffle = &ByteShuffle::new([0, 1, 0, 1, 2, 3, 2, 3, 4, 5, 4, 5, 6, 7, 6, 7]);
    const ROWS: &ByteShuffle = &ByteShuffle::new([8, 9, 8, 9, 10, 11, 10, 11, 12, 13, 12, 13, 14, 15, 14, 15]);
    let (simd, texels): (S, &[Texel]) = (weights.simd, cast_slice(plane.as_bytes()));
    let mut rows = [U8s::splat(simd, 0); 2];
    for (row, texels) in rows.iter_mut().zip([texels, &texels[plane.stride()..]]) {
        let pairs = if is_magnified { indices.gather_first_lanes(simd, texels) } else { indices.gather(simd, texels) };
        *row = if size_of::<Texel>() == 1 { pairs.bitcast() } else { BY_CHANNEL.shuffle_bytes(pairs.bitcast()) };
    }
    let weights = weights.bitcast();
    let channels = blend_rows(rows, COLUMNS.shuffle_bytes(weights), ROWS.shuffle_bytes(weights).bitcast());
    plane.swizzle().unpack_lanes(BY_CHANNEL.shuffle_bytes(channels.bitcast()).bitcast())
}
