"""The robustness tests that need more than an exit status. `ci/soak` runs longer versions."""

import os
import sys

import pytest

from support import C_TESTS, CLIENTS, LAUNCHER, LIBRARY, compile_program, get_pkg_config_flags, run_command
from test_c_programs import ROBUSTNESS_ENVIRONMENT

pytestmark = pytest.mark.guest

SIMD_LEVELS = ["sse2", "sse4.2", "avx2", "avx512"]
SCENE_COUNT = int(os.environ.get("SCENE_COUNT", "40"))


def run_robustness_program(name, flags, *arguments):
    output = run_command(
        compile_program(C_TESTS / f"robustness/{name}.c", *flags), *arguments, env=ROBUSTNESS_ENVIRONMENT
    )
    assert "internal error" not in output and "panicked" not in output
    return output


def test_host_process():
    output = run_robustness_program("host_process", get_pkg_config_flags("fixgl"))
    assert output.count("no FixGL context is current") == 1


def test_dlopen_and_dlclose():
    include_flags = [flag for flag in get_pkg_config_flags("fixgl") if flag.startswith("-I")]
    run_robustness_program("dlopen", [*include_flags, "-ldl"], LIBRARY)


def test_preloading_starts_no_thread_and_prints_nothing():
    output = run_command("sh", "-c", "grep Threads /proc/self/status", env={"LD_PRELOAD": LIBRARY, "FIXGL_STATS": "1"})
    assert output.split() == ["Threads:", "1"]


def test_drawing_in_library_constructor():
    library = compile_program(CLIENTS / "constructor.c", "-shared", "-fPIC", *get_pkg_config_flags("fixgl"))
    script = "import ctypes, sys; ctypes.CDLL(sys.argv[1]); sys.exit(1)"
    run_command(sys.executable, "-c", script, library, env=ROBUSTNESS_ENVIRONMENT)


def is_simd_level_available(level):
    return "ignoring" not in run_command(LAUNCHER, "--info", env={"FIXGL_SIMD": level})


def test_same_bytes():
    """Random scenes hash identically at every thread count and SIMD level, with and without fast paths."""
    program = compile_program(C_TESTS / "robustness/scenes.c", *get_pkg_config_flags("fixgl"))
    variants = [{"FIXGL_THREADS": count} for count in ["2", "7", "32"]]
    for level in filter(is_simd_level_available, SIMD_LEVELS):
        variants += [{"FIXGL_SIMD": level, "FIXGL_FAST_PATHS": state} for state in ["on", "off"]]

    def hash_scenes(env):
        print(env)
        return run_command(program, str(SCENE_COUNT), env=env, timeout=120 + SCENE_COUNT).splitlines()

    expected = hash_scenes({"FIXGL_THREADS": "1"})
    assert len({line.partition(":")[2] for line in expected}) > SCENE_COUNT, "too few distinct hashes"
    for variant in variants:
        assert hash_scenes(variant) == expected, variant
