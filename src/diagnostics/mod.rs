//! Frame capture, the HUD, statistics, and the report of refused requests.
//!
//! Nothing here runs in a frame unless a setting enables it.

mod capture;
mod exit;
pub mod frame;
mod frame_limiter;
pub mod hud;
mod options;
mod refusals;
mod screenshot;
mod statistics;

pub use frame_limiter::FrameLimiter;
pub use refusals::{record_refused_context, record_unresolved_function};

/// Applies the settings on the first call. Must be called at each context creation.
pub fn apply_settings() {
    capture::FrameCapture::initialize();
}
