//! Set-up of bitmaps (section 3.7) and pixel rectangles (section 3.6.4).

use super::{PrimitiveSetup, SetupBatch, compute_plane_equation};
use crate::fragment::{InterpolationMode, TilePrimitives};
use crate::image::Rect;
use crate::raster::draw_state::TileDrawState;
use crate::raster::state::RasterState;
use crate::raster::tile_rasterizer::TileRasterizer;
use crate::simd::prelude::*;
use crate::tile::{FragmentBlock, SUBPIXELS, SubpixelPosition};
use glam::{IVec2, Vec2, Vec4Swizzles};

/// The pixels whose centers the image of `raster` covers when drawn at `position`, clipped to the scissor box.
pub fn get_image_bounds(raster: &RasterState, position: Vec2) -> Rect {
    let size = match (&raster.bitmap, &raster.fragment.pixels) {
        (Some(bitmap), _) => Vec2::new(bitmap.width as f32, bitmap.height as f32),
        (_, Some(pixels)) => Vec2::new(pixels.image.width() as f32, pixels.image.height() as f32) * pixels.zoom,
        _ => Vec2::ZERO,
    };
    let [low, high] =
        [position.min(position + size), position.max(position + size)].map(|corner| (corner - 0.5).ceil().as_ivec2());
    Rect { x0: low.x, y0: low.y, x1: high.x, y1: high.y }.intersect(raster.fragment.state.bounds)
}

/// `batch` has one command, because each image has its own [`RasterState`].
#[simd]
#[inline(never)]
pub fn set_up_image<'a, S: Simd>(
    simd: S,
    batch: &mut SetupBatch,
    rasterizer: &mut TileRasterizer<'a, '_, '_>,
    draw_state: &TileDrawState<'a>,
) {
    let (raster, position) = (draw_state.raster, draw_state.get_position(batch.headers()[0].vertices[0]));
    let (bounds, tile_origin) =
        (get_image_bounds(raster, position.xy()), IVec2::new(rasterizer.pixels.x0, rasterizer.pixels.y0));
    let (scale, zero) =
        (raster.fragment.pixels.as_ref().map_or(Vec2::ONE, |pixels| pixels.zoom.recip()), F32s::splat(simd, 0.0));
    let base = position.xy() - tile_origin.as_vec2() - 0.5;
    let base = [zero + base.x, zero + base.y];
    // The bounds define the coverage, so the polygon is any rectangle that contains the tile.
    let (low, high) = (I32s::splat(simd, -SUBPIXELS), I32s::splat(simd, crate::image::TILE_SIZE as i32 * SUBPIXELS));
    let setup = PrimitiveSetup {
        vertices: SubpixelPosition::build_rectangle(
            SubpixelPosition { x: low, y: low },
            SubpixelPosition { x: high, y: high },
        ),
        antialiased_edges: None,
        bounds,
        weights: [
            compute_plane_equation(base, zero, [zero + scale.x, zero]),
            compute_plane_equation(base, zero, [zero, zero + scale.y]),
        ],
        depth: [zero, zero, zero + position.z * draw_state.depth_scale()],
        interpolation_mode: InterpolationMode::Image,
        sizes: zero,
        has_coverage: false,
    };
    let summary = batch.finish_setup(rasterizer, draw_state, setup);
    let Some(bitmap) = &raster.bitmap else {
        return batch.rasterize_primitives::<S, 4>(simd, rasterizer, draw_state, summary, None);
    };
    let to_bitmap = tile_origin - position.xy().as_ivec2();
    let mask_callback = |fragments: &mut [FragmentBlock], _: &TilePrimitives, _| {
        fragments.iter_mut().for_each(|fragment| fragment.mask &= bitmap.get_block_mask(fragment.origin() + to_bitmap));
    };
    batch.rasterize_primitives::<S, 4>(simd, rasterizer, draw_state, summary, Some(&mask_callback));
}
