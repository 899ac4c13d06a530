//! Parsers for the values of options and variables, and their syntax for error messages.

use std::ffi::OsStr;
use std::num::NonZeroU64;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const FRAME_COUNT_SYNTAX: &str = "an integer from 1 up";
pub const FRAME_RATE_SYNTAX: &str = "frames per second, from 0.01 up";
pub const TIMEOUT_SYNTAX: &str = "seconds, from 0.001 to 1000000";

pub fn parse_frame_count(text: &str) -> Option<NonZeroU64> {
    trim_value(text).parse().ok()
}

pub fn parse_frame_rate(text: &str) -> Option<f64> {
    trim_value(text).parse().ok().filter(|&rate| rate >= 0.01)
}

/// Accepts the suffix `s`, as `timeout` and `sleep` do.
pub fn parse_timeout(text: &str) -> Option<Duration> {
    let text = trim_value(text);
    let seconds = text.strip_suffix(['s', 'S']).unwrap_or(text).trim().parse().ok()?;
    (0.001..=1e6).contains(&seconds).then(|| Duration::from_secs_f64(seconds))
}

/// Removes surrounding spaces, expands a leading `~` and makes the path absolute. Returns `None` if it is empty.
pub fn resolve_path(text: &OsStr) -> Option<PathBuf> {
    let path = Path::new(OsStr::from_bytes(text.as_bytes().trim_ascii()));
    let expanded = path.strip_prefix("~").ok().zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
    (!path.as_os_str().is_empty())
        .then(|| std::path::absolute(expanded.as_deref().unwrap_or(path)).unwrap_or(path.into()))
}

/// Removes surrounding spaces, and the quotes that Docker's env files keep.
fn trim_value(text: &str) -> &str {
    text.trim().trim_matches(['"', '\'']).trim()
}
