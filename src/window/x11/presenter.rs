//! The output for an X window or pixmap.
//!
//! On common visuals the server reads the color buffers directly from shared memory. Otherwise a frame is first
//! resolved, converted or both.

use super::mapping::ImageMapping;
use super::monitor::DrawableMonitor;
use super::readback::merge_changed_pixels;
use super::regions::UploadRegions;
use super::uploader::{ImageUploader, discard_error};
use super::{XConnection, XVisual};
use crate::context::drawable::BufferFormat;
use crate::image::{ExternalMemory, Image, OutOfMemory, get_surface_stride};
use crate::window::output::{ColorBuffers, ConnectionLock, create_color_buffers};
use crate::window::{MAX_SURFACE_SIZE, Output, Size};
use std::sync::Arc;
use x11rb::connection::{Connection, SequenceNumber};
use x11rb::protocol::shm::Seg;
use x11rb::protocol::xproto::ConnectionExt as _;

pub struct XPresenter {
    drawable: u32,
    is_window: bool,
    uploader: ImageUploader,
    monitor: DrawableMonitor,
    staging: StagingBuffers,
}

/// The intermediate images between the color buffers and the server.
#[derive(Default)]
struct StagingBuffers {
    resolved: Option<Image>,
    converted: Option<ImageMapping>,
    /// The segment of each image in shared memory, by the address of its texels.
    segments: Vec<(usize, Seg)>,
}

impl XPresenter {
    /// `visual` is the window's own. Returns `None` if the window does not exist.
    pub fn from_window(connection: &Arc<XConnection>, window: u32, visual: XVisual) -> Option<Self> {
        Self::new(connection, window, visual, true)
    }

    /// `visual` describes the pixmap's pixel layout. Returns `None` if the pixmap does not exist.
    pub fn from_pixmap(connection: &Arc<XConnection>, pixmap: u32, visual: XVisual) -> Option<Self> {
        Self::new(connection, pixmap, visual, false)
    }

    fn new(connection: &Arc<XConnection>, drawable: u32, visual: XVisual, is_window: bool) -> Option<Self> {
        let monitor = DrawableMonitor::new(connection, drawable, visual, is_window)?;
        let uploader = ImageUploader::new(connection, drawable, visual)?;
        Some(Self { drawable, is_window, uploader, monitor, staging: StagingBuffers::default() })
    }

    /// Returns the sequence number of the last request.
    fn upload_image(&mut self, image: &mut Image, destination: u32) -> Option<SequenceNumber> {
        if self.staging.resolved.is_some() || self.staging.converted.is_some() {
            self.monitor.wait_for_upload();
        } else {
            image.planes_mut()[0].resolve_fast_clears();
        }
        let size @ (width, height) = (image.width(), image.height());
        let resolved: &Image = match &mut self.staging.resolved {
            Some(resolved) => {
                resolved.copy_overlap(image);
                resolved
            }
            None => image,
        };
        let (pixels, segment) = if let Some(converted) = &mut self.staging.converted {
            let rows = bytemuck::cast_slice_mut(converted.texels_mut()).chunks_mut(self.uploader.get_row_bytes(width));
            let mut rows: Vec<_> = rows.take(height).rev().collect();
            self.uploader.visual.layout.pack_image(resolved, width, &mut rows);
            (converted.texels(), converted.segment())
        } else {
            let texels = resolved.planes()[0].memory();
            let address = texels.as_ptr().addr();
            (texels, self.staging.segments.iter().find(|entry| entry.0 == address).map(|entry| entry.1))
        };
        self.monitor.begin_upload();
        match segment {
            Some(segment) => self.uploader.upload_segment(destination, segment, size),
            None => self.uploader.upload_pixels(destination, pixels, size, &UploadRegions::from_image(image)),
        }
    }

    /// GetImage fails for a window that is partly off screen, and is undefined where it is obscured. CopyArea skips
    /// those pixels, so we copy the window over a pixmap that holds `image`, and read that.
    fn read_back_window(&mut self, image: &mut Image) -> Option<()> {
        let connection = Arc::clone(&self.uploader.connection);
        let (window, gc, depth) = (self.drawable, self.uploader.graphics_context, self.uploader.visual.depth);
        let (width, height) = (image.width() as u16, image.height() as u16);
        let pixmap = connection.send_requests(|xcb| {
            let pixmap = xcb.generate_id()?;
            xcb.create_pixmap(depth, pixmap, window, width, height)?.ignore_error();
            Ok(pixmap)
        })?;
        let last_request = self.upload_image(image, pixmap);
        self.monitor.end_upload(last_request);
        connection
            .send_requests(|xcb| Ok(discard_error(xcb.copy_area(window, pixmap, gc, 0, 0, 0, 0, width, height)?)));
        merge_changed_pixels(&self.uploader, pixmap, image);
        connection.send_requests(|xcb| Ok(discard_error(xcb.free_pixmap(pixmap)?))).map(drop)
    }
}

impl Output for XPresenter {
    fn get_connection_lock(&self) -> Option<Arc<dyn ConnectionLock>> {
        Some(self.uploader.connection.clone())
    }

    fn allocate_color_buffers(&mut self, format: BufferFormat, size: Size) -> Result<ColorBuffers, OutOfMemory> {
        let (ImageUploader { connection, visual, .. }, (width, height)) = (&self.uploader, size);
        let mut staging = StagingBuffers::default();
        let create_heap_image = |texel_format| Image::new_surface(texel_format, [width, height, format.samples.into()]);
        let mut create_mapped_image = |texel_format| {
            let mapping = ImageMapping::new(connection, get_surface_stride(width) * height)?;
            staging.segments.extend(mapping.segment().map(|segment| (mapping.texels().as_ptr().addr(), segment)));
            Ok(Image::from_external_memory(texel_format, Box::new(mapping), [width, height]))
        };
        let (needs_conversion, needs_resolve) = (!visual.layout.is_texel_layout(), format.samples > 1);
        let buffers = if needs_conversion || needs_resolve {
            create_color_buffers(format, create_heap_image)?
        } else {
            create_color_buffers(format, &mut create_mapped_image)?
        };
        if needs_resolve {
            let texel_format = buffers.0.format();
            let resolved = if needs_conversion {
                Image::new_surface(texel_format, [width, height, 1])
            } else {
                create_mapped_image(texel_format)
            };
            staging.resolved = Some(resolved?);
        }
        if needs_conversion {
            let word_count = self.uploader.get_row_bytes(width) / size_of::<u32>() * height;
            staging.converted = Some(ImageMapping::new(connection, word_count)?);
        }
        self.staging = staging;
        Ok(buffers)
    }

    fn prepare_present(&mut self) {
        self.monitor.prepare_swap();
    }

    fn present_image(&mut self, image: &mut Image) {
        // The ID of a destroyed window may belong to an unrelated window by now.
        if !self.monitor.is_destroyed() {
            let last_request = self.upload_image(image, self.drawable);
            self.monitor.end_upload(last_request);
        }
    }

    fn is_presenting(&self) -> bool {
        self.monitor.has_pending_upload()
    }

    fn wait_until_presented(&mut self) {
        self.monitor.wait_for_upload();
    }

    fn read_back_image(&mut self, image: &mut Image) {
        if !self.is_window {
            merge_changed_pixels(&self.uploader, self.drawable, image);
        } else if !self.monitor.is_destroyed() {
            self.read_back_window(image);
        }
    }

    fn size(&self) -> Size {
        let (width, height) = self.monitor.size();
        (width.min(MAX_SURFACE_SIZE), height.min(MAX_SURFACE_SIZE))
    }

    fn may_have_resized(&mut self) -> bool {
        self.is_window && self.monitor.may_have_resized()
    }

    fn prefetch_status(&mut self) {
        self.monitor.begin_query();
    }

    fn query_status(&mut self) {
        self.monitor.begin_query();
        self.monitor.end_query();
    }

    fn is_destroyed(&self) -> bool {
        self.monitor.is_destroyed()
    }

    fn is_window(&self) -> bool {
        self.is_window
    }

    fn query_palette(&self) -> Option<Vec<[u8; 3]>> {
        self.uploader.connection.query_palette(self.drawable)
    }
}
