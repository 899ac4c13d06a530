//! Runs a shader that only multiplies a texel by a color on the fixed-function stages.
//!
//! The vertex stage puts the factors in the color field and the coordinates in the first texture coordinate field.
//! Fixed-function colors are within [0, 1], so a primitive with any other factor goes through the executor.

use super::derived::DerivedFragmentShader;
use super::state::FragmentShaderState;
use crate::fragment::state::{CombineArgument, CombineFunction, CombineOp, CombineOperand, CombineSource, Combiner};
use crate::fragment::state::{FragmentState, TextureKind, TextureUnit};
use crate::fragment::{DerivedFragmentState, PrimitiveHeader, PrimitiveRun, TilePrimitives, VertexLayout};
use crate::shader::interface::varying_slot;
use crate::shader::modulation::{ModulatedLookup, Modulation, ModulationFactor};
use crate::tile::FragmentBlock;
use glam::Vec4;

impl FragmentState {
    /// The shader's modulation, if the state allows it. Its uniform factors are replaced by their values.
    pub fn find_modulation(&self, flat_shading: bool) -> Option<Modulation> {
        let binding = &self
            .shader
            .as_ref()
            .filter(|shader| shader.sprite_coordinate_sets == 0 && shader.centroid_slots == 0)?
            .binding;
        let mut modulation = binding.variant.modulation?;
        if let Some(lookup) = modulation.lookup {
            let sampler = &binding.textures[lookup.sampler].as_ref()?.sampler;
            let is_planar = matches!(sampler.kind, TextureKind::D2 | TextureKind::Rectangle);
            (is_planar && sampler.depth.is_none() && sampler.wide_format().is_none()).then_some(())?;
        }
        // The color field is flat-shaded and two-sided as a whole, which only the primary color may be.
        let is_primary = modulation.uses_primary_color();
        for (channel, factor) in modulation.factors.iter_mut().enumerate() {
            match *factor {
                ModulationFactor::Varying(scalar) if is_primary && scalar != 4 * varying_slot::COLOR + channel => {
                    return None;
                }
                ModulationFactor::Varying(_) if !is_primary && flat_shading => return None,
                ModulationFactor::Uniform(word) => {
                    *factor = ModulationFactor::Constant(f32::from_bits(binding.words[word]))
                }
                _ => {}
            }
        }
        Some(modulation)
    }

    /// The fixed-function state that computes `modulation`.
    pub(super) fn replace_shader(&self, modulation: &Modulation) -> Self {
        let create_unit = |(lookup, shader): (ModulatedLookup, &FragmentShaderState)| {
            let create_function = |operand, uses_texel: bool| {
                let [texel, factor] = [CombineSource::Texture(0), CombineSource::Primary]
                    .map(|source| CombineArgument { source, operand });
                let (op, first) = if uses_texel { (CombineOp::Modulate, texel) } else { (CombineOp::Replace, factor) };
                CombineFunction { op, arguments: [first, factor, factor], shift: 0 }
            };
            let (rgb, alpha) = (
                create_function(CombineOperand::Color, true),
                create_function(CombineOperand::Alpha, lookup.uses_alpha),
            );
            Some(TextureUnit {
                combiner: Combiner { rgb, alpha, ..Combiner::REPLACE },
                ..shader.binding.textures[lookup.sampler].clone()?
            })
        };
        let textures = modulation.lookup.zip(self.shader.as_ref()).and_then(create_unit).into_iter().collect();
        Self { textures, shader: None, ..self.clone() }
    }
}

impl DerivedFragmentShader {
    /// Returns the length of the prefix of `fragments` that takes one shading path, and its fixed-function state if it
    /// needs no executor.
    #[inline(always)]
    pub(super) fn find_modulated_prefix(
        &self,
        run: &PrimitiveRun,
        fragments: &[FragmentBlock],
        primitives: &TilePrimitives,
    ) -> (usize, Option<&DerivedFragmentState>) {
        let (Some(fixed_function), [first, ..], [.., last]) = (&self.fixed_function, fragments, fragments) else {
            return (fragments.len(), None);
        };
        let is_in_range = |header: &PrimitiveHeader| {
            let colors = run.get_field(header.vertices, VertexLayout::COLOR);
            colors.iter().all(|color| (color.cmpge(Vec4::ZERO) & color.cmple(Vec4::ONE)).all())
        };
        let headers = &primitives.headers[first.primitive_index()..=last.primitive_index()];
        let is_modulated = is_in_range(&headers[0]);
        let end =
            first.primitive_index() + headers.iter().take_while(|header| is_in_range(header) == is_modulated).count();
        (fragments.partition_point(|fragment| fragment.primitive_index() < end), is_modulated.then_some(fixed_function))
    }
}
