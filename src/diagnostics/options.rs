//! The settings that count, save or pace frames.

use crate::image::ImageAspect;
use crate::sys::settings;
use fixgl_protocol::values::{self, FRAME_COUNT_SYNTAX, FRAME_RATE_SYNTAX, TIMEOUT_SYNTAX};
use fixgl_protocol::{DEADLINE_VARIABLE, ScreenshotPath};
use std::time::{Duration, SystemTime};

pub struct CaptureOptions {
    pub frame_limit: Option<u64>,
    /// The time that remained when the settings were read.
    pub timeout: Option<Duration>,
    pub frame_period: Option<Duration>,
    pub prints_totals: bool,
    pub shows_hud: bool,
    pub screenshots: Vec<(ImageAspect, ScreenshotPath)>,
}

impl CaptureOptions {
    /// Returns `None` if none of the variables is set.
    pub fn from_environment() -> Option<Self> {
        let frame_rate = settings::read_value("FIXGL_FPS", FRAME_RATE_SYNTAX, values::parse_frame_rate);
        let read_screenshot = |(aspect, variable)| {
            Some((aspect, ScreenshotPath::new(values::resolve_path(&std::env::var_os(variable)?)?)))
        };
        let screenshots = [(ImageAspect::Color, "FIXGL_SCREENSHOT"), (ImageAspect::Depth, "FIXGL_DEPTH_SCREENSHOT")];
        let options = Self {
            frame_limit: settings::read_value("FIXGL_FRAMES", FRAME_COUNT_SYNTAX, values::parse_frame_count)
                .map(u64::from),
            timeout: read_timeout(),
            frame_period: frame_rate.map(|rate| Duration::from_secs_f64(rate.recip())),
            prints_totals: settings::read_flag("FIXGL_STATS").unwrap_or(false),
            shows_hud: settings::read_flag("FIXGL_HUD").unwrap_or(false),
            screenshots: screenshots.into_iter().filter_map(read_screenshot).collect(),
        };
        let has_limit = options.frame_limit.is_some() || options.timeout.is_some() || options.frame_period.is_some();
        (has_limit || options.prints_totals || options.shows_hud || !options.screenshots.is_empty()).then_some(options)
    }

    /// Returns the frame that a path without a placeholder receives, or `None` if that is the latest frame at exit.
    pub fn get_screenshot_frame(&self) -> Option<u64> {
        self.frame_limit.or(self.timeout.is_none().then_some(1))
    }
}

/// Under the launcher, the timeout counts from the launch instead of from the first context.
fn read_timeout() -> Option<Duration> {
    let timeout = settings::read_value("FIXGL_TIMEOUT", TIMEOUT_SYNTAX, values::parse_timeout)?;
    let deadline = settings::read_value(DEADLINE_VARIABLE, "milliseconds", |text| text.parse().ok());
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    Some(deadline.map_or(timeout, |deadline| timeout.min(Duration::from_millis(deadline).saturating_sub(now))))
}
