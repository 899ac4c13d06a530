//! Subpixel snapping, and the pixel bounds of snapped primitives. Culling, binning and set-up must agree on both.

use crate::image::Rect;
use crate::simd::prelude::*;
use glam::IVec2;

/// Window coordinates are snapped to this many fractional bits.
pub const SUBPIXEL_BITS: u32 = 8;
pub const SUBPIXELS: i32 = 1 << SUBPIXEL_BITS;

/// A position or offset in each lane, in subpixels. Positions count from the center of some origin pixel.
#[derive(Clone, Copy)]
pub struct SubpixelPosition<S: Simd> {
    pub x: I32s<S>,
    pub y: I32s<S>,
}

impl<S: Simd> SubpixelPosition<S> {
    /// Snaps a window position to the subpixel grid, relative to the center of the pixel `origin`.
    #[inline(always)]
    pub fn snap_position(x: F32s<S>, y: F32s<S>, origin: IVec2) -> Self {
        let (snapped, center) = (Self::from_pixels(x, y), origin * SUBPIXELS + SUBPIXELS / 2);
        Self { x: snapped.x - center.x, y: snapped.y - center.y }
    }

    /// Rounds an offset in pixels to subpixels.
    #[inline(always)]
    pub fn from_pixels(x: F32s<S>, y: F32s<S>) -> Self {
        Self { x: round_to_i32(x * SUBPIXELS as f32), y: round_to_i32(y * SUBPIXELS as f32) }
    }

    #[inline(always)]
    pub fn to_pixels(self) -> [F32s<S>; 2] {
        [self.x.to_float::<F32s<S>>() / SUBPIXELS as f32, self.y.to_float::<F32s<S>>() / SUBPIXELS as f32]
    }

    #[inline(always)]
    pub fn select(mask: Mask<S>, chosen: Self, otherwise: Self) -> Self {
        Self { x: mask.select(chosen.x, otherwise.x), y: mask.select(chosen.y, otherwise.y) }
    }

    /// The vertices of a rectangle, counterclockwise.
    #[inline(always)]
    pub fn build_rectangle(low: Self, high: Self) -> [Self; 4] {
        [low, Self { x: high.x, y: low.y }, high, Self { x: low.x, y: high.y }]
    }
}

impl<S: Simd> std::ops::Add for SubpixelPosition<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl<S: Simd> std::ops::Sub for SubpixelPosition<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

/// The bounding box of a primitive in each lane.
#[derive(Clone, Copy)]
pub struct BoundingBoxes<S: Simd> {
    pub min: SubpixelPosition<S>,
    pub max: SubpixelPosition<S>,
}

impl<S: Simd> BoundingBoxes<S> {
    #[inline(always)]
    pub fn from_vertices<const VERTEX_COUNT: usize>(vertices: [SubpixelPosition<S>; VERTEX_COUNT]) -> Self {
        let (mut min, mut max) = (vertices[0], vertices[0]);
        for SubpixelPosition { x, y } in vertices {
            min = SubpixelPosition { x: min.x.min(x), y: min.y.min(y) };
            max = SubpixelPosition { x: max.x.max(x), y: max.y.max(y) };
        }
        Self { min, max }
    }

    /// The pixels of `scissor` whose centers are within `margin` subpixels of the box. The right and top are exclusive.
    #[inline(always)]
    pub fn to_pixel_bounds(self, margin: i32, scissor: Rect) -> PixelBounds<S> {
        let (to_first, to_last) = (SUBPIXELS - 1 - margin, margin - 1);
        PixelBounds {
            x: [
                ((self.min.x + to_first) >> SUBPIXEL_BITS).max(scissor.x0),
                ((self.max.x + to_last) >> SUBPIXEL_BITS).min(scissor.x1 - 1),
            ],
            y: [
                ((self.min.y + to_first) >> SUBPIXEL_BITS).max(scissor.y0),
                ((self.max.y + to_last) >> SUBPIXEL_BITS).min(scissor.y1 - 1),
            ],
        }
    }
}

/// The first and last pixel column and row in each lane.
#[derive(Clone, Copy)]
pub struct PixelBounds<S: Simd> {
    pub x: [I32s<S>; 2],
    pub y: [I32s<S>; 2],
}

impl<S: Simd> PixelBounds<S> {
    /// The lanes that contain at least one pixel.
    #[inline(always)]
    pub fn get_nonempty_mask(self) -> u16 {
        bitmask_from_mask(((self.x[1] - self.x[0]) | (self.y[1] - self.y[0])).simd_ge(0))
    }
}
