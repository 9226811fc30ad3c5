"""What the estimators take from scikit-learn."""

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, DensityMixin, RegressorMixin, TransformerMixin
    from sklearn.exceptions import NotFittedError
    from sklearn.utils import Tags  # noqa: F401 (it came with 1.6)
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_array, column_or_1d
except ImportError:
    from ._without_sklearn import (
        BaseEstimator,
        ClassifierMixin,
        DensityMixin,
        NotFittedError,
        RegressorMixin,
        TransformerMixin,
        check_array,
        check_classification_targets,
        column_or_1d,
    )

__all__ = [
    "BaseEstimator",
    "ClassifierMixin",
    "DensityMixin",
    "NotFittedError",
    "RegressorMixin",
    "TransformerMixin",
    "check_array",
    "check_classification_targets",
    "column_or_1d",
]
