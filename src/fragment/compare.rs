//! The eight comparison functions as one kernel.

use super::state::CompareFunc;
use crate::simd::prelude::*;

/// Each function accepts an interval of `a - b`, which may wrap around. So one addition and one comparison implement
/// all eight, without a branch.
#[derive(Clone, Copy)]
pub struct Comparison {
    shift: i32,
    end: i32,
}

impl Comparison {
    #[inline(always)]
    pub fn new(func: CompareFunc) -> Self {
        /// Exceeds the difference of any two operands.
        const MAX_DIFFERENCE: i32 = 1 << 30;
        let (first, count): (i32, u32) = match func {
            CompareFunc::Never => (0, 0),
            CompareFunc::Less => (-MAX_DIFFERENCE, MAX_DIFFERENCE as u32),
            CompareFunc::Equal => (0, 1),
            CompareFunc::LessOrEqual => (-MAX_DIFFERENCE, MAX_DIFFERENCE as u32 + 1),
            CompareFunc::Greater => (1, MAX_DIFFERENCE as u32),
            CompareFunc::NotEqual => (1, u32::MAX),
            CompareFunc::GreaterOrEqual => (0, MAX_DIFFERENCE as u32),
            CompareFunc::Always => (-MAX_DIFFERENCE, 2 * MAX_DIFFERENCE as u32),
        };
        Self { shift: i32::MIN.wrapping_sub(first), end: i32::MIN.wrapping_add_unsigned(count) }
    }

    /// The lanes in which `a func b` holds, given `difference` = `a - b`.
    #[inline(always)]
    pub fn test_difference<S: Simd>(self, difference: I32s<S>) -> Mask<S> {
        (difference + self.shift).simd_lt(self.end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use CompareFunc::*;

    #[test]
    fn each_function_accepts_its_orderings() {
        let accepted = [Never, Less, Equal, LessOrEqual, Greater, NotEqual, GreaterOrEqual, Always];
        for (orderings, func) in accepted.into_iter().enumerate() {
            for (difference, ordering) in [(-0xFF_FFFF, 1), (-1, 1), (0, 2), (1, 4), (0xFF_FFFF, 4)] {
                let test_difference = fearless_simd::dispatch!(crate::simd::level(), simd => {
                    Comparison::new(func).test_difference(I32s::splat(simd, difference)).all_true()
                });
                assert_eq!(test_difference, orderings & ordering != 0, "{func:?} of {difference}");
            }
        }
    }
}
