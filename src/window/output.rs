//! The interface between a surface and the destination of its frames.

use super::Size;
use crate::context::drawable::BufferFormat;
use crate::image::{Image, OutOfMemory, TexelFormat};
use std::sync::Arc;

/// The front buffer, and the back buffer of a double-buffered format.
pub type ColorBuffers = (Image, Option<Image>);

/// The lock of a window-system connection, which the program may hold during a call. The lock is reentrant, and is
/// always acquired before a surface's mutex.
pub trait ConnectionLock: Send + Sync {
    fn run_locked(&self, operation: &mut dyn FnMut());
}

/// The destination of a surface's frames. The default methods implement a fixed size and synchronous presentation.
pub trait Output: Send {
    /// Returns the lock to hold during the methods that communicate with the window system.
    fn get_connection_lock(&self) -> Option<Arc<dyn ConnectionLock>> {
        None
    }

    /// Allocates the color buffers. A failure leaves the previous buffers usable.
    fn allocate_color_buffers(&mut self, format: BufferFormat, size: Size) -> Result<ColorBuffers, OutOfMemory> {
        create_color_buffers(format, |texel_format| {
            Image::new_surface(texel_format, [size.0, size.1, format.samples.into()])
        })
    }

    /// Announces a [`Self::present_image`] that follows after rasterization, so that a round trip can overlap with that.
    fn prepare_present(&mut self) {}

    /// Waits until the destination is ready for a new frame. Returns false if it does not signal that.
    fn wait_for_refresh(&mut self) -> bool {
        false
    }

    /// Starts to present `image`. The destination may read it until the next call or [`Self::wait_until_presented`]
    /// returns.
    fn present_image(&mut self, image: &mut Image);

    /// Returns true if the destination may still be reading the last presented image.
    fn is_presenting(&self) -> bool {
        false
    }

    fn wait_until_presented(&mut self) {}

    /// Updates `image` with the destination's pixels, which the program may have changed.
    fn read_back_image(&mut self, _image: &mut Image) {}

    /// The last known size of the destination.
    fn size(&self) -> Size;

    /// Returns true if there is evidence that [`Self::size`] is stale. This makes no round trip.
    fn may_have_resized(&mut self) -> bool {
        false
    }

    /// Starts the round trip of the next [`Self::query_status`], so that several outputs can share one.
    fn prefetch_status(&mut self) {}

    /// Updates [`Self::size`] and [`Self::is_destroyed`].
    fn query_status(&mut self) {}

    /// Returns true if the destination is known to have been destroyed.
    fn is_destroyed(&self) -> bool {
        false
    }

    fn is_window(&self) -> bool {
        false
    }

    /// Returns the color of each of the 256 indices, if the destination has a colormap.
    fn query_palette(&self) -> Option<Vec<[u8; 3]>> {
        None
    }
}

/// Calls `create_image` for each color buffer of `format`, with the format of its texels.
pub fn create_color_buffers(
    format: BufferFormat,
    mut create_image: impl FnMut(TexelFormat) -> Result<Image, OutOfMemory>,
) -> Result<ColorBuffers, OutOfMemory> {
    let texel_format = TexelFormat::Color(format.color_format());
    Ok((create_image(texel_format)?, format.double_buffered.then(|| create_image(texel_format)).transpose()?))
}
