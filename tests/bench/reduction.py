"""Fashion-MNIST in two dimensions, by umap-learn and by Horo. scikit-learn scores both alike."""

import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
import umap
from fashion import FOLDER, images, labels
from scipy.optimize import linear_sum_assignment
from scipy.stats import spearmanr
from sklearn.cluster import KMeans
from sklearn.metrics import confusion_matrix, pairwise_distances
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

Result = TypeVar("Result")


@dataclass
class Reduction:
    fitted: np.ndarray
    test: np.ndarray
    fit_seconds: float
    test_seconds: float
    c: float = 0


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def by_umap(threads: int) -> Reduction:
    """Neither time includes numba's compiling."""
    train, test = images("train"), images("t10k")
    umap.UMAP(n_jobs=threads).fit(train[:5000])
    model, fit_seconds = timed(lambda: umap.UMAP(n_jobs=threads).fit(train))
    model.transform(test)
    points, test_seconds = timed(lambda: model.transform(test))
    return Reduction(model.embedding_, points, fit_seconds, test_seconds)


def by_horo(build: Path, threads: int, *settings: str) -> Reduction:
    """Both times are of whole commands, with their reading and writing."""
    with tempfile.TemporaryDirectory() as run:
        def horo(*arguments: object) -> str:
            return subprocess.check_output([build / "horo", *map(str, arguments), "-q", f"--threads={threads}"], text=True)

        _, fit_seconds = timed(lambda: horo("run", *settings, "--out", run))
        table, test_seconds = timed(lambda: horo("apply", run, FOLDER / "t10k-images-idx3-ubyte.gz"))
        fitted = np.loadtxt(Path(run) / "embedding.tsv", skiprows=1)
        c = json.loads((Path(run) / "result.json").read_text())["geometry"].get("embedding_c") or 0
        return Reduction(fitted[:, 1:], np.loadtxt(table.splitlines(), skiprows=1)[:, 1:], fit_seconds, test_seconds, c)


def accuracies(reduction: Reduction) -> tuple[float, float, float]:
    """On the test rows: of a linear SVM, of k-means under the best matching, and of 10 nearest neighbours."""
    known, asked = labels("train"), labels("t10k")
    linear = make_pipeline(StandardScaler(), SVC(kernel="linear")).fit(reduction.fitted[:10_000], known[:10_000])
    overlap = confusion_matrix(asked, KMeans(10, n_init=30, random_state=0).fit_predict(reduction.test))
    nearest = KNeighborsClassifier(10).fit(reduction.fitted, known)
    return (float(linear.score(reduction.test, asked)),
            float(overlap[linear_sum_assignment(-overlap)].sum() / len(asked)),
            float(nearest.score(reduction.test, asked)))


def faithfulness(reduction: Reduction) -> tuple[float, float]:
    """For 500 fitted rows, by their pixels: the share of 15 neighbours kept, and Spearman's correlation of distances."""
    rows, points = images("train"), reduction.fitted
    true = pairwise_distances(rows[:500], rows)
    gaps = 1 - reduction.c * (points**2).sum(1)
    # This rises with the distance in the ball.
    mapped = pairwise_distances(points[:500], points) ** 2 / np.outer(gaps[:500], gaps)
    kept = [len(np.intersect1d(a.argsort()[1:16], b.argsort()[1:16])) / 15 for a, b in zip(true, mapped)]
    return float(np.mean(kept)), float(spearmanr(true[:, -500:].ravel(), mapped[:, -500:].ravel())[0])
