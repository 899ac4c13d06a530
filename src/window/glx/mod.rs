//! GLX 1.4, entirely on the client side: the server receives no GLX request, and need not have the extension.
//!
//! Handles are table keys, so a stale handle raises an X error.

mod config;
mod config_table;
pub mod context;
mod display;
mod drawable;
mod drawable_table;
mod error;
mod font;
pub mod swap;

pub use config::GlxConfig;
pub use config_table::VisualReference;
pub use display::GlxDisplay;
pub use error::{GlxError, GlxRequest, GlxResult};

use std::ffi::{CStr, c_ulong};

/// The constants of GLX, from the Khronos registry.
#[allow(non_upper_case_globals, reason = "the registry's names")]
pub mod constants {
    include!(concat!(env!("OUT_DIR"), "/glx_constants.rs"));
}

/// An X resource ID, as Xlib passes it.
pub type Xid = c_ulong;

/// Some parsers expect a space after every name, including the last.
pub const EXTENSIONS: &CStr = c"GLX_ARB_create_context GLX_ARB_create_context_profile GLX_ARB_get_proc_address \
    GLX_ARB_multisample GLX_EXT_swap_control GLX_EXT_visual_info GLX_EXT_visual_rating GLX_MESA_swap_control \
    GLX_SGIX_fbconfig GLX_SGIX_pbuffer GLX_SGI_make_current_read GLX_SGI_swap_control ";

/// Returns a GLX string. The client and server strings are identical.
pub fn get_string(name: i32) -> Option<&'static CStr> {
    match name {
        constants::GLX_VENDOR => Some(c"FixGL"),
        constants::GLX_VERSION => Some(c"1.4"),
        constants::GLX_EXTENSIONS => Some(EXTENSIONS),
        _ => None,
    }
}
