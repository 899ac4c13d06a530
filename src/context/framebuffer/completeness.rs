//! Framebuffer completeness (ARB_framebuffer_object, section 4.4.4).
//!
//! As in OpenGL 4.1, a draw or read buffer may name an attachment point that has no image.

use super::attachment::{ATTACHMENT_COUNT, AttachedImage, AttachmentState, DEPTH_POINT, STENCIL_POINT};
use super::{FramebufferFormat, FramebufferRole};
use crate::context::enums::*;
use crate::context::error::{GlError, gl_error};
use crate::context::texture::ImageDescriptor;
use crate::image::{ImageAspect, Rect};

/// The descriptor of the image at each attachment point.
pub type AttachmentDescriptors = [Option<ImageDescriptor>; ATTACHMENT_COUNT];

pub struct IncompleteStatus {
    pub status: GLenum,
    reason: &'static str,
}

impl From<IncompleteStatus> for GlError {
    fn from(incomplete: IncompleteStatus) -> Self {
        let IncompleteStatus { status, reason } = incomplete;
        gl_error!(InvalidFramebufferOperation, "the framebuffer status is {}: {reason}", EnumName(status))
    }
}

fn ensure_complete(condition: bool, status: GLenum, reason: &'static str) -> Result<(), IncompleteStatus> {
    if condition { Ok(()) } else { Err(IncompleteStatus { status, reason }) }
}

fn check_attachment(point: usize, attached: &AttachedImage) -> Result<ImageDescriptor, IncompleteStatus> {
    let is_attachable = |descriptor: &ImageDescriptor| {
        let aspect = descriptor.format.texel.aspect();
        let is_format_compatible = match point {
            DEPTH_POINT => aspect.has_depth(),
            STENCIL_POINT => aspect.has_stencil(),
            _ => aspect == ImageAspect::Color && descriptor.format.s3tc.is_none(),
        };
        is_format_compatible && !descriptor.size.contains(&0) && attached.slice < descriptor.size[2]
    };
    attached.get_descriptor().filter(is_attachable).ok_or(IncompleteStatus {
        status: GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT,
        reason: "an attached image is empty, or has the wrong format for its attachment point",
    })
}

impl AttachmentState {
    pub fn check_completeness(
        &self,
        role: FramebufferRole,
    ) -> Result<(FramebufferFormat, AttachmentDescriptors), IncompleteStatus> {
        let mut descriptors: AttachmentDescriptors = Default::default();
        for (point, attached) in self.points.iter().enumerate() {
            descriptors[point] = attached.as_ref().map(|attached| check_attachment(point, attached)).transpose()?;
        }
        let iter_descriptors = || descriptors.iter().flatten();
        let Some(first) = iter_descriptors().next() else {
            let status = GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT;
            return Err(IncompleteStatus { status, reason: "nothing is attached" });
        };
        ensure_complete(
            iter_descriptors().all(|descriptor| descriptor.samples == first.samples),
            GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE,
            "the attached images differ in their number of samples",
        )?;
        let has_border = iter_descriptors().any(|descriptor| descriptor.border != [0; 3]);
        ensure_complete(!has_border, GL_FRAMEBUFFER_UNSUPPORTED, "an attached image has a border")?;

        let [depth, stencil] = [DEPTH_POINT, STENCIL_POINT].map(|point| self.points[point].as_ref());
        let has_stencil_image = depth.zip(stencil).is_some_and(|(depth, stencil)| depth != stencil);
        let get_format = |point: usize| descriptors[point].map(|descriptor| descriptor.format.texel);
        let get_color = |point| get_format(point)?.as_color();
        let mut format = FramebufferFormat {
            bounds: iter_descriptors().map(|descriptor| descriptor.bounds()).fold(first.bounds(), Rect::intersect),
            first_color: (0..DEPTH_POINT).find_map(get_color),
            has_float_color: (0..DEPTH_POINT).filter_map(get_color).any(|color| color.channel_type.is_float()),
            depth_image: get_format(DEPTH_POINT),
            stencil_image: get_format(STENCIL_POINT),
            has_stencil_image,
            samples: first.samples,
            ..FramebufferFormat::default()
        };
        let selected = self.iter_selected_points(role);
        format.set_color_targets(selected.filter_map(|(point, output_index)| Some((get_color(point)?, output_index))));
        Ok((format, descriptors))
    }
}
