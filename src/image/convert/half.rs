//! Converts the components of `GL_HALF_FLOAT` pixels to and from floats, which the general paths process.

use crate::image::{decode_half, encode_half};
use crate::simd::{self, prelude::*};
use fearless_simd::dispatch;

/// Converts half floats to `floats`, whose length must be rounded up to a multiple of 16.
pub fn widen_halves(halves: &[u8], floats: &mut [u8]) {
    dispatch!(simd::level(), simd => {
        for (halves, floats) in halves.as_chunks().0.chunks(LANES).zip(floats.as_chunks_mut::<{ 4 * LANES }>().0) {
            let mut lanes = [0; LANES];
            lanes.iter_mut().zip(halves).for_each(|(lane, &half)| *lane = u16::from_ne_bytes(half).into());
            *floats = bytemuck::cast(decode_half(U32s::load_array(simd, lanes)).to_array());
        }
    });
}

/// The inverse of [`widen_halves`].
pub fn narrow_floats(floats: &[u8], halves: &mut [u8]) {
    dispatch!(simd::level(), simd => {
        for (halves, &floats) in halves.as_chunks_mut().0.chunks_mut(LANES).zip(floats.as_chunks::<{ 4 * LANES }>().0) {
            let lanes = encode_half(F32s::load_array(simd, bytemuck::cast(floats))).to_array();
            halves.iter_mut().zip(lanes).for_each(|(half, lane)| *half = (lane as u16).to_ne_bytes());
        }
    });
}
