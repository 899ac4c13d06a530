//! Layers of rows of 32-bit words, with a fast-clear state for each tile.

use super::deferred::DeferralState;
use super::memory::{CACHE_LINE_TEXELS, ExternalMemory, ImageMemory, InitialContents};
use super::tile_view::{TileGrid, TileView, TileViews};
use super::{FastClearState, OutOfMemory, Rect};
use std::ops::Range;

/// The width and height of the squares that the rasterizer processes.
pub const TILE_SIZE: usize = 64;

/// Returns the row stride in texels. An odd number of cache lines maps the rows of a tile to different cache sets, and
/// satisfies any X server's scanline padding.
pub fn get_surface_stride(width: usize) -> usize {
    (width.div_ceil(CACHE_LINE_TEXELS) | 1) * CACHE_LINE_TEXELS
}

/// Returns the row stride in texels. Threads that draw neighboring tiles must not share a cache line.
#[inline]
pub(super) fn get_texture_stride(width: usize) -> usize {
    (width + 1).next_multiple_of(if width > TILE_SIZE {
        CACHE_LINE_TEXELS
    } else {
        (CACHE_LINE_TEXELS / 2).min(width + 1)
    })
}

/// Exclusive access to one tile of a plane.
pub struct ImageTile<'a> {
    pub texels: TileView<'a>,
    /// `None` if the plane tracks no fast clears.
    pub fast_clear: Option<&'a mut FastClearState>,
    /// Whether a clear may stay pending.
    pub can_defer_clear: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum PlaneKind {
    /// Layers are slices or cube faces. Each has wrap padding: an extra column and row that repeat the first, so that
    /// the 2×2 texels of a bilinear lookup are always adjacent. Only the initial clear of a tile can be pending.
    Texture,
    /// Layers are samples, which share their fast-clear states.
    Surface,
    /// A surface of one sample that the window system reads directly. Rows are stored from the top down.
    ExternalSurface,
}

pub struct ImagePlane {
    kind: PlaneKind,
    memory: ImageMemory,
    width: usize,
    height: usize,
    layers: usize,
    stride: usize,
    /// The fast-clear state of each tile, in row-major order for each layer of a texture. Empty for a small texture, or
    /// one that was created with data.
    fast_clears: Vec<FastClearState>,
    /// Bounds the writes to all layers since the plane was copied, or since [`Self::reset_modified_region`].
    modified_region: Option<Rect>,
    pub(super) deferral: DeferralState,
}

impl ImagePlane {
    /// `zero_texel` is the word whose stored channels are all zero. Any dimension may be 0.
    pub(super) fn new_texture(
        size @ [width, height, layers]: [usize; 3],
        contents: InitialContents,
        zero_texel: u32,
    ) -> Result<Self, OutOfMemory> {
        let stride = get_texture_stride(width);
        let memory = ImageMemory::new([stride, height + 1, layers], contents)?;
        let mut plane = Self::from_memory(PlaneKind::Texture, memory, size, stride);
        match contents {
            InitialContents::Overwritten => {}
            _ if width * height * layers <= TILE_SIZE * TILE_SIZE => plane.memory.texels_mut().fill(zero_texel),
            _ => plane.initialize_fast_clears(zero_texel, zero_texel != 0),
        }
        Ok(plane)
    }

    pub(super) fn new_surface(size @ [width, height, samples]: [usize; 3], initial: u32) -> Result<Self, OutOfMemory> {
        let stride = get_surface_stride(width);
        let memory = ImageMemory::new([stride, height, samples], InitialContents::Zero)?;
        let mut plane = Self::from_memory(PlaneKind::Surface, memory, size, stride);
        plane.initialize_fast_clears(initial, true);
        Ok(plane)
    }

    pub(super) fn from_external_memory(memory: Box<dyn ExternalMemory>, size: [usize; 2], initial: u32) -> Self {
        let ([width, height], stride) = (size, get_surface_stride(size[0]));
        assert!(memory.texels().len() >= stride * height);
        let memory = ImageMemory::External(memory);
        let mut plane = Self::from_memory(PlaneKind::ExternalSurface, memory, [width, height, 1], stride);
        plane.initialize_fast_clears(initial, true);
        plane
    }

    fn from_memory(kind: PlaneKind, memory: ImageMemory, [width, height, layers]: [usize; 3], stride: usize) -> Self {
        Self {
            kind,
            memory,
            width,
            height,
            layers,
            stride,
            fast_clears: Vec::new(),
            modified_region: None,
            deferral: DeferralState::default(),
        }
    }

    fn initialize_fast_clears(&mut self, value: u32, is_pending: bool) {
        let layer_count = if self.is_texture() { self.layers } else { 1 };
        let tile_count = self.width.div_ceil(TILE_SIZE) * self.height.div_ceil(TILE_SIZE) * layer_count;
        self.fast_clears = vec![FastClearState { mask: !0, value, is_pending, is_compressed: false }; tile_count];
    }

    pub(super) fn try_clone(&self) -> Result<Self, OutOfMemory> {
        let (memory, fast_clears) = (self.memory.try_clone()?, self.fast_clears.clone());
        Ok(Self { memory, fast_clears, modified_region: None, deferral: self.deferral.clone(), ..*self })
    }

    /// Declares that every texel of every layer is about to be overwritten.
    pub(super) fn discard_contents(&mut self) {
        self.end_deferral(!0);
        self.fast_clears.fill(FastClearState::default());
    }

    /// Sets every word of a texture to `value`, and writes only the tiles that may differ. Does nothing and returns
    /// false if the plane does not track that.
    pub(super) fn try_clear_texture(&mut self, value: u32) -> bool {
        if self.fast_clears.is_empty() {
            return false;
        }
        self.end_deferral(!0);
        let (bounds, column_count) = (self.bounds(), self.width.div_ceil(TILE_SIZE));
        let layer_tile_count = column_count * bounds.height().div_ceil(TILE_SIZE);
        for index in 0..self.fast_clears.len() {
            let fast_clear = &mut self.fast_clears[index];
            if !fast_clear.is_uniform() || fast_clear.value != value {
                fast_clear.record_clear(!0, value);
                let (x, y) = (index % column_count * TILE_SIZE, index % layer_tile_count / column_count * TILE_SIZE);
                self.mark_modified(self.get_tile_bounds(x, y));
                self.resolve_tile(x, y, index / layer_tile_count);
            }
        }
        true
    }

    /// Declares that the bits `mask` of all texels change without being stored.
    pub(super) fn invalidate_bits(&mut self, mask: u32) {
        self.mark_modified(self.bounds());
        self.fast_clears.iter_mut().for_each(|fast_clear| fast_clear.invalidate_bits(mask));
    }

    #[inline]
    pub fn is_texture(&self) -> bool {
        self.kind == PlaneKind::Texture
    }

    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    #[inline]
    pub fn height(&self) -> usize {
        self.height
    }

    #[inline]
    pub fn layers(&self) -> usize {
        self.layers
    }

    #[inline]
    pub fn bounds(&self) -> Rect {
        Rect::of_size(self.width, self.height)
    }

    /// The distance between rows of [`Self::memory`], in texels.
    #[inline]
    pub fn stride(&self) -> usize {
        self.stride
    }

    #[inline]
    pub fn layer_stride(&self) -> usize {
        self.stride * (self.height + usize::from(self.is_texture()))
    }

    /// The stored words, without pending clears and deferred contents. See [`Self::is_resolved`].
    #[inline]
    pub fn memory(&self) -> &[u32] {
        self.memory.texels()
    }

    #[inline]
    fn get_row_range(&self, x: usize, y: usize, layer: usize, len: usize) -> Range<usize> {
        assert!(x + len <= self.width && y < self.height && layer < self.layers);
        let row = if self.kind == PlaneKind::ExternalSurface { self.height - 1 - y } else { y };
        let start = layer * self.layer_stride() + row * self.stride + x;
        start..start + len
    }

    /// Returns `len` words of [`Self::memory`], starting at (x, y).
    #[inline]
    pub fn get_raw_row(&self, x: usize, y: usize, layer: usize, len: usize) -> &[u32] {
        &self.memory()[self.get_row_range(x, y, layer, len)]
    }

    /// Returns [`Self::get_raw_row`] as a function of y.
    #[inline(always)]
    pub fn get_raw_rows<'a>(&'a self, x: usize, layer: usize, len: usize) -> impl Fn(usize) -> &'a [u32] {
        let memory = self.memory();
        move |y| &memory[self.get_row_range(x, y, layer, len)]
    }

    /// Returns the index in `fast_clears` of the tile that contains (x, y).
    #[inline]
    fn get_tile_index(&self, x: usize, y: usize, layer: usize) -> usize {
        let first_row = if self.is_texture() { layer * self.height.div_ceil(TILE_SIZE) } else { 0 };
        (first_row + y / TILE_SIZE) * self.width.div_ceil(TILE_SIZE) + x / TILE_SIZE
    }

    /// Returns the state of the tile that contains (x, y).
    #[inline]
    pub fn get_fast_clear(&self, x: usize, y: usize, layer: usize) -> FastClearState {
        self.fast_clears.get(self.get_tile_index(x, y, layer)).copied().unwrap_or_default()
    }

    /// Returns the states of the tiles that `len` texels of a row touch.
    #[inline]
    pub(super) fn get_fast_clears(&self, x: usize, y: usize, layer: usize, len: usize) -> &[FastClearState] {
        let tile_count = (x % TILE_SIZE + len).div_ceil(TILE_SIZE);
        self.fast_clears.get(self.get_tile_index(x, y, layer)..).map_or(&[], |rest| &rest[..tile_count.min(rest.len())])
    }

    /// Whether [`Self::get_raw_row`] with these arguments is up to date.
    #[inline]
    pub fn is_resolved(&self, x: usize, y: usize, layer: usize, len: usize) -> bool {
        self.get_deferred_contents().is_none()
            && !self
                .get_fast_clears(x, y, layer, len)
                .iter()
                .any(|state| state.is_pending || state.get_stored_layer(layer) != layer)
    }

    pub(super) fn has_pending_clears(&self) -> bool {
        self.fast_clears.iter().any(|fast_clear| fast_clear.is_pending)
    }

    /// Copies the texels that start at (x, y). They must be within the bounds.
    #[inline]
    pub fn read_row(&self, x: usize, y: usize, layer: usize, out: &mut [u32]) {
        if let Some(contents) = self.get_deferred_contents() {
            return self.read_deferred_row(contents, [x, y, layer], out);
        }
        let fast_clears = self.get_fast_clears(x, y, layer, out.len());
        if fast_clears.iter().all(|fast_clear| fast_clear.mask == 0 && !fast_clear.is_compressed) {
            return out.copy_from_slice(self.get_raw_row(x, y, layer, out.len()));
        }
        for (span, fast_clear) in split_at_tiles(x, out.len()).zip(fast_clears) {
            if !fast_clear.is_uniform() {
                let stored = self.get_raw_row(x + span.start, y, fast_clear.get_stored_layer(layer), span.len());
                out[span.clone()].copy_from_slice(stored);
            }
            if fast_clear.is_uniform() || fast_clear.is_pending {
                fast_clear.apply_clear(&mut out[span]);
            }
        }
    }

    /// Returns the stored row if that is up to date and not just a clear value. Otherwise reads it into `buffer`.
    #[inline]
    pub(super) fn get_or_read_row(&self, x: usize, y: usize, layer: usize, buffer: &mut [u32]) -> Option<&[u32]> {
        match self.get_fast_clears(x, y, layer, buffer.len()) {
            [first, rest @ ..] if first.is_uniform() && rest.iter().all(|other| other == first) => {
                buffer.fill(first.value)
            }
            _ if self.is_resolved(x, y, layer, buffer.len()) => {
                return Some(self.get_raw_row(x, y, layer, buffer.len()));
            }
            _ => self.read_row(x, y, layer, buffer),
        }
        None
    }

    /// Copies between two regions of one size, each in a layer.
    pub(super) fn copy_within(&mut self, (source, source_layer): (Rect, usize), (region, layer): (Rect, usize)) {
        self.prepare_to_write(source, source_layer..source_layer + 1, false);
        self.prepare_to_write(region, layer..layer + 1, false);
        let height = region.height();
        for row in (0..height).map(|row| if region.y0 > source.y0 { height - 1 - row } else { row }) {
            let [range, destination] = [(source, source_layer), (region, layer)]
                .map(|(rect, layer)| self.get_row_range(rect.x0 as usize, rect.y0 as usize + row, layer, rect.width()));
            self.memory.texels_mut().copy_within(range, destination.start);
        }
        self.update_wrap_padding(region, layer);
    }

    /// Iterates in row-major order over `tiles`, a rectangle of tile indices: with all samples of a surface, or in one
    /// `layer` of a texture. A texture needs [`Self::update_wrap_padding`] afterwards.
    pub fn tiles_mut(&mut self, layer: usize, tiles: Rect) -> impl Iterator<Item = ImageTile<'_>> + Send {
        self.end_deferral(0);
        let (start, end) = ([tiles.x0 as usize, tiles.y0 as usize], [tiles.x1 as usize, tiles.y1 as usize]);
        let [[x0, y0], [x1, y1]] = [start, end].map(|corner| corner.map(|tile| tile * TILE_SIZE));
        self.mark_modified(Rect { x0: x0 as i32, y0: y0 as i32, x1: x1 as i32, y1: y1 as i32 });
        let can_defer_clear = self.kind == PlaneKind::Surface;
        let (first_layer, layers) = if self.is_texture() { (layer, 1) } else { (0, self.layers) };
        let grid = TileGrid { layers, start: [x0, y0], end: [x1, y1], ..self.create_grid(TILE_SIZE) };
        let first_tile = self.get_tile_index(0, y0, layer).min(self.fast_clears.len());
        let rows = self.fast_clears[first_tile..].chunks_mut(self.width.div_ceil(TILE_SIZE).max(1));
        let mut fast_clears = rows.flat_map(move |row| row.iter_mut().take(end[0]).skip(start[0]));
        let views = TileViews::new(&mut self.memory.texels_mut()[first_layer * grid.layer_stride..], grid);
        views.map(move |texels| ImageTile { texels, fast_clear: fast_clears.next(), can_defer_clear })
    }

    /// Splits `region` into horizontal bands for different threads. It must follow [`Self::prepare_to_write`], and a
    /// texture needs [`Self::update_wrap_padding`] afterwards.
    pub(super) fn bands_mut(&mut self, region: Rect) -> TileViews<'_> {
        let (start, end) = ([region.x0 as usize, region.y0 as usize], [region.x1 as usize, region.y1 as usize]);
        let grid = TileGrid { start, end, ..self.create_grid(self.width.max(1)) };
        TileViews::new(self.memory.texels_mut(), grid)
    }

    fn create_grid(&self, tile_width: usize) -> TileGrid {
        let Self { width, height, layers, stride, .. } = *self;
        let (layer_stride, top_down) = (self.layer_stride(), self.kind == PlaneKind::ExternalSurface);
        let (tile_height, start, end) = (TILE_SIZE, [0, 0], [width, height]);
        TileGrid { width, height, layers, stride, layer_stride, top_down, tile_width, tile_height, start, end }
    }

    fn mark_modified(&mut self, region: Rect) {
        let region = region.intersect(self.bounds());
        self.modified_region = Some(self.modified_region.map_or(region, |modified| modified.union(region)));
    }

    pub(super) fn modified_region(&self) -> Option<Rect> {
        self.modified_region
    }

    pub(super) fn reset_modified_region(&mut self) {
        self.modified_region = None;
    }

    /// Resolves and resets the fast clears of the tiles that `region` touches. With `overwrites`, the caller replaces
    /// all bits of `region` in `layers`.
    pub(super) fn prepare_to_write(&mut self, region: Rect, layers: Range<usize>, overwrites: bool) {
        self.mark_modified(region);
        let overwrites_all = overwrites && layers.len() == self.layers && region.contains(self.bounds());
        self.end_deferral(if overwrites_all { !0 } else { 0 });
        if self.fast_clears.is_empty() {
            return;
        }
        let is_texture = self.is_texture();
        let overwrites = overwrites && (is_texture || layers.len() == self.layers);
        for layer in if is_texture { layers } else { 0..1 } {
            for (x, y) in iter_tile_origins(region) {
                if !(overwrites && region.contains(self.get_tile_bounds(x, y))) {
                    self.resolve_tile(x, y, layer);
                }
                let tile_index = self.get_tile_index(x, y, layer);
                self.fast_clears[tile_index] = FastClearState::default();
            }
        }
    }

    /// Calls `update` with the `len` texels that start at (x, y). They must be within the bounds.
    pub fn update_row(&mut self, x: usize, y: usize, layer: usize, len: usize, update: impl FnOnce(&mut [u32])) {
        let (range, region) = (self.get_row_range(x, y, layer, len), Rect::new(x as i32, y as i32, len as i32, 1));
        self.prepare_to_write(region, layer..layer + 1, false);
        update(&mut self.memory.texels_mut()[range]);
        self.update_wrap_padding(region, layer);
    }

    /// Copies the texels of `region` that are in the first row or column of a texture's `layer` to its wrap padding.
    #[inline]
    pub fn update_wrap_padding(&mut self, region: Rect, layer: usize) {
        if !self.is_texture() || region.is_empty() {
            return;
        }
        let (width, height, stride, start) = (self.width, self.height, self.stride, layer * self.layer_stride());
        let memory = &mut self.memory.texels_mut()[start..];
        if region.x0 == 0 {
            let rows = memory.chunks_exact_mut(stride).skip(region.y0 as usize).take(region.height());
            rows.for_each(|row| row[width] = row[0]);
        }
        if region.y0 == 0 {
            memory.copy_within(region.x0 as usize..region.x1 as usize, height * stride + region.x0 as usize);
            memory[height * stride + width] = memory[0];
        }
    }

    /// Writes the pending clears of a surface to [`Self::memory`].
    pub fn resolve_fast_clears(&mut self) {
        iter_tile_origins(self.bounds()).for_each(|(x, y)| self.resolve_tile(x, y, 0));
    }

    /// The texels of the tile that starts at (x, y).
    #[inline]
    pub fn get_tile_bounds(&self, x: usize, y: usize) -> Rect {
        Rect::new(x as i32, y as i32, TILE_SIZE as i32, TILE_SIZE as i32).intersect(self.bounds())
    }

    fn resolve_tile(&mut self, x: usize, y: usize, layer: usize) {
        let (tile_index, bounds) = (self.get_tile_index(x, y, layer), self.get_tile_bounds(x, y));
        let fast_clear = self.fast_clears[tile_index];
        if !fast_clear.is_pending && !fast_clear.is_compressed {
            return;
        }
        self.fast_clears[tile_index] = FastClearState { is_pending: false, is_compressed: false, ..fast_clear };
        for layer in if self.is_texture() { layer..layer + 1 } else { 0..self.layers } {
            for y in y..y + bounds.height() {
                let range = self.get_row_range(x, y, layer, bounds.width());
                if fast_clear.is_compressed {
                    let first_sample = self.get_row_range(x, y, 0, bounds.width());
                    self.memory.texels_mut().copy_within(first_sample, range.start);
                }
                fast_clear.apply_clear(&mut self.memory.texels_mut()[range]);
            }
            self.update_wrap_padding(bounds, layer);
        }
    }
}

/// Iterates over the lower left texels of the tiles that `region` touches.
fn iter_tile_origins(region: Rect) -> impl Iterator<Item = (usize, usize)> {
    let iter_axis = |start: i32, end: i32| (start as usize / TILE_SIZE * TILE_SIZE..end as usize).step_by(TILE_SIZE);
    iter_axis(region.y0, region.y1).flat_map(move |y| iter_axis(region.x0, region.x1).map(move |x| (x, y)))
}

/// Splits `0..len` wherever a row that starts at `x` crosses a tile boundary.
#[inline]
pub(super) fn split_at_tiles(x: usize, len: usize) -> impl Iterator<Item = Range<usize>> {
    let tiles = x / TILE_SIZE..(x + len).div_ceil(TILE_SIZE);
    tiles.map(move |tile| (tile * TILE_SIZE).saturating_sub(x)..((tile + 1) * TILE_SIZE - x).min(len))
}
