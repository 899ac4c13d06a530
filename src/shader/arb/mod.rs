//! The front end for ARB_vertex_program and ARB_fragment_program. It emits the IR as it parses.

mod binding;
mod declaration;
mod instruction;
mod operand;
mod scanner;

use super::CompiledShader;
use super::interface::{SamplerBinding, ShaderStage, attribute_slot, result_slot, varying_slot};
use super::ir::{IrBuilder, Operation, ValueId};
use super::limits::*;
use super::state::{StateBinding, StateMatrix, StateVector};
use binding::ParameterBinding;
use declaration::AssemblySymbol;
use scanner::AssemblyScanner;
use std::collections::{HashMap, HashSet};
use std::f32::consts::LOG2_E;
use std::sync::Arc;

#[derive(Debug)]
pub struct AssemblyError {
    /// The byte offset of the error in the source text.
    pub position: usize,
    pub message: String,
}

type AssemblyResult<T> = Result<T, AssemblyError>;

/// The resource counts that `glGetProgramivARB` returns.
#[derive(Clone, Copy, Debug, Default)]
pub struct ResourceCounts {
    pub alu_instructions: usize,
    pub texture_instructions: usize,
    pub texture_indirections: usize,
    pub temporaries: usize,
    pub parameters: usize,
    pub attributes: usize,
    pub address_registers: usize,
}

pub struct AssemblyProgram {
    pub shader: Arc<CompiledShader>,
    /// The initial uniform storage, including the constants and the texture units of the samplers.
    pub initial_words: Vec<u32>,
    pub counts: ResourceCounts,
}

#[derive(Default)]
struct AssemblyOptions<'a> {
    is_position_invariant: bool,
    has_shadow: bool,
    has_draw_buffers: bool,
    fog: Option<&'a str>,
    precision_hint: Option<&'a str>,
}

struct AssemblyParser<'a> {
    scanner: AssemblyScanner<'a>,
    stage: ShaderStage,
    options: AssemblyOptions<'a>,
    symbols: HashMap<&'a str, AssemblySymbol>,
    builder: IrBuilder,
    /// The current values of the temporaries and the address register.
    registers: Vec<[ValueId; 4]>,
    outputs: Vec<Option<ValueId>>,
    /// The elements of each parameter array, and once it is addressed relatively its table in the IR.
    arrays: Vec<(Vec<ParameterBinding>, Option<u32>)>,
    parameters: HashSet<ParameterBinding>,
    relative_parameters: HashSet<ParameterBinding>,
    words: Vec<u32>,
    state_words: HashMap<StateVector, usize>,
    state_bindings: Vec<StateBinding>,
    samplers: Vec<SamplerBinding>,
    /// A bit for each input slot that the program binds.
    bound_inputs: u64,
    /// The registers that the current node of the texture dependency chain has written.
    node_registers: HashSet<usize>,
    counts: ResourceCounts,
}

pub fn compile_assembly(stage: ShaderStage, source: &[u8]) -> Result<AssemblyProgram, AssemblyError> {
    let mut parser = AssemblyParser {
        scanner: AssemblyScanner::new(source, ["!!ARBvp1.0", "!!ARBfp1.0"][stage as usize])?,
        stage,
        options: AssemblyOptions::default(),
        symbols: HashMap::new(),
        builder: IrBuilder::new(true),
        registers: Vec::new(),
        outputs: vec![None; 4 * varying_slot::COUNT.max(result_slot::COUNT)],
        arrays: Vec::new(),
        parameters: HashSet::new(),
        relative_parameters: HashSet::new(),
        words: Vec::new(),
        state_words: HashMap::new(),
        state_bindings: Vec::new(),
        samplers: Vec::new(),
        bound_inputs: 0,
        node_registers: HashSet::new(),
        counts: ResourceCounts { texture_indirections: 1, ..ResourceCounts::default() },
    };
    while parser.scanner.accept_token("OPTION") {
        parser.parse_option()?;
        parser.scanner.expect_token(";")?;
    }
    while !parser.scanner.accept_token("END") {
        if !parser.parse_declaration()? {
            parser.parse_instruction()?;
        }
        parser.check_limits()?;
        parser.scanner.expect_token(";")?;
    }
    parser.emit_position_transform();
    parser.emit_fog();
    let AssemblyParser { builder, outputs, state_bindings, samplers, words, counts, .. } = parser;
    let shader = Arc::new(CompiledShader::new(builder.finish(outputs), state_bindings, samplers));
    Ok(AssemblyProgram { shader, initial_words: words, counts })
}

impl AssemblyParser<'_> {
    fn is_vertex(&self) -> bool {
        self.stage == ShaderStage::Vertex
    }

    fn parse_option(&mut self) -> AssemblyResult<()> {
        let (name, is_vertex, options) =
            (self.scanner.take_token(), self.stage == ShaderStage::Vertex, &mut self.options);
        let is_consistent = match (is_vertex, name) {
            (true, "ARB_position_invariant") => {
                options.is_position_invariant = true;
                true
            }
            (false, "ARB_fragment_program_shadow" | "ARB_draw_buffers" | "ATI_draw_buffers") => {
                *if name.ends_with("shadow") { &mut options.has_shadow } else { &mut options.has_draw_buffers } = true;
                true
            }
            (false, "ARB_fog_exp" | "ARB_fog_exp2" | "ARB_fog_linear") => *options.fog.get_or_insert(name) == name,
            (false, "ARB_precision_hint_fastest" | "ARB_precision_hint_nicest") => {
                *options.precision_hint.get_or_insert(name) == name
            }
            _ => return self.scanner.create_error(format_args!("option `{name}` is not supported")),
        };
        if is_consistent {
            Ok(())
        } else {
            self.scanner.create_error(format_args!("option `{name}` contradicts an earlier one"))
        }
    }

    fn check_limits(&self) -> AssemblyResult<()> {
        let counts = &self.counts;
        let resources = [
            ("instructions", counts.alu_instructions + counts.texture_instructions, MAX_PROGRAM_INSTRUCTIONS),
            ("temporaries", counts.temporaries, MAX_PROGRAM_TEMPORARIES),
            ("parameters", counts.parameters, MAX_PROGRAM_PARAMETERS),
            ("attributes", counts.attributes, MAX_VERTEX_ATTRIBS),
            ("address registers", counts.address_registers, MAX_PROGRAM_ADDRESS_REGISTERS),
        ];
        match resources.into_iter().find(|(_, count, limit)| count > limit) {
            Some((name, count, limit)) => {
                self.scanner.create_error(format_args!("the program has {count} {name}, and the limit is {limit}"))
            }
            None => Ok(()),
        }
    }

    fn emit_input(&mut self, slot: usize) -> [ValueId; 4] {
        let [x, y, z, w] = [0, 1, 2, 3].map(|component| self.builder.emit_input(4 * slot + component));
        match (self.stage, slot) {
            (ShaderStage::Vertex, attribute_slot::FOG_COORD) | (ShaderStage::Fragment, varying_slot::FOG_COORD) => {
                [x, ValueId::ZERO, ValueId::ZERO, ValueId::ONE]
            }
            (ShaderStage::Vertex, attribute_slot::NORMAL) => [x, y, z, ValueId::ONE],
            _ => [x, y, z, w],
        }
    }

    /// The option ARB_position_invariant: the fixed-function position, and eye coordinates for the clip planes.
    fn emit_position_transform(&mut self) {
        let transforms = [
            (varying_slot::POSITION, StateMatrix::ModelviewProjection),
            (varying_slot::CLIP_VERTEX, StateMatrix::Modelview),
        ];
        for (slot, matrix) in transforms.into_iter().take(2 * usize::from(self.options.is_position_invariant)) {
            for row in 0..4 {
                let factors =
                    self.emit_state(StateVector::MatrixRow { matrix, is_inverse: false, is_transposed: false, row });
                let position = self.emit_input(attribute_slot::POSITION);
                self.outputs[4 * slot + usize::from(row)] = Some(self.builder.emit_dot(&position, &factors));
            }
        }
    }

    /// The fog options (section 3.11.4.5.1).
    fn emit_fog(&mut self) {
        let Some(option) = self.options.fog else { return };
        let ([density, _, end, scale], color) =
            (self.emit_state(StateVector::FogParameters), self.emit_state(StateVector::FogColor));
        let (distance, builder) = (self.builder.emit_input(4 * varying_slot::FOG_COORD), &mut self.builder);
        let factor = if option == "ARB_fog_linear" {
            let remaining = builder.emit(Operation::Subtract, [end, distance]);
            builder.emit(Operation::Multiply, [remaining, scale])
        } else {
            let thickness = builder.emit(Operation::Multiply, [distance, density]);
            let thickness =
                if option == "ARB_fog_exp2" { builder.emit(Operation::Multiply, [thickness; 2]) } else { thickness };
            let exponent = builder.emit_with_constant(Operation::Multiply, thickness, -LOG2_E);
            builder.emit(Operation::Exp2, [exponent])
        };
        let factor = builder.emit_saturate(factor);
        for outputs in self.outputs[4 * result_slot::COLOR..4 * result_slot::COUNT].chunks_mut(4) {
            for (output, &fog) in outputs.iter_mut().zip(&color[..3]) {
                *output = output.map(|value| {
                    let clamped = builder.emit_saturate(value);
                    builder.emit_mix(fog, clamped, factor)
                });
            }
        }
    }
}
