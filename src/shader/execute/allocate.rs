//! Linear-scan register allocation, and the choice of the batch length that keeps the registers in the L1 cache.

use super::{Executable, InterpreterStep, MAX_BATCH_LENGTH, ShaderRegister};

/// The target size of the register file, in vectors: 24 KB.
const TARGET_STORAGE_LENGTH: usize = 384;
/// The register file size, in vectors, above which the batch is too short to amortize instruction dispatch: 512 KB.
const LARGE_STORAGE_LENGTH: usize = 8192;
const MIN_EFFICIENT_BATCH_LENGTH: usize = 12;

impl InterpreterStep {
    /// Calls `visit` with each source register and false, then with each destination register and true.
    fn visit_registers(&mut self, mut visit: impl FnMut(&mut u32, bool)) {
        match self {
            InterpreterStep::Compute { operation, pattern, destination, operands } => {
                for position in (0..operation.operand_count()).filter(|position| *pattern >> position & 1 == 0) {
                    visit(&mut operands[position], false);
                }
                visit(&mut destination.0, true);
            }
            InterpreterStep::Store { operands, .. } => {
                operands.iter_mut().for_each(|operand| visit(&mut operand.0, false))
            }
            InterpreterStep::Gather { destination, index, .. } | InterpreterStep::Load { destination, index, .. } => {
                visit(&mut index.0, false);
                visit(&mut destination.0, true);
            }
            InterpreterStep::Sample(sample) => {
                sample.lookup.operands.iter_mut().for_each(|operand| visit(&mut operand.0, false));
                sample.destinations.iter_mut().flatten().for_each(|destination| visit(&mut destination.0, true));
            }
            InterpreterStep::JumpIfNone { condition, .. } => visit(&mut condition.0, false),
            InterpreterStep::JumpIfZero { .. } | InterpreterStep::Repeat { .. } => {}
        }
    }
}

/// Returns the index of the last step that uses each virtual register. A register that is defined before a loop and
/// used inside it is live until the loop ends.
fn find_last_uses(executable: &mut Executable, virtual_count: usize) -> Vec<usize> {
    let loops = executable.steps.iter().enumerate().filter_map(|(end, step)| match step {
        InterpreterStep::Repeat { target, .. } => Some((*target, end)),
        _ => None,
    });
    let mut pending_loops: Vec<_> = loops.collect();
    pending_loops.sort_by_key(|&(start, end)| (std::cmp::Reverse(start), end));
    // For each register, 1 plus the index of the first step that writes it, or 0 for an input.
    let (mut definitions, mut last_uses) = (vec![usize::MAX; virtual_count], vec![0; virtual_count]);
    executable.inputs.iter().for_each(|(_, register)| definitions[register.0 as usize] = 0);
    let mut open_loops: Vec<(usize, usize)> = Vec::new();
    for (index, step) in executable.steps.iter_mut().enumerate() {
        open_loops.extend(std::iter::from_fn(|| pending_loops.pop_if(|(start, _)| *start == index)));
        step.visit_registers(|&mut register, _| {
            let (definition, last_use) = (&mut definitions[register as usize], &mut last_uses[register as usize]);
            *definition = (index + 1).min(*definition);
            let outermost = open_loops.get(open_loops.partition_point(|&(start, _)| start < *definition));
            *last_use = outermost.map_or(index, |&(_, end)| end).max(*last_use);
        });
        open_loops.pop_if(|(_, end)| *end == index);
    }
    executable.outputs.iter().for_each(|register| last_uses[register.0 as usize] = usize::MAX);
    last_uses
}

struct RegisterAllocator {
    last_uses: Vec<usize>,
    /// The physical register of each virtual register.
    assignments: Vec<Option<u32>>,
    /// For each step, the registers whose live range ends there.
    expiring: Vec<Vec<u32>>,
    /// A stack of free registers. The top one is the most likely to be cached.
    free: Vec<u32>,
    count: u32,
}

impl RegisterAllocator {
    fn assign_register(&mut self, register: &mut u32) {
        let index = *register as usize;
        *register = *self.assignments[index].get_or_insert_with(|| {
            let physical = self.free.pop().unwrap_or(self.count);
            self.count = self.count.max(physical + 1);
            if let Some(expiring) = self.expiring.get_mut(self.last_uses[index]) {
                expiring.push(physical);
            }
            physical
        });
    }
}

pub fn allocate_registers(executable: &mut Executable, virtual_count: usize) {
    let mut allocator = RegisterAllocator {
        last_uses: find_last_uses(executable, virtual_count),
        assignments: vec![None; virtual_count],
        expiring: vec![Vec::new(); executable.steps.len()],
        free: Vec::new(),
        count: 0,
    };
    executable.inputs.iter_mut().for_each(|(_, register)| allocator.assign_register(&mut register.0));
    for (index, step) in executable.steps.iter_mut().enumerate() {
        let works_in_place = !matches!(step, InterpreterStep::Sample(_));
        step.visit_registers(|register, is_written| {
            if is_written && works_in_place {
                allocator.free.append(&mut allocator.expiring[index]);
            }
            allocator.assign_register(register);
        });
        allocator.free.append(&mut allocator.expiring[index]);
    }
    executable.outputs.iter_mut().for_each(|register| allocator.assign_register(&mut register.0));

    let count = ((allocator.count + executable.memory.length) as usize).max(1);
    let efficient_length = (TARGET_STORAGE_LENGTH / count).clamp(MIN_EFFICIENT_BATCH_LENGTH, MAX_BATCH_LENGTH);
    executable.batch_length = efficient_length.min(LARGE_STORAGE_LENGTH / count).max(1);
    // An odd stride keeps registers from lying a multiple of 4 KB apart, where loads wait for unrelated stores.
    let stride = executable.batch_length | 1;
    executable.storage_length = count * stride;
    (executable.memory.first, executable.memory.stride) =
        (ShaderRegister(allocator.count * stride as u32), stride as u32);
    let scale = |register: &mut u32| *register *= stride as u32;
    executable.steps.iter_mut().for_each(|step| step.visit_registers(|register, _| scale(register)));
    let inputs = executable.inputs.iter_mut().map(|(_, register)| register);
    inputs.chain(&mut executable.outputs).for_each(|ShaderRegister(register)| scale(register));
}
