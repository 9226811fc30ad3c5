"""An estimator for each starter, by scikit-learn's conventions. scikit-learn itself is optional."""

from .densities import Flow, Mixture
from .graphs import (
    Cones,
    Distances,
    Graph,
    Heterogeneous,
    Hierarchy,
    Network,
    Taxonomy,
    UncertainHierarchy,
    UncertainNetwork,
)
from .maps import DLME, VAE, Cells, Map, Trajectory
from .predictors import Classifier, Regressor, TextClassifier

__all__ = [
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
