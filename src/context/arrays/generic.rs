//! Generic vertex attributes: their current values and their arrays (sections 2.7 and 2.8).
//!
//! Attribute 0 is the vertex position. Its array takes precedence over that of `glVertexPointer`.

use super::{ArrayKind, ClientArray, GENERICS};
use crate::context::Context;
use crate::context::buffer::get_bound_name;
use crate::context::enums::*;
use crate::context::error::{GlError, GlResult, ensure, ensure_enum};
use crate::context::value::StateValue;
use crate::geometry::input::Attribute;
use crate::shader::limits::MAX_VERTEX_ATTRIBS;
use glam::Vec4;

#[inline(always)]
fn parse_attribute_index(index: GLuint) -> GlResult<Attribute> {
    ensure!(
        (index as usize) < MAX_VERTEX_ATTRIBS,
        InvalidValue,
        "index={index} is not below GL_MAX_VERTEX_ATTRIBS={MAX_VERTEX_ATTRIBS}"
    )?;
    Ok(Attribute::generic(index as usize))
}

impl Context {
    #[inline(always)]
    pub fn set_generic_attribute(&mut self, index: GLuint, value: Vec4) -> GlResult {
        match parse_attribute_index(index) {
            Err(error) => self.raise_or_compile_error(error),
            Ok(attribute) if index != 0 => self.set_attribute(attribute, value),
            Ok(_) if self.is_compiling() || self.recorder.is_inside_block() => self.emit_vertex(value),
            Ok(_) => self.set_constant_position(value),
        }
    }

    /// Sets the position that a vertex shader gets when no array supplies one.
    #[cold]
    fn set_constant_position(&mut self, value: Vec4) -> GlResult {
        self.submit_batch();
        self.set_attribute(Attribute::POSITION, value)
    }

    pub fn set_generic_array_pointer(
        &mut self,
        index: GLuint,
        size: GLint,
        scalar: GLenum,
        normalized: bool,
        stride: GLsizei,
        address: usize,
    ) -> GlResult {
        let kind = ArrayKind {
            attribute: parse_attribute_index(index)?,
            normalized,
            sizes: GENERICS.sizes.clone(),
            ..*GENERICS
        };
        self.set_array_pointer(&kind, size, scalar, stride, 0, address)
    }

    pub fn set_generic_array_enabled(&mut self, index: GLuint, enabled: bool) -> GlResult {
        self.client.arrays.set_attribute_enabled(parse_attribute_index(index)?, enabled);
        Ok(())
    }

    pub fn get_generic_attribute_state(&self, index: GLuint, name: GLenum) -> GlResult<StateValue> {
        let (attribute, arrays) = (parse_attribute_index(index)?, &self.client.arrays);
        let ClientArray { format, stride, buffer, .. } = &arrays.arrays[attribute.index()];
        Ok(match name {
            GL_VERTEX_ATTRIB_ARRAY_ENABLED => arrays.enabled.contains(attribute).into(),
            GL_VERTEX_ATTRIB_ARRAY_SIZE => format.components.into(),
            GL_VERTEX_ATTRIB_ARRAY_STRIDE => (*stride).into(),
            GL_VERTEX_ATTRIB_ARRAY_TYPE => format.scalar.into(),
            GL_VERTEX_ATTRIB_ARRAY_NORMALIZED => format.normalized.into(),
            GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING => get_bound_name(buffer).into(),
            GL_CURRENT_VERTEX_ATTRIB => {
                ensure!(index != 0, InvalidOperation, "attribute index=0 has no current value")?;
                self.get_current_value(attribute).into()
            }
            _ => return Err(GlError::invalid_enum("pname", name, "a vertex attribute parameter")),
        })
    }

    pub fn get_generic_array_pointer(&self, index: GLuint, name: GLenum) -> GlResult<usize> {
        let attribute = parse_attribute_index(index)?;
        ensure_enum(name == GL_VERTEX_ATTRIB_ARRAY_POINTER, "pname", name, "GL_VERTEX_ATTRIB_ARRAY_POINTER")?;
        Ok(self.client.arrays.arrays[attribute.index()].address)
    }
}
