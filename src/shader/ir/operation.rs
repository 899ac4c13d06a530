//! The arithmetic of the IR. One table defines each operation for constant folding, the prologue and the kernels.
//!
//! Every value is 32 bits. Integers are floats, as GLSL 1.20 allows, and a boolean is a mask of all ones or all zeros.

use super::math;
use crate::simd::prelude::*;

/// Passes the table of operations to the macro `$consumer`.
///
/// Each row has the operation's *uniform patterns*: the kernels that the executor has for it, as a bit for each
/// operand that is one scalar for all lanes. The rows after `Select` are fused: only the code generator makes them, and
/// they round after each step, exactly as the sequences that they replace.
macro_rules! with_operations {
    ($consumer:ident) => {
        $consumer! {
            Move [0, 1] |a| a;
            Negate [0] |a| -a;
            Abs [0] |a| a.abs();
            Floor [0] |a| a.floor();
            Truncate [0] |a| a.trunc();
            Fract [0] |a| a - a.floor();
            Sqrt [0] |a| a.sqrt();
            InverseSqrt [0] |a| 1.0 / a.sqrt();
            Exp2 [0] |a| math::exp2(a);
            Log2 [0] |a| math::log2(a);
            Sin [0] |a| math::sin(a);
            Cos [0] |a| math::cos(a);
            FromInteger [0] |a| a.bitcast::<I32s<S>>().to_float::<F32s<S>>();
            DerivativeX [0] |a| math::derivative_x(a);
            DerivativeY [0] |a| math::derivative_y(a);
            Add [0, 0b10] |a, b| a + b;
            Subtract [0, 0b01] |a, b| a - b;
            Multiply [0, 0b10] |a, b| a * b;
            Divide [0, 0b01, 0b10] |a, b| a / b;
            Minimum [0, 0b10] |a, b| math::minimum_number(a, b);
            Maximum [0, 0b10] |a, b| math::maximum_number(a, b);
            Power [0] |a, b| math::pow(a, b);
            UniformPower [0b10] |a, b| math::pow_of_uniform(a, b);
            Less [0, 0b01, 0b10] |a, b| a.simd_lt(b).to_vector().bitcast();
            LessEqual [0, 0b01, 0b10] |a, b| a.simd_le(b).to_vector().bitcast();
            Equal [0, 0b10] |a, b| a.simd_eq(b).to_vector().bitcast();
            And [0, 0b10] |a, b| (math::to_bits(a) & math::to_bits(b)).bitcast();
            Or [0, 0b10] |a, b| (math::to_bits(a) | math::to_bits(b)).bitcast();
            Xor [0, 0b10] |a, b| (math::to_bits(a) ^ math::to_bits(b)).bitcast();
            Select [0, 0b001, 0b010, 0b100, 0b110] |mask, a, b|
                (math::to_bits(b) ^ ((math::to_bits(a) ^ math::to_bits(b)) & math::to_bits(mask))).bitcast();
            Clamp [0b110] |a, low, high| math::minimum_number(math::maximum_number(a, low), high);
            MultiplyAdd [0, 0b010, 0b100, 0b110] |a, b, c| a * b + c;
            MultiplySubtract [0, 0b010] |a, b, c| a * b - c;
            SubtractProduct [0, 0b010, 0b100, 0b110] |a, b, c| c - a * b;
            AddMultiply [0, 0b010, 0b100, 0b110] |a, b, c| (a + b) * c;
            MultiplyTwice [0, 0b010, 0b100] |a, b, c| a * b * c;
            FractOfProduct [0, 0b10] |a, b| a * b - (a * b).floor();
            SumOfSquares [0] |a, b, c| a * a + b * b + c * c;
            InverseLength [0] |a, b, c| 1.0 / (a * a + b * b + c * c).sqrt();
            Dot2 [0, 0b1010] |a, b, c, d| a * b + c * d;
            Dot2Add [0, 0b01010, 0b10000, 0b11010] |a, b, c, d, e| a * b + c * d + e;
            Dot3 [0, 0b101010] |a, b, c, d, e, f| a * b + c * d + e * f;
            Dot3Add [0, 0b0101010, 0b1000000, 0b1101010] |a, b, c, d, e, f, g| a * b + c * d + e * f + g;
            Dot4 [0, 0b10101010] |a, b, c, d, e, f, g, h| a * b + c * d + e * f + g * h;
        }
    };
}
pub(in crate::shader) use with_operations;

macro_rules! define_operations {
    ($($name:ident [$($pattern:literal),*] |$($operand:ident),*| $result:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Operation {
            $($name),*
        }

        impl Operation {
            pub fn operand_count(self) -> usize {
                match self {
                    $(Self::$name => [$(stringify!($operand)),*].len()),*
                }
            }

            pub fn uniform_patterns(self) -> &'static [u8] {
                match self {
                    $(Self::$name => &[$($pattern),*]),*
                }
            }
        }

        #[simd]
        fn evaluate_in_first_lane<S: Simd>(simd: S, operation: Operation, operands: [u32; 3]) -> u32 {
            let [first, second, third] = operands;
            let (first, second, third) = (U32s::splat(simd, first), U32s::splat(simd, second), U32s::splat(simd, third));
            let operands: [F32s<S>; 8] = [first.bitcast(), second.bitcast(), third.bitcast(), first.bitcast(),
                first.bitcast(), first.bitcast(), first.bitcast(), first.bitcast()];
            match operation {
                $(Operation::$name => {
                    let [$($operand,)* ..] = operands;
                    let result: F32s<S> = $result;
                    math::to_bits(result)[0]
                })*
            }
        }
    };
}

with_operations!(define_operations);

impl Operation {
    /// The result's bits, for an operation that is not fused.
    pub fn evaluate(self, operands: [u32; 3]) -> u32 {
        fearless_simd::dispatch!(crate::simd::level(), simd => evaluate_in_first_lane(simd, self, operands))
    }

    /// Includes `Minimum` and `Maximum`: operand order affects only the sign of a zero, which GLSL leaves undefined.
    pub fn is_commutative(self) -> bool {
        use Operation::*;
        matches!(self, Add | Multiply | Minimum | Maximum | Equal | And | Or | Xor)
    }

    /// The execution time of the operation's kernel, relative to an addition.
    pub fn estimate_cost(self) -> usize {
        use Operation::*;
        match self {
            Divide | Sqrt => 3,
            InverseSqrt | InverseLength | Exp2 | Log2 | Sin | Cos => 6,
            Power | UniformPower => 10,
            _ => self.operand_count().div_ceil(2),
        }
    }
}
