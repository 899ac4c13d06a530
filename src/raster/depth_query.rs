//! Depth queries: compute the depth of scattered pixels of a tile, without rasterizing the rest.
//!
//! The tile's triangles are set up once. A query selects those whose bounding box contains one of its pixels, and runs
//! their edge functions and the depth test. The result is exactly what rasterization would store.

use super::binning::Bins;
use super::command::CommandType;
use super::draw_state::TileDrawState;
use super::edge_equations::EdgeEquations;
use super::setup::{TrianglePlanes, load_tile_vertex};
use crate::fragment::depth_stencil::{DepthStencilTest, mode};
use crate::image::{Rect, TILE_SIZE};
use crate::simd::prelude::*;
use crate::tile::{PixelCenters, PixelCoordinates, PlaneEquation};
use bytemuck::Zeroable;
use fearless_simd::{u8x16, u32x4, u64x2};
use glam::Vec4;

/// Up to 16 consecutive triangles with the same state, after set-up.
#[derive(Clone)]
struct TriangleGroup {
    /// The steps in x and y and the constant of each edge function.
    edges: [[Lanes<i32>; 3]; 3],
    depth: [Lanes<f32>; 3],
    /// From [`pack_box`]. Unused lanes have an empty box.
    boxes: Lanes<u32>,
    test: DepthStencilTest<'static>,
}

/// The triangles of one tile, in order.
#[derive(Clone, Default)]
pub struct TileTriangles {
    cleared_word: u32,
    groups: Vec<TriangleGroup>,
    /// The union of each group's boxes.
    group_boxes: Vec<u32>,
}

#[derive(Zeroable)]
pub struct QueryScratch {
    positions: [[Vec4; LANES]; 3],
    equations: EdgeEquations,
}

/// Packs pixel bounds into bytes, so that a box contains another if none of its bytes is greater.
#[inline(always)]
fn pack_box<S: Simd>([first_x, last_x]: [I32s<S>; 2], [first_y, last_y]: [I32s<S>; 2]) -> U32s<S> {
    (first_x | first_y << 8 | (last_x ^ 0xFF) << 16 | (last_y ^ 0xFF) << 24).cast_unsigned()
}

#[inline(always)]
fn contains_box<S: Simd>(outer: U32s<S>, inner: U32s<S>) -> Mask<S> {
    outer.bitcast::<U8s<S>>().saturating_sub(inner.bitcast::<U8s<S>>()).bitcast::<U32s<S>>().simd_eq(0)
}

/// The maximum of each of the four bytes over all lanes.
#[inline(always)]
fn reduce_max_bytes<S: Simd>(words: U32s<S>) -> u32 {
    let (low, high) = words.bitcast::<U8s<S>>().split();
    let (low, high) = low.max(high).split();
    let quarters = low.max(high);
    let halves = quarters.max((quarters.bitcast::<u64x2<S>>() >> 32).bitcast::<u8x16<S>>());
    let (first, second) = halves.bitcast::<u64x2<S>>().interleave(halves.bitcast::<u64x2<S>>());
    first.bitcast::<u8x16<S>>().max(second.bitcast::<u8x16<S>>()).bitcast::<u32x4<S>>()[0]
}

/// The depth test of `draw_state`, if nothing else decides which fragments write their depth.
#[inline(always)]
fn get_plain_depth_test(draw_state: &TileDrawState) -> Option<DepthStencilTest<'static>> {
    let TileDrawState { raster, test, is_fused, .. } = draw_state;
    test.to_depth_write().filter(|_| *is_fused && !raster.fragment.late_depth_test && !raster.smooth_polygons)
}

impl TileTriangles {
    /// Replaces the triangles with those of `tile`, whose depth `bins` must clear. Returns `None` if the tile has a
    /// command that queries do not support, or more than `max_group_count` groups.
    #[inline(always)]
    pub fn set_up_tile<'a, S: Simd>(
        &mut self,
        simd: S,
        bins: impl Iterator<Item = &'a Bins>,
        tile: Rect,
        max_group_count: usize,
        scratch: &mut QueryScratch,
    ) -> Option<()> {
        let (column, row) = (tile.x0 / TILE_SIZE as i32, tile.y0 / TILE_SIZE as i32);
        self.groups.clear();
        self.group_boxes.clear();
        for bins in
            bins.filter(|bins| bins.touched_tiles().is_some_and(|tiles| tiles.contains(Rect::new(column, row, 1, 1))))
        {
            let mut commands = bins.iter_tile_commands(simd, column as u8, row as usize);
            let mut next = commands.next();
            while let Some(first) = next {
                if first.kind == CommandType::Clear {
                    let clear = &bins.clears[first.clear_index()];
                    (self.groups.is_empty() && clear.bounds.contains(tile)).then_some(())?;
                    let [depth, _] = clear.depth_stencil;
                    (self.cleared_word, next) =
                        (self.cleared_word & !depth.mask | depth.value & depth.mask, commands.next());
                    continue;
                }
                let draw_state =
                    TileDrawState::new(&bins.draw_states[usize::from(first.state_index)], &bins.vertex_data);
                let test = get_plain_depth_test(&draw_state).filter(|_| first.kind == CommandType::Triangle)?;
                let mut count = 0;
                while let Some(command) = next.filter(|next| count < LANES && next.has_same_state(first)) {
                    for (positions, vertex) in scratch.positions.iter_mut().zip(command.vertices) {
                        positions[count] = draw_state.get_position(vertex);
                    }
                    (next, count) = (commands.next(), count + 1);
                }
                self.groups.try_reserve(1).ok().filter(|()| self.groups.len() < max_group_count)?;
                self.add_group(simd, scratch, count, &draw_state, test, tile);
            }
        }
        Some(())
    }

    #[simd]
    fn add_group<S: Simd>(
        &mut self,
        simd: S,
        QueryScratch { positions: [a, b, c], equations }: &mut QueryScratch,
        count: usize,
        draw_state: &TileDrawState,
        test: DepthStencilTest<'static>,
        tile: Rect,
    ) {
        let vertices =
            [load_tile_vertex(simd, a, tile), load_tile_vertex(simd, b, tile), load_tile_vertex(simd, c, tile)];
        let TrianglePlanes { counterclockwise, depth: [ddx, ddy, at_origin], .. } =
            TrianglePlanes::new(vertices, draw_state.raster);
        let bounds = draw_state.raster.polygon_bounds.intersect(tile).relative_to(tile);
        let pixels = equations.set_up_edges(counterclockwise, None, &[[0; 2]], bounds, u16::MAX >> (LANES - count));
        let boxes =
            mask_from_bitmask(simd, equations.active_mask).select(pack_box(pixels.x, pixels.y), U32s::splat(simd, !0));
        let [first, second, third, _] = &equations.edges;
        self.group_boxes.push(!reduce_max_bytes(!boxes));
        self.groups.push(TriangleGroup {
            edges: [first.get_coefficients(), second.get_coefficients(), third.get_coefficients()],
            depth: [ddx.into(), ddy.into(), at_origin.into()],
            boxes: boxes.into(),
            test,
        });
    }

    /// The number of groups of 16 triangles.
    pub fn group_count(&self) -> usize {
        self.groups.len()
    }

    /// Returns the words of the `lanes` of `pixels`, of which only the depth bits are defined, and the number of
    /// groups and triangles that were tested.
    #[inline(always)]
    pub fn compute_words<S: Simd>(
        &self,
        PixelCoordinates { x, y }: PixelCoordinates<S>,
        lanes: u16,
    ) -> (U32s<S>, usize) {
        let (simd, centers) = (x.simd, PixelCenters::<S> { x: x.to_float(), y: y.to_float() });
        let (points, mut words, mut tested_count) = (pack_box([x; 2], [y; 2]), U32s::splat(simd, self.cleared_word), 0);
        let point_array = Lanes::from(points);
        // A box overlaps the bounding box of the pixels if it "contains" their maximum bytes.
        let extremes =
            U32s::splat(simd, reduce_max_bytes(points & mask_from_bitmask(simd, lanes).to_vector().cast_unsigned()));
        for (group, &group_box) in self.groups.iter().zip(&self.group_boxes) {
            let in_group = lanes & bitmask_from_mask(contains_box(U32s::splat(simd, group_box), points));
            if in_group == 0 {
                continue;
            }
            let mut candidates = bitmask_from_mask(contains_box(group.boxes.load(simd), extremes));
            // Testing a pixel against all boxes costs about a third of testing a triangle against all pixels.
            if 3 * candidates.count_ones() > in_group.count_ones() + 3 {
                candidates = 0;
                for lane in iter_set_bits(in_group.into()) {
                    let point = U32s::splat(simd, point_array[lane % LANES]);
                    candidates |= bitmask_from_mask(contains_box(group.boxes.load(simd), point));
                }
            }
            tested_count += 1 + candidates.count_ones() as usize;
            // Most candidates cover no pixel. A separate loop finds the others without a branch.
            let (mut covered_lanes, mut covering) = ([0; LANES], 0);
            for index in iter_set_bits(candidates.into()) {
                let (index, mut signs) = (index % LANES, I32s::splat(simd, 0));
                for [step_x, step_y, constant] in &group.edges {
                    signs |= x * step_x[index] + y * step_y[index] + constant[index];
                }
                covered_lanes[index] = in_group & !bitmask_from_mask(signs.simd_lt(0));
                covering |= u64::from(covered_lanes[index] != 0) << index;
            }
            for index in iter_set_bits(covering) {
                let index = index % LANES;
                let in_box = contains_box(U32s::splat(simd, group.boxes[index]), points);
                let covered = in_box & mask_from_bitmask(simd, covered_lanes[index]);
                let [ddx, ddy, at_origin] = &group.depth;
                let plane =
                    PlaneEquation { ddx: ddx[index], ddy: ddy[index], at_origin: at_origin[index], padding: 0.0 };
                let depth = group.test.encode_depths::<{ mode::ANY }, S>(centers.evaluate_plane(&plane));
                let (passes, difference) = group.test.compare_depths::<{ mode::ANY }, S>(depth, words);
                words = (covered & passes).select(words + difference, words);
            }
        }
        (words, tested_count)
    }
}
