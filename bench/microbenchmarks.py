"""Runs the microbenchmarks of the program in features/."""

import json
import subprocess
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from environment import Renderer, compile_cached, run_command
from measurements import Metrics
from xvfb import start_xvfb

# Mesa 25.1 dropped OSMesa, so those cases run on the distribution's older llvmpipe.
SYSTEM_OSMESA = Renderer("llvmpipe", {"GALLIUM_DRIVER": "llvmpipe"}, Path("libOSMesa.so.8"))


def compile_binary() -> Path:
    return compile_cached("features", "features/*.[ch] scenes/common.c scenes/scenes.h", "-lGL -lGLU -lEGL -lX11 -lm")


class DisplayPool(ExitStack):
    """One X server per depth, started on first use and stopped when the context exits."""

    def __init__(self) -> None:
        super().__init__()
        self.displays_by_depth: dict[int, str] = {}

    def get_display(self, depth: int) -> str:
        if depth not in self.displays_by_depth:
            self.displays_by_depth[depth] = self.enter_context(start_xvfb(size="1280x720", depth=depth)).display
        return self.displays_by_depth[depth]


@dataclass(frozen=True)
class Microbenchmark:
    name: str
    surface: str
    displays: DisplayPool

    def measure_performance(self, renderer: Renderer) -> Metrics:
        if self.surface == "osmesa" and not renderer.preload:
            renderer = SYSTEM_OSMESA
        env = renderer.build_environment() | {
            "DISPLAY": self.displays.get_display(16 if self.surface == "glx-16-bit" else 24)
        }
        values = json.loads(run_command([str(compile_binary()), self.name], env, renderer).splitlines()[-1])
        renderer.verify_renderer(values["renderer"])
        return {"fps": 1000 / values["wall_ms"], "cpu_ms": values["cpu_ms"], "rss_mib": values["rss_mib"]}


def load_microbenchmarks(displays: DisplayPool) -> list[Microbenchmark]:
    listing = subprocess.check_output([compile_binary()], text=True).splitlines()
    return [Microbenchmark(name, surface, displays) for name, surface in map(str.split, listing)]
