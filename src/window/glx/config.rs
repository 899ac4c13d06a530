//! The attributes of a `GLXFBConfig`, and how configs are matched and sorted (GLX 1.4, section 3.3.3).

use super::constants::*;
use crate::context::drawable::BufferFormat;
use crate::window::MAX_SURFACE_SIZE;
use crate::window::attributes::MatchRule::{AtLeast, Exact, Mask};
use crate::window::attributes::{AttributeList, DONT_CARE, MatchCriterion};
use crate::window::config::FramebufferConfig;
use crate::window::x11::{XVisual, XVisualClass};
use std::ffi::c_int;
use std::sync::atomic::AtomicU8;

/// Returns the address that config IDs are added to. libglvnd needs handles that no other vendor can have, and programs
/// need the same handles on every connection.
pub fn get_handle_base() -> usize {
    /// Never accessed. It has a byte for each config that a server could have.
    static HANDLE_RANGE: [AtomicU8; 1 << 16] = [const { AtomicU8::new(0) }; _];
    HANDLE_RANGE.as_ptr().addr()
}

/// The match criteria of table 3.4. Other attributes are ignored, because programs pass extension attributes without
/// checking for support.
const MATCH_CRITERIA: &[MatchCriterion] = &[
    (GLX_BUFFER_SIZE, AtLeast, 0),
    (GLX_LEVEL, Exact, 0),
    (GLX_DOUBLEBUFFER, Exact, DONT_CARE),
    (GLX_STEREO, Exact, 0),
    (GLX_AUX_BUFFERS, AtLeast, 0),
    (GLX_RED_SIZE, AtLeast, 0),
    (GLX_GREEN_SIZE, AtLeast, 0),
    (GLX_BLUE_SIZE, AtLeast, 0),
    (GLX_ALPHA_SIZE, AtLeast, 0),
    (GLX_DEPTH_SIZE, AtLeast, 0),
    (GLX_STENCIL_SIZE, AtLeast, 0),
    (GLX_ACCUM_RED_SIZE, AtLeast, 0),
    (GLX_ACCUM_GREEN_SIZE, AtLeast, 0),
    (GLX_ACCUM_BLUE_SIZE, AtLeast, 0),
    (GLX_ACCUM_ALPHA_SIZE, AtLeast, 0),
    (GLX_SAMPLE_BUFFERS, AtLeast, 0),
    (GLX_SAMPLES, AtLeast, 0),
    (GLX_RENDER_TYPE, Mask, GLX_RGBA_BIT),
    (GLX_DRAWABLE_TYPE, Mask, GLX_WINDOW_BIT),
    (GLX_X_RENDERABLE, Exact, DONT_CARE),
    (GLX_X_VISUAL_TYPE, Exact, DONT_CARE),
    (GLX_CONFIG_CAVEAT, Exact, DONT_CARE),
    (GLX_TRANSPARENT_TYPE, Exact, GLX_NONE),
];

#[derive(Clone, Copy)]
pub struct GlxConfig {
    /// The `GLX_FBCONFIG_ID`, starting at 1.
    pub id: c_int,
    pub format: BufferFormat,
    pub visual: XVisual,
    /// Whether `glXGetConfig` reports this config for `visual`.
    pub is_primary: bool,
}

impl GlxConfig {
    pub fn handle(&self) -> usize {
        get_handle_base() + self.id as usize
    }

    pub fn render_type(&self) -> c_int {
        if self.format.color_index { GLX_COLOR_INDEX_TYPE } else { GLX_RGBA_TYPE }
    }

    pub(super) fn to_framebuffer_config(self) -> FramebufferConfig {
        FramebufferConfig { format: self.format, visual: Some(self.visual) }
    }

    pub fn get_attribute(&self, name: c_int) -> Option<c_int> {
        let (Self { id, format, visual, .. }, config) = (*self, self.to_framebuffer_config());
        Some(match name {
            GLX_FBCONFIG_ID => id,
            GLX_VISUAL_ID => visual.id as c_int,
            GLX_SCREEN => visual.screen_index as c_int,
            GLX_X_VISUAL_TYPE => match visual.class {
                XVisualClass::TrueColor => GLX_TRUE_COLOR,
                XVisualClass::DirectColor => GLX_DIRECT_COLOR,
                XVisualClass::PseudoColor => GLX_PSEUDO_COLOR,
            },
            GLX_RGBA | GLX_RED_SIZE | GLX_GREEN_SIZE | GLX_BLUE_SIZE if format.color_index => 0,
            GLX_RENDER_TYPE if format.color_index => GLX_COLOR_INDEX_BIT,
            GLX_USE_GL | GLX_RGBA | GLX_X_RENDERABLE => 1,
            GLX_RENDER_TYPE => GLX_RGBA_BIT,
            GLX_DRAWABLE_TYPE => GLX_WINDOW_BIT | GLX_PIXMAP_BIT | GLX_PBUFFER_BIT,
            GLX_DOUBLEBUFFER => format.double_buffered.into(),
            GLX_BUFFER_SIZE => config.color_bits(),
            GLX_RED_SIZE | GLX_GREEN_SIZE | GLX_BLUE_SIZE => 8,
            GLX_ALPHA_SIZE => config.alpha_bits(),
            GLX_DEPTH_SIZE => format.depth_bits.into(),
            GLX_STENCIL_SIZE => format.stencil_bits.into(),
            GLX_ACCUM_RED_SIZE..=GLX_ACCUM_ALPHA_SIZE => 16 * c_int::from(format.has_accum),
            GLX_SAMPLE_BUFFERS => config.sample_count().min(1),
            GLX_SAMPLES => config.sample_count(),
            GLX_MAX_PBUFFER_WIDTH | GLX_MAX_PBUFFER_HEIGHT => MAX_SURFACE_SIZE as c_int,
            GLX_MAX_PBUFFER_PIXELS => (MAX_SURFACE_SIZE * MAX_SURFACE_SIZE) as c_int,
            GLX_CONFIG_CAVEAT | GLX_TRANSPARENT_TYPE => GLX_NONE,
            GLX_LEVEL | GLX_STEREO | GLX_AUX_BUFFERS | GLX_TRANSPARENT_INDEX_VALUE..=GLX_TRANSPARENT_ALPHA_VALUE => 0,
            GLX_OPTIMAL_PBUFFER_WIDTH_SGIX | GLX_OPTIMAL_PBUFFER_HEIGHT_SGIX => 0,
            // Programs query these attributes of unsupported extensions, ignore the status, and use the value.
            GLX_FRAMEBUFFER_SRGB_CAPABLE_ARB | GLX_FLOAT_COMPONENTS_NV | GLX_VISUAL_SELECT_GROUP_SGIX => 0,
            GLX_BIND_TO_TEXTURE_RGB_EXT..=GLX_Y_INVERTED_EXT => 0,
            GLX_SWAP_METHOD_OML => GLX_SWAP_COPY_OML,
            _ => return None,
        })
    }

    pub(super) fn matches_attributes(&self, attributes: &AttributeList) -> bool {
        attributes.matches_config(MATCH_CRITERIA, |name| match (name, self.format.color_index) {
            // Each color mode ignores the sizes of the other.
            (GLX_RED_SIZE..=GLX_ALPHA_SIZE, true) | (GLX_BUFFER_SIZE, false) => Some(c_int::MAX),
            _ => self.get_attribute(name),
        })
    }

    /// The sort priorities of table 3.4 in which our configs differ. The best config has the smallest key.
    pub(super) fn get_sort_key(&self, attributes: &AttributeList) -> impl Ord + use<> {
        let (format, buffer_size) = (self.format, self.to_framebuffer_config().color_bits());
        let requested_channels = (GLX_RED_SIZE..=GLX_ALPHA_SIZE).filter(|&name| attributes.is_positive(name));
        let requested_channel_bits: c_int = requested_channels.filter_map(|name| self.get_attribute(name)).sum();
        // Programs request a buffer size of 32 to get alpha, although that attribute is meant for color-index mode.
        let is_too_small = buffer_size < attributes.get_or(GLX_BUFFER_SIZE, 0);
        let color_key = (-requested_channel_bits, is_too_small, buffer_size);
        // 32 bits of depth are slower than 24 and interpolated no more precisely, so they come last.
        let depth_key = (format.depth_bits > 0, format.depth_bits > 24, std::cmp::Reverse(format.depth_bits));
        let ancillary_key = (format.samples, depth_key, format.stencil_bits, format.has_accum);
        (color_key, format.double_buffered, ancillary_key, self.visual.class)
    }
}
