"""Starters on their own data, beside the package that a user would otherwise reach for. Both get the run's split."""

import json
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas
from gensim.models import Word2Vec
from scipy import sparse
from sklearn import compose, ensemble, feature_extraction, manifold, metrics, pipeline, preprocessing, svm

DATA = Path(__file__).parents[2] / "experiments/data"


def split_of(run: Path) -> Any:
    return pandas.read_csv(run / "split.tsv", sep="\t", keep_default_na=False)


def training_and_test_rows(table: Any, run: Path) -> tuple[Any, Any]:
    """A peer needs no validation rows, so it trains on those too."""
    is_test = (split_of(run)["part"] == "test").to_numpy()
    return table[~is_test], table[is_test]


def linear_svm(run: Path, threads: int) -> float:
    train, test = training_and_test_rows(pandas.read_csv(DATA / "definitions.tsv", sep="\t"), run)
    model = pipeline.make_pipeline(feature_extraction.text.TfidfVectorizer(sublinear_tf=True), svm.LinearSVC())
    return float(model.fit(train["definition"], train["kind"]).score(test["definition"], test["kind"]))


def boosted_trees(run: Path, threads: int) -> float:
    table = pandas.read_csv(DATA / "rents.csv").drop(columns="flat_id")
    table["listed"] = pandas.to_datetime(table["listed"]).astype("int64")
    train, test = training_and_test_rows(table, run)
    words = preprocessing.OneHotEncoder(handle_unknown="ignore", sparse_output=False, min_frequency=2)
    columns = compose.make_column_transformer((words, compose.make_column_selector(dtype_exclude="number")),
                                              remainder="passthrough")
    model = pipeline.make_pipeline(columns, ensemble.HistGradientBoostingRegressor(random_state=0))
    return float(model.fit(train.drop(columns="rent"), train["rent"]).score(test.drop(columns="rent"), test["rent"]))


def adjacency_of(starts: Any, ends: Any, names: Any) -> Any:
    links = sparse.coo_array((np.ones(len(starts)), (names.get_indexer(starts), names.get_indexer(ends))), (len(names),) * 2)
    return (links + links.T).tocsr()


def deepwalk(run: Path, threads: int) -> float:
    """The test AUC of cosines, after 10 walks of 40 nodes from each node (Perozzi, Al-Rfou and Skiena 2014)."""
    split = split_of(run)
    train, test = split[(split["part"] != "test") & (split["link"] == 1)], split[split["part"] == "test"]
    names = pandas.Index(pandas.concat([train["from"], train["to"]]).unique())
    graph = adjacency_of(train["from"], train["to"], names)
    random = np.random.default_rng(0)
    steps = [random.permutation(np.tile(np.arange(len(names)), 10))]
    while len(steps) < 40:
        steps.append(graph.indices[random.integers(graph.indptr[steps[-1]], graph.indptr[steps[-1] + 1])])
    walks = names.to_numpy()[np.column_stack(steps)].tolist()
    vectors = Word2Vec(walks, vector_size=64, window=10, sg=1, min_count=0, epochs=1, workers=threads).wv
    cosines = [vectors.similarity(a, b) if a in vectors and b in vectors else 0 for a, b in zip(test["from"], test["to"])]
    return float(metrics.roc_auc_score(test["link"], cosines))


def smacof(run: Path, threads: int) -> float:
    edges = pandas.read_csv(DATA / "mammals.tsv", sep="\t")
    names = pandas.Index(pandas.concat([edges["child"], edges["parent"]]).unique())
    hops = sparse.csgraph.shortest_path(adjacency_of(edges["child"], edges["parent"], names), unweighted=True)
    points = manifold.MDS(10, metric="precomputed", init="classical_mds", n_init=1).fit_transform(hops)
    return float(np.abs(metrics.pairwise_distances(points)[hops > 0] / hops[hops > 0] - 1).mean())


CASES: list[tuple[str, str, str, Callable[[Path, int], float]]] = [
    ("regressor", "test_r2", "boosted trees", boosted_trees),
    ("text_classifier", "test_accuracy", "a linear SVM on TF-IDF", linear_svm),
    ("network", "test_auc", "DeepWalk in gensim", deepwalk),
    ("heterogeneous", "test_auc", "DeepWalk in gensim", deepwalk),
    ("distances", "distortion", "metric MDS", smacof),
]


def measurements(build: Path, threads: int) -> Iterator[list[str]]:
    """Horo's time is of the whole command, with its plain methods and report. A peer's leaves out its imports."""
    for starter, metric, peer_name, peer in CASES:
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            subprocess.run([build / "horo", "run", starter, "-q", f"--threads={threads}", "--out", folder], check=True,
                           stdout=subprocess.DEVNULL)
            middle = time.perf_counter()
            theirs = peer(Path(folder), threads)
            end = time.perf_counter()
            ours = json.loads((Path(folder) / "result.json").read_text())["metrics"][metric]
        yield [f"`{starter}`", f"`{metric}`", f"{ours:.3f} in {middle - start:.1f} s", peer_name, f"{theirs:.3f} in {end - middle:.2g} s"]
