"""Calls into the library: its threads, its messages, the progress bar, and Ctrl-C."""

import numbers
import os
import shutil
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from . import _core
from ._errors import InputError, Interrupted, warn

T = TypeVar("T")


def thread_count(n_jobs: int | None) -> int:
    """As in joblib, -1 is all cores and -2 all but one. None is all too, unless a worker's limit is set."""
    cores = _core.usable_cores
    if n_jobs is None:
        limit = os.environ.get("OMP_NUM_THREADS", "")
        return min(cores, int(limit)) if limit.isdigit() and int(limit) > 0 else cores
    if not isinstance(n_jobs, numbers.Integral) or n_jobs == 0 or n_jobs > 1024:
        raise InputError(f"n_jobs: received {n_jobs!r}, expected a number of threads up to 1024, or -1 for all cores")
    return int(n_jobs if n_jobs > 0 else max(1, cores + 1 + n_jobs))


class Monitor:
    """Runs the library's calls as `n_jobs`, `device` and `verbose` say."""

    def __init__(self, n_jobs: int | None = None, device: str = "cpu", verbose: bool | None = None) -> None:
        if device not in ("cpu", "cuda"):
            raise InputError(f"device: received {device!r}, expected 'cpu' or 'cuda'")
        self.native = _core.Monitor()
        self.native.uses_cuda = device == "cuda"
        self.n_jobs, self.device, self.verbose = n_jobs, device, verbose
        self._bar_width = 0

    def __reduce__(self) -> tuple[object, ...]:
        return Monitor, (self.n_jobs, self.device, self.verbose)

    def call(self, work: Callable[[], T]) -> T:
        self.native.threads = thread_count(self.n_jobs)
        try:
            return work()
        finally:
            self._pass_on_messages()

    def train(self, work: Callable[[], None]) -> None:
        """The work runs on another thread, so that this one can show progress and receive Ctrl-C."""
        self.native.threads = thread_count(self.n_jobs)
        self.native.start()
        start = time.monotonic()
        with ThreadPoolExecutor(1, "horo") as worker:
            try:
                future = worker.submit(work)
                while not wait([future], timeout=0.1).done:
                    self._pass_on_messages()
                    if self._shows_bar() and time.monotonic() - start > (0 if self.verbose else 1):
                        self._draw(self.native.bar())
            except KeyboardInterrupt:
                raise Interrupted("Ctrl-C stopped training") from None
            finally:
                self.native.stop()
                self._draw("")
        self._pass_on_messages()
        future.result()

    def _shows_bar(self) -> bool:
        is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        return is_watched and self.verbose in (None, True)

    def _draw(self, bar: str) -> None:
        bar = bar[: shutil.get_terminal_size((120, 0)).columns - 1]
        if bar or self._bar_width:
            print(f"\r{bar:{self._bar_width}}", end="" if bar else "\r", file=sys.stderr, flush=True)
        self._bar_width = len(bar)

    def _pass_on_messages(self) -> None:
        for is_warning, text in self.native.take_messages():
            if is_warning:
                self._draw("")
                warn(text)
            elif self.verbose:
                self._draw("")
                print(text, file=sys.stderr)
