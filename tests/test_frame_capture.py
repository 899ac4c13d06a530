"""A requested screenshot is written or the status is not 0; `--frames` and `--timeout` end a program cleanly."""

import os
import signal
import sys

import pytest
from PIL import Image

from support import CLIENTS, LAUNCHER, LIBRARY, compile_client, compile_program, get_pkg_config_flags, run_command

PYTHON_CLIENT = """
import ctypes, sys, time
gl = getattr(ctypes, sys.argv[2])(sys.argv[1])
gl.OSMesaCreateContext.restype = ctypes.c_void_p
pixel = ctypes.create_string_buffer(4)
gl.OSMesaMakeCurrent(ctypes.c_void_p(gl.OSMesaCreateContext(0x1908, None)), pixel, 0x1401, 1, 1)
for number in [1, 2]:
    print("frame", number)
    gl.glClear(0x4000)
    gl.glFinish()
time.sleep(100)
"""


@pytest.fixture
def program():
    return compile_client("lifecycle")


@pytest.fixture
def screenshot(tmp_path):
    return tmp_path / "shot.png"


def read_frame_number(path):
    red, green, blue = Image.open(path).getpixel((0, 0))
    assert (red, green) == (0, 0)
    return blue


@pytest.mark.parametrize("option", ["--screenshot", "--depth-screenshot"])
@pytest.mark.parametrize(
    ("steps", "status"),
    [
        ("", 1),
        ("window no-swap", 1),
        ("window _exit=0", 1),
        ("window frame _exit=0", 1),
        ("window exit=3", 3),
        ("window raise=9", -signal.SIGKILL),
    ],
)
def test_missing_screenshot_fails_despite_stale_file(option, steps, status, program, screenshot):
    screenshot.write_text("stale")
    output = run_command(LAUNCHER, "--frames=2", option, screenshot, program, *steps.split(), status=status)
    assert f"{screenshot} was not written" in output


def test_launcher_verifies_screenshot_variable(screenshot):
    assert "no FixGL context" in run_command(LAUNCHER, "true", env={"FIXGL_SCREENSHOT": screenshot}, status=1)


def test_missing_screenshot_fails_without_launcher(program, screenshot):
    output = run_command(program, "window", "no-swap", env={"FIXGL_SCREENSHOT": screenshot}, status=1)
    assert "ended after 0 of 1 frames" in output


def test_pending_cancellation_does_not_interrupt_screenshot(program, screenshot):
    run_command(LAUNCHER, "--fps=100", "--screenshot", screenshot, program, "osmesa", "cancel", "frame", "_exit=0")
    assert read_frame_number(screenshot) == 1


def test_script_cannot_mask_write_error(program, tmp_path):
    (tmp_path / "2.png").mkdir()
    script = ["sh", "-c", '"$0" osmesa frame frame; true', program]
    assert "cannot write" in run_command(LAUNCHER, "--screenshot", tmp_path / "%d.png", *script, status=1)


@pytest.mark.parametrize("script", ['"$0" osmesa && "$0" osmesa frame', f'"{LAUNCHER}" "$0" osmesa frame'])
def test_any_process_of_a_script_may_write_the_screenshot(script, program, screenshot):
    run_command(LAUNCHER, "--screenshot", screenshot, "sh", "-c", script, program)
    assert read_frame_number(screenshot) == 1


@pytest.mark.parametrize("name", ["a.jpg", "a%d.BMP", "a.ppm"])
def test_foreign_extension_is_rejected(name, program, tmp_path):
    assert "PNG" in run_command(LAUNCHER, "--depth-screenshot", name, program, cwd=tmp_path, status=125)
    assert "PNG" in run_command(program, "osmesa", "frame", env={"FIXGL_SCREENSHOT": name}, cwd=tmp_path, status=1)
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize("depth_name", ["a1.png", "./a1.png", "directory/../a1.png", "link.png", "a%d.png"])
def test_one_file_for_both_screenshots_is_rejected(depth_name, program, tmp_path):
    (tmp_path / "directory").mkdir()
    (tmp_path / "link.png").symlink_to("a1.png")
    options = ["--screenshot", "a1.png", "--depth-screenshot", depth_name]
    assert "both" in run_command(LAUNCHER, *options, program, cwd=tmp_path, status=125)
    env = {"FIXGL_SCREENSHOT": "a1.png", "FIXGL_DEPTH_SCREENSHOT": depth_name}
    assert "both" in run_command(program, "osmesa", "frame", env=env, cwd=tmp_path, status=1)


@pytest.mark.parametrize("option", ["--frames=1", "--timeout=2"])
def test_exit_flushes_c_streams_while_stdin_is_locked(option, program, tmp_path):
    steps = ["lock-stdin", "print=text", f"log={tmp_path}/log", "osmesa", "frame", "pause"]
    assert run_command(LAUNCHER, option, program, *steps) == "text\n"
    assert (tmp_path / "log").read_text() == "text"


# PyDLL keeps the interpreter lock during calls, as extension modules do.
@pytest.mark.parametrize("loader", ["CDLL", "PyDLL"])
@pytest.mark.parametrize("variable", ["FIXGL_FRAMES", "FIXGL_TIMEOUT"])
def test_exit_flushes_python_output(loader, variable):
    command = [sys.executable, "-E", "-c", PYTHON_CLIENT, LIBRARY, loader]
    assert run_command(*command, env={variable: "2"}) == "frame 1\nframe 2\n"


@pytest.mark.packages("g++")
def test_exit_flushes_cplusplus_output():
    program = compile_program(CLIENTS / "unsynchronized_cout.cpp", *get_pkg_config_flags("fixgl"))
    assert run_command(LAUNCHER, "--frames=2", program) == "frame 1\nframe 2\n"


@pytest.mark.parametrize(
    "steps",
    ["window frame frame no-swap pause", "osmesa frame frame destroy pause", "osmesa frame frame"],
    ids=["incomplete-frame", "destroyed-context", "early-exit"],
)
def test_timeout_saves_latest_frame(steps, program, screenshot, tmp_path):
    options = ["--timeout=2", "--screenshot", screenshot, "--depth-screenshot", tmp_path / "depth.png"]
    assert run_command(LAUNCHER, *options, program, *steps.split()) == ""
    assert read_frame_number(screenshot) == 2
    assert Image.open(tmp_path / "depth.png").size == (64, 64)


def test_timeout_variable_works_without_launcher(program, screenshot):
    run_command(program, "osmesa", "frame", "pause", env={"FIXGL_TIMEOUT": " 1.5s ", "FIXGL_SCREENSHOT": screenshot})
    assert read_frame_number(screenshot) == 1


@pytest.mark.parametrize(("frame_limit", "expected_frame"), [(2, 2), (30, 3)])
def test_earlier_of_timeout_and_frame_limit_applies(frame_limit, expected_frame, program, screenshot):
    options = ["--timeout=2", f"--frames={frame_limit}", "--screenshot", screenshot]
    run_command(LAUNCHER, *options, program, "osmesa", "frame", "frame", "frame", "pause")
    assert read_frame_number(screenshot) == expected_frame


@pytest.mark.parametrize("steps", ["pause", "ignore-term pause", "window pause"])
def test_timeout_without_frame_fails(steps, program):
    assert "timeout expired" in run_command(LAUNCHER, "--timeout=0.5", program, *steps.split(), status=1)


def test_timeout_ends_wrapper_script(program, screenshot):
    script = ["sh", "-c", '"$0" osmesa frame pause; sleep 1000; true', program]
    run_command(LAUNCHER, "--headless", "--timeout=2", "--screenshot", screenshot, *script)
    assert read_frame_number(screenshot) == 1
