//! Lowers statements, loops and calls.
//!
//! A jump sets flags, which are ordinary cells. The code after a divergent jump is lowered in a branch for the
//! remaining lanes: a *guard*.

use super::reference::VariableReference;
use super::{CompileResult, DISCARDED_CELL, Lowerer, VariableLocation};
use crate::shader::glsl::link::FunctionReference;
use crate::shader::glsl::tree::{
    ExpressionId, ExpressionKind, LoopStatement, Statement, StatementId, VariableAccess, VariableId,
};
use crate::shader::ir::{Operation, ValueId};
use crate::shader::limits::MAX_INLINED_SIZE;
use std::collections::BTreeSet;

const MAX_UNROLLED_ITERATIONS: usize = 256;
/// The maximum instruction count of one unrolled loop, and the shader length above which unrolling is disabled.
const MAX_UNROLLED_LOOP_LENGTH: usize = 8192;
const MAX_UNROLLED_SHADER_LENGTH: usize = 32768;
/// The limit on open guards in an unrolled loop, because each extends the live ranges of earlier values.
const MAX_UNROLLED_GUARDS: usize = 8;

/// The cells of the current call.
#[derive(Clone, Copy, Default)]
pub struct CallFrame {
    /// The flags, one for each [`JumpScope`]. The result follows them.
    first_cell: usize,
    result_size: usize,
}

/// The scope that a jump exits. Exiting a later variant also exits the earlier ones.
#[derive(Clone, Copy)]
enum JumpScope {
    Iteration,
    Loop,
    Function,
}

const FLAG_COUNT: usize = 3;

impl Lowerer<'_> {
    fn get_flag(&self, scope: JumpScope) -> ValueId {
        self.cells[self.frame.first_cell + scope as usize]
    }

    /// Sets the flags up to that of `scope`.
    fn set_flags(&mut self, scope: JumpScope, value: ValueId) {
        (0..=scope as usize).for_each(|flag| self.set_cell(self.frame.first_cell + flag, value));
    }

    /// Restricts subsequent code to the lanes that have not exited `scope`. Returns false if no lane remains.
    fn open_guard(&mut self, scope: JumpScope) -> bool {
        let has_left = self.get_flag(scope);
        if has_left != ValueId::TRUE && has_left != ValueId::FALSE {
            let remains = self.builder.emit_not(has_left);
            self.open_branch(remains);
        }
        if has_left != ValueId::TRUE {
            self.set_flags(JumpScope::Function, ValueId::FALSE);
        }
        has_left != ValueId::TRUE
    }

    /// Takes the parameters' initial values from `arguments`, and leaves their final values there.
    pub(super) fn inline_function(
        &mut self,
        callee: FunctionReference,
        arguments: &mut [Vec<ValueId>],
    ) -> CompileResult<Vec<ValueId>> {
        let (unit, caller) = (&*self.stage.units[callee.unit], (self.unit, self.unit_index, self.frame));
        let function = &unit.functions[callee.function];
        let Some(definition) = &function.definition else { return Ok(Vec::new()) };
        let result_size = function.return_type.scalar_count();
        let first_cell = self.push_zeros(FLAG_COUNT + result_size)?;
        (self.unit, self.unit_index, self.frame) = (unit, callee.unit, CallFrame { first_cell, result_size });
        for (&parameter, values) in definition.parameters.iter().zip(&*arguments) {
            let first = self.push_cells(values.iter().copied())?;
            self.local_locations.insert((callee.unit, parameter), VariableLocation::Cells(first));
        }
        self.lower_statement(definition.body)?;
        let mut outputs = self.cells.split_off(first_cell).into_iter().skip(FLAG_COUNT);
        let result = outputs.by_ref().take(result_size).collect();
        arguments.iter_mut().flatten().zip(outputs).for_each(|(argument, value)| *argument = value);
        (self.unit, self.unit_index, self.frame) = caller;
        Ok(result)
    }

    fn lower_statement(&mut self, id: StatementId) -> CompileResult<()> {
        let unit = self.unit;
        self.lower_nested(|lowerer| {
            match &unit.statements[id] {
                Statement::Expression(expression) => drop(lowerer.lower_expression(*expression)?),
                &Statement::Declare(variable, initializer) => lowerer.lower_declaration(variable, initializer)?,
                Statement::Block(statements) => lowerer.lower_block(statements)?,
                Statement::If { condition, branches } => {
                    let condition = lowerer.lower_expression(*condition)?[0];
                    lowerer.lower_branch(condition, |lowerer, side| {
                        branches[usize::from(!side)].map(|branch| lowerer.lower_statement(branch)).transpose()?;
                        Ok(Vec::new())
                    })?;
                }
                Statement::Loop(statement) => lowerer.lower_loop(statement)?,
                Statement::Return(value) => {
                    let values = value.map(|value| lowerer.lower_expression(value)).transpose()?;
                    for (cell, value) in (lowerer.frame.first_cell + FLAG_COUNT..).zip(values.unwrap_or_default()) {
                        lowerer.set_cell(cell, value);
                    }
                    lowerer.set_flags(JumpScope::Function, ValueId::TRUE);
                }
                Statement::Break => lowerer.set_flags(JumpScope::Loop, ValueId::TRUE),
                Statement::Continue => lowerer.set_flags(JumpScope::Iteration, ValueId::TRUE),
                // A discarded lane continues executing, so that its neighbors' derivatives stay valid.
                Statement::Discard => lowerer.set_cell(DISCARDED_CELL, ValueId::TRUE),
            }
            Ok(())
        })
    }

    fn lower_declaration(&mut self, variable: VariableId, initializer: Option<ExpressionId>) -> CompileResult<()> {
        let values = initializer.map(|value| self.lower_expression(value)).transpose()?.unwrap_or_default();
        let location = match self.local_locations.get(&(self.unit_index, variable)) {
            Some(&location @ VariableLocation::Memory(_)) => location,
            _ => self.allocate_variable(&self.unit.variables[variable])?,
        };
        self.local_locations.insert((self.unit_index, variable), location);
        self.write_reference(&VariableReference::from_location(location, values.len()), &values)
    }

    fn lower_block(&mut self, statements: &[StatementId]) -> CompileResult<()> {
        let (branch_depth, cell_count) = (self.branches.len(), self.cells.len());
        for &statement in statements {
            if !self.open_guard(JumpScope::Iteration) {
                break;
            }
            self.lower_statement(statement)?;
        }
        self.close_branches(branch_depth)?;
        self.cells.truncate(cell_count);
        Ok(())
    }

    /// Makes the lanes that fail the loop's condition leave it. Returns whether the condition is constant.
    fn test_loop_condition(&mut self, statement: &LoopStatement) -> CompileResult<bool> {
        let Some(condition) = statement.condition else { return Ok(false) };
        let value = self.lower_expression(condition)?[0];
        self.record_control_uniforms(value);
        let has_failed = self.builder.emit_not(value);
        self.set_flags(JumpScope::Loop, has_failed);
        let is_literal = matches!(self.unit.expressions[condition].kind, ExpressionKind::Constant(_));
        Ok(!is_literal && self.get_known_condition(value).is_some())
    }

    /// Lowers the body, the step and the condition, and leaves its guards open. Returns whether the condition is constant.
    fn lower_iteration(&mut self, statement: &LoopStatement) -> CompileResult<bool> {
        if self.open_guard(JumpScope::Loop) {
            self.lower_statement(statement.body)?;
        }
        if !self.open_guard(JumpScope::Loop) {
            return Ok(false);
        }
        statement.step.map(|step| self.lower_expression(step)).transpose()?;
        self.test_loop_condition(statement)
    }

    fn lower_loop(&mut self, statement: &LoopStatement) -> CompileResult<()> {
        let branch_depth = self.branches.len();
        let max_length = (self.builder.instruction_count() + MAX_UNROLLED_LOOP_LENGTH).min(MAX_UNROLLED_SHADER_LENGTH);
        let mut is_condition_constant =
            if statement.tests_first { self.test_loop_condition(statement)? } else { self.builder.is_optimizing() };
        for iteration in 0.. {
            if self.get_flag(JumpScope::Loop) == ValueId::TRUE {
                break;
            }
            let is_small = iteration < MAX_UNROLLED_ITERATIONS
                && self.builder.instruction_count() < max_length
                && self.branches.len() < branch_depth + MAX_UNROLLED_GUARDS
                && self.work < MAX_INLINED_SIZE / 8;
            if !(is_condition_constant && is_small) {
                self.lower_rolled_loop(statement)?;
                break;
            }
            is_condition_constant = self.lower_iteration(statement)?;
        }
        self.close_branches(branch_depth)?;
        self.set_flags(JumpScope::Loop, self.get_flag(JumpScope::Function));
        Ok(())
    }

    fn lower_rolled_loop(&mut self, statement: &LoopStatement) -> CompileResult<()> {
        let cells = self.find_written_cells(statement)?;
        let get_values = |lowerer: &Self| cells.iter().map(|&cell| lowerer.cells[cell]).collect::<Vec<_>>();
        let phis = self.builder.begin_loop(&get_values(self));
        cells.iter().zip(&phis).for_each(|(&cell, &phi)| self.set_cell(cell, phi));
        let (branch_depth, path_mask) = (self.branches.len(), self.path_mask);
        self.lower_iteration(statement)?;
        self.close_branches(branch_depth)?;
        let has_ended = self.builder.emit(Operation::Or, [self.get_flag(JumpScope::Loop), self.cells[DISCARDED_CELL]]);
        let remains = self.builder.emit_not(has_ended);
        let continues = self.builder.emit(Operation::And, [remains, path_mask]);
        self.builder.end_loop(&phis, &get_values(self), continues);
        Ok(())
    }

    /// Returns the cells declared outside the loop that the loop may write.
    fn find_written_cells(&mut self, statement: &LoopStatement) -> CompileResult<Vec<usize>> {
        let (stage, unit) = (self.stage, self.unit);
        let (mut globals, mut locals) = (BTreeSet::new(), BTreeSet::new());
        let (mut has_call, mut has_return, mut has_discard) = (false, false, false);
        for &access in &unit.accesses[statement.accesses.clone()] {
            match access {
                VariableAccess::Write(variable) => match stage.global_indices[self.unit_index][variable] {
                    Some(global) => drop(globals.insert(global)),
                    None if variable < statement.first_variable => drop(locals.insert(variable)),
                    None => {}
                },
                VariableAccess::Call(_) => has_call = true,
                VariableAccess::Return => has_return = true,
                VariableAccess::Discard => has_discard = true,
                VariableAccess::Read(_) => {}
            }
        }
        globals.extend(stage.globals_written_by_callees.iter().filter(|_| has_call));
        let mut ranges = vec![(self.frame.first_cell, JumpScope::Function as usize)];
        if has_return {
            ranges[0].1 = FLAG_COUNT + self.frame.result_size;
        }
        if has_discard || has_call && stage.discards_in_callee {
            ranges.push((DISCARDED_CELL, 1));
        }
        let globals =
            globals.into_iter().map(|global| (self.global_locations[global], &stage.globals[global].variable));
        let locals =
            locals.into_iter().map(|local| (self.local_locations[&(self.unit_index, local)], &unit.variables[local]));
        for (location, variable) in globals.chain(locals) {
            if let VariableLocation::Cells(first) = location {
                ranges.push((first, variable.get_sized_type().scalar_count()));
            }
        }
        self.add_work(statement.accesses.len() + ranges.iter().map(|(_, size)| size).sum::<usize>())?;
        Ok(ranges.into_iter().flat_map(|(first, size)| first..first + size).collect())
    }
}
