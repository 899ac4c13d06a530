//! Interpolates fixed-function texture coordinates, with the scale factor ρ of each pixel.
//!
//! ρ comes from the exact derivatives, or from the differences within each 2×2 quad. It is computed here because slot
//! packing later mixes the fragments of several primitives in a quad.

use super::derivatives::{ScaleFactorTerms, TextureCoordinates, project_onto_cube};
use crate::fragment::jobs::{InterpolationJobs, PrimitiveInterpolator};
use crate::fragment::primitive::InterpolationMode;
use crate::fragment::state::{TextureKind, TextureUnit};
use crate::simd::prelude::*;
use crate::tile::PlaneEquation;
use bytemuck::cast_mut;
use glam::{Vec3, Vec4};

/// s, t, r and q divided by w, which are linear in window coordinates.
struct HomogeneousCoordinates {
    equations: [PlaneEquation; 4],
    /// q / w is 1 everywhere.
    is_affine: bool,
    /// Has been subtracted from r / q.
    reference_base: f32,
}

impl HomogeneousCoordinates {
    #[inline(always)]
    fn new(primitive: &PrimitiveInterpolator, field: usize, unit: &TextureUnit, is_depth: bool) -> Self {
        let [mut a, mut b, mut c] = primitive.get_field(field);
        if unit.sprite_coordinates && primitive.mode() == InterpolationMode::Sprite {
            // From (0, 0) at the top left to (1, 1) at the bottom right.
            a = Vec4::new(0.5, 0.5, 0.0, 1.0);
            (b, c) = (a + Vec4::X, a - Vec4::Y);
        }
        // Programs bias a float shadow map by a few units in the last place. Interpolating only the variation of the
        // reference depth keeps the rounding error below that.
        let mut reference_base = 0.0;
        if is_depth && (0.0..=1.0).contains(&(a.z / a.w)) {
            reference_base = a.z / a.w;
            [a, b, c] = [a, b, c].map(|vertex| vertex.with_z(vertex.z - reference_base * vertex.w));
        }
        let [a_w, b_w, c_w] = primitive.get_inverse_w();
        if (a_w != b_w) | (a_w != c_w) {
            // Dividing by the first vertex's 1/w keeps q near 1, so that q⁴ does not overflow.
            let scale = 1.0 / a_w;
            (b, c) = (b * (b_w * scale), c * (c_w * scale));
        }
        let equations = std::array::from_fn(
            #[inline(always)]
            |i| primitive.compute_plane_equation([a[i], b[i], c[i]]),
        );
        Self { equations, is_affine: (a.cmpeq(Vec4::ONE) & b.cmpeq(a) & c.cmpeq(a)).test(3), reference_base }
    }
}

#[inline(always)]
pub fn interpolate_coordinates<S: Simd>(
    simd: S,
    jobs: &InterpolationJobs,
    field: usize,
    unit: &TextureUnit,
    out: &mut TextureCoordinates,
) {
    let sampler = &*unit.sampler;
    if matches!(sampler.kind, TextureKind::D3 | TextureKind::Cube)
        || sampler.depth.is_some()
        || sampler.is_anisotropic()
    {
        interpolate_generic(simd, jobs, field, unit, out);
    } else if sampler.needs_lod() {
        interpolate_2d::<S, true>(simd, jobs, field, unit, out);
    } else {
        interpolate_2d::<S, false>(simd, jobs, field, unit, out);
    }
}

#[simd]
fn interpolate_2d<S: Simd, const NEEDS_LOD: bool>(
    simd: S,
    jobs: &InterpolationJobs,
    field: usize,
    unit: &TextureUnit,
    out: &mut TextureCoordinates,
) {
    let size = unit.sampler.get_texels_per_unit();
    let TextureCoordinates { position: [out_s, out_t, _], scale_squared, .. } = out;
    macro_rules! store {
        ($to:ident, $s:expr, $t:expr, $scale_squared:expr) => {
            if NEEDS_LOD {
                $to.store([
                    (cast_mut(out_s), $s.to_bits()),
                    (cast_mut(out_t), $t.to_bits()),
                    (cast_mut(scale_squared), $scale_squared.to_bits()),
                ]);
            } else {
                $to.store([(cast_mut(out_s), $s.to_bits()), (cast_mut(out_t), $t.to_bits())]);
            }
        };
    }
    jobs.for_each_primitive(
        #[inline(always)]
        |primitive, blocks| {
            let HomogeneousCoordinates { equations: [s, t, _, q], is_affine, .. } =
                HomogeneousCoordinates::new(primitive, field, unit, false);
            let terms = ScaleFactorTerms::new(s.scale_by(size.x), t.scale_by(size.y), q);
            if is_affine {
                let max_squared = F32s::splat(simd, terms.in_x[0]).max(terms.in_y[0]);
                return blocks.for_each_block(
                    simd,
                    #[inline(always)]
                    |centers, destination| {
                        store!(destination, centers.evaluate_plane(&s), centers.evaluate_plane(&t), max_squared)
                    },
                );
            }
            blocks.for_each_block(
                simd,
                #[inline(always)]
                |centers, destination| {
                    let w = 1.0 / centers.evaluate_plane(&q);
                    store!(
                        destination,
                        centers.evaluate_plane(&s) * w,
                        centers.evaluate_plane(&t) * w,
                        terms.compute_scale_squared(centers) * (w * w) * (w * w)
                    );
                },
            );
        },
    );
}

#[simd]
fn interpolate_generic<S: Simd>(
    simd: S,
    jobs: &InterpolationJobs,
    field: usize,
    unit: &TextureUnit,
    out: &mut TextureCoordinates,
) {
    let (sampler, size) = (&*unit.sampler, unit.sampler.get_texels_per_unit());
    jobs.for_each_primitive(
        #[inline(always)]
        |primitive, blocks| {
            let HomogeneousCoordinates { equations: [s, t, r, q], reference_base, .. } = HomogeneousCoordinates::new(
                primitive,
                field,
                unit,
                sampler.depth.is_some() && sampler.kind != TextureKind::Cube,
            );
            blocks.for_each_block(
                simd,
                #[inline(always)]
                |centers, destination| {
                    let mut point = Vector3 {
                        x: centers.evaluate_plane(&s),
                        y: centers.evaluate_plane(&t),
                        z: centers.evaluate_plane(&r),
                    };
                    if sampler.kind == TextureKind::Cube {
                        let derivatives = [Vec3::new(s.ddx, t.ddx, r.ddx), Vec3::new(s.ddy, t.ddy, r.ddy)];
                        let derivatives = [Vector3::splat(simd, derivatives[0]), Vector3::splat(simd, derivatives[1])];
                        let (point, scale_squared) = project_onto_cube(point, derivatives, size.x);
                        out.store_position(destination, point);
                        return destination.store_floats(&mut out.scale_squared, scale_squared);
                    }
                    point = point * (1.0 / centers.evaluate_plane(&q));
                    point.z += reference_base;
                    out.store_position(destination, point);
                    if sampler.needs_lod() {
                        out.store_scale_from_quads(destination, sampler, point, size);
                    }
                },
            );
        },
    );
}
