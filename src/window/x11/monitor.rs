//! Tracks the server-side status of a drawable: its size, its existence, and the completion of the last upload.
//!
//! One GetGeometry reply gives all three. A swap sends the request before rasterization and reads the reply after it,
//! so the round trip overlaps with useful work, and the connection is idle when the swap returns.

use super::traffic::ResizeDetector;
use super::{XConnection, XVisual};
use crate::window::Size;
use std::sync::Arc;
use x11rb::connection::{Connection, SequenceNumber};
use x11rb::cookie::{Cookie, VoidCookie};
use x11rb::protocol::render::{ConnectionExt as _, Picture};
use x11rb::protocol::xproto::{ConnectionExt as _, GetGeometryReply};

/// The requests of a query whose reply has not been read.
#[derive(Clone, Copy)]
struct PendingStatusQuery {
    picture_request: Option<SequenceNumber>,
    geometry_request: SequenceNumber,
}

pub struct DrawableMonitor {
    connection: Arc<XConnection>,
    drawable: u32,
    /// A RENDER picture, which the server destroys with its window. It distinguishes the window from a later one that
    /// reuses the ID, and generates no events.
    identity_picture: Option<Picture>,
    size: Size,
    is_destroyed: bool,
    pending_query: Option<PendingStatusQuery>,
    /// The last upload request, unless it is known to be complete.
    pending_upload: Option<SequenceNumber>,
    /// [`Self::wait_for_upload`] has queried the status during the current frame.
    has_queried_in_wait: bool,
    resize_detector: ResizeDetector,
}

impl DrawableMonitor {
    /// Returns `None` unless `drawable` exists and has the depth of `visual`. An InputOnly window has no depth.
    pub fn new(connection: &Arc<XConnection>, drawable: u32, visual: XVisual, is_window: bool) -> Option<Self> {
        let size = connection.query_geometry(drawable).filter(|geometry| geometry.depth == visual.depth)?.size;
        let picture_format = is_window.then(|| connection.find_picture_format(visual.id)).flatten();
        let identity_picture = picture_format.and_then(|format| {
            connection.send_requests(|xcb| {
                let picture = xcb.generate_id()?;
                xcb.render_create_picture(picture, drawable, format, &Default::default())?.check()?;
                Ok(picture)
            })
        });
        Some(Self {
            connection: Arc::clone(connection),
            drawable,
            identity_picture,
            size,
            is_destroyed: false,
            pending_query: None,
            pending_upload: None,
            has_queried_in_wait: false,
            resize_detector: ResizeDetector::default(),
        })
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn is_destroyed(&self) -> bool {
        self.is_destroyed
    }

    pub fn has_pending_upload(&self) -> bool {
        self.pending_upload.is_some()
    }

    pub fn may_have_resized(&mut self) -> bool {
        self.has_queried_in_wait = false;
        self.resize_detector.may_have_resized(self.connection.get_traffic())
    }

    /// Sends the requests of a status query, unless one is pending.
    pub fn begin_query(&mut self) {
        if self.pending_query.is_some() || self.is_destroyed {
            return;
        }
        self.resize_detector.record_query(self.connection.get_traffic());
        self.pending_query = self.connection.send_requests(|xcb| {
            let validate_picture = |picture| xcb.render_change_picture(picture, &Default::default());
            let cookies = (self.identity_picture.map(validate_picture).transpose()?, xcb.get_geometry(self.drawable)?);
            let picture_request = cookies.0.as_ref().map(VoidCookie::sequence_number);
            let query = PendingStatusQuery { picture_request, geometry_request: cookies.1.sequence_number() };
            // Dropping a cookie would discard its reply.
            std::mem::forget(cookies);
            Ok(query)
        });
        if self.pending_query.is_none() {
            (self.is_destroyed, self.pending_upload) = (true, None);
        }
    }

    /// Waits for the reply to the pending query, if there is one.
    pub fn end_query(&mut self) {
        let Some(PendingStatusQuery { picture_request, geometry_request }) = self.pending_query.take() else { return };
        let size = self.connection.wait_for_geometry(geometry_request);
        let check_request = |sequence| self.connection.send_requests(|xcb| Ok(VoidCookie::new(xcb, sequence).check()?));
        let is_same_window = picture_request.is_none_or(|sequence| check_request(sequence).is_some());
        match size.filter(|_| is_same_window) {
            Some(size) if size != self.size => {
                self.size = size;
                self.resize_detector.record_resize();
            }
            Some(_) => {}
            None => self.is_destroyed = true,
        }
        self.pending_upload = None;
        self.has_queried_in_wait = false;
    }

    /// Starts the query that [`Self::end_upload`] completes, unless its result is already known.
    pub fn prepare_swap(&mut self) {
        let traffic = self.connection.get_traffic();
        // This occurs after `glFinish`, when no rasterization is left to overlap with a second round trip.
        let is_status_fresh = std::mem::take(&mut self.has_queried_in_wait)
            && self.connection.is_borrowed()
            && !self.resize_detector.has_traffic_since_query(traffic);
        let is_steady = self.resize_detector.record_swap(traffic);
        if !(is_status_fresh || is_steady) || !self.poll_upload() {
            self.begin_query();
        }
    }

    /// Must be called before the requests of an upload are sent.
    pub fn begin_upload(&mut self) {
        if self.has_pending_upload() {
            self.begin_query();
        }
    }

    /// Records the `last_request` of an upload, and waits for the previous upload while the server processes the new
    /// one.
    pub fn end_upload(&mut self, last_request: Option<SequenceNumber>) {
        self.connection.send_requests(|xcb| Ok(xcb.flush()?));
        self.end_query();
        self.pending_upload = last_request;
    }

    /// Returns true if the last upload is known to be complete, without a round trip.
    fn poll_upload(&mut self) -> bool {
        self.pending_upload.take_if(|sequence| self.connection.is_request_complete(*sequence));
        self.pending_upload.is_none()
    }

    pub fn wait_for_upload(&mut self) {
        if !self.poll_upload() {
            self.begin_query();
            self.end_query();
            self.has_queried_in_wait = true;
        }
    }
}

impl Drop for DrawableMonitor {
    fn drop(&mut self) {
        self.connection.send_requests(|xcb| {
            if let Some(PendingStatusQuery { picture_request, geometry_request }) = self.pending_query {
                picture_request.inspect(|&sequence| VoidCookie::new(xcb, sequence).ignore_error());
                Cookie::<_, GetGeometryReply>::new(xcb, geometry_request).discard_reply_and_errors();
            }
            if let Some(picture) = self.identity_picture.filter(|_| !self.is_destroyed) {
                xcb.render_free_picture(picture)?.ignore_error();
            }
            Ok(())
        });
    }
}
