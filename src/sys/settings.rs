//! Parsers for the `FIXGL_*` environment variables.

use super::log::log_message;
use std::sync::LazyLock;

/// Reads the variable `name`, ignoring letter case and surrounding spaces and quotes, which Docker's env files keep.
/// An empty value counts as unset. A value that `parse` rejects is logged together with `expected`.
pub fn read_value<T>(name: &str, expected: &str, parse: impl FnOnce(&str) -> Option<T>) -> Option<T> {
    let raw_value = std::env::var_os(name)?;
    let value = raw_value.to_string_lossy().trim().trim_matches(['"', '\'']).trim().to_ascii_lowercase();
    if value.is_empty() {
        return None;
    }
    let parsed = parse(&value);
    if parsed.is_none() {
        log_message(format_args!("ignoring {name}={raw_value:?}: expected {expected}"));
    }
    parsed
}

/// Reads a boolean variable.
pub fn read_flag(name: &str) -> Option<bool> {
    read_value(name, "on or off", |value| match value {
        "1" | "true" | "on" | "yes" | "y" => Some(true),
        "0" | "false" | "off" | "no" | "n" => Some(false),
        _ => None,
    })
}

/// False if `FIXGL_FAST_PATHS` selects the general code everywhere, which must give the same pixels.
#[inline]
pub fn has_fast_paths() -> bool {
    static IS_ENABLED: LazyLock<bool> = LazyLock::new(|| read_flag("FIXGL_FAST_PATHS").unwrap_or(true));
    *IS_ENABLED
}
