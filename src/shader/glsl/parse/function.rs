//! Function prototypes and definitions (section 6.1).

use super::{CompileResult, GlslParser, Symbol};
use crate::shader::glsl::tree::{
    Function, FunctionDefinition, FunctionId, ParameterQualifiers, Statement, StorageClass, Variable,
};
use crate::shader::glsl::types::GlslType;
use std::rc::Rc;

impl GlslParser {
    /// Parses a prototype or definition, starting at the function name.
    pub(super) fn parse_function(&mut self, return_type: GlslType) -> CompileResult<()> {
        let name = self.expect_identifier()?;
        if return_type.is_unsized() || return_type.has_sampler() {
            return self.create_error(format_args!("function `{name}` cannot return `{return_type}`"));
        }
        let mut function = Function {
            name: name.to_string(),
            return_type,
            parameter_types: Vec::new(),
            parameter_qualifiers: Vec::new(),
            definition: None,
        };
        let parameter_names = self.parse_parameters(&mut function)?;
        if *name == *"main" && (function.return_type != GlslType::Void || !parameter_names.is_empty()) {
            return self.create_error("`main` must return void and have no parameters");
        }
        if !self.is_global_scope() && (self.options.version >= 120 || !self.peek_token().has_text(";")) {
            return self.create_error(format_args!("function `{name}` cannot be declared inside another"));
        }
        let id = self.declare_function(&name, function)?;
        if self.accept_token(";") {
            Ok(())
        } else {
            self.parse_in_scope(|parser| parser.parse_body(id, parameter_names))
        }
    }

    fn parse_parameters(&mut self, function: &mut Function) -> CompileResult<Vec<Option<Rc<str>>>> {
        let mut names = Vec::new();
        self.expect_token("(")?;
        if self.peek_ahead(1).has_text(")") {
            self.accept_token("void");
        }
        while !self.accept_token(")") {
            if !names.is_empty() {
                self.expect_token(",")?;
            }
            let is_const = self.accept_token("const");
            let direction =
                ["in", "out", "inout"].into_iter().find(|keyword| self.accept_token(keyword)).unwrap_or("in");
            let (is_in, is_out) = (direction != "out", direction != "in");
            let base_type = self.parse_type()?;
            let has_name = ![",", ")", "["].iter().any(|text| self.peek_token().has_text(text));
            names.push(if has_name { Some(self.expect_identifier()?) } else { None });
            let parameter_type = self.parse_array_suffix(base_type)?;
            if parameter_type.scalar_count() == 0 || is_out && (is_const || parameter_type.has_sampler()) {
                let qualifier = if is_const { "const " } else { "" };
                return self
                    .create_error(format_args!("a parameter cannot be `{qualifier}{direction} {parameter_type}`"));
            }
            if is_out && parameter_type.is_array() {
                self.require_version_120("an array as an output parameter")?;
            }
            function.parameter_types.push(parameter_type);
            function.parameter_qualifiers.push(ParameterQualifiers { is_in, is_out, is_const });
        }
        Ok(names)
    }

    /// Returns the earlier declaration with the same parameter types, if there is one.
    fn declare_function(&mut self, name: &Rc<str>, function: Function) -> CompileResult<FunctionId> {
        self.check_not_reserved(name)?;
        // In GLSL 1.10 a function may have the name of a variable.
        match self.find_in_current_scope(name) {
            Some(Symbol::Functions) => {}
            Some(Symbol::Variable(_)) | None if self.options.version < 120 => {}
            _ => self.declare_symbol(name, Symbol::Functions)?,
        }
        self.add_work(self.overloads.get(name).map_or(0, Vec::len))?;
        let (overloads, functions) = (self.overloads.entry(name.clone()).or_default(), &mut self.unit.functions);
        let Some(&id) = overloads.iter().find(|&&id| functions[id].parameter_types == function.parameter_types) else {
            overloads.push(functions.len());
            functions.push(function);
            return Ok(functions.len() - 1);
        };
        if functions[id].return_type != function.return_type
            || functions[id].parameter_qualifiers != function.parameter_qualifiers
        {
            return self
                .create_error(format_args!("`{name}` was declared with another return type or other qualifiers"));
        }
        Ok(id)
    }

    fn parse_body(&mut self, id: FunctionId, parameter_names: Vec<Option<Rc<str>>>) -> CompileResult<()> {
        if self.unit.functions[id].definition.is_some() {
            return self.create_error(format_args!("function `{}` is already defined", self.unit.functions[id].name));
        }
        let mut parameters = Vec::new();
        for (index, name) in parameter_names.into_iter().enumerate() {
            let function = &self.unit.functions[id];
            let Some(name) = name else {
                return self.create_error(format_args!("parameter {} of `{}` has no name", index + 1, function.name));
            };
            let mut variable = Variable::new(&name, function.parameter_types[index].clone(), StorageClass::Local);
            variable.is_read_only = function.parameter_qualifiers[index].is_const;
            parameters.push(self.add_variable(&name, variable)?);
        }
        self.current_function = Some(id);
        let (first_access, first_statement) = (self.unit.accesses.len(), self.unit.statements.len());
        self.expect_token("{")?;
        let body = self.parse_block()?;
        self.current_function = None;
        let function = &self.unit.functions[id];
        let is_return = |statement: &_| matches!(statement, Statement::Return(_));
        if function.return_type != GlslType::Void && !self.unit.statements[first_statement..].iter().any(is_return) {
            return self.create_error(format_args!(
                "function `{}` has no `return` of a `{}`",
                function.name, function.return_type
            ));
        }
        let accesses = first_access..self.unit.accesses.len();
        self.unit.functions[id].definition = Some(FunctionDefinition { parameters, body, accesses });
        Ok(())
    }
}
