//! Converts branches to `Select`.

use super::{CompileResult, Lowerer};
use crate::shader::ir::{Operation, ValueId};
use std::collections::BTreeMap;

pub struct OpenBranch {
    condition: ValueId,
    outer_path_mask: ValueId,
    journal_start: usize,
    /// Cells from this index on belong to variables that are local to the branch.
    cell_count: usize,
}

/// The final value of each cell that a branch wrote.
type CellChanges = BTreeMap<usize, ValueId>;

impl Lowerer<'_> {
    pub(super) fn set_cell(&mut self, cell: usize, value: ValueId) {
        let previous = std::mem::replace(&mut self.cells[cell], value);
        if previous != value && self.branches.last().is_some_and(|branch| cell < branch.cell_count) {
            self.journal.push((cell, previous));
        }
    }

    /// The value of a condition, if it is a constant.
    pub(super) fn get_known_condition(&self, condition: ValueId) -> Option<bool> {
        self.builder.get_bits(condition).filter(|_| self.builder.is_optimizing()).map(|bits| bits != 0)
    }

    pub(super) fn open_branch(&mut self, condition: ValueId) {
        let (journal_start, cell_count) = (self.journal.len(), self.cells.len());
        self.branches.push(OpenBranch { condition, outer_path_mask: self.path_mask, journal_start, cell_count });
        self.path_mask = self.builder.emit(Operation::And, [self.path_mask, condition]);
        self.builder.begin_if(condition);
    }

    /// Ends the innermost branch, and restores the cells. Returns its condition and its changes.
    fn undo_branch(&mut self) -> (ValueId, CellChanges) {
        let mut changes = CellChanges::new();
        let Some(branch) = self.branches.pop() else { return (ValueId::FALSE, changes) };
        for (cell, previous) in self.journal.drain(branch.journal_start..).rev() {
            changes.entry(cell).or_insert(std::mem::replace(&mut self.cells[cell], previous));
        }
        self.builder.end_if();
        self.path_mask = branch.outer_path_mask;
        (branch.condition, changes)
    }

    fn merge_changes(
        &mut self,
        condition: ValueId,
        if_true: &CellChanges,
        if_false: &CellChanges,
    ) -> CompileResult<()> {
        self.add_work(if_true.len() + if_false.len())?;
        for &cell in if_true.keys().chain(if_false.keys().filter(|cell| !if_true.contains_key(cell))) {
            let [a, b] = [if_true, if_false].map(|changes| changes.get(&cell).copied().unwrap_or(self.cells[cell]));
            let merged = self.builder.emit(Operation::Select, [condition, a, b]);
            self.set_cell(cell, merged);
        }
        Ok(())
    }

    /// Closes branches, which must have no `else` side, until `depth` remain open.
    pub(super) fn close_branches(&mut self, depth: usize) -> CompileResult<()> {
        while self.branches.len() > depth {
            let (condition, changes) = self.undo_branch();
            self.merge_changes(condition, &changes, &CellChanges::new())?;
        }
        Ok(())
    }

    /// Calls `lower_side` with true and with false, unless `condition` is constant, and merges what they return.
    pub(super) fn lower_branch(
        &mut self,
        condition: ValueId,
        mut lower_side: impl FnMut(&mut Self, bool) -> CompileResult<Vec<ValueId>>,
    ) -> CompileResult<Vec<ValueId>> {
        if let Some(side) = self.get_known_condition(condition) {
            return lower_side(self, side);
        }
        self.record_control_uniforms(condition);
        self.open_branch(condition);
        let true_values = lower_side(self, true)?;
        let (_, true_changes) = self.undo_branch();
        let inverse = self.builder.emit_not(condition);
        self.open_branch(inverse);
        let false_values = lower_side(self, false)?;
        let (_, false_changes) = self.undo_branch();
        self.merge_changes(condition, &true_changes, &false_changes)?;
        let pairs = true_values.into_iter().zip(false_values);
        Ok(pairs.map(|(a, b)| self.builder.emit(Operation::Select, [condition, a, b])).collect())
    }
}
