"""Runs MuJoCo's renderer on the models of dm_control and Gymnasium, through EGL."""

import json
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from environment import BENCH_DIRECTORY, CACHE_DIRECTORY, Renderer, SetupError, run_command
from measurements import Metrics

PACKAGES = ["mujoco==4.2.0", "dm_control==1.0.54", "gymnasium==1.4.0"]
MODEL_DIRECTORIES = {"dm_control": "suite", "gymnasium": "envs/mujoco/assets"}


@cache
def install_mujoco() -> Path:
    """Returns the site-packages directory that has MuJoCo and the models."""
    directory = CACHE_DIRECTORY / "-".join(PACKAGES).replace("==", "-")
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--target", str(directory), *PACKAGES]
    if not directory.exists() and subprocess.run(install, check=False).returncode:
        raise SetupError(f"pip could not install {' '.join(PACKAGES)}")
    return directory


@dataclass(frozen=True)
class Robot:
    package: str
    model: str
    width: int
    height: int
    output: str = "rgb"

    @property
    def name(self) -> str:
        return f"{self.model}-{self.width}x{self.height}-{self.output}".removesuffix("-rgb")

    def measure_performance(self, renderer: Renderer) -> Metrics:
        packages = install_mujoco()
        model_path = packages / self.package / MODEL_DIRECTORIES[self.package] / f"{self.model}.xml"
        arguments = [BENCH_DIRECTORY / "robot_renderer.py", model_path, self.width, self.height, self.output]
        env = renderer.build_environment() | {
            "MUJOCO_GL": "egl",
            "OPENBLAS_NUM_THREADS": "1",
            "PYTHONPATH": str(packages),
        }
        output = run_command([sys.executable, *map(str, arguments)], env, renderer, cwd=str(CACHE_DIRECTORY))
        metrics = json.loads(output.splitlines()[-1])
        renderer.verify_renderer(metrics.pop("renderer"))
        return dict(metrics)


ROBOTS = [
    Robot("dm_control", "cheetah", 84, 84),
    Robot("dm_control", "walker", 84, 84),
    Robot("dm_control", "quadruped", 64, 64),
    Robot("gymnasium", "ant", 84, 84),
    Robot("gymnasium", "humanoid", 224, 224),
    Robot("dm_control", "dog", 128, 128),
    Robot("dm_control", "humanoid", 640, 480),
    Robot("gymnasium", "pusher", 640, 480),
    Robot("dm_control", "walker", 128, 128, "depth"),
    Robot("gymnasium", "ant", 224, 224, "segmentation"),
]
