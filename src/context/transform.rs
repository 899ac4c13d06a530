//! The viewport, the depth range, normal scaling and clip planes (sections 2.11.1, 2.11.3 and 2.12).

use super::Context;
use super::enums::*;
use super::error::{GlResult, ensure_enum, ensure_non_negative, gl_error};
use super::matrix::MatrixMode;
use super::snapshot::DirtyFlags;
use super::value::StateValue;
use crate::geometry::state::{ClipControl, MAX_CLIP_PLANES, MAX_VIEWPORT_SIZE, NormalScaling};
use crate::image::Rect;
use crate::image::convert::saturate;
use glam::{DVec4, Vec4};

#[derive(Clone, Default)]
pub struct TransformState {
    pub matrix_mode: MatrixMode,
    pub clip_control: ClipControl,
    /// The user clip planes, in eye coordinates.
    pub clip_planes: [DVec4; MAX_CLIP_PLANES],
}

#[derive(Clone)]
pub struct ViewportState {
    pub rectangle: Rect,
    pub depth_range: [f64; 2],
}

impl Default for ViewportState {
    fn default() -> Self {
        Self { rectangle: Rect::default(), depth_range: [0.0, 1.0] }
    }
}

fn get_clip_plane_index(plane: GLenum) -> GlResult<usize> {
    get_enum_index(plane, GL_CLIP_PLANE0, MAX_CLIP_PLANES).ok_or_else(|| {
        gl_error!(
            InvalidEnum,
            "plane={} is outside [GL_CLIP_PLANE0, GL_CLIP_PLANE0 + {}]",
            EnumName(plane),
            MAX_CLIP_PLANES - 1
        )
    })
}

impl Context {
    pub fn set_viewport(&mut self, [x, y, width, height]: [i32; 4]) -> GlResult {
        const MAX_SIZE: i32 = MAX_VIEWPORT_SIZE as i32;
        ensure_non_negative("width", width)?;
        ensure_non_negative("height", height)?;
        let [x, y] = [x, y].map(|coordinate| coordinate.min(i32::MAX - MAX_SIZE));
        let rectangle = Rect::new(x, y, width.min(MAX_SIZE), height.min(MAX_SIZE));
        self.notify_viewport_change(rectangle);
        self.dirty.assign_state(DirtyFlags::GEOMETRY, &mut self.state.viewport.rectangle, rectangle);
        Ok(())
    }

    pub fn set_depth_range(&mut self, range: [f64; 2]) {
        self.dirty.assign_state(DirtyFlags::GEOMETRY, &mut self.state.viewport.depth_range, range.map(saturate));
    }

    pub fn set_clip_control(&mut self, origin: GLenum, depth: GLenum) -> GlResult {
        ensure_enum(matches!(origin, GL_LOWER_LEFT | GL_UPPER_LEFT), "origin", origin, "a clip origin")?;
        ensure_enum(matches!(depth, GL_NEGATIVE_ONE_TO_ONE | GL_ZERO_TO_ONE), "depth", depth, "a clip depth mode")?;
        let control =
            ClipControl { is_y_flipped: origin == GL_UPPER_LEFT, is_depth_zero_to_one: depth == GL_ZERO_TO_ONE };
        self.dirty.assign_state(DirtyFlags::GEOMETRY, &mut self.state.transform.clip_control, control);
        Ok(())
    }

    pub fn set_clip_plane(&mut self, plane: GLenum, equation: [f64; 4]) -> GlResult {
        let slot = &mut self.state.transform.clip_planes[get_clip_plane_index(plane)?];
        self.dirty.assign_state(DirtyFlags::GEOMETRY, slot, self.matrices.transform_plane_to_eye(equation.into()));
        Ok(())
    }

    pub fn get_clip_plane(&self, plane: GLenum) -> GlResult<[f64; 4]> {
        Ok(self.state.transform.clip_planes[get_clip_plane_index(plane)?].into())
    }

    pub(super) fn lower_clip_planes(&self) -> Vec<Vec4> {
        let planes = self.state.transform.clip_planes.iter().zip(GL_CLIP_PLANE0..);
        planes.filter(|&(_, name)| self.enables.is_enabled(name)).map(|(plane, _)| plane.as_vec4()).collect()
    }

    pub(super) fn lower_normal_scaling(&self) -> NormalScaling {
        match (self.enables.is_enabled(GL_NORMALIZE), self.enables.is_enabled(GL_RESCALE_NORMAL)) {
            (true, _) => NormalScaling::Normalize,
            (false, true) => NormalScaling::Rescale,
            (false, false) => NormalScaling::None,
        }
    }

    pub(super) fn query_transform_state(&self, name: GLenum) -> Option<StateValue> {
        let ViewportState { rectangle: Rect { x0, y0, x1, y1 }, depth_range } = self.state.viewport;
        let ClipControl { is_y_flipped, is_depth_zero_to_one } = self.state.transform.clip_control;
        Some(match name {
            GL_CLIP_ORIGIN => if is_y_flipped { GL_UPPER_LEFT } else { GL_LOWER_LEFT }.into(),
            GL_CLIP_DEPTH_MODE => if is_depth_zero_to_one { GL_ZERO_TO_ONE } else { GL_NEGATIVE_ONE_TO_ONE }.into(),
            GL_VIEWPORT => [x0, y0, x1 - x0, y1 - y0].into(),
            GL_DEPTH_RANGE => StateValue::from_normalized(depth_range),
            GL_MAX_VIEWPORT_DIMS => [MAX_VIEWPORT_SIZE as i32; 2].into(),
            GL_MAX_CLIP_PLANES => MAX_CLIP_PLANES.into(),
            _ => return None,
        })
    }
}
