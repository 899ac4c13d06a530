//! Vertex array objects (ARB_vertex_array_object). They are not shared between contexts.
//!
//! The state of the bound object is in the client state, so that draws reach it without indirection. Binding exchanges
//! it with the stored state.

use super::ArrayState;
use crate::context::Context;
use crate::context::buffer::BufferBinding;
use crate::context::client_memory::Unaligned;
use crate::context::enums::*;
use crate::context::error::{GlResult, ensure};
use crate::context::names::NameTable;

#[derive(Default)]
pub struct VertexArrayObject {
    arrays: ArrayState,
    elements: BufferBinding,
}

#[derive(Default)]
pub struct VertexArrayObjects {
    /// The entry of the bound object has the default state.
    pub named: NameTable<Box<VertexArrayObject>>,
    default: Box<VertexArrayObject>,
    pub(super) bound_name: GLuint,
}

impl VertexArrayObjects {
    pub fn bound_name(&self) -> GLuint {
        self.bound_name
    }
}

impl Context {
    pub fn gen_vertex_arrays(&mut self, names: &mut [Unaligned<GLuint>]) -> GlResult {
        self.vertex_arrays.named.generate_names(names)
    }

    pub fn is_vertex_array(&self, name: GLuint) -> GlResult<bool> {
        Ok(self.vertex_arrays.named.get(name).is_some())
    }

    pub fn bind_vertex_array(&mut self, name: GLuint) -> GlResult {
        if name != 0 {
            let named = &mut self.vertex_arrays.named;
            ensure!(named.is_used(name), InvalidOperation, "array={name} is not a name from glGenVertexArrays")?;
            named.get_or_create(name, Box::default)?;
        }
        if name != self.vertex_arrays.bound_name {
            self.swap_vertex_array_state();
            self.vertex_arrays.bound_name = name;
            self.swap_vertex_array_state();
        }
        Ok(())
    }

    fn swap_vertex_array_state(&mut self) {
        let VertexArrayObjects { named, default, bound_name } = &mut self.vertex_arrays;
        let (object, bound) = (named.get_mut(*bound_name).unwrap_or(default), &mut self.client.arrays);
        std::mem::swap(&mut object.arrays, bound);
        std::mem::swap(&mut object.elements, &mut self.client.vertex_buffers.elements);
        // These fields are not part of a vertex array object.
        (bound.active_unit, bound.locked) = (object.arrays.active_unit, object.arrays.locked);
    }

    pub fn delete_vertex_arrays(&mut self, names: &[Unaligned<GLuint>]) -> GlResult {
        for &Unaligned(name) in names {
            if name == self.vertex_arrays.bound_name {
                self.bind_vertex_array(0)?;
            }
            self.vertex_arrays.named.remove(name);
        }
        Ok(())
    }
}
