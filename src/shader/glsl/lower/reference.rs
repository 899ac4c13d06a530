//! Readable and writable references to variables and their components. An out-of-range index is clamped.

use super::{CompileResult, Lowerer, VariableLocation};
use crate::shader::glsl::layout::WordKind;
use crate::shader::glsl::tree::{ConstantValue, ExpressionId, ExpressionKind, VariableId};
use crate::shader::ir::{GatherTable, Operation, ValueId};
use arrayvec::ArrayVec;

enum ReferenceStorage {
    Cells,
    Memory,
    Uniforms,
    Constants(ConstantValue),
    /// The result of an expression that is not a variable.
    Values(Vec<ValueId>),
}

/// An index that is not constant.
struct DynamicIndex {
    /// The index, clamped to `0..count`.
    value: ValueId,
    stride: usize,
    count: usize,
}

pub struct VariableReference {
    storage: ReferenceStorage,
    /// The storage position of the first scalar when all `indices` are 0.
    start: usize,
    size: usize,
    indices: Vec<DynamicIndex>,
    /// The scalar offsets from `start`, if they are not consecutive.
    swizzle: Option<ArrayVec<usize, 4>>,
    /// The dynamic index into `swizzle`, if one follows the swizzle.
    swizzle_index: Option<ValueId>,
}

impl VariableReference {
    fn new(storage: ReferenceStorage, start: usize, size: usize) -> Self {
        Self { storage, start, size, indices: Vec::new(), swizzle: None, swizzle_index: None }
    }

    pub(super) fn from_location(location: VariableLocation, size: usize) -> Self {
        match location {
            VariableLocation::Cells(start) => Self::new(ReferenceStorage::Cells, start, size),
            VariableLocation::Memory(start) => Self::new(ReferenceStorage::Memory, start, size),
            VariableLocation::Uniforms(start) => Self::new(ReferenceStorage::Uniforms, start, size),
        }
    }

    fn get_offsets(&self) -> Vec<usize> {
        self.swizzle.as_ref().map_or_else(|| (0..self.size).collect(), |swizzle| swizzle.to_vec())
    }
}

impl Lowerer<'_> {
    fn refer_to_variable(&self, id: VariableId) -> VariableReference {
        let (location, variable) = match self.stage.global_indices[self.unit_index][id] {
            Some(global) => (self.global_locations[global], &self.stage.globals[global].variable),
            None => (self.local_locations[&(self.unit_index, id)], &self.unit.variables[id]),
        };
        VariableReference::from_location(location, variable.get_sized_type().scalar_count())
    }

    pub(super) fn lower_reference(&mut self, id: ExpressionId) -> CompileResult<VariableReference> {
        let expression = &self.unit.expressions[id];
        let size = expression.value_type.scalar_count();
        let mut lower_base = |base| self.lower_nested(|lowerer| lowerer.lower_reference(base));
        Ok(match &expression.kind {
            ExpressionKind::Variable(variable) => self.refer_to_variable(*variable),
            ExpressionKind::Constant(value) => {
                VariableReference::new(ReferenceStorage::Constants(value.clone()), 0, size)
            }
            ExpressionKind::Field { base, offset } => {
                let base = lower_base(*base)?;
                VariableReference { start: base.start + offset, size, ..base }
            }
            ExpressionKind::Swizzle { base, components } => {
                let base = lower_base(*base)?;
                let offsets = base.get_offsets();
                VariableReference {
                    swizzle: Some(components.iter().map(|&index| offsets[index]).collect()),
                    size,
                    ..base
                }
            }
            ExpressionKind::Index { base, index } => {
                let (base, index) = (lower_base(*base)?, self.lower_expression(*index)?[0]);
                self.apply_index(base, index, size)
            }
            _ => VariableReference::new(ReferenceStorage::Values(self.lower_expression(id)?), 0, size),
        })
    }

    fn apply_index(&mut self, mut base: VariableReference, index: ValueId, stride: usize) -> VariableReference {
        let count = base.size / stride;
        base.size = stride;
        if let Some(constant) = self.builder.get_constant(index) {
            let position = (constant as usize).min(count - 1);
            base.start += base.swizzle.take().map_or(position * stride, |swizzle| swizzle[position]);
            return base;
        }
        let last = self.builder.emit_constant((count - 1) as f32);
        let value = self.builder.emit_clamp(index, ValueId::ZERO, last);
        if !matches!(base.storage, ReferenceStorage::Uniforms | ReferenceStorage::Constants(_)) {
            self.record_control_uniforms(value);
        }
        match base.swizzle {
            Some(_) => base.swizzle_index = Some(value),
            None => base.indices.push(DynamicIndex { value, stride, count }),
        }
        base
    }

    /// Each position that `reference` may start at, with the mask of the lanes in which it does.
    fn list_candidates(&mut self, reference: &VariableReference) -> CompileResult<Vec<(usize, ValueId)>> {
        let mut candidates = vec![(reference.start, ValueId::TRUE)];
        for &DynamicIndex { value, stride, count } in &reference.indices {
            self.add_work(candidates.len() * count * reference.size)?;
            let pairs =
                candidates.into_iter().flat_map(|candidate| (0..count).map(move |position| (candidate, position)));
            let narrow = |((start, mask), position): ((usize, ValueId), usize)| {
                let is_match = self.builder.emit_with_constant(Operation::Equal, value, position as f32);
                (start + position * stride, self.builder.emit(Operation::And, [is_match, mask]))
            };
            candidates = pairs.map(narrow).collect();
        }
        Ok(candidates)
    }

    /// Converts a word of uniform storage to the IR's representation.
    fn convert_word(&mut self, word: usize, value: ValueId) -> ValueId {
        match self.stage.word_kinds[word] {
            WordKind::Float => value,
            WordKind::Int => self.builder.emit(Operation::FromInteger, [value]),
            WordKind::Bool => {
                let number = self.builder.emit(Operation::FromInteger, [value]);
                self.builder.emit_is_nonzero(number)
            }
            // A sampler's value is its word.
            WordKind::Sampler => self.builder.emit_constant(word as f32),
        }
    }

    fn read_scalar(&mut self, storage: &ReferenceStorage, position: usize) -> ValueId {
        match storage {
            ReferenceStorage::Cells => self.cells[position],
            ReferenceStorage::Memory => self.builder.emit_load(position, ValueId::ZERO),
            ReferenceStorage::Values(values) => values[position],
            ReferenceStorage::Constants(constants) => self.builder.emit_bits(constants[position]),
            ReferenceStorage::Uniforms => {
                let value = match self.known_words.get(&(position as u32)) {
                    Some(&bits) => self.builder.emit_bits(bits),
                    None => self.builder.emit_uniform(position),
                };
                self.convert_word(position, value)
            }
        }
    }

    /// Emits the offset of `reference` from its start that the dynamic indices select.
    fn emit_dynamic_offset(&mut self, reference: &VariableReference) -> ValueId {
        let indices: Vec<_> = reference.indices.iter().map(|index| index.value).collect();
        let strides: Vec<_> =
            reference.indices.iter().map(|index| self.builder.emit_constant(index.stride as f32)).collect();
        self.builder.emit_dot(&indices, &strides)
    }

    /// Reads a reference with dynamic indices from a table or from memory, if its storage allows that.
    fn gather_reference(
        &mut self,
        reference: &VariableReference,
        offsets: &[usize],
    ) -> CompileResult<Option<Vec<ValueId>>> {
        let span: usize = reference.indices.iter().map(|index| index.stride * (index.count - 1)).sum();
        let range = reference.start..reference.start + span + offsets.iter().max().map_or(0, |last| last + 1);
        let is_sampler = |offset| self.stage.word_kinds[range.start + offset] == WordKind::Sampler;
        let table = match &reference.storage {
            _ if reference.indices.is_empty() => return Ok(None),
            ReferenceStorage::Memory => {
                let index = self.emit_dynamic_offset(reference);
                return Ok(Some(
                    offsets.iter().map(|offset| self.builder.emit_load(range.start + offset, index)).collect(),
                ));
            }
            ReferenceStorage::Uniforms if !offsets.iter().any(is_sampler) => {
                GatherTable::Uniforms(range.start as u32..range.end as u32)
            }
            ReferenceStorage::Constants(constants) => GatherTable::Constants(constants[range.clone()].to_vec()),
            _ => return Ok(None),
        };
        self.add_work(range.len() / 16)?;
        let (is_uniform, table) = (matches!(table, GatherTable::Uniforms(_)), self.builder.add_table(table));
        let index = self.emit_dynamic_offset(reference);
        let gather = |&offset: &usize| {
            let value = self.builder.emit_gather(table, offset, index);
            if is_uniform { self.convert_word(range.start + offset, value) } else { value }
        };
        Ok(Some(offsets.iter().map(gather).collect()))
    }

    pub(super) fn read_reference(&mut self, reference: &VariableReference) -> CompileResult<Vec<ValueId>> {
        let offsets = reference.get_offsets();
        self.add_work(offsets.len())?;
        let mut values = self.gather_reference(reference, &offsets)?.unwrap_or_default();
        if values.is_empty() {
            values.extend(offsets.iter().map(|offset| self.read_scalar(&reference.storage, reference.start + offset)));
            for (start, mask) in self.list_candidates(reference)?.into_iter().skip(1) {
                for (value, offset) in values.iter_mut().zip(&offsets) {
                    let candidate = self.read_scalar(&reference.storage, start + offset);
                    *value = self.builder.emit(Operation::Select, [mask, candidate, *value]);
                }
            }
        }
        let Some(index) = reference.swizzle_index else { return Ok(values) };
        let size = values.len();
        let component = self.apply_index(VariableReference::new(ReferenceStorage::Values(values), 0, size), index, 1);
        self.read_reference(&component)
    }

    /// Writes to `reference`. The parser guarantees that it refers to cells or to memory.
    pub(super) fn write_reference(&mut self, reference: &VariableReference, values: &[ValueId]) -> CompileResult<()> {
        let offsets = reference.get_offsets();
        self.add_work(offsets.len())?;
        let memory_index =
            matches!(reference.storage, ReferenceStorage::Memory).then(|| self.emit_dynamic_offset(reference));
        let candidates = if memory_index.is_some() {
            vec![(reference.start, self.path_mask)]
        } else {
            self.list_candidates(reference)?
        };
        for (start, mask) in candidates {
            for (position, (offset, &value)) in offsets.iter().zip(values.iter().cycle()).enumerate() {
                let mut mask = mask;
                if let Some(index) = reference.swizzle_index {
                    let is_match = self.builder.emit_with_constant(Operation::Equal, index, position as f32);
                    mask = self.builder.emit(Operation::And, [is_match, mask]);
                }
                if let Some(index) = memory_index {
                    self.builder.emit_store(start + offset, index, value, mask);
                    continue;
                }
                let previous = self.cells[start + offset];
                let value = if mask == ValueId::TRUE {
                    value
                } else {
                    self.builder.emit(Operation::Select, [mask, value, previous])
                };
                self.set_cell(start + offset, value);
                self.is_cell_written.get_mut(start + offset).into_iter().for_each(|is_written| *is_written = true);
            }
        }
        Ok(())
    }
}
