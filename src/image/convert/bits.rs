//! Packs and unpacks images of one bit per pixel: bitmaps and the polygon stipple.
//!
//! The internal layout has rows of whole bytes, each with its leftmost pixel in the lowest bit.

use super::{ClientImage, ClientLayout};
use crate::image::{OutOfMemory, try_zeroed};

pub fn unpack_bits(image: &ClientImage) -> Result<Vec<u8>, OutOfMemory> {
    let [width, height, _] = image.layout.size();
    let mut bits: Vec<u8> = try_zeroed(width.div_ceil(8) * height)?;
    let (_, first) = image.layout.locate_bit(0);
    let (order, skip): (fn(u8) -> u8, _) = if image.layout.is_lsb_first() {
        (|byte| byte, first.trailing_zeros())
    } else {
        (u8::reverse_bits, first.leading_zeros())
    };
    for (y, out) in bits.chunks_exact_mut(width.div_ceil(8).max(1)).enumerate() {
        let row = image.row(y, 0);
        for (index, out) in out.iter_mut().enumerate() {
            let pair = [row[index], row.get(index + 1).copied().unwrap_or(0)].map(order);
            let valid_bits = (1 << (width - 8 * index).min(8)) - 1;
            *out = (u16::from_le_bytes(pair) >> skip & valid_bits) as u8;
        }
    }
    Ok(bits)
}

pub fn pack_bits(bits: &[u8], layout: &ClientLayout, bytes: &mut [u8]) {
    let [width, ..] = layout.size();
    for (y, bits) in bits.chunks_exact(width.div_ceil(8)).enumerate() {
        for x in 0..width {
            layout.write_chunk(&mut bytes[layout.get_row_range(y, 0)], x..x + 1, |value| {
                value[0] = bits[x / 8] >> (x % 8)
            });
        }
    }
}
