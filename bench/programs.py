"""Runs a real program or a scene once, under the probe that makes it deterministic and measures it."""

import re
import shlex
import tempfile
import time
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from environment import BENCH_DIRECTORY, ROOT, BenchmarkError, Renderer, compile_cached, run_command
from measurements import Metrics
from xvfb import start_xvfb

# Toolkits that read the time for the program, and so get its virtual clock.
TOOLKIT_LIBRARIES = "/libSDL /libglut /libsfml /libXt."
# The cost of anisotropic filtering is implementation-defined, so it would bias the comparison.
HIDDEN_EXTENSIONS = ["GL_EXT_texture_filter_anisotropic"]
# Matches the extensions that only the programs with `glsl` see.
SHADER_EXTENSION = re.compile("program|shad(er|ing)")
GLSL_ENVIRONMENT = {"PROBE_GLSL": "1", "MESA_GL_VERSION_OVERRIDE": "2.1", "MESA_GLSL_VERSION_OVERRIDE": "120"}
# Each group has a file GROUP.toml.
GROUPS = ("programs", "shaders", "scenes")


@dataclass(frozen=True)
class Program:
    """One table of programs.toml, which explains the fields."""

    name: str
    description: str
    command: str
    warmup: int
    frames: int
    packages: list[str] = field(default_factory=list)
    pictures: list[int] = field(default_factory=list)
    tolerance_scale: float = 1
    size: str = "1280x720"
    offscreen: bool = False
    step_ms: float = 20
    keys: str = ""
    program_libraries: str = ""
    egl: bool = False
    glsl: bool = False
    files: dict[str, str] = field(default_factory=dict)

    def measure_performance(self, renderer: Renderer) -> Metrics:
        with tempfile.TemporaryDirectory(prefix="bench-") as output_directory:
            values = self.run_with_probe(renderer, Path(output_directory), [])
        return {
            "fps": self.frames * 1e9 / int(values["wall_ns"]),
            "cpu_ms": int(values["cpu_ns"]) / 1e6 / self.frames,
            "server_ms": int(values["server_cpu_ns"]) / 1e6 / self.frames,
            "rss_mib": int(values["rss_kib"]) / 1024,
            "first_frame_ms": int(values["first_frame_ns"]) / 1e6,
        }

    def run_with_probe(self, renderer: Renderer, output_directory: Path, pictures: list[int]) -> dict[str, str]:
        """Saves the frames in `pictures` or, if it is empty, times the program. Returns the probe's results."""
        scenes = compile_cached("scenes", "scenes/*.[ch]", "-lGL -lGLU -lX11 -lm")
        command = [word.format(scenes=scenes, size=self.size) for word in shlex.split(self.command)]
        # A new X server for each run, so that none inherits the pointer position or focus of another.
        with tempfile.TemporaryDirectory(prefix="bench-") as home, start_xvfb(size=self.size) as server:
            for name, text in self.files.items():
                Path(home, name).parent.mkdir(parents=True, exist_ok=True)
                Path(home, name).write_text(text)
            env = self.build_environment(renderer) | {
                "HOME": home,
                "DISPLAY": server.display,
                "PROBE_OUT": str(output_directory.resolve()),
                "PROBE_PICTURES": " ".join(map(str, pictures)),
                "PROBE_SERVER_PID": str(server.pid),
                "PROBE_START_NS": str(time.monotonic_ns()),
            }
            run_command(command, env, renderer, cwd=home)
        if not (output_directory / "result.txt").exists():
            raise BenchmarkError(f"exited before the last frame on {renderer.label}")
        values = dict(line.split("=", 1) for line in (output_directory / "result.txt").read_text().splitlines())
        renderer.verify_renderer(values["renderer"])
        if f"{values['width']}x{values['height']}" != self.size or int(values["samples"]) > 1:
            raise BenchmarkError(f"the window is multisampled, or is not {self.size}")
        return values

    def build_environment(self, renderer: Renderer) -> dict[str, str]:
        flags = "-Wno-unused-parameter -U_FORTIFY_SOURCE -shared -fPIC -Wl,-Bsymbolic-functions,--as-needed -lX11"
        names = ["egl_bridge", "probe"] if self.egl else ["probe"]
        extensions = (ROOT / "src/context/extensions.txt").read_text().split()
        extensions = [name for name in extensions if self.glsl or not SHADER_EXTENSION.search(name)]
        return renderer.build_environment(*(compile_cached(name, f"probe/{name}.c", flags) for name in names)) | {
            **(GLSL_ENVIRONMENT if self.glsl else {}),
            "USER": "player",
            "LC_ALL": "C",
            "TZ": "UTC",
            "SDL_AUDIODRIVER": "dummy",
            "ALSOFT_DRIVERS": "null",
            "PROBE_EXTENSIONS": " ".join(name for name in extensions if name not in HIDDEN_EXTENSIONS),
            "PROBE_OWN": f"{TOOLKIT_LIBRARIES} {self.program_libraries}",
            "PROBE_OFFSCREEN": "1" if self.offscreen else "",
            "PROBE_KEYS": self.keys,
            "PROBE_STEP_US": str(round(self.step_ms * 1000)),
            "PROBE_WARMUP": str(self.warmup),
            "PROBE_FRAMES": str(self.frames),
        }


def load_programs(group: str) -> list[Program]:
    """Reads the file of `group`, which is one of GROUPS."""
    return [
        Program(name, **table) for name, table in tomllib.loads((BENCH_DIRECTORY / f"{group}.toml").read_text()).items()
    ]
