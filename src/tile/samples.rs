//! The sample positions of a multisampled buffer.

use glam::{IVec2, Vec2};

/// Samples in a pixel of a multisampled buffer.
pub const SAMPLE_COUNT: usize = 4;

/// The sample positions, in subpixels from the pixel center: a rotated grid.
pub const SAMPLE_OFFSETS: [[i32; 2]; SAMPLE_COUNT] = [[-32, -96], [96, -32], [-96, 32], [32, 96]];

/// The offset of a sample from the center of its pixel.
#[inline(always)]
pub fn get_sample_offset(sample: usize) -> Vec2 {
    IVec2::from_array(SAMPLE_OFFSETS[sample]).as_vec2() / 256.0
}
