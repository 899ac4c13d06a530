//! The intermediate representation that both front ends produce: a flat list of scalar instructions in SSA form.
//!
//! Calls are inlined, and branches are converted to `Select`. That leaves two kinds of region:
//!
//! - `If` to `EndIf` may be skipped when its condition is false in every lane. Its values are used outside it only
//!   where that condition is true.
//! - `Loop` to `EndLoop` runs once, and again while the condition of `EndLoop` is true in any lane.
//!
//! [`IrBuilder`] folds constants, simplifies and numbers values as it goes. Dead code is left to [`ShaderIr::count_uses`].

mod builder;
pub mod math;
mod operation;
mod simplify;
mod vector;

pub use builder::IrBuilder;
pub use operation::Operation;
pub(super) use operation::with_operations;

use super::interface::ShaderLookup;
use std::ops::Range;

/// The index of the instruction that computes a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ValueId(u32);

impl ValueId {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1);
    pub const TRUE: Self = Self(2);
    pub const FALSE: Self = Self::ZERO;

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IrInstruction {
    Constant(u32),
    /// A word of uniform storage.
    Uniform(u32),
    Input(u32),
    /// Unused operands are [`ValueId::ZERO`].
    Arithmetic(Operation, [ValueId; 3]),
    /// The word at `offset + index` in `tables[table]`. An index out of range is clamped.
    Gather {
        table: u32,
        offset: u32,
        index: ValueId,
    },
    /// Reads the invocation's memory at `offset + index`.
    Load {
        offset: u32,
        index: ValueId,
    },
    /// A store, which produces no value. The operands are the index, the value and the lane mask.
    Store {
        offset: u32,
        operands: [ValueId; 3],
    },
    /// A texture lookup, by its index in `lookups`. The instruction produces no value.
    Sample(u32),
    Channel(ValueId, u8),
    /// The value before the loop, and the value at the end of the previous iteration. These come directly before `Loop`.
    Phi([ValueId; 2]),
    If(ValueId),
    EndIf,
    Loop,
    EndLoop(ValueId),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum GatherTable {
    Uniforms(Range<u32>),
    Constants(Vec<u32>),
}

#[derive(Default)]
pub struct ShaderIr {
    pub instructions: Vec<IrInstruction>,
    /// For each value, whether it is identical in all invocations of a draw.
    pub is_uniform: Vec<bool>,
    pub lookups: Vec<ShaderLookup<ValueId>>,
    pub tables: Vec<GatherTable>,
    /// The scalars in the memory of an invocation. They start as zero.
    pub memory_length: usize,
    /// The value of each output scalar that the shader writes.
    pub outputs: Vec<Option<ValueId>>,
}

impl std::ops::Index<ValueId> for ShaderIr {
    type Output = IrInstruction;

    fn index(&self, value: ValueId) -> &IrInstruction {
        &self.instructions[value.index()]
    }
}

impl ShaderIr {
    pub fn iter(&self) -> impl Iterator<Item = (ValueId, IrInstruction)> {
        (0..).map(ValueId).zip(self.instructions.iter().copied())
    }

    pub fn get_operands(&self, value: ValueId) -> &[ValueId] {
        use IrInstruction::*;
        match &self[value] {
            Arithmetic(operation, operands) => &operands[..operation.operand_count()],
            Gather { index: operand, .. }
            | Load { index: operand, .. }
            | Channel(operand, _)
            | If(operand)
            | EndLoop(operand) => std::slice::from_ref(operand),
            Sample(lookup) => &self.lookups[*lookup as usize].operands,
            Phi(operands) => operands,
            Store { operands, .. } => operands,
            Constant(_) | Uniform(_) | Input(_) | EndIf | Loop => &[],
        }
    }

    pub fn get_output(&self, scalar: usize) -> Option<ValueId> {
        self.outputs.get(scalar).copied().flatten()
    }

    pub fn writes_slot(&self, slot: usize) -> bool {
        (4 * slot..4 * slot + 4).any(|scalar| self.get_output(scalar).is_some())
    }

    /// Returns the use count of each value in the computation of `roots`. A dead value has 0.
    ///
    /// `If` and `EndIf` are always 0, as it is the code generator that decides which to keep. The `EndLoop` of a loop
    /// with any live value is live, and so is every `Store` if any `Load` is.
    pub fn count_uses(&self, roots: impl IntoIterator<Item = ValueId>) -> Vec<u32> {
        let mut loop_ends = vec![None; self.instructions.len()];
        let mut open_loops: Vec<ValueId> = Vec::new();
        let mut last_loop = None;
        for (index, instruction) in self.instructions.iter().enumerate().rev() {
            loop_ends[index] = open_loops.last().copied();
            match instruction {
                IrInstruction::EndLoop(_) => open_loops.push(ValueId(index as u32)),
                IrInstruction::Loop => last_loop = open_loops.pop(),
                IrInstruction::Phi(_) => loop_ends[index] = last_loop,
                IrInstruction::Input(_) => loop_ends[index] = None,
                _ => {}
            }
        }
        let mut use_counts = vec![0; self.instructions.len()];
        let mut pending: Vec<_> = roots.into_iter().collect();
        let mut stores = self.iter().filter(|(_, instruction)| matches!(instruction, IrInstruction::Store { .. }));
        while let Some(value) = pending.pop() {
            if let IrInstruction::Load { .. } = self[value] {
                pending.extend(stores.by_ref().map(|(store, _)| store));
            }
            use_counts[value.index()] += 1;
            if use_counts[value.index()] == 1 {
                pending.extend(self.get_operands(value));
                pending.extend(loop_ends[value.index()].filter(|_| !self.is_uniform[value.index()]));
            }
        }
        use_counts
    }

    /// The instructions that any output depends on.
    pub fn iter_live(&self) -> impl Iterator<Item = IrInstruction> {
        let use_counts = self.count_uses(self.outputs.iter().flatten().copied());
        self.iter().filter(move |(value, _)| use_counts[value.index()] > 0).map(|(_, instruction)| instruction)
    }
}
