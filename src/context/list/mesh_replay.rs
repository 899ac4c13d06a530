//! Draws a mesh one primitive at a time. A shader reads the material as a uniform, but a list that was compiled before
//! any such shader may have merged primitives with different materials.

use super::VertexCommand;
use crate::context::Context;
use crate::context::error::GlResult;
use crate::context::material::MATERIALS;
use crate::geometry::input::{Attribute, AttributeSet, CurrentValues};
use crate::geometry::{Mesh, MeshPrimitive};
use std::sync::atomic::Ordering::Relaxed;

impl Context {
    #[inline]
    pub(super) fn needs_replay(&self, mesh: &Mesh) -> bool {
        self.shared.has_material_shader.load(Relaxed)
            && self.has_shader()
            && mesh.batches().next().is_some_and(|batch| batch.attributes().any(|varying| MATERIALS.contains(varying)))
    }

    /// Leaves the current values unchanged, as drawing the mesh does.
    #[cold]
    pub(super) fn replay_mesh(&mut self, mesh: &Mesh) -> GlResult {
        let saved = *self.recorder.current();
        let result = mesh.iter_primitives().try_for_each(|primitive| self.replay_primitive(&primitive, &saved));
        AttributeSet::ALL
            .skip(1)
            .for_each(|attribute| self.recorder.set_attribute(attribute, saved[attribute.index()]));
        result
    }

    fn replay_primitive(&mut self, primitive: &MeshPrimitive, current: &CurrentValues) -> GlResult {
        for attribute in primitive.attributes().filter(|&attribute| MATERIALS.contains(attribute)) {
            self.recorder.set_attribute(attribute, primitive.get_value(attribute, 0));
        }
        self.execute_vertex_command(VertexCommand::Begin(primitive.topology()))?;
        let result = (0..primitive.vertex_count()).try_for_each(|vertex| {
            for attribute in primitive.attributes().difference(MATERIALS).filter(|&other| other != Attribute::POSITION)
            {
                self.recorder.set_attribute(attribute, primitive.get_value(attribute, vertex));
            }
            let edge_flag = primitive.get_edge_flag(vertex, current[Attribute::EDGE_FLAG.index()]);
            self.recorder.set_attribute(Attribute::EDGE_FLAG, edge_flag);
            self.execute_vertex_command(VertexCommand::Vertex(primitive.get_value(Attribute::POSITION, vertex)))
        });
        self.execute_vertex_command(VertexCommand::End).and(result)
    }
}
