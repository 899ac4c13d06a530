//! Lights, the light model and shading (sections 2.14.1, 2.14.2 and 2.14.7).

use super::Context;
use super::enums::*;
use super::error::{GlError, GlResult, ensure, ensure_enum, gl_error};
use super::parameter_values::ParameterValues;
use super::snapshot::DirtyFlags;
use super::value::StateValue;
use crate::geometry::state::{Light, Lighting, MAX_LIGHTS};
use glam::{Vec3, Vec4};

/// The maximum shininess and spot exponent.
pub const MAX_EXPONENT: f32 = 128.0;
/// The initial `GL_LIGHT_MODEL_AMBIENT`.
pub const INITIAL_AMBIENT: Vec4 = Vec4::new(0.2, 0.2, 0.2, 1.0);

#[derive(Clone)]
pub struct LightingState {
    pub lights: [Light; MAX_LIGHTS],
    model: LightModel,
    pub flat_shading: bool,
}

#[derive(Clone, Copy, PartialEq)]
struct LightModel {
    ambient: Vec4,
    local_viewer: bool,
    two_sided: bool,
    separate_specular: bool,
}

impl Default for LightingState {
    fn default() -> Self {
        let light = |color| Light {
            ambient: Vec4::W,
            diffuse: color,
            specular: color,
            position: Vec4::Z,
            spot_direction: Vec3::NEG_Z,
            spot_exponent: 0.0,
            spot_cutoff: 180.0,
            attenuation: [1.0, 0.0, 0.0],
        };
        Self {
            lights: std::array::from_fn(|index| light(if index == 0 { Vec4::ONE } else { Vec4::W })),
            model: LightModel {
                ambient: INITIAL_AMBIENT,
                local_viewer: false,
                two_sided: false,
                separate_specular: false,
            },
            flat_shading: false,
        }
    }
}

impl LightingState {
    pub fn scene_ambient(&self) -> Vec4 {
        self.model.ambient
    }
}

/// Returns the number of values of the light or light model parameter `name`.
pub fn get_value_count(name: GLenum) -> usize {
    match name {
        GL_AMBIENT | GL_DIFFUSE | GL_SPECULAR | GL_POSITION | GL_LIGHT_MODEL_AMBIENT => 4,
        GL_SPOT_DIRECTION => 3,
        _ => 1,
    }
}

fn get_light_index(light: GLenum) -> GlResult<usize> {
    get_enum_index(light, GL_LIGHT0, MAX_LIGHTS).ok_or_else(|| {
        gl_error!(InvalidEnum, "light={} is outside [GL_LIGHT0, GL_LIGHT{}]", EnumName(light), MAX_LIGHTS - 1)
    })
}

impl Context {
    pub fn set_shade_model(&mut self, model: GLenum) -> GlResult {
        ensure_enum(matches!(model, GL_FLAT | GL_SMOOTH), "mode", model, "GL_FLAT or GL_SMOOTH")?;
        self.dirty.assign_state(DirtyFlags::GEOMETRY, &mut self.state.lighting.flat_shading, model == GL_FLAT);
        Ok(())
    }

    pub fn set_light_parameter(&mut self, light: GLenum, name: GLenum, params: ParameterValues) -> GlResult {
        let slot = &mut self.state.lighting.lights[get_light_index(light)?];
        let mut light = *slot;
        let value = params.to_float();
        let check_range = |is_legal: bool, range: &str| {
            ensure!(is_legal, InvalidValue, "{}={value} is outside {range}", EnumName(name)).map(|()| value)
        };
        match name {
            GL_AMBIENT => light.ambient = params.to_color(),
            GL_DIFFUSE => light.diffuse = params.to_color(),
            GL_SPECULAR => light.specular = params.to_color(),
            GL_POSITION => light.position = *self.matrices.modelview() * params.to_vector(),
            GL_SPOT_DIRECTION => light.spot_direction = (*self.matrices.modelview() * params.to_vector()).truncate(),
            GL_SPOT_EXPONENT => {
                light.spot_exponent = check_range((0.0..=MAX_EXPONENT).contains(&value), "[0, 128]")?;
            }
            GL_SPOT_CUTOFF => {
                let is_legal = (0.0..=90.0).contains(&value) || value == 180.0;
                light.spot_cutoff = check_range(is_legal, "[0, 90] and is not 180")?;
            }
            GL_CONSTANT_ATTENUATION..=GL_QUADRATIC_ATTENUATION => {
                let power = (name - GL_CONSTANT_ATTENUATION) as usize;
                light.attenuation[power] = check_range(value >= 0.0, "[0, infinity]")?;
            }
            _ => return Err(GlError::invalid_enum("pname", name, "a light parameter")),
        }
        self.dirty.assign_state(DirtyFlags::GEOMETRY, slot, light);
        Ok(())
    }

    pub fn get_light_parameter(&self, light: GLenum, name: GLenum) -> GlResult<StateValue> {
        let light = &self.state.lighting.lights[get_light_index(light)?];
        Ok(match name {
            GL_AMBIENT => StateValue::from_normalized(light.ambient),
            GL_DIFFUSE => StateValue::from_normalized(light.diffuse),
            GL_SPECULAR => StateValue::from_normalized(light.specular),
            GL_POSITION => light.position.into(),
            GL_SPOT_DIRECTION => light.spot_direction.into(),
            GL_SPOT_EXPONENT => light.spot_exponent.into(),
            GL_SPOT_CUTOFF => light.spot_cutoff.into(),
            GL_CONSTANT_ATTENUATION..=GL_QUADRATIC_ATTENUATION => {
                light.attenuation[(name - GL_CONSTANT_ATTENUATION) as usize].into()
            }
            _ => return Err(GlError::invalid_enum("pname", name, "a light parameter")),
        })
    }

    pub fn set_light_model_parameter(&mut self, name: GLenum, params: ParameterValues) -> GlResult {
        let mut model = self.state.lighting.model;
        match (name, params.to_constant()) {
            (GL_LIGHT_MODEL_AMBIENT, _) => model.ambient = params.to_color(),
            (GL_LIGHT_MODEL_LOCAL_VIEWER, _) => model.local_viewer = params.to_boolean(),
            (GL_LIGHT_MODEL_TWO_SIDE, _) => model.two_sided = params.to_boolean(),
            (GL_LIGHT_MODEL_COLOR_CONTROL, GL_SINGLE_COLOR) => model.separate_specular = false,
            (GL_LIGHT_MODEL_COLOR_CONTROL, GL_SEPARATE_SPECULAR_COLOR) => model.separate_specular = true,
            (GL_LIGHT_MODEL_COLOR_CONTROL, value) => {
                return Err(GlError::invalid_enum("param", value, "GL_SINGLE_COLOR or GL_SEPARATE_SPECULAR_COLOR"));
            }
            _ => return Err(GlError::invalid_enum("pname", name, "a light model parameter")),
        }
        let affected = if name == GL_LIGHT_MODEL_COLOR_CONTROL { DirtyFlags::BOTH } else { DirtyFlags::GEOMETRY };
        self.dirty.assign_state(affected, &mut self.state.lighting.model, model);
        Ok(())
    }

    pub(super) fn lower_lighting(&self) -> Option<Lighting> {
        let LightModel { ambient, local_viewer, two_sided, separate_specular } = self.state.lighting.model;
        let lights = self.state.lighting.lights.iter().zip(GL_LIGHT0..);
        self.enables.is_enabled(GL_LIGHTING).then(|| Lighting {
            lights: lights.filter(|&(_, name)| self.enables.is_enabled(name)).map(|(light, _)| *light).collect(),
            scene_ambient: ambient,
            local_viewer,
            two_sided,
            separate_specular,
            color_material: self.get_tracked_materials(),
        })
    }

    /// Whether fragments have a secondary color to add (section 3.9).
    pub(super) fn lower_color_sum(&self) -> bool {
        let is_lit = self.enables.is_enabled(GL_LIGHTING);
        if is_lit { self.state.lighting.model.separate_specular } else { self.enables.is_enabled(GL_COLOR_SUM) }
    }

    pub(super) fn query_lighting_state(&self, name: GLenum) -> Option<StateValue> {
        let LightingState { model, flat_shading, .. } = &self.state.lighting;
        Some(match name {
            GL_SHADE_MODEL => if *flat_shading { GL_FLAT } else { GL_SMOOTH }.into(),
            GL_LIGHT_MODEL_AMBIENT => StateValue::from_normalized(model.ambient),
            GL_LIGHT_MODEL_LOCAL_VIEWER => model.local_viewer.into(),
            GL_LIGHT_MODEL_TWO_SIDE => model.two_sided.into(),
            GL_LIGHT_MODEL_COLOR_CONTROL => {
                if model.separate_specular { GL_SEPARATE_SPECULAR_COLOR } else { GL_SINGLE_COLOR }.into()
            }
            GL_MAX_LIGHTS => MAX_LIGHTS.into(),
            _ => return None,
        })
    }
}
