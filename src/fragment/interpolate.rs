//! Attribute interpolation, the first shading stage: fills the slots of a batch from the vertices.
//!
//! Each attribute has its own loop over the blocks of one primitive, short enough to run from registers.

use super::gradient::{AffineColor, BarycentricColor, WEIGHT_ONE, splat_color};
use super::jobs::{InterpolationJobs, LaneDestination, PrimitiveInterpolator};
use super::pixel_rectangle::{PixelKind, PixelRectangle};
use super::precision::{ColorLanes, Rgba8Lanes};
use super::primitive::{InterpolationMode, PrimitiveRun, TilePrimitives};
use super::registers::{ColorRegister, ColorRegisters, ColorSlots, FloatSlots};
use super::vertex_layout::VertexLayout;
use crate::simd::prelude::*;
use crate::sys::settings::has_fast_paths;
use crate::tile::{FragmentBlock, PixelCenters, PlaneEquation, TileBuffer};
use glam::Vec4;

/// Fills the primary and the secondary color register.
#[inline(always)]
pub fn interpolate_color_registers<S: Simd, P: ColorLanes>(
    simd: S,
    jobs: &InterpolationJobs,
    registers: &mut ColorRegisters<P>,
) {
    let (derived, primary) = (jobs.run.derived, &mut registers[ColorRegister::PRIMARY]);
    let is_white = match derived.pixels.as_ref().filter(|pixels| pixels.kind == PixelKind::Color) {
        Some(image) => {
            fetch_image_colors(simd, jobs, image, primary);
            false
        }
        None if derived.skips_white_color && jobs.are_white() => true,
        None => interpolate_color_field(simd, jobs, VertexLayout::COLOR, primary),
    };
    registers.is_primary_white = is_white && has_fast_paths();
    if let Some(field) = derived.layout.secondary_color {
        interpolate_color_field(simd, jobs, field.into(), &mut registers[ColorRegister::SECONDARY]);
    }
}

/// Returns true only if all the colors are white.
#[inline(always)]
fn interpolate_color_field<S: Simd, P: ColorLanes>(
    simd: S,
    jobs: &InterpolationJobs,
    field: usize,
    out: &mut ColorSlots<P>,
) -> bool {
    if let Some(out) = P::as_rgba8_slots(out) {
        return interpolate_rgba8(simd, jobs, field, out);
    }
    interpolate_float(simd, jobs, field, out);
    false
}

#[simd]
fn interpolate_float<S: Simd, P: ColorLanes>(simd: S, jobs: &InterpolationJobs, field: usize, out: &mut ColorSlots<P>) {
    jobs.for_each_primitive(
        #[inline(always)]
        |primitive, blocks| {
            let [a, b, c] = primitive.get_field(field);
            let is_constant = jobs.run.derived.flat_shading || (a == c && b == c);
            let (weights, to_b, to_c) = (PerspectiveWeights::new(primitive), b - a, c - a);
            blocks.for_each_block(
                simd,
                #[inline(always)]
                |centers, destination| {
                    let (mut color, [b_weight, c_weight]) =
                        (Vector4::splat(simd, c), weights.evaluate_weights(centers, 1.0));
                    for (i, channel) in color.0.iter_mut().enumerate().filter(|_| !is_constant) {
                        *channel = b_weight * to_b[i] + c_weight * to_c[i] + a[i];
                    }
                    destination.store_color(simd, out, P::from_float(color));
                },
            );
        },
    );
}

/// The perspective-correct barycentric coordinates of the second and the third vertex (equation 3.4).
struct PerspectiveWeights {
    numerators: [PlaneEquation; 2],
    divisor: PlaneEquation,
}

impl PerspectiveWeights {
    #[inline(always)]
    fn new(primitive: &PrimitiveInterpolator) -> Self {
        let (inverse_w @ [_, b_w, c_w], [first, second]) = (primitive.get_inverse_w(), primitive.weights);
        Self {
            numerators: [first.scale_by(b_w), second.scale_by(c_w)],
            divisor: primitive.compute_plane_equation(inverse_w),
        }
    }

    /// The weights at `centers`, multiplied by `scale`.
    #[inline(always)]
    fn evaluate_weights<S: Simd>(&self, centers: PixelCenters<S>, scale: f32) -> [F32s<S>; 2] {
        let scale = scale / centers.evaluate_plane(&self.divisor);
        [centers.evaluate_plane(&self.numerators[0]) * scale, centers.evaluate_plane(&self.numerators[1]) * scale]
    }
}

/// Interpolates colors directly into `buffer` and ORs them with `set`, for a run that needs no other stage.
#[inline(always)]
pub fn interpolate_into_tile<S: Simd>(
    simd: S,
    run: &PrimitiveRun,
    fragments: &[FragmentBlock],
    primitives: &TilePrimitives,
    buffer: &mut TileBuffer,
    set: u32,
) {
    interpolate_rgba8(
        simd,
        &InterpolationJobs { jobs: fragments, run, primitives },
        VertexLayout::COLOR,
        &mut TileOutput { buffer, set },
    );
}

/// The destination of interpolated colors.
trait ColorOutput {
    fn store_colors<S: Simd>(&mut self, destination: LaneDestination, colors: U32s<S>);
}

impl ColorOutput for ColorSlots<Rgba8Lanes> {
    #[inline(always)]
    fn store_colors<S: Simd>(&mut self, destination: LaneDestination, colors: U32s<S>) {
        destination.store([(self, colors)]);
    }
}

struct TileOutput<'a> {
    buffer: &'a mut TileBuffer,
    set: u32,
}

impl ColorOutput for TileOutput<'_> {
    #[inline(always)]
    fn store_colors<S: Simd>(&mut self, destination: LaneDestination, colors: U32s<S>) {
        self.buffer
            .get_block_mut(destination.block_index)
            .store_except(!mask_from_bitmask(colors.simd, destination.writable_mask), colors | self.set);
    }
}

/// If a color's range times the relative range of w is below this, perspective correction changes it by less than an
/// eighth of a level.
const COLOR_TOLERANCE: f32 = 1.0 / 512.0;

#[inline(always)]
fn get_min_max([a, b, c]: [Vec4; 3]) -> [Vec4; 2] {
    [a.min(b).min(c), a.max(b).max(c)]
}

/// Returns whether all the colors are white.
#[simd]
fn interpolate_rgba8<S: Simd>(simd: S, jobs: &InterpolationJobs, field: usize, out: &mut impl ColorOutput) -> bool {
    let (is_flat, mut is_white) = (jobs.run.derived.flat_shading, true);
    let samples_inside = jobs.run.mode == InterpolationMode::Polygon
        && !jobs.run.has_coverage
        && jobs.run.derived.state.multisample.is_none();
    jobs.for_each_primitive(
        #[inline(always)]
        |primitive, blocks| {
            let [a, b, c] = primitive.get_field(field);
            if is_flat | (a.cmpeq(c) & b.cmpeq(c)).all() {
                let color = splat_color(simd, c);
                is_white &= c == Vec4::ONE;
                return blocks.for_each_block(
                    simd,
                    #[inline(always)]
                    |_, destination| out.store_colors(destination, color),
                );
            }
            is_white = false;
            let [a_w, b_w, c_w] = primitive.get_inverse_w();
            let ([min, max], [min_w, max_w]) = (get_min_max([a, b, c]), get_min_max([a_w, b_w, c_w].map(Vec4::splat)));
            let distortion = (max - min) * (max_w - min_w);
            if samples_inside & distortion.cmple(min_w * COLOR_TOLERANCE).all() {
                let affine = AffineColor::new(simd, [a, b, c], primitive.weights);
                return blocks.for_each_block(
                    simd,
                    #[inline(always)]
                    |centers, destination| out.store_colors(destination, affine.interpolate_color(centers)),
                );
            }
            let (barycentric, weights) = (BarycentricColor::new(simd, [a, b, c]), PerspectiveWeights::new(primitive));
            blocks.for_each_block(
                simd,
                #[inline(always)]
                |centers, destination| {
                    let [first, second] = weights.evaluate_weights(centers, WEIGHT_ONE);
                    out.store_colors(destination, barycentric.interpolate_color(first, second));
                },
            );
        },
    );
    is_white
}

#[simd]
fn fetch_image_colors<S: Simd, P: ColorLanes>(
    simd: S,
    jobs: &InterpolationJobs,
    image: &PixelRectangle,
    out: &mut ColorSlots<P>,
) {
    jobs.for_each_primitive(
        #[inline(always)]
        |primitive, blocks| {
            blocks.for_each_block(
                simd,
                #[inline(always)]
                |centers, destination| {
                    destination.store_color(simd, out, image.fetch_colors::<S, P>(centers, primitive.weights))
                },
            );
        },
    );
}

/// Interpolates the fog coordinate if `is_signed`, and otherwise the absolute eye-space depth.
#[simd]
pub fn interpolate_fog<S: Simd>(
    simd: S,
    jobs: &InterpolationJobs,
    field: usize,
    is_signed: bool,
    out: &mut FloatSlots,
) {
    let mask = if is_signed { u32::MAX } else { u32::MAX >> 1 };
    jobs.for_each_primitive(
        #[inline(always)]
        |primitive, blocks| {
            let ([a, b, c], inverse_w) = (primitive.get_field(field), primitive.get_inverse_w());
            let distance =
                primitive.compute_plane_equation([a.x * inverse_w[0], b.x * inverse_w[1], c.x * inverse_w[2]]);
            let divisor = primitive.compute_plane_equation(inverse_w);
            blocks.for_each_block(
                simd,
                #[inline(always)]
                |centers, destination| {
                    let value = centers.evaluate_plane(&distance) / centers.evaluate_plane(&divisor);
                    destination.store_floats(out, (value.to_bits() & mask).bitcast());
                },
            );
        },
    );
}
