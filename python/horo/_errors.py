"""What Horo raises and warns with."""

import sys
import warnings
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._run import Run


class Error(Exception):
    """The base of Horo's errors. The messages are those of the command line."""


class InputError(Error, ValueError):
    """A bad argument, setting, table or file."""


class NumericalError(Error, ArithmeticError):
    """Training diverged."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped training. `run` has the model of the best epoch so far, if there is one."""

    run: "Run | None" = None


class HoroWarning(UserWarning):
    """Something that may make a result mislead."""


def warn(message: str) -> None:
    """Warns at the line that called into the package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame is not None and Path(frame.f_code.co_filename).is_relative_to(Path(__file__).parent):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, HoroWarning, stacklevel=level)
