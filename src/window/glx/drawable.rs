//! Windows, pixmaps and pbuffers (GLX 1.4, sections 3.3.4 to 3.3.6).

use super::constants::*;
use super::drawable_table::{GlxDrawable, GlxDrawableType};
use super::error::{GlxResult, glx_error};
use super::{GlxConfig, GlxDisplay, Xid};
use crate::context::drawable::BufferFormat;
use crate::window::attributes::AttributeList;
use crate::window::offscreen::create_offscreen_surface;
use crate::window::pacing::MAX_SWAP_INTERVAL;
use crate::window::x11::XPresenter;
use crate::window::{ContextApi, Surface, binding};
use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::Ordering;

impl GlxDisplay {
    /// Finds the drawable `id` and, for a window that is not current, checks that the ID has not been reused. An X
    /// window's surface is created with `initial_format`, or else with only a front buffer.
    pub(super) fn resolve_drawable(
        &self,
        id: Xid,
        initial_format: Option<BufferFormat>,
    ) -> GlxResult<Arc<GlxDrawable>> {
        if let Some((own_id, drawable)) = self.drawables.find_drawable(id) {
            let is_current = binding::is_surface_current(ContextApi::Glx, &drawable.surface);
            if is_current && !drawable.surface.is_destroyed() || !self.drawables.remove_if_destroyed(own_id, &drawable)
            {
                return Ok(drawable);
            }
        }
        let Some(visual_id) = self.connection().query_visual_id(id as u32) else {
            // Threads that use separate displays may share a drawable.
            let displays = Self::list_open_displays();
            let mut drawables = displays.iter().filter_map(|display| Some(display.drawables.find_drawable(id)?.1));
            return (drawables.find(|drawable| drawable.drawable_type != GlxDrawableType::XWindow))
                .ok_or_else(|| glx_error!(GLX_BAD_DRAWABLE, id, "drawable={id:#x} is not a window or GLX drawable"));
        };
        let config = self.get_window_config(id, visual_id)?;
        let color_index = config.format.color_index;
        let format = initial_format.filter(|format| format.color_index == color_index).unwrap_or(BufferFormat {
            double_buffered: false,
            color_index,
            has_alpha: false,
            channel_type: Default::default(),
            depth_bits: 0,
            stencil_bits: 0,
            has_accum: false,
            samples: 1,
        });
        let surface = self.create_window_surface(id, GlxConfig { format, ..config })?;
        Ok(self.drawables.insert_drawable(id, &GlxDrawable::new(GlxDrawableType::XWindow, config, surface)))
    }

    fn get_window_config(&self, window: Xid, visual_id: u32) -> GlxResult<GlxConfig> {
        self.configs.find_primary_config(visual_id).ok_or_else(|| {
            glx_error!(BAD_MATCH, window, "visual {visual_id:#x} of window {window:#x} does not support OpenGL")
        })
    }

    fn create_window_surface(&self, window: Xid, config: GlxConfig) -> GlxResult<Arc<Surface>> {
        let presenter = XPresenter::from_window(self.connection(), window as u32, config.visual)
            .ok_or_else(|| glx_error!(BAD_WINDOW, window, "window={window:#x} is not an InputOutput window"))?;
        Ok(Surface::new(config.format, Box::new(presenter))?)
    }

    fn add_drawable(&self, drawable_type: GlxDrawableType, config: GlxConfig, surface: Arc<Surface>) -> GlxResult<Xid> {
        let id = self.connection().generate_id().ok_or_else(|| glx_error!(BAD_ALLOC, 0, "no resource ID is left"))?;
        self.drawables.insert_drawable(id.into(), &GlxDrawable::new(drawable_type, config, surface));
        Ok(id.into())
    }

    /// The window need not have the visual of `config`: a screen saver cannot choose that of the root window.
    pub fn create_window(&self, config: GlxConfig, window: Xid) -> GlxResult<Xid> {
        let visual_id = (self.connection().query_visual_id(window as u32))
            .ok_or_else(|| glx_error!(BAD_WINDOW, window, "window={window:#x} is not a window"))?;
        if let Some((id, drawable)) = self.drawables.find_drawable(window)
            && drawable.drawable_type != GlxDrawableType::XWindow
            && !self.drawables.remove_if_destroyed(id, &drawable)
        {
            return Err(glx_error!(BAD_ALLOC, window, "window={window:#x} already has the GLXWindow {id:#x}"));
        }
        let visual = self.get_window_config(window, visual_id)?.visual;
        if (visual.screen_index, visual.is_indexed()) != (config.visual.screen_index, config.format.color_index) {
            return Err(glx_error!(BAD_MATCH, window, "window={window:#x} lacks the config's screen or color mode"));
        }
        let surface = self.create_window_surface(window, GlxConfig { visual, ..config })?;
        self.drawables.remove_drawable(window, |_| true);
        self.add_drawable(GlxDrawableType::GlxWindow { x_window: window }, config, surface)
    }

    pub fn create_pixmap(&self, config: GlxConfig, pixmap: Xid) -> GlxResult<Xid> {
        let connection = self.connection();
        let create_error = || glx_error!(BAD_PIXMAP, pixmap, "pixmap={pixmap:#x} is not a pixmap");
        let geometry = connection.query_pixmap_geometry(pixmap as u32).ok_or_else(create_error)?;
        let visual =
            config.to_framebuffer_config().find_pixmap_visual(&connection.screens, geometry).ok_or_else(|| {
                let (screen, depth) = (geometry.screen_index, geometry.depth);
                glx_error!(BAD_MATCH, pixmap, "the pixmap's screen={screen} or depth={depth} differs from the config's")
            })?;
        let presenter = XPresenter::from_pixmap(connection, pixmap as u32, visual).ok_or_else(create_error)?;
        // A pixmap is never swapped, so a back buffer would never be presented.
        let format = BufferFormat { double_buffered: false, ..config.format };
        self.add_drawable(GlxDrawableType::Pixmap, config, Surface::new(format, Box::new(presenter))?)
    }

    pub fn create_pbuffer(&self, config: GlxConfig, attributes: &AttributeList) -> GlxResult<Xid> {
        let [width, height] = [GLX_PBUFFER_WIDTH, GLX_PBUFFER_HEIGHT].map(|name| attributes.get_or(name, 0));
        if width.min(height) < 0 {
            return Err(glx_error!(BAD_VALUE, 0, "width={width} or height={height} is negative"));
        }
        let is_largest_requested = attributes.is_positive(GLX_LARGEST_PBUFFER);
        let surface = create_offscreen_surface(config.format, (width as usize, height as usize), is_largest_requested)?;
        self.add_drawable(GlxDrawableType::Pbuffer { is_largest_requested }, config, surface)
    }

    /// Removes the drawable `id` from this display or another. If it is current, its surface lasts until it is released.
    fn remove_drawable(&self, id: Xid, is_match: fn(&GlxDrawable) -> bool) -> Option<Arc<GlxDrawable>> {
        let remove_from = |display: &Self| display.drawables.remove_drawable(id, is_match);
        remove_from(self).or_else(|| Self::list_open_displays().iter().find_map(|display| remove_from(display)))
    }

    /// A `GLXWindow` ends with its X window, after which destroying it is an error.
    pub fn destroy_window(&self, id: Xid) -> GlxResult {
        let window =
            self.remove_drawable(id, GlxDrawable::is_window).filter(|window| !window.surface.query_is_destroyed());
        window.map(drop).ok_or_else(|| glx_error!(GLX_BAD_WINDOW, id, "window={id:#x} is not a GLXWindow"))
    }

    pub fn destroy_pixmap(&self, id: Xid) -> GlxResult {
        let pixmap = self.remove_drawable(id, |drawable| drawable.drawable_type == GlxDrawableType::Pixmap);
        pixmap.map(drop).ok_or_else(|| glx_error!(GLX_BAD_PIXMAP, id, "pixmap={id:#x} is not a GLXPixmap"))
    }

    pub fn destroy_pbuffer(&self, id: Xid) -> GlxResult {
        let pbuffer =
            self.remove_drawable(id, |drawable| matches!(drawable.drawable_type, GlxDrawableType::Pbuffer { .. }));
        pbuffer.map(drop).ok_or_else(|| glx_error!(GLX_BAD_PBUFFER, id, "pbuffer={id:#x} is not a GLXPbuffer"))
    }

    /// Like [`Self::resolve_drawable`], but a current window stays valid after it has been destroyed.
    pub(super) fn get_drawable(&self, id: Xid) -> GlxResult<Arc<GlxDrawable>> {
        let known = self.drawables.find_drawable(id).map(|(_, drawable)| drawable);
        let current = known.filter(|drawable| binding::is_surface_current(ContextApi::Glx, &drawable.surface));
        current.map_or_else(|| self.resolve_drawable(id, None), Ok)
    }

    /// Returns `None` for an unknown attribute.
    pub fn query_drawable(&self, id: Xid, name: c_int) -> GlxResult<Option<u32>> {
        let drawable = self.get_drawable(id)?;
        let is_largest_pbuffer = drawable.drawable_type == GlxDrawableType::Pbuffer { is_largest_requested: true };
        Ok(Some(match name {
            GLX_WIDTH => drawable.surface.query_size().0 as u32,
            GLX_HEIGHT => drawable.surface.query_size().1 as u32,
            GLX_FBCONFIG_ID => drawable.config.id as u32,
            GLX_SCREEN => drawable.config.visual.screen_index as u32,
            GLX_PRESERVED_CONTENTS => 1,
            GLX_LARGEST_PBUFFER => is_largest_pbuffer.into(),
            GLX_EVENT_MASK => drawable.event_mask.load(Ordering::Relaxed),
            GLX_SWAP_INTERVAL_EXT => drawable.surface.swap_interval(),
            GLX_MAX_SWAP_INTERVAL_EXT => MAX_SWAP_INTERVAL,
            _ => return Ok(None),
        }))
    }

    fn get_event_source(&self, id: Xid) -> GlxResult<Arc<GlxDrawable>> {
        let drawable =
            Some(self.get_drawable(id)?).filter(|drawable| drawable.drawable_type != GlxDrawableType::Pixmap);
        drawable.ok_or_else(|| glx_error!(GLX_BAD_DRAWABLE, id, "drawable={id:#x} is a pixmap, which has no events"))
    }

    /// Stores the event mask. The only GLX event reports a loss of pbuffer contents, which never happens in FixGL.
    pub fn set_event_mask(&self, id: Xid, event_mask: u32) -> GlxResult {
        self.get_event_source(id).map(|drawable| drawable.event_mask.store(event_mask, Ordering::Relaxed))
    }

    pub fn get_event_mask(&self, id: Xid) -> GlxResult<u32> {
        self.get_event_source(id).map(|drawable| drawable.event_mask.load(Ordering::Relaxed))
    }
}
