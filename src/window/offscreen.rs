//! The output of a pbuffer, which discards presented frames.

use super::{MAX_SURFACE_SIZE, Output, Size, Surface};
use crate::context::drawable::BufferFormat;
use crate::image::{Image, OutOfMemory};
use std::sync::Arc;

pub struct OffscreenOutput(pub Size);

impl Output for OffscreenOutput {
    fn present_image(&mut self, _image: &mut Image) {}

    fn size(&self) -> Size {
        self.0
    }
}

/// With `is_largest_requested`, reduces `size` until the allocation succeeds.
pub fn create_offscreen_surface(
    format: BufferFormat,
    mut size: Size,
    is_largest_requested: bool,
) -> Result<Arc<Surface>, OutOfMemory> {
    if is_largest_requested {
        size = (size.0.min(MAX_SURFACE_SIZE), size.1.min(MAX_SURFACE_SIZE));
    }
    loop {
        match Surface::new(format, Box::new(OffscreenOutput(size))) {
            Err(OutOfMemory) if is_largest_requested && size.0.min(size.1) > 1 => size = (size.0 / 2, size.1 / 2),
            result => return result,
        }
    }
}
