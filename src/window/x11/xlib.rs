//! The parts that need Xlib: a program's `Display`, its `XVisualInfo` structures and its error handlers.
#![allow(unsafe_code, reason = "calls to Xlib")]

use super::XConnection;
use super::borrowed::BorrowedConnection;
use crate::sys::cancellation::CancellationGuard;
use crate::sys::log::log_message;
use libloading::Library;
use parking_lot::Mutex;
use std::cell::Cell;
use std::ffi::{c_char, c_int, c_long, c_uchar, c_ulong, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};
use x11rb::xcb_ffi::{XCBConnection, load_libxcb};

/// Xlib's opaque connection type.
pub enum Display {}

#[repr(C)]
pub struct XVisualInfo {
    pub visual: *mut c_void,
    pub visualid: c_ulong,
    pub screen: c_int,
    pub depth: c_int,
    pub class: c_int,
    pub masks: [c_ulong; 3],
    pub colormap_size: c_int,
    pub bits_per_rgb: c_int,
}

#[repr(C)]
struct XExtCodes {
    extension: c_int,
    major_opcode: c_int,
    first_event: c_int,
    first_error: c_int,
}

#[repr(C)]
struct XErrorEvent {
    event_type: c_int,
    display: *mut Display,
    resource_id: c_ulong,
    serial: c_ulong,
    error_code: c_uchar,
    request_code: c_uchar,
    minor_code: c_uchar,
}

// The program's handlers may call `pthread_exit`, which unwinds.
type XErrorHandler = unsafe extern "C-unwind" fn(*mut Display, *mut XErrorEvent) -> c_int;
type CloseDisplayHook = extern "C" fn(*mut Display, *mut XExtCodes) -> c_int;
type ReturnSocketHook = extern "C" fn(*mut c_void);

/// The functions loaded from libX11, libX11-xcb and libxcb.
pub(super) struct XLibraries {
    get_xcb_connection: unsafe extern "C" fn(*mut Display) -> *mut c_void,
    get_default_screen: unsafe extern "C" fn(*mut Display) -> c_int,
    init_extension: unsafe extern "C" fn(*mut Display, *const c_char) -> *mut XExtCodes,
    add_extension: unsafe extern "C" fn(*mut Display) -> *mut XExtCodes,
    set_close_display: unsafe extern "C" fn(*mut Display, c_int, CloseDisplayHook) -> Option<CloseDisplayHook>,
    get_visual_info: unsafe extern "C" fn(*mut Display, c_long, *mut XVisualInfo, *mut c_int) -> *mut XVisualInfo,
    get_next_request: unsafe extern "C" fn(*mut Display) -> c_ulong,
    sync_display: unsafe extern "C-unwind" fn(*mut Display, c_int) -> c_int,
    default_error_handler: XErrorHandler,
    /// The variable that `XSetErrorHandler` sets. Calling that function to read it would race with other threads.
    error_handler: &'static AtomicPtr<c_void>,
    pub lock_display: unsafe extern "C" fn(*mut Display),
    pub unlock_display: unsafe extern "C" fn(*mut Display),
    pub take_socket: unsafe extern "C" fn(*mut c_void, ReturnSocketHook, *mut c_void, c_int, *mut u64) -> c_int,
    pub poll_for_reply: unsafe extern "C" fn(*mut c_void, u64, *mut *mut c_void, *mut *mut c_void) -> c_int,
    /// `xcb_total_read`, which is absent before libxcb 1.14.
    pub total_read: Option<unsafe extern "C" fn(*mut c_void) -> u64>,
    _handles: [Library; 3],
}

impl XLibraries {
    fn load() -> Result<Self, libloading::Error> {
        // SAFETY: the initializers of these libraries have no preconditions, and each field has its header's type.
        unsafe {
            let (x11, x11_xcb) = (Library::new("libX11.so.6")?, Library::new("libX11-xcb.so.1")?);
            let xcb = Library::new("libxcb.so.1")?;
            Ok(Self {
                get_xcb_connection: *x11_xcb.get(c"XGetXCBConnection")?,
                get_default_screen: *x11.get(c"XDefaultScreen")?,
                init_extension: *x11.get(c"XInitExtension")?,
                add_extension: *x11.get(c"XAddExtension")?,
                set_close_display: *x11.get(c"XESetCloseDisplay")?,
                get_visual_info: *x11.get(c"XGetVisualInfo")?,
                get_next_request: *x11.get(c"XNextRequest")?,
                sync_display: *x11.get(c"XSync")?,
                default_error_handler: *x11.get(c"_XDefaultError")?,
                error_handler: *x11.get(c"_XErrorFunction")?,
                lock_display: *x11.get(c"XLockDisplay")?,
                unlock_display: *x11.get(c"XUnlockDisplay")?,
                take_socket: *xcb.get(c"xcb_take_socket")?,
                poll_for_reply: *xcb.get(c"xcb_poll_for_reply64")?,
                total_read: xcb.get(c"xcb_total_read").ok().map(|symbol| *symbol),
                _handles: [x11, x11_xcb, xcb],
            })
        }
    }
}

static LIBRARIES: LazyLock<Option<XLibraries>> = LazyLock::new(|| {
    let report_error = |error: &_| log_message(format_args!("cannot load libX11 and libX11-xcb: {error:?}"));
    XLibraries::load().inspect_err(report_error).ok()
});

static OPEN_DISPLAYS: Mutex<Vec<Arc<XlibDisplay>>> = Mutex::new(Vec::new());

thread_local! {
    /// The address of a `Display` whose connection this thread has found broken, or 0.
    static LOST_DISPLAY: Cell<usize> = const { Cell::new(0) };
}

/// The numbers by which a program recognizes GLX requests, events and errors.
#[derive(Clone, Copy)]
pub struct GlxExtensionCodes {
    pub major_opcode: u8,
    pub first_event: u8,
    pub first_error: u8,
}

/// The codes for a server without GLX: the top of each range, because servers allocate from the bottom.
const FALLBACK_CODES: GlxExtensionCodes = GlxExtensionCodes { major_opcode: 255, first_event: 110, first_error: 240 };

/// The registered state of a `Display` that the program has opened.
pub struct XlibDisplay {
    pub address: usize,
    pub connection: Arc<XConnection>,
    pub default_screen_index: usize,
    pub glx_codes: GlxExtensionCodes,
    /// Called with `address` from `XCloseDisplay`.
    pub close_hook: OnceLock<fn(usize)>,
    is_loss_reported: AtomicBool,
}

impl XlibDisplay {
    /// # Safety
    /// `display` is null or open.
    pub unsafe fn get_or_register(display: *mut Display) -> Option<Arc<Self>> {
        if let Some(registered) = find_display(&OPEN_DISPLAYS.lock(), display.addr()) {
            return Some(registered);
        }
        // Xlib takes the display lock and may call the program's error handler, so no lock of ours is held.
        // SAFETY: guaranteed by the caller.
        let created = Arc::new(unsafe { Self::new(NonNull::new(display)?) }?);
        let mut open_displays = OPEN_DISPLAYS.lock();
        find_display(&open_displays, display.addr()).or_else(|| {
            open_displays.push(Arc::clone(&created));
            Some(created)
        })
    }

    /// # Safety
    /// `display` is open.
    unsafe fn new(display: NonNull<Display>) -> Option<Self> {
        let (libraries, pointer) = (LIBRARIES.as_ref()?, display.as_ptr());
        load_libxcb().ok()?;
        // SAFETY: the display is open, and `handle_close_display` closes `connection` before Xlib frees anything.
        unsafe {
            let xcb_connection = (libraries.get_xcb_connection)(pointer);
            let xcb = XCBConnection::from_raw_xcb_connection(xcb_connection, false).ok()?;
            // This is a core request. It also lets Xlib print GLX errors by name.
            let glx_extension = (libraries.init_extension)(pointer, c"GLX".as_ptr()).as_ref();
            let extension = glx_extension.or_else(|| (libraries.add_extension)(pointer).as_ref())?.extension;
            (libraries.set_close_display)(pointer, extension, handle_close_display);
            Some(Self {
                address: pointer.expose_provenance(),
                connection: XConnection::new(xcb, Some(BorrowedConnection::new(libraries, display, xcb_connection))),
                default_screen_index: (libraries.get_default_screen)(pointer) as usize,
                glx_codes: glx_extension.map_or(FALLBACK_CODES, |codes| GlxExtensionCodes {
                    major_opcode: codes.major_opcode as u8,
                    first_event: codes.first_event as u8,
                    first_error: codes.first_error as u8,
                }),
                close_hook: OnceLock::new(),
                is_loss_reported: AtomicBool::new(false),
            })
        }
    }
}

fn find_display(displays: &[Arc<XlibDisplay>], address: usize) -> Option<Arc<XlibDisplay>> {
    displays.iter().find(|display| display.address == address).cloned()
}

extern "C" fn handle_close_display(display: *mut Display, _codes: *mut XExtCodes) -> c_int {
    let _cancellation_guard = CancellationGuard::disable_cancellation();
    let closed = OPEN_DISPLAYS.lock().extract_if(.., |open| open.address == display.addr()).next();
    if let Some(closed) = closed {
        // The panic hook has already reported a panic, which must not unwind into Xlib.
        let _ = catch_unwind(AssertUnwindSafe(|| closed.close_hook.get().inspect(|hook| hook(closed.address))));
        closed.connection.close();
    }
    0
}

/// Returns a description of a visual for the program to `XFree`, or null.
///
/// # Safety
/// `display` is open.
pub unsafe fn allocate_visual_info(display: *mut Display, visual_id: u32) -> *mut XVisualInfo {
    const VISUAL_ID_MASK: c_long = 1;
    let Some(libraries) = &*LIBRARIES else { return std::ptr::null_mut() };
    // SAFETY: zero is valid in every field, the display is open, and Xlib allocates its result with `malloc`.
    unsafe {
        let mut template = XVisualInfo { visualid: visual_id.into(), ..std::mem::zeroed() };
        let list = (libraries.get_visual_info)(display, VISUAL_ID_MASK, &mut template, &mut 0);
        // The result is identified by its address. Its block size differs from that of Xlib's lists, so a later list
        // does not reuse the address.
        let info: *mut XVisualInfo = if list.is_null() { list } else { libc::malloc(size_of::<XVisualInfo>()).cast() };
        if !info.is_null() {
            info.copy_from_nonoverlapping(list, 1);
        }
        libc::free(list.cast());
        info
    }
}

/// An X error that a GLX call generates on the client side.
#[derive(Clone, Copy)]
pub struct ProtocolError {
    pub error_code: u8,
    pub major_opcode: u8,
    pub minor_opcode: u8,
    pub resource_id: c_ulong,
}

fn get_error_handler(libraries: &XLibraries) -> XErrorHandler {
    let pointer = libraries.error_handler.load(Ordering::Relaxed);
    // SAFETY: Xlib's variable holds null or a handler.
    unsafe { std::mem::transmute::<*mut c_void, Option<XErrorHandler>>(pointer) }
        .unwrap_or(libraries.default_error_handler)
}

/// Returns true if an X error would terminate the program.
pub fn has_default_error_handler() -> bool {
    LIBRARIES
        .as_ref()
        .is_some_and(|libraries| std::ptr::fn_addr_eq(get_error_handler(libraries), libraries.default_error_handler))
}

/// Calls the program's error handler as if the server had sent `error`.
///
/// # Safety
/// `display` is open. The handler may not return, so no Rust frame has a pending destructor or a `catch_unwind`.
pub unsafe fn raise_protocol_error(display: *mut Display, error: ProtocolError) {
    let Some(libraries) = &*LIBRARIES else { return };
    let ProtocolError { error_code, major_opcode: request_code, minor_opcode: minor_code, resource_id } = error;
    // SAFETY: guaranteed by the caller.
    unsafe {
        // A real request gives the error a serial number of its own, and delivers earlier errors first.
        let serial = (libraries.get_next_request)(display);
        (libraries.sync_display)(display, 0);
        let mut event =
            XErrorEvent { event_type: 0, display, resource_id, serial, error_code, request_code, minor_code };
        get_error_handler(libraries)(display, &mut event);
    }
}

pub(super) fn record_lost_connection(display_address: usize) {
    LOST_DISPLAY.set(display_address);
}

/// If a request of this thread has failed on a broken connection, makes Xlib call the program's I/O error handler.
///
/// # Safety
/// No other thread is closing a display that this thread uses. The handler may not return, so no Rust frame has a
/// pending destructor or a `catch_unwind`.
pub unsafe fn report_lost_connection() {
    let address = LOST_DISPLAY.replace(0);
    let is_first_report = |display: Arc<XlibDisplay>| !display.is_loss_reported.swap(true, Ordering::Relaxed);
    if address != 0
        && find_display(&OPEN_DISPLAYS.lock(), address).is_some_and(is_first_report)
        && let Some(libraries) = &*LIBRARIES
    {
        // SAFETY: a registered display is open.
        unsafe { (libraries.sync_display)(std::ptr::with_exposed_provenance_mut(address), 0) };
    }
}
