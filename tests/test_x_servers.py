"""The test pattern is presented correctly on each kind of X server and connection."""

import socket
import threading
from contextlib import contextmanager, suppress

import pytest

from support import LAUNCHER, compile_pattern_client, run_command
from xvfb import start_xvfb

X_TCP_BASE_PORT = 6000


@pytest.fixture
def display():
    with start_xvfb("-extension", "GLX") as server:
        yield server.display


def check_presentation(display, transport, *wrapper, window_types=("double", "single", "multisample", "root")):
    assert transport in run_command(*wrapper, LAUNCHER, "--info", env={"DISPLAY": display})
    for window_type in window_types:
        run_command(*wrapper, LAUNCHER, compile_pattern_client("xlib.c", "x11"), window_type, env={"DISPLAY": display})


def copy_bytes(source, destination):
    with suppress(OSError):
        while data := source.recv(1 << 16):
            destination.sendall(data)
        destination.shutdown(socket.SHUT_WR)


@contextmanager
def run_proxy(listener, display):
    """Forwards bytes, but not file descriptors, between the clients of `listener` and `display`, as `ssh -X` does."""

    def accept_connections():
        with suppress(OSError):
            while True:
                client, server = listener.accept()[0], socket.socket(socket.AF_UNIX)
                server.connect(f"/tmp/.X11-unix/X{display[1:]}")
                for endpoints in [(client, server), (server, client)]:
                    threading.Thread(target=copy_bytes, args=endpoints, daemon=True).start()

    threading.Thread(target=accept_connections, daemon=True).start()
    with listener:
        yield
        listener.shutdown(socket.SHUT_RDWR)


@pytest.mark.parametrize("depth", [16, 24, 30])
def test_server_without_glx(depth):
    with start_xvfb("-extension", "GLX", depth=depth) as server:
        check_presentation(server.display, f"depth {depth}, shared memory")


@pytest.mark.parametrize("depth", [16, 24, 30])
def test_server_without_shared_memory(depth):
    # The request size limit of 4 MB is below the size of a frame.
    with start_xvfb("-extension", "GLX", "-extension", "MIT-SHM", "-maxbigreqsize", "1", depth=depth) as server:
        check_presentation(server.display, f"depth {depth}, PutImage")


def test_32_bit_visual(display):
    check_presentation(display, "shared memory", window_types=["translucent"])


def test_tcp_connection(display):
    listener = socket.create_server(("127.0.0.1", 0))
    with run_proxy(listener, display):
        check_presentation(f"127.0.0.1:{listener.getsockname()[1] - X_TCP_BASE_PORT}", "PutImage")


def test_unix_socket_proxy(display):
    display_number = 20000 + int(display[1:])
    with run_proxy(socket.create_server(f"\0/tmp/.X11-unix/X{display_number}", family=socket.AF_UNIX), display):
        check_presentation(f":{display_number}", "depth 24")


def test_separate_ipc_namespace(display):
    check_presentation(display, "shared memory", "unshare", "--map-root-user", "--ipc")
