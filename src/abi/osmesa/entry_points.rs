//! Contexts, buffers and queries. Pointers must be null or valid as `osmesa.h` specifies.
#![allow(unsafe_code, reason = "the C boundary")]

use crate::abi::get_proc_address;
use crate::abi::pointers::{read_attribute_list, write_if_not_null};
use crate::abi::window_call::run_window_call;
use crate::context::enums::{GL_CLAMP_FRAGMENT_COLOR, GL_FIXED_ONLY, GL_TRUE};
use crate::window::osmesa::{self, BufferDescription, OsMesaContextState};
use crate::window::{ContextApi, binding};
use std::ffi::{c_char, c_int, c_uchar, c_uint, c_void};

type GLboolean = c_uchar;
type GLenum = c_uint;
type GLint = c_int;
type GLsizei = c_int;
type OSMesaContext = usize;
type OSMESAproc = Option<crate::abi::ProcAddress>;

/// Returns `None` if `operation` fails or panics.
///
/// # Safety
/// As for [`run_window_call`].
unsafe fn run_call<R: Copy>(operation: impl FnOnce() -> Option<R>) -> Option<R> {
    // SAFETY: guaranteed by the caller.
    unsafe { run_window_call("an OSMesa call", operation) }?
}

/// Writes the result of `get_buffer`. If the context has no such buffer, writes zeros and returns false.
///
/// # Safety
/// As for [`run_window_call`], and each pointer is null or writable.
unsafe fn write_buffer_description(
    context: OSMesaContext,
    [width, height, format]: [*mut GLint; 3],
    address: *mut *mut c_void,
    get_buffer: fn(&OsMesaContextState) -> Option<BufferDescription>,
) -> GLboolean {
    // SAFETY: guaranteed by the caller.
    unsafe {
        let description = run_call(|| get_buffer(&*OsMesaContextState::from_handle(context)?));
        let (size, buffer_format, buffer_address) = description.unwrap_or_default();
        write_if_not_null(width, size.0 as GLint);
        write_if_not_null(height, size.1 as GLint);
        write_if_not_null(format, buffer_format);
        write_if_not_null(address, std::ptr::with_exposed_provenance_mut(buffer_address));
        description.is_some().into()
    }
}

/// Creates a context with 24 bits of depth and 8 of stencil. Returns null if `format` is unknown.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn OSMesaCreateContext(format: GLenum, sharelist: OSMesaContext) -> OSMesaContext {
    // SAFETY: both functions have the same preconditions.
    unsafe { OSMesaCreateContextExt(format, 24, 8, 0, sharelist) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn OSMesaCreateContextExt(
    format: GLenum,
    depth_bits: GLint,
    stencil_bits: GLint,
    accum_bits: GLint,
    sharelist: OSMesaContext,
) -> OSMesaContext {
    // SAFETY: this frame has no destructors.
    unsafe {
        run_call(|| osmesa::create_context(format as GLint, [depth_bits, stencil_bits, accum_bits], sharelist))
            .unwrap_or(0)
    }
}

/// Returns null for the core profile or an unsupported version.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn OSMesaCreateContextAttribs(
    attrib_list: *const c_int,
    sharelist: OSMesaContext,
) -> OSMesaContext {
    // SAFETY: the program passes a valid list.
    unsafe {
        run_call(|| osmesa::create_context_from_attributes(&read_attribute_list(attrib_list), sharelist)).unwrap_or(0)
    }
}

/// Does not access the bound buffer, which may have been freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn OSMesaDestroyContext(ctx: OSMesaContext) {
    // SAFETY: this frame has no destructors.
    unsafe { run_window_call("OSMesaDestroyContext", || osmesa::destroy_context(ctx)) };
}

/// Binds `ctx` to `buffer`, and draws over its contents. Does not access the previous buffer, so call `glFinish` first
/// to keep its image. With a null context and buffer, releases the current context. `data_type` is `GL_UNSIGNED_BYTE`,
/// `GL_UNSIGNED_SHORT` or `GL_FLOAT`, or `GL_UNSIGNED_SHORT_5_6_5` for `OSMESA_RGB_565`. A color index is one byte.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn OSMesaMakeCurrent(
    ctx: OSMesaContext,
    buffer: *mut c_void,
    data_type: GLenum,
    width: GLsizei,
    height: GLsizei,
) -> GLboolean {
    // SAFETY: OSMesa requires a valid buffer, and that one thread at a time uses a context.
    unsafe {
        run_call(|| osmesa::make_current(ctx, buffer.expose_provenance(), data_type, [width, height])).is_some().into()
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn OSMesaGetCurrentContext() -> OSMesaContext {
    binding::get_context_handle(ContextApi::OsMesa)
}

/// Sets `OSMESA_ROW_LENGTH` in pixels (0 for the width), or `OSMESA_Y_UP` (whether the first row is the bottom one).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn OSMesaPixelStore(pname: GLint, value: GLint) {
    // SAFETY: OSMesa requires that the buffer has rows of this length when the program draws.
    unsafe { run_call(|| osmesa::set_pixel_store(pname, value)) };
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn OSMesaGetIntegerv(pname: GLint, value: *mut GLint) {
    // SAFETY: the program passes a valid pointer.
    unsafe { run_call(|| osmesa::get_current_integer(pname)).inspect(|&result| write_if_not_null(value, result)) };
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn OSMesaGetColorBuffer(
    ctx: OSMesaContext,
    width: *mut GLint,
    height: *mut GLint,
    format: *mut GLint,
    buffer: *mut *mut c_void,
) -> GLboolean {
    // SAFETY: the program passes valid pointers.
    unsafe { write_buffer_description(ctx, [width, height, format], buffer, OsMesaContextState::get_color_buffer) }
}

/// Returns the address of the depth values, bottom row first. Each `glFinish` updates them, until the size changes. A
/// value has 2 bytes in a 16-bit buffer, and is otherwise the low 24 bits of 4 bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn OSMesaGetDepthBuffer(
    ctx: OSMesaContext,
    width: *mut GLint,
    height: *mut GLint,
    bytes_per_value: *mut GLint,
    buffer: *mut *mut c_void,
) -> GLboolean {
    // SAFETY: the program passes valid pointers.
    unsafe {
        write_buffer_description(ctx, [width, height, bytes_per_value], buffer, OsMesaContextState::get_depth_buffer)
    }
}

/// Enables the clamping of fragment colors in a `GL_FLOAT` buffer.
#[unsafe(no_mangle)]
pub extern "C" fn OSMesaColorClamp(enable: GLboolean) {
    let mode = if enable == 0 { GL_FIXED_ONLY } else { GL_TRUE };
    // SAFETY: the command takes no pointers, and is called like any other entry point.
    unsafe { crate::abi::gl::entry_points::glClampColor(GL_CLAMP_FRAGMENT_COLOR, mode) }
}

/// Has no effect: its filters are specific to Mesa.
#[unsafe(no_mangle)]
pub extern "C" fn OSMesaPostprocess(_ctx: OSMesaContext, _filter: *const c_char, _enable_value: c_uint) {}

/// Returns null for a function that is not implemented.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn OSMesaGetProcAddress(name: *const c_char) -> OSMESAproc {
    // SAFETY: the program passes a C string.
    unsafe { get_proc_address(name) }
}
