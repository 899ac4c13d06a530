//! Vertex fetch: reads the attributes of a batch's vertices.

use super::input::{Attribute, AttributeSet, ElementFormat, ScalarType};
use super::primitive_batch::{AttributeStream, BatchStore, PrimitiveBatch};
use crate::simd::prelude::*;
use glam::Vec4;

/// The current values of `attributes`, in attribute order.
#[derive(Clone, Copy)]
pub struct ConstantAttributes<'a> {
    pub attributes: AttributeSet,
    pub values: &'a [Vec4],
}

/// Reads each attribute of a batch from its stream, or from the current values if it has none.
#[derive(Clone, Copy)]
pub struct VertexFetcher<'a> {
    pub store: &'a BatchStore,
    pub batch: &'a PrimitiveBatch,
    pub constants: ConstantAttributes<'a>,
}

impl VertexFetcher<'_> {
    #[inline(always)]
    fn get_stream(&self, attribute: Attribute) -> &AttributeStream {
        &self.store.streams[self.batch.first_stream + self.batch.attributes.get_rank(attribute)]
    }

    /// The value of `attribute`, if it is the same for all vertices.
    #[inline(always)]
    pub fn get_constant(&self, attribute: Attribute) -> Option<Vec4> {
        let ConstantAttributes { attributes, values } = self.constants;
        if self.batch.attributes.contains(attribute) { None } else { Some(values[attributes.get_rank(attribute)]) }
    }

    pub fn fetch_vertex(&self, attribute: Attribute, vertex: u32) -> Vec4 {
        self.get_constant(attribute).unwrap_or_else(|| {
            let stream = self.get_stream(attribute);
            decode_vertex(self.store.get_stream_bytes(stream), stream, vertex)
        })
    }

    #[inline(always)]
    pub fn fetch_lanes<S: Simd>(&self, attribute: Attribute, vertices: U32s<S>) -> Vector4<S> {
        match self.get_constant(attribute) {
            Some(value) => Vector4::splat(vertices.simd, value),
            None => {
                let stream = self.get_stream(attribute);
                fetch_stream(vertices, self.store.get_stream_bytes(stream), stream)
            }
        }
    }
}

fn decode_vertex(bytes: &[u8], stream: &AttributeStream, vertex: u32) -> Vec4 {
    stream.format.decode_element(bytes.get((vertex as usize).saturating_mul(stream.stride)..).unwrap_or_default())
}

#[simd]
fn fetch_stream<S: Simd>(vertices: U32s<S>, bytes: &[u8], stream: &AttributeStream) -> Vector4<S> {
    const LOAD: usize = size_of::<Vec4>();
    let (simd, format) = (vertices.simd, stream.format);
    let mut value = Vector4::splat(simd, Vec4::W);
    let mut remaining_mask = 0xFFFF;
    let is_common = format.scalar == ScalarType::F32
        || matches!(format, ElementFormat { scalar: ScalarType::U8, normalized: true, .. });
    if is_common && (LOAD..=u32::MAX as usize).contains(&bytes.len()) {
        let offsets = vertices * stream.stride as u32;
        remaining_mask = offsets.simd_gt((bytes.len() - LOAD) as u32).to_bitmask();
        let [x, y, z, w] = if format.scalar == ScalarType::F32 {
            gather_quads(bytes, offsets)
        } else {
            unpack_bytes(gather(bytes, offsets))
        };
        let [_, zero, _, one] = value.0;
        value.0 = match format.components {
            1 => [x, zero, zero, one],
            2 => [x, y, zero, one],
            3 => [x, y, z, one],
            _ => [x, y, z, w],
        };
    }
    if remaining_mask != 0 {
        let mut elements = [Vec4::ZERO; LANES];
        value.scatter(&mut elements, 1);
        iter_set_bits(remaining_mask).for_each(|lane| elements[lane] = decode_vertex(bytes, stream, vertices[lane]));
        value.0 = load_quads(simd, &elements);
    }
    value
}

#[inline(always)]
fn unpack_bytes<S: Simd>(packed: U32s<S>) -> [F32s<S>; 4] {
    let mut components = [F32s::splat(packed.simd, 0.0); 4];
    for (i, component) in components.iter_mut().enumerate() {
        *component = (packed >> (8 * i as u32) & 0xFF).cast_signed().to_float::<F32s<S>>() / 255.0;
    }
    components
}
