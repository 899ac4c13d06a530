//! GLU's quadric objects.
//!
//! A process may also contain libGLU, and the loader decides for each call which library answers. For example, the
//! `gluDisk` of a `dlopen`ed libGLU calls our `gluPartialDisk`. [`GLUquadric`] therefore has the layout and the allocator
//! of libGLU's object, so that an object of either library is valid in the functions of both.

#![allow(unsafe_code, reason = "the C boundary")]

use super::run_guarded;
use crate::abi::gl::entry_points::{glBegin, glEnd, glNormal3dv, glTexCoord2dv, glVertex3dv};
use crate::context::enums::*;
use crate::glu::quadric::{QuadricShape, QuadricVertex};
use crate::glu::quadric_style::{GLU_ERROR, QuadricStyle};
use crate::glu::{GluError, GluResult};

pub type _GLUfuncptr = Option<unsafe extern "C" fn()>;
type ErrorCallback = Option<unsafe extern "C" fn(GLenum)>;

#[derive(Default)]
#[repr(C)]
pub struct GLUquadric {
    style: QuadricStyle,
    error_callback: ErrorCallback,
}

/// Calls `update` with the object, unless `quadric` is null, and reports its error.
unsafe fn update_quadric(quadric: *mut GLUquadric, update: impl FnOnce(&mut GLUquadric) -> GluResult) {
    // SAFETY: the module's precondition holds.
    if let Some(object) = unsafe { quadric.as_mut() } {
        // SAFETY: the callback comes from a quadric. The object is not used afterwards, so the callback may delete it.
        unsafe { report_error(update(object), object.error_callback) };
    }
}

unsafe fn report_error(result: GluResult, callback: ErrorCallback) {
    if let (Err(error), Some(callback)) = (result, callback) {
        // SAFETY: the application registered `callback` for this purpose.
        unsafe { callback(error as GLenum) };
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn gluNewQuadric() -> *mut GLUquadric {
    // SAFETY: `malloc` has no precondition.
    let quadric = unsafe { libc::malloc(size_of::<GLUquadric>()) }.cast::<GLUquadric>();
    if !quadric.is_null() {
        // SAFETY: the allocation has the size of the object, and `malloc` aligns it for any type.
        unsafe { quadric.write(GLUquadric::default()) };
    }
    quadric
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn gluDeleteQuadric(quadric: *mut GLUquadric) {
    // SAFETY: `quadric` is null or from the `gluNewQuadric` of either library, both of which use `malloc`.
    unsafe { libc::free(quadric.cast()) };
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn gluQuadricCallback(quadric: *mut GLUquadric, which: GLenum, callback: _GLUfuncptr) {
    // SAFETY: GLU specifies that an error callback takes a `GLenum`, whatever type it was cast to.
    let callback = unsafe { std::mem::transmute::<_GLUfuncptr, ErrorCallback>(callback) };
    let set_callback = |object: &mut GLUquadric| {
        (which == GLU_ERROR).then(|| object.error_callback = callback).ok_or(GluError::InvalidEnum)
    };
    // SAFETY: the module's precondition holds.
    unsafe { update_quadric(quadric, set_callback) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn gluQuadricDrawStyle(quadric: *mut GLUquadric, style: GLenum) {
    // SAFETY: the module's precondition holds.
    unsafe { update_quadric(quadric, |object| object.style.set_draw_style(style)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn gluQuadricNormals(quadric: *mut GLUquadric, normals: GLenum) {
    // SAFETY: the module's precondition holds.
    unsafe { update_quadric(quadric, |object| object.style.set_normals(normals)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn gluQuadricOrientation(quadric: *mut GLUquadric, orientation: GLenum) {
    // SAFETY: the module's precondition holds.
    unsafe { update_quadric(quadric, |object| object.style.set_orientation(orientation)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn gluQuadricTexture(quadric: *mut GLUquadric, textured: GLboolean) {
    // SAFETY: the module's precondition holds.
    if let Some(object) = unsafe { quadric.as_mut() } {
        object.style.generates_tex_coords = textured;
    }
}

fn emit_block(mode: GLenum, vertices: &mut dyn Iterator<Item = QuadricVertex>) {
    // SAFETY: each pointer refers to a whole vector, and this thread holds no reference to the context.
    unsafe {
        glBegin(mode);
        for QuadricVertex { position, normal, tex_coord } in vertices {
            normal.inspect(|normal| glNormal3dv(normal.as_ref().as_ptr()));
            tex_coord.inspect(|tex_coord| glTexCoord2dv(tex_coord.as_ref().as_ptr()));
            glVertex3dv(position.as_ref().as_ptr());
        }
        glEnd();
    }
}

unsafe fn draw_quadric(name: &'static str, quadric: *mut GLUquadric, shape: QuadricShape, slices: GLint, rings: GLint) {
    // SAFETY: the module's precondition holds. The object is copied, because a debug callback may modify it.
    let Some(&GLUquadric { style, error_callback }) = (unsafe { quadric.as_ref() }) else { return };
    let error = run_guarded(name, || shape.tessellate_quadric(style, slices, rings, &mut emit_block).err());
    // SAFETY: the callback comes from a quadric.
    unsafe { report_error(error.map_or(Ok(()), Err), error_callback) };
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn gluSphere(quadric: *mut GLUquadric, radius: GLdouble, slices: GLint, stacks: GLint) {
    // SAFETY: the module's precondition holds.
    unsafe { draw_quadric("gluSphere", quadric, QuadricShape::Sphere { radius }, slices, stacks) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn gluCylinder(
    quadric: *mut GLUquadric,
    base: GLdouble,
    top: GLdouble,
    height: GLdouble,
    slices: GLint,
    stacks: GLint,
) {
    // SAFETY: the module's precondition holds.
    unsafe { draw_quadric("gluCylinder", quadric, QuadricShape::Cylinder { base, top, height }, slices, stacks) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn gluDisk(
    quadric: *mut GLUquadric,
    inner: GLdouble,
    outer: GLdouble,
    slices: GLint,
    loops: GLint,
) {
    // SAFETY: the module's precondition holds.
    unsafe {
        draw_quadric("gluDisk", quadric, QuadricShape::Disk { inner, outer, start: 0.0, sweep: 360.0 }, slices, loops)
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn gluPartialDisk(
    quadric: *mut GLUquadric,
    inner: GLdouble,
    outer: GLdouble,
    slices: GLint,
    loops: GLint,
    start: GLdouble,
    sweep: GLdouble,
) {
    // SAFETY: the module's precondition holds.
    unsafe { draw_quadric("gluPartialDisk", quadric, QuadricShape::Disk { inner, outer, start, sweep }, slices, loops) }
}
