"""Times Horo beside its peers, in turn and in one run, and prints Markdown tables."""

import argparse
import importlib.metadata
import itertools
import os
import statistics
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path

ROUNDS = 3


def medians_in_turn(contestants: dict[str, Callable[[], float]]) -> dict[str, float]:
    """Takes turns over several rounds, so that a slow spell of the machine hits everyone alike."""
    rounds = [{name: measure() for name, measure in contestants.items()} for _ in range(ROUNDS)]
    return {name: statistics.median(results[name] for results in rounds) for name in contestants}


def print_row(*cells: object) -> None:
    print("| " + " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True)


def print_header(title: str, peers: list[str], *cells: str) -> None:
    versions = ", ".join(f"{peer} {importlib.metadata.version(peer)}" for peer in peers)
    print(f"\n{title} ({versions})\n")
    print_row(*cells)
    print("|---" * len(cells) + "|")


def horo_figure(build: Path, *arguments: object) -> float:
    return float(subprocess.check_output([str(build / "tests/horo_bench"), *map(str, arguments)]))


def bench_steps(build: Path, threads: int) -> None:
    from training_step import NETWORKS, SIZES, step_milliseconds

    seconds = 1.0
    geometries = ["poincare", "lorentz", "euclidean"]
    print_header(f"Training step in ms, {threads} threads", list(NETWORKS), "Step", "Horo, ball", "Horo, hyperboloid",
                 "Horo, flat", "geoopt", "hypll", "torch, flat", "Faster of geoopt and hypll ÷ Horo's ball")
    for precision, size in itertools.product(["float32", "float64"], SIZES):
        ours = {name: partial(horo_figure, build, "step", size, name, precision, threads, seconds) for name in geometries}
        theirs = {name: partial(step_milliseconds, name, size, precision, threads, seconds) for name in NETWORKS}
        times = medians_in_turn({**ours, **theirs})
        print_row(f"{size}, {precision}", *times.values(), f"{min(times['geoopt'], times['hypll']) / times['poincare']:.1f}×")


BENCHMARKS = {"steps": bench_steps}


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--only", choices=BENCHMARKS)
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    # These pin OpenBLAS to an old kernel, which would be unfair to the peers. They are read at import.
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(name, None)
    for name, bench in BENCHMARKS.items():
        if arguments.only in (None, name):
            bench(arguments.build, arguments.threads)


if __name__ == "__main__":
    main()
