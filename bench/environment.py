"""Benchmark setup: packages, compiled C programs, llvmpipe and process execution."""

import hashlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

BENCH_DIRECTORY = Path(__file__).resolve().parent
ROOT = BENCH_DIRECTORY.parent
CACHE_DIRECTORY = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "bench"
MESA_VERSION = "26.2.3"
PACKAGES = ["gcc", "libc6-dev", "libgl-dev", "libegl-dev", "libglu1-mesa-dev", "libosmesa6-dev", "libx11-dev", "xvfb"]
TIMEOUT_SECONDS = 300


class BenchmarkError(Exception):
    """One program, scene or feature failed."""


class SetupError(Exception):
    """No benchmark can run."""


@dataclass(frozen=True)
class Renderer:
    label: str
    env: dict[str, str] = field(default_factory=dict)
    preload: Path | None = None

    def verify_renderer(self, renderer_string: str) -> None:
        """Raises if GL_RENDERER shows that another library than this one was measured."""
        if ("llvmpipe" in renderer_string) != (self.label == "llvmpipe"):
            raise SetupError(f"GL_RENDERER is {renderer_string!r}, expected {self.label}")

    def build_environment(self, *preloads: Path) -> dict[str, str]:
        ignored = ("LD_", "XDG_", "SDL_", "MESA_", "LIBGL_", "GALLIUM_", "__GL", "WAYLAND_", "PROBE_", "DBUS_")
        return {
            **{name: value for name, value in os.environ.items() if not name.startswith(ignored)},
            **self.env,
            "LD_PRELOAD": ":".join(str(path) for path in (*preloads, self.preload) if path),
            "MESA_SHADER_CACHE_DIR": str(CACHE_DIRECTORY / "shaders"),  # llvmpipe is timed with a warm shader cache
            "vblank_mode": "0",
        }


def install_packages(packages: Iterable[str]) -> None:
    if subprocess.run([ROOT / "ci/need-packages", *sorted({*PACKAGES, *packages})], check=False).returncode:
        raise SetupError("the packages could not be installed")


def install_llvmpipe() -> Renderer:
    """Uses conda-forge's build, because those of distributions are years older."""
    prefix = CACHE_DIRECTORY / f"mesa-{MESA_VERSION}"
    if not (prefix / "lib/libGLX_mesa.so.0").exists():
        if not shutil.which("micromamba"):
            raise SetupError(f"micromamba is not on PATH. It is needed to install llvmpipe {MESA_VERSION}.")
        create = ["micromamba", "create", "-qy", "-p", str(prefix), "-c", "conda-forge"]
        if subprocess.run([*create, f"mesa-llvmpipe={MESA_VERSION}"], check=False).returncode:
            raise SetupError(f"micromamba could not install llvmpipe {MESA_VERSION}")
    env = {
        "LD_LIBRARY_PATH": str(prefix / "lib"),
        "GALLIUM_DRIVER": "llvmpipe",
        "__GLX_VENDOR_LIBRARY_NAME": "mesa",
        "__EGL_VENDOR_LIBRARY_FILENAMES": str(prefix / "share/glvnd/egl_vendor.d/50_mesa.json"),
    }
    return Renderer("llvmpipe", env)


@cache
def compile_cached(name: str, patterns: str, flags: str) -> Path:
    """Compiles the C files that match the patterns, unless the cache has the result."""
    sources = sorted(path for pattern in patterns.split() for path in BENCH_DIRECTORY.glob(pattern))
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources) + flags.encode()).hexdigest()
    binary = CACHE_DIRECTORY / f"{name}-{digest[:16]}"
    if not binary.exists():
        CACHE_DIRECTORY.mkdir(parents=True, exist_ok=True)
        units = [source for source in sources if source.suffix == ".c"]
        subprocess.run(["gcc", "-O2", "-Wall", "-Wextra", "-Werror", "-o", binary, *units, *flags.split()], check=True)
    return binary


def run_command(command: list[str], env: dict[str, str], renderer: Renderer, cwd: str | None = None) -> str:
    """Runs `command` and returns its output. Raises on a timeout or a nonzero status."""
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        try:
            status = subprocess.call(
                command, cwd=cwd, env=env, stdin=subprocess.DEVNULL, stdout=log, stderr=log, timeout=TIMEOUT_SECONDS
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise BenchmarkError(f"on {renderer.label}: {error}") from None
        log.seek(0)
        output = log.read()
    if status:
        raise BenchmarkError("\n    ".join([f"status {status} on {renderer.label}", *output.splitlines()[-4:]]))
    return output
