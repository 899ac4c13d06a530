//! The server and client attribute stacks (section 6.1.15).

use super::Context;
use super::enable::EnabledCapabilities;
use super::enums::*;
use super::error::{GlResult, ensure, gl_error};
use super::framebuffer::SavedDrawReadBuffers;
use super::snapshot::DirtyFlags;
use super::state::{SavedClientState, SavedServerState};
use super::texture::SavedTextures;
use super::value::StateValue;
use crate::geometry::input::CurrentValues;

const MAX_DEPTH: usize = 16;

#[derive(Default)]
pub struct AttributeStacks {
    server: Vec<SavedAttributes>,
    /// The client attribute stack. An entry has the name of the vertex array object if its state was pushed.
    client: Vec<(SavedClientState, Option<GLuint>)>,
}

/// A copy of the state that some attribute bits select.
pub struct SavedAttributes {
    mask: GLbitfield,
    groups: SavedServerState,
    enables: EnabledCapabilities,
    current: Box<CurrentValues>,
    textures: SavedTextures,
    buffers: SavedDrawReadBuffers,
}

impl Context {
    /// `glXCopyContext` passes the result to [`Context::restore_attributes`] of another context.
    pub fn save_attributes(&mut self, mask: GLbitfield) -> SavedAttributes {
        self.update_tracked_materials();
        SavedAttributes {
            mask,
            groups: self.state.save_groups(mask),
            enables: self.enables,
            current: Box::new(*self.recorder.current()),
            textures: self.save_textures(mask),
            buffers: self.save_draw_read_buffers(mask),
        }
    }

    pub fn restore_attributes(&mut self, saved: SavedAttributes) {
        self.submit_batch();
        self.update_tracked_materials();
        self.restore_current_values(&saved.current, saved.mask);
        self.state.restore_groups(saved.groups);
        self.enables.restore_groups(saved.enables, saved.mask);
        self.restore_textures(saved.textures, saved.mask);
        self.restore_draw_read_buffers(saved.buffers);
        self.dirty = DirtyFlags::all();
    }

    pub fn push_attrib(&mut self, mask: GLbitfield) -> GlResult {
        ensure!(
            self.attribute_stacks.server.len() < MAX_DEPTH,
            StackOverflow,
            "GL_ATTRIB_STACK_DEPTH is at its limit of {MAX_DEPTH}"
        )?;
        let saved = self.save_attributes(mask);
        self.attribute_stacks.server.push(saved);
        Ok(())
    }

    pub fn pop_attrib(&mut self) -> GlResult {
        let saved = self
            .attribute_stacks
            .server
            .pop()
            .ok_or_else(|| gl_error!(StackUnderflow, "GL_ATTRIB_STACK_DEPTH is 0"))?;
        self.restore_attributes(saved);
        Ok(())
    }

    pub fn push_client_attrib(&mut self, mask: GLbitfield) -> GlResult {
        ensure!(
            self.attribute_stacks.client.len() < MAX_DEPTH,
            StackOverflow,
            "GL_CLIENT_ATTRIB_STACK_DEPTH is at its limit of {MAX_DEPTH}"
        )?;
        let vertex_array = (mask & GL_CLIENT_VERTEX_ARRAY_BIT != 0).then_some(self.vertex_arrays.bound_name());
        self.attribute_stacks.client.push((self.client.save_groups(mask), vertex_array));
        Ok(())
    }

    pub fn pop_client_attrib(&mut self) -> GlResult {
        let saved = self.attribute_stacks.client.pop();
        let (saved, vertex_array) =
            saved.ok_or_else(|| gl_error!(StackUnderflow, "GL_CLIENT_ATTRIB_STACK_DEPTH is 0"))?;
        // The state of a vertex array object that has been deleted is not restored.
        let is_deleted = vertex_array.is_some_and(|name| self.bind_vertex_array(name).is_err());
        let current = is_deleted.then(|| self.client.save_groups(GL_CLIENT_VERTEX_ARRAY_BIT));
        [saved].into_iter().chain(current).for_each(|state| self.client.restore_groups(state));
        Ok(())
    }

    pub(super) fn query_attribute_stack_state(&self, name: GLenum) -> Option<StateValue> {
        Some(match name {
            GL_ATTRIB_STACK_DEPTH => self.attribute_stacks.server.len().into(),
            GL_CLIENT_ATTRIB_STACK_DEPTH => self.attribute_stacks.client.len().into(),
            GL_MAX_ATTRIB_STACK_DEPTH | GL_MAX_CLIENT_ATTRIB_STACK_DEPTH => MAX_DEPTH.into(),
            _ => return None,
        })
    }
}
