"""Session setup: package installation and the default X server."""

import os
import subprocess

import pytest

from xvfb import start_xvfb

pytest.register_assert_rewrite("support")

BASE_PACKAGES = ["pkgconf", "xvfb", "libx11-dev", "libx11-xcb1", "libgl-dev", "libegl-dev", "libglu1-mesa-dev"]


@pytest.fixture(scope="session", autouse=True)
def installed_packages(request):
    """Installs the packages of all selected tests. The lock serializes the pytest-xdist workers."""
    markers = [marker for test in request.session.items for marker in test.iter_markers("packages")]
    packages = {*BASE_PACKAGES, *(package for marker in markers for package in marker.args)}
    script = request.config.rootpath / "ci/need-packages"
    subprocess.run(["flock", script, script, *sorted(packages)], check=True)


@pytest.fixture(scope="session", autouse=True)
def default_display(installed_packages):
    """Sets DISPLAY to an Xvfb. Each pytest-xdist worker has its own, so no two tests' windows overlap."""
    os.environ.pop("WAYLAND_DISPLAY", None)
    with start_xvfb() as server:
        os.environ["DISPLAY"] = server.display
        yield server.display
