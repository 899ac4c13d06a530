//! The texture environment (section 3.8.13). Every mode is lowered to a case of `GL_COMBINE`.

use crate::context::Context;
use crate::context::enums::*;
use crate::context::error::{GlError, GlResult, ensure, ensure_enum, gl_error};
use crate::context::parameter_values::ParameterValues;
use crate::context::snapshot::DirtyFlags;
use crate::context::value::StateValue;
use crate::fragment::state::{
    CombineArgument, CombineFunction, CombineOp, CombineOperand, CombineSource, Combiner, MAX_TEXTURE_UNITS,
};
use crate::image::BaseInternalFormat;
use glam::Vec4;

pub const MAX_LOD_BIAS: f32 = 16.0;

#[derive(Clone, Copy, PartialEq)]
enum EnvironmentMode {
    Replace,
    Modulate,
    Decal,
    Blend,
    Add,
    Combine,
}

gl_enum!(EnvironmentMode, "GL_TEXTURE_ENV_MODE", "a texture environment mode", {
    GL_REPLACE => Replace,
    GL_MODULATE => Modulate,
    GL_DECAL => Decal,
    GL_BLEND => Blend,
    GL_ADD => Add,
    GL_COMBINE => Combine,
});

gl_enum!(CombineOp, "param", "a combine function", {
    GL_REPLACE => Replace,
    GL_MODULATE => Modulate,
    GL_ADD => Add,
    GL_ADD_SIGNED => AddSigned,
    GL_INTERPOLATE => Interpolate,
    GL_SUBTRACT => Subtract,
    GL_DOT3_RGB => Dot3Rgb,
    GL_DOT3_RGBA => Dot3Rgba,
});

gl_enum!(CombineOperand, "param", "a combine operand", {
    GL_SRC_COLOR => Color,
    GL_ONE_MINUS_SRC_COLOR => OneMinusColor,
    GL_SRC_ALPHA => Alpha,
    GL_ONE_MINUS_SRC_ALPHA => OneMinusAlpha,
});

/// For each texture unit, its index among the units that have an enabled, complete texture.
type ActiveUnitIndices = [Option<u8>; MAX_TEXTURE_UNITS];

/// The `GL_COMBINE` state for RGB or for alpha.
#[derive(Clone, Copy, PartialEq)]
struct CombineParameters {
    op: GLenum,
    sources: [GLenum; 3],
    operands: [CombineOperand; 3],
    shift: u8,
}

#[derive(Clone, Copy, PartialEq)]
pub struct TextureEnvironment {
    mode: EnvironmentMode,
    pub color: Vec4,
    rgb: CombineParameters,
    alpha: CombineParameters,
    pub(super) lod_bias: f32,
}

impl Default for TextureEnvironment {
    fn default() -> Self {
        let function = |operand| CombineParameters::new(GL_MODULATE, [GL_TEXTURE, GL_PREVIOUS, GL_CONSTANT], operand);
        let (mut rgb, alpha) = (function(CombineOperand::Color), function(CombineOperand::Alpha));
        rgb.operands[2] = CombineOperand::Alpha;
        Self { mode: EnvironmentMode::Modulate, color: Vec4::ZERO, rgb, alpha, lod_bias: 0.0 }
    }
}

/// Also returns whether the scale applies: the constants of EXT_texture_env_dot3 ignore it.
fn parse_combine_op(constant: GLenum) -> GlResult<(CombineOp, bool)> {
    match constant {
        GL_DOT3_RGB_EXT => Ok((CombineOp::Dot3Rgb, false)),
        GL_DOT3_RGBA_EXT => Ok((CombineOp::Dot3Rgba, false)),
        _ => Ok((CombineOp::from_gl(constant)?, true)),
    }
}

/// Returns `None` if the source is a unit without an enabled, complete texture.
fn parse_combine_source(constant: GLenum, unit: usize, unit_indices: &ActiveUnitIndices) -> Option<CombineSource> {
    match constant {
        GL_CONSTANT => Some(CombineSource::Constant),
        GL_PRIMARY_COLOR => Some(CombineSource::Primary),
        GL_PREVIOUS => Some(CombineSource::Previous),
        GL_TEXTURE => unit_indices[unit].map(CombineSource::Texture),
        _ => unit_indices.get(constant.wrapping_sub(GL_TEXTURE0) as usize)?.map(CombineSource::Texture),
    }
}

impl CombineParameters {
    const fn new(op: GLenum, sources: [GLenum; 3], operand: CombineOperand) -> Self {
        Self { op, sources, operands: [operand; 3], shift: 0 }
    }

    /// Arguments that the function does not use become the previous color.
    fn to_combine_function(self, unit: usize, unit_indices: &ActiveUnitIndices) -> Option<CombineFunction> {
        let (op, is_scaled) = parse_combine_op(self.op).ok()?;
        let mut arguments = self.operands.map(|operand| CombineArgument { source: CombineSource::Previous, operand });
        for (argument, &constant) in arguments.iter_mut().zip(&self.sources).take(op.argument_count()) {
            argument.source = parse_combine_source(constant, unit, unit_indices)?;
        }
        Some(CombineFunction { op, arguments, shift: if is_scaled { self.shift } else { 0 } })
    }
}

impl TextureEnvironment {
    /// Returns the RGB and alpha parameters for a texture of this base format (tables 3.22 and 3.23).
    fn get_combine_parameters(&self, channels: BaseInternalFormat) -> [CombineParameters; 2] {
        const KEEP: (GLenum, [GLenum; 3]) = (GL_REPLACE, [GL_PREVIOUS; 3]);
        const REPLACE: (GLenum, [GLenum; 3]) = (GL_REPLACE, [GL_TEXTURE; 3]);
        const MODULATE: (GLenum, [GLenum; 3]) = (GL_MODULATE, [GL_TEXTURE, GL_PREVIOUS, GL_PREVIOUS]);
        const ADD: (GLenum, [GLenum; 3]) = (GL_ADD, MODULATE.1);
        const BLEND: (GLenum, [GLenum; 3]) = (GL_INTERPOLATE, [GL_CONSTANT, GL_PREVIOUS, GL_TEXTURE]);
        const DECAL: (GLenum, [GLenum; 3]) = (GL_INTERPOLATE, [GL_TEXTURE, GL_PREVIOUS, GL_TEXTURE]);
        let (rgb, alpha) = match (self.mode, channels) {
            (EnvironmentMode::Combine, _) => return [self.rgb, self.alpha],
            (EnvironmentMode::Replace, _) => (REPLACE, REPLACE),
            (EnvironmentMode::Modulate, _) => (MODULATE, MODULATE),
            (EnvironmentMode::Decal, BaseInternalFormat::Rgb | BaseInternalFormat::Rg | BaseInternalFormat::Red) => {
                (REPLACE, KEEP)
            }
            (EnvironmentMode::Decal, BaseInternalFormat::Rgba) => (DECAL, KEEP),
            (EnvironmentMode::Decal, _) => (KEEP, KEEP),
            (EnvironmentMode::Blend, BaseInternalFormat::Intensity) => (BLEND, BLEND),
            (EnvironmentMode::Blend, _) => (BLEND, MODULATE),
            (EnvironmentMode::Add, BaseInternalFormat::Intensity) => (ADD, ADD),
            (EnvironmentMode::Add, _) => (ADD, MODULATE),
        };
        let rgb = if channels == BaseInternalFormat::Alpha { KEEP } else { rgb };
        // A texture without alpha samples as alpha 1, so modulating keeps one function for all four channels.
        let alpha = if channels.has_alpha() || self.mode == EnvironmentMode::Modulate { alpha } else { KEEP };
        let mut rgb = CombineParameters::new(rgb.0, rgb.1, CombineOperand::Color);
        if self.mode == EnvironmentMode::Decal {
            rgb.operands[2] = CombineOperand::Alpha;
        }
        [rgb, CombineParameters::new(alpha.0, alpha.1, CombineOperand::Alpha)]
    }

    pub(super) fn create_combiner(
        &self,
        channels: BaseInternalFormat,
        unit: usize,
        unit_indices: &ActiveUnitIndices,
        constant: Vec4,
    ) -> Combiner {
        let keep = |operand| CombineFunction {
            op: CombineOp::Replace,
            arguments: [CombineArgument { source: CombineSource::Previous, operand }; 3],
            shift: 0,
        };
        let [rgb, alpha] =
            self.get_combine_parameters(channels).map(|function| function.to_combine_function(unit, unit_indices));
        // ARB_texture_env_crossbar disables blending on a unit that references a disabled or incomplete texture.
        let (rgb, alpha) = rgb.zip(alpha).unwrap_or((keep(CombineOperand::Color), keep(CombineOperand::Alpha)));
        Combiner { rgb, alpha, constant: constant.into() }
    }

    fn set_parameter(&mut self, name: GLenum, value: ParameterValues) -> GlResult {
        let source = || {
            let is_source = parse_combine_source(value.to_constant(), 0, &[Some(0); MAX_TEXTURE_UNITS]).is_some();
            ensure_enum(is_source, "param", value.to_constant(), "a combine source").map(|()| value.to_constant())
        };
        let shift = || {
            let shift = [1.0, 2.0, 4.0].iter().position(|&scale| scale == value.to_float());
            shift
                .map(|shift| shift as u8)
                .ok_or_else(|| gl_error!(InvalidValue, "{}={} is not 1, 2 or 4", EnumName(name), value.to_float()))
        };
        let check_alpha_value =
            |allowed| ensure_enum(allowed, "param", value.to_constant(), "allowed for the alpha channel");
        match name {
            // EXT_texture defines its own constant for this mode.
            GL_TEXTURE_ENV_MODE if value.to_constant() == GL_REPLACE_EXT => self.mode = EnvironmentMode::Replace,
            GL_TEXTURE_ENV_MODE => self.mode = value.parse_enum()?,
            GL_TEXTURE_ENV_COLOR => self.color = value.to_color(),
            GL_COMBINE_RGB => self.rgb.op = parse_combine_op(value.to_constant()).map(|_| value.to_constant())?,
            GL_COMBINE_ALPHA => {
                check_alpha_value(!matches!(value.parse_enum()?, CombineOp::Dot3Rgb | CombineOp::Dot3Rgba))?;
                self.alpha.op = value.to_constant();
            }
            GL_SRC0_RGB..=GL_SRC2_RGB => self.rgb.sources[(name - GL_SRC0_RGB) as usize] = source()?,
            GL_SRC0_ALPHA..=GL_SRC2_ALPHA => self.alpha.sources[(name - GL_SRC0_ALPHA) as usize] = source()?,
            GL_OPERAND0_RGB..=GL_OPERAND2_RGB => {
                self.rgb.operands[(name - GL_OPERAND0_RGB) as usize] = value.parse_enum()?
            }
            GL_OPERAND0_ALPHA..=GL_OPERAND2_ALPHA => {
                check_alpha_value(matches!(
                    value.parse_enum()?,
                    CombineOperand::Alpha | CombineOperand::OneMinusAlpha
                ))?;
                self.alpha.operands[(name - GL_OPERAND0_ALPHA) as usize] = value.parse_enum()?;
            }
            GL_RGB_SCALE => self.rgb.shift = shift()?,
            GL_ALPHA_SCALE => self.alpha.shift = shift()?,
            _ => return Err(GlError::invalid_enum("pname", name, "a texture environment parameter")),
        }
        Ok(())
    }

    fn get_parameter(&self, name: GLenum) -> GlResult<StateValue> {
        Ok(match name {
            GL_TEXTURE_ENV_MODE => self.mode.into(),
            GL_COMBINE_RGB => self.rgb.op.into(),
            GL_COMBINE_ALPHA => self.alpha.op.into(),
            GL_SRC0_RGB..=GL_SRC2_RGB => self.rgb.sources[(name - GL_SRC0_RGB) as usize].into(),
            GL_SRC0_ALPHA..=GL_SRC2_ALPHA => self.alpha.sources[(name - GL_SRC0_ALPHA) as usize].into(),
            GL_OPERAND0_RGB..=GL_OPERAND2_RGB => self.rgb.operands[(name - GL_OPERAND0_RGB) as usize].into(),
            GL_OPERAND0_ALPHA..=GL_OPERAND2_ALPHA => self.alpha.operands[(name - GL_OPERAND0_ALPHA) as usize].into(),
            GL_RGB_SCALE => (1 << self.rgb.shift).into(),
            GL_ALPHA_SCALE => (1 << self.alpha.shift).into(),
            _ => return Err(GlError::invalid_enum("pname", name, "a texture environment parameter")),
        })
    }
}

/// Returns the number of values that `glTexEnv*v` reads for `name`.
pub fn get_value_count(name: GLenum) -> usize {
    if name == GL_TEXTURE_ENV_COLOR { 4 } else { 1 }
}

fn create_target_error(target: GLenum, name: GLenum) -> GlError {
    gl_error!(InvalidEnum, "target={} has no parameter pname={}", EnumName(target), EnumName(name))
}

impl Context {
    pub fn set_tex_env(&mut self, target: GLenum, name: GLenum, value: ParameterValues) -> GlResult {
        let unit = self.state.texture.active;
        let mut environment = self.state.texture.units[unit].environment;
        match (target, name) {
            (GL_TEXTURE_ENV, _) => environment.set_parameter(name, value)?,
            (GL_TEXTURE_FILTER_CONTROL, GL_TEXTURE_LOD_BIAS) => environment.lod_bias = value.to_float(),
            (GL_POINT_SPRITE, GL_COORD_REPLACE) => {
                ensure!(
                    value.to_constant() <= GL_TRUE,
                    InvalidValue,
                    "GL_COORD_REPLACE={} is not GL_TRUE or GL_FALSE",
                    value.to_integer()
                )?;
                self.dirty.assign_state(
                    DirtyFlags::FRAGMENT,
                    &mut self.textures.coord_replace[self.state.texture.get_active_coordinate_set()?],
                    value.to_boolean(),
                );
            }
            _ => return Err(create_target_error(target, name)),
        }
        self.dirty.assign_state(DirtyFlags::FRAGMENT, &mut self.state.texture.units[unit].environment, environment);
        Ok(())
    }

    pub fn get_tex_env(&self, target: GLenum, name: GLenum) -> GlResult<StateValue> {
        let unit = self.state.texture.active;
        let environment = &self.state.texture.units[unit].environment;
        match (target, name) {
            (GL_TEXTURE_ENV, GL_TEXTURE_ENV_COLOR) => {
                Ok(StateValue::from_normalized(self.clamp_fragment_color(environment.color)))
            }
            (GL_TEXTURE_ENV, _) => environment.get_parameter(name),
            (GL_TEXTURE_FILTER_CONTROL, GL_TEXTURE_LOD_BIAS) => Ok(environment.lod_bias.into()),
            (GL_POINT_SPRITE, GL_COORD_REPLACE) => {
                Ok(self.textures.coord_replace[self.state.texture.get_active_coordinate_set()?].into())
            }
            _ => Err(create_target_error(target, name)),
        }
    }
}
