//! Recognizes fragment shaders that only multiply a texel by a color, as those of toolkits and 2D games do. The
//! fixed-function stages can do that in 8-bit arithmetic.

use super::interface::{LodSource, result_slot, varying_slot};
use super::ir::{IrInstruction, Operation, ShaderIr, ValueId};

/// The factor that multiplies one channel of the texel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ModulationFactor {
    /// An input scalar.
    Varying(usize),
    /// A word of uniform storage.
    Uniform(usize),
    Constant(f32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ModulatedLookup {
    pub sampler: usize,
    /// The input scalars that are s and t.
    pub coordinates: [usize; 2],
    /// Whether the texel's alpha is used. If false, the output alpha is the alpha factor.
    pub uses_alpha: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Modulation {
    /// The texture lookup. If `None`, the output color is `factors`.
    pub lookup: Option<ModulatedLookup>,
    pub factors: [ModulationFactor; 4],
}

fn match_factor(ir: &ShaderIr, value: ValueId) -> Option<ModulationFactor> {
    match ir[value] {
        IrInstruction::Input(scalar)
            if scalar as usize / 4 == varying_slot::COLOR || scalar as usize / 4 >= varying_slot::TEX_COORD =>
        {
            Some(ModulationFactor::Varying(scalar as usize))
        }
        IrInstruction::Uniform(word) => Some(ModulationFactor::Uniform(word as usize)),
        IrInstruction::Constant(bits) => Some(ModulationFactor::Constant(f32::from_bits(bits))),
        _ => None,
    }
}

/// Splits `value` into the lookup that its `channel` comes from, if any, and a factor.
fn match_product(ir: &ShaderIr, value: ValueId, channel: u8) -> Option<(Option<ValueId>, ModulationFactor)> {
    let match_texel = |value: ValueId| match ir[value] {
        IrInstruction::Channel(sample, actual) if actual == channel => Some(sample),
        _ => None,
    };
    let match_pair = |texel, factor| Some((Some(match_texel(texel)?), match_factor(ir, factor)?));
    match ir[value] {
        IrInstruction::Arithmetic(Operation::Multiply, [a, b, _]) => match_pair(a, b).or_else(|| match_pair(b, a)),
        _ => match_pair(value, ValueId::ONE).or_else(|| Some((None, match_factor(ir, value)?))),
    }
}

fn match_lookup(ir: &ShaderIr, sample: ValueId, uses_alpha: bool) -> Option<ModulatedLookup> {
    let IrInstruction::Sample(index) = ir[sample] else { return None };
    let lookup = Some(&ir.lookups[index as usize]).filter(|lookup| lookup.lod_source == LodSource::Implicit)?;
    let match_coordinate = |axis: usize| match match_factor(ir, lookup.operands[axis])? {
        ModulationFactor::Varying(scalar) if scalar / 4 >= varying_slot::TEX_COORD => Some(scalar),
        _ => None,
    };
    Some(ModulatedLookup {
        sampler: lookup.sampler,
        coordinates: [match_coordinate(0)?, match_coordinate(1)?],
        uses_alpha,
    })
}

impl Modulation {
    pub fn uses_primary_color(&self) -> bool {
        self.factors
            .iter()
            .any(|factor| matches!(factor, ModulationFactor::Varying(scalar) if scalar / 4 == varying_slot::COLOR))
    }

    /// Returns the modulation that the fragment shader `ir` computes, if any.
    pub fn find(ir: &ShaderIr) -> Option<Self> {
        if ir.writes_slot(result_slot::DEPTH) || ir.writes_slot(result_slot::DISCARD) {
            return None;
        }
        let [red, green, blue, alpha] = [0, 1, 2, 3]
            .map(|channel| match_product(ir, ir.get_output(4 * result_slot::COLOR + usize::from(channel))?, channel));
        let products = [red?, green?, blue?, alpha?];
        let [sample, green, blue, alpha] = products.map(|(sample, _)| sample);
        if [green, blue] != [sample; 2] || alpha.is_some() && alpha != sample {
            return None;
        }
        let lookup = match sample {
            Some(sample) => Some(match_lookup(ir, sample, alpha.is_some())?),
            None => None,
        };
        Some(Self { lookup, factors: products.map(|(_, factor)| factor) })
    }
}
