//! Materials, and `glColorMaterial` (sections 2.14.2 and 2.14.3).
//!
//! Materials are vertex attributes. For a material that tracks the current color, lighting reads the color itself, so
//! `glColor` has no extra cost. The stored material is updated only when tracking stops.

use super::Context;
use super::enums::*;
use super::error::{GlResult, ensure, ensure_enum};
use super::lighting::MAX_EXPONENT;
use super::parameter_values::ParameterValues;
use super::primitive::FaceSelection;
use super::snapshot::DirtyFlags;
use super::value::StateValue;
use crate::geometry::input::{Attribute, AttributeSet, CurrentValues, MaterialProperty, Side};
use glam::Vec4;
use std::sync::atomic::Ordering;

/// The attributes that are material properties.
pub const MATERIALS: AttributeSet = get_material_attributes(Side::Front).union(get_material_attributes(Side::Back));

const fn get_material_attributes(side: Side) -> AttributeSet {
    AttributeSet::EMPTY
        .with_attribute(Attribute::material(side, MaterialProperty::Ambient))
        .with_attribute(Attribute::material(side, MaterialProperty::Diffuse))
        .with_attribute(Attribute::material(side, MaterialProperty::Specular))
        .with_attribute(Attribute::material(side, MaterialProperty::Emission))
        .with_attribute(Attribute::material(side, MaterialProperty::Shininess))
        .with_attribute(Attribute::material(side, MaterialProperty::ColorIndexes))
}

#[derive(Clone)]
pub struct MaterialState {
    /// The `face` and `mode` of `glColorMaterial`.
    color_material: (FaceSelection, GLenum),
}

impl Default for MaterialState {
    fn default() -> Self {
        Self { color_material: (FaceSelection::Both, GL_AMBIENT_AND_DIFFUSE) }
    }
}

pub fn set_initial_values(values: &mut CurrentValues) {
    for side in [Side::Front, Side::Back] {
        values[Attribute::material(side, MaterialProperty::Ambient).index()] = Vec4::new(0.2, 0.2, 0.2, 1.0);
        values[Attribute::material(side, MaterialProperty::Diffuse).index()] = Vec4::new(0.8, 0.8, 0.8, 1.0);
        values[Attribute::material(side, MaterialProperty::ColorIndexes).index()] = Vec4::new(0.0, 1.0, 1.0, 1.0);
    }
}

#[inline(always)]
pub fn get_value_count(name: GLenum) -> usize {
    match name {
        GL_AMBIENT | GL_DIFFUSE | GL_SPECULAR | GL_EMISSION | GL_AMBIENT_AND_DIFFUSE => 4,
        GL_COLOR_INDEXES => 3,
        _ => 1,
    }
}

gl_enum!(MaterialProperty, "pname", "a material parameter", {
    GL_AMBIENT => Ambient,
    GL_DIFFUSE => Diffuse,
    GL_SPECULAR => Specular,
    GL_EMISSION => Emission,
    GL_SHININESS => Shininess,
    GL_COLOR_INDEXES => ColorIndexes,
});

/// Returns the material attributes that `faces` and the parameter `name` select.
#[inline(always)]
fn select_attributes(faces: FaceSelection, name: GLenum) -> GlResult<AttributeSet> {
    let properties = match name {
        GL_AMBIENT_AND_DIFFUSE => [MaterialProperty::Ambient, MaterialProperty::Diffuse],
        _ => [MaterialProperty::from_gl(name)?; 2],
    };
    let add = |set: AttributeSet, &side| {
        set.with_attribute(Attribute::material(side, properties[0]))
            .with_attribute(Attribute::material(side, properties[1]))
    };
    Ok(faces.to_sides().iter().fold(AttributeSet::EMPTY, add))
}

#[inline(always)]
fn parse_material_value(name: GLenum, params: ParameterValues) -> GlResult<Vec4> {
    match name {
        GL_SHININESS => {}
        GL_COLOR_INDEXES => return Ok(params.to_vector()),
        _ => return Ok(params.to_color()),
    }
    // An integer comparison cannot trap on NaN, and orders non-negative floats correctly.
    let bits = params.to_float().to_bits();
    let is_legal = bits <= MAX_EXPONENT.to_bits() || bits == (-0.0f32).to_bits();
    ensure!(is_legal, InvalidValue, "GL_SHININESS={} is outside [0, {MAX_EXPONENT}]", f32::from_bits(bits))?;
    Ok(Vec4::W.with_x(params.to_float()))
}

impl Context {
    #[inline(always)]
    pub fn set_material_parameter(&mut self, face: GLenum, name: GLenum, params: ParameterValues) -> GlResult {
        let selected = FaceSelection::from_gl(face).and_then(|faces| select_attributes(faces, name));
        match selected.and_then(|attributes| Ok((attributes, parse_material_value(name, params)?))) {
            Ok((attributes, value))
                if self.is_compiling() && self.shared.has_material_shader.load(Ordering::Relaxed) =>
            {
                self.compile_uniform_material(attributes, value)
            }
            Ok((mut attributes, value)) => attributes.try_for_each(|attribute| self.set_attribute(attribute, value)),
            Err(error) => self.raise_or_compile_error(error),
        }
    }

    /// Keeps the material out of the list's meshes, in which it would be a vertex attribute that no shader can read.
    #[cold]
    fn compile_uniform_material(&mut self, attributes: AttributeSet, value: Vec4) -> GlResult {
        self.compile_or_execute_per_vertex(move |gl| {
            attributes.for_each(|attribute| gl.recorder.set_attribute(attribute, value));
            Ok(())
        })
    }

    pub(super) fn get_material_value(&self, side: Side, property: MaterialProperty) -> Vec4 {
        let attribute = Attribute::material(side, property);
        self.get_current_value(if self.get_tracked_materials().contains(attribute) {
            Attribute::COLOR
        } else {
            attribute
        })
    }

    pub fn get_material_parameter(&self, face: GLenum, name: GLenum) -> GlResult<StateValue> {
        let value = self.get_material_value(Side::from_gl(face)?, MaterialProperty::from_gl(name)?);
        Ok(match name {
            GL_SHININESS => value.x.into(),
            GL_COLOR_INDEXES => value.truncate().into(),
            _ => StateValue::from_normalized(value),
        })
    }

    pub fn set_color_material(&mut self, face: GLenum, name: GLenum) -> GlResult {
        let faces = FaceSelection::from_gl(face)?;
        ensure_enum(get_value_count(name) == 4, "mode", name, "a material color")?;
        self.update_tracked_materials();
        self.dirty.assign_state(DirtyFlags::GEOMETRY, &mut self.state.material.color_material, (faces, name));
        Ok(())
    }

    /// Returns the material attributes that track the current color.
    pub(super) fn get_tracked_materials(&self) -> AttributeSet {
        let (faces, name) = self.state.material.color_material;
        select_attributes(faces, name).ok().filter(|_| self.enables.is_enabled(GL_COLOR_MATERIAL)).unwrap_or_default()
    }

    /// Stores the current color in the materials that track it.
    pub(super) fn update_tracked_materials(&mut self) {
        let color = self.get_current_value(Attribute::COLOR);
        self.get_tracked_materials().for_each(|attribute| self.recorder.set_attribute(attribute, color));
    }

    pub(super) fn query_color_material_state(&self, name: GLenum) -> Option<StateValue> {
        match name {
            GL_COLOR_MATERIAL_FACE => Some(self.state.material.color_material.0.into()),
            GL_COLOR_MATERIAL_PARAMETER => Some(self.state.material.color_material.1.into()),
            _ => None,
        }
    }
}
