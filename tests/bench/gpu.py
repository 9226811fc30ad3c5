"""Times Horo on a GPU beside PyTorch on the same one, in float32, and prints Markdown tables."""

import argparse
import json
import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import geoopt
import numpy as np
import torch
from ball_ops import ops_of
from bench import PASSES, print_header, print_row
from timing import median_milliseconds
from training_step import step_of


class Horo:
    def __init__(self, build: Path, libraries: str) -> None:
        self.build = build
        self.environment = os.environ | {"LD_LIBRARY_PATH": libraries}

    def output(self, program: str, *arguments: object) -> str:
        return subprocess.check_output([self.build / program, *map(str, arguments)], env=self.environment, text=True)

    def figure(self, where: str, *arguments: object) -> float:
        return float(self.output("tests/horo_bench", where, *arguments))


def queued_milliseconds(work: Callable[[], object]) -> float:
    """As Horo's side does it: several calls, and then one wait."""
    calls = 10

    def several() -> None:
        for _ in range(calls):
            work()
        if torch.cuda.is_available():
            torch.cuda.synchronize()

    return median_milliseconds(several, warm_up_calls=2) / calls


def bench_steps(horo: Horo) -> None:
    peers = ["geoopt", "hypll", "torch"]
    print_header("784→256→64→10 step in ms, batch 128", peers, "Horo, ball", "Horo, flat", "geoopt", "hypll", "torch, flat",
                 "geoopt ÷ Horo's ball")
    ours = [horo.figure("cuda", "step", "large", geometry, "float32", 0.5) for geometry in ("poincare", "euclidean")]
    theirs = [queued_milliseconds(step_of(peer, "large")) for peer in peers]
    print_row(*ours, *theirs, f"{theirs[0] / ours[0]:.1f}×")


def bench_ops(horo: Horo, rows: int) -> None:
    x, y = ((0.08 * torch.randn(rows, 64)).requires_grad_() for _ in range(2))
    gigabytes = rows * 64 * 4e-9
    copy = torch.empty_like(x)
    bandwidth = 2000 * gigabytes / queued_milliseconds(lambda: copy.copy_(x.detach()))
    print_header(f"Forward and backward on {rows} × 64 in ms; a copy moves {bandwidth:.0f} GB/s", ["geoopt"], "Op", "Horo",
                 "geoopt", "geoopt ÷ Horo", "Of that rate")
    for name, passes in PASSES.items():
        op = ops_of(geoopt.PoincareBall(c=1.0))[name]
        arriving = torch.randn_like(op(x, y))
        theirs = queued_milliseconds(lambda: torch.autograd.grad(op(x, y), (x, y), arriving, allow_unused=True))
        ours = horo.figure("cuda", "op", name, rows, 64)
        print_row(name, ours, theirs, f"{theirs / ours:.1f}×", f"{1000 * passes * gigabytes / ours / bandwidth:.0%}")


def bench_epochs(horo: Horo, rows: int, folder: Path) -> None:
    table = folder / "images.npy"
    np.save(table, np.random.default_rng(0).random((rows, 784), dtype=np.float32))
    print_header(f"An epoch on {rows} × 784 random numbers in ms", [], "Starter", "GPU", "Two CPU threads", "Ratio")
    for starter in ("fashion_vae", "fashion_dlme"):
        gpu, cpu = (horo.figure(where, "epoch", starter, f"data.path={table}", "data.image=[28, 28]", "train.epochs=2")
                    for where in ("cuda", "2"))
        print_row(starter, gpu, cpu, f"{cpu / gpu:.1f}×")


def bench_nouns(horo: Horo, wordnet: Path, settings: list[str], folder: Path) -> None:
    horo.output("horo", "run", "wordnet_nouns", f"data.folder={wordnet}", "baselines=false", *settings, "--device", "cuda",
                "--quiet", "--out", folder / "nouns")
    result = json.loads((folder / "nouns/result.json").read_text())
    print_header(f"All WordNet nouns in 10 dimensions, on {result['gpu']}", [], "Training in s", "In all", "MAP", "Mean rank")
    print_row(result["seconds"]["train"], result["seconds"]["total"], f"{result['metrics']['map']:.4f}",
              result["metrics"]["mean_rank"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--libraries", default="", help="LD_LIBRARY_PATH for Horo")
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    parser.add_argument("--small", action="store_true", help="use small sizes, to try the script without a GPU")
    arguments = parser.parse_args()
    if not arguments.small:
        torch.set_default_device("cuda")
    horo = Horo(arguments.build, arguments.libraries)
    bench_steps(horo)
    bench_ops(horo, 1 << (12 if arguments.small else 20))
    with tempfile.TemporaryDirectory() as folder:
        bench_nouns(horo, arguments.wordnet, ["train.epochs=1"] if arguments.small else [], Path(folder))
        bench_epochs(horo, 1000 if arguments.small else 60_000, Path(folder))


if __name__ == "__main__":
    main()
