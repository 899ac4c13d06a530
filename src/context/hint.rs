//! Hints (section 5.6). They are stored for queries, and do not affect rendering.

use super::Context;
use super::enums::*;
use super::error::{GlError, GlResult, ensure_enum};
use super::value::StateValue;

const TARGETS: [GLenum; 8] = [
    GL_PERSPECTIVE_CORRECTION_HINT,
    GL_POINT_SMOOTH_HINT,
    GL_LINE_SMOOTH_HINT,
    GL_POLYGON_SMOOTH_HINT,
    GL_FOG_HINT,
    GL_GENERATE_MIPMAP_HINT,
    GL_TEXTURE_COMPRESSION_HINT,
    GL_FRAGMENT_SHADER_DERIVATIVE_HINT,
];

#[derive(Clone)]
pub struct Hints([GLenum; TARGETS.len()]);

impl Default for Hints {
    fn default() -> Self {
        Self([GL_DONT_CARE; _])
    }
}

fn find_hint_index(target: GLenum) -> Option<usize> {
    TARGETS.iter().position(|&candidate| candidate == target)
}

impl Context {
    pub fn set_hint(&mut self, target: GLenum, mode: GLenum) -> GlResult {
        ensure_enum(
            matches!(mode, GL_DONT_CARE | GL_FASTEST | GL_NICEST),
            "mode",
            mode,
            "GL_DONT_CARE, GL_FASTEST or GL_NICEST",
        )?;
        self.state.hints.0
            [find_hint_index(target).ok_or_else(|| GlError::invalid_enum("target", target, "a hint target"))?] = mode;
        Ok(())
    }

    pub(super) fn query_hint_state(&self, name: GLenum) -> Option<StateValue> {
        Some(self.state.hints.0[find_hint_index(name)?].into())
    }
}
