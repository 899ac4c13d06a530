//! Line and triangle clipping (section 2.12). Clipping is rare, so it runs per primitive, in double precision.

use super::derived_state::DerivedVertexState;
use super::project::{ClipTransform, GUARD, NEAR, SIDES, USER};
use super::state::MAX_CLIP_PLANES;
use crate::simd::prelude::iter_set_bits;
use arrayvec::ArrayVec;
use glam::{DVec3, DVec4, Vec4};

/// Each plane can add one vertex, and rounding errors a few more.
pub const MAX_CLIPPED_VERTICES: usize = 2 * (3 + 6 + MAX_CLIP_PLANES);

#[derive(Clone, Copy)]
pub struct ClipVertex {
    object: DVec4,
    clip: DVec4,
    /// Barycentric coordinates in the unclipped primitive.
    pub weights: DVec3,
    /// The index in the unclipped primitive, unless clipping created this vertex.
    pub original: Option<usize>,
    /// The edge flag: the edge to the next vertex is a boundary edge.
    pub starts_boundary: bool,
}

impl ClipVertex {
    pub fn new([object, clip]: [Vec4; 2], vertex_index: usize, starts_boundary: bool) -> Self {
        Self {
            object: object.as_dvec4(),
            clip: clip.as_dvec4(),
            weights: DVec3::AXES[vertex_index],
            original: Some(vertex_index),
            starts_boundary,
        }
    }

    /// Window x, y and z, and 1/w. Returns `None` if w is not positive or a coordinate is not finite.
    pub fn to_window(self, derived: &DerivedVertexState) -> Option<Vec4> {
        let limit = derived.guard_band.extend(f32::MAX).as_dvec3();
        let device = self.clip.truncate() / self.clip.w;
        let window = device.min(limit).max(-limit) * derived.scale.as_dvec3() + derived.offset.as_dvec3();
        let position = window.extend(1.0 / self.clip.w).as_vec4();
        (position.w > 0.0 && position.is_finite() && device.is_finite()).then_some(position)
    }
}

#[derive(Clone, Copy)]
enum ClipPlane {
    /// A plane in clip coordinates, and the index of the axis that it limits.
    Clip(DVec4, usize),
    Object(DVec4),
}

impl ClipPlane {
    fn get_distance(self, vertex: &ClipVertex) -> f64 {
        match self {
            Self::Clip(plane, _) => plane.dot(vertex.clip),
            Self::Object(plane) => plane.dot(vertex.object),
        }
    }

    fn is_inside(self, projection: &ClipTransform, vertex: &ClipVertex) -> bool {
        let tolerance =
            if let Self::Clip(_, axis) = self { projection.get_tolerance(axis, vertex.clip.w) } else { 0.0 };
        self.get_distance(vertex) >= -tolerance
    }

    /// Always interpolates from `inside` to `outside`, so that triangles that share the edge get the same vertex.
    fn intersect_edge(self, inside: &ClipVertex, outside: &ClipVertex, starts_boundary: bool) -> ClipVertex {
        let inside_distance = self.get_distance(inside).max(0.0);
        let fraction = inside_distance / (inside_distance - self.get_distance(outside));
        ClipVertex {
            object: inside.object.lerp(outside.object, fraction),
            clip: inside.clip.lerp(outside.clip, fraction),
            weights: inside.weights.lerp(outside.weights, fraction),
            original: None,
            starts_boundary,
        }
    }
}

/// The planes to clip against for vertices with `outcodes`, with the side planes at ±`extent`.
fn iter_clip_planes(projection: &ClipTransform, outcodes: u32, extent: glam::Vec2) -> impl Iterator<Item = ClipPlane> {
    // A vertex that the near plane creates can be outside any side plane.
    let plane_mask = outcodes & !GUARD | SIDES;
    iter_set_bits(plane_mask.into()).map(move |bit| {
        let (axis, sign) = (bit / 2, if bit % 2 == 0 { 1.0 } else { -1.0 });
        match 1 << bit {
            ..NEAR => ClipPlane::Clip(DVec4::AXES[axis] * sign + DVec4::W * f64::from(extent[axis]), axis),
            NEAR if projection.is_depth_zero_to_one => ClipPlane::Clip(DVec4::Z, 2),
            NEAR..USER => ClipPlane::Clip(DVec4::Z * sign + DVec4::W, 2),
            _ => ClipPlane::Object(projection.user_planes[bit - USER.ilog2() as usize].as_dvec4()),
        }
    })
}

pub fn clip_segment(projection: &ClipTransform, outcodes: u32, mut ends: [ClipVertex; 2]) -> Option<[ClipVertex; 2]> {
    for plane in iter_clip_planes(projection, outcodes, glam::Vec2::ONE) {
        match ends.each_ref().map(|end| plane.is_inside(projection, end)) {
            [true, true] => {}
            [true, false] => ends[1] = plane.intersect_edge(&ends[0], &ends[1], true),
            [false, true] => ends[0] = plane.intersect_edge(&ends[1], &ends[0], true),
            [false, false] => return None,
        }
    }
    Some(ends)
}

pub fn clip_triangle(
    projection: &ClipTransform,
    outcodes: u32,
    extent: glam::Vec2,
    corners: [ClipVertex; 3],
) -> ArrayVec<ClipVertex, MAX_CLIPPED_VERTICES> {
    let mut polygon = ArrayVec::from_iter(corners);
    for plane in iter_clip_planes(projection, outcodes, extent) {
        let is_inside = |vertex: &ClipVertex| plane.is_inside(projection, vertex);
        if polygon.iter().all(is_inside) {
            continue;
        }
        let input = polygon.take();
        let corners = input.iter().zip(input.iter().cycle().skip(1)).flat_map(|(this, next)| {
            match (is_inside(this), is_inside(next)) {
                (true, true) => [Some(*this), None],
                // An edge that clipping adds is a boundary edge (section 2.12).
                (true, false) => [Some(*this), Some(plane.intersect_edge(this, next, true))],
                (false, true) => [Some(plane.intersect_edge(next, this, this.starts_boundary)), None],
                (false, false) => [None, None],
            }
        });
        polygon.extend(corners.flatten().take(MAX_CLIPPED_VERTICES));
    }
    polygon
}
