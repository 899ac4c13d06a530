//! Compound operations that both front ends use.

use super::Operation::{self, *};
use super::{IrBuilder, ValueId};

impl IrBuilder {
    /// `a operation constant`.
    pub fn emit_with_constant(&mut self, operation: Operation, a: ValueId, constant: f32) -> ValueId {
        let constant = self.emit_constant(constant);
        self.emit(operation, [a, constant])
    }

    pub fn emit_not(&mut self, mask: ValueId) -> ValueId {
        self.emit(Xor, [mask, ValueId::TRUE])
    }

    /// 1 where `mask` is true, and 0 elsewhere.
    pub fn emit_mask_to_float(&mut self, mask: ValueId) -> ValueId {
        self.emit(And, [mask, ValueId::ONE])
    }

    pub fn emit_is_nonzero(&mut self, value: ValueId) -> ValueId {
        let is_zero = self.emit(Equal, [value, ValueId::ZERO]);
        self.emit_not(is_zero)
    }

    /// `value < 0 ? if_negative : otherwise`.
    pub fn emit_select_negative(&mut self, value: ValueId, if_negative: ValueId, otherwise: ValueId) -> ValueId {
        let is_negative = self.emit(Less, [value, ValueId::ZERO]);
        self.emit(Select, [is_negative, if_negative, otherwise])
    }

    pub fn emit_clamp(&mut self, value: ValueId, low: ValueId, high: ValueId) -> ValueId {
        let raised = self.emit(Maximum, [value, low]);
        self.emit(Minimum, [raised, high])
    }

    pub fn emit_saturate(&mut self, value: ValueId) -> ValueId {
        self.emit_clamp(value, ValueId::ZERO, ValueId::ONE)
    }

    /// Sums from the first product on, as the fixed-function transform does.
    pub fn emit_dot(&mut self, a: &[ValueId], b: &[ValueId]) -> ValueId {
        let mut sum = None;
        for (&a, &b) in a.iter().zip(b) {
            let product = self.emit(Multiply, [a, b]);
            sum = Some(sum.map_or(product, |sum| self.emit(Add, [sum, product])));
        }
        sum.unwrap_or(ValueId::ZERO)
    }

    pub fn emit_cross(&mut self, a: &[ValueId], b: &[ValueId]) -> [ValueId; 3] {
        [(1, 2), (2, 0), (0, 1)].map(|(i, j)| {
            let products = [self.emit(Multiply, [a[i], b[j]]), self.emit(Multiply, [a[j], b[i]])];
            self.emit(Subtract, products)
        })
    }

    /// `a * (1 - weight) + b * weight`, which is exact at both ends.
    pub fn emit_mix(&mut self, a: ValueId, b: ValueId, weight: ValueId) -> ValueId {
        let complement = self.emit(Subtract, [ValueId::ONE, weight]);
        self.emit_dot(&[a, b], &[complement, weight])
    }

    /// Multiplies where `exponent` is a small constant integer. Programs rely on that for negative bases.
    pub fn emit_power(&mut self, base: ValueId, exponent: ValueId) -> ValueId {
        match self.get_constant(exponent) {
            Some(1.0) => base,
            Some(2.0) => self.emit(Multiply, [base, base]),
            Some(4.0) => {
                let square = self.emit(Multiply, [base, base]);
                self.emit(Multiply, [square, square])
            }
            _ => self.emit(if self.is_uniform(exponent) { UniformPower } else { Power }, [base, exponent]),
        }
    }
}
