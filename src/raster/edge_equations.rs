//! The edge functions of 16 primitives. Every primitive is rasterized as a polygon with three or four vertices.
//!
//! The functions are exact integers. Fill rule: a sample on an edge belongs to the polygon to its right or, for a
//! horizontal edge, above it. So polygons that share an edge leave no gap and cover no sample twice.

use crate::image::Rect;
use crate::simd::prelude::*;
use crate::tile::{
    BLOCK_SIZE, BoundingBoxes, PixelBounds, PixelCoordinates, SAMPLE_COUNT, SUBPIXEL_BITS, SUBPIXELS, SubpixelPosition,
};
use bytemuck::Zeroable;

/// Exceeds the change of any edge function within a tile, and twice this value fits in 32 bits.
const FAR_FROM_EDGE: f32 = 1.05e9;

/// If a polygon touches the tile and spans fewer subpixels than this, its edge constants fit in 32 bits.
const SMALL_EXTENT: i32 = 1 << 14;

/// `step_x * x + step_y * y + constant`, for integer pixel coordinates in the tile. It is non-negative inside.
#[derive(Zeroable)]
pub struct EdgeFunction {
    pub step_x: Lanes<i32>,
    pub step_y: Lanes<i32>,
    /// `step_x` and `step_y` packed into 16 bits each. Valid if [`EdgeEquations::has_short_edges`].
    pub paired: Lanes<i32>,
    pub constants: [Lanes<i32>; SAMPLE_COUNT],
    /// The constants that give a block's maximum and minimum value when evaluated at its first pixel.
    pub trivial_reject: Lanes<i32>,
    pub trivial_accept: Lanes<i32>,
}

impl EdgeFunction {
    /// The steps in x and y, and the constant for the first sample.
    #[inline(always)]
    pub fn get_coefficients(&self) -> [Lanes<i32>; 3] {
        [self.step_x, self.step_y, self.constants[0]]
    }

    /// The function of the primitive in `lane`, at one `sample` of each of `pixels`.
    #[inline(always)]
    pub fn evaluate_sample<S: Simd>(&self, pixels: PixelCoordinates<S>, sample: usize, lane: usize) -> I32s<S> {
        pixels.x * self.step_x[lane] + self.constants[sample][lane] + pixels.y * self.step_y[lane]
    }

    /// Evaluates a short edge at paired coordinates, where one 16-bit multiply-add replaces two 32-bit multiplications.
    #[inline(always)]
    pub fn evaluate_paired<S: Simd>(&self, pixels: PixelCoordinates<S>, sample: usize, lane: usize) -> I32s<S> {
        let steps = I32s::splat(pixels.x.simd, self.paired[lane]).bitcast::<I16s<S>>();
        (pixels.x + pixels.y).bitcast::<I16s<S>>().pairwise_dot_product(steps) + self.constants[sample][lane]
    }
}

#[derive(Zeroable)]
pub struct EdgeEquations {
    pub edges: [EdgeFunction; 4],
    /// The bounding box of each primitive, in blocks.
    pub first_column: Lanes<i32>,
    pub first_row: Lanes<i32>,
    pub column_count: Lanes<i32>,
    pub row_count: Lanes<i32>,
    /// The lanes whose bounding box is not empty.
    pub active_mask: u16,
    /// The steps of all active lanes fit in 16 bits.
    pub has_short_edges: bool,
}

impl EdgeEquations {
    /// `vertices` are counterclockwise, and `offsets` are the sample positions relative to the pixel center. An edge is
    /// moved outwards by half a pixel in the lanes of its `antialiased_edges` mask. Returns the pixel bounds.
    #[inline(always)]
    pub fn set_up_edges<S: Simd, const N: usize>(
        &mut self,
        vertices: [SubpixelPosition<S>; N],
        antialiased_edges: Option<[Mask<S>; N]>,
        offsets: &[[i32; 2]],
        bounds: Rect,
        lanes: u16,
    ) -> PixelBounds<S> {
        const SIDE: i32 = BLOCK_SIZE as i32;
        let boxes = BoundingBoxes::from_vertices(vertices);
        let margin = if antialiased_edges.is_some() || offsets.len() > 1 { SUBPIXELS / 2 } else { 0 };
        let pixels @ PixelBounds { x: [first_x, last_x], y: [first_y, last_y] } = boxes.to_pixel_bounds(margin, bounds);
        let (column, row) = (first_x >> SIDE.ilog2(), first_y >> SIDE.ilog2());
        (self.first_column, self.first_row) = (column.into(), row.into());
        (self.column_count, self.row_count) =
            (((last_x >> SIDE.ilog2()) - column + 1).into(), ((last_y >> SIDE.ilog2()) - row + 1).into());
        self.active_mask = lanes & pixels.get_nonempty_mask();
        let extents = (boxes.max.x - boxes.min.x) | (boxes.max.y - boxes.min.y);
        self.has_short_edges = self.active_mask & bitmask_from_mask(extents.simd_gt(i32::from(i16::MAX))) == 0;
        let are_small = self.active_mask & bitmask_from_mask(extents.simd_ge(SMALL_EXTENT)) == 0;

        for (i, edges) in self.edges[..N].iter_mut().enumerate() {
            let (from, to) = (vertices[i], vertices[(i + 1) % N]);
            let (step_x, step_y) = (from.y - to.y, to.x - from.x);
            let edge =
                EdgeSetup { from, step_x, step_y, are_small, antialiased: antialiased_edges.map(|masks| masks[i]) };
            let mut min = edge.compute_sample_constant(offsets[0]);
            let mut max = min;
            edges.constants[0].store(min);
            for (constants, &offset) in edges.constants[1..].iter_mut().zip(&offsets[1..]) {
                let constant = edge.compute_sample_constant(offset);
                constants.store(constant);
                (min, max) = (min.min(constant), max.max(constant));
            }
            let (max_step, min_step) = (step_x.max(0) + step_y.max(0), step_x.min(0) + step_y.min(0));
            (edges.step_x, edges.step_y, edges.paired) =
                (step_x.into(), step_y.into(), (step_x & 0xFFFF | step_y << 16).into());
            (edges.trivial_reject, edges.trivial_accept) =
                ((max + max_step * SIDE - max_step).into(), (min + min_step * SIDE - min_step).into());
        }
        pixels
    }
}

/// The inputs for the constants of one edge of each primitive.
#[derive(Clone, Copy)]
struct EdgeSetup<S: Simd> {
    from: SubpixelPosition<S>,
    step_x: I32s<S>,
    step_y: I32s<S>,
    are_small: bool,
    antialiased: Option<Mask<S>>,
}

impl<S: Simd> EdgeSetup<S> {
    /// The edge constant for the sample at the subpixel offset (x, y) from the pixel center.
    #[inline(always)]
    fn compute_sample_constant(&self, [x, y]: [i32; 2]) -> I32s<S> {
        let (Self { step_x, step_y, .. }, x, y) = (*self, self.from.x - x, self.from.y - y);
        let constant = if self.are_small {
            compute_small_constant(step_x, step_y, x, y)
        } else {
            compute_constant(step_x, step_y, x, y)
        };
        let Some(antialiased) = self.antialiased else { return constant };
        let (x, y): (F32s<S>, F32s<S>) = (step_x.to_float(), step_y.to_float());
        constant + (round_to_i32((x * x + y * y).sqrt() * 0.5) & antialiased.to_vector())
    }
}

/// The constant of the edge through the subpixel position (x, y), which must be small enough not to overflow.
#[inline(always)]
fn compute_small_constant<S: Simd>(step_x: I32s<S>, step_y: I32s<S>, x: I32s<S>, y: I32s<S>) -> I32s<S> {
    let owns_boundary = (step_x + step_x - step_y.simd_gt(0).to_vector()).simd_gt(0);
    (!owns_boundary.to_vector() - step_x * x - step_y * y) >> SUBPIXEL_BITS
}

/// Like [`compute_small_constant`], for any x and y.
#[inline(always)]
fn compute_constant<S: Simd>(step_x: I32s<S>, step_y: I32s<S>, x: I32s<S>, y: I32s<S>) -> I32s<S> {
    let (pixel_x, pixel_y) = ((x + SUBPIXELS / 2) >> SUBPIXEL_BITS, (y + SUBPIXELS / 2) >> SUBPIXEL_BITS);
    let fine = compute_small_constant(step_x, step_y, x - pixel_x * SUBPIXELS, y - pixel_y * SUBPIXELS);
    // The products may wrap around. If the edge crosses the tile their sum fits, so it is exact. Otherwise only its
    // sign matters, which the float estimate gives.
    let wrapped = fine - step_x * pixel_x - step_y * pixel_y;
    let estimate = step_x.to_float::<F32s<S>>() * pixel_x.to_float::<F32s<S>>()
        + step_y.to_float::<F32s<S>>() * pixel_y.to_float::<F32s<S>>();
    estimate
        .abs()
        .simd_lt(FAR_FROM_EDGE)
        .select(wrapped, round_to_i32(F32s::splat(x.simd, FAR_FROM_EDGE).copysign(-estimate)))
}
