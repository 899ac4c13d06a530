//! Random calls to all of GL, GLU, GLX, EGL and OSMesa. `docs/reliability.md` lists the checked invariants.
//!
//! Under `cargo fuzz` the bytes come from libFuzzer. Otherwise they come from seeds: `calls FIRST COUNT`.
//! With `FUZZ_TRACE` set, each call is printed before it is made.

#![cfg_attr(fuzzing, no_main)]

mod api;
mod grammar;
mod handles;
mod input;
mod pointers;
mod process_limits;
mod session;
mod setup;
mod shaders;
mod state;
mod x_server;

/// Makes any panic fatal, on any thread, although the library would catch it.
fn initialize_process() {
    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        print(panic);
        std::process::abort();
    }));
    // SAFETY: no other thread reads the environment yet. The private server isolates the user's display from the calls.
    unsafe {
        x_server::start_server();
        // Disables pacing, so that a swap does not sleep for its interval.
        std::env::set_var("vblank_mode", "0");
    }
}

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(init: initialize_process(), |bytes: &[u8]| session::run_input(bytes));

#[cfg(not(fuzzing))]
fn run_seeds(first: u64, count: u64) {
    initialize_process();
    for seed in first..first + count {
        let mut bytes = [0; 4096];
        fastrand::Rng::with_seed(seed).fill(&mut bytes);
        println!("seed {seed}");
        session::run_input(&bytes);
    }
}

#[cfg(not(fuzzing))]
fn main() {
    let parse_argument = |parameter_index| std::env::args().nth(parameter_index)?.parse().ok();
    let (first, count) = parse_argument(1).zip(parse_argument(2)).expect("usage: calls FIRST COUNT");
    run_seeds(first, count);
}

#[test]
fn random_calls_preserve_invariants() {
    run_seeds(0, 100);
}
