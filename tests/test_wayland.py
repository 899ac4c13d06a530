"""Real programs on Weston. c-tests/egl/wayland.c tests the protocol."""

import os
import subprocess
import sys
from contextlib import contextmanager

import numpy as np
import pytest
from PIL import Image

from support import (
    CLIENTS,
    GLVND_ENVIRONMENT,
    LAUNCHER,
    LIBRARY,
    compile_program,
    get_pkg_config_flags,
    run_command,
)
from weston import HEIGHT, WIDTH, start_weston, wait_until

pytestmark = pytest.mark.packages("weston")

WHITE, BLUE, RED, GREEN = (255, 255, 255), (0, 0, 255), (255, 0, 0), (0, 255, 0)
EXPECTED_PATTERN = np.array([[WHITE, BLUE], [RED, GREEN]]).repeat(HEIGHT // 2, axis=0).repeat(WIDTH // 2, axis=1)

INITIALIZE_DEFAULT_DISPLAY = """
import ctypes
egl = ctypes.CDLL("libEGL.so.1")
egl.eglGetDisplay.restype = ctypes.c_void_p
print("loaded:", "libwayland" in open("/proc/self/maps").read())
print("initialized:", egl.eglInitialize(ctypes.c_void_p(egl.eglGetDisplay(None)), None, None))
"""


@pytest.fixture
def compositor():
    with start_weston() as weston:
        yield weston


@contextmanager
def start_client(*command, env):
    with subprocess.Popen(command, env={**os.environ, **env}, stderr=subprocess.PIPE, text=True) as client:
        try:
            yield client
        finally:
            client.terminate()


def check_pattern_is_displayed(compositor, *command, env=None):
    with start_client(*command, env={**compositor.environment, **(env or {})}) as client:

        def is_displayed():
            assert client.poll() is None, client.stderr.read()
            # The cursor covers a few pixels.
            return (compositor.take_screenshot() != EXPECTED_PATTERN).any(axis=2).sum() <= 32 * 32

        wait_until(is_displayed, "the compositor shows the test pattern")
        compositor.process.terminate()
        assert client.wait(60) == 0, client.stderr.read()


@pytest.mark.packages("libsdl2-dev")
@pytest.mark.parametrize(("prefix", "env"), [([LAUNCHER], {}), ([], GLVND_ENVIRONMENT)], ids=["launcher", "glvnd"])
def test_sdl2(prefix, env):
    program = compile_program(CLIENTS / "wayland_sdl2.c", *get_pkg_config_flags("sdl2", "gl"))
    # SDL_VideoInit of SDL 2.26 crashes on a compositor without a seat, which the headless backend is.
    with start_weston("x11") as compositor:
        check_pattern_is_displayed(compositor, *prefix, program, env=env)


@pytest.mark.packages("libglfw3-dev")
def test_glfw(compositor, tmp_path):
    # Debian 12 has GLFW's Wayland platform in a package that conflicts with the X11 one, so it is only unpacked.
    run_command("apt-get", "download", "libglfw3-wayland", cwd=tmp_path)
    run_command("dpkg-deb", "--extract", *tmp_path.glob("*.deb"), tmp_path)
    search_path = {"LD_LIBRARY_PATH": next(tmp_path.rglob("libglfw.so.3")).parent}
    program = compile_program(CLIENTS / "wayland_glfw.c", *get_pkg_config_flags("glfw3", "gl"))
    check_pattern_is_displayed(compositor, LAUNCHER, program, env=search_path)


@pytest.mark.packages("glmark2-wayland")
def test_glmark2(compositor, tmp_path):
    """The saved frame and the compositor's output both show the gray model on a black background."""

    def shows_model(pixels):
        is_gray = (pixels.min(axis=2) == pixels.max(axis=2)).all()
        return is_gray and 0.03 < (pixels.max(axis=2) > 32).mean() < 0.5

    command = ["glmark2-wayland", "--fullscreen"]
    options = ["--frames", "10", "--screenshot", tmp_path / "frame.png"]
    run_command(LAUNCHER, *options, *command, env=compositor.environment)
    assert shows_model(np.asarray(Image.open(tmp_path / "frame.png").convert("RGB")))
    with start_client(LAUNCHER, *command, "--benchmark", "build", "--run-forever", env=compositor.environment):
        wait_until(lambda: shows_model(compositor.take_screenshot()), "the compositor shows the model")


def initialize_default_display(environment):
    env = {**environment, "EGL_PLATFORM": "wayland", "LD_PRELOAD": LIBRARY}
    return run_command(sys.executable, "-u", "-c", INITIALIZE_DEFAULT_DISPLAY, env=env).splitlines()


def test_default_display_loads_libwayland_on_first_use(compositor):
    assert initialize_default_display(compositor.environment) == ["loaded: False", "initialized: 1"]


def test_missing_compositor_is_named(tmp_path):
    _, message, result = initialize_default_display({"XDG_RUNTIME_DIR": tmp_path, "WAYLAND_DISPLAY": "absent"})
    variables = f'WAYLAND_DISPLAY="absent", XDG_RUNTIME_DIR="{tmp_path}"'
    assert message == f"FixGL: cannot connect to a Wayland compositor ({variables})"
    assert result == "initialized: 0"


def test_missing_library_is_named(tmp_path):
    (tmp_path / "libwayland-client.so.0").touch()
    lines = initialize_default_display({"XDG_RUNTIME_DIR": tmp_path, "LD_LIBRARY_PATH": tmp_path})
    assert lines[1:] == ["FixGL: cannot load libwayland-client.so.0", "initialized: 0"]
