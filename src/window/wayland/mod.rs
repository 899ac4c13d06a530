//! Presentation on a Wayland compositor, with `wl_shm` buffers.
//!
//! Requests go on the program's own connection. Each surface has an event queue of its own, so we never run the
//! program's listeners, and threads never wait for each other's events. libwayland-client is loaded on first use.

mod buffer_pool;
mod connection;
mod display;
mod native_window;
mod presenter;
mod swapchain;

pub use display::WaylandDisplay;
pub use native_window::WaylandWindow;
pub use presenter::{WaylandPresenter, WindowGuard};

use std::fmt::{self, Display};
use std::io;

pub enum WaylandError {
    MissingLibrary,
    MissingCompositor,
    MissingShm,
    ConnectionLost(String),
    BufferAllocation(io::Error),
    InvalidWindow,
    WindowInUse,
}

impl WaylandError {
    fn from_connection_error(cause: impl Display) -> Self {
        Self::ConnectionLost(cause.to_string())
    }
}

impl Display for WaylandError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let describe_variable =
            |name| std::env::var_os(name).map_or(format!("{name} is unset"), |value| format!("{name}={value:?}"));
        match self {
            Self::MissingLibrary => write!(formatter, "cannot load libwayland-client.so.0"),
            Self::MissingCompositor => {
                let [socket, directory] = ["WAYLAND_DISPLAY", "XDG_RUNTIME_DIR"].map(describe_variable);
                write!(formatter, "cannot connect to a Wayland compositor ({socket}, {directory})")
            }
            Self::MissingShm => write!(formatter, "the Wayland compositor has no wl_shm"),
            Self::ConnectionLost(cause) => write!(formatter, "lost the connection to the Wayland compositor: {cause}"),
            Self::BufferAllocation(cause) => write!(formatter, "cannot allocate a wl_shm buffer: {cause}"),
            Self::InvalidWindow => write!(formatter, "the native window is not a wl_egl_window of this wl_display"),
            Self::WindowInUse => write!(formatter, "the wl_egl_window already has an EGLSurface"),
        }
    }
}
