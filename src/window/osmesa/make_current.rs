//! Binding a context to the program's buffer.
#![allow(unsafe_code, reason = "forwards the program's guarantees about its buffer and threads")]

use super::OsMesaContextState;
use super::client_buffer::{ClientBufferDescriptor, ClientBufferOutput};
use super::constants::{OSMESA_ROW_LENGTH, OSMESA_Y_UP};
use crate::context::Context;
use crate::context::enums::GLenum;
use crate::window::binding::{self, BoundSurface, ThreadBinding};
use crate::window::offscreen::OffscreenOutput;
use crate::window::{ContextApi, MAX_SURFACE_SIZE, current};
use std::ffi::c_int;
use std::sync::Arc;

/// Implements `OSMesaMakeCurrent`. Programs move a context to another thread without releasing it, because OSMesa long
/// had no way to do that.
///
/// # Safety
/// Whenever the context draws, reads pixels or flushes, the buffer at `address` meets the requirements of
/// [`ClientBufferOutput::new`] for the current row length. Threads that have the context current do not use it at the
/// same time.
pub unsafe fn make_current(
    handle: usize,
    address: usize,
    data_type: GLenum,
    [width, height]: [c_int; 2],
) -> Option<()> {
    if (handle, address) == (0, 0) {
        binding::release_context(ContextApi::OsMesa);
        return Some(());
    }
    let context = OsMesaContextState::from_handle(handle).filter(|_| address != 0)?;
    let to_extent = |extent: c_int| Some(extent as usize).filter(|extent| (1..=MAX_SURFACE_SIZE).contains(extent));
    let previous = context.get_descriptor();
    let descriptor = ClientBufferDescriptor {
        address,
        size: (to_extent(width)?, to_extent(height)?),
        layout: context.layout,
        channel_type: context.get_channel_type(data_type)?,
        row_length: previous.map_or(0, |previous| previous.row_length),
        is_bottom_up: previous.is_none_or(|previous| previous.is_bottom_up),
    };
    // Contexts that alternately render to one buffer must see each other's output. A buffer that is being rebound is
    // still valid.
    if OsMesaContextState::get_current().is_some_and(|current| current.get_descriptor() == Some(descriptor)) {
        binding::flush_context(ContextApi::OsMesa);
    }
    let is_new_buffer = previous != Some(descriptor);
    if is_new_buffer {
        context.surface.replace_output(Box::new(OffscreenOutput(descriptor.size))).ok()?;
    }
    binding::release_any_context();
    // SAFETY: guaranteed by the caller.
    unsafe { context.render_context.cell.take_ownership() };
    let bound = BoundSurface { handle: 0, surface: Arc::clone(&context.surface), thread_token: None };
    let surfaces = Some([bound.clone(), bound]);
    binding::set_binding(ThreadBinding { context: Arc::clone(&context.render_context), display: 0, surfaces });
    if is_new_buffer {
        // This also flushes the draws for the previous buffer, and the offscreen output discards their colors.
        current::with_checked_context(|gl: &mut Context| gl.attach(context.surface.clone(), context.surface.clone()));
        context.surface.set_channel_type(descriptor.channel_type).ok()?;
    } else {
        // Other contexts may have changed shared textures in the meantime.
        current::with_checked_context(Context::release_fragment_state);
    }
    // SAFETY: guaranteed by the caller.
    unsafe { attach_buffer(&context, descriptor, data_type) }
}

/// Implements `OSMesaPixelStore`. Unflushed drawing is written with the new layout.
///
/// # Safety
/// The guarantee of [`make_current`] holds for the new row length.
pub unsafe fn set_pixel_store(name: c_int, value: c_int) -> Option<()> {
    let context = OsMesaContextState::get_current()?;
    let (mut descriptor, data_type) = (*context.buffer.lock())?;
    match name {
        OSMESA_ROW_LENGTH => descriptor.row_length = value.try_into().ok()?,
        OSMESA_Y_UP => descriptor.is_bottom_up = value != 0,
        _ => return None,
    }
    // SAFETY: guaranteed by the caller.
    unsafe { attach_buffer(&context, descriptor, data_type) }
}

/// Does not access the buffer, because a program may set the buffer and its row length in either order.
///
/// # Safety
/// As for [`make_current`].
unsafe fn attach_buffer(
    context: &OsMesaContextState,
    descriptor: ClientBufferDescriptor,
    data_type: GLenum,
) -> Option<()> {
    // SAFETY: guaranteed by the caller.
    context.surface.replace_output(Box::new(unsafe { ClientBufferOutput::new(descriptor) })).ok()?;
    context.surface.invalidate_front_buffer();
    *context.buffer.lock() = Some((descriptor, data_type));
    Some(())
}
