//! Texel addressing across the edges of a seamless cube map (`ARB_seamless_cube_map`).

use crate::simd::prelude::*;

/// Whether the linear filter at any of the face coordinates (`s`, `t`) may have a tap outside a face of `size` texels.
#[inline(always)]
pub fn is_near_cube_edge<S: Simd>(s: F32s<S>, t: F32s<S>, size: usize) -> bool {
    (s - 0.5).abs().max((t - 0.5).abs()).simd_gt(0.5 - 0.51 / size as f32).any_true()
}

/// Maps `[x, y, face]`, where x and y may be one texel outside the face, to the nearest texel of the adjacent face.
/// Also returns the lanes in which both are outside.
#[inline(always)]
pub fn wrap_cube_texel<S: Simd>([x, y, face]: [I32s<S>; 3], size: usize) -> ([I32s<S>; 3], Mask<S>) {
    // Face coordinates in half texels from the center. Crossing an edge folds the point onto the adjacent face: that
    // coordinate becomes the major axis, and the old major axis gets the coordinate of the last texel.
    let (simd, size) = (x.simd, size as i32);
    let (sc, tc) = (x + x + 1 - size, y + y + 1 - size);
    let (crosses_s, crosses_t) = (sc.abs().simd_gt(size), tc.abs().simd_gt(size));
    let (max_s, max_t) = (I32s::splat(simd, size), crosses_s.to_vector() + size);
    let (sc, tc) = (sc.min(max_s).max(-max_s), tc.min(max_t).max(-max_t));
    let major = (crosses_s | crosses_t).to_vector() + size;

    // The inverse of table 3.19, and then the table.
    let (sign, on_x, on_z) = (-(face & 1), face.simd_lt(2), face.simd_ge(4));
    let rx = on_x.select(apply_sign(major, sign), on_z.select(apply_sign(sc, sign), sc));
    let ry = (on_x | on_z).select(-tc, apply_sign(major, sign));
    let rz = on_x.select(apply_sign(-sc, sign), apply_sign(on_z.select(major, tc), sign));
    let (on_x, on_z) = (rx.abs().simd_eq(size), rz.abs().simd_eq(size));
    let sign = on_x.select(rx, on_z.select(rz, ry)) >> 31;
    let sc = on_x.select(apply_sign(-rz, sign), on_z.select(apply_sign(rx, sign), rx));
    let tc = (on_x | on_z).select(-ry, apply_sign(rz, sign));
    let face = (on_x.to_vector() - on_z.to_vector() + 1) * 2 - sign;
    ([(sc + (size - 1)) >> 1, (tc + (size - 1)) >> 1, face], crosses_s & crosses_t)
}

/// Negates the lanes of `value` in which `sign` is -1. It is 0 in the others.
#[inline(always)]
fn apply_sign<S: Simd>(value: I32s<S>, sign: I32s<S>) -> I32s<S> {
    (value ^ sign) - sign
}
