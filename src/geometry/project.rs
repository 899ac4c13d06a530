//! The position transform from object to window coordinates (section 2.11), and clip outcodes.

use super::derived_state::DerivedVertexState;
use super::fetch::VertexFetcher;
use super::input::Attribute;
use super::state::MAX_CLIP_PLANES;
use crate::fragment::with_shader_scratch;
use crate::simd::prelude::*;
use arrayvec::ArrayVec;
use glam::{Mat4, Vec3, Vec4};

/// An outcode has a bit for each plane that the vertex is outside. These are the four side planes of the view volume.
pub const SIDES: u32 = 0b1111;
/// The near plane. The next bit is the far plane.
pub const NEAR: u32 = 1 << 4;
/// Any side of the guard band.
pub const GUARD: u32 = 1 << 6;
/// The first user clip plane.
pub const USER: u32 = 1 << 7;

/// The view volume includes its boundary (section 2.12), but rounding can move a vertex that lies on it this far
/// outside, relative to the terms of the transform.
const ROUNDING_ERROR: f32 = 4.0 * f32::EPSILON;
/// The limit of [`ClipTransform::margins`], in normalized device coordinates.
const MAX_MARGIN: f32 = 1.0 / 1024.0;

/// The transforms of one draw.
pub struct ClipTransform {
    pub to_clip: Mat4,
    /// For x, y and z, the rounding error of a parallel projection whose translation cancels the coordinate.
    margins: Vec3,
    pub is_depth_zero_to_one: bool,
    /// The user clip planes, in object coordinates or, with a vertex shader, in the space of its clip vertex.
    pub user_planes: ArrayVec<Vec4, MAX_CLIP_PLANES>,
}

impl ClipTransform {
    #[inline(always)]
    pub fn new(derived: &DerivedVertexState, modelview: &Mat4) -> Self {
        let mut user_planes = ArrayVec::new();
        for &plane in &derived.state.clip_planes {
            user_planes.push(if derived.shader.is_some() { plane } else { modelview.transpose() * plane });
        }
        let (projection, mut margins) = (&derived.state.projection, Vec3::ZERO);
        let to_clip = *projection * *modelview;
        if to_clip.row(3) == Vec4::W {
            let translation_terms = projection.abs() * modelview.w_axis.abs();
            margins = (translation_terms.truncate() * ROUNDING_ERROR).min(Vec3::splat(MAX_MARGIN));
        }
        Self { to_clip, margins, is_depth_zero_to_one: derived.state.clip_control.is_depth_zero_to_one, user_planes }
    }

    /// How far outside the view volume along `axis` a vertex with this `w` still counts as inside.
    pub fn get_tolerance(&self, axis: usize, w: f64) -> f64 {
        w.abs() * f64::from(2.0 * ROUNDING_ERROR) + f64::from(self.margins[axis])
    }

    /// Computes clip outcodes. The comparisons classify NaN as outside.
    #[inline(always)]
    pub fn compute_outcodes<S: Simd>(
        &self,
        derived: &DerivedVertexState,
        object: Vector4<S>,
        clip: Vector4<S>,
    ) -> U32s<S> {
        let [x, y, z, w] = clip.0;
        let max_w = w * (1.0 + ROUNDING_ERROR);
        let [max_x, max_y, max_z] = [max_w + self.margins.x, max_w + self.margins.y, max_w + self.margins.z];
        let in_guard_band = x.abs().simd_le(max_x * derived.guard_band.x)
            & y.abs().simd_le(max_y * derived.guard_band.y)
            & w.simd_gt(1e-30)
            & w.simd_lt(1e30);
        let mut codes = set_bit_unless(x.simd_ge(-max_x), 1)
            | set_bit_unless(x.simd_le(max_x), 2)
            | set_bit_unless(y.simd_ge(-max_y), 4)
            | set_bit_unless(y.simd_le(max_y), 8)
            | set_bit_unless(in_guard_band, GUARD);
        if !derived.state.depth_clamp {
            let min_z = if self.is_depth_zero_to_one { w - max_z } else { -max_z };
            codes |= set_bit_unless(z.simd_ge(min_z), NEAR) | set_bit_unless(z.simd_le(max_z), NEAR << 1);
        }
        for (i, &plane) in self.user_planes.iter().enumerate() {
            codes |= set_bit_unless(object.dot(plane).simd_ge(0.0), USER << i);
        }
        codes
    }
}

#[inline(always)]
fn set_bit_unless<S: Simd>(inside: Mask<S>, bit: u32) -> U32s<S> {
    !inside.to_vector().cast_unsigned() & bit
}

/// The transformed positions of a batch's vertices. The vectors never shrink, so they may be longer than the batch.
#[derive(Default)]
pub struct ProjectedVertices {
    /// Window x, y and z, and 1/w.
    pub positions: Vec<Vec4>,
    pub outcodes: Vec<u32>,
    /// With a vertex shader, the coordinates for the user clip planes and the clip coordinates, in turn.
    pub shaded_positions: Vec<Vec4>,
    /// The bitwise OR and the bitwise AND of all outcodes.
    pub any_outside: u32,
    pub all_outside: u32,
}

impl ProjectedVertices {
    #[simd]
    pub fn project_vertices<S: Simd>(
        &mut self,
        simd: S,
        derived: &DerivedVertexState,
        projection: &ClipTransform,
        fetcher: &VertexFetcher,
    ) {
        let count = fetcher.batch.vertex_count;
        let len = (count as usize).next_multiple_of(LANES);
        if self.positions.len() < len {
            self.positions.resize(len, Vec4::ZERO);
            self.outcodes.resize(len, 0);
        }
        let (mut any, mut all) = (U32s::splat(simd, 0), U32s::splat(simd, !0));
        let (positions, outcodes) = (self.positions[..len].as_chunks_mut().0, self.outcodes[..len].as_chunks_mut().0);
        let mut store_group = {
            #[inline(always)]
            |group: usize, object: Vector4<S>, clip: Vector4<S>| {
                let codes = projection.compute_outcodes(derived, object, clip);
                codes.store_array(&mut outcodes[group]);
                (any, all) = (any | codes, all & codes);
                let inverse_w = 1.0 / clip.w();
                let window =
                    clip.xyz() * inverse_w * Vector3::splat(simd, derived.scale) + Vector3::splat(simd, derived.offset);
                let positions: &mut [Vec4; LANES] = &mut positions[group];
                window.extend(inverse_w).scatter(positions, 1);
            }
        };
        if let Some(shader) = &derived.shader {
            let shaded = &mut self.shaded_positions;
            shaded.resize(shaded.len().max(2 * len), Vec4::ZERO);
            with_shader_scratch(
                #[inline(always)]
                |scratch| {
                    shader.compute_positions(
                        simd,
                        fetcher,
                        scratch,
                        #[inline(always)]
                        |group, clip_vertex, clip| {
                            if !projection.user_planes.is_empty() {
                                clip_vertex.scatter(&mut shaded[2 * group * LANES..], 2);
                            }
                            clip.scatter(&mut shaded[2 * group * LANES + 1..], 2);
                            store_group(group, clip_vertex, clip);
                        },
                    )
                },
            );
        } else {
            for group in 0..len / LANES {
                let object = fetcher
                    .fetch_lanes(Attribute::POSITION, (lane_indices(simd) + (group * LANES) as u32).min(count - 1));
                store_group(group, object, object.transform(&projection.to_clip));
            }
        }
        self.any_outside = any.iter().fold(0, |any, codes| any | codes);
        self.all_outside = all.iter().fold(!GUARD, |all, codes| all & codes);
    }
}
