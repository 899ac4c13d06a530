//! Converts texels from one format to another, for copies and blits.

use super::{CHUNK_SIZE, PixelTransfer};
use crate::image::row::{RowBuffer, TexelRow, apply_base_format, map_row};
use crate::image::texel::{STENCIL, STENCIL_SHIFT};
use crate::image::{ColorFormat, ImageAspect, TexelFormat};
use glam::Vec4;

/// Both formats are color formats, or neither is. Depth or stencil that the source lacks becomes zero.
pub struct TexelConverter<'a> {
    source: TexelFormat,
    destination: TexelFormat,
    transfer: PixelTransfer<'a>,
    has_transfer: bool,
}

impl<'a> TexelConverter<'a> {
    pub fn new(source: TexelFormat, destination: TexelFormat, transfer: PixelTransfer<'a>) -> Self {
        Self { source, destination, transfer, has_transfer: transfer.changes_aspect(source.aspect()) }
    }

    pub fn is_identity(&self) -> bool {
        self.source == self.destination && !self.has_transfer
    }

    /// `read_source` fills a row of the source format with the texels that start at an index of `out`.
    #[inline]
    pub fn convert_row(&self, out: &mut TexelRow, read_source: &dyn Fn(usize, &mut TexelRow)) {
        match (self.source, self.destination) {
            _ if self.is_identity() => read_source(0, out),
            (TexelFormat::Color(source), TexelFormat::Color(destination))
                if source.is_8_bit() && source.channel_type == destination.channel_type =>
            {
                read_source(0, out);
                if self.has_transfer {
                    self.transfer.transfer_rgba8(out.0[0]);
                }
                apply_base_format(destination.base, out.0[0]);
            }
            _ => self.convert_row_generic(out, read_source),
        }
    }

    #[inline(never)]
    fn convert_row_generic(&self, out: &mut TexelRow, read_source: &dyn Fn(usize, &mut TexelRow)) {
        let mut buffer = RowBuffer::new();
        out.for_each_chunk(CHUNK_SIZE, |start, out| {
            let mut texels = buffer.get_row(self.source, out.texel_count());
            read_source(start, &mut texels);
            match self.source.as_color().zip(self.destination.as_color()) {
                Some(formats) => self.convert_colors(formats, &texels, out),
                None => self.convert_depth_stencil(&texels, out),
            }
        });
    }

    fn convert_colors(&self, (source, destination): (ColorFormat, ColorFormat), texels: &TexelRow, out: &mut TexelRow) {
        let mut colors = [Vec4::ZERO; CHUNK_SIZE];
        texels.decode_colors(source, &mut colors);
        if self.has_transfer {
            colors.iter_mut().for_each(|color| *color = self.transfer.transfer_color(*color));
        }
        out.encode_colors(destination, &colors);
    }

    fn convert_depth_stencil(&self, texels: &TexelRow, out: &mut TexelRow) {
        let Self { source, destination, transfer, .. } = *self;
        out.0.iter_mut().for_each(|words| words.fill(0));
        if let Some((from, to)) = source.depth_type().zip(destination.depth_type()) {
            let is_copy = from == to && !transfer.changes_aspect(ImageAspect::Depth);
            map_row(texels.0[0], out.0[0], move |word, out| {
                let converted = || to.encode_depth(transfer.transfer_depth(from.decode_depth(word)));
                *out = if is_copy { word & from.word_mask() } else { converted() };
            });
        }
        if source.aspect().has_stencil() && destination.aspect().has_stencil() {
            for (out, word) in out.0[destination.plane_count() - 1].iter_mut().zip(&*texels.0[source.plane_count() - 1])
            {
                *out = *out & !STENCIL | transfer.transfer_stencil(word >> STENCIL_SHIFT) << STENCIL_SHIFT;
            }
        }
    }
}
