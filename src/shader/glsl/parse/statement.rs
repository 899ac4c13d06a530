//! Statements (chapter 6).

use super::declaration::TypeQualifiers;
use super::{CompileResult, GlslParser};
use crate::shader::glsl::tree::{ExpressionId, LoopStatement, Statement, StatementId, VariableAccess};
use crate::shader::glsl::types::GlslType;
use crate::shader::interface::ShaderStage;

impl GlslParser {
    pub(super) fn add_statement(&mut self, statement: Statement) -> StatementId {
        self.unit.statements.push(statement);
        self.unit.statements.len() - 1
    }

    /// Parses the statements after `{`, in the current scope.
    pub(super) fn parse_block(&mut self) -> CompileResult<StatementId> {
        let mut statements = Vec::new();
        while !self.accept_token("}") {
            self.parse_statement(&mut statements)?;
        }
        Ok(self.add_statement(Statement::Block(statements)))
    }

    /// Parses the statement of an `if` or a loop, in the current scope.
    fn parse_substatement(&mut self) -> CompileResult<StatementId> {
        let mut statements = Vec::new();
        self.parse_statement(&mut statements)?;
        Ok(self.add_statement(Statement::Block(statements)))
    }

    fn parse_statement(&mut self, statements: &mut Vec<StatementId>) -> CompileResult<()> {
        let keyword = self.peek_token().text.clone();
        if !matches!(&*keyword, "{" | "if" | "for" | "while" | "do" | "return" | "break" | "continue" | "discard") {
            return self.parse_simple_statement(statements);
        }
        self.take_token();
        statements.push(self.parse_nested(|parser| match &*keyword {
            "{" => parser.parse_in_scope(Self::parse_block),
            "if" => parser.parse_if(),
            "for" | "while" | "do" => parser.parse_in_scope(|parser| parser.parse_loop(&keyword)),
            _ => parser.parse_jump(&keyword),
        })?);
        Ok(())
    }

    fn parse_simple_statement(&mut self, statements: &mut Vec<StatementId>) -> CompileResult<()> {
        if self.is_at_declaration() {
            return self.parse_declaration(statements);
        }
        if !self.peek_token().has_text(";") {
            let expression = self.parse_expression()?;
            statements.push(self.add_statement(Statement::Expression(expression)));
        }
        self.expect_token(";")
    }

    pub(super) fn check_condition(&self, condition: ExpressionId) -> CompileResult<ExpressionId> {
        match self.get_expression_type(condition) {
            boolean if boolean == GlslType::BOOL => Ok(condition),
            other => self.create_error(format_args!("a condition must be a `bool`, not `{other}`")),
        }
    }

    fn parse_parenthesized_condition(&mut self) -> CompileResult<ExpressionId> {
        self.expect_token("(")?;
        let condition = self.parse_expression()?;
        self.expect_token(")")?;
        self.check_condition(condition)
    }

    fn parse_if(&mut self) -> CompileResult<StatementId> {
        let condition = self.parse_parenthesized_condition()?;
        let if_true = self.parse_in_scope(Self::parse_substatement)?;
        let if_false =
            if self.accept_token("else") { Some(self.parse_in_scope(Self::parse_substatement)?) } else { None };
        Ok(self.add_statement(Statement::If { condition, branches: [Some(if_true), if_false] }))
    }

    /// A condition that declares a variable becomes an assignment, with the declaration appended to `statements`.
    fn parse_loop_condition(&mut self, statements: &mut Vec<StatementId>) -> CompileResult<ExpressionId> {
        let condition = if self.is_at_declaration() {
            let (value_type, name) = (self.parse_type()?, self.expect_identifier()?);
            self.expect_token("=")?;
            let value = self.parse_assignment()?;
            self.check_assignable(&value_type, value)?;
            let (variable, declaration) = self.declare_variable(&name, value_type, TypeQualifiers::default(), None)?;
            statements.extend(declaration);
            self.add_initialization(variable, value)?
        } else {
            self.parse_expression()?
        };
        self.check_condition(condition)
    }

    fn parse_loop(&mut self, keyword: &str) -> CompileResult<StatementId> {
        let (mut statements, mut condition, mut step) = (Vec::new(), None, None);
        let tests_first = keyword != "do";
        if tests_first {
            self.expect_token("(")?;
        }
        if keyword == "for" {
            self.parse_simple_statement(&mut statements)?;
        }
        let first_access = self.unit.accesses.len();
        if keyword == "while" || keyword == "for" && !self.peek_token().has_text(";") {
            condition = Some(self.parse_loop_condition(&mut statements)?);
        }
        if keyword == "for" {
            self.expect_token(";")?;
            step = if self.peek_token().has_text(")") { None } else { Some(self.parse_expression()?) };
        }
        if tests_first {
            self.expect_token(")")?;
        }
        let first_variable = self.unit.variables.len();
        self.loop_depth += 1;
        let body = if tests_first { self.parse_substatement() } else { self.parse_in_scope(Self::parse_substatement) }?;
        self.loop_depth -= 1;
        if !tests_first {
            self.expect_token("while")?;
            condition = Some(self.parse_parenthesized_condition()?);
            self.expect_token(";")?;
        }
        let accesses = first_access..self.unit.accesses.len();
        statements.push(self.add_statement(Statement::Loop(LoopStatement {
            condition,
            step,
            body,
            tests_first,
            first_variable,
            accesses,
        })));
        Ok(self.add_statement(Statement::Block(statements)))
    }

    fn parse_jump(&mut self, keyword: &str) -> CompileResult<StatementId> {
        let statement = match keyword {
            "break" | "continue" if self.loop_depth == 0 => {
                return self.create_error(format_args!("`{keyword}` is not in a loop"));
            }
            "break" => Statement::Break,
            "continue" => Statement::Continue,
            "discard" if self.unit.stage == ShaderStage::Fragment => Statement::Discard,
            "discard" => return self.create_error("only a fragment shader can `discard`"),
            _ => {
                let value = if self.peek_token().has_text(";") { None } else { Some(self.parse_expression()?) };
                let actual = value.map_or(GlslType::Void, |value| self.get_expression_type(value));
                let expected = self.current_function.map_or(&GlslType::Void, |id| &self.unit.functions[id].return_type);
                if actual != *expected || value.is_some() && actual == GlslType::Void {
                    return self.create_error(format_args!(
                        "a function of type `{expected}` cannot return a value of type `{actual}`"
                    ));
                }
                Statement::Return(value)
            }
        };
        self.unit.accesses.extend(match statement {
            Statement::Return(_) => Some(VariableAccess::Return),
            Statement::Discard => Some(VariableAccess::Discard),
            _ => None,
        });
        self.expect_token(";")?;
        Ok(self.add_statement(statement))
    }
}
