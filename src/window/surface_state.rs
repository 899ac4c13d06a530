//! The mutable state of a surface: allocation, resizing, presentation and readback of its buffers.

use super::depth_mirror::DepthMirror;
use super::{MAX_SURFACE_SIZE, Output, Size};
use crate::context::drawable::{BufferFormat, DrawableBuffers};
use crate::diagnostics::hud;
use crate::image::{Image, OutOfMemory, Rect};
use crate::sys::log::log_message;
use foldhash::HashSet;
use std::time::Instant;

/// Bounds the memory of `SurfaceState::known_viewports`.
const MAX_KNOWN_VIEWPORTS: usize = 4096;

pub struct SurfaceState {
    format: BufferFormat,
    pub buffers: DrawableBuffers,
    pub output: Box<dyn Output>,
    /// The time of a window's last presentation, cleared at the start of the next frame.
    pub presented_at: Option<Instant>,
    /// The viewports that have been set at the current size.
    known_viewports: HashSet<[i32; 4]>,
    /// A viewport of this frame has already caused a size query.
    has_queried_for_viewport: bool,
    /// A size whose allocation failed, which is neither retried nor reported again.
    failed_size: Option<Size>,
    /// The destination may have newer pixels than the front buffer.
    pub needs_readback: bool,
    /// The front buffer has newer pixels than the destination.
    pub has_unpresented_pixels: bool,
    depth_mirror: Option<DepthMirror>,
}

impl SurfaceState {
    pub fn new(format: BufferFormat, mut output: Box<dyn Output>) -> Result<Self, OutOfMemory> {
        Ok(Self {
            format,
            buffers: allocate_buffers(format, &mut *output)?,
            output,
            presented_at: None,
            known_viewports: HashSet::default(),
            has_queried_for_viewport: false,
            failed_size: None,
            needs_readback: false,
            has_unpresented_pixels: false,
            depth_mirror: None,
        })
    }

    pub fn size(&self) -> Size {
        (self.buffers.front.width(), self.buffers.front.height())
    }

    fn has_hud(&self) -> bool {
        hud::is_enabled() && self.output.is_window()
    }

    pub fn replace_output(&mut self, mut output: Box<dyn Output>) -> Result<(), OutOfMemory> {
        if output.size() != self.size() {
            self.buffers = allocate_buffers(self.format, &mut *output)?;
            self.depth_mirror = None;
        }
        self.output = output;
        Ok(())
    }

    /// Replaces the color buffers by undefined ones of `format`.
    pub fn replace_color_buffers(&mut self, format: BufferFormat) -> Result<(), OutOfMemory> {
        (self.buffers.front, self.buffers.back) = self.output.allocate_color_buffers(format, self.size())?;
        self.format = format;
        Ok(())
    }

    /// Adds the buffers of `format`, which is a superset of the current format, and preserves all contents.
    pub fn extend_format(&mut self, format: BufferFormat) -> Result<(), OutOfMemory> {
        let old_buffers = self.reallocate_buffers(format)?;
        if let (Some(source), Some(destination)) = (old_buffers.depth_stencil.as_ref(), &mut self.buffers.depth_stencil)
        {
            destination.copy_overlap(source);
        }
        if old_buffers.front.bounds() == self.buffers.front.bounds() {
            self.buffers.accum = old_buffers.accum;
        }
        Ok(())
    }

    /// Reallocates the buffers and preserves the colors, for programs that draw incrementally. Returns the old buffers.
    fn reallocate_buffers(&mut self, format: BufferFormat) -> Result<DrawableBuffers, OutOfMemory> {
        let old_buffers = std::mem::replace(&mut self.buffers, allocate_buffers(format, &mut *self.output)?);
        self.format = format;
        self.buffers.front.copy_overlap(&old_buffers.front);
        match (&old_buffers.back, &mut self.buffers.back) {
            (Some(old_back), Some(back)) if !old_buffers.back_is_stale => back.copy_overlap(old_back),
            (_, back) => self.buffers.back_is_stale = back.is_some(),
        }
        Ok(old_buffers)
    }

    /// Resizes the buffers to the output's last known size.
    pub fn apply_output_size(&mut self) {
        let size @ (width, height) = self.output.size();
        if size == self.size() || self.failed_size == Some(size) {
            return;
        }
        self.known_viewports.clear();
        self.failed_size = self.reallocate_buffers(self.format).is_err().then_some(size);
        if self.failed_size.is_some() {
            log_message(format_args!("out of memory for a window of {width}x{height} pixels"));
        }
    }

    /// Queries the size if `is_forced`, or if the output has evidence of a resize.
    pub fn update_size(&mut self, is_forced: bool) {
        if is_forced || self.output.may_have_resized() {
            self.output.query_status();
        }
        self.apply_output_size();
    }

    /// The first unknown viewport of a frame suggests a resize, even if the connection shows no evidence of one.
    pub fn update_size_for_viewport(&mut self, Rect { x0, y0, x1, y1 }: Rect) {
        let key = [x0, y0, x1, y1];
        let is_forced = !self.has_queried_for_viewport && !self.known_viewports.contains(&key);
        self.has_queried_for_viewport |= is_forced;
        self.update_size(is_forced);
        if is_forced {
            // The size was just queried, so the start of this frame needs no second query.
            self.presented_at = None;
        }
        if self.known_viewports.len() == MAX_KNOWN_VIEWPORTS {
            self.known_viewports.clear();
        }
        self.known_viewports.insert(key);
    }

    pub fn swap_buffers(&mut self) {
        let DrawableBuffers { front, back: Some(back), back_is_stale, .. } = &mut self.buffers else { return };
        if !std::mem::replace(back_is_stale, true) {
            std::mem::swap(front, back);
        }
        self.needs_readback = false;
        self.present_front_buffer();
    }

    pub fn present_front_buffer(&mut self) {
        self.read_back_if_needed();
        if self.has_hud() {
            self.output.wait_until_presented();
            hud::with_overlay(&mut self.buffers.front, |front| {
                self.output.present_image(front);
                self.output.wait_until_presented();
            });
        } else {
            self.output.present_image(&mut self.buffers.front);
        }
        self.apply_output_size();
        (self.has_unpresented_pixels, self.has_queried_for_viewport) = (false, false);
        self.presented_at = self.output.is_window().then(Instant::now);
    }

    pub fn read_back_if_needed(&mut self) {
        if !std::mem::take(&mut self.needs_readback) {
            return;
        }
        let has_hud = self.has_hud();
        let DrawableBuffers { front, back, back_is_stale, .. } = &mut self.buffers;
        if let Some(back) = back.as_mut().filter(|_| std::mem::take(back_is_stale)) {
            back.copy_overlap(front);
        }
        if has_hud {
            hud::with_saved_hud_pixels(front, |front| self.output.read_back_image(front));
        } else {
            self.output.read_back_image(front);
        }
    }

    /// Creates the depth mirror on first use. Returns `None` without a depth buffer or memory.
    pub fn get_depth_mirror(&mut self) -> Option<&mut DepthMirror> {
        if self.depth_mirror.is_none() {
            self.depth_mirror = DepthMirror::new(self.buffers.depth_stencil.as_ref()?, self.format.depth_bits).ok();
        }
        self.export_depth_mirror();
        self.depth_mirror.as_mut()
    }

    pub fn export_depth_mirror(&mut self) {
        if let Some(mirror) = self.depth_mirror.as_mut().filter(|mirror| !mirror.is_exported())
            && let Some(image) = self.buffers.depth_stencil.as_ref()
        {
            mirror.export_depth(image);
        }
    }

    pub fn import_depth_mirror(&mut self) {
        if let Some(mirror) = self.depth_mirror.as_mut().filter(|mirror| mirror.is_exported())
            && let Some(image) = &mut self.buffers.depth_stencil
        {
            mirror.import_depth(image);
        }
    }
}

fn allocate_buffers(format: BufferFormat, output: &mut dyn Output) -> Result<DrawableBuffers, OutOfMemory> {
    let size @ (width, height) = output.size();
    if width.max(height) > MAX_SURFACE_SIZE {
        return Err(OutOfMemory);
    }
    let create_surface = |texel_format| Image::new_surface(texel_format, [width, height, format.samples.into()]);
    let depth_stencil = format.depth_stencil_format().map(create_surface).transpose()?;
    let (front, back) = output.allocate_color_buffers(format, size)?;
    Ok(DrawableBuffers { front, back, back_is_stale: false, depth_stencil, accum: None })
}
