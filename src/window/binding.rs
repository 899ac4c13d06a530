//! Each thread's current context and drawables, and the operations on them that GLX, EGL and OSMesa share.

use super::current::{self, ContextInUse};
use super::render_context::RenderContext;
use super::{ContextApi, Surface};
use crate::context::Context;
use crate::context::drawable::Drawable;
use crate::diagnostics::frame;
use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::sync::Arc;

thread_local! {
    // Released by `process_hooks::register_thread_exit_handler`.
    static BINDING: ManuallyDrop<RefCell<Option<ThreadBinding>>> = const { ManuallyDrop::new(RefCell::new(None)) };
}

/// A surface, and the program's handle for it.
#[derive(Clone)]
pub struct BoundSurface {
    pub handle: usize,
    pub surface: Arc<Surface>,
    /// EGL's token for the exclusive use of the surface by one thread.
    pub thread_token: Option<Arc<()>>,
}

#[derive(Clone)]
pub struct ThreadBinding {
    pub context: Arc<RenderContext>,
    pub display: usize,
    /// The draw and the read surface. `None` for a surfaceless context.
    pub surfaces: Option<[BoundSurface; 2]>,
}

impl ThreadBinding {
    pub fn draw_surface(&self) -> Option<&BoundSurface> {
        self.surfaces.as_ref().map(|[draw, _]| draw)
    }

    pub fn read_surface(&self) -> Option<&BoundSurface> {
        self.surfaces.as_ref().map(|[_, read]| read)
    }

    pub fn iter_surfaces(&self) -> impl Iterator<Item = &BoundSurface> {
        self.surfaces.iter().flatten()
    }
}

/// Calls `query` with this thread's binding, if `api` created it.
pub fn query_binding<R>(api: ContextApi, query: impl FnOnce(&ThreadBinding) -> Option<R>) -> Option<R> {
    BINDING.with(|binding| binding.borrow().as_ref().filter(|binding| binding.context.api == api).and_then(query))
}

pub fn get_binding(api: ContextApi) -> Option<ThreadBinding> {
    query_binding(api, |binding| Some(binding.clone()))
}

pub fn has_binding(api: ContextApi) -> bool {
    query_binding(api, |_| Some(())).is_some()
}

/// Returns the handle of the current context, or 0.
pub fn get_context_handle(api: ContextApi) -> usize {
    query_binding(api, |binding| Some(binding.context.handle)).unwrap_or(0)
}

/// Returns the handle of the current display, or 0.
pub fn get_display_handle(api: ContextApi) -> usize {
    query_binding(api, |binding| Some(binding.display)).unwrap_or(0)
}

/// Returns the handle of the current surface that `select_surface` returns, or 0.
pub fn get_surface_handle(api: ContextApi, select_surface: fn(&ThreadBinding) -> Option<&BoundSurface>) -> usize {
    query_binding(api, |binding| Some(select_surface(binding)?.handle)).unwrap_or(0)
}

pub fn get_draw_surface(api: ContextApi) -> Option<Arc<Surface>> {
    query_binding(api, |binding| Some(Arc::clone(&binding.draw_surface()?.surface)))
}

pub fn is_context_current(context: &RenderContext) -> bool {
    get_context_handle(context.api) == context.handle
}

pub fn is_surface_current(api: ContextApi, surface: &Arc<Surface>) -> bool {
    let find_surface = |binding: &ThreadBinding| {
        binding.iter_surfaces().any(|bound| Arc::ptr_eq(&bound.surface, surface)).then_some(())
    };
    query_binding(api, find_surface).is_some()
}

/// Replaces this thread's binding with a GLX or EGL one.
pub fn make_current(binding: ThreadBinding) -> Result<(), ContextInUse> {
    if !is_context_current(&binding.context) {
        binding.context.cell.make_current(release_any_context)?;
    }
    let surfaces = binding.surfaces.clone();
    set_binding(binding);
    current::with_checked_context(|gl| match surfaces {
        Some([draw, read]) => gl.attach(draw.surface, read.surface),
        None => gl.detach(),
    });
    Ok(())
}

/// Records `binding`, whose context must be current already.
pub(super) fn set_binding(binding: ThreadBinding) {
    drop(BINDING.with(|current| current.replace(Some(binding))));
}

/// Releases this thread's context, if `api` created it.
pub fn release_context(api: ContextApi) {
    if has_binding(api) {
        release_any_context();
    }
}

pub(super) fn release_any_context() {
    if let Some(ThreadBinding { context, .. }) = get_binding(ContextApi::OsMesa) {
        // The program may have freed its buffer, so draws into it stay queued. Draws into shared textures are flushed
        // now.
        context.cell.with_owned_context(|gl| {
            if gl.is_drawing_to_object() {
                gl.flush_rendering();
            }
        });
    } else {
        current::with_checked_context(Context::detach);
    }
    release_without_flush();
}

pub(super) fn release_without_flush() {
    current::clear_context();
    drop(BINDING.with(|binding| binding.take()));
}

pub fn flush_context(api: ContextApi) {
    if has_binding(api) {
        current::with_checked_context(frame::flush);
    }
}

pub fn finish_context(api: ContextApi) {
    if has_binding(api) {
        current::with_checked_context(frame::finish);
    }
}

/// Flushes this thread's context, and swaps the buffers of `surface`.
pub fn swap_buffers(surface: &Arc<Surface>) {
    if !surface.format().double_buffered {
        current::with_checked_context(frame::flush);
        return;
    }
    surface.prepare_swap();
    current::with_checked_context(Context::flush);
    frame::end_frame_before_swap(surface);
    surface.swap_buffers();
}

/// Orders the window system's drawing on the current surfaces, and their resizing, before later GL commands.
pub fn wait_for_native_rendering(api: ContextApi) {
    let Some(binding) = get_binding(api) else { return };
    current::with_checked_context(Context::flush);
    for BoundSurface { surface, .. } in binding.iter_surfaces() {
        surface.update_size();
        surface.invalidate_front_buffer();
    }
}
