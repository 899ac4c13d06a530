//! Mipmap generation: `GL_GENERATE_MIPMAP` (section 3.8.8) and `glGenerateMipmap`.

use super::object::create_missing_image_error;
use super::subresource::{get_face_count, get_max_level};
use super::{ImageDescriptor, TextureData, TextureSubresource};
use crate::context::Context;
use crate::context::enums::*;
use crate::context::error::{GlResult, ensure, ensure_enum};
use crate::fragment::state::TextureKind;
use crate::image::{InitialContents, MipmapGenerator};

impl ImageDescriptor {
    /// Iterates over the descriptors of this mipmap level and all smaller levels.
    pub(super) fn iter_mipmap_chain(self) -> impl Iterator<Item = Self> {
        let generator = MipmapGenerator { border: self.border };
        std::iter::successors(Some(self), move |&level| {
            Some(Self { size: generator.get_next_size(level.size)?, ..level })
        })
    }
}

impl TextureData {
    /// Replaces the levels after the base level, for one face.
    pub(super) fn generate_mipmap(&mut self, kind: TextureKind, face: usize) -> GlResult {
        let (first, last) = (self.parameters.base_level, self.parameters.max_level.min(get_max_level(kind)));
        let Some(base) = self.get_descriptor(first, face) else { return Ok(()) };
        let generator = MipmapGenerator { border: base.border };
        for (level, descriptor) in (first..=last).zip(base.iter_mipmap_chain()).skip(1) {
            let source = self.get_image(level - 1, face).ok_or_else(|| create_missing_image_error(level - 1))?.clone();
            self.allocate_image(TextureSubresource { kind, level, face }, descriptor, InitialContents::Overwritten)?;
            generator.downsample_level(
                &source,
                self.get_image_mut(level, face)?,
                (kind != TextureKind::D3).then_some(face),
            );
        }
        Ok(())
    }
}

impl Context {
    pub fn generate_mipmap(&mut self, target: GLenum) -> GlResult {
        let kind = TextureKind::from_gl(target)?;
        ensure_enum(kind != TextureKind::Rectangle, "target", target, "a target with mipmaps")?;
        let texture = self.get_bound_texture(kind).clone();
        let base = texture.lock().get_base_descriptor(kind);
        let is_consistent = base.is_some() || kind != TextureKind::Cube;
        ensure!(is_consistent, InvalidOperation, "the base levels of the six cube map faces differ in size or format")?;
        self.release_texture_references(&texture);
        (0..get_face_count(kind)).try_for_each(|face| texture.lock().generate_mipmap(kind, face))
    }
}
