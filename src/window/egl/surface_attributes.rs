//! The attributes of a surface (EGL 1.5, sections 3.5.1 to 3.5.6).

use super::constants::*;
use super::surface::EglSurfaceState;
use super::{EglResult, check_condition};
use crate::context::drawable::Drawable;
use crate::window::attributes::AttributeList;
use crate::window::wayland::WaylandWindow;
use std::ffi::c_int;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NativeWindow {
    X11(u32),
    Wayland(WaylandWindow),
}

/// A window or pixmap surface identifies its native drawable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EglSurfaceType {
    Window(NativeWindow),
    Pixmap(u32),
    Pbuffer,
}

/// A creation attribute's name, and its supported values with the default first.
type CreationAttribute = (c_int, &'static [c_int]);

const COMMON_ATTRIBUTES: [CreationAttribute; 3] = [
    // OpenGL versions without sRGB rendering ignore this attribute.
    (EGL_GL_COLORSPACE, &[EGL_GL_COLORSPACE_LINEAR, EGL_GL_COLORSPACE_SRGB]),
    (EGL_VG_COLORSPACE, &[EGL_VG_COLORSPACE_sRGB]),
    (EGL_VG_ALPHA_FORMAT, &[EGL_VG_ALPHA_FORMAT_NONPRE]),
];
const WINDOW_ATTRIBUTES: [CreationAttribute; 1] = [(EGL_RENDER_BUFFER, &[EGL_BACK_BUFFER, EGL_SINGLE_BUFFER])];
const PBUFFER_ATTRIBUTES: [CreationAttribute; 4] = [
    (EGL_LARGEST_PBUFFER, &[0, 1]),
    (EGL_MIPMAP_TEXTURE, &[0, 1]),
    (EGL_TEXTURE_FORMAT, &[EGL_NO_TEXTURE]),
    (EGL_TEXTURE_TARGET, &[EGL_NO_TEXTURE]),
];

/// Returns the supported values of the creation attribute `name`, which are none if the surface type lacks it.
fn get_supported_values(surface_type: EglSurfaceType, name: c_int) -> &'static [c_int] {
    let specific_attributes: &[CreationAttribute] = match surface_type {
        EglSurfaceType::Window(_) => &WINDOW_ATTRIBUTES,
        EglSurfaceType::Pixmap(_) => &[],
        EglSurfaceType::Pbuffer => &PBUFFER_ATTRIBUTES,
    };
    specific_attributes.iter().chain(&COMMON_ATTRIBUTES).find(|entry| entry.0 == name).map_or(&[], |entry| entry.1)
}

pub fn validate_surface_attributes(surface_type: EglSurfaceType, attributes: &AttributeList) -> EglResult {
    attributes.iter().try_for_each(|(name, value)| match name {
        EGL_WIDTH | EGL_HEIGHT if surface_type == EglSurfaceType::Pbuffer => {
            check_condition(value >= 0, EGL_BAD_PARAMETER)
        }
        EGL_VG_COLORSPACE if value == EGL_VG_COLORSPACE_LINEAR => Err(EGL_BAD_MATCH),
        EGL_VG_ALPHA_FORMAT if value == EGL_VG_ALPHA_FORMAT_PRE => Err(EGL_BAD_MATCH),
        _ => check_condition(get_supported_values(surface_type, name).contains(&value), EGL_BAD_ATTRIBUTE),
    })
}

impl EglSurfaceState {
    /// EGL calls the only color buffer of a pbuffer its back buffer.
    pub(super) fn render_buffer(&self) -> c_int {
        let has_back_buffer = self.surface_type == EglSurfaceType::Pbuffer || self.surface.format().double_buffered;
        if has_back_buffer { EGL_BACK_BUFFER } else { EGL_SINGLE_BUFFER }
    }

    /// Returns `None` for a pbuffer attribute of another type of surface, which is not an error.
    pub fn query_attribute(&self, name: c_int) -> EglResult<Option<c_int>> {
        let is_pbuffer_attribute = name == EGL_MIPMAP_LEVEL || PBUFFER_ATTRIBUTES.iter().any(|entry| entry.0 == name);
        let get_stored_value = |default| self.attributes.lock().get_or(name, default);
        Ok(Some(match name {
            _ if is_pbuffer_attribute && self.surface_type != EglSurfaceType::Pbuffer => return Ok(None),
            EGL_CONFIG_ID => self.config_handle as c_int,
            EGL_WIDTH => self.surface.query_size().0 as c_int,
            EGL_HEIGHT => self.surface.query_size().1 as c_int,
            EGL_RENDER_BUFFER => self.render_buffer(),
            EGL_HORIZONTAL_RESOLUTION | EGL_VERTICAL_RESOLUTION | EGL_PIXEL_ASPECT_RATIO => EGL_UNKNOWN,
            EGL_MULTISAMPLE_RESOLVE => EGL_MULTISAMPLE_RESOLVE_DEFAULT,
            EGL_SWAP_BEHAVIOR => get_stored_value(EGL_BUFFER_PRESERVED),
            EGL_MIPMAP_LEVEL => get_stored_value(0),
            _ => get_stored_value(*get_supported_values(self.surface_type, name).first().ok_or(EGL_BAD_ATTRIBUTE)?),
        }))
    }

    pub fn set_attribute(&self, name: c_int, value: c_int) -> EglResult {
        match (name, value) {
            (EGL_MIPMAP_LEVEL, _) | (EGL_MULTISAMPLE_RESOLVE, EGL_MULTISAMPLE_RESOLVE_DEFAULT) => {}
            (EGL_SWAP_BEHAVIOR, EGL_BUFFER_PRESERVED | EGL_BUFFER_DESTROYED) => {}
            (EGL_MULTISAMPLE_RESOLVE, EGL_MULTISAMPLE_RESOLVE_BOX) => return Err(EGL_BAD_MATCH),
            (EGL_MULTISAMPLE_RESOLVE | EGL_SWAP_BEHAVIOR, _) => return Err(EGL_BAD_PARAMETER),
            _ => return Err(EGL_BAD_ATTRIBUTE),
        }
        self.attributes.lock().set(name, value);
        Ok(())
    }
}
