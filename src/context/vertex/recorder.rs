//! Collects the vertices of `glBegin` and `glEnd` into arrays, for immediate mode and for display lists alike.
//!
//! Most attributes are constant within a batch, and have no per-vertex cost. An attribute gets a column only when a
//! vertex has a different value from the preceding vertices.

use crate::context::error::{GlResult, ensure, gl_error};
use crate::context::material::MATERIALS;
use crate::geometry::input::{
    ArrayBytes, Attribute, AttributeSet, CurrentValues, DrawRange, ElementFormat, Topology, VertexArray, VertexArrays,
};
use arrayvec::ArrayVec;
use glam::Vec4;

/// The vertex count at which a batch is submitted.
pub const BATCH_VERTEX_COUNT: usize = 2048;
/// From this vertex count on, a material change is cheaper as a new draw than as per-vertex columns.
const MIN_MATERIAL_DRAW_VERTICES: usize = 96;
const MIN_COLUMN_CAPACITY: usize = 16;
/// Columns double up to this length and then grow by it, because all of a column's length is written to.
const MAX_COLUMN_GROWTH: usize = 1 << 16;

pub struct VertexRecorder {
    current: CurrentValues,
    /// The attributes, besides the position, that have a column.
    varying: AttributeSet,
    /// The attributes without a column that have changed since the last vertex.
    changed: AttributeSet,
    /// For the `changed` attributes, the value of all recorded vertices.
    previous_values: CurrentValues,
    /// The first `vertex_count` elements of each column are valid. The rest is spare capacity.
    columns: [Vec<Vec4>; Attribute::COUNT],
    vertex_count: usize,
    /// The fast path applies while `vertex_count` is below this. Zero outside `glBegin` and `glEnd`.
    fast_path_limit: usize,
    /// From this vertex count on, the caller checks [`Self::find_split_topology`].
    batch_size: usize,
    ranges: Vec<DrawRange>,
    open_range: Option<DrawRange>,
}

/// Returns the vertex count of an independent primitive, or `None` for a connected topology.
pub fn get_vertices_per_primitive(topology: Topology) -> Option<u32> {
    match topology {
        Topology::Points => Some(1),
        Topology::Lines => Some(2),
        Topology::Triangles => Some(3),
        Topology::Quads => Some(4),
        _ => None,
    }
}

/// Unlike a float comparison, this cannot raise a floating-point exception.
#[inline(always)]
fn is_bitwise_equal(a: Vec4, b: Vec4) -> bool {
    bytemuck::cast::<_, [u64; 2]>(a) == bytemuck::cast::<_, [u64; 2]>(b)
}

impl VertexRecorder {
    pub fn new(current: CurrentValues, batch_size: usize) -> Self {
        Self {
            current,
            varying: AttributeSet::EMPTY,
            changed: AttributeSet::EMPTY,
            previous_values: current,
            columns: [const { Vec::new() }; _],
            vertex_count: 0,
            fast_path_limit: 0,
            batch_size,
            ranges: Vec::new(),
            open_range: None,
        }
    }

    #[inline(always)]
    pub fn current(&self) -> &CurrentValues {
        &self.current
    }

    #[inline(always)]
    pub fn vertex_count(&self) -> usize {
        self.vertex_count
    }

    #[inline(always)]
    pub fn is_inside_block(&self) -> bool {
        self.open_range.is_some()
    }

    #[inline(always)]
    pub fn set_attribute(&mut self, attribute: Attribute, value: Vec4) {
        let is_constant = !self.varying.union(self.changed).contains(attribute) && self.vertex_count() != 0;
        let current = &mut self.current[attribute.index()];
        if is_constant && !is_bitwise_equal(*current, value) {
            self.previous_values[attribute.index()] = *current;
            self.changed = self.changed.with_attribute(attribute);
            self.fast_path_limit = 0;
        }
        *current = value;
    }

    #[inline]
    pub fn begin_block(&mut self, topology: Topology) {
        self.open_range = Some(DrawRange { topology, first: self.vertex_count() as u32, count: 0 });
        if self.changed == AttributeSet::EMPTY {
            self.fast_path_limit = self.column_capacity().min(self.batch_size);
        }
    }

    /// Ends the block, and merges it with the previous range if both have the same independent topology.
    #[inline]
    pub fn end_block(&mut self) -> GlResult {
        let mut range =
            self.open_range.take().ok_or_else(|| gl_error!(InvalidOperation, "glEnd has no matching glBegin"))?;
        self.fast_path_limit = 0;
        let size = get_vertices_per_primitive(range.topology);
        range.count = self.vertex_count() as u32 - range.first;
        range.count -= size.map_or(0, |size| range.count % size);
        match self.ranges.last_mut() {
            _ if range.count == 0 => {}
            Some(last)
                if size.is_some() && last.topology == range.topology && last.first + last.count == range.first =>
            {
                last.count += range.count;
            }
            _ => {
                self.ranges.try_reserve(1)?;
                self.ranges.push(range);
            }
        }
        Ok(())
    }

    /// Appends a vertex on the fast path. If the result is false, the caller must use [`Self::push_vertex`].
    #[inline(always)]
    pub fn try_push_vertex(&mut self, position: Vec4) -> bool {
        if self.vertex_count() >= self.fast_path_limit {
            return false;
        }
        self.append_vertex(position);
        true
    }

    /// Appends a vertex. Outside a block that does nothing.
    pub fn push_vertex(&mut self, position: Vec4) -> GlResult {
        if !self.is_inside_block() || self.try_push_vertex(position) {
            return Ok(());
        }
        let count = self.vertex_count();
        ensure!(count < i32::MAX as usize, OutOfMemory, "the vertex count exceeds {}", i32::MAX)?;
        let capacity = (count + 1).next_power_of_two().max(MIN_COLUMN_CAPACITY).min(count + MAX_COLUMN_GROWTH);
        for attribute in self.varying.union(self.changed).with_attribute(Attribute::POSITION) {
            let column = &mut self.columns[attribute.index()];
            if column.len() <= count {
                column.try_reserve(capacity - column.len())?;
                column.resize(capacity, Vec4::ZERO);
            }
        }
        for attribute in self.changed {
            self.columns[attribute.index()][..count].fill(self.previous_values[attribute.index()]);
        }
        self.varying = self.varying.union(std::mem::take(&mut self.changed));
        self.append_vertex(position);
        // Past a full batch, take the slow path for each vertex, to split at the next primitive boundary.
        let can_split = self.open_range.is_some_and(|range| get_vertices_per_primitive(range.topology).is_some());
        self.fast_path_limit =
            if can_split { self.column_capacity().min(self.batch_size) } else { self.column_capacity() };
        Ok(())
    }

    /// The minimum capacity of the columns in use.
    #[inline]
    fn column_capacity(&self) -> usize {
        let columns = self.varying.with_attribute(Attribute::POSITION);
        columns.map(|attribute| self.columns[attribute.index()].len()).min().unwrap_or(0)
    }

    #[inline(always)]
    fn append_vertex(&mut self, position: Vec4) {
        let count = self.vertex_count;
        self.columns[Attribute::POSITION.index()][count] = position;
        for attribute in self.varying {
            self.columns[attribute.index()][count] = self.current[attribute.index()];
        }
        self.vertex_count = count + 1;
    }

    /// Returns the current block's topology if the batch is full and the block is at a primitive boundary.
    pub fn find_split_topology(&self) -> Option<Topology> {
        let (range, count) = (self.open_range?, self.vertex_count());
        let is_between_primitives =
            (count as u32 - range.first).is_multiple_of(get_vertices_per_primitive(range.topology)?);
        (count >= self.batch_size && is_between_primitives).then_some(range.topology)
    }

    /// Whether a material has changed after enough vertices to justify a separate draw.
    #[inline]
    pub fn should_split_for_material(&self) -> bool {
        self.vertex_count() >= MIN_MATERIAL_DRAW_VERTICES && self.changed.difference(MATERIALS) != self.changed
    }

    /// The indices of the vertices of the current block. Empty outside a block.
    pub fn block_range(&self) -> std::ops::Range<usize> {
        self.open_range.map_or(self.vertex_count, |range| range.first as usize)..self.vertex_count
    }

    /// Ends the current block, if any, without adding its primitives to the batch.
    pub fn cancel_block(&mut self) {
        (self.open_range, self.fast_path_limit) = (None, 0);
    }

    /// The attributes, besides the position, for which a recorded vertex may differ from the current value.
    pub fn modified_attributes(&self) -> AttributeSet {
        self.varying.union(self.changed)
    }

    /// Returns the value of the vertex at `index`. `attribute` is the position or in [`Self::modified_attributes`].
    pub fn get_recorded_value(&self, attribute: Attribute, index: usize) -> Vec4 {
        if self.changed.contains(attribute) {
            self.previous_values[attribute.index()]
        } else {
            self.columns[attribute.index()][index]
        }
    }

    /// The attributes that have a column.
    pub fn varying(&self) -> AttributeSet {
        self.varying
    }

    /// Calls [`Self::with_batch`], then [`Self::start_batch`].
    pub fn drain_batch<R>(
        &mut self,
        attributes: AttributeSet,
        callback: impl FnOnce(VertexArrays, &CurrentValues) -> R,
    ) -> Option<R> {
        let result = self.with_batch(attributes, callback);
        self.start_batch();
        result
    }

    /// Calls `callback` with the ended blocks, their columns among `attributes`, and the values of all constant
    /// attributes. Returns `None` if there is no primitive.
    pub fn with_batch<R>(
        &mut self,
        attributes: AttributeSet,
        callback: impl FnOnce(VertexArrays, &CurrentValues) -> R,
    ) -> Option<R> {
        let columns = self.varying.with_attribute(Attribute::POSITION);
        self.swap_changed_values();
        let result = (!self.ranges.is_empty()).then(|| {
            let arrays: ArrayVec<_, { Attribute::COUNT }> = (columns
                .filter(|&attribute| attributes.contains(attribute)))
            .map(|attribute| VertexArray {
                attribute,
                format: ElementFormat::VEC4,
                bytes: ArrayBytes::Borrowed(bytemuck::cast_slice(
                    &self.columns[attribute.index()][..self.vertex_count],
                )),
                stride: size_of::<Vec4>(),
            })
            .collect();
            let vertex_count = self.vertex_count() as u32;
            let arrays =
                VertexArrays { arrays: &arrays, first_vertex: 0, vertex_count, indices: None, ranges: &self.ranges };
            callback(arrays, &self.current)
        });
        self.swap_changed_values();
        result
    }

    pub fn start_batch(&mut self) {
        if std::mem::take(&mut self.vertex_count) > 16 * BATCH_VERTEX_COUNT {
            self.columns = [const { Vec::new() }; _];
        }
        self.ranges.clear();
        (self.varying, self.changed) = Default::default();
    }

    fn swap_changed_values(&mut self) {
        for attribute in self.changed {
            std::mem::swap(&mut self.current[attribute.index()], &mut self.previous_values[attribute.index()]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each vertex must keep its attribute values, whether they are stored in a column or as a constant.
    #[test]
    fn recorder_preserves_vertex_attributes() {
        let mut random = fastrand::Rng::with_seed(7);
        let attributes = [Attribute::NORMAL, Attribute::COLOR, Attribute::tex_coord(3), Attribute::FOG_COORD];
        let all = attributes
            .into_iter()
            .fold(AttributeSet::EMPTY.with_attribute(Attribute::POSITION), AttributeSet::with_attribute);
        let mut current = [Vec4::ZERO; Attribute::COUNT];
        let mut recorder = VertexRecorder::new(current, BATCH_VERTEX_COUNT);
        for _ in 0..500 {
            let mut expected = Vec::new();
            recorder.begin_block(Topology::Points);
            for step in 0..random.usize(..40) {
                let value = Vec4::splat(random.u8(..2).into());
                if let Some(&attribute) = attributes.get(random.usize(..8)) {
                    current[attribute.index()] = value;
                    recorder.set_attribute(attribute, value);
                } else {
                    current[Attribute::POSITION.index()] = Vec4::splat(step as f32);
                    recorder.push_vertex(Vec4::splat(step as f32)).unwrap();
                    expected.push(current);
                }
            }
            recorder.end_block().unwrap();
            let recorded = recorder.drain_batch(all, |arrays, constants| {
                let mut vertices = vec![*constants; arrays.vertex_count as usize];
                for array in arrays.arrays {
                    for (vertex, bytes) in vertices.iter_mut().zip(array.bytes.as_slice().chunks(array.stride)) {
                        vertex[array.attribute.index()] = array.format.decode_element(bytes);
                    }
                }
                vertices
            });
            assert_eq!(recorded.unwrap_or_default(), expected);
            assert_eq!(recorder.current()[1..], current[1..]);
        }
    }

    #[test]
    fn only_whole_independent_primitives_are_joined() {
        let mut recorder = VertexRecorder::new([Vec4::ZERO; Attribute::COUNT], BATCH_VERTEX_COUNT);
        let (list, fan) = (Topology::Triangles, Topology::TriangleFan);
        for (topology, count) in [(list, 3), (list, 7), (list, 3), (fan, 3), (fan, 3)] {
            recorder.begin_block(topology);
            (0..count).for_each(|_| recorder.push_vertex(Vec4::W).unwrap());
            recorder.end_block().unwrap();
        }
        let runs = recorder.drain_batch(AttributeSet::EMPTY, |arrays, _| arrays.ranges.to_vec()).unwrap();
        let ranges: Vec<_> = runs.iter().map(|range| (range.first, range.count)).collect();
        assert_eq!(ranges, [(0, 9), (10, 3), (13, 3), (16, 3)]);
    }
}
