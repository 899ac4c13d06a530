//! Parses the declaration statements of an assembly program.

use super::binding::ParameterBinding;
use super::instruction::find_opcode;
use super::scanner::is_identifier;
use super::{AssemblyParser, AssemblyResult};
use crate::shader::ir::ValueId;
use crate::shader::limits::MAX_PROGRAM_PARAMETERS;

#[derive(Clone, Copy)]
pub enum AssemblySymbol {
    /// An index into the registers.
    Temporary(usize),
    Address(usize),
    /// The index of an input slot.
    Input(usize),
    Output(usize),
    Parameter(ParameterBinding),
    /// An index into the arrays.
    Array(usize),
}

const KEYWORDS: [&str; 10] =
    ["ALIAS", "ATTRIB", "END", "OPTION", "OUTPUT", "PARAM", "TEMP", "program", "result", "state"];

impl<'a> AssemblyParser<'a> {
    fn expect_new_name(&mut self) -> AssemblyResult<&'a str> {
        let name = self.scanner.peek_token();
        let stage_keywords = if self.is_vertex() { ["vertex", "ADDRESS"] } else { ["fragment", "texture"] };
        if !is_identifier(name)
            || KEYWORDS.contains(&name)
            || stage_keywords.contains(&name)
            || find_opcode(name, self.stage).is_some()
        {
            return self.scanner.create_syntax_error("a name that is not reserved");
        }
        self.scanner.take_token();
        if self.symbols.contains_key(name) {
            self.scanner.create_error(format_args!("`{name}` is already declared"))
        } else {
            Ok(name)
        }
    }

    pub(super) fn expect_symbol(&mut self) -> AssemblyResult<AssemblySymbol> {
        let symbol = self.symbols.get(self.scanner.peek_token()).copied();
        symbol
            .map_or_else(|| self.scanner.create_syntax_error("a declared name"), Ok)
            .inspect(|_| _ = self.scanner.take_token())
    }

    /// Parses a binding of one vector, and counts it against the limit unless the program has bound it before.
    pub(super) fn parse_single_parameter(&mut self) -> AssemblyResult<ParameterBinding> {
        let source = self.parse_parameter_binding(false)?[0];
        self.counts.parameters += usize::from(self.parameters.insert(source));
        Ok(source)
    }

    /// Returns false if the next statement is not a declaration.
    pub(super) fn parse_declaration(&mut self) -> AssemblyResult<bool> {
        let keyword = self.scanner.peek_token();
        if !(matches!(keyword, "TEMP" | "ATTRIB" | "OUTPUT" | "ALIAS" | "PARAM")
            || keyword == "ADDRESS" && self.is_vertex())
        {
            return Ok(false);
        }
        self.scanner.take_token();
        loop {
            let (name, is_register) = (self.expect_new_name()?, matches!(keyword, "TEMP" | "ADDRESS"));
            let is_array = keyword == "PARAM" && self.scanner.accept_token("[");
            if !is_register && !is_array {
                self.scanner.expect_token("=")?;
            }
            let symbol = match keyword {
                "TEMP" => AssemblySymbol::Temporary(self.registers.len()),
                "ADDRESS" => AssemblySymbol::Address(self.registers.len()),
                "ATTRIB" => AssemblySymbol::Input(self.parse_attribute_binding()?),
                "OUTPUT" => AssemblySymbol::Output(self.parse_result_binding()?),
                "ALIAS" => self.expect_symbol()?,
                _ if is_array => self.parse_array()?,
                _ => AssemblySymbol::Parameter(self.parse_single_parameter()?),
            };
            self.symbols.insert(name, symbol);
            self.registers.extend(is_register.then_some([ValueId::ZERO; 4]));
            self.counts.temporaries += usize::from(keyword == "TEMP");
            self.counts.address_registers += usize::from(keyword == "ADDRESS");
            if !is_register || !self.scanner.accept_token(",") {
                return Ok(true);
            }
        }
    }

    /// Parses what follows `PARAM name[`.
    fn parse_array(&mut self) -> AssemblyResult<AssemblySymbol> {
        let has_length = self.scanner.peek_token() != "]";
        let length = has_length.then(|| self.scanner.expect_integer_below(MAX_PROGRAM_PARAMETERS + 1)).transpose()?;
        ["]", "=", "{"].into_iter().try_for_each(|text| self.scanner.expect_token(text))?;
        let mut elements = Vec::new();
        while elements.is_empty() || self.scanner.accept_token(",") {
            let sources = self.parse_parameter_binding(true)?;
            self.counts.parameters += sources.len();
            self.check_limits()?;
            elements.extend(sources);
        }
        self.scanner.expect_token("}")?;
        if let Some(length) = length.filter(|&length| length != elements.len()) {
            return self
                .scanner
                .create_error(format_args!("the array has length {length}, but {} initializers", elements.len()));
        }
        self.parameters.extend(&elements);
        self.arrays.push((elements, None));
        Ok(AssemblySymbol::Array(self.arrays.len() - 1))
    }
}
