//! The formats and types of client pixels (tables 3.5 to 3.8).

use crate::image::ImageAspect;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClientFormat {
    Red,
    Green,
    Blue,
    Alpha,
    Rg,
    Rgb,
    Bgr,
    Rgba,
    Bgra,
    Abgr,
    Luminance,
    LuminanceAlpha,
    ColorIndex,
    Stencil,
    Depth,
    DepthStencil,
}

impl ClientFormat {
    pub fn aspect(self) -> ImageAspect {
        match self {
            Self::Stencil => ImageAspect::Stencil,
            Self::Depth => ImageAspect::Depth,
            Self::DepthStencil => ImageAspect::DepthStencil,
            _ => ImageAspect::Color,
        }
    }

    /// The RGBA index of each component of a pixel.
    pub(super) fn channel_indices(self) -> &'static [usize] {
        match self {
            Self::Red | Self::Luminance | Self::ColorIndex | Self::Stencil | Self::Depth => &[0],
            Self::Green => &[1],
            Self::Blue => &[2],
            Self::Alpha => &[3],
            Self::LuminanceAlpha => &[0, 3],
            Self::Rg | Self::DepthStencil => &[0, 1],
            Self::Rgb => &[0, 1, 2],
            Self::Bgr => &[2, 1, 0],
            Self::Rgba => &[0, 1, 2, 3],
            Self::Bgra => &[2, 1, 0, 3],
            Self::Abgr => &[3, 2, 1, 0],
        }
    }

    pub(super) fn is_luminance(self) -> bool {
        matches!(self, Self::Luminance | Self::LuminanceAlpha)
    }

    pub fn is_index(self) -> bool {
        matches!(self, Self::ColorIndex | Self::Stencil)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DataType {
    Bitmap,
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    F16,
    F32,
    /// A float depth, then a word whose low 8 bits are the stencil index.
    F32AndStencil,
    Packed(PackedType),
}

/// All components of a pixel in one unsigned integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PackedType {
    /// The width of each component in the format's order, then zeros.
    pub widths: [u8; 4],
    /// The first component is in the lowest bits, not the highest.
    pub reversed: bool,
}

impl PackedType {
    pub const DEPTH_STENCIL: Self = Self { widths: [24, 8, 0, 0], reversed: false };

    fn bit_count(self) -> u32 {
        self.widths.iter().map(|&width| u32::from(width)).sum()
    }

    /// Returns the shift and the largest value of each component.
    pub(super) fn get_fields(self) -> [(u32, u32); 4] {
        let mut bit_offset = 0;
        self.widths.map(u32::from).map(|width| {
            let shift = if self.reversed { bit_offset } else { self.bit_count() - bit_offset - width };
            bit_offset += width;
            (shift % 32, (1 << width) - 1)
        })
    }
}

impl DataType {
    /// The size in bytes of the unit that alignment and byte swapping apply to.
    pub fn byte_size(self) -> usize {
        match self {
            Self::Bitmap | Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 | Self::F16 => 2,
            Self::U32 | Self::I32 | Self::F32 | Self::F32AndStencil => 4,
            Self::Packed(packed) => packed.bit_count() as usize / 8,
        }
    }
}

/// A legal combination of a format and a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PixelFormat {
    format: ClientFormat,
    data_type: DataType,
}

impl PixelFormat {
    /// The pixels of `glBitmap` and the polygon stipple.
    pub const BITMAP: Self = Self { format: ClientFormat::ColorIndex, data_type: DataType::Bitmap };

    pub fn new(format: ClientFormat, data_type: DataType) -> Option<Self> {
        let matches = match data_type {
            DataType::Bitmap => format.is_index(),
            DataType::Packed(PackedType::DEPTH_STENCIL) | DataType::F32AndStencil => {
                format == ClientFormat::DepthStencil
            }
            DataType::Packed(PackedType { widths: [.., 0], .. }) => format == ClientFormat::Rgb,
            DataType::Packed(_) => matches!(format, ClientFormat::Rgba | ClientFormat::Bgra | ClientFormat::Abgr),
            _ => format != ClientFormat::DepthStencil,
        };
        matches.then_some(Self { format, data_type })
    }

    pub fn format(self) -> ClientFormat {
        self.format
    }

    pub fn data_type(self) -> DataType {
        self.data_type
    }

    /// The format of the chunks that [`ClientLayout`](super::ClientLayout) converts to and from this one.
    pub(super) fn widen_half_floats(self) -> Self {
        if self.data_type == DataType::F16 { Self { data_type: DataType::F32, ..self } } else { self }
    }

    /// The size in bytes. A bitmap's pixel counts as one byte.
    pub(super) fn byte_size(self) -> usize {
        match self.data_type {
            DataType::Packed(_) => self.data_type.byte_size(),
            _ => self.data_type.byte_size() * self.format.channel_indices().len(),
        }
    }
}
