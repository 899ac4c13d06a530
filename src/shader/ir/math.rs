//! Elementary functions over the whole range of floats, from operations whose results IEEE 754 fixes.

use crate::simd::prelude::*;
use std::f32::consts::{FRAC_1_PI, FRAC_1_SQRT_2, LN_2, LOG2_E};

/// Adding this rounds a float below 2²² to an integer, which the low bits of the sum then hold.
const ROUNDING_BIAS: f32 = 12_582_912.0;

/// Reinterprets floats as bits. The library method of this name is not always inlined.
#[inline(always)]
pub fn to_bits<S: Simd>(value: F32s<S>) -> U32s<S> {
    value.bitcast()
}

/// `a < b ? a : b`, which is what the x86 instruction does with NaN and with zeros.
#[inline(always)]
pub fn minimum<S: Simd>(a: F32s<S>, b: F32s<S>) -> F32s<S> {
    if cfg!(any(target_arch = "x86_64", target_arch = "x86")) { a.min(b) } else { a.simd_lt(b).select(a, b) }
}

/// `a > b ? a : b`.
#[inline(always)]
pub fn maximum<S: Simd>(a: F32s<S>, b: F32s<S>) -> F32s<S> {
    if cfg!(any(target_arch = "x86_64", target_arch = "x86")) { a.max(b) } else { a.simd_gt(b).select(a, b) }
}

/// Ignores an operand that is NaN, which shaders rely on although GLSL does not require it.
#[inline(always)]
pub fn minimum_number<S: Simd>(a: F32s<S>, b: F32s<S>) -> F32s<S> {
    minimum(a, minimum(b, F32s::splat(a.simd, f32::INFINITY)))
}

#[inline(always)]
pub fn maximum_number<S: Simd>(a: F32s<S>, b: F32s<S>) -> F32s<S> {
    maximum(a, maximum(b, F32s::splat(a.simd, f32::NEG_INFINITY)))
}

/// In each 2×2 quad, the right lane of a row minus the left one.
#[inline(always)]
pub fn derivative_x<S: Simd>(a: F32s<S>) -> F32s<S> {
    shuffle::<{ shuffle_control(1, 1, 3, 3) }, S>(a, a) - shuffle::<{ shuffle_control(0, 0, 2, 2) }, S>(a, a)
}

#[inline(always)]
pub fn derivative_y<S: Simd>(a: F32s<S>) -> F32s<S> {
    shuffle::<{ shuffle_control(2, 3, 2, 3) }, S>(a, a) - shuffle::<{ shuffle_control(0, 1, 0, 1) }, S>(a, a)
}

/// Horner's rule. The `coefficients` are highest first.
#[inline(always)]
fn evaluate_polynomial<S: Simd, const N: usize>(x: F32s<S>, coefficients: [f32; N]) -> F32s<S> {
    let mut sum = x * coefficients[0] + coefficients[1];
    for &coefficient in &coefficients[2..] {
        sum = sum * x + coefficient;
    }
    sum
}

/// Computes 2^x. NaN gives 0.
#[inline(always)]
pub fn exp2<S: Simd>(x: F32s<S>) -> F32s<S> {
    let x = clamp_f32(x, -127.0, 128.0);
    let biased = x + (ROUNDING_BIAS + 127.0);
    let fraction = x - (biased - (ROUNDING_BIAS + 127.0));
    let taylor_series = [1.540_353e-4, 1.333_355_8e-3, 9.618_129e-3, 5.550_411e-2, 0.240_226_5, LN_2, 1.0];
    evaluate_polynomial(fraction, taylor_series) * (biased.bitcast::<U32s<S>>() << 23).bitcast::<F32s<S>>()
}

/// log₂ x for a positive, finite x.
#[inline(always)]
fn log2_of_positive<S: Simd>(x: F32s<S>) -> F32s<S> {
    const SCALE: f32 = 2.0 * LOG2_E;
    let bits = x.bitcast::<I32s<S>>();
    let exponent = (bits - FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let mantissa = (bits - (exponent << 23)).bitcast::<F32s<S>>();
    // ln m = 2 artanh((m - 1) / (m + 1)), whose series is short for √½ ≤ m < √2.
    let z = (mantissa - 1.0) / (mantissa + 1.0);
    exponent.to_float::<F32s<S>>() + z * evaluate_polynomial(z * z, [SCALE / 7.0, SCALE / 5.0, SCALE / 3.0, SCALE])
}

/// Computes log₂ x. Zero, a negative x and NaN give -∞.
#[inline(always)]
pub fn log2<S: Simd>(x: F32s<S>) -> F32s<S> {
    let finite = x.simd_gt(0.0).select(log2_of_positive(x), F32s::splat(x.simd, f32::NEG_INFINITY));
    x.simd_eq(f32::INFINITY).select(x, finite)
}

/// max(base, 0)^exponent, where 0⁰ is 1.
#[inline(always)]
pub fn pow<S: Simd>(base: F32s<S>, exponent: F32s<S>) -> F32s<S> {
    exp2(base.simd_gt(0.0).select(log2_of_positive(base), F32s::splat(base.simd, -1e30)) * exponent)
}

/// Like [`pow`], for an `exponent` that is the same in all lanes. A small integer, as most specular exponents are, takes
/// only a few multiplications.
#[inline(always)]
pub fn pow_of_uniform<S: Simd>(base: F32s<S>, exponent: F32s<S>) -> F32s<S> {
    let mut remaining = u32::from(exponent[0] as u8);
    if remaining == 0 || remaining as f32 != exponent[0] {
        return pow(base, exponent);
    }
    let mut square = maximum(base, F32s::splat(base.simd, 0.0));
    let mut product = F32s::splat(base.simd, 1.0);
    while remaining != 0 {
        if remaining & 1 != 0 {
            product *= square;
        }
        (square, remaining) = (square * square, remaining >> 1);
    }
    product
}

/// Returns x - kπ for the nearest k, and the sign bit of (-1)^k. The products with the first two parts of π are exact.
#[inline(always)]
fn reduce_angle<S: Simd>(x: F32s<S>) -> (F32s<S>, U32s<S>) {
    let biased = x * FRAC_1_PI + ROUNDING_BIAS;
    let k = biased - ROUNDING_BIAS;
    (x - k * 3.140_625 - k * 9.670_258e-4 - k * 6.278_329_5e-7, biased.bitcast::<U32s<S>>() << 31)
}

#[inline(always)]
fn apply_sign<S: Simd>(value: F32s<S>, sign: U32s<S>) -> F32s<S> {
    clamp_f32((value.bitcast::<U32s<S>>() ^ sign).bitcast(), -1.0, 1.0)
}

#[inline(always)]
pub fn sin<S: Simd>(x: F32s<S>) -> F32s<S> {
    let (angle, sign) = reduce_angle(x);
    let taylor_series = [-1.0 / 39_916_800.0, 1.0 / 362_880.0, -1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0, 1.0];
    apply_sign(angle * evaluate_polynomial(angle * angle, taylor_series), sign)
}

#[inline(always)]
pub fn cos<S: Simd>(x: F32s<S>) -> F32s<S> {
    let (angle, sign) = reduce_angle(x);
    let taylor_series = [1.0 / 479_001_600.0, -1.0 / 3_628_800.0, 1.0 / 40320.0, -1.0 / 720.0, 1.0 / 24.0, -0.5, 1.0];
    apply_sign(evaluate_polynomial(angle * angle, taylor_series), sign)
}

#[cfg(test)]
mod tests {
    use crate::shader::ir::Operation;

    fn evaluate(operation: Operation, a: f32, b: f32) -> f64 {
        f32::from_bits(operation.evaluate([a.to_bits(), b.to_bits(), 0])).into()
    }

    #[test]
    fn functions_agree_with_libm() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..5000 {
            let (angle, exponent) = ((random.f32() - 0.5) * 2000.0, (random.f32() - 0.5) * 250.0);
            assert!((evaluate(Operation::Sin, angle, 0.0) - libm::sin(angle.into())).abs() < 5e-7, "sin {angle}");
            assert!((evaluate(Operation::Cos, angle, 0.0) - libm::cos(angle.into())).abs() < 5e-7, "cos {angle}");
            let power = libm::exp2(exponent.into());
            assert!((evaluate(Operation::Exp2, exponent, 0.0) / power - 1.0).abs() < 4e-7, "exp2 {exponent}");
            assert!((evaluate(Operation::Log2, power as f32, 0.0) - f64::from(exponent)).abs() < 1e-5, "log2 {power}");
        }
    }

    #[test]
    fn special_values_are_exact() {
        assert_eq!(evaluate(Operation::Exp2, 10.0, 0.0), 1024.0);
        assert_eq!(evaluate(Operation::Exp2, -1000.0, 0.0), 0.0);
        assert_eq!(evaluate(Operation::Exp2, 1000.0, 0.0), f64::INFINITY);
        assert_eq!(evaluate(Operation::Log2, 0.125, 0.0), -3.0);
        assert_eq!(evaluate(Operation::Log2, 0.0, 0.0), f64::NEG_INFINITY);
        assert_eq!(evaluate(Operation::Cos, 0.0, 0.0), 1.0);
        assert_eq!(evaluate(Operation::Power, 0.0, 0.0), 1.0);
        assert_eq!(evaluate(Operation::Power, 0.0, 2.5), 0.0);
        assert_eq!(evaluate(Operation::UniformPower, 3.0, 5.0), 243.0);
    }
}
