//! Fog (section 3.10).

use super::Context;
use super::enums::*;
use super::error::{GlError, GlResult, ensure, ensure_enum};
use super::parameter_values::ParameterValues;
use super::snapshot::DirtyFlags;
use super::value::StateValue;
use crate::fragment::state::{Fog, FogFalloff};
use glam::Vec4;

#[derive(Clone, Copy, PartialEq)]
enum FogMode {
    Linear,
    Exp,
    Exp2,
}

gl_enum!(FogMode, "GL_FOG_MODE", "a fog mode", { GL_LINEAR => Linear, GL_EXP => Exp, GL_EXP2 => Exp2 });

#[derive(Clone, Copy, PartialEq)]
pub struct FogState {
    mode: FogMode,
    pub density: f32,
    pub start: f32,
    pub end: f32,
    pub color: Vec4,
    pub index: f32,
    pub from_coordinate: bool,
}

impl Default for FogState {
    fn default() -> Self {
        Self {
            mode: FogMode::Exp,
            density: 1.0,
            start: 0.0,
            end: 1.0,
            color: Vec4::ZERO,
            index: 0.0,
            from_coordinate: false,
        }
    }
}

pub fn get_value_count(name: GLenum) -> usize {
    if name == GL_FOG_COLOR { 4 } else { 1 }
}

impl Context {
    pub fn set_fog_parameter(&mut self, name: GLenum, params: ParameterValues) -> GlResult {
        let mut fog = self.state.fog;
        match name {
            GL_FOG_MODE => fog.mode = params.parse_enum()?,
            GL_FOG_DENSITY => fog.density = params.to_float(),
            GL_FOG_START => fog.start = params.to_float(),
            GL_FOG_END => fog.end = params.to_float(),
            GL_FOG_COLOR => fog.color = params.to_color(),
            GL_FOG_INDEX => fog.index = params.to_float(),
            GL_FOG_COORD_SRC => {
                let source = params.to_constant();
                ensure_enum(
                    matches!(source, GL_FOG_COORD | GL_FRAGMENT_DEPTH),
                    "GL_FOG_COORD_SRC",
                    source,
                    "GL_FOG_COORD or GL_FRAGMENT_DEPTH",
                )?;
                fog.from_coordinate = source == GL_FOG_COORD;
            }
            _ => return Err(GlError::invalid_enum("pname", name, "a fog parameter")),
        }
        ensure!(fog.density >= 0.0, InvalidValue, "GL_FOG_DENSITY={} is negative", fog.density)?;
        let affected = if name == GL_FOG_COORD_SRC { DirtyFlags::BOTH } else { DirtyFlags::FRAGMENT };
        self.dirty.assign_state(affected, &mut self.state.fog, fog);
        Ok(())
    }

    pub(super) fn lower_fog(&self) -> Option<Fog> {
        let FogState { mode, density, start, end, color, from_coordinate, .. } = self.state.fog;
        let falloff = match mode {
            FogMode::Linear => FogFalloff::Linear { start, end },
            FogMode::Exp => FogFalloff::Exp { density },
            FogMode::Exp2 => FogFalloff::Exp2 { density },
        };
        self.enables.is_enabled(GL_FOG).then(|| Fog {
            falloff,
            uses_coordinate: from_coordinate,
            color: self.clamp_fragment_color(color).into(),
            index: None,
        })
    }

    pub(super) fn query_fog_state(&self, name: GLenum) -> Option<StateValue> {
        let fog = &self.state.fog;
        Some(match name {
            GL_FOG_MODE => fog.mode.into(),
            GL_FOG_DENSITY => fog.density.into(),
            GL_FOG_START => fog.start.into(),
            GL_FOG_END => fog.end.into(),
            GL_FOG_COLOR => StateValue::from_normalized(self.clamp_fragment_color(fog.color)),
            GL_FOG_INDEX => fog.index.into(),
            GL_FOG_COORD_SRC => if fog.from_coordinate { GL_FOG_COORD } else { GL_FRAGMENT_DEPTH }.into(),
            _ => return None,
        })
    }
}
