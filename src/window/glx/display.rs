//! The GLX state of an open `Display`.

use super::config_table::ConfigTable;
use super::context;
use super::drawable_table::DrawableTable;
use crate::window::x11::XConnection;
use crate::window::x11::xlib::{GlxExtensionCodes, XlibDisplay};
use crate::window::{ContextApi, binding};
use parking_lot::Mutex;
use std::sync::Arc;

static DISPLAYS: Mutex<Vec<Arc<GlxDisplay>>> = Mutex::new(Vec::new());

pub struct GlxDisplay {
    xlib_display: Arc<XlibDisplay>,
    pub configs: ConfigTable,
    pub(super) drawables: DrawableTable,
}

impl GlxDisplay {
    /// Finds a display that has been used with GLX and has not been closed since.
    pub fn find_by_address(address: usize) -> Option<Arc<Self>> {
        DISPLAYS.lock().iter().find(|display| display.address() == address).cloned()
    }

    pub fn get_or_create(xlib_display: Arc<XlibDisplay>) -> Arc<Self> {
        let mut displays = DISPLAYS.lock();
        if let Some(display) = displays.iter().find(|display| display.address() == xlib_display.address) {
            return Arc::clone(display);
        }
        xlib_display.close_hook.get_or_init(|| handle_display_closed);
        let configs = ConfigTable::new(&xlib_display.connection.screens);
        let display = Arc::new(Self { xlib_display, configs, drawables: DrawableTable::default() });
        displays.push(Arc::clone(&display));
        display
    }

    pub(super) fn list_open_displays() -> Vec<Arc<Self>> {
        DISPLAYS.lock().clone()
    }

    pub fn address(&self) -> usize {
        self.xlib_display.address
    }

    pub fn extension_codes(&self) -> GlxExtensionCodes {
        self.xlib_display.glx_codes
    }

    pub(super) fn connection(&self) -> &Arc<XConnection> {
        &self.xlib_display.connection
    }
}

fn handle_display_closed(address: usize) {
    let _closed_display = DISPLAYS.lock().extract_if(.., |display| display.address() == address).next();
    if binding::get_display_handle(ContextApi::Glx) == address {
        binding::release_context(ContextApi::Glx);
    }
    context::destroy_display_contexts(address);
}
