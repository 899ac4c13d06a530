//! Merges the consecutive array draws of a list, so that a model of many short strips becomes one mesh.

use super::ListNode;
use super::mesh_builder::{MAX_MESH_VERTEX_COUNT, push_node};
use crate::context::error::GlResult;
use crate::geometry::Mesh;
use crate::geometry::input::{ArrayBytes, Attribute, DrawRange, ElementFormat, VertexArray, VertexArrays};
use std::sync::Arc;

/// A draw with more vertices gets its own mesh.
const MAX_MERGED_VERTEX_COUNT: u32 = 256;

struct AttributeColumn {
    attribute: Attribute,
    format: ElementFormat,
    bytes: Vec<u8>,
}

/// The de-indexed vertices of draws that have the same attributes and formats.
#[derive(Default)]
pub struct MergedDraws {
    columns: Vec<AttributeColumn>,
    ranges: Vec<DrawRange>,
    vertex_count: u32,
    /// The command of the first draw, for error messages.
    command_name: &'static str,
}

pub fn is_mergeable(arrays: &VertexArrays) -> bool {
    arrays.ranges.iter().all(|range| range.count <= MAX_MERGED_VERTEX_COUNT)
}

impl MergedDraws {
    pub fn is_compatible(&self, arrays: &VertexArrays) -> bool {
        let layout = self.columns.iter().map(|column| (column.attribute, column.format));
        (self.vertex_count as usize) < MAX_MESH_VERTEX_COUNT
            && layout.eq(arrays.arrays.iter().map(|array| (array.attribute, array.format)))
    }

    pub fn add_draw(&mut self, arrays: &VertexArrays, command_name: &'static str) -> GlResult {
        if self.columns.is_empty() {
            self.command_name = command_name;
            let column =
                |&VertexArray { attribute, format, .. }| AttributeColumn { attribute, format, bytes: Vec::new() };
            self.columns = arrays.arrays.iter().map(column).collect();
        }
        for &range in arrays.ranges {
            for (column, array) in self.columns.iter_mut().zip(arrays.arrays) {
                column.bytes.try_reserve(range.count as usize * array.format.byte_size())?;
                for element_index in range.first..range.first + range.count {
                    let vertex = arrays.indices.map_or(element_index, |indices| indices.get(element_index as usize));
                    column.bytes.extend_from_slice(array.get_element((vertex - arrays.first_vertex) as usize));
                }
            }
            self.ranges.try_reserve(1)?;
            self.ranges.push(DrawRange { first: self.vertex_count, ..range });
            self.vertex_count += range.count;
        }
        Ok(())
    }

    /// Appends the pending draws, if any, to `nodes` as one mesh.
    #[inline]
    pub fn flush_draws(&mut self, nodes: &mut Vec<ListNode>) -> GlResult {
        if self.columns.is_empty() { Ok(()) } else { push_node(nodes, std::mem::take(self).into_node()?) }
    }

    fn into_node(self) -> GlResult<ListNode> {
        let Self { columns, vertex_count, .. } = &self;
        let arrays: Vec<_> = (columns.iter())
            .map(|&AttributeColumn { attribute, format, ref bytes }| VertexArray {
                attribute,
                format,
                bytes: ArrayBytes::Borrowed(bytes),
                stride: format.byte_size(),
            })
            .collect();
        let arrays = VertexArrays {
            arrays: &arrays,
            first_vertex: 0,
            vertex_count: *vertex_count,
            indices: None,
            ranges: &self.ranges,
        };
        Ok(ListNode::Mesh(Arc::new(Mesh::compile(&arrays)?), self.command_name))
    }
}
