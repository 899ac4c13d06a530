"""OpenGL drawn on the CPU. Call `activate` before importing any module that loads OpenGL."""

import ctypes
import os
from pathlib import Path

__all__ = ["LIBRARY_DIRECTORY", "LibraryConflictError", "activate"]

_PREFIX = Path(__file__).resolve().parent / "prefix"

LIBRARY_DIRECTORY: Path = _PREFIX / "lib/fixgl"
"""The directory that holds FixGL under each library name of OpenGL."""


class LibraryConflictError(RuntimeError):
    """Another implementation of OpenGL is already loaded in this process."""


def activate() -> None:
    """Makes GL, GLX, EGL and OSMesa resolve to FixGL in this process and in the processes that it starts later.

    Calling it again has no effect. For child processes, it prepends `LIBRARY_DIRECTORY` to `LD_LIBRARY_PATH` in
    `os.environ`.

    Raises:
        LibraryConflictError: another OpenGL library is already loaded. Nothing was changed.
    """
    sonames = sorted(path.name for path in LIBRARY_DIRECTORY.glob("lib*.so*"))
    loaded_libraries = {soname: library for soname in sonames if (library := _find_loaded_library(soname))}
    conflicts = [soname for soname, library in loaded_libraries.items() if not hasattr(library, "fixglDescribe")]
    if conflicts:
        raise LibraryConflictError(
            f"another OpenGL implementation is already loaded as {', '.join(conflicts)}. Call fixgl.activate() before "
            "importing modules that load OpenGL, such as mujoco, OpenGL or cv2. In a notebook, restart the kernel first."
        )

    # The dynamic linker matches a requested name against loaded libraries before it searches for a file. If the
    # launcher preloaded another copy of FixGL, the aliases therefore bind to that copy.
    for soname in ["libGL.so.1", *sonames]:
        if soname not in loaded_libraries:
            ctypes.CDLL(str(LIBRARY_DIRECTORY / soname), ctypes.RTLD_GLOBAL)

    directory = str(LIBRARY_DIRECTORY)
    search_path = os.environ.get("LD_LIBRARY_PATH", "").split(":")
    os.environ["LD_LIBRARY_PATH"] = ":".join(
        [directory, *(entry for entry in search_path if entry not in ("", directory))]
    )


def _find_loaded_library(soname: str) -> "ctypes.CDLL | None":
    try:
        return ctypes.CDLL(soname, os.RTLD_NOLOAD)
    except OSError:
        return None
