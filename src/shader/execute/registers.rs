//! The register file. A register holds one scalar of the shader for each invocation of a batch.

use crate::simd::prelude::*;
use std::cell::Cell;

/// The index of a register's first vector. Before allocation, the number of a virtual register.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ShaderRegister(pub(super) u32);

/// The registers are `Cell`s, because a step may write a register that it also reads.
#[derive(Clone, Copy)]
pub struct RegisterFile<'a> {
    vectors: &'a [Cell<Lanes<f32>>],
    length: usize,
}

impl<'a> RegisterFile<'a> {
    #[inline(always)]
    pub(super) fn new(storage: &'a mut [Lanes<f32>], length: usize) -> Self {
        Self { vectors: Cell::from_mut(storage).as_slice_of_cells(), length }
    }

    /// Returns a view of the registers for a batch of at most `length` vectors.
    #[inline(always)]
    pub fn truncate(self, length: usize) -> Self {
        Self { length: length.min(self.length), ..self }
    }

    /// The number of vectors in the batch.
    #[inline(always)]
    pub fn length(self) -> usize {
        self.length
    }

    #[inline(always)]
    pub fn get(self, register: ShaderRegister) -> &'a [Cell<Lanes<f32>>] {
        &self.vectors[register.0 as usize..][..self.length]
    }

    /// Vector `index` of up to four `registers`. The other components are zero.
    #[inline(always)]
    pub fn load_vector4<S: Simd>(self, simd: S, registers: &[ShaderRegister], index: usize) -> Vector4<S> {
        let mut value = Vector4([F32s::splat(simd, 0.0); 4]);
        for (component, &register) in value.0.iter_mut().zip(registers) {
            *component = self.get_vector(register, index).load(simd);
        }
        value
    }

    #[inline(always)]
    pub fn get_vector(self, register: ShaderRegister, index: usize) -> &'a Cell<Lanes<f32>> {
        &self.vectors[register.0 as usize + index]
    }
}

/// Loads and stores for a vector of a register.
pub trait VectorCell {
    fn load<S: Simd>(&self, simd: S) -> F32s<S>;
    fn store<S: Simd>(&self, value: F32s<S>);
}

impl VectorCell for Cell<Lanes<f32>> {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> F32s<S> {
        F32s::load_array(simd, self.get().0)
    }

    #[inline(always)]
    fn store<S: Simd>(&self, value: F32s<S>) {
        self.set(value.into());
    }
}
