//! SIMD vector types and operations: the choice of instruction set, and the few operations that `fearless_simd` lacks.
//!
//! Every kernel works on 16 lanes of 32 bits whatever the hardware's width, and uses only operations whose result
//! IEEE 754 or integer arithmetic fixes. That is why all instruction sets give the same bytes.

mod gather;
mod half;
mod lanes;
mod level;
mod math;
mod ops;
mod optimization_barrier;

pub use level::{get_level_name, level};

/// The imports of a kernel module.
pub mod prelude {
    pub use super::gather::{GatherIndices, gather, gather_quads, load_quads, prefetch};
    pub use super::half::{try_decode_half_pairs, try_encode_half_pairs};
    pub use super::lanes::{
        F32s, I16s, I32s, LANES, Lanes, Mask, U8s, U16s, U32s, bitmask_from_mask, iter_set_bits, lane_indices,
        mask_from_bitmask,
    };
    pub use super::math::{Vector3, Vector4, approximate_exp2, compute_power};
    pub use super::ops::*;
    pub use fearless_simd::prelude::*;
    pub use fearless_simd_macros::simd;
}
