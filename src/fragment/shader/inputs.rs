//! Fills the input registers of a fragment shader.

use super::derived::{DerivedFragmentShader, InterpolatedInput};
use crate::fragment::jobs::InterpolationJobs;
use crate::fragment::precision::FloatLanes;
use crate::fragment::registers::SLOT_COUNT;
use crate::fragment::slots::expand_to_quads;
use crate::fragment::{InterpolationMode, PixelKind, VertexLayout};
use crate::shader::execute::{RegisterFile, ShaderRegister, VectorCell};
use crate::shader::interface::varying_slot;
use crate::simd::prelude::*;
use crate::tile::{FragmentBlock, PixelCenters, PlaneEquation, SAMPLE_COUNT, get_sample_offset};
use bytemuck::Zeroable;
use glam::{IVec2, Vec4};
use std::cell::Cell;

const MAX_FIELD_COUNT: usize = varying_slot::COUNT.next_power_of_two();

/// For each interpolated field: its value at a primitive's first vertex, and its changes to the second and the third.
#[derive(Zeroable)]
pub struct VaryingCoefficients([[Vec4; MAX_FIELD_COUNT]; 3]);

pub struct InputLoader<'a> {
    pub shader: &'a DerivedFragmentShader,
    pub jobs: &'a InterpolationJobs<'a>,
    /// The covered samples, with their slots.
    pub covered: &'a [FragmentBlock],
    pub registers: RegisterFile<'a>,
    pub tile_origin: IVec2,
}

#[inline(always)]
fn store_lanes<S: Simd>(vector: &Cell<Lanes<f32>>, mask: u16, value: F32s<S>) {
    vector.store(if mask == !0 {
        value
    } else {
        mask_from_bitmask(value.simd, mask).select(value, vector.load(value.simd))
    });
}

impl InputLoader<'_> {
    #[inline(always)]
    pub fn load_inputs<S: Simd>(&self, simd: S, coefficients: &mut VaryingCoefficients) {
        let [at_center, at_centroid] = &self.shader.inputs;
        for (inputs, is_centroid) in
            [(at_center, false), (at_centroid, self.jobs.run.derived.state.multisample.is_some())]
        {
            if !inputs.is_empty() {
                self.interpolate_inputs(simd, inputs, is_centroid, coefficients);
            }
        }
        let inputs = self.shader.code.executable.inputs.iter();
        for &(scalar, register) in inputs.take_while(|(scalar, _)| *scalar < 4 * varying_slot::TEX_COORD) {
            self.load_special_input(simd, scalar, register);
        }
    }

    /// Returns the screen-space planes of the two perspective-correct weights' numerators, and that of their divisor
    /// unless it is 1.
    #[inline(always)]
    fn set_up_primitive(
        &self,
        index: usize,
        coefficients: &mut VaryingCoefficients,
    ) -> ([PlaneEquation; 2], Option<PlaneEquation>) {
        let (vertices, weights) = (self.jobs.primitives.headers[index].vertices, &self.jobs.primitives.weights[index]);
        let is_sprite = self.jobs.run.mode == InterpolationMode::Sprite;
        for (position, slot) in self.shader.fields.iter().enumerate() {
            let values = match slot.field.filter(|_| !(is_sprite && slot.is_replaced_on_sprites)) {
                Some(field) => match self.jobs.run.get_field(vertices, field) {
                    [.., provoking] if slot.is_flat => [provoking, Vec4::ZERO, Vec4::ZERO],
                    [a, b, c] => [a, b - a, c - a],
                },
                None => [Vec4::new(0.5, 0.5, 0.0, 1.0), Vec4::X, Vec4::NEG_Y],
            };
            for (terms, value) in coefficients.0.iter_mut().zip(values) {
                terms[position % MAX_FIELD_COUNT] = value;
            }
        }
        let [a, b, c] = self.jobs.run.get_field(vertices, VertexLayout::POSITION);
        if (a.w == b.w) & (a.w == c.w) {
            return (*weights, None);
        }
        let divisor = PlaneEquation::from_weighted_sum(a.w, weights, [b.w - a.w, c.w - a.w]);
        ([weights[0].scale_by(b.w), weights[1].scale_by(c.w)], Some(divisor))
    }

    #[simd]
    fn interpolate_inputs<S: Simd>(
        &self,
        simd: S,
        inputs: &[InterpolatedInput],
        is_centroid: bool,
        coefficients: &mut VaryingCoefficients,
    ) {
        let mut rest = self.jobs.jobs;
        while let Some(&first) = rest.first() {
            let (numerators, divisor) = self.set_up_primitive(first.primitive_index(), coefficients);
            let terms: &[[f32; 4 * MAX_FIELD_COUNT]; 3] = bytemuck::cast_ref(&coefficients.0);
            while let [job, others @ ..] = rest
                && job.primitive == first.primitive
            {
                rest = others;
                let mut centers = PixelCenters::from_block(simd, job);
                if is_centroid {
                    centers = self.move_to_centroids(centers, job.slot);
                }
                let (mut second, mut third) =
                    (centers.evaluate_plane(&numerators[0]), centers.evaluate_plane(&numerators[1]));
                if let Some(divisor) = &divisor {
                    let w = 1.0 / centers.evaluate_plane(divisor);
                    (second, third) = (second * w, third * w);
                }
                macro_rules! store_inputs {
                    (|$vector:ident, $value:ident| $stored:expr) => {
                        for input in inputs {
                            let position = input.position % (4 * MAX_FIELD_COUNT);
                            let $value = second * terms[1][position] + terms[0][position] + third * terms[2][position];
                            let $vector = self.registers.get_vector(input.register, job.slot.into());
                            $vector.store($stored);
                        }
                    };
                }
                if job.mask == !0 {
                    store_inputs!(|vector, value| value);
                } else {
                    let written = mask_from_bitmask(simd, job.mask);
                    store_inputs!(|vector, value| written.select(value, vector.load(simd)));
                }
            }
        }
    }

    /// Moves each pixel of `slot` that is partly covered to one of its covered samples.
    #[inline(always)]
    fn move_to_centroids<S: Simd>(&self, centers: PixelCenters<S>, slot: u8) -> PixelCenters<S> {
        let samples = || self.covered.iter().filter(|samples| samples.slot == slot);
        let is_whole = samples().count() == SAMPLE_COUNT;
        let whole_pixels = samples().fold(if is_whole { !0 } else { 0 }, |mask, samples| mask & samples.mask);
        let mut moved = centers;
        for samples in samples() {
            let (mask, offset) =
                (mask_from_bitmask(centers.x.simd, samples.mask & !whole_pixels), get_sample_offset(samples.sample()));
            moved = PixelCenters {
                x: mask.select(centers.x + offset.x, moved.x),
                y: mask.select(centers.y + offset.y, moved.y),
            };
        }
        moved
    }

    /// Loads an input that is not interpolated, or corrects one that is.
    #[simd]
    fn load_special_input<S: Simd>(&self, simd: S, scalar: usize, register: ShaderRegister) {
        let (vectors, primitives, state) =
            (self.registers.get(register), self.jobs.primitives, &*self.jobs.run.derived.state);
        macro_rules! store_jobs {
            (|$job:ident, $centers:pat_param| $value:expr) => {
                for $job in self.jobs.jobs {
                    let $centers = PixelCenters::from_block(simd, $job);
                    store_lanes(&vectors[usize::from($job.slot)], $job.mask, $value);
                }
            };
        }
        match (scalar / 4, scalar % 4) {
            (varying_slot::POSITION, 0) => store_jobs!(|job, centers| centers.x + (self.tile_origin.x as f32 + 0.5)),
            (varying_slot::POSITION, 1) => store_jobs!(|job, centers| centers.y + (self.tile_origin.y as f32 + 0.5)),
            (varying_slot::POSITION, 2) => store_jobs!(|job, centers| {
                centers.evaluate_plane(&primitives.depths[job.primitive_index()]) / state.depth_type.scale()
            }),
            (varying_slot::POSITION, _) => store_jobs!(|job, centers| {
                let index = job.primitive_index();
                let [a, b, c] = self.jobs.run.get_field(primitives.headers[index].vertices, VertexLayout::POSITION);

                centers.evaluate_plane(&PlaneEquation::from_weighted_sum(
                    a.w,
                    &primitives.weights[index],
                    [b.w - a.w, c.w - a.w],
                ))
            }),
            (varying_slot::FRONT_FACING, _) => store_jobs!(|job, _| {
                I32s::splat(simd, i32::from(primitives.headers[job.primitive_index()].is_back()) - 1)
                    .bitcast::<F32s<S>>()
            }),
            (varying_slot::COLOR, channel) => {
                if let Some(image) =
                    self.jobs.run.derived.pixels.as_ref().filter(|pixels| pixels.kind == PixelKind::Color)
                {
                    store_jobs!(|job, centers| {
                        image.fetch_colors::<S, FloatLanes>(centers, &primitives.weights[job.primitive_index()]).0
                            [channel]
                    });
                }
            }
            (varying_slot::FOG_COORD, _) if self.shader.state.is_fog_signed => {
                for vector in vectors {
                    vector.store(vector.load(simd).abs());
                }
            }
            (varying_slot::LIVE, _) => {
                for (vector, mask) in vectors.iter().zip(self.find_live_lanes()) {
                    vector.store(mask_from_bitmask(simd, mask).to_vector().bitcast::<F32s<S>>());
                }
            }
            _ => {}
        }
    }

    /// Returns the live lanes of each slot: the covered lanes, extended to whole quads if derivatives need them.
    fn find_live_lanes(&self) -> [u16; SLOT_COUNT] {
        let mut masks = [0; SLOT_COUNT];
        self.covered.iter().for_each(|fragments| masks[usize::from(fragments.slot) % SLOT_COUNT] |= fragments.mask);
        masks.map(|mask| if self.shader.needs_quads { expand_to_quads(mask) } else { mask })
    }
}
