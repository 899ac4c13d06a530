"""Starts private X servers for the tests, the conformance run and the benchmarks."""

import shlex
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(frozen=True)
class XServer:
    display: str
    pid: int


@contextmanager
def start_xvfb(*options: str, size: str = "1280x1024", depth: int = 24) -> Iterator[XServer]:
    """Runs Xvfb on a free display number until the context exits. `options` override the defaults."""
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", f"{size}x{depth}", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            display_number = server.stdout.readline().strip()
            if not display_number:
                raise OSError(f"`{shlex.join(command)}` exited with status {server.wait()}")
            yield XServer(f":{display_number}", server.pid)
        finally:
            server.terminate()
