//! Links the stages of a program: gives uniforms their storage, attributes their locations and varyings their scalars.

use super::builtin_variables::find_state_uniform;
use super::link::{GlobalLocation, LinkedStage, StageGlobal};
use super::lower::lower_stage;
use super::tree::{StorageClass, TranslationUnit};
use super::types::{BaseType, GlslType};
use super::{CompileResult, create_link_error};
use crate::shader::CompiledShader;
use crate::shader::interface::{SamplerBinding, ShaderStage, attribute_slot, varying_slot};
use crate::shader::limits::{MAX_TEXTURE_IMAGE_UNITS, MAX_UNIFORM_COMPONENTS, MAX_VARYING_FLOATS, MAX_VERTEX_ATTRIBS};
use crate::shader::state::StateBinding;
use std::collections::HashMap;
use std::sync::Arc;

/// Declared samplers in one stage, of which [`MAX_TEXTURE_IMAGE_UNITS`] may be used.
const MAX_DECLARED_SAMPLERS: usize = 64;

/// The type of a word of uniform storage. A boolean is the integer 0 or 1, and a sampler is the index of its unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum WordKind {
    Float,
    Int,
    Bool,
    Sampler,
}

/// A uniform of a basic type or an array type, as the API reports it.
pub struct ActiveUniform {
    /// The name, without a trailing `[0]`.
    pub name: String,
    pub element_type: GlslType,
    pub array_length: Option<usize>,
    pub word: usize,
}

pub struct ActiveAttribute {
    pub name: String,
    pub value_type: GlslType,
    /// `None` for a built-in uniform.
    pub location: Option<usize>,
}

#[derive(Default)]
pub struct LinkedProgram {
    /// The linked stages, indexed by [`ShaderStage`].
    pub stages: [Option<Arc<CompiledShader>>; 2],
    pub uniforms: Vec<ActiveUniform>,
    pub attributes: Vec<ActiveAttribute>,
    /// The uniform storage, with the values of the initializers.
    pub initial_words: Vec<u32>,
    /// A bit for each generic varying slot that has a `centroid` varying.
    pub centroid_slots: u64,
}

pub fn link_stages(
    units: &[Arc<TranslationUnit>],
    attribute_bindings: &HashMap<String, usize>,
    is_optimizing: bool,
) -> CompileResult<LinkedProgram> {
    let mut stages = [None, None];
    for (linked, stage) in stages.iter_mut().zip(ShaderStage::ALL) {
        let units: Vec<_> = units.iter().filter(|unit| unit.stage == stage).cloned().collect();
        *linked = if units.is_empty() { None } else { Some(LinkedStage::new(units)?) };
    }
    if let [Some(vertex), Some(fragment)] = &mut stages {
        merge_uniforms(vertex, fragment)?;
    }
    for global in stages.iter_mut().flatten().flat_map(|stage| &mut stage.globals) {
        locate_builtin(global);
    }
    let mut program = LinkedProgram::default();
    let [vertex, fragment] = &mut stages;
    program.centroid_slots = assign_varyings(vertex.as_mut(), fragment.as_mut())?;
    if let Some(vertex) = vertex {
        program.attributes = assign_attributes(vertex, attribute_bindings)?;
    }
    let mut storage = UniformAllocator::default();
    stages.iter_mut().flatten().try_for_each(|stage| storage.assign_uniforms(stage))?;
    let word_kinds: Arc<[_]> = storage.word_kinds.into();
    for (compiled, stage) in program.stages.iter_mut().zip(stages) {
        let Some(stage) = stage.map(|stage| LinkedStage { word_kinds: word_kinds.clone(), ..stage }) else { continue };
        let (ir, control_words) = lower_stage(&stage, &Default::default(), is_optimizing)?;
        let shader = CompiledShader::new(ir, storage.state_bindings.clone(), stage.samplers.clone());
        check_limit(&stage, "samplers", shader.generic.used_samplers.count_ones() as usize, MAX_TEXTURE_IMAGE_UNITS)?;
        *compiled = Some(Arc::new(shader.specialize_uniforms(stage, control_words)));
    }
    Ok(LinkedProgram { uniforms: storage.uniforms, initial_words: storage.words, ..program })
}

fn check_limit(stage: &LinkedStage, resource: &str, count: usize, limit: usize) -> CompileResult<()> {
    if count > limit {
        let name = stage.units[0].stage.name();
        return create_link_error(format_args!("the {name} shader uses {count} {resource}, and the limit is {limit}"));
    }
    Ok(())
}

fn is_reachable(global: &StageGlobal, storage: StorageClass) -> bool {
    global.variable.storage == storage && !matches!(global.location, GlobalLocation::Unused)
}

fn index_by_name(stage: &LinkedStage, storage: StorageClass) -> HashMap<String, usize> {
    let globals = stage.globals.iter().enumerate().filter(|(_, global)| global.variable.storage == storage);
    globals.map(|(index, global)| (global.variable.name.clone(), index)).collect()
}

fn merge_uniforms(vertex: &mut LinkedStage, fragment: &mut LinkedStage) -> CompileResult<()> {
    let vertex_uniforms = index_by_name(vertex, StorageClass::Uniform);
    for global in fragment.globals.iter_mut().filter(|global| global.variable.storage == StorageClass::Uniform) {
        if let Some(&index) = vertex_uniforms.get(&global.variable.name) {
            global.merge_declaration(&vertex.globals[index])?;
            vertex.globals[index].merge_declaration(global)?;
        }
    }
    Ok(())
}

/// Assigns the location of a built-in variable, and the final length of an implicitly sized array.
fn locate_builtin(global: &mut StageGlobal) {
    let variable = &mut global.variable;
    variable.value_type = variable.get_sized_type();
    match (variable.storage, &global.location) {
        (_, GlobalLocation::Unused) => {}
        (StorageClass::Input(slot), _) => {
            global.location = GlobalLocation::Input((4 * slot..).take(variable.value_type.scalar_count()).collect());
        }
        (StorageClass::Output(slot), _) if variable.is_written => global.location = GlobalLocation::Output(4 * slot),
        _ => {}
    }
}

/// Packs the varyings that the fragment shader reads. Returns the slots that need centroid sampling.
fn assign_varyings(mut vertex: Option<&mut LinkedStage>, fragment: Option<&mut LinkedStage>) -> CompileResult<u64> {
    let writes_position = |global: &StageGlobal| global.variable.name == "gl_Position" && global.variable.is_written;
    if vertex.as_ref().is_some_and(|vertex| !vertex.globals.iter().any(writes_position)) {
        return create_link_error("the vertex shader does not write `gl_Position`");
    }
    let Some(fragment) = fragment else { return Ok(0) };
    let outputs = vertex.as_ref().map(|vertex| index_by_name(vertex, StorageClass::Varying)).unwrap_or_default();
    let is_all_invariant = vertex.as_ref().is_some_and(|vertex| vertex.units.iter().any(|unit| unit.is_all_invariant));
    let (mut count, mut centroid_slots, has_vertex_stage) = (0, 0, vertex.is_some());
    let mut inputs: Vec<_> =
        fragment.globals.iter_mut().filter(|global| global.variable.storage == StorageClass::Varying).collect();
    inputs.sort_by_key(|input| input.variable.is_centroid);
    for input in inputs {
        let (name, is_read) = (&input.variable.name, is_reachable(input, StorageClass::Varying));
        let output = vertex.as_mut().zip(outputs.get(name)).map(|(vertex, &index)| &mut vertex.globals[index]);
        let read = &input.variable;
        match output.as_ref().map(|output| &output.variable) {
            Some(written) if written.value_type != read.value_type => {
                let (first, second) = (&written.value_type, &read.value_type);
                return create_link_error(format_args!(
                    "varying `{name}` is `{first}` in the vertex shader and `{second}` in the fragment shader"
                ));
            }
            Some(written)
                if written.is_centroid != read.is_centroid
                    || written.is_invariant != read.is_invariant && !is_all_invariant =>
            {
                return create_link_error(format_args!("varying `{name}` has different qualifiers in the two stages"));
            }
            Some(written) if written.is_written => {}
            _ if is_read && has_vertex_stage => {
                return create_link_error(format_args!(
                    "the fragment shader reads varying `{name}`, which the vertex shader does not write"
                ));
            }
            _ => {}
        }
        if let Some(output) = output.filter(|output| is_read && is_reachable(output, StorageClass::Varying)) {
            let (first, size) = (4 * varying_slot::GENERIC + count, read.value_type.scalar_count());
            count += size;
            if count > MAX_VARYING_FLOATS {
                return create_link_error(format_args!("the varyings have more than {MAX_VARYING_FLOATS} floats"));
            }
            (first..first + size).filter(|_| read.is_centroid).for_each(|scalar| centroid_slots |= 1 << (scalar / 4));
            output.location = GlobalLocation::Output(first);
            input.location = GlobalLocation::Input((first..first + size).collect());
        }
    }
    Ok(centroid_slots)
}

fn assign_attributes(
    stage: &mut LinkedStage,
    bindings: &HashMap<String, usize>,
) -> CompileResult<Vec<ActiveAttribute>> {
    let (mut attributes, mut unassigned, mut used_locations) = (Vec::new(), Vec::new(), 0u64);
    for global in stage.globals.iter_mut().filter(|global| !matches!(global.location, GlobalLocation::Unused)) {
        let (name, value_type) = (global.variable.name.clone(), global.variable.value_type.clone());
        match (global.variable.storage, value_type.as_numeric()) {
            // Generic attribute 0 is the vertex position.
            (StorageClass::Input(slot), _) => used_locations |= u64::from(slot == attribute_slot::POSITION),
            (StorageClass::Attribute, Some(numeric)) => unassigned.push((attributes.len(), numeric, global)),
            _ => continue,
        }
        attributes.push(ActiveAttribute { location: bindings.get(&name).copied(), name, value_type });
    }
    // Explicitly bound attributes are allocated first, then the others by descending width.
    unassigned
        .sort_by_key(|&(index, numeric, _)| (attributes[index].location.is_none(), std::cmp::Reverse(numeric.columns)));
    for (index, numeric, global) in unassigned {
        let (attribute, span) = (&mut attributes[index], (1 << numeric.columns) - 1);
        let location = attribute
            .location
            .or_else(|| (0..MAX_VERTEX_ATTRIBS).find(|location| used_locations & span << location == 0));
        let Some(location) = location.filter(|location| location + numeric.columns <= MAX_VERTEX_ATTRIBS) else {
            return create_link_error(format_args!(
                "attribute `{}` does not fit in the {MAX_VERTEX_ATTRIBS} locations",
                attribute.name
            ));
        };
        used_locations |= span << location;
        attribute.location = Some(location);
        let get_scalar = |index| 4 * (attribute_slot::GENERIC + location + index / numeric.rows) + index % numeric.rows;
        global.location = GlobalLocation::Input((0..numeric.scalar_count()).map(get_scalar).collect());
    }
    Ok(attributes)
}

#[derive(Default)]
struct UniformAllocator {
    words: Vec<u32>,
    word_kinds: Vec<WordKind>,
    uniforms: Vec<ActiveUniform>,
    state_bindings: Vec<StateBinding>,
    /// For each variable, its first storage word and its entries in `uniforms`.
    variables: HashMap<String, (usize, std::ops::Range<usize>)>,
}

impl UniformAllocator {
    fn assign_uniforms(&mut self, stage: &mut LinkedStage) -> CompileResult<()> {
        let is_uniform = |global: &StageGlobal| is_reachable(global, StorageClass::Uniform);
        let sizes = stage
            .globals
            .iter()
            .filter(|global| is_uniform(global))
            .map(|global| global.variable.value_type.scalar_count());
        check_limit(stage, "uniform components", sizes.fold(0, usize::saturating_add), MAX_UNIFORM_COMPONENTS)?;
        for global in stage.globals.iter_mut().filter(|global| is_uniform(global)) {
            let (first_word, entries) =
                self.variables.get(&global.variable.name).cloned().unwrap_or_else(|| self.add_variable(global));
            global.location = GlobalLocation::Uniform(first_word);
            for uniform in &self.uniforms[entries] {
                if let GlslType::Sampler(sampler_type) = uniform.element_type {
                    let words = (uniform.word as u32..).take(uniform.array_length.unwrap_or(1));
                    stage.samplers.extend(words.map(|word| SamplerBinding { word, sampler_type }));
                }
            }
        }
        check_limit(stage, "sampler uniforms", stage.samplers.len(), MAX_DECLARED_SAMPLERS)
    }

    fn add_variable(&mut self, global: &StageGlobal) -> (usize, std::ops::Range<usize>) {
        let (name, first_word, first_entry) = (&global.variable.name, self.word_kinds.len(), self.uniforms.len());
        self.add_entries(name.clone(), &global.variable.get_active_type());
        self.word_kinds.resize(first_word + global.variable.value_type.scalar_count(), WordKind::Float);
        self.words.resize(self.word_kinds.len(), 0);
        for (word, &bits) in (first_word..).zip(global.constant_value.as_deref().unwrap_or_default()) {
            self.words[word] = match self.word_kinds[word] {
                WordKind::Int => f32::from_bits(bits) as i32 as u32,
                WordKind::Bool => bits & 1,
                WordKind::Float | WordKind::Sampler => bits,
            };
        }
        let (mut word, active_end) = (first_word, first_word + global.variable.get_active_type().scalar_count());
        for (vector, components) in find_state_uniform(name).map(|uniform| uniform.parts).unwrap_or_default() {
            if word < active_end {
                self.state_bindings.push(StateBinding { word, vector, components: components.clone() });
            }
            word += components.len();
        }
        let assignment = (first_word, first_entry..self.uniforms.len());
        self.variables.insert(name.clone(), assignment.clone());
        assignment
    }

    fn add_entries(&mut self, name: String, value_type: &GlslType) {
        let kind = match (value_type, value_type.strip_array()) {
            (GlslType::Struct(structure), _) => {
                return structure
                    .fields
                    .iter()
                    .for_each(|(field, field_type, _)| self.add_entries(format!("{name}.{field}"), field_type));
            }
            (GlslType::Array(element, length), GlslType::Struct(_)) => {
                return (0..*length).for_each(|index| self.add_entries(format!("{name}[{index}]"), element));
            }
            (_, GlslType::Numeric(numeric)) => match numeric.scalar {
                BaseType::Float => WordKind::Float,
                BaseType::Int => WordKind::Int,
                BaseType::Bool => WordKind::Bool,
            },
            _ => WordKind::Sampler,
        };
        let array_length = if let GlslType::Array(_, length) = value_type { Some(*length) } else { None };
        let (element_type, word) = (value_type.strip_array().clone(), self.word_kinds.len());
        self.uniforms.push(ActiveUniform { name, element_type, array_length, word });
        self.word_kinds.resize(word + value_type.scalar_count(), kind);
    }
}
