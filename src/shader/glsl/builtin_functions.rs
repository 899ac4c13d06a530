//! The signatures of the built-in functions (chapter 8). `lower/builtin.rs` has their bodies.

use super::preprocess::LanguageOptions;
use super::types::{BaseType, GlslType, split_sampler_target};
use crate::shader::interface::{LodSource, SamplerTarget, SamplerType, ShaderStage};

#[derive(Clone, Copy)]
pub enum BuiltinFunction {
    Named(&'static str),
    Texture { sampler_type: SamplerType, is_projective: bool, lod_source: LodSource },
}

impl BuiltinFunction {
    /// Whether a call with constant arguments is a constant expression.
    pub fn can_be_constant(self) -> bool {
        matches!(self, Self::Named(name) if !name.starts_with("noise"))
    }
}

pub struct BuiltinOverload {
    pub function: BuiltinFunction,
    pub return_type: GlslType,
    pub parameter_types: Vec<GlslType>,
}

/// Names, and their signatures: a letter for the result, then one for each parameter.
///
/// A digit is a float vector of that size, and `B` is `bool`. `g` is `genType`. `v`, `i` and `b` are float, integer and
/// boolean vectors of size n. `m` is a matrix of n columns and k rows, `t` its transpose, and `c` one of its columns.
/// `I` is `int`, and `j` is the integer `genType`: shaders rely on those overloads of GLSL 1.30, as Mesa always has them.
const SIGNATURES: [(&[&str], &[&str]); 26] = [
    (&["radians", "degrees", "sin", "cos", "tan", "asin", "acos", "exp", "log", "exp2", "log2"], &["gg"]),
    (&["sqrt", "inversesqrt", "floor", "ceil", "fract", "normalize", "dFdx", "dFdy", "fwidth"], &["gg"]),
    (&["atan"], &["gg", "ggg"]),
    (&["pow", "reflect"], &["ggg"]),
    (&["abs", "sign"], &["gg", "jj"]),
    (&["mod"], &["ggg", "vv1"]),
    (&["min", "max"], &["ggg", "vv1", "jjj", "iiI"]),
    (&["clamp"], &["gggg", "vv11", "jjjj", "iiII"]),
    (&["mix"], &["gggg", "vvv1"]),
    (&["step"], &["ggg", "v1v"]),
    (&["smoothstep"], &["gggg", "v11v"]),
    (&["length", "noise1"], &["1g"]),
    (&["distance", "dot"], &["1gg"]),
    (&["cross"], &["333"]),
    (&["faceforward"], &["gggg"]),
    (&["refract"], &["ggg1"]),
    (&["matrixCompMult"], &["mmm"]),
    (&["outerProduct"], &["mcv"]),
    (&["transpose"], &["tm"]),
    (&["lessThan", "lessThanEqual", "greaterThan", "greaterThanEqual"], &["bvv", "bii"]),
    (&["equal", "notEqual"], &["bvv", "bii", "bbb"]),
    (&["any", "all"], &["Bb"]),
    (&["not"], &["bb"]),
    (&["noise2"], &["2g"]),
    (&["noise3"], &["3g"]),
    (&["noise4"], &["4g"]),
];

/// Returns the overloads of `name`, which are empty unless it is a built-in function.
pub fn list_builtin_overloads(name: &str, stage: ShaderStage, options: LanguageOptions) -> Vec<BuiltinOverload> {
    let is_available = match name {
        "dFdx" | "dFdy" | "fwidth" => stage == ShaderStage::Fragment,
        "outerProduct" | "transpose" => options.version >= 120,
        _ => true,
    };
    let find = |(names, signatures): &(&[&'static str], &'static [&str])| {
        Some((*names.iter().find(|&&candidate| candidate == name)?, *signatures))
    };
    let Some((name, signatures)) = SIGNATURES.iter().find_map(find).filter(|_| is_available) else {
        return list_texture_overloads(name, stage, options).unwrap_or_default();
    };
    let mut overloads = Vec::new();
    for signature in signatures {
        let sizes = if signature.contains(['g', 'j']) {
            1..=4
        } else if signature.contains(['v', 'i', 'b', 'm']) {
            2..=4
        } else {
            1..=1
        };
        let row_counts = if signature.contains('m') { 2..=4 } else { 1..=1 };
        for (n, k) in sizes.flat_map(|n| row_counts.clone().map(move |k| (n, k))) {
            let mut types = signature.bytes().map(|letter| match letter {
                b'g' | b'v' => GlslType::float_vector(n),
                b'i' | b'j' => GlslType::vector(BaseType::Int, n),
                b'I' => GlslType::INT,
                b'b' => GlslType::vector(BaseType::Bool, n),
                b'B' => GlslType::BOOL,
                b'm' => GlslType::matrix(n, k),
                b't' => GlslType::matrix(k, n),
                b'c' => GlslType::float_vector(k),
                digit => GlslType::float_vector((digit - b'0').into()),
            });
            let return_type = types.next().unwrap_or(GlslType::Void);
            overloads.push(BuiltinOverload {
                function: BuiltinFunction::Named(name),
                return_type,
                parameter_types: types.collect(),
            });
        }
    }
    overloads
}

/// Returns the texture function overloads of section 8.7, ARB_texture_rectangle and ARB_shader_texture_lod.
fn list_texture_overloads(name: &str, stage: ShaderStage, options: LanguageOptions) -> Option<Vec<BuiltinOverload>> {
    use SamplerTarget::*;
    let is_shadow = name.starts_with("shadow");
    let (target, suffix) = split_sampler_target(name.strip_prefix(if is_shadow { "shadow" } else { "texture" })?)?;
    let (is_projective, suffix) = suffix.strip_prefix("Proj").map_or((false, suffix), |suffix| (true, suffix));
    if is_shadow && matches!(target, D3 | Cube)
        || is_projective && target == Cube
        || target == Rectangle && !options.has_texture_rectangle
    {
        return None;
    }
    let sampler_type = SamplerType { target, is_shadow };
    let (is_vertex, dimension_count) = (stage == ShaderStage::Vertex, sampler_type.dimension_count());
    let gradient = GlslType::float_vector(dimension_count);
    let forms = match suffix {
        "" if is_vertex || target == Rectangle => vec![(LodSource::Implicit, vec![])],
        "" => vec![(LodSource::Implicit, vec![]), (LodSource::Bias, vec![GlslType::FLOAT])],
        "Lod" if target != Rectangle && (is_vertex || options.has_texture_lod) => {
            vec![(LodSource::Explicit, vec![GlslType::FLOAT])]
        }
        "GradARB" if options.has_texture_lod => vec![(LodSource::Gradients, vec![gradient.clone(), gradient])],
        _ => return None,
    };
    let size = if is_shadow { 3 } else { dimension_count } + usize::from(is_projective);
    let mut overloads = Vec::new();
    for size in (size..=4).filter(|&candidate| candidate == size || is_projective && candidate == 4) {
        for (lod_source, extra_types) in forms.iter().cloned() {
            overloads.push(BuiltinOverload {
                function: BuiltinFunction::Texture { sampler_type, is_projective, lod_source },
                return_type: GlslType::float_vector(4),
                parameter_types: [vec![GlslType::Sampler(sampler_type), GlslType::float_vector(size)], extra_types]
                    .concat(),
            });
        }
    }
    Some(overloads)
}
