"""What all estimators share, and what those on the rows of a table do."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from .._errors import InputError, Interrupted
from .._inputs import split_settings
from .._outputs import Table
from .._run import PathLike, Run, load, run
from .._settings import Settings, dotted_keys, seed_from
from .._values import as_array, is_a, is_file, is_frame, is_sparse
from ..geometry import Geometry
from ._sklearn import BaseEstimator, NotFittedError, TransformerMixin, check_array

if TYPE_CHECKING:
    from typing_extensions import Self

    from .._core import _Frame

# The setting that each parameter stands for.
KEYS = {
    "geometry": "geometry",
    "dim": "model.dim",
    "epochs": "train.epochs",
    "batch_size": "train.batch_size",
    "learning_rate": "optimizer.lr",
    "components": "model.components",
    "batch": "data.batch",
    "genes": "data.genes",
    "reverse": "data.reverse",
    "directed": "data.directed",
}


@dataclass(kw_only=True, repr=False, eq=False)
class Estimator(BaseEstimator):
    """A parameter that is None keeps the starter's value.

    geometry: a name such as "euclidean", "poincare" or "auto", a dictionary, or one of `horo.geometry`.
    dim, epochs, batch_size, learning_rate: model.dim, train.epochs, train.batch_size and optimizer.lr.
    settings: any other settings, with the keys of the YAML files.
    experiment: another starter or an experiment file to begin from.
    random_state: the seed, which is 0 if it is None.
    n_jobs, device, verbose: as for `horo.run`.
    """

    geometry: str | dict[str, Any] | Geometry | None = None
    dim: int | None = None
    epochs: int | None = None
    batch_size: int | None = None
    learning_rate: float | None = None
    settings: Settings | None = None
    experiment: PathLike | None = None
    random_state: Any = None
    n_jobs: int | None = None
    device: str = "cpu"
    verbose: bool | None = None

    _starter: ClassVar[str]
    # The model.type of the runs that it can load.
    _model: ClassVar[str]

    @property
    def run_(self) -> Run:
        """The run, with its history, its verdict and its report."""
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call 'fit' first.")
        return self._run

    @property
    def metrics_(self) -> dict[str, float]:
        return self.run_.metrics

    @property
    def baselines_(self) -> dict[str, dict[str, float]]:
        return self.run_.baselines

    @property
    def geometry_(self) -> Geometry:
        """The space of `embedding_` and `transform`, with the curvature that was learned."""
        return self.run_.geometry

    def plot(self, ax: Any = None, color: Any = None, center: Any = None, **scatter_options: Any) -> Any:
        """As `Run.plot`."""
        return self.run_.plot(ax, color, center, **scatter_options)

    def save(self, folder: PathLike, force: bool = False) -> None:
        """Writes a run folder, which `load` and the command line open."""
        self.run_.save(folder, force)

    @classmethod
    def load(cls, folder: PathLike, plugins: Sequence[PathLike] = (), **parameters: Any) -> Self:
        """A fitted estimator from a run folder. Its settings are in `run_.settings`, and not among its parameters."""
        estimator = cls(**parameters)
        loaded = load(
            folder, plugins=plugins, n_jobs=estimator.n_jobs, device=estimator.device, verbose=estimator.verbose
        )
        if (model := loaded.result["model"]) != cls._model:
            raise InputError(f"{os.fspath(folder)}: received a run of the model {model}, expected {cls._model}")
        estimator._adopt(loaded, None, None)
        return estimator

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_run")

    def _own_settings(self) -> dict[str, Any]:
        """Those that the parameters stand for."""
        parameters = self.get_params(deep=False)
        return {key: parameters[name] for name, key in KEYS.items() if parameters.get(name) is not None}

    def _fit(self, data: Any, labels: Any = None, more: Settings | None = None, *, given: tuple[Any, Any]) -> None:
        """`given` is the X and the y of `fit`, which `_adopt` learns names and classes from."""
        settings = self._own_settings()
        if isinstance(self.geometry, str):
            settings = {"geometry.type": settings.pop("geometry"), **settings}
        if self.random_state is not None:
            settings["seed"] = seed_from(self.random_state)
        taken = dotted_keys(split_settings(self.settings)[0])
        for key in {*settings, *(["geometry"] if "geometry.type" in settings else [])} & taken:
            raise InputError(f"received {key} both as a parameter and in settings, expected one of the two")
        try:
            trained = run(
                self.experiment or self._starter,
                {**settings, **(more or {}), **(self.settings or {})},
                data,
                labels,
                n_jobs=self.n_jobs,
                device=self.device,
                verbose=self.verbose,
            )
        except Interrupted as interruption:
            if interruption.run is not None:
                self._adopt(interruption.run, *given)
            raise
        self._adopt(trained, *given)

    def _adopt(self, trained: Run, X: Any, y: Any) -> None:
        self._run = trained


def columns_from(frame: _Frame, prefix: str) -> NDArray[Any]:
    return np.column_stack([cells for name, cells in frame[1] if name.startswith(prefix)]).astype(
        np.float64, copy=False
    )


class RowEstimator(Estimator):
    """One whose X has a row for each sample: an array, a DataFrame, a sparse matrix, an AnnData or a file."""

    n_features_in_: int
    feature_names_in_: NDArray[Any]
    _allows_gaps: ClassVar[bool] = True

    def fit(self, X: Any, y: Any = None) -> Self:
        """y is not trained on. It colours the pictures and gives some scores, and may be the name of a column."""
        X = self._checked(X, fits=True)
        self._fit(X, y, given=(X, y))
        return self

    def evaluate(self, X: Any, y: Any = None) -> dict[str, float]:
        """All of the model's scores on these rows."""
        return self.run_.evaluate(self._checked(X), y)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.string = True
        tags.input_tags.allow_nan = self._allows_gaps
        return tags

    def _apply(self, method: str, X: Any) -> Any:
        return self.run_._apply(getattr(self.run_._session, method), self._checked(X), None, None)

    def _checked(self, X: Any, fits: bool = False) -> Any:
        """Arrays get scikit-learn's checks. Whatever has named columns is matched by name, by the library."""
        if is_file(X) or isinstance(X, dict) or is_frame(X) or is_a(X, "anndata", "AnnData"):
            return X
        X = check_array(
            X if is_sparse(X) else as_array(X),
            dtype=None,
            accept_sparse=True,
            allow_nd=True,
            ensure_all_finite=not self._allows_gaps,
            ensure_min_samples=2 if fits else 1,
        )
        if not fits and X.ndim == 2 and X.shape[1] != getattr(self, "n_features_in_", X.shape[1]):
            raise InputError(
                f"X has {X.shape[1]} features, but {type(self).__name__} is expecting {self.n_features_in_} features as input"
            )
        if not fits and X.ndim == 2 and X.dtype.kind in "OU" and hasattr(self, "feature_names_in_"):
            return dict(zip(self.feature_names_in_, X.T, strict=True))
        return X

    def _adopt(self, trained: Run, X: Any, y: Any) -> None:
        super()._adopt(trained, X, y)
        for stale in ("n_features_in_", "feature_names_in_"):
            if hasattr(self, stale):
                delattr(self, stale)
        if hasattr(X, "columns"):
            targets = {value for key, value in trained.settings.items() if key.startswith("data.label")}
            names = [name for name in X.columns if str(name) not in targets]
            self.n_features_in_ = len(names)
            if all(isinstance(name, str) for name in names):
                self.feature_names_in_ = np.array(names, dtype=object)
        elif hasattr(X, "shape") and not trained.settings.get("data.array", "").startswith(("obsm", "raw")):
            self.n_features_in_ = int(np.prod(X.shape[1:]))


class RowTransformer(TransformerMixin, RowEstimator):
    """One that gives each row a point."""

    @property
    def embedding_(self) -> Table:
        """The points of the rows that were trained on."""
        return self.run_.embedding

    def transform(self, X: Any) -> NDArray[Any]:
        """The point of each row, in `geometry_`."""
        return np.asarray(self._apply("transform", X)[2])

    def fit_transform(self, X: Any, y: Any = None) -> NDArray[Any]:
        return self.fit(X, y).run_._points()[2]

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        run = self.run_
        return np.array(self._coordinates or run._points()[1], dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

    def _adopt(self, trained: Run, X: Any, y: Any) -> None:
        super()._adopt(trained, X, y)
        # A predictor's pickle has no embedding to take these from.
        self._coordinates = trained._points()[1] if X is not None else []
