"""Calls every GL function of the headers: with no context, normally, inside glBegin and inside glNewList."""

import re

from support import CLIENTS, ROOT, compile_program, get_pkg_config_flags, run_command

GL_1_5_FUNCTION_COUNT = 452


def test_every_entry_point(tmp_path):
    headers = "".join((ROOT / "include/GL" / name).read_text() for name in ["gl.h", "glext.h"])
    prototypes = re.findall(r"^[\w *]+\b(gl\w+)\((.*)\);$", headers, re.MULTILINE)
    assert sum(not name.endswith(("ARB", "EXT")) for name, _ in prototypes) >= GL_1_5_FUNCTION_COUNT

    with (tmp_path / "calls.inc").open("w") as calls:
        for name, parameter_list in prototypes:
            parameters = [] if parameter_list == "void" else parameter_list.split(",")
            is_pointer = [bool(re.search(r"\*|PROC", parameter)) for parameter in parameters]
            arguments = ", ".join("(void *)scratch" if pointer else "1" for pointer in is_pointer)
            calls.write(f"CALL({name}, ({arguments}))\n")
    output = run_command(compile_program(CLIENTS / "entry_points.c", f"-I{tmp_path}", *get_pkg_config_flags("fixgl")))
    assert [line for line in output.splitlines() if line.startswith("FixGL:") and "no FixGL context" not in line] == []
