//! Version, extension and error strings (GLU 1.3, chapters 2 and 8).

use crate::context::enums::*;
use std::ffi::CStr;

const GLU_VERSION: GLenum = 100_800;
const GLU_EXTENSIONS: GLenum = 100_801;

const GLU_NURBS_ERROR1: GLenum = 100_251;

/// The descriptions of `GLU_NURBS_ERROR1` to `GLU_NURBS_ERROR37`.
const NURBS_ERRORS: [&CStr; 37] = [
    c"NURBS: the spline order is not supported",
    c"NURBS: there are too few knots",
    c"NURBS: the valid knot range is empty",
    c"NURBS: the knot sequence decreases",
    c"NURBS: a knot multiplicity exceeds the spline order",
    c"NURBS: gluBeginCurve has no matching gluEndCurve",
    c"NURBS: gluEndCurve has no matching gluBeginCurve",
    c"NURBS: geometric data are missing or in excess",
    c"NURBS: a piecewise linear trim curve cannot be drawn",
    c"NURBS: domain data are missing or in excess (error 10)",
    c"NURBS: domain data are missing or in excess (error 11)",
    c"NURBS: gluEndSurface was called before gluEndTrim",
    c"NURBS: gluEndSurface has no matching gluBeginSurface",
    c"NURBS: the curve type is invalid for a trim curve",
    c"NURBS: gluBeginTrim was called before gluBeginSurface",
    c"NURBS: gluBeginTrim has no matching gluEndTrim",
    c"NURBS: gluEndTrim has no matching gluBeginTrim",
    c"NURBS: a trim curve is invalid or missing",
    c"NURBS: gluPwlCurve was called before gluBeginTrim",
    c"NURBS: a piecewise linear trim curve is used twice",
    c"NURBS: a piecewise linear trim curve is mixed with a NURBS curve",
    c"NURBS: a trim data type is used incorrectly",
    c"NURBS: a NURBS curve is used twice",
    c"NURBS: a NURBS curve is mixed with a piecewise linear trim curve",
    c"NURBS: a NURBS surface is used twice",
    c"NURBS: the property is invalid",
    c"NURBS: gluBeginSurface has no matching gluEndSurface",
    c"NURBS: trim curves intersect or have the wrong orientation",
    c"NURBS: trim curves intersect",
    c"NURBS: unused error code",
    c"NURBS: trim curves are not connected",
    c"NURBS: unknown knot error",
    c"NURBS: a vertex count is negative",
    c"NURBS: a stride is negative",
    c"NURBS: the type descriptor is unknown",
    c"NURBS: the control point array is null",
    c"NURBS: a piecewise linear trim curve has a duplicate point",
];

pub fn get_string(name: GLenum) -> Option<&'static CStr> {
    match name {
        GLU_VERSION => Some(c"1.3"),
        // Both are part of GLU 1.3, in the functions that the system's libGLU provides.
        GLU_EXTENSIONS => Some(c"GLU_EXT_nurbs_tessellator GLU_EXT_object_space_tess "),
        _ => None,
    }
}

pub fn has_extension(name: &[u8], extensions: &[u8]) -> bool {
    !name.is_empty() && extensions.split(|&byte| byte == b' ').any(|listed| listed == name)
}

/// This overrides libGLU's `gluErrorString`, so it also describes that library's tessellator and NURBS errors.
pub fn get_error_string(error: GLenum) -> Option<&'static CStr> {
    Some(match error {
        GL_NO_ERROR => c"no error",
        GL_INVALID_ENUM | 100_900 => c"invalid enumerant",
        GL_INVALID_VALUE | 100_901 => c"invalid value",
        GL_OUT_OF_MEMORY | 100_902 => c"out of memory",
        100_903 => c"incompatible GL version",
        GL_INVALID_OPERATION | 100_904 => c"invalid operation",
        GL_STACK_OVERFLOW => c"stack overflow",
        GL_STACK_UNDERFLOW => c"stack underflow",
        GL_INVALID_FRAMEBUFFER_OPERATION => c"invalid framebuffer operation",
        GL_TABLE_TOO_LARGE => c"table too large",
        100_151 => c"tessellator: gluTessBeginPolygon is missing",
        100_152 => c"tessellator: gluTessBeginContour is missing",
        100_153 => c"tessellator: gluTessEndPolygon is missing",
        100_154 => c"tessellator: gluTessEndContour is missing",
        100_155 => c"tessellator: a coordinate is too large",
        100_156 => c"tessellator: edges cross, and there is no combine callback",
        100_157 => c"tessellator: error 7",
        100_158 => c"tessellator: error 8",
        _ => NURBS_ERRORS.get(error.wrapping_sub(GLU_NURBS_ERROR1) as usize)?,
    })
}
