//! The vertex stage of a draw that has a vertex shader.
//!
//! The shader runs in two slices, like the fixed-function stages: the position of every vertex and, after culling, the
//! other outputs of the surviving vertices.

use super::cull::{Culler, UsedVertices};
use super::fetch::VertexFetcher;
use super::input::{Attribute, AttributeSet};
use super::state::{GeometryState, MAX_WIDTH, MIN_WIDTH};
use crate::fragment::{BoundExecutable, ShaderBinding, ShaderScratch, ShaderTextures, VertexLayout};
use crate::raster::Arena;
use crate::shader::execute::{MAX_BATCH_LENGTH, RegisterFile, VectorCell};
use crate::shader::interface::{attribute_slot, varying_slot};
use crate::shader::ir::ValueId;
use crate::shader::modulation::{Modulation, ModulationFactor};
use crate::simd::prelude::*;
use crate::sys::FloatMode;
use arrayvec::ArrayVec;
use glam::Vec4;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub struct VertexShaderState {
    pub binding: Arc<ShaderBinding>,
    /// Back faces take the back colors.
    pub is_two_sided: bool,
    /// Points take the size that the shader writes.
    pub has_point_size: bool,
}

fn get_slot_attribute(slot: usize) -> Attribute {
    match slot {
        attribute_slot::POSITION | attribute_slot::GENERIC => Attribute::POSITION,
        attribute_slot::NORMAL => Attribute::NORMAL,
        attribute_slot::COLOR => Attribute::COLOR,
        attribute_slot::SECONDARY_COLOR => Attribute::SECONDARY_COLOR,
        attribute_slot::FOG_COORD => Attribute::FOG_COORD,
        ..attribute_slot::GENERIC => Attribute::tex_coord(slot - attribute_slot::TEX_COORD),
        _ => Attribute::generic(slot - attribute_slot::GENERIC),
    }
}

impl VertexShaderState {
    pub fn get_used_attributes(&self) -> AttributeSet {
        let attributes = iter_set_bits(self.binding.variant.input_slots).map(get_slot_attribute);
        attributes.fold(AttributeSet::EMPTY.with_attribute(Attribute::POSITION), AttributeSet::with_attribute)
    }
}

/// The vertex outputs that later stages require, besides the coordinate sets.
#[derive(Clone, Copy)]
pub(super) struct VaryingRequest {
    pub layout: VertexLayout,
    pub needs_primary_color: bool,
    /// The fragment shader's modulation, whose factors and coordinates then replace the vertex fields.
    pub modulation: Option<Modulation>,
}

/// A field of the vertex layout that receives four outputs of the second slice.
struct OutputField {
    field: usize,
    is_clamped: bool,
    /// Whether the field is written for front-facing and for back-facing vertices.
    sides: [bool; 2],
}

pub(super) struct DerivedVertexShader<'a> {
    binding: &'a ShaderBinding,
    /// The clip coordinates, then those that the user clip planes apply to if they differ.
    position: BoundExecutable,
    varyings: BoundExecutable,
    fields: Vec<OutputField>,
    /// The factors of a modulation that replace channels of the color.
    constant_colors: [Option<f32>; 4],
    pub has_two_sides: bool,
}

impl<'a> DerivedVertexShader<'a> {
    pub fn new(
        geometry: &GeometryState,
        state: &'a VertexShaderState,
        VaryingRequest { layout, needs_primary_color, modulation }: VaryingRequest,
        coordinate_sets: impl Iterator<Item = usize>,
    ) -> Self {
        let (binding, variant) = (&*state.binding, &*state.binding.variant);
        let mut position = variant.get_slot_values(varying_slot::POSITION).to_vec();
        if !geometry.clip_planes.is_empty() && binding.writes_slot(varying_slot::CLIP_VERTEX) {
            position.extend(variant.get_slot_values(varying_slot::CLIP_VERTEX));
        }
        let colors = [
            (needs_primary_color.then_some(VertexLayout::COLOR), [varying_slot::COLOR, varying_slot::BACK_COLOR]),
            (
                layout.secondary_color.map(usize::from),
                [varying_slot::SECONDARY_COLOR, varying_slot::BACK_SECONDARY_COLOR],
            ),
        ];
        let (mut fields, mut outputs, mut has_two_sides) = (Vec::new(), Vec::new(), false);
        let mut add_field = |field, is_color: bool, sides, values: [ValueId; 4]| {
            fields.push(OutputField { field, is_clamped: is_color && geometry.clamps_color, sides });
            outputs.extend(values);
        };
        for (field, [front, back]) in colors.into_iter().filter_map(|(field, slots)| Some((field?, slots))) {
            let has_back = state.is_two_sided && binding.writes_slot(back);
            add_field(field, true, [true, !has_back], variant.get_slot_values(front));
            if has_back {
                add_field(field, true, [false, true], variant.get_slot_values(back));
            }
            has_two_sides |= has_back;
        }
        if let Some(field) = layout.scalars {
            let [fog, size] =
                [varying_slot::FOG_COORD, varying_slot::POINT_SIZE].map(|slot| variant.get_slot_values(slot)[0]);
            add_field(field.into(), false, [true; 2], [fog, size, ValueId::ONE, ValueId::ONE]);
        }
        let mut constant_colors = [None; 4];
        if let Some(Modulation { lookup, factors }) = modulation {
            let get_output = |scalar: usize| variant.get_slot_values(scalar / 4)[scalar % 4];
            let mut colors = [ValueId::ONE; 4];
            for (channel, factor) in factors.into_iter().enumerate() {
                match factor {
                    ModulationFactor::Varying(scalar) => colors[channel] = get_output(scalar),
                    ModulationFactor::Constant(constant) => constant_colors[channel] = Some(constant),
                    ModulationFactor::Uniform(_) => {}
                }
            }
            if !needs_primary_color {
                add_field(VertexLayout::COLOR, false, [true; 2], colors);
            }
            if let Some([s, t]) = lookup.map(|lookup| lookup.coordinates.map(get_output)) {
                add_field(layout.tex_coords.into(), false, [true; 2], [s, t, ValueId::ZERO, ValueId::ONE]);
            }
        }
        for (field, set) in (usize::from(layout.tex_coords)..).zip(coordinate_sets).filter(|_| modulation.is_none()) {
            add_field(field, false, [true; 2], variant.get_slot_values(varying_slot::TEX_COORD + set));
        }
        Self {
            binding,
            position: binding.bind_executable(&position),
            varyings: binding.bind_executable(&outputs),
            fields,
            constant_colors,
            has_two_sides,
        }
    }

    /// Runs `code` on the `groups` of 16 vertices, which are at most a batch.
    #[simd]
    fn run_slice<'s, S: Simd>(
        &self,
        simd: S,
        code: &BoundExecutable,
        fetcher: &VertexFetcher,
        groups: &[usize],
        scratch: &'s mut ShaderScratch,
    ) -> RegisterFile<'s> {
        let registers = code.executable.create_registers(&mut scratch.registers).truncate(groups.len());
        for components in code.executable.inputs.chunk_by(|a, b| a.0 / 4 == b.0 / 4) {
            let attribute = get_slot_attribute(components[0].0 / 4);
            for (index, &group) in groups.iter().enumerate() {
                let vertices = (lane_indices(simd) + (group * LANES) as u32).min(fetcher.batch.vertex_count - 1);
                let value = fetcher.fetch_lanes(attribute, vertices);
                for &(scalar, register) in components {
                    registers.get_vector(register, index).store(value.0[scalar % 4]);
                }
            }
        }
        let mut textures = ShaderTextures { units: &self.binding.textures, scratch: &mut scratch.lookups };
        let _mode = FloatMode::flushing_to_zero();
        code.executable.run(simd, &code.scalars, registers, &mut textures);
        registers
    }

    /// Calls `store_group` with each group's index, the coordinates for the user clip planes, and the clip coordinates.
    #[inline(always)]
    pub fn compute_positions<S: Simd>(
        &self,
        simd: S,
        fetcher: &VertexFetcher,
        scratch: &mut ShaderScratch,
        mut store_group: impl FnMut(usize, Vector4<S>, Vector4<S>),
    ) {
        let executable = &*self.position.executable;
        let mut all_groups = 0..(fetcher.batch.vertex_count as usize).div_ceil(LANES);
        while !all_groups.is_empty() {
            let groups: ArrayVec<_, MAX_BATCH_LENGTH> = all_groups.by_ref().take(executable.batch_length).collect();
            let registers = self.run_slice(simd, &self.position, fetcher, &groups, scratch);
            for (index, &group) in groups.iter().enumerate() {
                let clip_vertex =
                    registers.load_vector4(simd, &executable.outputs[executable.outputs.len() - 4..], index);
                store_group(group, clip_vertex, registers.load_vector4(simd, &executable.outputs[..4], index));
            }
        }
    }

    /// Appends the batch's vertices to `out`. Only the `used` groups are computed.
    #[simd]
    pub fn shade_vertices<S: Simd>(
        &self,
        simd: S,
        culler: &Culler,
        used: &UsedVertices,
        scratch: &mut ShaderScratch,
        out: &mut Arena<Vec4>,
    ) {
        let Culler { derived, fetcher, projected, .. } = *culler;
        let (executable, stride) = (&*self.varyings.executable, usize::from(derived.layout.len));
        let Some(last_group) = used.groups.iter().rposition(|&is_used| is_used) else { return };
        let out = out.grow((last_group + 1) * LANES * stride);
        let is_used = |group: usize, side: usize| used.groups.get(group + side * used.groups_per_side) == Some(&true);
        let mut used_groups =
            (0..used.groups_per_side).filter(|&group| is_used(group, 0) || is_used(group, 1)).peekable();
        while used_groups.peek().is_some() {
            let groups: ArrayVec<_, MAX_BATCH_LENGTH> = used_groups.by_ref().take(executable.batch_length).collect();
            let registers = self.run_slice(simd, &self.varyings, fetcher, &groups, scratch);
            for (index, &group) in groups.iter().enumerate() {
                for side in (0..2).filter(|&side| is_used(group, side)) {
                    let out = &mut out[(group + side * used.groups_per_side) * LANES * stride..][..LANES * stride];
                    for (lane, &position) in projected.positions[group * LANES..][..LANES].iter().enumerate() {
                        out[lane * stride + VertexLayout::POSITION] = position;
                    }
                    for (field, outputs) in
                        self.fields.iter().zip(executable.outputs.chunks(4)).filter(|(field, _)| field.sides[side])
                    {
                        let mut value = registers.load_vector4(simd, outputs, index);
                        if field.is_clamped {
                            value = value.saturate();
                        } else if derived.layout.scalars == Some(field.field as u8) {
                            value.0[1] = clamp_f32(value.0[1], MIN_WIDTH, MAX_WIDTH);
                        }
                        for (channel, constant) in
                            value.0.iter_mut().zip(self.constant_colors).filter(|_| field.field == VertexLayout::COLOR)
                        {
                            *channel = constant.map_or(
                                *channel,
                                #[inline(always)]
                                |constant| F32s::splat(simd, constant),
                            );
                        }
                        value.scatter(&mut out[field.field..], stride);
                    }
                }
            }
        }
    }
}
