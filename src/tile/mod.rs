//! The tile definitions that all pipeline stages share: block layout, sample positions, subpixel coordinates, plane
//! equations and tile buffers.

mod cache;
mod fragment_block;
mod layout;
mod plane_equation;
mod samples;
mod subpixel;

pub use cache::{MaskedValue, TileCache};
pub use fragment_block::FragmentBlock;
pub use layout::{
    BLOCK_SIZE, BLOCKS_PER_ROW, BLOCKS_PER_TILE, COLUMN_LANES, LANE_X, LANE_Y, PixelCenters, PixelCoordinates,
    ROW_LANES, RectMask, TileBuffer,
};
pub use plane_equation::PlaneEquation;
pub use samples::{SAMPLE_COUNT, SAMPLE_OFFSETS, get_sample_offset};
pub use subpixel::{BoundingBoxes, PixelBounds, SUBPIXEL_BITS, SUBPIXELS, SubpixelPosition};
