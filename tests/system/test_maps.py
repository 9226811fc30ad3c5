"""Maps and cells, against the packages that read their files and compute their scores."""

import io
import json
import struct

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist
from scipy.stats import spearmanr
from sklearn.neighbors import NearestNeighbors, kneighbors_graph


def table(text):
    return pd.read_csv(io.StringIO(text), sep="\t", index_col=0)


def written(tmp_path, name="embedding.tsv", run="run"):
    return table((tmp_path / run / name).read_text())


@pytest.fixture
def cells(tmp_path):
    random = np.random.default_rng(0)
    kinds = np.arange(150) % 3
    counts = random.poisson(random.gamma(1, 2, (3, 60))[kinds]).astype(np.float32)
    obs = pd.DataFrame({"kind": pd.Categorical(np.array(["stem", "red", "white"])[kinds]),
                        "donor": pd.Categorical(np.arange(150) // 75)}, index=[f"c{i}" for i in range(150)])
    data = anndata.AnnData(sparse.csr_matrix(counts), obs=obs, var=pd.DataFrame(index=[f"G{j}" for j in range(60)]))
    data.obsm["X_other"] = random.normal(size=(150, 4))
    data.obsp["distances"] = kneighbors_graph(data.obsm["X_other"], 15, mode="distance")
    data.write_h5ad(tmp_path / "cells.h5ad")
    return data


@pytest.mark.parametrize("settings", [["map"], ["cells", "data.batch=donor"]])
def test_the_exported_h5ad_is_the_input_with_the_points(horo, tmp_path, cells, settings):
    for source, run in (("cells.h5ad", "first"), ("first.h5ad", "second")):
        horo("run", *settings, f"data.path={source}", f"train.epochs={len(run)}", "--out", run)
        horo("export", run, "--format", "h5ad", "--out", f"{run}.h5ad")
        exported = anndata.read_h5ad(tmp_path / f"{run}.h5ad")
        np.testing.assert_allclose(exported.obsm["X_horo"], written(tmp_path, run=run), rtol=1e-6)
        assert (exported.X != cells.X).nnz == 0
        assert exported.uns["horo_c"] == json.loads((tmp_path / run / "result.json").read_text())["geometry"]["embedding_c"]
        assert exported.obs.equals(cells.obs)
        np.testing.assert_array_equal(exported.obsm["X_other"], cells.obsm["X_other"])
    assert "the input file" in horo("export", "first", "--format", "h5ad", "--out", "cells.h5ad", status=2)


def test_a_map_of_raw_counts_points_to_cells(horo, tmp_path, cells):
    horo("run", "map", "data.path=cells.h5ad", "train.epochs=1", "--out", "run")
    assert "raw counts" in str(json.loads((tmp_path / "run/result.json").read_text())["warnings"])


def test_only_a_run_on_anndata_is_exported_as_it(horo):
    horo("run", "map", "train.epochs=1", "--out", "run")
    assert "expected one on an .h5ad file" in horo("export", "run", "--format", "h5ad", "--out", "out.h5ad", status=2)


def test_the_scores_of_a_map_are_those_of_scikit_learn_and_scipy(horo, tmp_path):
    rows = np.random.default_rng(0).normal(size=(400, 5))
    np.save(tmp_path / "rows.npy", rows)
    horo("run", "map", "data.path=rows.npy", "data.scale=none", "geometry.type=euclidean", "--out", "run")
    points = written(tmp_path).to_numpy()
    true, mapped = (NearestNeighbors(n_neighbors=15).fit(x).kneighbors()[1] for x in (rows, points))
    kept = [len(np.intersect1d(a, b)) / 15 for a, b in zip(true, mapped)]
    np.testing.assert_allclose(written(tmp_path, "trust.tsv")["neighbours_kept"], kept)
    metrics = json.loads((tmp_path / "run/result.json").read_text())["metrics"]
    assert metrics["neighbours_kept"] == pytest.approx(np.mean(kept))
    assert metrics["distance_correlation"] == pytest.approx(spearmanr(pdist(rows), pdist(points))[0], abs=0.01)


def test_a_map_takes_the_neighbours_that_scanpy_stores(horo, tmp_path, cells):
    horo("run", "map", "data.path=cells.h5ad", "data.neighbours=cells.h5ad", "data.neighbours_array=obsp/distances",
         "model.layout=0", "geometry.type=euclidean", "--out", "run")
    mapped = kneighbors_graph(written(tmp_path), 15)
    assert mapped.multiply(cells.obsp["distances"] > 0).sum() / mapped.sum() > 0.5


def test_pseudotime_is_the_distance_from_the_centre_of_a_label(horo, tmp_path, cells):
    horo("run", "cells", "data.path=cells.h5ad", "geometry.type=euclidean", "train.epochs=3", "--out", "run")
    points = written(tmp_path)
    wanted = np.linalg.norm(points - points[cells.obs["kind"] == "stem"].mean(), axis=1)
    found = table("name\tdistance\n" + horo("query", "run", "pseudotime", "kind=stem"))
    assert list(found.index) == list(cells.obs_names)
    np.testing.assert_allclose(found["distance"], wanted, rtol=1e-5, atol=1e-6)


def test_a_png_has_print_resolution(horo, tmp_path, cells):
    horo("run", "cells", "data.path=cells.h5ad", "data.genes=10", "train.epochs=1", "--out", "run")
    horo("plot", "run", "--color", "G59", "--out", "map.png")
    image = (tmp_path / "map.png").read_bytes()
    assert image.startswith(b"\x89PNG")
    assert struct.unpack(">I", image[20:24]) == (1920,)
