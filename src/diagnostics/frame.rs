//! Detects frame boundaries, for the settings that count, save or pace frames.
//!
//! A swap ends a frame. In a program that never swaps, a flush of front-buffer drawing does, or an offscreen readback.

use super::capture::{FrameBuffers, FrameCapture};
use crate::context::client_memory::ClientMemory;
use crate::context::drawable::Drawable;
use crate::context::error::GlResult;
use crate::context::pixels::PixelArguments;
use crate::context::{Context, FramebufferReader};
use crate::image::ImageAspect;
use crate::sys::FloatMode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

static HAS_SWAPPED: AtomicBool = AtomicBool::new(false);

pub fn flush(gl: &mut Context) {
    end_frame_if(gl, Context::is_drawing_without_swaps);
    gl.flush();
}

pub fn finish(gl: &mut Context) {
    end_frame_if(gl, Context::is_drawing_without_swaps);
    gl.finish();
}

pub fn read_pixels(gl: &mut Context, corner: [i32; 2], pixels: PixelArguments, memory: impl ClientMemory) -> GlResult {
    gl.read_pixels(corner, pixels, memory)?;
    // In a window, a readback replaces presentation only if it is from a framebuffer object.
    end_frame_if(gl, |gl| !HAS_SWAPPED.load(Ordering::Relaxed) && gl.is_drawing_offscreen());
    Ok(())
}

/// Ends a frame with the back buffer of `surface`. The context's queued commands must have been executed.
pub fn end_frame_before_swap(surface: &Arc<impl Drawable + 'static>) {
    let Some(capture) = FrameCapture::get().filter(|_| surface.format().double_buffered) else { return };
    let _mode = FloatMode::standard();
    HAS_SWAPPED.store(true, Ordering::Relaxed);
    let create_reader = |aspect| FramebufferReader::from_drawable(surface.clone(), aspect);
    let depth = (surface.format().depth_bits > 0).then(|| create_reader(ImageAspect::Depth));
    capture.end_frame(FrameBuffers { color: create_reader(ImageAspect::Color), depth });
}

fn end_frame_if(gl: &mut Context, ends_frame: impl FnOnce(&Context) -> bool) {
    let Some(capture) = FrameCapture::get() else { return };
    if ends_frame(gl)
        && gl.take_new_frame()
        && let Ok(color) = gl.create_draw_buffer_reader(ImageAspect::Color)
    {
        capture.end_frame(FrameBuffers { color, depth: gl.create_draw_buffer_reader(ImageAspect::Depth).ok() });
    }
}
