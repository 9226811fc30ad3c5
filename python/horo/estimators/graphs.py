"""Estimators that give the nodes of a graph points."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from .._edges import is_networkx
from .._errors import InputError
from .._inputs import NamedRows
from .._outputs import Table
from .._run import Run
from .._values import as_array, as_text, as_texts, from_texts, is_a, is_file, is_one_name, is_pandas, is_sparse
from .base import Estimator

if TYPE_CHECKING:
    from typing_extensions import Self


def of_nodes(values: Any, graph: Any, what: str) -> Any:
    """Something about each node, as the library takes it. Text names an attribute, if the graph is NetworkX's."""
    if isinstance(values, str) and is_networkx(graph):
        attribute, values = values, {node: own[values] for node, own in graph.nodes(data=True) if values in own}
        if not values:
            raise InputError(f"{what}: received {attribute!r}, expected an attribute of the graph's nodes")
    if values is None or is_file(values) or is_a(values, "anndata", "AnnData"):
        return values
    if isinstance(values, Mapping):
        return NamedRows(as_texts(values), as_array(list(values.values())))
    if is_pandas(values):
        return NamedRows(as_texts(values.index), values)
    values = values if is_sparse(values) else as_array(values)
    return NamedRows(as_texts(graph if is_networkx(graph) else range(values.shape[0])), values)


class NodeEstimator(Estimator):
    """Its edges are pairs, triples with a weight, a DataFrame, a NetworkX graph, a matrix or a file."""

    def fit(self, edges: Any, y: Any = None) -> Self:
        """y has a label for each node, by its name. It is not trained on, but colours the pictures."""
        self._fit_graph(edges, labels=y)
        return self

    def fit_transform(self, edges: Any, y: Any = None, **about_nodes: Any) -> Table:
        return self.fit(edges, y, **about_nodes).embedding_

    @property
    def embedding_(self) -> Table:
        """The point of each node, in `geometry_`."""
        return self.run_.embedding

    def transform(self, edges: Any) -> Table:
        """Places the new nodes of these edges, and gives their points. The others do not move."""
        return self.run_.transform(edges)

    def nearest(self, node: Any, k: int = 10, node_type: Any = None) -> Table:
        """The k nearest other nodes, and their distances."""
        return self.run_.query("nearest", node, k=k, node_type=node_type)

    def distance(self, a: Any, b: Any) -> Any:
        """Between two nodes, or pair by pair between two lists."""
        distances = as_array(self.run_.query("distance", a, b)["distance"])
        return float(distances[0]) if is_one_name(a) and is_one_name(b) else distances

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        return tags

    def _fit_graph(self, edges: Any, more: Mapping[str, Any] | None = None, **about_nodes: Any) -> None:
        about = self._about(edges, about_nodes)
        self._fit(edges, None, {**(more or {}), **about}, given=(edges, about.get("data.labels")))

    @staticmethod
    def _about(edges: Any, about_nodes: Mapping[str, Any]) -> dict[str, Any]:
        return {
            f"data.{key}": of_nodes(values, edges, key) for key, values in about_nodes.items() if values is not None
        }


class LinkEstimator(NodeEstimator):
    def missing(self, node: Any = None, k: int = 10) -> Table:
        """The likeliest links that are not among the edges: of a node, of each in a list, or of the whole graph."""
        return self.run_.query("missing", *([] if node is None else [node]), k=k)

    def doubtful(self, node: Any = None, k: int = 10) -> Table:
        """The edges that look most wrong."""
        return self.run_.query("doubtful", *([] if node is None else [node]), k=k)

    def linked(self, a: Any, b: Any) -> Table:
        """Whether a pair is linked, or each pair of two lists, with its score."""
        return self.run_.query("linked", a, b)


@dataclass(kw_only=True, repr=False, eq=False)
class Hierarchy(LinkEstimator):
    """Embeds a taxonomy of (child, parent) edges. With `reverse=True` they go from parent to child.

    >>> tree = Hierarchy(dim=5).fit([(node, (node - 1) // 3) for node in range(1, 121)])
    >>> tree.kind_of(40, 1)["status"].tolist()
    ['implied']
    >>> tree.transform([("new", 4)]).shape
    (1, 5)
    """

    reverse: bool | None = None

    _starter = "hierarchy"
    _model = "graph_embedding"

    def ancestors(self, node: Any) -> Table:
        """The nodes that the points alone put above this one, deepest first."""
        return self.run_.query("ancestors", node)

    def descendants(self, node: Any, k: int = 10) -> Table:
        return self.run_.query("descendants", node, k=k)

    def parents(self, node: Any, k: int = 5) -> Table:
        """Its listed parents, and the k likeliest others."""
        return self.run_.query("parents", node, k=k)

    def kind_of(self, specific: Any, general: Any) -> Table:
        """Whether one node lies under the other, or each pair of two lists, with its score."""
        return self.run_.query("kind-of", specific, general)


class UncertainHierarchy(Hierarchy):
    """Each node learns a Möbius distribution. `run_.tables["uncertainty"]` has their widths."""

    _starter = "uncertain_hierarchy"


class Cones(Hierarchy):
    """Learns whether one node is a kind of another, by entailment cones (Ganea et al. 2018)."""

    _starter = "cones"
    _model = "cones"


class Taxonomy(Hierarchy):
    """Proposes parents for new things, from their features."""

    _starter = "taxonomy"
    _model = "taxonomy"

    def fit(self, edges: Any, y: None = None, *, features: Any = None) -> Self:
        """`features` has a row for each node, by its name, or names an attribute of a NetworkX graph's nodes."""
        if y is not None:
            raise InputError("Taxonomy.fit: received y, expected features=")
        self._fit_graph(edges, features=features)
        return self

    def predict(self, features: Any) -> Table:
        """The five likeliest parents of each row, with their probabilities."""
        return self.run_.predict(self._rows(features))

    def transform(self, features: Any) -> Table:
        """The point of each row."""
        return self.run_.transform(self._rows(features))

    @staticmethod
    def _rows(features: Any) -> Any:
        return features if is_pandas(features) else of_nodes(features, None, "features")


@dataclass(kw_only=True, repr=False, eq=False)
class Network(LinkEstimator):
    """Embeds a graph, and predicts its links."""

    directed: bool | None = None

    _starter = "network"
    _model = "graph_embedding"


class UncertainNetwork(Network):
    """Each node learns a Möbius distribution. `run_.tables["uncertainty"]` has their widths."""

    _starter = "uncertain_network"


class Heterogeneous(LinkEstimator):
    """Embeds a network of typed nodes by random walks."""

    _starter = "heterogeneous"
    _model = "walk_embedding"

    def fit(self, edges: Any, y: Any = None, *, node_types: Any = None) -> Self:
        """`node_types` has each node's type by its name, or names an attribute. Without it, ids start with their type."""
        self._fit_graph(edges, labels=y, node_types=node_types)
        return self


class Distances(NodeEstimator):
    """Embeds a matrix of distances, or edges with lengths. `distance` answers in their unit.

    >>> roads = Distances(dim=3).fit([("a", "b", 3.0), ("b", "c", 4.0), ("b", "d", 2.0), ("d", "e", 1.0)])
    >>> round(roads.distance("a", "e"))
    6
    """

    _starter = "distances"
    _model = "distances"

    def fit(self, edges: Any, y: None = None) -> Self:
        if y is not None:
            raise InputError("Distances.fit: received y, expected none; plot(color=) takes labels")
        self._fit_graph(edges)
        return self

    @property
    def distance_scale_(self) -> float:
        """A distance in `geometry_`, times this, is one in the unit of the input."""
        return float(self.run_.result["geometry"].get("distance_scale", 1))


class Graph(NodeEstimator):
    """Graph convolution, which predicts links or, given y, the labels of nodes."""

    _starter = "graph"
    _model = "graph"

    def fit(self, edges: Any, y: Any = None, *, features: Any = None) -> Self:
        """y and `features` are by the nodes' names, or name attributes. An array follows the order of the nodes."""
        self._fit_graph(edges, None if y is None else {"model.task": "nodes"}, labels=y, features=features)
        return self

    @property
    def predictions_(self) -> Table:
        """The class and the probabilities of each node, labelled or not."""
        if "predictions" not in (tables := self.run_.tables):
            raise InputError("predictions_: received a model of links, expected one that was fitted with y")
        return self._with_classes(tables["predictions"])

    def transform(self, edges: Any, features: Any = None) -> Table:
        """The points of another graph's nodes."""
        return self.run_.transform(edges, self._about(edges, {"features": features}))

    def predict(self, edges: Any, features: Any = None) -> Table:
        """`predictions_` for another graph."""
        return self._with_classes(self.run_.predict(edges, self._about(edges, {"features": features})))

    def _adopt(self, trained: Run, X: Any, y: Any) -> None:
        super()._adopt(trained, X, y)
        self._classes = (
            {as_text(label): label for label in y.values.tolist()}
            if isinstance(y, NamedRows) and y.values.ndim == 1
            else {}
        )

    def _with_classes(self, table: Table) -> Table:
        """The predictions become the user's own labels. The headings keep a name such as 01, which a file's cells do not."""
        headings = [heading for heading in table if heading.startswith("p_")]
        if headings:
            names = [heading.removeprefix("p_") for heading in headings]
            classes = [self._classes.get(name, guess) for name, guess in zip(names, from_texts(names), strict=True)]
            table["prediction"] = as_array(classes)[as_array([table[heading] for heading in headings]).argmax(0)]
        return table
