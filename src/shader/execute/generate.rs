//! Turns the IR into a prologue, and steps over virtual registers. A value's virtual register has the value's index.

use super::allocate::allocate_registers;
use super::fuse::{FusedOperation, fuse_operations};
use super::memory::InvocationMemory;
use super::prologue::Prologue;
use super::{Executable, InterpreterStep, SampleStep, ShaderRegister};
use crate::shader::interface::ShaderLookup;
use crate::shader::ir::{GatherTable, IrInstruction, Operation, ShaderIr, ValueId};
use crate::shader::limits::{MAX_LOOP_INSTRUCTIONS, MAX_LOOP_ITERATIONS};
use std::ops::Range;

/// The minimum cost of a region that justifies a conditional jump over it.
const MIN_SKIPPED_COST: usize = 12;
const SAMPLE_COST: usize = 24;
const GATHER_COST: usize = 8;

impl Executable {
    /// Compiles the part of `ir` that `outputs` depend on.
    pub fn compile(ir: &ShaderIr, outputs: &[ValueId]) -> Self {
        Self::compile_with_options(ir, outputs, true)
    }

    pub(in crate::shader) fn compile_with_options(ir: &ShaderIr, outputs: &[ValueId], is_optimizing: bool) -> Self {
        let conditions = find_skippable_regions(ir, &ir.count_uses(outputs.iter().copied()), is_optimizing);
        let use_counts = ir.count_uses(outputs.iter().chain(conditions.iter().flatten()).copied());
        let mut generator = StepGenerator {
            ir,
            prologue: Prologue::default(),
            steps: Vec::new(),
            inputs: Vec::new(),
            scalars: vec![0; use_counts.len()],
            tables: vec![None; ir.tables.len()],
            register_count: use_counts.len() as u32,
            cost: 0,
        };
        generator.generate_steps(&use_counts, &conditions, fuse_operations(ir, &use_counts, is_optimizing));
        let outputs = outputs.iter().map(|&value| generator.get_register(value)).collect();
        let StepGenerator { prologue, steps, mut inputs, register_count, cost, .. } = generator;
        inputs.sort_by_key(|&(scalar, _)| scalar);
        let uses_memory = steps.iter().any(|step| matches!(step, InterpreterStep::Load { .. }));
        let memory =
            InvocationMemory { length: if uses_memory { ir.memory_length as u32 } else { 0 }, ..Default::default() };
        let mut executable =
            Self { prologue, steps, memory, inputs, outputs, batch_length: 0, storage_length: 0, cost };
        allocate_registers(&mut executable, register_count as usize);
        executable
    }
}

/// Returns, by instruction index, the condition of each `If` whose region gets a conditional jump.
fn find_skippable_regions(ir: &ShaderIr, use_counts: &[u32], is_optimizing: bool) -> Vec<Option<ValueId>> {
    let mut conditions = vec![None; use_counts.len()];
    let (mut open_regions, mut cost) = (Vec::new(), 0);
    for (value, instruction) in ir.iter().filter(|_| is_optimizing) {
        match instruction {
            IrInstruction::If(condition) => open_regions.push((value, condition, cost)),
            IrInstruction::EndIf => {
                let Some((start, condition, cost_before)) = open_regions.pop() else { continue };
                let threshold = if ir.is_uniform[condition.index()] { 1 } else { MIN_SKIPPED_COST };
                conditions[start.index()] = (cost - cost_before >= threshold).then_some(condition);
            }
            _ if use_counts[value.index()] == 0 || ir.is_uniform[value.index()] => {}
            IrInstruction::Arithmetic(operation, _) => cost += operation.estimate_cost(),
            IrInstruction::Gather { .. } | IrInstruction::Load { .. } | IrInstruction::Store { .. } => {
                cost += GATHER_COST
            }
            IrInstruction::Sample(_) | IrInstruction::EndLoop(_) => cost += SAMPLE_COST,
            _ => {}
        }
    }
    conditions
}

struct StepGenerator<'a> {
    ir: &'a ShaderIr,
    prologue: Prologue,
    steps: Vec<InterpreterStep>,
    inputs: Vec<(usize, ShaderRegister)>,
    /// The scalar index of each uniform value.
    scalars: Vec<u32>,
    /// The scalars of each table that is in use.
    tables: Vec<Option<Range<u32>>>,
    register_count: u32,
    cost: usize,
}

fn to_register(value: ValueId) -> ShaderRegister {
    ShaderRegister(value.index() as u32)
}

impl StepGenerator<'_> {
    fn generate_steps(
        &mut self,
        use_counts: &[u32],
        conditions: &[Option<ValueId>],
        fused: Vec<Option<FusedOperation>>,
    ) {
        let (mut open_jumps, mut open_loops, mut phis) = (Vec::new(), Vec::new(), Vec::new());
        let mut sample_steps = vec![0; use_counts.len()];
        for ((value, instruction), fused) in self.ir.iter().zip(fused) {
            let (destination, is_live) = (to_register(value), use_counts[value.index()] > 0);
            match instruction {
                IrInstruction::If(_) => open_jumps.push(conditions[value.index()].map(|mask| self.push_jump(mask))),
                IrInstruction::EndIf => {
                    open_jumps.pop().flatten().into_iter().for_each(|jump| self.patch_jump_target(jump))
                }
                IrInstruction::Loop => open_loops.push((self.steps.len(), std::mem::take(&mut phis))),
                IrInstruction::EndLoop(condition) => {
                    if let Some((start, phis)) = open_loops.pop().filter(|_| is_live) {
                        self.push_back_edge(start, &phis, condition);
                    }
                }
                _ if !is_live => {}
                _ if self.ir.is_uniform[value.index()] => {
                    self.scalars[value.index()] = self.hoist_instruction(instruction)
                }
                IrInstruction::Input(scalar) => self.inputs.push((scalar as usize, destination)),
                IrInstruction::Phi([initial, next]) => {
                    self.push_move(destination, initial);
                    phis.extend((next != value).then_some((destination, next)));
                }
                IrInstruction::Gather { table, offset, index } => {
                    let table = self.get_table(table);
                    self.cost += GATHER_COST;
                    self.steps.push(InterpreterStep::Gather { destination, index: to_register(index), offset, table });
                }
                IrInstruction::Load { offset, index } => {
                    let index = self.get_register(index);
                    self.steps.push(InterpreterStep::Load { destination, index, offset });
                }
                IrInstruction::Store { offset, operands } => {
                    let operands = operands.map(|operand| self.get_register(operand));
                    self.steps.push(InterpreterStep::Store { operands, offset });
                }
                IrInstruction::Sample(lookup) => {
                    let ShaderLookup { sampler, lod_source, ref operands } = self.ir.lookups[lookup as usize];
                    let operands = operands.iter().map(|&operand| self.get_register(operand)).collect();
                    let lookup = ShaderLookup { sampler, lod_source, operands };
                    sample_steps[value.index()] = self.steps.len();
                    self.cost += SAMPLE_COST;
                    self.steps.push(InterpreterStep::Sample(Box::new(SampleStep { lookup, destinations: [None; 4] })));
                }
                IrInstruction::Channel(sample, channel) => {
                    if let InterpreterStep::Sample(step) = &mut self.steps[sample_steps[sample.index()]] {
                        step.destinations[usize::from(channel)] = Some(destination);
                    }
                }
                _ => fused.into_iter().for_each(|fused| self.push_operation(destination, &fused)),
            }
        }
    }

    /// Adds a uniform instruction to the prologue, and returns its scalar.
    fn hoist_instruction(&mut self, instruction: IrInstruction) -> u32 {
        match instruction {
            IrInstruction::Constant(bits) => self.prologue.add_constants(&[bits]),
            IrInstruction::Uniform(word) => self.prologue.add_load(word..word + 1),
            IrInstruction::Arithmetic(operation, operands) => {
                self.prologue.add_operation(operation, operands.map(|operand| self.scalars[operand.index()]))
            }
            IrInstruction::Gather { table, offset, index } => {
                let table = self.get_table(table);
                self.prologue.add_gather(self.scalars[index.index()], offset, table)
            }
            _ => unreachable!("{instruction:?} is never uniform"),
        }
    }

    fn get_table(&mut self, index: u32) -> Range<u32> {
        let scalars = self.tables[index as usize].get_or_insert_with(|| {
            let (first, length) = match &self.ir.tables[index as usize] {
                GatherTable::Uniforms(words) => (self.prologue.add_load(words.clone()), words.len()),
                GatherTable::Constants(constants) => (self.prologue.add_constants(constants), constants.len()),
            };
            first..first + length as u32
        });
        scalars.clone()
    }

    /// The register of `value`, or a new one filled with it if it is uniform.
    fn get_register(&mut self, value: ValueId) -> ShaderRegister {
        if self.ir.is_uniform[value.index()] { self.copy_to_temporary(value) } else { to_register(value) }
    }

    fn copy_to_temporary(&mut self, value: ValueId) -> ShaderRegister {
        let temporary = ShaderRegister(self.register_count);
        self.register_count += 1;
        self.push_move(temporary, value);
        temporary
    }

    fn push_move(&mut self, destination: ShaderRegister, source: ValueId) {
        let operands = [source].into_iter().collect();
        self.push_operation(destination, &FusedOperation { operation: Operation::Move, operands });
    }

    /// Selects the kernel with the most scalar operands, and broadcasts the other uniform operands to registers.
    fn push_operation(&mut self, destination: ShaderRegister, fused: &FusedOperation) {
        let (operation, uniform_operands) = (fused.operation, fused.get_pattern(self.ir));
        let patterns = operation.uniform_patterns().iter().copied().filter(|pattern| pattern & !uniform_operands == 0);
        let pattern = patterns.max_by_key(|pattern| pattern.count_ones()).unwrap_or(0);
        let mut operands = [0; 8];
        for (position, &value) in fused.operands.iter().enumerate() {
            let is_scalar = pattern >> position & 1 != 0;
            operands[position] = if is_scalar { self.scalars[value.index()] } else { self.get_register(value).0 };
        }
        self.cost += operation.estimate_cost();
        self.steps.push(InterpreterStep::Compute { operation, pattern, destination, operands });
    }

    /// Adds a jump that is taken when `condition` is false in every lane. Returns its index, for [`Self::patch_jump_target`].
    fn push_jump(&mut self, condition: ValueId) -> usize {
        self.steps.push(if self.ir.is_uniform[condition.index()] {
            InterpreterStep::JumpIfZero { scalar: self.scalars[condition.index()], target: 0 }
        } else {
            InterpreterStep::JumpIfNone { condition: to_register(condition), target: 0 }
        });
        self.steps.len() - 1
    }

    fn patch_jump_target(&mut self, jump: usize) {
        let next_step = self.steps.len();
        if let InterpreterStep::JumpIfZero { target, .. } | InterpreterStep::JumpIfNone { target, .. } =
            &mut self.steps[jump]
        {
            *target = next_step;
        }
    }

    fn push_back_edge(&mut self, start: usize, phis: &[(ShaderRegister, ValueId)], condition: ValueId) {
        let exit = self.push_jump(condition);
        // The moves are simultaneous, so one phi's value is saved before another's move can overwrite it.
        let is_phi = |&&(_, next): &&(_, ValueId)| matches!(self.ir[next], IrInstruction::Phi(_));
        let (swapped, plain): (Vec<_>, Vec<_>) = phis.iter().partition(is_phi);
        let saved: Vec<_> = swapped.iter().map(|&(phi, next)| (phi, self.copy_to_temporary(next))).collect();
        plain.into_iter().for_each(|(phi, next)| self.push_move(phi, next));
        for (destination, source) in saved {
            self.steps.push(InterpreterStep::Compute {
                operation: Operation::Move,
                pattern: 0,
                destination,
                operands: [source.0; 8],
            });
        }
        let cost = ((self.steps.len() - start) as u32).max(MAX_LOOP_INSTRUCTIONS / MAX_LOOP_ITERATIONS);
        self.steps.push(InterpreterStep::Repeat { target: start, cost });
        self.patch_jump_target(exit);
    }
}
