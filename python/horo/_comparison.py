"""Arms that are tuned alike, and compared over several seeds."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from . import _core
from ._errors import InputError
from ._inputs import TrainingData
from ._monitor import Monitor
from ._outputs import Table, TemporaryFolder, framed, make_table
from ._settings import Settings, as_overrides, as_yaml


class Comparison:
    """The folder of a finished comparison, from `compare` or the command line. In a notebook it shows its report."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self._folder = folder if isinstance(folder, TemporaryFolder) else Path(folder).absolute()
        if not (self.folder / "comparison.json").exists():
            raise InputError(f"{self.folder} has no comparison.json, expected the folder of a finished comparison")
        #: The contents of comparison.json, which names the folders of the chosen runs.
        self.result: dict[str, Any] = json.loads((self.folder / "comparison.json").read_bytes())

    @property
    def folder(self) -> Path:
        return Path(self._folder)

    @property
    def verdict(self) -> str:
        return " ".join(self.result["verdict"])

    @property
    def table(self) -> Table:
        """One row for each arm: its settings, its mean score, and its difference from its baseline."""
        rows = [
            arm["settings"] | {key: value for key, value in arm.items() if not isinstance(value, dict | list)}
            for arm in self.result["arms"]
        ]
        return make_table({key: [row.get(key) for row in rows] for key in {key: None for row in rows for key in row}})

    def __str__(self) -> str:
        return (self.folder / "comparison.md").read_text(encoding="utf-8").rstrip()

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return framed(self.folder / "report.html")


def compare(
    experiment: str | os.PathLike[str],
    settings: Settings | None = None,
    data: Any = None,
    labels: Any = None,
    *,
    vary: Mapping[str, Sequence[Any]] | None = None,
    tune: Mapping[str, Sequence[Any]] | bool = True,
    seeds: int | None = None,
    metric: str | None = None,
    out: str | os.PathLike[str] | None = None,
    force: bool = False,
    n_jobs: int | None = None,
    device: str = "cpu",
    verbose: bool | None = None,
) -> Comparison:
    """Compares flat with curved space, or the values in `vary`, as `horo compare` does.

    `tune` gives the values to search in place of the experiment's own, or is False for no search. Without `out`, the
    runs are in a folder that is removed with the result. With it, the same call goes on after Ctrl-C.

    >>> trees = compare("hierarchy", {"model.dim": 2, "train.epochs": 20}, tune=False, seeds=2)
    >>> list(trees.table["geometry.type"])
    ['euclidean', 'poincare']
    """

    def grid(values: Mapping[str, Sequence[Any]] | bool | None) -> list[str]:
        items = values.items() if isinstance(values, Mapping) else ()
        return [f"{key}={as_yaml([each] if isinstance(each, str) else each)}" for key, each in items]

    monitor = Monitor(n_jobs, device, verbose)
    given = TrainingData(experiment, data, labels, settings)
    asked = {"compare.seeds": seeds, "compare.metric": metric}
    overrides = given.overrides + as_overrides({key: value for key, value in asked.items() if value is not None})
    folder = TemporaryFolder("compare") if out is None else out
    monitor.train(
        lambda: _core.compare(
            given.experiment, overrides, grid(vary), grid(tune), not tune, given.input, folder, force, monitor.native
        )
    )
    return Comparison(folder)
