//! The instruction set (sections 2.14.5 and 3.11.5).

use super::{AssemblyParser, AssemblyResult};
use crate::shader::interface::{LodSource, SamplerBinding, SamplerTarget, SamplerType, ShaderStage, result_slot};
use crate::shader::ir::Operation::*;
use crate::shader::ir::{IrBuilder, ValueId};
use crate::shader::limits::MAX_TEXTURE_IMAGE_UNITS;

const ZERO: ValueId = ValueId::ZERO;
const ONE: ValueId = ValueId::ONE;

#[derive(Clone, Copy)]
pub struct AssemblyOpcode<'a> {
    name: &'a str,
    source_count: usize,
    has_scalar_sources: bool,
    saturates: bool,
}

pub fn find_opcode(text: &str, stage: ShaderStage) -> Option<AssemblyOpcode<'_>> {
    let is_vertex = stage == ShaderStage::Vertex;
    let name = text.strip_suffix("_SAT").filter(|&name| !is_vertex && name != "KIL").unwrap_or(text);
    let (source_count, has_scalar_sources) = match (name, is_vertex) {
        ("ABS" | "FLR" | "FRC" | "LIT" | "MOV" | "SWZ", _) | ("TEX" | "TXP" | "TXB" | "KIL", false) => (1, false),
        ("EX2" | "LG2" | "RCP" | "RSQ", _) | ("ARL" | "EXP" | "LOG", true) | ("COS" | "SIN" | "SCS", false) => {
            (1, true)
        }
        ("POW", _) => (2, true),
        ("ADD" | "DP3" | "DP4" | "DPH" | "DST" | "MAX" | "MIN" | "MUL" | "SGE" | "SLT" | "SUB" | "XPD", _) => {
            (2, false)
        }
        ("MAD", _) | ("CMP" | "LRP", false) => (3, false),
        _ => return None,
    };
    Some(AssemblyOpcode { name, source_count, has_scalar_sources, saturates: name != text })
}

impl AssemblyParser<'_> {
    pub(super) fn parse_instruction(&mut self) -> AssemblyResult<()> {
        let Some(opcode) = find_opcode(self.scanner.peek_token(), self.stage) else {
            return self.scanner.create_syntax_error("an instruction, a declaration or `END`");
        };
        self.scanner.take_token();
        let is_texture = matches!(opcode.name, "TEX" | "TXP" | "TXB" | "KIL");
        *if is_texture { &mut self.counts.texture_instructions } else { &mut self.counts.alu_instructions } += 1;
        if opcode.name == "KIL" {
            for value in self.parse_source(false, true)? {
                let (is_negative, discard) =
                    (self.builder.emit(Less, [value, ZERO]), &mut self.outputs[4 * result_slot::DISCARD]);
                *discard = Some(self.builder.emit(Or, [discard.unwrap_or(ValueId::FALSE), is_negative]));
            }
            return Ok(());
        }
        let destination = self.parse_destination(opcode.name == "ARL")?;
        let mut sources = [[ZERO; 4]; 3];
        for source in &mut sources[..opcode.source_count] {
            self.scanner.expect_token(",")?;
            *source = match opcode.name {
                "SWZ" => self.parse_source_register(false)?,
                _ => self.parse_source(opcode.has_scalar_sources, is_texture)?,
            };
        }
        let values = match opcode.name {
            "SWZ" => self.parse_extended_swizzle(sources[0])?,
            name if is_texture => self.parse_texture_lookup(name, sources[0])?,
            name => emit_arithmetic(&mut self.builder, name, sources),
        };
        let values = values.map(|value| if opcode.saturates { self.builder.emit_saturate(value) } else { value });
        self.write_destination(destination, values);
        Ok(())
    }

    fn parse_texture_lookup(&mut self, name: &str, [s, t, r, q]: [ValueId; 4]) -> AssemblyResult<[ValueId; 4]> {
        [",", "texture"].into_iter().try_for_each(|text| self.scanner.expect_token(text))?;
        let unit = self.scanner.accept_index(MAX_TEXTURE_IMAGE_UNITS)? as u32;
        self.scanner.expect_token(",")?;
        let text = self.scanner.take_token();
        let target_name = text.strip_prefix("SHADOW").filter(|_| self.options.has_shadow).unwrap_or(text);
        let is_shadow = target_name != text;
        let target = match (target_name, is_shadow) {
            ("1D", _) => SamplerTarget::D1,
            ("2D", _) => SamplerTarget::D2,
            ("RECT", _) => SamplerTarget::Rectangle,
            ("3D", false) => SamplerTarget::D3,
            ("CUBE", false) => SamplerTarget::Cube,
            _ => return self.scanner.create_error(format_args!("`{text}` is not a texture target")),
        };
        let sampler_type = SamplerType { target, is_shadow };
        let index =
            self.samplers.iter().position(|sampler| self.words[sampler.word as usize] == unit).unwrap_or_else(|| {
                self.samplers.push(SamplerBinding { word: self.words.len() as u32, sampler_type });
                self.words.push(unit);
                self.samplers.len() - 1
            });
        if self.samplers[index].sampler_type != sampler_type {
            return self.scanner.create_error(format_args!("texture[{unit}] is used with two different targets"));
        }
        let position = [s, t, r].map(|value| if name == "TXP" { self.builder.emit(Divide, [value, q]) } else { value });
        let (lod_source, operands) =
            if name == "TXB" { (LodSource::Bias, &[q][..]) } else { (LodSource::Implicit, &[][..]) };
        Ok(self.builder.emit_sample((index, sampler_type), position, lod_source, operands))
    }
}

fn emit_arithmetic(builder: &mut IrBuilder, name: &str, [a, b, c]: [[ValueId; 4]; 3]) -> [ValueId; 4] {
    match name {
        "DP3" => [builder.emit_dot(&a[..3], &b); 4],
        "DP4" => [builder.emit_dot(&a, &b); 4],
        "DPH" => [builder.emit_dot(&[a[0], a[1], a[2], ONE], &b); 4],
        "DST" => [ONE, builder.emit(Multiply, [a[1], b[1]]), a[2], b[3]],
        "SCS" => [builder.emit(Cos, [a[0]]), builder.emit(Sin, [a[0]]), ZERO, ONE],
        "XPD" => {
            let [x, y, z] = builder.emit_cross(&a, &b);
            [x, y, z, ONE]
        }
        "EXP" => {
            let whole = builder.emit(Floor, [a[0]]);
            [builder.emit(Exp2, [whole]), builder.emit(Fract, [a[0]]), builder.emit(Exp2, [a[0]]), ONE]
        }
        "LOG" => {
            let size = builder.emit(Abs, [a[0]]);
            let logarithm = builder.emit(Log2, [size]);
            let exponent = builder.emit(Floor, [logarithm]);
            let power = builder.emit(Exp2, [exponent]);
            [exponent, builder.emit(Divide, [size, power]), logarithm, ONE]
        }
        "LIT" => {
            let [low, high] = [-128.0, 128.0].map(|limit| builder.emit_constant(limit));
            let shininess = builder.emit_clamp(a[3], low, high);
            let operands = [
                builder.emit(Less, [ZERO, a[0]]),
                builder.emit(if builder.is_uniform(shininess) { UniformPower } else { Power }, [a[1], shininess]),
            ];
            [ONE, builder.emit(Maximum, [a[0], ZERO]), builder.emit(And, operands), ONE]
        }
        _ => [0, 1, 2, 3].map(|index| emit_componentwise(builder, name, [a[index], b[index], c[index]])),
    }
}

fn emit_componentwise(builder: &mut IrBuilder, name: &str, [a, b, c]: [ValueId; 3]) -> ValueId {
    match name {
        "ABS" => builder.emit(Abs, [a]),
        "FLR" | "ARL" => builder.emit(Floor, [a]),
        "FRC" => builder.emit(Fract, [a]),
        "EX2" => builder.emit(Exp2, [a]),
        "COS" => builder.emit(Cos, [a]),
        "SIN" => builder.emit(Sin, [a]),
        "RCP" => builder.emit(Divide, [ONE, a]),
        "LG2" => builder.emit(Log2, [a]),
        "RSQ" => {
            let size = builder.emit(Abs, [a]);
            builder.emit(InverseSqrt, [size])
        }
        "POW" => builder.emit_power(a, b),
        "ADD" => builder.emit(Add, [a, b]),
        "SUB" => builder.emit(Subtract, [a, b]),
        "MUL" => builder.emit(Multiply, [a, b]),
        "MAX" => builder.emit(Maximum, [a, b]),
        "MIN" => builder.emit(Minimum, [a, b]),
        "SGE" | "SLT" => {
            let mask = if name == "SLT" { builder.emit(Less, [a, b]) } else { builder.emit(LessEqual, [b, a]) };
            builder.emit_mask_to_float(mask)
        }
        "MAD" => builder.emit_dot(&[a, c], &[b, ONE]),
        "CMP" => builder.emit_select_negative(a, b, c),
        "LRP" => builder.emit_mix(c, b, a),
        _ => a,
    }
}
