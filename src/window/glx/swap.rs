//! Buffer swaps and swap intervals (GLX 1.4, section 3.3.10, and the swap control extensions).

use super::constants::{GLX_BAD_CONTEXT, GLX_BAD_VALUE};
use super::drawable_table::SweepTrigger;
use super::error::{GlxResult, glx_error};
use super::{GlxDisplay, Xid};
use crate::window::{ContextApi, Surface, binding};
use std::ffi::c_int;
use std::sync::Arc;

impl GlxDisplay {
    /// A current drawable stays usable after it has been destroyed.
    fn find_current_surface(&self, id: Xid) -> Option<Arc<Surface>> {
        binding::query_binding(ContextApi::Glx, |binding| {
            let draw = binding.draw_surface().filter(|draw| draw.handle == id as usize)?;
            (binding.display == self.address()).then(|| Arc::clone(&draw.surface))
        })
    }

    pub fn swap_buffers(&self, id: Xid) -> GlxResult {
        match self.find_current_surface(id) {
            Some(surface) => binding::swap_buffers(&surface),
            None => match self.get_drawable(id) {
                Err(_) if self.drawables.was_window_destroyed(id) => {}
                result => binding::swap_buffers(&result?.surface),
            },
        }
        self.drawables.sweep_destroyed_windows(self.connection(), SweepTrigger::Swap);
        Ok(())
    }

    /// Programs pass `glXGetCurrentDrawable()` regardless of its type, so a current pbuffer or pixmap is accepted.
    pub fn set_swap_interval(&self, id: Xid, interval: c_int) -> GlxResult {
        let interval = interval.try_into().map_err(|_| glx_error!(BAD_VALUE, 0, "interval={interval} is negative"))?;
        let find_window_surface =
            || Some(Arc::clone(&self.get_drawable(id).ok().filter(|drawable| drawable.is_window())?.surface));
        let surface = (self.find_current_surface(id).or_else(find_window_surface))
            .ok_or_else(|| glx_error!(BAD_WINDOW, id, "drawable={id:#x} is not a window or GLXWindow"))?;
        surface.set_swap_interval(interval);
        Ok(())
    }
}

/// Sets the swap interval of the current drawable, and returns a GLX status code.
pub fn set_current_swap_interval(interval: c_int) -> c_int {
    let Ok(interval) = interval.try_into() else { return GLX_BAD_VALUE };
    let Some(surface) = binding::get_draw_surface(ContextApi::Glx) else { return GLX_BAD_CONTEXT };
    surface.set_swap_interval(interval);
    0
}

pub fn get_current_swap_interval() -> c_int {
    binding::get_draw_surface(ContextApi::Glx).map_or(0, |surface| surface.swap_interval() as c_int)
}
