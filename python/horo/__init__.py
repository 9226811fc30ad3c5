"""Deep learning in which geometry is a setting.

>>> import horo
>>> tree = horo.Hierarchy(dim=2).fit([("dog", "mammal"), ("cat", "mammal"), ("mammal", "animal"), ("owl", "animal")])
>>> tree.embedding_.shape
(5, 2)
"""

import importlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _core, geometry
from ._comparison import Comparison, compare
from ._errors import Error, HoroWarning, InputError, Interrupted, NumericalError
from ._run import Run, load, run

if TYPE_CHECKING:
    from .estimators import (
        Cells,
        Classifier,
        Cones,
        DLME,
        Distances,
        Flow,
        Graph,
        Heterogeneous,
        Hierarchy,
        Map,
        Mixture,
        Network,
        Regressor,
        Taxonomy,
        TextClassifier,
        Trajectory,
        UncertainHierarchy,
        UncertainNetwork,
        VAE,
    )

__version__ = _core.version

#: What the build of the library that was loaded uses: "AVX-512", "AVX2" or "baseline".
vector_instructions = _core.vector_instructions

__all__ = [
    "Comparison",
    "Error",
    "HoroWarning",
    "InputError",
    "Interrupted",
    "NumericalError",
    "Run",
    "cmake_prefix",
    "compare",
    "data_path",
    "geometry",
    "load",
    "run",
    "vector_instructions",
    "Cells",
    "Classifier",
    "Cones",
    "DLME",
    "Distances",
    "Flow",
    "Graph",
    "Heterogeneous",
    "Hierarchy",
    "Map",
    "Mixture",
    "Network",
    "Regressor",
    "Taxonomy",
    "TextClassifier",
    "Trajectory",
    "UncertainHierarchy",
    "UncertainNetwork",
    "VAE",
]


def cmake_prefix() -> Path:
    """The folder to give as CMAKE_PREFIX_PATH, to build a plugin for this package."""
    return Path(_core.__file__).parent


def data_path(name: str) -> Path:
    """A data file that ships with Horo, such as "mammals.tsv". The README.md beside it has their sources."""
    return cmake_prefix() / "share" / "horo" / "data" / name


# The estimators import scikit-learn, which takes a second, so they wait until one is asked for.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name == "estimators":
            return importlib.import_module(".estimators", __name__)
        if name in __all__:
            return getattr(importlib.import_module(".estimators", __name__), name)
        raise AttributeError(f"module 'horo' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
