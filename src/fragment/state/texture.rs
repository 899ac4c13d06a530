//! The state of the texture units: samplers and texture environments.

use super::{ColorConstant, CompareFunc};
use crate::image::{BaseInternalFormat, ColorFormat, DepthType, Image};
use glam::Vec3;
use std::sync::Arc;

#[derive(Clone)]
pub struct TextureUnit {
    /// The texture unit whose coordinates are used.
    pub unit: usize,
    pub sampler: Arc<Sampler>,
    /// The unit's bias plus the texture's, clamped to the limit.
    pub lod_bias: f32,
    /// Point sprites replace this unit's coordinates.
    pub sprite_coordinates: bool,
    /// Every texture environment mode is a case of `GL_COMBINE`.
    pub combiner: Combiner,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextureKind {
    D1,
    D2,
    D3,
    Cube,
    Rectangle,
}

/// A complete texture with its parameters.
#[derive(Clone)]
pub struct Sampler {
    pub kind: TextureKind,
    /// The base level and, if `mip_filter` is set, those after it up to the last one in use. A cube map's image has
    /// six layers: +X, -X, +Y, -Y, +Z, -Z.
    pub levels: Vec<Arc<Image>>,
    /// The images include a border, one texel wide, along each dimension that `kind` has.
    pub has_border: bool,
    pub wrap: [Wrap; 3],
    pub mag_filter: Filter,
    pub min_filter: Filter,
    pub mip_filter: Option<Filter>,
    pub min_lod: f32,
    pub max_lod: f32,
    pub max_anisotropy: f32,
    /// The border color, expanded to the channels that a lookup returns. For a depth texture, red is the depth.
    pub border_color: ColorConstant,
    /// The linear filter of a cube map crosses the edges of its faces. `wrap` must then be `ClampToEdge`.
    pub is_seamless: bool,
    pub depth: Option<DepthLookup>,
    /// Applied to the filtered color: `GL_DEPTH_TEXTURE_MODE`, or RGB if a level [lacks](Image::lacks_initial_alpha) alpha.
    pub expanded_base_format: Option<BaseInternalFormat>,
}

impl Sampler {
    /// Whether a level computes its texels on demand.
    #[inline]
    pub fn has_deferred_contents(&self) -> bool {
        let mut planes = self.levels.iter().flat_map(|level| level.planes().first());
        self.depth.is_some() && planes.any(|plane| plane.get_deferred_contents().is_some())
    }

    #[inline(always)]
    pub(in crate::fragment) fn has_mipmaps(&self) -> bool {
        self.mip_filter.is_some() && self.levels.len() > 1
    }

    #[inline(always)]
    pub(in crate::fragment) fn needs_lod(&self) -> bool {
        self.has_mipmaps() || self.min_filter != self.mag_filter
    }

    #[inline(always)]
    pub(in crate::fragment) fn is_anisotropic(&self) -> bool {
        self.max_anisotropy > 1.0 && self.kind == TextureKind::D2 && self.has_mipmaps()
    }

    /// The format of a color texture, unless it is linear 8-bit.
    #[inline(always)]
    pub(in crate::fragment) fn wide_format(&self) -> Option<ColorFormat> {
        self.levels[0].format().as_wide_color()
    }

    /// The number of base-level texels in one unit of s, t and r.
    #[inline(always)]
    pub(in crate::fragment) fn get_texels_per_unit(&self) -> Vec3 {
        let base = &*self.levels[0];
        let size = glam::USizeVec3::new(base.width(), base.height(), base.layers()).as_ivec3()
            - 2 * i32::from(self.has_border);
        match self.kind {
            TextureKind::D1 => size.as_vec3() * Vec3::X,
            TextureKind::D2 => size.as_vec3().with_z(0.0),
            TextureKind::D3 => size.as_vec3(),
            TextureKind::Cube => Vec3::splat(size.x as f32 / 2.0),
            TextureKind::Rectangle => Vec3::new(1.0, 1.0, 0.0),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DepthLookup {
    pub depth_type: DepthType,
    pub compare: Option<CompareFunc>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    Nearest,
    Linear,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    Repeat,
    MirroredRepeat,
    Clamp,
    ClampToEdge,
    ClampToBorder,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Combiner {
    pub rgb: CombineFunction,
    pub alpha: CombineFunction,
    pub constant: ColorConstant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CombineFunction {
    pub op: CombineOp,
    pub arguments: [CombineArgument; 3],
    /// The result is scaled by 1, 2 or 4: this is 0, 1 or 2.
    pub shift: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CombineOp {
    Replace,
    Modulate,
    Add,
    AddSigned,
    Interpolate,
    Subtract,
    Dot3Rgb,
    Dot3Rgba,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CombineArgument {
    pub source: CombineSource,
    pub operand: CombineOperand,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CombineSource {
    /// An index into [`FragmentState::textures`].
    Texture(u8),
    Constant,
    Primary,
    Previous,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CombineOperand {
    Color,
    OneMinusColor,
    Alpha,
    OneMinusAlpha,
}

impl CombineOp {
    pub fn argument_count(self) -> usize {
        match self {
            Self::Replace => 1,
            Self::Interpolate => 3,
            _ => 2,
        }
    }
}

impl CombineOperand {
    pub fn is_inverted(self) -> bool {
        matches!(self, Self::OneMinusColor | Self::OneMinusAlpha)
    }
}

impl Combiner {
    /// Passes on the color of the first texture.
    pub const REPLACE: Self = {
        const fn replace_with(operand: CombineOperand) -> CombineFunction {
            CombineFunction {
                op: CombineOp::Replace,
                arguments: [CombineArgument { source: CombineSource::Texture(0), operand }; 3],
                shift: 0,
            }
        }
        Self {
            rgb: replace_with(CombineOperand::Color),
            alpha: replace_with(CombineOperand::Alpha),
            constant: ColorConstant::ZERO,
        }
    };

    /// Whether the RGB function, applied to all four channels, also computes the alpha function.
    #[inline(always)]
    pub fn has_same_alpha_function(&self) -> bool {
        let (rgb, alpha) = (&self.rgb, &self.alpha);
        let mut arguments = rgb.arguments.iter().zip(&alpha.arguments).take(rgb.op.argument_count());
        rgb.op == CombineOp::Dot3Rgba
            || (rgb.op, rgb.shift) == (alpha.op, alpha.shift)
                && arguments.all(|(a, b)| a.source == b.source && a.operand.is_inverted() == b.operand.is_inverted())
    }
}
