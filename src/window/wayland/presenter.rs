//! The output for a `wl_egl_window`.

use super::native_window::WindowLink;
use super::swapchain::Swapchain;
use super::{WaylandDisplay, WaylandError, WaylandWindow};
use crate::image::Image;
use crate::sys::cancellation::CancellationGuard;
use crate::sys::log::log_message;
use crate::window::{Output, Size};
use parking_lot::Mutex;
use std::sync::Arc;

pub struct WaylandPresenter {
    window: Arc<WindowLink>,
    /// `None` after an error, or once the [`WindowGuard`] has been dropped.
    swapchain: Arc<Mutex<Option<Swapchain>>>,
    /// The size of the frame that is being drawn, which follows the window's at [`Output::query_status`].
    size: Size,
}

/// Ends a presenter's use of the window and the connection when it is dropped. A surface that is still current
/// outlives its handle, but the program may then reuse the window or disconnect.
pub struct WindowGuard {
    window: Arc<WindowLink>,
    swapchain: Arc<Mutex<Option<Swapchain>>>,
}

impl Drop for WindowGuard {
    fn drop(&mut self) {
        self.window.unlink_window();
        *self.swapchain.lock() = None;
    }
}

impl WaylandPresenter {
    pub fn new(
        display: WaylandDisplay,
        window: WaylandWindow,
        has_alpha: bool,
    ) -> Result<(Self, WindowGuard), WaylandError> {
        // The program cannot have a `wl_surface` on a connection of ours.
        if display == WaylandDisplay::DEFAULT {
            return Err(WaylandError::InvalidWindow);
        }
        let connection = display.connect()?;
        let window = WindowLink::new(window, &connection.connection)?;
        let swapchain = Arc::new(Mutex::new(Some(Swapchain::new(connection, has_alpha))));
        let guard = WindowGuard { window: Arc::clone(&window), swapchain: Arc::clone(&swapchain) };
        Ok((Self { size: window.requested_size(), window, swapchain }, guard))
    }

    /// An error is logged, and ends presentation on this surface.
    fn with_swapchain(&self, operation: impl FnOnce(&mut Swapchain) -> Result<(), WaylandError>) {
        // `glFlush` presents too, and is not inside a window-system call.
        let _cancellation_guard = CancellationGuard::disable_cancellation();
        let mut swapchain = self.swapchain.lock();
        if let Some(Err(error)) = swapchain.as_mut().filter(|_| self.window.is_linked()).map(operation) {
            log_message(error);
            *swapchain = None;
        }
    }
}

impl Output for WaylandPresenter {
    fn wait_for_refresh(&mut self) -> bool {
        self.with_swapchain(Swapchain::wait_for_frame_callback);
        true
    }

    fn present_image(&mut self, image: &mut Image) {
        self.with_swapchain(|swapchain| swapchain.commit_frame(image, &self.window));
    }

    fn size(&self) -> Size {
        self.size
    }

    fn may_have_resized(&mut self) -> bool {
        self.window.requested_size() != self.size
    }

    fn query_status(&mut self) {
        self.size = self.window.requested_size();
    }

    fn is_destroyed(&self) -> bool {
        !self.window.is_linked() || self.swapchain.lock().is_none()
    }

    fn is_window(&self) -> bool {
        true
    }
}
