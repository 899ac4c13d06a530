//! Polygon stipple (section 3.5.2) and `glSampleCoverage` (section 4.1.3), which mask samples before the depth test.

use super::primitive::InterpolationMode;
use super::state::FragmentState;
use crate::tile::{BLOCK_SIZE, COLUMN_LANES, FragmentBlock, ROW_LANES, SAMPLE_COUNT};

/// Whether [`apply_sample_masks`] has any effect.
#[inline]
pub fn has_sample_masks(state: &FragmentState) -> bool {
    state.polygon_stipple.is_some() || state.multisample.is_some_and(|multisample| multisample.coverage.is_some())
}

/// Applies the polygon stipple and `glSampleCoverage`.
pub fn apply_sample_masks(
    state: &FragmentState,
    interpolation_mode: InterpolationMode,
    fragments: &mut [FragmentBlock],
) {
    if let (Some(pattern), InterpolationMode::Polygon) = (&state.polygon_stipple, interpolation_mode) {
        for fragment in &mut *fragments {
            let [x, y] = (fragment.origin() % 32).to_array().map(|coordinate| coordinate as usize);
            let rows =
                (0..BLOCK_SIZE).map(|row| COLUMN_LANES[(pattern[y + row] >> x & 0xF) as usize] & ROW_LANES[1 << row]);
            fragment.mask &= rows.sum::<u16>();
        }
    }
    if let Some((value, inverted)) = state.multisample.and_then(|multisample| multisample.coverage) {
        let kept = (value * SAMPLE_COUNT as f32 + 0.5) as usize;
        fragments
            .iter_mut()
            .filter(|fragment| (fragment.sample() < kept) == inverted)
            .for_each(|fragment| fragment.mask = 0);
    }
}
