"""Fashion-MNIST in two dimensions, by umap-learn and by Horo. scikit-learn scores both alike."""

import gzip
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
import umap
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import KMeans
from sklearn.metrics import confusion_matrix
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

FOLDER = Path("/usr/share/datasets/fashion-mnist")
Result = TypeVar("Result")


@dataclass
class Reduction:
    fitted: np.ndarray
    test: np.ndarray
    fit_seconds: float
    test_seconds: float


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def images(part: str) -> np.ndarray:
    pixels = np.frombuffer(gzip.decompress((FOLDER / f"{part}-images-idx3-ubyte.gz").read_bytes()), np.uint8, offset=16)
    return pixels.reshape(-1, 784).astype(np.float32)


def labels(part: str) -> np.ndarray:
    return np.frombuffer(gzip.decompress((FOLDER / f"{part}-labels-idx1-ubyte.gz").read_bytes()), np.uint8, offset=8)


def by_umap(threads: int) -> Reduction:
    """The fit includes numba's compiling. The test rows are timed the second time, which does not."""
    train, test = images("train"), images("t10k")
    model, fit_seconds = timed(lambda: umap.UMAP(n_jobs=threads).fit(train))
    model.transform(test)
    points, test_seconds = timed(lambda: model.transform(test))
    return Reduction(model.embedding_, points, fit_seconds, test_seconds)


def by_horo(build: Path, threads: int) -> Reduction:
    """Both times are of whole commands, with their reading and writing."""
    with tempfile.TemporaryDirectory() as run:
        def horo(*arguments: object) -> str:
            return subprocess.check_output([build / "horo", *map(str, arguments), "-q", f"--threads={threads}"], text=True)

        _, fit_seconds = timed(lambda: horo("run", "fashion_dlme", "--out", run))
        table, test_seconds = timed(lambda: horo("apply", run, FOLDER / "t10k-images-idx3-ubyte.gz"))
        fitted = np.loadtxt(Path(run) / "embedding.tsv", skiprows=1)
        return Reduction(fitted[:, 1:], np.loadtxt(table.splitlines(), skiprows=1)[:, 1:], fit_seconds, test_seconds)


def accuracies(reduction: Reduction) -> tuple[float, float, float]:
    """On the test rows: of a linear SVM, of k-means under the best matching, and of 10 nearest neighbours."""
    known, asked = labels("train"), labels("t10k")
    linear = make_pipeline(StandardScaler(), SVC(kernel="linear")).fit(reduction.fitted[:10_000], known[:10_000])
    overlap = confusion_matrix(asked, KMeans(10, n_init=30, random_state=0).fit_predict(reduction.test))
    nearest = KNeighborsClassifier(10).fit(reduction.fitted, known)
    return (float(linear.score(reduction.test, asked)),
            float(overlap[linear_sum_assignment(-overlap)].sum() / len(asked)),
            float(nearest.score(reduction.test, asked)))
