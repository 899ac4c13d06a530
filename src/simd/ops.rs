//! Single instructions that `fearless_simd` does not offer.
//!
//! None crosses a 128-bit *block*, so one scalar definition specifies each at every width. That definition is also the
//! fallback where the instruction is missing, and the tests compare the instructions with it.
#![allow(unsafe_code, reason = "intrinsics")]

use super::lanes::{F32s, I16s, I32s, U8s, U16s};
use bytemuck::Pod;
use fearless_simd::prelude::*;
#[cfg(target_arch = "x86_64")]
use {fearless_simd::Level, std::arch::x86_64::*};

/// Applies `op` to each pair of `N`-element parts of two vectors.
#[inline(always)]
fn map_parts<V: Pod, A: Pod, B: Pod, R: Pod, const N: usize>(a: V, b: V, op: impl Fn(A, B) -> R) -> V {
    let (a, b): ([A; N], [B; N]) = (bytemuck::cast(a), bytemuck::cast(b));
    let mut result = [R::zeroed(); N];
    for i in 0..N {
        result[i] = op(a[i], b[i]);
    }
    bytemuck::cast(result)
}

/// Defines an operation on two vectors by its instruction at each width, and by `$definition` on `$parts` parts.
macro_rules! instruction {
    (
        $(#[$doc:meta])*
        fn $name:ident $(<$imm:ident>)? ($a:ty, $b:ty) -> $result:ty;
        $has_128:pat => $op128:expr, $op256:expr, $op512:expr;
        $parts:literal parts: $definition:expr
    ) => {
        $(#[$doc])*
        #[inline(always)]
        pub fn $name<$(const $imm: i32,)? S: Simd>(a: $a, b: $b) -> $result {
            let simd = a.simd;
            let (a, b) = (a.bitcast::<U8s<S>>().to_array(), b.bitcast::<U8s<S>>().to_array());
            let bytes = match simd.level() {
                // SAFETY: in this arm and the next two, the token proves that the CPU has the instruction.
                #[cfg(target_arch = "x86_64")]
                Level::Avx512(_) => unsafe { map_parts::<_, _, _, _, 1>(a, b, #[inline(always)] |a, b| $op512(a, b)) },
                // SAFETY: as above.
                #[cfg(target_arch = "x86_64")]
                Level::Avx2(_) => unsafe { map_parts::<_, _, _, _, 2>(a, b, #[inline(always)] |a, b| $op256(a, b)) },
                // SAFETY: as above.
                #[cfg(target_arch = "x86_64")]
                $has_128 => unsafe { map_parts::<_, _, _, _, 4>(a, b, #[inline(always)] |a, b| $op128(a, b)) },
                _ => map_parts::<_, _, _, _, $parts>(a, b, #[inline(always)] $definition),
            };
            U8s::load_array(simd, bytes).bitcast()
        }

        #[cfg(test)]
        mod $name {
            use super::*;

            #[test]
            fn instruction_matches_scalar_definition() {
                $(const $imm: i32 = 0b10_00_11_01;)?
                let mut random = fastrand::Rng::with_seed(1);
                for _ in 0..200 {
                    let [a, b]: [[u8; 64]; 2] = std::array::from_fn(|_| std::array::from_fn(|_| random.u8(..)));
                    let expected = map_parts::<_, _, _, _, $parts>(a, b, $definition);
                    for (name, level) in crate::simd::level::list_available_levels() {
                        let actual = fearless_simd::dispatch!(level, simd => {
                            let (a, b) = (U8s::load_array(simd, a).bitcast(), U8s::load_array(simd, b).bitcast());
                            super::$name::<$($imm,)? _>(a, b).bitcast::<U8s<_>>().to_array()
                        });
                        assert_eq!(actual, expected, "{name}");
                    }
                }
            }
        }
    };
}

instruction! {
    /// `a * b >> 16`.
    fn mul_high(U16s<S>, U16s<S>) -> U16s<S>;
    Level::Sse2(_) | Level::Sse4_2(_) => _mm_mulhi_epu16, _mm256_mulhi_epu16, _mm512_mulhi_epu16;
    32 parts: |a: u16, b: u16| ((u32::from(a) * u32::from(b)) >> 16) as u16
}

instruction! {
    /// `a * b / 32768`, rounded.
    fn mul_fraction(I16s<S>, I16s<S>) -> I16s<S>;
    Level::Sse4_2(_) => _mm_mulhrs_epi16, _mm256_mulhrs_epi16, _mm512_mulhrs_epi16;
    32 parts: |a: i16, b: i16| ((i32::from(a) * i32::from(b) + 0x4000) >> 15) as i16
}

instruction! {
    /// `pmaddubsw`: the sum of each two adjacent unsigned bytes of `a`, weighted by the signed bytes of `b`.
    fn multiply_add_u8_i8(U8s<S>, U8s<S>) -> I16s<S>;
    Level::Sse4_2(_) => _mm_maddubs_epi16, _mm256_maddubs_epi16, _mm512_maddubs_epi16;
    32 parts: |a: u16, b: i16| ((a & 0xFF) as i16 * (b << 8 >> 8)).saturating_add((a >> 8) as i16 * (b >> 8))
}

instruction! {
    /// In each block, the lanes of `a` and then of `b`, clamped to bytes.
    fn pack_to_u8(I16s<S>, I16s<S>) -> U8s<S>;
    Level::Sse2(_) | Level::Sse4_2(_) => _mm_packus_epi16, _mm256_packus_epi16, _mm512_packus_epi16;
    4 parts: |a: [i16; 8], b: [i16; 8]| [a, b].map(|half| half.map(|lane| lane.clamp(0, 255) as u8))
}

instruction! {
    /// In each block, the lanes of `a` and then of `b`, clamped to 16 bits.
    fn pack_to_i16(I32s<S>, I32s<S>) -> I16s<S>;
    Level::Sse2(_) | Level::Sse4_2(_) => _mm_packs_epi32, _mm256_packs_epi32, _mm512_packs_epi32;
    4 parts: |a: [i32; 4], b: [i32; 4]| [a, b].map(|half| half.map(|lane| lane.clamp(-32768, 32767) as i16))
}

instruction! {
    /// In each block, two lanes of `a` and then two of `b`, selected by a [`shuffle_control`].
    fn shuffle<PICK>(F32s<S>, F32s<S>) -> F32s<S>;
    Level::Sse2(_) | Level::Sse4_2(_) => _mm_shuffle_ps::<PICK>, _mm256_shuffle_ps::<PICK>, _mm512_shuffle_ps::<PICK>;
    4 parts: |a: [u32; 4], b: [u32; 4]| {
        let lane = |field: i32| (PICK >> (2 * field) & 3) as usize;
        [a[lane(0)], a[lane(1)], b[lane(2)], b[lane(3)]]
    }
}

pub const fn shuffle_control(first: i32, second: i32, third: i32, fourth: i32) -> i32 {
    first | second << 2 | third << 4 | fourth << 6
}

/// Rearranges the bytes of each block: byte `i` becomes byte `order[i]`.
#[inline(always)]
pub fn permute_bytes<S: Simd>(bytes: U8s<S>, order: [u8; 16]) -> U8s<S> {
    bytes.swizzle_dyn_within_blocks(U8s::block_splat(fearless_simd::u8x16::load_array(bytes.simd, order)))
}

/// Transposes each 4×4 matrix whose rows are the same block of the four vectors.
#[inline(always)]
pub fn transpose_blocks<S: Simd>([a, b, c, d]: [F32s<S>; 4]) -> [F32s<S>; 4] {
    const LOW: i32 = shuffle_control(0, 1, 0, 1);
    const HIGH: i32 = shuffle_control(2, 3, 2, 3);
    const EVEN: i32 = shuffle_control(0, 2, 0, 2);
    const ODD: i32 = shuffle_control(1, 3, 1, 3);
    let (ab_low, cd_low) = (shuffle::<LOW, S>(a, b), shuffle::<LOW, S>(c, d));
    let (ab_high, cd_high) = (shuffle::<HIGH, S>(a, b), shuffle::<HIGH, S>(c, d));
    [
        shuffle::<EVEN, S>(ab_low, cd_low),
        shuffle::<ODD, S>(ab_low, cd_low),
        shuffle::<EVEN, S>(ab_high, cd_high),
        shuffle::<ODD, S>(ab_high, cd_high),
    ]
}

/// The nearest integer, ties to even. Out-of-range values and NaN give `i32::MIN`.
#[inline(always)]
pub fn round_to_i32<S: Simd>(value: F32s<S>) -> I32s<S> {
    let (simd, a) = (value.simd, value.to_array());
    #[rustfmt::skip]
    let rounded = match simd.level() {
        // SAFETY: in this arm and the next two, the token proves that the CPU has the instruction.
        #[cfg(target_arch = "x86_64")]
        Level::Avx512(_) => unsafe { map_parts::<_, _, _, _, 1>(a, a, #[inline(always)] |a, _: __m512| _mm512_cvtps_epi32(a)) },
        // SAFETY: as above.
        #[cfg(target_arch = "x86_64")]
        Level::Avx2(_) => unsafe { map_parts::<_, _, _, _, 2>(a, a, #[inline(always)] |a, _: __m256| _mm256_cvtps_epi32(a)) },
        // SAFETY: as above.
        #[cfg(target_arch = "x86_64")]
        Level::Sse2(_) | Level::Sse4_2(_) => unsafe { map_parts::<_, _, _, _, 4>(a, a, #[inline(always)] |a, _: __m128| _mm_cvtps_epi32(a)) },
        _ => map_parts::<_, _, _, _, 16>(a, a, |a: f32, _: f32| {
            if a.abs() < 2_147_483_648.0 { a.round_ties_even() as i32 } else { i32::MIN }
        }),
    };
    F32s::load_array(simd, rounded).bitcast()
}

/// Clamps to `low..=high`. NaN gives `low`.
#[inline(always)]
pub fn clamp_f32<S: Simd>(value: F32s<S>, low: f32, high: f32) -> F32s<S> {
    max_f32(value, low).min(high)
}

/// The maximum of `value` and `low`. NaN gives `low`.
#[inline(always)]
pub fn max_f32<S: Simd>(value: F32s<S>, low: f32) -> F32s<S> {
    // `maxps` has exactly this behavior.
    if cfg!(target_arch = "x86_64") { value.max(low) } else { value.max_precise(low) }
}

/// A constant [`permute_bytes`] order, repeated for two blocks.
#[repr(align(32))]
pub struct ByteShuffle([u8; 32]);

impl ByteShuffle {
    pub const fn new(order: [u8; 16]) -> Self {
        let (mut repeated, mut i) = ([0; 32], 0);
        while i < 32 {
            repeated[i] = order[i % 16];
            i += 1;
        }
        Self(repeated)
    }

    /// One `pshufb`. If the compiler saw the constant order, it would emit a longer sequence.
    #[inline(always)]
    pub fn shuffle_bytes<S: Simd>(&self, bytes: U8s<S>) -> U8s<S> {
        let order = match bytes.simd.level() {
            // SSE2 has no byte shuffle, so there the compiler must see the order.
            #[cfg(target_arch = "x86_64")]
            Level::Sse2(_) => self,
            _ => super::optimization_barrier::hide_reference(self),
        };
        let order = fearless_simd::u8x32::load_array_ref(bytes.simd, &order.0);
        bytes.swizzle_dyn_within_blocks(order.combine(order))
    }
}

/// Fills each block with its 16-bit lane `FIRST + SKIP` four times, and then with the next lane four times.
#[inline(always)]
pub fn broadcast_i16_pair<const FIRST: u8, const SKIP: u8, S: Simd>(halves: I16s<S>) -> I16s<S> {
    let order = const {
        let a = 2 * (FIRST + SKIP);
        let [b, c, d] = [a + 1, a + 2, a + 3];
        &ByteShuffle::new([a, b, a, b, a, b, a, b, c, d, c, d, c, d, c, d])
    };
    order.shuffle_bytes(halves.bitcast()).bitcast()
}
