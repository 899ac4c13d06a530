//! Plane equations: attributes that are linear in window coordinates.

use super::samples::get_sample_offset;
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4};

/// A value that changes linearly across the tile.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct PlaneEquation {
    pub ddx: f32,
    pub ddy: f32,
    pub at_origin: f32,
    /// Pads the coefficients to one 128-bit load.
    pub padding: f32,
}

impl PlaneEquation {
    #[inline(always)]
    pub fn gradient(&self) -> Vec2 {
        Vec2::new(self.ddx, self.ddy)
    }

    /// The difference between the value at `sample` and the value at the pixel center.
    #[inline(always)]
    pub fn get_sample_delta(&self, sample: usize) -> f32 {
        self.gradient().dot(get_sample_offset(sample))
    }

    /// The length of the gradient. glam's `length` uses an SSE square root, which stalls the surrounding AVX code.
    #[inline(always)]
    pub fn gradient_length(&self) -> f32 {
        self.gradient().length_squared().sqrt()
    }

    /// `constant + equations[0] * factors[0] + equations[1] * factors[1]`.
    #[inline(always)]
    pub fn from_weighted_sum(constant: f32, equations: &[Self; 2], factors: [f32; 2]) -> Self {
        let [first, second]: [Vec4; 2] = bytemuck::cast(*equations);
        bytemuck::cast(first * factors[0] + second * factors[1] + Vec4::new(0.0, 0.0, constant, 0.0))
    }

    #[inline(always)]
    pub fn scale_by(self, factor: f32) -> Self {
        bytemuck::cast(bytemuck::cast::<_, Vec4>(self) * factor)
    }
}
