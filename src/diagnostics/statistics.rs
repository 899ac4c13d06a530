//! Derives the totals of `FIXGL_STATS` and the per-frame means of the HUD from the counters.

use crate::context::FramebufferFormat;
use crate::sys::counters::{DRAWS, FRAGMENTS, TRIANGLES};
use std::time::{Duration, Instant};

/// The HUD averages over this interval, so that its text is legible.
const REFRESH_PERIOD: Duration = Duration::from_millis(250);

/// The counter values at the end of a frame.
#[derive(Clone, Copy)]
struct CounterSnapshot {
    time: Instant,
    frames: u64,
    /// The sum of width × height × samples over all frames.
    samples: u64,
    draws: u64,
    triangles: u64,
    fragments: u64,
}

impl CounterSnapshot {
    fn new(time: Instant, frames: u64, samples: u64) -> Self {
        Self {
            time,
            frames,
            samples,
            draws: DRAWS.get_total(),
            triangles: TRIANGLES.get_total(),
            fragments: FRAGMENTS.get_total(),
        }
    }

    fn compute_frame_time_ms(&self, since: &Self) -> f64 {
        1e3 * (self.time - since.time).as_secs_f64() / (self.frames - since.frames).max(1) as f64
    }

    fn compute_overdraw(&self, since: &Self) -> f64 {
        (self.fragments - since.fragments) as f64 / (self.samples - since.samples).max(1) as f64
    }
}

pub struct Statistics {
    first: CounterSnapshot,
    latest: CounterSnapshot,
    /// The start and end of the interval that the HUD shows.
    hud_interval: [CounterSnapshot; 2],
}

impl Statistics {
    pub fn new(now: Instant) -> Self {
        let first = CounterSnapshot::new(now, 0, 0);
        Self { first, latest: first, hud_interval: [first; 2] }
    }

    pub fn frame_count(&self) -> u64 {
        self.latest.frames
    }

    /// Returns the frame's number, from 1 up.
    pub fn add_frame(&mut self, now: Instant, FramebufferFormat { bounds, samples, .. }: FramebufferFormat) -> u64 {
        let samples = (bounds.width() * bounds.height()) as u64 * u64::from(samples);
        self.latest = CounterSnapshot::new(now, self.latest.frames + 1, self.latest.samples + samples);
        if self.latest.frames == 1 || now - self.hud_interval[1].time >= REFRESH_PERIOD {
            self.hud_interval = [self.hud_interval[1], self.latest];
        }
        self.latest.frames
    }

    pub fn format_hud_lines(&self) -> [String; 4] {
        let [start, end] = &self.hud_interval;
        let frames = (end.frames - start.frames).max(1);
        [
            format!("frame {:9.2} ms", end.compute_frame_time_ms(start)),
            format!("draws {:12}", (end.draws - start.draws) / frames),
            format!("triangles {:8}", (end.triangles - start.triangles) / frames),
            format!("overdraw {:9.2}", end.compute_overdraw(start)),
        ]
    }

    /// Formats the totals, including the draws after the last frame.
    pub fn format_totals(&self) -> String {
        let (start, end) = (&self.first, &self.latest);
        let CounterSnapshot { frames, draws, triangles, fragments, .. } =
            CounterSnapshot::new(end.time, end.frames, end.samples);
        let (seconds, frame_time) = ((end.time - start.time).as_secs_f64(), end.compute_frame_time_ms(start));
        let [frames, draws, triangles, fragments] =
            [(frames, "frame"), (draws, "draw"), (triangles, "triangle"), (fragments, "fragment")]
                .map(|(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }));
        let overdraw = end.compute_overdraw(start);
        let timing = format!("{frames} in {seconds:.2} s ({frame_time:.2} ms each)");
        format!("{timing}, {draws}, {triangles}, {fragments}, overdraw {overdraw:.2}")
    }
}
