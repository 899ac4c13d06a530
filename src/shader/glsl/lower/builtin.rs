//! The bodies of the built-in functions (chapter 8).

use super::expression::{emit_comparison, map_components};
use super::trigonometry::{emit_atan2, emit_hermite, emit_noise, emit_sqrt_one_minus_square};
use super::{CompileResult, Lowerer};
use crate::shader::glsl::builtin_functions::BuiltinFunction;
use crate::shader::glsl::tree::{BinaryOperator, ExpressionId};
use crate::shader::glsl::types::{BaseType, GlslType};
use crate::shader::interface::{LodSource, SamplerType, ShaderStage};
use crate::shader::ir::Operation::*;
use crate::shader::ir::{IrBuilder, ValueId};
use std::f32::consts::{LN_2, LOG2_E, PI};

impl Lowerer<'_> {
    pub(super) fn lower_builtin(
        &mut self,
        function: BuiltinFunction,
        arguments: &[ExpressionId],
        result_type: &GlslType,
    ) -> CompileResult<Vec<ValueId>> {
        let values = self.lower_arguments(arguments)?;
        Ok(match function {
            BuiltinFunction::Texture { sampler_type, is_projective, lod_source } => {
                self.lower_texture_lookup(sampler_type, is_projective, lod_source, &values)
            }
            BuiltinFunction::Named(name) => {
                let is_boolean = self
                    .get_expression_type(arguments[0])
                    .as_numeric()
                    .is_some_and(|first| first.scalar == BaseType::Bool);
                let columns = result_type.as_numeric().map_or(1, |result| result.columns);
                let (builder, size) = (&mut self.builder, result_type.scalar_count());
                match (name, &values[..]) {
                    ("transpose", [matrix]) => {
                        (0..columns).flat_map(|row| matrix[row..].iter().step_by(columns)).copied().collect()
                    }
                    (_, [point]) if name.starts_with("noise") => {
                        (0..size).map(|seed| emit_noise(builder, point, seed)).collect()
                    }
                    (_, [a]) => emit_unary(builder, name, a),
                    (_, [a, b]) => emit_binary(builder, name, is_boolean, [a, b]),
                    (_, values) => emit_ternary(builder, name, [&values[0], &values[1], &values[2]]),
                }
            }
        })
    }

    fn lower_texture_lookup(
        &mut self,
        sampler_type: SamplerType,
        is_projective: bool,
        mut lod_source: LodSource,
        arguments: &[Vec<ValueId>],
    ) -> Vec<ValueId> {
        let (builder, sampler, coordinates) = (&mut self.builder, arguments[0][0], &arguments[1]);
        let get_padded = |values: &[ValueId]| [0, 1, 2].map(|axis| values.get(axis).copied().unwrap_or(ValueId::ZERO));
        let mut position = get_padded(coordinates);
        if is_projective {
            position = position.map(|value| builder.emit(Divide, [value, coordinates[coordinates.len() - 1]]));
        }
        let lod_operands = match lod_source {
            LodSource::Gradients => arguments[2..].iter().flat_map(|gradient| get_padded(gradient)).collect(),
            LodSource::Implicit if self.unit.stage == ShaderStage::Vertex => {
                lod_source = LodSource::Explicit;
                vec![ValueId::ZERO]
            }
            _ => arguments[2..].concat(),
        };
        // A sampler that is chosen at run time may be any of its type.
        let known_word = builder.get_constant(sampler);
        let mut result = [ValueId::ZERO; 4];
        for (index, binding) in self.stage.samplers.iter().enumerate() {
            if binding.sampler_type == sampler_type && known_word.is_none_or(|word| word == binding.word as f32) {
                if known_word.is_some() {
                    return builder.emit_sample((index, sampler_type), position, lod_source, &lod_operands).to_vec();
                }
                let is_chosen = builder.emit_with_constant(Equal, sampler, binding.word as f32);
                builder.begin_if(is_chosen);
                let color = builder.emit_sample((index, sampler_type), position, lod_source, &lod_operands);
                builder.end_if();
                result =
                    std::array::from_fn(|channel| builder.emit(Select, [is_chosen, color[channel], result[channel]]));
            }
        }
        result.to_vec()
    }
}

fn emit_length(builder: &mut IrBuilder, vector: &[ValueId]) -> ValueId {
    if let &[scalar] = vector {
        return builder.emit(Abs, [scalar]);
    }
    let square = builder.emit_dot(vector, vector);
    builder.emit(Sqrt, [square])
}

fn emit_unary(builder: &mut IrBuilder, name: &str, vector: &[ValueId]) -> Vec<ValueId> {
    match name {
        "length" => vec![emit_length(builder, vector)],
        "normalize" => {
            let square = builder.emit_dot(vector, vector);
            let scale = builder.emit(InverseSqrt, [square]);
            map_components([vector, &[scale]], |pair| builder.emit(Multiply, pair))
        }
        "any" | "all" => {
            let operation = if name == "any" { Or } else { And };
            vector.iter().copied().reduce(|a, b| builder.emit(operation, [a, b])).into_iter().collect()
        }
        _ => vector.iter().map(|&x| emit_scalar_function(builder, name, x)).collect(),
    }
}

fn emit_scalar_function(builder: &mut IrBuilder, name: &str, x: ValueId) -> ValueId {
    match name {
        "radians" => builder.emit_with_constant(Multiply, x, PI / 180.0),
        "degrees" => builder.emit_with_constant(Multiply, x, 180.0 / PI),
        "sin" => builder.emit(Sin, [x]),
        "cos" => builder.emit(Cos, [x]),
        "tan" => {
            // The cosine as sin(π/2 - |x|), with π/2 in two parts, keeps its relative precision near the poles.
            let magnitude = builder.emit(Abs, [x]);
            let negated = builder.emit(Negate, [magnitude]);
            let complement = builder.emit_with_constant(Add, negated, PI / 2.0);
            let complement = builder.emit_with_constant(Add, complement, -4.371_139e-8);
            let operands = [x, complement].map(|angle| builder.emit(Sin, [angle]));
            builder.emit(Divide, operands)
        }
        "asin" | "acos" => {
            let other = emit_sqrt_one_minus_square(builder, x);
            if name == "asin" { emit_atan2(builder, x, other) } else { emit_atan2(builder, other, x) }
        }
        "atan" => emit_atan2(builder, x, ValueId::ONE),
        "exp" => {
            let exponent = builder.emit_with_constant(Multiply, x, LOG2_E);
            builder.emit(Exp2, [exponent])
        }
        "log" => {
            let logarithm = builder.emit(Log2, [x]);
            builder.emit_with_constant(Multiply, logarithm, LN_2)
        }
        "exp2" => builder.emit(Exp2, [x]),
        "log2" => builder.emit(Log2, [x]),
        "sqrt" => builder.emit(Sqrt, [x]),
        "inversesqrt" => builder.emit(InverseSqrt, [x]),
        "abs" => builder.emit(Abs, [x]),
        "sign" => {
            let signs = [[ValueId::ZERO, x], [x, ValueId::ZERO]].map(|operands| {
                let mask = builder.emit(Less, operands);
                builder.emit_mask_to_float(mask)
            });
            builder.emit(Subtract, signs)
        }
        "floor" => builder.emit(Floor, [x]),
        "ceil" => [Negate, Floor, Negate].into_iter().fold(x, |x, operation| builder.emit(operation, [x])),
        "fract" => builder.emit(Fract, [x]),
        "dFdx" => builder.emit(DerivativeX, [x]),
        "dFdy" => builder.emit(DerivativeY, [x]),
        "fwidth" => {
            let sizes = [DerivativeX, DerivativeY].map(|operation| {
                let derivative = builder.emit(operation, [x]);
                builder.emit(Abs, [derivative])
            });
            builder.emit(Add, sizes)
        }
        "not" => builder.emit_not(x),
        _ => unreachable!("`{name}` has a signature with one parameter, but no body"),
    }
}

fn emit_binary(
    builder: &mut IrBuilder,
    name: &str,
    is_boolean: bool,
    operands @ [a, b]: [&[ValueId]; 2],
) -> Vec<ValueId> {
    match name {
        "dot" => vec![builder.emit_dot(a, b)],
        "cross" => builder.emit_cross(a, b).to_vec(),
        "distance" => {
            let difference = map_components(operands, |pair| builder.emit(Subtract, pair));
            vec![emit_length(builder, &difference)]
        }
        "reflect" => {
            let cosine = builder.emit_dot(a, b);
            let scale = builder.emit_with_constant(Multiply, cosine, 2.0);
            map_components(operands, |[incident, normal]| {
                let step = builder.emit(Multiply, [normal, scale]);
                builder.emit(Subtract, [incident, step])
            })
        }
        "outerProduct" => {
            b.iter().flat_map(|&y| a.iter().map(move |&x| [x, y])).map(|pair| builder.emit(Multiply, pair)).collect()
        }
        _ => map_components(operands, |pair @ [x, y]| match name {
            "atan" => emit_atan2(builder, x, y),
            "pow" => builder.emit_power(x, y),
            "min" => builder.emit(Minimum, pair),
            "max" => builder.emit(Maximum, pair),
            "matrixCompMult" => builder.emit(Multiply, pair),
            "mod" => {
                let quotient = builder.emit(Divide, pair);
                let quotient = builder.emit(Floor, [quotient]);
                let multiple = builder.emit(Multiply, [quotient, y]);
                builder.emit(Subtract, [x, multiple])
            }
            "step" => {
                let has_reached = builder.emit(LessEqual, pair);
                builder.emit_mask_to_float(has_reached)
            }
            "lessThan" => emit_comparison(builder, BinaryOperator::Less, false, pair),
            "lessThanEqual" => emit_comparison(builder, BinaryOperator::LessEqual, false, pair),
            "greaterThan" => emit_comparison(builder, BinaryOperator::Greater, false, pair),
            "greaterThanEqual" => emit_comparison(builder, BinaryOperator::GreaterEqual, false, pair),
            "equal" => emit_comparison(builder, BinaryOperator::Equal, is_boolean, pair),
            "notEqual" => emit_comparison(builder, BinaryOperator::NotEqual, is_boolean, pair),
            _ => unreachable!("`{name}` has a signature with two parameters, but no body"),
        }),
    }
}

fn emit_ternary(builder: &mut IrBuilder, name: &str, operands @ [a, b, c]: [&[ValueId]; 3]) -> Vec<ValueId> {
    match name {
        "clamp" => map_components(operands, |[x, low, high]| builder.emit_clamp(x, low, high)),
        "mix" => map_components(operands, |[x, y, weight]| builder.emit_mix(x, y, weight)),
        "smoothstep" => map_components(operands, |[low, high, x]| {
            let differences = [x, high].map(|value| builder.emit(Subtract, [value, low]));
            let ratio = builder.emit(Divide, differences);
            let t = builder.emit_saturate(ratio);
            emit_hermite(builder, t)
        }),
        "faceforward" => {
            let cosine = builder.emit_dot(c, b);
            map_components([a], |[normal]| {
                let flipped = builder.emit(Negate, [normal]);
                builder.emit_select_negative(cosine, normal, flipped)
            })
        }
        "refract" => emit_refraction(builder, a, b, c[0]),
        _ => unreachable!("`{name}` has a signature with three parameters, but no body"),
    }
}

fn emit_refraction(builder: &mut IrBuilder, incident: &[ValueId], normal: &[ValueId], eta: ValueId) -> Vec<ValueId> {
    let cosine = builder.emit_dot(normal, incident);
    let [cosine_squared, eta_squared] = [cosine, eta].map(|value| builder.emit(Multiply, [value, value]));
    let sine_squared = builder.emit(Subtract, [ValueId::ONE, cosine_squared]);
    let refracted_sine_squared = builder.emit(Multiply, [eta_squared, sine_squared]);
    let k = builder.emit(Subtract, [ValueId::ONE, refracted_sine_squared]);
    let terms = [builder.emit(Multiply, [eta, cosine]), builder.emit(Sqrt, [k])];
    let scale = builder.emit(Add, terms);
    map_components([incident, normal], |[incident, normal]| {
        let terms = [builder.emit(Multiply, [incident, eta]), builder.emit(Multiply, [normal, scale])];
        let refracted = builder.emit(Subtract, terms);
        builder.emit_select_negative(k, ValueId::ZERO, refracted)
    })
}
