//! The built-in variables, constants and state uniforms (chapter 7).

use super::tree::{StorageClass, Variable};
use super::types::{GlslType, StructType};
use crate::shader::interface::{ShaderStage, attribute_slot, result_slot, varying_slot};
use crate::shader::limits::*;
use crate::shader::state::{LightingProperty, StateMatrix, StateVector};
use std::ops::Range;
use std::sync::Arc;

const VEC4: GlslType = GlslType::float_vector(4);

pub fn find_builtin_constant(name: &str) -> Option<usize> {
    Some(match name.strip_prefix("gl_Max")? {
        "Lights" => LIGHT_COUNT,
        "ClipPlanes" => CLIP_PLANE_COUNT,
        "TextureUnits" => FIXED_TEXTURE_UNIT_COUNT,
        "TextureCoords" => MAX_TEXTURE_COORDS,
        "VertexAttribs" => MAX_VERTEX_ATTRIBS,
        "VertexUniformComponents" | "FragmentUniformComponents" => MAX_UNIFORM_COMPONENTS,
        "VaryingFloats" => MAX_VARYING_FLOATS,
        "VertexTextureImageUnits" | "TextureImageUnits" => MAX_TEXTURE_IMAGE_UNITS,
        "CombinedTextureImageUnits" => MAX_COMBINED_TEXTURE_IMAGE_UNITS,
        "DrawBuffers" => MAX_FRAGMENT_COLORS,
        _ => return None,
    })
}

pub fn find_builtin_variable(name: &str, stage: ShaderStage) -> Option<Variable> {
    use ShaderStage::{Fragment, Vertex};
    use StorageClass::{Input, Output};
    let (value_type, storage) = match (stage, name.strip_prefix("gl_")?) {
        (Vertex, "Vertex") => (VEC4, Input(attribute_slot::POSITION)),
        (Vertex, "Normal") => (GlslType::float_vector(3), Input(attribute_slot::NORMAL)),
        (Vertex, "Color") => (VEC4, Input(attribute_slot::COLOR)),
        (Vertex, "SecondaryColor") => (VEC4, Input(attribute_slot::SECONDARY_COLOR)),
        (Vertex, "FogCoord") => (GlslType::FLOAT, Input(attribute_slot::FOG_COORD)),
        (Vertex, name) if let Some([unit @ b'0'..=b'7']) = name.strip_prefix("MultiTexCoord").map(str::as_bytes) => {
            (VEC4, Input(attribute_slot::TEX_COORD + usize::from(unit - b'0')))
        }
        (Vertex, "Position") => (VEC4, Output(varying_slot::POSITION)),
        (Vertex, "PointSize") => (GlslType::FLOAT, Output(varying_slot::POINT_SIZE)),
        (Vertex, "ClipVertex") => (VEC4, Output(varying_slot::CLIP_VERTEX)),
        (Vertex, "FrontColor") => (VEC4, Output(varying_slot::COLOR)),
        (Vertex, "FrontSecondaryColor") => (VEC4, Output(varying_slot::SECONDARY_COLOR)),
        (Vertex, "BackColor") => (VEC4, Output(varying_slot::BACK_COLOR)),
        (Vertex, "BackSecondaryColor") => (VEC4, Output(varying_slot::BACK_SECONDARY_COLOR)),
        (Vertex, "TexCoord") => (VEC4.into_array(0), Output(varying_slot::TEX_COORD)),
        (Vertex, "FogFragCoord") => (GlslType::FLOAT, Output(varying_slot::FOG_COORD)),
        (Fragment, "FragCoord") => (VEC4, Input(varying_slot::POSITION)),
        (Fragment, "FrontFacing") => (GlslType::BOOL, Input(varying_slot::FRONT_FACING)),
        (Fragment, "PointCoord") => (GlslType::float_vector(2), Input(varying_slot::POINT_COORD)),
        (Fragment, "Color") => (VEC4, Input(varying_slot::COLOR)),
        (Fragment, "SecondaryColor") => (VEC4, Input(varying_slot::SECONDARY_COLOR)),
        (Fragment, "TexCoord") => (VEC4.into_array(0), Input(varying_slot::TEX_COORD)),
        (Fragment, "FogFragCoord") => (GlslType::FLOAT, Input(varying_slot::FOG_COORD)),
        (Fragment, "FragColor") => (VEC4, Output(result_slot::COLOR)),
        (Fragment, "FragData") => (VEC4.into_array(MAX_FRAGMENT_COLORS), Output(result_slot::DATA)),
        (Fragment, "FragDepth") => (GlslType::FLOAT, Output(result_slot::DEPTH)),
        _ => (find_state_uniform(name)?.value_type, StorageClass::Uniform),
    };
    Some(Variable::new(name, value_type, storage))
}

/// A built-in uniform, or a part of one.
pub struct StateUniform {
    pub value_type: GlslType,
    /// The state components that supply the uniform's scalars, in order.
    pub parts: Vec<(StateVector, Range<usize>)>,
}

impl StateUniform {
    fn from_components(vector: StateVector, components: Range<usize>) -> Self {
        Self { value_type: GlslType::float_vector(components.len()), parts: vec![(vector, components)] }
    }

    fn from_vector(vector: StateVector) -> Self {
        Self::from_components(vector, 0..4)
    }

    fn from_columns(size: usize, get_column: impl Fn(u8) -> StateVector) -> Self {
        let parts = (0..size as u8).map(|column| (get_column(column), 0..size)).collect();
        Self { value_type: GlslType::matrix(size, size), parts }
    }

    fn from_elements(length: usize, get_element: impl Fn(u8) -> Self) -> Self {
        let parts = (0..length as u8).flat_map(|index| get_element(index).parts).collect();
        Self { value_type: get_element(0).value_type.into_array(length), parts }
    }

    fn from_fields(name: &str, fields: &[(&str, StateVector, Range<usize>)]) -> Self {
        let members =
            fields.iter().map(|(name, _, components)| (name.to_string(), GlslType::float_vector(components.len())));
        let parts = fields.iter().map(|(_, vector, components)| (*vector, components.clone())).collect();
        Self { value_type: GlslType::Struct(Arc::new(StructType::new(name, members))), parts }
    }
}

fn find_matrix_uniform(name: &str) -> Option<StateUniform> {
    let (name, modifier) = name.split_once("Matrix")?;
    let (is_inverse, is_transposed) = match modifier {
        "" => (false, false),
        "Inverse" => (true, false),
        "Transpose" => (false, true),
        "InverseTranspose" => (true, true),
        _ => return None,
    };
    // A column of a matrix is a row of its transpose.
    let describe = |matrix| {
        StateUniform::from_columns(4, |row| StateVector::MatrixRow {
            matrix,
            is_inverse,
            is_transposed: !is_transposed,
            row,
        })
    };
    Some(match name {
        "ModelView" => describe(StateMatrix::Modelview),
        "Projection" => describe(StateMatrix::Projection),
        "ModelViewProjection" => describe(StateMatrix::ModelviewProjection),
        "Texture" => StateUniform::from_elements(MAX_TEXTURE_COORDS, |unit| describe(StateMatrix::Texture(unit))),
        "Normal" if modifier.is_empty() => StateUniform::from_columns(3, StateVector::NormalMatrixColumn),
        _ => return None,
    })
}

fn describe_light_source(light: u8) -> StateUniform {
    use LightingProperty::*;
    let fields = [
        ("ambient", Ambient, 0..4),
        ("diffuse", Diffuse, 0..4),
        ("specular", Specular, 0..4),
        ("position", Position, 0..4),
        ("halfVector", HalfVector, 0..4),
        ("spotDirection", SpotDirection, 0..3),
        ("spotExponent", Attenuation, 3..4),
        ("spotCutoff", SpotCutoff, 0..1),
        ("spotCosCutoff", SpotDirection, 3..4),
        ("constantAttenuation", Attenuation, 0..1),
        ("linearAttenuation", Attenuation, 1..2),
        ("quadraticAttenuation", Attenuation, 2..3),
    ];
    let fields = fields.map(|(name, property, components)| (name, StateVector::Light { light, property }, components));
    StateUniform::from_fields("gl_LightSourceParameters", &fields)
}

/// The uniforms whose names start with `gl_Front` or `gl_Back`.
fn find_face_uniform(name: &str) -> Option<StateUniform> {
    use LightingProperty::*;
    let (is_back, name) = (name.starts_with("Back"), name.strip_prefix("Front").or(name.strip_prefix("Back"))?);
    let properties = [
        ("emission", Emission, 0..4),
        ("ambient", Ambient, 0..4),
        ("diffuse", Diffuse, 0..4),
        ("specular", Specular, 0..4),
        ("shininess", Shininess, 0..1),
    ];
    Some(match name {
        "Material" => {
            let fields =
                properties.map(|(name, property, range)| (name, StateVector::Material { is_back, property }, range));
            StateUniform::from_fields("gl_MaterialParameters", &fields)
        }
        "LightModelProduct" => StateUniform::from_fields(
            "gl_LightModelProducts",
            &[("sceneColor", StateVector::SceneColor { is_back }, 0..4)],
        ),
        "LightProduct" => StateUniform::from_elements(LIGHT_COUNT, |light| {
            let describe =
                |(name, property, range)| (name, StateVector::LightProduct { light, is_back, property }, range);
            StateUniform::from_fields("gl_LightProducts", &properties.clone().map(describe)[1..4])
        }),
        _ => return None,
    })
}

fn find_plane_uniform(name: &str) -> Option<StateUniform> {
    let (space, coordinate) = name.split_once("Plane")?;
    let is_eye = ["Object", "Eye"].iter().position(|&name| name == space)? == 1;
    let coordinate = ["S", "T", "R", "Q"].iter().position(|&name| name == coordinate)? as u8;
    let describe = |unit| StateUniform::from_vector(StateVector::TexGenPlane { unit, is_eye, coordinate });
    Some(StateUniform::from_elements(MAX_TEXTURE_COORDS, describe))
}

pub fn find_state_uniform(name: &str) -> Option<StateUniform> {
    use StateVector::*;
    Some(match name.strip_prefix("gl_")? {
        "NormalScale" => StateUniform::from_components(NormalScale, 0..1),
        "DepthRange" => StateUniform::from_fields(
            "gl_DepthRangeParameters",
            &[("near", DepthRange, 0..1), ("far", DepthRange, 1..2), ("diff", DepthRange, 2..3)],
        ),
        "ClipPlane" => {
            StateUniform::from_elements(CLIP_PLANE_COUNT, |plane| StateUniform::from_vector(ClipPlane(plane)))
        }
        "Point" => StateUniform::from_fields(
            "gl_PointParameters",
            &[
                ("size", PointSize, 0..1),
                ("sizeMin", PointSize, 1..2),
                ("sizeMax", PointSize, 2..3),
                ("fadeThresholdSize", PointSize, 3..4),
                ("distanceConstantAttenuation", PointAttenuation, 0..1),
                ("distanceLinearAttenuation", PointAttenuation, 1..2),
                ("distanceQuadraticAttenuation", PointAttenuation, 2..3),
            ],
        ),
        "LightSource" => StateUniform::from_elements(LIGHT_COUNT, describe_light_source),
        "LightModel" => StateUniform::from_fields("gl_LightModelParameters", &[("ambient", LightModelAmbient, 0..4)]),
        "TextureEnvColor" => {
            StateUniform::from_elements(FIXED_TEXTURE_UNIT_COUNT, |unit| StateUniform::from_vector(TexEnvColor(unit)))
        }
        "Fog" => StateUniform::from_fields(
            "gl_FogParameters",
            &[
                ("color", FogColor, 0..4),
                ("density", FogParameters, 0..1),
                ("start", FogParameters, 1..2),
                ("end", FogParameters, 2..3),
                ("scale", FogParameters, 3..4),
            ],
        ),
        name => find_matrix_uniform(name).or_else(|| find_face_uniform(name)).or_else(|| find_plane_uniform(name))?,
    })
}

/// A structure type of the built-in uniforms, such as `gl_LightSourceParameters`.
pub fn find_builtin_struct(name: &str) -> Option<GlslType> {
    let uniform = match name.strip_prefix("gl_")? {
        "MaterialParameters" => "gl_FrontMaterial",
        "LightModelProducts" => "gl_FrontLightModelProduct",
        "LightProducts" => "gl_FrontLightProduct",
        _ => name.strip_suffix("Parameters")?,
    };
    let value_type = find_state_uniform(uniform)?.value_type.strip_array().clone();
    matches!(value_type, GlslType::Struct(_)).then_some(value_type)
}
