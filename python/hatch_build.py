"""Hatchling build hook that adds the launcher and the library to the wheel.

They come from the install prefix that FIXGL_WHEEL_PREFIX names. Without that variable, `make` builds them.
"""

import os
import platform
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

LAUNCHER = "bin/fixgl"
LIBRARY = "lib/fixgl/libGL.so.1"


class NativeFilesHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            raise RuntimeError("FixGL does not support an editable installation: run pip install without --editable")
        root = Path(self.root)
        if "FIXGL_WHEEL_PREFIX" not in os.environ:
            subprocess.run(["make", "all"], cwd=root, check=True)
        source_prefix = root / os.environ.get("FIXGL_WHEEL_PREFIX", "build")

        self.staging_directory = tempfile.TemporaryDirectory()
        prefix = Path(self.staging_directory.name)
        for name in [LAUNCHER, LIBRARY]:
            (prefix / name).parent.mkdir(parents=True)
            shutil.copy(source_prefix / name, prefix / name)
            subprocess.run(["strip", prefix / name], check=True)
        for path in (source_prefix / LIBRARY).parent.iterdir():
            if path.is_symlink() and path.samefile(source_prefix / LIBRARY):
                link_alias_library(path.name, prefix / LIBRARY)

        command = [root / "packaging/glibc-version", prefix / LAUNCHER, prefix / LIBRARY]
        glibc_major, glibc_minor = subprocess.check_output(command, text=True).strip().split(".")[:2]
        build_data["tag"] = f"py3-none-manylinux_{glibc_major}_{glibc_minor}_{platform.machine()}"
        build_data["pure_python"] = False
        build_data["force_include"][str(prefix)] = "fixgl/prefix"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.staging_directory.cleanup()


def link_alias_library(soname: str, library: Path) -> None:
    """Links an empty library that depends on `library`. It replaces a symbolic link, which a wheel cannot hold."""
    options = f"-Wl,-soname,{soname},--no-as-needed,--enable-new-dtags,-rpath,$ORIGIN,-z,noexecstack"
    subprocess.run(["cc", "-shared", "-nostdlib", "-s", options, library, "-o", library.with_name(soname)], check=True)
