//! The names and bindings of framebuffer objects (ARB_framebuffer_object, EXT_framebuffer_object).
//!
//! An object is shared between contexts only if `glBindFramebufferEXT` created it, as the two extensions specify.

use super::FramebufferRole;
use super::attachment::AttachmentState;
use crate::context::Context;
use crate::context::client_memory::Unaligned;
use crate::context::enums::*;
use crate::context::error::{GlError, GlResult, gl_error};
use parking_lot::Mutex;
use std::sync::Arc;

pub struct FramebufferObject {
    pub name: GLuint,
    pub(super) state: Mutex<AttachmentState>,
}

impl FramebufferObject {
    /// Returns a copy, so that this object's lock is never held together with a texture's.
    pub(super) fn clone_attachments(&self) -> AttachmentState {
        self.state.lock().clone()
    }
}

/// `GL_FRAMEBUFFER` selects the draw framebuffer first.
pub(super) fn parse_framebuffer_target(target: GLenum) -> GlResult<&'static [FramebufferRole]> {
    match target {
        GL_FRAMEBUFFER => Ok(&[FramebufferRole::Draw, FramebufferRole::Read]),
        GL_DRAW_FRAMEBUFFER => Ok(&[FramebufferRole::Draw]),
        GL_READ_FRAMEBUFFER => Ok(&[FramebufferRole::Read]),
        _ => Err(GlError::invalid_enum("target", target, "a framebuffer target")),
    }
}

impl Context {
    pub fn gen_framebuffers(&mut self, names: &mut [Unaligned<GLuint>]) -> GlResult {
        self.shared.framebuffers.lock().generate_names(names)
    }

    fn find_framebuffer(&self, name: GLuint) -> Option<Arc<FramebufferObject>> {
        self.framebuffers.objects.get(name).cloned().or_else(|| self.shared.framebuffers.lock().get(name)?.clone())
    }

    pub fn is_framebuffer(&self, name: GLuint) -> GlResult<bool> {
        Ok(self.find_framebuffer(name).is_some())
    }

    fn create_framebuffer(&mut self, name: GLuint, is_shared: bool) -> GlResult<Arc<FramebufferObject>> {
        let object = Arc::new(FramebufferObject { name, state: Mutex::default() });
        self.shared.framebuffers.lock().insert(name, is_shared.then(|| object.clone()))?;
        if !is_shared {
            self.framebuffers.objects.insert(name, object.clone())?;
        }
        Ok(object)
    }

    /// `is_shared` applies if the object does not exist yet.
    pub fn bind_framebuffer(&mut self, target: GLenum, name: GLuint, is_shared: bool) -> GlResult {
        let roles = parse_framebuffer_target(target)?;
        let object = match name {
            0 => None,
            _ => Some(self.find_framebuffer(name).map_or_else(|| self.create_framebuffer(name, is_shared), Ok)?),
        };
        roles.iter().for_each(|&role| self.set_framebuffer_object(role, object.clone()));
        Ok(())
    }

    fn set_framebuffer_object(&mut self, role: FramebufferRole, object: Option<Arc<FramebufferObject>>) {
        if role == FramebufferRole::Draw {
            let is_rebound =
                self.get_framebuffer(role).object.as_ref().map(Arc::as_ptr) == object.as_ref().map(Arc::as_ptr);
            // Rebinding makes changes by other contexts visible.
            if is_rebound && self.compute_framebuffer_format(role).ok() == Some(self.framebuffers.queued_format.get()) {
                return;
            }
            self.flush_rendering();
        }
        self.framebuffers.bindings[role as usize].object = object;
    }

    pub fn delete_framebuffers(&mut self, names: &[Unaligned<GLuint>]) {
        for &Unaligned(name) in names {
            let shared = self.shared.framebuffers.lock().remove(name).flatten();
            let Some(deleted) = self.framebuffers.objects.remove(name).or(shared) else { continue };
            for role in [FramebufferRole::Draw, FramebufferRole::Read] {
                if self.get_framebuffer(role).object.as_ref().is_some_and(|bound| Arc::ptr_eq(bound, &deleted)) {
                    self.set_framebuffer_object(role, None);
                }
            }
        }
    }

    pub fn check_framebuffer_status(&self, target: GLenum) -> GlResult<GLenum> {
        let role = parse_framebuffer_target(target)?[0];
        let binding = self.get_framebuffer(role);
        Ok(match &binding.object {
            Some(object) => object
                .clone_attachments()
                .check_completeness(role)
                .map_or_else(|incomplete| incomplete.status, |_| GL_FRAMEBUFFER_COMPLETE),
            None if binding.drawable.is_some() => GL_FRAMEBUFFER_COMPLETE,
            None => GL_FRAMEBUFFER_UNDEFINED,
        })
    }

    pub(super) fn get_bound_framebuffer_object(&self, target: GLenum) -> GlResult<Arc<FramebufferObject>> {
        self.get_framebuffer(parse_framebuffer_target(target)?[0])
            .object
            .clone()
            .ok_or_else(|| gl_error!(InvalidOperation, "no framebuffer object is bound to target={}", EnumName(target)))
    }
}
