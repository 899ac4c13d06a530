//! The integer expressions of `#if` and `#elif`.

use super::lexer::{GlslToken, TokenKind, parse_integer};
use super::{CompileResult, SourceLocation};
use crate::shader::limits::MAX_NESTING;

/// The binary operators of the preprocessor and of the language, from the lowest precedence to the highest.
const BINARY_OPERATORS: [&[&str]; 11] = [
    &["||"],
    &["^^"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

pub fn get_precedence(token: &GlslToken) -> Option<usize> {
    BINARY_OPERATORS.iter().position(|operators| operators.contains(&&*token.text))
}

/// Evaluates `tokens`, in which macros must already be expanded.
pub fn evaluate_condition(tokens: &[GlslToken], location: SourceLocation) -> CompileResult<bool> {
    let mut parser = ConditionParser { tokens, location };
    let value = parser.parse_binary(0, true, 0)?;
    match parser.tokens.first() {
        Some(extra) => location.create_error(format_args!("unexpected `{}` in the condition", extra.text)),
        None => Ok(value != 0),
    }
}

struct ConditionParser<'a> {
    tokens: &'a [GlslToken],
    location: SourceLocation,
}

impl ConditionParser<'_> {
    /// An operand that `&&` or `||` skips is not `is_evaluated`, and may divide by zero.
    fn parse_binary(&mut self, min_precedence: usize, is_evaluated: bool, depth: usize) -> CompileResult<i64> {
        let mut left = self.parse_unary(is_evaluated, depth)?;
        while let [operator, rest @ ..] = self.tokens
            && let Some(precedence) = get_precedence(operator).filter(|&precedence| precedence >= min_precedence)
        {
            self.tokens = rest;
            let is_skipped = operator.has_text(if left == 0 { "&&" } else { "||" });
            let right = self.parse_binary(precedence + 1, is_evaluated && !is_skipped, depth + 1)?;
            left = match &*operator.text {
                "/" | "%" if right == 0 && is_evaluated => {
                    return self.location.create_error("the condition divides by zero");
                }
                "/" => left.checked_div(right).unwrap_or(0),
                "%" => left.checked_rem(right).unwrap_or(0),
                "*" => left.wrapping_mul(right),
                "+" => left.wrapping_add(right),
                "-" => left.wrapping_sub(right),
                "<<" => left.wrapping_shl(right as u32),
                ">>" => left.wrapping_shr(right as u32),
                "&" => left & right,
                "^" => left ^ right,
                "|" => left | right,
                "<" => (left < right).into(),
                ">" => (left > right).into(),
                "<=" => (left <= right).into(),
                ">=" => (left >= right).into(),
                "==" => (left == right).into(),
                "!=" => (left != right).into(),
                "&&" => (left != 0 && right != 0).into(),
                "||" => (left != 0 || right != 0).into(),
                other => return self.location.create_error(format_args!("the preprocessor has no operator `{other}`")),
            };
        }
        Ok(left)
    }

    fn parse_unary(&mut self, is_evaluated: bool, depth: usize) -> CompileResult<i64> {
        if depth > MAX_NESTING {
            return self.location.create_error(format_args!("the condition nests more than {MAX_NESTING} deep"));
        }
        let Some(token) = self.tokens.split_off_first() else {
            return self.location.create_error("the condition lacks an operand");
        };
        Ok(match &*token.text {
            "+" => self.parse_unary(is_evaluated, depth + 1)?,
            "-" => self.parse_unary(is_evaluated, depth + 1)?.wrapping_neg(),
            "~" => !self.parse_unary(is_evaluated, depth + 1)?,
            "!" => (self.parse_unary(is_evaluated, depth + 1)? == 0).into(),
            "(" => {
                let value = self.parse_binary(0, is_evaluated, depth + 1)?;
                if !self.tokens.split_off_first().is_some_and(|token| token.has_text(")")) {
                    return self.location.create_error("the condition lacks a closing `)`");
                }
                value
            }
            _ if token.kind == TokenKind::Identifier => 0,
            text => match parse_integer(text.trim_end_matches(['u', 'U'])) {
                Some(value) => value as i64,
                None => return self.location.create_error(format_args!("`{text}` in the condition is not an integer")),
            },
        })
    }
}
