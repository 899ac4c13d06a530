//! Culling: selects the primitives that can cover a sample, and marks the vertices that they use.
//!
//! Most become commands immediately. Slow-path primitives, which need clipping, an unfilled polygon mode or a stipple
//! counter, get a placeholder that [`slow_path`](super::slow_path) replaces after vertex shading.

use super::assemble::PrimitiveIndices;
use super::derived_state::DerivedVertexState;
use super::fetch::VertexFetcher;
use super::input::Attribute;
use super::project::{ClipTransform, GUARD, ProjectedVertices, SIDES};
use super::small_triangles::find_covering_triangles;
use super::snap::{compute_snapped_area, get_width_margin};
use super::state::MAX_WIDTH;
use crate::raster::{Bins, Command, CommandType, TileRange};
use crate::simd::prelude::*;
use crate::sys::settings::has_fast_paths;
use crate::tile::{BoundingBoxes, SAMPLE_OFFSETS, SUBPIXELS, SubpixelPosition};
use glam::IVec2;
use glam::{DMat3, Vec4, Vec4Swizzles};

/// Integers below this are exact as `f32`.
const MAX_EXACT_PRODUCT: f32 = (1 << f32::MANTISSA_DIGITS) as f32;

/// The groups of 16 vertices that need shading. Adjacent vertices are mostly culled together, and whole groups need no
/// index compaction. With two-sided lighting, the back-face groups follow the front-face groups.
#[derive(Default)]
pub struct UsedVertices {
    pub groups: Vec<bool>,
    /// The number of groups for each face.
    pub groups_per_side: usize,
}

pub struct SlowPathPrimitive {
    /// The index of the placeholder command.
    pub command: usize,
    /// The index of the primitive in its batch.
    pub primitive_index: usize,
    /// The vertex indices, relative to the first vertex of the batch.
    pub indices: PrimitiveIndices,
}

pub struct Culler<'a> {
    pub derived: &'a DerivedVertexState<'a>,
    pub projection: &'a ClipTransform,
    pub fetcher: &'a VertexFetcher<'a>,
    pub projected: &'a ProjectedVertices,
}

/// Lane bitmasks from [`Culler::classify_primitives`].
struct CullMasks {
    kept: u64,
    slow_path: u64,
    back: u64,
}

impl Culler<'_> {
    #[inline(always)]
    pub fn cull_primitives<S: Simd>(
        &self,
        simd: S,
        used: &mut UsedVertices,
        slow_path: &mut Vec<SlowPathPrimitive>,
        bins: &mut Bins,
    ) {
        used.groups_per_side = (self.fetcher.batch.vertex_count as usize).div_ceil(LANES);
        used.groups.clear();
        used.groups.resize(used.groups_per_side * if self.derived.has_two_sides() { 2 } else { 1 }, false);
        slow_path.clear();
        match self.fetcher.batch.kind {
            CommandType::Point => self.cull_batch::<S, 1>(simd, used, slow_path, bins),
            CommandType::Line => self.cull_batch::<S, 2>(simd, used, slow_path, bins),
            _ => self.cull_batch::<S, 3>(simd, used, slow_path, bins),
        }
    }

    #[simd]
    fn cull_batch<S: Simd, const VERTEX_COUNT: usize>(
        &self,
        simd: S,
        used: &mut UsedVertices,
        slow_path: &mut Vec<SlowPathPrimitive>,
        bins: &mut Bins,
    ) {
        let (derived, batch) = (self.derived, self.fetcher.batch);
        let (start, stride) = (bins.vertex_data.len() as u32, u32::from(derived.layout.len));
        let back_offset = if derived.has_two_sides() { (used.groups_per_side * LANES) as u32 } else { 0 };
        let (state_index, margin, groups) = (
            derived.raster.map_or(0, |raster| raster.state_index),
            self.get_margin::<VERTEX_COUNT>(bins),
            &mut used.groups[..],
        );

        let (full_chunks, rest) = self.fetcher.store.primitives[batch.primitives.clone()].as_chunks::<LANES>();
        let mut last = [[batch.first_vertex; 4]; LANES];
        last[..rest.len()].copy_from_slice(rest);
        let last = (!rest.is_empty()).then_some((&last, rest.len()));
        for (chunk, (primitives, count)) in
            full_chunks.iter().map(|primitives| (primitives, LANES)).chain(last).enumerate()
        {
            let vertex_indices = load_quads(simd, primitives);
            let mut primitive_vertices = [U32s::splat(simd, 0); VERTEX_COUNT];
            for (vertex_index_lanes, vertex_indices) in primitive_vertices.iter_mut().zip(vertex_indices) {
                *vertex_index_lanes = vertex_indices.to_bits() - batch.first_vertex;
            }
            let (mut masks, tiles) = self.classify_primitives(primitive_vertices, margin);
            masks.kept &= !(!0 << count);
            if masks.kept & masks.slow_path != 0 {
                self.list_slow_path_primitives(
                    primitives,
                    chunk * LANES,
                    &mut masks,
                    bins.unsorted.commands.len(),
                    slow_path,
                );
            }
            if masks.kept == 0 {
                continue;
            }
            let is_back = mask_from_bitmask(simd, masks.back as u16).to_vector().cast_unsigned();
            let (mut vertices, mut group_indices) = ([Lanes::default(); 3], [Lanes::default(); VERTEX_COUNT]);
            for (i, vertex_index_lanes) in primitive_vertices.into_iter().enumerate() {
                let vertex_index = vertex_index_lanes + (is_back & back_offset);
                (vertices[i], group_indices[i]) =
                    ((vertex_index * stride + start).into(), (vertex_index >> LANES.ilog2()).into());
            }
            let (flags, tiles) =
                (Lanes::from(vertex_indices[3].to_bits() | is_back & u32::from(Command::BACK)), Lanes::from(tiles));
            let count = masks.kept.count_ones() as usize;
            for ((command, range), lane) in bins
                .unsorted
                .commands
                .grow(count)
                .iter_mut()
                .zip(bins.unsorted.ranges.grow(count))
                .zip(iter_set_bits(masks.kept))
            {
                let lane = lane % LANES;
                group_indices.iter().for_each(|vertex_indices| groups[vertex_indices[lane] as usize] = true);
                let vertices = [vertices[0][lane], vertices[1][lane], vertices[2][lane]];
                (*command, *range) = (
                    Command { vertices, state_index, kind: batch.kind, flags: flags[lane] as u8 },
                    TileRange(tiles[lane]),
                );
            }
        }
    }

    /// Computes the facing of the slow-path lanes, and appends those that are kept. `next` is the next command's index.
    fn list_slow_path_primitives(
        &self,
        primitives: &[PrimitiveIndices; LANES],
        first_primitive: usize,
        masks: &mut CullMasks,
        next: usize,
        slow_path: &mut Vec<SlowPathPrimitive>,
    ) {
        let batch = self.fetcher.batch;
        for lane in iter_set_bits(masks.kept & masks.slow_path) {
            let ([a, b, c, flags], bit) = (primitives[lane], 1 << lane);
            let indices = [a - batch.first_vertex, b - batch.first_vertex, c - batch.first_vertex, flags];
            match if batch.kind == CommandType::Triangle { self.compute_facing(indices) } else { Some(false) } {
                None => masks.kept &= !bit,
                Some(is_back) => {
                    masks.back = masks.back & !bit | u64::from(is_back) << lane;
                    let command = next + (masks.kept & (bit - 1)).count_ones() as usize;
                    slow_path.push(SlowPathPrimitive { command, primitive_index: first_primitive + lane, indices });
                }
            }
        }
    }

    /// How many subpixels fragments can lie beyond the vertices, or `None` if all primitives take the slow path.
    #[inline(always)]
    fn get_margin<const VERTEX_COUNT: usize>(&self, bins: &Bins) -> Option<i32> {
        let state = self.derived.state;
        let Some(raster) = self.derived.raster else {
            return (VERTEX_COUNT < 3 || state.is_fill_mode_aliased()).then_some(0);
        };
        let draw_state = &bins.draw_states[usize::from(raster.state_index)];
        let width = match VERTEX_COUNT {
            1 => draw_state.point.size.unwrap_or(MAX_WIDTH),
            2 if draw_state.line.stipple.is_none() => draw_state.line.width,
            3 if state.is_fill_mode_aliased() => return Some(i32::from(raster.has_half_pixel_margin) * SUBPIXELS / 2),
            _ => return None,
        };
        (VERTEX_COUNT == 2 || draw_state.point.size.is_some()).then_some(get_width_margin(width))
    }

    /// Tests outcodes, pixel bounds and facing. Also returns the [`TileRange`] of each fast-path primitive.
    #[inline(always)]
    fn classify_primitives<S: Simd, const VERTEX_COUNT: usize>(
        &self,
        primitive_vertices: [U32s<S>; VERTEX_COUNT],
        margin: Option<i32>,
    ) -> (CullMasks, U32s<S>) {
        let (simd, derived) = (primitive_vertices[0].simd, self.derived);
        let mut masks = CullMasks { kept: 0xFFFF, slow_path: if margin.is_some() { 0 } else { 0xFFFF }, back: 0 };
        if self.projected.any_outside != 0 {
            let (mut any, mut all) =
                (U32s::splat(simd, 0), U32s::splat(simd, if VERTEX_COUNT == 1 { !0 } else { !GUARD }));
            for vertex_index_lanes in primitive_vertices {
                let outcodes = gather(&self.projected.outcodes, vertex_index_lanes);
                (any, all) = (any | outcodes, all & outcodes);
            }
            masks.kept = all.simd_eq(0).to_bitmask();
            masks.slow_path |= (any & if VERTEX_COUNT == 3 { !SIDES } else { !0 }).simd_ne(0).to_bitmask();
            if masks.kept == 0 {
                return (masks, any);
            }
        }

        let zero = I32s::splat(simd, 0);
        let mut positions = [SubpixelPosition { x: zero, y: zero }; VERTEX_COUNT];
        for (position, indices) in positions.iter_mut().zip(primitive_vertices) {
            let offsets = indices * size_of::<Vec4>() as u32;
            let [x, y, ..] = gather_quads(bytemuck::cast_slice(&self.projected.positions), offsets);
            *position = SubpixelPosition::snap_position(x, y, IVec2::ZERO);
        }
        let (mut visible, mut tiles) = (0xFFFF, U32s::splat(simd, 0));
        let boxes = BoundingBoxes::from_vertices(positions);
        if let Some(raster) = derived.raster {
            let scissor = if VERTEX_COUNT == 3 { raster.polygon_bounds } else { raster.bounds };
            let pixels = boxes.to_pixel_bounds(margin.unwrap_or(0), scissor);
            (visible, tiles) = (pixels.get_nonempty_mask().into(), TileRange::from_pixel_lanes(pixels.x, pixels.y));
        }
        if let &[a, b, c] = &positions[..] {
            // Rounding is monotonic, so if the two products differ, the sign of their difference is exact.
            let plus = (b.x - a.x).to_float::<F32s<S>>() * (c.y - a.y).to_float::<F32s<S>>();
            let minus = (c.x - a.x).to_float::<F32s<S>>() * (b.y - a.y).to_float::<F32s<S>>();
            let polygon = &derived.state.polygon;
            let is_filled = derived.raster.is_some() && margin.is_some() && has_fast_paths();
            let mut undecided = plus.simd_eq(minus).to_bitmask() & visible;
            if undecided != 0 && is_filled {
                let degenerate = undecided & plus.abs().simd_lt(MAX_EXACT_PRODUCT).to_bitmask();
                (visible, undecided) = (visible & !degenerate, undecided & !degenerate);
            }
            masks.slow_path |= undecided;
            masks.back = plus.simd_lt(minus).to_bitmask()
                ^ if derived.state.is_front_clockwise_in_window() { 0xFFFF } else { 0 };
            visible &= if polygon.modes[0].is_some() { !masks.back } else { 0 }
                | if polygon.modes[1].is_some() { masks.back } else { 0 };
            if let Some(raster) = derived.raster.filter(|_| is_filled && visible & masks.kept != 0) {
                let offsets: &[_] = if raster.is_multisampled { &SAMPLE_OFFSETS } else { &[[0; 2]] };
                visible = find_covering_triangles([a, b, c], boxes, offsets, visible as u16).into();
            }
        }
        masks.kept &= visible | masks.slow_path;
        (masks, tiles)
    }

    /// The coordinates of `vertex` that the user clip planes apply to, and its clip coordinates.
    pub fn get_clip_coordinates(&self, vertex: u32) -> [Vec4; 2] {
        if self.derived.shader.is_some() {
            return self.projected.shaded_positions.as_chunks().0[vertex as usize];
        }
        let object = self.fetcher.fetch_vertex(Attribute::POSITION, vertex);
        [object, self.projection.to_clip * object]
    }

    /// Returns whether a slow-path triangle is back-facing, or `None` if that face is culled.
    fn compute_facing(&self, [a, b, c, _]: PrimitiveIndices) -> Option<bool> {
        let (primitive_vertices, polygon) = ([a, b, c], &self.derived.state.polygon);
        let is_unclipped =
            primitive_vertices.iter().all(|&vertex| self.projected.outcodes[vertex as usize] & !SIDES == 0);
        let is_clockwise = if is_unclipped && self.derived.raster.is_some() {
            compute_snapped_area(primitive_vertices.map(|vertex| self.projected.positions[vertex as usize])) < 0
        } else {
            // The homogeneous determinant has the sign of the visible part's area, even where w is negative.
            let [a, b, c] = primitive_vertices.map(|vertex| self.get_clip_coordinates(vertex)[1].xyw().as_dvec3());
            DMat3::from_cols(a, b, c).determinant() * f64::from(self.derived.scale.y.signum()) < 0.0
        };
        let is_back = is_clockwise != self.derived.state.is_front_clockwise_in_window();
        polygon.modes[usize::from(is_back)].map(|_| is_back)
    }
}
