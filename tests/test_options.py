"""Each option that the library implements, from the launcher's flag to its effect."""

import os
import re
import time

import pytest
from PIL import Image

from support import LAUNCHER, compile_client, run_command
from xvfb import start_xvfb

DRAWABLE_TYPES = ["double", "single", "multisample", "pbuffer", "object", "osmesa", "egl-window", "egl-pbuffer"]


@pytest.fixture
def frames():
    return compile_client("frames")


@pytest.mark.parametrize("drawable_type", DRAWABLE_TYPES)
def test_screenshot_of_last_frame(drawable_type, frames, tmp_path):
    options = ["--frames", "3", "--screenshot", "color.png", "--depth-screenshot", "depth.png"]
    output = run_command(LAUNCHER, *options, "env", "--chdir=/", frames, drawable_type, "9", cwd=tmp_path)
    assert output == "frame 1\nframe 2\nframe 3\n"
    color, depth = Image.open(tmp_path / "color.png"), Image.open(tmp_path / "depth.png")
    assert color.size == (200, 100)
    positions = [(10, 10), (40, 90), (60, 90)]
    assert [color.getpixel(position) for position in positions] == [(0, 0, 3), (0, 255, 0), (255, 0, 0)]
    assert [depth.getpixel(position) for position in positions] == [255, 0, 224]


def test_screenshot_sequence(frames, tmp_path):
    run_command(LAUNCHER, "--screenshot", tmp_path / "%s %n %03d.png", frames, "double", "3")
    assert sorted(os.listdir(tmp_path)) == [f"%s %n 00{number}.png" for number in [1, 2, 3]]
    assert Image.open(tmp_path / "%s %n 002.png").getpixel((0, 0)) == (0, 0, 2)


@pytest.mark.parametrize("name", ["-dash.png", "50%done my%20demo.png", 'it\'s "$HOME" `id`;*.png', "Größe.PNG"])
def test_screenshot_name_is_literal(name, frames, tmp_path):
    run_command(LAUNCHER, "--frames", "2", "--screenshot", name, frames, "osmesa", "3", cwd=tmp_path)
    assert os.listdir(tmp_path) == [name]


def test_flags_accept_spaces_and_repetition(frames):
    options = ["--stats", "--frames", "7", "--stats", "--frames", " 2 ", "--fps= 1000.5"]
    assert "FixGL: 2 frames" in run_command(LAUNCHER, *options, frames, "osmesa", "9")
    assert "expected a file name" in run_command(LAUNCHER, "--screenshot", "--hud", "true", status=125)


def test_variables_accept_spaces_and_tilde(frames, tmp_path):
    env = {"HOME": tmp_path, "FIXGL_FRAMES": " 2 ", "FIXGL_SCREENSHOT": " ~/Shot.png ", "FIXGL_STATS": "On"}
    assert "FixGL: 2 frames" in run_command(frames, "osmesa", "9", env=env)
    assert Image.open(tmp_path / "Shot.png").getpixel((0, 0)) == (0, 0, 2)


def test_boolean_variable_spellings(frames):
    true_values, false_values = ["1", "TRUE", " on", "Yes\r", "y", '"1"'], ["0", "False", "'off'", "no", ""]
    for value in true_values + false_values:
        output = run_command(frames, "osmesa", "1", env={"FIXGL_STATS": value})
        assert re.findall(r"FixGL: (\w+ \w+)", output) == (["1 frame"] if value in true_values else [])


def test_invalid_variable_is_reported_and_ignored(frames):
    output = run_command(frames, "osmesa", "2", env={"FIXGL_FRAMES": "0", "FIXGL_FPS": "nan"})
    assert output.count("FixGL: ignoring") == 2
    assert "frame 2" in output


@pytest.mark.parametrize(
    "option", ["--frames=0", "--fps=0", "--fps=fast", "--screenshot=", "--timeout=0", "--timeout=inf"]
)
def test_invalid_flag_is_rejected(option):
    run_command(LAUNCHER, option, "true", status=125)


def test_screenshot_failures(frames):
    for path in ["/nonexistent/shot.png", "/dev/full"]:
        assert f"cannot write {path}" in run_command(LAUNCHER, "--screenshot", path, frames, "osmesa", "2", status=1)
    command = [LAUNCHER, "--depth-screenshot", os.devnull, compile_client("mistakes"), "no-depth-buffer"]
    assert "no depth buffer" in run_command(*command, status=1)
    assert "ended after 2 of 5 frames" in run_command(LAUNCHER, "--frames", "5", frames, "osmesa", "2")
    options = ["--frames", "5", "--screenshot", os.devnull]
    assert "ended after 2 of 5 frames" in run_command(LAUNCHER, *options, frames, "osmesa", "2", status=1)


@pytest.mark.parametrize("drawable_type", ["double", "single", "multisample"])
def test_hud_is_presented_but_not_read_back(drawable_type, frames, tmp_path):
    assert run_command(LAUNCHER, frames, drawable_type, "2").endswith("shown 000002, no text, read 000002\n")
    output = run_command(LAUNCHER, "--hud", "--screenshot", tmp_path / "%d.png", frames, drawable_type, "2")
    assert output.endswith("shown 000000, text, read 000002\n")
    assert Image.open(tmp_path / "2.png").getpixel((0, 0)) == (0, 0, 2)


@pytest.mark.parametrize(("options", "frame_count"), [([], "4"), (["--frames", "4"], "9")])
def test_stats_prints_totals_once(options, frame_count, frames):
    # The second square is half occluded, so a frame has 1.5 * 2,500 fragments in 20,000 pixels.
    output = run_command(LAUNCHER, "--stats", *options, frames, "double", frame_count)
    assert len(re.findall(r"FixGL: 4 frames in .*, 8 draws, 16 triangles, 15000 fragments, overdraw 0.19", output)) == 1


@pytest.mark.parametrize("drawable_type", ["double", "single"])
def test_fps_limits_frame_rate(drawable_type, frames):
    start_time = time.monotonic()
    run_command(LAUNCHER, "--fps", "25", frames, drawable_type, "11")
    assert time.monotonic() - start_time >= 10 / 25


def test_hide_extensions():
    program = compile_client("mistakes")
    options = ["--hide-extensions", "GL_ARB_multitexture", "--hide-extensions", "GL_SGIS_*"]
    all_extensions = set(run_command(LAUNCHER, program).split())
    hidden = all_extensions - set(run_command(LAUNCHER, *options, program).split())
    assert hidden == {"GL_ARB_multitexture", *(name for name in all_extensions if name.startswith("GL_SGIS_"))}
    assert '"gl_arb_typo"' in run_command(LAUNCHER, "--hide-extensions", "GL_ARB_multitexture,GL_ARB_typo", program)


def test_gl_version_hides_shader_extensions():
    program = compile_client("mistakes")
    assert "GL_ARB_fragment_shader " in run_command(LAUNCHER, program)
    _, extensions = run_command(LAUNCHER, "--gl-version", "1.5", program).splitlines()
    assert not re.search("program|shad(er|ing)", extensions)
    assert len(extensions) < 2048


@pytest.mark.packages("mesa-utils")
@pytest.mark.parametrize("version", ["1.5", "2.1"])
def test_gl_version_sets_version_string(version):
    assert f"OpenGL version string: {version} " in run_command(LAUNCHER, "--gl-version", version, "glxinfo")


def test_clamp_to_edge():
    # At s = 0, GL_CLAMP blends the white texture and its black border equally.
    assert re.match("red 12[78]\n", run_command(LAUNCHER, compile_client("mistakes")))
    assert run_command(LAUNCHER, "--clamp-to-edge", compile_client("mistakes")).startswith("red 255\n")


def test_color_index_screenshot_uses_colormap(tmp_path):
    with start_xvfb("-extension", "GLX", depth=8) as server:
        command = [LAUNCHER, "--screenshot", tmp_path / "shot.png", compile_client("palette")]
        run_command(*command, env={"DISPLAY": server.display})
    assert Image.open(tmp_path / "shot.png").getpixel((8, 8)) == (255, 128, 0)


def test_color_index_screenshot_is_gray_without_window(tmp_path):
    run_command(LAUNCHER, "--screenshot", tmp_path / "shot.png", compile_client("indices"))
    assert Image.open(tmp_path / "shot.png").getpixel((0, 0)) == (77, 77, 77)
