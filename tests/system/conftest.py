"""Tests of the program from outside. The environment variable HORO names it."""

import os
import resource
import subprocess
import time

import pytest


def wait_for(path, holds_enough=lambda text: True):
    deadline = time.monotonic() + 60
    while not (path.exists() and holds_enough(path.read_text())):
        assert time.monotonic() < deadline, f"{path} never came"
        time.sleep(0.0005)


class Horo:
    program = os.environ["HORO"]

    def __init__(self, folder):
        self.folder = folder

    def start(self, *arguments, limits=None, launcher=()):
        def set_limits():
            for kind, most in (limits or {}).items():
                resource.setrlimit(kind, (most, most))

        return subprocess.Popen([*launcher, self.program, *map(str, arguments)], cwd=self.folder, text=True,
                                stdout=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=set_limits)

    def __call__(self, *arguments, status=0, **how):
        """What it prints if it succeeds, and its message otherwise."""
        with self.start(*arguments, **how) as process:
            try:
                out, err = process.communicate(timeout=300)
            finally:
                process.kill()
        assert process.returncode == status, err
        return err if status else out


@pytest.fixture
def horo(tmp_path):
    return Horo(tmp_path)
