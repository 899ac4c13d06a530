//! The stencil test and its operations (section 4.1.5), as constants for one formula on the top byte of a texel.

use super::state::{CompareFunc, StencilOp, StencilTest};
use crate::image::texel::STENCIL_SHIFT;
use crate::simd::prelude::*;

/// The stencil test and operations of one face.
pub struct StencilKernel {
    value_mask: u32,
    /// The values that pass form an interval, which may wrap around. Adding this moves its start to `i32::MIN`.
    shift: i32,
    end: i32,
    /// The operations for a failed stencil test, a failed depth test, and both passed.
    updates: [Option<StencilUpdate>; 3],
}

/// Any operation is `(old & keep ^ flip) + add`, and then `+ raise - lower` without wrapping.
struct StencilUpdate {
    keep: u32,
    flip: u32,
    add: u32,
    increment: u32,
    decrement: u32,
    write_mask: u32,
}

fn to_stencil_bits(byte: u8) -> u32 {
    u32::from(byte) << STENCIL_SHIFT
}

impl StencilKernel {
    pub fn new(test: &StencilTest) -> Self {
        let reference = i32::from(test.reference & test.value_mask);
        let (first, count) = match test.func {
            CompareFunc::Never => (0, 0),
            CompareFunc::Less => (reference + 1, 255 - reference),
            CompareFunc::Equal => (reference, 1),
            CompareFunc::LessOrEqual => (reference, 256 - reference),
            CompareFunc::Greater => (0, reference),
            CompareFunc::NotEqual => (reference + 1, 255),
            CompareFunc::GreaterOrEqual => (0, reference + 1),
            CompareFunc::Always => (0, 256),
        };
        Self {
            value_mask: to_stencil_bits(test.value_mask),
            shift: i32::MIN.wrapping_sub(first << STENCIL_SHIFT),
            end: (count - 128).saturating_mul(1 << STENCIL_SHIFT),
            updates: [test.fail, test.depth_fail, test.pass].map(|op| StencilUpdate::new(op, test)),
        }
    }

    pub fn has_writes(&self) -> bool {
        self.updates.iter().any(Option::is_some)
    }

    /// Updates `texels`, and returns the `covered` lanes that pass both tests.
    #[inline(always)]
    pub fn run_test<S: Simd>(&self, covered: Mask<S>, depth_passes: Mask<S>, texels: &mut U32s<S>) -> Mask<S> {
        let passes = ((*texels & self.value_mask).cast_signed() + self.shift).simd_lt(self.end);
        let passed = covered & passes & depth_passes;
        if let Some(update) = &self.updates[0] {
            update.apply_operation(covered & !passes, texels);
        }
        if let Some(update) = &self.updates[1] {
            update.apply_operation(covered & passes & !depth_passes, texels);
        }
        if let Some(update) = &self.updates[2] {
            update.apply_operation(passed, texels);
        }
        passed
    }
}

impl StencilUpdate {
    /// Returns `None` if the operation has no effect.
    fn new(op: StencilOp, test: &StencilTest) -> Option<Self> {
        let [keep, flip, add, increment, decrement] = match op {
            StencilOp::Keep => return None,
            StencilOp::Zero => [0; 5],
            StencilOp::Replace => [0, test.reference, 0, 0, 0],
            StencilOp::Invert => [!0, !0, 0, 0, 0],
            StencilOp::IncrementWrap => [!0, 0, 1, 0, 0],
            StencilOp::DecrementWrap => [!0, 0, !0, 0, 0],
            StencilOp::Increment => [!0, 0, 0, 1, 0],
            StencilOp::Decrement => [!0, 0, 0, 0, 1],
        }
        .map(to_stencil_bits);
        (test.write_mask != 0).then_some(Self {
            keep,
            flip,
            add,
            increment,
            decrement,
            write_mask: to_stencil_bits(test.write_mask),
        })
    }

    #[inline(always)]
    fn apply_operation<S: Simd>(&self, lanes: Mask<S>, texels: &mut U32s<S>) {
        let (increment, decrement) =
            (U32s::splat(texels.simd, self.increment), U32s::splat(texels.simd, self.decrement));
        let new = ((*texels & self.keep ^ self.flip) + self.add).bitcast::<U8s<S>>();
        let new = new.saturating_add(increment.bitcast::<U8s<S>>()).saturating_sub(decrement.bitcast::<U8s<S>>());
        *texels ^= (new.bitcast::<U32s<S>>() ^ *texels) & self.write_mask & lanes.to_vector().cast_unsigned();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use {CompareFunc::*, StencilOp::*};

    #[test]
    fn stencil_kernel_matches_specification() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let func = [Never, Less, Equal, LessOrEqual, Greater, NotEqual, GreaterOrEqual, Always][random.usize(..8)];
            let ops = [Keep, Zero, Replace, Increment, Decrement, Invert, IncrementWrap, DecrementWrap];
            let [fail, depth_fail, pass] = [(); 3].map(|()| ops[random.usize(..8)]);
            let [reference, value_mask, write_mask, old] = [(); 4].map(|()| [0, 255, random.u8(..)][random.usize(..3)]);
            let (depth, depth_passes) = (random.u32(..1 << 24), random.bool());

            let (a, b) = (reference & value_mask, old & value_mask);
            let passes = [false, a < b, a == b, a <= b, a > b, a != b, a >= b, true][func as usize];
            let new = match [fail, [depth_fail, pass][usize::from(depth_passes)]][usize::from(passes)] {
                Keep => old,
                Zero => 0,
                Replace => reference,
                Increment => old.saturating_add(1),
                Decrement => old.saturating_sub(1),
                Invert => !old,
                IncrementWrap => old.wrapping_add(1),
                DecrementWrap => old.wrapping_sub(1),
            };

            let test = StencilTest { func, reference, value_mask, write_mask, fail, depth_fail, pass };
            let (passed, texels) = fearless_simd::dispatch!(crate::simd::level(), simd => {
                let mut texels = U32s::splat(simd, to_stencil_bits(old) | depth);
                let passed = StencilKernel::new(&test).run_test(mask_from_bitmask(simd, 1), Mask::splat(simd, depth_passes), &mut texels);
                (bitmask_from_mask(passed), [texels[0], texels[1]])
            });
            assert_eq!(passed, u16::from(passes && depth_passes), "{test:?} on {old}");
            let expected = [new & write_mask | old & !write_mask, old].map(|value| to_stencil_bits(value) | depth);
            assert_eq!(texels, expected, "{test:?} on {old}");
        }
    }
}
