//! The values of the GL state that shaders read (GLSL section 7.5, and tables X.3 of ARB_vertex_program).

use crate::context::Context;
use crate::geometry::input::{MaterialProperty, Side};
use crate::geometry::state::Light;
use crate::shader::interface::ShaderStage;
use crate::shader::state::{LightingProperty, StateBinding, StateMatrix, StateVector};
use glam::{Mat3, Mat4, Vec3, Vec4};
use std::sync::Arc;

/// Evaluates consecutive vectors. They are mostly rows of one matrix, which is computed once.
struct StateEvaluator<'a> {
    gl: &'a Context,
    env_parameters: &'a [Vec4],
    local_parameters: &'a [Vec4],
    last_matrix: Option<((StateMatrix, bool), Mat4)>,
    normal_matrix: Option<Mat3>,
}

fn get_light_property(light: &Light, property: LightingProperty) -> Vec4 {
    match property {
        LightingProperty::Ambient => light.ambient,
        LightingProperty::Diffuse => light.diffuse,
        LightingProperty::Specular => light.specular,
        LightingProperty::Position => light.position,
        LightingProperty::Attenuation => Vec3::from_array(light.attenuation).extend(light.spot_exponent),
        LightingProperty::SpotDirection => {
            light.spot_direction.extend(libm::cos(f64::from(light.spot_cutoff).to_radians()) as f32)
        }
        LightingProperty::SpotCutoff => Vec4::splat(light.spot_cutoff),
        LightingProperty::HalfVector => {
            (light.position.truncate().normalize_or_zero() + Vec3::Z).normalize_or_zero().extend(1.0)
        }
        LightingProperty::Emission | LightingProperty::Shininess => Vec4::ZERO,
    }
}

impl StateEvaluator<'_> {
    /// Returns a state matrix. The inverse of a singular matrix is the identity.
    fn get_matrix(&mut self, matrix: StateMatrix, is_inverse: bool) -> Mat4 {
        if let Some((_, value)) = self.last_matrix.filter(|(key, _)| *key == (matrix, is_inverse)) {
            return value;
        }
        let matrices = &self.gl.matrices;
        let value = match matrix {
            StateMatrix::Modelview => *matrices.modelview(),
            StateMatrix::Projection => matrices.projection(),
            StateMatrix::ModelviewProjection => matrices.projection() * *matrices.modelview(),
            StateMatrix::Texture(unit) => matrices.texture(unit.into()),
            StateMatrix::Program(index) => matrices.program(index.into()),
        };
        let value = if is_inverse { value.as_dmat4().try_inverse().unwrap_or_default().as_mat4() } else { value };
        self.last_matrix.insert(((matrix, is_inverse), value)).1
    }

    fn get_normal_matrix(&mut self) -> Mat3 {
        let modelview = Mat3::from_mat4(*self.gl.matrices.modelview());
        *self
            .normal_matrix
            .get_or_insert_with(|| modelview.as_dmat3().try_inverse().unwrap_or_default().transpose().as_mat3())
    }

    fn get_material(&self, is_back: bool, property: LightingProperty) -> Vec4 {
        let property = match property {
            LightingProperty::Ambient => MaterialProperty::Ambient,
            LightingProperty::Diffuse => MaterialProperty::Diffuse,
            LightingProperty::Specular => MaterialProperty::Specular,
            LightingProperty::Emission => MaterialProperty::Emission,
            _ => MaterialProperty::Shininess,
        };
        self.gl.get_material_value(if is_back { Side::Back } else { Side::Front }, property)
    }

    fn evaluate_vector(&mut self, vector: StateVector) -> Vec4 {
        use StateVector::*;
        let (gl, state) = (self.gl, &self.gl.state);
        let get_light = |light: u8, property| get_light_property(&state.lighting.lights[usize::from(light)], property);
        match vector {
            MatrixRow { matrix, is_inverse, is_transposed, row } => {
                let matrix = self.get_matrix(matrix, is_inverse);
                if is_transposed { matrix.col(row.into()) } else { matrix.row(row.into()) }
            }
            NormalMatrixColumn(column) => self.get_normal_matrix().col(column.into()).extend(0.0),
            NormalScale => Vec4::splat(self.get_normal_matrix().z_axis.length_recip()),
            Material { is_back, property } => self.get_material(is_back, property),
            Light { light, property } => get_light(light, property),
            LightProduct { light, is_back, property } => {
                self.get_material(is_back, property) * get_light(light, property).with_w(1.0)
            }
            LightModelAmbient => state.lighting.scene_ambient(),
            SceneColor { is_back } => {
                let [emission, ambient, diffuse] =
                    [LightingProperty::Emission, LightingProperty::Ambient, LightingProperty::Diffuse]
                        .map(|property| self.get_material(is_back, property));
                (emission + ambient * state.lighting.scene_ambient()).with_w(diffuse.w)
            }
            TexGenPlane { unit, is_eye, coordinate } => state.tex_gen.get_plane(unit.into(), coordinate.into(), is_eye),
            TexEnvColor(unit) => state.texture.get_environment_color(unit.into()),
            FogColor => state.fog.color,
            FogParameters => {
                let range = state.fog.end - state.fog.start;
                Vec4::new(state.fog.density, state.fog.start, state.fog.end, range.recip())
            }
            ClipPlane(plane) => state.transform.clip_planes[usize::from(plane)].as_vec4(),
            PointSize => {
                let point = gl.lower_points();
                Vec4::new(point.size, point.min_size, point.max_size, point.fade_threshold)
            }
            PointAttenuation => Vec3::from_array(gl.lower_points().attenuation).extend(1.0),
            DepthRange => {
                let [near, far] = state.viewport.depth_range;
                Vec4::new(near as f32, far as f32, (far - near) as f32, 1.0)
            }
            Environment(index) => self.env_parameters.get(usize::from(index)).copied().unwrap_or_default(),
            Local(index) => self.local_parameters.get(usize::from(index)).copied().unwrap_or_default(),
        }
    }
}

impl Context {
    /// Updates the `bindings` in the uniform storage `words`. The `Arc` is preserved if no value has changed.
    pub(super) fn update_state_words(
        &self,
        stage: ShaderStage,
        bindings: &[StateBinding],
        local_parameters: &[Vec4],
        words: &mut Arc<Vec<u32>>,
    ) {
        let env_parameters = &self.shaders.assembly.env_parameters[stage as usize];
        let mut evaluator =
            StateEvaluator { gl: self, env_parameters, local_parameters, last_matrix: None, normal_matrix: None };
        for binding in bindings {
            let bits = evaluator.evaluate_vector(binding.vector).to_array().map(f32::to_bits);
            let bits = &bits[binding.components.clone()];
            if words[binding.word..].iter().zip(bits).any(|(word, new)| word != new) {
                Arc::make_mut(words)[binding.word..][..bits.len()].copy_from_slice(bits);
            }
        }
    }
}
