//! Commands: the output of vertex processing, and the input of binning.

use crate::fragment::PrimitiveHeader;
use crate::image::Rect;
use crate::tile::MaskedValue;
use bytemuck::Zeroable;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Zeroable)]
#[repr(u8)]
pub enum CommandType {
    /// The last vertex is the provoking vertex.
    Triangle = 0,
    /// Two vertices, followed by the stipple counter at the first.
    Line,
    Point,
    /// A bitmap or pixel rectangle at the position of one vertex.
    Image,
    /// Holds an index into [`Bins::clears`] instead of vertices.
    Clear,
}

#[derive(Clone, Copy, Debug, Zeroable)]
pub struct Command {
    /// The offsets of the vertices in the vertex data.
    pub vertices: [u32; 3],
    pub state_index: u16,
    pub kind: CommandType,
    pub flags: u8,
}

impl Command {
    pub const EDGES: u8 = PrimitiveHeader::EDGES;
    pub const BACK: u8 = PrimitiveHeader::BACK;
    /// The line resets the stipple counter.
    pub const RESETS_STIPPLE: u8 = 1 << 3;

    pub(super) fn from_clear_index(index: usize) -> Self {
        Self { vertices: [index as u32; 3], state_index: 0, kind: CommandType::Clear, flags: 0 }
    }

    #[inline(always)]
    pub(super) fn clear_index(&self) -> usize {
        self.vertices[0] as usize
    }

    /// A line from `start` to `end` with the state of `self`.
    pub fn to_line(self, [start, end]: [u32; 2], stipple_counter: u32, flags: u8) -> Self {
        Self { vertices: [start, end, stipple_counter], kind: CommandType::Line, flags, ..self }
    }

    #[inline(always)]
    pub(super) fn stipple_counter(&self) -> u32 {
        self.vertices[2]
    }

    /// Whether `self` and `other` can share a [`SetupBatch`].
    #[inline(always)]
    pub(super) fn has_same_state(&self, other: &Self) -> bool {
        (self.state_index, self.kind) == (other.state_index, other.kind)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClearCommand {
    /// The rectangle to clear, within the framebuffer.
    pub bounds: Rect,
    /// The clear value for each plane of each color attachment, or empty if color is not cleared.
    pub colors: Vec<MaskedValue>,
    /// The clear values for the depth plane and for a separate stencil plane.
    pub depth_stencil: [MaskedValue; 2],
}
