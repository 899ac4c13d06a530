//! Texture environments (section 3.8.13).
//!
//! A function operates on whole colors, so it runs only once in the common case that RGB and alpha share it.

use super::precision::ColorLanes;
use super::registers::{ColorRegister, ColorRegisters};
use super::state::{
    ColorConstant, CombineArgument, CombineFunction, CombineOp, CombineOperand, CombineSource, Combiner,
};
use crate::simd::prelude::*;

/// Applies one unit's combiner, and returns its output register. `previous` holds the preceding unit's output.
#[inline(always)]
pub fn apply_combiner<S: Simd, P: ColorLanes>(
    simd: S,
    registers: &mut ColorRegisters<P>,
    combiner: &Combiner,
    previous: ColorRegister,
) -> ColorRegister {
    let inputs = CombinerInputs { previous, constant: &combiner.constant, is_alpha_only: false };
    if combiner.has_same_alpha_function() {
        return evaluate_function(simd, registers, &combiner.rgb, inputs, ColorRegister::RESULT);
    }
    let alpha_inputs = CombinerInputs { is_alpha_only: true, ..inputs };
    let alpha = evaluate_function(simd, registers, &combiner.alpha, alpha_inputs, ColorRegister::COMBINED_ALPHA);
    let rgb = evaluate_function(simd, registers, &combiner.rgb, inputs, ColorRegister::ARGUMENTS[0]);
    registers.map_registers(
        simd,
        ColorRegister::RESULT,
        [rgb, alpha],
        #[inline(always)]
        |[rgb, alpha]| P::replace_alpha(rgb, alpha),
    )
}

#[derive(Clone, Copy)]
struct CombinerInputs<'a> {
    previous: ColorRegister,
    constant: &'a ColorConstant,
    is_alpha_only: bool,
}

/// Returns `output`, or the register of an argument that `function` passes through unchanged.
#[simd]
fn evaluate_function<S: Simd, P: ColorLanes>(
    simd: S,
    registers: &mut ColorRegisters<P>,
    function: &CombineFunction,
    inputs: CombinerInputs,
    output: ColorRegister,
) -> ColorRegister {
    let mut arguments = ColorRegister::ARGUMENTS;
    for (register, argument) in arguments.iter_mut().zip(&function.arguments).take(function.op.argument_count()) {
        *register = fetch_argument(simd, registers, *argument, inputs, *register);
    }
    let ([a, b, _], shift) = (arguments, u32::from(function.shift));
    let is_white = |register| register == ColorRegister::PRIMARY && registers.is_primary_white && shift == 0;
    // Each expansion is a separate loop, specialized for its operation.
    macro_rules! run_loop {
        ($op:ident, $shift:expr) => {
            registers.map_registers(
                simd,
                output,
                arguments,
                #[inline(always)]
                |colors| P::combine_colors(CombineOp::$op, colors, $shift),
            )
        };
    }
    let result = match function.op {
        CombineOp::Replace if shift == 0 => a,
        CombineOp::Modulate if is_white(a) => b,
        CombineOp::Modulate if is_white(b) => a,
        CombineOp::Modulate if shift == 0 => run_loop!(Modulate, 0),
        CombineOp::Modulate => run_loop!(Modulate, shift),
        CombineOp::Interpolate => run_loop!(Interpolate, shift),
        CombineOp::Replace => run_loop!(Replace, shift),
        CombineOp::Add => run_loop!(Add, shift),
        CombineOp::Subtract => run_loop!(Subtract, shift),
        CombineOp::AddSigned => run_loop!(AddSigned, shift),
        CombineOp::Dot3Rgb | CombineOp::Dot3Rgba => run_loop!(Dot3Rgb, shift),
    };
    if ColorRegister::ARGUMENTS.contains(&result) && result != output {
        // The next function overwrites the argument registers.
        return registers.map_registers(
            simd,
            output,
            [result],
            #[inline(always)]
            |[color]| color,
        );
    }
    result
}

/// Returns the source register of `argument`, or `scratch` if its operand modifies the source.
#[inline(always)]
fn fetch_argument<S: Simd, P: ColorLanes>(
    simd: S,
    registers: &mut ColorRegisters<P>,
    argument: CombineArgument,
    inputs: CombinerInputs,
    scratch: ColorRegister,
) -> ColorRegister {
    let mut register = match argument.source {
        CombineSource::Texture(index) => ColorRegister::from_texture_index(index.into()),
        CombineSource::Primary => ColorRegister::PRIMARY,
        CombineSource::Previous => inputs.previous,
        CombineSource::Constant => {
            let constant = P::from_constant(simd, inputs.constant);
            registers.map_registers(
                simd,
                scratch,
                [],
                #[inline(always)]
                |[]| constant,
            )
        }
    };
    if !inputs.is_alpha_only && matches!(argument.operand, CombineOperand::Alpha | CombineOperand::OneMinusAlpha) {
        register = registers.map_registers(
            simd,
            scratch,
            [register],
            #[inline(always)]
            |[color]| P::broadcast_alpha(color),
        );
    }
    if argument.operand.is_inverted() {
        register = registers.map_registers(
            simd,
            scratch,
            [register],
            #[inline(always)]
            |[color]| P::invert_color(color),
        );
    }
    register
}
