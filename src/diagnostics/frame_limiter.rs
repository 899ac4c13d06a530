//! Frame rate limiting, for `FIXGL_FPS` and for swap intervals.

use std::time::{Duration, Instant};

#[derive(Default)]
pub struct FrameLimiter {
    last_deadline: Option<Instant>,
}

impl FrameLimiter {
    /// Returns how long a frame that is ready at `now` must wait to be `period` after the previous one. A late frame
    /// does not shorten the next period.
    pub fn get_delay(&mut self, now: Instant, period: Duration) -> Duration {
        let deadline = self.last_deadline.map_or(now, |last| now.max(last + period));
        self.last_deadline = Some(deadline);
        deadline - now
    }
}
