import html
import io
import json
import pickle
from pathlib import Path

import horo
import numpy as np
import pandas as pd
import pytest
from conftest import CHECKOUT, command


def test_a_run_from_python_opens_in_the_command_line_and_the_reverse(flowers):
    flowers.to_csv("flowers.csv", index=False)
    own = horo.run("classifier", {"train.epochs": 5}, flowers, "kind", out="python", n_jobs=1)
    command(
        "run",
        "classifier",
        "data.path=flowers.csv",
        "data.label=kind",
        "train.epochs=5",
        "--out",
        "shell",
        "--threads",
        1,
    )
    applied = pd.read_csv(io.StringIO(command("apply", "python", "flowers.csv")), sep="\t")
    loaded = horo.load("shell")
    assert loaded.metrics == own.metrics and loaded.baselines == own.baselines and loaded.verdict == own.verdict
    assert loaded.predict(flowers)["p_rose"].to_numpy() == pytest.approx(applied["p_rose"].to_numpy(), abs=1e-6)
    pd.testing.assert_frame_equal(loaded.history, own.history)
    pd.testing.assert_frame_equal(loaded.tables["importance"], own.tables["importance"])
    assert loaded.embedding.to_numpy() == pytest.approx(own.embedding.to_numpy(), abs=1e-6)


@pytest.mark.parametrize(
    "stored", sorted(CHECKOUT.glob("tests/stored/*/*/checkpoint.safetensors")), ids=lambda file: file.parent.name
)
def test_a_stored_run_opens_and_is_copied_whole(stored):
    horo.load(stored.parent).save("copy")
    assert horo.load("copy").metrics == json.loads(stored.with_name("result.json").read_text())["metrics"]
    assert Path("copy", stored.name).read_bytes() == stored.read_bytes()


def test_nothing_is_written_unasked_and_no_run_is_replaced():
    run = horo.run("hierarchy", {"train.epochs": 2})
    assert html.escape("<svg") in run._repr_html_() and not list(Path().iterdir())
    run.save("run")
    for replace in (
        lambda: run.save("run"),
        lambda: horo.run("hierarchy", out="run"),
        lambda: pickle.loads(pickle.dumps(run)).save("run"),
    ):
        with pytest.raises(horo.InputError, match="--force"):
            replace()
    run.resume(4).save("run", force=True)
    assert len(horo.load("run").resume(6).history) == 6


def test_queries_answer_as_the_command_line_does():
    run = horo.run("hierarchy", {"train.epochs": 10}, out="run")
    printed = pd.read_csv(
        io.StringIO(command("query", "run", "nearest", "dog.n.01")), sep="\t", names=["name", "distance"]
    )
    pd.testing.assert_frame_equal(run.query("nearest", "dog.n.01"), printed)
    assert run.query("nearest", ["dog.n.01", "cat.n.01"], k=2)["of"].tolist() == ["dog.n.01"] * 2 + ["cat.n.01"] * 2
    with pytest.raises(horo.InputError, match="dog.n.01"):
        run.query("nearest", "dog.n.1")


def test_a_comparison_of_a_frame_is_that_of_its_file(flowers):
    flowers.to_csv("flowers.csv", index=False)
    options = {
        "settings": {"train.epochs": 3},
        "labels": "kind",
        "seeds": 2,
        "tune": {"optimizer.lr": [0.003, 0.01]},
        "vary": {"geometry.type": ["euclidean", "sphere"]},
    }
    comparison = horo.compare("classifier", data=flowers, **options)
    horo.compare("classifier", data="flowers.csv", out="file", **options)
    assert comparison.table["mean"].tolist() == horo.Comparison("file").table["mean"].tolist()
    assert comparison.table["runs"].tolist() == [4, 4] and comparison.result["verdict"][0] in str(comparison)
    assert pickle.loads(pickle.dumps(comparison))._repr_html_() == comparison._repr_html_()


def test_a_plot_has_every_point_in_the_colour_of_its_label(blobs):
    X, y = blobs
    model = horo.Map().fit(X, np.array(["$a", "b^$_$", "_c"])[y])
    for run, color in [(model.run_, None), (pickle.loads(pickle.dumps(model.run_)), y.astype(str))]:
        ax = run.plot(color=color)
        ax.figure.canvas.draw()
        dots = ax.collections[-1]
        assert len(dots.get_offsets()) == 240 and np.hypot(*dots.get_offsets().T).max() < 1
        assert len(np.unique(dots.get_facecolors(), axis=0)) == len(ax.get_legend().get_texts()) == 3
    with pytest.raises(horo.InputError, match="received 3 values, expected one for each of 240"):
        model.plot(color=[1, 2, 3])


def test_a_loaded_run_does_not_take_the_files_of_a_later_one():
    horo.run("hierarchy", {"train.epochs": 1}, out="run")
    loaded = horo.load("run")
    horo.run("hierarchy", {"train.epochs": 2}, out="run", force=True)
    with pytest.raises(horo.InputError, match="has changed since it was loaded"):
        pickle.dumps(loaded)


def test_colours_go_by_the_names_of_nodes():
    tree = horo.Hierarchy(epochs=5).fit([(node, node // 2) for node in range(1, 20)])
    by_name = pd.Series(["root"] + ["other"] * 19)
    first, second = (
        tree.plot(color=each).collections[-1].get_facecolors()
        for each in (by_name, by_name[tree.embedding_.index].tolist())
    )
    assert (first == second).all()


def test_a_number_that_is_both_a_row_and_a_label_is_refused(blobs):
    model = horo.Map().fit(*blobs)
    with pytest.raises(horo.InputError, match="both a row and a label"):
        model.pseudotime(2)
    assert model.pseudotime(7)[7] == 0 and blobs[1][model.pseudotime("label=2").argmin()] == 2
