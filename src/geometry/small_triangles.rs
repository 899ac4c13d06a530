//! Small primitive culling: rejects triangles that lie between the samples, before their vertices are lit.

use crate::simd::prelude::*;
use crate::tile::{BoundingBoxes, SUBPIXELS, SubpixelPosition};

/// Returns the lanes of `candidates` whose triangle may cover a sample. `sample_offsets` are in subpixels.
///
/// A bounding box that is less than a pixel wide contains at most one sample for each offset, and that one is tested
/// against the edges. Larger triangles are kept.
#[inline(always)]
pub fn find_covering_triangles<S: Simd>(
    vertices: [SubpixelPosition<S>; 3],
    BoundingBoxes { min, max }: BoundingBoxes<S>,
    sample_offsets: &[[i32; 2]],
    candidates: u16,
) -> u16 {
    let mut covering = 0;
    for &[x, y] in sample_offsets {
        let first_sample = SubpixelPosition {
            x: ((min.x + (SUBPIXELS - 1 - x)) & -SUBPIXELS) + x,
            y: ((min.y + (SUBPIXELS - 1 - y)) & -SUBPIXELS) + y,
        };
        let remaining = max - first_sample;
        let in_box = candidates & !covering & bitmask_from_mask(remaining.x.min(remaining.y).simd_gt(0));
        let has_several = bitmask_from_mask(remaining.x.max(remaining.y).simd_gt(SUBPIXELS));
        covering |= in_box & has_several;
        if in_box & !has_several != 0 {
            covering |= in_box & bitmask_from_mask(contains_point(vertices, first_sample));
        }
    }
    covering
}

/// Whether `point` is inside the triangle or on its boundary, for either winding. All are within a few pixels.
#[inline(always)]
fn contains_point<S: Simd>([a, b, c]: [SubpixelPosition<S>; 3], point: SubpixelPosition<S>) -> Mask<S> {
    let (a, b, c) = (a - point, b - point, c - point);
    let [ab, bc, ca] = [a.x * b.y - b.x * a.y, b.x * c.y - c.x * b.y, c.x * a.y - a.x * c.y];
    ab.min(bc).min(ca).simd_ge(0) | ab.max(bc).max(ca).simd_le(0)
}
