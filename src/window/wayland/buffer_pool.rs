//! The `wl_shm` buffers of a surface. A buffer is reused once the compositor has released it.

use super::WaylandError;
use super::connection::{PendingEvent, ShmConnection};
use crate::image::{Image, get_surface_stride};
use crate::sys::memory::track_allocation;
use crate::window::shared_memory::create_shared_memory;
use std::io::{self, ErrorKind};
use std::os::fd::AsFd;
use std::time::Duration;
use wayland_client::protocol::wl_buffer::WlBuffer;
use wayland_client::protocol::wl_shm::Format;

/// A compositor can hold one buffer on the display, one queued for the display and one that is committed.
const MAX_BUFFER_COUNT: usize = 4;

/// A frame is dropped if a stalled compositor releases no buffer for this long.
const RELEASE_TIMEOUT: Duration = Duration::from_secs(1);

pub struct ShmBuffer {
    pub proxy: WlBuffer,
    pub image: Image,
    pub release_event: PendingEvent,
}

impl ShmBuffer {
    /// Creates a buffer with the size and texel format of `frame`.
    fn new(connection: &ShmConnection, frame: &Image, format: Format) -> io::Result<Self> {
        let (width, height) = (frame.width(), frame.height());
        let row_bytes = get_surface_stride(width) * size_of::<u32>();
        let (memory, file) = create_shared_memory(row_bytes * height)?;
        track_allocation(memory.len()).or(Err(ErrorKind::OutOfMemory))?;
        let (queue, release_event) = (connection.queue.handle(), PendingEvent::default());
        // The largest surface has about 2^30 bytes.
        let pool = connection.shm.create_pool(file.as_fd(), memory.len() as i32, &queue, ());
        let proxy =
            pool.create_buffer(0, width as i32, height as i32, row_bytes as i32, format, &queue, release_event.clone());
        pool.destroy();
        Ok(Self {
            proxy,
            image: Image::from_external_memory(frame.format(), Box::new(memory), [width, height]),
            release_event,
        })
    }

    fn is_free(&self) -> bool {
        !self.release_event.is_pending()
    }
}

impl Drop for ShmBuffer {
    fn drop(&mut self) {
        self.proxy.destroy();
    }
}

pub struct BufferPool {
    format: Format,
    buffers: Vec<ShmBuffer>,
}

impl BufferPool {
    pub fn new(has_alpha: bool) -> Self {
        Self { format: if has_alpha { Format::Argb8888 } else { Format::Xrgb8888 }, buffers: Vec::new() }
    }

    /// Returns a free buffer with the size of `frame`, or `None` after [`RELEASE_TIMEOUT`].
    pub fn acquire_buffer(
        &mut self,
        connection: &mut ShmConnection,
        frame: &Image,
    ) -> Result<Option<&mut ShmBuffer>, WaylandError> {
        let timeout = if self.buffers.len() < MAX_BUFFER_COUNT { Duration::ZERO } else { RELEASE_TIMEOUT };
        connection.wait_until(timeout, || self.buffers.iter().any(ShmBuffer::is_free))?;
        self.buffers.retain(|buffer| !buffer.is_free() || buffer.image.bounds() == frame.bounds());
        if !self.buffers.iter().any(ShmBuffer::is_free) && self.buffers.len() < MAX_BUFFER_COUNT {
            self.buffers.push(ShmBuffer::new(connection, frame, self.format).map_err(WaylandError::BufferAllocation)?);
        }
        Ok(self.buffers.iter_mut().find(|buffer| buffer.is_free()))
    }
}
