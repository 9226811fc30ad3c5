"""What the package must not do to the process that it lives in."""

import os
import pickle
import pty
import signal
import subprocess
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import horo
import pytest
from conftest import python

USES = {
    "torch": "torch.ones(300, 300).matmul(torch.ones(300, 300))",
    "sklearn.ensemble": "sklearn.ensemble.HistGradientBoostingRegressor(max_iter=2).fit([[0], [1]], [0, 1])",
    "numba": "numba.njit(lambda x: (x * x).sum(), parallel=True)(numpy.ones(999))",
    "h5py": "h5py.File('own.h5', 'w').close()",
}


def test_ctrl_c_stops_training_and_leaves_the_model_usable():
    # A job in the background starts with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    handlers = Path("/proc/self/status").read_text().partition("SigIgn")[2].splitlines()[:2]
    tree = horo.Hierarchy(epochs=20_000)
    # The timer can only fire if training has released the GIL.
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        tree.fit(horo.data_path("mammals.tsv"))
    assert tree.run_.status == "interrupted" and len(tree.nearest("dog.n.01")) == 10
    copy = pickle.loads(pickle.dumps(tree))
    assert copy.geometry_ == tree.geometry_ == horo.geometry.Poincare()
    assert copy.distance("dog.n.01", "cat.n.01") == pytest.approx(tree.distance("dog.n.01", "cat.n.01"))
    assert tree.run_.resume(tree.run_.result["epochs"] + 1).status == "completed"
    assert Path("/proc/self/status").read_text().partition("SigIgn")[2].splitlines()[:2] == handlers


def test_errors_are_those_of_the_command_line():
    with pytest.raises(horo.InputError) as refusal:
        horo.run("classifier", {"model.dimm": 3})
    shell = subprocess.run(
        [Path(sys.executable).with_name("horo"), "run", "classifier", "model.dimm=3"], capture_output=True, text=True
    )
    assert shell.stderr == f"error: {refusal.value}\n" and shell.returncode == 2
    with pytest.raises(horo.NumericalError):
        horo.run("classifier", {"geometry.type": "euclidean", "optimizer.lr": 1e30})
    with pytest.raises(horo.InputError, match="CUDA"):
        horo.run("classifier", device="cuda")


def test_warnings_point_at_the_caller_and_nothing_is_printed(capfd):
    with pytest.warns(horo.HoroWarning, match="2 components") as caught:
        horo.Distances(epochs=1).fit([(0, 1), (1, 2), (5, 6)])
    assert caught[0].filename == __file__ and capfd.readouterr() == ("", "")
    with warnings.catch_warnings(), pytest.raises(horo.HoroWarning):
        warnings.simplefilter("error")
        horo.Distances(epochs=20_000).fit([(0, 1), (1, 2), (5, 6)])


def test_a_terminal_shows_progress():
    reader, writer = pty.openpty()
    code = "import horo; horo.run('hierarchy', {'train.epochs': 10**6})"
    with subprocess.Popen([sys.executable, "-c", code], stderr=writer) as training:
        os.close(writer)
        shown = os.read(reader, 1000)
        training.kill()
    assert b"] epoch " in shown


@pytest.mark.parametrize("n_jobs, limit, threads", [(1, "", 1), (3, "1", 3), (None, "1", 1)])
def test_n_jobs(n_jobs, limit, threads, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", limit)
    assert horo.run("mixture", {"data.rows": 200}, n_jobs=n_jobs).result["threads"] == threads


def test_threads_share_a_model_and_train_side_by_side(blobs):
    with ThreadPoolExecutor(4) as pool:
        models = list(pool.map(lambda _: horo.Classifier(epochs=3).fit(*blobs), range(4)))
        assert (
            len({answer.tobytes() for answer in pool.map(lambda model: model.predict_proba(blobs[0]), models * 8)}) == 1
        )


def test_a_forked_process_trains_after_its_parent():
    assert (
        python("""
import multiprocessing, horo
def accuracy(seed):
    return horo.run('classifier', {'train.epochs': 3, 'seed': seed}).metrics['test_accuracy']
first = accuracy(0)
print(multiprocessing.get_context('fork').Pool(2).map(accuracy, [0, 0]) == [first] * 2)""")
        == "True\n"
    )


@pytest.mark.parametrize("order", ["{0}, horo", "horo, {0}"])
@pytest.mark.parametrize("package", USES)
def test_it_lives_beside(package, order):
    pytest.importorskip(package)
    with pytest.importorskip("h5py").File("rows.h5", "w") as file:
        file["X"] = [[i % 7, i % 5, i] for i in range(99)]
    code = f"import numpy, {order.format(package)}; {USES[package]}; print(horo.run('map', data='rows.h5').status); {USES[package]}"
    assert python(code) == "completed\n"
