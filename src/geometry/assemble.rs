//! Primitive assembly: splits draw ranges into independent points, lines and triangles (section 2.6.1).

use super::input::{DrawRange, Topology, VertexArrays, create_index_reader};
use crate::raster::{Command, CommandType};

/// The maximum number of primitives in a batch: enough to share most vertices, few enough to stay in the cache.
pub const MAX_BATCH_PRIMITIVES: usize = 2048;

/// Three vertex indices and the flags of a [`Command`]. The last is the provoking vertex; lines and points repeat it.
pub type PrimitiveIndices = [u32; 4];

/// The program's edge flags apply to this triangle.
pub const USES_EDGE_FLAGS: u32 = 1 << 5;

const EDGES: u32 = Command::EDGES as u32;
const RESETS: u32 = Command::RESETS_STIPPLE as u32;

impl Topology {
    #[inline]
    fn command_type(self) -> CommandType {
        match self {
            Self::Points => CommandType::Point,
            Self::Lines | Self::LineLoop | Self::LineStrip => CommandType::Line,
            _ => CommandType::Triangle,
        }
    }

    #[inline]
    fn count_primitives(self, vertices: usize) -> usize {
        match self {
            Self::Points => vertices,
            Self::Lines => vertices / 2,
            Self::LineLoop => vertices * usize::from(vertices > 1),
            Self::LineStrip => vertices.saturating_sub(1),
            Self::Triangles => vertices / 3,
            Self::TriangleStrip | Self::TriangleFan | Self::Polygon => vertices.saturating_sub(2),
            Self::Quads => vertices / 4 * 2,
            Self::QuadStrip => vertices.saturating_sub(2) / 2 * 2,
        }
    }
}

/// The position at which an interrupted draw resumes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct DrawProgress {
    /// The number of completed draw ranges or, for a mesh, batches.
    pub range_count: usize,
    primitive_count: usize,
}

/// Iterates over the primitives of a draw, one batch at a time.
pub struct PrimitiveAssembler<'a> {
    arrays: &'a VertexArrays<'a>,
    ranges: &'a [DrawRange],
    /// The number of primitives already assembled from the first of `ranges`.
    assembled_count: usize,
}

impl<'a> PrimitiveAssembler<'a> {
    #[inline]
    pub fn new(arrays: &'a VertexArrays<'a>) -> Self {
        Self::from_progress(arrays, DrawProgress::default())
    }

    #[inline]
    pub fn from_progress(arrays: &'a VertexArrays<'a>, progress: DrawProgress) -> Self {
        Self { arrays, ranges: &arrays.ranges[progress.range_count..], assembled_count: progress.primitive_count }
    }

    pub fn arrays(&self) -> &'a VertexArrays<'a> {
        self.arrays
    }

    pub fn get_progress(&self) -> DrawProgress {
        DrawProgress {
            range_count: self.arrays.ranges.len() - self.ranges.len(),
            primitive_count: self.assembled_count,
        }
    }

    #[inline]
    pub fn is_done(&self) -> bool {
        self.ranges.is_empty()
    }

    /// Appends up to [`MAX_BATCH_PRIMITIVES`] primitives of one type to `out`, and returns that type, or `None` at the
    /// end.
    pub fn assemble_next_batch(&mut self, out: &mut Vec<PrimitiveIndices>) -> Option<CommandType> {
        let (mut shape, max_len) = (None, out.len() + MAX_BATCH_PRIMITIVES);
        while let Some(draw_range) = self.ranges.first() {
            let (first, count) = (draw_range.first as usize, draw_range.count as usize);
            let indices = self.arrays.indices.map(|indices| {
                let (size, bytes) = (indices.scalar.byte_size(), indices.bytes.as_slice());
                (size, &bytes[bytes.len().min(first * size)..bytes.len().min((first + count) * size)])
            });
            let count = indices.map_or(count, |(size, bytes)| bytes.len() >> size.ilog2());
            let total = draw_range.topology.count_primitives(count);
            if total > 0
                && (out.len() == max_len
                    || *shape.get_or_insert(draw_range.topology.command_type()) != draw_range.topology.command_type())
            {
                break;
            }
            let range = self.assembled_count..total.min(self.assembled_count + max_len - out.len());
            (self.ranges, self.assembled_count) =
                if range.end == total { (&self.ranges[1..], 0) } else { (self.ranges, range.end) };
            match indices {
                None => append_primitives(out, draw_range.topology, count, range, |i| {
                    draw_range.first.wrapping_add(i as u32)
                }),
                Some((1, bytes)) => {
                    append_primitives(out, draw_range.topology, count, range, create_index_reader::<1>(bytes))
                }
                Some((2, bytes)) => {
                    append_primitives(out, draw_range.topology, count, range, create_index_reader::<2>(bytes))
                }
                Some((_, bytes)) => {
                    append_primitives(out, draw_range.topology, count, range, create_index_reader::<4>(bytes))
                }
            }
        }
        shape
    }
}

/// Appends the primitives `range` of a draw range with `count` vertices. `vertex` maps a position to a vertex index.
#[inline(always)]
fn append_primitives(
    out: &mut Vec<PrimitiveIndices>,
    topology: Topology,
    count: usize,
    range: std::ops::Range<usize>,
    vertex: impl Fn(usize) -> u32,
) {
    let triangle = |a, b, c, flags| [vertex(a), vertex(b), vertex(c), flags];
    let line = |a, b, resets: bool| triangle(a, b, b, RESETS * u32::from(resets));
    match topology {
        Topology::Points => out.extend(range.map(|i| triangle(i, i, i, 0))),
        Topology::Lines => out.extend(range.map(|i| line(2 * i, 2 * i + 1, true))),
        Topology::LineStrip | Topology::LineLoop => {
            out.extend(range.map(|i| line(i, if i + 1 < count { i + 1 } else { 0 }, i == 0)))
        }
        Topology::Triangles => {
            out.extend(range.map(|i| triangle(3 * i, 3 * i + 1, 3 * i + 2, EDGES | RESETS | USES_EDGE_FLAGS)))
        }
        Topology::TriangleStrip => out.extend(range.map(|i| triangle(i + i % 2, i + 1 - i % 2, i + 2, EDGES | RESETS))),
        Topology::TriangleFan => out.extend(range.map(|i| triangle(0, i + 1, i + 2, EDGES | RESETS))),
        Topology::Quads => out.extend(range.map(|i| match (i / 2 * 4, i % 2) {
            (quad, 0) => triangle(quad, quad + 1, quad + 3, 0b101 | RESETS | USES_EDGE_FLAGS),
            (quad, _) => triangle(quad + 1, quad + 2, quad + 3, 0b011 | USES_EDGE_FLAGS),
        })),
        Topology::QuadStrip => out.extend(range.map(|i| match (i / 2 * 2, i % 2) {
            (quad, 0) => triangle(quad, quad + 1, quad + 3, 0b011 | RESETS),
            (quad, _) => triangle(quad + 2, quad, quad + 3, 0b101),
        })),
        Topology::Polygon => out.extend(range.map(|i| {
            let ends = u32::from(i + 3 == count) << 1 | (u32::from(i == 0) * (0b100 | RESETS));
            triangle(i + 1, i + 2, 0, 0b001 | ends | USES_EDGE_FLAGS)
        })),
    }
}
