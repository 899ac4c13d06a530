//! Drawing from vertex arrays (section 2.8).
//!
//! The renderer borrows client arrays, for only the vertex range that the draw refers to. It shares buffer objects.

use super::{ARRAY_COUNT, ClientArray};
use crate::context::Context;
use crate::context::client_memory::{ClientMemory, ClientRange, Unaligned};
use crate::context::enums::*;
use crate::context::error::{GlError, GlResult, ensure_non_negative, gl_error};
use crate::geometry::input::{
    ArrayBytes, Attribute, AttributeSet, DrawRange, ElementFormat, IndexArray, ScalarType, SharedBytes, Topology,
    VertexArray, VertexArrays, VertexSource,
};
use crate::image::try_with_capacity;
use arrayvec::ArrayVec;
use glam::Vec4;

/// An indexed draw is sparse, and its vertices are gathered one by one, if its vertex range is at least
/// `MAX_RANGE_PER_INDEX` times its index count and at least `MIN_SPARSE_RANGE`.
const MAX_RANGE_PER_INDEX: u64 = 16;
const MIN_SPARSE_RANGE: u64 = 1 << 16;

/// An enabled array, with a reference to its buffer object's contents for the duration of a draw.
struct ArraySource {
    attribute: Attribute,
    format: ElementFormat,
    stride: usize,
    address: usize,
    buffer: Option<SharedBytes>,
    is_borrowed: bool,
}

type ArraySources = ArrayVec<ArraySource, ARRAY_COUNT>;

/// The vertices that a draw refers to.
#[derive(Clone, Copy)]
enum DrawElements {
    Consecutive { first: u32 },
    Indexed { scalar: ScalarType, address: usize },
}

impl ClientArray {
    /// The distance between elements in bytes, with a stride of 0 replaced by the element size.
    #[inline]
    fn effective_stride(&self) -> usize {
        if self.stride == 0 { self.format.byte_size() } else { self.stride }
    }

    #[inline]
    fn has_data(&self) -> bool {
        self.buffer.is_some() || self.address != 0
    }

    #[inline(always)]
    fn read_element(&self, index: u32, memory: &impl ClientMemory) -> GlResult<Vec4> {
        let start = self.address.saturating_add((index as usize).saturating_mul(self.effective_stride()));
        match &self.buffer {
            Some(buffer) => {
                buffer.read_contents(|bytes| self.format.decode_element(bytes.get(start..).unwrap_or_default()))
            }
            None => {
                let range = ClientRange::from_strided_array(
                    self.address,
                    self.format.byte_size(),
                    self.effective_stride(),
                    index as usize,
                    1,
                )?;
                Ok(self.format.decode_element(memory.read(range)?))
            }
        }
    }
}

impl ArraySource {
    #[inline]
    fn new(attribute: Attribute, array: &ClientArray) -> GlResult<Self> {
        let (buffer, is_borrowed) =
            array.buffer.as_ref().map(|buffer| buffer.share_contents_for_draw()).transpose()?.unzip();
        let ClientArray { format, address, .. } = *array;
        Ok(Self {
            attribute,
            format,
            stride: array.effective_stride(),
            address,
            buffer,
            is_borrowed: is_borrowed == Some(true),
        })
    }

    /// Borrows `count` elements, starting at index `first`. `count` is at least 1.
    #[inline]
    fn borrow_range<'a>(&'a self, first: u32, count: u32, memory: &'a impl ClientMemory) -> GlResult<VertexArray<'a>> {
        let Self { attribute, format, stride, .. } = *self;
        let (first, count) = (first as usize, count as usize);
        let start = self.address.saturating_add(first.saturating_mul(stride));
        let bytes = match &self.buffer {
            Some(buffer) if self.is_borrowed => ArrayBytes::Borrowed(buffer.get(start..).unwrap_or_default()),
            Some(buffer) => ArrayBytes::Shared(buffer, start.min(buffer.len())),
            None => ArrayBytes::Borrowed(memory.read(ClientRange::from_strided_array(
                self.address,
                format.byte_size(),
                stride,
                first,
                count,
            )?)?),
        };
        Ok(VertexArray { attribute, format, bytes, stride })
    }

    /// The number of elements that start within the buffer object. Unbounded for a client array.
    fn element_capacity(&self) -> usize {
        let buffer = self.buffer.as_ref();
        buffer.map_or(usize::MAX, |buffer| buffer.len().saturating_sub(self.address).div_ceil(self.stride))
    }

    /// Copies the elements that `indices` refer to into a new, tightly packed buffer.
    fn gather_elements(&mut self, indices: IndexArray, count: usize, memory: &impl ClientMemory) -> GlResult {
        let size = self.format.byte_size();
        let mut packed = try_with_capacity(count * size)?;
        for element_index in 0..count {
            packed.extend_from_slice(self.borrow_range(indices.get(element_index), 1, memory)?.get_element(0));
        }
        (self.buffer, self.address, self.stride) = (Some(packed.into()), 0, size);
        Ok(())
    }
}

fn parse_index_type(scalar: GLenum) -> GlResult<ScalarType> {
    let is_unsigned = |scalar: &ScalarType| matches!(scalar, ScalarType::U8 | ScalarType::U16 | ScalarType::U32);
    ScalarType::try_from_gl(scalar)
        .filter(is_unsigned)
        .ok_or_else(|| GlError::invalid_enum("type", scalar, "an unsigned integer type"))
}

impl Context {
    pub fn draw_arrays(&mut self, mode: GLenum, first: GLint, count: GLsizei, memory: impl ClientMemory) -> GlResult {
        self.multi_draw_arrays(mode, Ok(&[Unaligned(first)]), Ok(&[Unaligned(count)]), memory)
    }

    pub fn draw_elements(
        &mut self,
        mode: GLenum,
        count: GLsizei,
        scalar: GLenum,
        address: usize,
        memory: impl ClientMemory,
    ) -> GlResult {
        self.multi_draw_elements(mode, Ok(&[Unaligned(count)]), scalar, Ok(&[Unaligned(address)]), memory)
    }

    /// Applications often pass a wrong range, so it is only checked for `start <= end`.
    pub fn draw_range_elements(
        &mut self,
        mode: GLenum,
        [start, end]: [GLuint; 2],
        count: GLsizei,
        scalar: GLenum,
        address: usize,
        memory: impl ClientMemory,
    ) -> GlResult {
        if end < start {
            return self.raise_or_compile_error(gl_error!(InvalidValue, "end={end} is less than start={start}"));
        }
        self.draw_elements(mode, count, scalar, address, memory)
    }

    pub fn multi_draw_arrays(
        &mut self,
        mode: GLenum,
        firsts: GlResult<&[Unaligned<GLint>]>,
        counts: GlResult<&[Unaligned<GLsizei>]>,
        memory: impl ClientMemory,
    ) -> GlResult {
        let elements = firsts.and_then(|firsts| {
            firsts.iter().try_for_each(|first| ensure_non_negative("first", first.0).map(drop))?;
            Ok(firsts.iter().map(|&Unaligned(first)| DrawElements::Consecutive { first: first as u32 }))
        });
        self.draw_all_ranges(mode, elements, counts, &memory)
    }

    pub fn multi_draw_elements(
        &mut self,
        mode: GLenum,
        counts: GlResult<&[Unaligned<GLsizei>]>,
        scalar: GLenum,
        addresses: GlResult<&[Unaligned<usize>]>,
        memory: impl ClientMemory,
    ) -> GlResult {
        let elements = parse_index_type(scalar).and_then(|scalar| {
            Ok(addresses?.iter().map(move |&Unaligned(address)| DrawElements::Indexed { scalar, address }))
        });
        self.draw_all_ranges(mode, elements, counts, &memory)
    }

    /// Validates all draws, then executes or compiles each.
    fn draw_all_ranges(
        &mut self,
        mode: GLenum,
        elements: GlResult<impl Iterator<Item = DrawElements>>,
        counts: GlResult<&[Unaligned<GLsizei>]>,
        memory: &impl ClientMemory,
    ) -> GlResult {
        let checked = Topology::from_gl(mode).and_then(|topology| {
            let counts = counts?;
            counts.iter().try_for_each(|count| ensure_non_negative("count", count.0).map(drop))?;
            Ok((topology, elements?.zip(counts)))
        });
        match checked {
            Ok((topology, mut draws)) => draws.try_for_each(|(elements, &Unaligned(count))| {
                self.draw_range(topology, elements, count as u32, memory)
            }),
            Err(error) => self.raise_or_compile_error(error),
        }
    }

    fn draw_range(
        &mut self,
        topology: Topology,
        elements: DrawElements,
        count: u32,
        memory: &impl ClientMemory,
    ) -> GlResult {
        let mut attributes = self.client.arrays.get_supplied_attributes();
        if !self.is_compiling() {
            self.execute_after_flush(Self::prepare_to_draw)?;
            // Applications leave unused arrays enabled with dangling pointers, so those must not be read.
            attributes = attributes.difference(attributes.difference(self.snapshot.inputs()));
        }
        let mut sources = ArraySources::new();
        self.collect_sources(attributes, &mut sources)?;
        let positions = sources.first().filter(|source| source.attribute == Attribute::POSITION);
        // A vertex shader may take its position from any attribute.
        if positions.is_none() && (self.is_compiling() || !self.has_vertex_shader()) {
            return self.validate_empty_draw();
        }
        let (scalar, address) = match elements {
            DrawElements::Indexed { scalar, address } => (scalar, address),
            DrawElements::Consecutive { first } => {
                let count = positions
                    .or(sources.first())
                    .map_or(usize::MAX, ArraySource::element_capacity)
                    .saturating_sub(first as usize)
                    .min(count as usize) as u32;
                return self.draw_sources(&sources, (first, count), None, DrawRange { topology, first, count }, memory);
            }
        };
        let buffer = self.client.vertex_buffers.elements.as_ref().map(|buffer| buffer.share_contents()).transpose()?;
        let bytes = match &buffer {
            Some(buffer) => ArrayBytes::Shared(buffer, address),
            None => ArrayBytes::Borrowed(memory.read(ClientRange::from_array(
                address,
                scalar.byte_size(),
                count as usize,
            )?)?),
        };
        let count = (bytes.as_slice().len() / scalar.byte_size()).min(count as usize);
        let (indices, range) = (IndexArray { scalar, bytes }, DrawRange { topology, first: 0, count: count as u32 });
        match indices.find_range(count) {
            None => self.validate_empty_draw(),
            Some((min_index, max_index))
                if max_index < u32::MAX
                    && u64::from(max_index - min_index) < MIN_SPARSE_RANGE.max(MAX_RANGE_PER_INDEX * count as u64) =>
            {
                self.draw_sources(&sources, (min_index, max_index - min_index + 1), Some(indices), range, memory)
            }
            Some(_) => {
                sources.iter_mut().try_for_each(|source| source.gather_elements(indices, count, memory))?;
                self.draw_sources(&sources, (0, range.count), None, range, memory)
            }
        }
    }

    /// An empty draw is still an error between `glBegin` and `glEnd`, also in a display list.
    fn validate_empty_draw(&mut self) -> GlResult {
        self.compile_or_execute(|_| Ok(()))
    }

    /// Appends to `sources` the arrays of `attributes` that have a buffer or a non-null pointer.
    #[inline]
    fn collect_sources(&self, attributes: AttributeSet, sources: &mut ArraySources) -> GlResult {
        for attribute in attributes {
            let array = self.client.arrays.get_supplying_array(attribute);
            if array.has_data() {
                sources.push(ArraySource::new(attribute, array)?);
            }
        }
        Ok(())
    }

    fn draw_sources(
        &mut self,
        sources: &[ArraySource],
        (first_vertex, vertex_count): (u32, u32),
        indices: Option<IndexArray>,
        range: DrawRange,
        memory: &impl ClientMemory,
    ) -> GlResult {
        if range.count == 0 {
            return self.validate_empty_draw();
        }
        let mut arrays = ArrayVec::<_, ARRAY_COUNT>::new();
        for source in sources {
            arrays.push(source.borrow_range(first_vertex, vertex_count, memory)?);
        }
        let arrays = VertexArrays { arrays: &arrays, first_vertex, vertex_count, indices, ranges: &[range] };
        if self.is_compiling() {
            return self.compile_draw(arrays);
        }
        self.draw_vertices(VertexSource::Arrays(arrays));
        Ok(())
    }

    pub fn emit_array_element(&mut self, index: GLint, memory: impl ClientMemory) -> GlResult {
        let index = match ensure_non_negative("i", index) {
            Ok(index) => index as u32,
            Err(error) => return self.raise_or_compile_error(error),
        };
        let mut values = ArrayVec::<_, ARRAY_COUNT>::new();
        for attribute in self.client.arrays.get_supplied_attributes() {
            let array = self.client.arrays.get_supplying_array(attribute);
            if array.has_data() {
                values.push((attribute, array.read_element(index, &memory)?));
            }
        }
        // The position is last because it emits the vertex.
        for &(attribute, value) in values.iter().rev() {
            if attribute == Attribute::POSITION {
                self.emit_vertex(value)
            } else {
                self.set_attribute(attribute, value)
            }?;
        }
        Ok(())
    }
}
