//! The matrix stacks (section 2.11.2).

use super::Context;
use super::enums::*;
use super::error::{GlError, GlResult, ensure, gl_error};
use super::snapshot::DirtyFlags;
use super::value::StateValue;
use crate::fragment::state::MAX_TEXTURE_UNITS;
use crate::shader::limits::MAX_PROGRAM_MATRICES;
use glam::{DMat4, DVec3, DVec4, Mat4, Vec3, Vec4};

const MAX_STACK_DEPTH: usize = 64;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum MatrixMode {
    #[default]
    Modelview,
    Projection,
    Texture,
    /// One of the matrices of ARB_vertex_program.
    Program(u8),
}

impl MatrixMode {
    fn parse(mode: GLenum) -> GlResult<Self> {
        Ok(match (mode, get_enum_index(mode, GL_MATRIX0_ARB, MAX_PROGRAM_MATRICES)) {
            (GL_MODELVIEW, _) => Self::Modelview,
            (GL_PROJECTION, _) => Self::Projection,
            (GL_TEXTURE, _) => Self::Texture,
            (_, Some(index)) => Self::Program(index as u8),
            _ => return Err(GlError::invalid_enum("mode", mode, "a matrix mode")),
        })
    }
}

#[derive(Default)]
struct MatrixStack {
    top: Mat4,
    saved: Vec<Mat4>,
}

#[derive(Default)]
pub struct MatrixStacks {
    modelview: MatrixStack,
    projection: MatrixStack,
    /// The texture matrix stacks. The last one receives the commands for all units without texture coordinates.
    texture: [MatrixStack; MAX_TEXTURE_UNITS + 1],
    program: [MatrixStack; MAX_PROGRAM_MATRICES],
}

impl MatrixStacks {
    #[inline]
    pub fn modelview(&self) -> &Mat4 {
        &self.modelview.top
    }

    pub fn projection(&self) -> Mat4 {
        self.projection.top
    }

    pub fn texture(&self, unit: usize) -> Mat4 {
        self.texture[unit].top
    }

    pub fn program(&self, index: usize) -> Mat4 {
        self.program[index].top
    }

    /// Transforms `plane` from object to eye coordinates. Returns it unchanged if the modelview matrix is singular.
    pub fn transform_plane_to_eye(&self, plane: DVec4) -> DVec4 {
        self.modelview.top.as_dmat4().try_inverse().map_or(plane, |inverse| inverse.transpose() * plane)
    }
}

impl Context {
    pub fn set_matrix_mode(&mut self, mode: GLenum) -> GlResult {
        self.state.transform.matrix_mode = MatrixMode::parse(mode)?;
        Ok(())
    }

    #[inline]
    fn get_current_stack(&mut self) -> &mut MatrixStack {
        match self.state.transform.matrix_mode {
            MatrixMode::Modelview => &mut self.matrices.modelview,
            MatrixMode::Projection => &mut self.matrices.projection,
            MatrixMode::Texture => &mut self.matrices.texture[self.state.texture.active.min(MAX_TEXTURE_UNITS)],
            MatrixMode::Program(index) => &mut self.matrices.program[usize::from(index)],
        }
    }

    /// Marks the snapshot dirty, except for the modelview matrix, which is a per-draw parameter.
    #[inline(always)]
    fn get_current_matrix_mut(&mut self) -> &mut Mat4 {
        if self.state.transform.matrix_mode != MatrixMode::Modelview {
            self.dirty |= DirtyFlags::GEOMETRY;
        }
        &mut self.get_current_stack().top
    }

    /// Detects a redundant load by comparing bits, which cannot raise a floating-point exception.
    #[inline(always)]
    pub fn load_matrix(&mut self, matrix: Mat4) {
        let is_modelview = self.state.transform.matrix_mode == MatrixMode::Modelview;
        if is_modelview || bytemuck::bytes_of(&self.get_current_stack().top) != bytemuck::bytes_of(&matrix) {
            *self.get_current_matrix_mut() = matrix;
        }
    }

    #[inline(always)]
    pub fn multiply_matrix(&mut self, matrix: Mat4) {
        *self.get_current_matrix_mut() *= matrix;
    }

    pub fn push_matrix(&mut self) -> GlResult {
        let stack = self.get_current_stack();
        ensure!(
            stack.saved.len() + 1 < MAX_STACK_DEPTH,
            StackOverflow,
            "the matrix stack depth is at its limit of {MAX_STACK_DEPTH}"
        )?;
        stack.saved.push(stack.top);
        Ok(())
    }

    pub fn pop_matrix(&mut self) -> GlResult {
        let matrix = self
            .get_current_stack()
            .saved
            .pop()
            .ok_or_else(|| gl_error!(StackUnderflow, "the matrix stack depth is 1"))?;
        self.load_matrix(matrix);
        Ok(())
    }

    /// Multiplies the current matrix by a translation. `offset.w` must be 1.
    #[inline]
    pub fn apply_translation(&mut self, offset: Vec4) {
        let top = self.get_current_matrix_mut();
        top.w_axis = *top * offset;
    }

    #[inline]
    pub fn apply_scale(&mut self, factors: Vec4) {
        let Mat4 { x_axis, y_axis, z_axis, .. } = self.get_current_matrix_mut();
        (*x_axis, *y_axis, *z_axis) = (*x_axis * factors.x, *y_axis * factors.y, *z_axis * factors.z);
    }

    /// Multiplies the current matrix by a rotation, unless the axis has zero length.
    pub fn apply_rotation(&mut self, degrees: f64, x: f64, y: f64, z: f64) {
        let axis = DVec3::new(x, y, z);
        // Most axes are already unit vectors, which saves a square root and a division.
        let Some(axis) = (if axis.length_squared() == 1.0 { Some(axis) } else { axis.try_normalize() }) else { return };
        let (axis, (sine, cosine), top) = (axis.as_vec3(), compute_sine_cosine(degrees), self.get_current_matrix_mut());
        // Rodrigues' formula, on the three columns that change.
        let (axial, skew) = (axis * (1.0 - cosine), axis * sine);
        let column = |x: f32, y: f32, z: f32| top.x_axis * x + top.y_axis * y + top.z_axis * z;
        let Vec3 { x, y, z } = axis;
        (top.x_axis, top.y_axis, top.z_axis) = (
            column(axial.x * x + cosine, axial.x * y + skew.z, axial.x * z - skew.y),
            column(axial.y * x - skew.z, axial.y * y + cosine, axial.y * z + skew.x),
            column(axial.z * x + skew.y, axial.z * y - skew.x, axial.z * z + cosine),
        );
    }

    pub fn apply_frustum(&mut self, volume @ [.., near, far]: [f64; 6]) -> GlResult {
        ensure!(near > 0.0 && far > 0.0, InvalidValue, "zNear={near} or zFar={far} is not positive",)?;
        let (size, sum) = compute_volume_extent(volume)?;
        let matrix = DMat4::from_cols(
            DVec4::X * (2.0 * near / size.x),
            DVec4::Y * (2.0 * near / size.y),
            DVec4::new(sum.x / size.x, sum.y / size.y, -sum.z / size.z, -1.0),
            DVec4::Z * (-2.0 * far * near / size.z),
        );
        self.multiply_matrix(matrix.as_mat4());
        Ok(())
    }

    pub fn apply_ortho(&mut self, volume: [f64; 6]) -> GlResult {
        let (size, sum) = compute_volume_extent(volume)?;
        let scale = DMat4::from_diagonal((DVec3::new(2.0, 2.0, -2.0) / size).extend(1.0));
        self.multiply_matrix(DMat4 { w_axis: (-sum / size).extend(1.0), ..scale }.as_mat4());
        Ok(())
    }

    pub(super) fn query_matrix_state(&self, name: GLenum) -> Option<StateValue> {
        let MatrixStacks { modelview, projection, texture, program } = &self.matrices;
        let texture = &texture[self.state.texture.active.min(MAX_TEXTURE_UNITS)];
        let get_current = || match self.state.transform.matrix_mode {
            MatrixMode::Modelview => (GL_MODELVIEW, modelview),
            MatrixMode::Projection => (GL_PROJECTION, projection),
            MatrixMode::Texture => (GL_TEXTURE, texture),
            MatrixMode::Program(index) => (GL_MATRIX0_ARB + GLenum::from(index), &program[usize::from(index)]),
        };
        Some(match name {
            GL_MATRIX_MODE => get_current().0.into(),
            GL_CURRENT_MATRIX_ARB => get_current().1.top.into(),
            GL_TRANSPOSE_CURRENT_MATRIX_ARB => get_current().1.top.transpose().into(),
            GL_CURRENT_MATRIX_STACK_DEPTH_ARB => (get_current().1.saved.len() + 1).into(),
            GL_MAX_PROGRAM_MATRICES_ARB => MAX_PROGRAM_MATRICES.into(),
            GL_MODELVIEW_MATRIX => modelview.top.into(),
            GL_PROJECTION_MATRIX => projection.top.into(),
            GL_TEXTURE_MATRIX | GL_TRANSPOSE_TEXTURE_MATRIX | GL_TEXTURE_STACK_DEPTH
                if self.state.texture.active >= MAX_TEXTURE_UNITS =>
            {
                return None;
            }
            GL_TEXTURE_MATRIX => texture.top.into(),
            GL_TRANSPOSE_MODELVIEW_MATRIX => modelview.top.transpose().into(),
            GL_TRANSPOSE_PROJECTION_MATRIX => projection.top.transpose().into(),
            GL_TRANSPOSE_TEXTURE_MATRIX => texture.top.transpose().into(),
            GL_MODELVIEW_STACK_DEPTH => (modelview.saved.len() + 1).into(),
            GL_PROJECTION_STACK_DEPTH => (projection.saved.len() + 1).into(),
            GL_TEXTURE_STACK_DEPTH => (texture.saved.len() + 1).into(),
            GL_MAX_MODELVIEW_STACK_DEPTH
            | GL_MAX_PROJECTION_STACK_DEPTH
            | GL_MAX_TEXTURE_STACK_DEPTH
            | GL_MAX_PROGRAM_MATRIX_STACK_DEPTH_ARB => MAX_STACK_DEPTH.into(),
            _ => return None,
        })
    }
}

/// Returns the difference and the sum of the opposite planes of a view volume.
fn compute_volume_extent([left, right, bottom, top, near, far]: [f64; 6]) -> GlResult<(DVec3, DVec3)> {
    let (min, max) = (DVec3::new(left, bottom, near), DVec3::new(right, top, far));
    for (axis, [first, second]) in [["left", "right"], ["bottom", "top"], ["zNear", "zFar"]].into_iter().enumerate() {
        ensure!(min[axis] != max[axis], InvalidValue, "{first}={} equals {second}", min[axis])?;
    }
    Ok((max - min, max + min))
}

/// Reduces the argument by multiples of 90 degrees first, which makes right angles exact and `libm` fast.
#[inline(always)]
fn compute_sine_cosine(degrees: f64) -> (f32, f32) {
    let right_angles = (degrees * (1.0 / 90.0) + 0.5f64.copysign(degrees)) as i64;
    let (sine, cosine) = libm::sincosf((degrees - right_angles as f64 * 90.0).to_radians() as f32);
    let (sine, cosine) = if right_angles & 1 == 0 { (sine, cosine) } else { (cosine, -sine) };
    if right_angles & 2 == 0 { (sine, cosine) } else { (-sine, -cosine) }
}

#[test]
fn angles_are_accurate_and_right_angles_exact() {
    for degrees in (-40_000..40_000).map(|step| f64::from(step) * 0.37) {
        let ((sine, cosine), expected) = (compute_sine_cosine(degrees), degrees.to_radians().sin_cos());
        assert!((f64::from(sine) - expected.0).abs().max((f64::from(cosine) - expected.1).abs()) < 1e-7, "{degrees}");
    }
    assert_eq!(
        [90.0, 180.0, -90.0, 720.0].map(compute_sine_cosine),
        [(1.0, 0.0), (0.0, -1.0), (-1.0, 0.0), (0.0, 1.0)]
    );
}
