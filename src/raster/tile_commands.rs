//! Runs the commands that touch one tile.

use super::binning::Bins;
use super::command::{Command, CommandType};
use super::draw_state::TileDrawState;
use super::setup::{SetupBatch, set_up_image, set_up_lines, set_up_points, set_up_triangles};
use super::tile_rasterizer::{RasterizerScratch, TileOptions, TileRasterizer, TileTarget};
use crate::fragment::PrimitiveRun;
use crate::image::TILE_SIZE;
use crate::simd::prelude::*;
use crate::tile::TileBuffer;

/// The scratch memory of one thread.
pub struct TileScratch {
    color_buffers: Vec<TileBuffer>,
    rasterizer: Box<RasterizerScratch>,
    setup_batch: Box<SetupBatch>,
}

impl Default for TileScratch {
    fn default() -> Self {
        Self { color_buffers: Vec::new(), rasterizer: bytemuck::zeroed_box(), setup_batch: bytemuck::zeroed_box() }
    }
}

/// Runs the commands of `bins` on the tile `target`. `runs` is scratch memory.
#[simd]
pub fn rasterize_tile<'a, S: Simd>(
    simd: S,
    bins: &[&'a Bins],
    target: TileTarget,
    options: TileOptions,
    scratch: &mut TileScratch,
    runs: &mut Vec<PrimitiveRun<'a>>,
) {
    if scratch.color_buffers.len() < target.colors.len() {
        scratch.color_buffers = bytemuck::zeroed_vec(target.colors.len());
    }
    let color_buffers = &mut scratch.color_buffers[..target.colors.len()];
    let Some(mut rasterizer) = TileRasterizer::new(target, options, color_buffers, &mut scratch.rasterizer, runs)
    else {
        return;
    };
    for bins in bins {
        run_commands(simd, bins, &mut rasterizer, &mut scratch.setup_batch);
    }
    rasterizer.finish_tile(simd);
}

#[inline(always)]
fn run_commands<'a, S: Simd>(
    simd: S,
    bins: &'a Bins,
    rasterizer: &mut TileRasterizer<'a, '_, '_>,
    setup_batch: &mut SetupBatch,
) {
    let (column, row) = (rasterizer.pixels.x0 as usize / TILE_SIZE, rasterizer.pixels.y0 as usize / TILE_SIZE);
    let mut commands = bins.iter_tile_commands(simd, column as u8, row);
    let mut next = commands.next();
    while let Some(first) = next {
        if first.kind == CommandType::Clear {
            rasterizer.apply_clear(simd, &bins.clears[first.clear_index()]);
            next = commands.next();
            continue;
        }
        let draw_state = &TileDrawState::new(&bins.draw_states[usize::from(first.state_index)], &bins.vertex_data);
        while next.is_some_and(|next| next.has_same_state(first)) {
            match first.kind {
                CommandType::Triangle => {
                    fill_setup_batch::<3>(setup_batch, draw_state, &mut next, &mut commands);
                    set_up_triangles(simd, setup_batch, rasterizer, draw_state);
                }
                CommandType::Line => {
                    fill_setup_batch::<2>(setup_batch, draw_state, &mut next, &mut commands);
                    set_up_lines(simd, setup_batch, rasterizer, draw_state);
                }
                kind => {
                    fill_setup_batch::<1>(setup_batch, draw_state, &mut next, &mut commands);
                    if kind == CommandType::Point {
                        set_up_points(simd, setup_batch, rasterizer, draw_state)
                    } else {
                        set_up_image(simd, setup_batch, rasterizer, draw_state)
                    }
                }
            }
        }
    }
}

/// Moves `next` and the following commands with the same state into `setup_batch`. Leaves the first non-matching
/// command in `next`.
#[inline(always)]
fn fill_setup_batch<'a, const VERTEX_COUNT: usize>(
    setup_batch: &mut SetupBatch,
    draw_state: &TileDrawState,
    next: &mut Option<&'a Command>,
    rest: &mut impl Iterator<Item = &'a Command>,
) {
    let (Some(&first), mut len) = (*next, 0) else { return };
    while len < LANES
        && let Some(command) = next.filter(|next| next.has_same_state(&first))
    {
        setup_batch.set_command::<VERTEX_COUNT>(len, draw_state, command);
        (*next, len) = (rest.next(), len + 1);
    }
    setup_batch.len = len;
}
