//! The bit fields of RGBA8 words and of packed depth and stencil words.
//!
//! A color is `0xAARRGGBB`, as X servers store it. Depth is in the low 24 bits and stencil in the high 8. A color
//! index is stored in the red channel.

use glam::Vec4;

pub const RED: u32 = 0x00FF_0000;
pub const GREEN: u32 = 0x0000_FF00;
pub const BLUE: u32 = 0x0000_00FF;
pub const ALPHA: u32 = 0xFF00_0000;
pub const RGB: u32 = RED | GREEN | BLUE;

pub const INDEX_SHIFT: u32 = 16;

pub const DEPTH: u32 = 0x00FF_FFFF;
pub const STENCIL: u32 = 0xFF00_0000;
pub const STENCIL_SHIFT: u32 = 24;

/// Clamps a channel to [0, 1] and rounds it to a byte, in a form that vectorizes.
#[inline(always)]
pub fn to_byte(channel: f32) -> u32 {
    /// Adding this rounds to an integer, and leaves that in the low bits.
    const ROUNDER: f32 = 8_388_608.0;
    let value = channel * 255.0 + 0.5;
    let value = if value > 0.0 { value } else { 0.0 };
    let value = if value < 255.0 { value } else { 255.0 };
    let nearest = value + ROUNDER;
    (nearest.to_bits() - u32::from(nearest - ROUNDER > value)) & 0xFF
}

/// Clamps an RGBA color to [0, 1] and rounds it to a texel.
#[inline]
pub fn pack_color(color: Vec4) -> u32 {
    let [r, g, b, a] = color.to_array().map(|channel| to_byte(channel) as u8);
    u32::from_le_bytes([b, g, r, a])
}

#[inline]
pub fn unpack_color(texel: u32) -> Vec4 {
    let [b, g, r, a] = texel.to_le_bytes().map(f32::from);
    Vec4::new(r, g, b, a) / 255.0
}

/// Clamps each channel to [0, 1]. NaN gives 0.
#[inline]
pub fn saturate_color(color: Vec4) -> Vec4 {
    Vec4::select(color.cmpgt(Vec4::ZERO), color, Vec4::ZERO).min(Vec4::ONE)
}

#[inline]
pub fn get_color_index(texel: u32) -> u32 {
    (texel & RED) >> INDEX_SHIFT
}

/// Returns the color that encodes `index` in fixed point, with its integer part masked to 8 bits (section 2.14.6).
pub fn index_to_color(index: f32) -> Vec4 {
    let fixed = libm::roundf(index * 256.0) as i64 as u16;
    Vec4::W.with_x(f32::from(fixed) / (256.0 * 255.0))
}

pub fn color_to_index(color: Vec4) -> f32 {
    libm::roundf(color.x * (256.0 * 255.0)) / 256.0
}
