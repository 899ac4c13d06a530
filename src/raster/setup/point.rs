//! Point set-up (section 3.3).

use super::{PrimitiveSetup, SetupBatch, compute_plane_equation};
use crate::fragment::{InterpolationMode, TilePrimitives};
use crate::raster::draw_state::TileDrawState;
use crate::raster::tile_rasterizer::TileRasterizer;
use crate::simd::prelude::*;
use crate::tile::{FragmentBlock, PixelCenters, SUBPIXELS, SubpixelPosition, get_sample_offset};
use glam::Vec2;

#[simd]
#[inline(never)]
pub fn set_up_points<'a, S: Simd>(
    simd: S,
    batch: &mut SetupBatch,
    rasterizer: &mut TileRasterizer<'a, '_, '_>,
    draw_state: &TileDrawState<'a>,
) {
    let (raster, (mut center, depth)) = (draw_state.raster, batch.load_vertex(simd, rasterizer, 0));
    let (mut sizes, mut fades) = (Lanes([raster.point.size.unwrap_or(1.0); LANES]), Lanes([1.0; LANES]));
    for lane in 0..if raster.point.size.is_some() { 0 } else { batch.len } {
        (sizes[lane], fades[lane]) =
            raster.get_point_size(&draw_state.vertex_data[batch.headers()[lane].vertices[0] as usize..]);
    }
    let mode = match (raster.point.sprite, raster.point.smooth) {
        (true, _) => InterpolationMode::Sprite,
        (false, true) => InterpolationMode::RoundPoint,
        (false, false) => InterpolationMode::Point,
    };
    let (size, zero, base) = (sizes.load(simd), F32s::splat(simd, 0.0), center.to_pixels());
    let is_square = mode == InterpolationMode::Point && !raster.is_multisampled();
    let mut radius_subpixels =
        round_to_i32((size * 0.5 + if mode == InterpolationMode::RoundPoint { 0.5 } else { 0.0 }) * SUBPIXELS as f32);
    if is_square {
        // The specification leaves the rounding of ties undefined. Programs expect 1.5 and 2.5 to round down.
        radius_subpixels = round_to_i32((size - 0.5).ceil()).max(1) * (SUBPIXELS / 2);
        // A point on the boundary between two pixels belongs to the second.
        center = SubpixelPosition { x: center.x + 1, y: center.y + 1 };
    }
    let (radius_subpixels, inverse_size) = (SubpixelPosition { x: radius_subpixels, y: radius_subpixels }, 1.0 / size);
    let setup = PrimitiveSetup {
        vertices: SubpixelPosition::build_rectangle(center - radius_subpixels, center + radius_subpixels),
        antialiased_edges: None,
        bounds: raster.fragment.state.bounds,
        weights: [
            compute_plane_equation(base, zero, [inverse_size, zero]),
            compute_plane_equation(
                base,
                zero,
                [zero, if raster.point.is_origin_lower_left { -inverse_size } else { inverse_size }],
            ),
        ],
        depth: [zero, zero, depth * draw_state.depth_scale()],
        interpolation_mode: mode,
        sizes: if mode == InterpolationMode::RoundPoint { size } else { fades.load(simd) },
        has_coverage: mode == InterpolationMode::RoundPoint || raster.is_multisampled() && raster.point.size.is_none(),
    };
    let summary = batch.finish_setup(rasterizer, draw_state, setup);
    let mask_callback = |fragments: &mut [FragmentBlock], primitives: &TilePrimitives, _| {
        mask_round_points(simd, fragments, primitives, mode, raster.is_multisampled())
    };
    batch.rasterize_primitives::<S, 4>(
        simd,
        rasterizer,
        draw_state,
        summary,
        (!is_square && mode != InterpolationMode::Sprite).then_some(&mask_callback),
    );
}

#[simd]
fn mask_round_points<S: Simd>(
    simd: S,
    fragments: &mut [FragmentBlock],
    primitives: &TilePrimitives,
    mode: InterpolationMode,
    is_multisampled: bool,
) {
    for fragment in fragments {
        let (weights, size) =
            (&primitives.weights[fragment.primitive_index()], primitives.sizes[fragment.primitive_index()]);
        let (centers, offset) = (
            PixelCenters::from_block(simd, fragment),
            if is_multisampled { get_sample_offset(fragment.sample()) } else { Vec2::ZERO },
        );
        let samples = PixelCenters { x: centers.x + offset.x, y: centers.y + offset.y };
        let (x, y) = (samples.evaluate_plane(&weights[0]), samples.evaluate_plane(&weights[1]));
        let radius = if mode == InterpolationMode::RoundPoint { 0.5 + 0.5 / size } else { 0.5 };
        fragment.mask &= bitmask_from_mask((x * x + y * y).simd_lt(radius * radius));
    }
}
