//! Vector algebra and elementary functions across lanes. They replace the host's `libm`, which differs between
//! machines.
#![allow(unsafe_code, reason = "unchecked stores after one bounds check")]

use super::lanes::{F32s, I32s, LANES};
use super::ops::{clamp_f32, max_f32, round_to_i32, transpose_blocks};
use fearless_simd::prelude::*;
use glam::{Mat3A, Mat4, Vec3, Vec4};
use std::ops::{Add, Mul, Sub};

/// 2^x, given the coefficients of a polynomial for (2^f - 1) / f where |f| ≤ ½, highest first.
#[inline(always)]
fn evaluate_exp2<S: Simd, const N: usize>(x: F32s<S>, coefficients: [f32; N]) -> F32s<S> {
    // The lower limit keeps products with the result clear of denormals, which are slow.
    let x = clamp_f32(x, -60.0, 60.0);
    let integer_part = round_to_i32(x);
    let fraction = x - integer_part.to_float::<F32s<S>>();
    let mut sum = fraction * coefficients[0];
    for &coefficient in &coefficients[1..] {
        sum = (sum + coefficient) * fraction;
    }
    ((sum + 1.0).bitcast::<I32s<S>>() + (integer_part << 23)).bitcast()
}

/// 2^x, to a few parts in a million: the Taylor series.
#[inline(always)]
fn exp2<S: Simd>(x: F32s<S>) -> F32s<S> {
    evaluate_exp2(x, [0.001_333_355_8, 0.009_618_129, 0.055_504_11, 0.240_226_5, std::f32::consts::LN_2])
}

/// 2^x, with a relative error of about 1e-4, which is enough for a color factor.
#[inline(always)]
pub fn approximate_exp2<S: Simd>(x: F32s<S>) -> F32s<S> {
    evaluate_exp2(x, [0.055_009, 0.242_211, 0.693_283])
}

/// log₂ x for positive x.
#[inline(always)]
fn log2<S: Simd>(x: F32s<S>) -> F32s<S> {
    const TWO_OVER_LN_2: f32 = 2.0 * std::f32::consts::LOG2_E;
    let bits = x.bitcast::<I32s<S>>();
    let exponent = (bits - std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let mantissa = (bits - (exponent << 23)).bitcast::<F32s<S>>();
    // ln m = 2 artanh((m - 1) / (m + 1)), whose series is short for √½ ≤ m < √2.
    let z = (mantissa - 1.0) / (mantissa + 1.0);
    let square = z * z;
    exponent.to_float::<F32s<S>>()
        + z * ((square * (TWO_OVER_LN_2 / 5.0) + TWO_OVER_LN_2 / 3.0) * square + TWO_OVER_LN_2)
}

/// max(base, 0)^exponent, where 0⁰ is 1.
#[inline(always)]
pub fn compute_power<S: Simd>(base: F32s<S>, exponent: F32s<S>) -> F32s<S> {
    exp2(base.simd_gt(0.0).select(log2(base), F32s::splat(base.simd, -1e30)) * exponent)
}

/// A 3-vector in each lane.
#[derive(Clone, Copy)]
pub struct Vector3<S: Simd> {
    pub x: F32s<S>,
    pub y: F32s<S>,
    pub z: F32s<S>,
}

impl<S: Simd> Vector3<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: Vec3) -> Self {
        Self { x: F32s::splat(simd, value.x), y: F32s::splat(simd, value.y), z: F32s::splat(simd, value.z) }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> F32s<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// Scales the vector to unit length. A zero vector is returned unchanged.
    #[inline(always)]
    pub fn normalize(self) -> Self {
        self * (1.0 / max_f32(self.dot(self), f32::MIN_POSITIVE).sqrt())
    }

    #[inline(always)]
    pub fn transform(self, matrix: &Mat3A) -> Self {
        let simd = self.x.simd;
        Self::splat(simd, matrix.x_axis.into()) * self.x
            + Self::splat(simd, matrix.y_axis.into()) * self.y
            + Self::splat(simd, matrix.z_axis.into()) * self.z
    }

    #[inline(always)]
    pub fn extend(self, w: F32s<S>) -> Vector4<S> {
        Vector4([self.x, self.y, self.z, w])
    }
}

macro_rules! componentwise {
    ($($trait:ident $method:ident),*) => {$(
        impl<S: Simd> $trait for Vector3<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self { x: self.x.$method(other.x), y: self.y.$method(other.y), z: self.z.$method(other.z) }
            }
        }
    )*};
}

componentwise!(Add add, Sub sub, Mul mul);

impl<S: Simd> Mul<F32s<S>> for Vector3<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: F32s<S>) -> Self {
        Self { x: self.x * scale, y: self.y * scale, z: self.z * scale }
    }
}

/// A 4-vector in each lane.
#[derive(Clone, Copy)]
pub struct Vector4<S: Simd>(pub [F32s<S>; 4]);

impl<S: Simd> Vector4<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: Vec4) -> Self {
        Vector3::splat(simd, value.truncate()).extend(F32s::splat(simd, value.w))
    }

    #[inline(always)]
    pub fn xyz(self) -> Vector3<S> {
        let [x, y, z, _] = self.0;
        Vector3 { x, y, z }
    }

    #[inline(always)]
    pub fn w(self) -> F32s<S> {
        self.0[3]
    }

    #[inline(always)]
    pub fn dot(self, plane: Vec4) -> F32s<S> {
        let [x, y, z, w] = self.0;
        x * plane.x + y * plane.y + z * plane.z + w * plane.w
    }

    #[inline(always)]
    pub fn transform(self, matrix: &Mat4) -> Self {
        Self([self.dot(matrix.row(0)), self.dot(matrix.row(1)), self.dot(matrix.row(2)), self.dot(matrix.row(3))])
    }

    /// Clamps each component to [0, 1].
    #[inline(always)]
    pub fn saturate(self) -> Self {
        let [x, y, z, w] = self.0;
        Self([clamp_f32(x, 0.0, 1.0), clamp_f32(y, 0.0, 1.0), clamp_f32(z, 0.0, 1.0), clamp_f32(w, 0.0, 1.0)])
    }

    /// Writes the vector of lane `i` to `out[i * stride]`.
    #[inline(always)]
    pub fn scatter<T: bytemuck::Pod>(self, out: &mut [T], stride: usize) {
        assert!(stride <= u16::MAX.into() && out.len() > (LANES - 1) * stride);
        let columns = transpose_blocks(self.0);
        for lane in 0..LANES {
            let vector = bytemuck::cast(columns[lane % 4].as_slice().as_chunks::<4>().0[lane / 4]);
            // SAFETY: the assertion covers the last lane, and so all of them.
            unsafe { *out.get_unchecked_mut(lane * stride) = vector };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn power_agrees_with_libm() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..2000 {
            let (base, exponent) = (random.f32(), random.f32() * 128.0);
            let actual = fearless_simd::dispatch!(crate::simd::level(), simd => {
                compute_power(F32s::splat(simd, base), F32s::splat(simd, exponent))[0]
            });
            assert!((actual - libm::powf(base, exponent)).abs() < 2e-5, "{base}^{exponent} gave {actual}");
        }
    }

    #[test]
    fn approximate_exp2_is_within_error_bound() {
        for x in (-2000..=0).map(|step| step as f32 / 100.0) {
            let actual =
                fearless_simd::dispatch!(crate::simd::level(), simd => approximate_exp2(F32s::splat(simd, x))[0]);
            assert!((actual / libm::exp2f(x) - 1.0).abs() < 1.5e-4, "2^{x} gave {actual}");
        }
    }

    #[test]
    fn zero_to_power_zero_is_one() {
        let [zeroth, first] = [0.0, 1.0].map(|exponent| {
            fearless_simd::dispatch!(crate::simd::level(), simd => compute_power(F32s::splat(simd, 0.0), F32s::splat(simd, exponent))[0])
        });
        assert!(zeroth == 1.0 && first < 1e-15);
    }
}
