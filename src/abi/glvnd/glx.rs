//! The GLX vendor: version 1.0 of the interface in `glvnd/libglxabi.h`.
#![allow(unsafe_code, reason = "the C boundary")]

use super::dispatch::{FetchDispatchEntry, Vendor, VendorState, dispatch_function, get_vendor_function};
use crate::abi::{ProcAddress, catch_panic};
use crate::window::glx::Xid;
use crate::window::x11::xlib::{Display, XVisualInfo};
use libloading::os::unix::Library;
use std::ffi::{CStr, c_char, c_int, c_uint, c_void};

const ABI_MAJOR_VERSION: u32 = 1;

/// The functions that GLX 1.3 adopted unchanged. libGLX's own function dispatches each, and updates its record of
/// objects and of the current context.
const CORE_EQUIVALENTS: [(&CStr, &CStr); 10] = [
    (c"glXChooseFBConfigSGIX", c"glXChooseFBConfig"),
    (c"glXCreateContextWithConfigSGIX", c"glXCreateNewContext"),
    (c"glXDestroyGLXPbufferSGIX", c"glXDestroyPbuffer"),
    (c"glXGetCurrentReadDrawableSGI", c"glXGetCurrentReadDrawable"),
    (c"glXGetFBConfigAttribSGIX", c"glXGetFBConfigAttrib"),
    (c"glXGetSelectedEventSGIX", c"glXGetSelectedEvent"),
    (c"glXGetVisualFromFBConfigSGIX", c"glXGetVisualFromFBConfig"),
    (c"glXMakeCurrentReadSGI", c"glXMakeContextCurrent"),
    (c"glXQueryGLXPbufferSGIX", c"glXQueryDrawable"),
    (c"glXSelectEventSGIX", c"glXSelectEvent"),
];

type AddVendorMappingFn<Handle> = unsafe extern "C" fn(*mut Display, Handle, Vendor) -> c_int;

/// `__GLXapiExports`.
#[derive(Clone, Copy)]
#[repr(C)]
struct GlxExports {
    get_screen_vendor: unsafe extern "C" fn(*mut Display, c_int) -> Option<Vendor>,
    get_current_vendor: unsafe extern "C" fn() -> Option<Vendor>,
    fetch_dispatch_entry: FetchDispatchEntry,
    _context_functions: [usize; 4],
    add_config_mapping: AddVendorMappingFn<usize>,
    _remove_config_mapping: usize,
    get_config_vendor: unsafe extern "C" fn(*mut Display, usize) -> Option<Vendor>,
    add_drawable_mapping: AddVendorMappingFn<Xid>,
    _remove_drawable_mapping: usize,
    get_drawable_vendor: unsafe extern "C" fn(*mut Display, Xid) -> Option<Vendor>,
}

/// The required members of `__GLXapiImports`. The optional ones follow, and stay null.
#[repr(C)]
struct GlxImports {
    is_screen_supported: extern "C" fn(*mut Display, c_int) -> c_int,
    get_proc_address: unsafe extern "C" fn(*const c_char) -> Option<ProcAddress>,
    get_dispatch_address: unsafe extern "C" fn(*const c_char) -> Option<ProcAddress>,
    set_dispatch_index: unsafe extern "C" fn(*const c_char, c_int),
}

static STATE: VendorState<GlxExports> = VendorState::new();

/// The argument that selects the vendor of a call.
#[derive(Clone, Copy)]
enum DispatchKey {
    CurrentContext,
    Drawable(*mut Display, Xid),
    Config(*mut Display, usize),
    Visual(*mut Display, *mut XVisualInfo),
}

/// Calls the vendor's function `name`, and passes the result to `record_result`. If `key` has no vendor, it is invalid,
/// and our own function reports that.
///
/// # Safety
/// The pointers in `key` are valid, and `call` accepts any implementation of `name`.
unsafe fn dispatch_and_record<R: Copy + Default>(
    name: &CStr,
    key: DispatchKey,
    call: impl FnOnce(ProcAddress) -> R,
    record_result: impl FnOnce(GlxExports, Vendor, R),
) -> R {
    let Some(exports) = STATE.exports() else { return R::default() };
    // SAFETY: guaranteed by the caller.
    unsafe {
        let vendor = match key {
            DispatchKey::CurrentContext => (exports.get_current_vendor)(),
            DispatchKey::Drawable(display, drawable) => (exports.get_drawable_vendor)(display, drawable),
            DispatchKey::Config(display, config) => (exports.get_config_vendor)(display, config),
            DispatchKey::Visual(display, visual) => {
                visual.as_ref().and_then(|visual| (exports.get_screen_vendor)(display, visual.screen))
            }
        };
        let Some(vendor) = vendor else { return get_vendor_function(name.as_ptr()).map(call).unwrap_or_default() };
        let result = STATE.fetch_function(exports.fetch_dispatch_entry, vendor, name).map(call).unwrap_or_default();
        record_result(exports, vendor, result);
        result
    }
}

/// # Safety
/// As for [`dispatch_and_record`].
unsafe fn dispatch_call<R: Copy + Default>(name: &CStr, key: DispatchKey, call: impl FnOnce(ProcAddress) -> R) -> R {
    // SAFETY: guaranteed by the caller.
    unsafe { dispatch_and_record(name, key, call, |_, _, _| {}) }
}

/// # Safety
/// As for [`dispatch_and_record`].
unsafe fn dispatch_drawable_creation(
    name: &CStr,
    display: *mut Display,
    config: usize,
    call: impl FnOnce(ProcAddress) -> Xid,
) -> Xid {
    // SAFETY: guaranteed by the caller.
    unsafe {
        dispatch_and_record(name, DispatchKey::Config(display, config), call, |exports, vendor, drawable| {
            (exports.add_drawable_mapping)(display, drawable, vendor);
        })
    }
}

/// # Safety
/// As for [`dispatch_and_record`].
unsafe fn dispatch_config_query(
    name: &CStr,
    display: *mut Display,
    visual: *mut XVisualInfo,
    call: impl FnOnce(ProcAddress) -> usize,
) -> usize {
    // SAFETY: guaranteed by the caller.
    unsafe {
        dispatch_and_record(name, DispatchKey::Visual(display, visual), call, |exports, vendor, config| {
            (exports.add_config_mapping)(display, config, vendor);
        })
    }
}

fn list_dispatch_functions() -> Vec<(&'static CStr, ProcAddress)> {
    use DispatchKey::{CurrentContext, Drawable};
    let mut functions = vec![
        dispatch_function!(c"glXGetSwapIntervalMESA"() -> c_int => dispatch_call(CurrentContext)),
        dispatch_function!(c"glXSwapIntervalMESA"(interval: c_uint) -> c_int => dispatch_call(CurrentContext)),
        dispatch_function!(c"glXSwapIntervalSGI"(interval: c_int) -> c_int => dispatch_call(CurrentContext)),
        dispatch_function!(c"glXSwapIntervalEXT"(display: *mut Display, drawable: Xid, interval: c_int) -> ()
            => dispatch_call(Drawable(display, drawable))),
        dispatch_function!(c"glXGetFBConfigFromVisualSGIX"(display: *mut Display, visual: *mut XVisualInfo) -> usize
            => dispatch_config_query(display, visual)),
        dispatch_function!(c"glXCreateGLXPixmapWithConfigSGIX"(display: *mut Display, config: usize, pixmap: Xid) -> Xid
            => dispatch_drawable_creation(display, config)),
        dispatch_function!(c"glXCreateGLXPbufferSGIX"
            (display: *mut Display, config: usize, width: c_uint, height: c_uint, attributes: *mut c_int) -> Xid
            => dispatch_drawable_creation(display, config)),
    ];
    // SAFETY: nothing is loaded, and the addresses are only returned to the same libGLX.
    unsafe {
        if let Ok(libglx) = Library::open(Some("libGLX.so.0"), libc::RTLD_LAZY | libc::RTLD_NOLOAD) {
            let resolve = |(name, core_name)| Some((name, *libglx.get::<ProcAddress>(core_name).ok()?));
            functions.extend(CORE_EQUIVALENTS.into_iter().filter_map(resolve));
        }
    }
    functions
}

/// We need nothing of a screen but its visuals, and report no configs if none is usable.
extern "C" fn is_screen_supported(_display: *mut Display, _screen: c_int) -> c_int {
    1
}

unsafe extern "C" fn get_dispatch_address(name: *const c_char) -> Option<ProcAddress> {
    // SAFETY: libglvnd passes a C string.
    STATE.get_dispatch_address(unsafe { CStr::from_ptr(name) })
}

unsafe extern "C" fn set_dispatch_index(name: *const c_char, index: c_int) {
    // SAFETY: libglvnd passes a C string.
    STATE.set_dispatch_index(unsafe { CStr::from_ptr(name) }, index);
}

#[unsafe(export_name = "__glx_Main")]
unsafe extern "C" fn initialize_glx_vendor(
    version: u32,
    exports: *const GlxExports,
    _vendor: *mut c_void,
    imports: *mut GlxImports,
) -> c_int {
    if version >> 16 != ABI_MAJOR_VERSION {
        return 0;
    }
    let get_proc_address = get_vendor_function;
    // SAFETY: in this major version, libglvnd's tables start with the members of ours.
    let initialize = || unsafe {
        STATE.initialize(*exports, list_dispatch_functions());
        imports.write(GlxImports { is_screen_supported, get_proc_address, get_dispatch_address, set_dispatch_index });
    };
    catch_panic("__glx_Main", initialize).is_some().into()
}
