//! Writes a region of an image row by row, whatever its storage, on several threads if the region is large.

use super::convert::{PixelTransfer, TexelConverter};
use super::row::{ROW_CHUNK_SIZE, RowBuffer, TexelRow, map_row};
use super::swizzle::PixelSwizzle;
use super::{Image, ImageAspect, ImagePlane, ImageReader, ImageStorage, MAX_PLANE_COUNT, Rect, TexelFormat, TileView};
use crate::threading::for_each_parallel;
use arrayvec::ArrayVec;
use std::ops::Range;

/// Converting fewer RGBA8 texels than this takes less time than waking the workers.
const MIN_PARALLEL_COST: usize = 1 << 19;

/// This many texels exceed the cache, so they are written without being loaded first.
const MIN_STREAMED_TEXELS: usize = 4 << 20;

/// Calls `process` for each of `items`. Their total `cost` is in units of the time to convert one RGBA8 texel.
pub fn run_parallel_if_large<T>(cost: usize, items: impl Iterator<Item = T> + Send, process: impl Fn(T) + Sync) {
    if cost < MIN_PARALLEL_COST { items.for_each(process) } else { for_each_parallel(items, process) }
}

/// Computes the texels that start at a position: x, y and a layer relative to the writer's first.
pub type RowGenerator<'a> = &'a (dyn Fn([usize; 3], &mut TexelRow) + Sync);

/// Write access to one aspect of some layers of an image.
pub struct ImageWriter<'a> {
    image: &'a mut Image,
    format: TexelFormat,
    planes: Range<usize>,
    layers: Range<usize>,
    /// The bits to write, for each plane of the image.
    masks: [u32; MAX_PLANE_COUNT],
    /// The cost of generating a texel, as for [`run_parallel_if_large`].
    texel_cost: usize,
}

impl Image {
    pub fn create_writer(&mut self, layers: Range<usize>) -> ImageWriter<'_> {
        let (format, planes) = (self.format(), 0..self.format().plane_count());
        let texel_cost = if planes.len() > 1 { 8 } else { 1 };
        ImageWriter { image: self, format, planes, layers, masks: [!0; MAX_PLANE_COUNT], texel_cost }
    }

    /// Copies the pixels that both surfaces have. Samples are replicated or resolved if their numbers differ.
    pub fn copy_overlap(&mut self, source: &Self) {
        let (reader, bounds, layers) = (source.create_reader(0), self.bounds(), self.layers());
        let reader = if source.layers() == layers { reader } else { reader.with_resolve(source.layers()) };
        self.create_writer(0..layers).copy_region(bounds, reader, [0, 0]);
    }
}

impl ImageWriter<'_> {
    /// Preserves depth or stencil unless `aspect` has it.
    pub fn with_aspect(self, aspect: ImageAspect) -> Self {
        let (format, planes) = self.format.select_aspect(aspect);
        Self { format, planes, ..self }.with_write_mask(aspect.get_word_mask())
    }

    /// Restricts writes to the bits of `mask`: see [`TexelFormat::get_write_masks`]. The image must have planes.
    pub fn with_write_mask(mut self, mask: u32) -> Self {
        let masks = self.image.format().get_write_masks(mask);
        self.masks.iter_mut().zip(masks).for_each(|(combined, mask)| *combined &= mask);
        self
    }

    /// Treats sRGB texels as linear unless `is_enabled`.
    pub fn with_srgb(self, is_enabled: bool) -> Self {
        Self { format: self.format.with_srgb(is_enabled), ..self }
    }

    pub(super) fn with_cost_factor(self, factor: usize) -> Self {
        Self { texel_cost: self.texel_cost * factor, ..self }
    }

    /// The format of the rows to generate.
    pub fn format(&self) -> TexelFormat {
        self.format
    }

    pub fn aspect(&self) -> ImageAspect {
        self.format.aspect()
    }

    fn is_masked(&self) -> bool {
        self.masks[self.planes.clone()].iter().any(|&mask| mask != !0)
    }

    /// Whether whole words of one plane are written.
    fn writes_one_plane(&self) -> bool {
        self.planes.len() == 1 && !self.is_masked() && !self.image.planes().is_empty()
    }

    /// Writes the part of `region` that is within the bounds.
    pub fn write_rows(self, region: Rect, generate_row: RowGenerator) {
        let (region, is_masked) = (region.intersect(self.image.bounds()), self.is_masked());
        let Self { format, masks, texel_cost, .. } = self;
        let (x, first_layer, masks) = (region.x0 as usize, self.layers.start, &masks[self.planes.clone()]);
        if region.is_empty() {
            return;
        }
        match self.image.storage_mut() {
            ImageStorage::Planes(planes) if masks == [!0] && region.area() >= MIN_STREAMED_TEXELS => {
                write_bands(&mut planes[self.planes], region, self.layers, true, texel_cost, &|bands, layer| {
                    let first_y = bands[0].y;
                    bands[0].stream_layer(layer, |dx, dy, words| {
                        generate_row([x + dx, first_y + dy, layer - first_layer], &mut TexelRow::from_words(words));
                        None
                    });
                });
            }
            ImageStorage::Planes(planes) => {
                write_bands(&mut planes[self.planes], region, self.layers, !is_masked, texel_cost, &|bands, layer| {
                    for y in 0..bands[0].height() {
                        let (position, mut row) = ([x, bands[0].y + y, layer - first_layer], TexelRow::default());
                        row.0.iter_mut().zip(&mut *bands).for_each(|(words, band)| *words = band.row_mut(layer, y));
                        if is_masked {
                            write_masked_row(format, masks, position, &mut row, generate_row);
                        } else {
                            generate_row(position, &mut row);
                        }
                    }
                });
            }
            ImageStorage::Compact(plane) => {
                let swizzle = *plane.swizzle();
                plane.write_rows(region, self.layers, 4 * texel_cost, |y, layer, bytes| {
                    let mut buffer = RowBuffer::new();
                    let chunks = bytes.chunks_mut(ROW_CHUNK_SIZE * swizzle.size());
                    for (bytes, x) in chunks.zip((x..).step_by(ROW_CHUNK_SIZE)) {
                        let mut row = buffer.get_row(format, bytes.len() / swizzle.size());
                        generate_row([x, y, layer - first_layer], &mut row);
                        swizzle.pack_row(row.0[0], bytes);
                    }
                });
            }
            ImageStorage::Compressed(blocks) => blocks.compress_region(region, first_layer, generate_row),
        }
    }

    /// Writes `region` from pixels that `swizzle` converts to the words of this format.
    /// `get_rows` returns the rows of a layer from some y upwards, both relative to the region.
    pub(super) fn write_byte_pixels<'b, Rows: Iterator<Item = &'b [u8]>>(
        self,
        region: Rect,
        swizzle: &PixelSwizzle,
        get_rows: impl Fn(usize, usize) -> Rows + Sync,
    ) -> Result<(), Self> {
        let (first_y, first_layer, layers) = (region.y0 as usize, self.layers.start, self.layers.clone());
        let region = region.intersect(self.image.bounds());
        match (self.writes_one_plane() && region.area() < MIN_STREAMED_TEXELS, self.image.storage_mut()) {
            _ if region.is_empty() => {}
            (true, ImageStorage::Planes(planes)) => {
                write_bands(&mut planes[self.planes], region, layers, true, 1, &|bands, layer| {
                    let rows = get_rows(bands[0].y - first_y, layer - first_layer);
                    swizzle.unpack_rows(rows.zip(bands[0].rows_mut(layer)));
                });
            }
            (_, ImageStorage::Compact(plane)) if plane.swizzle() == swizzle => {
                plane.write_rows(region, layers, 1, |y, layer, bytes| {
                    let row = get_rows(y - first_y, layer - first_layer).next().unwrap_or_default();
                    bytes.copy_from_slice(&row[..bytes.len()]);
                });
            }
            _ => return Err(self),
        }
        Ok(())
    }

    /// Copies to `region` from the texels of `source` that are at `offset` from it, where those exist.
    pub fn copy_region(self, region: Rect, source: ImageReader, offset: [i32; 2]) {
        self.transfer_region(region, source, offset, PixelTransfer::NONE);
    }

    /// Like [`Self::copy_region`], with pixel transfer operations.
    pub fn transfer_region(self, region: Rect, source: ImageReader, [dx, dy]: [i32; 2], transfer: PixelTransfer) {
        let region = region.intersect(source.bounds().translate([dx, dy].map(i32::saturating_neg)));
        let converter = TexelConverter::new(source.format(), self.format, transfer);
        let is_plain_copy = converter.is_identity() && self.layers.len() == 1 && self.writes_one_plane();
        if let Some(source) = source.as_single_plane().filter(|_| is_plain_copy) {
            return self.copy_words(region, source, [dx, dy]);
        }
        self.write_rows(region, &|[x, y, layer], out| {
            let (x, y) = (x.wrapping_add_signed(dx as isize), y.wrapping_add_signed(dy as isize));
            converter.convert_row(out, &|start, row| source.read_row([x + start, y, layer], row));
        });
    }

    fn copy_words(self, region: Rect, (source, source_layer): (&ImagePlane, usize), [dx, dy]: [i32; 2]) {
        let region = region.intersect(self.image.bounds());
        write_bands(&mut self.image.planes_mut()[self.planes], region, self.layers, true, 1, &|bands, layer| {
            let (x, first_y) = ((region.x0 + dx) as usize, (bands[0].y as i32 + dy) as usize);
            if region.area() < MIN_STREAMED_TEXELS {
                return bands[0]
                    .rows_mut(layer)
                    .zip(first_y..)
                    .for_each(|(out, y)| source.read_row(x, y, source_layer, out));
            }
            bands[0].stream_layer(layer, |dx, dy, buffer| {
                source.get_or_read_row(x + dx, first_y + dy, source_layer, buffer)
            });
        });
    }

    /// Copies to `region` from the texels at `offset` from it in `source_layer` of the same image, which has planes.
    pub fn copy_within(self, region: Rect, source_layer: usize, offset: [i32; 2]) {
        let bounds = self.image.bounds();
        let region = region.intersect(bounds).intersect(bounds.translate(offset.map(i32::saturating_neg)));
        for plane in self.image.planes_mut().iter_mut().filter(|_| !region.is_empty()) {
            plane.copy_within((region.translate(offset), source_layer), (region, self.layers.start));
        }
    }

    /// Sets all stored channels of `region` to zero.
    pub fn zero_region(self, region: Rect) {
        let zero_texel = self.format.get_zero_texel();
        self.write_rows(region, &|_, row| row.0.iter_mut().for_each(|words| words.fill(zero_texel)));
    }
}

/// Calls `write_band` with the views of one band of `region` in all `planes`, for each band and each of `layers`.
fn write_bands(
    planes: &mut [ImagePlane],
    region: Rect,
    layers: Range<usize>,
    overwrites: bool,
    texel_cost: usize,
    write_band: &(dyn Fn(&mut [TileView], usize) + Sync),
) {
    if region.is_empty() {
        return;
    }
    planes.iter_mut().for_each(|plane| plane.prepare_to_write(region, layers.clone(), overwrites));
    let cost = region.area().saturating_mul(layers.len() * texel_cost);
    // One thread finishes a layer at a time, which is then still in the cache for its wrap padding.
    for layers in super::row::split_range(layers, if cost < MIN_PARALLEL_COST { 1 } else { usize::MAX / 2 }) {
        let mut views: ArrayVec<_, MAX_PLANE_COUNT> = planes.iter_mut().map(|plane| plane.bands_mut(region)).collect();
        let bands = std::iter::from_fn(move || views.iter_mut().map(Iterator::next).collect());
        run_parallel_if_large(cost, bands, |mut bands: ArrayVec<_, MAX_PLANE_COUNT>| {
            layers.clone().for_each(|layer| write_band(&mut bands, layer));
        });
        for plane in &mut *planes {
            layers.clone().for_each(|layer| plane.update_wrap_padding(region, layer));
        }
    }
}

#[inline(never)]
fn write_masked_row(
    format: TexelFormat,
    masks: &[u32],
    [x, y, layer]: [usize; 3],
    row: &mut TexelRow,
    generate_row: RowGenerator,
) {
    let mut buffer = RowBuffer::new();
    row.for_each_chunk(ROW_CHUNK_SIZE, |start, row| {
        let mut generated = buffer.get_row(format, row.texel_count());
        generate_row([x + start, y, layer], &mut generated);
        for ((source, words), &mask) in generated.0.iter().zip(&mut row.0).zip(masks) {
            map_row(source, words, move |source, word| *word = *word & !mask | source & mask);
        }
    });
}
