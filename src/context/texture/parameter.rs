//! `glTexParameter` and its query (section 3.8.4).

use super::TextureData;
use crate::context::Context;
use crate::context::enums::*;
use crate::context::error::{GlError, GlResult, ensure, ensure_non_negative};
use crate::context::number::clamp_to_unit;
use crate::context::parameter_values::ParameterValues;
use crate::context::snapshot::DirtyFlags;
use crate::context::value::StateValue;
use crate::fragment::state::{CompareFunc, Filter, TextureKind, Wrap};
use crate::image::BaseInternalFormat;
use glam::Vec4;

pub const MAX_ANISOTROPY: f32 = 16.0;

gl_enum!(Filter, "filter", "GL_NEAREST or GL_LINEAR", { GL_NEAREST => Nearest, GL_LINEAR => Linear });

gl_enum!(Wrap, "param", "a wrap mode", {
    GL_REPEAT => Repeat,
    GL_MIRRORED_REPEAT => MirroredRepeat,
    GL_CLAMP => Clamp,
    GL_CLAMP_TO_EDGE => ClampToEdge,
    GL_CLAMP_TO_BORDER => ClampToBorder,
});

/// The filter within a level, and the one between levels.
const MIN_FILTERS: [(GLenum, (Filter, Option<Filter>)); 6] = [
    (GL_NEAREST, (Filter::Nearest, None)),
    (GL_LINEAR, (Filter::Linear, None)),
    (GL_NEAREST_MIPMAP_NEAREST, (Filter::Nearest, Some(Filter::Nearest))),
    (GL_LINEAR_MIPMAP_NEAREST, (Filter::Linear, Some(Filter::Nearest))),
    (GL_NEAREST_MIPMAP_LINEAR, (Filter::Nearest, Some(Filter::Linear))),
    (GL_LINEAR_MIPMAP_LINEAR, (Filter::Linear, Some(Filter::Linear))),
];

const DEPTH_MODES: [(GLenum, BaseInternalFormat); 4] = [
    (GL_RED, BaseInternalFormat::Red),
    (GL_LUMINANCE, BaseInternalFormat::Luminance),
    (GL_INTENSITY, BaseInternalFormat::Intensity),
    (GL_ALPHA, BaseInternalFormat::Alpha),
];

const COMPARE_MODES: [(GLenum, bool); 2] = [(GL_NONE, false), (GL_COMPARE_R_TO_TEXTURE, true)];

fn parse_enum_parameter<T: Copy>(table: &[(GLenum, T)], value: ParameterValues) -> GlResult<T> {
    let row = table.iter().find(|row| row.0 == value.to_constant());
    row.map(|row| row.1).ok_or_else(|| GlError::invalid_enum("param", value.to_constant(), "a value of this parameter"))
}

fn find_enum_constant<T: PartialEq>(table: &[(GLenum, T)], parsed: T) -> StateValue {
    table.iter().find(|row| row.1 == parsed).map_or(GL_NONE, |row| row.0).into()
}

/// Returns the number of values that `glTexParameter*v` reads for `name`.
pub fn get_value_count(name: GLenum) -> usize {
    if name == GL_TEXTURE_BORDER_COLOR { 4 } else { 1 }
}

#[derive(Clone, Copy, PartialEq)]
pub struct TextureParameters {
    pub wrap: [Wrap; 3],
    pub mag_filter: Filter,
    pub min_filter: (Filter, Option<Filter>),
    pub border_color: Vec4,
    pub priority: f32,
    pub min_lod: f32,
    pub max_lod: f32,
    pub lod_bias: f32,
    pub base_level: usize,
    pub max_level: usize,
    pub max_anisotropy: f32,
    pub depth_mode: BaseInternalFormat,
    pub compare_enabled: bool,
    pub compare_func: CompareFunc,
    pub generate_mipmap: bool,
}

impl TextureParameters {
    pub fn new(kind: TextureKind) -> Self {
        let is_rectangle = kind == TextureKind::Rectangle;
        Self {
            wrap: [if is_rectangle { Wrap::ClampToEdge } else { Wrap::Repeat }; 3],
            mag_filter: Filter::Linear,
            min_filter: if is_rectangle { (Filter::Linear, None) } else { (Filter::Nearest, Some(Filter::Linear)) },
            border_color: Vec4::ZERO,
            priority: 1.0,
            min_lod: -1000.0,
            max_lod: 1000.0,
            lod_bias: 0.0,
            base_level: 0,
            max_level: 1000,
            max_anisotropy: 1.0,
            depth_mode: BaseInternalFormat::Luminance,
            compare_enabled: false,
            compare_func: CompareFunc::LessOrEqual,
            generate_mipmap: false,
        }
    }

    fn set_parameter(&mut self, name: GLenum, value: ParameterValues) -> GlResult {
        let level = || ensure_non_negative("param", value.to_integer());
        match name {
            GL_TEXTURE_WRAP_S => self.wrap[0] = value.parse_enum()?,
            GL_TEXTURE_WRAP_T => self.wrap[1] = value.parse_enum()?,
            GL_TEXTURE_WRAP_R => self.wrap[2] = value.parse_enum()?,
            GL_TEXTURE_MAG_FILTER => self.mag_filter = value.parse_enum()?,
            GL_TEXTURE_MIN_FILTER => self.min_filter = parse_enum_parameter(&MIN_FILTERS, value)?,
            GL_TEXTURE_BORDER_COLOR => self.border_color = value.to_color(),
            GL_TEXTURE_PRIORITY => self.priority = clamp_to_unit(value.to_normalized()),
            GL_TEXTURE_MIN_LOD => self.min_lod = value.to_float(),
            GL_TEXTURE_MAX_LOD => self.max_lod = value.to_float(),
            GL_TEXTURE_LOD_BIAS => self.lod_bias = value.to_float(),
            GL_TEXTURE_BASE_LEVEL => self.base_level = level()?,
            GL_TEXTURE_MAX_LEVEL => self.max_level = level()?,
            GL_TEXTURE_MAX_ANISOTROPY_EXT => {
                ensure!(
                    value.to_float() >= 1.0,
                    InvalidValue,
                    "GL_TEXTURE_MAX_ANISOTROPY_EXT={} is less than 1",
                    value.to_float()
                )?;
                self.max_anisotropy = value.to_float().min(MAX_ANISOTROPY);
            }
            GL_DEPTH_TEXTURE_MODE => self.depth_mode = parse_enum_parameter(&DEPTH_MODES, value)?,
            GL_TEXTURE_COMPARE_MODE => self.compare_enabled = parse_enum_parameter(&COMPARE_MODES, value)?,
            GL_TEXTURE_COMPARE_FUNC => self.compare_func = value.parse_enum()?,
            GL_GENERATE_MIPMAP => self.generate_mipmap = value.to_boolean(),
            _ => return Err(GlError::invalid_enum("pname", name, "a texture parameter")),
        }
        Ok(())
    }

    fn check_rectangle_restrictions(&self) -> GlResult {
        let repeats = self.wrap.iter().any(|wrap| matches!(wrap, Wrap::Repeat | Wrap::MirroredRepeat));
        ensure!(!repeats, InvalidEnum, "GL_TEXTURE_RECTANGLE supports neither GL_REPEAT nor GL_MIRRORED_REPEAT")?;
        ensure!(self.min_filter.1.is_none(), InvalidEnum, "GL_TEXTURE_RECTANGLE supports no mipmap filter")?;
        ensure!(
            self.base_level == 0,
            InvalidOperation,
            "GL_TEXTURE_BASE_LEVEL={} is not 0 for GL_TEXTURE_RECTANGLE",
            self.base_level
        )
    }

    fn get_parameter(&self, name: GLenum) -> GlResult<StateValue> {
        Ok(match name {
            GL_TEXTURE_WRAP_S => self.wrap[0].into(),
            GL_TEXTURE_WRAP_T => self.wrap[1].into(),
            GL_TEXTURE_WRAP_R => self.wrap[2].into(),
            GL_TEXTURE_MAG_FILTER => self.mag_filter.into(),
            GL_TEXTURE_MIN_FILTER => find_enum_constant(&MIN_FILTERS, self.min_filter),
            GL_TEXTURE_BORDER_COLOR => StateValue::from_normalized(self.border_color),
            GL_TEXTURE_PRIORITY => StateValue::from_normalized(self.priority),
            GL_TEXTURE_RESIDENT => true.into(),
            GL_TEXTURE_MIN_LOD => self.min_lod.into(),
            GL_TEXTURE_MAX_LOD => self.max_lod.into(),
            GL_TEXTURE_LOD_BIAS => self.lod_bias.into(),
            GL_TEXTURE_BASE_LEVEL => self.base_level.into(),
            GL_TEXTURE_MAX_LEVEL => self.max_level.into(),
            GL_TEXTURE_MAX_ANISOTROPY_EXT => self.max_anisotropy.into(),
            GL_DEPTH_TEXTURE_MODE => find_enum_constant(&DEPTH_MODES, self.depth_mode),
            GL_TEXTURE_COMPARE_MODE => find_enum_constant(&COMPARE_MODES, self.compare_enabled),
            GL_TEXTURE_COMPARE_FUNC => self.compare_func.into(),
            GL_GENERATE_MIPMAP => self.generate_mipmap.into(),
            _ => return Err(GlError::invalid_enum("pname", name, "a texture parameter")),
        })
    }
}

impl TextureData {
    /// Returns whether `parameters` differ from the previous ones.
    pub(super) fn set_parameters(&mut self, parameters: TextureParameters) -> bool {
        let has_changed = self.parameters != parameters;
        if has_changed {
            (self.parameters, self.sampler_cache) = (parameters, None);
        }
        has_changed
    }
}

impl Context {
    pub fn set_tex_parameter(&mut self, target: GLenum, name: GLenum, value: ParameterValues) -> GlResult {
        let kind = TextureKind::from_gl(target)?;
        let mut data = self.get_bound_texture(kind).lock();
        let mut parameters = data.parameters;
        parameters.set_parameter(name, value)?;
        if kind == TextureKind::Rectangle {
            parameters.check_rectangle_restrictions()?;
        }
        let has_changed = data.set_parameters(parameters);
        drop(data);
        if has_changed {
            self.dirty |= DirtyFlags::FRAGMENT;
        }
        Ok(())
    }

    pub fn get_tex_parameter(&self, target: GLenum, name: GLenum) -> GlResult<StateValue> {
        let parameters = self.get_bound_texture(TextureKind::from_gl(target)?).lock().parameters;
        TextureParameters { border_color: self.clamp_fragment_color(parameters.border_color), ..parameters }
            .get_parameter(name)
    }
}
