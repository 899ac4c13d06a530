//! Macro definitions and their expansion, as in C (section 3.3).

use super::lexer::{GlslToken, TokenKind, scan_token};
use super::{CompileResult, SourceLocation};
use crate::shader::limits::{MAX_NESTING, MAX_TOKENS};
use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;

struct MacroDefinition {
    /// The index of each parameter of a function-like macro.
    parameters: Option<HashMap<Rc<str>, usize>>,
    body: Vec<GlslToken>,
    is_expanding: Cell<bool>,
}

enum PendingToken {
    Token(GlslToken),
    EndOfExpansion(Rc<MacroDefinition>),
}

#[derive(Default)]
pub struct MacroTable {
    definitions: HashMap<Rc<str>, Rc<MacroDefinition>>,
    token_count: usize,
}

/// The next token of `pending`, which is in reverse order.
fn peek_token(pending: &mut Vec<PendingToken>) -> Option<&GlslToken> {
    while let Some(PendingToken::EndOfExpansion(definition)) = pending.last() {
        definition.is_expanding.set(false);
        pending.pop();
    }
    if let PendingToken::Token(token) = pending.last()? { Some(token) } else { None }
}

fn pop_token(pending: &mut Vec<PendingToken>) -> Option<GlslToken> {
    peek_token(pending)?;
    if let PendingToken::Token(token) = pending.pop()? { Some(token) } else { None }
}

impl MacroTable {
    pub fn is_defined(&self, name: &str) -> bool {
        self.definitions.contains_key(name) || matches!(name, "__LINE__" | "__FILE__")
    }

    pub fn predefine_macro(&mut self, name: &str, value: u32) {
        let body = vec![GlslToken::new(TokenKind::Number, &value.to_string(), SourceLocation::default())];
        self.definitions
            .insert(name.into(), Rc::new(MacroDefinition { parameters: None, body, is_expanding: false.into() }));
    }

    pub fn undefine_macro(&mut self, name: &str) {
        self.definitions.remove(name);
    }

    /// Defines the macro `name`. `rest` holds the remaining tokens of the `#define`.
    pub fn define_macro(&mut self, name: &GlslToken, mut rest: &[GlslToken]) -> CompileResult<()> {
        let mut parameters = None;
        if rest.first().is_some_and(|first| first.has_text("(") && !first.follows_space) {
            let Some(end) = rest.iter().position(|token| token.has_text(")")) else {
                return name
                    .location
                    .create_error(format_args!("the parameters of macro `{}` have no closing `)`", name.text));
            };
            let names = parameters.insert(HashMap::new());
            for parameter in rest[1..end].split(|token| token.has_text(",")).filter(|_| end > 1) {
                let is_name = matches!(parameter, [token] if token.kind == TokenKind::Identifier);
                if !is_name || names.insert(parameter[0].text.clone(), names.len()).is_some() {
                    return name
                        .location
                        .create_error(format_args!("macro `{}` needs distinct parameter names", name.text));
                }
            }
            rest = &rest[end + 1..];
        }
        if [rest.first(), rest.last()].into_iter().flatten().any(|token| token.has_text("##")) {
            return name.location.create_error("`##` cannot be at either end of a macro");
        }
        if rest.iter().any(|token| token.has_text("#")) {
            return name.location.create_error("GLSL has no operator `#`");
        }
        if let Some(previous) = self.definitions.get(&name.text)
            && (previous.parameters != parameters
                || previous.body.iter().map(|token| &token.text).ne(rest.iter().map(|token| &token.text)))
        {
            return name
                .location
                .create_error(format_args!("macro `{}` is redefined with a different body", name.text));
        }
        let definition = MacroDefinition { parameters, body: rest.to_vec(), is_expanding: false.into() };
        self.definitions.insert(name.text.clone(), Rc::new(definition));
        Ok(())
    }

    /// Counts `token` against the token limit, weighted by its length to reflect the hashing cost.
    pub fn count_token(&mut self, token: &GlslToken) -> CompileResult<()> {
        self.token_count += 1 + token.text.len() / 64;
        if self.token_count > MAX_TOKENS {
            return token.location.create_error(format_args!("the shader expands to more than {MAX_TOKENS} tokens"));
        }
        Ok(())
    }

    /// Replaces the macros in `tokens`, and in a condition of `#if` also `defined`.
    pub fn expand_macros(
        &mut self,
        tokens: Vec<GlslToken>,
        is_condition: bool,
        depth: usize,
    ) -> CompileResult<Vec<GlslToken>> {
        let mut pending: Vec<_> = tokens.into_iter().rev().map(PendingToken::Token).collect();
        let mut output = Vec::with_capacity(pending.len());
        while let Some(mut token) = pop_token(&mut pending) {
            let location = token.location;
            let number = |value: u32| GlslToken::new(TokenKind::Number, &value.to_string(), location);
            match &*token.text {
                _ if token.kind != TokenKind::Identifier || token.is_unexpandable => {}
                "__LINE__" => token = number(location.line),
                "__FILE__" => token = number(location.source),
                "defined" if is_condition => token = number(self.evaluate_defined(&mut pending, location)?.into()),
                name => match self.definitions.get(name).cloned() {
                    Some(definition) if definition.is_expanding.get() => token.is_unexpandable = true,
                    Some(definition)
                        if definition.parameters.is_none()
                            || peek_token(&mut pending).is_some_and(|next| next.has_text("(")) =>
                    {
                        if depth > MAX_NESTING {
                            return location
                                .create_error(format_args!("macro arguments nest more than {MAX_NESTING} deep"));
                        }
                        let arguments = self.take_arguments(&token, &definition, &mut pending)?;
                        let replacement =
                            self.substitute_arguments(&definition, arguments, location, is_condition, depth)?;
                        definition.is_expanding.set(true);
                        pending.push(PendingToken::EndOfExpansion(definition));
                        pending.extend(replacement.into_iter().rev().map(PendingToken::Token));
                        continue;
                    }
                    _ => {}
                },
            }
            output.push(token);
        }
        Ok(output)
    }

    fn evaluate_defined(&self, pending: &mut Vec<PendingToken>, location: SourceLocation) -> CompileResult<bool> {
        let mut name = pop_token(pending);
        if name.as_ref().is_some_and(|token| token.has_text("(")) {
            name = pop_token(pending).filter(|_| pop_token(pending).is_some_and(|token| token.has_text(")")));
        }
        match name {
            Some(name) if name.kind == TokenKind::Identifier => Ok(self.is_defined(&name.text)),
            _ => location.create_error("`defined` needs a macro name"),
        }
    }

    fn take_arguments(
        &mut self,
        name: &GlslToken,
        definition: &MacroDefinition,
        pending: &mut Vec<PendingToken>,
    ) -> CompileResult<Vec<Vec<GlslToken>>> {
        let Some(parameters) = &definition.parameters else { return Ok(Vec::new()) };
        let (mut arguments, mut argument, mut depth) = (Vec::new(), Vec::new(), 0);
        pop_token(pending);
        loop {
            let Some(token) = pop_token(pending) else {
                return name
                    .location
                    .create_error(format_args!("the arguments of macro `{}` have no closing `)`", name.text));
            };
            self.count_token(&token)?;
            match &*token.text {
                ")" if depth == 0 => break,
                "," if depth == 0 => arguments.push(std::mem::take(&mut argument)),
                text => {
                    depth += i32::from(text == "(") - i32::from(text == ")");
                    argument.push(token);
                }
            }
        }
        if !parameters.is_empty() || !argument.is_empty() || !arguments.is_empty() {
            arguments.push(argument);
        }
        if arguments.len() != parameters.len() {
            let (expected, actual) = (parameters.len(), arguments.len());
            return name
                .location
                .create_error(format_args!("macro `{}` takes {expected} arguments, not {actual}", name.text));
        }
        Ok(arguments)
    }

    fn substitute_arguments(
        &mut self,
        definition: &MacroDefinition,
        arguments: Vec<Vec<GlslToken>>,
        location: SourceLocation,
        is_condition: bool,
        depth: usize,
    ) -> CompileResult<Vec<GlslToken>> {
        let body = &definition.body;
        let mut expanded_arguments = vec![None; arguments.len()];
        let (mut output, mut has_left_operand) = (Vec::<GlslToken>::new(), false);
        for (index, token) in body.iter().enumerate().filter(|(_, token)| !token.has_text("##")) {
            let pastes_left = index > 0 && body[index - 1].has_text("##");
            let is_pasted = pastes_left || body.get(index + 1).is_some_and(|next| next.has_text("##"));
            let tokens = match definition.parameters.as_ref().and_then(|names| names.get(&token.text)) {
                None => std::slice::from_ref(token),
                Some(&parameter) if is_pasted => &arguments[parameter],
                Some(&parameter) => match &mut expanded_arguments[parameter] {
                    Some(expanded) => expanded,
                    missing => {
                        missing.insert(self.expand_macros(arguments[parameter].clone(), is_condition, depth + 1)?)
                    }
                },
            };
            if tokens.is_empty() {
                self.count_token(token)?;
            }
            for (position, token) in tokens.iter().enumerate() {
                let mut token = GlslToken { location, ..token.clone() };
                if let Some(left) = output.pop_if(|_| position == 0 && pastes_left && has_left_operand) {
                    let text = format!("{}{}", left.text, token.text);
                    let (kind, length) = scan_token(&text);
                    if length != text.len() {
                        return location.create_error(format_args!("`##` makes `{text}`, which is not one token"));
                    }
                    token = GlslToken::new(kind, &text, location);
                }
                self.count_token(&token)?;
                output.push(token);
            }
            has_left_operand = !tokens.is_empty() || pastes_left && has_left_operand;
        }
        Ok(output)
    }
}
