"""Times the wheel beside the native build, and `fit` from memory beside the command line."""

import os
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

# What hides the CPU's instructions from glibc's loader, for each build in the wheel.
BUILDS = {"widest": "", "AVX2": "-AVX512F", "baseline": "-AVX2"}
FIT = """
import sys, time, horo, pandas
estimator, data = getattr(horo, sys.argv[1]), pandas.read_csv(sys.argv[2])
start = time.perf_counter()
estimator(epochs=int(sys.argv[3]), n_jobs=int(sys.argv[4])).fit(data, "label" if "label" in data else None)
print(time.perf_counter() - start)
"""


def write_inputs(folder: Path) -> None:
    random = np.random.default_rng(0)
    rows = pd.DataFrame(random.normal(size=(20_000, 50)).round(4)).add_prefix("x")
    rows.assign(label=np.where(rows.x0 * rows.x1 > 0, "a", "b")).to_csv(folder / "rows.csv", index=False)
    children = np.arange(1, 20_000)
    pd.DataFrame({"child": children, "parent": children // 4}).to_csv(folder / "edges.csv", index=False)


def command_seconds(program: Path, arguments: list[str], hidden: str) -> float:
    start = time.perf_counter()
    subprocess.run([program, *arguments], check=True, capture_output=True,
                   env=os.environ | {"GLIBC_TUNABLES": f"glibc.cpu.hwcaps={hidden}"})
    return time.perf_counter() - start


def fit_seconds(folder: Path, *arguments: object) -> float:
    return float(subprocess.check_output([sys.executable, "-W", "ignore", "-c", FIT, *map(str, arguments)], cwd=folder))


def wheel_times(wheel: Path, native: Path, threads: int,
                measure: Callable[[dict[str, Callable[[], float]]], dict[str, float]]) -> dict[str, dict[str, float]]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        zipfile.ZipFile(wheel).extractall(folder)
        (folder / "horo/bin/horo").chmod(0o755)
        write_inputs(folder)
        times = {}
        for starter, file, epochs in (("classifier", "rows.csv", 4), ("vae", "rows.csv", 4), ("hierarchy", "edges.csv", 15)):
            arguments = ["run", starter, f"data.path={folder / file}", f"train.epochs={epochs}", "--threads", str(threads),
                         "--out", str(folder / "run"), "--force", *(["data.label=label"] if file == "rows.csv" else [])]
            estimator = "VAE" if starter == "vae" else starter.title()
            times[starter] = measure({
                "native": partial(command_seconds, native, arguments, ""),
                **{build: partial(command_seconds, folder / "horo/bin/horo", arguments, hidden) for build, hidden in BUILDS.items()},
                "fit": partial(fit_seconds, folder, estimator, folder / file, epochs, threads)})
        return times
