"""A trained model with its results: what a run folder holds."""

import json
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from . import _core, geometry
from ._errors import InputError, Interrupted
from ._inputs import as_frame, as_input, as_text, is_a, training_input
from ._monitor import Monitor
from ._outputs import Table, TemporaryFolder, frame_table, framed, make_table, points_table
from ._plot import draw
from ._settings import Settings

PathLike = str | os.PathLike[str]

# How many nodes each question of `horo query` is about.
QUESTIONS = {
    "nearest": 1,
    "ancestors": 1,
    "descendants": 1,
    "parents": 1,
    "missing": 1,
    "doubtful": 1,
    "distance": 2,
    "is-a": 2,
    "link": 2,
    "kind-of": 2,
    "linked": 2,
}


class Run:
    """What `run` and `load` return. In a notebook it shows its report."""

    def __init__(self, session: _core.Session, monitor: Monitor, name: str) -> None:
        self._session, self._monitor, self._name = session, monitor, name
        # Holds the report, once that has been asked for, and the files of a run that was pickled.
        self._copy: TemporaryFolder | None = None
        self._pickles_rows = True

    @property
    def result(self) -> dict[str, Any]:
        """The contents of result.json."""
        return dict(json.loads(self._session.result()))

    @property
    def status(self) -> str:
        """ "completed", "interrupted" or "failed"."""
        return str(self.result["status"])

    @property
    def metrics(self) -> dict[str, float]:
        return dict(self.result["metrics"])

    @property
    def baselines(self) -> dict[str, dict[str, float]]:
        """The scores of each plain method."""
        return dict(self.result.get("baselines", {}))

    @property
    def verdict(self) -> str | None:
        """The sentence that says whether the model beat the best of those."""
        return (self.result.get("verdict") or {}).get("text")

    @property
    def settings(self) -> dict[str, str]:
        """Every setting by its dotted key, as config.yaml spells it."""
        return dict(self._monitor.call(self._session.settings))

    @property
    def history(self) -> Table:
        """The scores after each epoch."""
        return frame_table(self._session.history())

    @property
    def embedding(self) -> Table:
        """The point of each row or node that was trained on, by its name."""
        return points_table(self._monitor.call(self._session.embedding))

    @property
    def tables(self) -> dict[str, Table]:
        """The model's further tables, such as "importance" or "components"."""
        return {Path(name).stem: frame_table(frame) for name, frame in self._monitor.call(self._session.tables).items()}

    @property
    def geometry(self) -> geometry.Geometry:
        """The space that the embedding lies in, with the curvature that was learned."""
        return geometry._of_result(self.result["geometry"], self.settings, self._session.plugins())

    def predict(self, data: Any, settings: Settings | None = None) -> Table:
        """The columns of `horo apply`. `settings` are data.* alone, and say how to read `data`."""
        frame = self._apply(self._session.predict, data, None, settings)
        return frame_table(frame, self._index_for(data))

    def transform(self, data: Any, settings: Settings | None = None) -> Table:
        """The points of new rows, or of the new nodes of some edges."""
        return points_table(self._apply(self._session.transform, data, None, settings), self._index_for(data))

    def evaluate(self, data: Any = None, labels: Any = None, settings: Settings | None = None) -> dict[str, float]:
        """The scores on all of `data`, or without it on the run's own split."""
        return dict(self._apply(self._session.evaluate, data, labels, settings))

    def sample(self, count: int, seed: int = 0) -> Table:
        """Draws from a mixture, a flow or a VAE."""
        return frame_table(self._monitor.call(lambda: self._session.sample(count, seed)))

    def query(self, question: str, *nodes: Any, k: int | None = None, node_type: str = "") -> Table:
        """Answers a question of `horo query`, about a node or a pair. A question about pairs also takes two lists.

        >>> mammals = run("hierarchy")
        >>> "carnivore.n.01" in list(mammals.query("ancestors", "dog.n.01")["name"])
        True
        """
        question = question.replace("_", "-")
        if question == "pseudotime" and len(nodes) == 1:
            times = self._monitor.call(lambda: self._session.pseudotime(as_text(nodes[0])))
            return make_table({question: times}, self._session.embedding()[0])
        return frame_table(self._ask(question, nodes, k, node_type))

    def plot(self, ax: Any = None, color: Any = None, center: Any = None, **scatter_options: Any) -> Any:
        """Draws the embedding on matplotlib's axes, and returns those.

        `color` is the name of a column, "pseudotime", or one value for each point. `center` is a row or a label to
        move to the middle. Other options go to `Axes.scatter`.
        """
        is_name = color is None or isinstance(color, str)
        values = None if is_name else as_frame(color if is_a(color, "pandas", "Series") else {"": color})
        plane = self._monitor.call(
            lambda: self._session.plane((color or "") if is_name else "", as_text(center), values)
        )
        return draw(plane, ax, scatter_options)

    def resume(self, epochs: int, data: Any = None, labels: Any = None, settings: Settings | None = None) -> "Run":
        """Trains on until there are `epochs` in all. A loaded run needs the data again, if that was in memory."""
        given = as_input(self.settings["data.type"], data, labels, settings)
        self._train(lambda: self._session.resume(given, epochs))
        return self

    def save(self, folder: PathLike, force: bool = False) -> None:
        """Writes a run folder, which `load` and the command line open. `force` replaces a run that is there."""
        self._monitor.call(lambda: self._session.save(folder, force, True))

    def __str__(self) -> str:
        return self._session.summary().rstrip()

    __repr__ = __str__

    def _repr_html_(self) -> str:
        if self._copy is None:
            copy = TemporaryFolder(self._name)
            self.save(copy.path)
            self._copy = copy
        return framed(self._copy.path / "report.html")

    def __reduce__(self) -> tuple[object, ...]:
        copy = TemporaryFolder(self._name)
        self._monitor.call(lambda: self._session.save(copy.path, False, self._pickles_rows))
        return _unpickled, (copy, self._session.plugins(), self._monitor)

    def _train(self, work: Callable[[], None]) -> None:
        try:
            self._monitor.train(work)
        except Interrupted as interruption:
            interruption.run = self if self.status in ("interrupted", "completed") else None
            raise
        self._copy = None

    def _index_for(self, data: Any) -> Any:
        is_table = is_a(data, "pandas", "DataFrame") and not _core.reads_edges(self._session.source_of_new_data())
        return data.index if is_table else None

    def _apply(self, method: Callable[[_core.Input], Any], data: Any, labels: Any, settings: Settings | None) -> Any:
        given = as_input(self._monitor.call(self._session.source_of_new_data), data, labels, settings)
        return self._monitor.call(lambda: method(given))

    def _ask(self, question: str, nodes: Sequence[Any], k: int | None = None, node_type: str = "") -> "_core._Frame":
        if question not in QUESTIONS:
            raise InputError(f"query: received {question!r}, expected one of: pseudotime, {', '.join(QUESTIONS)}")
        if len(nodes) != QUESTIONS[question] and (nodes or question not in ("missing", "doubtful")):
            raise InputError(f"query {question}: received {len(nodes)} names, expected {QUESTIONS[question]}")
        # A tuple is one node, as in NetworkX's grids.
        columns = [
            [as_text(node)]
            if isinstance(node, str | tuple) or not isinstance(node, Iterable)
            else [as_text(each) for each in node]
            for node in nodes
        ]
        names = np.transpose(np.broadcast_arrays(*columns)).tolist() if columns else []
        if columns and not names:
            raise InputError(f"query {question}: received an empty list, expected names")
        return self._monitor.call(lambda: self._session.ask(question, names, k, node_type))


def _unpickled(copy: TemporaryFolder, plugins: list[Path], monitor: Monitor) -> Run:
    restored = Run(_core.Session.load(copy.path, plugins, monitor.native), monitor, copy.path.name)
    restored._copy = copy
    return restored


def run(
    experiment: PathLike,
    settings: Settings | None = None,
    data: Any = None,
    labels: Any = None,
    *,
    out: PathLike | None = None,
    force: bool = False,
    n_jobs: int | None = None,
    device: str = "cpu",
    verbose: bool | None = None,
) -> Run:
    """Trains a starter or an experiment file, as `horo run` does.

    `settings` has the keys of the YAML files. `data` takes the place of data.path. Nothing is written unless `out`
    names a folder. `verbose=True` prints the notes of the command line, and False hides the progress bar.

    >>> digits = run("classifier", {"train.epochs": 10, "baselines": False})
    >>> digits.metrics["test_accuracy"] > 0.9
    True
    """
    monitor = Monitor(n_jobs, device, verbose)
    name = os.fspath(experiment)
    overrides, given = training_input(name, data, labels, settings)
    started = Run(_core.Session(name, overrides, monitor.native), monitor, Path(name).stem)
    started._train(lambda: started._session.fit(given, out, force))
    return started


def load(
    folder: PathLike,
    *,
    plugins: Sequence[PathLike] = (),
    n_jobs: int | None = None,
    device: str = "cpu",
    verbose: bool | None = None,
) -> Run:
    """Opens a run folder, from Python or from the command line. Its plugins are loaded only if they are given."""
    if (Path(folder) / "plan.json").exists():
        raise InputError(f"{folder} holds a comparison, expected a run; horo.Comparison(folder) opens it")
    monitor = Monitor(n_jobs, device, verbose)
    path = Path(folder).absolute()
    return Run(monitor.call(lambda: _core.Session.load(path, plugins, monitor.native)), monitor, path.name)
