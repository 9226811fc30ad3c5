"""The `horo` command that pip installs."""

import os
import signal
import sys

from . import cmake_prefix


def main() -> None:
    # Python ignores this signal, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(cmake_prefix() / "bin" / "horo", ["horo", *sys.argv[1:]])
