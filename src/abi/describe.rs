//! The entry point for `fixgl --info`.

#![allow(unsafe_code, reason = "the C boundary")]

use super::catch_panic;
use crate::simd;
use crate::window::x11::XConnection;
use std::ffi::{CString, c_char};
use std::sync::LazyLock;

/// Returns lines of text that describe the SIMD level, thread count and display that this process would use.
#[unsafe(no_mangle)]
pub extern "C" fn fixglDescribe() -> *const c_char {
    static TEXT: LazyLock<CString> = LazyLock::new(|| {
        let text = format!(
            "SIMD: {}\nthreads: {}\ndisplay: {}\n",
            simd::get_level_name(),
            crate::threading::get_thread_count(),
            describe_display()
        );
        CString::new(text).unwrap_or_default()
    });
    catch_panic("fixglDescribe", || TEXT.as_ptr()).unwrap_or(c"".as_ptr())
}

fn describe_display() -> String {
    let Some(name) = std::env::var_os("DISPLAY").filter(|name| !name.is_empty()) else {
        return "none (windows need --headless)".into();
    };
    let Some((server, screen)) = XConnection::open_default_display() else {
        return format!("{} (cannot connect)", name.display());
    };
    let Some(visual) = server.screens.get(screen).and_then(|screen| screen.visuals.first()) else {
        return format!("{} (no TrueColor visual)", name.display());
    };
    let transport = if server.supports_shared_memory() { "shared memory" } else { "PutImage" };
    format!("{} (depth {}, {transport})", name.display(), visual.depth)
}
