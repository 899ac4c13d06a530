//! The command classes, which differ in how they treat `glBegin`, the pending vertex batch and display lists.

use super::Context;
use super::error::{GlError, GlResult, ensure};
use super::list::{ListCommand, StateAssignment};

impl Context {
    /// Class `listed`: a command that display lists compile. It owns its arguments, and validates them at each
    /// execution.
    #[inline]
    pub fn compile_or_execute(&mut self, command: impl ListCommand) -> GlResult {
        self.compile_or_execute_per_vertex(move |gl| gl.execute_after_flush(&command))
    }

    /// Handles a listed command that is also legal between `glBegin` and `glEnd`.
    #[inline]
    pub fn compile_or_execute_per_vertex(&mut self, command: impl ListCommand) -> GlResult {
        if self.is_compiling() { self.compile_command(Box::new(command), None) } else { command(self) }
    }

    /// Class `setter`: a listed command that only assigns state. It does not submit the vertex batch, and display lists
    /// omit redundant calls.
    #[inline]
    pub fn compile_or_execute_setter(
        &mut self,
        assignment: impl FnOnce() -> StateAssignment,
        command: impl ListCommand,
    ) -> GlResult {
        let command = move |gl: &mut Self| gl.execute_immediately(&command);
        if self.is_compiling() { self.compile_command(Box::new(command), Some(assignment())) } else { command(self) }
    }

    /// Class `direct`: submits the vertex batch and executes `command`, even while a list is being compiled.
    #[inline]
    pub fn execute_after_flush<R>(&mut self, command: impl FnOnce(&mut Self) -> GlResult<R>) -> GlResult<R> {
        self.ensure_outside_begin_end()?;
        self.submit_batch();
        command(self)
    }

    /// Class `query`: like `direct`, for a command that is independent of the vertex batch and so does not submit it.
    #[inline]
    pub fn execute_immediately<R>(&mut self, command: impl FnOnce(&mut Self) -> GlResult<R>) -> GlResult<R> {
        self.ensure_outside_begin_end()?;
        command(self)
    }

    /// Handles a listed command whose arguments are invalid. A display list raises `error` when it is executed.
    #[cold]
    pub fn raise_or_compile_error(&mut self, error: GlError) -> GlResult {
        self.compile_or_execute_per_vertex(move |_| Err(error.clone()))
    }

    #[inline(always)]
    pub(super) fn ensure_outside_begin_end(&self) -> GlResult {
        ensure!(
            !self.recorder.is_inside_block(),
            InvalidOperation,
            "the command is not allowed between glBegin and glEnd"
        )
    }
}
