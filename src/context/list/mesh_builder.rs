//! Converts the vertex commands of a display list to meshes as they arrive, so that compiling needs little more memory
//! than the result.
//!
//! An attribute that the list has not yet set takes its value when the list is executed. A mesh can use that value for
//! all of its vertices, but not for only the first few, so the first assignment of an attribute starts a new mesh.
//! Primitives that cannot be split there are stored as vertex commands, as are unmatched halves of Begin/End blocks.

use super::{ListNode, VertexCommand};
use crate::context::error::GlResult;
use crate::context::vertex::{VertexRecorder, get_vertices_per_primitive};
use crate::geometry::Mesh;
use crate::geometry::input::{
    Attribute, AttributeSet, CurrentValues, ElementFormat, Topology, VertexArray, VertexArrays,
};
use crate::sys::memory::try_with_capacity;
use arrayvec::ArrayVec;
use glam::Vec4;
use std::sync::Arc;

/// The maximum number of uncompiled vertices: a whole number of full primitive batches for every independent topology.
pub const MAX_MESH_VERTEX_COUNT: usize = 24 << 10;

/// The position of the list relative to a Begin/End block.
#[derive(Clone, Copy, PartialEq)]
enum BlockState {
    Outside,
    /// Inside a Begin/End block that has no recorded vertex yet.
    Empty(Topology),
    /// Inside a Begin/End block that has recorded vertices.
    Recording(Topology),
    /// In an independent primitive that is stored as commands. Recording resumes after `remaining_count` vertices.
    FinishingPrimitive {
        topology: Topology,
        remaining_count: u32,
    },
    /// In a block that is stored as commands.
    StoringCommands,
}

pub struct MeshBuilder {
    recorder: VertexRecorder,
    state: BlockState,
    /// The attributes whose current values are known at compile time.
    known: AttributeSet,
    /// The known attributes whose values no node has set yet.
    unwritten: AttributeSet,
    /// The command that began the latest block, for error messages.
    command_name: &'static str,
}

impl Default for MeshBuilder {
    fn default() -> Self {
        Self {
            recorder: VertexRecorder::new([Vec4::ZERO; Attribute::COUNT], usize::MAX),
            state: BlockState::Outside,
            known: AttributeSet::EMPTY,
            unwritten: AttributeSet::EMPTY,
            command_name: "",
        }
    }
}

impl MeshBuilder {
    pub fn is_inside_block(&self) -> bool {
        self.state != BlockState::Outside
    }

    #[inline]
    pub fn add_command(&mut self, command: VertexCommand, name: &'static str, nodes: &mut Vec<ListNode>) -> GlResult {
        use {BlockState::*, VertexCommand::*};
        match (command, self.state) {
            (Set(attribute, value), _) => self.set_attribute(attribute, value, nodes),
            (Begin(topology), Outside) => {
                (self.state, self.command_name) = (Empty(topology), name);
                Ok(())
            }
            (Vertex(position), Recording(topology)) => {
                self.recorder.push_vertex(position)?;
                if self.is_mesh_full() { self.split_block(topology, nodes) } else { Ok(()) }
            }
            (Vertex(position), Empty(topology)) => {
                if self.is_mesh_full() || self.recorder.should_split_for_material() {
                    self.close_mesh(nodes)?;
                }
                self.state = Recording(topology);
                self.recorder.begin_block(topology);
                self.recorder.push_vertex(position)
            }
            (Vertex(_), FinishingPrimitive { topology, remaining_count: 1 }) => {
                self.state = Empty(topology);
                push_vertex_command(nodes, command)?;
                push_vertex_command(nodes, End)
            }
            (Vertex(_), FinishingPrimitive { topology, remaining_count }) => {
                self.state = FinishingPrimitive { topology, remaining_count: remaining_count - 1 };
                push_vertex_command(nodes, command)
            }
            (End, state @ (Empty(_) | Recording(_))) => {
                self.state = Outside;
                if let Recording(_) = state { self.recorder.end_block() } else { Ok(()) }
            }
            _ => {
                self.store_block_as_commands(nodes)?;
                if command == End {
                    self.state = Outside;
                }
                push_vertex_command(nodes, command)
            }
        }
    }

    /// Appends everything pending to `nodes`, before a node that may change the current values.
    pub fn flush_vertices(&mut self, nodes: &mut Vec<ListNode>) -> GlResult {
        self.known = AttributeSet::EMPTY;
        self.store_block_as_commands(nodes)
    }

    /// Flushes, and prepares for the next list.
    pub fn finish_list(&mut self, nodes: &mut Vec<ListNode>) -> GlResult {
        self.flush_vertices(nodes).map(|()| self.state = BlockState::Outside)
    }

    fn is_mesh_full(&self) -> bool {
        self.recorder.vertex_count() >= MAX_MESH_VERTEX_COUNT
    }

    #[inline]
    fn set_attribute(&mut self, attribute: Attribute, value: Vec4, nodes: &mut Vec<ListNode>) -> GlResult {
        if !self.known.contains(attribute) && self.recorder.vertex_count() != 0 {
            self.split_for_new_attribute(nodes)?;
        }
        self.recorder.set_attribute(attribute, value);
        self.known = self.known.with_attribute(attribute);
        if let BlockState::StoringCommands | BlockState::FinishingPrimitive { .. } = self.state {
            return push_vertex_command(nodes, VertexCommand::Set(attribute, value));
        }
        self.unwritten = self.unwritten.with_attribute(attribute);
        Ok(())
    }

    fn split_for_new_attribute(&mut self, nodes: &mut Vec<ListNode>) -> GlResult {
        let BlockState::Recording(topology) = self.state else { return self.close_mesh(nodes) };
        let Some(size) = get_vertices_per_primitive(topology) else { return self.store_block_as_commands(nodes) };
        match self.recorder.block_range().len() as u32 % size {
            0 => self.split_block(topology, nodes),
            count => self.store_block_as_commands(nodes).map(|()| {
                self.state = BlockState::FinishingPrimitive { topology, remaining_count: size - count };
            }),
        }
    }

    /// Closes the mesh and continues the block in a new one, if that gives the same primitives. Connected lines and
    /// polygons are never split, because their stipple counter and edge flags depend on the whole block.
    fn split_block(&mut self, topology: Topology, nodes: &mut Vec<ListNode>) -> GlResult {
        let block = self.recorder.block_range();
        let repeated_indices: &[usize] = match (topology, get_vertices_per_primitive(topology)) {
            (_, Some(size)) if block.len().is_multiple_of(size as usize) => &[],
            (Topology::TriangleStrip | Topology::QuadStrip, _) if block.len().is_multiple_of(2) => {
                &[block.end - 2, block.end - 1]
            }
            (Topology::TriangleFan, _) => &[block.start, block.end - 1],
            _ => return Ok(()),
        };
        let repeated = self.convert_to_commands(repeated_indices.iter().copied())?;
        self.recorder.end_block()?;
        self.close_mesh(nodes)?;
        self.state = BlockState::Empty(topology);
        repeated.into_iter().try_for_each(|command| self.add_command(command, self.command_name, nodes))
    }

    /// Closes the mesh. The current block, if any, is stored as commands from its `glBegin` on.
    fn store_block_as_commands(&mut self, nodes: &mut Vec<ListNode>) -> GlResult {
        let state = self.state;
        if self.is_inside_block() {
            self.state = BlockState::StoringCommands;
        }
        let (BlockState::Empty(topology) | BlockState::Recording(topology)) = state else {
            return self.close_mesh(nodes);
        };
        let commands = self.convert_to_commands(self.recorder.block_range())?;
        self.recorder.cancel_block();
        self.close_mesh(nodes)?;
        push_vertex_command(nodes, VertexCommand::Begin(topology))?;
        if commands.is_empty() { Ok(()) } else { push_node(nodes, ListNode::VertexCommands(commands)) }
    }

    /// Returns commands that emit the recorded vertices at `indices`, and then restore the current values.
    fn convert_to_commands(&self, indices: impl ExactSizeIterator<Item = usize>) -> GlResult<Vec<VertexCommand>> {
        let attributes = if indices.len() == 0 { AttributeSet::EMPTY } else { self.recorder.modified_attributes() };
        let mut commands = try_with_capacity((indices.len() + 1) * (attributes.count() + 1))?;
        for index in indices {
            let get_value = |attribute| self.recorder.get_recorded_value(attribute, index);
            commands.extend(attributes.map(|attribute| VertexCommand::Set(attribute, get_value(attribute))));
            commands.push(VertexCommand::Vertex(get_value(Attribute::POSITION)));
        }
        let current = self.recorder.current();
        commands.extend(attributes.map(|attribute| VertexCommand::Set(attribute, current[attribute.index()])));
        Ok(commands)
    }

    /// Appends the values that are constant in the mesh, then the mesh, then the current values after it.
    fn close_mesh(&mut self, nodes: &mut Vec<ListNode>) -> GlResult {
        let varying = self.recorder.varying();
        let unwritten = std::mem::take(&mut self.unwritten);
        if unwritten == AttributeSet::EMPTY && self.recorder.vertex_count() == 0 {
            return Ok(());
        }
        let mut set_after_mesh = unwritten;
        let current = *self.recorder.current();
        let push_mesh = |arrays: VertexArrays, constants: &CurrentValues| {
            for attribute in unwritten.difference(varying) {
                let value = constants[attribute.index()];
                push_vertex_command(nodes, VertexCommand::Set(attribute, value))?;
                if bytemuck::bytes_of(&value) == bytemuck::bytes_of(&current[attribute.index()]) {
                    set_after_mesh = set_after_mesh.difference(AttributeSet::EMPTY.with_attribute(attribute));
                }
            }
            let trimmed: ArrayVec<_, { Attribute::COUNT }> = arrays.arrays.iter().map(trim_components).collect();
            let mesh = Mesh::compile(&VertexArrays { arrays: &trimmed, ..arrays })?;
            push_node(nodes, ListNode::Mesh(Arc::new(mesh), self.command_name))
        };
        self.recorder.drain_batch(varying.with_attribute(Attribute::POSITION), push_mesh).transpose()?;
        set_after_mesh.try_for_each(|attribute| {
            push_vertex_command(nodes, VertexCommand::Set(attribute, current[attribute.index()]))
        })
    }
}

/// Drops w, and then z, from a column of `Vec4` if every element has the default value there.
fn trim_components<'a>(array: &VertexArray<'a>) -> VertexArray<'a> {
    let elements: &[[u32; 4]] = bytemuck::cast_slice(array.bytes.as_slice());
    let (z_bits, w_bits) =
        elements.iter().fold((0, 0), |(z, w), element| (z | element[2], w | element[3] ^ 1f32.to_bits()));
    let components = match (z_bits, w_bits) {
        (0, 0) => 2,
        (_, 0) => 3,
        _ => 4,
    };
    VertexArray { format: ElementFormat { components, ..array.format }, ..*array }
}

pub fn push_node(nodes: &mut Vec<ListNode>, node: ListNode) -> GlResult {
    nodes.try_reserve(1)?;
    nodes.push(node);
    Ok(())
}

fn push_vertex_command(nodes: &mut Vec<ListNode>, command: VertexCommand) -> GlResult {
    let Some(ListNode::VertexCommands(commands)) = nodes.last_mut() else {
        return push_node(nodes, ListNode::VertexCommands(vec![command]));
    };
    commands.try_reserve(1)?;
    commands.push(command);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const POINTS: VertexCommand = VertexCommand::Begin(Topology::Points);
    const LINES: VertexCommand = VertexCommand::Begin(Topology::Lines);
    const END: VertexCommand = VertexCommand::End;
    const VERTEX: VertexCommand = VertexCommand::Vertex(Vec4::W);
    const RED: VertexCommand = VertexCommand::Set(Attribute::COLOR, Vec4::X);
    const GREEN: VertexCommand = VertexCommand::Set(Attribute::COLOR, Vec4::Y);

    /// Returns the commands of each node. A mesh has none.
    fn compile_nodes(commands: &[VertexCommand]) -> Vec<Vec<VertexCommand>> {
        let (mut builder, mut nodes) = (MeshBuilder::default(), Vec::new());
        commands.iter().for_each(|&command| builder.add_command(command, "", &mut nodes).unwrap());
        builder.finish_list(&mut nodes).unwrap();
        let get_commands = |node| if let ListNode::VertexCommands(commands) = node { commands } else { Vec::new() };
        nodes.into_iter().map(get_commands).collect()
    }

    #[test]
    fn consecutive_blocks_form_one_mesh() {
        assert_eq!(compile_nodes(&[POINTS, RED, VERTEX, END, GREEN, POINTS, VERTEX, END]), [vec![], vec![GREEN]]);
    }

    #[test]
    fn a_constant_value_is_set_before_the_mesh() {
        assert_eq!(compile_nodes(&[RED, POINTS, VERTEX, END, GREEN]), [vec![RED], vec![], vec![GREEN]]);
    }

    #[test]
    fn the_first_assignment_of_an_attribute_starts_a_new_mesh() {
        assert_eq!(compile_nodes(&[POINTS, VERTEX, RED, VERTEX, END]), [vec![], vec![RED], vec![]]);
        let nodes = compile_nodes(&[LINES, VERTEX, RED, VERTEX, VERTEX, VERTEX, END]);
        assert_eq!(nodes, [vec![LINES], vec![VERTEX, RED, VERTEX, END], vec![]]);
    }
}
