//! The program's `wl_egl_window`, through the driver interface of `wayland-egl-backend.h`.
#![allow(unsafe_code, reason = "the program's wl_egl_window")]

use super::WaylandError;
use crate::window::{MAX_SURFACE_SIZE, Size};
use parking_lot::Mutex;
use std::ffi::{c_int, c_void};
use std::ptr::NonNull;
use std::sync::Arc;
use wayland_client::backend::ObjectId;
use wayland_client::protocol::wl_surface::WlSurface;
use wayland_client::{Connection, Proxy};

/// Later versions only append fields. Before version 3, the first field was a pointer.
const SUPPORTED_VERSIONS: std::ops::Range<isize> = 3..4096;

#[repr(C)]
struct WlEglWindow {
    version: isize,
    size: [c_int; 2],
    offset: [c_int; 2],
    attached_size: [c_int; 2],
    driver_private: *const c_void,
    resize_callback: Option<unsafe extern "C" fn(*mut WlEglWindow, *const c_void)>,
    destroy_window_callback: Option<unsafe extern "C" fn(*const c_void)>,
    surface: *mut c_void,
}

/// A `wl_egl_window` that the program has passed to create a surface.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct WaylandWindow(Option<NonNull<WlEglWindow>>);

// SAFETY: libwayland-egl has no thread affinity, and `WindowLink` accesses the window under a mutex.
unsafe impl Send for WaylandWindow {}
// SAFETY: as for `Send`.
unsafe impl Sync for WaylandWindow {}

impl WaylandWindow {
    /// # Safety
    /// `pointer` is null or a `wl_egl_window`, and the result creates a surface only during the current EGL call. The
    /// window's `wl_surface` is on the display of that call, and outlives the window or the EGL surface.
    pub unsafe fn from_pointer(pointer: *mut c_void) -> Self {
        Self(NonNull::new(pointer.cast()))
    }
}

/// Follows a window's resizing and destruction, which the program may do on any thread.
pub struct WindowLink {
    surface: WlSurface,
    state: Mutex<LinkState>,
}

struct LinkState {
    /// Null once the window has been destroyed or unlinked. Until then, it owns a reference to the link.
    window: WaylandWindow,
    requested_size: [c_int; 2],
    /// The movement of the top left corner that accompanies the next buffer.
    offset: [c_int; 2],
}

impl WindowLink {
    pub fn new(window: WaylandWindow, connection: &Connection) -> Result<Arc<Self>, WaylandError> {
        // SAFETY: the window is valid during this call. Its version is checked before its other fields are used.
        let native = unsafe {
            let pointer = window.0.filter(|pointer| SUPPORTED_VERSIONS.contains(&pointer.cast().read()));
            pointer.map(|mut pointer| pointer.as_mut()).filter(|native| !native.surface.is_null())
        };
        let native = native.ok_or(WaylandError::InvalidWindow)?;
        if !native.driver_private.is_null() {
            return Err(WaylandError::WindowInUse);
        }
        // SAFETY: the `wl_surface` is used only while the window is linked.
        let surface_id = unsafe { ObjectId::from_ptr(WlSurface::interface(), native.surface.cast()) };
        let surface = surface_id.and_then(|id| WlSurface::from_id(connection, id));
        let state = Mutex::new(LinkState { window, requested_size: native.size, offset: native.offset });
        let link = Arc::new(Self { surface: surface.or(Err(WaylandError::InvalidWindow))?, state });
        native.driver_private = Arc::into_raw(Arc::clone(&link)).cast();
        native.resize_callback = Some(handle_resize);
        native.destroy_window_callback = Some(handle_destroy);
        Ok(link)
    }

    pub fn requested_size(&self) -> Size {
        let [width, height] = self.state.lock().requested_size.map(|size| (size as usize).clamp(1, MAX_SURFACE_SIZE));
        (width, height)
    }

    pub fn is_linked(&self) -> bool {
        self.state.lock().window.0.is_some()
    }

    /// Unless the window is gone, records `size` as attached, and calls `attach` with the surface and its offset.
    pub fn attach_buffer(&self, (width, height): Size, attach: impl FnOnce(&WlSurface, [c_int; 2])) {
        let mut state = self.state.lock();
        let Some(window) = state.window.0 else { return };
        // SAFETY: `handle_destroy` waits for the mutex before the window is freed.
        unsafe { (*window.as_ptr()).attached_size = [width as c_int, height as c_int] };
        attach(&self.surface, std::mem::take(&mut state.offset));
    }

    /// Makes the window available for another surface.
    pub fn unlink_window(&self) {
        let mut state = self.state.lock();
        let Some(mut window) = state.window.0.take() else { return };
        // SAFETY: the window was still linked, so it is valid and owns a reference, which is not the caller's.
        unsafe {
            let native = window.as_mut();
            (native.resize_callback, native.destroy_window_callback) = (None, None);
            Arc::decrement_strong_count(std::mem::take(&mut native.driver_private).cast::<Self>());
        }
    }
}

/// # Safety
/// `link` is the `driver_private` of `window`, which is linked.
unsafe extern "C" fn handle_resize(window: *mut WlEglWindow, link: *const c_void) {
    // SAFETY: guaranteed by the caller.
    unsafe {
        let mut state = (*link.cast::<WindowLink>()).state.lock();
        (state.requested_size, state.offset) = ((*window).size, (*window).offset);
    }
}

/// # Safety
/// `link` is the `driver_private` of a linked window, which is about to be freed.
unsafe extern "C" fn handle_destroy(link: *const c_void) {
    // SAFETY: takes ownership of the window's reference.
    let link = unsafe { Arc::from_raw(link.cast::<WindowLink>()) };
    link.state.lock().window.0 = None;
}
