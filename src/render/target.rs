//! The render target, and the distribution of its tiles among threads.

use crate::image::{Image, ImagePlane, Rect, TILE_SIZE};
use crate::raster::{Bins, TileOptions, TileScratch, TileTarget, rasterize_tile};
use crate::sys::settings::has_fast_paths;
use crate::threading::{ScratchSlot, get_thread_count, run_on_threads, with_scratch};
use crate::tile::TileCache;
use parking_lot::Mutex;

/// The approximate number of (command, tile) pairs that justifies waking another thread.
const VISITS_PER_THREAD: usize = 24;

/// Up to this many tiles, about two megabytes of color, are left in the cache for their next reader.
const MAX_CACHED_TILES: usize = 128;

/// The maximum number of tiles that a thread takes at once.
const TILE_CHUNK_SIZE: usize = 4;

pub struct TargetAttachment<'a> {
    pub image: &'a mut Image,
    /// The slice or cube face of a texture. The layers of a surface are its samples, and all are drawn.
    pub layer: usize,
    /// `image` is stale, and its contents are those of this image of the same size and format. That preserves a back
    /// buffer across a swap, at no cost to programs that clear it.
    pub preserved_source: Option<&'a Image>,
}

/// The attachments that queued commands are drawn into. They have the same number of samples, and may differ in size.
#[derive(Default)]
pub struct RenderTarget<'a> {
    /// One for each of [`FragmentState::color_targets`](crate::fragment::state::FragmentState::color_targets).
    pub colors: Vec<TargetAttachment<'a>>,
    pub depth_stencil: Option<TargetAttachment<'a>>,
    /// The stencil image, if it is not `depth_stencil`. Its last plane is used.
    pub stencil: Option<TargetAttachment<'a>>,
}

/// One plane of an attachment.
struct TargetPlane<'a> {
    plane: &'a mut ImagePlane,
    layer: usize,
    preserved_source: Option<&'a ImagePlane>,
}

impl TargetAttachment<'_> {
    fn iter_planes(&mut self) -> impl DoubleEndedIterator<Item = TargetPlane<'_>> {
        let (layer, source) = (self.layer, self.preserved_source);
        let planes = self.image.planes_mut().iter_mut().enumerate();
        planes.map(move |(index, plane)| TargetPlane {
            plane,
            layer,
            preserved_source: source.map(|image| &image.planes()[index]),
        })
    }
}

impl RenderTarget<'_> {
    pub(super) fn get_depth_plane(&mut self) -> Option<&mut ImagePlane> {
        self.depth_stencil.as_mut()?.image.planes_mut().first_mut()
    }

    pub(super) fn has_preserved_source(&self) -> bool {
        self.colors.iter().any(|color| color.preserved_source.is_some())
    }

    pub(super) fn rasterize_bins(&mut self, bins: &[&Bins], stores_depth_stencil: bool) {
        let mut planes: Vec<_> = self.colors.iter_mut().flat_map(TargetAttachment::iter_planes).collect();
        let color_plane_count = planes.len();
        // A separate stencil plane that no command accesses is left out.
        let uses_stencil = color_plane_count == 0 || bins.iter().any(|bins| bins.get_plane_access(1).is_some());
        let depth_plane_count = if self.stencil.is_some() || !uses_stencil { 1 } else { 2 };
        planes.extend(self.depth_stencil.iter_mut().flat_map(|depth| depth.iter_planes().take(depth_plane_count)));
        planes.extend(
            self.stencil.as_mut().filter(|_| uses_stencil).and_then(|stencil| stencil.iter_planes().next_back()),
        );
        rasterize_planes(bins, &mut planes, color_plane_count, stores_depth_stencil);
    }
}

pub(super) fn rasterize_depth_plane(bins: &[&Bins], plane: &mut ImagePlane) {
    rasterize_planes(bins, &mut [TargetPlane { plane, layer: 0, preserved_source: None }], 0, true);
}

/// `planes` has `color_plane_count` color planes, followed by the depth and stencil planes.
fn rasterize_planes(bins: &[&Bins], planes: &mut [TargetPlane], color_plane_count: usize, stores_depth_stencil: bool) {
    let Some(bounds) = planes.iter().map(|target| target.plane.bounds()).reduce(Rect::intersect) else { return };
    let all_tiles = Rect::of_size(bounds.width().div_ceil(TILE_SIZE), bounds.height().div_ceil(TILE_SIZE));
    let touched = bins.iter().filter_map(|bins| bins.touched_tiles()).reduce(Rect::union).unwrap_or_default();
    let is_preserved = planes.iter().any(|target| target.preserved_source.is_some());
    let region = if is_preserved { all_tiles } else { all_tiles.intersect(touched) };
    let (tile_count, plane_count) = (region.width() * region.height(), planes.len());
    if tile_count == 0 {
        return;
    }
    let visit_count =
        bins.iter().map(|bins| bins.tile_visit_count()).sum::<usize>() + usize::from(is_preserved) * tile_count;
    let thread_count = tile_count.min(1 + visit_count / VISITS_PER_THREAD).min(get_thread_count());
    let is_multisampled = !planes[0].plane.is_texture() && planes[0].plane.layers() > 1;
    let may_compress_samples =
        is_multisampled && has_fast_paths() && !bins.iter().any(|bins| bins.distinguishes_samples());
    let options =
        TileOptions { stores_depth_stencil, bypasses_cache: tile_count > MAX_CACHED_TILES, may_compress_samples };

    let tile_iterators = planes.iter_mut().map(|TargetPlane { plane, layer, preserved_source }| {
        plane.tiles_mut(*layer, region).map(|tile| TileCache::new(tile, *preserved_source))
    });
    let remaining = Mutex::new((tile_count, tile_iterators.collect::<Vec<_>>()));
    run_on_threads(thread_count, &|| {
        thread_local!(static SCRATCH: ScratchSlot<TileScratch> = const { ScratchSlot::new(None) });
        let (mut runs, mut caches) = (Vec::new(), Vec::with_capacity(TILE_CHUNK_SIZE * plane_count));
        // Adjacent tiles share pages and texels. The last few are taken singly, so that the threads finish together.
        let take_tiles = |caches: &mut Vec<_>| {
            let (remaining_count, tile_iterators) = &mut *remaining.lock();
            let count =
                (*remaining_count / (TILE_CHUNK_SIZE * thread_count)).clamp(1, TILE_CHUNK_SIZE).min(*remaining_count);
            *remaining_count -= count;
            caches.clear();
            (0..count).for_each(|_| caches.extend(tile_iterators.iter_mut().filter_map(Iterator::next)));
            count > 0
        };
        with_scratch(&SCRATCH, Box::default, |scratch| {
            while take_tiles(&mut caches) {
                for tile in caches.chunks_exact_mut(plane_count) {
                    let (colors, depth_stencil) = tile.split_at_mut(color_plane_count);
                    let target = TileTarget { colors, depth_stencil };
                    fearless_simd::dispatch!(crate::simd::level(), simd => rasterize_tile(simd, bins, target, options, scratch, &mut runs));
                }
            }
        });
    });
    drop(remaining);
    for TargetPlane { plane, layer, .. } in planes {
        let pixels = region.scale_by(TILE_SIZE as i32);
        plane.update_wrap_padding(pixels.intersect(plane.bounds()), *layer);
    }
}
