//! Derives the state of the rasterizer and the fragment stages from the state that a draw has captured.

use crate::fragment::state::FragmentState;
use crate::fragment::{DerivedFragmentState, InterpolationState};
use crate::geometry::state::{GeometryState, MAX_WIDTH, MIN_WIDTH, PolygonMode};
use crate::raster::{LineState, PointRasterState, RasterState};
use std::sync::Arc;

pub fn derive_raster_state(geometry: &GeometryState, fragment: &Arc<FragmentState>) -> RasterState {
    let (GeometryState { point, line, polygon, .. }, is_multisampled) = (geometry, fragment.multisample.is_some());
    let size = point.size.min(point.max_size).max(point.min_size).min(MAX_WIDTH);
    let size_varies = match &geometry.shader {
        Some(shader) => shader.has_point_size,
        None => point.attenuation != [1.0, 0.0, 0.0] || is_multisampled && size < point.fade_threshold,
    };
    let modulation = geometry.shader.as_ref().and_then(|_| fragment.find_modulation(geometry.flat_shading));
    let layout = fragment.create_vertex_layout(size_varies, modulation.as_ref());
    let depth_range = if geometry.depth_clamp { geometry.depth_range } else { [0.0, 1.0] };
    let interpolation = InterpolationState {
        layout,
        flat_shading: geometry.flat_shading,
        has_clamped_colors: geometry.clamps_color,
        depth_range,
        modulation,
    };
    // Multisampling overrides antialiasing (section 3.2.1).
    RasterState {
        fragment: DerivedFragmentState::new(fragment.clone(), interpolation, None),
        polygon_bounds: fragment.bounds.intersect(geometry.viewport),
        polygon_offset: polygon.offset_enabled[PolygonMode::Fill as usize].then_some(polygon.offset),
        smooth_polygons: polygon.smooth && !is_multisampled,
        line: LineState {
            width: line.width.clamp(MIN_WIDTH, MAX_WIDTH),
            smooth: line.smooth && !is_multisampled,
            ..*line
        },
        point: PointRasterState {
            size: (!size_varies).then_some(size.max(MIN_WIDTH)),
            smooth: point.smooth && !is_multisampled,
            sprite: point.sprite,
            is_origin_lower_left: point.is_origin_lower_left,
        },
        bitmap: None,
    }
}
