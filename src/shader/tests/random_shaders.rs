//! Checks the optimized and the specialized code of random shaders against the unoptimized IR.

use super::{link_fragment_shader, run_fragment_shader};
use crate::shader::glsl::{compile_shader, link_unoptimized};
use crate::shader::interface::ShaderStage;
use fastrand::Rng;
use std::sync::Arc;

/// The rules of a grammar. `%X` is a choice among those of `X`, and the first few of each end the recursion.
const RULES: [(char, usize, &[&str]); 5] = [
    (
        'F',
        12,
        &[
            "a",
            "b",
            "g",
            "v.x",
            "v.w",
            "gl_Color.y",
            "scale",
            "0.0",
            "1.0",
            "2.0",
            "-1.0",
            "0.375",
            "(%F + %F)",
            "(%F - %F)",
            "(%F * %F)",
            "(%F * %F + %F)",
            "(- %F)",
            "(%F / 4.0)",
            "(%F / (1.0 + abs(%F)))",
            "(%B ? %F : %F)",
            "dot(%V, %V)",
            "length(%V.xyz)",
            "clamp(%F, -1.0, scale)",
            "mix(%F, %F, %F)",
            "fract(%F * 0.7)",
            "sin(%F)",
            "SQUARE(%F)",
            "list[%I]",
            "large[%I + 2]",
            "table[%I]",
            "weights[%I]",
            "v[%I]",
            "float(%I)",
            "step(%F, %F)",
        ],
    ),
    (
        'V',
        2,
        &["v", "gl_Color", "vec4(%F, %F, %F, %F)", "(%V * %F)", "(matrix * %V)", "%V.wzxx", "texture2D(image, %V.xy)"],
    ),
    ('I', 3, &["count", "int(a)", "int(gl_Color.x)", "int(a * %F)", "(count - %I)"]),
    (
        'B',
        3,
        &[
            "flag",
            "(a < 1.0)",
            "(count > 1)",
            "(%F <= %F)",
            "(%B && %B)",
            "(%B || %B)",
            "(!%B)",
            "(%B == %B)",
            "(%V != %V)",
        ],
    ),
    (
        'S',
        3,
        &[
            "a = sin(b + 1.0);",
            "b += 0.5;",
            "{ float t = a; a = b; b = t; }",
            "a = LIMIT(%F);",
            "g = LIMIT(%F);",
            "v.zx = LIMIT(%V.xy);",
            "list[%I] = LIMIT(%F);",
            "large[%I + 2] = LIMIT(%F);",
            "{ %S %S %S }",
            "{ %S %S }",
            "if (%B) { %S }",
            "if (%B) { %S } else { %S }",
            "if (%B && %B && %B) discard;",
            "if (%B) return RESULT;",
            "CALL",
            "for (int i = 0; i < 3; i++) { %S if (%B) break; a += float(i); %S }",
            "for (int i = 0; i < count; i++) { %S if (%B) continue; %S }",
            "{ int i = 0; do { %S } while (++i < 4 && %B); }",
            "{ float i = gl_Color.x; while (i++ < 3.0) { %S if (%B) { %S break; } } }",
        ],
    ),
];

fn expand_rules(template: &str, depth: usize, random: &mut Rng) -> String {
    let mut parts = template.split('%');
    let mut text = parts.next().unwrap().to_string();
    for part in parts {
        let (_, terminal_count, choices) = RULES.iter().find(|(letter, ..)| part.starts_with(*letter)).unwrap();
        let choice = choices[random.usize(..if depth == 0 { *terminal_count } else { choices.len() })];
        text += &(expand_rules(choice, depth.saturating_sub(1), random) + &part[1..]);
    }
    text
}

/// Generates a shader whose values stay finite, so that the optimizer's identities are exact.
pub fn generate_shader(random: &mut Rng) -> String {
    let template = "#version 120
        #define LIMIT(x) clamp(x, -2.0, 3.0)
        #define SQUARE(x) pow(x, 2.0)
        uniform float scale = 1.5, weights[3] = float[](0.25, -2.0, 3.0);
        uniform int count = 2; uniform bool flag = true; uniform mat4 matrix = mat4(0.5); uniform sampler2D image;
        const float table[3] = float[](1.0, 0.5, -0.75);
        float g = 0.5, list[3], large[200];
        #define RESULT a
        #define CALL ;
        float helper(inout float a, float b) { vec4 v = gl_Color; %S %S return b; }
        #undef RESULT
        #undef CALL
        #define RESULT
        #define CALL b = helper(a, g);
        void main() {
            float a = gl_Color.x, b = 1.0; vec4 v = vec4(scale); gl_FragColor = v;
            %S %S CALL %S
            gl_FragColor = vec4(a, b + g, dot(v, v), list[0] + list[1] * list[2]);
        }";
    expand_rules(template, 3, random)
}

#[test]
fn optimized_code_agrees_with_the_unoptimized_ir() {
    let mut random = Rng::with_seed(4);
    for _ in 0..400 {
        let source = generate_shader(&mut random);
        let program = link_fragment_shader(&source).unwrap_or_else(|log| panic!("{log}{source}"));
        let reference =
            link_unoptimized(&[Arc::new(compile_shader(ShaderStage::Fragment, source.as_bytes()).unwrap())]).unwrap();
        let (shader, words) = (program.stages[1].as_ref().unwrap(), &program.initial_words);
        let expected = run_fragment_shader(&reference.stages[1].as_ref().unwrap().generic, words, false);
        for variant in [shader.generic.clone(), shader.get_variant(words)] {
            let actual = run_fragment_shader(&variant, words, true);
            assert_eq!(actual[4].map(f32::to_bits), expected[4].map(f32::to_bits), "{source}");
            for lane in (0..16).filter(|&lane| expected[4][lane] == 0.0) {
                assert!(
                    (0..4).all(|channel| actual[channel][lane] == expected[channel][lane]),
                    "lane {lane} of {source}"
                );
            }
        }
    }
}
