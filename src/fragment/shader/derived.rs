//! The state that the fragment stage derives from a shader once per draw.

use super::state::{BoundExecutable, FragmentShaderState};
use crate::fragment::state::{FragmentState, MAX_DRAW_BUFFERS};
use crate::fragment::{DerivedFragmentState, InterpolationState, Opacity, VertexLayout};
use crate::shader::execute::ShaderRegister;
use crate::shader::interface::{result_slot, varying_slot};
use crate::shader::ir::ValueId;
use crate::shader::modulation::{Modulation, ModulationFactor};
use crate::simd::prelude::*;
use arrayvec::ArrayVec;
use std::sync::Arc;

/// A field of the vertices that inputs are interpolated from.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct InterpolatedField {
    /// The offset of the vertex field, or `None` for the point coordinate.
    pub field: Option<usize>,
    pub is_flat: bool,
    pub is_replaced_on_sprites: bool,
}

#[derive(Clone, Copy)]
pub(super) struct InterpolatedInput {
    /// Four times the index of the input's [`InterpolatedField`], plus its component.
    pub position: usize,
    pub register: ShaderRegister,
}

pub struct DerivedFragmentShader {
    pub(super) state: FragmentShaderState,
    /// The executable, whose outputs are the colors, then the optional discard mask and depth.
    pub(super) code: BoundExecutable,
    pub(super) color_count: usize,
    pub(super) discard: Option<ShaderRegister>,
    pub(super) depth: Option<ShaderRegister>,
    pub(super) fields: Vec<InterpolatedField>,
    /// The center-sampled inputs, then the centroid-sampled inputs.
    pub(super) inputs: [Vec<InterpolatedInput>; 2],
    /// The shader computes derivatives, so each quad must hold fragments of one primitive.
    pub(super) needs_quads: bool,
    pub(in crate::fragment) modulation: Option<Modulation>,
    /// The fixed-function state that is equivalent to the shader's modulation.
    pub(in crate::fragment) fixed_function: Option<DerivedFragmentState>,
    /// A bitmask of the color outputs that the shader writes.
    pub(in crate::fragment) written_outputs: u8,
    has_full_alpha: bool,
}

/// Returns the vertex field and component that hold the input `scalar`, if any. A field of `None` is the point
/// coordinate.
fn locate_input(scalar: usize, input_slots: u64, interpolation: &InterpolationState) -> Option<(Option<usize>, usize)> {
    let (slot, layout) = (scalar / 4, interpolation.layout);
    if let Some(Modulation { lookup, factors }) = interpolation.modulation {
        if let Some(channel) = factors.iter().position(|&factor| factor == ModulationFactor::Varying(scalar)) {
            return Some((Some(VertexLayout::COLOR), channel));
        }
        return Some((
            Some(layout.tex_coords.into()),
            lookup?.coordinates.iter().position(|&coordinate| coordinate == scalar)?,
        ));
    }
    let field = match slot {
        varying_slot::COLOR => Some(VertexLayout::COLOR),
        varying_slot::SECONDARY_COLOR => layout.secondary_color.map(usize::from),
        varying_slot::FOG_COORD => layout.scalars.map(usize::from),
        varying_slot::POINT_COORD => None,
        varying_slot::TEX_COORD.. => {
            let earlier_sets = (input_slots & ((1 << slot) - 1)) >> varying_slot::TEX_COORD;
            Some(usize::from(layout.tex_coords) + earlier_sets.count_ones() as usize)
        }
        _ => return None,
    };
    Some((field, scalar % 4))
}

impl DerivedFragmentShader {
    /// Returns `None` if `state` has no shader.
    pub fn new(state: &FragmentState, interpolation: InterpolationState) -> Option<Box<Self>> {
        let shader = state.shader.clone()?;
        let (binding, variant) = (&*shader.binding, &*shader.binding.variant);
        let (color_slots, written_outputs) = if binding.writes_slot(result_slot::COLOR) {
            (result_slot::COLOR..=result_slot::COLOR, !0)
        } else {
            let is_written = |&index: &u8| binding.writes_slot(result_slot::DATA + usize::from(index));
            let indices = state.color_targets.iter().map(|target| target.output_index).filter(is_written);
            let (last, mask) = indices.fold((0, 0), |(last, mask), index| (index.max(last), mask | 1 << index));
            (result_slot::DATA..=result_slot::DATA + usize::from(last), mask)
        };
        let mut outputs: ArrayVec<_, { 4 * MAX_DRAW_BUFFERS + 2 }> =
            color_slots.flat_map(|slot| variant.get_slot_values(slot)).collect();
        let color_count = outputs.len() / 4;
        let optional = [result_slot::DISCARD, result_slot::DEPTH].map(|slot| variant.ir.get_output(4 * slot));
        outputs.extend(optional.into_iter().flatten());
        let code = binding.bind_executable(&outputs);
        let mut optional_registers = code.executable.outputs[4 * color_count..].iter().copied();
        let [discard, depth] = optional.map(|value| value.and_then(|_| optional_registers.next()));

        let (mut fields, mut inputs) = (Vec::new(), [Vec::new(), Vec::new()]);
        for &(scalar, register) in &code.executable.inputs {
            let (slot, Some((field, component))) =
                (scalar / 4, locate_input(scalar, variant.input_slots, &interpolation))
            else {
                continue;
            };
            let field = InterpolatedField {
                field,
                is_flat: interpolation.flat_shading
                    && matches!(slot, varying_slot::COLOR | varying_slot::SECONDARY_COLOR),
                is_replaced_on_sprites: u64::from(shader.sprite_coordinate_sets) << varying_slot::TEX_COORD >> slot & 1
                    != 0,
            };
            fields.extend((fields.last() != Some(&field)).then_some(field));
            let input = InterpolatedInput { position: 4 * (fields.len() - 1) + component, register };
            inputs[(shader.centroid_slots >> slot & 1) as usize].push(input);
        }
        let needs_lod =
            |sampler: usize| binding.textures[sampler].as_ref().is_some_and(|unit| unit.sampler.needs_lod());
        let derive_fixed_function = |modulation| {
            let interpolation = InterpolationState { has_clamped_colors: true, modulation: None, ..interpolation };
            DerivedFragmentState::new(Arc::new(state.replace_shader(&modulation)), interpolation, None)
        };
        Some(Box::new(Self {
            needs_quads: variant.takes_derivatives || iter_set_bits(variant.implicit_lod_samplers).any(needs_lod),
            fixed_function: interpolation.modulation.map(derive_fixed_function),
            has_full_alpha: color_count == 1 && outputs[3] == ValueId::ONE,
            modulation: interpolation.modulation,
            state: shader,
            code,
            color_count,
            discard,
            depth,
            fields,
            inputs,
            written_outputs,
        }))
    }

    /// Returns the shader's opacity. `state` must discard no fragments and write all channels.
    pub fn get_opacity(&self, state: &FragmentState, has_float_output: bool) -> Opacity {
        let writes_all_targets =
            state.color_targets.iter().all(|target| self.written_outputs >> target.output_index & 1 != 0);
        match (&self.fixed_function, Opacity::from_state(state, has_float_output)) {
            (Some(fixed_function), _) => fixed_function.opacity,
            (None, Opacity::Always) if writes_all_targets => Opacity::Always,
            (None, Opacity::WithFullAlpha) if writes_all_targets && self.has_full_alpha => Opacity::Always,
            _ => Opacity::Never,
        }
    }

    pub fn can_discard(&self) -> bool {
        self.discard.is_some()
    }

    pub fn writes_depth(&self) -> bool {
        self.depth.is_some()
    }

    pub fn reads_position(&self) -> bool {
        self.state.binding.reads_slot(varying_slot::POSITION)
    }
}
