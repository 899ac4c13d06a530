//! The compiled IR of one stage, with the caches of its specialized variants and their executables.

use super::execute::Executable;
use super::glsl::LinkedStage;
use super::interface::{LodSource, SamplerBinding, ShaderLookup};
use super::ir::{GatherTable, IrInstruction, Operation, ShaderIr, ValueId};
use super::modulation::Modulation;
use super::state::StateBinding;
use foldhash::HashMap;
use parking_lot::Mutex;
use std::sync::Arc;

/// The maximum number of specialized variants. Further values of the control uniforms use the generic variant.
const MAX_VARIANTS: usize = 32;

pub struct CompiledShader {
    /// The variant that is valid for all uniform values.
    pub generic: Arc<ShaderVariant>,
    /// The GL state that must be in uniform storage before a draw.
    pub state_bindings: Vec<StateBinding>,
    pub samplers: Vec<SamplerBinding>,
    specializer: Option<ShaderSpecializer>,
}

struct ShaderSpecializer {
    stage: LinkedStage,
    /// The integer and boolean uniforms that decide branches, loop bounds and indices.
    control_words: Vec<u32>,
    variants: Mutex<HashMap<Vec<u32>, Arc<ShaderVariant>>>,
}

impl CompiledShader {
    /// Retains only the `state_bindings` that `ir` reads.
    pub(super) fn new(ir: ShaderIr, mut state_bindings: Vec<StateBinding>, samplers: Vec<SamplerBinding>) -> Self {
        let mut is_read = vec![false; state_bindings.iter().map(|binding| binding.word + 4).max().unwrap_or(0)];
        let mut is_table_read = vec![false; ir.tables.len()];
        let mut mark = |word: u32| is_read.get_mut(word as usize).into_iter().for_each(|is_read| *is_read = true);
        for instruction in ir.iter_live() {
            match instruction {
                IrInstruction::Uniform(word) => mark(word),
                IrInstruction::Gather { table, .. } if !std::mem::replace(&mut is_table_read[table as usize], true) => {
                    if let GatherTable::Uniforms(words) = &ir.tables[table as usize] {
                        words.clone().for_each(&mut mark);
                    }
                }
                _ => {}
            }
        }
        state_bindings.retain(|binding| is_read[binding.word..][..binding.components.len()].contains(&true));
        Self { generic: Arc::new(ShaderVariant::new(ir)), state_bindings, samplers, specializer: None }
    }

    pub(super) fn specialize_uniforms(self, stage: LinkedStage, control_words: Vec<u32>) -> Self {
        let specializer = ShaderSpecializer { stage, control_words, variants: Mutex::default() };
        Self { specializer: Some(specializer).filter(|specializer| !specializer.control_words.is_empty()), ..self }
    }

    /// The variant for the uniform storage `words`.
    pub fn get_variant(&self, words: &[u32]) -> Arc<ShaderVariant> {
        let Some(ShaderSpecializer { stage, control_words, variants }) = &self.specializer else {
            return self.generic.clone();
        };
        let key: Vec<_> = control_words.iter().map(|&word| words[word as usize]).collect();
        let mut variants = variants.lock();
        if variants.len() == MAX_VARIANTS && !variants.contains_key(&key) {
            return self.generic.clone();
        }
        let variant = variants.entry(key).or_insert_with_key(|key| {
            let known_words = control_words.iter().copied().zip(key.iter().copied()).collect();
            stage.specialize(&known_words).map_or_else(|| self.generic.clone(), |ir| Arc::new(ShaderVariant::new(ir)))
        });
        variant.clone()
    }
}

pub struct ShaderVariant {
    pub ir: ShaderIr,
    /// A bitmask of the input slots that the variant reads.
    pub input_slots: u64,
    /// A bitmask of the samplers that the variant uses.
    pub used_samplers: u64,
    /// A bitmask of the samplers whose level of detail comes from the differences within a quad.
    pub implicit_lod_samplers: u64,
    pub takes_derivatives: bool,
    /// The modulation that a fragment shader computes, if any.
    pub modulation: Option<Modulation>,
    executables: Mutex<HashMap<Vec<ValueId>, Arc<Executable>>>,
}

impl ShaderVariant {
    fn new(ir: ShaderIr) -> Self {
        let (mut input_slots, mut used_samplers, mut implicit_lod_samplers, mut takes_derivatives) = (0, 0, 0, false);
        for instruction in ir.iter_live() {
            match instruction {
                IrInstruction::Input(scalar) => input_slots |= 1 << (scalar / 4),
                IrInstruction::Sample(lookup) => {
                    let ShaderLookup { sampler, lod_source, .. } = ir.lookups[lookup as usize];
                    used_samplers |= 1 << sampler;
                    implicit_lod_samplers |=
                        u64::from(matches!(lod_source, LodSource::Implicit | LodSource::Bias)) << sampler;
                }
                IrInstruction::Arithmetic(Operation::DerivativeX | Operation::DerivativeY, _) => {
                    takes_derivatives = true
                }
                _ => {}
            }
        }
        Self {
            modulation: Modulation::find(&ir),
            ir,
            input_slots,
            used_samplers,
            implicit_lod_samplers,
            takes_derivatives,
            executables: Mutex::default(),
        }
    }

    /// The values of an output slot. Components that the shader does not write are those of (0, 0, 0, 1).
    pub fn get_slot_values(&self, slot: usize) -> [ValueId; 4] {
        let defaults = [ValueId::ZERO, ValueId::ZERO, ValueId::ZERO, ValueId::ONE];
        std::array::from_fn(|component| self.ir.get_output(4 * slot + component).unwrap_or(defaults[component]))
    }

    /// Returns the executable that computes only `outputs`.
    pub fn get_executable(&self, outputs: &[ValueId]) -> Arc<Executable> {
        let mut executables = self.executables.lock();
        if let Some(executable) = executables.get(outputs) {
            return executable.clone();
        }
        let executable = Arc::new(Executable::compile(&self.ir, outputs));
        executables.insert(outputs.to_vec(), executable.clone());
        executable
    }
}
