//! Converts client pixels to texels (section 3.6.4).

use super::component::{Component, load_components, load_values, with_element};
use super::fast::{FastFormat, create_swizzle};
use super::{CHUNK_SIZE, ClientFormat, ClientImage, DataType, PixelTransfer};
use crate::image::row::{TexelRow, apply_base_format};
use crate::image::swizzle::PixelSwizzle;
use crate::image::texel::{DEPTH, STENCIL_SHIFT};
use crate::image::{BaseInternalFormat, ColorFormat, ImageWriter, Rect, TexelFormat};
use crate::simd;
use fearless_simd::dispatch;
use glam::Vec4;

pub struct Unpacker<'a> {
    image: &'a ClientImage<'a>,
    transfer: PixelTransfer<'a>,
    format: TexelFormat,
    has_transfer: bool,
    pub(super) fast: Option<FastFormat>,
}

impl ClientImage<'_> {
    /// Writes `region` of `destination` from the pixels that start at `origin`, without applying sRGB encoding.
    pub fn unpack_region(&self, origin: [usize; 2], transfer: PixelTransfer, destination: ImageWriter, region: Rect) {
        let mut destination = destination.with_srgb(false);
        // All samples of a multisampled destination get the same pixels.
        let last_slice = self.layout.size()[2].saturating_sub(1);
        let unpacker = Unpacker::new(self, transfer, destination.format());
        if let Some(swizzle) = unpacker.get_direct_swizzle() {
            let start = origin[0] * swizzle.size();
            let get_rows = |y, z: usize| self.rows(origin[1] + y, z.min(last_slice)).map(move |row| &row[start..]);
            let Err(unused) = destination.write_byte_pixels(region, &swizzle, get_rows) else { return };
            destination = unused;
        }
        let cost_factor = if unpacker.fast.is_some() { 1 } else { 8 };
        destination.with_cost_factor(cost_factor).write_rows(region, &|[x, y, z], out| {
            unpacker.read_row(
                [x - region.x0 as usize + origin[0], y - region.y0 as usize + origin[1], z.min(last_slice)],
                out,
            );
        });
    }
}

impl<'a> Unpacker<'a> {
    pub fn new(image: &'a ClientImage<'a>, transfer: PixelTransfer<'a>, format: TexelFormat) -> Self {
        let pixel = image.layout.pixel();
        let has_transfer = transfer.changes_aspect(pixel.format().aspect());
        let is_exact = |fast: &FastFormat| match fast {
            // Color bytes lose no precision if the transfer operations follow the conversion.
            FastFormat::Bytes(_) if format.as_color().is_some() => !transfer.color_index,
            // Float depths must be clamped.
            FastFormat::Words => !has_transfer && format.as_color().is_some(),
            _ => !has_transfer,
        };
        let fast = FastFormat::new(pixel, format).filter(|fast| image.layout.is_native() && is_exact(fast));
        Self { image, transfer, format, has_transfer, fast }
    }

    /// Returns a byte shuffle that does the whole conversion, if there is one.
    fn get_direct_swizzle(&self) -> Option<PixelSwizzle> {
        let (pixel, color) = (self.image.layout.pixel(), self.format.as_color().filter(|_| !self.has_transfer)?);
        match self.fast? {
            FastFormat::Bytes(_) => Some(create_swizzle(pixel, color.base)),
            FastFormat::Words if pixel.byte_size() == 2 => crate::image::CompactPlane::create_swizzle(color),
            _ => None,
        }
    }

    /// Converts the pixels that start at `position`. Depth or stencil that the client format lacks is zero.
    #[inline]
    pub fn read_row(&self, [x, y, z]: [usize; 3], out: &mut TexelRow) {
        let (layout, row) = (&self.image.layout, self.image.row(y, z));
        let Some(fast) = &self.fast else {
            return out.for_each_chunk(CHUNK_SIZE, |start, out| {
                layout
                    .read_chunk(row, x + start..x + start + out.texel_count(), |bytes| self.convert_chunk(bytes, out));
            });
        };
        fast.unpack_row(&row[layout.get_byte_range(x..x + out.texel_count())], out);
        if self.has_transfer {
            self.transfer.transfer_rgba8(out.0[0]);
        }
        let base = self.format.as_color().filter(|color| color.is_8_bit()).map(|color| color.base);
        apply_base_format(base.unwrap_or(BaseInternalFormat::Rgba), out.0[0]);
    }

    fn convert_chunk(&self, bytes: &[u8], out: &mut TexelRow) {
        let (transfer, pixel) = (self.transfer, self.image.layout.pixel());
        if let TexelFormat::Color(format) = self.format {
            return self.convert_colors(bytes, format, out);
        }
        out.0.iter_mut().for_each(|words| words.fill(0));
        let is_packed_24_8 = matches!(pixel.data_type(), DataType::Packed(_));
        if let Some(depth_type) = self.format.depth_type() {
            let encode = move |depth| depth_type.encode_depth(transfer.transfer_depth(depth));
            match pixel.format() {
                ClientFormat::Depth => with_element!(pixel.data_type(), E => dispatch!(simd::level(), _ => {
                    load_values(bytes, out.0[0], |depth: E| encode(depth.to_normalized()));
                })),
                ClientFormat::DepthStencil if is_packed_24_8 => {
                    load_values(bytes, out.0[0], |word: u32| encode(f64::from(word >> 8) * (1.0 / f64::from(DEPTH))));
                }
                ClientFormat::DepthStencil => load_values(bytes, out.0[0], |[depth, _]: [f32; 2]| encode(depth.into())),
                _ => {}
            }
        }
        if self.format.aspect().has_stencil() {
            let mut indices = [0; CHUNK_SIZE];
            match pixel.format() {
                ClientFormat::Stencil => {
                    with_element!(pixel.data_type(), E => load_values(bytes, &mut indices, E::to_index))
                }
                ClientFormat::DepthStencil if is_packed_24_8 => {
                    load_values(bytes, &mut indices, |word: u32| word & 0xFF)
                }
                ClientFormat::DepthStencil => load_values(bytes, &mut indices, |[_, word]: [u32; 2]| word & 0xFF),
                _ => return,
            }
            let words = out.0[self.format.plane_count() - 1].iter_mut().zip(indices);
            words.for_each(|(word, index)| *word |= transfer.transfer_stencil(index) << STENCIL_SHIFT);
        }
    }

    fn convert_colors(&self, bytes: &[u8], format: ColorFormat, out: &mut TexelRow) {
        let (transfer, pixel) = (self.transfer, self.image.layout.pixel());
        let mut colors = [Vec4::W; CHUNK_SIZE];
        let used_colors = &mut colors[..out.texel_count()];
        if pixel.format() == ClientFormat::ColorIndex {
            with_element!(pixel.data_type(), E => {
                load_values(bytes, used_colors, |index: E| transfer.index_to_buffer_color(index.to_index()));
            });
        } else {
            load_components(pixel, bytes, used_colors);
            if pixel.format().is_luminance() {
                used_colors.iter_mut().for_each(|color| *color = Vec4::splat(color.x).with_w(color.w));
            }
            if self.has_transfer {
                used_colors.iter_mut().for_each(|color| *color = transfer.transfer_color(*color));
            }
        }
        out.encode_colors(format, &colors);
    }
}
