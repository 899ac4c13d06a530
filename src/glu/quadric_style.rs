//! The rendering style of a quadric (GLU 1.3, section 6.3).

use super::{GluError, GluResult};
use crate::context::enums::{GLboolean, GLenum};

pub const GLU_SMOOTH: GLenum = 100_000;
pub const GLU_FLAT: GLenum = 100_001;
pub const GLU_NONE: GLenum = 100_002;
pub const GLU_POINT: GLenum = 100_010;
pub const GLU_LINE: GLenum = 100_011;
pub const GLU_FILL: GLenum = 100_012;
pub const GLU_SILHOUETTE: GLenum = 100_013;
pub const GLU_OUTSIDE: GLenum = 100_020;
pub const GLU_INSIDE: GLenum = 100_021;
pub const GLU_ERROR: GLenum = 100_103;

/// The fields have the order and the values of libGLU's quadric object, which may be passed in place of ours.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct QuadricStyle {
    pub(super) normals: GLenum,
    pub generates_tex_coords: GLboolean,
    pub(super) orientation: GLenum,
    pub(super) draw_style: GLenum,
}

impl Default for QuadricStyle {
    fn default() -> Self {
        Self { normals: GLU_SMOOTH, generates_tex_coords: 0, orientation: GLU_OUTSIDE, draw_style: GLU_FILL }
    }
}

fn assign_enum(field: &mut GLenum, value: GLenum, valid_values: &[GLenum]) -> GluResult {
    valid_values.contains(&value).then(|| *field = value).ok_or(GluError::InvalidEnum)
}

impl QuadricStyle {
    pub fn set_normals(&mut self, normals: GLenum) -> GluResult {
        assign_enum(&mut self.normals, normals, &[GLU_SMOOTH, GLU_FLAT, GLU_NONE])
    }

    pub fn set_orientation(&mut self, orientation: GLenum) -> GluResult {
        assign_enum(&mut self.orientation, orientation, &[GLU_OUTSIDE, GLU_INSIDE])
    }

    pub fn set_draw_style(&mut self, draw_style: GLenum) -> GluResult {
        assign_enum(&mut self.draw_style, draw_style, &[GLU_FILL, GLU_LINE, GLU_SILHOUETTE, GLU_POINT])
    }
}
