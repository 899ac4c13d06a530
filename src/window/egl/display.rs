//! Displays and their platforms (EGL 1.5, sections 3.2 and 3.3).

use super::config::create_configs;
use super::constants::*;
use super::context::EglContextState;
use super::surface::EglSurfaceState;
use super::{EglResult, check_condition, get_device_handle};
use crate::sys::log::log_message;
use crate::sys::memory::check_headroom;
use crate::sys::settings;
use crate::window::attributes::AttributeList;
use crate::window::config::FramebufferConfig;
use crate::window::handles::allocate_address_handle;
use crate::window::render_context::CREATION_RESERVE_BYTES;
use crate::window::wayland::WaylandDisplay;
use crate::window::x11::xlib::XlibDisplay;
use crate::window::x11::{DrawableGeometry, XConnection};
use parking_lot::Mutex;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{CStr, c_int};
use std::sync::Arc;

// Some parsers expect a space after every name, including the last.
pub const CLIENT_EXTENSIONS: &CStr = c"EGL_EXT_client_extensions EGL_EXT_device_base EGL_EXT_device_enumeration \
    EGL_EXT_device_query EGL_EXT_platform_base EGL_EXT_platform_device EGL_EXT_platform_wayland EGL_EXT_platform_x11 \
    EGL_KHR_client_get_all_proc_addresses EGL_KHR_platform_wayland EGL_KHR_platform_x11 EGL_MESA_platform_surfaceless ";
pub const DISPLAY_EXTENSIONS: &CStr =
    c"EGL_KHR_create_context EGL_KHR_get_all_proc_addresses EGL_KHR_no_config_context EGL_KHR_surfaceless_context ";
pub const DEVICE_EXTENSIONS: &CStr = c"EGL_MESA_device_software ";

/// Display handles stay valid for the life of the process, so entries are never removed.
static DISPLAYS: Mutex<Vec<DisplayEntry>> = Mutex::new(Vec::new());

struct DisplayEntry {
    handle: usize,
    platform: EglPlatform,
    /// Present between `eglInitialize` and `eglTerminate`.
    state: Option<Arc<EglDisplayState>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum EglPlatform {
    /// X11 if `$DISPLAY` accepts a connection, and otherwise surfaceless.
    Automatic,
    /// `display_address` is the address of the program's `Display`, or 0 for a private connection.
    X11 {
        display_address: usize,
        screen: Option<c_int>,
    },
    Wayland(WaylandDisplay),
    Surfaceless,
    Device,
}

/// The objects of an initialized display. Dropping one can send requests, so no mutex may be held at that time.
pub struct EglDisplayState {
    pub(super) handle: usize,
    pub(super) connection: Option<Arc<XConnection>>,
    pub(super) wayland_display: Option<WaylandDisplay>,
    pub(super) configs: Vec<FramebufferConfig>,
    pub(super) contexts: Mutex<BTreeMap<usize, Arc<EglContextState>>>,
    pub(super) surfaces: Mutex<BTreeMap<usize, Arc<EglSurfaceState>>>,
    pub(super) sync_handles: Mutex<BTreeSet<usize>>,
}

/// Returns the registered state of the program's `Display` at an address.
pub type XlibDisplayLookup<'a> = &'a dyn Fn(usize) -> Option<Arc<XlibDisplay>>;

impl EglDisplayState {
    pub fn from_handle(handle: usize) -> EglResult<Arc<Self>> {
        with_display_entry(handle, |entry| entry.state.clone())?.ok_or(EGL_NOT_INITIALIZED)
    }

    fn new(handle: usize, platform: EglPlatform, find_xlib_display: XlibDisplayLookup) -> EglResult<Self> {
        check_headroom(CREATION_RESERVE_BYTES).or(Err(EGL_NOT_INITIALIZED))?;
        let wayland_display = if let EglPlatform::Wayland(display) = platform { Some(display) } else { None };
        if let Some(display) = wayland_display {
            display.check_compositor().map_err(log_message).or(Err(EGL_NOT_INITIALIZED))?;
        }
        let (connection, screen_index) = match platform {
            EglPlatform::Wayland(_) | EglPlatform::Surfaceless | EglPlatform::Device => None,
            EglPlatform::Automatic => XConnection::open_default_display(),
            EglPlatform::X11 { display_address, screen } => {
                let (connection, default_screen) =
                    get_connection(display_address, find_xlib_display).ok_or(EGL_NOT_INITIALIZED)?;
                Some((connection, screen.map_or(default_screen, |screen| screen as usize)))
            }
        }
        .unzip();
        let screen = connection.as_ref().zip(screen_index).map(|(connection, index)| connection.screens.get(index));
        let configs = create_configs(screen.map(|screen| screen.ok_or(EGL_NOT_INITIALIZED)).transpose()?);
        let (contexts, surfaces, sync_handles) = Default::default();
        Ok(Self { handle, connection, wayland_display, configs, contexts, surfaces, sync_handles })
    }

    pub fn is_wayland(&self) -> bool {
        self.wayland_display.is_some()
    }

    pub(super) fn list_initialized_displays() -> Vec<Arc<Self>> {
        DISPLAYS.lock().iter().filter_map(|entry| entry.state.clone()).collect()
    }

    pub(super) fn query_pixmap(&self, pixmap: u32) -> EglResult<(&Arc<XConnection>, DrawableGeometry)> {
        let connection = self.connection.as_ref().ok_or(EGL_BAD_NATIVE_PIXMAP)?;
        Ok((connection, connection.query_pixmap_geometry(pixmap).ok_or(EGL_BAD_NATIVE_PIXMAP)?))
    }
}

/// Returns the connection with the index of its default screen.
fn get_connection(display_address: usize, find_xlib_display: XlibDisplayLookup) -> Option<(Arc<XConnection>, usize)> {
    if display_address == 0 {
        return XConnection::open_default_display();
    }
    find_xlib_display(display_address).map(|display| (Arc::clone(&display.connection), display.default_screen_index))
}

fn with_display_entry<R>(handle: usize, operation: impl FnOnce(&mut DisplayEntry) -> R) -> EglResult<R> {
    DISPLAYS.lock().iter_mut().find(|entry| entry.handle == handle).map(operation).ok_or(EGL_BAD_DISPLAY)
}

/// Validates a display handle. The display need not be initialized.
pub(super) fn validate_display_handle(handle: usize) -> EglResult {
    with_display_entry(handle, |_| ())
}

fn get_or_create_handle(platform: EglPlatform) -> EglResult<usize> {
    let mut displays = DISPLAYS.lock();
    if let Some(entry) = displays.iter().find(|entry| entry.platform == platform) {
        return Ok(entry.handle);
    }
    let handle = allocate_address_handle().or(Err(EGL_BAD_ALLOC))?;
    displays.push(DisplayEntry { handle, platform, state: None });
    Ok(handle)
}

/// Implements `eglGetDisplay` for the address of an Xlib `Display`, or 0 for `EGL_DEFAULT_DISPLAY`.
pub fn get_display(display_address: usize) -> EglResult<usize> {
    let x11_platform = EglPlatform::X11 { display_address, screen: None };
    if display_address != 0 {
        return get_or_create_handle(x11_platform);
    }
    let platform = settings::read_value("EGL_PLATFORM", "x11, wayland, surfaceless or device", |name| match name {
        "x11" => Some(x11_platform),
        "wayland" => Some(EglPlatform::Wayland(WaylandDisplay::DEFAULT)),
        "surfaceless" => Some(EglPlatform::Surfaceless),
        "device" => Some(EglPlatform::Device),
        _ => None,
    });
    get_or_create_handle(platform.unwrap_or(EglPlatform::Automatic))
}

pub fn get_wayland_display(display: WaylandDisplay, attributes: &AttributeList) -> EglResult<usize> {
    check_condition(attributes.is_empty(), EGL_BAD_ATTRIBUTE)?;
    get_or_create_handle(EglPlatform::Wayland(display))
}

/// Implements `eglGetPlatformDisplay` for every platform but Wayland.
pub fn get_platform_display(
    platform_name: c_int,
    native_display: usize,
    attributes: &AttributeList,
    find_xlib_display: XlibDisplayLookup,
) -> EglResult<usize> {
    let screen = attributes.get(EGL_PLATFORM_X11_SCREEN_KHR);
    let (platform, supported_names): (_, &[c_int]) = match (platform_name, native_display) {
        (EGL_PLATFORM_X11_KHR, display_address) => {
            (EglPlatform::X11 { display_address, screen }, &[EGL_PLATFORM_X11_SCREEN_KHR])
        }
        (EGL_PLATFORM_SURFACELESS_MESA, 0) => (EglPlatform::Surfaceless, &[]),
        (EGL_PLATFORM_DEVICE_EXT, device) if device == get_device_handle() => (EglPlatform::Device, &[]),
        _ => return Err(EGL_BAD_PARAMETER),
    };
    check_condition(attributes.find_unsupported_name(supported_names).is_none(), EGL_BAD_ATTRIBUTE)?;
    // A missing connection is reported later, by `eglInitialize`.
    if let Some(screen) = screen
        && let Some((connection, _)) = get_connection(native_display, find_xlib_display)
    {
        check_condition((screen as usize) < connection.screens.len(), EGL_BAD_ATTRIBUTE)?;
    }
    get_or_create_handle(platform)
}

pub fn initialize_display(handle: usize, find_xlib_display: XlibDisplayLookup) -> EglResult {
    let (platform, state) = with_display_entry(handle, |entry| (entry.platform, entry.state.clone()))?;
    match state {
        Some(state) if state.connection.as_ref().is_none_or(|connection| connection.is_open()) => return Ok(()),
        // The `Display` was closed without `eglTerminate`, and a new one has the same address.
        Some(_) => terminate_display(handle)?,
        None => {}
    }
    let state = Arc::new(EglDisplayState::new(handle, platform, find_xlib_display)?);
    with_display_entry(handle, |entry| _ = entry.state.get_or_insert_with(|| Arc::clone(&state)))
}

/// Invalidates all handles. The contexts and surfaces that are current stay alive until they are released.
pub fn terminate_display(handle: usize) -> EglResult {
    with_display_entry(handle, |entry| entry.state.take()).map(drop)
}

pub fn query_string(handle: usize, name: c_int) -> EglResult<&'static CStr> {
    if handle != 0 || !matches!(name, EGL_EXTENSIONS | EGL_VERSION) {
        EglDisplayState::from_handle(handle)?;
    }
    match name {
        EGL_EXTENSIONS if handle == 0 => Ok(CLIENT_EXTENSIONS),
        EGL_EXTENSIONS => Ok(DISPLAY_EXTENSIONS),
        EGL_CLIENT_APIS => Ok(c"OpenGL"),
        EGL_VENDOR => Ok(c"FixGL"),
        EGL_VERSION => Ok(c"1.5 FixGL"),
        _ => Err(EGL_BAD_PARAMETER),
    }
}
