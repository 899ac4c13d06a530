//! Infers possible resizes from the program's traffic on its X connection.
//!
//! A program can resize a window only by sending a request, and can detect a resize only by receiving an event or a
//! reply. Without such traffic, the cached size equals the size that the program last observed, so no query is needed.

use std::ops::Sub;

/// After this many frames with identical traffic, such as one `XSync` each, that traffic is not evidence of a resize.
const MIN_STEADY_FRAME_COUNT: u32 = 8;

/// With steady traffic, one in this many swaps still queries the size.
const STEADY_QUERY_INTERVAL: u32 = 8;

/// Counts the traffic on a connection, excluding our own requests and status replies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TrafficCount {
    pub request_count: u64,
    pub received_bytes: u64,
}

impl Sub for TrafficCount {
    type Output = Self;

    fn sub(self, earlier: Self) -> Self {
        Self {
            request_count: self.request_count.wrapping_sub(earlier.request_count),
            received_bytes: self.received_bytes.wrapping_sub(earlier.received_bytes),
        }
    }
}

#[derive(Default)]
pub struct ResizeDetector {
    total_at_last_query: TrafficCount,
    total_at_last_swap: TrafficCount,
    previous_frame_traffic: TrafficCount,
    steady_frame_count: u32,
}

impl ResizeDetector {
    fn is_steady(&self, total: TrafficCount) -> bool {
        self.steady_frame_count >= MIN_STEADY_FRAME_COUNT
            && total - self.total_at_last_swap == self.previous_frame_traffic
    }

    pub fn has_traffic_since_query(&self, total: TrafficCount) -> bool {
        total != self.total_at_last_query
    }

    pub fn may_have_resized(&self, total: TrafficCount) -> bool {
        self.has_traffic_since_query(total) && !self.is_steady(total)
    }

    pub fn record_query(&mut self, total: TrafficCount) {
        self.total_at_last_query = total;
    }

    pub fn record_resize(&mut self) {
        self.steady_frame_count = 0;
    }

    /// Returns true if the program makes the same round trips in every frame, and this swap can omit the size query.
    pub fn record_swap(&mut self, total: TrafficCount) -> bool {
        let (is_steady, frame_traffic) = (self.is_steady(total), total - self.total_at_last_swap);
        self.steady_frame_count =
            if frame_traffic == self.previous_frame_traffic { self.steady_frame_count.wrapping_add(1) } else { 0 };
        (self.total_at_last_swap, self.previous_frame_traffic) = (total, frame_traffic);
        if is_steady {
            self.record_query(total);
        }
        is_steady && frame_traffic.received_bytes > 0 && !self.steady_frame_count.is_multiple_of(STEADY_QUERY_INTERVAL)
    }
}

#[test]
fn only_irregular_traffic_indicates_resize() {
    let count_syncs = |count: u64| TrafficCount { request_count: count, received_bytes: 32 * count };
    let mut detector = ResizeDetector::default();
    assert!(!detector.may_have_resized(count_syncs(0)));
    assert!(detector.may_have_resized(count_syncs(1)));
    for frame_index in 1..=20 {
        detector.record_swap(count_syncs(frame_index));
    }
    assert!(!detector.may_have_resized(count_syncs(21)));
    assert!(detector.may_have_resized(TrafficCount { received_bytes: 32 * 22, ..count_syncs(21) }));
    assert!(detector.may_have_resized(TrafficCount { request_count: 22, ..count_syncs(21) }));
}
