"""Each installation method gives a prefix, outside the checkout, that runs glxgears and a linked C program."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from support import (
    CLIENTS,
    ROOT,
    TARGET_DIRECTORY,
    clone_work_tree,
    compile_pattern_checker,
    compile_program,
    get_pkg_config_flags,
    run_command,
)

pytestmark = pytest.mark.packages("mesa-utils", "binutils")


@pytest.fixture(scope="module")
def package_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("dist")
    run_command("packaging/package", "build", directory, cwd=ROOT)
    return directory


def check_glxgears_runs(prefix):
    command = [prefix / "bin/fixgl", "stdbuf", "-oL", "glxgears", "-info"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as gears:
        try:
            assert "FixGL" in next(line for line in gears.stdout if line.startswith("GL_RENDERER"))
            with pytest.raises(subprocess.TimeoutExpired):
                gears.wait(0.5)
            child_ids = Path(f"/proc/{gears.pid}/task/{gears.pid}/children").read_text().split()
            assert str(prefix) in "".join(Path(f"/proc/{child_id}/maps").read_text() for child_id in child_ids)
        finally:
            gears.terminate()


def check_glxgears_screenshot(prefix, path):
    options = ["--headless", "--frames", "30", "--screenshot", path]
    run_command(prefix / "bin/fixgl", *options, "glxgears", env={"DISPLAY": ""})
    check_gears_are_visible(path)


def check_gears_are_visible(path):
    # The rotation depends on the clock, but a red, a green and a blue gear are visible at every angle.
    pixels = np.asarray(Image.open(path), dtype=int)
    is_dominant_channel = pixels > 2 * (pixels.sum(axis=2, keepdims=True) - pixels)
    assert is_dominant_channel.sum(axis=(0, 1)).min() > 2000


def check_installation(prefix, *pkg_config_options):
    check_glxgears_runs(prefix)
    flags = get_pkg_config_flags(*pkg_config_options, "fixgl", "x11", prefix=prefix)
    program = compile_program(CLIENTS / "xlib.c", compile_pattern_checker(), *flags)
    run_command(program)
    assert str(prefix) in run_command("ldd", program)
    shadowing_paths = [*prefix.glob("lib/lib*"), *prefix.glob("include/*GL"), *prefix.glob("share/glvnd")]
    assert shadowing_paths == [prefix / "lib/libGLX_fixgl.so.0"], "the others shadow the system's OpenGL"
    glx_variables = {"__GLX_VENDOR_LIBRARY_NAME": "fixgl", "LD_LIBRARY_PATH": prefix / "lib"}
    assert "renderer string: FixGL" in run_command("glxinfo", "-B", env=glx_variables)
    egl_variables = {"__EGL_VENDOR_LIBRARY_FILENAMES": prefix / "share/fixgl/egl_vendor.json"}
    assert "vendor string: FixGL" in run_command("sh", "-c", "eglinfo || true", env=egl_variables)
    assert list(prefix.glob("share/man/man1/fixgl.1*"))


def list_files(directory):
    return [path for path in directory.rglob("*") if not path.is_dir()]


def test_install_from_deb(package_directory, tmp_path):
    (tmp_path / "var/lib/dpkg").mkdir(parents=True)
    dpkg = ["dpkg", f"--root={tmp_path}", f"--log={os.devnull}", "--force-depends,not-root,bad-path"]
    run_command(*dpkg, "--install", *package_directory.glob("*.deb"))
    check_installation(tmp_path / "usr", f"--define-variable=prefix={tmp_path}/usr")
    check_glxgears_screenshot(tmp_path / "usr", tmp_path / "gears.png")
    run_command(*dpkg, "--remove", "fixgl")
    assert list_files(tmp_path / "usr") == []


def test_deb_only_recommends_x_libraries(package_directory):
    (package,) = package_directory.glob("*.deb")
    assert "libx" not in run_command("dpkg-deb", "--field", package, "Depends")
    assert "libx11-6" in run_command("dpkg-deb", "--field", package, "Recommends")


def test_install_from_tarball(package_directory, tmp_path):
    run_command("tar", "--extract", "--file", *package_directory.glob("*.tar.gz"), "--directory", tmp_path)
    check_installation(next(tmp_path.iterdir()).rename(tmp_path / "moved"))


def test_install_from_clone(tmp_path):
    clone, prefix, staging_directory = tmp_path / "clone", tmp_path / "a prefix", tmp_path / "staging"
    clone_work_tree(clone)
    make = ["make", f"--directory={clone}", f"CARGO_TARGET_DIR={TARGET_DIRECTORY}", f"PREFIX={prefix}"]
    run_command(*make, "install", f"DESTDIR={staging_directory}", timeout=900)
    assert not prefix.exists(), "DESTDIR was ignored"
    (staging_directory / prefix.relative_to("/")).rename(prefix)
    shutil.rmtree(clone / "build")
    check_installation(prefix)
    run_command(*make, "uninstall")
    assert list_files(prefix) == []
