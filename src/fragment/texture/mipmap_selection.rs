//! Mipmap selection: the level of detail, the levels that it selects, and the blend between them (sections 3.8.8,
//! 3.8.9).

use super::filter::{FilterTaps, LevelSampler};
use crate::fragment::precision::{ColorLanes, FULL_WEIGHT, WEIGHT_BITS};
use crate::fragment::registers::{ColorSlots, FloatSlots, SLOT_COUNT, iter_slots};
use crate::fragment::state::{Filter, TextureUnit};
use crate::simd::prelude::*;
use bytemuck::Zeroable;
use fearless_simd::i8x32;

/// Fractional bits in a level of detail.
const LOD_BITS: u32 = 8;
const ONE: i32 = 1 << LOD_BITS;
/// The level index for magnification, if the magnification filter differs from the minification filter.
const MAGNIFIED: i32 = -1;

#[derive(Zeroable)]
pub struct LevelScratch<P> {
    taps: FilterTaps,
    /// For each slot, four candidates for its minimum scale factor, and four for its maximum.
    extremes: [[[i32; 4]; SLOT_COUNT]; 2],
    coarser: ColorSlots<P>,
}

/// One lookup for each pixel of the slots in the bitmask `slots`.
pub struct TextureLookup<'a> {
    pub unit: &'a TextureUnit,
    pub scale_squared: &'a FloatSlots,
    pub slots: u64,
}

impl TextureLookup<'_> {
    #[simd]
    pub fn sample_levels<S: Simd, P: ColorLanes>(
        &self,
        simd: S,
        position: &mut [FloatSlots; 3],
        scratch: &mut LevelScratch<P>,
        out: &mut ColorSlots<P>,
    ) {
        let sampler = &*self.unit.sampler;
        let base = LevelSampler::from_base_level(simd, sampler, position, self.slots);
        if !sampler.needs_lod() {
            return base.filter_slots(simd, self.slots, &mut scratch.taps, out);
        }
        let selector = MipmapSelector::new(self.unit);
        let [finest, coarsest] = self.compute_level_ranges(simd, &selector, &mut scratch.extremes);
        for level_index in finest.reduce_min()..coarsest.reduce_max() + 1 {
            let level = if i32::from(level_index) == MAGNIFIED { base } else { base.with_level(level_index as usize) };
            let first_level_slots = finest.simd_eq(level_index).to_bitmask();
            let next_level_slots = (finest.simd_lt(level_index) & coarsest.simd_ge(level_index)).to_bitmask();
            level.filter_slots(simd, first_level_slots, &mut scratch.taps, out);
            level.filter_slots(simd, next_level_slots, &mut scratch.taps, &mut scratch.coarser);
            for slot in iter_slots(next_level_slots) {
                // The weight is 0 for pixels that select a finer level, and 1 for those that select this level or a
                // coarser one.
                let lod = selector.select_level(self.load_scale_bits(simd, slot));
                let weight = (lod - (i32::from(level_index) - 1) * ONE) << (WEIGHT_BITS - LOD_BITS);
                let (finer, coarser) = (out[slot].load_color(simd), scratch.coarser[slot].load_color(simd));
                out[slot].store_color(P::lerp_colors(finer, coarser, weight.max(0).min(FULL_WEIGHT)));
            }
        }
    }

    /// The bits of ρ², which are ordered as the floats are. The sign is cleared, as a NaN's depends on the instruction
    /// set.
    #[inline(always)]
    fn load_scale_bits<S: Simd>(&self, simd: S, slot: usize) -> I32s<S> {
        self.scale_squared[slot].load(simd).abs().bitcast()
    }

    /// The first and the last level that each slot needs. The other slots get an empty range.
    #[inline(always)]
    fn compute_level_ranges<S: Simd>(
        &self,
        simd: S,
        selector: &MipmapSelector,
        [min_scales, max_scales]: &mut [[[i32; 4]; SLOT_COUNT]; 2],
    ) -> [i8x32<S>; 2] {
        for slot in iter_slots(self.slots) {
            let (low, high) = self.load_scale_bits(simd, slot).split();
            let ((a, b), (c, d)) = (low.min(high).split(), low.max(high).split());
            (min_scales[slot], max_scales[slot]) = (a.min(b).to_array(), c.max(d).to_array());
        }
        // Reducing 16 slots at once is faster than reducing each vector separately.
        let (mut finest, mut coarsest) =
            ([I32s::splat(simd, i8::MAX.into()); 2], [I32s::splat(simd, i8::MIN.into()); 2]);
        for (half, (min_scales, max_scales)) in
            min_scales.as_chunks().0.iter().zip(max_scales.as_chunks().0).enumerate()
        {
            let slots = (self.slots >> (half * LANES)) as u16;
            if slots != 0 {
                let (min_scales, max_scales) = (load_quads(simd, min_scales), load_quads(simd, max_scales));
                let (mut low, mut high) = (min_scales[0].bitcast::<I32s<S>>(), max_scales[0].bitcast::<I32s<S>>());
                for i in 1..4 {
                    (low, high) =
                        (low.min(min_scales[i].bitcast::<I32s<S>>()), high.max(max_scales[i].bitcast::<I32s<S>>()));
                }
                finest[half] =
                    mask_from_bitmask(simd, slots).select(selector.select_level(low) >> LOD_BITS, finest[half]);
                coarsest[half] = mask_from_bitmask(simd, slots)
                    .select((selector.select_level(high) + (ONE - 1)) >> LOD_BITS, coarsest[half]);
            }
        }
        [narrow_to_bytes(finest), narrow_to_bytes(coarsest)]
    }
}

#[inline(always)]
fn narrow_to_bytes<S: Simd>([first, second]: [I32s<S>; 2]) -> i8x32<S> {
    let (low, high) = first.saturating_narrow(second).split();
    low.saturating_narrow(high)
}

/// Converts a scale factor to a fixed-point level index.
struct MipmapSelector {
    offset: i32,
    /// The limits of the level of detail.
    lods: [i32; 2],
    last_level: i32,
    rounding: i32,
    kept_bits: i32,
    magnification_threshold: Option<i32>,
}

impl MipmapSelector {
    const SHIFT: u32 = 24 - LOD_BITS;

    #[inline(always)]
    fn new(unit: &TextureUnit) -> Self {
        let sampler = &*unit.sampler;
        let fixed = |lod: f32| (lod.clamp(-100.0, 100.0) * ONE as f32) as i32;
        let (rounding, kept_bits) =
            if sampler.mip_filter == Some(Filter::Linear) { (0, !0) } else { (ONE / 2 - 1, -ONE) };
        let has_half_level_threshold = sampler.mip_filter.is_some() && sampler.mag_filter == Filter::Linear;
        Self {
            offset: (fixed(unit.lod_bias) << Self::SHIFT) + (1 << (Self::SHIFT - 1)) - 1f32.to_bits() as i32,
            lods: [fixed(sampler.min_lod), fixed(sampler.max_lod)],
            last_level: if sampler.has_mipmaps() { (sampler.levels.len() as i32 - 1) * ONE } else { 0 },
            rounding,
            kept_bits,
            magnification_threshold: (sampler.mag_filter != sampler.min_filter)
                .then_some(if has_half_level_threshold { ONE / 2 } else { 0 }),
        }
    }

    #[inline(always)]
    fn select_level<S: Simd>(&self, load_scale_bits: I32s<S>) -> I32s<S> {
        // A float's bit pattern approximates its logarithm: exact at powers of two, and linear between them.
        let lod = ((load_scale_bits + self.offset) >> Self::SHIFT).max(self.lods[0]).min(self.lods[1]);
        let level = (lod + self.rounding).max(0).min(self.last_level) & self.kept_bits;
        match self.magnification_threshold {
            Some(threshold) => lod.simd_gt(threshold).select(level, I32s::splat(lod.simd, MAGNIFIED * ONE)),
            None => level,
        }
    }
}
