//! Chooses the shader of each stage, and lowers it with its uniforms and textures to the state that draws capture.
//!
//! Almost any state can be a shader's input. So while a shader is active, [`DirtyFlags::SHADERS`] stays set, and each
//! draw evaluates the state that the shader reads, and compares it with the snapshot's.

use super::assembly::ASSEMBLY_TARGETS;
use crate::context::Context;
use crate::context::enums::*;
use crate::context::error::{GlResult, gl_error};
use crate::context::snapshot::DirtyFlags;
use crate::fragment::state::{Fog, FragmentState};
use crate::fragment::{FragmentShaderState, ShaderBinding};
use crate::geometry::VertexShaderState;
use crate::geometry::state::GeometryState;
use crate::shader::CompiledShader;
use crate::shader::interface::{SamplerBinding, ShaderStage, varying_slot};
use crate::shader::state::StateBinding;
use crate::sys::memory::track_allocation;
use std::sync::Arc;
use std::sync::atomic::Ordering;

pub(super) struct ActiveShader {
    shader: Arc<CompiledShader>,
    words: Arc<Vec<u32>>,
    is_assembly: bool,
}

impl ActiveShader {
    fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shader, &other.shader) && Arc::ptr_eq(&self.words, &other.words)
    }
}

impl Context {
    /// Records whether `shader` reads the material, for the display list compiler.
    pub(super) fn register_shader(&self, shader: &CompiledShader) {
        if shader.state_bindings.iter().any(StateBinding::depends_on_material) {
            self.shared.has_material_shader.store(true, Ordering::Relaxed);
        }
    }

    pub(in crate::context) fn has_shader(&self) -> bool {
        self.dirty.contains(DirtyFlags::SHADERS)
    }

    pub(in crate::context) fn has_vertex_shader(&self) -> bool {
        self.shaders.active[ShaderStage::Vertex as usize].is_some()
    }

    /// A stage of the current GLSL program takes precedence over an assembly program.
    fn find_active_shaders(&self) -> GlResult<[Option<ActiveShader>; 2]> {
        let mut active = [None, None];
        if let Some(link) = self.shaders.current_program.as_ref().map(|current| &*current.link) {
            let mut words = link.words.lock();
            for (stage, shader) in ShaderStage::ALL.into_iter().zip(&link.program.stages) {
                self.update_state_words(
                    stage,
                    shader.as_ref().map_or(&[], |shader| &shader.state_bindings),
                    &[],
                    &mut words,
                );
            }
            active = link
                .program
                .stages
                .clone()
                .map(|shader| Some(ActiveShader { shader: shader?, words: words.clone(), is_assembly: false }));
            drop(words);
            // Programs leave unused samplers at unit 0, and other implementations accept that.
            if let Some(unit) = link.find_sampler_conflict(1) {
                return Err(gl_error!(InvalidOperation, "samplers of different types refer to texture unit {unit}"));
            }
        }
        for (stage, target) in ShaderStage::ALL.into_iter().zip(ASSEMBLY_TARGETS) {
            if active[stage as usize].is_none() && self.enables.is_enabled(target) {
                let data = &mut *self.shaders.assembly.bound[stage as usize].data.lock();
                let Some(shader) = data.program.as_ref().map(|program| program.shader.clone()) else {
                    return Err(gl_error!(
                        InvalidOperation,
                        "{} is enabled, but its program is not valid",
                        EnumName(target)
                    ));
                };
                self.update_state_words(stage, &shader.state_bindings, &data.local_parameters, &mut data.words);
                active[stage as usize] = Some(ActiveShader { shader, words: data.words.clone(), is_assembly: true });
            }
        }
        Ok(active)
    }

    /// Sets the dirty flags of the stages whose shaders or uniforms have changed. Fails if drawing is not allowed.
    #[inline]
    pub(in crate::context) fn refresh_shaders(&mut self) -> GlResult {
        if self.dirty.contains(DirtyFlags::SHADERS) { self.compare_shaders() } else { Ok(()) }
    }

    fn compare_shaders(&mut self) -> GlResult {
        let active = self.find_active_shaders()?;
        let flags = [DirtyFlags::GEOMETRY, DirtyFlags::FRAGMENT];
        for ((old, new), flag) in self.shaders.active.iter().zip(&active).zip(flags) {
            self.dirty |= match (old, new) {
                (None, None) => DirtyFlags::NONE,
                (Some(old), Some(new)) if old.is_same(new) => DirtyFlags::NONE,
                (Some(_), Some(_)) => flag,
                _ => DirtyFlags::BOTH,
            };
        }
        // Changes of textures set only the fragment flag.
        if self.dirty.contains(DirtyFlags::FRAGMENT)
            && active[0].as_ref().is_some_and(|vertex| !vertex.shader.samplers.is_empty())
        {
            self.dirty |= DirtyFlags::GEOMETRY;
        }
        self.dirty.set(DirtyFlags::SHADERS, active.iter().any(Option::is_some));
        self.shaders.active = active;
        Ok(())
    }

    fn create_shader_binding(&self, ActiveShader { shader, words, .. }: &ActiveShader) -> Arc<ShaderBinding> {
        // The queue may hold the only reference to this copy of the uniforms, so it is flushed if memory is low.
        let _ = track_allocation(size_of_val(&words[..]));
        let variant = shader.get_variant(words);
        let lower_texture = |(index, &SamplerBinding { word, sampler_type }): (usize, &SamplerBinding)| {
            let is_used = variant.used_samplers >> index & 1 != 0;
            is_used.then(|| self.lower_shader_texture(words[word as usize] as usize, sampler_type))?
        };
        let textures = shader.samplers.iter().enumerate().map(lower_texture).collect();
        Arc::new(ShaderBinding { variant, words: words.clone(), textures })
    }

    /// Replaces the fixed-function stages of `state` if a vertex shader is active.
    pub(in crate::context) fn apply_vertex_shader(&self, state: &mut GeometryState) {
        let Some(active) = &self.shaders.active[ShaderStage::Vertex as usize] else { return };
        let binding = self.create_shader_binding(active);
        // Without eye coordinates to test, an assembly program's position is taken to come from the projection matrix.
        if active.is_assembly && !state.clip_planes.is_empty() && !binding.writes_slot(varying_slot::CLIP_VERTEX) {
            let to_clip = state.projection.as_dmat4().try_inverse().unwrap_or_default().transpose();
            state.clip_planes.iter_mut().for_each(|plane| *plane = (to_clip * plane.as_dvec4()).as_vec4());
        }
        (state.lighting, state.tex_coords, state.point.attenuation) = (None, Vec::new(), [1.0, 0.0, 0.0]);
        state.shader = Some(VertexShaderState {
            is_two_sided: self.enables.is_enabled(GL_VERTEX_PROGRAM_TWO_SIDE),
            has_point_size: self.enables.is_enabled(GL_VERTEX_PROGRAM_POINT_SIZE)
                && binding.writes_slot(varying_slot::POINT_SIZE),
            binding,
        });
    }

    /// Adapts `state` to the active shaders of both stages.
    pub(in crate::context) fn apply_fragment_shader(&self, state: &mut FragmentState) {
        if self.has_vertex_shader() {
            state.color_sum = self.enables.is_enabled(GL_COLOR_SUM);
            state.fog = state.fog.map(|fog| Fog { uses_coordinate: true, ..fog });
        }
        let Some(active) = &self.shaders.active[ShaderStage::Fragment as usize] else { return };
        let binding = self.create_shader_binding(active);

        (state.textures, state.color_sum, state.fog) = (Vec::new(), false, None);
        let program = self.shaders.current_program.as_ref().filter(|_| !active.is_assembly);
        state.shader = Some(FragmentShaderState {
            binding,
            sprite_coordinate_sets: self.get_sprite_coordinate_sets(),
            is_fog_signed: !self.has_vertex_shader() && !self.state.fog.from_coordinate,
            centroid_slots: program.map_or(0, |current| current.link.program.centroid_slots),
        });
    }
}
