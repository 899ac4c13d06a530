//! The interface between a context and a window, pbuffer or other drawable.

use crate::image::{
    AccumulationBuffer, BaseInternalFormat, ChannelType, ColorFormat, DepthType, Image, Rect, TexelFormat,
};

/// The buffers of a config or drawable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BufferFormat {
    pub double_buffered: bool,
    /// The color buffers hold indices of 8 bits, and there is no alpha, accumulation or multisampling.
    pub color_index: bool,
    pub has_alpha: bool,
    /// `Unorm8`, except for OSMesa buffers of shorts or floats.
    pub channel_type: ChannelType,
    /// The depth buffer precision: 0, 16, 24 or 32.
    pub depth_bits: u8,
    /// The stencil buffer precision: 0 or 8.
    pub stencil_bits: u8,
    /// The accumulation buffer has 16 bits per channel.
    pub has_accum: bool,
    /// The number of samples per pixel: 1 or 4.
    pub samples: u8,
}

impl BufferFormat {
    pub fn color_format(self) -> ColorFormat {
        let base = if self.has_alpha { BaseInternalFormat::Rgba } else { BaseInternalFormat::Rgb };
        ColorFormat { base, channel_type: self.channel_type }
    }

    pub fn depth_stencil_format(self) -> Option<TexelFormat> {
        let depth_types = [DepthType::Unorm16, DepthType::Unorm24, DepthType::Unorm32];
        let depth = depth_types.into_iter().find(|depth_type| depth_type.bit_count() == self.depth_bits.into());
        let has_stencil = self.stencil_bits > 0;
        (depth.is_some() || has_stencil).then_some(TexelFormat::DepthStencil { depth, has_stencil })
    }
}

/// The images of a drawable. All have the same size, and one layer per sample.
pub struct DrawableBuffers {
    pub front: Image,
    pub back: Option<Image>,
    /// Set by a swap: the next rendering to `back` must first copy from `front`. The context clears it.
    pub back_is_stale: bool,
    pub depth_stencil: Option<Image>,
    /// Allocated by the context on first use, and dropped by a resize.
    pub accum: Option<AccumulationBuffer>,
}

pub trait Drawable: Send + Sync {
    /// A window's format can gain buffers, but never loses any.
    fn format(&self) -> BufferFormat;

    /// Returns false for a pixmap, a pbuffer or the program's memory.
    fn is_window(&self) -> bool {
        false
    }

    /// Returns the red, green and blue values of each color index, for a color-index drawable.
    fn query_palette(&self) -> Option<Vec<[u8; 3]>> {
        None
    }

    /// The size of the buffers. The first call of a frame checks whether the window has been resized.
    fn size(&self) -> (usize, usize);

    /// Programs set the viewport after a resize, so this may resize the buffers.
    fn notify_viewport_change(&self, viewport: Rect);

    /// Locks the buffers for `operation`, after the window system has finished reading the back buffer. With
    /// `accesses_front`, also waits for reads of the front buffer, and merges native rendering into it.
    fn with_buffers(&self, accesses_front: bool, operation: &mut dyn FnMut(&mut DrawableBuffers));

    /// Starts to copy the front buffer to the screen or to the program's memory.
    fn present_front_buffer(&self);

    /// Returns when all presentations, including swaps, are complete.
    fn wait_until_presented(&self);
}
