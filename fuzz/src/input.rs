//! Decodes the fuzzer's input bytes into choices. A small mutation of the bytes makes a small change to the calls.

use crate::api::{CONSTANTS, Parameter};

const BOUNDARY_INTEGERS: [i64; 22] = [
    0,
    1,
    -1,
    3,
    -64,
    255,
    256,
    16383,
    16384,
    16385,
    -16384,
    32767,
    -32768,
    65535,
    65536,
    1 << 24,
    1 << 30,
    (1 << 31) - 2,
    (1 << 31) - 1,
    -(1 << 31),
    1 << 40,
    i64::MAX,
];

pub const BOUNDARY_FLOATS: [f64; 18] = [
    0.0,
    -0.0,
    f64::NAN,
    f64::INFINITY,
    f64::NEG_INFINITY,
    1e-42,
    -1e-42,
    1e-320,
    1e-20,
    3.4e38,
    -3.4e38,
    1e300,
    1e19,
    -1e10,
    2147483648.0,
    16777216.0,
    32768.0,
    -1000.0,
];

pub struct FuzzInput<'a> {
    pub bytes: &'a [u8],
    /// On average, one argument in this many is replaced with a boundary value.
    pub boundary_value_period: usize,
}

impl FuzzInput<'_> {
    /// Returns a value in `0..limit`, or 0 once the input is exhausted.
    pub fn choose_below(&mut self, limit: usize) -> usize {
        let (used, rest) = self.bytes.split_at(self.bytes.len().min(if limit > 128 { 2 } else { 1 }));
        self.bytes = rest;
        used.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)) % limit
    }

    pub fn choose_one_in(&mut self, period: usize) -> bool {
        self.choose_below(period) == period - 1
    }

    pub fn choose<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.choose_below(items.len())]
    }

    pub fn should_use_boundary_value(&mut self) -> bool {
        self.choose_one_in(self.boundary_value_period)
    }

    pub fn choose_boundary_value(&mut self, parameter: &Parameter) -> f64 {
        if parameter.is_float {
            *self.choose(&BOUNDARY_FLOATS)
        } else if parameter.c_type.ends_with("enum") && !self.choose_one_in(4) {
            self.choose(CONSTANTS).1 as f64
        } else {
            *self.choose(&BOUNDARY_INTEGERS) as f64
        }
    }
}
