//! The options that the library implements. Each is passed to it as a `FIXGL_*` variable.

use crate::error::LaunchError;
use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};
use fixgl_protocol::values::{self, FRAME_COUNT_SYNTAX, FRAME_RATE_SYNTAX, TIMEOUT_SYNTAX};
use fixgl_protocol::{ScreenshotPath, validate_screenshot_paths};
use std::ffi::OsString;
use std::num::NonZeroU64;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

#[derive(Args)]
pub struct Settings {
    /// Log GL errors, likely mistakes, refused versions and function names that resolve to NULL
    #[arg(long)]
    debug: bool,

    /// Exit with status 0 after frame N
    #[arg(long, value_name = "N", value_parser = parse_frame_count)]
    frames: Option<NonZeroU64>,

    /// Exit after SECONDS and save the latest frame; the status is 1 if there was none
    #[arg(long, value_name = "SECONDS", value_parser = parse_timeout)]
    timeout: Option<Duration>,

    /// Save frame N, or the first, as a PNG file; with %d or %04d in the name, save each frame
    #[arg(long, value_name = "FILE", allow_hyphen_values = true)]
    #[arg(value_parser = PathBufValueParser::new().try_map(parse_path))]
    screenshot: Option<PathBuf>,

    /// Save the depth buffer in the same way
    #[arg(long, value_name = "FILE", allow_hyphen_values = true)]
    #[arg(value_parser = PathBufValueParser::new().try_map(parse_path))]
    depth_screenshot: Option<PathBuf>,

    /// Show frame time, draws, triangles and overdraw on the window
    #[arg(long)]
    hud: bool,

    /// Print the totals at exit
    #[arg(long)]
    stats: bool,

    /// Draw at most N frames per second
    #[arg(long, value_name = "N", value_parser = parse_frame_rate)]
    fps: Option<f64>,

    /// Report this OpenGL version; 1.5 hides shaders from programs that are faster or safer without
    #[arg(long, value_name = "VERSION", value_parser = ["1.5", "2.1"])]
    gl_version: Option<String>,

    /// Leave these out of the extension string, as in 'GL_ARB_multitexture,GL_SGIS_*'
    #[arg(long, value_name = "NAMES")]
    hide_extensions: Vec<String>,

    /// Treat GL_CLAMP as GL_CLAMP_TO_EDGE, which removes dark seams in old games
    #[arg(long)]
    clamp_to_edge: bool,
}

/// The frame capture that the options and inherited variables request, and that the launcher verifies.
pub struct CaptureRequest {
    pub screenshots: Vec<ScreenshotPath>,
    pub timeout: Option<Duration>,
    frame_count: Option<NonZeroU64>,
    /// No option overrides an inherited screenshot variable.
    pub is_inherited: bool,
}

impl CaptureRequest {
    pub fn counts_frames(&self) -> bool {
        !self.screenshots.is_empty() || self.timeout.is_some() || self.frame_count.is_some()
    }
}

impl Settings {
    /// A variable whose option was not given keeps its value.
    pub fn set_variables(&self, command: &mut Command) {
        let format_flag = |is_set: bool| is_set.then(|| "1".into());
        let hidden_extensions = self.hide_extensions.join(",");
        let [screenshot, depth_screenshot] = self.resolve_screenshot_paths();
        let variables: [(_, Option<OsString>); _] = [
            ("FIXGL_DEBUG", format_flag(self.debug)),
            ("FIXGL_FRAMES", self.frames.map(|count| count.to_string().into())),
            ("FIXGL_TIMEOUT", self.timeout.map(|timeout| timeout.as_secs_f64().to_string().into())),
            ("FIXGL_SCREENSHOT", screenshot.map(Into::into)),
            ("FIXGL_DEPTH_SCREENSHOT", depth_screenshot.map(Into::into)),
            ("FIXGL_HUD", format_flag(self.hud)),
            ("FIXGL_STATS", format_flag(self.stats)),
            ("FIXGL_FPS", self.fps.map(|rate| rate.to_string().into())),
            ("FIXGL_HIDE_EXTENSIONS", (!hidden_extensions.is_empty()).then(|| hidden_extensions.into())),
            ("FIXGL_GL_VERSION", self.gl_version.clone().map(Into::into)),
            ("FIXGL_CLAMP_TO_EDGE", format_flag(self.clamp_to_edge)),
        ];
        command.envs(variables.into_iter().filter_map(|(name, value)| Some((name, value?))));
    }

    /// Invalid numbers in variables are ignored here, and reported by the library.
    pub fn resolve_capture_request(&self) -> Result<CaptureRequest, LaunchError> {
        let screenshots =
            Vec::from_iter(self.resolve_screenshot_paths().into_iter().flatten().map(ScreenshotPath::new));
        validate_screenshot_paths(&Vec::from_iter(&screenshots)).map_err(LaunchError::new)?;
        let read_variable = |name| std::env::var(name).unwrap_or_default();
        Ok(CaptureRequest {
            screenshots,
            timeout: self.timeout.or_else(|| values::parse_timeout(&read_variable("FIXGL_TIMEOUT"))),
            frame_count: self.frames.or_else(|| values::parse_frame_count(&read_variable("FIXGL_FRAMES"))),
            is_inherited: self.screenshot.is_none() && self.depth_screenshot.is_none(),
        })
    }

    /// Returns the color and depth paths. They are absolute, because programs change directory before they draw.
    fn resolve_screenshot_paths(&self) -> [Option<PathBuf>; 2] {
        [(&self.screenshot, "FIXGL_SCREENSHOT"), (&self.depth_screenshot, "FIXGL_DEPTH_SCREENSHOT")].map(
            |(option, variable)| values::resolve_path(&option.clone().map(Into::into).or(std::env::var_os(variable))?),
        )
    }
}

fn parse_frame_count(text: &str) -> Result<NonZeroU64, String> {
    values::parse_frame_count(text).ok_or(format!("expected {FRAME_COUNT_SYNTAX}"))
}

fn parse_frame_rate(text: &str) -> Result<f64, String> {
    values::parse_frame_rate(text).ok_or(format!("expected {FRAME_RATE_SYNTAX}"))
}

fn parse_timeout(text: &str) -> Result<Duration, String> {
    values::parse_timeout(text).ok_or(format!("expected {TIMEOUT_SYNTAX}"))
}

/// A path may start with one dash. With two it is the next option, and the path is missing.
fn parse_path(path: PathBuf) -> Result<PathBuf, &'static str> {
    match path.as_os_str().as_bytes().trim_ascii() {
        [] | [b'-', b'-', ..] => Err("expected a file name"),
        _ => Ok(path),
    }
}
