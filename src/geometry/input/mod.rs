//! The vertex input of a draw, common to immediate mode, arrays, buffer objects and display lists.

mod attribute;
mod format;

pub use attribute::{Attribute, AttributeSet, CurrentValues, MaterialProperty, Side};
pub use format::{ElementFormat, ScalarType};

use super::mesh::Mesh;
use super::state::GeometryState;
use glam::Mat4;
use std::sync::Arc;

/// The contents of a buffer object. Queued draws share them, so they are copied on write.
pub type SharedBytes = Arc<Vec<u8>>;

#[derive(Clone, Copy)]
pub enum ArrayBytes<'a> {
    /// Client memory that is valid only during the call. The renderer copies the referenced range.
    Borrowed(&'a [u8]),
    /// A buffer object and a byte offset. The renderer keeps a reference.
    Shared(&'a SharedBytes, usize),
}

impl<'a> ArrayBytes<'a> {
    #[inline]
    pub fn as_slice(self) -> &'a [u8] {
        match self {
            Self::Borrowed(bytes) => bytes,
            Self::Shared(bytes, offset) => bytes.get(offset..).unwrap_or_default(),
        }
    }
}

/// One attribute of many vertices. An element past the end of `bytes` reads as an unspecified value.
#[derive(Clone, Copy)]
pub struct VertexArray<'a> {
    pub attribute: Attribute,
    pub format: ElementFormat,
    /// Starts at the element of vertex [`VertexArrays::first_vertex`].
    pub bytes: ArrayBytes<'a>,
    /// The distance between elements, in bytes.
    pub stride: usize,
}

impl<'a> VertexArray<'a> {
    /// The bytes of element `index`, relative to the start of `bytes`, or zeros if it is out of range.
    #[inline(always)]
    pub fn get_element(&self, index: usize) -> &'a [u8] {
        let rest = self.bytes.as_slice().get(index.saturating_mul(self.stride)..).unwrap_or_default();
        rest.get(..self.format.byte_size()).unwrap_or(&[0; size_of::<[f64; 4]>()][..self.format.byte_size()])
    }
}

#[derive(Clone, Copy)]
pub struct IndexArray<'a> {
    /// `U8`, `U16` or `U32`.
    pub scalar: ScalarType,
    /// Holds every index that the draw ranges refer to.
    pub bytes: ArrayBytes<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topology {
    Points,
    Lines,
    LineLoop,
    LineStrip,
    Triangles,
    TriangleStrip,
    TriangleFan,
    Quads,
    QuadStrip,
    Polygon,
}

/// One `glBegin` and `glEnd`: `count` indices from `first` on or, without indices, that many vertices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DrawRange {
    pub topology: Topology,
    pub first: u32,
    pub count: u32,
}

#[derive(Clone, Copy)]
pub struct VertexArrays<'a> {
    /// The enabled arrays, including the position.
    pub arrays: &'a [VertexArray<'a>],
    /// The index of the vertex at the start of each array. The draw refers to no lower index.
    pub first_vertex: u32,
    /// The draw refers to at most this many vertices from `first_vertex` on.
    pub vertex_count: u32,
    pub indices: Option<IndexArray<'a>>,
    pub ranges: &'a [DrawRange],
}

#[derive(Clone, Copy)]
pub enum VertexSource<'a> {
    Arrays(VertexArrays<'a>),
    Mesh(&'a Arc<Mesh>),
}

/// The state that turns a vertex into window coordinates, colors and texture coordinates.
#[derive(Clone, Copy)]
pub struct VertexState<'a> {
    pub geometry: &'a Arc<GeometryState>,
    pub modelview: &'a Mat4,
    pub current: &'a CurrentValues,
}

impl IndexArray<'_> {
    #[inline]
    pub fn get(&self, position: usize) -> u32 {
        let bytes = self.bytes.as_slice();
        match self.scalar.byte_size() {
            1 => create_index_reader::<1>(bytes)(position),
            2 => create_index_reader::<2>(bytes)(position),
            _ => create_index_reader::<4>(bytes)(position),
        }
    }

    /// The minimum and maximum of the first `count` indices, or `None` if `count` is zero.
    pub fn find_range(&self, count: usize) -> Option<(u32, u32)> {
        let bytes = self.bytes.as_slice();
        let bytes = &bytes[..bytes.len().min(count.saturating_mul(self.scalar.byte_size()))];
        let (lowest, highest) = fearless_simd::dispatch!(crate::simd::level(), _ => match self.scalar.byte_size() {
            1 => find_min_max::<1>(bytes),
            2 => find_min_max::<2>(bytes),
            _ => find_min_max::<4>(bytes),
        });
        (lowest <= highest).then_some((lowest, highest))
    }
}

#[inline(always)]
pub(super) fn create_index_reader<const BYTES: usize>(bytes: &[u8]) -> impl Fn(usize) -> u32 {
    let indices = bytes.as_chunks::<BYTES>().0;
    move |i| widen_index(indices[i])
}

#[inline(always)]
fn widen_index<const BYTES: usize>(index: [u8; BYTES]) -> u32 {
    match BYTES {
        1 => index[0].into(),
        2 => bytemuck::pod_read_unaligned::<u16>(&index).into(),
        _ => bytemuck::pod_read_unaligned(&index),
    }
}

#[inline(always)]
fn find_min_max<const BYTES: usize>(bytes: &[u8]) -> (u32, u32) {
    let (mut lowest, mut highest) = (u32::MAX, 0);
    for &index in bytes.as_chunks::<BYTES>().0 {
        (lowest, highest) = (lowest.min(widen_index(index)), highest.max(widen_index(index)));
    }
    (lowest, highest)
}
