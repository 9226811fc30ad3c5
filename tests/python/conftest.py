import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def away_from_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")


def output_of(*command, env=None):
    done = subprocess.run(
        [str(word) for word in command], capture_output=True, text=True, env=os.environ | (env or {}), timeout=600
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def python(code, env=None):
    return output_of(sys.executable, "-c", code, env=env)


def command(*words):
    return output_of(Path(sys.executable).with_name("horo"), *words)


@pytest.fixture
def flowers():
    """Two numbers that decide the label, and a column of each other kind, with gaps."""
    random = np.random.default_rng(0)
    x, y = random.normal(size=(2, 300))
    frame = pd.DataFrame(
        {
            "x": x,
            "y": y,
            "count": pd.array(random.integers(9, size=300), "Int64"),
            "soil": pd.Categorical(random.choice(["clay", "sand", "peat"], 300)),
            "shaded": random.random(300) < 0.5,
            "price": [f"${value:,.2f}" for value in 3000 * random.random(300)],
            "sown": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(900, size=300), "D"),
            "kind": np.where(x * y > 0, "rose", "iris"),
        }
    )
    for start, column in enumerate(["count", "soil", "price", "sown"]):
        frame.loc[start::17, column] = None
    return frame


@pytest.fixture
def blobs():
    random = np.random.default_rng(0)
    labels = np.arange(240) % 3
    return random.normal(size=(240, 6)) + 6 * np.eye(6)[labels], labels
