//! Reads single primitives back from a mesh.

use super::assemble::{PrimitiveIndices, USES_EDGE_FLAGS};
use super::fetch::{ConstantAttributes, VertexFetcher};
use super::input::{Attribute, AttributeSet, Topology};
use super::mesh::Mesh;
use crate::raster::CommandType;
use glam::Vec4;

pub struct MeshPrimitive<'a> {
    fetcher: VertexFetcher<'a>,
    indices: PrimitiveIndices,
}

impl Mesh {
    pub fn iter_primitives(&self) -> impl Iterator<Item = MeshPrimitive<'_>> {
        self.batches().flat_map(|batch| {
            let constants = ConstantAttributes { attributes: AttributeSet::EMPTY, values: &[] };
            let fetcher = VertexFetcher { store: &self.store, batch, constants };
            self.store.primitives[batch.primitives.clone()]
                .iter()
                .map(move |&indices| MeshPrimitive { fetcher, indices })
        })
    }
}

impl MeshPrimitive<'_> {
    pub fn topology(&self) -> Topology {
        [Topology::Points, Topology::Lines, Topology::Triangles][self.vertex_count() - 1]
    }

    pub fn vertex_count(&self) -> usize {
        match self.fetcher.batch.kind {
            CommandType::Point => 1,
            CommandType::Line => 2,
            _ => 3,
        }
    }

    /// The attributes that the mesh stores for each vertex.
    pub fn attributes(&self) -> AttributeSet {
        self.fetcher.batch.attributes
    }

    /// `attribute` must be in [`Self::attributes`].
    pub fn get_value(&self, attribute: Attribute, vertex: usize) -> Vec4 {
        self.fetcher.fetch_vertex(attribute, self.indices[vertex] - self.fetcher.batch.first_vertex)
    }

    /// The edge flag that gives an independent triangle the same boundary. `current` applies if the mesh stores none.
    pub fn get_edge_flag(&self, vertex: usize, current: Vec4) -> Vec4 {
        match self.indices[3] {
            flags if flags >> vertex & 1 == 0 => Vec4::W,
            flags if flags & USES_EDGE_FLAGS == 0 => Vec4::W.with_x(1.0),
            _ if self.attributes().contains(Attribute::EDGE_FLAG) => self.get_value(Attribute::EDGE_FLAG, vertex),
            _ => current,
        }
    }
}
