//! Compiles the commands between `glNewList` and `glEndList`.
//!
//! Applications often repeat a state command before each of thousands of small Begin/End blocks. Such redundant commands
//! are dropped, so that they do not split the mesh.

use super::merged_draws::{self, MergedDraws};
use super::mesh_builder::{MeshBuilder, push_node};
use super::{ListCommand, ListNode, VertexCommand};
use crate::context::enums::{GLenum, GLuint};
use crate::context::error::{GlError, GlResult};
use crate::geometry::Mesh;
use crate::geometry::input::VertexArrays;
use crate::sys::FloatMode;
use crate::sys::memory::track_allocation;
use std::sync::Arc;

const MAX_TRACKED_ASSIGNMENTS: usize = 64;
/// The approximate size in bytes of a node and its closure, for memory accounting.
const NODE_SIZE: usize = 128;

/// Identifies a call of a setter. Equal assignments have the same effect.
#[derive(Clone, Copy, PartialEq)]
pub struct StateAssignment {
    arguments: [f64; 4],
    command: &'static str,
    /// Identifies the assigned state: by its method, or for `glEnable` by its capability.
    state: (&'static str, GLenum),
}

impl StateAssignment {
    pub fn new(method: &'static str, command: &'static str, arguments: &[f64]) -> Self {
        let arguments = std::array::from_fn(|index| arguments.get(index).copied().unwrap_or(0.0));
        Self { arguments, command, state: (method, 0) }
    }

    pub fn from_capability(capability: GLenum, enabled: bool) -> Self {
        Self { arguments: [0.0; 4], command: if enabled { "glEnable" } else { "glDisable" }, state: ("", capability) }
    }
}

/// A context reuses one compiler, because allocating its buffers costs more than compiling a typical list.
#[derive(Default)]
pub struct ListCompiler {
    pub name: GLuint,
    pub mode: GLenum,
    /// The GL command that is being compiled, for error messages.
    pub command_name: &'static str,
    nodes: Vec<ListNode>,
    /// Set if memory ran out. The remaining commands are ignored, and `glEndList` keeps the old list.
    error: Option<GlError>,
    /// At most one of `mesh_builder` and `draws` has pending vertices.
    mesh_builder: MeshBuilder,
    draws: MergedDraws,
    /// The assignments that are certain to be in effect at this point of the list.
    known_assignments: Vec<StateAssignment>,
}

impl ListCompiler {
    #[inline(always)]
    pub fn add_vertex_command(&mut self, command: VertexCommand) {
        self.update_nodes(|compiler| {
            compiler.draws.flush_draws(&mut compiler.nodes)?;
            compiler.mesh_builder.add_command(command, compiler.command_name, &mut compiler.nodes)
        });
    }

    pub fn add_command(&mut self, command: Box<dyn ListCommand>, assignment: Option<StateAssignment>) {
        let _mode = FloatMode::standard();
        match assignment.filter(|_| !self.mesh_builder.is_inside_block()) {
            Some(assignment) if self.known_assignments.contains(&assignment) => return,
            Some(assignment) => {
                self.known_assignments.retain(|earlier| earlier.state != assignment.state);
                self.known_assignments.truncate(MAX_TRACKED_ASSIGNMENTS - 1);
                self.known_assignments.push(assignment);
            }
            None => self.known_assignments.clear(),
        }
        self.update_nodes(|compiler| compiler.append_node(ListNode::Command(command, compiler.command_name)));
    }

    pub fn add_draw(&mut self, arrays: &VertexArrays) {
        self.update_nodes(|compiler| {
            if !merged_draws::is_mergeable(arrays) {
                return compiler.append_node(ListNode::Mesh(Arc::new(Mesh::compile(arrays)?), compiler.command_name));
            }
            compiler.mesh_builder.flush_vertices(&mut compiler.nodes)?;
            if !compiler.draws.is_compatible(arrays) {
                compiler.draws.flush_draws(&mut compiler.nodes)?;
            }
            compiler.draws.add_draw(arrays, compiler.command_name)
        });
    }

    /// Returns the nodes, and resets the compiler for the next list.
    pub fn finish_list(&mut self) -> GlResult<Vec<ListNode>> {
        self.update_nodes(|compiler| {
            compiler.draws.flush_draws(&mut compiler.nodes)?;
            compiler.mesh_builder.finish_list(&mut compiler.nodes)
        });
        self.known_assignments.clear();
        self.nodes.shrink_to_fit();
        self.error.take().map_or_else(|| Ok(std::mem::take(&mut self.nodes)), Err)
    }

    /// Calls `update` unless the list has failed. An error fails the list and frees its memory.
    #[inline(always)]
    fn update_nodes(&mut self, update: impl FnOnce(&mut Self) -> GlResult) {
        if self.error.is_none()
            && let Err(error) = update(self)
        {
            self.fail_list(error);
        }
    }

    #[cold]
    fn fail_list(&mut self, error: GlError) {
        *self = Self { name: self.name, mode: self.mode, error: Some(error), ..Self::default() };
    }

    /// Appends `node` after all pending vertices.
    fn append_node(&mut self, node: ListNode) -> GlResult {
        track_allocation(NODE_SIZE)?;
        self.draws.flush_draws(&mut self.nodes)?;
        self.mesh_builder.flush_vertices(&mut self.nodes)?;
        push_node(&mut self.nodes, node)
    }
}
