//! Binning: sorts a batch of commands by the tiles that they touch.
//!
//! There is a bin for each *row* of tiles. A tile finds its commands by comparing its column with 64 entries of its row
//! at once. That is about as fast as a bin for each tile, and a command's memory depends on its height only.

use super::arena::Arena;
use super::command::{ClearCommand, Command};
use super::state::RasterState;
use super::tile_spans::PrimitiveHull;
use crate::fragment::depth_stencil::DepthStencilTest;
use crate::image::{MAX_IMAGE_SIZE, Rect, TILE_SIZE};
use crate::simd::prelude::*;
use crate::sys::settings::has_fast_paths;
use glam::Vec4;

/// A rectangle of tiles: the first and last column and the first and last row, one byte each, lowest first.
#[derive(Clone, Copy, Debug, bytemuck::Zeroable)]
pub struct TileRange(pub u32);

impl TileRange {
    #[inline(always)]
    fn rows(self) -> u16 {
        (self.0 >> 16) as u16
    }

    /// The tiles that contain `pixels`, which must lie within the largest framebuffer.
    #[inline(always)]
    pub fn from_pixels(pixels: Rect) -> Self {
        let ends = [pixels.x0, pixels.x1 - 1, pixels.y0, pixels.y1 - 1];
        Self(u32::from_le_bytes(ends.map(|pixel| (pixel as usize / TILE_SIZE) as u8)))
    }

    /// [`Self::from_pixels`] in each lane, given the first and last pixel column `x` and row `y`.
    #[inline(always)]
    pub fn from_pixel_lanes<S: Simd>(x: [I32s<S>; 2], y: [I32s<S>; 2]) -> U32s<S> {
        const SHIFT: u32 = TILE_SIZE.ilog2();
        (x[0] >> SHIFT | (x[1] >> SHIFT) << 8 | (y[0] >> SHIFT) << 16 | (y[1] >> SHIFT) << 24).bitcast()
    }
}

/// A primitive that spans more rows and columns of tiles than this gets its own columns in each bin.
const MAX_UNREFINED_SPAN: usize = 3;
const SCAN_WIDTH: usize = 64;
const MAX_ROWS: usize = MAX_IMAGE_SIZE / TILE_SIZE;
/// If the commands would have more entries than this on average, several rows of tiles share a bin.
const MAX_ENTRIES_PER_COMMAND: usize = 16;

/// Commands in submission order. The list is dead after sorting, so each thread reuses one cache-resident instance.
#[derive(Default)]
pub struct UnsortedCommands {
    pub commands: Arena<Command>,
    /// The tile range of each command.
    pub ranges: Arena<TileRange>,
}

impl UnsortedCommands {
    #[inline(always)]
    pub fn push(&mut self, command: Command, range: TileRange) {
        self.commands.push(command);
        self.ranges.push(range);
    }

    pub fn truncate(&mut self, len: usize) {
        self.commands.truncate(len);
        self.ranges.truncate(len);
    }
}

#[derive(Default)]
pub struct Bins {
    pub draw_states: Vec<RasterState>,
    /// The fields of the vertices that commands refer to.
    pub vertex_data: Arena<Vec4>,
    pub unsorted: UnsortedCommands,
    pub(super) clears: Vec<ClearCommand>,
    /// The number of clears that precede the first primitive.
    leading_clear_count: usize,
    /// The start of each bin in the entry arrays below, followed by the end of the last bin.
    row_starts: Vec<u32>,
    entries: Vec<Command>,
    first_columns: Vec<u8>,
    last_columns: Vec<u8>,
    /// Each bin holds `1 << row_shift` rows of tiles.
    row_shift: u32,
    /// The first and last row of each entry, if `row_shift` is not zero.
    entry_rows: Vec<[u8; 2]>,
    tile_visit_count: usize,
    touched_tiles: Option<Rect>,
    /// The line stipple counter after the last command.
    pub stipple_counter: u32,
    /// Whether commands were dropped because an allocation failed.
    pub is_incomplete: bool,
}

impl Bins {
    /// Removes all commands, and keeps the allocations.
    pub fn reset(&mut self) {
        self.draw_states.clear();
        self.vertex_data.truncate(0);
        self.unsorted.truncate(0);
        self.clears.clear();
        self.row_starts.clear();
        (self.leading_clear_count, self.tile_visit_count, self.touched_tiles) = (0, 0, None);
        (self.stipple_counter, self.is_incomplete) = (0, false);
    }

    /// Reserves capacity for more `commands` and vertex `fields`. Returns false if an allocation fails.
    #[inline]
    pub fn reserve(&mut self, commands: usize, fields: usize) -> bool {
        let is_reserved = self.unsorted.commands.reserve(commands)
            && self.unsorted.ranges.reserve(commands)
            && self.vertex_data.reserve(fields);
        self.is_incomplete |= !is_reserved;
        is_reserved
    }

    /// The high-water mark of the allocations, in bytes.
    pub fn allocated_bytes(&self) -> usize {
        let sorted = size_of_val(&self.entries[..]) + 2 * (self.first_columns.len() + self.entry_rows.len());
        size_of_val(&self.draw_states[..]) + self.vertex_data.allocated_bytes() + sorted
    }

    /// Adds a command that touches at most `pixels`.
    #[inline(always)]
    pub fn push(&mut self, command: Command, pixels: Rect) {
        if !pixels.is_empty() {
            self.unsorted.push(command, TileRange::from_pixels(pixels));
        }
    }

    pub fn push_clear(&mut self, clear: ClearCommand) {
        self.leading_clear_count += usize::from(self.unsorted.commands.len() == self.leading_clear_count);
        self.push(Command::from_clear_index(self.clears.len()), clear.bounds);
        self.clears.push(clear);
    }

    /// The approximate number of (command, tile) pairs: an estimate of the rasterization cost.
    pub fn tile_visit_count(&self) -> usize {
        self.tile_visit_count
    }

    /// The bits of the depth/stencil `plane` that are cleared in all of `bounds` before the first primitive.
    pub fn get_leading_clear_mask(&self, plane: usize, bounds: Rect) -> u32 {
        let clears = self.clears[..self.leading_clear_count].iter().filter(|clear| clear.bounds.contains(bounds));
        clears.fold(0, |mask, clear| mask | clear.depth_stencil[plane].mask)
    }

    /// The bits of the depth/stencil `plane` that the commands may write, or `None` if they do not access it.
    pub fn get_plane_access(&self, plane: usize) -> Option<u32> {
        let draws = self
            .draw_states
            .iter()
            .map(|state| DepthStencilTest::from_state(&state.fragment).get_plane_accesses()[plane]);
        let clears = self.clears.iter().map(|clear| clear.depth_stencil[plane].mask).filter(|&mask| mask != 0);
        draws.flatten().chain(clears).reduce(|all, mask| all | mask)
    }

    /// Whether the commands have an effect on anything but depth and stencil.
    pub fn has_color_or_query(&self) -> bool {
        let mut fragments = self.draw_states.iter().map(|state| &state.fragment);
        fragments.any(|fragment| fragment.writes_color || fragment.state.samples_passed.is_some())
            || self.clears.iter().flat_map(|clear| &clear.colors).any(|color| color.mask != 0)
    }

    /// Whether a command can give the samples of a pixel different values, or counts them.
    pub fn distinguishes_samples(&self) -> bool {
        self.draw_states.iter().any(|state| state.is_multisampled() || state.fragment.state.samples_passed.is_some())
    }

    /// The approximate number of bytes in use.
    pub fn used_bytes(&self) -> usize {
        let entries = self.row_starts.last().map_or(0, |&end| end as usize);
        size_of_val(&*self.vertex_data) + entries * size_of::<Command>() + size_of_val(&*self.draw_states)
    }

    /// The bounding rectangle of the tiles that have a command, in tile coordinates.
    pub fn touched_tiles(&self) -> Option<Rect> {
        self.touched_tiles
    }

    /// Fills the bins from the commands, by a counting sort.
    pub fn sort_commands(&mut self) {
        let (mut min, mut max, mut visits) = ([u8::MAX; 4], [0; 4], 0);
        for range in self.unsorted.ranges.iter().map(|range| range.0.to_le_bytes()) {
            (min, max) = (std::array::from_fn(|i| min[i].min(range[i])), std::array::from_fn(|i| max[i].max(range[i])));
        }
        // Adjacent commands mostly have the same rows. Counting them as runs avoids a dependency chain on one counter.
        let runs = || self.unsorted.ranges.chunk_by(|a, b| a.rows() == b.rows());
        let max_entry_count = MAX_ROWS * MAX_ROWS + MAX_ENTRIES_PER_COMMAND * self.unsorted.ranges.len();
        let (mut changes, mut shift) = ([0i32; MAX_ROWS + 1], 0);
        loop {
            let mut entry_count = 0;
            for run in runs() {
                let [left, right, first, last] = run[0].0.to_le_bytes().map(usize::from);
                changes[first >> shift] += run.len() as i32;
                changes[(last >> shift) + 1] -= run.len() as i32;
                visits += run.len() * (right + 1 - left) * (last + 1 - first);
                entry_count += run.len() * ((last >> shift) + 1 - (first >> shift));
            }
            if entry_count <= max_entry_count {
                break;
            }
            (changes, visits, shift) = ([0; MAX_ROWS + 1], 0, shift + 1);
        }
        self.row_shift = shift;
        let ([x0, _, y0, _], [_, x1, _, y1]) = (min.map(i32::from), max.map(|last| i32::from(last) + 1));
        (self.tile_visit_count, self.touched_tiles) = (visits, (visits > 0).then_some(Rect { x0, y0, x1, y1 }));
        let rows = (usize::from(max[3]) >> shift) + 1;
        let mut cursors = [0u32; MAX_ROWS];
        let (mut in_row, mut total) = (0, 0);
        for (cursor, change) in cursors.iter_mut().zip(changes).take(rows) {
            *cursor = total;
            in_row += change;
            total += in_row as u32;
        }

        let len = self.entries.len().max(total as usize + SCAN_WIDTH);
        let additional = len - self.entries.len();
        let columns = self.first_columns.try_reserve(additional).and(self.last_columns.try_reserve(additional));
        self.entry_rows.clear();
        let entry_row_count = if shift == 0 { 0 } else { len };
        if columns.and(self.entries.try_reserve(additional)).and(self.entry_rows.try_reserve(entry_row_count)).is_err()
        {
            self.is_incomplete = true;
            return;
        }
        self.row_starts.extend(cursors[..rows].iter().chain([&total]));
        self.entries.resize(len, bytemuck::Zeroable::zeroed());
        self.first_columns.resize(len, 0);
        self.last_columns.resize(len, 0);
        self.entry_rows.resize(entry_row_count, [0; 2]);
        let (entries, lefts, rights) =
            (&mut self.entries[..len], &mut self.first_columns[..len], &mut self.last_columns[..len]);
        let mut commands = &self.unsorted.commands[..];
        for run in runs() {
            let [first, last] = run[0].rows().to_le_bytes().map(usize::from);
            for cursor in &mut cursors[first >> shift..(last >> shift) + 1] {
                let entry_range = *cursor as usize..*cursor as usize + run.len();
                if shift != 0 {
                    self.entry_rows[entry_range.clone()].fill(run[0].rows().to_le_bytes());
                }
                let columns = lefts[entry_range.clone()].iter_mut().zip(&mut rights[entry_range.clone()]);
                for ((entry, (left, right)), (&command, range)) in
                    entries[entry_range].iter_mut().zip(columns).zip(commands.iter().zip(run))
                {
                    (*entry, *left, *right) = (command, range.0 as u8, (range.0 >> 8) as u8);
                }
                *cursor += run.len() as u32;
            }
            let is_tall = last - first >= MAX_UNREFINED_SPAN && has_fast_paths();
            for (index, (command, range)) in commands.iter().zip(run).enumerate().take_while(|_| is_tall) {
                let [left, right, ..] = range.0.to_le_bytes();
                let is_wide = usize::from(right - left) >= MAX_UNREFINED_SPAN;
                let hull = is_wide.then(|| PrimitiveHull::from_command(command, &self.draw_states, &self.vertex_data));
                let Some(hull) = hull.flatten() else { continue };
                for (bin, &end) in cursors.iter().enumerate().take((last >> shift) + 1).skip(first >> shift) {
                    let entry = end as usize - run.len() + index;
                    let [first_column, last_column] = hull.compute_columns(bin << shift..(bin + 1) << shift);
                    (lefts[entry], rights[entry]) = (first_column.max(left), last_column.min(right));
                }
            }
            commands = &commands[run.len()..];
        }
    }

    /// The commands that may touch a tile, in order.
    #[inline(always)]
    pub(super) fn iter_tile_commands<S: Simd>(&self, simd: S, column: u8, row: usize) -> TileCommands<'_, S> {
        let &[start, end] =
            self.row_starts.get(row >> self.row_shift..).and_then(<[u32]>::first_chunk).unwrap_or(&[0; 2]);
        TileCommands {
            simd,
            bins: self,
            column,
            row: row as u8,
            unscanned: start as usize..end as usize,
            scanned: &[],
            found: 0,
        }
    }
}

pub(super) struct TileCommands<'a, S> {
    simd: S,
    bins: &'a Bins,
    column: u8,
    row: u8,
    unscanned: std::ops::Range<usize>,
    /// The entries of the last scan, and a bitmask of the matches that have not been returned yet.
    scanned: &'a [Command],
    found: u64,
}

impl<'a, S: Simd> Iterator for TileCommands<'a, S> {
    type Item = &'a Command;

    #[inline(always)]
    fn next(&mut self) -> Option<&'a Command> {
        while self.found == 0 {
            let start = self.unscanned.clone().next()?;
            let left = U8s::load_array_ref(self.simd, self.bins.first_columns[start..].first_chunk()?);
            let right = U8s::load_array_ref(self.simd, self.bins.last_columns[start..].first_chunk()?);
            let in_row = !u64::MAX.unbounded_shl(self.unscanned.len() as u32);
            self.found = (left.simd_le(self.column) & right.simd_ge(self.column)).to_bitmask() & in_row;
            if self.bins.row_shift != 0 {
                for entry in iter_set_bits(self.found) {
                    let [first, last] = self.bins.entry_rows[start + entry];
                    self.found &= !(u64::from(!(first..=last).contains(&self.row)) << entry);
                }
            }
            self.scanned = &self.bins.entries[start..];
            self.unscanned.start += SCAN_WIDTH;
            // Another core may have written the vertices. Prefetching them together overlaps the cache misses.
            for entry in iter_set_bits(self.found) {
                self.scanned[entry]
                    .vertices
                    .iter()
                    .for_each(|&vertex| prefetch(&self.bins.vertex_data, vertex as usize));
            }
        }
        let entry = self.found.trailing_zeros() as usize;
        self.found &= self.found - 1;
        self.scanned.get(entry)
    }
}
