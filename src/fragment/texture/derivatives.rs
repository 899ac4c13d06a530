//! Texture coordinate derivatives, and the scale factor ρ (section 3.8.8).

use crate::fragment::jobs::LaneDestination;
use crate::fragment::registers::FloatSlots;
use crate::fragment::registers::SLOT_COUNT;
use crate::fragment::state::Sampler;
use crate::simd::prelude::*;
use crate::tile::FragmentBlock;
use crate::tile::{PixelCenters, PlaneEquation};
use bytemuck::Zeroable;
use glam::{Vec3, Vec4, Vec4Swizzles};

/// The lookup parameters of each slot. Only the fields that the sampler needs are set.
#[derive(Zeroable)]
pub struct TextureCoordinates {
    /// The s, t and r coordinates.
    pub position: [FloatSlots; 3],
    /// The square of the scale factor ρ.
    pub scale_squared: FloatSlots,
    /// The number of samples that the anisotropic filter averages, and the step in s and t between them.
    pub sample_count: FloatSlots,
    pub step: [FloatSlots; 2],
}

impl TextureCoordinates {
    /// Sets the coordinates of the lanes outside `covered` to the first texel, so that they need not be computed.
    #[simd]
    pub fn clear_uncovered_lanes<S: Simd>(&mut self, simd: S, covered: &[FragmentBlock], slot_count: usize) {
        let mut masks = [0; SLOT_COUNT];
        covered.iter().for_each(|fragment| masks[usize::from(fragment.slot) % SLOT_COUNT] |= fragment.mask);
        for coordinates in &mut self.position[..2] {
            for (lanes, mask) in coordinates.iter_mut().zip(masks).take(slot_count) {
                lanes.store_except(mask_from_bitmask(simd, mask), F32s::splat(simd, 0.0));
            }
        }
    }

    #[inline(always)]
    pub fn store_position<S: Simd>(&mut self, destination: LaneDestination, point: Vector3<S>) {
        for (out, coordinate) in self.position.iter_mut().zip([point.x, point.y, point.z]) {
            destination.store_floats(out, coordinate);
        }
    }

    /// Computes ρ² and the anisotropic samples from the differences of `point` within each quad. `size` is
    /// [`Sampler::get_texels_per_unit`].
    #[inline(always)]
    pub fn store_scale_from_quads<S: Simd>(
        &mut self,
        destination: LaneDestination,
        sampler: &Sampler,
        point: Vector3<S>,
        size: Vec3,
    ) {
        let along_r = compute_quad_differences(point.z, point.z) * size.z;
        let squares = compute_squared_derivatives(point.x, point.y, size) + along_r * along_r;
        let scale_squared = if sampler.is_anisotropic() {
            compute_anisotropic_samples(sampler, [point.x, point.y], squares, destination, self)
        } else {
            select_major_axis(squares)
        };
        destination.store_floats(&mut self.scale_squared, scale_squared);
    }
}

/// The squared derivatives of (u / q, v / q) in x and in y, times q⁴. By the quotient rule the first is a quadratic in
/// y alone and the second in x alone. These are their coefficients, lowest first.
pub struct ScaleFactorTerms {
    pub in_x: [f32; 3],
    pub in_y: [f32; 3],
}

impl ScaleFactorTerms {
    #[inline(always)]
    pub fn new(u: PlaneEquation, v: PlaneEquation, q: PlaneEquation) -> Self {
        // The numerators of ∂u/∂x, ∂v/∂x, ∂u/∂y and ∂v/∂y are `base + slope * (y, y, x, x)`.
        let (own, of_q) = (Vec4::new(u.ddx, v.ddx, u.ddy, v.ddy), Vec4::new(q.ddx, q.ddx, q.ddy, q.ddy));
        let base = own * q.at_origin - Vec4::new(u.at_origin, v.at_origin, u.at_origin, v.at_origin) * of_q;
        let slope = own * of_q.zwxy() - own.zwxy() * of_q;
        let [constant, linear, square] = [base * base, base * slope * 2.0, slope * slope];
        let [constant, linear, square] = [constant + constant.yxwz(), linear + linear.yxwz(), square + square.yxwz()];
        Self { in_x: [constant.x, linear.x, square.x], in_y: [constant.z, linear.z, square.z] }
    }

    #[inline(always)]
    pub fn compute_scale_squared<S: Simd>(&self, PixelCenters { x, y }: PixelCenters<S>) -> F32s<S> {
        ((y * self.in_x[2] + self.in_x[1]) * y + self.in_x[0]).max((x * self.in_y[2] + self.in_y[1]) * x + self.in_y[0])
    }
}

/// In each quad: the differences of `a` in x and in y, then those of `b`.
#[inline(always)]
fn compute_quad_differences<S: Simd>(a: F32s<S>, b: F32s<S>) -> F32s<S> {
    shuffle::<{ shuffle_control(1, 2, 1, 2) }, S>(a, b) - shuffle::<{ shuffle_control(0, 0, 0, 0) }, S>(a, b)
}

/// In each quad: the squared length in texels of the derivative in x, in y, in x and in y.
#[inline(always)]
pub fn compute_squared_derivatives<S: Simd>(s: F32s<S>, t: F32s<S>, size: Vec3) -> F32s<S> {
    let steps = compute_quad_differences(s, t)
        * F32s::block_splat(fearless_simd::f32x4::load_array(s.simd, [size.x, size.x, size.y, size.y]));
    let squares = steps * steps;
    squares + shuffle::<{ shuffle_control(2, 3, 0, 1) }, S>(squares, squares)
}

#[inline(always)]
pub fn select_major_axis<S: Simd>(squares: F32s<S>) -> F32s<S> {
    squares.max(shuffle::<{ shuffle_control(1, 0, 3, 2) }, S>(squares, squares))
}

/// Scales `direction` so that its largest component is ±1. Also returns ρ² from its `derivatives` in x and y, computed on each pixel's own face, because
/// a neighboring pixel may be on another face.
#[inline(always)]
pub fn project_onto_cube<S: Simd>(
    direction: Vector3<S>,
    derivatives: [Vector3<S>; 2],
    half_size: f32,
) -> (Vector3<S>, F32s<S>) {
    let (simd, major) = (direction.x.simd, direction.x.abs().max(direction.y.abs()).max(direction.z.abs()));
    let point = Vector3 { x: direction.x / major, y: direction.y / major, z: direction.z / major };
    let (on_z, on_y) = (point.z.abs().simd_eq(1.0), point.y.abs().simd_eq(1.0));
    let mut max_squared = F32s::splat(simd, 0.0);
    for step in derivatives {
        let outwards = on_z.select(point.z * step.z, on_y.select(point.y * step.y, point.x * step.x));
        let on_face = (step - point * outwards) * (half_size / major);
        max_squared = max_squared.max(on_face.dot(on_face));
    }
    (point, select_major_axis(max_squared))
}

/// Distributes samples along the major axis of the pixel's footprint. Returns ρ² for one sample.
#[inline(always)]
fn compute_anisotropic_samples<S: Simd>(
    sampler: &Sampler,
    point: [F32s<S>; 2],
    squares: F32s<S>,
    destination: LaneDestination,
    out: &mut TextureCoordinates,
) -> F32s<S> {
    const IN_X: i32 = shuffle_control(0, 0, 0, 0);
    const IN_Y: i32 = shuffle_control(1, 1, 1, 1);
    let (in_x, in_y) = (shuffle::<IN_X, S>(squares, squares), shuffle::<IN_Y, S>(squares, squares));
    let max_squared = in_x.max(in_y);
    // An axis shorter than a texel is magnified, and adds no samples.
    let ratio = clamp_f32((max_squared / in_x.min(in_y).max(1.0)).sqrt(), 1.0, sampler.max_anisotropy);
    let sample_count = (ratio - 0.01).ceil();
    destination.store_floats(&mut out.sample_count, sample_count);
    for (step, coordinate) in out.step.iter_mut().zip(point) {
        let steps = compute_quad_differences(coordinate, coordinate);
        destination.store_floats(
            step,
            in_x.simd_gt(in_y).select(shuffle::<IN_X, S>(steps, steps), shuffle::<IN_Y, S>(steps, steps))
                / sample_count,
        );
    }
    max_squared / (ratio * ratio)
}
