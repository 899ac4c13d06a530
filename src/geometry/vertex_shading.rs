//! Computes the colors, fog distance, point size and texture coordinates of the vertices that survive culling.

use super::cull::{Culler, UsedVertices};
use super::derived_state::DerivedVertexState;
use super::input::Attribute;
use super::lighting::LightingInputs;
use super::state::{MAX_WIDTH, MIN_WIDTH, NormalScaling};
use super::texgen;
use super::texgen::TexGenInputs;
use crate::fragment::VertexLayout;
use crate::image::texel;
use crate::raster::Arena;
use crate::simd::prelude::*;
use glam::{Mat3A, Mat4, Vec3, Vec4};

/// Appends the batch's vertices to `out`. Only the `used` groups are computed.
#[simd]
pub fn shade_vertices<S: Simd>(simd: S, culler: &Culler, modelview: &Mat4, used: &UsedVertices, out: &mut Arena<Vec4>) {
    let Culler { derived, fetcher, projected, .. } = *culler;
    let (layout, stride) = (derived.layout, usize::from(derived.layout.len));
    let Some(last_group) = used.groups.iter().rposition(|&is_used| is_used) else { return };
    let out = out.grow((last_group + 1) * LANES * stride);
    let normal_matrix = if derived.needs_normal {
        compute_normal_matrix(modelview, derived.state.normal_scaling)
    } else {
        Mat3A::IDENTITY
    };

    for (group, out) in out.chunks_exact_mut(LANES * stride).enumerate().filter(|&(group, _)| used.groups[group]) {
        let is_back = group >= used.groups_per_side;
        let first = (group - usize::from(is_back) * used.groups_per_side) * LANES;
        for (lane, &position) in projected.positions[first..][..LANES].iter().enumerate() {
            out[lane * stride + VertexLayout::POSITION] = position;
        }
        if derived.is_position_only {
            continue;
        }
        let vertices = (lane_indices(simd) + first as u32).min(fetcher.batch.vertex_count - 1);
        let origin = Vector4::splat(simd, Vec4::W);
        let mut vertex = TexGenInputs { object: origin, eye: origin, normal: Vector3::splat(simd, Vec3::Z) };
        if derived.needs_eye {
            vertex.object = fetcher.fetch_lanes(Attribute::POSITION, vertices);
            vertex.eye = vertex.object.transform(modelview);
        }
        if derived.needs_normal {
            vertex.normal = fetcher.fetch_lanes(Attribute::NORMAL, vertices).xyz().transform(&normal_matrix);
            if derived.state.normal_scaling == NormalScaling::Normalize {
                vertex.normal = vertex.normal.normalize();
            }
        }
        let mut position = vertex.eye.xyz();
        if vertex.eye.w().simd_ne(1.0).any_true() {
            position = position * (1.0 / vertex.eye.w());
        }

        let [mut primary, mut secondary] = match &derived.lights {
            Some(lights) => lights.compute_vertex_lighting(
                fetcher,
                &LightingInputs { vertices, is_back, position, normal: vertex.normal },
            ),
            None if layout.secondary_color.is_none() => {
                [fetcher.fetch_lanes(derived.state.color_attribute(), vertices), origin]
            }
            None => [
                fetcher.fetch_lanes(derived.state.color_attribute(), vertices),
                fetcher.fetch_lanes(Attribute::SECONDARY_COLOR, vertices),
            ],
        };
        if derived.state.clamps_color && !derived.state.color_index {
            (primary, secondary) = (primary.saturate(), secondary.saturate());
        }
        if derived.state.color_index {
            store_color_indices(primary.0[0].into(), &mut out[VertexLayout::COLOR..], stride);
        } else {
            primary.scatter(&mut out[VertexLayout::COLOR..], stride);
        }
        if let Some(field) = layout.secondary_color {
            secondary.scatter(&mut out[field.into()..], stride);
        }
        if let Some(field) = layout.scalars {
            // Section 3.10 allows the eye-space depth as the fog distance, and programs expect the same for point
            // sizes. Fog interpolates the signed depth, as a primitive may pass behind the eye.
            let depth = -position.z;
            let fog = match derived.raster {
                _ if derived.state.fog_from_coordinate => fetcher.fetch_lanes(Attribute::FOG_COORD, vertices).0[0],
                Some(_) => depth,
                None => position.dot(position).sqrt(),
            };
            let [size, fade] =
                if derived.point_size_varies { compute_point_size(derived, depth.abs()) } else { [depth; 2] };
            Vector4([fog, size, fade, fade]).scatter(&mut out[field.into()..], stride);
        }
        for (field, &(unit, transform)) in (usize::from(layout.tex_coords)..).zip(&derived.units) {
            let mut coordinates = fetcher.fetch_lanes(Attribute::tex_coord(unit), vertices);
            if let Some(transform) = transform {
                coordinates = texgen::transform_tex_coords(simd, transform, &vertex, coordinates);
            }
            coordinates.scatter(&mut out[field..], stride);
        }
    }
}

#[cold]
fn store_color_indices(indices: [f32; LANES], out: &mut [Vec4], stride: usize) {
    for (color, index) in out.iter_mut().step_by(stride).zip(indices) {
        *color = texel::index_to_color(index).min(Vec4::ONE);
    }
}

/// Computes the normal matrix (section 2.11.3). A singular `modelview`, such as a planar shadow projection, gives the
/// identity.
#[inline(always)]
fn compute_normal_matrix(modelview: &Mat4, scaling: NormalScaling) -> Mat3A {
    let Mat3A { x_axis, y_axis, z_axis } = Mat3A::from_mat4(*modelview);
    let cofactors = Mat3A::from_cols(y_axis.cross(z_axis), z_axis.cross(x_axis), x_axis.cross(y_axis));
    let determinant = z_axis.dot(cofactors.z_axis);
    let divisor =
        if scaling == NormalScaling::Rescale { cofactors.z_axis.length().copysign(determinant) } else { determinant };
    if determinant.is_normal() { cofactors * divisor.recip() } else { Mat3A::IDENTITY }
}

/// Section 3.3. Returns the size, and the alpha factor of a multisampled point below the fade threshold.
#[inline(always)]
fn compute_point_size<S: Simd>(derived: &DerivedVertexState, distance: F32s<S>) -> [F32s<S>; 2] {
    let point = &derived.state.point;
    let [constant, linear, quadratic] = point.attenuation;
    let attenuated = point.size / ((distance * quadratic + linear) * distance + constant).sqrt();
    let size = clamp_f32(attenuated, point.min_size, point.max_size);
    let threshold =
        if derived.raster.is_some_and(|raster| raster.is_multisampled) { point.fade_threshold } else { 0.0 };
    let ratio = clamp_f32(size / threshold, 0.0, 1.0);
    [
        clamp_f32(size, threshold.max(MIN_WIDTH), MAX_WIDTH),
        if threshold > 0.0 { ratio * ratio } else { F32s::splat(distance.simd, 1.0) },
    ]
}
