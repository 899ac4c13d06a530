"""Builds and runs every C file in the topic directories of c-tests/. A program passes if it exits with status 0.

Each runs twice: linked to FixGL with its headers, and linked to the system's OpenGL with FixGL preloaded. Those in
robustness/ run only linked, with four threads. Lines of a program's comments can configure its run:

    test-arguments: 200                 command-line arguments
    test-environment: FIXGL_THREADS=1   environment variables
    test-libraries: -lXRes              additional linker flags
    test-packages: libxres-dev          Debian packages to install
    test-xvfb: -extension GLX           options for a dedicated Xvfb; each such line gives a separate run
    test-linkage: linked                any of `linked`, `preloaded` and `glvnd`, where libglvnd loads FixGL
"""

import re
import shlex
from contextlib import ExitStack

import pytest

from support import C_TESTS, GLVND_ENVIRONMENT, LIBRARY, compile_program, get_pkg_config_flags, run_command
from xvfb import start_xvfb

ROBUSTNESS_ENVIRONMENT = {"FIXGL_THREADS": "4", "vblank_mode": "0"}
# test_robustness.py runs these, because it checks their output or links them differently.
CUSTOM_PROGRAMS = ["robustness/dlopen", "robustness/host_process", "robustness/scenes"]


def read_directive_lines(source, name):
    return [
        shlex.split(line) for line in re.findall(rf"\btest-{name}:(.*?)(?:\*/)?$", source.read_text(), re.MULTILINE)
    ]


def read_directive(source, name):
    return [word for line in read_directive_lines(source, name) for word in line]


def collect_programs():
    for source in sorted(C_TESTS.rglob("*.c")):
        name = str(source.relative_to(C_TESTS).with_suffix(""))
        if name.startswith("clients/") or name in CUSTOM_PROGRAMS:
            continue
        is_robustness_test = name.startswith("robustness/")
        linkages = read_directive(source, "linkage") or (["linked"] if is_robustness_test else ["linked", "preloaded"])
        for linkage in linkages:
            packages = read_directive(source, "packages") + (["libosmesa6-dev"] if linkage != "linked" else [])
            marks = [pytest.mark.packages(*packages), *([pytest.mark.guest] if is_robustness_test else [])]
            for index, xvfb_options in enumerate(read_directive_lines(source, "xvfb") or [None]):
                test_id = f"{name}-{linkage}" + (f"-server{index}" if index else "")
                yield pytest.param(source, linkage, xvfb_options, id=test_id, marks=marks)


@pytest.mark.parametrize(("source", "linkage", "xvfb_options"), list(collect_programs()))
def test_program(source, linkage, xvfb_options):
    env = dict(ROBUSTNESS_ENVIRONMENT) if source.parent.name == "robustness" else {}
    env |= dict(assignment.split("=", 1) for assignment in read_directive(source, "environment"))
    if linkage == "linked":
        # The system's libGLU comes last, for the tessellator and NURBS.
        flags = [*get_pkg_config_flags("fixgl"), "-lGLU"]
    else:
        flags = ["-lGL", "-lGLU", "-lEGL", "-lOSMesa"]
        env |= GLVND_ENVIRONMENT if linkage == "glvnd" else {"LD_PRELOAD": LIBRARY}
    program = compile_program(source, *flags, "-lX11", *read_directive(source, "libraries"))
    with ExitStack() as stack:
        if xvfb_options is not None:
            env["DISPLAY"] = stack.enter_context(start_xvfb(*xvfb_options)).display
        output = run_command(program, *read_directive(source, "arguments"), env=env)
    assert "internal error" not in output and "panicked" not in output
