//! The nearest and linear filters, on one mipmap level.
//!
//! A single-layer RGBA8 image takes two loops: one computes the texel indices and weights, and one loads and filters
//! the texels. All other images go through [`generic_filter`](super::generic_filter), one slot at a time.

use super::address;
use super::address::get_axes;
use super::bilinear::{COLUMN_BITS, ROW_BITS, filter_bilinear, filter_contiguous_block, gather_bilinear, pack_weights};
use super::generic_filter::GenericFilter;
use super::packed_filter::filter_packed_texels;
use crate::fragment::precision::{ColorLanes, Rgba8Lanes};
use crate::fragment::registers::{ColorSlots, FloatSlots, SLOT_COUNT, iter_slots};
use crate::fragment::state::{Filter, Sampler, TextureKind, Wrap};
use crate::image::{Image, TexelLookup, TexelMemory};
use crate::simd::prelude::*;
use crate::sys::settings::has_fast_paths;
use crate::tile::{LANE_X, LANE_Y};
use bytemuck::Zeroable;

/// The output of the addressing loop, and the input of the loading loop.
#[derive(Zeroable)]
pub struct FilterTaps {
    texels: [GatherIndices; SLOT_COUNT],
    weights: [Lanes<u32>; SLOT_COUNT],
    /// The weight of the border color along s and along t, in the slots that sample it.
    border_weights: [[Lanes<i32>; 2]; SLOT_COUNT],
}

/// Bitmasks of the slots that need special handling.
#[derive(Clone, Copy, Default)]
struct FilterSlotMasks {
    /// The slots that sample the border color.
    border: u64,
    /// The four pixels of each quad have the same taps, so a quarter of the loads suffice.
    magnified: u64,
}

/// The kinds of texture that have specialized loops.
mod layout {
    /// 2D with `GL_REPEAT` and power-of-two sizes.
    pub const REPEAT_POWER_OF_TWO: u8 = 0;
    /// 2D with `GL_CLAMP_TO_EDGE`.
    pub const CLAMP_TO_EDGE: u8 = 1;
    /// 2D with `GL_CLAMP`, which blends in the border color.
    pub const CLAMP: u8 = 2;
    /// Any single layer without border texels. From this kind on, coordinates must be prepared.
    pub const SINGLE_LAYER: u8 = 3;
    pub const GENERIC: u8 = 4;
}

#[derive(Clone, Copy)]
pub struct LevelSampler<'a> {
    sampler: &'a Sampler,
    position: &'a [FloatSlots; 3],
    layout: u8,
    image: &'a Image,
    filter: Filter,
    may_magnify: bool,
}

impl<'a> LevelSampler<'a> {
    /// Prepares the `slots` of `position` for all levels. Returns the base level with the magnification filter.
    #[inline(always)]
    pub fn from_base_level<S: Simd>(
        simd: S,
        sampler: &'a Sampler,
        position: &'a mut [FloatSlots; 3],
        slots: u64,
    ) -> Self {
        let image = &*sampler.levels[0];
        let repeats = sampler.wrap[..2] == [Wrap::Repeat; 2]
            && image.width().is_power_of_two()
            && image.height().is_power_of_two();
        let layout = match sampler.kind {
            _ if sampler.has_border || sampler.depth.is_some() || sampler.wide_format().is_some() => layout::GENERIC,
            TextureKind::D3 | TextureKind::Cube => layout::GENERIC,
            TextureKind::D2 if repeats => layout::REPEAT_POWER_OF_TWO,
            TextureKind::D2 if sampler.wrap[..2] == [Wrap::ClampToEdge; 2] => layout::CLAMP_TO_EDGE,
            TextureKind::D2 if sampler.wrap[..2].iter().all(|wrap| matches!(wrap, Wrap::Clamp | Wrap::ClampToEdge)) => {
                layout::CLAMP
            }
            _ => layout::SINGLE_LAYER,
        };
        let [s, t, r] = position;
        for slot in iter_slots(if layout < layout::SINGLE_LAYER { 0 } else { slots }) {
            let prepared =
                address::prepare_coordinates(sampler, [s[slot].load(simd), t[slot].load(simd), r[slot].load(simd)]);
            (s[slot], t[slot], r[slot]) = (prepared[0].into(), prepared[1].into(), prepared[2].into());
        }
        Self { sampler, position, layout, image, filter: sampler.mag_filter, may_magnify: has_fast_paths() }
    }

    #[inline(always)]
    pub fn with_level(self, level_index: usize) -> Self {
        Self {
            image: &self.sampler.levels[level_index],
            filter: self.sampler.min_filter,
            may_magnify: self.may_magnify && level_index == 0,
            ..self
        }
    }

    #[inline(always)]
    pub fn filter_slots<S: Simd, P: ColorLanes>(
        &self,
        simd: S,
        slots: u64,
        taps: &mut FilterTaps,
        out: &mut ColorSlots<P>,
    ) {
        let lookup = self.image.create_lookup(slots.count_ones() as usize * LANES);
        let generic = GenericFilter { sampler: self.sampler, image: self.image, lookup: &lookup, filter: self.filter };
        let Some(out) = P::as_rgba8_slots(out) else { return generic.filter_slots(simd, self.position, slots, out) };
        let masks = match (self.layout, self.filter) {
            _ if slots == 0 => return,
            (layout::REPEAT_POWER_OF_TWO, Filter::Linear) => {
                self.compute_taps::<S, { layout::REPEAT_POWER_OF_TWO }, true>(simd, slots, &lookup, taps)
            }
            (layout::REPEAT_POWER_OF_TWO, Filter::Nearest) => {
                self.compute_taps::<S, { layout::REPEAT_POWER_OF_TWO }, false>(simd, slots, &lookup, taps)
            }
            (layout::CLAMP_TO_EDGE, Filter::Linear) => {
                self.compute_taps::<S, { layout::CLAMP_TO_EDGE }, true>(simd, slots, &lookup, taps)
            }
            (layout::CLAMP, Filter::Linear) => {
                self.compute_taps::<S, { layout::CLAMP }, true>(simd, slots, &lookup, taps)
            }
            (layout::CLAMP_TO_EDGE | layout::CLAMP, Filter::Nearest) => {
                self.compute_taps::<S, { layout::CLAMP_TO_EDGE }, false>(simd, slots, &lookup, taps)
            }
            (layout::SINGLE_LAYER, Filter::Linear) => {
                self.compute_taps::<S, { layout::SINGLE_LAYER }, true>(simd, slots, &lookup, taps)
            }
            (layout::SINGLE_LAYER, Filter::Nearest) => {
                self.compute_taps::<S, { layout::SINGLE_LAYER }, false>(simd, slots, &lookup, taps)
            }
            _ => return generic.filter_slots(simd, self.position, slots, out),
        };
        self.load_taps(simd, slots, masks, &lookup, taps, out);
    }

    /// Whether the first of `slots` spans few enough texels to justify the test for [`FilterSlotMasks::magnified`].
    #[inline(always)]
    fn is_likely_magnified(&self, slots: u64) -> bool {
        let slot = slots.trailing_zeros() as usize % SLOT_COUNT;
        let span = |axis: usize, size: usize| {
            (self.position[axis][slot][LANES - 1] - self.position[axis][slot][0]).abs() * size as i32 as f32
        };
        span(0, self.image.width()) + span(1, self.image.height()) < 2.0
    }

    #[simd]
    fn compute_taps<S: Simd, const LAYOUT: u8, const LINEAR: bool>(
        &self,
        simd: S,
        slots: u64,
        lookup: &TexelLookup,
        taps: &mut FilterTaps,
    ) -> FilterSlotMasks {
        let ((columns, rows), [s, t, _]) = (get_axes(self.sampler, self.image, false), self.position);
        let (stride, len, quad_extent) = (lookup.stride, lookup.layer_stride, lookup.quad_extent());
        let (mut masks, may_magnify) =
            (FilterSlotMasks::default(), LINEAR && self.may_magnify && self.is_likely_magnified(slots));
        for slot in iter_slots(slots) {
            let (s, t) = (s[slot].load(simd), t[slot].load(simd));
            let (x, y) = match (LAYOUT, LINEAR) {
                (layout::REPEAT_POWER_OF_TWO, true) => {
                    (columns.address_power_of_two::<S, COLUMN_BITS>(s), rows.address_power_of_two::<S, ROW_BITS>(t))
                }
                (layout::REPEAT_POWER_OF_TWO, false) => {
                    (columns.address_power_of_two::<S, 0>(s), rows.address_power_of_two::<S, 0>(t))
                }
                (layout::CLAMP_TO_EDGE, true) => {
                    (columns.address_clamped::<S, COLUMN_BITS, false>(s), rows.address_clamped::<S, ROW_BITS, false>(t))
                }
                (layout::CLAMP_TO_EDGE, false) => {
                    (columns.address_clamped::<S, 0, false>(s), rows.address_clamped::<S, 0, false>(t))
                }
                (layout::CLAMP, _) => {
                    (columns.address_clamped::<S, COLUMN_BITS, true>(s), rows.address_clamped::<S, ROW_BITS, true>(t))
                }
                (_, true) => (columns.address_linear::<S, COLUMN_BITS>(s), rows.address_linear::<S, ROW_BITS>(t)),
                (_, false) => (columns.address_nearest(s), rows.address_nearest(t)),
            };
            let indices = y.texel * stride as i32 + x.texel;
            taps.texels[slot] = GatherIndices::new(indices.bitcast(), len, quad_extent);
            if may_magnify {
                let firsts = shuffle::<{ shuffle_control(0, 0, 0, 0) }, S>(indices.bitcast(), indices.bitcast());
                masks.magnified |= u64::from(indices.simd_eq(firsts.bitcast::<I32s<S>>()).all_true()) << slot;
            }
            if LINEAR {
                taps.weights[slot].store(pack_weights(x.fraction, y.fraction).bitcast::<U32s<S>>());
            }
            if x.border_weight.is_some() || y.border_weight.is_some() {
                let (x, y) =
                    (x.border_weight.unwrap_or(I32s::splat(simd, 0)), y.border_weight.unwrap_or(I32s::splat(simd, 0)));
                if (x | y).simd_gt(0).any_true() {
                    taps.border_weights[slot] = [x.into(), y.into()];
                    masks.border |= 1 << slot;
                }
            }
        }
        masks
    }

    #[simd]
    fn load_taps<S: Simd>(
        &self,
        simd: S,
        slots: u64,
        masks: FilterSlotMasks,
        lookup: &TexelLookup,
        taps: &FilterTaps,
        out: &mut ColorSlots<Rgba8Lanes>,
    ) {
        let words = if let TexelMemory::Planes(planes) = lookup.memory { Some(planes[0].memory()) } else { None };
        if let (Some(texels), Filter::Linear) = (words, self.filter) {
            let upper = &texels[lookup.stride..];
            let lower = &texels[..upper.len()];
            for slot in iter_slots(masks.magnified) {
                let (indices, weights) = (&taps.texels[slot], taps.weights[slot].load(simd).bitcast());
                let (lower, upper) = (indices.gather_first_pairs(simd, lower), indices.gather_first_pairs(simd, upper));
                out[slot].store(filter_bilinear([lower; 2], [upper; 2], weights));
            }
            let mut remaining = slots & !masks.magnified;
            let first = taps.texels[remaining.trailing_zeros() as usize % SLOT_COUNT].to_vector(simd);
            if self.may_magnify && first[LANES - 1].wrapping_sub(first[0]) as usize == 3 * lookup.stride + 3 {
                remaining = load_contiguous_taps(simd, remaining, (texels, lookup.stride), taps, out);
            }
            for slot in iter_slots(remaining) {
                out[slot].store(gather_bilinear(
                    simd,
                    &taps.texels[slot],
                    [lower, upper],
                    taps.weights[slot].load(simd).bitcast(),
                ));
            }
        } else if let Some(texels) = words {
            for slot in iter_slots(slots) {
                out[slot].store(taps.texels[slot].gather(simd, texels));
            }
        } else {
            self.load_packed_taps(simd, slots, masks.magnified, lookup, taps, out);
        }
        for slot in iter_slots(masks.border) {
            for border_weights in &taps.border_weights[slot] {
                let border = U32s::splat(simd, self.sampler.border_color.rgba8);
                let color = Rgba8Lanes::lerp_colors(out[slot].load(simd), border, border_weights.load(simd));
                out[slot].store(color);
            }
        }
    }

    #[simd]
    #[inline(never)]
    fn load_packed_taps<S: Simd>(
        &self,
        simd: S,
        slots: u64,
        magnified: u64,
        lookup: &TexelLookup,
        taps: &FilterTaps,
        out: &mut ColorSlots<Rgba8Lanes>,
    ) {
        for slot in iter_slots(slots) {
            let (indices, weights) = (&taps.texels[slot], taps.weights[slot].load(simd).bitcast());
            out[slot].store(match self.filter {
                Filter::Nearest => lookup.gather_words(0, indices.to_vector(simd)),
                Filter::Linear => filter_packed_texels(lookup, indices, magnified >> slot & 1 != 0, weights),
            });
        }
    }
}

/// Filters those of `slots` whose texels are contiguous, and returns the others.
#[simd]
#[inline(never)]
fn load_contiguous_taps<S: Simd>(
    simd: S,
    slots: u64,
    image: (&[u32], usize),
    taps: &FilterTaps,
    out: &mut ColorSlots<Rgba8Lanes>,
) -> u64 {
    let offsets = (I32s::from_slice(simd, &LANE_Y) * image.1 as i32 + I32s::from_slice(simd, &LANE_X)).cast_unsigned();
    let mut remaining = 0;
    for slot in iter_slots(slots) {
        let (indices, weights) = (taps.texels[slot].to_vector(simd), taps.weights[slot].load(simd).bitcast());
        match filter_contiguous_block(indices, offsets, image, weights) {
            Some(colors) => out[slot].store(colors),
            None => remaining |= 1 << slot,
        }
    }
    remaining
}
