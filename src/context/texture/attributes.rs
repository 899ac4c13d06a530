//! The texture state that `glPushAttrib` saves from outside the texture group: enables, and parameters of objects.

use super::TextureObject;
use super::parameter::TextureParameters;
use crate::context::Context;
use crate::context::enums::*;
use crate::fragment::state::MAX_TEXTURE_UNITS;
use std::sync::Arc;

pub struct SavedTextures {
    enabled: [u8; MAX_TEXTURE_UNITS],
    coord_replace: [bool; MAX_TEXTURE_UNITS],
    /// The parameters of the default and bound textures, in the order of [`Context::iter_bound_textures`].
    parameters: Vec<TextureParameters>,
}

impl Context {
    fn iter_bound_textures(&self) -> impl Iterator<Item = &Arc<TextureObject>> {
        let bound = self.state.texture.units.iter().flat_map(|unit| unit.bound.iter().flatten());
        self.textures.defaults.iter().chain(bound)
    }

    pub(crate) fn save_textures(&self, mask: GLbitfield) -> SavedTextures {
        let saved = self.iter_bound_textures().take_while(|_| mask & GL_TEXTURE_BIT != 0);
        SavedTextures {
            enabled: self.textures.enabled,
            coord_replace: self.textures.coord_replace,
            parameters: saved.map(|texture| texture.lock().parameters).collect(),
        }
    }

    /// The texture attribute group, which holds the bindings, must already have been restored.
    pub(crate) fn restore_textures(&mut self, saved: SavedTextures, mask: GLbitfield) {
        if mask & (GL_TEXTURE_BIT | GL_ENABLE_BIT) != 0 {
            self.textures.enabled = saved.enabled;
        }
        if mask & GL_POINT_BIT != 0 {
            self.textures.coord_replace = saved.coord_replace;
        }
        if mask & GL_TEXTURE_BIT == 0 {
            return;
        }
        let exists = |texture: &Arc<TextureObject>| {
            texture.name == 0
                || self.shared.textures.lock().get(texture.name).is_some_and(|named| Arc::ptr_eq(named, texture))
        };
        let mut deleted = Vec::new();
        for (texture, parameters) in self.iter_bound_textures().zip(saved.parameters) {
            if exists(texture) {
                texture.lock().set_parameters(parameters);
            } else {
                deleted.push(Arc::as_ptr(texture));
            }
        }
        for bound in self.state.texture.units.iter_mut().flat_map(|unit| &mut unit.bound) {
            bound.take_if(|texture| deleted.contains(&Arc::as_ptr(texture)));
        }
    }
}
