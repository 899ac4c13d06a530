//! The rasterizer's subpixel snapping, for one primitive at a time.

use crate::image::Rect;
use crate::simd::prelude::*;
use crate::tile::{BoundingBoxes, PixelBounds, SUBPIXELS, SubpixelPosition};
use fearless_simd::dispatch;
use glam::{IVec2, Vec4};

/// How many subpixels a point or line of `width` can extend beyond its vertices, with rounding and antialiasing.
#[inline(always)]
pub fn get_width_margin(width: f32) -> i32 {
    ((width / 2.0 + 1.25) * SUBPIXELS as f32) as i32
}

#[inline(always)]
pub fn snap_vertex<S: Simd>(simd: S, position: Vec4) -> SubpixelPosition<S> {
    SubpixelPosition::snap_position(F32s::splat(simd, position.x), F32s::splat(simd, position.y), IVec2::ZERO)
}

/// Twice the signed area after snapping: positive if the vertices are counterclockwise.
pub fn compute_snapped_area([a, b, c]: [Vec4; 3]) -> i64 {
    dispatch!(crate::simd::level(), simd => {
        let (to_b, to_c) = (snap_vertex(simd, b) - snap_vertex(simd, a), snap_vertex(simd, c) - snap_vertex(simd, a));
        i64::from(to_b.x[0]) * i64::from(to_c.y[0]) - i64::from(to_c.x[0]) * i64::from(to_b.y[0])
    })
}

/// The pixels of `scissor` within `margin` subpixels of the bounding box of the vertices.
pub fn compute_pixel_bounds([a, b, c]: [Vec4; 3], margin: i32, scissor: Rect) -> Rect {
    dispatch!(crate::simd::level(), simd => {
        let boxes = BoundingBoxes::from_vertices([snap_vertex(simd, a), snap_vertex(simd, b), snap_vertex(simd, c)]);
        let PixelBounds { x, y } = boxes.to_pixel_bounds(margin, scissor);
        Rect { x0: x[0][0], y0: y[0][0], x1: x[1][0] + 1, y1: y[1][0] + 1 }
    })
}
