//! Computes each mipmap level from the previous one, with a box filter (section 3.8.8).

use super::filter::{average_rgba8, average_rows};
use super::row::{QUAD_CHUNK_SIZE, ROW_CHUNK_SIZE, RowBuffer, TexelRow, split_range};
use super::{ChannelType, Image, ImageReader};
use crate::simd;
use fearless_simd::dispatch;

/// Maps the texels of one level to those of the next.
#[derive(Clone, Copy)]
pub struct MipmapGenerator {
    /// The border width along each axis.
    pub border: [usize; 3],
}

impl MipmapGenerator {
    /// Returns the size of the level after one of `size`, or `None` after the last. Both sizes include the border.
    pub fn get_next_size(self, size: [usize; 3]) -> Option<[usize; 3]> {
        let next = std::array::from_fn(|axis| {
            let border = 2 * self.border[axis];
            ((size[axis] - border) / 2).max(1) + border
        });
        (next != size && (0..3).all(|axis| next[axis] <= size[axis])).then_some(next)
    }

    /// Returns the two source texels along `axis` that are nearest to the center of texel `index` of the next level.
    fn get_source_indices(self, axis: usize, index: usize, source_size: usize, next_size: usize) -> [u32; 2] {
        let border = self.border[axis];
        if index < border {
            [0; 2]
        } else if index >= next_size - border {
            [source_size as u32 - 1; 2]
        } else {
            let (source_size, next_size) = (source_size - 2 * border, next_size - 2 * border);
            let center = (2 * (index - border) + 1) * source_size - next_size;
            [center / (2 * next_size), center.div_ceil(2 * next_size)].map(|texel| (texel + border) as u32)
        }
    }

    /// Writes `next` from `source`: the whole volume, or with `face` that one layer.
    pub fn downsample_level(self, source: &Image, next: &mut Image, face: Option<usize>) {
        let ([width, height, depth], bounds) = (next.size(), next.bounds());
        let reader = source.create_reader(face.unwrap_or(0));
        let is_rgba8 = source.format().as_color().is_some_and(|color| color.channel_type == ChannelType::Unorm8);
        let halves_rgba8 = is_rgba8 && source.width() == 2 * width && self.border[0] == 0;
        let columns = [0, 1].map(|side| {
            let xs = 0..if halves_rgba8 { 0 } else { width };
            Vec::from_iter(xs.map(|x| self.get_source_indices(0, x, source.width(), width)[side]))
        });
        let downsample_row = |x: usize, rows: [u32; 2], layer: u32, out: &mut TexelRow| {
            if halves_rgba8 {
                return halve_rgba8_row(reader, x, rows, layer as usize, out.0[0]);
            }
            let mut buffer = RowBuffer::new();
            out.for_each_chunk(QUAD_CHUNK_SIZE, |start, out| {
                let columns = columns.each_ref().map(|columns| &columns[x + start..][..out.texel_count()]);
                let taps = reader.gather_quads(columns, rows, layer as usize, &mut buffer);
                average_rows(reader.format(), taps.each_ref(), out);
            });
        };
        let writer = next.create_writer(face.map_or(0..depth, |face| face..face + 1));
        writer.with_cost_factor(if halves_rgba8 { 4 } else { 16 }).write_rows(bounds, &|[x, y, z], out| {
            let rows = self.get_source_indices(1, y, source.height(), height);
            let layers = if face.is_some() { [0; 2] } else { self.get_source_indices(2, z, source.layers(), depth) };
            if layers[0] == layers[1] {
                return downsample_row(x, rows, layers[0], out);
            }
            let (mut near_buffer, mut far_buffer) = (RowBuffer::new(), RowBuffer::new());
            out.for_each_chunk(ROW_CHUNK_SIZE, |start, out| {
                let mut near = near_buffer.get_row(reader.format(), out.texel_count());
                let mut far = far_buffer.get_row(reader.format(), out.texel_count());
                downsample_row(x + start, rows, layers[0], &mut near);
                downsample_row(x + start, rows, layers[1], &mut far);
                average_rows(reader.format(), [&near, &near, &far, &far], out);
            });
        });
    }
}

fn halve_rgba8_row(source: ImageReader, x: usize, rows: [u32; 2], layer: usize, out: &mut [u32]) {
    let (mut lower_buffer, mut upper_buffer) = (RowBuffer::new(), RowBuffer::new());
    for range in split_range(0..out.len(), ROW_CHUNK_SIZE) {
        let (x, len) = (2 * (x + range.start), 2 * range.len());
        let lower = source.get_words([x, rows[0] as usize, layer], len, &mut lower_buffer);
        let upper = source.get_words([x, rows[1] as usize, layer], len, &mut upper_buffer);
        let quads = lower.as_chunks().0.iter().zip(upper.as_chunks().0);
        dispatch!(simd::level(), _ => for (out, (&[a, b], &[c, d])) in out[range].iter_mut().zip(quads) {
            *out = average_rgba8([a, b, c, d]);
        });
    }
}

#[test]
fn mipmap_chain_ends_at_one_or_zero_texels() {
    let generator = MipmapGenerator { border: [0; 3] };
    assert_eq!(generator.get_next_size([5, 1, 2]), Some([2, 1, 1]));
    assert_eq!(generator.get_next_size([1, 1, 1]), None);
    assert_eq!(generator.get_next_size([8, 0, 1]), None);
}
