//! Renderbuffers (ARB_framebuffer_object). Each is stored as a single-image texture that is never sampled.

use super::attachment::AttachedImage;
use crate::context::Context;
use crate::context::client_memory::Unaligned;
use crate::context::enums::*;
use crate::context::error::{GlError, GlResult, ensure, ensure_enum, gl_error};
use crate::context::texture::{FormatComponent, ImageDescriptor, InternalFormat, TextureObject};
use crate::context::value::StateValue;
use crate::fragment::state::TextureKind;
use crate::image::{Image, MAX_IMAGE_SIZE};
use crate::tile::SAMPLE_COUNT;
use std::sync::Arc;

fn check_target(target: GLenum) -> GlResult {
    ensure_enum(target == GL_RENDERBUFFER, "target", target, "GL_RENDERBUFFER")
}

impl Context {
    pub fn gen_renderbuffers(&mut self, names: &mut [Unaligned<GLuint>]) -> GlResult {
        self.shared.renderbuffers.lock().generate_names(names)
    }

    pub fn is_renderbuffer(&self, name: GLuint) -> GlResult<bool> {
        Ok(self.shared.renderbuffers.lock().get(name).is_some())
    }

    pub fn bind_renderbuffer(&mut self, target: GLenum, name: GLuint) -> GlResult {
        check_target(target)?;
        let create = || TextureObject::new(name, TextureKind::Rectangle);
        self.framebuffers.renderbuffer =
            (name != 0).then(|| self.shared.renderbuffers.lock().get_or_create(name, create).cloned()).transpose()?;
        Ok(())
    }

    pub fn delete_renderbuffers(&mut self, names: &[Unaligned<GLuint>]) {
        for &Unaligned(name) in names {
            let Some(deleted) = self.shared.renderbuffers.lock().remove(name) else { continue };
            self.framebuffers.renderbuffer.take_if(|bound| Arc::ptr_eq(bound, &deleted));
            self.detach_deleted_texture(&deleted);
        }
    }

    fn get_bound_renderbuffer(&self, target: GLenum) -> GlResult<Arc<TextureObject>> {
        check_target(target)?;
        self.framebuffers.renderbuffer.clone().ok_or_else(|| gl_error!(InvalidOperation, "no renderbuffer is bound"))
    }

    /// Any `samples` above 0 selects [`SAMPLE_COUNT`].
    pub fn allocate_renderbuffer_storage(
        &mut self,
        target: GLenum,
        samples: i32,
        format: GLenum,
        size: [i32; 2],
    ) -> GlResult {
        let renderbuffer = self.get_bound_renderbuffer(target)?;
        let format = InternalFormat::from_renderbuffer_format(format)
            .ok_or_else(|| GlError::invalid_enum("internalformat", format, "a renderable format"))?;
        let [width, height] = size.map(|side| side as usize);
        ensure!(
            width <= MAX_IMAGE_SIZE && height <= MAX_IMAGE_SIZE,
            InvalidValue,
            "width={} or height={} is outside [0, {MAX_IMAGE_SIZE}]",
            size[0],
            size[1]
        )?;
        ensure!(samples as usize <= SAMPLE_COUNT, InvalidValue, "samples={samples} is outside [0, {SAMPLE_COUNT}]")?;
        let samples = if samples == 0 { 1 } else { SAMPLE_COUNT as u8 };
        let image = Image::new_surface(format.texel, [width, height, samples.into()])?;
        self.flush_if_attached(&renderbuffer);
        renderbuffer.lock().set_renderbuffer_image(
            ImageDescriptor { format, size: [width, height, 1], border: [0; 3], samples },
            image,
        );
        Ok(())
    }

    pub fn attach_renderbuffer(&mut self, [target, point, kind]: [GLenum; 3], name: GLuint) -> GlResult {
        if name == 0 {
            return self.set_attachment(target, point, None);
        }
        check_target(kind)?;
        let texture = self.shared.renderbuffers.lock().get(name).cloned();
        let texture =
            texture.ok_or_else(|| gl_error!(InvalidOperation, "renderbuffer={name} is not a renderbuffer object"))?;
        self.set_attachment(
            target,
            point,
            Some(AttachedImage { texture, is_renderbuffer: true, level: 0, face: 0, slice: 0 }),
        )
    }

    pub fn get_renderbuffer_parameter(&self, target: GLenum, name: GLenum) -> GlResult<StateValue> {
        let descriptor = self.get_bound_renderbuffer(target)?.lock().get_descriptor(0, 0);
        let bits =
            |component| descriptor.map_or(0, |descriptor| descriptor.format.get_component_bits(component)).into();
        Ok(match name {
            GL_RENDERBUFFER_WIDTH => descriptor.map_or(0, |descriptor| descriptor.size[0]).into(),
            GL_RENDERBUFFER_HEIGHT => descriptor.map_or(0, |descriptor| descriptor.size[1]).into(),
            GL_RENDERBUFFER_INTERNAL_FORMAT => {
                descriptor.map_or(GL_RGBA, |descriptor| descriptor.format.constant).into()
            }
            GL_RENDERBUFFER_SAMPLES => {
                descriptor.map(|it| it.samples).filter(|&samples| samples > 1).unwrap_or(0).into()
            }
            GL_RENDERBUFFER_RED_SIZE => bits(FormatComponent::Red),
            GL_RENDERBUFFER_GREEN_SIZE => bits(FormatComponent::Green),
            GL_RENDERBUFFER_BLUE_SIZE => bits(FormatComponent::Blue),
            GL_RENDERBUFFER_ALPHA_SIZE => bits(FormatComponent::Alpha),
            GL_RENDERBUFFER_DEPTH_SIZE => bits(FormatComponent::Depth),
            GL_RENDERBUFFER_STENCIL_SIZE => bits(FormatComponent::Stencil),
            _ => return Err(GlError::invalid_enum("pname", name, "a renderbuffer parameter")),
        })
    }
}
