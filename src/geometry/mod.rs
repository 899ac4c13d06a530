//! Vertex processing: fetch, transform, lighting, texture coordinate generation, culling and clipping.
//!
//! A draw is split into [`PrimitiveBatch`]es. For each, the [`VertexPipeline`] transforms all positions, culls the
//! primitives, and then lights only the vertices that are still in use. Each stage processes 16 at a time.

pub mod input;
pub mod state;

mod assemble;
mod capture;
mod clip;
mod cull;
mod derived_state;
mod fetch;
mod lighting;
mod mesh;
mod mesh_primitive;
mod pipeline;
mod primitive_batch;
mod project;
mod slow_path;
mod small_triangles;
mod snap;
mod texgen;
mod vertex_shader;
mod vertex_shading;

pub use assemble::{DrawProgress, PrimitiveAssembler};
pub use capture::{CapturedPrimitive, WindowVertex, capture_primitives, compute_depth_range, compute_raster_position};
pub use derived_state::{DerivedVertexState, get_used_attributes};
pub use fetch::ConstantAttributes;
pub use mesh::Mesh;
pub use mesh_primitive::MeshPrimitive;
pub use pipeline::{DrawParameters, VertexPipeline};
pub use primitive_batch::{BatchStore, PrimitiveBatch};
pub use vertex_shader::VertexShaderState;
