//! Object labels (KHR_debug, section 5.5.8). A label is stored in the name table of its object, and deleted with it.

use crate::context::Context;
use crate::context::client_memory::{ClientMemory, write_optional, write_string};
use crate::context::enums::*;
use crate::context::error::{GlError, GlResult, ensure_non_negative, gl_error};
use crate::context::names::NameTable;

/// The maximum length of a label, including the null terminator.
pub const MAX_LABEL_LENGTH: usize = 256;

/// Returns `None` if `name` has no object.
fn access_label<T, R>(table: &mut NameTable<T>, name: GLuint, access: impl FnOnce(&mut Vec<u8>) -> R) -> Option<R> {
    table.get(name).is_some().then(|| access(table.get_label_mut(name)))
}

impl Context {
    fn with_label<R>(
        &mut self,
        identifier: GLenum,
        name: GLuint,
        access: impl FnOnce(&mut Vec<u8>) -> R,
    ) -> GlResult<R> {
        let result = match identifier {
            GL_BUFFER => access_label(&mut self.shared.buffers.lock(), name, access),
            GL_TEXTURE => access_label(&mut self.shared.textures.lock(), name, access),
            GL_RENDERBUFFER => access_label(&mut self.shared.renderbuffers.lock(), name, access),
            GL_FRAMEBUFFER if self.framebuffers.objects.get(name).is_some() => {
                access_label(&mut self.framebuffers.objects, name, access)
            }
            GL_VERTEX_ARRAY => access_label(&mut self.vertex_arrays.named, name, access),
            GL_FRAMEBUFFER => access_label(&mut self.shared.framebuffers.lock(), name, access),
            GL_QUERY => access_label(&mut self.queries.objects, name, access),
            GL_DISPLAY_LIST => {
                // `glGenLists` creates empty lists, so a used name is an object.
                let mut table = self.shared.lists.table.lock();
                table.is_used(name).then(|| access(table.get_label_mut(name)))
            }
            GL_SHADER | GL_PROGRAM => {
                let mut table = self.shared.glsl_objects.lock();
                let has_type = table.get(name).is_some_and(|object| object.is_program() == (identifier == GL_PROGRAM));
                has_type.then(|| access(table.get_label_mut(name)))
            }
            GL_PROGRAM_PIPELINE | GL_TRANSFORM_FEEDBACK | GL_SAMPLER => None,
            _ => return Err(GlError::invalid_enum("identifier", identifier, "an object type")),
        };
        result.ok_or_else(|| gl_error!(InvalidValue, "name={name} is not an object of type {}", EnumName(identifier)))
    }

    /// Sets the label of an object. `None` removes the label.
    pub fn set_object_label(&mut self, identifier: GLenum, name: GLuint, text: Option<&[u8]>) -> GlResult {
        self.with_label(identifier, name, |label| *label = text.unwrap_or_default().to_vec())
    }

    /// Copies as much of the label as fits, and its length. Without a buffer, the length is that of the whole label.
    pub fn get_object_label(
        &mut self,
        identifier: GLenum,
        name: GLuint,
        buffer_size: GLsizei,
        [length_address, label_address]: [usize; 2],
        mut memory: impl ClientMemory,
    ) -> GlResult {
        let buffer_size = ensure_non_negative("bufSize", buffer_size)?;
        let label = self.with_label(identifier, name, |label| label.clone())?;
        if label_address == 0 || buffer_size == 0 {
            return write_optional(&mut memory, length_address, &[label.len() as GLsizei]);
        }
        write_string(&mut memory, &label, buffer_size, [length_address, label_address])
    }

    /// Implements `glObjectPtrLabel` and `glGetObjectPtrLabel`. They apply to sync objects, which OpenGL 2.1 lacks.
    pub fn reject_sync_object(&self, address: usize) -> GlResult {
        Err(gl_error!(InvalidValue, "ptr={address:#x} is not a sync object"))
    }
}
