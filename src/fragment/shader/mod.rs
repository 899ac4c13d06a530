//! The fragment stage of a draw that has a fragment shader. It replaces texturing, the color sum and fog.

mod derived;
mod inputs;
mod modulation;
mod state;

pub use derived::DerivedFragmentShader;
pub use state::{BoundExecutable, FragmentShaderState, ShaderBinding};

use super::antialias::compute_antialias_coverage;
use super::batch::ShadingBatch;
use super::jobs::InterpolationJobs;
use super::output::{OutputStage, TileBuffers};
use super::precision::{ColorLanes, FloatLanes, Rgba8Lanes};
use super::primitive::{PrimitiveRun, TilePrimitives};
use super::registers::{ColorSlots, FloatSlots};
use super::slots::SlotAllocator;
use super::state::MAX_DRAW_BUFFERS;
use super::texture::{LookupScratch, ShaderTextures};
use crate::shader::execute::{RegisterFile, ShaderRegister, VectorCell};
use crate::shader::ir::math::minimum;
use crate::simd::prelude::*;
use crate::sys::FloatMode;
use crate::sys::settings::has_fast_paths;
use crate::threading::{ScratchSlot, with_scratch};
use crate::tile::FragmentBlock;
use bytemuck::Zeroable;
use inputs::{InputLoader, VaryingCoefficients};

/// A thread's working memory for the shaders of both stages.
pub struct ShaderScratch {
    pub registers: Vec<Lanes<f32>>,
    pub lookups: Box<LookupScratch>,
    fragments: Box<FragmentShaderScratch>,
}

#[derive(Zeroable)]
struct FragmentShaderScratch {
    coefficients: VaryingCoefficients,
    coverage: FloatSlots,
    rgba8_colors: ColorSlots<Rgba8Lanes>,
    float_colors: [ColorSlots<FloatLanes>; MAX_DRAW_BUFFERS],
}

#[inline(always)]
pub fn with_shader_scratch<R>(work: impl FnOnce(&mut ShaderScratch) -> R) -> R {
    thread_local!(static SCRATCH: ScratchSlot<ShaderScratch> = const { ScratchSlot::new(None) });
    let create = || {
        Box::new(ShaderScratch {
            registers: Vec::new(),
            lookups: bytemuck::zeroed_box(),
            fragments: bytemuck::zeroed_box(),
        })
    };
    with_scratch(&SCRATCH, create, work)
}

/// Clamps the colors in the registers `channels`, and rounds them to 8 bits.
#[inline(always)]
fn pack_colors<S: Simd>(
    simd: S,
    registers: RegisterFile,
    channels: &[ShaderRegister],
    out: &mut ColorSlots<Rgba8Lanes>,
) {
    const INTERLEAVE: &ByteShuffle = &ByteShuffle::new([0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15]);
    let (red, green) = (registers.get(channels[0]), registers.get(channels[1]));
    let (blue, alpha) = (registers.get(channels[2]), registers.get(channels[3]));
    for (slot, out) in out[..registers.length()].iter_mut().enumerate() {
        macro_rules! quantize {
            ($channel:ident) => {
                // Packing clamps from below. NaN stays NaN here, and becomes 0 there.
                round_to_i32(minimum(F32s::splat(simd, 255.0), $channel[slot].load(simd) * 255.0))
            };
        }
        let planar =
            pack_to_u8(pack_to_i16(quantize!(blue), quantize!(green)), pack_to_i16(quantize!(red), quantize!(alpha)));
        out.store(INTERLEAVE.shuffle_bytes(planar).bitcast());
    }
}

impl ShadingBatch {
    /// Like [`Self::shade_fragments`], for a `run` with a fragment shader.
    #[simd]
    #[inline(never)]
    pub fn run_fragment_shader<S: Simd>(
        &mut self,
        simd: S,
        run: &PrimitiveRun,
        mut fragments: &mut [FragmentBlock],
        primitives: &TilePrimitives,
        buffers: &mut TileBuffers,
    ) {
        let Some(shader) = run.derived.shader.as_deref() else { return };
        while !fragments.is_empty() {
            let (count, fixed_function) = shader.find_modulated_prefix(run, fragments, primitives);
            let (alike, rest) = fragments.split_at_mut(count);
            match fixed_function {
                Some(derived) => {
                    self.shade_fragments(simd, &PrimitiveRun { derived, ..*run }, alike, primitives, buffers)
                }
                None => with_shader_scratch(|scratch| {
                    let mut stage = OutputStage { derived: run.derived, primitives, buffers, shader_depths: None };
                    execute_shader(simd, shader, run, alike, &mut self.slots, &mut stage, scratch);
                }),
            }
            fragments = rest;
        }
    }
}

#[simd]
fn execute_shader<S: Simd>(
    simd: S,
    shader: &DerivedFragmentShader,
    run: &PrimitiveRun,
    mut fragments: &mut [FragmentBlock],
    slots: &mut SlotAllocator,
    stage: &mut OutputStage,
    scratch: &mut ShaderScratch,
) {
    let (derived, primitives, BoundExecutable { executable, scalars }) = (run.derived, stage.primitives, &shader.code);
    let FragmentShaderScratch { coefficients, coverage, rgba8_colors, float_colors } = &mut *scratch.fragments;
    let _mode = FloatMode::flushing_to_zero();
    let all_registers = executable.create_registers(&mut scratch.registers);
    let mut textures = ShaderTextures { units: &shader.state.binding.textures, scratch: &mut scratch.lookups };
    while !fragments.is_empty() {
        let slot_limit = executable.batch_length;
        let count = if stage.buffers.is_multisampled {
            slots.assign_shared_sample_slots(fragments, slot_limit)
        } else if SlotAllocator::has_partial_blocks(fragments) && has_fast_paths() {
            if shader.needs_quads {
                slots.pack_slots::<true>(fragments, true, slot_limit)
            } else {
                slots.pack_slots::<false>(fragments, true, slot_limit)
            }
        } else {
            let count = fragments.len().min(slot_limit);
            slots.assign_one_slot_each(&mut fragments[..count])
        };
        let (batched, rest) = fragments.split_at_mut(count);
        fragments = rest;
        let (jobs, registers) =
            (&InterpolationJobs { jobs: slots.jobs(), run, primitives }, all_registers.truncate(slots.len));
        InputLoader { shader, jobs, covered: batched, registers, tile_origin: stage.buffers.origin }
            .load_inputs(simd, coefficients);
        executable.run(simd, scalars, registers, &mut textures);

        if let Some(discard) = shader.discard {
            for fragment in &mut *batched {
                let mask = registers.get_vector(discard, fragment.slot.into()).load(simd).bitcast::<I32s<S>>();
                fragment.mask &= !bitmask_from_mask(mask.simd_lt(0));
            }
        }
        if run.has_coverage {
            compute_antialias_coverage(simd, jobs, coverage);
        }
        let mut stage = OutputStage {
            derived,
            primitives,
            buffers: stage.buffers,
            shader_depths: shader.depth.map(|depth| registers.get(depth)),
        };
        if shader.color_count == 1 && !derived.has_float_output && !run.has_coverage {
            pack_colors(simd, registers, &executable.outputs, rgba8_colors);
            stage.write_rgba8_colors(simd, rgba8_colors, batched);
            continue;
        }
        let colors = &mut float_colors[..shader.color_count];
        for (colors, channels) in colors.iter_mut().zip(executable.outputs.chunks(4)) {
            for (slot, out) in colors[..slots.len].iter_mut().enumerate() {
                let mut color = registers.load_vector4(simd, channels, slot);
                if derived.state.clamps_color {
                    color = color.saturate();
                }
                out.store_color(if run.has_coverage {
                    FloatLanes::scale_alpha(color, coverage[slot].load(simd))
                } else {
                    color
                });
            }
        }
        stage.write_float_colors(simd, colors, rgba8_colors, slots.len, batched);
    }
}
