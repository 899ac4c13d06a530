"""The headers and exported symbols replace the system's for C, C++ and CMake."""

import re
import shutil
import sys

import pytest

from support import BUILD, CLIENTS, LIBRARY, ROOT, compile_program, get_pkg_config_flags, run_command


@pytest.mark.packages("cmake")
def test_cmake_snippet_of_the_manual(tmp_path):
    snippet = (ROOT / "docs/linking.md").read_text().split("```cmake\n")[1].split("```")[0]
    (tmp_path / "CMakeLists.txt").write_text(snippet)
    shutil.copy(CLIENTS / "headers.c", tmp_path / "demo.c")
    run_command("cmake", "-S", tmp_path, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={BUILD}")
    run_command("cmake", "--build", tmp_path)
    run_command(tmp_path / "demo")


@pytest.mark.packages("g++")
def test_cplusplus_needs_no_system_gl_header(tmp_path):
    source = shutil.copy(CLIENTS / "headers.c", tmp_path / "demo.cpp")
    run_command(compile_program(source, *get_pkg_config_flags("fixgl")))
    headers = run_command("c++", "-M", source, *get_pkg_config_flags("fixgl")).split()
    assert [path for path in headers if ("GL/" in path or "KHR/" in path) and "/include/fixgl/" not in path] == []


@pytest.mark.packages("libosmesa6-dev")
def test_prototypes_match_system_headers(tmp_path):
    """C allows a function to be redeclared only with the same type."""
    source = "#define GLX_GLXEXT_PROTOTYPES\n#define EGL_EGLEXT_PROTOTYPES\n"
    for header in ["GL/glx.h", "GL/osmesa.h", "EGL/egl.h", "EGL/eglext.h"]:
        source += f"#include <{header}>\n"
    source += "typedef void (*GLXProcedure)(void), (*EGLProcedure)(void);\n"
    for header in ["GL/glx.h", "GL/osmesa.h", "EGL/egl.h"]:
        text = (ROOT / "include" / header).read_text()
        source += text.split('extern "C" {\n#endif')[1].split("#ifdef __cplusplus")[0]
    (tmp_path / "redeclarations.c").write_text(source)
    run_command("cc", "-fsyntax-only", "-Werror", tmp_path / "redeclarations.c")


def read_exported_symbols(library):
    symbols = run_command("nm", "--dynamic", "--defined-only", "--format=just-symbols", library).split()
    return {symbol for symbol in symbols if not symbol.startswith("_")}


@pytest.mark.packages("binutils", "libosmesa6-dev")
@pytest.mark.parametrize("soname", ["libGL.so.1", "libGLX.so.0", "libOpenGL.so.0", "libEGL.so.1", "libOSMesa.so.8"])
def test_exports_every_system_symbol(soname):
    system_symbols = read_exported_symbols(run_command("cc", f"-print-file-name={soname}").strip())
    assert system_symbols
    assert system_symbols - read_exported_symbols(LIBRARY) == set()


def test_preload_captures_every_library_name():
    script = "import ctypes, sys; print(len({ctypes.CDLL(name)._handle for name in sys.argv[1:]}))"
    names = [path.name for path in LIBRARY.parent.iterdir()]
    assert run_command(sys.executable, "-c", script, *names, env={"LD_PRELOAD": LIBRARY}) == "1\n"


def test_library_loads_without_its_symlinks(tmp_path):
    output = run_command("cat", "/proc/self/maps", env={"LD_PRELOAD": shutil.copy(LIBRARY, tmp_path)})
    assert set(re.findall(r"\S*/lib\w*(?:GL|Mesa)\S*", output)) == {f"{tmp_path}/libGL.so.1"}


@pytest.mark.packages("binutils")
def test_depends_only_on_c_runtime():
    dependencies = re.findall(r"NEEDED\s+(\S+)", run_command("objdump", "--private-headers", LIBRARY))
    assert [name for name in dependencies if not name.startswith(("libc.", "libm.", "libgcc_s.", "ld-"))] == []
