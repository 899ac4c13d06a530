//! Tests of the front ends, the optimizer and the executor together, without a pipeline.

mod limits;
mod random_shaders;

use super::ShaderVariant;
use super::execute::{Executable, RegisterFile, SampleStep, TextureSampling, VectorCell};
use super::glsl::{LinkedProgram, compile_shader, link_program};
use super::interface::{ShaderStage, result_slot, varying_slot};
use crate::simd::prelude::*;
use std::sync::Arc;

/// A texture whose channel `c` is `s * (c + 1) + t`.
struct LinearTexture;

impl TextureSampling for LinearTexture {
    #[inline(always)]
    fn sample<S: Simd>(&mut self, simd: S, step: &SampleStep, registers: RegisterFile) {
        let [s, t] = [0, 1].map(|axis| registers.get(step.lookup.operands[axis]));
        for (channel, destination) in step.destinations.iter().enumerate() {
            for (index, output) in destination.iter().flat_map(|&register| registers.get(register)).enumerate() {
                output.store(s[index].load(simd) * (channel + 1) as f32 + t[index].load(simd));
            }
        }
    }
}

fn link_fragment_shader(source: &str) -> Result<LinkedProgram, String> {
    link_program(&[Arc::new(compile_shader(ShaderStage::Fragment, source.as_bytes())?)], &Default::default())
}

/// Returns the color's channels and the discard mask of 16 fragments. Component `c` of fragment `i`'s inputs is `i / 4 - c`.
fn run_fragment_shader(variant: &ShaderVariant, words: &[u32], is_optimizing: bool) -> Vec<[f32; LANES]> {
    let mut outputs = variant.get_slot_values(result_slot::COLOR).to_vec();
    outputs.push(variant.get_slot_values(result_slot::DISCARD)[0]);
    let executable = Executable::compile_with_options(&variant.ir, &outputs, is_optimizing);
    let (scalars, mut storage) = (executable.compute_scalars(words), Vec::new());
    let registers = executable.create_registers(&mut storage).truncate(1);
    for &(scalar, register) in &executable.inputs {
        let get_input = |lane: usize| match scalar / 4 {
            varying_slot::LIVE => f32::from_bits(!0),
            _ => lane as f32 / 4.0 - (scalar % 4) as f32,
        };
        registers.get(register)[0].set(Lanes(std::array::from_fn(get_input)));
    }
    fearless_simd::dispatch!(crate::simd::level(), simd => executable.run(simd, &scalars, registers, &mut LinearTexture));
    executable.outputs.iter().map(|&register| registers.get(register)[0].get().0).collect()
}

/// Returns the red channel of each fragment.
fn compute_red(source: &str) -> [f32; LANES] {
    let program = link_fragment_shader(source).unwrap();
    run_fragment_shader(&program.stages[1].as_ref().unwrap().generic, &program.initial_words, true)[0]
}

#[test]
fn divergent_loops_and_returns_execute_per_lane() {
    let red = compute_red(
        "float sum_below(float limit) {
             float sum = 0.0;
             for (float i = 0.0; ; i++) {
                 if (i >= limit) return sum;
                 if (i == 2.0) continue;
                 sum += i;
             }
         }
         void main() { gl_FragColor = vec4(sum_below(gl_Color.x * 4.0)); }",
    );
    let expected = std::array::from_fn(|lane| (0..lane).filter(|&i| i != 2).sum::<usize>() as f32);
    assert_eq!(red, expected);
}

#[test]
fn out_of_range_index_accesses_only_its_array() {
    let red = compute_red(
        "void main() {
             float before = 1.0, values[2], after = 2.0;
             values[int(gl_Color.x * 40.0) - 70] = 100.0;
             gl_FragColor = vec4(before + after);
         }",
    );
    assert_eq!(red, [3.0; LANES]);
}

#[test]
fn a_large_array_is_sorted_in_each_lane() {
    let red = compute_red(
        "void main() {
             float values[200];
             for (int i = 0; i < 200; i++) values[i] = mod(float(i * 77) + gl_Color.x * 4.0, 200.0);
             for (int i = 1; i < 200; i++)
                 for (int j = i; j > 0 && values[j - 1] > values[j]; j--) {
                     float larger = values[j - 1];
                     values[j - 1] = values[j];
                     values[j] = larger;
                 }
             gl_FragColor = vec4(values[int(gl_Color.x * 40.0)]);
         }",
    );
    assert_eq!(red, std::array::from_fn(|lane| 10.0 * lane as f32));
}

#[test]
fn source_with_nonstandard_formatting_compiles() {
    let source = "\u{feff}#version 120\r\n// Größe\r\n#define TWO \\\r\n 2.0\r\nvoid main() { /* é */ gl_FragColor = vec4(TWO); }";
    assert_eq!(compute_red(source), [2.0; LANES]);
}

#[test]
fn info_log_reports_line_and_cause() {
    let log = link_fragment_shader("/* one\ntwo */\nvoid main() {\n  vec2 v = vec3(1.0);\n}").err().unwrap();
    assert_eq!(log, "0:4: error: cannot assign `vec3` to `vec2`\n");
}
