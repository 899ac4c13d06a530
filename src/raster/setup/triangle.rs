//! Triangle set-up (section 3.5).

use super::{PlaneLanes, PrimitiveSetup, SetupBatch, compute_plane_equation};
use crate::fragment::InterpolationMode;
use crate::raster::draw_state::TileDrawState;
use crate::raster::state::RasterState;
use crate::raster::tile_rasterizer::TileRasterizer;
use crate::simd::prelude::*;
use crate::tile::{SUBPIXELS, SubpixelPosition};

/// The orientation and the plane equations of a triangle in each lane.
pub struct TrianglePlanes<S: Simd> {
    pub counterclockwise: [SubpixelPosition<S>; 3],
    pub depth: PlaneLanes<S>,
    weights: [PlaneLanes<S>; 2],
    is_clockwise: Mask<S>,
}

impl<S: Simd> TrianglePlanes<S> {
    /// `vertices` have their snapped position in the tile, and their window z.
    #[inline(always)]
    pub fn new(vertices: [(SubpixelPosition<S>, F32s<S>); 3], raster: &RasterState) -> Self {
        let [(a, a_depth), (b, b_depth), (c, c_depth)] = vertices;
        let (to_b, to_c) = (b - a, c - a);
        let ([bx, by], [cx, cy]) = (to_b.to_pixels(), to_c.to_pixels());
        // Where the float estimate suffers from cancellation, the area is small enough for exact 32-bit integers.
        let estimate = bx * cy - cx * by;
        let exact = (to_b.x * to_c.y - to_c.x * to_b.y).to_float::<F32s<S>>() / (SUBPIXELS * SUBPIXELS) as f32;
        let area = estimate.abs().simd_lt(16000.0).select(exact, estimate);

        let (base, scale, zero) = (a.to_pixels(), 1.0 / area, F32s::splat(area.simd, 0.0));
        let (first, second) = ([cy * scale, -cx * scale], [-by * scale, bx * scale]);
        let depth_type = raster.fragment.state.depth_type;
        let (b_delta, c_delta) = ((b_depth - a_depth) * depth_type.scale(), (c_depth - a_depth) * depth_type.scale());
        let slope = [first[0] * b_delta + second[0] * c_delta, first[1] * b_delta + second[1] * c_delta];
        let mut depth = compute_plane_equation(base, a_depth * depth_type.scale(), slope);
        if let Some(offset) = raster.polygon_offset {
            let (max_slope, max_depth) = (slope[0].abs().max(slope[1].abs()), a_depth.max(b_depth).max(c_depth));
            depth[2] += offset.compute_offset(depth_type, max_slope, max_depth);
        }
        let is_clockwise = area.simd_lt(0.0);
        let (second_vertex, third_vertex) =
            (SubpixelPosition::select(is_clockwise, c, b), SubpixelPosition::select(is_clockwise, b, c));
        Self {
            counterclockwise: [a, second_vertex, third_vertex],
            depth,
            weights: [compute_plane_equation(base, zero, first), compute_plane_equation(base, zero, second)],
            is_clockwise,
        }
    }
}

#[simd]
#[inline(never)]
pub fn set_up_triangles<'a, S: Simd>(
    simd: S,
    batch: &mut SetupBatch,
    rasterizer: &mut TileRasterizer<'a, '_, '_>,
    draw_state: &TileDrawState<'a>,
) {
    let vertices = [
        batch.load_vertex(simd, rasterizer, 0),
        batch.load_vertex(simd, rasterizer, 1),
        batch.load_vertex(simd, rasterizer, 2),
    ];
    let TrianglePlanes { counterclockwise, depth, weights, is_clockwise } =
        TrianglePlanes::new(vertices, draw_state.raster);
    let mut antialiased_edges = None;
    if draw_state.raster.smooth_polygons {
        let flags = U32s::load_array(simd, batch.headers().map(|header| header.flags.into()));
        let [from_a, from_b, from_c] = [(flags & 1).simd_ne(0), (flags & 2).simd_ne(0), (flags & 4).simd_ne(0)];
        antialiased_edges = Some([is_clockwise.select(from_c, from_a), from_b, is_clockwise.select(from_a, from_c)]);
    }
    let setup = PrimitiveSetup {
        vertices: counterclockwise,
        antialiased_edges,
        bounds: draw_state.raster.polygon_bounds,
        weights,
        depth,
        interpolation_mode: InterpolationMode::Polygon,
        sizes: F32s::splat(simd, 0.0),
        has_coverage: draw_state.raster.smooth_polygons,
    };
    let summary = batch.finish_setup(rasterizer, draw_state, setup);
    batch.rasterize_primitives::<S, 3>(simd, rasterizer, draw_state, summary, None);
}
