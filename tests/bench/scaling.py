"""Each model on a usual input and on ten times as much. A run has a fixed number of epochs, and is timed whole."""

import json
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

Writer = Callable[[Path, int], list[str]]


def table(folder: Path, rows: int) -> list[str]:
    random = np.random.default_rng(0)
    labels = random.integers(10, size=rows)
    values = random.normal(size=(10, 50))[labels] + random.normal(size=(rows, 50))
    np.savetxt(folder / "table.csv", np.column_stack([values, labels]), "%.4g", ",")
    return [f"data.path={folder / 'table.csv'}", "data.label=-1"]


def mixed_table(folder: Path, rows: int) -> list[str]:
    """36 columns of numbers, a third of them with gaps; 10 of categories, from 3 to 5,000; 2 booleans and 2 dates."""
    random = np.random.default_rng(0)
    with (folder / "mixed.csv").open("w") as file:
        print(*(f"c{column}" for column in range(50)), "label", sep=",", file=file)
        for count in np.diff([*range(0, rows, 50_000), rows]):
            numbers = random.normal(size=(36, count))
            codes = [random.integers(levels, size=count) for levels in (3, 3, 4, 5, 8, 12, 20, 50, 500, 5000)]
            cells = np.char.mod("%.4g", np.concatenate([numbers[:24], np.exp(numbers[24:])]))
            cells[::3][random.random((12, count)) < 0.1] = ""
            labels = numbers[0] * numbers[1] + numbers[25] + codes[8] % 2 + random.normal(size=count) > 1
            columns = [*cells, *(np.char.mod("k%d", each) for each in codes), *np.where(random.random((2, count)) < 0.3, "yes", "no"),
                       *(np.datetime64("2020-01-01") + random.integers(1500, size=(2, count))).astype(str), np.where(labels, "a", "b")]
            file.writelines(",".join(row) + "\n" for row in zip(*(column.tolist() for column in columns)))
    return [f"data.path={folder / 'mixed.csv'}"]


def texts(folder: Path, rows: int) -> list[str]:
    """Twenty words each, by Zipf's law, from a vocabulary that shifts with the label."""
    random = np.random.default_rng(0)
    labels = random.integers(10, size=rows)
    words = random.zipf(1.3, (rows, 20)) % 20_000 + 3 * labels[:, None]
    np.savetxt(folder / "texts.csv", np.column_stack([words, labels]), " ".join(["w%d"] * 20) + ",k%d", header="text,label", comments="")
    return [f"data.path={folder / 'texts.csv'}", "data.text=text", "data.label=label"]


def points(folder: Path, rows: int) -> list[str]:
    random = np.random.default_rng(0)
    values = random.uniform(-0.3, 0.3, (3, 2))[random.integers(3, size=rows)] + random.uniform(-0.2, 0.2, (rows, 2))
    np.savetxt(folder / "points.csv", values, "%.6f", ",")
    return [f"data.path={folder / 'points.csv'}"]


def write_edges(folder: Path, starts: np.ndarray, ends: np.ndarray, form: str = "%d,%d") -> list[str]:
    np.savetxt(folder / "edges.csv", np.column_stack([starts, ends]), form)
    return [f"data.path={folder / 'edges.csv'}"]


def tree(folder: Path, nodes: int) -> list[str]:
    children = np.arange(1, nodes)
    return write_edges(folder, children, (children - 1) // 4)


def taxonomy_like_ncbi(folder: Path, nodes: int) -> list[str]:
    """A tree of depth 40, with most nodes about 22 deep. As in NCBI's, most are leaves, and a few have very many children."""
    random = np.random.default_rng(0)
    depths = np.arange(1, 41)
    shares = np.exp(-0.5 * ((depths - 22) / 6) ** 2) * np.minimum(1, 2.0 ** (depths - 12))
    ends = np.cumsum([1, *np.ceil(shares / shares.sum() * nodes).astype(int)])
    parents = []
    for first, end, next_end in zip([0, *ends], ends, ends[1:]):
        appeal = random.pareto(0.9, end - first)
        parents.append(first + random.choice(end - first, next_end - end, p=appeal / appeal.sum()))
    names = random.permutation(ends[-1])
    order = random.permutation(ends[-1] - 1)
    return write_edges(folder, names[1:][order], names[np.concatenate(parents)][order])


def network(folder: Path, nodes: int, form: str = "%d,%d") -> list[str]:
    """Each node has three links to older ones."""
    starts = np.repeat(np.arange(1, nodes), 3)
    return write_edges(folder, starts, np.random.default_rng(0).integers(starts), form)


def typed_network(folder: Path, nodes: int) -> list[str]:
    return [*network(folder, nodes // 2, "p%d,a%d"), "data.node_types=prefix"]


def graph_with_features(folder: Path, nodes: int) -> list[str]:
    np.save(folder / "features.npy", np.random.default_rng(0).normal(size=(nodes, 16)).astype(np.float32))
    return [*network(folder, nodes), f"data.features={folder / 'features.npy'}"]


def tree_with_features(folder: Path, nodes: int) -> list[str]:
    np.save(folder / "features.npy", np.random.default_rng(0).normal(size=(nodes, 128)).astype(np.float32))
    return [*tree(folder, nodes), f"data.features={folder / 'features.npy'}"]


def sparse_counts(folder: Path, rows: int) -> list[str]:
    """One entry in every 20 columns, as SciPy saves a CSR matrix."""
    random = np.random.default_rng(0)
    columns, per_row = 20_000, 1_000
    indices = random.integers(20, size=(rows, per_row), dtype=np.int32) + np.arange(0, columns, 20, dtype=np.int32)
    np.savez(folder / "counts.npz", indices=indices.ravel(), indptr=np.arange(rows + 1) * per_row, format=b"csr",
             shape=[rows, columns], data=random.integers(1, 9, size=rows * per_row, dtype=np.uint8))
    np.save(folder / "labels.npy", random.integers(10, size=rows))
    return [f"data.path={folder / 'counts.npz'}", f"data.labels={folder / 'labels.npy'}"]


CASES: list[tuple[str, Writer, int, str, list[str]]] = [
    ("classifier", table, 60_000, "rows × 50", ["train.epochs=2"]),
    ("classifier", mixed_table, 100_000, "rows × 50 mixed", ["train.epochs=8"]),
    ("vae", table, 60_000, "rows × 50", ["train.epochs=2"]),
    ("dlme", table, 60_000, "rows × 50", ["train.epochs=1", "model.rows_per_epoch=null"]),
    ("map", table, 60_000, "rows × 50", ["train.epochs=250"]),
    ("cells", sparse_counts, 10_000, "rows × 20,000, 5% filled", ["train.epochs=2"]),
    ("classifier", sparse_counts, 10_000, "rows × 20,000, 5% filled", ["train.epochs=1"]),
    ("mixture", points, 60_000, "points", ["train.epochs=10"]),
    ("flow", points, 60_000, "points", ["train.epochs=1"]),
    ("hierarchy", tree, 100_000, "nodes", ["train.epochs=2"]),
    ("cones", tree, 100_000, "nodes", ["train.epochs=2"]),
    ("taxonomy", tree_with_features, 10_000, "nodes × 128", ["train.epochs=2"]),
    ("network", network, 30_000, "nodes", ["train.epochs=2"]),
    ("heterogeneous", typed_network, 100_000, "nodes", ["train.epochs=1"]),
    ("graph", graph_with_features, 100_000, "nodes", ["train.epochs=5"]),
    ("distances", network, 10_000, "nodes", ["train.epochs=8", "geometry.type=poincare"]),
    ("regressor", table, 60_000, "rows × 50", ["train.epochs=2"]),
    ("text_classifier", texts, 20_000, "texts", ["train.epochs=2"]),
]


def timed_command(build: Path, threads: int, *arguments: str) -> tuple[float, str]:
    """Its seconds, and a cell with those and its peak memory."""
    start = time.perf_counter()
    # The peak of our own child would start from ours.
    with tempfile.NamedTemporaryFile("r") as peak:
        subprocess.run(["/usr/bin/time", "-f%M", "-o", peak.name, build / "horo", *arguments, "-q", f"--threads={threads}"],
                       check=True, stdout=subprocess.DEVNULL)
        seconds = time.perf_counter() - start
        return seconds, f"{seconds:.1f} s, {float(peak.read()) / 1000:,.0f} MB"


def timed_run(build: Path, threads: int, folder: str, *settings: str) -> tuple[float, str, Any]:
    """The same for a run, and its result."""
    timing = timed_command(build, threads, "run", *settings, "train.refit=never", f"--out={folder}/run", "--force")
    return *timing, json.loads(Path(folder, "run/result.json").read_text())


def measurements(build: Path, threads: int) -> Iterator[list[str]]:
    for name, write, usual, unit, settings in CASES:
        cells = [f"`{name}`", f"{usual:,} {unit}", settings[0].partition("=")[2]]
        for size in (usual, 10 * usual):
            with tempfile.TemporaryDirectory() as folder:
                cells.append(timed_run(build, threads, folder, name, *write(Path(folder), size), *settings)[1])
        yield cells


def serial_fractions(build: Path, threads: int) -> Iterator[list[str]]:
    """By Karp and Flatt (1990): the fraction with which Amdahl's law gives the measured speed-up."""
    if threads < 2:
        raise SystemExit(f"threads: received --threads {threads}, expected at least 2")

    def fraction(alone: float, together: float) -> str:
        return f"{(threads * together / alone - 1) / (threads - 1):.2f}"

    for name, write, usual, unit, settings in CASES:
        with tempfile.TemporaryDirectory() as folder:
            data = write(Path(folder), usual)
            (alone, _, of_one), (together, _, of_all) = (timed_run(build, count, folder, name, *data, *settings) for count in (1, threads))
        yield [f"`{name}`", f"{usual:,} {unit}", fraction(of_one["seconds"]["train"], of_all["seconds"]["train"]), fraction(alone, together)]


def largest_runs(build: Path, threads: int) -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        data = taxonomy_like_ncbi(Path(folder), 2_500_000)
        for settings in (["model.dim=15", "model.hard_pool=24", "optimizer.lr=0.15"], []):
            _, cell, result = timed_run(build, threads, folder, "hierarchy", *data, *settings)
            yield [f"`{' '.join(['run hierarchy', *settings])}`", "2,500,000 nodes", cell,
                   "MAP {map:.3f}, mean rank {mean_rank:.1f}".format(**result["metrics"])]
        for question in ("nearest", "parents"):
            yield [f"`query {question}`", "that run", timed_command(build, threads, "query", f"{folder}/run", question, "1")[1], ""]
    with tempfile.TemporaryDirectory() as folder:
        yield ["`run map`", "1,000,000 rows × 50", timed_run(build, threads, folder, "map", *table(Path(folder), 1_000_000))[1], ""]
