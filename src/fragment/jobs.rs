//! Interpolation jobs: iterates over the blocks of a shading batch, grouped by primitive.

use super::precision::ColorLanes;
use super::primitive::{InterpolationMode, PrimitiveHeader, PrimitiveRun, TilePrimitives};
use super::registers::{ColorSlots, FloatSlots, SLOT_COUNT};
use super::vertex_layout::VertexLayout;
use crate::simd::prelude::*;
use crate::tile::{FragmentBlock, PixelCenters, PlaneEquation};
use glam::Vec4;

pub struct InterpolationJobs<'a> {
    pub jobs: &'a [FragmentBlock],
    pub run: &'a PrimitiveRun<'a>,
    pub primitives: &'a TilePrimitives,
}

impl InterpolationJobs<'_> {
    /// Returns true if all vertex colors are (1, 1, 1, 1). Conservative: occluded primitives in the index range are
    /// tested too.
    #[inline(always)]
    pub fn are_white(&self) -> bool {
        let (Some(first), Some(last)) = (self.jobs.first(), self.jobs.last()) else { return true };
        let is_white =
            |header: &PrimitiveHeader| self.run.get_field(header.vertices, VertexLayout::COLOR) == [Vec4::ONE; 3];
        self.primitives.headers[first.primitive_index()..=last.primitive_index()].iter().all(is_white)
    }

    #[inline(always)]
    pub fn for_each_primitive(&self, mut work: impl FnMut(&PrimitiveInterpolator, &mut BlockCursor)) {
        let mut blocks = BlockCursor { rest: self.jobs };
        while let Some(first) = blocks.rest.first() {
            let index = first.primitive_index();
            let primitive = PrimitiveInterpolator {
                run: self.run,
                weights: &self.primitives.weights[index],
                header: &self.primitives.headers[index],
                size: &self.primitives.sizes[index],
            };
            work(&primitive, &mut blocks);
        }
    }
}

/// The remaining jobs, starting with those of the current primitive.
pub struct BlockCursor<'a> {
    rest: &'a [FragmentBlock],
}

impl BlockCursor<'_> {
    /// Calls `work` for each block of the current primitive, and advances. It must be called once for each primitive.
    #[inline(always)]
    pub fn for_each_block<S: Simd>(&mut self, simd: S, mut work: impl FnMut(PixelCenters<S>, LaneDestination)) {
        let Some(&FragmentBlock { primitive, .. }) = self.rest.first() else { return };
        while let [job, rest @ ..] = self.rest
            && job.primitive == primitive
        {
            work(
                PixelCenters::from_block(simd, job),
                LaneDestination {
                    slot: usize::from(job.slot) % SLOT_COUNT,
                    block_index: job.block_index.into(),
                    writable_mask: job.mask,
                },
            );
            self.rest = rest;
        }
    }
}

/// The slot and the tile block of a job, and the lanes that it may write.
#[derive(Clone, Copy)]
pub struct LaneDestination {
    slot: usize,
    pub block_index: usize,
    pub writable_mask: u16,
}

impl LaneDestination {
    /// Creates a destination that covers all lanes of `slot`.
    #[inline(always)]
    pub fn from_slot(slot: usize) -> Self {
        Self { slot, block_index: 0, writable_mask: !0 }
    }

    #[inline(always)]
    pub fn store<S: Simd, const N: usize>(self, values: [(&mut [Lanes<u32>; SLOT_COUNT], U32s<S>); N]) {
        if self.writable_mask == !0 {
            for (array, value) in values {
                array[self.slot].store(value);
            }
        } else {
            for (array, value) in values {
                array[self.slot].store_except(!mask_from_bitmask(value.simd, self.writable_mask), value);
            }
        }
    }

    #[inline(always)]
    pub fn store_color<S: Simd, P: ColorLanes>(self, simd: S, slots: &mut ColorSlots<P>, color: P::Color<S>) {
        if self.writable_mask == !0 {
            slots[self.slot].store_color(color);
        } else {
            slots[self.slot].store_color_except(!mask_from_bitmask(simd, self.writable_mask), color);
        }
    }

    #[inline(always)]
    pub fn store_floats<S: Simd>(self, array: &mut FloatSlots, value: F32s<S>) {
        self.store([(bytemuck::cast_mut(array), value.to_bits())]);
    }
}

pub struct PrimitiveInterpolator<'a> {
    run: &'a PrimitiveRun<'a>,
    pub weights: &'a [PlaneEquation; 2],
    pub header: &'a PrimitiveHeader,
    pub size: &'a f32,
}

impl PrimitiveInterpolator<'_> {
    #[inline(always)]
    pub fn mode(&self) -> InterpolationMode {
        self.run.mode
    }

    #[inline(always)]
    pub fn get_field(&self, field: usize) -> [Vec4; 3] {
        self.run.get_field(self.header.vertices, field)
    }

    /// Each vertex's 1/w.
    #[inline(always)]
    pub fn get_inverse_w(&self) -> [f32; 3] {
        let [a, b, c] = self.get_field(VertexLayout::POSITION);
        [a.w, b.w, c.w]
    }

    /// The plane equation that has the values `a`, `b` and `c` at the vertices.
    #[inline(always)]
    pub fn compute_plane_equation(&self, [a, b, c]: [f32; 3]) -> PlaneEquation {
        PlaneEquation::from_weighted_sum(a, self.weights, [b - a, c - a])
    }
}
