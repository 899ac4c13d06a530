//! The vector types of the kernels, and their form in memory.
#![allow(unsafe_code, reason = "implements `Pod`")]

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use std::ops::{Deref, DerefMut};

pub const LANES: usize = 16;

pub type F32s<S> = fearless_simd::f32x16<S>;
pub type I32s<S> = fearless_simd::i32x16<S>;
pub type U32s<S> = fearless_simd::u32x16<S>;
pub type I16s<S> = fearless_simd::i16x32<S>;
pub type U16s<S> = fearless_simd::u16x32<S>;
pub type U8s<S> = fearless_simd::u8x64<S>;
pub type Mask<S> = fearless_simd::mask32x16<S>;

/// A vector in memory: one cache line, independent of the instruction set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Zeroable)]
#[repr(C, align(64))]
pub struct Lanes<T>(pub [T; LANES]);

macro_rules! impl_lanes {
    ($($element:ty => $vector:ident),*) => {$(
        // SAFETY: sixteen 4-byte elements fill the 64 bytes, so there is no padding.
        unsafe impl Pod for Lanes<$element> {}

        impl Lanes<$element> {
            #[inline(always)]
            pub fn load<S: Simd>(&self, simd: S) -> $vector<S> {
                $vector::load_array_ref(simd, &self.0)
            }

            #[inline(always)]
            pub fn store<S: Simd>(&mut self, value: $vector<S>) {
                value.store_array(&mut self.0);
            }

            /// Stores the lanes that are not in `keep`.
            #[inline(always)]
            pub fn store_except<S: Simd>(&mut self, keep: Mask<S>, value: $vector<S>) {
                // Without the barrier, the compiler emits a masked store, which is very slow on AMD.
                let old = super::optimization_barrier::hide_reference(self).load(value.simd).bitcast::<F32s<S>>();
                // A float blend can use more execution ports than a byte blend.
                self.store(keep.select(old, value.bitcast()).bitcast::<$vector<S>>());
            }
        }

        impl<S: Simd> From<$vector<S>> for Lanes<$element> {
            #[inline(always)]
            fn from(value: $vector<S>) -> Self {
                Self(value.to_array())
            }
        }
    )*};
}

impl_lanes!(f32 => F32s, i32 => I32s, u32 => U32s);

impl<T> Deref for Lanes<T> {
    type Target = [T; LANES];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T> DerefMut for Lanes<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// The mask whose lane `i` is set if bit `i` of `bits` is.
#[inline(always)]
pub fn mask_from_bitmask<S: Simd>(simd: S, bits: u16) -> Mask<S> {
    Mask::from_bitmask(simd, bits.into())
}

/// The bitmask whose bit `i` is set if lane `i` of `mask` is.
#[inline(always)]
pub fn bitmask_from_mask<S: Simd>(mask: Mask<S>) -> u16 {
    #[cfg(target_arch = "x86_64")]
    if let fearless_simd::Level::Avx2(_) = mask.token().level() {
        // Without the barrier, the compiler packs the two halves first, which takes twice as long.
        let (low, high) = mask.token().split_mask32x16(mask);
        return (super::optimization_barrier::hide_value(low.to_bitmask() as usize) | (high.to_bitmask() as usize) << 8)
            as u16;
    }
    mask.to_bitmask() as u16
}

/// The indices of the set bits, lowest first.
#[inline(always)]
pub fn iter_set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize);
            bits &= bits.wrapping_sub(1);
            lowest
        },
    )
}

/// The values 0 to 15.
#[inline(always)]
pub fn lane_indices<S: Simd>(simd: S) -> U32s<S> {
    U32s::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
}
