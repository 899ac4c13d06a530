//! Shading: runs a batch of fragment blocks through the color stages, in the order of the specification.

use super::antialias::{apply_coverage, compute_antialias_coverage};
use super::combine::apply_combiner;
use super::fog::apply_fog;
use super::interpolate::{interpolate_color_registers, interpolate_fog, interpolate_into_tile};
use super::jobs::InterpolationJobs;
use super::output::{OutputStage, TileBuffers};
use super::precision::{ColorLanes, FloatLanes, Rgba8Lanes};
use super::primitive::{PrimitiveRun, TilePrimitives};
use super::registers::{ColorRegister, ColorRegisters, FloatSlots, SLOT_COUNT};
use super::slots::SlotAllocator;
use super::state::MAX_TEXTURE_UNITS;
use super::texture::{TextureCoordinates, TextureScratch, interpolate_coordinates};
use crate::simd::prelude::*;
use crate::sys::settings::has_fast_paths;
use crate::tile::FragmentBlock;
use bytemuck::Zeroable;

/// The scratch memory of shading.
#[derive(Zeroable)]
pub struct ShadingBatch {
    pub(super) slots: SlotAllocator,
    attributes: SlotAttributes,
    rgba8: ColorRegisters<Rgba8Lanes>,
    textures: TextureScratch,
    float: ColorRegisters<FloatLanes>,
}

/// The interpolated attributes other than colors.
#[derive(Zeroable)]
struct SlotAttributes {
    fog: FloatSlots,
    coverage: FloatSlots,
    coordinates: [TextureCoordinates; MAX_TEXTURE_UNITS],
}

impl ShadingBatch {
    /// Shades the `fragments` of one `run`, which have passed the early tests, and writes them to `buffers` in order.
    #[simd]
    pub fn shade_fragments<S: Simd>(
        &mut self,
        simd: S,
        run: &PrimitiveRun,
        mut fragments: &mut [FragmentBlock],
        primitives: &TilePrimitives,
        buffers: &mut TileBuffers,
    ) {
        let (derived, state) = (run.derived, &*run.derived.state);
        if derived.is_interpolation_only && !run.has_coverage && !buffers.is_multisampled {
            let ([.., set], Some(buffer)) =
                (state.color_targets[0].format.base.get_store_masks(), buffers.color.first_mut())
            else {
                return;
            };
            return interpolate_into_tile(simd, run, fragments, primitives, buffer, set);
        }
        while !fragments.is_empty() {
            // Packing reduces the work after interpolation, which is a net gain only with textures and partial blocks.
            let uses_packing =
                !state.textures.is_empty() && SlotAllocator::has_partial_blocks(fragments) && has_fast_paths();
            let writes_slots = uses_packing && !buffers.is_multisampled && !derived.late_depth_test;
            let count = match (buffers.is_multisampled, uses_packing) {
                (true, true) => self.slots.pack_sample_slots(fragments),
                (true, false) => self.slots.assign_shared_sample_slots(fragments, SLOT_COUNT),
                (false, true) => self.slots.pack_slots::<false>(fragments, !writes_slots, SLOT_COUNT),
                (false, false) => self.slots.assign_one_slot_each(fragments),
            };
            let (batched, rest) = fragments.split_at_mut(count);
            fragments = rest;
            let Self { slots, attributes, rgba8, textures, float } = self;
            let jobs = &InterpolationJobs { jobs: slots.jobs(), run, primitives };
            let covered = if writes_slots { &slots.contents[..slots.len] } else { &*batched };
            (rgba8.slot_count, float.slot_count) = (slots.len, slots.len);
            let result = if derived.has_float_shading {
                compute_colors(simd, jobs, covered, attributes, textures, float)
            } else {
                compute_colors(simd, jobs, covered, attributes, textures, rgba8)
            };
            let outputs = if writes_slots { &mut slots.contents[..slots.len] } else { batched };
            let mut stage = OutputStage { derived, primitives, buffers, shader_depths: None };
            if derived.has_float_shading {
                stage.write_float_colors(
                    simd,
                    std::slice::from_mut(&mut float[result]),
                    &mut rgba8[result],
                    slots.len,
                    outputs,
                );
            } else {
                stage.write_rgba8_colors(simd, &mut rgba8[result], outputs);
            }
        }
    }
}

/// Interpolation and the stages of sections 3.8 to 3.11. Returns the register that holds the result.
#[simd]
fn compute_colors<S: Simd, P: ColorLanes>(
    simd: S,
    jobs: &InterpolationJobs,
    covered: &[FragmentBlock],
    attributes: &mut SlotAttributes,
    textures: &mut TextureScratch,
    registers: &mut ColorRegisters<P>,
) -> ColorRegister {
    let (layout, state) = (jobs.run.derived.layout, &*jobs.run.derived.state);
    interpolate_color_registers(simd, jobs, registers);
    registers.clamp_register(simd, ColorRegister::PRIMARY, state.clamps_color);
    for (index, (unit, coordinates)) in state.textures.iter().zip(&mut attributes.coordinates).enumerate() {
        let (register, slot_count) = (ColorRegister::from_texture_index(index), registers.slot_count);
        interpolate_coordinates(simd, jobs, usize::from(layout.tex_coords) + index, unit, coordinates);
        if unit.sampler.has_deferred_contents() {
            coordinates.clear_uncovered_lanes(simd, covered, slot_count);
        }
        textures.sample_texture(simd, unit, coordinates, slot_count, &mut registers[register]);
    }
    let mut result = ColorRegister::PRIMARY;
    for unit in &state.textures {
        result = apply_combiner(simd, registers, &unit.combiner, result);
        registers.clamp_register(simd, result, state.clamps_color);
    }
    if state.color_sum {
        let inputs = [result, ColorRegister::SECONDARY];
        result = registers.map_registers(
            simd,
            ColorRegister::RESULT,
            inputs,
            #[inline(always)]
            |[color, secondary]| P::add_rgb(color, secondary),
        );
        registers.clamp_register(simd, result, state.clamps_color);
    }
    if let (Some(fog), Some(field)) = (&state.fog, layout.scalars) {
        interpolate_fog(simd, jobs, field.into(), fog.uses_coordinate, &mut attributes.fog);
        result = apply_fog(simd, registers, &mut attributes.fog, fog, result);
    }
    if jobs.run.has_coverage {
        compute_antialias_coverage(simd, jobs, &mut attributes.coverage);
        result = apply_coverage(simd, registers, &attributes.coverage, state.color_index, result);
    }
    result
}
