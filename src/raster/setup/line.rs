//! Line set-up (section 3.4).

use super::{PrimitiveSetup, SetupBatch, compute_plane_equation};
use crate::fragment::{InterpolationMode, TilePrimitives};
use crate::raster::draw_state::TileDrawState;
use crate::raster::state::LineStipple;
use crate::raster::tile_rasterizer::TileRasterizer;
use crate::simd::prelude::*;
use crate::tile::{BLOCK_SIZE, COLUMN_LANES, FragmentBlock, ROW_LANES, SUBPIXEL_BITS, SUBPIXELS, SubpixelPosition};
use glam::IVec2;
use glam::Vec2;

#[simd]
#[inline(never)]
pub fn set_up_lines<'a, S: Simd>(
    simd: S,
    batch: &mut SetupBatch,
    rasterizer: &mut TileRasterizer<'a, '_, '_>,
    draw_state: &TileDrawState<'a>,
) {
    let ((start, start_depth), (end, end_depth)) =
        (batch.load_vertex(simd, rasterizer, 0), batch.load_vertex(simd, rasterizer, 1));
    let (line, zero) = (draw_state.raster.line, F32s::splat(simd, 0.0));

    let (base, [x, y]) = (end.to_pixels(), (start - end).to_pixels());
    let inverse_length = 1.0 / (x * x + y * y).max(f32::MIN_POSITIVE).sqrt();
    let (x, y) = (x * inverse_length, y * inverse_length);
    let (along, depth_delta) =
        ([x * inverse_length, y * inverse_length], (start_depth - end_depth) * draw_state.depth_scale());

    let vertices = if line.smooth || draw_state.raster.is_multisampled() {
        let antialias_margin = if line.smooth { 0.5 } else { 0.0 };
        let (side, cap) = (
            SubpixelPosition::from_pixels(
                y * -(line.width / 2.0 + antialias_margin),
                x * (line.width / 2.0 + antialias_margin),
            ),
            SubpixelPosition::from_pixels(x * antialias_margin, y * antialias_margin),
        );
        [end - cap - side, start + cap - side, start + cap + side, end - cap + side]
    } else {
        DiamondExitRange::new(start, end).compute_parallelogram(start, end, ((line.width + 0.5) as i32).max(1))
    };
    let setup = PrimitiveSetup {
        vertices,
        antialiased_edges: None,
        bounds: draw_state.raster.fragment.state.bounds,
        weights: [compute_plane_equation(base, zero, along), compute_plane_equation(base, zero, [-y, x])],
        depth: compute_plane_equation(
            base,
            end_depth * draw_state.depth_scale(),
            [along[0] * depth_delta, along[1] * depth_delta],
        ),
        interpolation_mode: InterpolationMode::Line,
        sizes: F32s::splat(simd, line.width),
        has_coverage: line.smooth,
    };
    let summary = batch.finish_setup(rasterizer, draw_state, setup);
    let Some(pattern) = line.stipple else {
        return batch.rasterize_primitives::<S, 4>(simd, rasterizer, draw_state, summary, None);
    };
    let steps = DiamondExitRange::new(start, end);

    let stipple = StippleLanes {
        pattern,
        counters: batch.stipple_counters,
        steep_mask: bitmask_from_mask(steps.is_steep),
        directions: steps.direction.into(),
        first_steps: steps.first.into(),
    };
    batch.rasterize_primitives::<S, 4>(
        simd,
        rasterizer,
        draw_state,
        summary,
        Some(&|fragments, primitives, first| stipple.apply_stipple(fragments, primitives, first)),
    );
}

/// The number of fragments between the window positions `start` and `end`, which advances the stipple counter.
pub fn count_line_fragments(start: Vec2, end: Vec2) -> u32 {
    fearless_simd::dispatch!(crate::simd::level(), simd => {
        let start = SubpixelPosition::snap_position(F32s::splat(simd, start.x), F32s::splat(simd, start.y), IVec2::ZERO);
        let end = SubpixelPosition::snap_position(F32s::splat(simd, end.x), F32s::splat(simd, end.y), IVec2::ZERO);
        let steps = DiamondExitRange::new(start, end);
        (steps.end[0] - steps.first[0]).max(0) as u32
    })
}

/// The range of pixels along the major axis in which a segment produces a fragment, by the diamond-exit rule.
/// Coordinates are mirrored and transposed so that the segment points towards +x.
struct DiamondExitRange<S: Simd> {
    is_steep: Mask<S>,
    /// The direction along the major axis: 1 or -1.
    direction: I32s<S>,
    first: I32s<S>,
    /// The exclusive end of the range.
    end: I32s<S>,
}

impl<S: Simd> DiamondExitRange<S> {
    #[inline(always)]
    fn new(start: SubpixelPosition<S>, end: SubpixelPosition<S>) -> Self {
        let delta = end - start;
        let is_steep = delta.y.abs().simd_gt(delta.x.abs());
        let mut steps =
            Self { is_steep, direction: is_steep.select(delta.y, delta.x) >> 31 | 1, first: delta.x, end: delta.x };
        (steps.first, steps.end) = (
            Self::find_next_diamond(steps.map_to_major_axis(start)),
            Self::find_next_diamond(steps.map_to_major_axis(end)),
        );
        steps
    }

    /// Transposes and mirrors `point` so that the segment points towards +x.
    #[inline(always)]
    fn map_to_major_axis(&self, point: SubpixelPosition<S>) -> SubpixelPosition<S> {
        let SubpixelPosition { x, y } = self.swap_if_steep(point);
        SubpixelPosition { x: x * self.direction, y }
    }

    #[inline(always)]
    fn unmap_major_axis(&self, x: I32s<S>, y: I32s<S>) -> SubpixelPosition<S> {
        self.swap_if_steep(SubpixelPosition { x: x * self.direction, y })
    }

    #[inline(always)]
    fn swap_if_steep(&self, point: SubpixelPosition<S>) -> SubpixelPosition<S> {
        SubpixelPosition::select(self.is_steep, SubpixelPosition { x: point.y, y: point.x }, point)
    }

    /// The first pixel whose diamond the line has not yet exited at `point`.
    #[inline(always)]
    fn find_next_diamond(point: SubpixelPosition<S>) -> I32s<S> {
        let (x, y) = (
            ((point.x + SUBPIXELS / 2) & (SUBPIXELS - 1)) - SUBPIXELS / 2,
            ((point.y + SUBPIXELS / 2) & (SUBPIXELS - 1)) - SUBPIXELS / 2,
        );
        let has_left = x.simd_gt(0) & (x + y.abs()).simd_ge(SUBPIXELS / 2);
        ((point.x - x) >> SUBPIXEL_BITS) - has_left.to_vector()
    }

    /// The parallelogram that covers a column of `width` fragments at each step. Its ends lie between pixels.
    #[inline(always)]
    fn compute_parallelogram(
        &self,
        start: SubpixelPosition<S>,
        end: SubpixelPosition<S>,
        width: i32,
    ) -> [SubpixelPosition<S>; 4] {
        let (start, end) = (self.map_to_major_axis(start), self.map_to_major_axis(end));
        let slope = (end.y - start.y).to_float::<F32s<S>>() / (end.x - start.x).max(1).to_float::<F32s<S>>();
        let (from, to) = (self.first * SUBPIXELS - SUBPIXELS / 2, self.end.max(self.first) * SUBPIXELS - SUBPIXELS / 2);
        let from_y = start.y + round_to_i32((from - start.x).to_float::<F32s<S>>() * slope);
        let to_y = end.y + round_to_i32((to - end.x).to_float::<F32s<S>>() * slope);
        // Each reflection reverses the winding order.
        let side = self.is_steep.select(-self.direction, self.direction) * (width * SUBPIXELS / 2);
        [
            self.unmap_major_axis(from, from_y - side),
            self.unmap_major_axis(to, to_y - side),
            self.unmap_major_axis(to, to_y + side),
            self.unmap_major_axis(from, from_y + side),
        ]
    }
}

/// The line stipple state of each lane.
struct StippleLanes {
    pattern: LineStipple,
    /// The stipple counter at the first fragment.
    counters: [u32; LANES],
    steep_mask: u16,
    directions: Lanes<i32>,
    first_steps: Lanes<i32>,
}

impl StippleLanes {
    fn apply_stipple(&self, fragments: &mut [FragmentBlock], _: &TilePrimitives, first_primitive: usize) {
        for fragment in fragments {
            let lane = fragment.primitive_index() - first_primitive;
            let axis = usize::from(self.steep_mask >> lane & 1);
            let drawn = (0..BLOCK_SIZE as i32).map(|offset| {
                let step = (fragment.origin()[axis] + offset) * self.directions[lane] - self.first_steps[lane];
                let bit = (self.counters[lane] + step.max(0) as u32) / u32::from(self.pattern.factor) % 16;
                usize::from(self.pattern.pattern >> bit & 1) << offset
            });
            fragment.mask &= [COLUMN_LANES, ROW_LANES][axis][drawn.sum::<usize>()];
        }
    }
}
