//! The source and destination operands of instructions.

use super::binding::ParameterBinding;
use super::declaration::AssemblySymbol;
use super::scanner::is_identifier;
use super::{AssemblyParser, AssemblyResult};
use crate::shader::interface::result_slot;
use crate::shader::ir::{GatherTable, Operation, ValueId};
use crate::shader::limits::MAX_PROGRAM_PARAMETERS;
use crate::shader::state::{StateBinding, StateVector};

pub struct AssemblyDestination {
    symbol: AssemblySymbol,
    components: Vec<usize>,
}

impl AssemblyParser<'_> {
    /// Gives `source` four words of uniform storage, and returns the first.
    fn allocate_parameter(&mut self, source: ParameterBinding) -> usize {
        let word = self.words.len();
        self.words.extend(match source {
            ParameterBinding::Constant(bits) => bits,
            ParameterBinding::State(vector) => {
                self.state_bindings.push(StateBinding { word, vector, components: 0..4 });
                self.state_words.entry(vector).or_insert(word);
                [0; 4]
            }
        });
        word
    }

    pub(super) fn emit_state(&mut self, vector: StateVector) -> [ValueId; 4] {
        let word = self
            .state_words
            .get(&vector)
            .copied()
            .unwrap_or_else(|| self.allocate_parameter(ParameterBinding::State(vector)));
        [0, 1, 2, 3].map(|component| self.builder.emit_uniform(word + component))
    }

    fn emit_parameter(&mut self, source: ParameterBinding) -> [ValueId; 4] {
        match source {
            ParameterBinding::Constant(bits) => bits.map(|bits| self.builder.emit_bits(bits)),
            ParameterBinding::State(vector) => self.emit_state(vector),
        }
    }

    /// The components that `letters` name, if all are from one set.
    pub(super) fn decode_components(&self, letters: &str) -> Option<Vec<usize>> {
        let sets = &["xyzw", "rgba"][..if self.is_vertex() { 1 } else { 2 }];
        sets.iter().find_map(|set| letters.chars().map(|letter| set.find(letter)).collect())
    }

    fn expect_components(
        &mut self,
        description: &str,
        is_valid: impl Fn(&[usize]) -> bool,
    ) -> AssemblyResult<Vec<usize>> {
        self.scanner.expect_token(".")?;
        match self.decode_components(self.scanner.peek_token()) {
            Some(components) if !components.is_empty() && is_valid(&components) => {
                self.scanner.take_token();
                Ok(components)
            }
            _ => self.scanner.create_syntax_error(description),
        }
    }

    fn parse_array_element(&mut self, array: usize) -> AssemblyResult<[ValueId; 4]> {
        self.scanner.expect_token("[")?;
        let values = if is_identifier(self.scanner.peek_token()) {
            self.parse_relative_element(array)?
        } else {
            let index = self.scanner.expect_integer_below(self.arrays[array].0.len())?;
            self.emit_parameter(self.arrays[array].0[index])
        };
        self.scanner.expect_token("]").map(|()| values)
    }

    fn parse_relative_element(&mut self, array: usize) -> AssemblyResult<[ValueId; 4]> {
        let AssemblySymbol::Address(register) = self.expect_symbol()? else {
            return self.scanner.create_error("an index must be an integer or an address register");
        };
        self.scanner.expect_choice(&[("x", ())])?;
        let mut offset = 0.0;
        if matches!(self.scanner.peek_token(), "+" | "-") {
            let sign = if self.scanner.accept_sign() { -1.0 } else { 1.0 };
            offset = sign * self.scanner.expect_integer_below(MAX_PROGRAM_PARAMETERS + 1)? as f32;
        }
        let (elements, table) = &self.arrays[array];
        let mut new_state = elements
            .iter()
            .take_while(|_| table.is_none())
            .filter(|source| matches!(source, ParameterBinding::State(_)));
        if !new_state.all(|&source| self.relative_parameters.insert(source)) {
            return self.scanner.create_error("arrays with relative addressing bind the same state twice");
        }
        let table = self.arrays[array].1.unwrap_or_else(|| {
            let first_word = self.words.len() as u32;
            self.arrays[array].0.clone().into_iter().for_each(|source| _ = self.allocate_parameter(source));
            self.builder.add_table(GatherTable::Uniforms(first_word..self.words.len() as u32))
        });
        self.arrays[array].1 = Some(table);
        let element = self.builder.emit_with_constant(Operation::Add, self.registers[register][0], offset);
        let index = self.builder.emit_with_constant(Operation::Multiply, element, 4.0);
        Ok([0, 1, 2, 3].map(|component| self.builder.emit_gather(table, component, index)))
    }

    /// Parses a source operand without its sign or swizzle. A texture instruction that reads a register written in the
    /// current dependency node counts as an indirection.
    pub(super) fn parse_source_register(&mut self, is_texture_instruction: bool) -> AssemblyResult<[ValueId; 4]> {
        let symbol = match self.scanner.peek_token() {
            name if name == self.stage.name() => AssemblySymbol::Input(self.parse_attribute_binding()?),
            name if is_identifier(name) && !matches!(name, "state" | "program") => self.expect_symbol()?,
            "+" | "-" => return self.scanner.create_syntax_error("a source operand"),
            _ => AssemblySymbol::Parameter(self.parse_single_parameter()?),
        };
        match symbol {
            AssemblySymbol::Temporary(register) => {
                if is_texture_instruction && self.node_registers.contains(&register) {
                    self.node_registers.clear();
                    self.counts.texture_indirections += 1;
                }
                Ok(self.registers[register])
            }
            AssemblySymbol::Input(slot) => Ok(self.emit_input(slot)),
            AssemblySymbol::Parameter(source) => Ok(self.emit_parameter(source)),
            AssemblySymbol::Array(array) => self.parse_array_element(array),
            AssemblySymbol::Address(_) | AssemblySymbol::Output(_) => {
                self.scanner.create_error("the register cannot be read")
            }
        }
    }

    pub(super) fn parse_source(
        &mut self,
        is_scalar: bool,
        is_texture_instruction: bool,
    ) -> AssemblyResult<[ValueId; 4]> {
        let is_negated = self.scanner.accept_sign();
        let values = self.parse_source_register(is_texture_instruction)?;
        let components = match self.scanner.peek_token() {
            _ if is_scalar => self.expect_components("one component", |components| components.len() == 1)?,
            "." => self.expect_components("a swizzle of one or four components", |components| {
                matches!(components.len(), 1 | 4)
            })?,
            _ => vec![0, 1, 2, 3],
        };
        let values = [0, 1, 2, 3].map(|index| values[components[index % components.len()]]);
        Ok(values.map(|value| if is_negated { self.builder.emit(Operation::Negate, [value]) } else { value }))
    }

    /// The four selectors of `SWZ`.
    pub(super) fn parse_extended_swizzle(&mut self, source: [ValueId; 4]) -> AssemblyResult<[ValueId; 4]> {
        let (mut result, mut letters) = (source, String::new());
        for value in &mut result {
            self.scanner.expect_token(",")?;
            let (is_negated, selector) = (self.scanner.accept_sign(), self.scanner.take_token());
            letters.extend(selector.chars().filter(char::is_ascii_alphabetic));
            *value = match (selector, self.decode_components(&letters).as_deref()) {
                ("0", _) => ValueId::ZERO,
                ("1", _) => ValueId::ONE,
                (_, Some(&[.., component]))
                    if selector.len() == 1 && is_identifier(selector) && letters.ends_with(selector) =>
                {
                    source[component]
                }
                _ => {
                    return self
                        .scanner
                        .create_error(format_args!("`{selector}` is not 0, 1 or a component of the same set"));
                }
            };
            if is_negated {
                *value = self.builder.emit(Operation::Negate, [*value]);
            }
        }
        Ok(result)
    }

    pub(super) fn parse_destination(&mut self, is_address: bool) -> AssemblyResult<AssemblyDestination> {
        let symbol = if self.scanner.peek_token() == "result" {
            AssemblySymbol::Output(self.parse_result_binding()?)
        } else {
            self.expect_symbol()?
        };
        let components = match (symbol, is_address) {
            (AssemblySymbol::Address(_), true) => self.expect_components("`x`", |components| components == [0])?,
            (AssemblySymbol::Temporary(_) | AssemblySymbol::Output(_), false) if self.scanner.peek_token() == "." => {
                self.expect_components("a write mask", |components| components.is_sorted_by(|a, b| a < b))?
            }
            (AssemblySymbol::Temporary(_) | AssemblySymbol::Output(_), false) => vec![0, 1, 2, 3],
            _ => return self.scanner.create_error("the instruction cannot write this register"),
        };
        Ok(AssemblyDestination { symbol, components })
    }

    pub(super) fn write_destination(&mut self, destination: AssemblyDestination, values: [ValueId; 4]) {
        for component in destination.components {
            match destination.symbol {
                AssemblySymbol::Temporary(register) | AssemblySymbol::Address(register) => {
                    self.registers[register][component] = values[component];
                    self.node_registers.insert(register);
                }
                // The depth is the z of `result.depth`.
                AssemblySymbol::Output(result_slot::DEPTH) if !self.is_vertex() => {
                    self.outputs[4 * result_slot::DEPTH] =
                        (component == 2).then_some(values[2]).or(self.outputs[4 * result_slot::DEPTH]);
                }
                AssemblySymbol::Output(slot) => self.outputs[4 * slot + component] = Some(values[component]),
                _ => {}
            }
        }
    }
}
