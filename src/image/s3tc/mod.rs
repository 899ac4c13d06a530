//! S3TC compression. A compressed image stores only its blocks. A decoded copy for sampling is a bounded cache.

mod cache;
mod decode;
mod fetch;

use super::memory::{ImageMemory, InitialContents};
use super::row::{TexelRow, split_range};
use super::writer::{RowGenerator, run_parallel_if_large};
use super::{OutOfMemory, Rect};
use bytemuck::{cast_slice, cast_slice_mut};
use cache::DecodeCache;
use decode::{CHUNK_SIZE, DecodedRows, decode_blocks};
use std::ops::Range;
use texpresso::{Algorithm, Params};

/// The width and height of a block, in texels.
pub const S3TC_BLOCK_SIZE: usize = 4;

/// The number of texel columns that are decoded or encoded at a time.
const CHUNK_WIDTH: usize = CHUNK_SIZE * S3TC_BLOCK_SIZE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum S3tcFormat {
    Dxt1Rgb,
    Dxt1Rgba,
    Dxt3,
    Dxt5,
}

impl S3tcFormat {
    fn to_codec(self) -> texpresso::Format {
        match self {
            Self::Dxt1Rgb | Self::Dxt1Rgba => texpresso::Format::Bc1,
            Self::Dxt3 => texpresso::Format::Bc2,
            Self::Dxt5 => texpresso::Format::Bc3,
        }
    }

    /// Whether 8 bytes of alpha precede the 8 bytes of color.
    #[inline]
    fn has_alpha_block(self) -> bool {
        matches!(self, Self::Dxt3 | Self::Dxt5)
    }

    /// Returns the size of a 2D image, saturated at `usize::MAX`.
    #[inline]
    pub fn get_byte_size(self, width: usize, height: usize) -> usize {
        let block_count = width.div_ceil(S3TC_BLOCK_SIZE).saturating_mul(height.div_ceil(S3TC_BLOCK_SIZE));
        block_count.saturating_mul(if self.has_alpha_block() { 16 } else { 8 })
    }

    /// Returns the bytes of a row of blocks that contain `columns`, which start at a block boundary.
    fn get_byte_range(self, columns: Range<usize>) -> Range<usize> {
        self.get_byte_size(columns.start, 1)..self.get_byte_size(columns.end, 1)
    }
}

pub struct S3tcImage {
    format: S3tcFormat,
    size: [usize; 3],
    blocks: ImageMemory,
    cache: DecodeCache,
}

impl S3tcImage {
    pub(super) fn new(format: S3tcFormat, size: [usize; 3], contents: InitialContents) -> Result<Self, OutOfMemory> {
        let blocks =
            ImageMemory::new([format.get_byte_size(size[0], size[1]) / size_of::<u32>(), size[2], 1], contents)?;
        Ok(Self { format, size, blocks, cache: DecodeCache::default() })
    }

    pub(super) fn try_clone(&self) -> Result<Self, OutOfMemory> {
        Ok(Self { blocks: self.blocks.try_clone()?, cache: DecodeCache::default(), ..*self })
    }

    pub(super) fn format(&self) -> S3tcFormat {
        self.format
    }

    /// Returns the bytes of the rows of blocks that contain texel `rows`.
    fn get_rows_range(&self, rows: Range<usize>, layer: usize) -> Range<usize> {
        let get_offset = |y: usize| self.format.get_byte_size(self.size[0], y);
        let layer_start = layer * get_offset(self.size[1]);
        layer_start + get_offset(rows.start - rows.start % S3TC_BLOCK_SIZE)..layer_start + get_offset(rows.end)
    }

    pub fn get_blocks(&self, layer: usize) -> &[u8] {
        &cast_slice(self.blocks.texels())[self.get_rows_range(0..self.size[1], layer)]
    }

    /// Iterates over the rows of blocks that `region` touches, each with its first y.
    fn iter_block_rows_mut(&mut self, region: Rect, layer: usize) -> impl Iterator<Item = (&mut [u8], usize)> + Send {
        let range = self.get_rows_range(region.y0 as usize..region.y1 as usize, layer);
        let rows =
            cast_slice_mut(self.blocks.texels_mut())[range].chunks_mut(self.format.get_byte_size(self.size[0], 1));
        rows.zip((region.y0 as usize..).step_by(S3TC_BLOCK_SIZE))
    }

    /// Copies `source` to the blocks of `region`, which starts at a block boundary.
    pub fn replace_blocks(&mut self, region: Rect, layer: usize, source: &[u8]) {
        if region.is_empty() {
            return;
        }
        let range = self.format.get_byte_range(region.x0 as usize..region.x1 as usize);
        if region.width() == self.size[0] {
            let range = self.get_rows_range(region.y0 as usize..region.y1 as usize, layer);
            cast_slice_mut(self.blocks.texels_mut())[range].copy_from_slice(source);
        } else {
            let rows = self.iter_block_rows_mut(region, layer).zip(source.chunks_exact(range.len()));
            rows.for_each(|((row, _), source)| row[range.clone()].copy_from_slice(source));
        }
        self.update_cache(region, layer);
    }

    /// Decodes at most [`CHUNK_WIDTH`] `columns`, which start at a block boundary, of the blocks that contain row `y`.
    fn decode_chunk(&self, columns: Range<usize>, y: usize, layer: usize, out: &mut DecodedRows) {
        let row: &[u8] = &cast_slice(self.blocks.texels())[self.get_rows_range(y..y + 1, layer)];
        decode_blocks(self.format, &row[self.format.get_byte_range(columns)], out);
    }

    pub(super) fn read_row(&self, [x, y, layer]: [usize; 3], out: &mut [u32]) {
        let mut rows = DecodedRows::default();
        for columns in split_range(x - x % S3TC_BLOCK_SIZE..x + out.len(), CHUNK_WIDTH) {
            self.decode_chunk(columns.clone(), y, layer, &mut rows);
            let start = columns.start.max(x);
            let decoded = &rows[y % S3TC_BLOCK_SIZE].as_flattened()[start - columns.start..columns.len()];
            out[start - x..columns.end - x].copy_from_slice(decoded);
        }
    }

    /// Compresses generated rows into `region`, which starts at a block boundary. Where it ends inside a block, the
    /// other texels of that block are recompressed.
    pub(super) fn compress_region(&mut self, region: Rect, layer: usize, generate_row: RowGenerator) {
        /// The cost of compressing a texel, as for [`run_parallel_if_large`].
        const TEXEL_COST: usize = 128;
        let (format, [width, height, _]) = (self.format, self.size);
        let cost = region.area().saturating_mul(TEXEL_COST);
        run_parallel_if_large(cost, self.iter_block_rows_mut(region, layer), |(blocks, first_y)| {
            let mut rows = DecodedRows::default();
            for columns in split_range(region.x0 as usize..region.x1 as usize, CHUNK_WIDTH) {
                let blocks = &mut blocks[format.get_byte_range(columns.clone())];
                decode_blocks(format, blocks, &mut rows);
                for (row, y) in rows.iter_mut().zip(first_y..region.y1 as usize) {
                    let words = &mut row.as_flattened_mut()[..columns.len()];
                    generate_row([columns.start, y, 0], &mut TexelRow::from_words(words));
                }
                encode_blocks(format, &rows, [width - columns.start, height - first_y], blocks);
            }
        });
        self.update_cache(region, layer);
    }
}

/// Encodes blocks. Texels outside `valid_size` do not affect the result.
fn encode_blocks(format: S3tcFormat, rows: &DecodedRows, valid_size: [usize; 2], blocks: &mut [u8]) {
    let parameters = Params { algorithm: Algorithm::RangeFit, ..Params::default() };
    for (index, block) in blocks.chunks_exact_mut(format.get_byte_size(1, 1)).enumerate() {
        let row_mask = (1 << (valid_size[0] - index * S3TC_BLOCK_SIZE).min(S3TC_BLOCK_SIZE)) - 1;
        let valid_mask = (0..valid_size[1].min(S3TC_BLOCK_SIZE)).map(|y| row_mask << (y * S3TC_BLOCK_SIZE)).sum();
        let rgba = std::array::from_fn(|texel| {
            rows[texel / S3TC_BLOCK_SIZE][index][texel % S3TC_BLOCK_SIZE].rotate_left(8).to_be_bytes()
        });
        format.to_codec().compress_block_masked(rgba, valid_mask, parameters, block);
    }
}
