//! GLU's matrix and projection functions.

#![allow(unsafe_code, reason = "the C boundary")]

use super::run_guarded;
use crate::abi::gl::arguments::read_array;
use crate::abi::gl::entry_points::{glMultMatrixd, glOrtho};
use crate::abi::gl::run_command;
use crate::context::Context;
use crate::context::enums::{GLdouble, GLint};
use crate::glu::project::{self, ViewTransform};
use crate::sys::FloatMode;
use glam::{DMat4, DVec2, DVec3, DVec4};

fn multiply_current_matrix(name: &'static str, matrix: impl FnOnce() -> Option<DMat4>) {
    if let Some(matrix) = run_guarded(name, matrix) {
        // SAFETY: the pointer is to 16 values, and this thread holds no reference to the context.
        unsafe { glMultMatrixd(matrix.as_ref().as_ptr()) };
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn gluOrtho2D(left: GLdouble, right: GLdouble, bottom: GLdouble, top: GLdouble) {
    // SAFETY: this thread holds no reference to the context.
    unsafe { glOrtho(left, right, bottom, top, -1.0, 1.0) };
}

#[unsafe(no_mangle)]
pub extern "C" fn gluPerspective(fovy: GLdouble, aspect: GLdouble, z_near: GLdouble, z_far: GLdouble) {
    multiply_current_matrix("gluPerspective", || project::create_perspective_matrix(fovy, aspect, z_near, z_far));
}

#[unsafe(no_mangle)]
pub extern "C" fn gluLookAt(
    eye_x: GLdouble,
    eye_y: GLdouble,
    eye_z: GLdouble,
    center_x: GLdouble,
    center_y: GLdouble,
    center_z: GLdouble,
    up_x: GLdouble,
    up_y: GLdouble,
    up_z: GLdouble,
) {
    let (eye, center) = (DVec3::new(eye_x, eye_y, eye_z), DVec3::new(center_x, center_y, center_z));
    let up = DVec3::new(up_x, up_y, up_z);
    let check_arguments = |gl: &mut Context| {
        let _mode = FloatMode::standard();
        gl.check_look_at(center - eye, up);
        Ok(())
    };
    // SAFETY: `check_arguments` calls no entry point.
    unsafe { run_command("gluLookAt", || [], check_arguments) };
    multiply_current_matrix("gluLookAt", || Some(project::create_look_at_matrix(eye, center, up)));
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn gluPickMatrix(
    x: GLdouble,
    y: GLdouble,
    width: GLdouble,
    height: GLdouble,
    viewport: *mut GLint,
) {
    // SAFETY: the module's precondition holds.
    let viewport = unsafe { read_array(viewport) };
    multiply_current_matrix("gluPickMatrix", || {
        project::create_pick_matrix(DVec2::new(x, y), DVec2::new(width, height), viewport.ok()?)
    });
}

/// Writes the point that `map` computes to `results`. Returns 1, or 0 if there is none.
unsafe fn write_mapped_point<const N: usize>(
    name: &'static str,
    (modelview, projection, viewport): (*const GLdouble, *const GLdouble, *const GLint),
    results: [*mut GLdouble; N],
    map: impl FnOnce(ViewTransform) -> Option<[GLdouble; N]>,
) -> GLint {
    // SAFETY: the module's precondition holds.
    let arrays = unsafe { (read_array(modelview), read_array(projection), read_array(viewport)) };
    let (Ok(modelview), Ok(projection), Ok(viewport)) = arrays else { return 0 };
    let [modelview, projection] = [modelview, projection].map(|columns| DMat4::from_cols_array(&columns));
    let Some(point) = run_guarded(name, || map(ViewTransform { modelview, projection, viewport })) else { return 0 };
    for (result, coordinate) in results.into_iter().zip(point).filter(|(result, _)| !result.is_null()) {
        // SAFETY: the module's precondition holds.
        unsafe { result.write_unaligned(coordinate) };
    }
    1
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn gluProject(
    x: GLdouble,
    y: GLdouble,
    z: GLdouble,
    modelview: *const GLdouble,
    projection: *const GLdouble,
    viewport: *const GLint,
    window_x: *mut GLdouble,
    window_y: *mut GLdouble,
    window_z: *mut GLdouble,
) -> GLint {
    let map = |view: ViewTransform| view.project_point(DVec3::new(x, y, z)).map(Into::into);
    // SAFETY: the module's precondition holds.
    unsafe { write_mapped_point("gluProject", (modelview, projection, viewport), [window_x, window_y, window_z], map) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn gluUnProject(
    x: GLdouble,
    y: GLdouble,
    z: GLdouble,
    modelview: *const GLdouble,
    projection: *const GLdouble,
    viewport: *const GLint,
    object_x: *mut GLdouble,
    object_y: *mut GLdouble,
    object_z: *mut GLdouble,
) -> GLint {
    let map = |view: ViewTransform| view.unproject_point(DVec3::new(x, y, z)).map(Into::into);
    // SAFETY: the module's precondition holds.
    unsafe {
        write_mapped_point("gluUnProject", (modelview, projection, viewport), [object_x, object_y, object_z], map)
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn gluUnProject4(
    x: GLdouble,
    y: GLdouble,
    z: GLdouble,
    clip_w: GLdouble,
    modelview: *const GLdouble,
    projection: *const GLdouble,
    viewport: *const GLint,
    depth_near: GLdouble,
    depth_far: GLdouble,
    object_x: *mut GLdouble,
    object_y: *mut GLdouble,
    object_z: *mut GLdouble,
    object_w: *mut GLdouble,
) -> GLint {
    let map = |view: ViewTransform| {
        view.unproject_homogeneous(DVec4::new(x, y, z, clip_w), [depth_near, depth_far]).map(Into::into)
    };
    let results = [object_x, object_y, object_z, object_w];
    // SAFETY: the module's precondition holds.
    unsafe { write_mapped_point("gluUnProject4", (modelview, projection, viewport), results, map) }
}
