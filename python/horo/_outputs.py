"""The library's tables as DataFrames, or without pandas as dictionaries of arrays."""

import html
import importlib.util
import os
import shutil
import tempfile
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

if TYPE_CHECKING:
    from ._core import _Frame, _Points

# A pandas.DataFrame, if pandas is installed.
Table: TypeAlias = Any


def has_pandas() -> bool:
    return importlib.util.find_spec("pandas") is not None


def make_table(columns: dict[str, Any], index: Sequence[Any] | None = None) -> Table:
    if not has_pandas():
        named = columns if index is None else {"name": index, **columns}
        return {name: np.asarray(cells) for name, cells in named.items()}
    import pandas

    if isinstance(index, list):
        index = pandas.Index(index, name="name", tupleize_cols=False)
    return pandas.DataFrame(columns, index)


def frame_table(frame: "_Frame", index: Any = None) -> Table:
    names, columns = frame
    return make_table(dict(columns), (names or None) if index is None else index)


def points_table(points: "_Points", index: Any = None) -> Table:
    names, columns, values = points
    return make_table(dict(zip(columns, values.T, strict=True)), names if index is None else index)


def framed(page: Path) -> str:
    """A page inside a notebook's, from which its styles and scripts are kept apart."""
    return (
        f'<iframe sandbox="allow-scripts" style="width:100%;height:720px;border:0" '
        f'srcdoc="{html.escape(page.read_text(encoding="utf-8"))}"></iframe>'
    )


class TemporaryFolder:
    """A folder that is removed with this object, and pickled with its files. A forked process leaves it to its parent."""

    def __init__(self, name: str, files: dict[str, bytes] | None = None) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="horo-")) / name
        weakref.finalize(self, self._remove, self.path.parent, os.getpid())
        for file, contents in (files or {}).items():
            (self.path / file).parent.mkdir(parents=True, exist_ok=True)
            (self.path / file).write_bytes(contents)

    def __fspath__(self) -> str:
        return str(self.path)

    def __reduce__(self) -> tuple[object, ...]:
        files = {str(file.relative_to(self.path)): file.read_bytes() for file in self.path.rglob("*") if file.is_file()}
        return TemporaryFolder, (self.path.name, files)

    @staticmethod
    def _remove(folder: Path, owner: int) -> None:
        if os.getpid() == owner:
            shutil.rmtree(folder, ignore_errors=True)
