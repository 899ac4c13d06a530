//! The layout of a tile in blocks of 4×4 pixels, each of which fills one vector.
//!
//! Lanes follow a Z curve, so that each 128 bits hold a 2×2 quad and derivatives need no shuffle across them:
//!
//! ```text
//! 10 11 14 15
//!  8  9 12 13
//!  2  3  6  7
//!  0  1  4  5
//! ```

use super::fragment_block::FragmentBlock;
use super::plane_equation::PlaneEquation;
use super::samples::SAMPLE_COUNT;
use crate::image::{Rect, TILE_SIZE};
use crate::simd::prelude::*;
use bytemuck::Zeroable;
use fearless_simd::{f32x8, i32x8};

pub const BLOCK_SIZE: usize = 4;
/// Blocks in a row of a tile. Block indices run left to right and then upwards, and fit in a byte.
pub const BLOCKS_PER_ROW: usize = TILE_SIZE / BLOCK_SIZE;
pub const BLOCKS_PER_TILE: usize = BLOCKS_PER_ROW * BLOCKS_PER_ROW;

pub const LANE_X: [i32; LANES] = [0, 1, 0, 1, 2, 3, 2, 3, 0, 1, 0, 1, 2, 3, 2, 3];
pub const LANE_Y: [i32; LANES] = [0, 0, 1, 1, 0, 0, 1, 1, 2, 2, 3, 3, 2, 2, 3, 3];

/// For each bitmask of a block's columns, the bitmask of their lanes.
pub const COLUMN_LANES: [u16; 16] = build_lane_masks(LANE_X);
/// For each bitmask of a block's rows, the bitmask of their lanes.
pub const ROW_LANES: [u16; 16] = build_lane_masks(LANE_Y);

const fn build_lane_masks(coordinates: [i32; LANES]) -> [u16; 16] {
    let mut table = [0; 16];
    let mut i = 0;
    while i < 16 * LANES {
        let (set, lane) = (i / LANES, i % LANES);
        table[set] |= ((set >> coordinates[lane] & 1) as u16) << lane;
        i += 1;
    }
    table
}

/// A rectangle within the tile, as a bit for each of its columns and rows.
#[derive(Clone, Copy)]
pub struct RectMask {
    columns: u64,
    rows: u64,
}

impl RectMask {
    /// Creates the mask of the rectangle `pixels`, which must not be empty.
    #[inline(always)]
    pub fn new(pixels: Rect) -> Self {
        let span = |start: i32, end: i32| u64::MAX << start & u64::MAX >> (64 - end);
        Self { columns: span(pixels.x0, pixels.x1), rows: span(pixels.y0, pixels.y1) }
    }

    /// The lanes of `block` that are inside the rectangle.
    #[inline(always)]
    pub fn get_block_mask(self, block: usize) -> u16 {
        let in_block = |span: u64, index: usize| (span >> (index % BLOCKS_PER_ROW * BLOCK_SIZE) & 0xF) as usize;
        COLUMN_LANES[in_block(self.columns, block)] & ROW_LANES[in_block(self.rows, block / BLOCKS_PER_ROW)]
    }
}

/// One 32-bit plane of a tile, for each sample, in block order.
#[derive(Zeroable)]
pub struct TileBuffer(pub [[Lanes<u32>; BLOCKS_PER_TILE]; SAMPLE_COUNT]);

impl TileBuffer {
    #[inline(always)]
    pub fn get_block_mut(&mut self, block_index: usize) -> &mut Lanes<u32> {
        &mut self.0.as_flattened_mut()[block_index % (BLOCKS_PER_TILE * SAMPLE_COUNT)]
    }
}

/// For each column or row of blocks, the coordinate of each lane in the tile, shifted left by `shift` bits.
const fn build_coordinate_table(lane_offsets: [i32; LANES], shift: u32) -> [Lanes<i32>; BLOCKS_PER_ROW] {
    let (mut table, mut i) = ([Lanes([0; LANES]); BLOCKS_PER_ROW], 0);
    while i < BLOCKS_PER_ROW * LANES {
        table[i / LANES].0[i % LANES] = ((i / LANES * BLOCK_SIZE) as i32 + lane_offsets[i % LANES]) << shift;
        i += 1;
    }
    table
}

const fn to_float_table(integers: [Lanes<i32>; BLOCKS_PER_ROW]) -> [Lanes<f32>; BLOCKS_PER_ROW] {
    let (mut table, mut i) = ([Lanes([0.0; LANES]); BLOCKS_PER_ROW], 0);
    while i < BLOCKS_PER_ROW * LANES {
        table[i / LANES].0[i % LANES] = integers[i / LANES].0[i % LANES] as f32;
        i += 1;
    }
    table
}

/// The integer coordinates of a block's pixels in the tile.
#[derive(Clone, Copy)]
pub struct PixelCoordinates<S: Simd> {
    pub x: I32s<S>,
    pub y: I32s<S>,
}

impl<S: Simd> PixelCoordinates<S> {
    /// `PAIRED` puts y in the high 16 bits, so that `x + y` packs both.
    #[inline(always)]
    pub fn from_block<const PAIRED: bool>(simd: S, block: usize) -> Self {
        static X: [Lanes<i32>; BLOCKS_PER_ROW] = build_coordinate_table(LANE_X, 0);
        static Y: [[Lanes<i32>; BLOCKS_PER_ROW]; 2] =
            [build_coordinate_table(LANE_Y, 0), build_coordinate_table(LANE_Y, 16)];
        let x = i32x8::from_slice(simd, &X[block % BLOCKS_PER_ROW][..LANES / 2]);
        Self { x: x.combine(x), y: Y[usize::from(PAIRED)][block / BLOCKS_PER_ROW].load(simd) }
    }
}

/// The pixel centers of a block, relative to the center of the tile's first pixel.
#[derive(Clone, Copy)]
pub struct PixelCenters<S: Simd> {
    pub x: F32s<S>,
    pub y: F32s<S>,
}

impl<S: Simd> PixelCenters<S> {
    #[inline(always)]
    pub fn new(simd: S, column: usize, row: usize) -> Self {
        static X: [Lanes<f32>; BLOCKS_PER_ROW] = to_float_table(build_coordinate_table(LANE_X, 0));
        static Y: [Lanes<f32>; BLOCKS_PER_ROW] = to_float_table(build_coordinate_table(LANE_Y, 0));
        // Both halves have the same x. Where they are separate registers, the compiler can then share their arithmetic.
        let x = f32x8::from_slice(simd, &X[column % BLOCKS_PER_ROW][..LANES / 2]);
        Self { x: x.combine(x), y: Y[row % BLOCKS_PER_ROW].load(simd) }
    }

    #[inline(always)]
    pub fn from_block(simd: S, fragments: &FragmentBlock) -> Self {
        Self::new(simd, fragments.block_index.into(), usize::from(fragments.block_index) / BLOCKS_PER_ROW)
    }

    #[inline(always)]
    pub fn evaluate_plane(self, equation: &PlaneEquation) -> F32s<S> {
        self.x * equation.ddx + equation.at_origin + self.y * equation.ddy
    }
}
