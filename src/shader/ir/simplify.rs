//! Algebraic identities, which are exact for finite operands except for the sign of zero.

use super::Operation::{self, *};
use super::{IrBuilder, IrInstruction, ValueId};

const ZERO: ValueId = ValueId::ZERO;
const ONE: ValueId = ValueId::ONE;
const TRUE: ValueId = ValueId::TRUE;

impl IrBuilder {
    /// The operands of `value`, if it is the result of `expected`.
    fn match_operation(&self, value: ValueId, expected: Operation) -> Option<[ValueId; 3]> {
        match self.ir[value] {
            IrInstruction::Arithmetic(operation, operands) if operation == expected => Some(operands),
            _ => None,
        }
    }

    fn match_negation(&self, value: ValueId) -> Option<ValueId> {
        self.match_operation(value, Negate).filter(|_| !self.is_uniform(value)).map(|[operand, ..]| operand)
    }

    fn match_not(&self, value: ValueId) -> Option<ValueId> {
        self.match_operation(value, Xor).filter(|operands| operands[1] == TRUE).map(|[operand, ..]| operand)
    }

    /// Returns a cheaper equivalent value. A constant or uniform operand of a commutative operation must be second.
    pub(super) fn simplify_operation(&mut self, operation: Operation, [a, b, c]: [ValueId; 3]) -> Option<ValueId> {
        let (negated_a, negated_b) = (self.match_negation(a), self.match_negation(b));
        let is_scaling = self.is_uniform(b) && !self.is_uniform(a);
        Some(match (operation, negated_a, negated_b) {
            (Negate, Some(a), _) => a,
            (Abs, Some(a), _) => self.emit(Abs, [a]),
            (DerivativeX | DerivativeY, ..) if self.is_uniform(a) => ZERO,
            (Add | Subtract, ..) if b == ZERO => a,
            (Add, _, Some(b)) => self.emit(Subtract, [a, b]),
            (Add, Some(a), _) => self.emit(Subtract, [b, a]),
            (Subtract, _, Some(b)) => self.emit(Add, [a, b]),
            (Subtract, ..) if a == ZERO => self.emit(Negate, [b]),
            (Subtract, ..) if is_scaling => {
                let negated = self.emit(Negate, [b]);
                self.emit(Add, [a, negated])
            }
            (Multiply, ..) if b == ZERO => ZERO,
            (Multiply | Divide, ..) if b == ONE => a,
            (Multiply, ..) if self.get_constant(b) == Some(-1.0) => self.emit(Negate, [a]),
            (Multiply, Some(a), Some(b)) => self.emit(Multiply, [a, b]),
            (Multiply, Some(a), _) if is_scaling => {
                let negated = self.emit(Negate, [b]);
                self.emit(Multiply, [a, negated])
            }
            // A hoisted negation can usually be folded into a subtraction.
            (Multiply, Some(positive), None) | (Multiply, None, Some(positive)) => {
                let product = self.emit(Multiply, [positive, if negated_a.is_some() { b } else { a }]);
                self.emit(Negate, [product])
            }
            (Divide, ..) => {
                let is_power_of_two = |divisor: &f32| divisor.to_bits() << 9 == 0 && divisor.recip().is_normal();
                let reciprocal = self.get_constant(b).filter(is_power_of_two)?.recip();
                let reciprocal = self.emit_constant(reciprocal);
                self.emit(Multiply, [a, reciprocal])
            }
            (Minimum | Maximum | And | Or, ..) if a == b => a,
            (And, ..) if b == ZERO => ZERO,
            (And, ..) if b == TRUE => a,
            (Or | Xor, ..) if b == ZERO => a,
            (Or, ..) if b == TRUE => TRUE,
            (Xor, ..) if b == TRUE => self.match_not(a)?,
            (Select, ..) => self.simplify_select(a, b, c)?,
            _ => return None,
        })
    }

    fn simplify_select(&mut self, mask: ValueId, if_true: ValueId, if_false: ValueId) -> Option<ValueId> {
        Some(match (mask, if_true, if_false) {
            (TRUE, ..) => if_true,
            (ZERO, ..) => if_false,
            _ if if_true == if_false => if_true,
            (_, _, ZERO) => self.emit(And, [mask, if_true]),
            (_, TRUE, _) => self.emit(Or, [mask, if_false]),
            _ => {
                let inverse = self.match_not(mask)?;
                self.emit(Select, [inverse, if_false, if_true])
            }
        })
    }
}
