//! Lowers the typed tree of a stage to the IR, by interpreting it over symbolic values.
//!
//! Each scalar of each variable has a *cell* that holds its current IR value. Calls are inlined. A branch on a constant
//! lowers one side, and a loop is unrolled while its condition is constant. Any other branch lowers both sides, and
//! merges the modified cells with `Select`. Specialization treats selected uniforms as constants.

mod branch;
mod builtin;
mod expression;
mod reference;
mod statement;
mod trigonometry;

use super::layout::WordKind;
use super::link::{GlobalLocation, LinkedStage};
use super::tree::{ConstantValue, ExpressionId, TranslationUnit, Variable};
use super::{CompileResult, create_link_error};
use crate::shader::interface::{ShaderStage, result_slot, varying_slot};
use crate::shader::ir::{IrBuilder, ShaderIr, ValueId};
use crate::shader::limits::{MAX_INLINED_SIZE, MAX_IR_LENGTH, MAX_TREE_DEPTH};
use branch::OpenBranch;
use foldhash::HashMap;
use reference::VariableReference;
use statement::CallFrame;
use std::collections::BTreeSet;

/// The cell that is true where the fragment is discarded.
const DISCARDED_CELL: usize = 0;

/// The maximum size of a dynamically indexed variable that is stored in cells, where an access costs one `Select` per
/// scalar.
const MAX_INDEXED_CELL_COUNT: usize = 128;

/// The storage class of a variable, and the position of its first scalar.
#[derive(Clone, Copy)]
enum VariableLocation {
    Cells(usize),
    Memory(usize),
    Uniforms(usize),
}

struct Lowerer<'a> {
    builder: IrBuilder,
    stage: &'a LinkedStage,
    /// The unit of the current function, and its index in the stage.
    unit: &'a TranslationUnit,
    unit_index: usize,
    /// The uniforms to treat as constants.
    known_words: &'a HashMap<u32, u32>,
    /// The uniform words that are candidates for specialization.
    control_words: BTreeSet<u32>,
    /// A stack: the globals, then the frames of the calls.
    cells: Vec<ValueId>,
    /// The location of each global variable of the stage.
    global_locations: Vec<VariableLocation>,
    /// For each cell of a global variable, whether any code assigns to it.
    is_cell_written: Vec<bool>,
    /// The location of each local variable of each unit. Recursion is illegal, so one per variable suffices.
    local_locations: HashMap<(usize, usize), VariableLocation>,
    frame: CallFrame,
    branches: Vec<OpenBranch>,
    /// The cells written in the open branches, with their previous values.
    journal: Vec<(usize, ValueId)>,
    /// The mask of the lanes that reach this point and whose results matter.
    path_mask: ValueId,
    work: usize,
    depth: usize,
}

impl<'a> Lowerer<'a> {
    fn new(
        stage: &'a LinkedStage,
        unit: &'a TranslationUnit,
        known_words: &'a HashMap<u32, u32>,
        is_optimizing: bool,
    ) -> Self {
        Self {
            builder: IrBuilder::new(is_optimizing),
            stage,
            unit,
            unit_index: 0,
            known_words,
            control_words: BTreeSet::new(),
            cells: vec![ValueId::FALSE],
            global_locations: Vec::new(),
            is_cell_written: Vec::new(),
            local_locations: HashMap::default(),
            frame: CallFrame::default(),
            branches: Vec::new(),
            journal: Vec::new(),
            path_mask: ValueId::TRUE,
            work: 0,
            depth: 0,
        }
    }

    fn add_work(&mut self, amount: usize) -> CompileResult<()> {
        self.work = self.work.saturating_add(amount);
        if self.work > MAX_INLINED_SIZE || self.builder.instruction_count() > MAX_IR_LENGTH {
            return create_link_error(format_args!(
                "the {} shader is too large after inlining: the limits are {MAX_IR_LENGTH} scalar instructions and \
                 {MAX_INLINED_SIZE} steps to make them",
                self.unit.stage.name()
            ));
        }
        Ok(())
    }

    fn lower_nested<T>(&mut self, lower: impl FnOnce(&mut Self) -> CompileResult<T>) -> CompileResult<T> {
        self.add_work(1)?;
        if self.depth > 2 * MAX_TREE_DEPTH {
            return create_link_error(format_args!(
                "calls and expressions nest more than {MAX_TREE_DEPTH} deep after inlining"
            ));
        }
        self.depth += 1;
        let result = lower(self);
        self.depth -= 1;
        result
    }

    /// Returns the first of the new cells.
    fn push_cells(&mut self, values: impl ExactSizeIterator<Item = ValueId>) -> CompileResult<usize> {
        self.add_work(values.len())?;
        let first = self.cells.len();
        self.cells.extend(values);
        Ok(first)
    }

    fn push_zeros(&mut self, count: usize) -> CompileResult<usize> {
        self.push_cells(std::iter::repeat_n(ValueId::ZERO, count))
    }

    /// Allocates zero-initialized storage for `variable`.
    fn allocate_variable(&mut self, variable: &Variable) -> CompileResult<VariableLocation> {
        let size = variable.get_sized_type().scalar_count();
        if variable.has_dynamic_index && size > MAX_INDEXED_CELL_COUNT {
            self.add_work(16 * size)?;
            return Ok(VariableLocation::Memory(self.builder.allocate_memory(size)));
        }
        self.push_zeros(size).map(VariableLocation::Cells)
    }

    /// Records the integer and boolean uniforms whose specialization would make `value`, a condition or an index,
    /// constant.
    fn record_control_uniforms(&mut self, value: ValueId) {
        if self.builder.is_uniform(value) {
            let is_discrete = |&word: &u32| self.stage.word_kinds[word as usize] != WordKind::Float;
            self.control_words.extend(self.builder.find_uniform_sources(value).into_iter().filter(is_discrete));
        }
    }

    fn create_globals(&mut self) -> CompileResult<()> {
        let stage = self.stage;
        for global in &stage.globals {
            let location = match &global.location {
                GlobalLocation::Unused => VariableLocation::Uniforms(0),
                GlobalLocation::Uniform(word) => VariableLocation::Uniforms(*word),
                GlobalLocation::Private => self.allocate_variable(&global.variable)?,
                GlobalLocation::Output(_) => {
                    VariableLocation::Cells(self.push_zeros(global.variable.value_type.scalar_count())?)
                }
                GlobalLocation::Input(scalars) => {
                    let values: Vec<_> = scalars.iter().map(|&scalar| self.builder.emit_input(scalar)).collect();
                    VariableLocation::Cells(self.push_cells(values.into_iter())?)
                }
            };
            self.global_locations.push(location);
        }
        self.is_cell_written.resize(self.cells.len(), false);
        // Constant initializers come first, as another object's initializer may read their variables.
        for is_constant in [true, false] {
            let globals = stage.globals.iter().enumerate();
            for (index, global) in globals.filter(|(_, global)| matches!(global.location, GlobalLocation::Private)) {
                let unit = &*stage.units[global.initializer_unit];
                let initializer =
                    global.variable.initializer.filter(|&value| unit.expressions[value].is_constant == is_constant);
                if let Some(initializer) = initializer {
                    (self.unit, self.unit_index) = (unit, global.initializer_unit);
                    let values = self.lower_expression(initializer)?;
                    self.write_reference(
                        &VariableReference::from_location(self.global_locations[index], values.len()),
                        &values,
                    )?;
                }
            }
        }
        Ok(())
    }

    fn collect_outputs(&self) -> Vec<Option<ValueId>> {
        let mut outputs = vec![None; 4 * varying_slot::COUNT.max(result_slot::COUNT)];
        for (global, &location) in self.stage.globals.iter().zip(&self.global_locations) {
            if let (&GlobalLocation::Output(first_scalar), VariableLocation::Cells(first_cell)) =
                (&global.location, location)
            {
                let cells = first_cell..first_cell + global.variable.value_type.scalar_count();
                for (output, cell) in outputs[first_scalar..].iter_mut().zip(cells) {
                    *output = self.is_cell_written[cell].then_some(self.cells[cell]);
                }
            }
        }
        if self.cells[DISCARDED_CELL] != ValueId::FALSE {
            outputs[4 * result_slot::DISCARD] = Some(self.cells[DISCARDED_CELL]);
        }
        outputs
    }
}

/// Returns the IR, and the uniform words that are candidates for specialization.
pub fn lower_stage(
    stage: &LinkedStage,
    known_words: &HashMap<u32, u32>,
    is_optimizing: bool,
) -> CompileResult<(ShaderIr, Vec<u32>)> {
    let mut lowerer = Lowerer::new(stage, &stage.units[0], known_words, is_optimizing);
    if lowerer.unit.stage == ShaderStage::Fragment {
        lowerer.path_mask = lowerer.builder.emit_input(4 * varying_slot::LIVE);
    }
    lowerer.create_globals()?;
    lowerer.inline_function(stage.main, &mut [])?;
    let outputs = lowerer.collect_outputs();
    Ok((lowerer.builder.finish(outputs), lowerer.control_words.into_iter().collect()))
}

/// Returns the value of a constant expression, and the cost of evaluating it.
pub fn evaluate_constant(unit: &TranslationUnit, expression: ExpressionId) -> CompileResult<(ConstantValue, usize)> {
    let (stage, known_words) = (LinkedStage::default(), HashMap::default());
    let mut lowerer = Lowerer::new(&stage, unit, &known_words, true);
    let values = lowerer.lower_expression(expression)?;
    Ok((values.iter().map(|&value| lowerer.builder.get_bits(value).unwrap_or(0)).collect(), lowerer.work))
}
