//! Gathers: loads from a different address in each lane. Indices are clamped, so no input can read outside the slice.
//!
//! Scalar loads were faster than the gather instructions on the processors measured, and work on all of them.
#![allow(unsafe_code, reason = "unchecked loads at clamped indices")]

use super::lanes::{F32s, LANES, Lanes, U8s, U32s};
use super::ops::transpose_blocks;
use super::optimization_barrier;
use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{f32x4, u32x4, u64x2};

/// Clamped indices, stored in memory because loading them is faster than extracting them from a vector.
#[derive(Clone, Copy, Zeroable)]
pub struct GatherIndices {
    lanes: Lanes<u32>,
    /// An upper bound of the indices.
    max_index: u32,
}

impl GatherIndices {
    /// Clamps `indices` so that `element_count` elements from each lie within `len`.
    #[inline(always)]
    pub fn new<S: Simd>(indices: U32s<S>, len: usize, element_count: usize) -> Self {
        let max_index = u32::try_from(len.saturating_sub(element_count)).unwrap_or(u32::MAX);
        Self { lanes: indices.min(max_index).into(), max_index }
    }

    /// Returns a function that loads a `T` from the index of a lane in `slice`.
    #[inline(always)]
    fn create_reader<E: Pod, T: Pod>(&self, slice: &[E]) -> impl Fn(usize) -> T {
        let end = (self.max_index as usize).checked_add(size_of::<T>().div_ceil(size_of::<E>()));
        assert!(end.is_some_and(|end| end <= slice.len()));
        // SAFETY: the assertion guarantees a whole `T` at every index, and any bytes are a valid `T`.
        #[inline(always)]
        move |lane| unsafe { slice.as_ptr().add(self.lanes[lane] as usize).cast::<T>().read_unaligned() }
    }

    /// The four bytes at each index.
    #[inline(always)]
    pub fn gather<S: Simd, E: Pod>(&self, simd: S, slice: &[E]) -> U32s<S> {
        let read = self.create_reader(slice);
        blocks!(|first| u32x4::load_array(simd, [read(first), read(first + 1), read(first + 2), read(first + 3)]))
    }

    /// In each block, the four bytes at the index of its first lane, in all lanes.
    #[inline(always)]
    pub fn gather_first_lanes<S: Simd, E: Pod>(&self, simd: S, slice: &[E]) -> U32s<S> {
        let read = self.create_reader(slice);
        blocks!(|first| u32x4::splat(simd, read(first)))
    }

    #[inline(always)]
    pub fn to_vector<S: Simd>(&self, simd: S) -> U32s<S> {
        self.lanes.load(simd)
    }

    /// In each block, the two texels from the index of its first lane on, twice.
    #[inline(always)]
    pub fn gather_first_pairs<S: Simd>(&self, simd: S, texels: &[u32]) -> U8s<S> {
        let read = self.create_reader(texels);
        blocks!(|first| u64x2::splat(simd, read(first))).bitcast()
    }

    /// In each block, the two texels from the index of its lane `LANE` on, and then those of the next lane.
    #[inline(always)]
    pub fn gather_pairs<const LANE: usize, S: Simd>(&self, simd: S, texels: &[u32]) -> U8s<S> {
        let read = self.create_reader::<_, u64>(texels);
        #[cfg(target_arch = "x86_64")]
        if simd.level().as_avx2().is_some() {
            let address = |lane: usize| self.lanes[lane + LANE] as usize;
            // SAFETY: `create_reader` has checked every index, and the token proves that the CPU has AVX.
            return blocks!(|first| u64x2::load_array(simd, unsafe {
                load_two_pairs(texels, address(first), address(first + 1))
            }))
            .bitcast();
        }
        blocks!(|first| u64x2::load_array(simd, [read(first + LANE), read(first + LANE + 1)])).bitcast()
    }
}

/// Loads two pairs of texels in two instructions. The compiler would emit three.
///
/// # Safety
/// The CPU has AVX, and two texels from each index on lie within `texels`.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
unsafe fn load_two_pairs(texels: &[u32], first: usize, second: usize) -> [u64; 2] {
    let pairs: std::arch::x86_64::__m128i;
    // SAFETY: the caller guarantees that both loads are in bounds.
    unsafe {
        std::arch::asm!(
            "vmovq {pairs}, [{texels} + 4 * {first}]",
            "vmovhps {pairs}, {pairs}, [{texels} + 4 * {second}]",
            pairs = out(xmm_reg) pairs,
            texels = in(reg) texels.as_ptr(),
            first = in(reg) first,
            second = in(reg) second,
            options(pure, readonly, nostack, preserves_flags),
        );
    }
    bytemuck::cast(pairs)
}

/// Joins the four blocks that `$block` gives for `$first` = 0, 4, 8 and 12.
#[rustfmt::skip]
macro_rules! blocks {
    (|$first:ident| $block:expr) => {{
        let low = { let $first = 0; $block }.combine({ let $first = 4; $block });
        let high = { let $first = 8; $block }.combine({ let $first = 12; $block });
        low.combine(high)
    }};
}
use blocks;

/// The four bytes at each index of `slice`.
#[inline(always)]
pub fn gather<S: Simd, E: Pod>(slice: &[E], indices: U32s<S>) -> U32s<S> {
    optimization_barrier::hide_reference(&GatherIndices::new(indices, slice.len(), 4usize.div_ceil(size_of::<E>())))
        .gather(indices.simd, slice)
}

/// The four floats at each byte offset, transposed into one vector for each component.
#[inline(always)]
pub fn gather_quads<S: Simd>(bytes: &[u8], offsets: U32s<S>) -> [F32s<S>; 4] {
    let indices = GatherIndices::new(offsets, bytes.len(), size_of::<[f32; 4]>());
    transpose_quads(offsets.simd, optimization_barrier::hide_reference(&indices).create_reader(bytes))
}

/// Like [`gather_quads`], for 16 consecutive elements.
#[inline(always)]
pub fn load_quads<S: Simd, E: Pod>(simd: S, quads: &[E; LANES]) -> [F32s<S>; 4] {
    transpose_quads(
        simd,
        #[inline(always)]
        |lane| bytemuck::cast(quads[lane]),
    )
}

#[inline(always)]
fn transpose_quads<S: Simd>(simd: S, read: impl Fn(usize) -> [f32; 4]) -> [F32s<S>; 4] {
    transpose_blocks([
        blocks!(|first| f32x4::load_array(simd, read(first))),
        blocks!(|first| f32x4::load_array(simd, read(first + 1))),
        blocks!(|first| f32x4::load_array(simd, read(first + 2))),
        blocks!(|first| f32x4::load_array(simd, read(first + 3))),
    ])
}

/// Prefetches the element at `index` into the cache. `index` may be out of range.
#[inline(always)]
pub fn prefetch<E>(slice: &[E], index: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has the instruction, and it neither faults nor has an effect on the program.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(
            slice.as_ptr().wrapping_add(index).cast(),
        );
    }
}
