//! The common implementation of all drawables: a set of buffers and an [`Output`].
//!
//! A window can be resized at any time, and a size query costs a round trip. So a surface applies the size that each
//! presentation reports, and makes a blocking query only when a resize is likely: at a viewport or the start of a frame
//! if [`Output::may_have_resized`], at the first unknown viewport of a frame, and after an idle period.

use super::config::merge_formats;
use super::output::ConnectionLock;
use super::pacing::{MAX_SWAP_INTERVAL, SwapPacer};
use super::render_context::HANDLE_RESERVE_BYTES;
use super::surface_state::SurfaceState;
use super::{Output, Size};
use crate::context::drawable::{BufferFormat, Drawable, DrawableBuffers};
use crate::image::{ChannelType, OutOfMemory, Rect};
use crate::sys::memory::track_allocation;
use parking_lot::Mutex;
use std::sync::Arc;
use std::time::Duration;

/// After this much time between frames, a round trip adds about 1% to the frame.
const IDLE_THRESHOLD: Duration = Duration::from_millis(4);

/// Lock order: `connection_lock`, then `state`. Rasterization holds only `state`, and never uses the connection.
pub struct Surface {
    connection_lock: Option<Arc<dyn ConnectionLock>>,
    state: Mutex<SurfaceState>,
    /// A copy of the state's format that can be read during rasterization.
    format: Mutex<BufferFormat>,
    pacer: Mutex<SwapPacer>,
    is_window: bool,
}

impl Surface {
    pub fn new(format: BufferFormat, output: Box<dyn Output>) -> Result<Arc<Self>, OutOfMemory> {
        track_allocation(HANDLE_RESERVE_BYTES)?;
        let (connection_lock, is_window) = (output.get_connection_lock(), output.is_window());
        let state = Mutex::new(SurfaceState::new(format, output)?);
        Ok(Arc::new(Self { connection_lock, state, format: Mutex::new(format), pacer: Mutex::default(), is_window }))
    }

    /// Locks the state for an `operation` that may communicate with the window system.
    fn with_connection<R: Default>(&self, mut operation: impl FnMut(&mut SurfaceState) -> R) -> R {
        let Some(connection_lock) = &self.connection_lock else { return operation(&mut self.state.lock()) };
        let mut result = R::default();
        connection_lock.run_locked(&mut || result = operation(&mut self.state.lock()));
        result
    }

    /// Both outputs must have no connection, and use the default [`Output::allocate_color_buffers`].
    pub fn replace_output(&self, output: Box<dyn Output>) -> Result<(), OutOfMemory> {
        self.state.lock().replace_output(output)
    }

    /// Sets the channel type. A change discards the color buffers' contents. The context must have been flushed.
    pub fn set_channel_type(&self, channel_type: ChannelType) -> Result<(), OutOfMemory> {
        let format = BufferFormat { channel_type, ..self.format() };
        if format != self.format() {
            self.state.lock().replace_color_buffers(format)?;
            *self.format.lock() = format;
        }
        Ok(())
    }

    /// Adds the buffers of `required_format` that the surface lacks. The existing buffers keep their contents.
    pub fn add_buffers(&self, required_format: BufferFormat) -> Result<(), OutOfMemory> {
        if merge_formats(self.format(), required_format) == self.format() {
            return Ok(());
        }
        let error = self.with_connection(|state| {
            let format = merge_formats(self.format(), required_format);
            state.extend_format(format).map(|()| *self.format.lock() = format).err()
        });
        error.map_or(Ok(()), Err)
    }

    /// Precedes the rasterization of the frame that [`Self::swap_buffers`] presents.
    pub fn prepare_swap(&self) {
        self.with_connection(|state| state.output.prepare_present());
    }

    /// Presents the back buffer asynchronously. The context must have been flushed.
    pub fn swap_buffers(&self) {
        let is_paced = self.pacer.lock().is_enabled();
        let has_refreshed = is_paced && self.state.lock().output.wait_for_refresh();
        let delay = self.pacer.lock().get_delay(has_refreshed);
        if !delay.is_zero() {
            std::thread::sleep(delay);
        }
        self.with_connection(SurfaceState::swap_buffers);
    }

    pub fn swap_interval(&self) -> u32 {
        self.pacer.lock().interval
    }

    pub fn set_swap_interval(&self, interval: u32) {
        self.pacer.lock().interval = interval.min(MAX_SWAP_INTERVAL);
    }

    /// Makes a round trip, and resizes the buffers if necessary.
    pub fn query_size(&self) -> Size {
        self.with_connection(|state| {
            state.update_size(true);
            state.presented_at = None;
            state.size()
        })
    }

    /// Like [`Self::query_size`], but only if there is evidence of a resize.
    pub fn update_size(&self) {
        self.with_connection(|state| state.update_size(false));
    }

    /// Schedules a readback of the destination before the next use of the front buffer, unless that would overwrite
    /// pixels that have not been presented yet.
    pub fn invalidate_front_buffer(&self) {
        let mut state = self.state.lock();
        state.needs_readback = !state.has_unpresented_pixels;
    }

    /// Presents the back buffer, or the only color buffer, on another `output`. The context must have been flushed.
    pub fn copy_color_buffer(&self, mut output: impl Output) -> Result<(), OutOfMemory> {
        let format = BufferFormat { double_buffered: false, ..self.format() };
        let (mut copy, _) = output.allocate_color_buffers(format, output.size())?;
        self.with_buffers(false, &mut |buffers| match buffers {
            DrawableBuffers { back: Some(back), back_is_stale: false, .. } => copy.copy_overlap(back),
            DrawableBuffers { front, .. } => copy.copy_overlap(front),
        });
        output.present_image(&mut copy);
        output.wait_until_presented();
        Ok(())
    }

    /// Returns the bytes per value and the address of a linear depth buffer, which every flush updates until the
    /// surface is resized.
    pub fn map_depth_buffer(&self) -> Option<(usize, usize)> {
        self.state.lock().get_depth_mirror().map(|mirror| (mirror.bytes_per_value(), mirror.expose_address()))
    }

    /// Starts the round trip of the next [`Self::query_is_destroyed`].
    pub fn prefetch_status(&self) {
        self.with_connection(|state| state.output.prefetch_status());
    }

    /// Queries, with a round trip, whether the native drawable has been destroyed.
    pub fn query_is_destroyed(&self) -> bool {
        self.with_connection(|state| state.output.query_status());
        self.is_destroyed()
    }

    /// Returns true if the native drawable is known to have been destroyed.
    pub fn is_destroyed(&self) -> bool {
        self.state.lock().output.is_destroyed()
    }
}

impl Drawable for Surface {
    fn format(&self) -> BufferFormat {
        *self.format.lock()
    }

    fn is_window(&self) -> bool {
        self.is_window
    }

    /// Without a colormap, each index maps to the gray of the same value.
    fn query_palette(&self) -> Option<Vec<[u8; 3]>> {
        let create_gray_ramp = || (0..=u8::MAX).map(|index| [index; 3]).collect();
        let query_palette = || self.with_connection(|state| state.output.query_palette());
        self.format().color_index.then(|| query_palette().unwrap_or_else(create_gray_ramp))
    }

    fn size(&self) -> Size {
        let mut state = self.state.lock();
        let Some(presented_at) = state.presented_at.take() else { return state.size() };
        drop(state);
        self.with_connection(|state| {
            state.update_size(presented_at.elapsed() > IDLE_THRESHOLD);
            state.size()
        })
    }

    fn notify_viewport_change(&self, viewport: Rect) {
        if self.is_window {
            self.with_connection(|state| state.update_size_for_viewport(viewport));
        }
    }

    fn with_buffers(&self, accesses_front: bool, operation: &mut dyn FnMut(&mut DrawableBuffers)) {
        let mut state = self.state.lock();
        let needs_readback = state.needs_readback && (accesses_front || state.buffers.back.is_none());
        if needs_readback || accesses_front && state.output.is_presenting() {
            drop(state);
            self.with_connection(|state| {
                state.output.wait_until_presented();
                state.read_back_if_needed();
            });
            state = self.state.lock();
        }
        state.has_unpresented_pixels |= accesses_front && state.buffers.back.is_none();
        state.import_depth_mirror();
        operation(&mut state.buffers);
    }

    fn present_front_buffer(&self) {
        self.with_connection(|state| {
            state.present_front_buffer();
            state.export_depth_mirror();
        });
    }

    fn wait_until_presented(&self) {
        let mut state = self.state.lock();
        state.export_depth_mirror();
        if state.output.is_presenting() {
            drop(state);
            self.with_connection(|state| state.output.wait_until_presented());
        }
    }
}
