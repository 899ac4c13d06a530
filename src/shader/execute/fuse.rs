//! Fuses an operation with its single-use operands, to eliminate their stores and loads.

use crate::shader::ir::Operation::{self, *};
use crate::shader::ir::{IrInstruction, ShaderIr, ValueId};
use arrayvec::ArrayVec;

#[derive(Clone)]
pub struct FusedOperation {
    pub operation: Operation,
    pub operands: ArrayVec<ValueId, 8>,
}

impl FusedOperation {
    /// A bit for each operand that is uniform.
    pub fn get_pattern(&self, ir: &ShaderIr) -> u8 {
        self.operands.iter().rev().fold(0, |pattern, operand| pattern << 1 | u8::from(ir.is_uniform[operand.index()]))
    }
}

/// Returns the per-lane operation of each value, or `None` if the value is dead, uniform, merged or not arithmetic.
pub fn fuse_operations(ir: &ShaderIr, use_counts: &[u32], is_optimizing: bool) -> Vec<Option<FusedOperation>> {
    let mut fuser = OperationFuser { ir, use_counts, operations: vec![None; use_counts.len()], region_start: 0 };
    for (value, instruction) in ir.iter() {
        match instruction {
            IrInstruction::Arithmetic(operation, _)
                if use_counts[value.index()] > 0 && !ir.is_uniform[value.index()] =>
            {
                let plain = FusedOperation { operation, operands: ir.get_operands(value).iter().copied().collect() };
                let fused = if is_optimizing { fuser.fuse_operation(&plain) } else { None };
                fuser.operations[value.index()] = Some(fused.unwrap_or(plain));
            }
            // Fusion must not move an operation into a loop, or past a lookup, which would extend its operands' live
            // ranges.
            IrInstruction::Loop | IrInstruction::EndLoop(_) | IrInstruction::EndIf | IrInstruction::Sample(_) => {
                fuser.region_start = value.index();
            }
            _ => {}
        }
    }
    fuser.operations
}

struct OperationFuser<'a> {
    ir: &'a ShaderIr,
    use_counts: &'a [u32],
    operations: Vec<Option<FusedOperation>>,
    region_start: usize,
}

impl OperationFuser<'_> {
    fn get_mergeable_operation(&self, value: ValueId) -> Option<FusedOperation> {
        let is_mergeable = self.use_counts[value.index()] == 1 && value.index() > self.region_start;
        self.operations[value.index()].clone().filter(|_| is_mergeable)
    }

    /// Replaces the operations of the `merged` values, if a kernel takes those `operands`.
    fn merge_operations(
        &mut self,
        operation: Operation,
        operands: &[&[ValueId]],
        merged: &[ValueId],
    ) -> Option<FusedOperation> {
        let fused = FusedOperation { operation, operands: operands.iter().copied().flatten().copied().collect() };
        operation.uniform_patterns().contains(&fused.get_pattern(self.ir)).then(|| {
            merged.iter().for_each(|value| self.operations[value.index()] = None);
            fused
        })
    }

    fn fuse_operation(&mut self, outer: &FusedOperation) -> Option<FusedOperation> {
        match outer.operands[..] {
            [a] => self.fuse_unary(outer.operation, a),
            [a, b] if outer.operation == Add => (self.extend_dot(a, b).or_else(|| self.extend_dot(b, a)))
                .or_else(|| self.fuse_binary(Add, a, b))
                .or_else(|| self.fuse_binary(Add, b, a)),
            [a, b] if outer.operation == Subtract => self.fuse_binary(Subtract, a, b).or_else(|| {
                let product = self.get_mergeable_operation(b).filter(|inner| inner.operation == Multiply)?;
                self.merge_operations(SubtractProduct, &[&product.operands, &[a]], &[b])
            }),
            [a, b] if outer.operation == Multiply => {
                self.fuse_binary(Multiply, a, b).or_else(|| self.fuse_binary(Multiply, b, a))
            }
            [a, b] => self.fuse_binary(outer.operation, a, b),
            _ => None,
        }
    }

    fn fuse_unary(&mut self, outer: Operation, a: ValueId) -> Option<FusedOperation> {
        let inner = self.get_mergeable_operation(a)?;
        let operation = match (inner.operation, outer) {
            (SumOfSquares, InverseSqrt) => InverseLength,
            (Multiply, Fract) => FractOfProduct,
            _ => return None,
        };
        self.merge_operations(operation, &[&inner.operands], &[a])
    }

    /// Merges `a` into `a outer b`.
    fn fuse_binary(&mut self, outer: Operation, a: ValueId, b: ValueId) -> Option<FusedOperation> {
        let inner = self.get_mergeable_operation(a)?;
        let operation = match (inner.operation, outer) {
            (Multiply, Add) => MultiplyAdd,
            (Dot2, Add) => Dot2Add,
            (Dot3, Add) => Dot3Add,
            (Multiply, Subtract) => MultiplySubtract,
            (Add, Multiply) => AddMultiply,
            (Multiply, Multiply) => MultiplyTwice,
            (Maximum, Minimum) => Clamp,
            _ => return None,
        };
        self.merge_operations(operation, &[&inner.operands, &[b]], &[a])
    }

    /// Merges both operands of `sum + product`.
    fn extend_dot(&mut self, sum: ValueId, product: ValueId) -> Option<FusedOperation> {
        let factors = self.get_mergeable_operation(product).filter(|inner| inner.operation == Multiply)?.operands;
        let inner = self.get_mergeable_operation(sum)?;
        let operation = match (inner.operation, &inner.operands[..]) {
            (Multiply, _) => Dot2,
            (Dot2, &[a, b, c, d]) if a == b && c == d && factors[0] == factors[1] => {
                return self.merge_operations(SumOfSquares, &[&[a, c, factors[0]]], &[sum, product]);
            }
            (Dot2, _) => Dot3,
            (Dot3, _) => Dot4,
            _ => return None,
        };
        self.merge_operations(operation, &[&inner.operands, &factors], &[sum, product])
    }
}
