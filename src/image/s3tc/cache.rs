//! The decoded copy of a compressed image, which samples as fast as an uncompressed one.
//!
//! The copy is created once an image's lookups have cost about as much as a full decode, if the process-wide budget
//! allows. Other lookups decode individual texels, with identical results.

use super::decode::DecodedRows;
use super::{CHUNK_WIDTH, S3TC_BLOCK_SIZE, S3tcImage};
use crate::image::row::split_range;
use crate::image::{ImagePlane, InitialContents, Rect};
use crate::sys::settings::has_fast_paths;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The budget for all decoded copies, in texels: 256 MiB.
const MAX_CACHED_TEXELS: usize = 64 << 20;
/// One filtered lookup in the blocks takes about as long as decoding this many texels in bulk.
const TEXELS_PER_LOOKUP: usize = 16;

static CACHED_TEXELS: AtomicUsize = AtomicUsize::new(0);

#[derive(Default)]
pub struct DecodeCache {
    /// The inner `None` records a failed allocation.
    decoded: OnceLock<Option<(ImagePlane, BudgetReservation)>>,
    uncached_lookup_count: AtomicUsize,
}

struct BudgetReservation(usize);

impl BudgetReservation {
    fn new(texel_count: usize) -> Option<Self> {
        let add = |cached: usize| Some(cached + texel_count).filter(|&total| total <= MAX_CACHED_TEXELS);
        CACHED_TEXELS.try_update(Relaxed, Relaxed, add).ok().map(|_| Self(texel_count))
    }
}

impl Drop for BudgetReservation {
    fn drop(&mut self) {
        CACHED_TEXELS.fetch_sub(self.0, Relaxed);
    }
}

impl S3tcImage {
    /// Returns the decoded copy for `lookup_count` more lookups, or `None` if they must decode the blocks.
    #[inline]
    pub fn get_decoded_plane(&self, lookup_count: usize) -> Option<&ImagePlane> {
        self.cache.decoded.get().or_else(|| self.count_uncached_lookups(lookup_count))?.as_ref().map(|(plane, _)| plane)
    }

    #[cold]
    fn count_uncached_lookups(&self, lookup_count: usize) -> Option<&Option<(ImagePlane, BudgetReservation)>> {
        let [width, height, layers] = self.size;
        let texel_count = width * height * layers;
        let total = self.cache.uncached_lookup_count.fetch_add(lookup_count, Relaxed).saturating_add(lookup_count);
        if total < texel_count / TEXELS_PER_LOOKUP || !has_fast_paths() {
            return None;
        }
        let reservation = BudgetReservation::new(texel_count)?;
        Some(self.cache.decoded.get_or_init(|| {
            let mut plane = ImagePlane::new_texture(self.size, InitialContents::Overwritten, 0).ok()?;
            (0..layers).for_each(|layer| self.decode_region(Rect::of_size(width, height), layer, &mut plane));
            Some((plane, reservation))
        }))
    }

    pub(in crate::image) fn discard_cache(&mut self) {
        self.cache = DecodeCache::default();
    }

    /// Decodes the modified blocks of `region` into the decoded copy, if there is one.
    pub(super) fn update_cache(&mut self, region: Rect, layer: usize) {
        if let Some((mut plane, reservation)) = self.cache.decoded.take().flatten() {
            let [x1, y1] = [region.x1, region.y1].map(|end| (end as usize).next_multiple_of(S3TC_BLOCK_SIZE) as i32);
            self.decode_region(Rect { x1, y1, ..region }.intersect(plane.bounds()), layer, &mut plane);
            self.cache.decoded = Some((plane, reservation)).into();
        }
    }

    fn decode_region(&self, region: Rect, layer: usize, plane: &mut ImagePlane) {
        let (mut rows, x) = (DecodedRows::default(), region.x0 as usize);
        for mut band in plane.bands_mut(region) {
            for band_rows in split_range(0..band.height(), S3TC_BLOCK_SIZE) {
                for columns in split_range(0..region.width(), CHUNK_WIDTH) {
                    self.decode_chunk(x + columns.start..x + columns.end, band.y + band_rows.start, layer, &mut rows);
                    for (y, row) in band_rows.clone().zip(&rows) {
                        band.row_mut(layer, y)[columns.clone()].copy_from_slice(&row.as_flattened()[..columns.len()]);
                    }
                }
            }
        }
        plane.update_wrap_padding(region, layer);
    }
}
