"""Under the launcher or libglvnd, each toolkit draws the test pattern, and Mesa is not loaded."""

import sys

import pytest

from support import (
    GLVND_ENVIRONMENT,
    LAUNCHER,
    LIBRARY,
    ROOT,
    compile_pattern_checker,
    compile_pattern_client,
    run_command,
)
from xvfb import start_xvfb

PYOPENGL_CLIENT = ROOT / "tests/pyopengl_client.py"
# Name: source file, pkg-config modules, compiler flags, Debian packages.
TOOLKITS = {
    "freeglut": ("glut.c", "glut", "", "libglut-dev"),
    "GLEW": ("glut.c", "glut glew", "-DWITH_GLEW", "libglut-dev libglew-dev"),
    "libepoxy": ("glut.c", "glut epoxy", "-DWITH_EPOXY", "libglut-dev libepoxy-dev"),
    "SDL1.2": ("sdl1.c", "sdl", "-isystem/usr/include/SDL", "libsdl1.2-dev"),
    "SDL2": ("sdl2.c", "sdl2", "", "libsdl2-dev"),
    "GLFW3.3": ("glfw.c", "glfw3", "", "libglfw3-dev"),
    "FLTK": ("fltk.cpp", "", "-lfltk_gl -lfltk", "libfltk1.3-dev g++"),
    "Qt5": ("qt.cpp", "Qt5Widgets", "-fPIC", "qtbase5-dev g++"),
}


def compile_toolkit_client(name):
    source, modules, flags, _ = TOOLKITS[name]
    return compile_pattern_client(source, modules, *flags.split())


def require_toolkit(name):
    return pytest.mark.packages(*TOOLKITS[name][3].split())


@pytest.mark.parametrize("name", [pytest.param(name, marks=require_toolkit(name)) for name in TOOLKITS])
@pytest.mark.parametrize(("prefix", "env"), [([LAUNCHER], {}), ([], GLVND_ENVIRONMENT)], ids=["launcher", "glvnd"])
def test_toolkit(name, prefix, env):
    run_command(*prefix, compile_toolkit_client(name), env=env)


@require_toolkit("SDL2")
def test_sdl2_renderer():
    run_command(LAUNCHER, compile_toolkit_client("SDL2"), "renderer")


@require_toolkit("Qt5")
def test_qt5_without_server_glx():
    with start_xvfb("-extension", "GLX") as server:
        run_command(LAUNCHER, compile_toolkit_client("Qt5"), env={"DISPLAY": server.display})


@require_toolkit("Qt5")
def test_qt5_widget_and_painter():
    run_command(LAUNCHER, compile_toolkit_client("Qt5"), "widget")


@pytest.mark.parametrize("platform", ["glx", "egl", "osmesa"])
@pytest.mark.parametrize("prefix", [[LAUNCHER], ["env", f"LD_PRELOAD={LIBRARY}"]], ids=["launcher", "preload"])
def test_pyopengl_4(platform, prefix):
    env = {} if platform == "glx" else {"DISPLAY": ""}
    run_command(*prefix, sys.executable, PYOPENGL_CLIENT, compile_pattern_checker(), platform, env=env)


@pytest.mark.packages("python3-opengl")
@pytest.mark.parametrize("platform", ["egl", "osmesa"])
def test_debian_pyopengl(platform):
    run_command(LAUNCHER, "/usr/bin/python3", PYOPENGL_CLIENT, compile_pattern_checker(), platform, env={"DISPLAY": ""})


@pytest.mark.packages("mesa-utils")
@pytest.mark.parametrize(
    ("tool", "expected_lines"),
    [
        ("glxinfo", ["OpenGL renderer string: FixGL", "OpenGL version string: 2.1", "GLX version: 1.4"]),
        ("eglinfo", ["EGL vendor string: FixGL", "Device #0"]),
    ],
    ids=["glxinfo", "eglinfo"],
)
def test_info_tool(tool, expected_lines):
    output = run_command(LAUNCHER, "sh", "-c", f"{tool} || true")
    for line in expected_lines:
        assert line in output
    assert "llvmpipe" not in output
