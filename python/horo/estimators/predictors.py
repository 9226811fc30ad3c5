"""Estimators that predict a label or a number."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._errors import InputError
from .._run import Run
from .._values import as_array, as_frame, as_text, as_texts, from_texts, is_a, is_file, is_frame, is_pandas, is_sparse
from ._sklearn import ClassifierMixin, RegressorMixin, check_array, check_classification_targets, column_or_1d
from .base import RowTransformer, columns_from

if TYPE_CHECKING:
    from typing_extensions import Self


class Predictor(RowTransformer):
    def fit(self, X: Any, y: Any = None) -> Self:
        """y has a value for each row, or several columns of them, or is the name of a column of X."""
        if y is None and not {"data.label", "data.labels"} & set(self.settings or ()):
            raise InputError(f"{type(self).__name__} requires y to be passed, but the target y is None")
        X, y = self._separated(self._checked(X, fits=True), y)
        if np.ndim(y) == 2:
            table, names = with_targets(X, y)
            self._fit(table, None, self._settings_of_labels(y) | {"data.label": names}, given=(X, y))
        else:
            values = X[y] if is_frame(X) and isinstance(y, str | int) else y
            self._fit(X, self._labels(y), self._settings_of_labels(values), given=(X, values))
        return self

    def evaluate(self, X: Any, y: Any = None) -> dict[str, float]:
        X, y = self._separated(self._checked(X), y)
        return self.run_.evaluate(*((with_targets(X, y)[0], None) if np.ndim(y) == 2 else (X, self._labels(y))))

    def fit_transform(self, X: Any, y: Any = None) -> NDArray[Any]:
        # The run's embedding is from before the refit on all rows.
        return self.fit(X, y).transform(X)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def _separated(self, X: Any, y: Any) -> tuple[Any, Any]:
        """y becomes None, the name of a column, a vector, or a table of several columns."""
        if y is None or isinstance(y, str | int):
            if y is not None and is_frame(X) and y not in X.columns:
                raise InputError(f"y: received {y!r}, expected a column of X: {', '.join(as_texts(X.columns[:20]))}")
            return X, y
        if is_frame(X) and isinstance(y, list) and len(y) < len(X) and set(as_texts(y)) <= set(as_texts(X.columns)):
            X, y = X.drop(columns=y), X[y]
        if is_frame(y) and y.shape[1] == 1:
            return X, y.iloc[:, 0]
        return X, y if is_pandas(y) else self._checked_targets(as_array(y))

    def _labels(self, y: Any) -> Any:
        return y

    def _settings_of_labels(self, y: Any) -> dict[str, Any]:
        return {}

    def _checked_targets(self, y: NDArray[Any]) -> NDArray[Any]:
        if y.dtype.kind in "fc":
            check_array(y, ensure_2d=False, input_name="y")
        return y[:, 0] if y.shape[1:] == (1,) else y

    def _adopt(self, trained: Run, X: Any, y: Any) -> None:
        if (model := trained.result["model"]) != self._model and model in ("classifier", "regressor"):
            raise InputError(
                f"{type(self).__name__}: received an experiment of the model {model}, expected {self._model}"
            )
        super()._adopt(trained, X, y)
        trained._pickles_rows = False


def with_targets(X: Any, y: Any) -> tuple[Any, list[str]]:
    """Several targets must be columns of the table."""
    if is_sparse(X) or is_file(X) or is_a(X, "anndata", "AnnData"):
        raise InputError(
            f"received several columns of targets beside a {type(X).__name__}, expected an array or a DataFrame"
        )
    table = dict(as_frame(X)[1])
    names = as_texts(y.columns) if hasattr(y, "columns") else [f"y{j}" for j in range(y.shape[1])]
    if shared := table.keys() & set(names):
        raise InputError(f"received the column {shared.pop()!r} in both X and y, expected it in one")
    targets = dict(zip(names, (cells for _, cells in as_frame(y)[1]), strict=True))
    if any(len(cells) != len(next(iter(table.values()))) for cells in targets.values()):
        raise InputError(f"y: received {len(y)} rows, expected as many as X has")
    return X.assign(**targets) if is_frame(X) else table | targets, names


def spelling_of(label: Any) -> str:
    """Quotes keep a class such as NA or 1.0 from being read as a gap, or as 1."""
    text = as_text(label)
    return text if not text or _core.keeps_label(text) else f"'{text}'"


def place_among_classes(name: str) -> tuple[float, str]:
    """The library's order: numbers by their value, and then words."""
    try:
        return float(name), name
    except ValueError:
        return np.inf, name


def classes_spelled(names: list[str], labels: Any) -> NDArray[Any]:
    """The labels that the library has these names for. Without labels, what the names look like."""
    own = {} if np.ndim(labels) != 1 else {spelling_of(label): label for label in set(np.asarray(labels))}
    if not own.keys() >= set(names):
        unquoted = [name[1:-1] if spelling_of(name[1:-1]) == name else name for name in names]
        own = dict(zip(names, from_texts(names) if unquoted == names else unquoted, strict=True))
    classes = np.array([own[name] for name in names])
    return classes.astype(object) if classes.dtype.kind == "U" and np.asarray(labels).dtype == object else classes


@dataclass(kw_only=True, repr=False, eq=False)
class Classifier(ClassifierMixin, Predictor):
    """Predicts classes from a table, whose gaps, words and dates may stay as they are.

    >>> X = np.random.default_rng(0).normal(size=(300, 4))
    >>> model = Classifier(geometry="poincare").fit(X, np.where(X[:, 0] > 0, "right", "left"))
    >>> model.predict([[2, 0, 0, 0], [-2, 0, 0, 0]]).tolist()
    ['right', 'left']
    """

    class_weight: str | Mapping[Any, float] | None = None

    _starter = "classifier"
    _model = "classifier"

    def predict(self, X: Any) -> NDArray[Any]:
        """The class of each row, or 0 and 1 for each of several labels."""
        frame = self._apply("predict", X)
        if self._has_several_labels:
            return (self._probabilities(frame) > 0.5).astype(int)
        place = {name: i for i, name in enumerate(self._names)}
        return np.asarray(self.classes_[[place[name] for name in dict(frame[1])["prediction"]]])

    def predict_proba(self, X: Any) -> NDArray[Any]:
        """The probability of each of `classes_`."""
        probabilities = self._probabilities(self._apply("predict", X))
        return probabilities if self._has_several_labels else probabilities / probabilities.sum(1, keepdims=True)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = False
        tags.classifier_tags.multi_label = True
        return tags

    def _labels(self, y: Any) -> Any:
        if y is None or isinstance(y, str | int):
            return y
        texts = as_texts(y)
        spellings = {text: spelling_of(text) for text in set(texts)}
        return np.array([spellings[text] for text in texts], dtype=object)

    def _settings_of_labels(self, y: Any) -> dict[str, Any]:
        if np.ndim(y) == 2:
            if self.class_weight is not None or any(
                len(set(as_texts(cells)) - {""}) > 2 for _, cells in as_frame(y)[1]
            ):
                raise InputError(
                    "y: received several columns, expected each to hold 0 and 1, and no class_weight; horo.run takes the levels of a hierarchy"
                )
            return {}
        if not isinstance(self.class_weight, Mapping):
            return {} if self.class_weight is None else {"model.class_weights": self.class_weight}
        names = sorted(set(() if y is None or is_file(y) else self._labels(y)) - {""}, key=place_among_classes)
        weights = {spelling_of(label): weight for label, weight in self.class_weight.items()}
        if unknown := weights.keys() - set(names):
            raise InputError(
                f"class_weight: received {unknown.pop()!r}, expected classes of y: {', '.join(names[:10])}"
            )
        return {"model.class_weights": [weights.get(name, 1) for name in names]}

    def _probabilities(self, frame: Any) -> NDArray[Any]:
        columns = dict(frame[1])
        return np.column_stack([columns[f"p_{name}"] for name in self._names]).astype(np.float64)

    def _checked_targets(self, y: NDArray[Any]) -> NDArray[Any]:
        y = super()._checked_targets(np.asarray(column_or_1d(y, warn=True)) if y.shape[1:] == (1,) else y)
        if y.dtype.kind == "f":
            check_classification_targets(y)
        return y

    def _adopt(self, trained: Run, X: Any, y: Any) -> None:
        """`_names` is how the library spells each of `classes_`."""
        super()._adopt(trained, X, y)
        names, self._has_several_labels = trained._session.classes()
        if self._has_several_labels:
            self._names = names
            self.classes_ = np.arange(len(names)) if isinstance(y, np.ndarray) else np.array(names, dtype=object)
        else:
            classes = classes_spelled(names, y)
            order = np.argsort(classes)
            self.classes_, self._names = classes[order], [names[i] for i in order]


class TextClassifier(Classifier):
    """Predicts classes from a list of texts, or from a frame with one column of text or two.

    >>> texts = ["the cat purrs", "a kitten purrs", "the dog barks", "a puppy barks"] * 20
    >>> model = TextClassifier().fit([f"{text} {i}" for i, text in enumerate(texts)], ["cat", "cat", "dog", "dog"] * 20)
    >>> model.predict(["it barks"]).tolist()
    ['dog']
    """

    _starter = "text_classifier"
    _model = "text_classifier"

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = tags.input_tags.sparse = False
        return tags

    def _checked(self, X: Any, fits: bool = False) -> Any:
        if is_file(X) and not fits and isinstance(X, str):
            raise InputError("received one text, expected a list of texts; give a file as a pathlib.Path")
        if is_file(X) or isinstance(X, dict) or is_frame(X):
            return X
        texts = np.asarray(X, dtype=object)
        return {"text": texts} if texts.ndim == 1 else {f"text{j + 1}": column for j, column in enumerate(texts.T)}


class Regressor(RegressorMixin, Predictor):
    """Predicts one number or several from a table.

    >>> X = np.random.default_rng(0).normal(size=(500, 3))
    >>> model = Regressor().fit(X, X[:, 0] * X[:, 1])
    >>> model.metrics_["test_r2"] > 0.9
    True
    """

    _starter = "regressor"
    _model = "regressor"

    def predict(self, X: Any) -> NDArray[Any]:
        predictions = columns_from(self._apply("predict", X), "prediction")
        return predictions[:, 0] if predictions.shape[1] == 1 else predictions
