//! The context object of GLX, EGL and OSMesa: the GL state and its handle.

use super::current::ContextCell;
use super::handles::allocate_address_handle;
use super::process_hooks;
use crate::context::drawable::BufferFormat;
use crate::context::{Context, SharedObjects};
use crate::diagnostics;
use crate::image::OutOfMemory;
use crate::sys::memory::check_headroom;
use std::sync::Arc;

/// An upper bound of the infallible allocations of a new context or display.
pub const CREATION_RESERVE_BYTES: usize = 1 << 20;

/// An upper bound of the infallible allocations of a surface or sync object, with its table entry.
pub const HANDLE_RESERVE_BYTES: usize = 4 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ContextApi {
    Glx,
    Egl,
    OsMesa,
}

/// Destroying a context only invalidates its handle. While it is current, the thread's binding keeps it alive.
pub struct RenderContext {
    pub api: ContextApi,
    pub handle: usize,
    pub cell: Arc<ContextCell>,
    shared_objects: Arc<SharedObjects>,
}

impl RenderContext {
    pub fn new(
        api: ContextApi,
        format: BufferFormat,
        share_context: Option<&Self>,
        is_debug: bool,
    ) -> Result<Arc<Self>, OutOfMemory> {
        check_headroom(CREATION_RESERVE_BYTES)?;
        let handle = allocate_address_handle()?;
        diagnostics::apply_settings();
        process_hooks::register_fork_handlers();
        let mut context = Context::new(format, share_context.map(|other| &other.shared_objects));
        if is_debug {
            context.enable_debug_context();
        }
        let shared_objects = Arc::clone(context.shared_objects());
        Ok(Arc::new(Self { api, handle, cell: ContextCell::new(context), shared_objects }))
    }
}
