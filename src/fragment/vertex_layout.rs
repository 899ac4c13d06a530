//! The layout of a vertex between vertex processing and interpolation.

use super::state::MAX_TEXTURE_UNITS;

/// The offsets of the `Vec4` fields of a processed vertex. Only the fields that the fragment stages need are present.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VertexLayout {
    pub secondary_color: Option<u8>,
    /// The fog distance in x, the point size in y, and the point fade factor in z.
    pub scalars: Option<u8>,
    /// The first texture coordinate field. The others follow it.
    pub tex_coords: u8,
    pub len: u8,
}

impl VertexLayout {
    /// Window x, y and z, and 1/w.
    pub const POSITION: usize = 0;
    pub const COLOR: usize = 1;
    pub const MAX_LEN: usize = 4 + MAX_TEXTURE_UNITS;

    pub const fn new(secondary_color: bool, scalars: bool, textures: usize) -> Self {
        let after_colors = 2 + secondary_color as u8;
        let tex_coords = after_colors + scalars as u8;
        Self {
            secondary_color: if secondary_color { Some(2) } else { None },
            scalars: if scalars { Some(after_colors) } else { None },
            tex_coords,
            len: tex_coords + textures as u8,
        }
    }
}
