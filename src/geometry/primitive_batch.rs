//! Assembled primitives with their vertex data, in memory that outlives the draw call.

use super::assemble::{MAX_BATCH_PRIMITIVES, PrimitiveAssembler, PrimitiveIndices};
use super::input::{ArrayBytes, AttributeSet, ElementFormat, SharedBytes, VertexArray, VertexArrays};
use crate::raster::CommandType;
use crate::sys::memory::OutOfMemory;
use std::ops::Range;
use std::sync::Arc;

const PADDING: usize = size_of::<glam::Vec4>();

/// The maximum index range of a batch with this many primitives. A wider range is compacted.
const fn get_max_vertex_count(primitives: usize) -> usize {
    4 * primitives + 16
}

/// Primitives of one type over a contiguous range of vertex indices: the unit of vertex processing.
#[derive(Clone)]
pub struct PrimitiveBatch {
    pub(super) kind: CommandType,
    pub(super) primitives: Range<usize>,
    /// The lowest vertex index that the primitives use.
    pub(super) first_vertex: u32,
    pub(super) vertex_count: u32,
    /// The attributes that have a stream, in attribute order from `first_stream` on.
    pub(super) attributes: AttributeSet,
    pub(super) first_stream: usize,
}

impl PrimitiveBatch {
    pub fn attributes(&self) -> AttributeSet {
        self.attributes
    }

    pub fn triangle_count(&self) -> usize {
        if self.kind == CommandType::Triangle { self.primitives.len() } else { 0 }
    }

    /// An estimate of the vertex processing cost.
    pub fn estimate_cost(&self) -> usize {
        self.primitives.len() + self.vertex_count as usize
    }
}

#[derive(Clone, Copy)]
pub(super) struct AttributeStream {
    /// An index into [`BatchStore::shared`], or `None` for the store's own bytes.
    buffer: Option<u32>,
    offset: usize,
    pub stride: usize,
    pub format: ElementFormat,
}

/// The indices and vertex data of many batches.
#[derive(Default)]
pub struct BatchStore {
    pub primitives: Vec<PrimitiveIndices>,
    pub(super) streams: Vec<AttributeStream>,
    bytes: Vec<u8>,
    shared: Vec<SharedBytes>,
    index_cache: VertexIndexCache,
}

impl BatchStore {
    /// Removes all batches, and keeps the allocations.
    pub fn reset(&mut self) {
        self.primitives.clear();
        self.streams.clear();
        self.bytes.clear();
        self.shared.clear();
    }

    /// Assembles the next batch of primitives and stores their vertices' `attributes`. Returns `None` after the last.
    #[inline]
    pub fn add_next_batch(
        &mut self,
        assembler: &mut PrimitiveAssembler,
        attributes: AttributeSet,
    ) -> Result<Option<PrimitiveBatch>, OutOfMemory> {
        let assembled = self.assemble_primitives(assembler)?;
        Ok(assembled.map(|(kind, start)| self.add_batch(kind, start, assembler.arrays(), attributes)))
    }

    /// Appends the indices of the next batch. Returns its primitive type and its start in `primitives`.
    #[inline]
    pub(super) fn assemble_primitives(
        &mut self,
        assembler: &mut PrimitiveAssembler,
    ) -> Result<Option<(CommandType, usize)>, OutOfMemory> {
        self.reserve_batch(assembler.arrays())?;
        let start = self.primitives.len();
        Ok(assembler.assemble_next_batch(&mut self.primitives).map(|kind| (kind, start)))
    }

    /// Reserves memory for the largest batch of `arrays`, so that adding it cannot fail.
    fn reserve_batch(&mut self, arrays: &VertexArrays) -> Result<(), OutOfMemory> {
        let max_primitive_count = arrays
            .ranges
            .iter()
            .try_fold(0, |sum, run| Some(sum + run.count as usize).filter(|&sum| sum < MAX_BATCH_PRIMITIVES));
        let max_primitive_count = max_primitive_count.unwrap_or(MAX_BATCH_PRIMITIVES);
        let vertex_size: usize = arrays.arrays.iter().map(|array| array.format.byte_size()).sum();
        self.primitives.try_reserve(max_primitive_count)?;
        Ok(self.bytes.try_reserve(get_max_vertex_count(max_primitive_count) * vertex_size + PADDING)?)
    }

    /// The bytes in use, excluding buffer objects.
    pub fn used_bytes(&self) -> usize {
        self.bytes.len() + size_of_val(&self.primitives[..]) + size_of_val(&self.streams[..])
    }

    /// The bytes allocated, which are kept for reuse.
    pub fn allocated_bytes(&self) -> usize {
        self.bytes.capacity() + self.primitives.capacity() * size_of::<PrimitiveIndices>()
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.primitives.shrink_to_fit();
        self.bytes.shrink_to_fit();
        self.index_cache = VertexIndexCache::default();
    }

    /// Creates a batch from the primitives from index `start` on, with the `attributes` of `arrays`.
    pub(super) fn add_batch(
        &mut self,
        kind: CommandType,
        start: usize,
        arrays: &VertexArrays,
        attributes: AttributeSet,
    ) -> PrimitiveBatch {
        let primitives = &self.primitives[start..];
        let (lowest, highest) = fearless_simd::dispatch!(crate::simd::level(), _ => find_index_range(primitives));
        if (highest - lowest) as usize >= get_max_vertex_count(primitives.len()) {
            return self.add_compacted_batch(kind, start, arrays, attributes);
        }
        let batch = self.start_batch(kind, start, arrays, attributes);
        let (first, count) = (lowest.wrapping_sub(arrays.first_vertex) as usize, (highest - lowest) as usize + 1);
        for array in iter_arrays(arrays, batch.attributes) {
            let (start, size) = (first.saturating_mul(array.stride), array.format.byte_size());
            match array.bytes {
                ArrayBytes::Shared(bytes, offset) => self.add_shared_stream(array, bytes, offset.saturating_add(start)),
                ArrayBytes::Borrowed(bytes) => match bytes.get(start..).and_then(|rest| rest.get(..count * size)) {
                    Some(packed) if array.stride == size => {
                        self.start_owned_stream(array);
                        self.bytes.extend_from_slice(packed);
                    }
                    _ => self.copy_stream(array, first..first + count),
                },
            }
        }
        self.append_padding();
        PrimitiveBatch { first_vertex: lowest, vertex_count: count as u32, ..batch }
    }

    /// Like [`Self::add_batch`], but copies only the vertices that are used, and rewrites the indices.
    pub(super) fn add_compacted_batch(
        &mut self,
        kind: CommandType,
        start: usize,
        arrays: &VertexArrays,
        attributes: AttributeSet,
    ) -> PrimitiveBatch {
        let batch = self.start_batch(kind, start, arrays, attributes);
        let mut index_cache = std::mem::take(&mut self.index_cache);
        let indices = index_cache.compact_indices(&mut self.primitives[start..]);
        for array in iter_arrays(arrays, batch.attributes) {
            self.copy_stream(array, indices.iter().map(|index| index.wrapping_sub(arrays.first_vertex) as usize));
        }
        self.append_padding();
        let vertex_count = indices.len() as u32;
        self.index_cache = index_cache;
        PrimitiveBatch { vertex_count, ..batch }
    }

    fn start_batch(
        &self,
        kind: CommandType,
        start: usize,
        arrays: &VertexArrays,
        attributes: AttributeSet,
    ) -> PrimitiveBatch {
        let present = arrays.arrays.iter().fold(AttributeSet::EMPTY, |set, array| set.with_attribute(array.attribute));
        PrimitiveBatch {
            kind,
            primitives: start..self.primitives.len(),
            first_vertex: 0,
            vertex_count: 0,
            attributes: present.difference(AttributeSet::ALL.difference(attributes)),
            first_stream: self.streams.len(),
        }
    }

    fn add_shared_stream(&mut self, array: &VertexArray, bytes: &SharedBytes, offset: usize) {
        if !self.shared.last().is_some_and(|last| Arc::ptr_eq(last, bytes)) {
            self.shared.push(bytes.clone());
        }
        let buffer = Some(self.shared.len() as u32 - 1);
        self.streams.push(AttributeStream { buffer, offset, stride: array.stride, format: array.format });
    }

    fn start_owned_stream(&mut self, array: &VertexArray) {
        self.streams.push(AttributeStream {
            buffer: None,
            offset: self.bytes.len(),
            stride: array.format.byte_size(),
            format: array.format,
        });
    }

    fn copy_stream(&mut self, array: &VertexArray, vertices: impl ExactSizeIterator<Item = usize>) {
        self.start_owned_stream(array);
        let (start, size) = (self.bytes.len(), array.format.byte_size());
        self.bytes.resize(start + vertices.len() * size, 0);
        let out = &mut self.bytes[start..];
        // With a constant size, each copy is one or two moves instead of a `memcpy` call.
        match size {
            4 => copy_elements(out, array, 4, vertices),
            8 => copy_elements(out, array, 8, vertices),
            12 => copy_elements(out, array, 12, vertices),
            16 => copy_elements(out, array, 16, vertices),
            _ => copy_elements(out, array, size, vertices),
        }
    }

    /// Appends padding, so that the last element can be loaded as a whole vector.
    fn append_padding(&mut self) {
        self.bytes.extend_from_slice(&[0; PADDING]);
    }

    #[inline(always)]
    pub(super) fn get_stream_bytes(&self, stream: &AttributeStream) -> &[u8] {
        let buffer = stream.buffer.map_or(&self.bytes, |index| &self.shared[index as usize]);
        buffer.get(stream.offset..).unwrap_or_default()
    }
}

fn iter_arrays<'a>(arrays: &'a VertexArrays, attributes: AttributeSet) -> impl Iterator<Item = &'a VertexArray<'a>> {
    attributes.filter_map(|attribute| arrays.arrays.iter().find(|array| array.attribute == attribute))
}

#[inline(always)]
fn copy_elements(out: &mut [u8], array: &VertexArray, size: usize, vertices: impl Iterator<Item = usize>) {
    let bytes = array.bytes.as_slice();
    for (out, vertex) in out.chunks_exact_mut(size).zip(vertices) {
        if let Some(primitive) = bytes.get(vertex.saturating_mul(array.stride)..).and_then(|rest| rest.get(..size)) {
            out.copy_from_slice(primitive);
        }
    }
}

#[inline(always)]
fn find_index_range(primitives: &[PrimitiveIndices]) -> (u32, u32) {
    let (mut lowest, mut highest) = ([u32::MAX; 4], [0; 4]);
    for primitive in primitives {
        for i in 0..4 {
            (lowest[i], highest[i]) = (lowest[i].min(primitive[i]), highest[i].max(primitive[i]));
        }
    }
    (lowest[0].min(lowest[1]).min(lowest[2]), highest[0].max(highest[1]).max(highest[2]))
}

/// Maps the used vertex indices to consecutive ones. It is a direct-mapped cache, so a collision duplicates a vertex.
#[derive(Default)]
struct VertexIndexCache {
    /// The original index of each compacted index.
    original_indices: Vec<u32>,
    /// The candidate compacted index, by the low bits of an original index.
    slots: Vec<u16>,
}

impl VertexIndexCache {
    const SLOT_COUNT: usize = 4096;

    fn compact_indices(&mut self, primitives: &mut [PrimitiveIndices]) -> &[u32] {
        self.original_indices.clear();
        self.slots.resize(Self::SLOT_COUNT, 0);
        for index in primitives.iter_mut().flat_map(|primitive| &mut primitive[..3]) {
            let slot = &mut self.slots[*index as usize % Self::SLOT_COUNT];
            if self.original_indices.get(usize::from(*slot)) != Some(index) {
                *slot = self.original_indices.len() as u16;
                self.original_indices.push(*index);
            }
            *index = (*slot).into();
        }
        &self.original_indices
    }
}
