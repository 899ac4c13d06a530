//! Deferred contents: bits of a plane that have been drawn, but are computed only where they are read.

use super::Rect;
use super::plane::{ImagePlane, ImageTile, TILE_SIZE, split_at_tiles};
use super::tile_view::TileView;
use crate::simd::prelude::*;
use std::any::Any;
use std::sync::Arc;

/// The number of scenes that are stored immediately after a deferral has proved slower than storing.
const EAGER_SCENE_COUNT: u32 = 300;

/// Computes a plane's texels on demand. The bits outside `stale_mask` come from the plane's memory.
pub trait DeferredContents: Any + Send + Sync {
    fn stale_mask(&self) -> u32;

    /// Returns the tile that contains (x, y), in the layout of [`ImageTile::from_words`].
    fn get_tile(&self, plane: &ImagePlane, x: usize, y: usize) -> &[u32];

    /// Returns the words at (x, y) in a plane of one layer. Only their depth bits are defined.
    fn fetch_depths(&self, plane: &ImagePlane, x: &Lanes<i32>, y: &Lanes<i32>) -> Lanes<u32>;

    /// Whether the reads so far have cost more than storing the whole plane.
    fn is_mostly_read(&self) -> bool;

    fn store_all(&self, plane: &mut ImagePlane);
}

#[derive(Clone, Default)]
pub struct DeferralState {
    contents: Option<Arc<dyn DeferredContents>>,
    remaining_eager_count: u32,
}

impl<'a> ImageTile<'a> {
    /// A tile with the pixels `bounds`, in `words` of its own: `TILE_SIZE` rows of `TILE_SIZE` words for each layer.
    pub fn from_words(words: &'a mut [u32], bounds: Rect) -> Self {
        Self { texels: TileView::from_words(words, TILE_SIZE, bounds), fast_clear: None, can_defer_clear: false }
    }
}

impl ImagePlane {
    #[inline]
    pub fn get_deferred_contents(&self) -> Option<&dyn DeferredContents> {
        self.deferral.contents.as_deref()
    }

    /// Counts a scene, and returns whether its results may be deferred.
    pub fn permit_deferral(&mut self) -> bool {
        self.deferral.remaining_eager_count = self.deferral.remaining_eager_count.saturating_sub(1);
        self.deferral.remaining_eager_count == 0 && (self.layers() == 1 || !self.is_texture())
    }

    /// Attaches deferred contents to the plane, which must not already have any.
    pub fn defer_contents(&mut self, contents: Arc<dyn DeferredContents>) {
        self.invalidate_bits(contents.stale_mask());
        self.deferral.contents = Some(contents);
    }

    /// Removes the deferred contents before the bits `cleared_mask` are overwritten in all texels. The contents are
    /// stored first, unless the clear replaces them.
    #[inline]
    pub fn end_deferral(&mut self, cleared_mask: u32) -> Option<Arc<dyn DeferredContents>> {
        let contents = self.deferral.contents.take()?;
        let is_needed = contents.stale_mask() & !cleared_mask != 0;
        if is_needed {
            contents.store_all(self);
        }
        if is_needed || contents.is_mostly_read() {
            self.deferral.remaining_eager_count = EAGER_SCENE_COUNT;
        }
        Some(contents)
    }

    pub(super) fn read_deferred_row(
        &self,
        contents: &dyn DeferredContents,
        [x, y, layer]: [usize; 3],
        out: &mut [u32],
    ) {
        for span in split_at_tiles(x, out.len()) {
            let (x, len) = (x + span.start, span.len());
            let start = (layer * TILE_SIZE + y % TILE_SIZE) * TILE_SIZE + x % TILE_SIZE;
            out[span].copy_from_slice(&contents.get_tile(self, x, y)[start..][..len]);
        }
    }
}
