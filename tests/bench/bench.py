"""Times Horo beside its peers, in turn and in one run, and prints Markdown tables."""

import argparse
import importlib.metadata
import itertools
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

# How many whole tensors an op cannot avoid reading or writing, forward and backward.
PASSES = {"add": 8, "distance": 6, "exp0": 5, "log0": 5}


def medians_in_turn(contestants: dict[str, Callable[[], float]], turns: int = 3) -> dict[str, float]:
    """Takes turns over several rounds, so that a slow spell of the machine hits everyone alike.

    The first figure is its median. Each other is that, times its own median ratio to the first within a round.
    """
    rounds = [{name: measure() for name, measure in contestants.items()} for _ in range(turns)]
    first = next(iter(contestants))
    unit = statistics.median(results[first] for results in rounds)
    return {name: unit * statistics.median(results[name] / results[first] for results in rounds) for name in contestants}


def print_row(*cells: object) -> None:
    print("| " + " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True)


def print_header(title: str, peers: list[str], *cells: str) -> None:
    versions = ", ".join(f"{peer} {importlib.metadata.version(peer)}" for peer in peers)
    print(f"\n{title} ({versions})\n" if peers else f"\n{title}\n")
    print_row(*cells)
    print("|---" * len(cells) + "|")


def horo_output(build: Path, threads: int, *arguments: object) -> str:
    return subprocess.check_output([str(build / "tests/horo_bench"), str(threads), *map(str, arguments)], text=True)


def horo_figure(build: Path, threads: int, *arguments: object) -> float:
    return float(horo_output(build, threads, *arguments))


def hyperbolix_figures(build: Path, threads: int, *arguments: object) -> list[float]:
    command = [build.parent / "jax/bin/python", Path(__file__).with_name("hyperbolix_peer.py"), threads, *arguments]
    return [float(word) for word in subprocess.check_output(list(map(str, command)), text=True).split()]


def result_of_run(build: Path, threads: int, experiment: str, *settings: str) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as run:
        subprocess.run([build / "horo", "run", experiment, *settings, "baselines=false", "-q", f"--threads={threads}", "--out", run],
                       check=True, stdout=subprocess.DEVNULL)
        return dict(json.loads((Path(run) / "result.json").read_text()))


def bench_epoch(build: Path, threads: int) -> None:
    from classifier_epoch import epoch_milliseconds_and_accuracy

    def ours(*settings: str) -> tuple[float, float]:
        result = result_of_run(build, threads, "fashion_classifier", *settings)
        return 1000 * result["seconds"]["train"] / result["epochs"], result["metrics"]["test_accuracy"]

    contestants: dict[str, Callable[[], Sequence[float]]] = {
        "Horo, ball": ours,
        "Horo, flat": partial(ours, "geometry.type=euclidean"),
        "by hand, under torch.compile": partial(epoch_milliseconds_and_accuracy, threads),
        "hyperbolix, under jit": partial(hyperbolix_figures, build, threads, "epoch"),
    }
    rounds = [[measure() for measure in contestants.values()] for _ in range(3)]
    print_header(f"fashion_classifier, {threads} threads", ["torch"], "Trainer", "An epoch, ms", "÷ Horo's ball", "Test accuracy")
    for index, name in enumerate(contestants):
        print_row(name, statistics.median(results[index][0] for results in rounds),
                  f"{statistics.median(results[index][0] / results[0][0] for results in rounds):.2f}", rounds[0][index][1])


def bench_steps(build: Path, threads: int) -> None:
    from training_step import NETWORKS, SIZES, step_milliseconds

    seconds = 0.3
    geometries = ["poincare", "lorentz", "euclidean"]
    print_header(f"Training step in ms, {threads} threads", ["torch", "geoopt", "hypll"], "Step", "Horo, ball",
                 "Horo, hyperboloid", "Horo, flat", "torch.compile", "geoopt", "hypll", "torch, flat", "hyperbolix",
                 "Fastest hyperbolic peer ÷ Horo's ball")
    for precision, size in itertools.product(["float32", "float64"], SIZES):
        ours = {name: partial(horo_figure, build, threads, "step", size, name, precision, seconds) for name in geometries}
        theirs = {name: partial(step_milliseconds, name, size, precision, threads, seconds) for name in NETWORKS}
        by_jax = partial(hyperbolix_figures, build, threads, "step", *SIZES[size], precision, seconds)
        times = medians_in_turn({**ours, **theirs, "hyperbolix": lambda: by_jax()[0]}, turns=5)
        fastest = min(times[peer] for peer in ("torch.compile", "hyperbolix", "geoopt", "hypll"))
        print_row(f"{size}, {precision}", *times.values(), f"{fastest / times['poincare']:.1f}×")


def bench_geometries(build: Path, threads: int) -> None:
    geometries = {"ball": "poincare", "sphere": "sphere", "ball × sphere": "product",
                  "ball × sphere × flat": "{type: product, factors: [poincare, sphere, euclidean]}"}
    print_header(f"Cost beside the ball's, {threads} threads", [], "Work", *geometries)
    for size in ("large", "small"):
        times = medians_in_turn({name: partial(horo_figure, build, threads, "step", size, geometry, "float32", 1)
                                 for name, geometry in geometries.items()})
        print_row(f"{size} step", *(f"{each / times['ball']:.2f}" for each in times.values()))
    for starter, *settings in (["classifier"], ["vae", "model.dim=6"], ["graph"], ["network"], ["distances"]):
        times = medians_in_turn({name: partial(horo_figure, build, threads, "epoch", starter, f"geometry={geometry}", *settings)
                                 for name, geometry in geometries.items()})
        print_row(f"an epoch of {starter}", *(f"{each / times['ball']:.2f}" for each in times.values()))


def bench_wheel(build: Path, threads: int) -> None:
    from wheel_speed import BUILDS, wheel_times

    wheel = next((build.parent / "wheel").glob("*.whl"), None)
    if wheel is None:
        print("\nThere is no wheel to time; ./dev wheel makes one.")
        return
    print_header(f"Whole runs beside the native command's, {threads} threads", [], "Starter", "Native, in seconds", *BUILDS, "fit")
    for starter, times in wheel_times(wheel, build.resolve() / "horo", threads, medians_in_turn).items():
        native = times.pop("native")
        print_row(starter, native, *(f"{each / native:.2f}" for each in times.values()))


def bench_layers(build: Path, threads: int) -> None:
    from layer_steps import block_milliseconds, gru_milliseconds

    print_header(f"A training step of one layer in ms, float32, {threads} threads", ["geoopt", "hypll"], "Layer", "Horo",
                 "Peer", "Peer ÷ Horo")
    cases = [(f"gru, width {width}, beside geoopt", ("gru", width), partial(gru_milliseconds, width)) for width in (5, 64)]
    blocks = [(f"hyperbolic_block, {side} × {side} × {channels}, beside hypll", ("block", side, channels),
               partial(block_milliseconds, side, channels)) for side, channels in ((32, 16), (8, 64))]
    for name, arguments, peer in [*cases, *blocks]:
        ours, theirs = medians_in_turn({"ours": partial(horo_figure, build, threads, *arguments),
                                        "theirs": partial(peer, threads)}).values()
        print_row(name, ours, theirs, f"{theirs / ours:.1f}×")


def bench_ops(build: Path, threads: int) -> None:
    from ball_ops import OPS, op_milliseconds, shape_for

    bandwidth = horo_figure(build, threads, "bandwidth")
    print_header(f"Forward and backward in ms, {threads} threads; a plain sum moves {bandwidth:.0f} GB/s", ["geoopt", "hypll"],
                 "Op", "Horo", "geoopt", "hypll", "Faster peer ÷ Horo", "Beside that")
    for name, peers in OPS.items():
        times = medians_in_turn({"Horo": partial(horo_figure, build, threads, "op", name, *shape_for(name)),
                                 **{peer: partial(op_milliseconds, name, peer, threads) for peer in peers}})
        ours = times["Horo"]
        beside = (f"{PASSES[name] * 4096 * 32 * 4e-6 / ours / bandwidth:.0%} of that rate" if name in PASSES
                  else f"by hand in torch {times['by hand']:.3g}, {times['by hand'] / ours:.1f}×")
        print_row(name, ours, times["geoopt"], times["hypll"], f"{min(times['geoopt'], times['hypll']) / ours:.1f}×", beside)


def bench_products(build: Path, threads: int) -> None:
    def by_onednn(*shape: object) -> float:
        return float(subprocess.check_output([str(build / "tests/onednn_product"), *map(str, shape)],
                                             env=os.environ | {"OMP_NUM_THREADS": str(threads)}))

    peak = horo_figure(build, threads, "peak")
    print_header(f"Products in GFLOP/s, float32, {threads} threads; the peak is {peak:.0f}", [], "Product", "Horo", "oneDNN",
                 "Horo ÷ oneDNN", "Horo ÷ peak")
    for batch, inputs, outputs in [(128, 784, 256), (128, 600, 784), (600, 256, 256), (128, 256, 64)]:
        shapes = {"forward": (batch, inputs, outputs, "nt"), "to the inputs": (batch, outputs, inputs, "nn"),
                  "to the weights": (outputs, batch, inputs, "tn")}
        for role, shape in shapes.items():
            times = medians_in_turn({"ours": partial(horo_figure, build, threads, "product", *shape),
                                     "theirs": partial(by_onednn, *shape)})
            ours, theirs = (2e-6 * batch * inputs * outputs / milliseconds for milliseconds in times.values())
            print_row(f"{batch} × {inputs} × {outputs}, {role}", ours, theirs, f"{ours / theirs:.0%}", f"{ours / peak:.0%}")


def bench_dlme(build: Path, threads: int) -> None:
    from dlme_step import BATCH, step_milliseconds

    def ours(*settings: str) -> float:
        return 1000 * BATCH / horo_figure(build, threads, "rate", "fashion_dlme", "train.epochs=3", *settings)

    times = medians_in_turn({"torch, flat": partial(step_milliseconds, threads), "Horo, flat": ours,
                             "Horo, ball": partial(ours, "geometry.type=poincare")})
    print_header(f"A step of fashion_dlme, {threads} threads", ["torch"], "DLME", "ms", "Speed ÷ torch's")
    for name, milliseconds in times.items():
        print_row(name, milliseconds, f"{times['torch, flat'] / milliseconds:.1f}×")


def bench_start(build: Path, threads: int) -> None:
    def milliseconds() -> float:
        with tempfile.TemporaryDirectory() as folder:
            start = time.monotonic()
            return 1000 * (horo_figure(build, threads, "first_step", folder) - start)

    median = statistics.median(milliseconds() for _ in range(21))
    print(f"\nFrom starting the process to the end of the first step of classifier: {median:.0f} ms")


def bench_embeddings(build: Path, threads: int) -> None:
    from gensim.models.poincare import PoincareModel

    pairs = [tuple(line.split()) for line in horo_output(build, threads, "pairs", "wordnet_nouns").splitlines()]
    model = PoincareModel(pairs, size=10, negative=10, burn_in=0)

    start = time.perf_counter()
    model.train(epochs=1)
    gensim_seconds = time.perf_counter() - start
    print_header(f"WordNet nouns, d = 10, {threads} threads; one epoch of gensim, which uses one thread, takes {gensim_seconds:.1f} s",
                 ["gensim"], "Epochs", "Seconds of training", "÷ gensim's epoch", "MAP", "Mean rank")
    for settings in ([], ["train.epochs=25"]):
        result = result_of_run(build, threads, "wordnet_nouns", *settings)
        print_row(result["epochs"], result["seconds"]["train"], result["seconds"]["train"] / gensim_seconds,
                  result["metrics"]["map"], result["metrics"]["mean_rank"])


def bench_distributions(build: Path, threads: int) -> None:
    from moebius_distribution import fit_milliseconds, sample_milliseconds

    print_header(f"The Möbius distribution in ms, float64, {threads} threads", ["torch", "geoopt"], "Work",
                 "Points", "Horo", "Million points a second", "By hand in torch and geoopt", "÷ Horo")
    for work, dim, peer in [("sample", 2, sample_milliseconds), ("fit", 10, fit_milliseconds)]:
        for count in [100_000, 1_000_000, 4_000_000]:
            ours, theirs = medians_in_turn({"ours": partial(horo_figure, build, threads, "moebius", work, dim, count),
                                            "theirs": partial(peer, dim, count, threads)}).values()
            print_row(f"{work}, d = {dim}", f"{count:,}", ours, count / ours / 1000, f"{theirs:.0f}", f"{theirs / ours:.1f}×")


def bench_vae(build: Path, threads: int) -> None:
    from vae_epoch import images_a_second

    ours = partial(horo_figure, build, threads, "rate", "fashion_vae", "train.epochs=2", "data.validation=0")
    by_log_map = "model.decoder=[log_map, linear, relu]"
    rates = medians_in_turn({
        "torch, flat, fused Adam": partial(images_a_second, threads),
        "Horo, flat": partial(ours, by_log_map, "geometry.type=euclidean"),
        "Horo, Möbius, log₀ decoder": partial(ours, by_log_map),
        "Horo, Möbius, gyroplane decoder": ours,
    })
    print_header(f"An epoch of fashion_vae, {threads} threads", ["torch"], "VAE", "Seconds", "Speed ÷ torch's",
                 "Time ÷ Horo's flat")
    for name, rate in rates.items():
        print_row(name, 60_000 / rate, f"{rate / next(iter(rates.values())):.2f}×", f"{rates['Horo, flat'] / rate:.2f}×")


def bench_graph(build: Path, threads: int) -> None:
    from graph_epoch import epoch_milliseconds, write_graph

    with tempfile.TemporaryDirectory() as folder:
        edges, features = write_graph(Path(folder))
        ours = partial(horo_figure, build, threads, "epoch", "graph", f"data.path={edges}", f"data.features={features}",
                       "train.epochs=150")
        times = medians_in_turn({"geoopt": partial(epoch_milliseconds, edges, features, threads), "Horo, ball": ours,
                                 "Horo, flat": partial(ours, "geometry.type=euclidean")})
    print_header(f"An epoch of graph at Cora's sizes, {threads} threads", ["geoopt"], "Model", "ms", "Speed ÷ geoopt's")
    for name, milliseconds in times.items():
        print_row(name, milliseconds, f"{times['geoopt'] / milliseconds:.1f}×")


def bench_reduction(build: Path, threads: int) -> None:
    from fashion import FOLDER
    from reduction import accuracies, by_horo, by_umap, faithfulness

    peer = by_umap(threads)
    results = {"umap-learn": peer,
               "`map`": by_horo(build, threads, "map", f"data.path={FOLDER / 'train-images-idx3-ubyte.gz'}"),
               "`fashion_dlme`": by_horo(build, threads, "fashion_dlme")}
    print_header(f"Fashion-MNIST in two dimensions, {threads} threads", ["umap-learn"], "Method", "Neighbours kept",
                 "Distance correlation", "Linear SVM", "k-means", "10-NN", "Fit, s", "10,000 new rows, s")
    for name, result in results.items():
        print_row(name, *faithfulness(result), *accuracies(result),
                  f"{result.fit_seconds:.1f} ({peer.fit_seconds / result.fit_seconds:.1f}×)",
                  f"{result.test_seconds:.2f} ({peer.test_seconds / result.test_seconds:.1f}×)")


def bench_tables(build: Path, threads: int) -> None:
    from tables import measurements

    print_header(f"Tables, {threads} threads", ["scikit-learn"], "Table", "Size", "Score", "Ball", "Flat", "Linear",
                 "Boosted trees", "Seconds")
    for cells in measurements(build, threads):
        print_row(*cells)


def bench_starters(build: Path, threads: int) -> None:
    from starters import measurements

    print_header(f"Starters beside their peers, {threads} threads", ["scikit-learn", "gensim"], "Starter", "Score", "Horo",
                 "Peer", "The peer's")
    for cells in measurements(build, threads):
        print_row(*cells)


def bench_scaling(build: Path, threads: int) -> None:
    from scaling import measurements

    print_header(f"Whole runs on {threads} threads", ["numpy"], "`horo run`", "Input", "Epochs", "That input", "Ten times it")
    for cells in measurements(build, threads):
        print_row(*cells)


def bench_threads(build: Path, threads: int) -> None:
    from scaling import serial_fractions

    print_header(f"Serial fractions, from 1 and {threads} threads", ["numpy"], "`horo run`", "Input", "Of training", "Of the whole run")
    for cells in serial_fractions(build, threads):
        print_row(*cells)


def bench_largest(build: Path, threads: int) -> None:
    from scaling import largest_runs

    print_header(f"The largest inputs, {threads} threads", ["numpy"], "Command", "Input", "Time and memory", "Scores")
    for cells in largest_runs(build, threads):
        print_row(*cells)


BENCHMARKS = {
    "epoch": bench_epoch,
    "steps": bench_steps,
    "geometries": bench_geometries,
    "layers": bench_layers,
    "ops": bench_ops,
    "products": bench_products,
    "start": bench_start,
    "wheel": bench_wheel,
    "embeddings": bench_embeddings,
    "distributions": bench_distributions,
    "vae": bench_vae,
    "dlme": bench_dlme,
    "graph": bench_graph,
    "reduction": bench_reduction,
    "tables": bench_tables,
    "starters": bench_starters,
    "scaling": bench_scaling,
    "threads": bench_threads,
    "largest": bench_largest,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--only", choices=BENCHMARKS, nargs="+", default=BENCHMARKS)
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    # These pin OpenBLAS to an old kernel, which would be unfair to the peers. They are read at import.
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(name, None)
    for name in arguments.only:
        BENCHMARKS[name](arguments.build, arguments.threads)


if __name__ == "__main__":
    main()
