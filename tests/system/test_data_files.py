"""Data files as the packages that define their formats write them."""

import bz2
import gzip
import json
import lzma

import anndata
import h5py
import networkx
import numpy as np
import pandas
import pytest
import scipy.io
import scipy.sparse
import zstandard

COUNTS = np.random.default_rng(0).poisson(0.6, (12, 7)).astype(float)
CELLS = [f"cell{row}" for row in range(12)]
KINDS = ["T", "B", "NK"] * 4


def as_read(horo, tmp_path, path, *settings):
    """A file's rows as Horo reads them: the inputs of a classifier that is only its head."""
    horo("run", "classifier", f"data.path={path}", "data.scale=none", "model.layers=[]", "precision=float64",
         "train.epochs=0", *settings, "--out", "run", "--force")
    return pandas.read_csv(tmp_path / "run/embedding.tsv", sep="\t", index_col=0)


@pytest.fixture
def labels(tmp_path):
    (tmp_path / "labels").write_text("\n".join(KINDS))
    return "data.labels=labels"


@pytest.mark.parametrize("layout", ["csr", "csc", "coo"])
def test_scipy_sparse(horo, tmp_path, labels, layout):
    matrix = scipy.sparse.coo_array(COUNTS).asformat(layout)
    scipy.sparse.save_npz(tmp_path / "m.npz", matrix, compressed=layout != "csc")
    scipy.io.mmwrite(tmp_path / "m.mtx", matrix.T)
    assert np.array_equal(as_read(horo, tmp_path, "m.npz", labels), COUNTS)
    assert np.array_equal(as_read(horo, tmp_path, "m.mtx", labels, "data.transpose=true"), COUNTS)


def test_npz_of_several_arrays(horo, tmp_path):
    np.savez_compressed(tmp_path / "one.npz", kind=KINDS, data=np.asfortranarray(COUNTS), cell=CELLS)
    rows = as_read(horo, tmp_path, "one.npz", "data.label=kind", "data.names=cell")
    assert np.array_equal(rows, COUNTS) and list(rows.index) == CELLS
    np.savez(tmp_path / "two.npz", before=COUNTS, after=COUNTS + 1, label=np.arange(12) % 2)
    assert "data.array to name one of its arrays: before, after" in horo("run", "vae", "data.path=two.npz", status=2)
    assert np.array_equal(as_read(horo, tmp_path, "two.npz", "data.array=after"), COUNTS + 1)


@pytest.mark.parametrize("layout", [np.asarray, scipy.sparse.csr_matrix, scipy.sparse.csc_matrix])
def test_h5ad(horo, tmp_path, layout):
    obs = pandas.DataFrame({"kind": pandas.Categorical(KINDS), "ok": [True, False] * 6, "depth": np.arange(12) / 3,
                            "day": pandas.array([1, None] * 6, "Int64")}, index=pandas.Index(CELLS, dtype=object))
    cells = anndata.AnnData(layout(COUNTS), obs, layers={"twice": layout(2 * COUNTS)}, obsm={"X_pca": COUNTS[:, :2]})
    cells.write_h5ad(tmp_path / "cells.h5ad", compression="gzip")
    rows = as_read(horo, tmp_path, "cells.h5ad", "data.label=kind")
    assert np.array_equal(rows, COUNTS) and list(rows.index) == CELLS
    assert horo("apply", "run", "cells.h5ad").startswith("name\tprediction\t")
    assert np.array_equal(as_read(horo, tmp_path, "cells.h5ad", "data.label=ok", "data.array=layers/twice"), 2 * COUNTS)
    assert "True" in horo("apply", "run", "cells.h5ad")
    assert "row 2" in horo("run", "classifier", "data.path=cells.h5ad", "data.label=day", status=2)
    whole = (tmp_path / "cells.h5ad").read_bytes()
    (tmp_path / "cells.h5ad.gz").write_bytes(gzip.compress(whole))
    assert np.array_equal(as_read(horo, tmp_path, "cells.h5ad.gz", "data.label=kind", "data.array=obsm/X_pca"), COUNTS[:, :2])
    (tmp_path / "cut.h5ad").write_bytes(whole[: len(whole) // 2])
    assert "damaged or cut off" in horo("inspect", "cut.h5ad", status=2)


def test_10x_folder_and_h5(horo, tmp_path, labels):
    symbols = ["A", "B", "B", "C", "D", "E", "F"]
    by_cell = scipy.sparse.csc_matrix(COUNTS.T.astype(int))
    (tmp_path / "10x").mkdir()
    with gzip.open(tmp_path / "10x/matrix.mtx.gz", "wb") as file:
        scipy.io.mmwrite(file, by_cell)
    (tmp_path / "10x/barcodes.tsv").write_text("\n".join(CELLS))
    (tmp_path / "10x/features.tsv").write_text("".join(f"G{j}\t{name}\tGene Expression\n" for j, name in enumerate(symbols)))
    with h5py.File(tmp_path / "10x.h5", "w") as file:
        for name, values in {"data": by_cell.data, "indices": by_cell.indices, "indptr": by_cell.indptr, "shape": by_cell.shape,
                             "barcodes": np.array(CELLS, "S"), "features/name": np.array(symbols, "S")}.items():
            file[f"matrix/{name}"] = values
    for path in ["10x", "10x.h5"]:
        rows = as_read(horo, tmp_path, path, labels)
        assert np.array_equal(rows, COUNTS) and list(rows.index) == CELLS
        assert "A, B, B-1" in horo("inspect", path)
    assert "input file" in horo("apply", "run", "10x", "--out", "10x/barcodes.tsv", status=2)


@pytest.mark.parametrize("packer", [gzip, bz2, lzma, zstandard])
def test_compressed_files_are_read_whole_or_not_at_all(horo, tmp_path, labels, packer):
    text = "".join(",".join(map(str, row)) + "\n" for row in COUNTS).encode()
    packed = packer.compress(text[:100]) + packer.compress(text[100:])
    (tmp_path / "whole").write_bytes(packed)
    assert np.array_equal(as_read(horo, tmp_path, "whole", labels), COUNTS)
    (tmp_path / "cut").write_bytes(packed[:-6])
    assert "damaged or cut off" in horo("inspect", "cut", status=2)


def write_node_links(graph, path):
    path.write_text(json.dumps(networkx.node_link_data(graph, edges="links")))


def write_adjacency_frame(graph, path):
    networkx.to_pandas_adjacency(graph).to_csv(path)


@pytest.mark.parametrize("write", [networkx.write_graphml, networkx.write_gml, networkx.write_adjlist, write_node_links,
                                   write_adjacency_frame, networkx.write_edgelist])
def test_networkx(horo, tmp_path, write):
    graph = networkx.les_miserables_graph()
    write(graph, tmp_path / "graph")
    horo("run", "network", "data.path=graph", "data.holdout=0", "train.epochs=0", "--out", "run")
    networkx.write_edgelist(graph, tmp_path / "edges", data=False)
    assert "77 nodes, 254 edges, 1 component" in json.loads((tmp_path / "run/result.json").read_text())["input"]
    assert "test_map" not in json.loads(horo("eval", "run", "data.path=edges")), "training saw other edges"


def test_arrays_of_edges(horo, tmp_path):
    edges = np.array(networkx.karate_club_graph().edges)
    np.save(tmp_path / "rows.npy", edges)
    np.save(tmp_path / "columns.npy", edges.T)
    scipy.sparse.save_npz(tmp_path / "matrix.npz", networkx.to_scipy_sparse_array(networkx.karate_club_graph()))
    for path in ["rows.npy", "columns.npy", "matrix.npz"]:
        assert "34 nodes, 78 edges" in horo("inspect", path, "data.type=network")
    np.save(tmp_path / "small.npy", edges[:2])
    assert "set data.format" in horo("inspect", "small.npy", "data.type=network", status=2)


@pytest.mark.parametrize("experiment", ["classifier", "vae", "dlme"])
def test_a_sparse_table_gives_the_run_of_a_dense_one(horo, tmp_path, experiment):
    counts = np.random.default_rng(0).poisson(0.3, (90, 100)).astype(float)
    (tmp_path / "labels").write_text("a\nb\n" * 45)
    np.save(tmp_path / "m.npy", counts)
    scipy.sparse.save_npz(tmp_path / "m.npz", scipy.sparse.csc_array(counts))
    for path in ["m.npy", "m.npz"]:
        horo("run", experiment, f"data.path={path}", "data.labels=labels", "train.epochs=2", "--out", f"run_{path}")
    assert (tmp_path / "run_m.npy/embedding.tsv").read_text() == (tmp_path / "run_m.npz/embedding.tsv").read_text()
