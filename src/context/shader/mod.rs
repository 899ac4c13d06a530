//! Programmable stages: GLSL shaders and programs (sections 2.15 and 3.11), and the assembly programs of
//! ARB_vertex_program and ARB_fragment_program.

mod assembly;
mod lower;
mod object;
mod program;
mod query;
mod state_vector;
mod uniform;

pub use assembly::AssemblyObject;
pub use object::GlslObject;

use super::Context;
use super::enums::*;
use super::value::StateValue;
use crate::shader::limits::*;

#[derive(Default)]
pub struct ShaderState {
    current_program: Option<program::CurrentProgram>,
    assembly: assembly::AssemblyState,
    /// The snapshot's shader for each stage.
    active: [Option<lower::ActiveShader>; 2],
}

impl Context {
    pub(super) fn query_shader_state(&self, name: GLenum) -> Option<StateValue> {
        Some(match name {
            GL_CURRENT_PROGRAM => self.get_current_program_name().into(),
            GL_PROGRAM_ERROR_POSITION_ARB => self.shaders.assembly.error_position.into(),
            GL_MAX_VERTEX_ATTRIBS => MAX_VERTEX_ATTRIBS.into(),
            GL_MAX_VARYING_FLOATS => MAX_VARYING_FLOATS.into(),
            GL_MAX_VERTEX_UNIFORM_COMPONENTS | GL_MAX_FRAGMENT_UNIFORM_COMPONENTS => MAX_UNIFORM_COMPONENTS.into(),
            GL_MAX_TEXTURE_COORDS => MAX_TEXTURE_COORDS.into(),
            GL_MAX_TEXTURE_IMAGE_UNITS | GL_MAX_VERTEX_TEXTURE_IMAGE_UNITS => MAX_TEXTURE_IMAGE_UNITS.into(),
            GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS => MAX_COMBINED_TEXTURE_IMAGE_UNITS.into(),
            _ => return None,
        })
    }
}
