//! Vertices compiled for drawing many times, as display lists hold them.

use super::assemble::{PrimitiveAssembler, PrimitiveIndices};
use super::derived_state::DerivedVertexState;
use super::fetch::{ConstantAttributes, VertexFetcher};
use super::input::{Attribute, AttributeSet, VertexArrays};
use super::primitive_batch::{BatchStore, PrimitiveBatch};
use super::project::{ClipTransform, GUARD};
use crate::simd::prelude::*;
use crate::sys::FloatMode;
use crate::sys::memory::{OutOfMemory, track_allocation};
use crate::sys::settings::has_fast_paths;
use glam::Vec3;
use std::hash::{BuildHasher, Hasher};

pub struct Mesh {
    pub(super) store: BatchStore,
    pub(super) batches: Vec<(PrimitiveBatch, Option<BoundingBox>)>,
}

impl Mesh {
    /// Copies the vertices of `arrays`, deduplicates them, and computes a bounding box for each batch.
    pub fn compile(arrays: &VertexArrays) -> Result<Self, OutOfMemory> {
        let _mode = FloatMode::standard();
        let mut mesh = Self { store: BatchStore::default(), batches: Vec::new() };
        let mut assembler = PrimitiveAssembler::new(arrays);
        while let Some((kind, start)) = mesh.store.assemble_primitives(&mut assembler)? {
            // Vertices are processed 16 at a time, so deduplicating fewer gains nothing.
            let batch = if arrays.vertex_count as usize <= LANES {
                mesh.store.add_batch(kind, start, arrays, AttributeSet::ALL)
            } else {
                deduplicate_vertices(arrays, &mut mesh.store.primitives[start..]);
                mesh.store.add_compacted_batch(kind, start, arrays, AttributeSet::ALL)
            };
            let bounds = BoundingBox::from_batch(&mesh.store, &batch);
            mesh.batches.try_reserve(1)?;
            mesh.batches.push((batch, bounds));
        }
        mesh.store.shrink_to_fit();
        mesh.batches.shrink_to_fit();
        track_allocation(size_of::<Self>() + mesh.store.used_bytes())?;
        Ok(mesh)
    }

    pub fn batches(&self) -> impl ExactSizeIterator<Item = &PrimitiveBatch> {
        self.batches.iter().map(|(batch, _)| batch)
    }
}

/// Replaces each index with that of the first equal vertex. Approximate: the cache holds one vertex for each hash.
fn deduplicate_vertices(arrays: &VertexArrays, primitives: &mut [PrimitiveIndices]) {
    let attributes = |index: u32| {
        let index = index.wrapping_sub(arrays.first_vertex) as usize;
        arrays
            .arrays
            .iter()
            .map(move |array| bytemuck::cast::<_, u128>(array.format.decode_element(array.get_element(index))))
    };
    let mut cache = vec![None; (16 * primitives.len()).next_power_of_two()];
    let mask = cache.len() - 1;
    for index in primitives.iter_mut().flat_map(|primitive| &mut primitive[..3]) {
        let mut hasher = foldhash::fast::FixedState::default().build_hasher();
        attributes(*index).for_each(|bits| hasher.write_u128(bits));
        match &mut cache[hasher.finish() as usize & mask] {
            Some(earlier) if attributes(*earlier).eq(attributes(*index)) => *index = *earlier,
            slot => *slot = Some(*index),
        }
    }
}

/// The axis-aligned bounding box of a batch, in object coordinates.
#[derive(Clone, Copy)]
pub(super) struct BoundingBox {
    min: Vec3,
    max: Vec3,
}

impl BoundingBox {
    /// Returns `None` if the batch is too small to justify a bounding box test, or if a vertex has w ≠ 1.
    fn from_batch(store: &BatchStore, batch: &PrimitiveBatch) -> Option<Self> {
        if batch.vertex_count as usize <= 3 * LANES || !has_fast_paths() {
            return None;
        }
        let fetcher = VertexFetcher {
            store,
            batch,
            constants: ConstantAttributes { attributes: AttributeSet::EMPTY, values: &[] },
        };
        let mut positions = (0..batch.vertex_count).map(|vertex| fetcher.fetch_vertex(Attribute::POSITION, vertex));
        let (min, max) = positions.try_fold((Vec3::MAX, Vec3::MIN), |(min, max), position| {
            (position.w == 1.0 && position.is_finite())
                .then(|| (min.min(position.truncate()), max.max(position.truncate())))
        })?;
        // Rounding must not put the box outside a plane that a vertex is inside.
        let margin = min.abs().max(max.abs()).max_element() / 1024.0;
        Some(Self { min: min - margin, max: max + margin })
    }

    #[inline(always)]
    pub fn is_outside<S: Simd>(self, simd: S, derived: &DerivedVertexState, projection: &ClipTransform) -> bool {
        let (min, max) = (Vector3::splat(simd, self.min), Vector3::splat(simd, self.max));
        let corners = Vector4([
            mask_from_bitmask(simd, 0xAAAA).select(max.x, min.x),
            mask_from_bitmask(simd, 0xCCCC).select(max.y, min.y),
            mask_from_bitmask(simd, 0xF0F0).select(max.z, min.z),
            F32s::splat(simd, 1.0),
        ]);
        let outcodes = projection.compute_outcodes(derived, corners, corners.transform(&projection.to_clip));
        outcodes.iter().fold(!GUARD, |all, codes| all & codes) != 0
    }
}
