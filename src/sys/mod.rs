//! Process-wide services: settings, the log, memory accounting, statistics counters and the floating-point environment.

pub mod cancellation;
pub mod counters;
mod float_mode;
mod library_aliases;
pub mod log;
pub mod memory;
pub mod settings;

pub use float_mode::FloatMode;
