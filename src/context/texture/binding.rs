//! Texture names, and the units that textures are bound to and enabled on (sections 3.8.12 and 3.8.15).

use super::environment::{MAX_LOD_BIAS, TextureEnvironment};
use super::format::GENERAL_COMPRESSED_FORMATS;
use super::parameter::MAX_ANISOTROPY;
use super::subresource::TEXTURE_KINDS;
use super::{ImageDescriptor, TextureObject, TextureSubresource, get_max_size};
use crate::context::Context;
use crate::context::client_memory::Unaligned;
use crate::context::enums::*;
use crate::context::error::{GlError, GlResult, ensure};
use crate::context::number::clamp_to_unit;
use crate::context::snapshot::DirtyFlags;
use crate::context::value::StateValue;
use crate::fragment::state::{MAX_TEXTURE_UNITS, TextureKind};
use crate::shader::limits::MAX_COMBINED_TEXTURE_IMAGE_UNITS;
use std::sync::Arc;
use std::sync::atomic::Ordering;

#[derive(Clone)]
pub struct TextureState {
    pub active: usize,
    /// The fixed-function units, and the image units up to the highest that has been active.
    pub(super) units: Vec<TextureUnitState>,
}

impl Default for TextureState {
    fn default() -> Self {
        Self { active: 0, units: vec![TextureUnitState::default(); MAX_TEXTURE_UNITS] }
    }
}

impl TextureState {
    /// Fails if the active unit has only an image, for shaders.
    pub fn get_active_coordinate_set(&self) -> GlResult<usize> {
        let unit = self.active;
        ensure!(
            unit < MAX_TEXTURE_UNITS,
            InvalidOperation,
            "active unit {unit} is not below GL_MAX_TEXTURE_COORDS={MAX_TEXTURE_UNITS}"
        )?;
        Ok(unit)
    }

    pub fn get_environment_color(&self, unit: usize) -> glam::Vec4 {
        self.units[unit].environment.color
    }
}

#[derive(Clone, Default)]
pub struct TextureUnitState {
    /// The bound texture of each kind. `None` is the default texture.
    pub bound: [Option<Arc<TextureObject>>; TEXTURE_KINDS.len()],
    pub environment: TextureEnvironment,
}

/// Per-context texture state outside the `GL_TEXTURE_BIT` attribute group.
pub struct TextureObjects {
    /// The default texture of each kind.
    pub(super) defaults: [Arc<TextureObject>; TEXTURE_KINDS.len()],
    /// For each texture unit, a bitmask of the enabled texture kinds.
    pub(super) enabled: [u8; MAX_TEXTURE_UNITS],
    pub(super) coord_replace: [bool; MAX_TEXTURE_UNITS],
    pub(super) proxies: Vec<(TextureSubresource, ImageDescriptor)>,
}

impl Default for TextureObjects {
    fn default() -> Self {
        let mut kinds = TEXTURE_KINDS;
        kinds.sort_by_key(|&kind| kind as usize);
        Self {
            defaults: kinds.map(|kind| TextureObject::new(0, kind)),
            enabled: Default::default(),
            coord_replace: Default::default(),
            proxies: Vec::new(),
        }
    }
}

impl Context {
    pub fn set_active_texture(&mut self, unit: GLenum) -> GlResult {
        let index = get_enum_index(unit, GL_TEXTURE0, MAX_COMBINED_TEXTURE_IMAGE_UNITS);
        let TextureState { active, units } = &mut self.state.texture;
        *active = index.ok_or_else(|| GlError::invalid_enum("texture", unit, "one of GL_TEXTURE0 to GL_TEXTURE31"))?;
        if *active >= units.len() {
            units.resize_with(*active + 1, Default::default);
        }
        Ok(())
    }

    pub(super) fn get_unit_texture(&self, unit: usize, kind: TextureKind) -> &Arc<TextureObject> {
        self.state
            .texture
            .units
            .get(unit)
            .and_then(|unit| unit.bound[kind as usize].as_ref())
            .unwrap_or(&self.textures.defaults[kind as usize])
    }

    pub(super) fn get_bound_texture(&self, kind: TextureKind) -> &Arc<TextureObject> {
        self.get_unit_texture(self.state.texture.active, kind)
    }

    pub fn gen_textures(&mut self, names: &mut [Unaligned<GLuint>]) -> GlResult {
        self.shared.textures.lock().generate_names(names)
    }

    pub fn is_texture(&self, name: GLuint) -> GlResult<bool> {
        Ok(self.shared.textures.lock().get(name).is_some())
    }

    pub fn bind_texture(&mut self, target: GLenum, name: GLuint) -> GlResult {
        let kind = TextureKind::from_gl(target)?;
        let active = self.state.texture.active;
        // In a share group, rebinding a texture must make changes by other contexts visible.
        if self.get_bound_texture(kind).name == name && !self.shared.is_shared.load(Ordering::Relaxed) {
            return Ok(());
        }
        let create = || TextureObject::new(name, kind);
        let texture =
            (name != 0).then(|| self.shared.textures.lock().get_or_create(name, create).cloned()).transpose()?;
        let matches = texture.as_ref().is_none_or(|texture| texture.kind == kind);
        ensure!(matches, InvalidOperation, "texture={name} was created with a target other than {}", EnumName(target))?;

        self.state.texture.units[active].bound[kind as usize] = texture;
        if self.textures.enabled.get(active) != Some(&0) || self.dirty.contains(DirtyFlags::SHADERS) {
            self.dirty |= DirtyFlags::FRAGMENT;
        }
        Ok(())
    }

    pub fn delete_textures(&mut self, names: &[Unaligned<GLuint>]) {
        for &Unaligned(name) in names {
            let Some(deleted) = self.shared.textures.lock().remove(name) else { continue };
            self.detach_deleted_texture(&deleted);
            for unit in &mut self.state.texture.units {
                unit.bound[deleted.kind as usize].take_if(|bound| Arc::ptr_eq(bound, &deleted));
            }
            self.release_fragment_state();
        }
    }

    /// Every texture is resident, so the `residences` array is never written.
    pub fn are_textures_resident(&self, names: &[Unaligned<GLuint>]) -> GlResult<bool> {
        let textures = self.shared.textures.lock();
        for &Unaligned(name) in names {
            ensure!(textures.get(name).is_some(), InvalidValue, "textures contains {name}, which is not a texture")?;
        }
        Ok(true)
    }

    pub fn prioritize_textures(
        &mut self,
        names: GlResult<&[Unaligned<GLuint>]>,
        priorities: GlResult<&[Unaligned<f32>]>,
    ) -> GlResult {
        let pairs: GlResult<Vec<_>> =
            names.and_then(|names| Ok(names.iter().copied().zip(priorities?.iter().copied()).collect()));
        self.compile_or_execute(move |gl| {
            for &(Unaligned(name), Unaligned(priority)) in pairs.as_ref().map_err(Clone::clone)? {
                let texture = gl.shared.textures.lock().get(name).cloned();
                texture.inspect(|texture| texture.lock().parameters.priority = clamp_to_unit(priority));
            }
            Ok(())
        })
    }

    /// Returns whether the texture target `capability` is enabled, or `None` if it is not a texture target.
    pub(crate) fn is_texturing_enabled(&self, capability: GLenum) -> Option<bool> {
        let kind = TextureKind::try_from_gl(capability)?;
        Some(self.textures.enabled.get(self.state.texture.active).is_some_and(|kinds| kinds & 1 << kind as u8 != 0))
    }

    pub(crate) fn toggle_texturing(&mut self, target: GLenum) -> GlResult {
        // Programs enable the image units that their shaders sample. Other implementations ignore this without an
        // error.
        if let Some(kinds) = self.textures.enabled.get_mut(self.state.texture.active) {
            *kinds ^= 1 << TextureKind::from_gl(target)? as u8;
        }
        self.dirty |= DirtyFlags::FRAGMENT;
        Ok(())
    }

    pub(crate) fn query_texture_state(&self, name: GLenum) -> Option<StateValue> {
        Some(match name {
            GL_ACTIVE_TEXTURE => (GL_TEXTURE0 + self.state.texture.active as GLenum).into(),
            GL_TEXTURE_BINDING_1D => self.get_bound_texture(TextureKind::D1).name.into(),
            GL_TEXTURE_BINDING_2D => self.get_bound_texture(TextureKind::D2).name.into(),
            GL_TEXTURE_BINDING_3D => self.get_bound_texture(TextureKind::D3).name.into(),
            GL_TEXTURE_BINDING_CUBE_MAP => self.get_bound_texture(TextureKind::Cube).name.into(),
            GL_TEXTURE_BINDING_RECTANGLE => self.get_bound_texture(TextureKind::Rectangle).name.into(),
            GL_MAX_TEXTURE_SIZE => get_max_size(TextureKind::D2).into(),
            GL_MAX_3D_TEXTURE_SIZE => get_max_size(TextureKind::D3).into(),
            GL_MAX_CUBE_MAP_TEXTURE_SIZE => get_max_size(TextureKind::Cube).into(),
            GL_MAX_RECTANGLE_TEXTURE_SIZE => get_max_size(TextureKind::Rectangle).into(),
            GL_MAX_TEXTURE_UNITS => MAX_TEXTURE_UNITS.into(),
            GL_MAX_TEXTURE_LOD_BIAS => MAX_LOD_BIAS.into(),
            GL_MAX_TEXTURE_MAX_ANISOTROPY_EXT => MAX_ANISOTROPY.into(),
            GL_NUM_COMPRESSED_TEXTURE_FORMATS => GENERAL_COMPRESSED_FORMATS.len().into(),
            GL_COMPRESSED_TEXTURE_FORMATS => GENERAL_COMPRESSED_FORMATS.into(),
            _ => return None,
        })
    }
}
