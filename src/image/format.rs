//! Texel formats: which channels an image has, their type, and the planes of 32-bit words that hold them.
//!
//! | Format | Words of a texel |
//! |---|---|
//! | 8-bit color | One: `0xAARRGGBB`, with all four channels as a lookup returns them |
//! | 16-bit color | One for each two stored channels, the first in the low half |
//! | 32-bit color | One for each stored channel |
//! | 16-bit or 24-bit depth, stencil | One: depth in the low 24 bits, stencil in the high 8 |
//! | 32-bit depth | One, and a second with the stencil in its high 8 bits |

use super::texel::{ALPHA, DEPTH, GREEN, RED, RGB, STENCIL};
use std::ops::Range;

pub const MAX_PLANE_COUNT: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TexelFormat {
    Color(ColorFormat),
    DepthStencil { depth: Option<DepthType>, has_stencil: bool },
}

impl TexelFormat {
    pub const RGBA8: Self = Self::Color(ColorFormat::RGBA8);

    /// The color format, unless its words are plain RGBA8: such formats need the float fragment path.
    #[inline]
    pub fn as_wide_color(self) -> Option<ColorFormat> {
        match self {
            Self::Color(format) if format.channel_type != ChannelType::Unorm8 => Some(format),
            _ => None,
        }
    }

    #[inline]
    pub fn plane_count(self) -> usize {
        match self {
            Self::Color(format) => format.plane_count(),
            Self::DepthStencil { depth, has_stencil } => {
                1 + usize::from(has_stencil && depth.is_some_and(DepthType::fills_word))
            }
        }
    }

    #[inline]
    pub fn as_color(self) -> Option<ColorFormat> {
        if let Self::Color(format) = self { Some(format) } else { None }
    }

    #[inline]
    pub fn depth_type(self) -> Option<DepthType> {
        if let Self::DepthStencil { depth, .. } = self { depth } else { None }
    }

    pub fn aspect(self) -> ImageAspect {
        match self {
            Self::Color(_) => ImageAspect::Color,
            Self::DepthStencil { depth: None, .. } => ImageAspect::Stencil,
            Self::DepthStencil { has_stencil: false, .. } => ImageAspect::Depth,
            Self::DepthStencil { .. } => ImageAspect::DepthStencil,
        }
    }

    /// Returns the format without the depth or stencil that `aspect` lacks, and the planes that remain.
    pub fn select_aspect(self, aspect: ImageAspect) -> (Self, Range<usize>) {
        let plane_count = self.plane_count();
        match (self.aspect(), aspect) {
            (ImageAspect::DepthStencil, ImageAspect::Depth) => {
                (Self::DepthStencil { depth: self.depth_type(), has_stencil: false }, 0..1)
            }
            (ImageAspect::DepthStencil, ImageAspect::Stencil) => {
                (Self::DepthStencil { depth: None, has_stencil: true }, plane_count - 1..plane_count)
            }
            _ => (self, 0..plane_count),
        }
    }

    /// Replaces sRGB by linear 8-bit channels unless `is_enabled`.
    pub fn with_srgb(self, is_enabled: bool) -> Self {
        self.as_color().map_or(self, |format| Self::Color(format.with_srgb(is_enabled)))
    }

    /// Returns the word, the same in every plane, of a texel whose stored channels are zero.
    pub fn get_zero_texel(self) -> u32 {
        self.as_color().filter(|format| format.is_8_bit()).map_or(0, |format| format.base.convert_color(0))
    }

    /// Returns the bits of each plane that `mask` enables. That is an RGBA8 word for color, and otherwise a word of
    /// 24-bit depth and stencil. Unused bits are included where that allows whole words to be written.
    pub fn get_write_masks(self, mask: u32) -> [u32; MAX_PLANE_COUNT] {
        let expand = |bits: u32| if mask & bits == bits { !0 } else { mask & bits };
        match (self, self.aspect()) {
            (Self::Color(format), _) => format.get_write_masks(mask),
            (_, ImageAspect::Stencil) => [expand(STENCIL), 0, 0, 0],
            (_, ImageAspect::Depth) => [expand(DEPTH), 0, 0, 0],
            _ if self.plane_count() == 2 => [expand(DEPTH), expand(STENCIL), 0, 0],
            _ => [mask, 0, 0, 0],
        }
    }
}

/// The kinds of value that an image has, or that an operation accesses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageAspect {
    Color,
    Depth,
    Stencil,
    DepthStencil,
}

impl ImageAspect {
    pub fn has_depth(self) -> bool {
        matches!(self, Self::Depth | Self::DepthStencil)
    }

    pub fn has_stencil(self) -> bool {
        matches!(self, Self::Stencil | Self::DepthStencil)
    }

    /// Returns the argument of [`TexelFormat::get_write_masks`] that enables the whole aspect.
    pub fn get_word_mask(self) -> u32 {
        match self {
            Self::Color | Self::DepthStencil => !0,
            Self::Depth => DEPTH,
            Self::Stencil => STENCIL,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ColorFormat {
    pub base: BaseInternalFormat,
    pub channel_type: ChannelType,
}

impl ColorFormat {
    pub const RGBA8: Self = Self { base: BaseInternalFormat::Rgba, channel_type: ChannelType::Unorm8 };

    #[inline]
    pub fn plane_count(self) -> usize {
        match self.channel_type.bit_count() {
            8 => 1,
            bit_count => (self.base.stored_channels().len() * bit_count).div_ceil(32),
        }
    }

    #[inline]
    pub fn is_8_bit(self) -> bool {
        self.channel_type.bit_count() == 8
    }

    /// Replaces sRGB by linear 8-bit channels unless `is_enabled`.
    pub fn with_srgb(self, is_enabled: bool) -> Self {
        if self.is_8_bit() && !is_enabled { Self { channel_type: ChannelType::Unorm8, ..self } } else { self }
    }

    /// For each plane, the bits that hold the channels whose bytes are set in the RGBA8 word `rgba8_mask`.
    #[inline]
    pub fn get_write_masks(self, rgba8_mask: u32) -> [u32; MAX_PLANE_COUNT] {
        let (bit_count, mut masks) = (self.channel_type.bit_count(), [0; MAX_PLANE_COUNT]);
        if bit_count == 8 {
            let [kept, replicated, _] = self.base.get_store_masks();
            // Absent channels are constants. Including them allows whole words to be written.
            let absent = !(kept | (replicated * 0xFF));
            masks[0] = rgba8_mask & kept | ((rgba8_mask >> 16 & 0xFF) * replicated);
            masks[0] |= if masks[0] == 0 { 0 } else { absent };
            return masks;
        }
        let channels = self.base.stored_channels();
        for index in 0..self.plane_count() * 32 / bit_count {
            // An unused half of a word takes the mask of the last channel, which also allows whole-word writes.
            let is_written = rgba8_mask >> [16, 8, 0, 24][channels[index.min(channels.len() - 1)]] & 0xFF != 0;
            let channel_mask = (u32::MAX >> (32 - bit_count)) << (index * bit_count % 32);
            masks[index * bit_count / 32] |= if is_written { channel_mask } else { 0 };
        }
        masks
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ChannelType {
    #[default]
    Unorm8,
    /// Red, green and blue are sRGB-encoded. Alpha is linear.
    Srgb8,
    Unorm16,
    Float16,
    Float32,
}

impl ChannelType {
    #[inline]
    pub fn bit_count(self) -> usize {
        match self {
            Self::Unorm8 | Self::Srgb8 => 8,
            Self::Unorm16 | Self::Float16 => 16,
            Self::Float32 => 32,
        }
    }

    #[inline]
    pub fn is_float(self) -> bool {
        matches!(self, Self::Float16 | Self::Float32)
    }
}

/// The channels that a color image has (table 3.15).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BaseInternalFormat {
    #[default]
    Rgba,
    Rgb,
    Rg,
    Red,
    Alpha,
    Luminance,
    LuminanceAlpha,
    Intensity,
}

impl BaseInternalFormat {
    pub fn has_rgb(self) -> bool {
        matches!(self, Self::Rgba | Self::Rgb)
    }

    pub fn has_alpha(self) -> bool {
        matches!(self, Self::Rgba | Self::Alpha | Self::LuminanceAlpha | Self::Intensity)
    }

    /// Whether one stored channel is replicated to red, green and blue.
    pub fn is_luminance(self) -> bool {
        matches!(self, Self::Luminance | Self::LuminanceAlpha | Self::Intensity)
    }

    /// The RGBA index of each stored channel.
    #[inline]
    pub fn stored_channels(self) -> &'static [usize] {
        match self {
            Self::Rgba => &[0, 1, 2, 3],
            Self::Rgb => &[0, 1, 2],
            Self::Rg => &[0, 1],
            Self::Red | Self::Luminance | Self::Intensity => &[0],
            Self::Alpha => &[3],
            Self::LuminanceAlpha => &[0, 3],
        }
    }

    /// Storing an RGBA8 word is `color & kept | red * replicated | set`. Returns `[kept, replicated, set]`.
    #[inline]
    pub const fn get_store_masks(self) -> [u32; 3] {
        match self {
            Self::Rgba => [!0, 0, 0],
            Self::Rgb => [RGB, 0, ALPHA],
            Self::Rg => [RED | GREEN, 0, ALPHA],
            Self::Red => [RED, 0, ALPHA],
            Self::Alpha => [ALPHA, 0, 0],
            Self::Luminance => [0, 0x0001_0101, ALPHA],
            Self::LuminanceAlpha => [ALPHA, 0x0001_0101, 0],
            Self::Intensity => [0, 0x0101_0101, 0],
        }
    }

    /// The word that an 8-bit image with this base format stores for the RGBA8 word `color`.
    #[inline]
    pub const fn convert_color(self, color: u32) -> u32 {
        let [kept, replicated, set] = self.get_store_masks();
        color & kept | ((color >> 16 & 0xFF) * replicated) | set
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DepthType {
    Unorm16,
    #[default]
    Unorm24,
    Unorm32,
    /// A float depth in [0, 1], where bit patterns are ordered like their values.
    Float32,
}

impl DepthType {
    pub fn bit_count(self) -> usize {
        match self {
            Self::Unorm16 => 16,
            Self::Unorm24 => 24,
            Self::Unorm32 | Self::Float32 => 32,
        }
    }

    /// Whether the depth leaves no bits for a stencil value in its word.
    #[inline]
    pub fn fills_word(self) -> bool {
        matches!(self, Self::Unorm32 | Self::Float32)
    }

    /// The bits of a word that are not stencil bits.
    #[inline]
    pub fn word_mask(self) -> u32 {
        if self.fills_word() { !0 } else { DEPTH }
    }

    /// The factor from window z to the *scaled depth* that the rasterizer interpolates: one unit for each step.
    #[inline]
    pub fn scale(self) -> f32 {
        match self {
            Self::Unorm16 => u16::MAX as f32,
            Self::Unorm24 => DEPTH as f32,
            Self::Unorm32 => u32::MAX as f32,
            Self::Float32 => 1.0,
        }
    }
}
