//! `glEnable` and `glDisable`. All capabilities except texture targets and vertex arrays are bits of one set.

use super::Context;
use super::enums::*;
use super::error::{GlError, GlResult};
use super::list::StateAssignment;
use super::snapshot::DirtyFlags;
use crate::fragment::state::MAX_TEXTURE_UNITS;

/// Declares the capabilities. Each row gives their attribute group besides `GL_ENABLE_BIT`, and their dirty flags.
macro_rules! capabilities {
    ($($group:ident, $dirty:ident: $($constant:ident)+;)+) => {
        #[allow(non_camel_case_types, reason = "named after the constants")]
        enum CapabilityBit {
            $($($constant),+),+
        }

        #[inline(always)]
        fn get_capability_bit(capability: GLenum) -> Option<(u128, DirtyFlags)> {
            match capability {
                $($($constant => Some((1 << CapabilityBit::$constant as u8, DirtyFlags::$dirty)),)+)+
                _ => None,
            }
        }

        const GROUPS: &[(GLbitfield, u128)] =
            &[$(($group, 0 $(| 1 << CapabilityBit::$constant as u8)+),)+ (GL_TEXTURE_BIT, !0 << FIRST_TEX_GEN_BIT)];
    };
}

capabilities! {
    GL_COLOR_BUFFER_BIT, FRAGMENT: GL_ALPHA_TEST GL_BLEND GL_DITHER GL_COLOR_LOGIC_OP GL_INDEX_LOGIC_OP
        GL_FRAMEBUFFER_SRGB;
    GL_ENABLE_BIT, FRAGMENT: GL_TEXTURE_CUBE_MAP_SEAMLESS;
    GL_DEPTH_BUFFER_BIT, FRAGMENT: GL_DEPTH_TEST;
    GL_STENCIL_BUFFER_BIT, FRAGMENT: GL_STENCIL_TEST GL_STENCIL_TEST_TWO_SIDE_EXT;
    GL_SCISSOR_BIT, FRAGMENT: GL_SCISSOR_TEST;
    GL_MULTISAMPLE_BIT, FRAGMENT: GL_MULTISAMPLE GL_SAMPLE_ALPHA_TO_COVERAGE GL_SAMPLE_ALPHA_TO_ONE GL_SAMPLE_COVERAGE;
    GL_FOG_BIT, FRAGMENT: GL_FOG GL_COLOR_SUM;
    GL_POINT_BIT, GEOMETRY: GL_POINT_SMOOTH;
    GL_POINT_BIT, BOTH: GL_POINT_SPRITE_ARB;
    GL_LINE_BIT, GEOMETRY: GL_LINE_SMOOTH GL_LINE_STIPPLE;
    GL_POLYGON_BIT, GEOMETRY: GL_CULL_FACE GL_POLYGON_SMOOTH
        GL_POLYGON_OFFSET_POINT GL_POLYGON_OFFSET_LINE GL_POLYGON_OFFSET_FILL;
    GL_POLYGON_BIT, FRAGMENT: GL_POLYGON_STIPPLE;
    GL_LIGHTING_BIT, BOTH: GL_LIGHTING;
    GL_LIGHTING_BIT, GEOMETRY: GL_COLOR_MATERIAL
        GL_LIGHT0 GL_LIGHT1 GL_LIGHT2 GL_LIGHT3 GL_LIGHT4 GL_LIGHT5 GL_LIGHT6 GL_LIGHT7;
    GL_TRANSFORM_BIT, GEOMETRY: GL_NORMALIZE GL_RESCALE_NORMAL GL_DEPTH_CLAMP
        GL_CLIP_DISTANCE0 GL_CLIP_DISTANCE1 GL_CLIP_DISTANCE2 GL_CLIP_DISTANCE3
        GL_CLIP_DISTANCE4 GL_CLIP_DISTANCE5 GL_CLIP_DISTANCE6 GL_CLIP_DISTANCE7;
    GL_ENABLE_BIT, SHADERS: GL_VERTEX_PROGRAM_ARB GL_FRAGMENT_PROGRAM_ARB;
    GL_ENABLE_BIT, GEOMETRY: GL_VERTEX_PROGRAM_POINT_SIZE GL_VERTEX_PROGRAM_TWO_SIDE;
    GL_EVAL_BIT, NONE: GL_AUTO_NORMAL
        GL_MAP1_COLOR_4 GL_MAP1_INDEX GL_MAP1_NORMAL
        GL_MAP1_TEXTURE_COORD_1 GL_MAP1_TEXTURE_COORD_2 GL_MAP1_TEXTURE_COORD_3 GL_MAP1_TEXTURE_COORD_4
        GL_MAP1_VERTEX_3 GL_MAP1_VERTEX_4
        GL_MAP2_COLOR_4 GL_MAP2_INDEX GL_MAP2_NORMAL
        GL_MAP2_TEXTURE_COORD_1 GL_MAP2_TEXTURE_COORD_2 GL_MAP2_TEXTURE_COORD_3 GL_MAP2_TEXTURE_COORD_4
        GL_MAP2_VERTEX_3 GL_MAP2_VERTEX_4;
}

/// The bits from here on are the four `GL_TEXTURE_GEN_…` capabilities of each texture unit.
const FIRST_TEX_GEN_BIT: usize = 128 - 4 * MAX_TEXTURE_UNITS;
fn create_capability_error(capability: GLenum) -> GlError {
    GlError::invalid_enum("cap", capability, "a capability")
}

#[derive(Clone, Copy)]
pub struct EnabledCapabilities(u128);

impl Default for EnabledCapabilities {
    fn default() -> Self {
        Self(1 << CapabilityBit::GL_DITHER as u8 | 1 << CapabilityBit::GL_MULTISAMPLE as u8)
    }
}

impl EnabledCapabilities {
    #[inline(always)]
    pub fn is_enabled(self, capability: GLenum) -> bool {
        get_capability_bit(capability).is_some_and(|(bit, _)| self.0 & bit != 0)
    }

    /// Returns one enable bit for each of the s, t, r and q coordinates of `unit`.
    pub fn get_tex_gen_mask(self, unit: usize) -> u8 {
        (self.0 >> (FIRST_TEX_GEN_BIT + 4 * unit)) as u8 & 0xF
    }

    /// Returns the enable bits of the 1D or 2D evaluator maps, from bit 0 in the order of their constants.
    #[inline]
    pub fn get_evaluator_map_mask(self, is_2d: bool) -> u32 {
        (self.0 >> if is_2d { CapabilityBit::GL_MAP2_COLOR_4 } else { CapabilityBit::GL_MAP1_COLOR_4 } as u8) as u32
    }

    /// Restores from `saved` the capabilities of the attribute groups in `mask`.
    pub fn restore_groups(&mut self, saved: Self, mask: GLbitfield) {
        for (_, bits) in GROUPS.iter().filter(|(group, _)| mask & (group | GL_ENABLE_BIT) != 0) {
            self.0 = self.0 & !bits | saved.0 & bits;
        }
    }
}

impl Context {
    /// Returns the bit of `capability`, which may depend on the active texture unit, and its dirty flags.
    #[inline]
    fn find_capability_bit(&self, capability: GLenum) -> Option<(u128, DirtyFlags)> {
        if let GL_TEXTURE_GEN_S..=GL_TEXTURE_GEN_Q = capability {
            if self.state.texture.active >= MAX_TEXTURE_UNITS {
                // The unit has no coordinates, so the capability stays disabled.
                return Some((0, DirtyFlags::NONE));
            }
            let bit_index =
                FIRST_TEX_GEN_BIT + 4 * self.state.texture.active + (capability - GL_TEXTURE_GEN_S) as usize;
            return Some((1 << bit_index, DirtyFlags::GEOMETRY));
        }
        get_capability_bit(capability)
    }

    /// EXT_vertex_array also enables arrays with `glEnable`. They are client state, which display lists do not compile.
    #[inline]
    pub fn set_capability(&mut self, capability: GLenum, enabled: bool) -> GlResult {
        let command = move |gl: &mut Self| gl.update_capability(capability, enabled);
        if self.is_compiling() && self.client.arrays.is_enabled(capability).is_some() {
            return self.execute_immediately(command);
        }
        self.compile_or_execute_setter(|| StateAssignment::from_capability(capability, enabled), command)
    }

    fn update_capability(&mut self, capability: GLenum, enabled: bool) -> GlResult {
        match self.find_capability_bit(capability) {
            Some((bit, _)) if (self.enables.0 & bit != 0) == enabled => {}
            Some((bit, dirty)) => {
                if capability == GL_COLOR_MATERIAL {
                    self.update_tracked_materials();
                }
                self.enables.0 ^= bit;
                self.dirty |= dirty;
            }
            None if self.debug.is_enabled(capability).is_some() => {
                self.debug.set_enabled(capability, enabled);
                // The usage hints are checked when the snapshot is updated.
                self.dirty |= DirtyFlags::INPUTS;
            }
            None => match self.is_texturing_enabled(capability) {
                Some(was_enabled) if was_enabled == enabled => {}
                Some(_) => self.toggle_texturing(capability)?,
                None => self.set_array_enabled(capability, enabled).map_err(|_| create_capability_error(capability))?,
            },
        }
        Ok(())
    }

    #[inline(always)]
    pub fn is_enabled(&self, capability: GLenum) -> GlResult<bool> {
        self.find_capability_state(capability).ok_or_else(|| create_capability_error(capability))
    }

    /// Returns whether `capability` is enabled, or `None` if it is not a valid capability.
    #[inline(always)]
    pub(super) fn find_capability_state(&self, capability: GLenum) -> Option<bool> {
        let is_set = self.find_capability_bit(capability).map(|(bit, _)| self.enables.0 & bit != 0);
        let is_set = is_set.or_else(|| self.is_texturing_enabled(capability));
        is_set.or_else(|| self.client.arrays.is_enabled(capability)).or_else(|| self.debug.is_enabled(capability))
    }
}
