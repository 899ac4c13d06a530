//! Reads rows of an image in its own format, whatever its storage, and resolves multisampled ones.

use super::convert::{PixelTransfer, TexelConverter};
use super::filter::{average_rgba8_rows, average_rows};
use super::plane::split_at_tiles;
use super::row::{ROW_CHUNK_SIZE, RowBuffer, TexelRow};
use super::{ChannelType, Image, ImageAspect, ImagePlane, ImageStorage, Rect, TexelFormat};

/// Read access to one aspect of an image. A position is x, y and a layer relative to the reader's first.
#[derive(Clone, Copy)]
pub struct ImageReader<'a> {
    image: &'a Image,
    format: TexelFormat,
    planes: &'a [ImagePlane],
    first_layer: usize,
    layer_mode: LayerMode,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum LayerMode {
    Separate,
    /// Every position reads the first layer.
    First,
    /// Every position reads the mean of four samples.
    Averaged,
}

impl Image {
    pub fn create_reader(&self, first_layer: usize) -> ImageReader<'_> {
        let (format, planes) = (self.format(), self.planes());
        ImageReader { image: self, format, planes, first_layer, layer_mode: LayerMode::Separate }
    }
}

impl<'a> ImageReader<'a> {
    /// Ignores depth or stencil unless `aspect` has it. The bits of an ignored value are undefined.
    pub fn with_aspect(self, aspect: ImageAspect) -> Self {
        let (format, planes) = self.format.select_aspect(aspect);
        Self { format, planes: self.planes.get(planes).unwrap_or_default(), ..self }
    }

    /// Treats sRGB texels as linear unless `is_enabled`.
    pub fn with_srgb(self, is_enabled: bool) -> Self {
        Self { format: self.format.with_srgb(is_enabled), ..self }
    }

    /// Reads the same value in every layer of a framebuffer image with `sample_count` samples: the mean of the colors,
    /// or the first depth and stencil.
    pub fn with_resolve(self, sample_count: usize) -> Self {
        let is_averaged = sample_count > 1 && self.format.as_color().is_some();
        Self { layer_mode: if is_averaged { LayerMode::Averaged } else { LayerMode::First }, ..self }
    }

    pub fn format(&self) -> TexelFormat {
        self.format
    }

    pub fn bounds(&self) -> Rect {
        self.image.bounds()
    }

    #[inline]
    fn get_layer(&self, layer: usize) -> usize {
        self.first_layer + if self.layer_mode == LayerMode::Separate { layer } else { 0 }
    }

    /// Copies the texels that start at `position`. They must be within the bounds.
    pub fn read_row(&self, [x, y, layer]: [usize; 3], out: &mut TexelRow) {
        let layer = self.get_layer(layer);
        match self.image.storage() {
            ImageStorage::Planes(_) if self.layer_mode == LayerMode::Averaged => self.resolve_row(x, y, out),
            ImageStorage::Planes(_) => self.read_planes([x, y, layer], out),
            ImageStorage::Compact(plane) => plane.read_row([x, y, layer], out.0[0]),
            ImageStorage::Compressed(blocks) => blocks.read_row([x, y, layer], out.0[0]),
        }
    }

    /// Like [`Self::read_row`], and converts the texels to `format`.
    pub fn read_row_as(&self, format: TexelFormat, [x, y, layer]: [usize; 3], out: &mut TexelRow) {
        let converter = TexelConverter::new(self.format, format, PixelTransfer::NONE);
        converter.convert_row(out, &|start, row| self.read_row([x + start, y, layer], row));
    }

    #[inline]
    fn read_planes(&self, [x, y, layer]: [usize; 3], out: &mut TexelRow) {
        self.planes.iter().zip(&mut out.0).for_each(|(plane, words)| plane.read_row(x, y, layer, words));
    }

    fn resolve_row(&self, x: usize, y: usize, out: &mut TexelRow) {
        let is_rgba8 = self.format.as_color().is_some_and(|color| color.channel_type == ChannelType::Unorm8);
        for span in split_at_tiles(x, out.texel_count()) {
            let (x, len, out) = (x + span.start, span.len(), &mut out.slice(span));
            if self.planes.iter().all(|plane| plane.get_fast_clear(x, y, 0).has_equal_samples()) {
                self.read_planes([x, y, 0], out);
            } else if is_rgba8 && self.planes[0].is_resolved(x, y, 0, len) {
                average_rgba8_rows([0, 1, 2, 3].map(|sample| self.planes[0].get_raw_row(x, y, sample, len)), out.0[0]);
            } else {
                self.average_samples(x, y, out);
            }
        }
    }

    #[inline(never)]
    fn average_samples(&self, x: usize, y: usize, out: &mut TexelRow) {
        let mut buffer = RowBuffer::new();
        let mut samples = buffer.get_four_rows(self.format, out.texel_count());
        samples.iter_mut().enumerate().for_each(|(sample, row)| self.read_planes([x, y, sample], row));
        average_rows(self.format, samples.each_ref(), out);
    }

    /// Returns the stored words of a row in a format with one plane, if they are up to date.
    #[inline]
    pub(super) fn get_raw_row(&self, [x, y, layer]: [usize; 3], len: usize) -> Option<&'a [u32]> {
        let ((plane, _), layer) = (self.as_single_plane()?, self.get_layer(layer));
        plane.is_resolved(x, y, layer, len).then(|| plane.get_raw_row(x, y, layer, len))
    }

    /// Returns the plane and the first layer, if the texels are just their words.
    #[inline]
    pub(super) fn as_single_plane(&self) -> Option<(&'a ImagePlane, usize)> {
        let [plane] = self.planes else { return None };
        (self.layer_mode != LayerMode::Averaged).then_some((plane, self.first_layer))
    }

    /// Returns a row in a format with one plane, without a copy if possible.
    #[inline]
    pub(super) fn get_words<'b>(&self, position: [usize; 3], len: usize, buffer: &'b mut RowBuffer) -> &'b [u32]
    where
        'a: 'b,
    {
        // Filling the buffer is faster than loading a cleared tile from memory.
        let [x, y, layer] = position;
        let is_uniform = |plane: &ImagePlane| plane.get_fast_clear(x, y, self.get_layer(layer)).is_uniform();
        self.get_raw_row(position, len).filter(|_| !self.planes.iter().any(is_uniform)).unwrap_or_else(|| {
            let words = buffer.get_words(len);
            self.read_row(position, &mut TexelRow::from_words(words));
            words
        })
    }

    /// Returns the lower left, lower right, upper left and upper right texels at `columns` of two `rows`.
    pub(super) fn gather_quads<'b>(
        &self,
        columns: [&[u32]; 2],
        rows: [u32; 2],
        layer: usize,
        buffer: &'b mut RowBuffer,
    ) -> [TexelRow<'b>; 4] {
        let mut taps = buffer.get_four_rows(self.format, columns[0].len());
        for (index, out) in taps.iter_mut().enumerate() {
            self.gather_row(columns[index % 2], rows[index / 2] as usize, layer, out);
        }
        taps
    }

    /// Copies the texels of a row at `columns`, which are in ascending or descending order.
    pub(super) fn gather_row(&self, columns: &[u32], y: usize, layer: usize, out: &mut TexelRow) {
        let (Some(&first), Some(&last)) = (columns.first(), columns.last()) else { return };
        let (start, len) = (first.min(last) as usize, first.abs_diff(last) as usize + 1);
        let gather_words = |words: &[u32], out: &mut [u32]| {
            out.iter_mut().zip(columns).for_each(|(out, &x)| *out = words[x as usize - start]);
        };
        if let Some(words) = self.get_raw_row([start, y, layer], len) {
            gather_words(words, out.0[0]);
        } else if len <= ROW_CHUNK_SIZE {
            let mut buffer = RowBuffer::new();
            let mut row = buffer.get_row(self.format, len);
            self.read_row([start, y, layer], &mut row);
            row.0.iter().zip(&mut out.0).for_each(|(words, out)| gather_words(words, out));
        } else {
            out.for_each_chunk(1, |index, texel| self.read_row([columns[index] as usize, y, layer], texel));
        }
    }
}
