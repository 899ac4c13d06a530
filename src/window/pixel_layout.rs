//! The pixel layout of an X visual or an OSMesa buffer: channels as bit fields of a word of one to four bytes.

use crate::image::row::map_row;
use crate::image::swizzle::PixelSwizzle;
use crate::image::{Image, TILE_SIZE, run_parallel_if_large};

/// The position of one channel in a pixel. An absent channel has no bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct ChannelField {
    shift: u32,
    bit_count: u32,
    /// The field's maximum divided by 255, in 16.16 fixed point.
    scale: u32,
}

impl ChannelField {
    const fn from_mask(mask: u32) -> Self {
        let bit_count = mask.count_ones();
        let scale = ((((1u64 << bit_count) - 1) << 16) + 127) / 255;
        Self { shift: mask.trailing_zeros() % 32, bit_count, scale: scale as u32 }
    }

    /// Rounds the 8-bit `channel` to the nearest value of the field.
    #[inline(always)]
    fn pack_channel(self, channel: u32) -> u32 {
        (channel * self.scale + 0x8000) >> 16 << self.shift
    }

    #[inline(always)]
    fn unpack_channel(self, pixel: u32) -> Option<u8> {
        let max = (1 << self.bit_count) - 1;
        ((pixel >> self.shift & max) * 255 + max / 2).checked_div(max).map(|channel| channel as u8)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PixelLayout {
    bytes_per_pixel: usize,
    is_big_endian: bool,
    /// The channel fields, in texel byte order: blue, green, red, alpha.
    fields: [ChannelField; 4],
}

impl PixelLayout {
    // Each name gives the order of the bytes in memory.
    pub const BGRA: Self = Self::from_masks(4, [0xFF_0000, 0xFF00, 0xFF, 0xFF00_0000]);
    const BGRX: Self = Self::from_masks(4, [0xFF_0000, 0xFF00, 0xFF, 0]);
    pub const RGBA: Self = Self::from_masks(4, [0xFF, 0xFF00, 0xFF_0000, 0xFF00_0000]);
    pub const ARGB: Self = Self::from_masks(4, [0xFF00, 0xFF_0000, 0xFF00_0000, 0xFF]);
    pub const BGR: Self = Self::from_masks(3, [0xFF_0000, 0xFF00, 0xFF, 0]);
    pub const RGB: Self = Self::from_masks(3, [0xFF, 0xFF00, 0xFF_0000, 0]);
    pub const RGB_565: Self = Self::from_masks(2, [0xF800, 0x07E0, 0x001F, 0]);
    pub const INDEX: Self = Self::from_masks(1, [0xFF, 0, 0, 0]);

    const fn from_masks(bytes_per_pixel: usize, [red, green, blue, alpha]: [u32; 4]) -> Self {
        let fields = [
            ChannelField::from_mask(blue),
            ChannelField::from_mask(green),
            ChannelField::from_mask(red),
            ChannelField::from_mask(alpha),
        ];
        Self { bytes_per_pixel, is_big_endian: false, fields }
    }

    /// `masks` are for red, green, blue and alpha. Returns `None` for an unsupported layout.
    pub fn new(bits_per_pixel: u8, is_big_endian: bool, masks: [u32; 4]) -> Option<Self> {
        let is_supported =
            matches!(bits_per_pixel, 8 | 16 | 24 | 32) && masks.iter().all(|mask| mask.count_ones() <= 16);
        is_supported.then(|| Self { is_big_endian, ..Self::from_masks(usize::from(bits_per_pixel / 8), masks) })
    }

    pub fn bytes_per_pixel(self) -> usize {
        self.bytes_per_pixel
    }

    pub fn has_alpha(self) -> bool {
        self.fields[3].bit_count > 0
    }

    /// Returns true if texels are valid pixels of this layout without conversion.
    pub fn is_texel_layout(self) -> bool {
        self == Self::BGRA || self == Self::BGRX
    }

    /// Returns `None` unless each channel is a whole byte.
    fn to_swizzle(self) -> Option<PixelSwizzle> {
        let is_byte_aligned =
            self.fields.iter().all(|field| matches!(field.bit_count, 0 | 8) && field.shift.is_multiple_of(8));
        let byte_offsets = self.fields.map(|field| (field.bit_count != 0).then_some(field.shift as u8 / 8));
        (is_byte_aligned && !self.is_big_endian).then(|| PixelSwizzle::new(self.bytes_per_pixel, byte_offsets, 0))
    }

    /// Returns the RGBA index of the channel in each byte, for a layout of byte-aligned channels.
    pub fn get_byte_channels(self) -> Vec<usize> {
        let find_channel =
            |byte: usize| self.fields.iter().position(|it| it.bit_count > 0 && it.shift as usize == 8 * byte);
        (0..self.bytes_per_pixel).filter_map(find_channel).map(|field| [2, 1, 0, 3][field]).collect()
    }

    /// Converts the first `width` texels of each row of an RGBA8 `image` into `rows`, which run from the bottom up.
    pub fn pack_image(self, image: &Image, width: usize, rows: &mut [&mut [u8]]) {
        let (swizzle, cost) = (self.to_swizzle(), width * rows.len());
        run_parallel_if_large(cost, rows.chunks_mut(TILE_SIZE).zip((0..).step_by(TILE_SIZE)), |(rows, first_y)| {
            let mut texels = vec![0; width];
            for (pixels, y) in rows.iter_mut().zip(first_y..) {
                image.planes()[0].read_row(0, y, 0, &mut texels);
                match &swizzle {
                    Some(swizzle) => swizzle.pack_row(&texels, pixels),
                    None => self.pack_row(&texels, pixels),
                }
            }
        });
    }

    fn pack_row(self, texels: &[u32], pixels: &mut [u8]) {
        match self {
            Self::RGB_565 => store_pixels::<2>(texels, pixels, |texel| Self::RGB_565.pack_texel(texel)),
            Self { bytes_per_pixel: 1, .. } => store_pixels::<1>(texels, pixels, move |texel| self.pack_texel(texel)),
            Self { bytes_per_pixel: 2, .. } => store_pixels::<2>(texels, pixels, move |texel| self.pack_texel(texel)),
            Self { bytes_per_pixel: 3, .. } => store_pixels::<3>(texels, pixels, move |texel| self.pack_texel(texel)),
            _ => store_pixels::<4>(texels, pixels, move |texel| self.pack_texel(texel)),
        }
        if self.is_big_endian {
            pixels.chunks_exact_mut(self.bytes_per_pixel).take(texels.len()).for_each(<[u8]>::reverse);
        }
    }

    #[inline(always)]
    pub fn pack_texel(self, texel: u32) -> u32 {
        let [blue, green, red, alpha] = self.fields;
        blue.pack_channel(texel & 0xFF)
            | green.pack_channel(texel >> 8 & 0xFF)
            | red.pack_channel(texel >> 16 & 0xFF)
            | alpha.pack_channel(texel >> 24)
    }

    /// Channels that the layout lacks keep their values in `texels`.
    pub fn unpack_row(self, pixels: &[u8], texels: &mut [u32]) {
        match self {
            _ if self.has_alpha()
                && let Some(swizzle) = self.to_swizzle() =>
            {
                swizzle.unpack_row(pixels, texels)
            }
            Self::BGRX => Self::BGRX.unpack_fields(pixels, texels),
            Self::RGB => Self::RGB.unpack_fields(pixels, texels),
            Self::RGB_565 => Self::RGB_565.unpack_fields(pixels, texels),
            _ => self.unpack_fields(pixels, texels),
        }
    }

    /// Inlined, so that the fields of the common layouts are constants.
    #[inline(always)]
    fn unpack_fields(self, pixels: &[u8], texels: &mut [u32]) {
        for (bytes, texel) in pixels.chunks_exact(self.bytes_per_pixel).zip(texels) {
            let append_byte = |pixel: u32, &byte: &u8| pixel << 8 | u32::from(byte);
            let pixel =
                if self.is_big_endian { bytes.iter().fold(0, append_byte) } else { bytes.iter().rfold(0, append_byte) };
            let old_channels = texel.to_le_bytes();
            let get_channel = |index: usize| self.fields[index].unpack_channel(pixel).unwrap_or(old_channels[index]);
            *texel = u32::from_le_bytes(std::array::from_fn(get_channel));
        }
    }
}

fn store_pixels<const BYTES: usize>(texels: &[u32], pixels: &mut [u8], pack_texel: impl Fn(u32) -> u32 + Copy) {
    map_row(texels, pixels.as_chunks_mut::<BYTES>().0, move |texel, pixel| {
        pixel.copy_from_slice(&pack_texel(texel).to_le_bytes()[..BYTES]);
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pack_single_texel(layout: PixelLayout, texel: u32) -> Vec<u8> {
        let mut pixel = vec![0; layout.bytes_per_pixel];
        let mut image = Image::new_surface(crate::image::TexelFormat::RGBA8, [1; 3]).unwrap();
        image.planes_mut()[0].update_row(0, 0, 0, 1, |row| row[0] = texel);
        layout.pack_image(&image, 1, &mut [&mut pixel]);
        pixel
    }

    #[test]
    fn byte_order_matches_the_layout_name() {
        assert_eq!(pack_single_texel(PixelLayout::RGBA, 0x4411_2233), [0x11, 0x22, 0x33, 0x44]);
        assert_eq!(pack_single_texel(PixelLayout::ARGB, 0x4411_2233), [0x44, 0x11, 0x22, 0x33]);
        assert_eq!(pack_single_texel(PixelLayout::BGR, 0x4411_2233), [0x33, 0x22, 0x11]);
    }

    #[test]
    fn big_endian_layout_stores_the_high_byte_first() {
        let layout = PixelLayout::new(16, true, [0xF800, 0x07E0, 0x001F, 0]).unwrap();
        assert_eq!(pack_single_texel(layout, 0x00FF_0000), [0xF8, 0x00]);
    }

    #[test]
    fn channels_round_to_nearest() {
        for max in (1..=16).map(|bit_count| (1 << bit_count) - 1) {
            for channel in 0..=255 {
                let expected = (f64::from(channel * max) / 255.0).round() as u32;
                assert_eq!(ChannelField::from_mask(max).pack_channel(channel), expected, "{channel} of 255 to {max}");
            }
        }
    }

    #[test]
    fn layouts_of_at_least_eight_bits_are_lossless() {
        let layout_30_bit = PixelLayout::new(32, true, [0x3FF0_0000, 0xF_FC00, 0x3FF, 0]).unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        for layout in [PixelLayout::RGBA, PixelLayout::ARGB, PixelLayout::RGB, layout_30_bit] {
            for texel in std::iter::repeat_with(|| random.u32(..)).take(1000) {
                let mut unpacked = [texel & 0xFF00_0000];
                layout.unpack_row(&pack_single_texel(layout, texel), &mut unpacked);
                assert_eq!(unpacked, [texel]);
            }
        }
    }
}
