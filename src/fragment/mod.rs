//! The fragment stages: depth and stencil tests, texturing, combiners, fog, alpha test, blending and logic ops.
//!
//! Fragments are processed in blocks of 4×4. Each stage is a precompiled loop over many blocks, so the state selects
//! loops instead of branching for each pixel. [`ShadingBatch::shade_fragments`] runs the stages that compute colors.

pub mod depth_stencil;
pub mod sample_mask;
pub mod state;

mod alpha_test;
mod antialias;
mod batch;
mod blend;
mod combine;
mod compare;
mod derived_state;
mod fog;
mod gradient;
mod interpolate;
mod jobs;
mod opacity;
mod output;
mod pixel_rectangle;
mod precision;
mod primitive;
mod registers;
mod shader;
mod slots;
mod stencil;
mod texture;
mod vertex_layout;

pub use batch::ShadingBatch;
pub use derived_state::{DerivedFragmentState, InterpolationState};
pub use opacity::Opacity;
pub use output::TileBuffers;
pub use pixel_rectangle::{PixelKind, PixelRectangle};
pub use primitive::{InterpolationMode, PrimitiveHeader, PrimitiveRun, TilePrimitives};
pub use shader::{BoundExecutable, FragmentShaderState, ShaderBinding, ShaderScratch, with_shader_scratch};
pub use texture::ShaderTextures;
pub use vertex_layout::VertexLayout;
