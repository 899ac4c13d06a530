"""The system's libglvnd selects FixGL. The C programs with the `glvnd` linkage test GLX and EGL through it."""

import re
import shutil
from pathlib import Path

import pytest

from support import (
    BUILD,
    CLIENTS,
    EGL_VENDOR_FILE,
    GLVND_ENVIRONMENT,
    VENDOR_LIBRARY,
    compile_program,
    run_command,
)

MESA_VENDOR_FILE = Path("/usr/share/glvnd/egl_vendor.d/50_mesa.json")


@pytest.mark.packages("mesa-utils")
def test_glxinfo():
    output = run_command("glxinfo", env=GLVND_ENVIRONMENT)
    assert "client glx vendor string: FixGL" in output and "OpenGL renderer string: FixGL" in output


@pytest.mark.packages("mesa-utils")
def test_eglinfo_needs_only_the_vendor_file(tmp_path):
    env = {"__EGL_VENDOR_LIBRARY_FILENAMES": EGL_VENDOR_FILE, "XDG_RUNTIME_DIR": tmp_path}
    output = run_command("sh", "-c", "eglinfo || true", env=env)
    assert set(re.findall("EGL vendor string: (.*)", output)) == {"FixGL"}
    assert "EGL_MESA_platform_surfaceless" in output and "Device #0" in output


@pytest.mark.packages("libegl-mesa0", "libgl1-mesa-dri")
@pytest.mark.parametrize("order", [1, -1], ids=["first", "last"])
def test_egl_beside_mesa(order):
    vendor_files = ":".join(map(str, [EGL_VENDOR_FILE, MESA_VENDOR_FILE][::order]))
    program = compile_program(CLIENTS / "egl_vendors.c", "-lEGL", "-ldl")
    output = run_command(program, env={"__EGL_VENDOR_LIBRARY_FILENAMES": vendor_files})
    assert sorted(re.findall("^FixGL|^llvmpipe", output, re.MULTILINE)) == ["FixGL", "llvmpipe"]


@pytest.mark.packages("mesa-utils", "libglx-mesa0", "libgl1-mesa-dri")
def test_vendor_is_unused_unless_selected():
    output = run_command("glxinfo", "-B", env={"LD_LIBRARY_PATH": BUILD / "lib", "XDG_DATA_DIRS": BUILD / "share"})
    assert "FixGL" not in output


def test_ldconfig_does_not_make_the_vendor_a_libgl(tmp_path):
    shutil.copy(VENDOR_LIBRARY, tmp_path)
    run_command("/sbin/ldconfig", "-n", tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == [VENDOR_LIBRARY.name]
