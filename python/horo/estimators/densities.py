"""Estimators of the density of points, such as those of another estimator's embedding."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._outputs import Table
from .._settings import seed_from
from ._sklearn import DensityMixin
from .base import RowEstimator, columns_from


class Density(DensityMixin, RowEstimator):
    _allows_gaps = False

    def score_samples(self, X: Any) -> NDArray[Any]:
        """The log-density at each point."""
        return columns_from(self._apply("predict", X), "log_density")[:, 0]

    def score(self, X: Any, y: Any = None) -> float:
        """The mean log-density."""
        return float(self.score_samples(X).mean())

    def sample(self, n_samples: int = 1, random_state: Any = 0) -> NDArray[Any]:
        draws = self.run_.sample(n_samples, seed_from(random_state))
        return np.column_stack([draws[column] for column in draws])


@dataclass(kw_only=True, repr=False, eq=False)
class Mixture(Density):
    """A mixture of Möbius distributions, or in flat space of normal ones. `components` may be "auto".

    >>> from horo.geometry import moebius
    >>> points = np.vstack([moebius.rvs(center, 50, size=200, random_state=0) for center in ([0.5, 0], [-0.5, 0])])
    >>> np.bincount(Mixture(components=2).fit_predict(points)).tolist()
    [200, 200]
    """

    components: int | str | None = None

    _starter = "mixture"
    _model = "mixture"

    @property
    def components_(self) -> Table:
        """The weight, the concentration and the centre of each."""
        return self.run_.tables["components"]

    def predict_proba(self, X: Any) -> NDArray[Any]:
        return columns_from(self._apply("predict", X), "p_")

    def predict(self, X: Any) -> NDArray[Any]:
        """Each point's likeliest component, counted from 0."""
        return np.asarray(self.predict_proba(X).argmax(1))

    def fit_predict(self, X: Any, y: Any = None) -> NDArray[Any]:
        return self.fit(X, y).predict(X)


class Flow(Density):
    """A normalising flow."""

    _starter = "flow"
    _model = "flow"
