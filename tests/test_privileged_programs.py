"""A program for which the dynamic linker would ignore LD_PRELOAD runs without its privilege, or is refused."""

import os
import shutil
import struct

import pytest

from support import CLIENTS, LAUNCHER, compile_program, run_command

pytestmark = [
    pytest.mark.packages("libosmesa6-dev"),
    pytest.mark.skipif(os.getuid() != 0, reason="only root can give a file to another user"),
]

NOBODY_ID = 65534
STEPS = ["window", "renderer"]


def install_program(directory, mode):
    program = compile_program(CLIENTS / "lifecycle.c", "-lGL", "-lEGL", "-lOSMesa", "-lX11")
    directory.mkdir()
    path = shutil.copy(program, directory / "game")
    os.chown(path, NOBODY_ID, NOBODY_ID)
    path.chmod(mode)
    return path


def write_script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


@pytest.mark.parametrize(("mode", "bit_name"), [(0o2755, "set-group-ID"), (0o4755, "set-user-ID")])
def test_privilege_is_dropped(mode, bit_name, tmp_path):
    program = install_program(tmp_path / "bin", mode)
    env = {"PATH": f"{program.parent}:{os.environ['PATH']}"}
    for command in [[program], ["game"], ["--headless", "game"], ["env", "game"], ["sh", "-c", 'game "$@"', "sh"]]:
        notice, renderer = run_command(LAUNCHER, *command, *STEPS, env=env).splitlines()
        assert bit_name in notice
        assert renderer.startswith("FixGL")


@pytest.mark.parametrize(
    "script",
    [
        'exec "ROOT/my games/game" "$@"',
        'cd "ROOT/my games" && ./game "$@"',
        'directory=$(dirname "$0"); exec "$directory/my games/game" "$@"',
        'directory="ROOT/my games"; name=game; exec "$directory/$name" "$@"',
        'exec ROOT/inner "$@"',
    ],
)
def test_privilege_is_dropped_behind_script(script, tmp_path):
    program = install_program(tmp_path / "my games", 0o2755)
    write_script(tmp_path / "inner", f'exec "{program}" "$@"')
    wrapper = write_script(tmp_path / "wrapper", script.replace("ROOT", str(tmp_path)))
    notice, renderer = run_command(LAUNCHER, wrapper, *STEPS).splitlines()
    assert "set-group-ID" in notice
    assert renderer.startswith("FixGL")


def test_helper_without_graphics_keeps_privilege(tmp_path):
    helper = shutil.copy("/usr/bin/id", tmp_path / "helper")
    os.chown(helper, 0, NOBODY_ID)
    helper.chmod(0o2755)
    assert run_command(LAUNCHER, write_script(tmp_path / "wrapper", f"{helper} -g")) == f"{NOBODY_ID}\n"


def test_file_capabilities_are_refused(tmp_path):
    program = install_program(tmp_path / "bin", 0o755)
    revision_2_effective, cap_sys_nice = 0x02000001, 1 << 23
    os.setxattr(program, "security.capability", struct.pack("<5I", revision_2_effective, cap_sys_nice, 0, 0, 0))
    # File capabilities give root nothing, so the launcher runs under another user ID.
    assert "file capabilities" in run_command("unshare", "--map-user=1000", LAUNCHER, program, status=126)
