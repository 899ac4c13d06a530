//! The lighting equation (sections 2.14.1 and 2.14.5).
//!
//! Light contributions are summed first and multiplied by the material last. A material is therefore an ordinary
//! attribute, and changing it between draws or vertices needs no new derived state.

use super::fetch::VertexFetcher;
use super::input::{Attribute, MaterialProperty, Side};
use super::state::{Light, Lighting, MAX_LIGHTS};
use crate::simd::prelude::*;
use arrayvec::ArrayVec;
use glam::{Vec3, Vec4};

pub struct DerivedLighting {
    lights: ArrayVec<LightSource, MAX_LIGHTS>,
    scene_ambient: Vec3,
    local_viewer: bool,
    pub two_sided: bool,
    separate_specular: bool,
    color_index: bool,
    /// For each material property, the source attribute of the front and of the back face.
    materials: [[Attribute; 2]; 5],
}

struct LightSource {
    ambient: Vec3,
    diffuse: Vec3,
    specular: Vec3,
    /// The position of a positional light, or the unit direction towards a directional one.
    position: Vec3,
    is_local: bool,
    attenuation: Option<[f32; 3]>,
    spot: Option<Spotlight>,
}

struct Spotlight {
    /// The negated, normalized spot direction.
    reversed_direction: Vec3,
    exponent: f32,
    cutoff_cosine: f32,
}

impl LightSource {
    fn new(light: &Light) -> Self {
        let is_local = light.position.w != 0.0;
        let position = light.position.truncate();
        Self {
            ambient: light.ambient.truncate(),
            diffuse: light.diffuse.truncate(),
            specular: light.specular.truncate(),
            position: if is_local { position / light.position.w } else { position.normalize_or_zero() },
            is_local,
            attenuation: (is_local && light.attenuation != [1.0, 0.0, 0.0]).then_some(light.attenuation),
            spot: (light.spot_cutoff != 180.0).then(|| Spotlight {
                reversed_direction: -light.spot_direction.normalize_or_zero(),
                exponent: light.spot_exponent,
                cutoff_cosine: libm::cosf(light.spot_cutoff.to_radians()),
            }),
        }
    }
}

/// Sixteen vertices, in eye coordinates.
pub struct LightingInputs<S: Simd> {
    pub vertices: U32s<S>,
    pub is_back: bool,
    pub position: Vector3<S>,
    pub normal: Vector3<S>,
}

impl DerivedLighting {
    pub fn new(lighting: &Lighting, color_index: bool) -> Self {
        Self {
            lights: lighting.lights.iter().map(LightSource::new).collect(),
            scene_ambient: lighting.scene_ambient.truncate(),
            local_viewer: lighting.local_viewer,
            two_sided: lighting.two_sided,
            separate_specular: lighting.separate_specular,
            color_index,
            materials: Self::get_material_attributes(lighting, color_index),
        }
    }

    /// The source attribute of each material property and face. In color-index mode, the indices replace the colors.
    pub fn get_material_attributes(lighting: &Lighting, color_index: bool) -> [[Attribute; 2]; 5] {
        use MaterialProperty::*;
        let sides = [Side::Front, if lighting.two_sided { Side::Back } else { Side::Front }];
        [Ambient, Diffuse, Specular, Emission, Shininess].map(|property| {
            let property = if color_index && property != Shininess { ColorIndexes } else { property };
            let attributes = sides.map(|side| Attribute::material(side, property));
            attributes
                .map(|attribute| if lighting.color_material.contains(attribute) { Attribute::COLOR } else { attribute })
        })
    }

    pub fn needs_position(&self) -> bool {
        self.local_viewer || self.lights.iter().any(|light| light.is_local)
    }

    #[inline(always)]
    fn fetch_material<S: Simd>(
        &self,
        property: MaterialProperty,
        fetcher: &VertexFetcher,
        inputs: &LightingInputs<S>,
    ) -> Vector4<S> {
        fetcher.fetch_lanes(self.materials[property as usize][usize::from(inputs.is_back)], inputs.vertices)
    }

    /// The primary and the secondary color, unclamped.
    #[inline(always)]
    pub fn compute_vertex_lighting<S: Simd>(
        &self,
        fetcher: &VertexFetcher,
        inputs: &LightingInputs<S>,
    ) -> [Vector4<S>; 2] {
        let simd = inputs.vertices.simd;
        let (zero, one) = (F32s::splat(simd, 0.0), F32s::splat(simd, 1.0));
        let normal = if inputs.is_back { inputs.normal * -one } else { inputs.normal };
        let is_black =
            |attribute| fetcher.get_constant(attribute).is_some_and(|color: Vec4| color.truncate() == Vec3::ZERO);
        let has_specular = !is_black(self.materials[MaterialProperty::Specular as usize][usize::from(inputs.is_back)]);
        let shininess =
            if has_specular { self.fetch_material(MaterialProperty::Shininess, fetcher, inputs).0[0] } else { zero };
        let black = Vector3::splat(simd, Vec3::ZERO);
        let to_viewer =
            if self.local_viewer { black - inputs.position.normalize() } else { Vector3::splat(simd, Vec3::Z) };

        let (mut ambient, mut diffuse, mut specular) = (Vector3::splat(simd, self.scene_ambient), black, black);
        for light in &self.lights {
            let (mut to_light, mut attenuation_factor) = (Vector3::splat(simd, light.position), one);
            if light.is_local {
                let light_vector = to_light - inputs.position;
                let square = max_f32(light_vector.dot(light_vector), f32::MIN_POSITIVE);
                let distance = square.sqrt();
                to_light = light_vector * (1.0 / distance);
                if let Some([constant, linear, quadratic]) = light.attenuation {
                    attenuation_factor = 1.0 / max_f32(distance * linear + square * quadratic + constant, 1e-30);
                }
            }
            if let Some(spot) = &light.spot {
                let cosine = to_light.dot(Vector3::splat(simd, spot.reversed_direction));
                attenuation_factor = cosine
                    .simd_ge(spot.cutoff_cosine)
                    .select(attenuation_factor * compute_power(cosine, F32s::splat(simd, spot.exponent)), zero);
            }
            let n_dot_l = normal.dot(to_light);
            let is_lit = n_dot_l.simd_gt(0.0);
            ambient = ambient + Vector3::splat(simd, light.ambient) * attenuation_factor;
            diffuse = diffuse + Vector3::splat(simd, light.diffuse) * is_lit.select(n_dot_l * attenuation_factor, zero);
            if has_specular && light.specular != Vec3::ZERO && is_lit.any_true() {
                let specular_factor = compute_power(normal.dot((to_light + to_viewer).normalize()), shininess);
                specular = specular
                    + Vector3::splat(simd, light.specular) * is_lit.select(specular_factor * attenuation_factor, zero);
            }
        }

        let diffuse_material = self.fetch_material(MaterialProperty::Diffuse, fetcher, inputs);
        if self.color_index {
            return [compute_lit_index(diffuse_material.xyz(), diffuse, specular); 2];
        }
        let color = self.fetch_material(MaterialProperty::Emission, fetcher, inputs).xyz()
            + ambient * self.fetch_material(MaterialProperty::Ambient, fetcher, inputs).xyz()
            + diffuse * diffuse_material.xyz();
        let specular = specular * self.fetch_material(MaterialProperty::Specular, fetcher, inputs).xyz();
        let (primary, secondary) = if self.separate_specular { (color, specular) } else { (color + specular, black) };
        [primary.extend(diffuse_material.w()), secondary.extend(one)]
    }
}

/// The color index of section 2.14.5, in every component, from the material's `indexes` and the summed light.
#[inline(always)]
fn compute_lit_index<S: Simd>(indexes: Vector3<S>, diffuse: Vector3<S>, specular: Vector3<S>) -> Vector4<S> {
    let Vector3 { x: ambient_index, y: diffuse_index, z: specular_index } = indexes;
    let intensity = Vector3::splat(ambient_index.simd, Vec3::new(0.30, 0.59, 0.11));
    let (diffuse, specular) = (diffuse.dot(intensity), specular.dot(intensity).min_precise(1.0));
    let index = ambient_index
        + diffuse * (1.0 - specular) * (diffuse_index - ambient_index)
        + specular * (specular_index - ambient_index);
    Vector4([index.min_precise(specular_index); 4])
}
