import tracemalloc

import anndata
import horo
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

QUICK = {"train.epochs": 3, "baselines": False}


def scores(experiment, data, labels=None, **settings):
    return horo.run(experiment, QUICK | settings, data, labels, n_jobs=1).metrics


def test_a_frame_gives_what_its_file_does(flowers):
    flowers.to_csv("flowers.csv", index=False)
    expected = scores("classifier", "flowers.csv", "kind")
    assert scores("classifier", flowers, "kind") == expected
    assert scores("classifier", flowers.drop(columns="kind"), flowers["kind"]) == expected
    assert scores("classifier", flowers.astype(object), "kind") == expected
    assert scores("classifier", flowers.convert_dtypes(), "kind") == expected


def test_a_categorical_of_numbers_holds_categories(flowers):
    flowers["count"] = flowers["count"].astype("category")
    flowers.to_csv("flowers.csv", index=False)
    assert scores("classifier", flowers, "kind") == scores(
        "classifier", "flowers.csv", "kind", **{"data.categories": ["count"]}
    )


def test_new_rows_are_matched_by_their_columns_and_keep_their_index(flowers):
    run = horo.run("classifier", QUICK, flowers, "kind")
    shuffled = flowers.iloc[::-1, ::-1]
    pd.testing.assert_frame_equal(
        run.predict(shuffled).sort_index(), run.predict(flowers), atol=1e-6, check_index_type=False
    )
    with pytest.raises(horo.InputError, match="soil"):
        run.predict(flowers.drop(columns="soil"))


def test_any_layout_gives_the_same_and_is_left_as_it_was(blobs):
    X, y = blobs
    expected, before = scores("classifier", X, y), X.copy()
    X.setflags(write=False)
    for other in (X, np.asfortranarray(X), np.repeat(X, 2, 1)[:, ::2], X.astype(">f8"), X.tolist()):
        assert scores("classifier", other, y) == expected
    assert (X == before).all()


@pytest.mark.parametrize("kind", [sparse.csr_array, sparse.csc_matrix, sparse.coo_array])
def test_a_sparse_matrix_gives_what_its_file_does(kind, blobs):
    X = kind(blobs[0] * (blobs[0] > 1))
    sparse.save_npz("X.npz", X)
    assert scores("classifier", X, blobs[1]) == scores("classifier", "X.npz", blobs[1])


def test_an_array_is_not_copied():
    points = np.zeros((100_000, 20))
    tracemalloc.start()
    horo.geometry.Poincare().radius(points)
    horo._inputs.as_input("table", points, None, None)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < points.nbytes / 10


def test_a_torch_tensor_is_an_array(blobs):
    torch = pytest.importorskip("torch")
    X, y = blobs
    assert scores("classifier", torch.tensor(X, requires_grad=True), torch.tensor(y)) == scores("classifier", X, y)


def test_an_anndata_gives_what_its_file_does(blobs):
    counts = np.random.default_rng(0).poisson(np.exp(np.tile(blobs[0], 5) / 3)).astype(np.float32)
    obs = pd.DataFrame(
        {"type": pd.Categorical(blobs[1].astype(str)), "donor": np.arange(240) % 2}, [f"c{i}" for i in range(240)]
    )
    cells = anndata.AnnData(np.log1p(counts), obs, layers={"counts": sparse.csr_matrix(counts)})
    cells.write_h5ad("cells.h5ad")
    settings = {"data.batch": "donor", "data.array": "layers/counts"}
    assert scores("cells", cells, "type", **settings) == scores("cells", "cells.h5ad", "type", **settings)
    model = horo.Cells(epochs=3, batch="donor", layer="counts").fit(cells)
    assert model.transform(cells[:5]) == pytest.approx(model.embedding_.loc[cells.obs_names[:5]].to_numpy(), abs=1e-5)
    model.save("run")
    assert (horo.Cells.load("run").transform(cells[:5]) == model.transform(cells[:5])).all()
    assert (horo.load("run").transform("cells.h5ad").to_numpy() == model.transform(cells)).all()
    with pytest.raises(horo.InputError, match="expected one of the AnnData's arrays: X, layers/counts"):
        horo.Cells(layer="raw").fit(cells)


def test_edges_in_any_form_give_what_their_file_does():
    pairs = [(node, (node - 1) // 3) for node in range(1, 60)]
    frame = pd.DataFrame(pairs, columns=["child", "parent"])
    frame.to_csv("edges.csv", index=False)
    expected = scores("hierarchy", "edges.csv")
    for edges in (pairs, iter(pairs), dict(pairs), np.array(pairs), frame, nx.DiGraph(pairs), nx.DiGraph(pairs).edges):
        assert scores("hierarchy", edges) == expected


def test_distances_in_any_form():
    points = np.random.default_rng(0).normal(size=(20, 2))
    matrix = cdist(points, points)
    graph = nx.from_numpy_array(matrix, edge_attr="km")
    for given, settings in [
        (matrix, {}),
        (pd.DataFrame(matrix), {}),
        (sparse.csr_array(matrix), {}),
        (graph, {"data.length": "km"}),
    ]:
        model = horo.Distances(geometry="euclidean", dim=2, epochs=4, settings=settings).fit(given)
        assert model.distance(0, range(20)) == pytest.approx(matrix[0], abs=1e-3)
        assert sorted(model.embedding_.index) == list(range(20))
    graph.add_edge(0, "far", km=50)
    assert model.distance_scale_ * model.geometry_.distance(model.transform(graph), model.embedding_.loc[0]) > 40


def test_a_setting_may_hold_data(flowers):
    run = horo.run(
        "classifier",
        QUICK
        | {"data.path": flowers[:200], "data.test_path": flowers[200:], "data.label": "kind", "train.refit": "never"},
    )
    assert run.metrics["test_accuracy"] == run.evaluate(flowers[200:])["test_accuracy"]


@pytest.mark.parametrize(
    "edges, message",
    [
        ([(1, 2), ("1", 3)], "the node '1', expected one with a name of its own"),
        ([(1, 2), (2, None)], "the node None"),
        ([(1, 2), (2, 3, 4)], "edge 2: received"),
        ([(1, 2, "far")], "no number"),
        ([(1, 2, -1)], "the weight -1"),
        ([], "without edges"),
    ],
)
def test_bad_edges_are_refused(edges, message):
    with pytest.raises(horo.InputError, match=message):
        horo.Network().fit(edges)


def test_odd_columns_and_the_index_are_kept(flowers):
    frame = flowers[["count", "soil"]].assign(wait=pd.to_timedelta(flowers.x, "D")).set_axis(range(600, 0, -2))
    model = horo.Classifier().fit(frame, flowers.x > 0)
    assert model.score(frame, flowers.x > 0) > 0.95 and model.embedding_.index.equals(frame.index)
    assert model.predict(frame[:1]) == model.predict(frame)[:1]
    words = horo.Classifier(epochs=3).fit(flowers[["x", "soil"]], flowers.kind)
    assert (words.predict(flowers[["x", "soil"]].to_numpy()) == words.predict(flowers)).all()


def test_an_undirected_graph_goes_both_ways_in_a_directed_model():
    graph = nx.karate_club_graph()
    assert horo.Network(directed=True, epochs=2).fit(graph).linked([0, 1], [1, 0])["status"].tolist() == ["listed"] * 2
    with pytest.warns(horo.HoroWarning, match="no direction"):
        horo.Hierarchy(epochs=1).fit(nx.balanced_tree(2, 3))
