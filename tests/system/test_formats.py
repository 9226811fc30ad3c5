"""Horo's files against the packages that define their formats."""

import csv
import gzip
import io
import json
import struct

import numpy as np
import pytest
import safetensors
import safetensors.numpy
from gensim.models import KeyedVectors
from gensim.models.poincare import PoincareKeyedVectors

NAMES = ["naïve", "東京", "007", "1e3", "a,b", 'say "hi"', "tab\there", "#tag", "=1+1", "<b>", " padded ", "NA", "two\nlines"]


def rows_of(text):
    return list(csv.reader(io.StringIO(text), delimiter="\t"))[1:]


def as_read(horo, tmp_path, contents):
    """A file's numbers as Horo reads them: the inputs of a classifier that is only its head."""
    (tmp_path / "array").write_bytes(contents)
    (tmp_path / "labels").write_text("a\nb\n" * 3)
    horo("run", "classifier", "data.path=array", "data.labels=labels", "data.scale=none", "model.layers=[]",
         "precision=float64", "train.epochs=0", "--out", "run", "--force")
    return np.array([row[1:] for row in rows_of((tmp_path / "run/embedding.tsv").read_text())], dtype=float)


def extremes(dtype):
    if dtype.kind == "b":
        return np.arange(36).reshape(6, 2, 3) % 5 == 0
    if dtype.kind == "f":
        ends = [np.finfo(dtype).smallest_subnormal, -65504, 1 / 3]
    else:
        ends = [max(np.iinfo(dtype).min, -2**53), min(np.iinfo(dtype).max, 2**53), 1]
    return np.array([*ends, *range(33)], dtype).reshape(6, 2, 3)


@pytest.mark.parametrize("code", ["?", "u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f2", "f4", "f8"])
def test_npy_is_read_in_every_type_byte_order_layout_and_version(horo, tmp_path, code):
    for order, layout, version in [("<", "C", 1), (">", "F", 1), ("<", "F", 2), (">", "C", 3)]:
        array = extremes(np.dtype(order + code)).copy(layout)
        file = io.BytesIO()
        np.lib.format.write_array(file, array, (version, 0))
        assert np.array_equal(as_read(horo, tmp_path, file.getvalue()), array.reshape(6, -1))


@pytest.mark.parametrize("array", [np.ones((6, 2), complex), np.array([["a"]] * 6), np.zeros(6, "f4,i4"), np.array([{}] * 6)])
def test_other_npy_is_refused(horo, tmp_path, array):
    np.save(tmp_path / "array.npy", array)
    assert "array.npy: received" in horo("run", "vae", "data.path=array.npy", status=2)


@pytest.mark.parametrize("mark, code", [(8, "u1"), (9, "i1"), (11, "i2"), (12, "i4"), (13, "f4"), (14, "f8")])
def test_idx_is_read_in_every_type(horo, tmp_path, mark, code):
    array = extremes(np.dtype(">" + code))
    contents = struct.pack(">4B3I", 0, 0, mark, 3, *array.shape) + array.tobytes()
    assert np.array_equal(as_read(horo, tmp_path, gzip.compress(contents)), array.reshape(6, -1))


@pytest.mark.parametrize("binary", [False, True])
def test_word2vec_from_gensim_is_read(horo, tmp_path, binary):
    vectors = KeyedVectors(5)
    vectors.add_vectors(NAMES[:5], np.random.default_rng(0).uniform(-0.4, 0.4, (5, 5)))
    vectors.save_word2vec_format(str(tmp_path / "vectors"), binary=binary)
    expected = PoincareKeyedVectors.vector_distance(vectors["naïve"].astype(float), vectors["東京"].astype(float))
    assert float(horo("query", "vectors", "distance", "naïve", "東京")) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("geometry", ["poincare", "lorentz"])
def test_exports_are_read_and_keep_their_names(horo, tmp_path, geometry):
    with open(tmp_path / "edges.csv", "w", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows([["child", "parent"], *([name, "root"] for name in NAMES)])
    horo("run", "hierarchy", "data.path=edges.csv", f"geometry.type={geometry}", "train.epochs=3", "--out", "run")
    rows = rows_of((tmp_path / "run/embedding.tsv").read_text())
    assert {row[0] for row in rows} == {*NAMES, "root"}
    assert {row[0] for row in rows_of("\n" + horo("query", "run", "nearest", "root", "-k", 99))} == set(NAMES)

    horo("export", "run", "--format", "npy", "--out", "points.npy")
    assert np.array_equal(np.load(tmp_path / "points.npy"), np.array([row[1:] for row in rows], dtype=float))
    horo("export", "run", "--format", "word2vec", "--out", "points.txt")
    vectors = PoincareKeyedVectors.load_word2vec_format(str(tmp_path / "points.txt"), datatype=np.float64)
    assert vectors.index_to_key == [row[0].translate(str.maketrans(" \t\n", "___")) for row in rows]
    assert vectors.distance("007", "東京") == pytest.approx(float(horo("query", "run", "distance", "007", "東京")))


def test_a_checkpoint_is_read_by_safetensors_and_back(horo, tmp_path):
    horo("run", "hierarchy", "data={type: generated_graph, nodes: 20000}", "train.epochs=0", "--out", "run")
    path = tmp_path / "run/checkpoint.safetensors"
    tensors = safetensors.numpy.load_file(path)
    rows = rows_of((tmp_path / "run/embedding.tsv").read_text())
    assert np.array_equal(tensors["model.points"], np.array([row[1:] for row in rows], dtype=float))
    assert json.loads(tensors["setup.names"].tobytes()) == [row[0] for row in rows]

    with safetensors.safe_open(path, "numpy") as file:
        metadata = file.metadata()
    safetensors.numpy.save_file(tensors, path, metadata)
    horo("resume", "run", "train.epochs=1")
    safetensors.numpy.save_file({"weight": np.ones(3, np.float16)}, path)
    assert "was not written by Horo" in horo("eval", "run", status=2)
