//! Queries of shader and program objects (section 6.1.14).

use super::object::{GlslObject, GlslObjectKind};
use crate::context::Context;
use crate::context::client_memory::{ClientMemory, write_optional, write_string};
use crate::context::enums::*;
use crate::context::error::{GlError, GlResult, ensure_enum, ensure_non_negative, gl_error};
use crate::context::value::StateValue;
use crate::shader::glsl::{GlslType, LinkedProgram, NumericType};
use crate::shader::interface::{SamplerTarget, SamplerType};

fn get_type_constant(value_type: &GlslType) -> GLenum {
    const VECTORS: [[GLenum; 4]; 3] = [
        [GL_BOOL, GL_BOOL_VEC2, GL_BOOL_VEC3, GL_BOOL_VEC4],
        [GL_INT, GL_INT_VEC2, GL_INT_VEC3, GL_INT_VEC4],
        [GL_FLOAT, GL_FLOAT_VEC2, GL_FLOAT_VEC3, GL_FLOAT_VEC4],
    ];
    const MATRICES: [[GLenum; 3]; 3] = [
        [GL_FLOAT_MAT2, GL_FLOAT_MAT2x3, GL_FLOAT_MAT2x4],
        [GL_FLOAT_MAT3x2, GL_FLOAT_MAT3, GL_FLOAT_MAT3x4],
        [GL_FLOAT_MAT4x2, GL_FLOAT_MAT4x3, GL_FLOAT_MAT4],
    ];
    match *value_type {
        GlslType::Numeric(NumericType { scalar, rows, columns: 1 }) => VECTORS[scalar as usize][rows - 1],
        GlslType::Numeric(NumericType { rows, columns, .. }) => MATRICES[columns - 2][rows - 2],
        GlslType::Sampler(SamplerType { target, is_shadow }) => match target {
            SamplerTarget::D1 => [GL_SAMPLER_1D, GL_SAMPLER_1D_SHADOW][usize::from(is_shadow)],
            SamplerTarget::D2 => [GL_SAMPLER_2D, GL_SAMPLER_2D_SHADOW][usize::from(is_shadow)],
            SamplerTarget::Rectangle => [GL_SAMPLER_2D_RECT, GL_SAMPLER_2D_RECT_SHADOW][usize::from(is_shadow)],
            SamplerTarget::D3 => GL_SAMPLER_3D,
            SamplerTarget::Cube => GL_SAMPLER_CUBE,
        },
        _ => GL_NONE,
    }
}

/// The name, the array length and the type of an active uniform or attribute.
fn describe_variable(program: &LinkedProgram, is_uniform: bool, index: usize) -> Option<(String, usize, GLenum)> {
    if is_uniform {
        let uniform = program.uniforms.get(index)?;
        let name = uniform.name.clone() + if uniform.array_length.is_some() { "[0]" } else { "" };
        Some((name, uniform.array_length.unwrap_or(1), get_type_constant(&uniform.element_type)))
    } else {
        program
            .attributes
            .get(index)
            .map(|attribute| (attribute.name.clone(), 1, get_type_constant(&attribute.value_type)))
    }
}

fn query_object(object: &GlslObject, name: GLenum) -> Option<StateValue> {
    let get_terminated_length = |length: usize| length + usize::from(length != 0);
    Some(match (name, &object.kind) {
        (GL_DELETE_STATUS, _) => object.is_deleted.into(),
        (GL_INFO_LOG_LENGTH, _) => get_terminated_length(object.info_log.len()).into(),
        (GL_SHADER_TYPE, GlslObjectKind::Shader(shader)) => shader.stage.into(),
        (GL_COMPILE_STATUS, GlslObjectKind::Shader(shader)) => shader.unit.is_some().into(),
        (GL_SHADER_SOURCE_LENGTH, GlslObjectKind::Shader(shader)) => {
            shader.source.as_ref().map_or(0, |source| source.len() + 1).into()
        }
        (GL_LINK_STATUS, GlslObjectKind::Program(program)) => program.link.is_some().into(),
        (GL_VALIDATE_STATUS, GlslObjectKind::Program(program)) => program.is_validated.into(),
        (GL_ATTACHED_SHADERS, GlslObjectKind::Program(program)) => program.shaders.len().into(),
        (_, GlslObjectKind::Program(program)) => {
            let is_uniform = matches!(name, GL_ACTIVE_UNIFORMS | GL_ACTIVE_UNIFORM_MAX_LENGTH);
            let variables =
                (0..).map_while(|index| describe_variable(&program.link.as_ref()?.program, is_uniform, index));
            match name {
                GL_ACTIVE_UNIFORMS | GL_ACTIVE_ATTRIBUTES => variables.count().into(),
                GL_ACTIVE_UNIFORM_MAX_LENGTH | GL_ACTIVE_ATTRIBUTE_MAX_LENGTH => {
                    variables.map(|(name, ..)| name.len() + 1).max().unwrap_or(0).into()
                }
                _ => return None,
            }
        }
        _ => return None,
    })
}

impl Context {
    /// `object_type` is `GL_SHADER`, `GL_PROGRAM`, or `GL_NONE` for either.
    pub fn get_glsl_object_parameter(&self, object: GLuint, object_type: GLenum, name: GLenum) -> GlResult<StateValue> {
        let mut objects = self.shared.glsl_objects.lock();
        let object = objects.find_object_of_type(object, object_type)?;
        if (name, object_type) == (GL_OBJECT_TYPE_ARB, GL_NONE) {
            return Ok(if object.is_program() { GL_PROGRAM_OBJECT_ARB } else { GL_SHADER_OBJECT_ARB }.into());
        }
        query_object(object, name)
            .ok_or_else(|| GlError::invalid_enum("pname", name, "a parameter of this type of object"))
    }

    pub fn get_handle(&self, name: GLenum) -> GlResult<GLuint> {
        ensure_enum(name == GL_PROGRAM_OBJECT_ARB, "pname", name, "GL_PROGRAM_OBJECT_ARB")
            .map(|()| self.get_current_program_name())
    }

    /// Copies the info log. `addresses` holds the destinations of the length and the text.
    pub fn get_info_log(
        &self,
        object: GLuint,
        object_type: GLenum,
        size: GLsizei,
        addresses: [usize; 2],
        mut memory: impl ClientMemory,
    ) -> GlResult {
        let (size, mut objects) = (ensure_non_negative("bufSize", size)?, self.shared.glsl_objects.lock());
        write_string(
            &mut memory,
            objects.find_object_of_type(object, object_type)?.info_log.as_bytes(),
            size,
            addresses,
        )
    }

    pub fn get_shader_source(
        &self,
        shader: GLuint,
        size: GLsizei,
        addresses: [usize; 2],
        mut memory: impl ClientMemory,
    ) -> GlResult {
        let size = ensure_non_negative("bufSize", size)?;
        let source = self.shared.glsl_objects.lock().find_shader(shader)?.source.clone();
        write_string(&mut memory, &source.unwrap_or_default(), size, addresses)
    }

    pub fn get_attached_shaders(
        &self,
        program: GLuint,
        max_count: GLsizei,
        [count, names]: [usize; 2],
        mut memory: impl ClientMemory,
    ) -> GlResult {
        let (max_count, mut objects) = (ensure_non_negative("maxCount", max_count)?, self.shared.glsl_objects.lock());
        let shaders = &objects.find_program(program)?.shaders;
        let shaders = &shaders[..shaders.len().min(max_count)];
        write_optional(&mut memory, names, shaders)?;
        write_optional(&mut memory, count, &[shaders.len() as GLsizei])
    }

    /// Implements `glGetActiveUniform` and `glGetActiveAttrib`. `addresses` holds the destinations of the length, size,
    /// type and name.
    pub fn get_active_variable(
        &self,
        is_uniform: bool,
        [program, index]: [GLuint; 2],
        size: GLsizei,
        addresses: [usize; 4],
        mut memory: impl ClientMemory,
    ) -> GlResult {
        let size = ensure_non_negative("bufSize", size)?;
        let link = self.shared.glsl_objects.lock().find_program(program)?.link.clone();
        let (name, array_length, type_constant) =
            link.and_then(|link| describe_variable(&link.program, is_uniform, index as usize)).ok_or_else(|| {
                gl_error!(InvalidValue, "index={index} is not that of an active variable of program={program}")
            })?;
        write_optional(&mut memory, addresses[1], &[array_length as GLint])?;
        write_optional(&mut memory, addresses[2], &[type_constant])?;
        write_string(&mut memory, name.as_bytes(), size, [addresses[0], addresses[3]])
    }

    pub fn get_attribute_location(&self, program: GLuint, name: Option<&[u8]>) -> GlResult<GLint> {
        let link = self.shared.glsl_objects.lock().find_program(program)?.get_link(program)?.clone();
        let attribute = link.program.attributes.iter().find(|attribute| Some(attribute.name.as_bytes()) == name);
        Ok(attribute.and_then(|attribute| attribute.location).map_or(-1, |location| location as GLint))
    }
}
