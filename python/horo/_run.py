"""A trained model with its results: what a run folder holds."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core, geometry
from ._edges import is_networkx, nodes_by_name, settled
from ._errors import InputError, Interrupted
from ._inputs import TrainingData, as_input
from ._monitor import Monitor
from ._outputs import Table, TemporaryFolder, frame_table, framed, make_table, points_table
from ._plot import draw
from ._settings import Settings
from ._values import as_frame, as_text, as_texts, from_texts, is_a, is_frame, is_one_name

if TYPE_CHECKING:
    from ._core import _Frame, _Points

PathLike = str | os.PathLike[str]

QUESTIONS_ABOUT_NODES = ("nearest", "ancestors", "descendants", "parents", "missing", "doubtful")
QUESTIONS_ABOUT_PAIRS = ("distance", "is-a", "link", "kind-of", "linked")
# The columns of results that hold nodes.
NODE_COLUMNS = {"name", "of", "from", "to", "child", "parent", "instead", *(f"parent{rank}" for rank in range(1, 6))}


@dataclass
class Origin:
    """What a run folder does not say about the Python data that it was trained on."""

    # That of a DataFrame's or an AnnData's rows.
    index: Any = None
    # The user's own nodes, by their names.
    nodes: dict[str, Any] = field(default_factory=dict)
    # The settings that named an attribute of a NetworkX graph.
    attributes: dict[str, Any] = field(default_factory=dict)


def index_of(data: Any) -> Any:
    return data.index if is_frame(data) else getattr(data, "obs_names", None)


class Run:
    """What `run` and `load` return. In a notebook it shows its report."""

    def __init__(self, session: _core.Session, monitor: Monitor, name: str, origin: Origin) -> None:
        self._session, self._monitor, self._name, self._origin = session, monitor, name, origin
        # Holds the report, once that has been asked for, and the files of a run that was pickled.
        self._copy: TemporaryFolder | None = None
        self._pickles_rows = True
        # The checkpoint of a loaded run, and when it was written.
        self._source: tuple[Path, int] | None = None

    @property
    def result(self) -> dict[str, Any]:
        """The contents of result.json."""
        return dict(json.loads(self._session.result()))

    @property
    def status(self) -> str:
        """One of completed, interrupted and failed."""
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
        points = self._points()
        return points_table(points, self._index(points[0]))

    @property
    def tables(self) -> dict[str, Table]:
        """The model's further tables, such as "importance" or "components"."""
        self._require_source()
        return {Path(name).stem: self._table(frame) for name, frame in self._monitor.call(self._session.tables).items()}

    @property
    def geometry(self) -> geometry.Geometry:
        """The space that the embedding lies in, with the curvature that was learned."""
        return geometry._of_result(self.result["geometry"], self.settings, self._session.plugins())

    def predict(self, data: Any, settings: Settings | None = None) -> Table:
        """The columns of `horo apply`. `settings` are data.* alone, and say how to read `data`."""
        data = self._settled(data)
        frame = self._apply(self._session.predict, data, None, settings)
        return self._table(frame, self._index_of_new(data, frame[0]))

    def transform(self, data: Any, settings: Settings | None = None) -> Table:
        """The points of new rows, or of the new nodes of some edges."""
        data = self._settled(data)
        points = self._apply(self._session.transform, data, None, settings)
        return points_table(points, self._index_of_new(data, points[0]))

    def evaluate(self, data: Any = None, labels: Any = None, settings: Settings | None = None) -> dict[str, float]:
        """The scores on all of `data`, or without it on the run's own split."""
        return dict(self._apply(self._session.evaluate, data, labels, settings))

    def sample(self, count: int, seed: int = 0) -> Table:
        """Draws from a mixture, a flow or a VAE."""
        return frame_table(self._monitor.call(lambda: self._session.sample(count, seed)))

    def query(self, question: str, *nodes: Any, k: int | None = None, node_type: Any = None) -> Table:
        """Answers a question of `horo query`, about a node or a pair. A question about pairs also takes two lists.

        >>> mammals = run("hierarchy")
        >>> "carnivore.n.01" in list(mammals.query("ancestors", "dog.n.01")["name"])
        True
        """
        question = question.replace("_", "-")
        if question == "pseudotime" and len(nodes) == 1:
            times = self._monitor.call(lambda: self._session.pseudotime(self._root(nodes[0])))
            return make_table({question: times}, self._index(self._points()[0]))
        if question not in QUESTIONS_ABOUT_NODES + QUESTIONS_ABOUT_PAIRS:
            known = ", ".join(QUESTIONS_ABOUT_NODES + QUESTIONS_ABOUT_PAIRS)
            raise InputError(f"query: received {question!r}, expected one of: {known}, or pseudotime with a root")
        wanted = 2 if question in QUESTIONS_ABOUT_PAIRS else 1
        if len(nodes) != wanted and (nodes or question not in ("missing", "doubtful")):
            raise InputError(f"query {question}: received {len(nodes)} names, expected {wanted}")
        columns = [[as_text(each)] if is_one_name(each) else as_texts(each) for each in nodes]
        lengths = {len(column) for column in columns} - {1}
        if 0 in lengths or len(lengths) > 1:
            raise InputError(
                f"query {question}: received lists of {sorted(lengths)} names, expected one length above 0"
            )
        names = np.transpose(np.broadcast_arrays(*columns)).tolist() if columns else []
        self._require_source()
        return self._table(self._monitor.call(lambda: self._session.ask(question, names, k, as_text(node_type))))

    def plot(self, ax: Any = None, color: Any = None, center: Any = None, **scatter_options: Any) -> Any:
        """Draws the embedding on matplotlib's axes, and returns those.

        `color` is the name of a column, "pseudotime", or a value for each point: in their order, or by their names in a
        Series or a dictionary. `center` is a row or a label to move to the middle. Other options go to `Axes.scatter`.
        """
        name, values = (color or "", None) if color is None or isinstance(color, str) else ("", self._in_order(color))
        self._require_source()
        return draw(
            self._monitor.call(lambda: self._session.plane(name, self._root(center), values)), ax, scatter_options
        )

    def resume(self, epochs: int, data: Any = None, labels: Any = None, settings: Settings | None = None) -> "Run":
        """Trains on until there are `epochs` in all. A loaded run needs the data again, if that was in memory."""
        given = as_input(self.settings["data.type"], data, labels, settings)
        self._train(lambda: self._session.resume(given, epochs))
        return self

    def save(self, folder: PathLike, force: bool = False) -> None:
        """Writes a run folder, which `load` and the command line open. `force` replaces a run that is there."""
        self._require_source()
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
        self._require_source()
        copy = TemporaryFolder(self._name)
        self._monitor.call(lambda: self._session.save(copy.path, False, self._pickles_rows))
        origin = self._origin if self._pickles_rows else replace(self._origin, index=None)
        return _unpickled, (copy, self._session.plugins(), self._monitor, origin)

    def _train(self, work: Callable[[], None]) -> None:
        try:
            self._monitor.train(work)
        except Interrupted as interruption:
            if self.status in ("interrupted", "completed"):
                self._copy = self._source = None
                self._points()  # The result then has their geometry.
                interruption.run = self
            raise
        self._copy = self._source = None

    def _require_source(self) -> None:
        """A loaded run reads its embedding, tables and report only when they are asked for."""
        if self._source is not None:
            checkpoint, written = self._source
            if not checkpoint.exists() or checkpoint.stat().st_mtime_ns != written:
                raise InputError(
                    f"{checkpoint.parent} has changed since it was loaded, expected the same run; load it again"
                )

    def _points(self) -> "_Points":
        self._require_source()
        if self._source is not None and self._copy is not None and not (self._copy.path / "embedding.tsv").exists():
            raise InputError(
                "received a pickle without the points of its training rows, expected a fitted model; use transform"
            )
        return self._monitor.call(self._session.embedding)

    def _named(self, names: list[str], nodes: Mapping[str, Any]) -> list[Any]:
        return [nodes.get(name, name) for name in names] if nodes else from_texts(names)

    def _index(self, names: list[str]) -> Any:
        """For the rows or the nodes that were trained on."""
        index = self._origin.index
        return index if index is not None and len(index) == len(names) else self._named(names, self._origin.nodes)

    def _index_of_new(self, data: Any, names: list[str]) -> Any:
        if self._takes_edges():
            return self._named(names, self._origin.nodes | nodes_by_name(data))
        return self._named(names, {}) if index_of(data) is None else index_of(data)

    def _table(self, frame: "_Frame", index: Any = None) -> Table:
        names, columns = frame
        if self._origin.index is None:
            columns = [
                (name, self._named(as_texts(cells), self._origin.nodes) if name in NODE_COLUMNS else cells)
                for name, cells in columns
            ]
        return frame_table(([], columns), self._index(names) if index is None and names else index)

    def _in_order(self, values: Any) -> "_Frame":
        title = str(getattr(values, "name", None) or "")
        is_in_order = is_a(values, "pandas", "Series") and values.index.equals(self._origin.index)
        if not is_in_order and (isinstance(values, Mapping) or is_a(values, "pandas", "Series")):
            by_name = {as_text(name): value for name, value in values.items()}
            names = as_texts(self._index(self._points()[0]))
            if unknown := [name for name in names if name not in by_name]:
                raise InputError(
                    f"color: received no value for {unknown[0]!r}, expected one for each point; a list goes by position"
                )
            values = [by_name[name] for name in names]
        return as_frame(values.rename(title) if is_in_order else {title: values})

    def _root(self, root: Any) -> str:
        """A number may be both a row's and a label."""
        if root is None or isinstance(root, str) or as_text(root) not in self._points()[0]:
            return as_text(root)
        try:
            self._session.pseudotime(f"label={as_text(root)}")
        except InputError:
            return as_text(root)
        raise InputError(
            f"received {root}, which is both a row and a label, expected '{root}' for the row or 'label={root}'"
        )

    def _takes_edges(self) -> bool:
        return _core.reads_edges(self._monitor.call(self._session.source_of_new_data))

    def _settled(self, data: Any) -> Any:
        return settled(data) if self._takes_edges() else data

    def _apply(self, method: Callable[[_core.Input], Any], data: Any, labels: Any, settings: Settings | None) -> Any:
        """New data is read from the array or the attribute that training used."""
        if is_networkx(data):
            settings = {**self._origin.attributes, **(settings or {})}
        elif is_a(data, "anndata", "AnnData") and (array := self.settings.get("data.array", "null")) != "null":
            settings = {"data.array": array, **(settings or {})}
        given = as_input(self._monitor.call(self._session.source_of_new_data), data, labels, settings)
        return self._monitor.call(lambda: method(given))


def _loaded(folder: Path, plugins: Sequence[PathLike], monitor: Monitor, origin: Origin) -> Run:
    session = monitor.call(lambda: _core.Session.load(folder, plugins, monitor.native))
    loaded = Run(session, monitor, folder.name, origin)
    checkpoint = folder / "checkpoint.safetensors"
    loaded._source = checkpoint, checkpoint.stat().st_mtime_ns
    return loaded


def _unpickled(copy: TemporaryFolder, plugins: list[Path], monitor: Monitor, origin: Origin) -> Run:
    restored = _loaded(copy.path, plugins, monitor, origin)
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
    given = TrainingData(experiment, data, labels, settings)
    attributes = {key: value for key, value in (settings or {}).items() if key in ("data.weight", "data.length")}
    origin = Origin(None, nodes_by_name(given.data), attributes) if given.is_graph else Origin(index_of(given.data))
    session = _core.Session(given.experiment, given.overrides, monitor.native)
    started = Run(session, monitor, Path(given.experiment).stem, origin)
    started._train(lambda: session.fit(given.input, out, force))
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
    return _loaded(Path(folder).absolute(), plugins, Monitor(n_jobs, device, verbose), Origin())
