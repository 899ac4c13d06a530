//! Declarations of variables and structures (chapter 4).

use super::{CompileResult, GlslParser, Symbol};
use crate::shader::glsl::lexer::TokenKind;
use crate::shader::glsl::tree::{
    ExpressionId, ExpressionKind, Statement, StatementId, StorageClass, Variable, VariableId,
};
use crate::shader::glsl::types::{BaseType, GlslType, StructType};
use crate::shader::interface::{ShaderStage, varying_slot};
use crate::shader::limits::{MAX_STRUCT_NESTING, MAX_TEXTURE_COORDS, MAX_VARIABLE_SIZE};
use std::rc::Rc;
use std::sync::Arc;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct TypeQualifiers {
    storage: Option<StorageClass>,
    is_const: bool,
    is_invariant: bool,
    is_centroid: bool,
}

impl GlslParser {
    pub(super) fn is_at_declaration(&self) -> bool {
        match &*self.peek_token().text {
            "const" | "attribute" | "uniform" | "varying" | "struct" => true,
            "invariant" | "centroid" if self.options.version >= 120 => true,
            name if self.peek_token().kind == TokenKind::Identifier && self.find_type(name).is_some() => {
                // A constructor has `(` after its type, which may end in brackets.
                let (mut distance, mut depth) = (1, 0);
                while self.peek_ahead(distance).kind != TokenKind::EndOfInput
                    && (depth > 0 || self.peek_ahead(distance).has_text("["))
                {
                    depth += i32::from(self.peek_ahead(distance).has_text("["))
                        - i32::from(self.peek_ahead(distance).has_text("]"));
                    distance += 1;
                }
                !self.peek_ahead(distance).has_text("(")
            }
            _ => false,
        }
    }

    /// Parses a declaration, and appends its run-time initialization to `statements`.
    pub(super) fn parse_declaration(&mut self, statements: &mut Vec<StatementId>) -> CompileResult<()> {
        let is_120 = self.options.version >= 120;
        let is_invariant = is_120 && self.accept_token("invariant");
        if is_invariant && !self.is_at_declaration() {
            return self.parse_invariant_list();
        }
        let is_centroid = is_120 && self.accept_token("centroid");
        let storages = [
            ("attribute", StorageClass::Attribute),
            ("uniform", StorageClass::Uniform),
            ("varying", StorageClass::Varying),
        ];
        let storage = storages.into_iter().find(|(keyword, _)| self.accept_token(keyword)).map(|(_, storage)| storage);
        let qualifiers = TypeQualifiers {
            storage,
            is_const: storage.is_none() && self.accept_token("const"),
            is_invariant,
            is_centroid,
        };
        if (is_invariant || is_centroid) && storage != Some(StorageClass::Varying) {
            return self.create_error("only a varying can be `invariant` or `centroid`");
        }
        let base_type = self.parse_type()?;
        if self.accept_token(";") {
            return Ok(());
        }
        if self.peek_ahead(1).has_text("(") {
            if qualifiers != TypeQualifiers::default() {
                return self.create_error("a function's return type cannot have a qualifier");
            }
            return self.parse_function(base_type);
        }
        loop {
            let name = self.expect_identifier()?;
            let value_type = self.parse_array_suffix(base_type.clone())?;
            let initializer = if self.accept_token("=") { Some(self.parse_assignment()?) } else { None };
            statements.extend(self.declare_variable(&name, value_type, qualifiers, initializer)?.1);
            if !self.accept_token(",") {
                return self.expect_token(";");
            }
        }
    }

    fn parse_invariant_list(&mut self) -> CompileResult<()> {
        loop {
            let name = self.expect_identifier()?;
            let (is_global, stage) = (self.is_global_scope(), self.unit.stage);
            let variable = self.find_variable(&name).map(|id| &mut self.unit.variables[id]);
            let is_varying = |variable: &&mut Variable| match variable.storage {
                StorageClass::Output(_) => stage == ShaderStage::Vertex,
                StorageClass::Input(_) => stage == ShaderStage::Fragment,
                storage => storage == StorageClass::Varying,
            };
            match variable.filter(is_varying) {
                Some(variable) if is_global && !variable.is_used => variable.is_invariant = true,
                _ => {
                    return self.create_error(format_args!(
                        "`invariant {name}` needs global scope and a varying not yet used"
                    ));
                }
            }
            if !self.accept_token(",") {
                return self.expect_token(";");
            }
        }
    }

    pub(super) fn parse_type(&mut self) -> CompileResult<GlslType> {
        let base_type = if self.accept_token("struct") {
            self.parse_nested(Self::parse_struct)?
        } else if let Some(named) = self.find_type(&self.peek_token().text) {
            self.take_token();
            named
        } else {
            return self.create_syntax_error("a type");
        };
        if self.peek_token().has_text("[") {
            self.require_version_120("an array type")?;
        }
        self.parse_array_suffix(base_type)
    }

    /// Parses an optional `[length]` or `[]`.
    pub(super) fn parse_array_suffix(&mut self, element: GlslType) -> CompileResult<GlslType> {
        if !self.accept_token("[") {
            return Ok(element);
        }
        if element.is_array() || element == GlslType::Void {
            return self.create_error(format_args!("there are no arrays of `{element}`"));
        }
        if self.accept_token("]") {
            return Ok(element.into_array(0));
        }
        let expression = self.parse_conditional()?;
        self.expect_token("]")?;
        let is_sequence = matches!(self.unit.expressions[expression].kind, ExpressionKind::Sequence(_));
        match self.evaluate_integer(expression)? {
            Some(length) if length > 0 && !is_sequence => self.check_size(element.into_array(length as usize)),
            _ => self.create_error("an array's length must be a constant integer greater than 0"),
        }
    }

    pub(super) fn check_size(&self, value_type: GlslType) -> CompileResult<GlslType> {
        if value_type.scalar_count() > MAX_VARIABLE_SIZE {
            return self.create_error(format_args!("`{value_type}` has more than {MAX_VARIABLE_SIZE} scalars"));
        }
        Ok(value_type)
    }

    fn parse_struct(&mut self) -> CompileResult<GlslType> {
        let name = if self.peek_token().has_text("{") { None } else { Some(self.expect_identifier()?) };
        self.expect_token("{")?;
        let mut members = Vec::new();
        while members.is_empty() || !self.accept_token("}") {
            if self.peek_token().has_text("struct") && self.options.version >= 120 {
                return self.create_error("GLSL 1.20 does not allow a structure to be defined inside another");
            }
            let base_type = self.parse_type()?;
            loop {
                let field = self.expect_identifier()?;
                self.check_not_reserved(&field)?;
                let field_type = self.parse_array_suffix(base_type.clone())?;
                if field_type.scalar_count() == 0 {
                    return self.create_error(format_args!("field `{field}` cannot have the type `{field_type}`"));
                }
                members.push((field.to_string(), field_type));
                if !self.accept_token(",") {
                    break;
                }
            }
            self.expect_token(";")?;
        }
        let structure = StructType::new(name.as_deref().unwrap_or(""), members);
        if structure.has_duplicate_fields() {
            return self.create_error("two fields of the structure have the same name");
        }
        if structure.depth > MAX_STRUCT_NESTING {
            return self.create_error(format_args!("structures nest more than {MAX_STRUCT_NESTING} deep"));
        }
        let struct_type = self.check_size(GlslType::Struct(Arc::new(structure)))?;
        if let Some(name) = name {
            if self.is_global_scope() && self.overloads.contains_key(&name) {
                return self.create_error(format_args!("`{name}` is already declared as a function"));
            }
            self.declare_symbol(&name, Symbol::Type(struct_type.clone()))?;
        }
        Ok(struct_type)
    }

    pub(super) fn add_variable(&mut self, name: &Rc<str>, variable: Variable) -> CompileResult<VariableId> {
        self.declare_symbol(name, Symbol::Variable(self.unit.variables.len()))?;
        self.unit.variables.push(variable);
        Ok(self.unit.variables.len() - 1)
    }

    /// Returns the variable, and for a local one the statement that creates it.
    pub(super) fn declare_variable(
        &mut self,
        name: &Rc<str>,
        mut value_type: GlslType,
        qualifiers: TypeQualifiers,
        mut initializer: Option<ExpressionId>,
    ) -> CompileResult<(VariableId, Option<StatementId>)> {
        let TypeQualifiers { storage, is_const, is_invariant, is_centroid } = qualifiers;
        let storage =
            storage.unwrap_or(if self.is_global_scope() { StorageClass::Global } else { StorageClass::Local });
        self.check_storage(name, &value_type, storage)?;
        if let Some(expression) = &mut initializer {
            let source_type = self.get_expression_type(*expression);
            if value_type.is_unsized()
                && source_type.is_array()
                && source_type.strip_array() == value_type.strip_array()
            {
                value_type = source_type;
            }
            if matches!(storage, StorageClass::Attribute | StorageClass::Varying) {
                return self.create_error(format_args!(
                    "`{name}` is an attribute or a varying, and cannot have an initializer"
                ));
            }
            if storage == StorageClass::Uniform {
                self.require_version_120("an initializer of a uniform")?;
            }
            self.check_assignable(&value_type, *expression)?;
            let is_constant = self.unit.expressions[*expression].is_constant;
            if (is_const || storage == StorageClass::Uniform) && !is_constant {
                return self.create_error(format_args!("the initializer of `{name}` is not a constant expression"));
            }
            if is_constant && (is_const || storage != StorageClass::Local) {
                *expression = self.fold_constant(*expression)?;
            }
        } else if is_const {
            return self.create_error(format_args!("constant `{name}` has no initializer"));
        }
        let id = match self.redeclare_variable(name, &value_type, storage)? {
            Some(id) if storage == StorageClass::Local && !is_const => {
                let assignment = initializer.map(|value| self.add_initialization(id, value)).transpose()?;
                return Ok((id, assignment.map(|assignment| self.add_statement(Statement::Expression(assignment)))));
            }
            Some(id) => id,
            None => self.add_variable(name, Variable::new(name, value_type, storage))?,
        };
        let variable = &mut self.unit.variables[id];
        variable.is_read_only |=
            is_const || storage == StorageClass::Varying && self.unit.stage == ShaderStage::Fragment;
        (variable.is_constant, variable.is_centroid, variable.initializer) = (is_const, is_centroid, initializer);
        variable.is_invariant |= is_invariant;
        let is_created = storage == StorageClass::Local && !is_const;
        Ok((id, is_created.then(|| self.add_statement(Statement::Declare(id, initializer)))))
    }

    fn check_storage(&self, name: &str, value_type: &GlslType, storage: StorageClass) -> CompileResult<()> {
        let is_float = value_type.strip_array().as_numeric().is_some_and(|numeric| numeric.scalar == BaseType::Float);
        let problem = match storage {
            _ if *value_type == GlslType::Void => "a variable cannot be void",
            _ if storage != StorageClass::Local && !self.is_global_scope() => "its qualifier needs global scope",
            StorageClass::Attribute if self.unit.stage != ShaderStage::Vertex => "only a vertex shader has attributes",
            StorageClass::Attribute if !is_float || value_type.is_array() => {
                "an attribute must be a float, or a vector or matrix of floats"
            }
            StorageClass::Varying if !is_float => "a varying must consist of floats, and cannot be a structure",
            _ if storage != StorageClass::Uniform && value_type.has_sampler() => {
                "a sampler must be a uniform or a parameter"
            }
            _ => return Ok(()),
        };
        self.create_error(format_args!("`{value_type} {name}`: {problem}"))
    }

    /// An array without a length may be declared again with one (section 4.1.9).
    fn redeclare_variable(
        &mut self,
        name: &Rc<str>,
        value_type: &GlslType,
        storage: StorageClass,
    ) -> CompileResult<Option<VariableId>> {
        let is_builtin = name.starts_with("gl_") && storage == StorageClass::Varying;
        if !is_builtin && self.find_in_current_scope(name).is_none() {
            return Ok(None);
        }
        let Some(id) = self.find_variable(name) else { return Ok(None) };
        let variable = &self.unit.variables[id];
        let is_tex_coord = matches!(variable.storage, StorageClass::Input(slot) | StorageClass::Output(slot)
            if slot == varying_slot::TEX_COORD && variable.value_type.is_array());
        let GlslType::Array(element, length) = value_type else { return Ok(None) };
        if variable.value_type != GlslType::Array(element.clone(), 0) || !is_tex_coord && variable.storage != storage {
            return Ok(None);
        }
        if *length != 0 && *length < variable.min_length {
            return self.create_error(format_args!(
                "`{name}` has length {length}, but index {} is used",
                variable.min_length - 1
            ));
        }
        if is_tex_coord && *length > MAX_TEXTURE_COORDS {
            return self
                .create_error(format_args!("`{name}` has length {length}, and the limit is {MAX_TEXTURE_COORDS}"));
        }
        self.unit.variables[id].value_type = value_type.clone();
        Ok(Some(id))
    }
}
