//! The grammar of expressions (chapter 5), with literals, names, fields, swizzles and indices.

use super::{CompileResult, GlslParser};
use crate::shader::glsl::builtin_variables::find_builtin_constant;
use crate::shader::glsl::condition::get_precedence;
use crate::shader::glsl::lexer::{TokenKind, parse_integer};
use crate::shader::glsl::lower::evaluate_constant;
use crate::shader::glsl::tree::{Expression, ExpressionId, ExpressionKind, StorageClass, VariableAccess, VariableId};
use crate::shader::glsl::types::{GlslType, NumericType};
use crate::shader::limits::{MAX_TEXTURE_COORDS, MAX_TREE_DEPTH};
use arrayvec::ArrayVec;
use std::rc::Rc;

impl GlslParser {
    pub(super) fn get_expression_type(&self, expression: ExpressionId) -> GlslType {
        self.unit.expressions[expression].value_type.clone()
    }

    /// Adds an expression node, which is constant if `kind` allows that and all `operands` are constant.
    pub(super) fn add_expression(
        &mut self,
        kind: ExpressionKind,
        value_type: GlslType,
        operands: &[ExpressionId],
    ) -> CompileResult<ExpressionId> {
        let depth = 1 + operands.iter().map(|&operand| self.expression_depths[operand]).max().unwrap_or(0);
        if depth > MAX_TREE_DEPTH {
            return self.create_error(format_args!("the expression is more than {MAX_TREE_DEPTH} operators deep"));
        }
        let can_be_constant = match kind {
            ExpressionKind::Variable(_) | ExpressionKind::Assign { .. } | ExpressionKind::Call(..) => false,
            ExpressionKind::Builtin(function, _) => function.can_be_constant(),
            _ => true,
        };
        let is_constant = can_be_constant && operands.iter().all(|&operand| self.unit.expressions[operand].is_constant);
        self.expression_depths.push(depth);
        self.unit.expressions.push(Expression { kind, value_type, is_constant });
        Ok(self.unit.expressions.len() - 1)
    }

    pub(super) fn add_scalar(&mut self, value_type: GlslType, bits: u32) -> CompileResult<ExpressionId> {
        self.add_expression(ExpressionKind::Constant([bits].into()), value_type, &[])
    }

    fn add_integer(&mut self, value: i32) -> CompileResult<ExpressionId> {
        self.add_scalar(GlslType::INT, (value as f32).to_bits())
    }

    /// Replaces the tree of a constant expression with its value.
    pub(super) fn fold_constant(&mut self, expression: ExpressionId) -> CompileResult<ExpressionId> {
        if !matches!(self.unit.expressions[expression].kind, ExpressionKind::Constant(_)) {
            let (value, work) = evaluate_constant(&self.unit, expression)?;
            self.add_work(work)?;
            self.unit.expressions[expression].kind = ExpressionKind::Constant(value);
        }
        Ok(expression)
    }

    /// Returns the value of a constant expression of type `int`, and otherwise `None`.
    pub(super) fn evaluate_integer(&mut self, expression: ExpressionId) -> CompileResult<Option<i32>> {
        if !self.unit.expressions[expression].is_constant || self.get_expression_type(expression) != GlslType::INT {
            return Ok(None);
        }
        self.fold_constant(expression)?;
        let ExpressionKind::Constant(value) = &self.unit.expressions[expression].kind else { return Ok(None) };
        Ok(Some(f32::from_bits(value[0]) as i32))
    }

    pub(super) fn parse_expression(&mut self) -> CompileResult<ExpressionId> {
        let mut left = self.parse_assignment()?;
        while self.accept_token(",") {
            let operands = [left, self.parse_assignment()?];
            left = self.add_expression(
                ExpressionKind::Sequence(operands),
                self.get_expression_type(operands[1]),
                &operands,
            )?;
        }
        Ok(left)
    }

    pub(super) fn parse_assignment(&mut self) -> CompileResult<ExpressionId> {
        self.parse_nested(|parser| {
            let target = parser.parse_conditional()?;
            if !matches!(
                &*parser.peek_token().text,
                "=" | "+=" | "-=" | "*=" | "/=" | "%=" | "<<=" | ">>=" | "&=" | "^=" | "|="
            ) {
                return Ok(target);
            }
            let (operator, value) = (parser.take_token().text, parser.parse_assignment()?);
            parser.add_assignment(target, &operator[..operator.len() - 1], value, false)
        })
    }

    pub(super) fn parse_conditional(&mut self) -> CompileResult<ExpressionId> {
        let condition = self.parse_binary(0)?;
        if !self.accept_token("?") {
            return Ok(condition);
        }
        let if_true = self.parse_expression()?;
        self.expect_token(":")?;
        let if_false = self.parse_assignment()?;
        self.add_conditional([condition, if_true, if_false])
    }

    fn parse_binary(&mut self, min_precedence: usize) -> CompileResult<ExpressionId> {
        let mut left = self.parse_unary()?;
        while let Some(precedence) =
            get_precedence(self.peek_token()).filter(|&precedence| precedence >= min_precedence)
        {
            let (operator, right) = (self.take_token().text, self.parse_binary(precedence + 1)?);
            left = self.add_binary(&operator, [left, right])?;
        }
        Ok(left)
    }

    fn parse_unary(&mut self) -> CompileResult<ExpressionId> {
        if matches!(&*self.peek_token().text, "+" | "-" | "!" | "~" | "++" | "--") {
            let (operator, operand) = (self.take_token().text, self.parse_nested(Self::parse_unary)?);
            return self.add_unary(&operator, operand, false);
        }
        let mut base = self.parse_primary()?;
        while matches!(&*self.peek_token().text, "[" | "." | "++" | "--") {
            base = match &*self.take_token().text {
                "[" => self.parse_index(base)?,
                "." => self.parse_selection(base)?,
                operator => self.add_unary(operator, base, true)?,
            };
        }
        Ok(base)
    }

    fn parse_primary(&mut self) -> CompileResult<ExpressionId> {
        let token = self.peek_token().clone();
        if token.kind == TokenKind::Number {
            self.take_token();
            self.add_literal(&token.text)
        } else if self.accept_token("true") || self.accept_token("false") {
            self.add_scalar(GlslType::BOOL, if token.has_text("true") { !0 } else { 0 })
        } else if self.accept_token("(") {
            let inner = self.parse_expression()?;
            self.expect_token(")").map(|()| inner)
        } else if token.kind != TokenKind::Identifier {
            self.create_syntax_error("an expression")
        } else if self.find_type(&token.text).is_some() {
            self.parse_nested(Self::parse_constructor)
        } else {
            let name = self.expect_identifier()?;
            if self.peek_token().has_text("(") { self.parse_call(&name) } else { self.add_name(&name) }
        }
    }

    fn add_literal(&mut self, text: &str) -> CompileResult<ExpressionId> {
        if let Some(integer) = parse_integer(text) {
            return self.add_integer(integer as i32);
        }
        let is_float = text.contains(['.', 'e', 'E']);
        match text.strip_suffix(['f', 'F']).unwrap_or(text).parse::<f32>() {
            Ok(value) if is_float => self.add_scalar(GlslType::FLOAT, value.to_bits()),
            _ => self.create_error(format_args!("`{text}` is not a valid number")),
        }
    }

    pub(super) fn add_name(&mut self, name: &Rc<str>) -> CompileResult<ExpressionId> {
        match (self.find_variable(name), find_builtin_constant(name)) {
            (Some(variable), _) => self.add_variable_reference(variable),
            (None, Some(constant)) => self.add_integer(constant as i32),
            (None, None) => self.create_error(format_args!("`{name}` is not a declared variable")),
        }
    }

    pub(super) fn add_variable_reference(&mut self, id: VariableId) -> CompileResult<ExpressionId> {
        let variable = &mut self.unit.variables[id];
        variable.is_used = true;
        variable.whole_use_count += 1;
        let kind = match variable.initializer.map(|initializer| &self.unit.expressions[initializer].kind) {
            Some(ExpressionKind::Constant(value)) if variable.is_constant => ExpressionKind::Constant(value.clone()),
            _ => ExpressionKind::Variable(id),
        };
        let value_type = variable.value_type.clone();
        self.unit.accesses.push(VariableAccess::Read(id));
        self.add_expression(kind, value_type, &[])
    }

    fn parse_index(&mut self, base: ExpressionId) -> CompileResult<ExpressionId> {
        let index = self.parse_expression()?;
        self.expect_token("]")?;
        let base_type = self.get_expression_type(base);
        let (element, length) = match base_type {
            GlslType::Array(ref element, length) => (GlslType::clone(element), length),
            GlslType::Numeric(NumericType { rows, columns: columns @ 2.., .. }) => {
                (GlslType::float_vector(rows), columns)
            }
            GlslType::Numeric(NumericType { scalar, rows: rows @ 2.., .. }) => (GlslType::vector(scalar, 1), rows),
            _ => return self.create_error(format_args!("`{base_type}` cannot be indexed")),
        };
        if self.get_expression_type(index) != GlslType::INT {
            return self
                .create_error(format_args!("an index must be an `int`, not `{}`", self.get_expression_type(index)));
        }
        match (self.evaluate_integer(index)?, &self.unit.expressions[base].kind) {
            (None, _) if length == 0 => {
                return self.create_error("an array without a declared length needs constant indices");
            }
            (Some(position @ 0..), &ExpressionKind::Variable(id))
                if base_type.is_array() && (length == 0 || (position as usize) < length) =>
            {
                let min_length = position as usize + 1;
                self.check_size(element.clone().into_array(min_length))?;
                let variable = &mut self.unit.variables[id];
                variable.min_length = variable.min_length.max(min_length);
                variable.whole_use_count = variable.whole_use_count.saturating_sub(1);
                if matches!(variable.storage, StorageClass::Input(_) | StorageClass::Output(_))
                    && length == 0
                    && min_length > MAX_TEXTURE_COORDS
                {
                    return self.create_error(format_args!(
                        "index {position} is not below gl_MaxTextureCoords={MAX_TEXTURE_COORDS}"
                    ));
                }
            }
            (Some(position), _) if position as usize >= length => {
                return self.create_error(format_args!("index {position} is out of range for `{base_type}`"));
            }
            _ => {}
        }
        let mut root = base;
        while let ExpressionKind::Field { base, .. } | ExpressionKind::Index { base, .. } =
            self.unit.expressions[root].kind
        {
            root = base;
        }
        if let ExpressionKind::Variable(id) = self.unit.expressions[root].kind {
            self.unit.variables[id].has_dynamic_index |= !self.unit.expressions[index].is_constant;
        }
        self.add_expression(ExpressionKind::Index { base, index }, element, &[base, index])
    }

    /// Parses the field name or swizzle after a `.`.
    fn parse_selection(&mut self, base: ExpressionId) -> CompileResult<ExpressionId> {
        let (name, base_type) = (self.expect_identifier()?, self.get_expression_type(base));
        let selection = match &base_type {
            GlslType::Array(_, length @ 1..) if *name == *"length" => {
                self.require_version_120("`length()`")?;
                self.expect_token("(")?;
                self.expect_token(")")?;
                return self.add_integer(*length as i32);
            }
            GlslType::Struct(structure) => structure
                .find_field(&name)
                .map(|(field_type, offset)| (ExpressionKind::Field { base, offset }, field_type.clone())),
            &GlslType::Numeric(NumericType { scalar, rows: rows @ 2.., columns: 1 }) if name.len() <= 4 => {
                let find_components = |set: &str| name.chars().map(|letter| set[..rows].find(letter)).collect();
                let components: Option<ArrayVec<_, 4>> = ["xyzw", "rgba", "stpq"].into_iter().find_map(find_components);
                components.map(|components| {
                    (ExpressionKind::Swizzle { base, components }, GlslType::vector(scalar, name.len()))
                })
            }
            _ => None,
        };
        match selection {
            Some((kind, value_type)) => self.add_expression(kind, value_type, &[base]),
            None => self.create_error(format_args!("`{base_type}` has no field or swizzle `{name}`")),
        }
    }
}
