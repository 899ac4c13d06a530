//! The executor: an interpreter whose every step is a precompiled loop over a batch of 16-lane vectors.
//!
//! [`Executable::compile`] translates the IR to steps over a register file that fits the L1 cache. Uniform computation
//! is hoisted into a [`Prologue`], which runs once per draw and produces the *scalars* that steps broadcast.

mod allocate;
mod fuse;
mod generate;
mod kernels;
mod memory;
mod prologue;
mod registers;

pub use registers::{RegisterFile, ShaderRegister, VectorCell};

use super::interface::ShaderLookup;
use super::ir::Operation;
use super::limits::MAX_LOOP_INSTRUCTIONS;
use crate::simd::prelude::*;
use crate::sys::FloatMode;
use memory::InvocationMemory;
use prologue::Prologue;
use std::ops::Range;

/// The maximum number of vectors in a batch.
pub const MAX_BATCH_LENGTH: usize = 32;

/// A register, or an index into the scalars.
type StepOperand = u32;

#[derive(Clone, Debug)]
enum InterpreterStep {
    /// Bit `i` of `pattern` says that operand `i` is a scalar.
    Compute {
        operation: Operation,
        pattern: u8,
        destination: ShaderRegister,
        operands: [StepOperand; 8],
    },
    /// Loads from the scalars of `table`, at `offset + index`.
    Gather {
        destination: ShaderRegister,
        index: ShaderRegister,
        offset: u32,
        table: Range<u32>,
    },
    /// Reads the invocation's memory at `offset + index`.
    Load {
        destination: ShaderRegister,
        index: ShaderRegister,
        offset: u32,
    },
    /// The operands are the index, the value and the mask.
    Store {
        operands: [ShaderRegister; 3],
        offset: u32,
    },
    Sample(Box<SampleStep>),
    JumpIfNone {
        condition: ShaderRegister,
        target: usize,
    },
    JumpIfZero {
        scalar: StepOperand,
        target: usize,
    },
    /// The back edge of a loop, taken if the invocation's budget covers `cost`.
    Repeat {
        target: usize,
        cost: u32,
    },
}

#[derive(Clone, Debug)]
pub struct SampleStep {
    pub lookup: ShaderLookup<ShaderRegister>,
    /// The destination register of each used channel. Destinations never alias operands.
    pub destinations: [Option<ShaderRegister>; 4],
}

/// The interface through which the executor samples textures.
pub trait TextureSampling {
    fn sample<S: Simd>(&mut self, simd: S, step: &SampleStep, registers: RegisterFile);
}

pub struct Executable {
    prologue: Prologue,
    steps: Vec<InterpreterStep>,
    memory: InvocationMemory,
    /// The input scalars that the code reads, in ascending order, each with the register that the pipeline must fill.
    pub inputs: Vec<(usize, ShaderRegister)>,
    /// The register of each output that was passed to [`Self::compile`].
    pub outputs: Vec<ShaderRegister>,
    /// The maximum number of vectors per run.
    pub batch_length: usize,
    /// The size of the register file, in vectors.
    storage_length: usize,
    /// The estimated execution time per vector, in units of one addition.
    pub cost: usize,
}

impl Executable {
    /// Runs the prologue over the uniform storage `words`.
    pub fn compute_scalars(&self, words: &[u32]) -> Vec<u32> {
        let _mode = FloatMode::flushing_to_zero();
        self.prologue.run(words)
    }

    /// A register file in `storage` for batches of `batch_length` vectors.
    #[inline]
    pub fn create_registers<'a>(&self, storage: &'a mut Vec<Lanes<f32>>) -> RegisterFile<'a> {
        if storage.len() < self.storage_length {
            storage.resize(self.storage_length, Lanes::default());
        }
        RegisterFile::new(storage, self.batch_length)
    }

    /// Computes the outputs from the inputs in `registers`. The caller sets [`FloatMode::flushing_to_zero`].
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, scalars: &[u32], registers: RegisterFile, textures: &mut impl TextureSampling) {
        if self.memory.length != 0 {
            self.memory.clear(registers);
        }
        let mut state = kernels::RunState { next_step: 0, loop_budget: MAX_LOOP_INSTRUCTIONS };
        while let Some(step) = kernels::run_until_sample(simd, self, scalars, registers, &mut state) {
            textures.sample(simd, step, registers);
        }
    }
}
