//! Window, pbuffer and pixmap surfaces (EGL 1.5, section 3.5).

use super::constants::*;
use super::surface_attributes::validate_surface_attributes;
use super::{EglDisplayState, EglResult, EglSurfaceType, NativeWindow, check_condition};
use crate::context::drawable::BufferFormat;
use crate::sys::log::log_message;
use crate::window::attributes::AttributeList;
use crate::window::binding::{self, BoundSurface};
use crate::window::config::FramebufferConfig;
use crate::window::handles::allocate_handle;
use crate::window::offscreen::create_offscreen_surface;
use crate::window::wayland::{WaylandError, WaylandPresenter, WaylandWindow, WindowGuard};
use crate::window::x11::XPresenter;
use crate::window::{ContextApi, Surface};
use parking_lot::Mutex;
use std::sync::{Arc, Weak};

pub struct EglSurfaceState {
    handle: usize,
    pub(super) surface_type: EglSurfaceType,
    pub(super) config_handle: usize,
    pub(super) surface: Arc<Surface>,
    /// The creation attributes, updated by `eglSurfaceAttrib`.
    pub(super) attributes: Mutex<AttributeList>,
    /// A token that is alive while the surface is current to a thread.
    thread_token: Mutex<Weak<()>>,
    _wayland_guard: Option<WindowGuard>,
}

impl EglSurfaceState {
    /// Updates the surface's size for binding. Fails if it is current to another thread.
    pub(super) fn acquire_for_thread(&self) -> EglResult<BoundSurface> {
        let is_current = binding::is_surface_current(ContextApi::Egl, &self.surface);
        let thread_token = {
            let mut weak_token = self.thread_token.lock();
            check_condition(is_current || weak_token.strong_count() == 0, EGL_BAD_ACCESS)?;
            let token = weak_token.upgrade().unwrap_or_default();
            *weak_token = Arc::downgrade(&token);
            Some(token)
        };
        // Toolkits repeat their binding in every frame, which must not cost a round trip.
        if is_current {
            self.surface.update_size();
        } else {
            self.surface.query_size();
        }
        Ok(BoundSurface { handle: self.handle, surface: Arc::clone(&self.surface), thread_token })
    }
}

impl EglDisplayState {
    pub fn get_surface(&self, handle: usize) -> EglResult<Arc<EglSurfaceState>> {
        self.surfaces.lock().get(&handle).cloned().ok_or(EGL_BAD_SURFACE)
    }

    fn create_window_presenter(&self, window: u32, config: FramebufferConfig) -> EglResult<XPresenter> {
        let connection = self.connection.as_ref().ok_or(EGL_BAD_NATIVE_WINDOW)?;
        let visual = connection.find_visual(connection.query_visual_id(window).ok_or(EGL_BAD_NATIVE_WINDOW)?);
        let visual = visual.filter(|visual| !visual.is_indexed() && Some(visual.screen_index) == config.screen_index());
        XPresenter::from_window(connection, window, visual.ok_or(EGL_BAD_MATCH)?).ok_or(EGL_BAD_NATIVE_WINDOW)
    }

    fn create_wayland_presenter(
        &self,
        window: WaylandWindow,
        config: FramebufferConfig,
    ) -> EglResult<(WaylandPresenter, WindowGuard)> {
        let display = self.wayland_display.ok_or(EGL_BAD_NATIVE_WINDOW)?;
        let result = WaylandPresenter::new(display, window, config.format.has_alpha);
        result.inspect_err(|error| log_message(error)).map_err(|error| match error {
            WaylandError::WindowInUse => EGL_BAD_ALLOC,
            _ => EGL_BAD_NATIVE_WINDOW,
        })
    }

    pub(super) fn create_pixmap_presenter(&self, pixmap: u32, config: FramebufferConfig) -> EglResult<XPresenter> {
        let (connection, geometry) = self.query_pixmap(pixmap)?;
        let visual = config.find_pixmap_visual(&connection.screens, geometry).ok_or(EGL_BAD_MATCH)?;
        XPresenter::from_pixmap(connection, pixmap, visual).ok_or(EGL_BAD_NATIVE_PIXMAP)
    }

    /// Whether the native drawable has a surface. Destroyed windows are ignored, because the server may reuse their
    /// IDs.
    fn has_drawable_surface(&self, native_drawable: EglSurfaceType) -> bool {
        let is_match = |state: &&Arc<EglSurfaceState>| state.surface_type == native_drawable;
        let matches = Vec::from_iter(self.surfaces.lock().values().filter(is_match).cloned());
        matches.iter().any(|state| !state.surface.query_is_destroyed())
    }

    /// Returns the handle of a new surface.
    pub fn create_surface(
        &self,
        config_handle: usize,
        surface_type: EglSurfaceType,
        attributes: AttributeList,
    ) -> EglResult<usize> {
        // The platform extensions give these errors precedence.
        let config = match (surface_type, &self.connection) {
            (EglSurfaceType::Window(NativeWindow::X11(_)), None) => return Err(EGL_BAD_NATIVE_WINDOW),
            (EglSurfaceType::Pixmap(_), None) if self.is_wayland() => return Err(EGL_BAD_PARAMETER),
            (EglSurfaceType::Pixmap(_), None) => return Err(EGL_BAD_NATIVE_PIXMAP),
            _ => self.get_config(config_handle)?,
        };
        validate_surface_attributes(surface_type, &attributes)?;
        check_condition(
            surface_type == EglSurfaceType::Pbuffer || !self.has_drawable_surface(surface_type),
            EGL_BAD_ALLOC,
        )?;
        // Only a window can have two color buffers (section 2.2.2).
        let single_format = BufferFormat { double_buffered: false, ..config.format };
        let mut wayland_guard = None;
        let surface = match surface_type {
            EglSurfaceType::Window(window) => {
                let is_single_buffered = attributes.get(EGL_RENDER_BUFFER) == Some(EGL_SINGLE_BUFFER);
                let format = if is_single_buffered { single_format } else { config.format };
                match window {
                    NativeWindow::X11(id) => Surface::new(format, Box::new(self.create_window_presenter(id, config)?)),
                    NativeWindow::Wayland(window) => {
                        let (presenter, guard) = self.create_wayland_presenter(window, config)?;
                        wayland_guard = Some(guard);
                        Surface::new(format, Box::new(presenter)).inspect(|surface| surface.set_swap_interval(1))
                    }
                }
            }
            EglSurfaceType::Pixmap(pixmap) => {
                Surface::new(single_format, Box::new(self.create_pixmap_presenter(pixmap, config)?))
            }
            EglSurfaceType::Pbuffer => {
                let size = (attributes.get_or(EGL_WIDTH, 0) as usize, attributes.get_or(EGL_HEIGHT, 0) as usize);
                create_offscreen_surface(single_format, size, attributes.is_positive(EGL_LARGEST_PBUFFER))
            }
        };
        let (handle, surface) = (allocate_handle(), surface.or(Err(EGL_BAD_ALLOC))?);
        let (attributes, thread_token) = (Mutex::new(attributes), Mutex::default());
        let state = EglSurfaceState {
            handle,
            surface_type,
            config_handle,
            surface,
            attributes,
            thread_token,
            _wayland_guard: wayland_guard,
        };
        self.surfaces.lock().insert(handle, Arc::new(state));
        Ok(handle)
    }

    pub fn destroy_surface(&self, handle: usize) -> EglResult {
        let surface = self.surfaces.lock().remove(&handle);
        surface.map(drop).ok_or(EGL_BAD_SURFACE)
    }

    /// Implements `eglBindTexImage` and `eglReleaseTexImage`, which always fail: only OpenGL ES has texture formats.
    pub fn bind_texture_image(&self, handle: usize) -> EglResult {
        let is_pbuffer = self.get_surface(handle)?.surface_type == EglSurfaceType::Pbuffer;
        Err(if is_pbuffer { EGL_BAD_MATCH } else { EGL_BAD_SURFACE })
    }
}
