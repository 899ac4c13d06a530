"""Refused versions and unresolved function names are reported only if the program fails, or with `--debug`."""

import signal

import pytest

from support import LAUNCHER, compile_client, run_command

# Step of clients/lifecycle.c: the text that reports it.
REFUSALS = {
    "request-glx": "OpenGL 4.6",
    "request-egl": "OpenGL 4.6",
    "request-osmesa": "OpenGL 4.6",
    "resolve-glx=glDispatchCompute": "glDispatchCompute",
    "resolve-egl=glDispatchCompute": "glDispatchCompute",
}
# Steps: the resulting status.
FAILURES = {"exit=2": 2, "call": -signal.SIGSEGV, "raise=6": -signal.SIGABRT}
FAILURES_THAT_NEED_LAUNCHER = {"_exit=1": 1, "handle-segv call": signal.SIGSEGV}

with_and_without_launcher = pytest.mark.parametrize("launcher", [[LAUNCHER], []], ids=["launcher", "linked"])


@pytest.fixture
def program():
    return compile_client("lifecycle")


@with_and_without_launcher
def test_silent_unless_program_fails(launcher, program):
    assert run_command(*launcher, program, *REFUSALS, "osmesa", "frame") == ""
    assert run_command(*launcher, program, *REFUSALS, "raise=15", status=-signal.SIGTERM) == ""
    assert run_command(*launcher, program, "resolve-glx=glBegin", "exit=2", status=2) == ""


@with_and_without_launcher
@pytest.mark.parametrize("refusal", REFUSALS)
def test_reported_once_after_failure(launcher, refusal, program):
    for steps, status in (FAILURES | (FAILURES_THAT_NEED_LAUNCHER if launcher else {})).items():
        [line] = run_command(*launcher, program, refusal, refusal, *steps.split(), status=status).splitlines()
        assert REFUSALS[refusal] in line


def test_reported_before_missing_screenshot(program, tmp_path):
    output = run_command(LAUNCHER, "--screenshot", tmp_path / "a.png", program, "request-glx", "osmesa", status=1)
    assert output.startswith("FixGL: refused a context for OpenGL 4.6")


def test_report_is_short_and_debug_log_is_complete(program):
    names = [f"glMissing{index}EXT" for index in range(500)]
    steps = [f"resolve-glx={name}" for name in names * 2]
    [line] = run_command(LAUNCHER, program, *steps, "exit=1", status=1).splitlines()
    assert names[-1] in line and "488 earlier names" in line
    output = run_command(LAUNCHER, "--debug", program, *steps, "request-glx", "request-glx", "exit=1", status=1)
    assert [output.count(text) for text in [*names, "OpenGL 4.6"]] == [1] * 501
