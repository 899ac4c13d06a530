//! Fast paths for the common pairs of client and texel formats, in loops that the compiler vectorizes.

use super::component::quantize;
use super::{ClientFormat, DataType, PackedType, PixelFormat};
use crate::image::row::{TexelRow, map_row};
use crate::image::swizzle::PixelSwizzle;
use crate::image::texel::{DEPTH, to_byte};
use crate::image::{BaseInternalFormat, ChannelType, DepthType, ImageAspect, TexelFormat};

#[derive(Clone, Copy)]
pub(super) enum FastFormat {
    /// The three component types that convert to and from RGBA8 words through a byte shuffle.
    Bytes(PixelSwizzle),
    Shorts(PixelSwizzle),
    Floats(PixelSwizzle),
    /// Pixels of 16 bits: the shift and the largest value of red, green, blue and alpha.
    Packed([(u16, u16); 4]),
    /// The three formats that convert to and from words of 24-bit depth.
    FloatDepth,
    IntegerDepth,
    DepthStencil,
    /// A pixel has the same bytes as the concatenated words of a texel.
    Words,
}

/// The number of pixels whose components are staged as bytes at a time.
const CHUNK_SIZE: usize = 256;

/// Returns the conversion between `pixel`, with its components reduced to bytes, and 8-bit texels of `base`.
pub(super) fn create_swizzle(pixel: PixelFormat, base: BaseInternalFormat) -> PixelSwizzle {
    // A stencil value has the bits of alpha.
    let format = if pixel.format() == ClientFormat::Stencil { ClientFormat::Alpha } else { pixel.format() };
    let (channels, mut byte_indices) = (format.channel_indices(), [None; 4]);
    let is_reversed =
        matches!(pixel.data_type(), DataType::Packed(packed) if packed.reversed != cfg!(target_endian = "little"));
    for (index, &channel) in channels.iter().enumerate() {
        byte_indices[channel] = Some(if is_reversed { channels.len() - 1 - index } else { index } as u8);
    }
    if format.is_luminance() {
        [byte_indices[1], byte_indices[2]] = [byte_indices[0]; 2];
    }
    PixelSwizzle::from_byte_indices(channels.len(), byte_indices, base)
}

impl FastFormat {
    pub fn new(pixel: PixelFormat, format: TexelFormat) -> Option<Self> {
        let create_swizzle = || create_swizzle(pixel, BaseInternalFormat::Rgba);
        let TexelFormat::Color(color) = format else {
            return Some(match (pixel.format(), pixel.data_type(), format.aspect(), format.depth_type()) {
                (ClientFormat::Stencil, DataType::U8, ImageAspect::Stencil, _) => Self::Bytes(create_swizzle()),
                (ClientFormat::Depth, DataType::F32, ImageAspect::Depth, Some(DepthType::Float32)) => Self::Words,
                (ClientFormat::Depth, DataType::F32, _, Some(DepthType::Unorm24)) => Self::FloatDepth,
                (ClientFormat::Depth, DataType::U32, _, Some(DepthType::Unorm24)) => Self::IntegerDepth,
                (_, DataType::Packed(_), _, Some(DepthType::Unorm24)) => Self::DepthStencil,
                _ => return None,
            });
        };
        Some(match (color.channel_type, pixel.data_type()) {
            _ if pixel.format() == ClientFormat::ColorIndex => return None,
            (ChannelType::Unorm8, DataType::U8 | DataType::Packed(PackedType { widths: [8, 8, 8, 8], .. })) => {
                Self::Bytes(create_swizzle())
            }
            (ChannelType::Unorm8, DataType::U16) => Self::Shorts(create_swizzle()),
            (ChannelType::Unorm8, DataType::F32) => Self::Floats(create_swizzle()),
            (ChannelType::Unorm8, DataType::Packed(packed)) if pixel.byte_size() == 2 => {
                let mut fields = [(0, 0); 4];
                for (&channel, (shift, max)) in pixel.format().channel_indices().iter().zip(packed.get_fields()) {
                    fields[channel] = (shift as u16, max as u16);
                }
                Self::Packed(fields)
            }
            (ChannelType::Unorm16, DataType::U16)
            | (ChannelType::Float16, DataType::F16)
            | (ChannelType::Float32, DataType::F32)
                if pixel.format().channel_indices() == color.base.stored_channels() =>
            {
                Self::Words
            }
            _ => return None,
        })
    }

    #[inline]
    pub fn unpack_row(&self, bytes: &[u8], out: &mut TexelRow) {
        let texels = &mut *out.0[0];
        match self {
            Self::Words => split_into_planes(bytes, out),
            Self::Bytes(swizzle) => swizzle.unpack_row(bytes, texels),
            Self::Shorts(swizzle) => unpack_wide_components(swizzle, bytes, texels, |short| {
                let value = u16::from_ne_bytes(short).saturating_add(128);
                ((value - (value >> 8)) >> 8) as u8
            }),
            Self::Floats(swizzle) => {
                unpack_wide_components(swizzle, bytes, texels, |float| to_byte(f32::from_ne_bytes(float)) as u8)
            }
            &Self::Packed(fields) => {
                let terms = fields.map(|(_, max)| get_widening_terms(max));
                map_row(bytes.as_chunks().0, bytemuck::cast_slice_mut(texels), move |pixel, texel: &mut [u16; 2]| {
                    let word = u16::from_ne_bytes(pixel);
                    let widen = |i: usize| ((word >> fields[i].0 & fields[i].1) * terms[i].0 + terms[i].1) >> 6;
                    *texel = [widen(2) | widen(1) << 8, widen(0) | widen(3) << 8];
                });
            }
            Self::FloatDepth => {
                unpack_mapped_pixels(bytes, texels, |float| quantize(f32::from_ne_bytes(float).into(), DEPTH))
            }
            Self::IntegerDepth => unpack_mapped_pixels(bytes, texels, |word| {
                quantize(f64::from(u32::from_ne_bytes(word)) * (1.0 / f64::from(u32::MAX)), DEPTH)
            }),
            Self::DepthStencil => unpack_mapped_pixels(bytes, texels, |word| u32::from_ne_bytes(word).rotate_right(8)),
        }
    }

    pub fn pack_row(&self, texels: &TexelRow, bytes: &mut [u8]) {
        if let Self::Words = self { merge_planes(texels, bytes) } else { self.pack_words(texels.0[0], bytes) }
    }

    /// Packs texels of one plane. Luminance is the red component.
    pub fn pack_words(&self, texels: &[u32], bytes: &mut [u8]) {
        match self {
            Self::Words => pack_mapped_pixels(texels, bytes, u32::to_le_bytes),
            Self::Bytes(swizzle) => swizzle.pack_row(texels, bytes),
            Self::Shorts(swizzle) => pack_wide_components(swizzle, texels, bytes, |byte| [byte; 2]),
            Self::Floats(swizzle) => {
                pack_wide_components(swizzle, texels, bytes, |byte| (f32::from(byte) / 255.0).to_ne_bytes())
            }
            &Self::Packed(fields) => pack_mapped_pixels(texels, bytes, move |texel| {
                let narrow = |i: usize, shift: u32| {
                    let scaled = ((texel >> shift) as u16 & 0xFF) * fields[i].1 + 128;
                    (scaled + (scaled >> 8)) >> 8 << fields[i].0
                };
                (narrow(0, 16) | narrow(1, 8) | narrow(2, 0) | narrow(3, 24)).to_ne_bytes()
            }),
            Self::FloatDepth => {
                pack_mapped_pixels(texels, bytes, |texel| ((texel & DEPTH) as f32 / DEPTH as f32).to_ne_bytes())
            }
            Self::IntegerDepth => pack_mapped_pixels(texels, bytes, |texel| {
                // 2^32 - 1 is 256 × DEPTH + 255.
                let remainder = (texel & DEPTH) * 255 + (1 << 23);
                (texel << 8 | (remainder + (remainder >> 24)) >> 24).to_ne_bytes()
            }),
            Self::DepthStencil => pack_mapped_pixels(texels, bytes, |texel| texel.rotate_left(8).to_ne_bytes()),
        }
    }
}

/// Calls `$function::<SIZE>` with the `SIZE` in bytes of a pixel of 16-bit or 32-bit components.
macro_rules! with_pixel_size {
    ($size:expr, $function:ident $arguments:tt) => {
        match $size {
            2 => $function::<2> $arguments,
            4 => $function::<4> $arguments,
            6 => $function::<6> $arguments,
            8 => $function::<8> $arguments,
            12 => $function::<12> $arguments,
            _ => $function::<16> $arguments,
        }
    };
}

fn split_into_planes(bytes: &[u8], out: &mut TexelRow) {
    fn split_pixels<const SIZE: usize>(bytes: &[u8], out: &mut TexelRow) {
        for (index, pixel) in bytes.as_chunks::<SIZE>().0.iter().enumerate() {
            for (plane, bytes) in out.0.iter_mut().zip(pixel.chunks(4)) {
                plane[index] = u32::from_le_bytes(std::array::from_fn(|byte| bytes.get(byte).copied().unwrap_or(0)));
            }
        }
    }
    with_pixel_size!(bytes.len() / out.texel_count().max(1), split_pixels(bytes, out));
}

fn merge_planes(texels: &TexelRow, bytes: &mut [u8]) {
    fn merge_pixels<const SIZE: usize>(texels: &TexelRow, bytes: &mut [u8]) {
        for (index, pixel) in bytes.as_chunks_mut::<SIZE>().0.iter_mut().enumerate() {
            for (plane, bytes) in texels.0.iter().zip(pixel.chunks_mut(4)) {
                bytes.copy_from_slice(&plane[index].to_le_bytes()[..bytes.len()]);
            }
        }
    }
    with_pixel_size!(bytes.len() / texels.texel_count().max(1), merge_pixels(texels, bytes));
}

/// Returns the factor and the addend, in 64ths, that round a field to the nearest byte. An absent field gives 255.
fn get_widening_terms(max: u16) -> (u16, u16) {
    match max {
        0 => (0, 255 * 64),
        31 => (527, 23),
        63 => (259, 33),
        _ => (255 * 64 / max, 0),
    }
}

fn unpack_mapped_pixels<const N: usize>(bytes: &[u8], texels: &mut [u32], convert: impl Fn([u8; N]) -> u32 + Copy) {
    map_row(bytes.as_chunks().0, texels, move |pixel, texel| *texel = convert(pixel));
}

fn pack_mapped_pixels<const N: usize>(texels: &[u32], bytes: &mut [u8], convert: impl Fn(u32) -> [u8; N] + Copy) {
    map_row(texels, bytes.as_chunks_mut().0, move |texel, pixel| *pixel = convert(texel));
}

fn unpack_wide_components<const N: usize>(
    swizzle: &PixelSwizzle,
    bytes: &[u8],
    texels: &mut [u32],
    narrow: impl Fn([u8; N]) -> u8 + Copy,
) {
    let mut chunk = [0; 4 * CHUNK_SIZE];
    for (components, texels) in
        bytes.as_chunks().0.chunks(swizzle.size() * CHUNK_SIZE).zip(texels.chunks_mut(CHUNK_SIZE))
    {
        map_row(components, &mut chunk, move |component, byte| *byte = narrow(component));
        swizzle.unpack_row(&chunk, texels);
    }
}

fn pack_wide_components<const N: usize>(
    swizzle: &PixelSwizzle,
    texels: &[u32],
    bytes: &mut [u8],
    widen: impl Fn(u8) -> [u8; N] + Copy,
) {
    let mut chunk = [0; 4 * CHUNK_SIZE];
    for (components, texels) in
        bytes.as_chunks_mut().0.chunks_mut(swizzle.size() * CHUNK_SIZE).zip(texels.chunks(CHUNK_SIZE))
    {
        swizzle.pack_row(texels, &mut chunk);
        map_row(&chunk, components, move |byte, component| *component = widen(byte));
    }
}
