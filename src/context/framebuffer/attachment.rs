//! Attaching images to a framebuffer object (ARB_framebuffer_object, section 4.4.2).

use super::FramebufferRole;
use super::draw_read_buffer::ColorBufferNames;
use crate::context::Context;
use crate::context::enums::*;
use crate::context::error::{GlError, GlResult, ensure, gl_error};
use crate::context::texture::{ImageDescriptor, TextureObject, TextureSubresource, get_max_size};
use crate::fragment::state::TextureKind;
use std::ops::RangeInclusive;
use std::sync::Arc;

pub const MAX_COLOR_ATTACHMENTS: usize = 8;
pub const DEPTH_POINT: usize = MAX_COLOR_ATTACHMENTS;
pub const STENCIL_POINT: usize = MAX_COLOR_ATTACHMENTS + 1;
pub const ATTACHMENT_COUNT: usize = MAX_COLOR_ATTACHMENTS + 2;

#[derive(Clone)]
pub struct AttachmentState {
    /// The color attachments, then depth and stencil.
    pub points: [Option<AttachedImage>; ATTACHMENT_COUNT],
    /// Indexed by [`FramebufferRole`].
    pub color_buffers: [ColorBufferNames; 2],
}

impl Default for AttachmentState {
    fn default() -> Self {
        Self { points: Default::default(), color_buffers: [ColorBufferNames::from_name(GL_COLOR_ATTACHMENT0); 2] }
    }
}

/// An image of a texture, or the image of a renderbuffer.
#[derive(Clone)]
pub struct AttachedImage {
    pub texture: Arc<TextureObject>,
    pub is_renderbuffer: bool,
    pub level: usize,
    pub face: usize,
    pub slice: usize,
}

impl PartialEq for AttachedImage {
    fn eq(&self, other: &Self) -> bool {
        self.is_same_level(other) && self.layer() == other.layer()
    }
}

impl AttachedImage {
    pub fn is_same_level(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.texture, &other.texture) && self.level == other.level
    }

    pub fn get_descriptor(&self) -> Option<ImageDescriptor> {
        self.texture.lock().get_descriptor(self.level, self.face)
    }

    /// Returns the cube face or the 3D slice. No texture has both.
    pub fn layer(&self) -> usize {
        self.face + self.slice
    }
}

impl AttachmentState {
    /// Iterates over the selected color attachment points that have an image, each with its draw buffer index.
    pub fn iter_selected_points(&self, role: FramebufferRole) -> impl Iterator<Item = (usize, usize)> {
        let names = self.color_buffers[role as usize].0.into_iter().enumerate();
        let points = names.filter_map(|(output_index, name)| Some((get_color_attachment_index(name)?, output_index)));
        points.filter(|&(point, _)| self.points[point].is_some())
    }
}

pub fn get_color_attachment_index(name: GLenum) -> Option<usize> {
    get_enum_index(name, GL_COLOR_ATTACHMENT0, MAX_COLOR_ATTACHMENTS)
}

/// Returns the indices in [`AttachmentState::points`] that `name` selects.
pub(super) fn parse_attachment_points(name: GLenum) -> GlResult<RangeInclusive<usize>> {
    match (name, get_color_attachment_index(name)) {
        (_, Some(index)) => Ok(index..=index),
        (GL_DEPTH_ATTACHMENT, _) => Ok(DEPTH_POINT..=DEPTH_POINT),
        (GL_STENCIL_ATTACHMENT, _) => Ok(STENCIL_POINT..=STENCIL_POINT),
        (GL_DEPTH_STENCIL_ATTACHMENT, _) => Ok(DEPTH_POINT..=STENCIL_POINT),
        (GL_COLOR_ATTACHMENT0..=GL_COLOR_ATTACHMENT15, _) => Err(gl_error!(
            InvalidValue,
            "attachment={} exceeds GL_MAX_COLOR_ATTACHMENTS={MAX_COLOR_ATTACHMENTS}",
            EnumName(name)
        )),
        _ => Err(GlError::invalid_enum("attachment", name, "an attachment point")),
    }
}

impl Context {
    pub(super) fn set_attachment(
        &mut self,
        target: GLenum,
        point: GLenum,
        attached: Option<AttachedImage>,
    ) -> GlResult {
        let (object, points) = (self.get_bound_framebuffer_object(target)?, parse_attachment_points(point)?);
        self.flush_rendering();
        object.state.lock().points[points].fill(attached);
        Ok(())
    }

    /// Implements `glFramebufferTexture1D`, `2D` and `3D`, as `dimension_count` selects.
    pub fn attach_texture(
        &mut self,
        dimension_count: usize,
        [target, point, texture_target]: [GLenum; 3],
        name: GLuint,
        [level, slice]: [i32; 2],
    ) -> GlResult {
        if name == 0 {
            return self.set_attachment(target, point, None);
        }
        let texture = self.shared.textures.lock().get(name).cloned();
        let texture = texture.ok_or_else(|| gl_error!(InvalidOperation, "texture={name} is not a texture object"))?;
        let TextureSubresource { kind, face, level } =
            TextureSubresource::new(texture_target, level)?.check_dimensions(dimension_count)?;
        ensure!(
            kind == texture.kind,
            InvalidOperation,
            "textarget={} does not match texture={name}, which is a {}",
            EnumName(texture_target),
            EnumName(texture.kind.to_gl())
        )?;
        let max_slice = get_max_size(TextureKind::D3) - 1;
        ensure!(slice as usize <= max_slice, InvalidValue, "layer={slice} is outside [0, {max_slice}]")?;
        let slice = slice as usize;
        self.set_attachment(target, point, Some(AttachedImage { texture, is_renderbuffer: false, level, face, slice }))
    }

    /// Flushes if `texture` is attached to the draw framebuffer.
    pub(crate) fn flush_if_attached(&mut self, texture: &Arc<TextureObject>) {
        let is_attached = |attached: &AttachedImage| Arc::ptr_eq(&attached.texture, texture);
        let object = self.get_framebuffer(FramebufferRole::Draw).object.as_ref();
        if object.is_some_and(|object| object.state.lock().points.iter().flatten().any(is_attached)) {
            self.flush_rendering();
        }
    }

    /// Detaches a deleted texture or renderbuffer from the bound framebuffers. Other framebuffers keep their reference.
    pub(crate) fn detach_deleted_texture(&mut self, deleted: &Arc<TextureObject>) {
        self.flush_if_attached(deleted);
        for object in self.framebuffers.bindings.iter().filter_map(|binding| binding.object.as_ref()) {
            for point in &mut object.state.lock().points {
                point.take_if(|attached| Arc::ptr_eq(&attached.texture, deleted));
            }
        }
    }
}
