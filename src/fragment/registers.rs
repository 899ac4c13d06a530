//! The register file of fixed-function shading: arrays of colors, with one slot for each block of the batch.

use super::precision::ColorLanes;
use super::state::{ColorConstant, MAX_TEXTURE_UNITS};
use crate::simd::prelude::*;
use bytemuck::Zeroable;
use std::ops::Range;

/// Slots in a shading batch: enough to amortize the choice of stages, few enough to stay in the L1 cache.
pub const SLOT_COUNT: usize = 32;

pub type ColorSlots<P> = [P; SLOT_COUNT];
pub type FloatSlots = [Lanes<f32>; SLOT_COUNT];

/// Iterates over the slot indices in the bitmask `slots`.
#[inline(always)]
pub fn iter_slots(slots: u64) -> impl Iterator<Item = usize> {
    iter_set_bits(slots).map(|slot| slot % SLOT_COUNT)
}

/// An index into [`ColorRegisters`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ColorRegister(u8);

impl ColorRegister {
    pub const PRIMARY: Self = Self(0);
    pub const SECONDARY: Self = Self(1);
    pub const RESULT: Self = Self(2);
    pub const COMBINED_ALPHA: Self = Self(3);
    pub const ARGUMENTS: [Self; 3] = [Self(4), Self(5), Self(6)];
    const FIRST_TEXTURE: u8 = 7;
    /// A power of two, so that a mask replaces the bounds check.
    const COUNT: usize = (Self::FIRST_TEXTURE as usize + MAX_TEXTURE_UNITS).next_power_of_two();

    pub const fn from_texture_index(index: usize) -> Self {
        Self(Self::FIRST_TEXTURE + index as u8)
    }
}

#[derive(Zeroable)]
pub struct ColorRegisters<P> {
    colors: [ColorSlots<P>; ColorRegister::COUNT],
    /// The number of slots in use.
    pub slot_count: usize,
    /// The primary color is white in all slots, so modulating by it has no effect.
    pub is_primary_white: bool,
}

impl<P> std::ops::Index<ColorRegister> for ColorRegisters<P> {
    type Output = ColorSlots<P>;

    #[inline(always)]
    fn index(&self, register: ColorRegister) -> &Self::Output {
        &self.colors[usize::from(register.0) % ColorRegister::COUNT]
    }
}

impl<P> std::ops::IndexMut<ColorRegister> for ColorRegisters<P> {
    #[inline(always)]
    fn index_mut(&mut self, register: ColorRegister) -> &mut Self::Output {
        &mut self.colors[usize::from(register.0) % ColorRegister::COUNT]
    }
}

impl<P: ColorLanes> ColorRegisters<P> {
    #[inline(always)]
    pub fn slot_range(&self) -> Range<usize> {
        0..self.slot_count.min(SLOT_COUNT)
    }

    /// Stores `function` of the `inputs` in `output`, slot by slot. Returns `output`.
    #[inline(always)]
    pub fn map_registers<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        output: ColorRegister,
        inputs: [ColorRegister; N],
        function: impl Fn([P::Color<S>; N]) -> P::Color<S>,
    ) -> ColorRegister {
        for slot in self.slot_range() {
            let mut colors = [P::from_constant(simd, &ColorConstant::ZERO); N];
            for i in 0..N {
                colors[i] = self[inputs[i]][slot].load_color(simd);
            }
            self[output][slot].store_color(function(colors));
        }
        output
    }

    /// Clamps `register` to [0, 1] in place, if `is_enabled`. RGBA8 colors are always in that range.
    #[inline(always)]
    pub fn clamp_register<S: Simd>(&mut self, simd: S, register: ColorRegister, is_enabled: bool) {
        if P::IS_FLOAT && is_enabled {
            self.map_registers(
                simd,
                register,
                [register],
                #[inline(always)]
                |[color]| P::clamp_color(color),
            );
        }
    }
}
