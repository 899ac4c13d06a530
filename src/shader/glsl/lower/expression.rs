//! Lowers expressions to the values of their scalars.

use super::{CompileResult, Lowerer};
use crate::shader::glsl::create_link_error;
use crate::shader::glsl::tree::{BinaryOperator, ExpressionId, ExpressionKind, FunctionId};
use crate::shader::glsl::types::{BaseType, GlslType, NumericType};
use crate::shader::ir::{IrBuilder, Operation, ValueId};

/// Applies `function` to the corresponding scalars of `operands`. An operand of one scalar is repeated.
pub fn map_components<const N: usize>(
    operands: [&[ValueId]; N],
    mut function: impl FnMut([ValueId; N]) -> ValueId,
) -> Vec<ValueId> {
    let size = operands.iter().map(|operand| operand.len()).max().unwrap_or(0);
    (0..size).map(|index| function(operands.map(|operand| operand[index % operand.len()]))).collect()
}

/// The mask of `a operator b`, for a comparison of two scalars.
pub fn emit_comparison(
    builder: &mut IrBuilder,
    operator: BinaryOperator,
    is_boolean: bool,
    [a, b]: [ValueId; 2],
) -> ValueId {
    match operator {
        BinaryOperator::Less => builder.emit(Operation::Less, [a, b]),
        BinaryOperator::LessEqual => builder.emit(Operation::LessEqual, [a, b]),
        BinaryOperator::Greater => builder.emit(Operation::Less, [b, a]),
        BinaryOperator::GreaterEqual => builder.emit(Operation::LessEqual, [b, a]),
        _ => {
            let mask = builder.emit(if is_boolean { Operation::Xor } else { Operation::Equal }, [a, b]);
            if is_boolean == (operator == BinaryOperator::Equal) { builder.emit_not(mask) } else { mask }
        }
    }
}

/// Appends whether each scalar of `value_type` is a boolean.
fn list_boolean_scalars(value_type: &GlslType, flags: &mut Vec<bool>) {
    match value_type {
        GlslType::Numeric(numeric) => {
            flags.extend(std::iter::repeat_n(numeric.scalar == BaseType::Bool, numeric.scalar_count()))
        }
        GlslType::Struct(structure) => {
            structure.fields.iter().for_each(|(_, field_type, _)| list_boolean_scalars(field_type, flags))
        }
        GlslType::Array(element, length) => (0..*length).for_each(|_| list_boolean_scalars(element, flags)),
        GlslType::Void | GlslType::Sampler(_) => {}
    }
}

impl<'a> Lowerer<'a> {
    pub(super) fn get_expression_type(&self, expression: ExpressionId) -> &'a GlslType {
        &self.unit.expressions[expression].value_type
    }

    pub(super) fn lower_expression(&mut self, id: ExpressionId) -> CompileResult<Vec<ValueId>> {
        let values = self.lower_nested(|lowerer| lowerer.lower_expression_kind(id))?;
        self.add_work(values.len())?;
        Ok(values)
    }

    pub(super) fn lower_arguments(&mut self, arguments: &[ExpressionId]) -> CompileResult<Vec<Vec<ValueId>>> {
        arguments.iter().map(|&argument| self.lower_expression(argument)).collect()
    }

    fn lower_expression_kind(&mut self, id: ExpressionId) -> CompileResult<Vec<ValueId>> {
        use ExpressionKind::*;
        match &self.unit.expressions[id].kind {
            Constant(_) | Variable(_) | Field { .. } | Swizzle { .. } | Index { .. } => {
                self.lower_reference(id).and_then(|reference| self.read_reference(&reference))
            }
            Construct(arguments) => self.lower_constructor(self.get_expression_type(id), arguments),
            Negate(operand) => Ok(map_components([&self.lower_expression(*operand)?], |value| {
                self.builder.emit(Operation::Negate, value)
            })),
            Not(operand) => {
                Ok(map_components([&self.lower_expression(*operand)?], |[value]| self.builder.emit_not(value)))
            }
            &Binary(operator @ (BinaryOperator::And | BinaryOperator::Or), [left, right]) => {
                let (left, deciding_side) = (self.lower_expression(left)?[0], operator == BinaryOperator::Or);
                let decided = if deciding_side { ValueId::TRUE } else { ValueId::FALSE };
                self.lower_branch(left, |lowerer, side| {
                    if side == deciding_side { Ok(vec![decided]) } else { lowerer.lower_expression(right) }
                })
            }
            &Binary(operator, operands) => {
                let (left, right) = (self.lower_expression(operands[0])?, self.lower_expression(operands[1])?);
                Ok(self.apply_binary(operator, operands, [&left, &right]))
            }
            &Assign { target, operator, value, yields_previous } => {
                let (reference, mut values) = (self.lower_reference(target)?, self.lower_expression(value)?);
                let mut previous = Vec::new();
                if let Some(operator) = operator {
                    previous = self.read_reference(&reference)?;
                    values = self.apply_binary(operator, [target, value], [&previous, &values]);
                }
                self.write_reference(&reference, &values)?;
                Ok(if yields_previous { previous } else { values })
            }
            &Conditional([condition, if_true, if_false]) => {
                let condition = self.lower_expression(condition)?[0];
                self.lower_branch(condition, |lowerer, side| {
                    lowerer.lower_expression(if side { if_true } else { if_false })
                })
            }
            &Sequence([first, second]) => self.lower_expression(first).and_then(|_| self.lower_expression(second)),
            Call(function, arguments) => self.lower_call(*function, arguments),
            Builtin(function, arguments) => self.lower_builtin(*function, arguments, self.get_expression_type(id)),
        }
    }

    fn lower_call(&mut self, id: FunctionId, arguments: &[ExpressionId]) -> CompileResult<Vec<ValueId>> {
        let function = &self.unit.functions[id];
        let Some(callee) = self.stage.callees[self.unit_index][id] else {
            return create_link_error(format_args!("function `{}` is called but not defined", function.name));
        };
        let (mut values, mut outputs) = (Vec::new(), Vec::new());
        for (index, (&argument, qualifiers)) in arguments.iter().zip(&function.parameter_qualifiers).enumerate() {
            let reference = self.lower_reference(argument)?;
            values.push(self.read_reference(&reference)?);
            outputs.extend(qualifiers.is_out.then_some((index, reference)));
        }
        let result = self.inline_function(callee, &mut values)?;
        outputs.iter().try_for_each(|(index, reference)| self.write_reference(reference, &values[*index]))?;
        Ok(result)
    }

    fn convert_scalar(&mut self, value: ValueId, from: BaseType, to: BaseType) -> ValueId {
        match (from, to) {
            (BaseType::Float, BaseType::Int) => self.builder.emit(Operation::Truncate, [value]),
            (BaseType::Bool, BaseType::Int | BaseType::Float) => self.builder.emit_mask_to_float(value),
            (BaseType::Int | BaseType::Float, BaseType::Bool) => self.builder.emit_is_nonzero(value),
            _ => value,
        }
    }

    fn lower_constructor(&mut self, result_type: &GlslType, arguments: &[ExpressionId]) -> CompileResult<Vec<ValueId>> {
        let argument_values = self.lower_arguments(arguments)?;
        let Some(result) = result_type.as_numeric() else { return Ok(argument_values.concat()) };
        let types: Vec<_> =
            arguments.iter().filter_map(|&argument| self.get_expression_type(argument).as_numeric()).collect();
        let mut values = Vec::new();
        for (argument, argument_type) in argument_values.iter().zip(&types) {
            values
                .extend(argument.iter().map(|&value| self.convert_scalar(value, argument_type.scalar, result.scalar)));
        }
        let get_scalar = |index: usize| {
            let (column, row, source) = (index / result.rows, index % result.rows, types[0]);
            let diagonal = |value| if row == column { value } else { ValueId::ZERO };
            match (result.is_matrix(), values.len()) {
                (true, 1) => diagonal(values[0]),
                (true, _) if source.is_matrix() && row < source.rows && column < source.columns => {
                    values[column * source.rows + row]
                }
                (true, _) if source.is_matrix() => diagonal(ValueId::ONE),
                (_, length) => values[index % length],
            }
        };
        Ok((0..result.scalar_count()).map(get_scalar).collect())
    }

    fn apply_binary(
        &mut self,
        operator: BinaryOperator,
        operands: [ExpressionId; 2],
        values: [&[ValueId]; 2],
    ) -> Vec<ValueId> {
        let (types, builder) = (operands.map(|operand| self.get_expression_type(operand)), &mut self.builder);
        let operation = match (operator, types) {
            (BinaryOperator::Multiply, [&GlslType::Numeric(left), &GlslType::Numeric(right)])
                if left.scalar_count() > 1 && right.scalar_count() > 1 && (left.is_matrix() || right.is_matrix()) =>
            {
                return multiply_matrices(builder, left, right, values);
            }
            (BinaryOperator::Divide, [&GlslType::Numeric(left), &GlslType::Numeric(right)])
                if (left.scalar, right.scalar) == (BaseType::Int, BaseType::Int) =>
            {
                return map_components(values, |pair| {
                    let quotient = builder.emit(Operation::Divide, pair);
                    builder.emit(Operation::Truncate, [quotient])
                });
            }
            (BinaryOperator::Add, _) => Operation::Add,
            (BinaryOperator::Subtract, _) => Operation::Subtract,
            (BinaryOperator::Multiply, _) => Operation::Multiply,
            (BinaryOperator::Divide, _) => Operation::Divide,
            (BinaryOperator::Xor, _) => Operation::Xor,
            (BinaryOperator::Equal | BinaryOperator::NotEqual, _) => {
                let (mut flags, mut are_equal) = (Vec::new(), ValueId::TRUE);
                list_boolean_scalars(types[0], &mut flags);
                for ((is_boolean, &a), &b) in flags.into_iter().zip(values[0]).zip(values[1]) {
                    let is_equal = emit_comparison(builder, BinaryOperator::Equal, is_boolean, [a, b]);
                    are_equal = builder.emit(Operation::And, [are_equal, is_equal]);
                }
                return vec![if operator == BinaryOperator::Equal { are_equal } else { builder.emit_not(are_equal) }];
            }
            _ => return map_components(values, |pair| emit_comparison(builder, operator, false, pair)),
        };
        map_components(values, |pair| builder.emit(operation, pair))
    }
}

/// A vector on the left is a row, and one on the right a column.
fn multiply_matrices(
    builder: &mut IrBuilder,
    left: NumericType,
    right: NumericType,
    values: [&[ValueId]; 2],
) -> Vec<ValueId> {
    let row_count = if left.is_matrix() { left.rows } else { 1 };
    let mut product = Vec::new();
    for column in values[1].chunks(right.rows) {
        for row in 0..row_count {
            let row: Vec<_> = values[0][row..].iter().step_by(row_count).copied().collect();
            product.push(builder.emit_dot(&row, column));
        }
    }
    product
}
