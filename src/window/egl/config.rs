//! Listing, describing and choosing configs (EGL 1.5, section 3.4). A config's handle is its ID, counted from 1.

use super::constants::*;
use super::{EglDisplayState, EglResult, check_condition};
use crate::window::MAX_SURFACE_SIZE;
use crate::window::attributes::MatchRule::{AtLeast, Exact, Ignored, Mask};
use crate::window::attributes::{AttributeList, DONT_CARE, MatchCriterion};
use crate::window::config::{FramebufferConfig, list_rgba_formats, list_visual_groups};
use crate::window::pacing::MAX_SWAP_INTERVAL;
use crate::window::x11::{XScreen, XVisualClass};
use std::ffi::c_int;

// Visual classes in the X protocol.
const X_TRUE_COLOR: c_int = 4;
const X_DIRECT_COLOR: c_int = 5;

/// The match criteria of table 3.4.
const MATCH_CRITERIA: &[MatchCriterion] = &[
    (EGL_BUFFER_SIZE, AtLeast, 0),
    (EGL_RED_SIZE, AtLeast, 0),
    (EGL_GREEN_SIZE, AtLeast, 0),
    (EGL_BLUE_SIZE, AtLeast, 0),
    (EGL_LUMINANCE_SIZE, AtLeast, 0),
    (EGL_ALPHA_SIZE, AtLeast, 0),
    (EGL_ALPHA_MASK_SIZE, AtLeast, 0),
    (EGL_BIND_TO_TEXTURE_RGB, Exact, DONT_CARE),
    (EGL_BIND_TO_TEXTURE_RGBA, Exact, DONT_CARE),
    (EGL_COLOR_BUFFER_TYPE, Exact, EGL_RGB_BUFFER),
    (EGL_CONFIG_CAVEAT, Exact, DONT_CARE),
    (EGL_CONFIG_ID, Exact, DONT_CARE),
    (EGL_CONFORMANT, Mask, 0),
    (EGL_DEPTH_SIZE, AtLeast, 0),
    (EGL_LEVEL, Exact, 0),
    (EGL_MATCH_NATIVE_PIXMAP, Ignored, EGL_NONE),
    (EGL_MAX_PBUFFER_WIDTH, Ignored, 0),
    (EGL_MAX_PBUFFER_HEIGHT, Ignored, 0),
    (EGL_MAX_PBUFFER_PIXELS, Ignored, 0),
    (EGL_MAX_SWAP_INTERVAL, Exact, DONT_CARE),
    (EGL_MIN_SWAP_INTERVAL, Exact, DONT_CARE),
    (EGL_NATIVE_RENDERABLE, Exact, DONT_CARE),
    (EGL_NATIVE_VISUAL_ID, Ignored, 0),
    (EGL_NATIVE_VISUAL_TYPE, Exact, DONT_CARE),
    (EGL_RENDERABLE_TYPE, Mask, EGL_OPENGL_ES_BIT),
    (EGL_SAMPLE_BUFFERS, AtLeast, 0),
    (EGL_SAMPLES, AtLeast, 0),
    (EGL_STENCIL_SIZE, AtLeast, 0),
    (EGL_SURFACE_TYPE, Mask, EGL_WINDOW_BIT),
    (EGL_TRANSPARENT_TYPE, Exact, EGL_NONE),
    (EGL_TRANSPARENT_RED_VALUE, Ignored, 0),
    (EGL_TRANSPARENT_GREEN_VALUE, Ignored, 0),
    (EGL_TRANSPARENT_BLUE_VALUE, Ignored, 0),
];

/// A surface takes its format from its config and not from its visual, so one visual of each group is enough.
pub fn create_configs(screen: Option<&XScreen>) -> Vec<FramebufferConfig> {
    let groups = match screen {
        Some(screen) => list_visual_groups(screen).map(|(visuals, formats)| (Some(visuals[0]), formats)).collect(),
        None => vec![(None, list_rgba_formats())],
    };
    let preferred_class = groups.first().and_then(|(visual, _)| Some(visual.as_ref()?.class));
    let mut configs = Vec::new();
    for (visual, formats) in
        groups.into_iter().filter(|(visual, _)| visual.map(|visual| visual.class) == preferred_class)
    {
        // EGL has no accumulation buffer or color-index mode, and single buffering is a property of the surface.
        let formats =
            formats.into_iter().filter(|format| format.double_buffered && !format.has_accum && !format.color_index);
        configs.extend(formats.map(|format| FramebufferConfig { format, visual }));
    }
    configs
}

impl EglDisplayState {
    pub fn list_configs(&self) -> Vec<usize> {
        Vec::from_iter(1..=self.configs.len())
    }

    pub fn get_config(&self, handle: usize) -> EglResult<FramebufferConfig> {
        self.configs.get(handle.wrapping_sub(1)).copied().ok_or(EGL_BAD_CONFIG)
    }

    fn get_surface_types(&self) -> c_int {
        match self.connection {
            Some(_) => EGL_PBUFFER_BIT | EGL_WINDOW_BIT | EGL_PIXMAP_BIT,
            None if self.is_wayland() => EGL_PBUFFER_BIT | EGL_WINDOW_BIT,
            None => EGL_PBUFFER_BIT,
        }
    }

    pub fn get_config_attribute(&self, handle: usize, name: c_int) -> EglResult<c_int> {
        get_attribute(&self.get_config(handle)?, handle, self.get_surface_types(), name).ok_or(EGL_BAD_ATTRIBUTE)
    }

    /// Returns the handles of the matching configs, sorted from best to worst.
    pub fn choose_configs(&self, mut attributes: AttributeList) -> EglResult<Vec<usize>> {
        check_condition(attributes.iter().all(is_valid_attribute), EGL_BAD_ATTRIBUTE)?;
        if let Some(id) = attributes.get(EGL_CONFIG_ID).filter(|&id| id != DONT_CARE) {
            return Ok(Vec::from_iter(self.get_config(id as usize).and(Ok(id as usize))));
        }
        if self.connection.is_none() || attributes.get_or(EGL_SURFACE_TYPE, EGL_WINDOW_BIT) & EGL_WINDOW_BIT == 0 {
            attributes.set(EGL_NATIVE_VISUAL_TYPE, DONT_CARE);
        }
        let pixmap = attributes.get(EGL_MATCH_NATIVE_PIXMAP).filter(|&pixmap| pixmap != EGL_NONE);
        let pixmap = pixmap.map(|pixmap| self.query_pixmap(pixmap as u32)).transpose()?;
        let is_match = |&(config, handle): &(&FramebufferConfig, usize)| {
            // Other libraries' configs support every API, so desktop programs request the default, OpenGL ES 1.
            let get_extra_bits = |name| if name == EGL_RENDERABLE_TYPE { EGL_OPENGL_ES_BIT } else { 0 };
            let get_value =
                |name| Some(get_attribute(config, handle, self.get_surface_types(), name)? | get_extra_bits(name));
            attributes.matches_config(MATCH_CRITERIA, get_value)
                && pixmap.is_none_or(|(connection, geometry)| {
                    config.find_pixmap_visual(&connection.screens, geometry).is_some()
                })
        };
        let mut matches: Vec<_> = self.configs.iter().zip(1..).filter(is_match).collect();
        // The priorities of section 3.4.1.2 in which the matches can differ.
        matches.sort_by_key(|(FramebufferConfig { format, .. }, _)| {
            (format.has_alpha, format.samples, format.depth_bits, format.stencil_bits)
        });
        Ok(matches.into_iter().map(|(_, handle)| handle).collect())
    }
}

fn is_valid_attribute((name, value): (c_int, c_int)) -> bool {
    let Some(&(_, rule, _)) = MATCH_CRITERIA.iter().find(|criterion| criterion.0 == name) else { return false };
    match name {
        _ if value == DONT_CARE => !matches!(name, EGL_LEVEL | EGL_MATCH_NATIVE_PIXMAP),
        EGL_BIND_TO_TEXTURE_RGB | EGL_BIND_TO_TEXTURE_RGBA | EGL_NATIVE_RENDERABLE => matches!(value, 0 | 1),
        EGL_COLOR_BUFFER_TYPE => matches!(value, EGL_RGB_BUFFER | EGL_LUMINANCE_BUFFER),
        EGL_CONFIG_CAVEAT => matches!(value, EGL_NONE | EGL_SLOW_CONFIG | EGL_NON_CONFORMANT_CONFIG),
        EGL_TRANSPARENT_TYPE => matches!(value, EGL_NONE | EGL_TRANSPARENT_RGB),
        _ => value >= 0 || rule != AtLeast,
    }
}

fn get_attribute(config: &FramebufferConfig, handle: usize, surface_types: c_int, name: c_int) -> Option<c_int> {
    let FramebufferConfig { format, visual } = config;
    Some(match name {
        EGL_CONFIG_ID => handle as c_int,
        EGL_BUFFER_SIZE => config.color_bits(),
        EGL_RED_SIZE | EGL_GREEN_SIZE | EGL_BLUE_SIZE => 8,
        EGL_ALPHA_SIZE => config.alpha_bits(),
        EGL_DEPTH_SIZE => format.depth_bits.into(),
        EGL_STENCIL_SIZE => format.stencil_bits.into(),
        EGL_SAMPLE_BUFFERS => config.sample_count().min(1),
        EGL_SAMPLES => config.sample_count(),
        EGL_COLOR_BUFFER_TYPE => EGL_RGB_BUFFER,
        EGL_RENDERABLE_TYPE | EGL_CONFORMANT => EGL_OPENGL_BIT,
        EGL_SURFACE_TYPE => surface_types | EGL_SWAP_BEHAVIOR_PRESERVED_BIT,
        EGL_NATIVE_RENDERABLE => visual.is_some().into(),
        EGL_NATIVE_VISUAL_ID => visual.map_or(0, |visual| visual.id as c_int),
        EGL_NATIVE_VISUAL_TYPE => visual.map_or(EGL_NONE, |visual| {
            if visual.class == XVisualClass::DirectColor { X_DIRECT_COLOR } else { X_TRUE_COLOR }
        }),
        EGL_MAX_PBUFFER_WIDTH | EGL_MAX_PBUFFER_HEIGHT => MAX_SURFACE_SIZE as c_int,
        EGL_MAX_PBUFFER_PIXELS => (MAX_SURFACE_SIZE * MAX_SURFACE_SIZE) as c_int,
        EGL_MAX_SWAP_INTERVAL => MAX_SWAP_INTERVAL as c_int,
        EGL_CONFIG_CAVEAT | EGL_TRANSPARENT_TYPE => EGL_NONE,
        EGL_LUMINANCE_SIZE | EGL_ALPHA_MASK_SIZE | EGL_LEVEL | EGL_MIN_SWAP_INTERVAL => 0,
        EGL_BIND_TO_TEXTURE_RGB | EGL_BIND_TO_TEXTURE_RGBA => 0,
        EGL_TRANSPARENT_RED_VALUE | EGL_TRANSPARENT_GREEN_VALUE | EGL_TRANSPARENT_BLUE_VALUE => 0,
        _ => return None,
    })
}
