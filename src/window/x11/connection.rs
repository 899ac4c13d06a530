//! A connection to an X server: a private one, or the program's, which may be closed while drawables refer to it.

use super::borrowed::BorrowedConnection;
use super::traffic::TrafficCount;
use super::xlib::record_lost_connection;
use super::{XScreen, XVisual};
use crate::sys::cancellation::CancellationGuard;
use crate::sys::settings;
use crate::window::Size;
use crate::window::output::ConnectionLock;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, OnceLock};
use x11rb::connection::{Connection, SequenceNumber};
use x11rb::cookie::Cookie;
use x11rb::errors::ReplyOrIdError;
use x11rb::protocol::render::{ConnectionExt as _, Pictformat, Pictvisual};
use x11rb::protocol::shm::{self, ConnectionExt as _};
use x11rb::protocol::xproto::{ConnectionExt as _, GetGeometryReply};
use x11rb::xcb_ffi::{XCBConnection, load_libxcb};

/// The wire size of a GetGeometry reply or of an error.
const GEOMETRY_REPLY_BYTES: u64 = 32;

#[derive(Clone, Copy)]
pub struct DrawableGeometry {
    pub screen_index: usize,
    pub size: Size,
    pub depth: u8,
}

pub struct XConnection {
    /// May be used only inside [`Self::with_lock`].
    xcb: XCBConnection,
    /// The program's connection, or `None` for a private connection.
    borrowed: Option<BorrowedConnection>,
    pub screens: Vec<XScreen>,
    /// The bytes received by [`Self::wait_for_geometry`], which are not the program's traffic.
    geometry_reply_bytes: AtomicU64,
    supports_shared_memory: OnceLock<AtomicBool>,
    picture_formats: OnceLock<Vec<Pictvisual>>,
}

impl XConnection {
    /// Opens a private connection to `$DISPLAY`, and returns it with the index of its default screen.
    pub fn open_default_display() -> Option<(Arc<Self>, usize)> {
        load_libxcb().ok()?;
        let (xcb, screen_index) = XCBConnection::connect(None).ok()?;
        Some((Self::new(xcb, None), screen_index))
    }

    pub(super) fn new(xcb: XCBConnection, borrowed: Option<BorrowedConnection>) -> Arc<Self> {
        let screens = (0..xcb.setup().roots.len()).map(|index| XScreen::new(xcb.setup(), index)).collect();
        Arc::new(Self {
            xcb,
            borrowed,
            screens,
            geometry_reply_bytes: AtomicU64::new(0),
            supports_shared_memory: OnceLock::new(),
            picture_formats: OnceLock::new(),
        })
    }

    /// Makes all later requests on the program's connection fail.
    pub(super) fn close(&self) {
        self.borrowed.iter().for_each(BorrowedConnection::close);
    }

    pub fn is_open(&self) -> bool {
        self.borrowed.as_ref().is_none_or(BorrowedConnection::is_open)
    }

    pub(super) fn is_borrowed(&self) -> bool {
        self.borrowed.is_some()
    }

    /// Holds the display lock and defers thread cancellation. Returns `None` if the connection is closed.
    fn with_lock<R>(&self, operation: impl FnOnce() -> R) -> Option<R> {
        let _cancellation_guard = CancellationGuard::disable_cancellation();
        let Some(borrowed) = &self.borrowed else {
            let result = operation();
            // A failure of the connection also fails the next request.
            let _ = self.xcb.flush();
            return Some(result);
        };
        borrowed.with_lock(|| {
            let result = operation();
            if borrowed.is_open() && self.xcb.has_error().is_some() {
                record_lost_connection(borrowed.display_address());
            }
            result
        })
    }

    /// Returns `None` if a request fails or the connection is closed.
    pub(super) fn send_requests<R>(&self, send: impl FnOnce(&XCBConnection) -> Result<R, ReplyOrIdError>) -> Option<R> {
        self.with_lock(|| send(&self.xcb).ok())?
    }

    /// Returns the program's traffic up to FixGL's last request, which is zero on a private connection.
    pub fn get_traffic(&self) -> TrafficCount {
        let own_traffic = TrafficCount { request_count: 0, received_bytes: self.geometry_reply_bytes.load(Relaxed) };
        self.borrowed.as_ref().map(|borrowed| borrowed.get_traffic() - own_traffic).unwrap_or_default()
    }

    /// Returns true if a round trip of the program's has shown that the server has executed the request `sequence`.
    pub(super) fn is_request_complete(&self, sequence: SequenceNumber) -> bool {
        self.borrowed.as_ref().is_some_and(|borrowed| borrowed.is_request_complete(sequence))
    }

    /// Waits for the reply to the GetGeometry request `sequence`.
    pub(super) fn wait_for_geometry(&self, sequence: SequenceNumber) -> Option<Size> {
        let reply = self.send_requests(|xcb| Ok(Cookie::<_, GetGeometryReply>::new(xcb, sequence).reply()?));
        if self.borrowed.as_ref().is_some_and(|borrowed| borrowed.get_traffic().received_bytes > 0) {
            self.geometry_reply_bytes.fetch_add(GEOMETRY_REPLY_BYTES, Relaxed);
        }
        reply.map(|reply| (reply.width.into(), reply.height.into()))
    }

    pub fn generate_id(&self) -> Option<u32> {
        self.send_requests(XCBConnection::generate_id)
    }

    pub fn find_visual(&self, visual_id: u32) -> Option<XVisual> {
        self.screens.iter().flat_map(|screen| &screen.visuals).find(|visual| visual.id == visual_id).copied()
    }

    /// Returns `None` if `window` is not a window.
    pub fn query_visual_id(&self, window: u32) -> Option<u32> {
        self.send_requests(|xcb| Ok(xcb.get_window_attributes(window)?.reply()?.visual))
    }

    /// Returns the first 256 colors of the colormap of `window`.
    pub(super) fn query_palette(&self, window: u32) -> Option<Vec<[u8; 3]>> {
        let reply = self.send_requests(|xcb| {
            let colormap = xcb.get_window_attributes(window)?.reply()?.colormap;
            Ok(xcb.query_colors(colormap, &Vec::from_iter(0..256))?.reply()?)
        })?;
        let colors = reply.colors.iter().map(|color| [color.red, color.green, color.blue]);
        Some(colors.map(|channels| channels.map(|channel| (channel >> 8) as u8)).collect())
    }

    pub(super) fn query_geometry(&self, drawable: u32) -> Option<DrawableGeometry> {
        self.send_requests(|xcb| {
            let GetGeometryReply { root, width, height, depth, .. } = xcb.get_geometry(drawable)?.reply()?;
            let screen_index = xcb.setup().roots.iter().position(|screen| screen.root == root);
            let size = (width.into(), height.into());
            Ok(screen_index.map(|screen_index| DrawableGeometry { screen_index, size, depth }))
        })?
    }

    /// Returns `None` if `pixmap` is not a pixmap.
    pub fn query_pixmap_geometry(&self, pixmap: u32) -> Option<DrawableGeometry> {
        self.query_geometry(pixmap).filter(|_| self.query_visual_id(pixmap).is_none())
    }

    /// Returns `None` if the server lacks RENDER.
    pub(super) fn find_picture_format(&self, visual_id: u32) -> Option<Pictformat> {
        let query_formats = || {
            let reply = self.send_requests(|xcb| Ok(xcb.render_query_pict_formats()?.reply()?));
            let depths = reply.into_iter().flat_map(|reply| reply.screens).flat_map(|screen| screen.depths);
            depths.flat_map(|depth| depth.visuals).collect()
        };
        let formats = self.with_lock(|| self.picture_formats.get_or_init(query_formats))?;
        formats.iter().find(|entry| entry.visual == visual_id).map(|entry| entry.format)
    }

    pub fn supports_shared_memory(&self) -> bool {
        let query_support = || {
            let is_enabled = settings::read_flag("FIXGL_SHM") != Some(false);
            AtomicBool::new(is_enabled && self.send_requests(supports_descriptor_passing) == Some(true))
        };
        self.with_lock(|| self.supports_shared_memory.get_or_init(query_support).load(Relaxed)) == Some(true)
    }

    /// Gives the server read access to `memory`. Unlike a System V segment, a descriptor crosses IPC namespaces.
    pub(super) fn attach_segment(&self, memory: OwnedFd) -> Option<shm::Seg> {
        let segment = self.send_requests(|xcb| {
            let segment = xcb.generate_id()?;
            xcb.shm_attach_fd(segment, memory, true)?.check()?;
            Ok(segment)
        });
        // A proxy on a local socket forwards the request without its descriptor, so later attempts would fail too.
        if let (None, Some(is_supported)) = (segment, self.supports_shared_memory.get()) {
            is_supported.store(false, Relaxed);
        }
        segment
    }
}

impl ConnectionLock for XConnection {
    fn run_locked(&self, operation: &mut dyn FnMut()) {
        // On a closed connection the operation still runs, and its requests fail.
        self.with_lock(&mut *operation).unwrap_or_else(operation);
    }
}

/// Passing descriptors needs a Unix socket and MIT-SHM 1.2.
fn supports_descriptor_passing(xcb: &XCBConnection) -> Result<bool, ReplyOrIdError> {
    if xcb.as_fd().try_clone_to_owned().and_then(|socket| UnixStream::from(socket).local_addr()).is_err() {
        return Ok(false);
    }
    let version = xcb.shm_query_version()?.reply()?;
    Ok((version.major_version, version.minor_version) >= (1, 2))
}
