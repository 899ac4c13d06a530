//! The memory of each invocation, for large arrays with dynamic indices. It follows the registers in the file.

use super::{RegisterFile, ShaderRegister, VectorCell};
use crate::simd::prelude::*;

/// Per-invocation memory, in which each address has the layout of a register.
#[derive(Clone, Copy, Default)]
pub struct InvocationMemory {
    pub first: ShaderRegister,
    pub stride: u32,
    pub length: u32,
}

impl InvocationMemory {
    fn get_register(self, address: u32) -> ShaderRegister {
        ShaderRegister(self.first.0 + address * self.stride)
    }

    #[inline(always)]
    fn compute_addresses<S: Simd>(self, index: F32s<S>, offset: u32) -> [u32; LANES] {
        round_to_i32(clamp_f32(index + offset as f32, 0.0, (self.length - 1) as f32)).cast_unsigned().to_array()
    }

    pub fn clear(self, registers: RegisterFile) {
        (0..self.length)
            .flat_map(|address| registers.get(self.get_register(address)))
            .for_each(|vector| vector.set(Lanes::default()));
    }

    #[simd]
    pub fn load<S: Simd>(
        self,
        simd: S,
        registers: RegisterFile,
        destination: ShaderRegister,
        index: ShaderRegister,
        offset: u32,
    ) {
        for (vector, (output, index)) in registers.get(destination).iter().zip(registers.get(index)).enumerate() {
            let addresses = self.compute_addresses(index.load(simd), offset);
            output.set(Lanes(std::array::from_fn(|lane| {
                registers.get_vector(self.get_register(addresses[lane]), vector).get()[lane]
            })));
        }
    }

    #[simd]
    pub fn store<S: Simd>(
        self,
        simd: S,
        registers: RegisterFile,
        [index, value, mask]: [ShaderRegister; 3],
        offset: u32,
    ) {
        for vector in 0..registers.length() {
            let addresses = self.compute_addresses(registers.get_vector(index, vector).load(simd), offset);
            let values = registers.get_vector(value, vector).get();
            let mask = registers.get_vector(mask, vector).load(simd).bitcast::<I32s<S>>().simd_lt(0);
            for lane in iter_set_bits(mask.to_bitmask()) {
                let cell = registers.get_vector(self.get_register(addresses[lane]), vector);
                let mut stored = cell.get();
                stored[lane] = values[lane];
                cell.set(stored);
            }
        }
    }
}
