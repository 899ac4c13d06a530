"""The `--debug` reports of GL errors and likely mistakes."""

import re

import pytest

from support import LAUNCHER, compile_client, run_command

HINTS = {
    "no-depth-buffer": "no depth buffer",
    "depth-mask": "glDepthMask is false",
    "near-zero": "at or below zero",
    "near-negative": "at or below zero",
    "near-close": "too close for 24 bits",
    "up-along-view": "up vector",
    "eye-at-center": "eye is at the point",
    "no-mipmaps": "texture 7 is incomplete, so it is not applied: its GL_TEXTURE_MIN_FILTER",
    "no-image": "has no image",
    "no-light": "no light is",
    "scaled-normals": "GL_NORMALIZE",
}
DEPTH_FUNC_ERROR = "glDepthFunc(GL_BLEND): GL_INVALID_ENUM: func=GL_BLEND is not a comparison function"


def capture_log(mistake, *options):
    return re.findall(
        r"^FixGL: (.*)", run_command(LAUNCHER, *options, compile_client("mistakes"), mistake), re.MULTILINE
    )


def test_repeated_error_is_printed_once():
    assert capture_log("repeats", "--debug") == [DEPTH_FUNC_ERROR]
    assert capture_log("repeats") == []


def test_error_in_display_list():
    assert capture_log("in-a-list", "--debug") == [DEPTH_FUNC_ERROR.replace(")", ") in display list 3")]


def test_distinct_errors_are_limited():
    lines = capture_log("many-errors", "--debug")
    assert len(lines) == 8 and lines[-1].endswith("(further errors like this are not shown)")


def test_error_names_arguments():
    assert [line.split(":")[0] for line in capture_log("arguments", "--debug")] == [
        "glDrawArrays(GL_QUADS, 0, -1)",
        "glEnable(GL_RASTERIZER_DISCARD)",
        "glBlendFunc(GL_ONE, GL_LESS)",
        "glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR_MIPMAP_LINEAR)",
    ]


@pytest.mark.parametrize("mistake", HINTS)
def test_mistake_gives_one_hint(mistake):
    [line] = capture_log(mistake, "--debug")
    assert HINTS[mistake] in line
    assert capture_log(mistake) == []


@pytest.mark.parametrize("variant", ["none", "normalized", "texture-zero", "no-depth-writes"])
def test_correct_program_gives_no_hint(variant):
    assert capture_log(variant, "--debug") == []
