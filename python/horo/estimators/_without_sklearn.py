"""The little that stands in for scikit-learn, if that is missing or older than 1.6."""

import dataclasses
from typing import Any


class BaseEstimator:
    def get_params(self: Any, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    def set_params(self, **params: Any) -> Any:
        for name, value in params.items():
            if name not in self.get_params():
                raise ValueError(f"received the parameter {name!r}, expected one of: {', '.join(self.get_params())}")
            setattr(self, name, value)
        return self

    def __sklearn_tags__(self) -> Any:
        raise ImportError("Horo's estimators need scikit-learn 1.6 or later to work with it")


class ClassifierMixin:
    _estimator_type = "classifier"


class RegressorMixin:
    _estimator_type = "regressor"


class DensityMixin:
    pass


class TransformerMixin:
    pass


class NotFittedError(ValueError, AttributeError):
    pass


def check_array(array: Any, **options: Any) -> Any:
    return array


def column_or_1d(y: Any, warn: bool) -> Any:
    return y.reshape(len(y))


def check_classification_targets(y: Any) -> None:
    pass
