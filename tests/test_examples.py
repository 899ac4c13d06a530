"""Each example, and `make demo`, reproduces its reference image in examples/pictures."""

import numpy as np
import pytest
from PIL import Image

from support import BUILD, LAUNCHER, ROOT, compile_program, run_command

EXAMPLES = ROOT / "examples"


def assert_matches_reference(path, name):
    """The examples compute angles with the host's libm, so a few edge pixels may differ."""
    reference_path = EXAMPLES / f"pictures/{name}.png"
    actual, expected = (np.asarray(Image.open(file).convert("RGB"), dtype=int) for file in [path, reference_path])
    assert actual.shape == expected.shape
    assert np.count_nonzero(abs(actual - expected) > 3) <= expected.size // 2000


@pytest.mark.packages("freeglut3-dev")
@pytest.mark.parametrize("name", ["depth", "lights", "transparency", "cameras"])
def test_windowed_example(name, tmp_path):
    program = compile_program(EXAMPLES / f"{name}.c", "-lglut", "-lGLU", "-lGL")
    output = run_command(LAUNCHER, "--debug", "--frames", "1", "--screenshot", tmp_path / "frame.png", program)
    # freeglut looks up functions of later OpenGL versions.
    assert [line for line in output.splitlines() if "GetProcAddress" not in line] == []
    assert_matches_reference(tmp_path / "frame.png", name)


@pytest.mark.packages("libosmesa6-dev")
def test_offscreen_example(tmp_path):
    program = compile_program(EXAMPLES / "to-file.c", "-lOSMesa", "-lGL")
    assert run_command(LAUNCHER, "--debug", program, tmp_path / "frame.ppm", env={"DISPLAY": ""}) == ""
    assert_matches_reference(tmp_path / "frame.ppm", "to-file")


@pytest.mark.packages("libpng-dev")
def test_demo():
    (BUILD / "demo.png").unlink(missing_ok=True)
    assert "FixGL" in run_command("examples/run-demo", cwd=ROOT, env={"DISPLAY": ""})
    assert_matches_reference(BUILD / "demo.png", "glass")
