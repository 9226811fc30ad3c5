"""Training and comparisons on real MPI ranks."""

import csv
import json
import os
import signal
from pathlib import Path

import numpy as np
import pytest
from conftest import wait_for

EXACT = ["precision=float64", "train.patience=0", "--threads=1"]


def mpirun(ranks, *more):
    return {"launcher": ["mpirun", "--allow-run-as-root", "--oversubscribe", "--mca", "btl", "self,vader", "-n",
                         str(ranks), *more]}


def result(run):
    return json.loads((run / "result.json").read_text())


def numbers(file, separator):
    rows = list(csv.reader(file.read_text().splitlines(), delimiter=separator))
    return np.array([row[1:] for row in rows[1:]], float)


def assert_same_run(got, want):
    for name, separator in [("embedding.tsv", "\t"), ("history.csv", ",")]:
        np.testing.assert_allclose(numbers(got / name, separator), numbers(want / name, separator), rtol=0, atol=1e-9)
    assert result(got)["metrics"] == pytest.approx(result(want)["metrics"], rel=0, abs=1e-9)


@pytest.mark.parametrize("ranks", [2, 3])
def test_a_classifier_with_dropout_and_a_learned_curvature_matches_one_process(horo, tmp_path, ranks):
    # Of the 1,258 training rows, 419 leave a last batch of one, and so a rank with none.
    for batch in (64, 419):
        command = ["run", "classifier", *EXACT, "train.epochs=3", "geometry.learn_c=true", "optimizer.clip=1",
                   f"train.batch_size={batch}", "--force", "--out"]
        horo(*command, "alone")
        assert horo(*command, "parallel", **mpirun(ranks)).count("Results are in") == 1
        assert_same_run(tmp_path / "parallel", tmp_path / "alone")
        assert result(tmp_path / "parallel")["ranks"] == ranks


def test_a_flow_matches_one_process(horo, tmp_path):
    # Briefly, since its training magnifies rounding.
    command = ["run", "flow", *EXACT, "train.epochs=2", "--out"]
    horo(*command, "alone")
    horo(*command, "parallel", **mpirun(2))
    assert_same_run(tmp_path / "parallel", tmp_path / "alone")


def test_a_graph_may_have_too_few_nodes_for_every_rank_to_search(horo, tmp_path):
    (tmp_path / "tree.csv").write_text("".join(f"{node},{(node - 1) // 3}\n" for node in range(1, 100)))
    horo("run", "hierarchy", "data.path=tree.csv", "--out", "parallel", **mpirun(3))
    assert result(tmp_path / "parallel")["metrics"]["map"] > 0.9


def test_sparse_gradients_of_an_embedding_match_one_process(horo, tmp_path):
    command = ["run", "hierarchy", *EXACT, "train.epochs=1", "optimizer={type: adam, lr: 0.01}", "--out"]
    horo(*command, "alone")
    horo(*command, "parallel", **mpirun(3))
    assert_same_run(tmp_path / "parallel", tmp_path / "alone")


@pytest.mark.parametrize("settings, metric, slack", [
    (["vae", "train.epochs=30", "model.importance_samples=2"], "test_elbo", 0.3),
    (["dlme", "train.epochs=60"], "linear_accuracy", 0.05),
    (["hierarchy"], "map", 0.01),
    (["hierarchy", "geometry.type=euclidean", "model.dim=50"], "map", 0.03),
    (["network"], "test_map", 0.03),
    (["heterogeneous", "train.epochs=10"], "test_auc", 0.03),
    (["uncertain_hierarchy", "train.epochs=10"], "map", 0.03),
])
def test_each_model_learns_on_two_ranks_as_on_one(horo, tmp_path, settings, metric, slack):
    horo("run", *settings, "--out", "alone")
    horo("run", *settings, "--out", "parallel", **mpirun(2))
    assert result(tmp_path / "parallel")["metrics"][metric] > result(tmp_path / "alone")["metrics"][metric] - slack


def test_a_killed_rank_leaves_a_run_that_resumes_on_other_ranks(horo, tmp_path):
    command = ["run", "classifier", *EXACT, "train.checkpoint_seconds=0", "--out"]
    with horo.start(*command, "run", "train.epochs=100000", **mpirun(2)) as job:
        wait_for(tmp_path / "run/history.csv", lambda text: text.count("\n") > 2)
        ranks = Path(f"/proc/{job.pid}/task/{job.pid}/children").read_text().split()
        os.kill(int(ranks[-1]), signal.SIGKILL)
        assert job.wait(60) != 0
    # The leader may get the launcher's signal before or after it has saved once more.
    epochs = f"train.epochs={result(tmp_path / 'run')['epochs'] + 3}"
    horo("resume", "run", epochs, **mpirun(3))
    horo(*command, "alone", epochs)
    assert_same_run(tmp_path / "run", tmp_path / "alone")
    assert result(tmp_path / "run")["ranks"] == 3


def test_a_comparison_gives_the_table_of_one_process(horo, tmp_path):
    command = ["compare", "classifier", "train.epochs=2", "--seeds=2", "--tune=optimizer.lr=0.001,0.01,1e9", "--out"]
    horo(*command, "alone")
    horo(*command, "parallel", **mpirun(3))
    tables = [list(csv.DictReader((tmp_path / name / "comparison.csv").read_text().splitlines()))
              for name in ("alone", "parallel")]
    for row in [*tables[0], *tables[1]]:
        for timed in [column for column in row if "second" in column]:
            del row[timed]
    assert len(tables[0]) == 2 and tables[0] == tables[1]


@pytest.mark.parametrize("command, status, message", [
    (["run", "mixture"], 2, "the model 'mixture' cannot be split"),
    (["run", "graph"], 2, "the model 'graph' cannot be split"),
    (["run", "classifier", "train.epoch=3"], 2, "unknown key"),
    (["run", "classifier", "data.path=absent.csv"], 2, "absent.csv"),
    (["run", "classifier", "optimizer.lr=1e9"], 1, "lower optimizer.lr"),
    (["run", "classifier", "train.batch_size=5"], 1, "at least 2 rows for each"),
    (["rum"], 2, "expected a command"),
])
def test_an_error_ends_the_job_and_is_told_once(horo, command, status, message):
    assert horo(*command, status=status, **mpirun(3)).count(message) == 1


def on_last_rank(script):
    return mpirun(2, "bash", "-c", f'if ((OMPI_COMM_WORLD_RANK == 1)); then {script}; fi; exec "$0" "$@"')


def test_an_error_of_one_rank_alone_is_told_by_the_leader(horo, tmp_path):
    for folder, value in [("a", 1), ("b", 2)]:
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "rows.csv").write_text("x,label\n" + f"0,p\n{value},q\n" * 20)
    # One path that leads each process to its own file, as a node's local disk does.
    command = ["run", "classifier", "data={type: table, path: /proc/self/cwd/a/rows.csv}", "--out", tmp_path / "run"]
    assert "rank 1: data.path" in horo(*command, status=2, **on_last_rank("cd b"))
    (tmp_path / "b/a").symlink_to(".")
    assert "rank 1: received data with the digest" in horo(*command, status=2, **on_last_rank("cd b"))
    assert "error: rank 1:" in horo("compare", *command[1:3], status=2, **on_last_rank("cd b"))
    assert "one command on all ranks" in horo(*command, status=2, **on_last_rank('set -- "$@" seed=1'))
    assert not (tmp_path / "run").exists()


def test_other_commands_run_on_the_leader_alone(horo):
    assert horo("list", **mpirun(2)) == horo("list")


def test_each_rank_takes_its_own_gpu_and_gives_the_cpus_results(horo, tmp_path, monkeypatch):
    monkeypatch.setenv("HORO_CUDA_LIBRARY", str(Path(horo.program).parent / "tests/libhoro_test_device.so"))
    for starter in ("classifier", "hierarchy"):
        command = ["run", starter, *EXACT, "train.epochs=2", "--force", "--out"]
        horo(*command, "cpu", **mpirun(2))
        horo(*command, "gpu", "--device", "cuda", **mpirun(2))
        assert_same_run(tmp_path / "gpu", tmp_path / "cpu")
    horo("compare", "classifier", "train.epochs=1", "--no-tune", "--seeds=2", "--device=cuda", "--out", "both", **mpirun(2))
    assert {result(file.parent)["gpu"] for file in tmp_path.glob("both/**/result.json")} == {"test device 0", "test device 1"}
