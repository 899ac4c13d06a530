//! The front end for GLSL 1.10 and 1.20.
//!
//! [`compile_shader`] preprocesses, parses and type-checks one shader object into a typed tree. [`link_program`]
//! joins the objects of each stage, lays out uniforms, attributes and varyings, and lowers each stage to the IR.

mod builtin_functions;
mod builtin_variables;
mod condition;
mod layout;
mod lexer;
mod link;
mod lower;
mod macros;
mod parse;
mod preprocess;
mod tree;
mod types;

pub use layout::{ActiveAttribute, ActiveUniform, LinkedProgram};
pub use link::LinkedStage;
pub use tree::TranslationUnit;
pub use types::{BaseType, GlslType, NumericType};

use super::interface::ShaderStage;
use super::limits::MAX_SOURCE_LENGTH;
use crate::sys::FloatMode;
use std::collections::HashMap;
use std::sync::Arc;

/// The stack size for the deepest syntax tree within the limits. Only touched pages become resident.
const COMPILER_STACK_SIZE: usize = 32 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct SourceLocation {
    source: u32,
    line: u32,
}

/// A result whose error is the text of an info log.
type CompileResult<T> = Result<T, String>;

impl SourceLocation {
    fn create_error<T>(self, message: impl std::fmt::Display) -> CompileResult<T> {
        Err(format!("{}:{}: error: {message}\n", self.source, self.line))
    }
}

fn create_link_error<T>(message: impl std::fmt::Display) -> CompileResult<T> {
    Err(format!("error: {message}\n"))
}

/// The parser and the lowering recurse, and the caller's stack may be small.
fn run_with_large_stack<T>(task: impl FnOnce() -> CompileResult<T>) -> CompileResult<T> {
    let _float_mode = FloatMode::standard();
    match corosensei::stack::DefaultStack::new(COMPILER_STACK_SIZE) {
        Ok(stack) => corosensei::on_stack(stack, task),
        Err(error) => create_link_error(format_args!("cannot allocate the compiler's stack: {error}")),
    }
}

/// Returns the info log if `source` is not a valid shader.
pub fn compile_shader(stage: ShaderStage, source: &[u8]) -> Result<TranslationUnit, String> {
    if source.len() > MAX_SOURCE_LENGTH {
        let message = format!("the source has {} bytes, and the limit is {MAX_SOURCE_LENGTH}", source.len());
        return SourceLocation::default().create_error(message);
    }
    run_with_large_stack(|| parse::parse_unit(stage, preprocess::preprocess(source)?))
}

/// Links `units`, or returns the info log on failure. `attribute_bindings` come from `glBindAttribLocation`.
pub fn link_program(
    units: &[Arc<TranslationUnit>],
    attribute_bindings: &HashMap<String, usize>,
) -> Result<LinkedProgram, String> {
    run_with_large_stack(|| layout::link_stages(units, attribute_bindings, true))
}

/// Like [`link_program`], without any optimization.
#[cfg(test)]
pub(super) fn link_unoptimized(units: &[Arc<TranslationUnit>]) -> Result<LinkedProgram, String> {
    run_with_large_stack(|| layout::link_stages(units, &HashMap::new(), false))
}
