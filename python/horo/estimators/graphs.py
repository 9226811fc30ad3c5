"""Estimators that give the nodes of a graph points."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from .._errors import InputError
from .._inputs import NamedRows, as_array, as_text, as_texts, is_a, is_file, is_sparse
from .._outputs import Table, frame_table, points_table
from .._run import Run
from .base import Estimator

if TYPE_CHECKING:
    from typing_extensions import Self

    from .._core import _Frame

# The columns of answers that hold nodes.
NODE_COLUMNS = (
    "name",
    "of",
    "from",
    "to",
    "child",
    "parent",
    "instead",
    "parent1",
    "parent2",
    "parent3",
    "parent4",
    "parent5",
)


def nodes_by_name(graph: Any) -> dict[str, Any]:
    """The nodes that are no text, by the names that the library has for them."""
    nodes: Iterable[Any] = ()
    if is_a(graph, "networkx", "Graph"):
        nodes = graph
    elif is_a(graph, "pandas", "DataFrame"):
        ends = [graph.index] if graph.index.equals(graph.columns) else [column for _, column in graph.items()]
        nodes = (node for column in ends if column.dtype.kind in "iu" for node in column.unique().tolist())
    elif hasattr(graph, "shape"):
        is_matrix = is_sparse(graph) or graph.shape[0] == graph.shape[-1] > 2
        nodes = (
            range(graph.shape[0])
            if is_matrix
            else np.unique(as_array(graph).astype(int)).tolist()
            if as_array(graph).dtype.kind in "iuf"
            else ()
        )
    elif graph is not None and not is_file(graph):
        nodes = (node for edge in (graph.items() if isinstance(graph, Mapping) else graph) for node in edge[:2])
    return {as_text(node): node for node in nodes if not isinstance(node, str)}


def of_nodes(values: Any, graph: Any, what: str) -> Any:
    """Something about each node, as the library takes it. Text names an attribute, if the graph is NetworkX's."""
    if isinstance(values, str) and is_a(graph, "networkx", "Graph"):
        attribute, values = values, {node: own[values] for node, own in graph.nodes(data=True) if values in own}
        if not values:
            raise InputError(f"{what}: received {attribute!r}, expected an attribute of the graph's nodes")
    if values is None or is_file(values) or is_a(values, "anndata", "AnnData"):
        return values
    if isinstance(values, Mapping):
        return NamedRows(as_texts(values), as_array(list(values.values())))
    if hasattr(values, "index") and hasattr(values, "iloc"):
        return NamedRows(as_texts(values.index), values)
    values = values if is_sparse(values) else as_array(values)
    return NamedRows(as_texts(graph if is_a(graph, "networkx", "Graph") else range(values.shape[0])), values)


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
        return self._points(self.run_._monitor.call(self.run_._session.embedding))

    def transform(self, edges: Any) -> Table:
        """Places the new nodes of these edges, and gives their points. The others do not move."""
        edges = list(edges) if isinstance(edges, Iterator) else edges
        return self._points(self.run_._apply(self.run_._session.transform, edges, None, None), nodes_by_name(edges))

    def nearest(self, node: Any, k: int = 10, node_type: str = "") -> Table:
        """The k nearest other nodes, and their distances."""
        return self._answer(self.run_._ask("nearest", [node], k, node_type))

    def distance(self, a: Any, b: Any) -> Any:
        """Between two nodes, or pair by pair between two lists."""
        distances = dict(self.run_._ask("distance", [a, b])[1])["distance"]
        is_one = all(isinstance(node, str | tuple) or not isinstance(node, Iterable) for node in (a, b))
        return float(distances[0]) if is_one else distances

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        return tags

    def _fit_graph(self, edges: Any, more: Mapping[str, Any] | None = None, **about_nodes: Any) -> None:
        edges = list(edges) if isinstance(edges, Iterator) else edges
        self._fit(edges, None, {**(more or {}), **self._about(edges, about_nodes)}, given=(edges, None))

    @staticmethod
    def _about(edges: Any, about_nodes: Mapping[str, Any]) -> dict[str, Any]:
        return {
            f"data.{key}": of_nodes(values, edges, key) for key, values in about_nodes.items() if values is not None
        }

    def _adopt(self, trained: Run, X: Any, y: Any) -> None:
        super()._adopt(trained, X, y)
        self._nodes = nodes_by_name(X)

    def _points(self, points: Any, new_nodes: Mapping[str, Any] | None = None) -> Table:
        nodes = self._nodes | dict(new_nodes or {})
        return points_table(points, [nodes.get(name, name) for name in points[0]])

    def _answer(self, frame: _Frame) -> Table:
        def own(names: Any) -> Any:
            return [self._nodes.get(name, name) for name in names]

        columns = [(name, own(cells) if name in NODE_COLUMNS else cells) for name, cells in frame[1]]
        return frame_table(([], columns), own(frame[0]) or None)


class LinkEstimator(NodeEstimator):
    def missing(self, node: Any = None, k: int = 10) -> Table:
        """The likeliest links that are not among the edges: of a node, of each in a list, or of the whole graph."""
        return self._answer(self.run_._ask("missing", [] if node is None else [node], k))

    def doubtful(self, node: Any = None, k: int = 10) -> Table:
        """The edges that look most wrong."""
        return self._answer(self.run_._ask("doubtful", [] if node is None else [node], k))

    def linked(self, a: Any, b: Any) -> Table:
        """Whether a pair is linked, or each pair of two lists, with its score."""
        return self._answer(self.run_._ask("linked", [a, b]))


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
        return self._answer(self.run_._ask("ancestors", [node]))

    def descendants(self, node: Any, k: int = 10) -> Table:
        return self._answer(self.run_._ask("descendants", [node], k))

    def parents(self, node: Any, k: int = 5) -> Table:
        """Its listed parents, and the k likeliest others."""
        return self._answer(self.run_._ask("parents", [node], k))

    def kind_of(self, specific: Any, general: Any) -> Table:
        """Whether one node lies under the other, or each pair of two lists, with its score."""
        return self._answer(self.run_._ask("kind-of", [specific, general]))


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
        frame = self.run_._apply(self.run_._session.predict, self._rows(features), None, None)
        return self._answer(frame)

    def transform(self, features: Any) -> Table:
        """The point of each row."""
        return self._points(self.run_._apply(self.run_._session.transform, self._rows(features), None, None))

    @staticmethod
    def _rows(features: Any) -> Any:
        return of_nodes(features, None, "features")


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
        return self._answer(self.run_._monitor.call(self.run_._session.tables)["predictions.tsv"])

    def transform(self, edges: Any, features: Any = None) -> Table:
        """The points of another graph's nodes."""
        points = self.run_._apply(self.run_._session.transform, edges, None, self._about(edges, {"features": features}))
        return self._points(points, nodes_by_name(edges))

    def predict(self, edges: Any, features: Any = None) -> Table:
        """`predictions_` for another graph."""
        return self._answer(
            self.run_._apply(self.run_._session.predict, edges, None, self._about(edges, {"features": features}))
        )
