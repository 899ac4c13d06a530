//! Programmable stages: two front ends, one intermediate representation, and a SIMD interpreter for it.
//!
//! `docs/shaders.md` describes each compilation phase.

pub mod arb;
mod compiled;
pub mod execute;
pub mod glsl;
pub mod interface;
pub mod ir;
pub mod limits;
pub mod modulation;
pub mod state;
#[cfg(test)]
mod tests;

pub use compiled::{CompiledShader, ShaderVariant};
