//! `glGetFramebufferAttachmentParameteriv` (ARB_framebuffer_object, section 6.1.3).

use super::attachment::{AttachedImage, parse_attachment_points};
use super::object::parse_framebuffer_target;
use crate::context::Context;
use crate::context::drawable::BufferFormat;
use crate::context::enums::*;
use crate::context::error::{GlError, GlResult, ensure, gl_error};
use crate::context::texture::{FormatComponent, get_component_bits, get_component_type};
use crate::context::value::StateValue;
use crate::fragment::state::TextureKind;
use crate::image::TexelFormat;

/// Returns the format of the buffer `point` of a drawable, or `None` if the drawable lacks it.
fn get_drawable_buffer_format(format: BufferFormat, point: GLenum) -> GlResult<Option<TexelFormat>> {
    let color = Some(TexelFormat::Color(format.color_format()));
    Ok(match point {
        GL_FRONT_LEFT => color,
        GL_BACK_LEFT => color.filter(|_| format.double_buffered),
        GL_FRONT_RIGHT | GL_BACK_RIGHT | GL_AUX0..=GL_AUX3 => None,
        GL_DEPTH => format.depth_stencil_format().filter(|_| format.depth_bits > 0),
        GL_STENCIL => format.depth_stencil_format().filter(|_| format.stencil_bits > 0),
        _ => return Err(GlError::invalid_enum("attachment", point, "a buffer of the default framebuffer")),
    })
}

fn query_texture_attachment(attached: &AttachedImage, name: GLenum) -> Option<StateValue> {
    Some(match name {
        GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME => attached.texture.name.into(),
        _ if attached.is_renderbuffer => return None,
        GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL => attached.level.into(),
        GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER => attached.slice.into(),
        GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE => match attached.texture.kind {
            TextureKind::Cube => (GL_TEXTURE_CUBE_MAP_POSITIVE_X + attached.face as GLenum).into(),
            _ => GL_NONE.into(),
        },
        _ => return None,
    })
}

/// `format` is `None` for an attached texture level that has no image.
fn query_attachment_format(format: Option<TexelFormat>, is_stencil: bool, name: GLenum) -> Option<StateValue> {
    let get_bits = |component| format.map_or(0, |format| get_component_bits(format, component)).into();
    Some(match name {
        GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE => get_bits(FormatComponent::Red),
        GL_FRAMEBUFFER_ATTACHMENT_GREEN_SIZE => get_bits(FormatComponent::Green),
        GL_FRAMEBUFFER_ATTACHMENT_BLUE_SIZE => get_bits(FormatComponent::Blue),
        GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE => get_bits(FormatComponent::Alpha),
        GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE => get_bits(FormatComponent::Depth),
        GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE => get_bits(FormatComponent::Stencil),
        GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE if is_stencil => GL_INDEX.into(),
        GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE => format.map_or(GL_NONE, get_component_type).into(),
        GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING => {
            if format.is_some_and(|format| format != format.with_srgb(false)) { GL_SRGB } else { GL_LINEAR }.into()
        }
        _ => return None,
    })
}

impl Context {
    pub fn get_attachment_parameter(&self, target: GLenum, point: GLenum, name: GLenum) -> GlResult<StateValue> {
        let binding = self.get_framebuffer(parse_framebuffer_target(target)?[0]);
        let (object_type, attached, format) = if let Some(object) = &binding.object {
            let (points, state) = (parse_attachment_points(point)?, object.clone_attachments());
            let attached = state.points[*points.start()].clone();
            let is_one_image = attached == state.points[*points.end()];
            ensure!(is_one_image, InvalidOperation, "the depth and stencil attachments are different images")?;
            let format = attached.as_ref().and_then(AttachedImage::get_descriptor).map(|image| image.format.texel);
            let get_type =
                |attached: &AttachedImage| if attached.is_renderbuffer { GL_RENDERBUFFER } else { GL_TEXTURE };
            (attached.as_ref().map_or(GL_NONE, get_type), attached, format)
        } else {
            let drawable_format = binding.drawable.as_ref().map(|drawable| drawable.format());
            let format = get_drawable_buffer_format(drawable_format.unwrap_or(self.format), point)?;
            (drawable_format.and(format).map_or(GL_NONE, |_| GL_FRAMEBUFFER_DEFAULT), None, format)
        };
        let is_stencil = matches!(point, GL_STENCIL | GL_STENCIL_ATTACHMENT);
        match (name, object_type) {
            (GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, _) => Ok(object_type.into()),
            (GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, GL_NONE) => Ok(0.into()),
            (_, GL_NONE) => Err(gl_error!(InvalidOperation, "attachment={} has no image", EnumName(point))),
            _ => (attached.and_then(|attached| query_texture_attachment(&attached, name)))
                .or_else(|| query_attachment_format(format, is_stencil, name))
                .ok_or_else(|| GlError::invalid_enum("pname", name, "a parameter of the attached object")),
        }
    }
}
