//! A recursive-descent parser that checks types in the same pass, because GLSL requires declaration before use.
//!
//! Parsing stops at the first error. This module implements the token stream and the scopes.

mod call;
mod declaration;
mod expression;
mod function;
mod operator;
mod statement;

use super::builtin_variables::{find_builtin_struct, find_builtin_variable};
use super::lexer::{GlslToken, TokenKind};
use super::preprocess::{LanguageOptions, PreprocessedSource};
use super::tree::{FunctionId, TranslationUnit, VariableId};
use super::types::GlslType;
use super::{CompileResult, SourceLocation};
use crate::shader::interface::{SamplerTarget, ShaderStage};
use crate::shader::limits::{MAX_INLINED_SIZE, MAX_NESTING};
use std::collections::HashMap;
use std::fmt::Display;
use std::rc::Rc;

/// The keywords of section 3.6, excluding type names.
const KEYWORDS: [&str; 19] = [
    "attribute",
    "const",
    "uniform",
    "varying",
    "break",
    "continue",
    "do",
    "for",
    "while",
    "if",
    "else",
    "in",
    "out",
    "inout",
    "true",
    "false",
    "discard",
    "return",
    "struct",
];
const RESERVED_WORDS: [&str; 42] = [
    "asm",
    "class",
    "union",
    "enum",
    "typedef",
    "template",
    "this",
    "packed",
    "goto",
    "switch",
    "default",
    "inline",
    "noinline",
    "volatile",
    "public",
    "static",
    "extern",
    "external",
    "interface",
    "long",
    "short",
    "double",
    "half",
    "fixed",
    "unsigned",
    "input",
    "output",
    "hvec2",
    "hvec3",
    "hvec4",
    "dvec2",
    "dvec3",
    "dvec4",
    "fvec2",
    "fvec3",
    "fvec4",
    "sampler3DRect",
    "sizeof",
    "cast",
    "namespace",
    "using",
    "sampler3DRectShadow",
];
const RESERVED_WORDS_120: [&str; 6] = ["centroid", "invariant", "lowp", "mediump", "highp", "precision"];

#[derive(Clone)]
enum Symbol {
    Variable(VariableId),
    Type(GlslType),
    Functions,
}

struct GlslParser {
    tokens: Vec<GlslToken>,
    position: usize,
    options: LanguageOptions,
    unit: TranslationUnit,
    /// The symbols of each name with their scope depths, innermost last.
    symbols: HashMap<Rc<str>, Vec<(usize, Symbol)>>,
    /// The names of each open scope. The first is the global one.
    scopes: Vec<Vec<Rc<str>>>,
    builtin_variables: HashMap<Rc<str>, VariableId>,
    overloads: HashMap<Rc<str>, Vec<FunctionId>>,
    /// The tree depth of each expression.
    expression_depths: Vec<usize>,
    current_function: Option<FunctionId>,
    loop_depth: usize,
    nesting: usize,
    /// The accumulated cost of constant evaluation and overload resolution.
    work: usize,
}

pub fn parse_unit(stage: ShaderStage, source: PreprocessedSource) -> CompileResult<TranslationUnit> {
    let PreprocessedSource { tokens, options, warnings } = source;
    let unit = TranslationUnit {
        stage,
        warnings,
        expressions: Vec::new(),
        statements: Vec::new(),
        variables: Vec::new(),
        functions: Vec::new(),
        accesses: Vec::new(),
        is_all_invariant: options.is_all_invariant,
    };
    let mut parser = GlslParser {
        tokens,
        position: 0,
        options,
        unit,
        symbols: HashMap::new(),
        scopes: vec![Vec::new()],
        builtin_variables: HashMap::new(),
        overloads: HashMap::new(),
        expression_depths: Vec::new(),
        current_function: None,
        loop_depth: 0,
        nesting: 0,
        work: 0,
    };
    if options.is_all_invariant && stage == ShaderStage::Fragment {
        return parser.create_error("`#pragma STDGL invariant(all)` is not allowed in a fragment shader");
    }
    while parser.peek_token().kind != TokenKind::EndOfInput {
        if !parser.accept_token(";") && !parser.accept_token("#pragma") {
            parser.parse_declaration(&mut Vec::new())?;
        }
    }
    let is_written = |name| parser.builtin_variables.get(name).is_some_and(|&id| parser.unit.variables[id].is_written);
    if is_written("gl_FragColor") && is_written("gl_FragData") {
        return parser.create_error("the shader writes both `gl_FragColor` and `gl_FragData`");
    }
    Ok(parser.unit)
}

impl GlslParser {
    fn peek_token(&self) -> &GlslToken {
        self.peek_ahead(0)
    }

    fn peek_ahead(&self, distance: usize) -> &GlslToken {
        &self.tokens[(self.position + distance).min(self.tokens.len() - 1)]
    }

    fn take_token(&mut self) -> GlslToken {
        let token = self.peek_token().clone();
        self.position += 1;
        token
    }

    fn accept_token(&mut self, text: &str) -> bool {
        let is_next = self.peek_token().has_text(text);
        self.position += usize::from(is_next);
        is_next
    }

    fn expect_token(&mut self, text: &str) -> CompileResult<()> {
        if self.accept_token(text) { Ok(()) } else { self.create_syntax_error(format_args!("`{text}`")) }
    }

    /// Returns the source location of the last consumed token.
    fn get_location(&self) -> SourceLocation {
        self.tokens[self.position.saturating_sub(1).min(self.tokens.len() - 1)].location
    }

    fn create_error<T>(&self, message: impl Display) -> CompileResult<T> {
        self.get_location().create_error(message)
    }

    fn create_syntax_error<T>(&self, expected: impl Display) -> CompileResult<T> {
        self.peek_token()
            .location
            .create_error(format_args!("syntax error: expected {expected}, found `{}`", self.peek_token().text))
    }

    fn require_version_120(&self, feature: &str) -> CompileResult<()> {
        if self.options.version >= 120 {
            Ok(())
        } else {
            self.create_error(format_args!("{feature} needs `#version 120`"))
        }
    }

    fn add_work(&mut self, amount: usize) -> CompileResult<()> {
        self.work += amount;
        if self.work > MAX_INLINED_SIZE {
            return self
                .create_error(format_args!("the constants and calls take more than {MAX_INLINED_SIZE} operations"));
        }
        Ok(())
    }

    fn parse_nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> CompileResult<T>) -> CompileResult<T> {
        if self.nesting == MAX_NESTING {
            return self.create_error(format_args!("the code nests more than {MAX_NESTING} deep"));
        }
        self.nesting += 1;
        let result = parse(self);
        self.nesting -= 1;
        result
    }

    fn is_keyword(&self, text: &str) -> bool {
        KEYWORDS.contains(&text)
            || RESERVED_WORDS.contains(&text)
            || self.options.version >= 120 && RESERVED_WORDS_120.contains(&text)
            || GlslType::from_keyword(text, self.options.version).is_some()
    }

    fn expect_identifier(&mut self) -> CompileResult<Rc<str>> {
        if self.peek_token().kind != TokenKind::Identifier || self.is_keyword(&self.peek_token().text) {
            return self.create_syntax_error("an identifier that is not reserved");
        }
        Ok(self.take_token().text)
    }

    fn is_global_scope(&self) -> bool {
        self.scopes.len() == 1
    }

    fn parse_in_scope<T>(&mut self, parse: impl FnOnce(&mut Self) -> CompileResult<T>) -> CompileResult<T> {
        self.scopes.push(Vec::new());
        let result = parse(self);
        for name in self.scopes.pop().unwrap_or_default() {
            self.symbols.get_mut(&name).and_then(Vec::pop);
        }
        result
    }

    fn find_symbol(&self, name: &str) -> Option<&Symbol> {
        self.symbols.get(name)?.last().map(|(_, symbol)| symbol)
    }

    fn find_in_current_scope(&self, name: &str) -> Option<&Symbol> {
        let (depth, symbol) = self.symbols.get(name)?.last()?;
        (*depth == self.scopes.len()).then_some(symbol)
    }

    fn check_not_reserved(&self, name: &str) -> CompileResult<()> {
        if name.starts_with("gl_") {
            self.create_error(format_args!("the prefix of `{name}` is reserved"))
        } else {
            Ok(())
        }
    }

    fn declare_symbol(&mut self, name: &Rc<str>, symbol: Symbol) -> CompileResult<()> {
        self.check_not_reserved(name)?;
        if self.find_in_current_scope(name).is_some() {
            return self.create_error(format_args!("`{name}` is already declared in this scope"));
        }
        self.symbols.entry(name.clone()).or_default().push((self.scopes.len(), symbol));
        self.scopes.last_mut().into_iter().for_each(|scope| scope.push(name.clone()));
        Ok(())
    }

    /// Declares a built-in variable on its first use.
    fn find_variable(&mut self, name: &Rc<str>) -> Option<VariableId> {
        if let Some(symbol) = self.find_symbol(name) {
            return if let Symbol::Variable(id) = symbol { Some(*id) } else { None };
        }
        if !self.builtin_variables.contains_key(name) {
            self.unit.variables.push(find_builtin_variable(name, self.unit.stage)?);
            self.builtin_variables.insert(name.clone(), self.unit.variables.len() - 1);
        }
        self.builtin_variables.get(name).copied()
    }

    fn find_type(&self, name: &str) -> Option<GlslType> {
        match (GlslType::from_keyword(name, self.options.version), self.find_symbol(name)) {
            (Some(GlslType::Sampler(sampler)), _)
                if sampler.target == SamplerTarget::Rectangle && !self.options.has_texture_rectangle =>
            {
                None
            }
            (Some(basic), _) => Some(basic),
            (None, Some(Symbol::Type(declared))) => Some(declared.clone()),
            (None, _) => find_builtin_struct(name),
        }
    }
}
