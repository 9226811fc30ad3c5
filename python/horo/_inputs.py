"""Hands Python's data to the library, which reads and checks it. No optional package is imported."""

import os
import sys
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._errors import InputError
from ._settings import Settings, as_overrides

if TYPE_CHECKING:
    from ._core import _Frame

# The attributes of NetworkX's edges that are taken for weights, the first one first.
WEIGHTS = ("weight",)
LENGTHS = ("length", "distance", "cost", "weight")


class NamedRows(NamedTuple):
    """A table, a matrix or a vector, with a name for each row."""

    names: list[str]
    values: Any


def is_a(value: object, module: str, name: str) -> bool:
    """A value cannot be of a class whose package has not been imported."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def is_sparse(value: object) -> bool:
    return "scipy.sparse" in sys.modules and bool(sys.modules["scipy.sparse"].issparse(value))


def is_file(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def as_array(values: Any) -> NDArray[Any]:
    if is_a(values, "torch", "Tensor"):
        values = values.detach()
        values = (values.float() if values.is_floating_point() and values.element_size() < 4 else values).numpy()
    if is_a(values, "numpy.ma", "MaskedArray"):
        return np.asarray(values.astype(float if values.dtype.kind in "biuf" else object).filled(np.nan))
    array = np.asarray(values)
    # NumPy makes text of all cells of a list that mixes numbers and words.
    return np.asarray(values, dtype=object) if array.dtype.kind == "U" and isinstance(values, list | tuple) else array


def as_numbers(values: Any) -> NDArray[Any]:
    """float32 or float64 in row-major order. An array that is so already is not copied."""
    array = as_array(values)
    if array.dtype.kind == "c":
        raise InputError("received complex numbers, expected real ones")
    fits_float32 = array.dtype.itemsize <= (4 if array.dtype.kind == "f" else 2) and array.dtype.kind in "biuf"
    return np.require(array, np.float32 if fits_float32 else np.float64, ["C", "A", "E"])


def as_text(cell: Any) -> str:
    """Empty for a gap. A whole number has one spelling, since pandas turns integers into floats at will."""
    if isinstance(cell, float | np.floating):
        return (
            ""
            if cell != cell
            else str(int(cell))
            if float(cell).is_integer() and abs(float(cell)) < 2**53
            else str(cell)
        )
    return "" if cell is None or type(cell).__name__ in ("NAType", "NaTType") else str(cell)


def as_texts(cells: Any) -> list[str]:
    if is_a(cells, "pandas", "Series") and cells.dtype.kind == "M":
        return list(cells.astype(str).where(cells.notna(), ""))
    if hasattr(cells, "cat"):
        return list(np.array([*as_texts(cells.cat.categories), ""], dtype=object)[cells.cat.codes])
    return [
        cell if type(cell) is str else as_text(cell) for cell in (cells.tolist() if hasattr(cells, "tolist") else cells)
    ]


def as_cells(column: Any) -> NDArray[Any] | list[str]:
    """A Series or a vector, as numbers or as text. Integers past 2**53 are ids, and keep their digits as text."""
    if column.dtype == object and all(isinstance(cell, float | np.floating) or cell is None for cell in column):
        return np.asarray(column, np.float64)
    if column.dtype.kind not in "iufc" or (column.dtype.kind in "iu" and len(column) and abs(column).max() >= 2**53):
        return as_texts(column)
    if isinstance(column.dtype, np.dtype):
        return np.require(as_numbers(column), None if column.dtype.kind == "f" else np.float64)
    return as_numbers(column.to_numpy(np.float64, na_value=np.nan))


def row_names(frame: Any) -> list[str]:
    index = frame.index
    return as_texts(index) if index.is_unique and not np.array_equal(index, np.arange(len(index))) else []


def as_frame(table: Any) -> "_Frame":
    """From a DataFrame, a Series, a dictionary of columns, or an array."""
    if is_a(table, "pandas", "Series"):
        return row_names(table), [(str(table.name or "value"), as_cells(table))]
    if is_a(table, "pandas", "DataFrame"):
        return row_names(table), [(str(name), as_cells(column)) for name, column in table.items()]
    if isinstance(table, Mapping):
        return [], [(str(name), as_cells(as_array(column))) for name, column in table.items()]
    array = as_array(table)
    if array.ndim not in (1, 2):
        raise InputError(f"received an array of shape {array.shape}, expected rows and columns")
    return [], [(f"column {j + 1}", as_cells(column)) for j, column in enumerate(np.atleast_2d(array.T))]


def categories_of(table: Any) -> list[str]:
    """The columns that pandas holds as categories, and that would look like numbers in a file."""
    return [
        str(name)
        for name, dtype in (table.dtypes.items() if is_a(table, "pandas", "DataFrame") else ())
        if hasattr(dtype, "categories") and dtype.categories.dtype.kind in "iuf"
    ]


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
        if len(table.values.shape) > 1 and not hasattr(table.values, "iloc") and table.values.dtype.kind in "biuf":
            put_matrix(given, key, table.values, table.names)
        else:
            given.put_frame(key, (table.names, as_frame(table.values)[1]))
    elif is_a(table, "anndata", "AnnData"):
        put_anndata(given, key, table, array)
    elif is_sparse(table):
        put_matrix(given, key, table)
    elif is_a(table, "pandas", "DataFrame") or is_a(table, "pandas", "Series") or isinstance(table, Mapping):
        given.put_frame(key, as_frame(table))
    elif (values := as_array(table)).dtype.kind in "biufc":
        put_matrix(given, key, values)
    else:
        given.put_frame(key, as_frame(values))


def put_edges(given: _core.Input, key: str, nodes: Iterable[Any], edges: list[Any]) -> None:
    """Each edge is two nodes, and perhaps a weight."""
    numbers = {node: number for number, node in enumerate(nodes)}
    for row, edge in enumerate(edges, 1):
        if (
            isinstance(edge, str)
            or not hasattr(edge, "__len__")
            or len(edge) not in (2, 3)
            or len(edge) != len(edges[0])
        ):
            raise InputError(f"edge {row}: received {edge!r}, expected two nodes, or on every edge two and a weight")
    ends = [(numbers.setdefault(edge[0], len(numbers)), numbers.setdefault(edge[1], len(numbers))) for edge in edges]
    names: dict[str, Any] = {}
    for node in numbers:
        if not as_text(node) or names.setdefault(as_text(node), node) is not node:
            raise InputError(f"received the node {node!r}, expected one with a name of its own as text")
    try:
        weights = [float(edge[2]) for edge in edges if len(edge) == 3]
    except (TypeError, ValueError) as error:
        raise InputError(f"received an edge whose weight is no number, expected one on every edge: {error}") from None
    given.put_graph(key, list(names), ends, weights)


def put_graph(given: _core.Input, key: str, graph: Any, attributes: tuple[str, ...]) -> None:
    """A list holds edges. An array or a frame is read as a file of it would be, as edges or as a matrix."""
    if is_a(graph, "networkx", "Graph"):
        present = {name for *_, values in graph.edges(data=True) for name in values}
        weight = next((name for name in attributes if name in present), None)
        if weight is None and attributes not in (WEIGHTS, LENGTHS, ()):
            raise InputError(
                f"received {attributes[0]!r}, expected an attribute of the edges: {', '.join(map(str, present))}"
            )
        default = None if attributes is LENGTHS else 1
        put_edges(given, key, graph, list(graph.edges(data=weight, default=default) if weight else graph.edges()))
    elif (
        is_a(graph, "pandas", "DataFrame")
        and graph.shape[0] > 3
        and set(as_texts(graph.index)) == set(as_texts(graph.columns))
    ):
        put_matrix(given, key, graph, graph.index, graph.columns)
    elif is_file(graph) or is_sparse(graph) or is_a(graph, "pandas", "DataFrame"):
        put_table(given, key, graph)
    elif hasattr(graph, "shape") and as_array(graph).dtype.kind in "biuf" and graph.shape[1:] != (2,):
        put_matrix(given, key, graph)
    else:
        put_edges(
            given,
            key,
            (),
            as_array(graph).tolist()
            if hasattr(graph, "shape")
            else list(graph.items() if isinstance(graph, Mapping) else graph),
        )


def holds_data(value: Any) -> bool:
    return (
        isinstance(value, NamedRows)
        or len(getattr(value, "shape", ())) > 1
        or is_a(value, "pandas", "Series")
        or is_a(value, "networkx", "Graph")
    )


def split_settings(settings: Settings | None) -> tuple[dict[str, Any], dict[str, Any]]:
    """The plain settings, and by their keys under `data` those that hold data in place of a file's name."""
    if not isinstance(settings or {}, Mapping):
        raise InputError(f"settings: received {settings!r}, expected a dictionary such as {{'train.epochs': 5}}")
    items = (settings or {}).items()
    return (
        {key: value for key, value in items if not holds_data(value)},
        {key.removeprefix("data."): value for key, value in items if holds_data(value)},
    )


def as_input(source: str, data: Any, labels: Any, settings: Settings | None) -> _core.Input:
    """For a data source of this type, such as "table" or "hierarchy"."""
    given = _core.Input()
    own, in_memory = split_settings(settings)
    data = in_memory.pop("path", None) if data is None else data
    if data is not None and _core.reads_edges(source):
        attributes: tuple[str, ...]
        key, attributes = ("data.length", LENGTHS) if source == "metric" else ("data.weight", WEIGHTS)
        if is_a(data, "networkx", "Graph") and (named := own.pop(key, None)):
            attributes = () if named == "none" else (named,)
        put_graph(given, "path", data, attributes)
    elif data is not None:
        put_table(given, "path", data, own.pop("data.array", "X") if is_a(data, "anndata", "AnnData") else "X")
    if labels is None and not _core.reads_edges(source) and is_a(in_memory.get("labels"), "pandas", "Series"):
        labels = in_memory.pop("labels")
    for key, value in in_memory.items():
        put_table(given, key, value)
    if is_file(labels):
        own["data.label"] = labels
    elif labels is not None:
        labels = labels if hasattr(labels, "iloc") else as_array(labels)
        if labels.ndim != 1:
            raise InputError(f"received labels of shape {labels.shape}, expected one for each row, or a column's name")
        given.labels = as_texts(labels)
    given.settings = as_overrides(own)
    return given


def training_input(experiment: str, data: Any, labels: Any, settings: Settings | None) -> tuple[list[str], _core.Input]:
    """The overrides of an experiment, and its data."""
    own = split_settings(settings)[0]
    source = _core.data_source(experiment, as_overrides(own))
    categories = [
        name for name in categories_of(data) if name not in (own.get("data.label"), labels if is_file(labels) else None)
    ]
    if categories and source in ("table", "whole_table"):
        settings = {"data.categories": categories, **(settings or {})}
    given = as_input(source, data, labels, settings)
    overrides, given.settings = given.settings, []
    return overrides, given
