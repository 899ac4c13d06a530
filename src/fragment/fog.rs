//! Fog (section 3.10), evaluated for each fragment.

use super::precision::ColorLanes;
use super::registers::{ColorRegister, ColorRegisters, FloatSlots};
use super::state::{Fog, FogFalloff};
use crate::image::texel::INDEX_SHIFT;
use crate::simd::prelude::*;
use std::f32::consts::LOG2_E;

/// Fogs the register `colors` by the fog distances in `factors`, which are overwritten. Returns the result's register.
#[simd]
pub fn apply_fog<S: Simd, P: ColorLanes>(
    simd: S,
    registers: &mut ColorRegisters<P>,
    factors: &mut FloatSlots,
    fog: &Fog,
    colors: ColorRegister,
) -> ColorRegister {
    let factors = &mut factors[registers.slot_range()];
    match fog.falloff {
        FogFalloff::Linear { start, end } => {
            let scale = if start == end { 1.0 } else { 1.0 / (end - start) };
            compute_fog_factors::<S, P>(
                simd,
                factors,
                #[inline(always)]
                |distance| (end - distance) * scale,
            );
        }
        FogFalloff::Exp { density } => compute_fog_factors::<S, P>(
            simd,
            factors,
            #[inline(always)]
            |distance| approximate_exp2(distance * (-LOG2_E * density)),
        ),
        FogFalloff::Exp2 { density } => compute_fog_factors::<S, P>(
            simd,
            factors,
            #[inline(always)]
            |distance| approximate_exp2(distance * distance * (-LOG2_E * density * density)),
        ),
    }
    let fog_color = P::from_constant(simd, &fog.color);
    for (slot, factor) in registers.slot_range().zip(factors) {
        let (color, factor) = (registers[colors][slot].load_color(simd), factor.load(simd));
        let fogged = match fog.index {
            None => P::mix_by_factor(fog_color, color, factor),
            Some(index) => {
                let offset = round_to_i32(clamp_f32((1.0 - factor / P::FULL_FACTOR) * index, -65536.0, 65536.0));
                P::from_rgba8(P::to_rgba8(color) + (offset.cast_unsigned() << INDEX_SHIFT))
            }
        };
        registers[ColorRegister::RESULT][slot].store_color(P::replace_alpha(fogged, color));
    }
    ColorRegister::RESULT
}

/// Computes the fog factors in a separate loop, because short dependency chains pipeline better than long ones.
#[inline(always)]
fn compute_fog_factors<S: Simd, P: ColorLanes>(
    simd: S,
    distances: &mut [Lanes<f32>],
    falloff: impl Fn(F32s<S>) -> F32s<S>,
) {
    for distance in distances {
        distance.store(clamp_f32(falloff(distance.load(simd)) * P::FULL_FACTOR, 0.0, P::FULL_FACTOR));
    }
}
