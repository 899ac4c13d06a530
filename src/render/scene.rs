//! Executes a scene, and decides whether its depth is stored immediately or on demand.
//!
//! A scene that begins by clearing all the depth and stencil bits that it writes can recompute them at any time. Most
//! programs clear a window's depth before they read it, and the store takes up to a fifth of a simple frame. A shadow
//! map is often read at only a few texels, in which case the scene is never rasterized.

use super::batch_pool::BatchPool;
use super::command_batch::{CommandBatch, collect_bins};
use super::deferred_scene::DeferredScene;
use super::target::RenderTarget;
use crate::image::ImagePlane;
use crate::raster::Bins;
use std::any::Any;
use std::sync::Arc;

/// Keeping more states than this takes longer than storing the depth.
const MAX_STATE_COUNT: usize = 256;
/// The maximum size of a scene that is not rasterized, as a multiple of the size of its plane.
const MAX_SIZE_RATIO: usize = 4;

/// Draws `batches` into `target`, and returns the batches that are no longer needed to `pool`.
pub fn execute_scene(mut target: RenderTarget, batches: Vec<CommandBatch>, pool: &mut BatchPool, may_defer: bool) {
    let bins = collect_bins(&batches);
    let [depth_access, stencil_access] =
        [0, 1].map(|plane| bins.iter().filter_map(|bins| bins.get_plane_access(plane)).reduce(|all, mask| all | mask));
    if depth_access.or(stencil_access).is_none() && !target.colors.is_empty() {
        (target.depth_stencil, target.stencil) = (None, None);
    }
    let needs_rasterization = target.has_preserved_source() || bins.iter().any(|bins| bins.has_color_or_query());
    let written_mask = depth_access.unwrap_or(0);
    let is_deferred = target.get_depth_plane().is_some_and(|plane| {
        let cleared_mask = bins.first().map_or(0, |first| first.get_leading_clear_mask(0, plane.bounds()));
        let previous = plane
            .end_deferral(cleared_mask)
            .and_then(|contents| (contents as Arc<dyn Any + Send + Sync>).downcast().ok());
        pool.recycle_batches(previous.and_then(Arc::into_inner).map(DeferredScene::into_batches).unwrap_or_default());
        let is_repeatable = written_mask != 0 && written_mask & !cleared_mask == 0 && stencil_access.is_none();
        plane.permit_deferral() && may_defer && is_repeatable && should_defer_scene(&bins, plane, needs_rasterization)
    });
    if needs_rasterization || !is_deferred {
        target.rasterize_bins(&bins, !is_deferred);
    }
    match target.get_depth_plane().filter(|_| is_deferred) {
        Some(plane) => plane.defer_contents(Arc::new(DeferredScene::new(batches, written_mask))),
        None => pool.recycle_batches(batches),
    }
}

fn should_defer_scene(bins: &[&Bins], plane: &ImagePlane, needs_rasterization: bool) -> bool {
    let states = || bins.iter().flat_map(|bins| &bins.draw_states).map(|state| &state.fragment);
    let (scene_bytes, plane_bytes) =
        (bins.iter().map(|bins| bins.used_bytes()).sum::<usize>(), size_of_val(plane.memory()));
    let is_small = if needs_rasterization {
        // Large bins would displace more from the cache than the plane does.
        scene_bytes < plane_bytes && states().count() <= MAX_STATE_COUNT
    } else {
        scene_bytes < MAX_SIZE_RATIO * plane_bytes
    };
    // Deferred scenes that depend on each other could form a chain of any length.
    let mut textures = states().filter(|state| state.late_depth_test).flat_map(|state| state.iter_textures());
    is_small && !textures.any(|unit| unit.sampler.has_deferred_contents())
}
