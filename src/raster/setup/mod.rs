//! Primitive set-up: computes the edge functions and plane equations of up to 16 commands at once, one for each lane.

mod image;
mod line;
mod point;
mod traversal;
mod triangle;

pub use image::{get_image_bounds, set_up_image};
pub use line::{count_line_fragments, set_up_lines};
pub use point::set_up_points;
pub use triangle::{TrianglePlanes, set_up_triangles};

use super::blocks::{BlockList, SpanFinder};
use super::command::Command;
use super::coverage::SetupResults;
use super::draw_state::TileDrawState;
use super::tile_rasterizer::TileRasterizer;
use crate::fragment::{InterpolationMode, PrimitiveHeader};
use crate::image::Rect;
use crate::simd::prelude::*;
use crate::tile::{BLOCK_SIZE, SAMPLE_COUNT, SAMPLE_OFFSETS, SubpixelPosition};
use bytemuck::Zeroable;
use glam::IVec2;
use glam::Vec4;

#[derive(Zeroable)]
pub struct SetupBatch {
    /// The window positions of each of the three vertices. Lanes from `len` on hold stale values.
    positions: [[Vec4; LANES]; 3],
    pub stipple_counters: [u32; LANES],
    pub len: usize,
    primitives: SetupResults,
    rows: SpanFinder,
    partial_blocks: BlockList,
    full_blocks: BlockList,
}

/// `[ddx, ddy, at_origin]` of a plane equation in each lane.
pub type PlaneLanes<S> = [F32s<S>; 3];

/// The plane equation with the gradient (ddx, ddy) that has `value` at `point`.
#[inline(always)]
pub fn compute_plane_equation<S: Simd>(point: [F32s<S>; 2], value: F32s<S>, [ddx, ddy]: [F32s<S>; 2]) -> PlaneLanes<S> {
    [ddx, ddy, value - (ddx * point[0] + ddy * point[1])]
}

/// The snapped position in `tile` and the window z of each of `positions`.
#[inline(always)]
pub fn load_tile_vertex<S: Simd>(simd: S, positions: &[Vec4; LANES], tile: Rect) -> (SubpixelPosition<S>, F32s<S>) {
    let [x, y, z, _] = load_quads(simd, positions);
    (SubpixelPosition::snap_position(x, y, IVec2::new(tile.x0, tile.y0)), z)
}

/// The result of the set-up that is specific to a primitive type.
pub struct PrimitiveSetup<S: Simd, const VERTEX_COUNT: usize> {
    /// The vertices, in counterclockwise order.
    pub vertices: [SubpixelPosition<S>; VERTEX_COUNT],
    /// For each edge, the lanes in which antialiasing extends it beyond the vertices.
    pub antialiased_edges: Option<[Mask<S>; VERTEX_COUNT]>,
    /// The scissor box, in window coordinates.
    pub bounds: Rect,
    pub weights: [PlaneLanes<S>; 2],
    pub depth: PlaneLanes<S>,
    pub interpolation_mode: InterpolationMode,
    /// The primitive sizes, as defined by [`InterpolationMode`].
    pub sizes: F32s<S>,
    pub has_coverage: bool,
}

#[derive(Clone, Copy)]
pub struct SetupSummary {
    first: usize,
    interpolation_mode: InterpolationMode,
    may_occlude: bool,
    /// The scissor box, if it is not aligned to blocks.
    unaligned_bounds: Option<Rect>,
}

impl SetupBatch {
    /// Stores `command`, which has `VERTEX_COUNT` vertices, in `lane`.
    #[inline(always)]
    pub fn set_command<const VERTEX_COUNT: usize>(
        &mut self,
        lane: usize,
        draw_state: &TileDrawState,
        command @ &Command { vertices, flags, .. }: &Command,
    ) {
        for (positions, vertex) in self.positions[..VERTEX_COUNT].iter_mut().zip(vertices) {
            positions[lane] = draw_state.get_position(vertex);
        }
        // A line is interpolated from its last vertex, which is also stored third, as the provoking vertex of a
        // triangle is.
        let shaded = [[vertices[0]; 3], [vertices[1], vertices[0], vertices[1]], vertices][VERTEX_COUNT - 1];
        self.primitives.headers[lane] = PrimitiveHeader { vertices: shaded, flags };
        if VERTEX_COUNT == 2 {
            self.stipple_counters[lane] = command.stipple_counter();
        }
    }

    #[inline(always)]
    pub fn headers(&self) -> &[PrimitiveHeader; LANES] {
        &self.primitives.headers
    }

    /// [`load_tile_vertex`] for vertex `vertex_index` of each command.
    #[inline(always)]
    pub fn load_vertex<S: Simd>(
        &self,
        simd: S,
        rasterizer: &TileRasterizer,
        vertex_index: usize,
    ) -> (SubpixelPosition<S>, F32s<S>) {
        load_tile_vertex(simd, &self.positions[vertex_index], rasterizer.pixels)
    }

    /// Computes the edge functions, and appends the primitives to those of `rasterizer`.
    #[inline(always)]
    pub fn finish_setup<'a, S: Simd, const VERTEX_COUNT: usize>(
        &mut self,
        rasterizer: &mut TileRasterizer<'a, '_, '_>,
        draw_state: &TileDrawState<'a>,
        setup: PrimitiveSetup<S, VERTEX_COUNT>,
    ) -> SetupSummary {
        let PrimitiveSetup {
            vertices,
            antialiased_edges,
            bounds,
            weights,
            depth,
            interpolation_mode,
            sizes,
            has_coverage,
        } = setup;
        let (simd, bounds) = (depth[0].simd, bounds.intersect(rasterizer.pixels).relative_to(rasterizer.pixels));
        let offsets: &[_] = match rasterizer.is_multisampled {
            true if draw_state.raster.is_multisampled() => &SAMPLE_OFFSETS,
            true => &[[0; 2]; SAMPLE_COUNT],
            false => &[[0; 2]],
        };
        self.primitives.equations.set_up_edges(
            vertices,
            antialiased_edges,
            offsets,
            bounds,
            u16::MAX >> (LANES - self.len),
        );
        let first = rasterizer.reserve_primitives(simd, draw_state, interpolation_mode, has_coverage, self.len);
        let (primitives, zero) = (&mut *rasterizer.primitives, F32s::splat(simd, 0.0));
        for (i, [ddx, ddy, at_origin]) in weights.into_iter().enumerate() {
            Vector4([ddx, ddy, at_origin, zero]).scatter(&mut primitives.weights[first..].as_flattened_mut()[i..], 2);
        }
        primitives.headers[first..][..LANES].copy_from_slice(&self.primitives.headers);
        sizes.store_slice(&mut primitives.sizes[first..][..LANES]);
        let occluder_mask = if has_coverage {
            0
        } else {
            draw_state.get_occluder_mask(interpolation_mode, &self.primitives.headers[..self.len])
        };
        self.primitives.set_depths(depth, offsets, first, occluder_mask);
        let is_unaligned =
            (bounds.x0 | bounds.y0 | bounds.x1 | bounds.y1) % BLOCK_SIZE as i32 != 0 && !bounds.is_empty();
        SetupSummary {
            first,
            interpolation_mode,
            may_occlude: occluder_mask != 0,
            unaligned_bounds: is_unaligned.then_some(bounds),
        }
    }
}
