//! An immutable description of the fragment pipeline, as a draw captures it.
//!
//! Only effective state is present: disabled features, incomplete textures, and tests whose buffer the framebuffer
//! lacks are omitted.

mod texture;

pub use texture::{
    CombineArgument, CombineFunction, CombineOp, CombineOperand, CombineSource, Combiner, DepthLookup, Filter, Sampler,
    TextureKind, TextureUnit, Wrap,
};

use crate::image::texel::pack_color;
use crate::image::{ColorFormat, DepthType, Rect};
use arrayvec::ArrayVec;
use glam::Vec4;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

pub const MAX_TEXTURE_UNITS: usize = 8;
pub const MAX_DRAW_BUFFERS: usize = 8;

#[derive(Clone, Default)]
pub struct FragmentState {
    /// The intersection of the scissor box and the framebuffer.
    pub bounds: Rect,
    /// Rows from the bottom up; bit `x` of a row is column `x`.
    pub polygon_stipple: Option<Box<[u32; 32]>>,
    /// The enabled textures, in unit order.
    pub textures: Vec<TextureUnit>,
    /// The fragment shader. If present, it replaces `textures`, the color sum and fog.
    pub shader: Option<super::FragmentShaderState>,
    pub color_sum: bool,
    /// Red holds a color index.
    pub color_index: bool,
    pub fog: Option<Fog>,
    /// Present when the buffer is multisampled and multisampling is enabled.
    pub multisample: Option<Multisample>,
    pub alpha_test: Option<AlphaTest>,
    /// The stencil state for front faces, lines and points, then for back faces.
    pub stencil: Option<[StencilTest; 2]>,
    pub depth: Option<DepthTest>,
    pub depth_type: DepthType,
    /// The stencil values are in the second depth/stencil plane, instead of sharing words with the depth.
    pub has_separate_stencil: bool,
    /// Counts the samples that pass, for an occlusion query.
    pub samples_passed: Option<Arc<AtomicU64>>,
    pub blend: BlendState,
    /// The color write mask, as the bits of an RGBA8 word.
    pub color_mask: u32,
    /// The color targets, in the order of the render target's color attachments.
    pub color_targets: ArrayVec<ColorTarget, MAX_DRAW_BUFFERS>,
    /// `GL_CLAMP_FRAGMENT_COLOR` is in effect.
    pub clamps_color: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ColorTarget {
    /// `Srgb8` only if writes are to be encoded.
    pub format: ColorFormat,
    /// The index of the fragment shader output for this target. Fixed-function shading writes one color to all targets.
    pub output_index: u8,
}

/// A color of the state, in both precisions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ColorConstant {
    pub value: [f32; 4],
    pub rgba8: u32,
}

impl From<Vec4> for ColorConstant {
    #[inline]
    fn from(color: Vec4) -> Self {
        Self { value: color.into(), rgba8: pack_color(color) }
    }
}

impl ColorConstant {
    pub const ZERO: Self = Self { value: [0.0; 4], rgba8: 0 };
    pub const ONE: Self = Self { value: [1.0; 4], rgba8: !0 };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompareFunc {
    Never,
    Less,
    Equal,
    LessOrEqual,
    Greater,
    NotEqual,
    GreaterOrEqual,
    Always,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AlphaTest {
    pub func: CompareFunc,
    /// The reference value, stored in the alpha channel.
    pub reference: ColorConstant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DepthTest {
    pub func: CompareFunc,
    pub write: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StencilOp {
    Keep,
    Zero,
    Replace,
    Increment,
    Decrement,
    Invert,
    IncrementWrap,
    DecrementWrap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StencilTest {
    pub func: CompareFunc,
    pub reference: u8,
    pub value_mask: u8,
    pub write_mask: u8,
    pub fail: StencilOp,
    pub depth_fail: StencilOp,
    pub pass: StencilOp,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Multisample {
    pub alpha_to_coverage: bool,
    pub alpha_to_one: bool,
    /// `glSampleCoverage`'s value and whether it is inverted.
    pub coverage: Option<(f32, bool)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    pub falloff: FogFalloff,
    /// The interpolated value is the fog coordinate. Otherwise it is the eye-space depth, whose sign is dropped.
    pub uses_coordinate: bool,
    pub color: ColorConstant,
    /// In color-index mode, the index that full fog adds.
    pub index: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FogFalloff {
    Linear { start: f32, end: f32 },
    Exp { density: f32 },
    Exp2 { density: f32 },
}

/// How a fragment's color is combined with the color in the buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum BlendState {
    #[default]
    Replace,
    Blend(Blend),
    Logic(LogicOp),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blend {
    pub rgb: BlendFunction,
    pub alpha: BlendFunction,
    pub constant: ColorConstant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlendFunction {
    pub equation: BlendEquation,
    pub source: BlendFactor,
    pub destination: BlendFactor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlendEquation {
    Add,
    Subtract,
    ReverseSubtract,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlendFactor {
    Zero,
    One,
    SrcColor,
    OneMinusSrcColor,
    DstColor,
    OneMinusDstColor,
    SrcAlpha,
    OneMinusSrcAlpha,
    DstAlpha,
    OneMinusDstAlpha,
    ConstantColor,
    OneMinusConstantColor,
    ConstantAlpha,
    OneMinusConstantAlpha,
    SrcAlphaSaturate,
}

/// In the order of table 4.2, which makes each discriminant the operation's truth table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogicOp {
    Clear,
    And,
    AndReverse,
    Copy,
    AndInverted,
    Noop,
    Xor,
    Or,
    Nor,
    Equiv,
    Invert,
    OrReverse,
    CopyInverted,
    OrInverted,
    Nand,
    Set,
}
