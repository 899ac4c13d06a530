"""Starts a private Weston, and takes its screenshots."""

import os
import subprocess
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from support import run_command

WIDTH, HEIGHT = 320, 240


def wait_until(condition, description, timeout=60):
    deadline = time.monotonic() + timeout
    while not condition():
        assert time.monotonic() < deadline, f"timed out after {timeout} s waiting until {description}"
        time.sleep(0.1)


@dataclass(frozen=True)
class Compositor:
    process: subprocess.Popen
    environment: dict

    def take_screenshot(self):
        """Returns the RGB pixels of the output, top row first."""
        with tempfile.TemporaryDirectory() as directory:
            run_command("weston-screenshooter", env={**self.environment, "XDG_PICTURES_DIR": directory}, cwd=directory)
            return np.asarray(Image.open(next(Path(directory).glob("*.png"))).convert("RGB"))


@contextmanager
def start_weston(backend="headless"):
    """Runs Weston until the context exits. The `x11` backend runs on the test's Xvfb, and has a seat."""
    with tempfile.TemporaryDirectory() as directory:
        environment = {"XDG_RUNTIME_DIR": directory, "WAYLAND_DISPLAY": "fixgl-test", "DISPLAY": ""}
        # --debug permits screenshots.
        options = f"--backend={backend}-backend.so --use-pixman --no-config --debug"
        command = ["weston", *options.split(), "--socket=fixgl-test", f"--width={WIDTH}", f"--height={HEIGHT}"]
        server_environment = {**os.environ, "XDG_RUNTIME_DIR": directory}
        with subprocess.Popen(command, env=server_environment, stderr=subprocess.DEVNULL) as process:
            try:
                wait_until(Path(directory, "fixgl-test").exists, "Weston listens")
                yield Compositor(process, environment)
            finally:
                process.terminate()
