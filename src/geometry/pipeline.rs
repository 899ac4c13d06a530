//! The vertex pipeline: runs the stages that turn a primitive batch into commands.

use super::assemble::PrimitiveIndices;
use super::cull::{Culler, SlowPathPrimitive, UsedVertices};
use super::derived_state::DerivedVertexState;
use super::fetch::{ConstantAttributes, VertexFetcher};
use super::mesh::Mesh;
use super::primitive_batch::{BatchStore, PrimitiveBatch};
use super::project::{ClipTransform, ProjectedVertices};
use super::slow_path::SlowPathEmitter;
use super::vertex_shading::shade_vertices;
use crate::fragment::with_shader_scratch;
use crate::raster::{Bins, Command, TileRange};
use crate::simd::prelude::*;
use glam::Mat4;
use std::ops::Range;

/// The inputs of a draw other than its vertices.
#[derive(Clone, Copy)]
pub struct DrawParameters<'a> {
    pub derived: &'a DerivedVertexState<'a>,
    pub modelview: &'a Mat4,
    /// Contains every used attribute that the batch has no stream for.
    pub constants: ConstantAttributes<'a>,
}

/// The intermediate buffers of the stages, reused by one thread.
#[derive(Default)]
pub struct VertexPipeline {
    projected: ProjectedVertices,
    used: UsedVertices,
    slow_path: Vec<SlowPathPrimitive>,
    saved_commands: Vec<(Command, TileRange)>,
}

impl VertexPipeline {
    pub fn process_batch(
        &mut self,
        parameters: DrawParameters,
        store: &BatchStore,
        batch: &PrimitiveBatch,
        bins: &mut Bins,
    ) {
        let projection = ClipTransform::new(parameters.derived, parameters.modelview);
        fearless_simd::dispatch!(crate::simd::level(), simd => self.run_stages(simd, parameters, &projection, store, batch, bins));
    }

    /// Processes the batches `range` of `mesh`, skipping those whose bounding box is outside a clip plane.
    pub fn process_mesh(&mut self, parameters: DrawParameters, mesh: &Mesh, range: Range<usize>, bins: &mut Bins) {
        let projection = ClipTransform::new(parameters.derived, parameters.modelview);
        fearless_simd::dispatch!(crate::simd::level(), simd => {
            for (batch, bounds) in &mesh.batches[range] {
                let bounds = bounds.filter(|_| parameters.derived.shader.is_none());
                if bounds.is_some_and(#[inline(always)] |bounds| bounds.is_outside(simd, parameters.derived, &projection)) {
                    apply_stipple_resets(parameters.derived, &mesh.store.primitives[batch.primitives.clone()], bins);
                } else {
                    self.run_stages(simd, parameters, &projection, &mesh.store, batch, bins);
                }
            }
        });
    }

    #[inline(always)]
    fn run_stages<S: Simd>(
        &mut self,
        simd: S,
        parameters: DrawParameters,
        projection: &ClipTransform,
        store: &BatchStore,
        batch: &PrimitiveBatch,
        bins: &mut Bins,
    ) {
        let (derived, batch_primitives) = (parameters.derived, &store.primitives[batch.primitives.clone()]);
        if derived.is_outside_scissor() {
            return;
        }
        let fetcher = &VertexFetcher { store, batch, constants: parameters.constants };
        self.projected.project_vertices(simd, derived, projection, fetcher);
        let fields = 2 * (batch.vertex_count as usize + LANES) * usize::from(derived.layout.len);
        if self.projected.all_outside != 0 || !bins.reserve(batch.primitives.len(), fields) {
            return apply_stipple_resets(derived, batch_primitives, bins);
        }
        let culler = &Culler { derived, projection, fetcher, projected: &self.projected };
        culler.cull_primitives(simd, &mut self.used, &mut self.slow_path, bins);
        match &derived.shader {
            Some(shader) => with_shader_scratch(|scratch| {
                shader.shade_vertices(simd, culler, &self.used, scratch, &mut bins.vertex_data)
            }),
            None => shade_vertices(simd, culler, parameters.modelview, &self.used, &mut bins.vertex_data),
        }
        if !self.slow_path.is_empty() {
            let emitter = SlowPathEmitter { culler, bins };
            replace_placeholders(emitter, batch_primitives, &self.slow_path, &mut self.saved_commands);
        }
        let emitted_count = self.slow_path.last().map_or(0, |last| last.primitive_index + 1);
        apply_stipple_resets(derived, &batch_primitives[emitted_count..], bins);
    }
}

/// Resets the stipple counter if any of `primitives` starts a new pattern. Culled primitives do so too, or the phase
/// would depend on the previous draw, and so on where batches end.
#[inline(always)]
fn apply_stipple_resets(derived: &DerivedVertexState, primitives: &[PrimitiveIndices], bins: &mut Bins) {
    let uses_counter = derived.state.line.stipple.is_some() || derived.raster.is_none();
    if uses_counter && primitives.iter().any(|&[.., flags]| flags as u8 & Command::RESETS_STIPPLE != 0) {
        bins.stipple_counter = 0;
    }
}

fn replace_placeholders(
    mut emitter: SlowPathEmitter,
    batch_primitives: &[PrimitiveIndices],
    slow_path: &[SlowPathPrimitive],
    saved_commands: &mut Vec<(Command, TileRange)>,
) {
    let (first, unsorted) = (slow_path[0].command, &mut emitter.bins.unsorted);
    saved_commands.clear();
    saved_commands.extend(unsorted.commands[first..].iter().copied().zip(unsorted.ranges[first..].iter().copied()));
    unsorted.truncate(first);
    let (mut slow_path, mut emitted_count) = (slow_path.iter().peekable(), 0);
    for (index, &(command, range)) in (first..).zip(&*saved_commands) {
        if !emitter.reserve_primitive() {
            return;
        }
        match slow_path.next_if(|slow_path| slow_path.command == index) {
            Some(slow_path) => {
                let since_previous = &batch_primitives[emitted_count..=slow_path.primitive_index];
                apply_stipple_resets(emitter.culler.derived, since_previous, emitter.bins);
                emitted_count = slow_path.primitive_index + 1;
                emitter.emit_primitive(command, slow_path);
            }
            None => emitter.bins.unsorted.push(command, range),
        }
    }
}
