//! The inverse trigonometric functions and noise, as sequences of the IR's operations.

use crate::shader::ir::Operation::*;
use crate::shader::ir::{IrBuilder, ValueId};
use std::f32::consts::{FRAC_PI_2, PI};

/// atan(t) / t as a polynomial in t², highest first, for |t| ≤ 1 (Abramowitz and Stegun, 4.4.49).
const ARCTANGENT_COEFFICIENTS: [f32; 9] = [
    0.002_866_225_7,
    -0.016_165_737,
    0.042_909_615,
    -0.075_289_64,
    0.106_562_64,
    -0.142_089,
    0.199_935_51,
    -0.333_331_47,
    1.0,
];

/// `mask ? constant - angle : angle`.
fn emit_reflected_angle(builder: &mut IrBuilder, mask: ValueId, constant: f32, angle: ValueId) -> ValueId {
    let constant = builder.emit_constant(constant);
    let reflected = builder.emit(Subtract, [constant, angle]);
    builder.emit(Select, [mask, reflected, angle])
}

pub fn emit_atan2(builder: &mut IrBuilder, y: ValueId, x: ValueId) -> ValueId {
    let sizes = [x, y].map(|value| builder.emit(Abs, [value]));
    let (smaller, larger) = (builder.emit(Minimum, sizes), builder.emit(Maximum, sizes));
    let larger = builder.emit_with_constant(Maximum, larger, f32::MIN_POSITIVE);
    let ratio = builder.emit(Divide, [smaller, larger]);
    let square = builder.emit(Multiply, [ratio, ratio]);
    let mut sum = builder.emit_constant(ARCTANGENT_COEFFICIENTS[0]);
    for &coefficient in &ARCTANGENT_COEFFICIENTS[1..] {
        let product = builder.emit(Multiply, [sum, square]);
        sum = builder.emit_with_constant(Add, product, coefficient);
    }
    let mut angle = builder.emit(Multiply, [sum, ratio]);
    for (operands, constant) in [(sizes, FRAC_PI_2), ([x, ValueId::ZERO], PI), ([y, ValueId::ZERO], 0.0)] {
        let is_reflected = builder.emit(Less, operands);
        angle = emit_reflected_angle(builder, is_reflected, constant, angle);
    }
    angle
}

/// √(1 - x²), or 0 where |x| > 1.
pub fn emit_sqrt_one_minus_square(builder: &mut IrBuilder, x: ValueId) -> ValueId {
    let factors = [Subtract, Add].map(|operation| builder.emit(operation, [ValueId::ONE, x]));
    let square = builder.emit(Multiply, factors);
    let square = builder.emit(Maximum, [square, ValueId::ZERO]);
    builder.emit(Sqrt, [square])
}

/// t² (3 - 2t).
pub fn emit_hermite(builder: &mut IrBuilder, t: ValueId) -> ValueId {
    let slope = builder.emit_with_constant(Multiply, t, -2.0);
    let factors = [builder.emit_with_constant(Add, slope, 3.0), builder.emit(Multiply, [t, t])];
    builder.emit(Multiply, factors)
}

/// Emits value noise (section 8.9): a smoothly interpolated hash in [-1, 1] of the integer points and `seed`.
pub fn emit_noise(builder: &mut IrBuilder, point: &[ValueId], seed: usize) -> ValueId {
    const STRIDES: [f32; 4] = [1.0, 57.0, 113.0, 271.0];
    let cell: Vec<_> = point.iter().map(|&coordinate| builder.emit(Floor, [coordinate])).collect();
    let strides = STRIDES.map(|stride| builder.emit_constant(stride));
    let origin = builder.emit_dot(&cell, &strides);
    let hash_corner = |corner: usize| {
        let offset: f32 = (0..point.len()).filter(|axis| corner >> axis & 1 != 0).map(|axis| STRIDES[axis]).sum();
        let key = builder.emit_with_constant(Add, origin, offset + 1.0 + 619.0 * seed as f32);
        let sine = builder.emit(Sin, [key]);
        let scaled = builder.emit_with_constant(Multiply, sine, 4099.0);
        builder.emit(Fract, [scaled])
    };
    let mut corners: Vec<_> = (0..1 << point.len()).map(hash_corner).collect();
    for &coordinate in point {
        let fraction = builder.emit(Fract, [coordinate]);
        let weight = emit_hermite(builder, fraction);
        corners = corners.chunks(2).map(|pair| builder.emit_mix(pair[0], pair[1], weight)).collect();
    }
    let doubled = builder.emit_with_constant(Multiply, corners[0], 2.0);
    builder.emit(Subtract, [doubled, ValueId::ONE])
}
