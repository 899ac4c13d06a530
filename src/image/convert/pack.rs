//! Converts texels to client pixels (section 4.3.2).

use super::component::{Component, quantize, store_components, store_values, with_element};
use super::fast::FastFormat;
use super::{CHUNK_SIZE, ClientFormat, ClientLayout, DataType, PixelTransfer};
use crate::image::row::{ROW_CHUNK_SIZE, RowBuffer, TexelRow, map_row_in_place, split_range};
use crate::image::texel::{self, ALPHA, DEPTH, RED, STENCIL_SHIFT};
use crate::image::{BaseInternalFormat, ColorFormat, ImageReader, Rect, TILE_SIZE, run_parallel_if_large};
use crate::simd;
use fearless_simd::dispatch;
use glam::Vec4;
use std::ops::Range;

pub struct Packer<'a> {
    source: ImageReader<'a>,
    layout: &'a ClientLayout,
    transfer: PixelTransfer<'a>,
    sums_luminance: bool,
    /// Whether floats are clamped to [0, 1], as integers always are.
    clamps: bool,
    pub(super) fast: Option<FastFormat>,
}

impl<'a> Packer<'a> {
    /// Creates a packer for `glReadPixels`, whose luminance is the sum of red, green and blue.
    pub fn for_framebuffer(
        source: ImageReader<'a>,
        layout: &'a ClientLayout,
        transfer: PixelTransfer<'a>,
        clamps: bool,
    ) -> Self {
        Self::new(source, layout, transfer, layout.pixel().format().is_luminance(), clamps)
    }

    /// Creates a packer for `glGetTexImage`, which has no transfer operations and returns red as luminance.
    pub fn for_texture(source: ImageReader<'a>, layout: &'a ClientLayout) -> Self {
        Self::new(source, layout, PixelTransfer::NONE, false, false)
    }

    fn new(
        source: ImageReader<'a>,
        layout: &'a ClientLayout,
        transfer: PixelTransfer<'a>,
        sums_luminance: bool,
        clamps: bool,
    ) -> Self {
        let (pixel, aspect) = (layout.pixel(), layout.pixel().format().aspect());
        let source = source.with_aspect(aspect).with_srgb(false);
        let must_clamp = clamps && source.format().as_color().is_some_and(|color| color.channel_type.is_float());
        let is_direct = layout.is_native() && !transfer.changes_aspect(aspect) && !must_clamp;
        // A sum of wider components is not exactly the conversion of the sum of the bytes.
        let is_exact = |fast: &FastFormat| !sums_luminance || matches!(fast, FastFormat::Bytes(_));
        let fast = FastFormat::new(pixel, source.format()).filter(|fast| is_direct && is_exact(fast));
        Self { source, layout, transfer, sums_luminance, clamps, fast }
    }

    /// Writes all client pixels whose source exists. Pixel (0, 0) is the texel at `origin`.
    pub fn pack_image(&self, origin: [i32; 2], bytes: &mut [u8]) {
        let (layout, [width, height, depth]) = (self.layout, self.layout.size());
        let source_bounds = self.source.bounds().translate(origin.map(i32::saturating_neg));
        let region = Rect::of_size(width, height).intersect(source_bounds);
        let rows = region.y0 as usize..region.y1 as usize;
        for z in 0..if region.is_empty() { 0 } else { depth } {
            let bytes = &mut bytes[layout.get_row_range(rows.start, z).start..];
            let Some(stride) = layout.disjoint_row_stride() else {
                self.pack_band(origin, region, (rows.clone(), z), bytes);
                continue;
            };
            // The threshold for threading is lower than for writes, which leave parts of the image in other cores'
            // caches.
            let cost = region.area().saturating_mul(if self.fast.is_some() { 2 } else { 8 });
            let bands = split_range(rows.clone(), TILE_SIZE).zip(bytes.chunks_mut(stride.saturating_mul(TILE_SIZE)));
            run_parallel_if_large(cost, bands, |(rows, bytes)| self.pack_band(origin, region, (rows, z), bytes));
        }
    }

    /// Packs `rows` into `bytes`, which starts at the first of those rows.
    fn pack_band(&self, origin: [i32; 2], region: Rect, (rows, z): (Range<usize>, usize), bytes: &mut [u8]) {
        let (layout, format, mut buffer) = (self.layout, self.source.format(), RowBuffer::new());
        let is_luminance = format.as_color().is_some_and(|color| color.base.is_luminance());
        let is_unmodified = format.plane_count() == 1 && !is_luminance && !self.sums_luminance;
        let word_packer = self
            .fast
            .filter(|fast| is_unmodified && (layout.pixel().byte_size() == 4 || !matches!(fast, FastFormat::Words)));
        let chunk_size = if word_packer.is_some() { 2 * ROW_CHUNK_SIZE } else { ROW_CHUNK_SIZE };
        let band_start = layout.get_row_range(rows.start, z).start;
        for y in rows {
            let row = &mut bytes[layout.get_row_range(y, z).start - band_start..];
            for pixels in split_range(region.x0 as usize..region.x1 as usize, chunk_size) {
                let position = [(pixels.start as i32 + origin[0]) as usize, (y as i32 + origin[1]) as usize, z];
                if let Some(fast) = &word_packer {
                    let words = self.source.get_words(position, pixels.len(), &mut buffer);
                    fast.pack_words(words, &mut row[layout.get_byte_range(pixels)]);
                } else {
                    let mut texels = buffer.get_row(format, pixels.len());
                    self.source.read_row(position, &mut texels);
                    self.pack_row(&mut texels, row, pixels);
                }
            }
        }
    }

    fn pack_row(&self, texels: &mut TexelRow, row: &mut [u8], pixels: Range<usize>) {
        let Some(fast) = &self.fast else {
            return texels.for_each_chunk(CHUNK_SIZE, |index, texels| {
                let start = pixels.start + index;
                self.layout
                    .write_chunk(row, start..start + texels.texel_count(), |out| self.convert_chunk(texels, out));
            });
        };
        match self.source.format().as_color().filter(|color| color.is_8_bit()).map(|color| color.base) {
            // Table 6.1: luminance and intensity are returned as red.
            Some(BaseInternalFormat::LuminanceAlpha) => map_row_in_place(texels.0[0], |word| word & (RED | ALPHA)),
            Some(base) if base.is_luminance() => map_row_in_place(texels.0[0], |word| word & RED | ALPHA),
            _ if self.sums_luminance => map_row_in_place(texels.0[0], |word| {
                word & ALPHA | ((word >> 16 & 0xFF) + (word >> 8 & 0xFF) + (word & 0xFF)).min(255) << 16
            }),
            _ => {}
        }
        fast.pack_row(texels, &mut row[self.layout.get_byte_range(pixels)]);
    }

    fn convert_chunk(&self, texels: &TexelRow, bytes: &mut [u8]) {
        let (pixel, transfer, format) = (self.layout.pixel(), self.transfer, self.source.format());
        let (words, stencil_words) = (&*texels.0[0], &*texels.0[format.plane_count() - 1]);
        let depth_type = format.depth_type().unwrap_or_default();
        let get_depth = move |word: u32| transfer.transfer_depth(depth_type.decode_depth(word));
        let get_stencil = move |word: u32| transfer.transfer_stencil(word >> STENCIL_SHIFT);
        let depth_stencil_pairs = words.iter().zip(stencil_words);
        let depth_stencil_pairs =
            depth_stencil_pairs.map(|(&depth, &stencil)| (get_depth(depth), get_stencil(stencil) & 0xFF));
        match pixel.format() {
            ClientFormat::Depth => with_element!(pixel.data_type(), E => dispatch!(simd::level(), _ => {
                store_values(words, bytes, |&word| E::from_normalized(get_depth(word)));
            })),
            ClientFormat::DepthStencil if pixel.data_type() == DataType::F32AndStencil => {
                store_values(depth_stencil_pairs, bytes, |(depth, stencil)| {
                    [f32::from_normalized(depth).to_bits(), stencil]
                });
            }
            ClientFormat::DepthStencil => {
                store_values(depth_stencil_pairs, bytes, |(depth, stencil)| quantize(depth, DEPTH) << 8 | stencil);
            }
            ClientFormat::Stencil => {
                with_element!(pixel.data_type(), E => store_values(words, bytes, |&word| E::from_index(get_stencil(word))));
            }
            ClientFormat::ColorIndex => {
                let get_index = |word| transfer.index_to_index(texel::get_color_index(word));
                with_element!(pixel.data_type(), E => store_values(words, bytes, |&word| E::from_index(get_index(word))));
            }
            _ => self.convert_colors(format.as_color().unwrap_or_default(), texels, bytes),
        }
    }

    fn convert_colors(&self, format: ColorFormat, texels: &TexelRow, bytes: &mut [u8]) {
        let (pixel, transfer) = (self.layout.pixel(), self.transfer);
        let mut colors = [Vec4::ZERO; CHUNK_SIZE];
        texels.decode_colors(format, &mut colors);
        let colors = &mut colors[..texels.texel_count()];
        let clamps = self.clamps || !matches!(pixel.data_type(), DataType::F16 | DataType::F32);
        for color in &mut *colors {
            if format.base.is_luminance() {
                *color = Vec4::new(
                    color.x,
                    0.0,
                    0.0,
                    if format.base == BaseInternalFormat::Intensity { 1.0 } else { color.w },
                );
            }
            *color = transfer.transfer_buffer_color(*color);
            if self.sums_luminance {
                color.x += color.y + color.z;
            }
        }
        if clamps {
            store_components::<true>(pixel, colors, bytes)
        } else {
            store_components::<false>(pixel, colors, bytes)
        }
    }
}
