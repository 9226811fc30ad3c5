"""Kills, Ctrl-C, full disks and second writers."""

import json
import random
import resource
import signal
import time

import pytest
from conftest import wait_for

EXPERIMENTS = {
    "classifier": ["classifier", "train.epochs=12", "geometry.learn_c=true"],
    "hierarchy": ["hierarchy", "train.epochs=15", "model.burn_in=3"],
    "network": ["network", "train.epochs=10"],
    "uncertain": ["uncertain_hierarchy", "train.epochs=4"],
    "heterogeneous": ["heterogeneous", "train.epochs=5", "model.length=4"],
    "mixture": ["mixture", "data.rows=3000", "data.generate=pinwheel", "train.epochs=30"],
    "flow": ["flow", "data.rows=1500", "model.couplings=2", "train.epochs=12"],
    "vae": ["vae", "train.epochs=8", "model.importance_samples=2"],
    "dlme": ["dlme", "train.epochs=6", "geometry.type=poincare"],
    "graph": ["graph", "train.epochs=40", "data.tree_nodes=500"],
}
KILLS_OF_EACH = 5
# With a checkpoint after every epoch, many kills fall inside a write.
ONE_THREAD = ["train.checkpoint_seconds=0", "--threads=1", "--quiet"]
ENDLESS = ["run", "classifier", "train.epochs=1000000", "train.patience=0", "--out", "run"]


def lasting_parts(run):
    result = json.loads((run / "result.json").read_text())
    files = {file.name: file.read_bytes() for file in run.iterdir() if file.is_file()}
    # These two hold times, and the list of files holds their digests.
    del files["result.json"], files["report.html"]
    files["horo_files.json"] = list(json.loads(files["horo_files.json"])["files"])
    return files, result["status"], result["metrics"], result["health"]


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_a_run_that_is_killed_at_any_moment_resumes_to_the_same_bits(horo, tmp_path, name):
    def start(folder):
        process = horo.start("run", *EXPERIMENTS[name], *ONE_THREAD, "--out", folder)
        wait_for(tmp_path / folder / "config.yaml")
        return process

    with start("whole") as process:
        began = time.monotonic()
        assert process.wait() == 0
        seconds = time.monotonic() - began
    moments = random.Random(name)
    for kill in range(KILLS_OF_EACH):
        folder = f"killed-{kill}"
        # A run that happens to be quicker may end before its kill, and is then tried again with an earlier one.
        moment = seconds * (kill + moments.random()) / KILLS_OF_EACH
        while True:
            with start(folder) as process:
                time.sleep(moment)
                process.kill()
            if process.returncode == -signal.SIGKILL:
                break
            folder, moment = folder + "-again", moment * 0.8
        horo("resume", folder)
        assert lasting_parts(tmp_path / folder) == lasting_parts(tmp_path / "whole")


def test_ctrl_c_saves_and_a_second_process_is_kept_out(horo, tmp_path):
    with horo.start(*ENDLESS) as process:
        try:
            wait_for(tmp_path / "run/result.json")
            for second in (["resume", "run"], [*ENDLESS, "--force"]):
                assert "being written by another Horo process" in horo(*second, status=2)
            process.send_signal(signal.SIGINT)
            assert "To continue: horo resume run" in process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == 130
    result = json.loads((tmp_path / "run/result.json").read_text())
    assert result["status"] == "interrupted"
    horo("resume", "run", f"train.epochs={result['epochs'] + 1}")


@pytest.mark.parametrize("cause", ["No space left on device", "File too large"])
def test_a_failed_write_keeps_the_last_good_checkpoint(horo, tmp_path, cause):
    horo("run", "classifier", "train.epochs=4", "--out", "whole")
    horo("run", "classifier", "train.epochs=2", "--out", "run")
    checkpoint = tmp_path / "run/checkpoint.safetensors"
    before = checkpoint.read_bytes()
    limits = {}
    if cause == "File too large":
        limits[resource.RLIMIT_FSIZE] = len(before) // 2
    else:
        checkpoint.with_suffix(".safetensors.partial").symlink_to("/dev/full")
    message = horo("resume", "run", "train.epochs=4", status=1, limits=limits)
    assert f"cannot write run/checkpoint.safetensors: {cause}" in message
    assert checkpoint.read_bytes() == before
    horo("resume", "run", "train.epochs=4")
    assert lasting_parts(tmp_path / "run") == lasting_parts(tmp_path / "whole")


def test_a_gpu_that_cannot_be_used_is_refused_before_any_file_is_written(horo, tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert "received the device cuda" in horo("run", "classifier", "--device", "CUDA", status=2)
    assert "--device" in horo("run", "classifier", "device=cuda", status=2)
    assert not list(tmp_path.iterdir())
