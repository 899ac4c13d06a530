//! The texture lookups of shaders: from registers to coordinates and scale factors, and from colors to registers.

use super::TextureScratch;
use super::derivatives::{TextureCoordinates, compute_squared_derivatives, project_onto_cube, select_major_axis};
use crate::fragment::jobs::LaneDestination;
use crate::fragment::precision::{FloatLanes, Rgba8Lanes};
use crate::fragment::registers::{ColorSlots, SLOT_COUNT};
use crate::fragment::state::{Sampler, TextureKind, TextureUnit};
use crate::shader::execute::{RegisterFile, SampleStep, ShaderRegister, TextureSampling, VectorCell};
use crate::shader::interface::{LodSource, ShaderLookup};
use crate::shader::ir::math::{derivative_x, derivative_y, maximum};
use crate::simd::prelude::*;
use bytemuck::Zeroable;
use glam::Vec3;

/// One level of detail, in the bits of a squared scale factor: see `MipmapSelector::select_level`.
const LEVEL_BITS: f32 = (1 << 24) as f32;

#[derive(Zeroable)]
pub struct LookupScratch {
    coordinates: TextureCoordinates,
    rgba8_colors: ColorSlots<Rgba8Lanes>,
    filter: TextureScratch,
    float_colors: ColorSlots<FloatLanes>,
}

pub struct ShaderTextures<'a> {
    /// The texture unit of each sampler of the shader.
    pub units: &'a [Option<TextureUnit>],
    pub scratch: &'a mut LookupScratch,
}

impl TextureSampling for ShaderTextures<'_> {
    #[inline(always)]
    fn sample<S: Simd>(&mut self, simd: S, step: &SampleStep, registers: RegisterFile) {
        sample_into_registers(simd, self.units[step.lookup.sampler].as_ref(), step, registers, self.scratch);
    }
}

/// An incomplete texture gives (0, 0, 0, 1).
#[simd]
fn sample_into_registers<S: Simd>(
    simd: S,
    unit: Option<&TextureUnit>,
    step: &SampleStep,
    registers: RegisterFile,
    scratch: &mut LookupScratch,
) {
    let LookupScratch { coordinates, rgba8_colors, filter, float_colors } = scratch;
    // The filtered result of depth comparisons needs no more than 8 bits.
    let needs_float =
        |sampler: &Sampler| sampler.depth.map_or(sampler.wide_format().is_some(), |depth| depth.compare.is_none());
    let is_float = unit.is_some_and(|unit| needs_float(&unit.sampler));
    if let Some(unit) = unit {
        load_coordinates(simd, &unit.sampler, &step.lookup, registers, coordinates);
    }
    match unit {
        Some(unit) if is_float => filter.sample_texture(simd, unit, coordinates, registers.length(), float_colors),
        Some(unit) => filter.sample_texture(simd, unit, coordinates, registers.length(), rgba8_colors),
        None => rgba8_colors.fill(Lanes([crate::image::texel::ALPHA; LANES])),
    }
    for (channel, (destination, shift)) in step.destinations.iter().zip([16, 8, 0, 24]).enumerate() {
        let Some(vectors) = destination.map(|destination| registers.get(destination)) else { continue };
        if is_float {
            for (vector, color) in vectors.iter().zip(&*float_colors) {
                vector.store(color.0[channel].load(simd));
            }
        } else {
            for (vector, words) in vectors.iter().zip(&*rgba8_colors) {
                vector.store((words.load(simd) >> shift & 0xFF).cast_signed().to_float::<F32s<S>>() * (1.0 / 255.0));
            }
        }
    }
}

#[inline(always)]
fn load_coordinates<S: Simd>(
    simd: S,
    sampler: &Sampler,
    lookup: &ShaderLookup<ShaderRegister>,
    registers: RegisterFile,
    out: &mut TextureCoordinates,
) {
    let (operands, has_three_axes) = (&lookup.operands, matches!(sampler.kind, TextureKind::D3 | TextureKind::Cube));
    for (out, &operand) in
        out.position.iter_mut().zip(&operands[..2 + usize::from(has_three_axes || sampler.depth.is_some())])
    {
        for (out, vector) in out.iter_mut().zip(registers.get(operand)) {
            out.store(vector.load(simd));
        }
    }
    if has_three_axes || sampler.is_anisotropic() || lookup.lod_source == LodSource::Gradients {
        compute_general_scales(simd, sampler, lookup, registers, out);
    } else if sampler.needs_lod() && lookup.lod_source != LodSource::Explicit {
        let size = sampler.get_texels_per_unit();
        for slot in 0..registers.length().min(SLOT_COUNT) {
            let squares =
                compute_squared_derivatives(out.position[0][slot].load(simd), out.position[1][slot].load(simd), size);
            out.scale_squared[slot].store(select_major_axis(squares));
        }
    }
    if sampler.needs_lod() && matches!(lookup.lod_source, LodSource::Bias | LodSource::Explicit) {
        for (scale, levels) in out.scale_squared.iter_mut().zip(registers.get(operands[3])) {
            let base = if lookup.lod_source == LodSource::Bias { scale.load(simd) } else { F32s::splat(simd, 1.0) };
            let offset = round_to_i32(clamp_f32(levels.load(simd), -31.0, 31.0) * LEVEL_BITS);
            scale.store((clamp_f32(base, 1e-18, 1e18).bitcast::<I32s<S>>() + offset).bitcast::<F32s<S>>());
        }
    }
}

/// Handles every kind of texture, and projects the coordinates of a cube map onto its faces. Only a lookup with
/// implicit derivatives is filtered anisotropically.
#[simd]
fn compute_general_scales<S: Simd>(
    simd: S,
    sampler: &Sampler,
    lookup: &ShaderLookup<ShaderRegister>,
    registers: RegisterFile,
    out: &mut TextureCoordinates,
) {
    let (size, is_implicit) =
        (sampler.get_texels_per_unit(), matches!(lookup.lod_source, LodSource::Implicit | LodSource::Bias));
    for slot in 0..registers.length().min(SLOT_COUNT) {
        let (destination, zero) = (LaneDestination::from_slot(slot), Vector3::splat(simd, Vec3::ZERO));
        let point @ Vector3 { x: s, y: t, z: r } = registers.load_vector4(simd, &lookup.operands[..3], slot).xyz();
        let derivatives = match lookup.lod_source {
            LodSource::Gradients => [
                registers.load_vector4(simd, &lookup.operands[3..6], slot).xyz(),
                registers.load_vector4(simd, &lookup.operands[6..], slot).xyz(),
            ],
            LodSource::Explicit => [zero; 2],
            LodSource::Implicit | LodSource::Bias => [
                Vector3 { x: derivative_x(s), y: derivative_x(t), z: derivative_x(r) },
                Vector3 { x: derivative_y(s), y: derivative_y(t), z: derivative_y(r) },
            ],
        };
        if sampler.kind == TextureKind::Cube {
            let (point, scale_squared) = project_onto_cube(point, derivatives, size.x);
            out.store_position(destination, point);
            out.scale_squared[slot].store(scale_squared);
            continue;
        }
        out.store_scale_from_quads(destination, sampler, if is_implicit { point } else { zero }, size);
        if lookup.lod_source == LodSource::Gradients {
            let (in_x, in_y) =
                (derivatives[0] * Vector3::splat(simd, size), derivatives[1] * Vector3::splat(simd, size));
            out.scale_squared[slot].store(maximum(in_x.dot(in_x), in_y.dot(in_y)));
        }
    }
}
