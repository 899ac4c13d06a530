"""The launcher forwards arguments, signals and the exit status, and reports why it cannot run a program."""

import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from support import LAUNCHER, LIBRARY, ROOT, compile_client, compile_pattern_client, run_command

in_each_mode = pytest.mark.parametrize("options", [[], ["--headless"]], ids=["exec", "headless"])


@in_each_mode
def test_forwards_arguments(options):
    assert run_command(LAUNCHER, *options, "printf", "[%s]", "--help", "a b", "", "$x") == "[--help][a b][][$x]"


@in_each_mode
def test_forwards_exit_status(options):
    run_command(LAUNCHER, *options, "sh", "-c", "exit 42", status=42)
    run_command(LAUNCHER, *options, "sh", "-c", "kill -USR1 $$", status=-signal.SIGUSR1)


@in_each_mode
def test_forwards_signals(options):
    script = "trap 'exit 7' TERM; echo ready; while :; do sleep 0.05; done"
    with subprocess.Popen([LAUNCHER, *options, "sh", "-c", script], stdout=subprocess.PIPE) as process:
        assert process.stdout.readline()
        process.terminate()
        assert process.wait(60) == 7


@in_each_mode
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGRTMIN], ids=str)
@pytest.mark.parametrize("send_signal", [os.kill, os.killpg], ids=["to-launcher", "to-group"])
def test_signal_arrives_once(options, number, send_signal):
    command = [LAUNCHER, *options, compile_client("lifecycle"), f"count-signals={number:d}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True) as process:
        assert process.stdout.readline() == "ready\n"
        send_signal(process.pid, number)
        # Lower-numbered signals are dequeued first, so a duplicate would arrive before this one.
        process.send_signal(signal.SIGRTMAX)
        assert process.stdout.read() == "1\n"


@in_each_mode
@pytest.mark.parametrize("setup", ["--default-signal", "--ignore-signal=PIPE,HUP,CHLD,USR1", "--block-signal=TERM"])
def test_signal_dispositions_and_mask_are_inherited(options, setup):
    command = ["grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status"]
    assert run_command("env", setup, LAUNCHER, *options, *command) == run_command("env", setup, *command)


def test_extends_loader_variables():
    command = [LAUNCHER, "sh", "-c", 'echo "[$LD_PRELOAD][$LD_LIBRARY_PATH]"']
    output = run_command(*command, env={"LD_PRELOAD": "libm.so.6", "LD_LIBRARY_PATH": "/custom"})
    assert output == f"[libm.so.6:{LIBRARY}][{LIBRARY.parent}:/custom]\n"
    assert run_command(*command, env={"LD_PRELOAD": "", "LD_LIBRARY_PATH": ""}) == f"[{LIBRARY}][{LIBRARY.parent}]\n"


def test_omp_num_threads_limits_the_default():
    assert "threads: 1\n" in run_command(LAUNCHER, "--info", env={"OMP_NUM_THREADS": " 1,4", "FIXGL_THREADS": ""})
    assert "threads: 3\n" in run_command(LAUNCHER, "--info", env={"OMP_NUM_THREADS": "1", "FIXGL_THREADS": "3"})


def test_help_version_and_info():
    assert "--headless" in run_command(LAUNCHER, "--help")
    assert "fixgl 0." in run_command(LAUNCHER, "--version")
    assert "--bogus" in run_command(LAUNCHER, "--bogus", "true", status=125)
    output = run_command(LAUNCHER, "--info", env={"FIXGL_SIMD": "sse2", "FIXGL_THREADS": "3", "DISPLAY": ""})
    assert f"library: {LIBRARY}\nSIMD: sse2\nthreads: 3\ndisplay: none" in output


def test_every_setting_is_documented():
    source = "".join(path.read_text() for path in ROOT.glob("src/**/*.rs"))
    help_text = run_command(LAUNCHER, "--help")
    variables = set(re.findall(r'"(FIXGL_[A-Z_]+)"', source))
    options = set(re.findall(r"--[a-z][a-z-]+", help_text))
    assert "FIXGL_DEBUG" in variables and "--debug" in options
    for variable in variables:
        assert variable.replace("FIXGL_", "--").replace("_", "-").lower() in options or variable in help_text
    for pages in [["packaging/fixgl.1"], ["docs/running.md", "docs/settings.md"]]:
        text = "".join((ROOT / page).read_text() for page in pages).replace("\\-", "-")
        assert [name for name in variables | options if name not in text] == [], pages


def test_reports_missing_files(tmp_path):
    assert "not found" in run_command(LAUNCHER, "no-such-program", status=127)
    assert "no such file" in run_command(LAUNCHER, "./no-such-program", status=127)
    assert "needs Xvfb" in run_command(LAUNCHER, "--headless", "/bin/true", status=125, env={"PATH": "/nonexistent"})
    assert "is missing" in run_command(shutil.copy(LAUNCHER, tmp_path), "true", status=125)


@pytest.mark.parametrize(
    ("content", "cause"), [(b"\x7fELF\x01\x01\x01", "32-bit"), (b"#!/nonexistent\n", "interpreter")]
)
def test_reports_unusable_program(content, cause, tmp_path):
    program = tmp_path / "program"
    program.write_bytes(content)
    program.chmod(0o755)
    assert cause in run_command(LAUNCHER, program, status=126)


def test_runs_through_symlink(tmp_path):
    (tmp_path / "link").symlink_to(LAUNCHER)
    run_command(tmp_path / "link", compile_pattern_client("xlib.c", "x11"))


def test_headless_server_requires_cookie_and_is_cleaned_up():
    run_command(LAUNCHER, "--headless", compile_pattern_client("xlib.c", "x11"), env={"DISPLAY": ""})
    assert "cannot connect" in run_command(
        LAUNCHER, "--headless", "env", f"XAUTHORITY={os.devnull}", LAUNCHER, "--info"
    )
    assert not Path(run_command(LAUNCHER, "--headless", "printenv", "XAUTHORITY").strip()).exists()
