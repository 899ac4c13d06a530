//! Constructors (section 5.4) and calls, with the choice among overloads (section 6.1).

use super::{CompileResult, GlslParser, Symbol};
use crate::shader::glsl::builtin_functions::list_builtin_overloads;
use crate::shader::glsl::tree::{ExpressionId, ExpressionKind, FunctionId, VariableAccess};
use crate::shader::glsl::types::{GlslType, NumericType};
use crate::shader::interface::ShaderStage;
use std::rc::Rc;

/// The index of the one exact match, or else of the only match. `get_match` gives whether a candidate is exact.
fn choose_overload<T>(candidates: &[T], get_match: impl Fn(&T) -> Option<bool>) -> Result<usize, &'static str> {
    let matches: Vec<_> =
        candidates.iter().enumerate().filter_map(|(index, candidate)| Some((index, get_match(candidate)?))).collect();
    match (matches.iter().find(|(_, is_exact)| *is_exact), &matches[..]) {
        (Some(&(index, _)), _) | (None, &[(index, _)]) => Ok(index),
        (None, []) => Err("no function matches"),
        (None, _) => Err("several functions match"),
    }
}

impl GlslParser {
    fn parse_arguments(&mut self) -> CompileResult<(Vec<ExpressionId>, Vec<GlslType>)> {
        let mut arguments = Vec::new();
        self.expect_token("(")?;
        if self.peek_ahead(1).has_text(")") {
            self.accept_token("void");
        }
        while !self.accept_token(")") {
            if !arguments.is_empty() {
                self.expect_token(",")?;
            }
            arguments.push(self.parse_assignment()?);
        }
        let types = arguments.iter().map(|&argument| self.get_expression_type(argument)).collect();
        Ok((arguments, types))
    }

    fn create_call_error<T>(
        &self,
        problem: &str,
        name: impl std::fmt::Display,
        types: &[GlslType],
    ) -> CompileResult<T> {
        let types: Vec<_> = types.iter().take(16).map(GlslType::to_string).collect();
        self.create_error(format_args!("{problem}: `{name}({})`", types.join(", ")))
    }

    pub(super) fn parse_constructor(&mut self) -> CompileResult<ExpressionId> {
        let mut result_type = self.parse_type()?;
        let (arguments, types) = self.parse_arguments()?;
        if let GlslType::Array(element, 0) = &result_type {
            result_type = self.check_size(GlslType::Array(element.clone(), arguments.len()))?;
        }
        let converts =
            |(actual, expected): (&GlslType, &GlslType)| actual.is_convertible_to(expected, self.options.version);
        let is_valid = match &result_type {
            _ if arguments.is_empty() || result_type.has_sampler() => false,
            GlslType::Numeric(numeric) => self.can_construct(*numeric, &types),
            GlslType::Struct(structure) => {
                let field_types = structure.fields.iter().map(|(_, field_type, _)| field_type);
                types.len() == field_types.len() && types.iter().zip(field_types).all(converts)
            }
            GlslType::Array(element, length) => {
                types.len() == *length && types.iter().zip(std::iter::repeat(&**element)).all(converts)
            }
            GlslType::Void | GlslType::Sampler(_) => false,
        };
        if !is_valid {
            return self.create_call_error("the arguments do not fit the constructor", result_type, &types);
        }
        self.add_expression(ExpressionKind::Construct(arguments.clone()), result_type, &arguments)
    }

    fn can_construct(&self, result: NumericType, types: &[GlslType]) -> bool {
        let Some(arguments) = types.iter().map(GlslType::as_numeric).collect::<Option<Vec<_>>>() else { return false };
        if result.is_matrix() && arguments.iter().any(|argument| argument.is_matrix()) {
            return arguments.len() == 1 && self.options.version >= 120;
        }
        let total: usize = arguments.iter().map(|argument| argument.scalar_count()).sum();
        let before_last = total - arguments.last().map_or(0, |last| last.scalar_count());
        total == 1 || before_last < result.scalar_count() && result.scalar_count() <= total
    }

    /// Whether the arguments match exactly, if they match. `is_in` and `is_out` give each parameter's direction.
    fn match_arguments(
        &self,
        arguments: &[GlslType],
        parameters: &[GlslType],
        get_direction: impl Fn(usize) -> (bool, bool),
    ) -> Option<bool> {
        let converts = |(index, (argument, parameter)): (usize, (&GlslType, &GlslType))| {
            let ((is_in, is_out), version) = (get_direction(index), self.options.version);
            (!is_in || argument.is_convertible_to(parameter, version))
                && (!is_out || parameter.is_convertible_to(argument, version))
        };
        let is_match =
            arguments.len() == parameters.len() && arguments.iter().zip(parameters).enumerate().all(converts);
        is_match.then(|| arguments == parameters)
    }

    pub(super) fn parse_call(&mut self, name: &Rc<str>) -> CompileResult<ExpressionId> {
        let (arguments, types) = self.parse_arguments()?;
        if self.options.version >= 120 && matches!(self.find_symbol(name), Some(Symbol::Variable(_))) {
            return self.create_error(format_args!("`{name}` is a variable, not a function"));
        }
        // A user-defined function hides all built-in overloads of its name.
        if let Some(overloads) = self.overloads.get(name) {
            let get_match = |&id: &FunctionId| {
                let function = &self.unit.functions[id];
                let qualifiers = &function.parameter_qualifiers;
                self.match_arguments(&types, &function.parameter_types, |index| {
                    (qualifiers[index].is_in, qualifiers[index].is_out)
                })
            };
            let index = choose_overload(overloads, get_match)
                .or_else(|problem| self.create_call_error(problem, name, &types))?;
            let id = overloads[index];
            self.add_work(overloads.len())?;
            return self.add_call(id, arguments);
        }
        if **name == *"ftransform" && self.unit.stage == ShaderStage::Vertex && arguments.is_empty() {
            let operands =
                [self.add_name(&"gl_ModelViewProjectionMatrix".into())?, self.add_name(&"gl_Vertex".into())?];
            return self.add_binary("*", operands);
        }
        let mut overloads = list_builtin_overloads(name, self.unit.stage, self.options);
        let index = choose_overload(&overloads, |overload| {
            self.match_arguments(&types, &overload.parameter_types, |_| (true, false))
        })
        .or_else(|problem| self.create_call_error(problem, name, &types))?;
        let overload = overloads.swap_remove(index);
        let call = ExpressionKind::Builtin(overload.function, arguments.clone());
        let call = self.add_expression(call, overload.return_type, &arguments)?;
        self.unit.expressions[call].is_constant &= self.options.version >= 120;
        Ok(call)
    }

    fn add_call(&mut self, id: FunctionId, arguments: Vec<ExpressionId>) -> CompileResult<ExpressionId> {
        for (index, &argument) in arguments.iter().enumerate() {
            if self.unit.functions[id].parameter_qualifiers[index].is_out {
                self.mark_written(argument)?;
            }
        }
        self.unit.accesses.push(VariableAccess::Call(id));
        let return_type = self.unit.functions[id].return_type.clone();
        self.add_expression(ExpressionKind::Call(id, arguments.clone()), return_type, &arguments)
    }
}
