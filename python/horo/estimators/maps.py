"""Estimators that give the rows of a table points, without labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._outputs import Table
from .._settings import seed_from
from .base import RowTransformer


class RowMap(RowTransformer):
    def pseudotime(self, root: Any) -> NDArray[Any]:
        """The distance of each row from a row of this name, or from the mean of the rows with this label."""
        return np.asarray(self.run_.query("pseudotime", root)["pseudotime"])


class Map(RowMap):
    """Maps rows to the disk, keeping their neighbours and their layout.

    >>> Map().fit_transform(np.random.default_rng(0).normal(size=(200, 10))).shape
    (200, 2)
    """

    _starter = "map"
    _model = "map"


class Trajectory(Map):
    """Poincaré maps (Klimovskaia et al. 2020), which keep branching trajectories."""

    _starter = "trajectory"


class DLME(RowMap):
    """Reduces rows by deep local-flatness manifold embedding (Zang et al. 2022)."""

    _starter = "dlme"
    _model = "dlme"


class Autoencoder(RowMap):
    def score(self, X: Any, y: Any = None) -> float:
        """The mean ELBO of the rows."""
        return self.evaluate(X)["test_elbo"]


class VAE(Autoencoder):
    """A variational autoencoder. `transform` gives the centres of the posteriors."""

    _starter = "vae"
    _model = "vae"

    def sample(self, n_samples: int = 1, random_state: Any = 0) -> Table:
        """New rows, in the columns of the training data."""
        return self.run_.sample(n_samples, seed_from(random_state))


@dataclass(kw_only=True, repr=False, eq=False)
class Cells(Autoencoder):
    """Maps single cells from raw counts, without their batches. y may name a column of an AnnData's obs.

    batch: the columns of obs whose effects are removed.
    layer: the AnnData's layer that has the counts, in place of X.
    genes: how many of the most variable genes are modelled.
    """

    batch: str | Sequence[str] | None = None
    layer: str | None = None
    genes: int | None = None

    _starter = "cells"
    _model = "cells"
    _allows_gaps = False

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        return tags

    def _own_settings(self) -> dict[str, Any]:
        return super()._own_settings() | ({"data.array": f"layers/{self.layer}"} if self.layer else {})
