//! Internal formats (tables 3.15 to 3.17), and the texel format that stores each.

use crate::context::enums::*;
use crate::context::error::{GlError, GlResult};
use crate::image::s3tc::S3tcFormat;
use crate::image::{BaseInternalFormat, ChannelType, ColorFormat, DepthType, ImageAspect, TexelFormat};

/// The general-purpose formats, which `GL_COMPRESSED_TEXTURE_FORMATS` lists. RGBA DXT1 is excluded because it loses the
/// color of transparent texels, and the sRGB formats by EXT_texture_sRGB.
pub const GENERAL_COMPRESSED_FORMATS: [GLenum; 3] =
    [GL_COMPRESSED_RGB_S3TC_DXT1_EXT, GL_COMPRESSED_RGBA_S3TC_DXT3_EXT, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InternalFormat {
    /// The value of `GL_TEXTURE_INTERNAL_FORMAT`.
    pub constant: GLenum,
    /// The storage format or, for a compressed format, the format of the decoded texels.
    pub texel: TexelFormat,
    pub s3tc: Option<S3tcFormat>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FormatComponent {
    Red,
    Green,
    Blue,
    Alpha,
    Luminance,
    Intensity,
    Depth,
    Stencil,
}

/// Formats of more than 8 fixed-point bits get 16.
#[rustfmt::skip]
fn parse_color_format(constant: GLenum) -> Option<ColorFormat> {
    use {BaseInternalFormat::*, ChannelType::*};
    let (base, channel_type) = match constant {
        GL_ALPHA | GL_ALPHA4 | GL_ALPHA8 => (Alpha, Unorm8),
        GL_ALPHA12 | GL_ALPHA16 => (Alpha, Unorm16),
        GL_ALPHA16F_ARB => (Alpha, Float16),
        GL_ALPHA32F_ARB => (Alpha, Float32),
        1 | GL_LUMINANCE | GL_LUMINANCE4 | GL_LUMINANCE8 => (Luminance, Unorm8),
        GL_SLUMINANCE | GL_SLUMINANCE8 => (Luminance, Srgb8),
        GL_LUMINANCE12 | GL_LUMINANCE16 => (Luminance, Unorm16),
        GL_LUMINANCE16F_ARB => (Luminance, Float16),
        GL_LUMINANCE32F_ARB => (Luminance, Float32),
        2 | GL_LUMINANCE_ALPHA | GL_LUMINANCE4_ALPHA4..=GL_LUMINANCE8_ALPHA8 => (LuminanceAlpha, Unorm8),
        GL_SLUMINANCE_ALPHA | GL_SLUMINANCE8_ALPHA8 => (LuminanceAlpha, Srgb8),
        GL_LUMINANCE12_ALPHA4..=GL_LUMINANCE16_ALPHA16 => (LuminanceAlpha, Unorm16),
        GL_LUMINANCE_ALPHA16F_ARB => (LuminanceAlpha, Float16),
        GL_LUMINANCE_ALPHA32F_ARB => (LuminanceAlpha, Float32),
        GL_INTENSITY..=GL_INTENSITY8 => (Intensity, Unorm8),
        GL_INTENSITY12 | GL_INTENSITY16 => (Intensity, Unorm16),
        GL_INTENSITY16F_ARB => (Intensity, Float16),
        GL_INTENSITY32F_ARB => (Intensity, Float32),
        GL_RED | GL_R8 => (Red, Unorm8),
        GL_R16 => (Red, Unorm16),
        GL_R16F => (Red, Float16),
        GL_R32F => (Red, Float32),
        GL_RG | GL_RG8 => (Rg, Unorm8),
        GL_RG16 => (Rg, Unorm16),
        GL_RG16F => (Rg, Float16),
        GL_RG32F => (Rg, Float32),
        3 | GL_RGB | GL_R3_G3_B2 | GL_RGB2_EXT..=GL_RGB8 => (Rgb, Unorm8),
        GL_SRGB | GL_SRGB8 => (Rgb, Srgb8),
        GL_RGB10..=GL_RGB16 => (Rgb, Unorm16),
        GL_RGB16F => (Rgb, Float16),
        GL_RGB32F => (Rgb, Float32),
        4 | GL_RGBA | GL_RGBA2..=GL_RGBA8 => (Rgba, Unorm8),
        GL_SRGB_ALPHA | GL_SRGB8_ALPHA8 => (Rgba, Srgb8),
        GL_RGB10_A2..=GL_RGBA16 => (Rgba, Unorm16),
        GL_RGBA16F => (Rgba, Float16),
        GL_RGBA32F => (Rgba, Float32),
        _ => return None,
    };
    Some(ColorFormat { base, channel_type })
}

fn parse_depth_stencil_format(constant: GLenum) -> Option<TexelFormat> {
    let (depth, has_stencil) = match constant {
        GL_DEPTH_COMPONENT16 => (Some(DepthType::Unorm16), false),
        GL_DEPTH_COMPONENT | GL_DEPTH_COMPONENT24 => (Some(DepthType::Unorm24), false),
        GL_DEPTH_COMPONENT32 => (Some(DepthType::Unorm32), false),
        GL_DEPTH_COMPONENT32F => (Some(DepthType::Float32), false),
        GL_DEPTH_STENCIL | GL_DEPTH24_STENCIL8 => (Some(DepthType::Unorm24), true),
        GL_DEPTH32F_STENCIL8 => (Some(DepthType::Float32), true),
        GL_STENCIL_INDEX | GL_STENCIL_INDEX1..=GL_STENCIL_INDEX16 => (None, true),
        _ => return None,
    };
    Some(TexelFormat::DepthStencil { depth, has_stencil })
}

/// Returns the resolution of `component`, or 0 if `format` lacks it.
pub fn get_component_bits(format: TexelFormat, component: FormatComponent) -> usize {
    use {BaseInternalFormat as Base, FormatComponent::*};
    let TexelFormat::Color(ColorFormat { base, channel_type }) = format else {
        return match component {
            Depth => format.depth_type().map_or(0, DepthType::bit_count),
            Stencil if format.aspect().has_stencil() => 8,
            _ => 0,
        };
    };
    let components: &[_] = match base {
        Base::Rgba => &[Red, Green, Blue, Alpha],
        Base::Rgb => &[Red, Green, Blue],
        Base::Rg => &[Red, Green],
        Base::Red => &[Red],
        Base::Alpha => &[Alpha],
        Base::Luminance => &[Luminance],
        Base::LuminanceAlpha => &[Luminance, Alpha],
        Base::Intensity => &[Intensity],
    };
    if components.contains(&component) { channel_type.bit_count() } else { 0 }
}

/// Returns the type of the color or depth components.
pub fn get_component_type(format: TexelFormat) -> GLenum {
    let is_float = format.as_color().is_some_and(|color| color.channel_type.is_float());
    if is_float || format.depth_type() == Some(DepthType::Float32) { GL_FLOAT } else { GL_UNSIGNED_NORMALIZED }
}

impl InternalFormat {
    fn from_uncompressed(constant: GLenum) -> Option<Self> {
        let texel = parse_color_format(constant).map(TexelFormat::Color).or(parse_depth_stencil_format(constant))?;
        Some(Self { constant, texel, s3tc: None })
    }

    /// Parses a specific compressed format, which is the value of `parameter`.
    pub fn from_compressed(parameter: &str, constant: GLenum) -> GlResult<(Self, S3tcFormat)> {
        let format = Self::from_texture_format(constant).and_then(|format| Some((format, format.s3tc?)));
        format.ok_or_else(|| GlError::invalid_enum(parameter, constant, "a specific compressed format"))
    }

    /// Parses a texture's internal format. The generic compressed formats are stored uncompressed, as the spec allows.
    pub fn from_texture_format(constant: GLenum) -> Option<Self> {
        let (uncompressed, s3tc) = match constant {
            GL_COMPRESSED_RGB_S3TC_DXT1_EXT => (GL_RGB, Some(S3tcFormat::Dxt1Rgb)),
            GL_COMPRESSED_RGBA_S3TC_DXT1_EXT => (GL_RGBA, Some(S3tcFormat::Dxt1Rgba)),
            GL_COMPRESSED_RGBA_S3TC_DXT3_EXT => (GL_RGBA, Some(S3tcFormat::Dxt3)),
            GL_COMPRESSED_RGBA_S3TC_DXT5_EXT => (GL_RGBA, Some(S3tcFormat::Dxt5)),
            GL_COMPRESSED_SRGB_S3TC_DXT1_EXT => (GL_SRGB, Some(S3tcFormat::Dxt1Rgb)),
            GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT => (GL_SRGB_ALPHA, Some(S3tcFormat::Dxt1Rgba)),
            GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT => (GL_SRGB_ALPHA, Some(S3tcFormat::Dxt3)),
            GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT => (GL_SRGB_ALPHA, Some(S3tcFormat::Dxt5)),
            GL_COMPRESSED_ALPHA => (GL_ALPHA, None),
            GL_COMPRESSED_LUMINANCE => (GL_LUMINANCE, None),
            GL_COMPRESSED_LUMINANCE_ALPHA => (GL_LUMINANCE_ALPHA, None),
            GL_COMPRESSED_INTENSITY => (GL_INTENSITY, None),
            GL_COMPRESSED_RED => (GL_RED, None),
            GL_COMPRESSED_RG => (GL_RG, None),
            GL_COMPRESSED_RGB => (GL_RGB, None),
            GL_COMPRESSED_RGBA => (GL_RGBA, None),
            GL_COMPRESSED_SRGB => (GL_SRGB, None),
            GL_COMPRESSED_SRGB_ALPHA => (GL_SRGB_ALPHA, None),
            GL_COMPRESSED_SLUMINANCE => (GL_SLUMINANCE, None),
            GL_COMPRESSED_SLUMINANCE_ALPHA => (GL_SLUMINANCE_ALPHA, None),
            _ => (constant, None),
        };
        let format = Self::from_uncompressed(uncompressed).filter(|format| format.aspect() != ImageAspect::Stencil)?;
        let constant = match constant {
            // A generic format that is not compressed reports its base format.
            GL_COMPRESSED_SRGB => GL_RGB,
            GL_COMPRESSED_SRGB_ALPHA => GL_RGBA,
            GL_COMPRESSED_SLUMINANCE => GL_LUMINANCE,
            GL_COMPRESSED_SLUMINANCE_ALPHA => GL_LUMINANCE_ALPHA,
            _ => s3tc.map_or(uncompressed, |_| constant),
        };
        Some(Self { constant, s3tc, ..format })
    }

    /// Parses a renderbuffer's internal format.
    pub fn from_renderbuffer_format(constant: GLenum) -> Option<Self> {
        Self::from_uncompressed(constant).filter(|format| !format.is_component_count())
    }

    pub fn aspect(self) -> ImageAspect {
        self.texel.aspect()
    }

    /// Whether the format is an OpenGL 1.0 component count (1 to 4), which only `glTexImage` accepts.
    pub fn is_component_count(self) -> bool {
        self.constant <= 4
    }

    /// A compressed format reports the resolution of an uncompressed format of similar quality.
    pub fn get_component_bits(self, component: FormatComponent) -> usize {
        get_component_bits(self.texel, component).min(match (self.s3tc, component) {
            (Some(S3tcFormat::Dxt1Rgba), FormatComponent::Alpha) => 1,
            (Some(_), _) => 4,
            (None, _) => usize::MAX,
        })
    }
}
