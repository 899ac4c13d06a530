//! Texture coordinate generation and the texture matrix (sections 2.11.2 and 2.11.4).

use super::state::{TexCoordTransform, TexGen};
use crate::simd::prelude::*;

impl TexGen {
    pub(super) fn uses_normal(self) -> bool {
        matches!(self, Self::SphereMap | Self::ReflectionMap | Self::NormalMap)
    }

    pub(super) fn uses_eye(self) -> bool {
        self != Self::NormalMap
    }
}

/// The inputs of texture coordinate generation. The normal is in eye coordinates.
pub struct TexGenInputs<S: Simd> {
    pub object: Vector4<S>,
    pub eye: Vector4<S>,
    pub normal: Vector3<S>,
}

#[simd]
pub fn transform_tex_coords<S: Simd>(
    simd: S,
    transform: &TexCoordTransform,
    vertex: &TexGenInputs<S>,
    mut coordinates: Vector4<S>,
) -> Vector4<S> {
    let (mut reflection, mut sphere_scale) = (vertex.normal, F32s::splat(simd, 0.0));
    if transform.generate.iter().any(|mode| matches!(mode, Some(TexGen::SphereMap | TexGen::ReflectionMap))) {
        let incoming = vertex.eye.xyz().normalize();
        reflection = incoming - vertex.normal * (vertex.normal.dot(incoming) * 2.0);
        let halfway = reflection + Vector3::splat(simd, glam::Vec3::Z);
        sphere_scale = 0.5 / max_f32(halfway.dot(halfway), f32::MIN_POSITIVE).sqrt();
    }
    let (reflection, normal) = (reflection.extend(sphere_scale), vertex.normal.extend(sphere_scale));
    for (i, coordinate) in coordinates.0.iter_mut().enumerate() {
        *coordinate = match transform.generate[i] {
            None => continue,
            Some(TexGen::ObjectLinear(plane)) => vertex.object.dot(plane),
            Some(TexGen::EyeLinear(plane)) => vertex.eye.dot(plane),
            Some(TexGen::SphereMap) => reflection.0[i] * sphere_scale + 0.5,
            Some(TexGen::ReflectionMap) => reflection.0[i],
            Some(TexGen::NormalMap) => normal.0[i],
        };
    }
    match &transform.matrix {
        Some(matrix) => coordinates.transform(matrix),
        None => coordinates,
    }
}
