//! Generating texture coordinates (section 2.11.4).

use super::Context;
use super::enums::*;
use super::error::{GlError, GlResult, ensure};
use super::parameter_values::ParameterValues;
use super::snapshot::DirtyFlags;
use super::value::StateValue;
use crate::fragment::state::MAX_TEXTURE_UNITS;
use crate::geometry::state::{TexCoordTransform, TexGen};
use glam::{Mat4, Vec4};

#[derive(Clone, Copy, PartialEq)]
enum TexGenMode {
    ObjectLinear,
    EyeLinear,
    SphereMap,
    ReflectionMap,
    NormalMap,
}

gl_enum!(TexGenMode, "GL_TEXTURE_GEN_MODE", "a generation mode", {
    GL_OBJECT_LINEAR => ObjectLinear,
    GL_EYE_LINEAR => EyeLinear,
    GL_SPHERE_MAP => SphereMap,
    GL_REFLECTION_MAP => ReflectionMap,
    GL_NORMAL_MAP => NormalMap,
});

#[derive(Clone, Copy, PartialEq)]
struct TexGenParameters {
    mode: TexGenMode,
    object_plane: Vec4,
    eye_plane: Vec4,
}

/// Indexed by texture unit, then by coordinate (s, t, r, q).
#[derive(Clone)]
pub struct TexGenState([[TexGenParameters; 4]; MAX_TEXTURE_UNITS]);

impl Default for TexGenState {
    fn default() -> Self {
        let generator = |plane| TexGenParameters { mode: TexGenMode::EyeLinear, object_plane: plane, eye_plane: plane };
        Self([[Vec4::X, Vec4::Y, Vec4::ZERO, Vec4::ZERO].map(generator); MAX_TEXTURE_UNITS])
    }
}

impl TexGenState {
    pub fn get_plane(&self, unit: usize, coordinate: usize, is_eye: bool) -> Vec4 {
        let generator = &self.0[unit][coordinate];
        if is_eye { generator.eye_plane } else { generator.object_plane }
    }
}

impl TexGenParameters {
    fn to_tex_gen(self) -> TexGen {
        match self.mode {
            TexGenMode::ObjectLinear => TexGen::ObjectLinear(self.object_plane),
            TexGenMode::EyeLinear => TexGen::EyeLinear(self.eye_plane),
            TexGenMode::SphereMap => TexGen::SphereMap,
            TexGenMode::ReflectionMap => TexGen::ReflectionMap,
            TexGenMode::NormalMap => TexGen::NormalMap,
        }
    }
}

pub fn get_value_count(name: GLenum) -> usize {
    if matches!(name, GL_OBJECT_PLANE | GL_EYE_PLANE) { 4 } else { 1 }
}

fn get_coordinate_index(coordinate: GLenum) -> GlResult<usize> {
    get_enum_index(coordinate, GL_S, 4)
        .ok_or_else(|| GlError::invalid_enum("coord", coordinate, "GL_S, GL_T, GL_R or GL_Q"))
}

impl Context {
    pub fn set_tex_gen_parameter(&mut self, coordinate: GLenum, name: GLenum, params: ParameterValues) -> GlResult {
        let slot = &mut self.state.tex_gen.0[self.state.texture.get_active_coordinate_set()?]
            [get_coordinate_index(coordinate)?];
        let mut generator = *slot;
        match name {
            GL_TEXTURE_GEN_MODE => generator.mode = params.parse_enum()?,
            GL_OBJECT_PLANE => generator.object_plane = params.to_vector(),
            GL_EYE_PLANE => {
                generator.eye_plane = self.matrices.transform_plane_to_eye(params.to_vector().as_dvec4()).as_vec4()
            }
            _ => return Err(GlError::invalid_enum("pname", name, "a texture coordinate generation parameter")),
        }
        let last_coordinate = match generator.mode {
            TexGenMode::SphereMap => GL_T,
            TexGenMode::ReflectionMap | TexGenMode::NormalMap => GL_R,
            TexGenMode::ObjectLinear | TexGenMode::EyeLinear => GL_Q,
        };
        ensure!(
            coordinate <= last_coordinate,
            InvalidEnum,
            "mode={} cannot generate coord={}",
            EnumName(generator.mode.to_gl()),
            EnumName(coordinate)
        )?;
        self.dirty.assign_state(DirtyFlags::GEOMETRY, slot, generator);
        Ok(())
    }

    pub fn get_tex_gen_parameter(&self, coordinate: GLenum, name: GLenum) -> GlResult<StateValue> {
        let generator =
            &self.state.tex_gen.0[self.state.texture.get_active_coordinate_set()?][get_coordinate_index(coordinate)?];
        match name {
            GL_TEXTURE_GEN_MODE => Ok(generator.mode.into()),
            GL_OBJECT_PLANE => Ok(generator.object_plane.into()),
            GL_EYE_PLANE => Ok(generator.eye_plane.into()),
            _ => Err(GlError::invalid_enum("pname", name, "a texture coordinate generation parameter")),
        }
    }

    pub(super) fn lower_tex_coords(&self) -> Vec<TexCoordTransform> {
        let lower = |(unit, generators): (usize, &[TexGenParameters; 4])| {
            let enabled = self.enables.get_tex_gen_mask(unit);
            let matrix = Some(self.matrices.texture(unit)).filter(|&matrix| matrix != Mat4::IDENTITY);
            (enabled != 0 || matrix.is_some()).then(|| {
                let generate =
                    std::array::from_fn(|axis| (enabled >> axis & 1 != 0).then(|| generators[axis].to_tex_gen()));
                TexCoordTransform { unit, generate, matrix }
            })
        };
        self.state.tex_gen.0.iter().enumerate().filter_map(lower).collect()
    }
}
