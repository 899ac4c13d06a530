//! The multisample alpha operations and the alpha test (sections 4.1.3 and 4.1.4).

use super::compare::Comparison;
use super::precision::ColorLanes;
use super::registers::{ColorSlots, SLOT_COUNT};
use super::state::{ColorConstant, FragmentState};
use crate::simd::prelude::*;
use crate::tile::{FragmentBlock, SAMPLE_COUNT};

/// Clears the mask bits of the `fragments` that the alpha in `colors` discards.
#[inline(always)]
pub fn apply_alpha_operations<S: Simd, P: ColorLanes>(
    simd: S,
    state: &FragmentState,
    colors: &mut ColorSlots<P>,
    fragments: &mut [FragmentBlock],
) {
    if let Some(multisample) = state.multisample {
        if multisample.alpha_to_coverage {
            // Keeps the fraction of each pixel's samples that is nearest to its alpha.
            for fragment in &mut *fragments {
                let threshold = ((2 * fragment.sample() + 1) * 128 / SAMPLE_COUNT) as i32;
                let alpha = P::to_rgba8(colors[usize::from(fragment.slot) % SLOT_COUNT].load_color(simd)) >> 24;
                fragment.mask &= bitmask_from_mask(alpha.cast_signed().simd_ge(threshold));
            }
        }
        for color in &mut colors[..if multisample.alpha_to_one { SLOT_COUNT } else { 0 }] {
            color.store_color(P::replace_alpha(color.load_color(simd), P::from_constant(simd, &ColorConstant::ONE)));
        }
    }
    if let Some(test) = &state.alpha_test {
        let comparison = Comparison::new(test.func);
        for fragment in fragments {
            let color = colors[usize::from(fragment.slot) % SLOT_COUNT].load_color(simd);
            fragment.mask &= bitmask_from_mask(comparison.test_difference(P::compare_alpha(color, &test.reference)));
        }
    }
}
