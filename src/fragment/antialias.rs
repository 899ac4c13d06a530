//! Antialiasing of points, lines and polygons by coverage (sections 3.2 and 3.11).

use super::jobs::InterpolationJobs;
use super::precision::ColorLanes;
use super::precision::packed::select_bits;
use super::primitive::{InterpolationMode, PrimitiveHeader};
use super::registers::{ColorRegister, ColorRegisters, FloatSlots};
use crate::image::texel::INDEX_SHIFT;
use crate::simd::prelude::*;
use crate::tile::PlaneEquation;

/// Estimates the fraction of each pixel that an antialiased primitive covers.
#[simd]
pub fn compute_antialias_coverage<S: Simd>(simd: S, jobs: &InterpolationJobs, out: &mut FloatSlots) {
    macro_rules! for_each_block {
        ($blocks:ident, |$centers:pat_param| $covered:expr) => {
            $blocks.for_each_block(
                simd,
                #[inline(always)]
                |$centers, destination| destination.store_floats(out, $covered),
            )
        };
    }
    jobs.for_each_primitive(
        #[inline(always)]
        |primitive, blocks| {
            let (&size, &[first, second]) = (primitive.size, primitive.weights);
            match primitive.mode() {
                InterpolationMode::Line => {
                    let length = 1.0 / first.gradient_length();
                    let from_middle = PlaneEquation::from_weighted_sum(-0.5 * length, primitive.weights, [length, 0.0]);
                    for_each_block!(blocks, |centers| compute_band_coverage(centers.evaluate_plane(&second), size)
                        * compute_band_coverage(centers.evaluate_plane(&from_middle), length));
                }
                InterpolationMode::RoundPoint => for_each_block!(blocks, |centers| {
                    let (x, y) = (centers.evaluate_plane(&first), centers.evaluate_plane(&second));
                    compute_band_coverage((x * x + y * y).sqrt() * size, size)
                }),
                InterpolationMode::Polygon => for_each_block!(blocks, |centers| {
                    let mut covered = F32s::splat(simd, 1.0);
                    for edge in iter_set_bits((primitive.header.flags & PrimitiveHeader::EDGES).into()) {
                        let opposite_weight = primitive.compute_plane_equation(glam::Vec3::AXES[(edge + 2) % 3].into());
                        covered *= clamp_f32(
                            centers.evaluate_plane(&opposite_weight) / opposite_weight.gradient_length() + 0.5,
                            0.0,
                            1.0,
                        );
                    }
                    covered
                }),
                _ => for_each_block!(blocks, |_| F32s::splat(simd, size)),
            }
        },
    );
}

/// The fraction of a pixel inside a band of `width` whose center line is `distance` away.
#[inline(always)]
fn compute_band_coverage<S: Simd>(distance: F32s<S>, width: f32) -> F32s<S> {
    clamp_f32((0.5 * width + 0.5) - distance.abs(), 0.0, if width < 1.0 { width } else { 1.0 })
}

/// Applies the antialiasing `coverage` to the register `colors`. Returns the register of the result.
#[inline(always)]
pub fn apply_coverage<S: Simd, P: ColorLanes>(
    simd: S,
    registers: &mut ColorRegisters<P>,
    coverage: &FloatSlots,
    is_color_index: bool,
    colors: ColorRegister,
) -> ColorRegister {
    for slot in registers.slot_range() {
        let (color, coverage) = (registers[colors][slot].load_color(simd), coverage[slot].load(simd));
        registers[ColorRegister::RESULT][slot].store_color(if is_color_index {
            // The high four bits of the coverage replace the low four bits of the index.
            let low_bits = round_to_i32(coverage * 255.0).cast_unsigned() << (INDEX_SHIFT - 4);
            P::from_rgba8(select_bits(0xF << INDEX_SHIFT, low_bits, P::to_rgba8(color)))
        } else {
            P::scale_alpha(color, coverage)
        });
    }
    ColorRegister::RESULT
}
