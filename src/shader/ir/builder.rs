//! Appends instructions to the IR, with constant folding and value numbering.

use super::{GatherTable, IrInstruction, Operation, ShaderIr, ValueId};
use crate::shader::interface::{LodSource, SamplerType, ShaderLookup};
use foldhash::HashMap;

pub struct IrBuilder {
    pub(super) ir: ShaderIr,
    /// False only in tests, which compare optimized against unoptimized IR.
    is_optimizing: bool,
    numbering: HashMap<IrInstruction, ValueId>,
    lookup_indices: HashMap<ShaderLookup<ValueId>, u32>,
    table_indices: HashMap<GatherTable, u32>,
    /// The numbered values of the open `If` regions, and where those of each region start.
    scoped_values: Vec<ValueId>,
    scope_starts: Vec<usize>,
}

impl IrBuilder {
    pub fn new(is_optimizing: bool) -> Self {
        let mut builder = Self {
            ir: ShaderIr::default(),
            is_optimizing,
            numbering: HashMap::default(),
            lookup_indices: HashMap::default(),
            table_indices: HashMap::default(),
            scoped_values: Vec::new(),
            scope_starts: Vec::new(),
        };
        // `ValueId::ZERO`, `ONE` and `TRUE`.
        for bits in [0, 1f32.to_bits(), !0] {
            builder.emit_bits(bits);
        }
        builder
    }

    pub fn finish(self, outputs: Vec<Option<ValueId>>) -> ShaderIr {
        ShaderIr { outputs, ..self.ir }
    }

    pub fn is_optimizing(&self) -> bool {
        self.is_optimizing
    }

    pub fn instruction_count(&self) -> usize {
        self.ir.instructions.len()
    }

    pub fn is_uniform(&self, value: ValueId) -> bool {
        self.ir.is_uniform[value.index()]
    }

    pub fn get_bits(&self, value: ValueId) -> Option<u32> {
        if let IrInstruction::Constant(bits) = self.ir[value] { Some(bits) } else { None }
    }

    pub fn get_constant(&self, value: ValueId) -> Option<f32> {
        self.get_bits(value).map(f32::from_bits)
    }

    /// The words of uniform storage that `value` is computed from, found within a few instructions of it.
    pub fn find_uniform_sources(&self, value: ValueId) -> Vec<u32> {
        let (mut pending, mut words) = (vec![value], Vec::new());
        for _ in 0..64 {
            let Some(value) = pending.pop() else { break };
            match self.ir[value] {
                IrInstruction::Uniform(word) => words.push(word),
                IrInstruction::Arithmetic(..) => pending.extend(self.ir.get_operands(value)),
                _ => {}
            }
        }
        words
    }

    fn append(&mut self, instruction: IrInstruction, is_uniform: bool) -> ValueId {
        self.ir.instructions.push(instruction);
        self.ir.is_uniform.push(is_uniform);
        ValueId(self.ir.instructions.len() as u32 - 1)
    }

    /// Appends an instruction, or reuses an equal one that dominates this position.
    fn append_or_reuse_instruction(&mut self, instruction: IrInstruction, is_uniform: bool) -> ValueId {
        if let Some(&value) = self.numbering.get(&instruction) {
            return value;
        }
        let value = self.append(instruction, is_uniform);
        // The prologue and the pipeline provide these before any region starts.
        let is_global = is_uniform || matches!(instruction, IrInstruction::Input(_));
        if is_global || self.is_optimizing {
            self.numbering.insert(instruction, value);
        }
        if !is_global {
            self.scoped_values.push(value);
        }
        value
    }

    pub fn emit_bits(&mut self, bits: u32) -> ValueId {
        self.append_or_reuse_instruction(IrInstruction::Constant(bits), true)
    }

    pub fn emit_constant(&mut self, value: f32) -> ValueId {
        self.emit_bits(value.to_bits())
    }

    pub fn emit_uniform(&mut self, word: usize) -> ValueId {
        self.append_or_reuse_instruction(IrInstruction::Uniform(word as u32), true)
    }

    pub fn emit_input(&mut self, scalar: usize) -> ValueId {
        self.append_or_reuse_instruction(IrInstruction::Input(scalar as u32), false)
    }

    pub fn emit<const N: usize>(&mut self, operation: Operation, given: [ValueId; N]) -> ValueId {
        debug_assert_eq!(N, operation.operand_count());
        let mut operands = [ValueId::ZERO; 3];
        operands[..N].copy_from_slice(&given);
        let rank = |value: ValueId| (self.get_bits(value).is_some(), self.is_uniform(value), value);
        if operation.is_commutative() && rank(operands[0]) > rank(operands[1]) {
            operands.swap(0, 1);
        }
        if !self.is_optimizing {
            return self.append(IrInstruction::Arithmetic(operation, operands), false);
        }
        if let [Some(a), Some(b), Some(c)] = operands.map(|operand| self.get_bits(operand)) {
            return self.emit_bits(operation.evaluate([a, b, c]));
        }
        self.simplify_operation(operation, operands).unwrap_or_else(|| {
            let is_uniform = operands.iter().all(|&operand| self.is_uniform(operand));
            self.append_or_reuse_instruction(IrInstruction::Arithmetic(operation, operands), is_uniform)
        })
    }

    pub fn add_table(&mut self, table: GatherTable) -> u32 {
        *self.table_indices.entry(table).or_insert_with_key(|table| {
            self.ir.tables.push(table.clone());
            self.ir.tables.len() as u32 - 1
        })
    }

    pub fn emit_gather(&mut self, table: u32, offset: usize, index: ValueId) -> ValueId {
        self.append_or_reuse_instruction(
            IrInstruction::Gather { table, offset: offset as u32, index },
            self.is_uniform(index),
        )
    }

    /// Returns the address of `length` new scalars in the memory of each invocation.
    pub fn allocate_memory(&mut self, length: usize) -> usize {
        self.ir.memory_length += length;
        self.ir.memory_length - length
    }

    pub fn emit_load(&mut self, offset: usize, index: ValueId) -> ValueId {
        self.append(IrInstruction::Load { offset: offset as u32, index }, false)
    }

    pub fn emit_store(&mut self, offset: usize, index: ValueId, value: ValueId, mask: ValueId) {
        self.append(IrInstruction::Store { offset: offset as u32, operands: [index, value, mask] }, false);
    }

    /// `position` is s, t and r, of which those that `sampler_type` lacks are ignored.
    pub fn emit_sample(
        &mut self,
        (sampler, sampler_type): (usize, SamplerType),
        mut position: [ValueId; 3],
        lod_source: LodSource,
        lod_operands: &[ValueId],
    ) -> [ValueId; 4] {
        for axis in sampler_type.dimension_count()..3 - usize::from(sampler_type.is_shadow) {
            position[axis] = position[0];
        }
        let operands = position.iter().chain(lod_operands).copied().collect();
        let index =
            *self.lookup_indices.entry(ShaderLookup { sampler, lod_source, operands }).or_insert_with_key(|key| {
                self.ir.lookups.push(key.clone());
                self.ir.lookups.len() as u32 - 1
            });
        let sample = self.append_or_reuse_instruction(IrInstruction::Sample(index), false);
        [0, 1, 2, 3].map(|channel| self.append_or_reuse_instruction(IrInstruction::Channel(sample, channel), false))
    }

    pub fn begin_if(&mut self, condition: ValueId) {
        self.append(IrInstruction::If(condition), false);
        self.scope_starts.push(self.scoped_values.len());
    }

    pub fn end_if(&mut self) {
        self.append(IrInstruction::EndIf, false);
        for value in self.scoped_values.drain(self.scope_starts.pop().unwrap_or(0)..) {
            self.numbering.remove(&self.ir[value]);
        }
    }

    /// Returns the values that the loop carries, which start as `initial_values`.
    pub fn begin_loop(&mut self, initial_values: &[ValueId]) -> Vec<ValueId> {
        let phis = initial_values.iter().map(|&initial| self.append(IrInstruction::Phi([initial; 2]), false)).collect();
        self.append(IrInstruction::Loop, false);
        phis
    }

    pub fn end_loop(&mut self, phis: &[ValueId], next_values: &[ValueId], condition: ValueId) {
        for (phi, &next) in phis.iter().zip(next_values) {
            if let IrInstruction::Phi([_, operand]) = &mut self.ir.instructions[phi.index()] {
                *operand = next;
            }
        }
        self.append(IrInstruction::EndLoop(condition), false);
    }
}
