"""Paths, process execution and C compilation for the pytest suites."""

import os
import shlex
import signal
import subprocess
import tempfile
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGET_DIRECTORY = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
BUILD = ROOT / os.environ.get("FIXGL_TEST_PREFIX", "build")
LIBRARY = BUILD / "lib/fixgl/libGL.so.1"
LAUNCHER = BUILD / "bin/fixgl"
VENDOR_LIBRARY = BUILD / "lib/libGLX_fixgl.so.0"
EGL_VENDOR_FILE = BUILD / "share/fixgl/egl_vendor.json"
GLVND_ENVIRONMENT = {
    "__GLX_VENDOR_LIBRARY_NAME": "fixgl",
    "__EGL_VENDOR_LIBRARY_FILENAMES": EGL_VENDOR_FILE,
    "LD_LIBRARY_PATH": VENDOR_LIBRARY.parent,
}
C_TESTS = ROOT / "c-tests"
CLIENTS = C_TESTS / "clients"
C_FLAGS = ["-O1", "-g", "-Wall", "-Wextra", "-Werror"]

BINARY_DIRECTORY = tempfile.TemporaryDirectory(prefix="fixgl-tests-")


def run_command(*command, env=None, status=0, cwd=None, timeout=120):
    """Runs `command` with `env` added to the environment, asserts its exit status, and returns stdout and stderr."""
    with subprocess.Popen(
        command,
        env={**os.environ, **(env or {})},
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        start_new_session=True,
    ) as process:
        try:
            output = process.communicate(timeout=timeout)[0]
        except BaseException:
            os.killpg(process.pid, signal.SIGKILL)
            raise
    assert process.returncode == status, f"{shlex.join(map(str, command))}\n{output}"
    return output


def get_pkg_config_flags(*modules, prefix=BUILD):
    search_path = {"PKG_CONFIG_PATH": prefix / "lib/pkgconfig"}
    return shlex.split(run_command("pkg-config", "--cflags", "--libs", *modules, env=search_path))


@cache
def compile_program(source, *flags):
    """Compiles a C or C++ file once for each set of flags, and returns the path of the binary."""
    binary = Path(tempfile.mkdtemp(dir=BINARY_DIRECTORY.name)) / source.stem
    compiler = "c++" if source.suffix == ".cpp" else "cc"
    run_command(compiler, *C_FLAGS, source, "-o", binary, *flags, "-lm", "-pthread")
    return binary


def compile_client(name):
    """Compiles c-tests/clients/NAME.c, linked to FixGL."""
    return compile_program(CLIENTS / f"{name}.c", *get_pkg_config_flags("fixgl", "x11"))


def compile_pattern_checker():
    """Compiles the library that compares a window or buffer with the pattern of clients/test_pattern.h."""
    return compile_program(CLIENTS / "test_pattern.c", "-shared", "-fPIC", "-lX11")


def compile_pattern_client(file_name, modules, *flags):
    """Compiles a client that draws the test pattern, linked to the system's OpenGL and the pkg-config `modules`."""
    system_flags = get_pkg_config_flags("gl", *modules.split())
    return compile_program(CLIENTS / file_name, compile_pattern_checker(), *system_flags, *flags)


def clone_work_tree(clone):
    """Clones the work tree with its uncommitted changes. Old modification times let cargo reuse its artifacts."""
    repository = clone.with_suffix(".git")
    git = ["git", f"--git-dir={repository}", f"--work-tree={ROOT}", "-c", "user.name=test", "-c", "user.email=test"]
    run_command("git", "init", "--bare", repository)
    run_command(*git, "add", "--all")
    run_command(*git, "commit", "--no-gpg-sign", "--message=Snapshot")
    run_command("git", "clone", repository.as_uri(), clone)
    for path in [clone, *clone.rglob("*")]:
        os.utime(path, (1, 1))
