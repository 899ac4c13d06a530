//! Counts, paces and saves frames, and ends the process at the frame limit or the timeout.
//!
//! Frames are counted across the whole process. [`super::frame`] detects where one ends.

use super::exit::{exit_process, register_exit_handler, spawn_timer};
use super::options::CaptureOptions;
use super::screenshot::BufferCopy;
use super::statistics::Statistics;
use super::{FrameLimiter, refusals};
use crate::context::FramebufferReader;
use crate::image::ImageAspect;
use crate::sys::cancellation::CancellationGuard;
use crate::sys::log::log_message;
use crate::sys::{FloatMode, counters};
use fixgl_protocol::{Event, EventType, ScreenshotPath, validate_screenshot_paths};
use libc::{EXIT_FAILURE, EXIT_SUCCESS};
use parking_lot::Mutex;
use std::ffi::c_int;
use std::io;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

/// Unset until the first context is created, and then `None` if no setting enables it.
static FRAME_CAPTURE: OnceLock<Option<FrameCapture>> = OnceLock::new();

/// The buffers of a completed frame.
pub struct FrameBuffers {
    pub color: FramebufferReader,
    pub depth: Option<FramebufferReader>,
}

pub struct FrameCapture {
    pub options: CaptureOptions,
    /// A forked child inherits the exit handler, and must not report on its parent's frames.
    process_id: u32,
    limiter: Mutex<FrameLimiter>,
    /// Locked while a frame is saved, and from the start of the exit until the process ends.
    state: Mutex<CaptureState>,
    /// Never held while another lock is acquired: the HUD reads it under a drawable's lock.
    pub statistics: Mutex<Statistics>,
}

struct CaptureState {
    /// For each of `options.screenshots`, the latest frame if it may still have to be saved. The timer thread cannot
    /// read the program's buffers, which may hold an incomplete frame or have been destroyed.
    unsaved_copies: Vec<Option<io::Result<BufferCopy>>>,
    has_exited: bool,
}

impl FrameCapture {
    pub fn initialize() {
        let mut is_first_call = false;
        FRAME_CAPTURE.get_or_init(|| {
            is_first_call = true;
            CaptureOptions::from_environment().map(Self::new)
        });
        if let Some(capture) = Self::get().filter(|_| is_first_call) {
            capture.start_capture();
        }
    }

    #[inline]
    pub fn get() -> Option<&'static Self> {
        FRAME_CAPTURE.get()?.as_ref()
    }

    fn new(options: CaptureOptions) -> Self {
        let unsaved_copies = options.screenshots.iter().map(|_| None).collect();
        let state = Mutex::new(CaptureState { unsaved_copies, has_exited: false });
        let statistics = Mutex::new(Statistics::new(Instant::now()));
        Self { options, process_id: std::process::id(), limiter: Mutex::default(), state, statistics }
    }

    fn start_capture(&'static self) {
        Event::new(EventType::CaptureStarted, self.process_id).send_to_launcher();
        let paths = Vec::from_iter(self.options.screenshots.iter().map(|(_, path)| path));
        validate_screenshot_paths(&paths).unwrap_or_else(|message| fail_screenshot(message));
        if self.options.prints_totals || self.options.shows_hud {
            counters::enable_counters();
        }
        register_exit_handler();
        if let Some(timeout) = self.options.timeout
            && let Err(error) = spawn_timer(timeout, || self.handle_timeout())
        {
            log_message(format_args!("cannot start the thread for FIXGL_TIMEOUT: {error}"));
            exit_process(EXIT_FAILURE, || ());
        }
    }

    /// Does not return from the last frame, or from one that cannot be saved.
    pub fn end_frame(&self, buffers: FrameBuffers) {
        let _cancellation_guard = CancellationGuard::disable_cancellation();
        if let Some(period) = self.options.frame_period {
            let delay = self.limiter.lock().get_delay(Instant::now(), period);
            std::thread::sleep(delay);
        }
        let state = &mut *self.state.lock();
        if state.has_exited {
            return;
        }
        let frame_number = self.statistics.lock().add_frame(Instant::now(), buffers.color.format);
        let is_screenshot_frame = self.options.get_screenshot_frame() == Some(frame_number);
        for ((aspect, path), unsaved_copy) in self.options.screenshots.iter().zip(&mut state.unsaved_copies) {
            let reader = if *aspect == ImageAspect::Color { Some(&buffers.color) } else { buffers.depth.as_ref() };
            if path.is_sequence() || is_screenshot_frame {
                save_screenshot(BufferCopy::new(reader, *aspect), path, frame_number);
            } else if self.options.timeout.is_some() {
                *unsaved_copy = Some(BufferCopy::new(reader, *aspect));
            }
        }
        if is_screenshot_frame {
            Event::new(EventType::ScreenshotsComplete, "").send_to_launcher();
        }
        if self.options.frame_limit == Some(frame_number) {
            self.print_totals();
            exit_process(EXIT_SUCCESS, || ());
        }
    }

    fn handle_timeout(&self) {
        let _mode = FloatMode::standard();
        let state = &mut *self.state.lock();
        if state.has_exited {
            return;
        }
        let frame_count = self.statistics.lock().frame_count();
        self.save_latest_frame(state);
        self.print_totals();
        if frame_count == 0 {
            refusals::print_refusals();
        }
        if frame_count < self.options.frame_limit.unwrap_or(1) {
            self.report_missing_frames("the timeout expired", frame_count);
        }
        exit_process(if frame_count == 0 { EXIT_FAILURE } else { EXIT_SUCCESS }, move || {
            Event::new(EventType::TimeoutExpired, frame_count).send_to_launcher();
        });
    }

    /// Runs when the program calls `exit`. Replaces a `status` of 0 if a screenshot is missing, unless a launcher
    /// supervises the process: another process of the same program may still write it.
    pub fn handle_exit(&self, status: c_int) {
        if self.process_id != std::process::id() {
            return;
        }
        let _cancellation_guard = CancellationGuard::disable_cancellation();
        // A signal handler may call `exit` while its own thread holds the lock.
        let Some(mut state) = self.state.try_lock_for(Duration::from_secs(5)) else { return };
        let _mode = FloatMode::standard();
        state.has_exited = true;
        self.print_totals();
        let (frame_count, has_screenshots) =
            (self.statistics.lock().frame_count(), !self.options.screenshots.is_empty());
        if frame_count >= self.options.frame_limit.unwrap_or(has_screenshots.into()) {
            return self.save_latest_frame(&mut state);
        }
        let has_launcher = self.report_missing_frames("the program ended", frame_count);
        if has_screenshots && !has_launcher && status == EXIT_SUCCESS {
            refusals::print_refusals();
            exit_process(EXIT_FAILURE, || ());
        }
    }

    fn save_latest_frame(&self, state: &mut CaptureState) {
        let frame_count = self.statistics.lock().frame_count();
        if frame_count == 0 || self.options.timeout.is_none() {
            return;
        }
        for ((_, path), unsaved_copy) in self.options.screenshots.iter().zip(&mut state.unsaved_copies) {
            if let Some(copy) = unsaved_copy.take() {
                save_screenshot(copy, path, frame_count);
            }
        }
        Event::new(EventType::ScreenshotsComplete, "").send_to_launcher();
    }

    /// Returns true if the message went to the launcher, which prints it after the refusals.
    fn report_missing_frames(&self, cause: &str, frame_count: u64) -> bool {
        let message = format!("{cause} after {frame_count} of {} frames", self.options.frame_limit.unwrap_or(1));
        let has_launcher = Event::new(EventType::ExitedEarly, &message).send_to_launcher();
        if !has_launcher {
            log_message(message);
        }
        has_launcher
    }

    fn print_totals(&self) {
        if self.options.prints_totals {
            log_message(self.statistics.lock().format_totals());
        }
    }
}

fn save_screenshot(copy: io::Result<BufferCopy>, path: &ScreenshotPath, frame_number: u64) {
    let path = path.format_for_frame(frame_number);
    if let Err(error) = copy.and_then(|copy| copy.write_png(&path)) {
        fail_screenshot(format!("cannot write {}: {error}", path.display()));
    }
}

fn fail_screenshot(message: String) -> ! {
    log_message(message);
    Event::new(EventType::ScreenshotFailed, "").send_to_launcher();
    exit_process(EXIT_FAILURE, || ())
}
