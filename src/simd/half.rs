//! Conversions of half floats with the F16C instructions. Each returns `None` at a level that lacks them.
#![allow(unsafe_code, reason = "intrinsics")]

use super::lanes::{F32s, U32s};
use fearless_simd::prelude::*;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

/// Converts the low and the high half of each word. Every NaN becomes quiet.
#[inline(always)]
pub fn try_decode_half_pairs<S: Simd>(words: U32s<S>) -> Option<[F32s<S>; 2]> {
    #[cfg(target_arch = "x86_64")]
    if words.simd.level().as_avx2().is_some() {
        const SEPARATE: [u8; 16] = [0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15];
        let parts: [__m256i; 2] = bytemuck::cast(words.to_array());
        let mut values = [[bytemuck::Zeroable::zeroed(); 2]; 2];
        for (index, &part) in parts.iter().enumerate() {
            // SAFETY: the token proves that the CPU has AVX2 and F16C.
            unsafe {
                let halves = _mm256_shuffle_epi8(part, bytemuck::cast([SEPARATE; 2]));
                let halves = _mm256_permute4x64_epi64::<0b11_01_10_00>(halves);
                values[0][index] = _mm256_cvtph_ps(_mm256_castsi256_si128(halves));
                values[1][index] = _mm256_cvtph_ps(_mm256_extracti128_si256::<1>(halves));
            }
        }
        let [low, high]: [[f32; 16]; 2] = bytemuck::cast(values);
        return Some([F32s::load_array(words.simd, low), F32s::load_array(words.simd, high)]);
    }
    let _ = words;
    None
}

/// Rounds to the nearest half floats, ties to even, and joins them into words.
#[inline(always)]
pub fn try_encode_half_pairs<S: Simd>(low: F32s<S>, high: F32s<S>) -> Option<U32s<S>> {
    #[cfg(target_arch = "x86_64")]
    if low.simd.level().as_avx2().is_some() {
        let values: [[__m256; 2]; 2] = bytemuck::cast([low.to_array(), high.to_array()]);
        let mut words: [__m256i; 2] = bytemuck::Zeroable::zeroed();
        for (index, words) in words.iter_mut().enumerate() {
            // SAFETY: the token proves that the CPU has AVX2 and F16C.
            *words = unsafe {
                let low = _mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(values[0][index]);
                let high = _mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(values[1][index]);
                _mm256_set_m128i(_mm_unpackhi_epi16(low, high), _mm_unpacklo_epi16(low, high))
            };
        }
        return Some(U32s::load_array(low.simd, bytemuck::cast(words)));
    }
    let _ = (low, high);
    None
}
