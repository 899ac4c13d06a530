//! Commits frames to a `wl_surface`, and paces them with frame callbacks.

use super::WaylandError;
use super::buffer_pool::BufferPool;
use super::connection::{PendingEvent, ShmConnection};
use super::native_window::WindowLink;
use crate::image::Image;
use std::time::Duration;
use wayland_client::Proxy;
use wayland_client::protocol::wl_surface::REQ_OFFSET_SINCE;

/// A compositor sends no frame callback for a hidden surface, whose program must still handle its events.
const FRAME_CALLBACK_TIMEOUT: Duration = Duration::from_millis(100);

pub struct Swapchain {
    /// Precedes `connection`, which must still exist when the buffers are dropped.
    pool: BufferPool,
    connection: ShmConnection,
    /// At most one callback is outstanding, so that those of a hidden surface do not accumulate.
    frame_callback: PendingEvent,
}

impl Swapchain {
    pub fn new(connection: ShmConnection, has_alpha: bool) -> Self {
        Self { pool: BufferPool::new(has_alpha), connection, frame_callback: PendingEvent::default() }
    }

    pub fn wait_for_frame_callback(&mut self) -> Result<(), WaylandError> {
        self.connection.wait_until(FRAME_CALLBACK_TIMEOUT, || !self.frame_callback.is_pending())
    }

    /// A compositor may hold a buffer indefinitely, so it gets a copy of `frame`. That also resolves samples and
    /// deferred clears.
    pub fn commit_frame(&mut self, frame: &Image, window: &WindowLink) -> Result<(), WaylandError> {
        let Some(buffer) = self.pool.acquire_buffer(&mut self.connection, frame)? else { return Ok(()) };
        buffer.image.copy_overlap(frame);
        buffer.image.planes_mut()[0].resolve_fast_clears();
        window.attach_buffer((frame.width(), frame.height()), |surface, [x, y]| {
            if !self.frame_callback.is_pending() {
                self.frame_callback.set_pending(true);
                surface.frame(&self.connection.queue.handle(), self.frame_callback.clone());
            }
            // Where the offset has its own request, passing it to `attach` is a protocol error.
            if surface.version() >= REQ_OFFSET_SINCE && [x, y] != [0, 0] {
                surface.offset(x, y);
                surface.attach(Some(&buffer.proxy), 0, 0);
            } else {
                surface.attach(Some(&buffer.proxy), x, y);
            }
            surface.damage(0, 0, i32::MAX, i32::MAX);
            surface.commit();
            buffer.release_event.set_pending(true);
        });
        self.connection.flush_requests()
    }
}
