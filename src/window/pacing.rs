//! Swap intervals. Where there is no vertical blank to wait for, a timer emulates a 60 Hz display.

use crate::diagnostics::FrameLimiter;
use crate::sys::settings;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

pub const MAX_SWAP_INTERVAL: u32 = 1000;

const REFRESH_PERIOD: Duration = Duration::from_nanos(1_000_000_000 / 60);

/// Set by Mesa's `vblank_mode=0`, which benchmark scripts already use.
static IS_PACING_DISABLED: LazyLock<bool> =
    LazyLock::new(|| settings::read_value("vblank_mode", "a number", |value| value.parse::<u8>().ok()) == Some(0));

#[derive(Default)]
pub struct SwapPacer {
    pub interval: u32,
    limiter: FrameLimiter,
}

impl SwapPacer {
    pub fn is_enabled(&self) -> bool {
        self.interval > 0 && !*IS_PACING_DISABLED
    }

    /// Returns how long a swap that is requested now must wait. A refresh of the real display ends an interval of 1.
    pub fn get_delay(&mut self, has_refreshed: bool) -> Duration {
        if !self.is_enabled() || has_refreshed && self.interval == 1 {
            return Duration::ZERO;
        }
        self.limiter.get_delay(Instant::now(), REFRESH_PERIOD * self.interval)
    }
}
