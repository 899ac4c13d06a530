//! GLU's image functions. They return 0 or a GLU error.

#![allow(unsafe_code, reason = "the C boundary")]

use super::run_guarded;
use crate::abi::gl::arguments::{client_memory, to_address};
use crate::abi::gl::run_command;
use crate::context::Context;
use crate::context::enums::{GLenum, GLint, GLsizei};
use crate::context::pixels::PixelArguments;
use crate::context::texture::TexImageArguments;
use crate::glu::{GluError, GluResult, images};
use std::ffi::c_void;

/// Runs `body` on the current context, and returns 0 or a GLU error code. Returns `None` if there is no context.
unsafe fn run_with_context(name: &'static str, body: impl FnOnce(&mut Context) -> GluResult) -> Option<GLint> {
    // SAFETY: the caller's `body` calls no entry point.
    unsafe { run_command(name, || [], |gl| Ok(Some(run_for_error_code(name, || body(gl))))) }
}

fn run_for_error_code(name: &'static str, body: impl FnOnce() -> GluResult) -> GLint {
    run_guarded(name, || body().map_or_else(|error| error as GLint, |()| 0))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn gluScaleImage(
    format: GLenum,
    width_in: GLsizei,
    height_in: GLsizei,
    type_in: GLenum,
    data_in: *const c_void,
    width_out: GLsizei,
    height_out: GLsizei,
    type_out: GLenum,
    data_out: *mut c_void,
) -> GLint {
    let from = PixelArguments::new([width_in, height_in], format, type_in, to_address(data_in));
    let to = PixelArguments::new([width_out, height_out], format, type_out, to_address(data_out));
    // SAFETY: the closure only reads the context.
    let stores = unsafe { run_command("gluScaleImage", || [], |gl| Ok(gl.pixel_stores().clone())) };
    // SAFETY: the module's precondition holds for both images.
    let memory = unsafe { client_memory() };
    run_for_error_code("gluScaleImage", || images::scale_image(&stores, from, to, memory))
}

/// `levels` is the level of `data`, then the first and last level to load.
unsafe fn build_mipmaps<const N: usize>(
    target: GLenum,
    internal_format: GLint,
    size: [GLsizei; N],
    (format, data_type, data): (GLenum, GLenum, *const c_void),
    levels: Option<[GLint; 3]>,
) -> GLint {
    let arguments =
        TexImageArguments::new(N, target, levels.map_or(0, |levels| levels[0]), internal_format as GLenum, 0);
    let (pixels, levels) =
        (PixelArguments::new(size, format, data_type, to_address(data)), levels.map(|[_, range @ ..]| range));
    // SAFETY: the closure calls no entry point, and the module's precondition holds for the image.
    let code = unsafe {
        run_with_context("gluBuildMipmaps", |gl| images::build_mipmaps(gl, arguments, pixels, levels, client_memory()))
    };
    code.unwrap_or(GluError::InvalidOperation as GLint)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn gluBuild1DMipmaps(
    target: GLenum,
    internal_format: GLint,
    width: GLsizei,
    format: GLenum,
    data_type: GLenum,
    data: *const c_void,
) -> GLint {
    // SAFETY: the module's precondition holds.
    unsafe { build_mipmaps(target, internal_format, [width], (format, data_type, data), None) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn gluBuild1DMipmapLevels(
    target: GLenum,
    internal_format: GLint,
    width: GLsizei,
    format: GLenum,
    data_type: GLenum,
    level: GLint,
    base: GLint,
    max: GLint,
    data: *const c_void,
) -> GLint {
    // SAFETY: the module's precondition holds.
    unsafe { build_mipmaps(target, internal_format, [width], (format, data_type, data), Some([level, base, max])) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn gluBuild2DMipmaps(
    target: GLenum,
    internal_format: GLint,
    width: GLsizei,
    height: GLsizei,
    format: GLenum,
    data_type: GLenum,
    data: *const c_void,
) -> GLint {
    // SAFETY: the module's precondition holds.
    unsafe { build_mipmaps(target, internal_format, [width, height], (format, data_type, data), None) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn gluBuild2DMipmapLevels(
    target: GLenum,
    internal_format: GLint,
    width: GLsizei,
    height: GLsizei,
    format: GLenum,
    data_type: GLenum,
    level: GLint,
    base: GLint,
    max: GLint,
    data: *const c_void,
) -> GLint {
    // SAFETY: the module's precondition holds.
    unsafe {
        build_mipmaps(target, internal_format, [width, height], (format, data_type, data), Some([level, base, max]))
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn gluBuild3DMipmaps(
    target: GLenum,
    internal_format: GLint,
    width: GLsizei,
    height: GLsizei,
    depth: GLsizei,
    format: GLenum,
    data_type: GLenum,
    data: *const c_void,
) -> GLint {
    // SAFETY: the module's precondition holds.
    unsafe { build_mipmaps(target, internal_format, [width, height, depth], (format, data_type, data), None) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn gluBuild3DMipmapLevels(
    target: GLenum,
    internal_format: GLint,
    width: GLsizei,
    height: GLsizei,
    depth: GLsizei,
    format: GLenum,
    data_type: GLenum,
    level: GLint,
    base: GLint,
    max: GLint,
    data: *const c_void,
) -> GLint {
    // SAFETY: the module's precondition holds.
    unsafe {
        build_mipmaps(
            target,
            internal_format,
            [width, height, depth],
            (format, data_type, data),
            Some([level, base, max]),
        )
    }
}
