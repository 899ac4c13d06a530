//! The interpreter's loop, with a kernel for each operation and uniform pattern.

use super::{Executable, InterpreterStep, RegisterFile, SampleStep, ShaderRegister, StepOperand, VectorCell};
use crate::shader::ir::{Operation, math, with_operations};
use crate::simd::prelude::*;

pub struct RunState {
    pub next_step: usize,
    pub loop_budget: u32,
}

/// Runs the steps up to the next texture lookup, and returns that lookup if there is one. The caller executes it, so
/// that this function has one instance for each instruction set.
#[simd]
pub fn run_until_sample<'a, S: Simd>(
    simd: S,
    executable: &'a Executable,
    scalars: &[u32],
    registers: RegisterFile,
    state: &mut RunState,
) -> Option<&'a SampleStep> {
    let (steps, mut next_step) = (&executable.steps[..], state.next_step);
    loop {
        let step = steps.get(next_step)?;
        next_step += 1;
        match step {
            InterpreterStep::Compute { operation, pattern, destination, operands } => {
                compute_operation(simd, *operation, *pattern, *destination, operands, scalars, registers);
            }
            InterpreterStep::Gather { destination, index, offset, table } => {
                let table = &scalars[table.start as usize..table.end as usize];
                for (output, index) in registers.get(*destination).iter().zip(registers.get(*index)) {
                    let index = clamp_f32(index.load(simd) + *offset as f32, 0.0, table.len() as f32);
                    output.store(gather(table, round_to_i32(index).cast_unsigned()).bitcast::<F32s<S>>());
                }
            }
            InterpreterStep::Load { destination, index, offset } => {
                executable.memory.load(simd, registers, *destination, *index, *offset)
            }
            InterpreterStep::Store { operands, offset } => executable.memory.store(simd, registers, *operands, *offset),
            InterpreterStep::Sample(sample) => {
                state.next_step = next_step;
                return Some(sample);
            }
            InterpreterStep::JumpIfNone { condition, target } => {
                let mut any = I32s::splat(simd, 0);
                for vector in registers.get(*condition) {
                    any |= vector.load(simd).bitcast::<I32s<S>>();
                }
                if !any.simd_lt(0).any_true() {
                    next_step = *target;
                }
            }
            InterpreterStep::JumpIfZero { scalar, target } => {
                if scalars[*scalar as usize] == 0 {
                    next_step = *target;
                }
            }
            InterpreterStep::Repeat { target, cost } => {
                if let Some(remaining) = state.loop_budget.checked_sub(*cost) {
                    (state.loop_budget, next_step) = (remaining, *target);
                }
            }
        }
    }
}

/// An operand of a kernel. `is_scalar` is a constant wherever this is used, so one of the other fields is dead.
struct KernelOperand<'a, S: Simd> {
    is_scalar: bool,
    scalar: F32s<S>,
    vectors: &'a [std::cell::Cell<Lanes<f32>>],
}

impl<'a, S: Simd> KernelOperand<'a, S> {
    #[inline(always)]
    fn new(simd: S, is_scalar: bool, operand: StepOperand, scalars: &[u32], registers: RegisterFile<'a>) -> Self {
        let scalar = U32s::splat(simd, if is_scalar { scalars[operand as usize] } else { 0 }).bitcast();
        Self { is_scalar, scalar, vectors: if is_scalar { &[] } else { registers.get(ShaderRegister(operand)) } }
    }

    #[inline(always)]
    fn load(&self, index: usize) -> F32s<S> {
        if self.is_scalar { self.scalar } else { self.vectors[index].load(self.scalar.simd) }
    }
}

macro_rules! define_kernels {
    ($($name:ident [$($pattern:literal),*] |$($operand:ident),*| $result:expr;)*) => {
        #[inline(always)]
        fn compute_operation<S: Simd>(
            simd: S,
            operation: Operation,
            pattern: u8,
            destination: ShaderRegister,
            operands: &[StepOperand; 8],
            scalars: &[u32],
            registers: RegisterFile,
        ) {
            let outputs = registers.get(destination);
            match operation {
                $(Operation::$name => {
                    macro_rules! run_kernel {
                        ($constant_pattern:literal) => {{
                            let mut position = 0;
                            $(
                                position += 1;
                                let is_scalar = $constant_pattern >> (position - 1) & 1 != 0;
                                let $operand = KernelOperand::new(simd, is_scalar, operands[position - 1], scalars, registers);
                            )*
                            for index in 0..registers.length() {
                                $(let $operand = $operand.load(index);)*
                                let result: F32s<S> = $result;
                                outputs[index].store(result);
                            }
                        }};
                    }
                    match pattern {
                        $($pattern => run_kernel!($pattern),)*
                        _ => unreachable!("the code generator uses only the operation's uniform patterns"),
                    }
                })*
            }
        }
    };
}

with_operations!(define_kernels);
