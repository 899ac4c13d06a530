//! The requests that copy an image to an X window or pixmap.
//!
//! Their errors are discarded, because the next status query detects a destroyed drawable.

use super::regions::UploadRegions;
use super::{XConnection, XVisual};
use crate::image::{Rect, get_surface_stride};
use crate::window::Size;
use std::sync::Arc;
use x11rb::connection::{Connection, RequestConnection, SequenceNumber};
use x11rb::cookie::VoidCookie;
use x11rb::errors::ReplyOrIdError;
use x11rb::protocol::shm::{ConnectionExt as _, Seg};
use x11rb::protocol::xproto::{ChangeGCAux, ConnectionExt as _, CreateGCAux, ImageFormat, Rectangle};
use x11rb::xcb_ffi::XCBConnection;

/// The size of a PutImage request without its pixels, in the long form of BIG-REQUESTS.
const PUT_IMAGE_HEADER_BYTES: usize = 28;

/// Keeps each request's copy of the pixels small enough to stay in the cache.
const MAX_REQUEST_BYTES: usize = 120 << 10;

/// A row of a multiple of this many pixels meets any server's scanline padding.
const WIDTH_ALIGNMENT: usize = 16;

/// Each upload method returns the sequence number of its last request.
pub struct ImageUploader {
    pub connection: Arc<XConnection>,
    pub visual: XVisual,
    pub graphics_context: u32,
}

impl ImageUploader {
    /// The uploader works for every drawable with the screen and depth of `drawable`.
    pub fn new(connection: &Arc<XConnection>, drawable: u32, visual: XVisual) -> Option<Self> {
        let graphics_context = connection.send_requests(|xcb| {
            let id = xcb.generate_id()?;
            xcb.create_gc(id, drawable, &CreateGCAux::new().graphics_exposures(0))?.ignore_error();
            Ok(id)
        })?;
        Some(Self { connection: Arc::clone(connection), visual, graphics_context })
    }

    pub fn get_row_bytes(&self, width: usize) -> usize {
        get_surface_stride(width) * self.visual.layout.bytes_per_pixel()
    }

    pub fn upload_segment(&self, drawable: u32, segment: Seg, (width, height): Size) -> Option<SequenceNumber> {
        let Self { graphics_context: gc, visual: XVisual { depth, .. }, .. } = *self;
        let (stride, format) = (get_surface_stride(width) as u16, ImageFormat::Z_PIXMAP.into());
        let (width, height) = (width as u16, height as u16);
        self.connection.send_requests(|xcb| {
            xcb.shm_put_image(drawable, gc, stride, height, 0, 0, width, height, 0, 0, depth, format, false, segment, 0)
                .map(discard_error)
                .map_err(Into::into)
        })
    }

    /// `pixels` are in the server's format, from the top down.
    pub fn upload_pixels(
        &self,
        drawable: u32,
        pixels: &[u32],
        (width, height): Size,
        regions: &UploadRegions,
    ) -> Option<SequenceNumber> {
        let to_x_rectangle = |rect: &Rect| Rectangle {
            x: rect.x0 as i16,
            y: (height as i32 - rect.y1) as i16,
            width: rect.width() as u16,
            height: rect.height() as u16,
        };
        let rows: Vec<&[u8]> = bytemuck::cast_slice(pixels).chunks(self.get_row_bytes(width)).collect();
        let cleared_rectangles = Vec::from_iter(regions.cleared.iter().map(to_x_rectangle));
        let foreground = ChangeGCAux::new().foreground(self.visual.layout.pack_texel(regions.clear_color));
        self.connection.send_requests(|xcb| {
            xcb.change_gc(self.graphics_context, &foreground)?.ignore_error();
            let mut sequence =
                discard_error(xcb.poly_fill_rectangle(drawable, self.graphics_context, &cleared_rectangles)?);
            for rectangle in regions.drawn.iter().rev().map(to_x_rectangle) {
                sequence = self.upload_rectangle(xcb, drawable, &rows, rectangle)?;
            }
            Ok(sequence)
        })
    }

    /// Sends as many rows at a time as a request holds. Only a rectangle at the right edge needs padding, which falls
    /// outside the drawable.
    fn upload_rectangle(
        &self,
        xcb: &XCBConnection,
        drawable: u32,
        rows: &[&[u8]],
        Rectangle { x, y, width, height }: Rectangle,
    ) -> Result<SequenceNumber, ReplyOrIdError> {
        let Self { graphics_context: gc, visual: XVisual { depth, layout, .. }, .. } = *self;
        let width = usize::from(width).next_multiple_of(WIDTH_ALIGNMENT);
        let (offset, row_bytes) = (x as usize * layout.bytes_per_pixel(), width * layout.bytes_per_pixel());
        let rows = Vec::from_iter(rows[y as usize..][..height.into()].iter().map(|row| &row[offset..][..row_bytes]));
        let max_payload_bytes =
            xcb.maximum_request_bytes().min(MAX_REQUEST_BYTES).saturating_sub(PUT_IMAGE_HEADER_BYTES);
        let rows_per_request = (max_payload_bytes / row_bytes).max(1);
        let mut sequence = 0;
        for (index, band) in rows.chunks(rows_per_request).enumerate() {
            let (y, size) = (y + (index * rows_per_request) as i16, (width as u16, band.len() as u16));
            let cookie =
                xcb.put_image(ImageFormat::Z_PIXMAP, drawable, gc, size.0, size.1, x, y, 0, depth, &band.concat());
            sequence = discard_error(cookie?);
        }
        Ok(sequence)
    }
}

impl Drop for ImageUploader {
    fn drop(&mut self) {
        self.connection.send_requests(|xcb| Ok(discard_error(xcb.free_gc(self.graphics_context)?)));
    }
}

/// Returns the sequence number of the request.
pub fn discard_error(cookie: VoidCookie<XCBConnection>) -> SequenceNumber {
    let sequence = cookie.sequence_number();
    cookie.ignore_error();
    sequence
}
