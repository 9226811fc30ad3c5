"""Python's arrays and cells as the numbers and text that the library takes. No optional package is imported."""

import os
import sys
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError

if TYPE_CHECKING:
    from ._core import _Frame

# Integers from here on do not fit a float64.
EXACT_BELOW = 2**53


def is_a(value: object, module: str, name: str) -> bool:
    """A value cannot be of a class whose package has not been imported."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def is_frame(value: object) -> bool:
    return is_a(value, "pandas", "DataFrame")


def is_pandas(value: object) -> bool:
    return is_frame(value) or is_a(value, "pandas", "Series")


def is_sparse(value: object) -> bool:
    return "scipy.sparse" in sys.modules and bool(sys.modules["scipy.sparse"].issparse(value))


def is_file(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def is_one_name(value: object) -> bool:
    """And not a list of names. A tuple is one node, as in NetworkX's grids."""
    return isinstance(value, str | tuple) or not isinstance(value, Iterable)


def as_array(values: Any) -> NDArray[Any]:
    if is_a(values, "torch", "Tensor"):
        values = values.detach()
        values = (values.float() if values.is_floating_point() and values.element_size() < 4 else values).numpy()
    if is_a(values, "numpy.ma", "MaskedArray"):
        return np.asarray(values.astype(float if values.dtype.kind in "biuf" else object).filled(np.nan))
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError("received lists of different lengths, expected as many values in each") from None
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
    is_float = isinstance(cell, float | np.floating)
    if cell is None or (is_float and cell != cell) or type(cell).__name__ in ("NAType", "NaTType"):
        return ""
    return str(int(cell) if is_float and float(cell).is_integer() and abs(float(cell)) < EXACT_BELOW else cell)


def from_texts(texts: list[str]) -> list[Any]:
    """Integers or booleans if all are, since a run folder does not say of what type its names were."""
    if set(texts) <= {"False", "True"}:
        return [text == "True" for text in texts]
    if all(text.removeprefix("-").isdecimal() and str(int(text)) == text for text in texts):
        return [int(text) for text in texts]
    return texts


def as_texts(cells: Any) -> list[str]:
    if is_a(cells, "pandas", "Series") and cells.dtype.kind == "M":
        return list(cells.astype(str).where(cells.notna(), ""))
    if hasattr(cells, "cat"):
        return list(np.array([*as_texts(cells.cat.categories), ""], dtype=object)[cells.cat.codes])
    return [
        cell if type(cell) is str else as_text(cell) for cell in (cells.tolist() if hasattr(cells, "tolist") else cells)
    ]


def as_cells(column: Any) -> NDArray[Any] | list[str]:
    """A Series or a vector, as numbers or as text. Very large integers are ids, and keep their digits as text."""
    kind = column.dtype.kind
    if kind == "m":
        return as_numbers(column / np.timedelta64(1, "s"))
    if column.dtype == object and all(isinstance(cell, float | np.floating) or cell is None for cell in column):
        return np.asarray(column, np.float64)
    if kind not in "iufc" or (kind in "iu" and (abs(column) >= np.int64(EXACT_BELOW)).any()):
        return as_texts(column)
    if not isinstance(column.dtype, np.dtype):
        return as_numbers(column.to_numpy(np.float64, na_value=np.nan))
    return as_numbers(column.astype(np.float64) if kind in "iu" else column)


def row_names(frame: Any) -> list[str]:
    index = frame.index
    return as_texts(index) if index.is_unique and not np.array_equal(index, np.arange(len(index))) else []


def as_frame(table: Any) -> "_Frame":
    """From a DataFrame, a Series, a dictionary of columns, or an array."""
    if is_a(table, "pandas", "Series"):
        return row_names(table), [(str(table.name or "value"), as_cells(table))]
    if is_frame(table):
        return row_names(table), [(str(name), as_cells(column)) for name, column in table.items()]
    if isinstance(table, Mapping):
        return [], [(str(name), as_cells(as_array(column))) for name, column in table.items()]
    array = as_array(table)
    if array.ndim not in (1, 2):
        raise InputError(f"received an array of shape {array.shape}, expected rows and columns")
    return [], [(f"column {j + 1}", as_cells(column)) for j, column in enumerate(np.atleast_2d(array.T))]
