//! Texture sampling (section 3.8.8): from coordinates to colors, with mipmap selection and anisotropic filtering.
//!
//! A batch is filtered one mipmap level at a time, so that the size and address of the level are loop constants. Most
//! batches touch one or two levels.

mod address;
mod bilinear;
mod coordinates;
mod cube_edges;
mod derivatives;
mod filter;
mod generic_filter;
mod mipmap_selection;
mod packed_filter;
mod shader_lookup;

pub use coordinates::interpolate_coordinates;
pub use derivatives::TextureCoordinates;
pub use shader_lookup::{LookupScratch, ShaderTextures};

use super::precision::{ColorLanes, FloatLanes, Rgba8Lanes};
use super::registers::{ColorSlots, FloatSlots, SLOT_COUNT, iter_slots};
use super::state::TextureUnit;
use crate::simd::prelude::*;
use bytemuck::Zeroable;
use mipmap_selection::{LevelScratch, TextureLookup};

#[derive(Zeroable)]
pub struct TextureScratch {
    rgba8: FilterScratch<Rgba8Lanes>,
    /// Filtered colors that are converted to the other precision.
    rgba8_colors: ColorSlots<Rgba8Lanes>,
    float: FilterScratch<FloatLanes>,
    float_colors: ColorSlots<FloatLanes>,
}

impl TextureScratch {
    /// Samples the first `slot_count` slots of `coordinates`, which are overwritten. Linear 8-bit textures are filtered
    /// in 16-bit lanes whatever `P` is.
    #[inline(always)]
    pub fn sample_texture<S: Simd, P: ColorLanes>(
        &mut self,
        simd: S,
        unit: &TextureUnit,
        coordinates: &mut TextureCoordinates,
        slot_count: usize,
        out: &mut ColorSlots<P>,
    ) {
        if let Some(out) = P::as_rgba8_slots(out) {
            self.rgba8.sample_slots(simd, unit, coordinates, slot_count, out);
        } else if unit.sampler.depth.is_none() && unit.sampler.wide_format().is_none() {
            self.rgba8.sample_slots(simd, unit, coordinates, slot_count, &mut self.rgba8_colors);
            for (color, words) in out[..slot_count].iter_mut().zip(&self.rgba8_colors) {
                color.store_color(P::from_rgba8(words.load(simd)));
            }
        } else {
            self.float.sample_slots(simd, unit, coordinates, slot_count, &mut self.float_colors);
            for (color, filtered) in out[..slot_count].iter_mut().zip(&self.float_colors) {
                color.store_color(P::from_float(filtered.load_color(simd)));
            }
        }
    }
}

#[derive(Zeroable)]
#[zeroable(bound = "")]
struct FilterScratch<P: ColorLanes> {
    levels: LevelScratch<P>,
    sample_position: [FloatSlots; 3],
    sample_colors: ColorSlots<P>,
    sums: [P::Sum; SLOT_COUNT],
}

impl<P: ColorLanes> FilterScratch<P> {
    #[inline(always)]
    fn sample_slots<S: Simd>(
        &mut self,
        simd: S,
        unit: &TextureUnit,
        coordinates: &mut TextureCoordinates,
        slot_count: usize,
        out: &mut ColorSlots<P>,
    ) {
        let slots = u64::MAX >> (64 - slot_count);
        if unit.sampler.is_anisotropic() {
            self.sample_anisotropic(simd, unit, coordinates, slots, out);
        } else {
            let lookup = TextureLookup { unit, scale_squared: &coordinates.scale_squared, slots };
            lookup.sample_levels(simd, &mut coordinates.position, &mut self.levels, out);
        }
        if let Some(base_format) = unit.sampler.expanded_base_format {
            for color in &mut out[..slot_count] {
                color.store_color(P::expand_channels(color.load_color(simd), base_format));
            }
        }
    }

    #[simd]
    fn sample_anisotropic<S: Simd>(
        &mut self,
        simd: S,
        unit: &TextureUnit,
        coordinates: &TextureCoordinates,
        all_slots: u64,
        out: &mut ColorSlots<P>,
    ) {
        let TextureCoordinates { position, scale_squared, sample_count, step } = coordinates;
        let (mut slots, mut sample_index) = (all_slots, 0.0);
        iter_slots(slots).for_each(|slot| self.sums[slot] = Zeroable::zeroed());
        while slots != 0 {
            for slot in iter_slots(slots) {
                let offset = (sample_index + 0.5) - sample_count[slot].load(simd) * 0.5;
                for (axis, step) in step.iter().enumerate() {
                    self.sample_position[axis][slot]
                        .store(position[axis][slot].load(simd) + step[slot].load(simd) * offset);
                }
                self.sample_position[2][slot] = position[2][slot];
            }
            let lookup = TextureLookup { unit, scale_squared, slots };
            lookup.sample_levels(simd, &mut self.sample_position, &mut self.levels, &mut self.sample_colors);
            for slot in iter_slots(slots) {
                let (count, color) = (sample_count[slot].load(simd), self.sample_colors[slot].load_color(simd));
                P::accumulate_color(&mut self.sums[slot], color, count.simd_gt(sample_index));
                slots &= !(u64::from(!count.simd_gt(sample_index + 1.0).any_true()) << slot);
            }
            sample_index += 1.0;
        }
        for slot in iter_slots(all_slots) {
            out[slot].store_color(P::average_sum(&self.sums[slot], sample_count[slot].load(simd)));
        }
    }
}
