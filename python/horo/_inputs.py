"""Hands data and its settings to the library, which reads and checks it."""

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _core
from ._edges import edges_of, is_labelled_matrix, is_networkx, put_edges, settled
from ._errors import InputError, warn
from ._settings import Settings, as_overrides
from ._values import as_array, as_frame, as_numbers, as_text, as_texts, is_a, is_file, is_frame, is_pandas, is_sparse

if TYPE_CHECKING:
    from ._core import _Frame


class NamedRows(NamedTuple):
    """A table, a matrix or a vector, with a name for each row."""

    names: list[str]
    values: Any


def put_matrix(
    given: _core.Input,
    key: str,
    matrix: Any,
    names: Iterable[Any] = (),
    columns: Iterable[Any] = (),
    annotations: Any = None,
) -> None:
    rows: _Frame = (
        as_texts(names),
        [(str(name), as_texts(cells)) for name, cells in (() if annotations is None else annotations.items())],
    )
    if not is_sparse(matrix):
        return given.put_matrix(key, as_numbers(matrix), None, as_texts(columns), rows)
    if matrix.ndim != 2:
        raise InputError(f"received a sparse array of shape {matrix.shape}, expected rows and columns")
    matrix = matrix.tocsr()
    layout = matrix.indptr.astype(np.int64, copy=False), matrix.indices.astype(np.int64, copy=False), matrix.shape[1]
    given.put_matrix(key, as_numbers(matrix.data), layout, as_texts(columns), rows)


def put_anndata(given: _core.Input, key: str, cells: Any, array: str) -> None:
    """`array` is as data.array names one in a file."""
    group, _, name = array.rpartition("/")
    source = cells.raw if group == "raw" else cells
    held: Any = {"X": getattr(source, "X", None)} if group in ("", "raw") else getattr(cells, group, {})
    if name not in held or held[name] is None:
        known = ["X"] * (cells.X is not None) + [
            f"{part}/{each}" for part in ("layers", "obsm") for each in getattr(cells, part)
        ]
        raise InputError(f"data.array: received {array!r}, expected one of the AnnData's arrays: {', '.join(known)}")
    matrix = held[name].to_memory() if hasattr(held[name], "to_memory") else held[name]
    put_matrix(given, key, matrix, cells.obs_names, () if group == "obsm" else source.var_names, cells.obs)


def put_table(given: _core.Input, key: str, table: Any, array: str = "X") -> None:
    if is_file(table):
        given.put_file(key, table)
    elif isinstance(table, NamedRows):
        if len(table.values.shape) > 1 and not is_pandas(table.values) and table.values.dtype.kind in "biuf":
            put_matrix(given, key, table.values, table.names)
        else:
            given.put_frame(key, (table.names, as_frame(table.values)[1]))
    elif is_a(table, "anndata", "AnnData"):
        put_anndata(given, key, table, array)
    elif is_sparse(table):
        put_matrix(given, key, table)
    elif is_pandas(table) or isinstance(table, Mapping):
        given.put_frame(key, as_frame(table))
    elif (values := as_array(table)).dtype.kind in "biufc":
        put_matrix(given, key, values)
    else:
        given.put_frame(key, as_frame(values))


def put_graph(given: _core.Input, graph: Any, source: str, settings: dict[str, Any]) -> None:
    """Takes the name of a NetworkX graph's attribute out of the settings, since the library gets only its values."""
    if is_labelled_matrix(graph):
        put_matrix(given, "path", graph, graph.index, graph.columns)
    elif isinstance(graph, list):
        put_edges(given, (), graph)
    elif is_networkx(graph):
        if not graph.is_directed() and source in ("hierarchy", "partial_order", "attributed_hierarchy"):
            warn("the edges have no direction, and are taken to go from child to parent as they are listed")
        graph = graph.to_directed(as_view=True) if settings.get("data.directed") else graph
        named = settings.pop("data.length" if source == "metric" else "data.weight", None)
        put_edges(given, graph, edges_of(graph, named, source == "metric"))
    else:
        put_table(given, "path", graph)


def holds_data(value: Any) -> bool:
    return (
        isinstance(value, NamedRows) or len(getattr(value, "shape", ())) > 1 or is_pandas(value) or is_networkx(value)
    )


def split_settings(settings: Settings | None) -> tuple[dict[str, Any], dict[str, Any]]:
    """The plain settings, and by their keys under `data` those that hold data in place of a file's name."""
    if settings is not None and not isinstance(settings, Mapping):
        raise InputError(
            f"settings: received a {type(settings).__name__}, expected a dictionary such as {{'train.epochs': 5}}; data goes in data="
        )
    items = (settings or {}).items()
    return (
        {key: value for key, value in items if not holds_data(value)},
        {key.removeprefix("data."): value for key, value in items if holds_data(value)},
    )


def as_input(source: str, data: Any, labels: Any, settings: Settings | None) -> _core.Input:
    """For a data source of this type, such as "table" or "hierarchy". `labels` may be the name of a column."""
    given = _core.Input()
    own, in_memory = split_settings(settings)
    data = in_memory.pop("path", None) if data is None else data
    if data is not None and _core.reads_edges(source):
        put_graph(given, settled(data), source, own)
    elif data is not None:
        put_table(given, "path", data, own.get("data.array", "X"))
    if labels is None and not _core.reads_edges(source) and is_a(in_memory.get("labels"), "pandas", "Series"):
        labels = in_memory.pop("labels")
    for key, value in in_memory.items():
        put_table(given, key, value)
    if isinstance(labels, str | int):
        # Inside a list, such a name is not read as YAML.
        own["data.label"] = [labels] if labels == "null" or str(labels).startswith(("[", "{")) else as_text(labels)
    elif labels is not None:
        labels = labels if is_pandas(labels) else as_array(labels)
        if labels.ndim != 1:
            raise InputError(f"received labels of shape {labels.shape}, expected one for each row, or a column's name")
        given.labels = as_texts(labels)
    given.settings = as_overrides(own)
    return given


class TrainingData:
    """An experiment's name, its overrides and its input."""

    def __init__(self, experiment: Any, data: Any, labels: Any, settings: Settings | None) -> None:
        if not is_file(experiment):
            raise InputError(
                f"received a {type(experiment).__name__}, expected the name of a starter or an experiment file"
            )
        own, in_memory = split_settings(settings)
        self.experiment = os.fspath(experiment)
        source = _core.data_source(self.experiment, as_overrides(own))
        if data is not None and "data.path" in (settings or {}):
            raise InputError("received both data and data.path, expected one of the two")
        self.data = in_memory.get("path") if data is None else data
        self.is_graph = _core.reads_edges(source)
        if self.is_graph:
            self.data = settled(self.data)
        settings = {
            key: value for key, value in (settings or {}).items() if key != "data.path" or not holds_data(value)
        }
        if plugins := getattr(own.get("geometry"), "plugins", None):
            settings["plugins"] = [*own.get("plugins", ()), *plugins]
        if source in ("table", "whole_table") and is_frame(self.data):
            targets = as_texts(np.ravel([labels] if isinstance(labels, str | int) else own.get("data.label", [])))
            if categories := [name for name in categories_of_numbers(self.data) if name not in targets]:
                settings["data.categories"] = sorted({*categories, *own.get("data.categories", ())})
        self.input = as_input(source, self.data, labels, settings)
        self.overrides, self.input.settings = self.input.settings, []


def categories_of_numbers(frame: Any) -> list[str]:
    """The columns that pandas holds as categories, and that would look like numbers in a file."""
    return [
        str(name)
        for name, dtype in frame.dtypes.items()
        if hasattr(dtype, "categories") and dtype.categories.dtype.kind in "iuf"
    ]
