//! The `wl_display` of an EGL display.
#![allow(unsafe_code, reason = "the program's wl_display")]

use super::WaylandError;
use super::connection::ShmConnection;
use std::ffi::c_void;
use wayland_client::backend::Backend;
use wayland_client::{ConnectError, Connection};

/// The address of the program's `wl_display`, or 0 for the default compositor.
///
/// No Wayland object belongs to the display itself. So a program that has destroyed its surfaces can disconnect before
/// `eglTerminate`, and can reconnect at the same address.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct WaylandDisplay(usize);

impl WaylandDisplay {
    pub const DEFAULT: Self = Self(0);

    /// # Safety
    /// `pointer` is null, or is a `wl_display` that is connected whenever the result or its surfaces are used.
    pub unsafe fn from_pointer(pointer: *mut c_void) -> Self {
        Self(pointer.expose_provenance())
    }

    /// Checks that the compositor answers, and has `wl_shm`.
    pub fn check_compositor(self) -> Result<(), WaylandError> {
        self.connect().map(drop)
    }

    /// Creates a new event queue, on a new connection for [`Self::DEFAULT`].
    pub(super) fn connect(self) -> Result<ShmConnection, WaylandError> {
        // SAFETY: the library's initializers have no preconditions.
        let _library =
            unsafe { libloading::Library::new("libwayland-client.so.0") }.or(Err(WaylandError::MissingLibrary))?;
        ShmConnection::new(match self {
            Self::DEFAULT => Connection::connect_to_env().map_err(|error| match error {
                ConnectError::NoWaylandLib => WaylandError::MissingLibrary,
                _ => WaylandError::MissingCompositor,
            })?,
            Self(address) => {
                let pointer = std::ptr::with_exposed_provenance_mut(address);
                // SAFETY: guaranteed by the caller of `from_pointer`.
                Connection::from_backend(unsafe { Backend::from_foreign_display(pointer) })
            }
        })
    }
}
