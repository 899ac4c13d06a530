//! The types of the operators' operands and results (sections 5.8 to 5.11).

use super::{CompileResult, GlslParser};
use crate::shader::glsl::tree::{BinaryOperator, ExpressionId, ExpressionKind, VariableAccess, VariableId};
use crate::shader::glsl::types::{BaseType, GlslType, NumericType};

/// Returns the result type of `+`, `-`, `*` or `/`.
fn get_arithmetic_type(
    operator: BinaryOperator,
    left: NumericType,
    right: NumericType,
    version: u32,
) -> Option<GlslType> {
    let scalar = match (left.scalar, right.scalar) {
        (BaseType::Bool, _) | (_, BaseType::Bool) => return None,
        (a, b) if a == b => a,
        _ if version >= 120 => BaseType::Float,
        _ => return None,
    };
    let is_product = operator == BinaryOperator::Multiply;
    let (rows, columns) = match (left.scalar_count(), right.scalar_count()) {
        (1, _) => (right.rows, right.columns),
        (_, 1) => (left.rows, left.columns),
        _ if is_product && left.is_matrix() => (left.columns == right.rows).then_some((left.rows, right.columns))?,
        _ if is_product && right.is_matrix() => (left.rows == right.rows).then_some((right.columns, 1))?,
        _ => Some((left.rows, left.columns)).filter(|&shape| shape == (right.rows, right.columns))?,
    };
    Some(GlslType::Numeric(NumericType { scalar, rows, columns }))
}

impl GlslParser {
    /// Returns the type to which both operands convert implicitly.
    fn find_common_type(&self, operands: [ExpressionId; 2]) -> Option<GlslType> {
        let ([a, b], version) = (operands.map(|operand| self.get_expression_type(operand)), self.options.version);
        let common =
            if a.is_convertible_to(&b, version) { b } else { b.is_convertible_to(&a, version).then_some(a)? };
        Some(common)
            .filter(|common| !common.has_sampler() && !common.is_unsized() && (version >= 120 || !common.has_array()))
    }

    fn check_binary(&self, text: &str, operands: [ExpressionId; 2]) -> CompileResult<(BinaryOperator, GlslType)> {
        use BinaryOperator::*;
        let operator = match text {
            "+" => Add,
            "-" => Subtract,
            "*" => Multiply,
            "/" => Divide,
            "<" => Less,
            "<=" => LessEqual,
            ">" => Greater,
            ">=" => GreaterEqual,
            "==" => Equal,
            "!=" => NotEqual,
            "&&" => And,
            "||" => Or,
            "^^" => Xor,
            _ => return self.create_error(format_args!("operator `{text}` is reserved in GLSL 1.10 and 1.20")),
        };
        let [left, right] = operands.map(|operand| self.get_expression_type(operand));
        let to_bool =
            |accepts: fn(&GlslType) -> bool| self.find_common_type(operands).filter(accepts).map(|_| GlslType::BOOL);
        let result = match operator {
            Add | Subtract | Multiply | Divide => (left.as_numeric().zip(right.as_numeric()))
                .and_then(|(left, right)| get_arithmetic_type(operator, left, right, self.options.version)),
            Less | LessEqual | Greater | GreaterEqual => {
                to_bool(|common| [GlslType::INT, GlslType::FLOAT].contains(common))
            }
            Equal | NotEqual => to_bool(|common| *common != GlslType::Void),
            And | Or | Xor => to_bool(|common| *common == GlslType::BOOL),
        };
        match result {
            Some(result) => Ok((operator, result)),
            None => self.create_error(format_args!("operator `{text}` does not take `{left}` and `{right}`")),
        }
    }

    pub(super) fn add_binary(&mut self, text: &str, operands: [ExpressionId; 2]) -> CompileResult<ExpressionId> {
        let (operator, result_type) = self.check_binary(text, operands)?;
        self.add_expression(ExpressionKind::Binary(operator, operands), result_type, &operands)
    }

    pub(super) fn add_unary(
        &mut self,
        text: &str,
        operand: ExpressionId,
        is_postfix: bool,
    ) -> CompileResult<ExpressionId> {
        let operand_type = self.get_expression_type(operand);
        let scalar = operand_type.as_numeric().map(|numeric| numeric.scalar).filter(|&scalar| scalar != BaseType::Bool);
        let kind = match (text, scalar) {
            ("!", _) if operand_type == GlslType::BOOL => ExpressionKind::Not(operand),
            ("-", Some(_)) => ExpressionKind::Negate(operand),
            ("+", Some(_)) => ExpressionKind::Construct(vec![operand]),
            ("++" | "--", Some(scalar)) => {
                let one = self.add_scalar(GlslType::vector(scalar, 1), 1f32.to_bits())?;
                return self.add_assignment(operand, &text[1..], one, is_postfix);
            }
            _ => return self.create_error(format_args!("operator `{text}` does not take `{operand_type}`")),
        };
        self.add_expression(kind, operand_type, &[operand])
    }

    pub(super) fn add_conditional(&mut self, operands: [ExpressionId; 3]) -> CompileResult<ExpressionId> {
        let [condition, if_true, if_false] = operands;
        self.check_condition(condition)?;
        let Some(result_type) = self.find_common_type([if_true, if_false]) else {
            let (first, second) = (self.get_expression_type(if_true), self.get_expression_type(if_false));
            return self.create_error(format_args!("operator `?:` cannot choose between `{first}` and `{second}`"));
        };
        self.add_expression(ExpressionKind::Conditional(operands), result_type, &operands)
    }

    pub(super) fn check_assignable(&self, target_type: &GlslType, value: ExpressionId) -> CompileResult<()> {
        if target_type.is_array() {
            self.require_version_120("assignment of a whole array")?;
        }
        let value_type = self.get_expression_type(value);
        if !value_type.is_convertible_to(target_type, self.options.version)
            || value_type.scalar_count() == 0
            || value_type.has_sampler()
        {
            return self.create_error(format_args!("cannot assign `{value_type}` to `{target_type}`"));
        }
        Ok(())
    }

    /// Checks that `target` is an l-value, and records that its variable is written.
    pub(super) fn mark_written(&mut self, mut target: ExpressionId) -> CompileResult<()> {
        loop {
            target = match &self.unit.expressions[target].kind {
                ExpressionKind::Field { base, .. } | ExpressionKind::Index { base, .. } => *base,
                ExpressionKind::Swizzle { base, components } => {
                    if (1..components.len()).any(|index| components[..index].contains(&components[index])) {
                        return self.create_error("a swizzle that repeats a component cannot be assigned to");
                    }
                    *base
                }
                &ExpressionKind::Variable(id) if self.unit.variables[id].is_read_only => {
                    return self.create_error(format_args!("`{}` is read-only", self.unit.variables[id].name));
                }
                &ExpressionKind::Variable(id) => {
                    self.unit.variables[id].is_written = true;
                    self.unit.accesses.push(VariableAccess::Write(id));
                    return Ok(());
                }
                _ => return self.create_error("the expression is not an l-value"),
            };
        }
    }

    /// Adds an assignment. `operator` is the prefix of a compound assignment, and is empty for `=`.
    pub(super) fn add_assignment(
        &mut self,
        target: ExpressionId,
        operator: &str,
        value: ExpressionId,
        yields_previous: bool,
    ) -> CompileResult<ExpressionId> {
        self.mark_written(target)?;
        let target_type = self.get_expression_type(target);
        let operator = if operator.is_empty() {
            self.check_assignable(&target_type, value)?;
            None
        } else {
            let (operator, result_type) = self.check_binary(operator, [target, value])?;
            if result_type != target_type {
                return self.create_error(format_args!("cannot assign `{result_type}` to `{target_type}`"));
            }
            Some(operator)
        };
        self.add_expression(
            ExpressionKind::Assign { target, operator, value, yields_previous },
            target_type,
            &[target, value],
        )
    }

    pub(super) fn add_initialization(
        &mut self,
        variable: VariableId,
        value: ExpressionId,
    ) -> CompileResult<ExpressionId> {
        let target = self.add_variable_reference(variable)?;
        self.add_assignment(target, "", value, false)
    }
}
