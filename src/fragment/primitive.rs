//! The inputs of shading for each primitive: its vertices, and the weights that interpolate between them.

use super::derived_state::DerivedFragmentState;
use crate::tile::{FragmentBlock, PlaneEquation};
use bytemuck::Zeroable;
use glam::Vec4;

/// The meaning of a primitive's two weights and of its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InterpolationMode {
    /// The barycentric coordinates of the second and third vertex.
    Polygon,
    /// The fraction of the distance to the second vertex, and the perpendicular distance in pixels. The size is the
    /// width.
    Line,
    /// The offset from the center, divided by the diameter. The size is the diameter; for `Point` and `Sprite`, the
    /// fade factor.
    RoundPoint,
    Point,
    Sprite,
    /// The coordinates in a bitmap or a pixel rectangle.
    Image,
}

/// The vertices, facing and edge flags of a primitive.
#[derive(Clone, Copy, Zeroable)]
pub struct PrimitiveHeader {
    /// The offsets of the vertices in the vertex data. Lines and points repeat one.
    pub vertices: [u32; 3],
    pub flags: u8,
}

impl PrimitiveHeader {
    /// Bit `i` is the edge flag of the edge from vertex `i` to the next.
    pub const EDGES: u8 = 0b111;
    /// The primitive is, or comes from, a back-facing polygon.
    pub const BACK: u8 = 1 << 4;

    #[inline(always)]
    pub fn is_back(&self) -> bool {
        self.flags & Self::BACK != 0
    }
}

/// The primitives that have been set up for a tile.
#[derive(Zeroable)]
pub struct TilePrimitives {
    /// The plane equations of each primitive's two weights.
    pub weights: [[PlaneEquation; 2]; TilePrimitives::CAPACITY],
    /// Scaled depth. Set only for primitives whose depth test is not fused with coverage.
    pub depths: [PlaneEquation; TilePrimitives::CAPACITY],
    pub headers: [PrimitiveHeader; TilePrimitives::CAPACITY],
    pub sizes: [f32; TilePrimitives::CAPACITY],
    pub len: usize,
}

impl TilePrimitives {
    pub const CAPACITY: usize = 1024;
}

impl FragmentBlock {
    /// An index into [`TilePrimitives`].
    #[inline(always)]
    pub fn primitive_index(self) -> usize {
        usize::from(self.primitive) % TilePrimitives::CAPACITY
    }
}

/// Consecutive primitives with the same state and interpolation mode.
#[derive(Clone, Copy)]
pub struct PrimitiveRun<'a> {
    pub derived: &'a DerivedFragmentState,
    pub vertex_data: &'a [Vec4],
    pub mode: InterpolationMode,
    /// Alpha is multiplied by the antialiasing coverage.
    pub has_coverage: bool,
    pub first_primitive: u16,
}

impl PrimitiveRun<'_> {
    /// One field of a primitive's three vertices.
    #[inline(always)]
    pub fn get_field(&self, [a, b, c]: [u32; 3], field: usize) -> [Vec4; 3] {
        [
            self.vertex_data[a as usize + field],
            self.vertex_data[b as usize + field],
            self.vertex_data[c as usize + field],
        ]
    }
}
