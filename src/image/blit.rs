//! Maps a rectangle of one image onto a rectangle of another, for blits and for zoomed stencil images.

use super::convert::{PixelTransfer, TexelConverter};
use super::filter::{FULL_WEIGHT, lerp_rows};
use super::row::{QUAD_CHUNK_SIZE, RowBuffer, TexelRow};
use super::{ImageReader, ImageWriter, Rect};
use glam::DVec2;
use std::ops::Range;

/// Two opposite corners. Their order selects the mirroring.
pub type RectCorners = [DVec2; 2];

pub struct BlitMapping {
    /// The destination pixels whose centers map into the source.
    pub bounds: Rect,
    sampling: BlitSampling,
}

enum BlitSampling {
    /// The offset from a destination pixel to its source texel.
    Translation([i32; 2]),
    Scaled {
        columns: AxisTaps,
        rows: AxisTaps,
        is_linear: bool,
    },
}

/// For each destination pixel along an axis: the two source texels, and the weight of the upper one.
#[derive(Default)]
struct AxisTaps {
    first_pixel: i32,
    lower: Vec<u32>,
    upper: Vec<u32>,
    weights: Vec<u32>,
}

impl AxisTaps {
    /// `source` and `destination` are a start and a signed extent.
    fn new(source: [f64; 2], source_size: i32, destination: [f64; 2], clip: Range<i32>, is_linear: bool) -> Self {
        let get_interval = |[start, extent]: [f64; 2]| (start.min(start + extent), start.max(start + extent));
        let ((low, high), (first_pixel, end_pixel)) = (get_interval(source), get_interval(destination));
        let (low, last) = (low.max(0.0), high.min(source_size.into()) - 1.0);
        let mut taps = Self::default();
        for pixel in clip.start.max((first_pixel - 1.0) as i32)..clip.end.min((end_pixel + 1.0) as i32) {
            let position = source[0] + (f64::from(pixel) + 0.5 - destination[0]) * source[1] / destination[1];
            // A center on a texel boundary belongs to the texel that maps above it or to its right.
            let is_mirrored = source[1] * destination[1] < 0.0;
            let texel = if is_mirrored { libm::ceil(position) - 1.0 } else { libm::floor(position) };
            if (low..=last).contains(&texel) {
                let position = if is_linear { (position - 0.5).clamp(low, last) } else { texel };
                let fixed = (position * f64::from(FULL_WEIGHT) + 0.5) as u32;
                taps.first_pixel = pixel - taps.lower.len() as i32;
                taps.lower.push(fixed / FULL_WEIGHT);
                taps.upper.push(fixed.div_ceil(FULL_WEIGHT));
                taps.weights.push(fixed % FULL_WEIGHT);
            }
        }
        taps
    }
}

impl BlitMapping {
    /// Creates a blit mapping. The `source` rectangle may extend past `source_bounds`, which start at (0, 0).
    pub fn new(
        source: RectCorners,
        source_bounds: Rect,
        destination: RectCorners,
        clip: Rect,
        is_linear: bool,
    ) -> Self {
        let offset = source[0] - destination[0];
        let is_integral = |corner: DVec2| corner.as_ivec2().as_dvec2() == corner;
        if source[1] - destination[1] == offset && [offset, destination[0], destination[1]].into_iter().all(is_integral)
        {
            let (min, max) = (destination[0].min(destination[1]), destination[0].max(destination[1]));
            let bounds = Rect { x0: min.x as i32, y0: min.y as i32, x1: max.x as i32, y1: max.y as i32 };
            let bounds = bounds.intersect(clip).intersect(source_bounds.translate((-offset).as_ivec2().into()));
            return Self { bounds, sampling: BlitSampling::Translation(offset.as_ivec2().into()) };
        }
        let create_taps = |axis: usize, source_size, clip| {
            let [source, destination] =
                [source, destination].map(|[start, end]| [start[axis], end[axis] - start[axis]]);
            AxisTaps::new(source, source_size, destination, clip, is_linear)
        };
        let columns = create_taps(0, source_bounds.x1, clip.x0..clip.x1);
        let rows = create_taps(1, source_bounds.y1, clip.y0..clip.y1);
        let bounds =
            Rect::new(columns.first_pixel, rows.first_pixel, columns.lower.len() as i32, rows.lower.len() as i32);
        Self { bounds, sampling: BlitSampling::Scaled { columns, rows, is_linear } }
    }

    /// Writes [`Self::bounds`] so that the destination pixel at `origin` is texel (0, 0) of `destination`.
    pub fn blit(&self, source: ImageReader, destination: ImageWriter, origin: [i32; 2]) {
        let region = self.bounds.translate(origin.map(i32::saturating_neg));
        let (columns, rows, is_linear) = match &self.sampling {
            &BlitSampling::Translation([dx, dy]) => {
                return destination.copy_region(
                    region,
                    source,
                    [dx.wrapping_add(origin[0]), dy.wrapping_add(origin[1])],
                );
            }
            BlitSampling::Scaled { columns, rows, is_linear } => (columns, rows, *is_linear),
        };
        // A drawable may have been resized since the mapping was computed.
        let get_end = |taps: &AxisTaps| taps.upper.iter().max().map_or(0, |&last| last as i32 + 1);
        if !source.bounds().contains(Rect::new(0, 0, get_end(columns), get_end(rows))) {
            return;
        }
        let converter = TexelConverter::new(source.format(), destination.format(), PixelTransfer::NONE);
        let is_unscaled = columns.lower.iter().zip(0..).all(|(&x, index)| x == columns.lower[0] + index)
            && columns.lower == columns.upper;
        destination.with_cost_factor(if is_unscaled { 1 } else { 2 }).write_rows(region, &|[x, y, layer], out| {
            let (first_column, row) = (x - region.x0 as usize, y - region.y0 as usize);
            converter.convert_row(out, &|start, out| {
                let source_y = rows.lower[row] as usize;
                if is_unscaled && rows.weights[row] == 0 {
                    return source.read_row([columns.lower[first_column + start] as usize, source_y, layer], out);
                }
                out.for_each_chunk(QUAD_CHUNK_SIZE, |index, out| {
                    let range = first_column + start + index..first_column + start + index + out.texel_count();
                    if is_linear {
                        filter_chunk(source, (columns, range), (rows, row), layer, out);
                    } else {
                        source.gather_row(&columns.lower[range], source_y, layer, out);
                    }
                });
            });
        });
    }
}

fn filter_chunk(
    source: ImageReader,
    (columns, range): (&AxisTaps, Range<usize>),
    (rows, row): (&AxisTaps, usize),
    layer: usize,
    out: &mut TexelRow,
) {
    let mut buffer = RowBuffer::new();
    let [left, right] = [&columns.lower, &columns.upper].map(|texels| &texels[range.clone()]);
    let taps = source.gather_quads([left, right], [rows.lower[row], rows.upper[row]], layer, &mut buffer);
    let format = source.format().as_color().unwrap_or_default();
    lerp_rows(format, taps.each_ref(), &columns.weights[range], rows.weights[row], out);
}
