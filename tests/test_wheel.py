"""The wheel, made from the prefix under test, gives the `fixgl` command and `fixgl.activate()`."""

import sys

import pytest

from support import BUILD, LAUNCHER, ROOT, compile_pattern_checker, compile_pattern_client, run_command

# With the system's libraries installed, a name that `activate` misses resolves to another implementation.
pytestmark = pytest.mark.packages("binutils", "libosmesa6-dev")


@pytest.fixture(scope="module")
def site_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", directory]
    run_command(*build, cwd=ROOT, env={"FIXGL_WHEEL_PREFIX": BUILD})
    site = directory / "site packages"
    run_command(sys.executable, "-m", "pip", "install", "--no-index", "--target", site, *directory.glob("*.whl"))
    return site


@pytest.fixture(autouse=True)
def python_path(site_directory, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(site_directory))
    monkeypatch.delenv("LD_LIBRARY_PATH", raising=False)


def run_python(script, *arguments, **options):
    return run_command(sys.executable, "-c", script, *arguments, **options)


@pytest.mark.parametrize("platform", ["glx", "egl", "osmesa"])
def test_pyopengl_draws_after_activation(platform):
    script = "import fixgl, runpy, sys; fixgl.activate(); runpy.run_path(sys.argv.pop(1))"
    env = {} if platform == "glx" else {"DISPLAY": ""}
    run_python(script, ROOT / "tests/pyopengl_client.py", compile_pattern_checker(), platform, env=env)


@pytest.mark.parametrize("start_method", ["fork", "spawn", "forkserver"])
def test_children_inherit_activation(start_method):
    renderers = run_command(sys.executable, ROOT / "tests/wheel_client.py", start_method).splitlines()
    assert [renderer[:5] for renderer in renderers] == ["FixGL", "FixGL"]


def test_import_loads_nothing():
    assert "libGL" not in run_python("import fixgl; print(open('/proc/self/maps').read())")


def test_repeated_activation_extends_search_path_once(site_directory):
    script = "import fixgl, os; fixgl.activate(); fixgl.activate(); print(os.environ['LD_LIBRARY_PATH'])"
    output = run_python(script, env={"LD_LIBRARY_PATH": "/custom"})
    assert output == f"{site_directory}/fixgl/prefix/lib/fixgl:/custom\n"


@pytest.mark.parametrize("soname", ["libGL.so.1", "libEGL.so.1", "libOpenGL.so.0", "libOSMesa.so.8"])
def test_activation_refuses_another_implementation(soname):
    output = run_python(f"import ctypes, fixgl; ctypes.CDLL('{soname}'); fixgl.activate()", status=1)
    assert "LibraryConflictError" in output and soname in output.splitlines()[-1]


def test_activation_keeps_a_preloaded_copy():
    script = "import fixgl; fixgl.activate(); print(open('/proc/self/maps').read())"
    mappings = run_command(LAUNCHER, sys.executable, "-c", script).splitlines()
    assert len({line.split(maxsplit=5)[5] for line in mappings if line.endswith("/libGL.so.1")}) == 1


def test_command_runs_a_program(site_directory):
    command = site_directory / "bin/fixgl"
    assert str(site_directory) in run_command(command, "--info")
    run_command(command, compile_pattern_client("xlib.c", "x11"))
    run_command(sys.executable, "-m", "fixgl", "sh", "-c", "exit 7", status=7)


def test_command_restores_signal_dispositions(site_directory):
    command = ["grep", "^SigIgn", "/proc/self/status"]
    assert run_command(site_directory / "bin/fixgl", *command) == run_command(*command)


def test_module_is_typed(site_directory):
    assert (site_directory / "fixgl/py.typed").exists()
