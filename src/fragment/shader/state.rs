//! A shader as a draw captures it, and the vertex fields that it needs.

use crate::fragment::VertexLayout;
use crate::fragment::state::{FragmentState, TextureUnit};
use crate::shader::ShaderVariant;
use crate::shader::execute::Executable;
use crate::shader::interface::varying_slot;
use crate::shader::ir::ValueId;
use crate::shader::modulation::Modulation;
use crate::simd::prelude::*;
use std::sync::Arc;

/// A shader of either stage, with its uniforms and its textures.
pub struct ShaderBinding {
    pub variant: Arc<ShaderVariant>,
    pub words: Arc<Vec<u32>>,
    /// The texture of each sampler, or `None` if the sampler is unused or the texture is incomplete.
    pub textures: Vec<Option<TextureUnit>>,
}

/// An executable, with the results of its prologue.
pub struct BoundExecutable {
    pub executable: Arc<Executable>,
    pub scalars: Vec<u32>,
}

impl ShaderBinding {
    pub fn bind_executable(&self, outputs: &[ValueId]) -> BoundExecutable {
        let executable = self.variant.get_executable(outputs);
        BoundExecutable { scalars: executable.compute_scalars(&self.words), executable }
    }

    pub fn reads_slot(&self, slot: usize) -> bool {
        self.variant.input_slots >> slot & 1 != 0
    }

    pub fn writes_slot(&self, slot: usize) -> bool {
        self.variant.ir.writes_slot(slot)
    }
}

impl std::fmt::Debug for ShaderBinding {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("ShaderBinding").finish_non_exhaustive()
    }
}

/// Compares by identity, because the context creates a new binding only when its contents change.
impl PartialEq for ShaderBinding {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

#[derive(Clone)]
pub struct FragmentShaderState {
    pub binding: Arc<ShaderBinding>,
    /// A bit for each set of texture coordinates that point sprites replace.
    pub sprite_coordinate_sets: u8,
    /// The vertices have the signed eye-space depth, whose magnitude is the fog coordinate.
    pub is_fog_signed: bool,
    /// A bit for each input slot that is sampled at the centroid.
    pub centroid_slots: u64,
}

impl FragmentState {
    fn shader_reads(&self, slot: usize) -> bool {
        self.shader.as_ref().is_some_and(|shader| shader.binding.reads_slot(slot))
    }

    pub fn needs_primary_color(&self) -> bool {
        self.shader.is_none() || self.shader_reads(varying_slot::COLOR)
    }

    pub fn needs_secondary_color(&self) -> bool {
        self.color_sum || self.shader_reads(varying_slot::SECONDARY_COLOR)
    }

    pub fn needs_fog_distance(&self) -> bool {
        self.fog.is_some() || self.shader_reads(varying_slot::FOG_COORD)
    }

    /// The sets of coordinates that a vertex needs, in the order of its fields. The generic varyings count on from the
    /// last set of texture coordinates.
    pub fn iter_coordinate_sets(&self) -> impl Iterator<Item = usize> {
        let shader_sets =
            self.shader.as_ref().map_or(0, |shader| shader.binding.variant.input_slots >> varying_slot::TEX_COORD);
        self.textures.iter().map(|texture| texture.unit).chain(iter_set_bits(shader_sets))
    }

    pub fn create_vertex_layout(&self, has_point_size: bool, modulation: Option<&Modulation>) -> VertexLayout {
        let set_count =
            modulation.map_or_else(|| self.iter_coordinate_sets().count(), |modulation| modulation.lookup.iter().len());
        VertexLayout::new(self.needs_secondary_color(), self.needs_fog_distance() || has_point_size, set_count)
    }
}
