//! The accumulation buffer and its arithmetic (section 4.2.4).

use super::row::{ROW_CHUNK_SIZE, RowBuffer, map_row, map_row_in_place, split_range};
use super::writer::run_parallel_if_large;
use super::{BaseInternalFormat, ImageReader, ImageWriter, OutOfMemory, Rect, TILE_SIZE, try_zeroed};
use bytemuck::{cast_slice, cast_slice_mut};
use glam::Vec4;

/// The fixed-point representation of 1.0.
const ONE: f32 = i16::MAX as f32;

/// Blue, green, red and alpha: the order of the bytes of an RGBA8 word.
type AccumulationPixel = [i16; 4];

pub struct AccumulationBuffer {
    pixels: Vec<AccumulationPixel>,
    bounds: Rect,
}

/// Adding 1.5 × 2²³ leaves the nearest integer in the low bits, which vectorizes where `as` does not.
#[inline(always)]
fn round_clamped(value: f32, min: f32, max: f32) -> i16 {
    let value = if value > min { value } else { min };
    let value = if value < max { value } else { max };
    (value + 12_582_912.0).to_bits() as i16
}

/// Converts between RGBA order and that of an [`AccumulationPixel`], in either direction.
fn swap_red_and_blue([first, green, third, alpha]: [f32; 4]) -> [f32; 4] {
    [third, green, first, alpha]
}

impl AccumulationBuffer {
    /// Creates a buffer for `bounds`, which must start at (0, 0).
    pub fn new(bounds: Rect) -> Result<Self, OutOfMemory> {
        Ok(Self { pixels: try_zeroed(bounds.area())?, bounds })
    }

    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// Calls `update` with x, y and the pixels of each row of `region`.
    fn update_rows(&mut self, region: Rect, update: impl Fn(usize, usize, &mut [AccumulationPixel]) + Sync) {
        let (region, width) = (region.intersect(self.bounds), self.bounds.width());
        if region.is_empty() {
            return;
        }
        let (x, first_y) = (region.x0 as usize, region.y0 as usize);
        let bands = self.pixels[first_y * width..region.y1 as usize * width].chunks_mut(width * TILE_SIZE);
        run_parallel_if_large(2 * region.area(), bands.zip((first_y..).step_by(TILE_SIZE)), |(band, first_y)| {
            let rows = band.chunks_exact_mut(width).zip(first_y..);
            rows.for_each(|(row, y)| update(x, y, &mut row[x..region.x1 as usize]));
        });
    }

    pub fn clear_region(&mut self, region: Rect, color: Vec4) {
        let pixel = swap_red_and_blue(color.into()).map(|channel| round_clamped(channel * ONE, -ONE, ONE));
        self.update_rows(region, |_, _, row| row.fill(pixel));
    }

    pub fn scale_and_bias(&mut self, region: Rect, scale: f32, bias: f32) {
        let bias = bias * ONE;
        self.update_rows(region, |_, _, row| {
            map_row_in_place(row.as_flattened_mut(), move |sum| {
                round_clamped(f32::from(sum) * scale + bias, -ONE, ONE)
            });
        });
    }

    /// Adds `weight` times the colors of `source`: to the old values if `is_additive`, and otherwise to zero.
    pub fn accumulate_colors(&mut self, region: Rect, source: ImageReader, weight: f32, is_additive: bool) {
        let (format, keep_mask) = (source.format().as_color().unwrap_or_default(), -i16::from(is_additive));
        self.update_rows(region.intersect(source.bounds()), |x, y, row| {
            let mut buffer = RowBuffer::new();
            for range in split_range(0..row.len(), ROW_CHUNK_SIZE) {
                let (position, len, sums) = ([x + range.start, y, 0], range.len(), row[range].as_flattened_mut());
                if format.is_8_bit() {
                    accumulate_bytes(cast_slice(source.get_words(position, len, &mut buffer)), weight, keep_mask, sums);
                    continue;
                }
                let (mut texels, mut colors) = (buffer.get_row(source.format(), len), [Vec4::ZERO; ROW_CHUNK_SIZE]);
                source.read_row(position, &mut texels);
                texels.decode_colors(format, &mut colors);
                for (sum, value) in
                    sums.iter_mut().zip(colors.iter().flat_map(|&color| swap_red_and_blue(color.into())))
                {
                    *sum = round_clamped(f32::from(*sum & keep_mask) + value * weight * ONE, -ONE, ONE);
                }
            }
        });
    }

    /// Writes `scale` times the values to a color buffer. Fixed-point formats are clamped even without `clamps`.
    pub fn return_colors(&self, region: Rect, scale: f32, clamps: bool, destination: ImageWriter) {
        let format = destination.format().as_color().unwrap_or_default();
        destination.write_rows(region.intersect(self.bounds), &|[x, y, _], out| {
            let pixels = &self.pixels[y * self.bounds.width() + x..][..out.texel_count()];
            if format.is_8_bit() {
                return return_bytes(pixels.as_flattened(), scale, format.base, out.0[0]);
            }
            out.for_each_chunk(ROW_CHUNK_SIZE, |start, out| {
                let mut colors = [Vec4::ZERO; ROW_CHUNK_SIZE];
                for (color, pixel) in colors.iter_mut().zip(&pixels[start..]) {
                    let value = Vec4::from(swap_red_and_blue(pixel.map(f32::from))) * scale / ONE;
                    *color = if clamps { super::texel::saturate_color(value) } else { value };
                }
                out.encode_colors(format, &colors);
            });
        });
    }
}

fn accumulate_bytes(colors: &[u8], weight: f32, keep_mask: i16, sums: &mut [i16]) {
    if (0.0..=1.0).contains(&weight) {
        // The usual weights fit in 16 bits, which doubles the number of lanes.
        let weight = (weight * 65534.0 + 0.5) as u16;
        return map_row(colors, sums, move |color, sum| {
            let doubled = ((u32::from(u16::from(color) * 257) * u32::from(weight)) >> 16) as u16;
            *sum = (*sum & keep_mask).saturating_add(((doubled + 1) >> 1) as i16);
        });
    }
    let weight = weight * (ONE / 255.0);
    map_row(colors, sums, move |color, sum| {
        *sum = round_clamped(f32::from(*sum & keep_mask) + f32::from(color) * weight, -ONE, ONE)
    });
}

fn return_bytes(sums: &[i16], scale: f32, base: BaseInternalFormat, words: &mut [u32]) {
    let scale = scale * (255.0 / ONE);
    map_row(sums, cast_slice_mut(words), move |sum, byte| {
        *byte = round_clamped(f32::from(sum) * scale, 0.0, 255.0) as u8
    });
    super::row::apply_base_format(base, words);
}
