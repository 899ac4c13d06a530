//! A texture object and its images (section 3.8.12). Queued draws share the images, which are copied on write.

use super::parameter::TextureParameters;
use super::sampler::CompleteTexture;
use super::subresource::get_face_count;
use super::{ImageDescriptor, TextureSubresource};
use crate::context::enums::GLuint;
use crate::context::error::{GlError, GlResult, gl_error};
use crate::fragment::state::TextureKind;
use crate::image::{CopyOnWriteImage, Image, InitialContents};
use parking_lot::{Mutex, MutexGuard};
use std::sync::Arc;

pub fn create_missing_image_error(level: usize) -> GlError {
    gl_error!(InvalidOperation, "level={level} of the texture has no image")
}

pub struct TextureObject {
    pub name: GLuint,
    pub kind: TextureKind,
    data: Mutex<TextureData>,
}

pub struct TextureData {
    pub(super) parameters: TextureParameters,
    levels: Vec<MipmapLevel>,
    /// The derived sampler, cached until the texture changes. The inner `None` is an incomplete texture.
    pub(super) sampler_cache: Option<Option<CompleteTexture>>,
}

/// The faces of a cube map are the layers of one image. While they differ in size or format, each kind has an image.
#[derive(Default)]
struct MipmapLevel {
    faces: [Option<ImageDescriptor>; 6],
    images: Vec<CopyOnWriteImage>,
}

impl MipmapLevel {
    fn find_image_index(&self, descriptor: ImageDescriptor) -> Option<usize> {
        self.images.iter().position(|image| descriptor.is_stored_in(image.get()))
    }
}

impl TextureObject {
    pub fn new(name: GLuint, kind: TextureKind) -> Arc<Self> {
        let data = TextureData { parameters: TextureParameters::new(kind), levels: Vec::new(), sampler_cache: None };
        Arc::new(Self { name, kind, data: Mutex::new(data) })
    }

    pub fn lock(&self) -> MutexGuard<'_, TextureData> {
        self.data.lock()
    }
}

impl TextureData {
    pub fn get_descriptor(&self, level: usize, face: usize) -> Option<ImageDescriptor> {
        self.levels.get(level)?.faces[face]
    }

    fn find_image_index(&self, level: usize, face: usize) -> Option<usize> {
        self.levels.get(level)?.find_image_index(self.get_descriptor(level, face)?)
    }

    pub fn get_image(&self, level: usize, face: usize) -> Option<&Arc<Image>> {
        self.find_image_index(level, face).map(|index| self.levels[level].images[index].get())
    }

    /// Returns the image for writing, after copying it if it is shared.
    pub(super) fn get_image_mut(&mut self, level: usize, face: usize) -> GlResult<&mut Image> {
        self.sampler_cache = None;
        let index = self.find_image_index(level, face).ok_or_else(|| create_missing_image_error(level))?;
        Ok(self.levels[level].images[index].make_writable()?)
    }

    /// Iterates over all images, each with its level.
    pub fn iter_images_mut(&mut self) -> impl Iterator<Item = (usize, &mut CopyOnWriteImage)> {
        self.sampler_cache = None;
        let levels = self.levels.iter_mut().enumerate();
        levels.flat_map(|(index, level)| level.images.iter_mut().map(move |image| (index, image)))
    }

    /// Defines the image of `subresource`, in the old storage if possible. A failure leaves the old image.
    pub(super) fn allocate_image(
        &mut self,
        TextureSubresource { kind, level, face }: TextureSubresource,
        descriptor: ImageDescriptor,
        contents: InitialContents,
    ) -> GlResult {
        self.sampler_cache = None;
        if self.levels.len() <= level {
            self.levels.resize_with(level + 1, MipmapLevel::default);
        }
        let level = &mut self.levels[level];
        let ([width, height, depth], face_count) = (descriptor.size, get_face_count(kind));
        let size = [width, height, depth * face_count];
        let holds_other_face = |image: &Image| {
            (0..face_count).any(|other| other != face && level.faces[other].is_some_and(|it| it.is_stored_in(image)))
        };
        let is_reused = match level.find_image_index(descriptor).map(|index| &mut level.images[index]) {
            Some(image) if holds_other_face(image.get()) => {
                let image = image.make_writable()?;
                if contents == InitialContents::Zero && level.faces[face].is_some() {
                    image.create_writer(face..face + 1).zero_region(descriptor.bounds());
                }
                true
            }
            Some(image) if face_count == 1 && image.get().size() == size && !image.is_shared() => {
                image.make_writable()?.try_reset(contents)
            }
            _ => false,
        };
        if !is_reused {
            let contents = if face_count == 1 { contents } else { InitialContents::Zero };
            let image = Image::new_texture(descriptor.format.texel, descriptor.format.s3tc, size, contents)?;
            level.images.retain(|image| !descriptor.is_stored_in(image.get()));
            level.images.push(CopyOnWriteImage::new(image));
        }
        level.faces[face] = Some(descriptor);
        level.images.retain(|image| level.faces.iter().flatten().any(|face| face.is_stored_in(image.get())));
        Ok(())
    }

    /// Replaces all levels by the single `image` of a renderbuffer.
    pub fn set_renderbuffer_image(&mut self, descriptor: ImageDescriptor, image: Image) {
        let mut level = MipmapLevel { images: vec![CopyOnWriteImage::new(image)], ..MipmapLevel::default() };
        level.faces[0] = Some(descriptor);
        self.levels = vec![level];
    }
}
