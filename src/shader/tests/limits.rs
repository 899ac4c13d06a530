//! Checks that malformed and oversized source fails with an error, on a thread with a small stack.

use super::random_shaders::generate_shader;
use super::{compute_red, link_fragment_shader, run_fragment_shader};
use crate::shader::arb::compile_assembly;
use crate::shader::interface::ShaderStage;
use crate::shader::limits::{MAX_LOOP_ITERATIONS, MAX_NESTING, MAX_TREE_DEPTH};

fn run_with_small_stack(task: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(64 << 10).spawn(task).unwrap().join().unwrap();
}

fn wrap_in_main(expression: &str) -> String {
    format!("void main() {{ float x = gl_Color.x; gl_FragColor = vec4({expression}); }}")
}

fn assert_refused(source: &str, expected: &str) {
    let log = link_fragment_shader(source).err().expect(expected);
    assert!(log.contains(expected), "{log}");
}

#[test]
fn source_within_limits_compiles() {
    run_with_small_stack(|| {
        let depth = MAX_NESTING - 8;
        link_fragment_shader(&wrap_in_main(&format!("{}x{}", "sin(".repeat(depth), ")".repeat(depth)))).unwrap();
        link_fragment_shader(&wrap_in_main(&format!("x{}", " + x".repeat(MAX_TREE_DEPTH - 8)))).unwrap();
    });
}

#[test]
fn oversized_source_is_rejected() {
    run_with_small_stack(|| {
        let repeat = |line: fn(usize) -> String, count: usize| (1..=count).map(line).collect::<String>();
        assert_refused(&wrap_in_main(&"(".repeat(100_000)), "nests more than");
        assert_refused(&wrap_in_main(&"-".repeat(100_000)), "nests more than");
        assert_refused(&wrap_in_main(&format!("x{}", " + x".repeat(100_000))), "operators deep");
        assert_refused(&format!("void main() {}", "{".repeat(100_000)), "nests more than");
        assert_refused(&format!("#if {}", "(".repeat(100_000)), "nests more than");
        assert_refused("float x[1000000000];", "scalars");
        assert_refused(&(repeat(|i| format!("#define M{i} M{0} M{0}\n", i - 1), 60) + "M60"), "tokens");
        let structures = repeat(|i| format!("struct S{i} {{ S{} s; }};", i - 1), 60);
        assert_refused(&format!("struct S0 {{ float x; }}; {structures}"), "nest more than");
        let call_last = |functions: String, last| {
            format!("float f0(float x) {{ return sin(x); }} {functions} {}", wrap_in_main(last))
        };
        let doubling = repeat(|i| format!("float f{i}(float x) {{ return f{0}(f{0}(x)); }}", i - 1), 60);
        assert_refused(&call_last(doubling, "f60(x)"), "too large after inlining");
        let chain = repeat(|i| format!("float f{i}(float x) {{ return f{}(x); }}", i - 1), 20_000);
        assert_refused(&call_last(chain, "f20000(x)"), "deep after inlining");
    });
}

#[test]
fn infinite_loops_terminate() {
    let red = compute_red("void main() { float n = 0.0; while (true) for (;;) n++; gl_FragColor = vec4(n); }");
    assert!(red[0] >= MAX_LOOP_ITERATIONS as f32 && red[0] < 1.01 * MAX_LOOP_ITERATIONS as f32);
}

/// Moves, copies and deletes a few words of `source`.
fn mutate_words(source: &str, random: &mut fastrand::Rng) -> String {
    let mut words: Vec<_> = source.split_inclusive(|character: char| !character.is_alphanumeric()).collect();
    for _ in 0..random.usize(1..4) {
        let (target, other) = (random.usize(..words.len()), random.usize(..words.len()));
        match random.u8(..4) {
            0 => words.swap(target, other),
            1 => words.insert(target, words[other]),
            2 => words[target] = words[other],
            _ => _ = words.remove(target),
        }
    }
    words.concat()
}

#[test]
fn mutated_glsl_compiles_or_returns_info_log() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..1500 {
        match link_fragment_shader(&mutate_words(&generate_shader(&mut random), &mut random)) {
            Ok(program) => {
                _ = run_fragment_shader(&program.stages[1].as_ref().unwrap().generic, &program.initial_words, true)
            }
            Err(log) => assert!(log.contains("error: "), "{log}"),
        }
    }
}

#[test]
fn mutated_assembly_compiles_or_returns_error_position() {
    let sources = [
        "!!ARBvp1.0 OPTION ARB_position_invariant; ADDRESS a; TEMP t, u; ALIAS v = t; ATTRIB n = vertex.attrib[3];
         PARAM p[7] = { state.matrix.texture[1].invtrans.row[1..2], program.env[0..3], { 1, -.5e1 } }; # comment
         OUTPUT o = result.color.back.secondary; ARL a.x, n.y; LIT v.xz, -p[a.x - 1].wzyx; SWZ u, t, 0, -1, x, w;
         MAD o, u, state.light[1].spot.direction, p[2]; LOG result.texcoord[2], state.texgen.eye.s.x; END",
        "!!ARBfp1.0 OPTION ARB_fog_exp2; OPTION ARB_fragment_program_shadow; TEMP t; KIL fragment.position;
         TXP_SAT t, fragment.texcoord[1], texture[2], SHADOW2D; TXB t.rg, t, texture, CUBE; MOV result.depth, t.a;
         LRP result.color, t, program.local[4], state.texenv[1].color; END",
    ];
    let mut random = fastrand::Rng::with_seed(6);
    for (stage, source) in ShaderStage::ALL.into_iter().zip(sources) {
        compile_assembly(stage, source.as_bytes()).unwrap();
        for _ in 0..5000 {
            let mutated = mutate_words(source, &mut random);
            let position = compile_assembly(stage, mutated.as_bytes()).err().map_or(0, |error| error.position);
            assert!(position <= mutated.len());
        }
    }
}
