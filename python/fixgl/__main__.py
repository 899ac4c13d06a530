"""The `fixgl` command, which replaces the interpreter with the native launcher."""

import os
import signal
import sys

from . import _PREFIX


def main() -> None:
    # The interpreter ignores these signals at startup, and the launched program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(_PREFIX / "bin/fixgl", ["fixgl", *sys.argv[1:]])


if __name__ == "__main__":
    main()
