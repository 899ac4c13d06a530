//! A private event queue on a Wayland connection, and the events that it has received.

use super::WaylandError;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use std::io::ErrorKind;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use wayland_client::backend;
use wayland_client::globals::{GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_buffer::WlBuffer;
use wayland_client::protocol::wl_callback::WlCallback;
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::protocol::wl_shm::WlShm;
use wayland_client::protocol::wl_shm_pool::WlShmPool;
use wayland_client::{Connection, Dispatch, EventQueue, Proxy, QueueHandle, delegate_noop};

/// The user data of an object that has a single event: `wl_buffer.release` or `wl_callback.done`.
#[derive(Clone, Default)]
pub struct PendingEvent(Arc<AtomicBool>);

impl PendingEvent {
    pub fn is_pending(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub fn set_pending(&self, is_pending: bool) {
        self.0.store(is_pending, Ordering::Relaxed);
    }
}

pub struct EventHandler;

/// The interfaces whose user data is a [`PendingEvent`].
trait SingleEventProxy: Proxy {}
impl SingleEventProxy for WlBuffer {}
impl SingleEventProxy for WlCallback {}

impl<P: SingleEventProxy> Dispatch<P, PendingEvent> for EventHandler {
    fn event(_: &mut Self, _: &P, _: P::Event, event: &PendingEvent, _: &Connection, _: &QueueHandle<Self>) {
        event.set_pending(false);
    }
}

impl Dispatch<WlRegistry, GlobalListContents> for EventHandler {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: wl_registry::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}

// Every compositor supports the two formats that we use.
delegate_noop!(EventHandler: ignore WlShm);
delegate_noop!(EventHandler: WlShmPool);

pub struct ShmConnection {
    pub connection: Connection,
    pub queue: EventQueue<EventHandler>,
    pub shm: WlShm,
}

impl ShmConnection {
    /// Makes one round trip.
    pub fn new(connection: Connection) -> Result<Self, WaylandError> {
        let (globals, queue) = registry_queue_init(&connection).map_err(WaylandError::from_connection_error)?;
        let shm = globals.bind(&queue.handle(), 1..=1, ()).or(Err(WaylandError::MissingShm))?;
        Ok(Self { connection, queue, shm })
    }

    /// Requests that do not fit in the socket stay buffered until the next flush.
    pub fn flush_requests(&self) -> Result<(), WaylandError> {
        check_io_result(self.connection.flush())
    }

    /// Handles events until `condition` holds or `timeout` has passed. A timeout of zero still reads the socket.
    pub fn wait_until(&mut self, timeout: Duration, condition: impl Fn() -> bool) -> Result<(), WaylandError> {
        let deadline = Instant::now() + timeout;
        let mut has_timed_out = false;
        loop {
            self.queue.dispatch_pending(&mut EventHandler).map_err(WaylandError::from_connection_error)?;
            if condition() || has_timed_out {
                return Ok(());
            }
            self.flush_requests()?;
            // Without a guard, another thread has already read events into our queue.
            let Some(read_guard) = self.queue.prepare_read() else { continue };
            let remaining = deadline.saturating_duration_since(Instant::now());
            let timeout_ms = PollTimeout::from(remaining.as_micros().div_ceil(1000) as u16);
            if poll(&mut [PollFd::new(read_guard.connection_fd(), PollFlags::POLLIN)], timeout_ms) == Ok(1) {
                check_io_result(read_guard.read().map(drop))?;
            }
            has_timed_out = remaining.is_zero();
        }
    }
}

fn check_io_result(result: Result<(), backend::WaylandError>) -> Result<(), WaylandError> {
    match result {
        Err(backend::WaylandError::Io(error)) if error.kind() == ErrorKind::WouldBlock => Ok(()),
        result => result.map_err(WaylandError::from_connection_error),
    }
}
