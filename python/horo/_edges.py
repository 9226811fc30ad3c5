"""Graphs as Python holds them."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from . import _core
from ._errors import InputError
from ._values import as_array, as_text, as_texts, is_a, is_file, is_frame, is_sparse

# The attributes of NetworkX's edges that are taken for lengths, the first one first.
LENGTHS = ("length", "distance", "cost", "weight")


def is_networkx(graph: Any) -> bool:
    return is_a(graph, "networkx", "Graph")


def is_labelled_matrix(graph: Any) -> bool:
    if not is_frame(graph) or graph.shape[0] != graph.shape[1]:
        return False
    return set(as_texts(graph.index)) == set(as_texts(graph.columns))


def is_read_as_file(graph: Any) -> bool:
    """Whether the library tells edges from a matrix in it. It cannot in an array of fewer than four pairs."""
    if is_file(graph) or is_sparse(graph) or is_frame(graph):
        return True
    return (
        hasattr(graph, "shape") and as_array(graph).dtype.kind in "biuf" and graph.shape not in ((1, 2), (2, 2), (3, 2))
    )


def settled(graph: Any) -> Any:
    """Any other collection of edges becomes a list, which can be gone through twice."""
    if graph is None or is_networkx(graph) or is_read_as_file(graph):
        return graph
    if not isinstance(graph, Iterable):
        raise InputError(f"received {graph!r}, expected edges, a NetworkX graph, a matrix or a file")
    edges = (
        as_array(graph).tolist()
        if hasattr(graph, "shape")
        else list(graph.items() if isinstance(graph, dict) else graph)
    )
    for row, edge in enumerate(edges, 1):
        has_ends = not isinstance(edge, str | Mapping) and hasattr(edge, "__getitem__") and len(edge) in (2, 3)
        if not has_ends or len(edge) != len(edges[0]) or not all(isinstance(end, Hashable) for end in edge[:2]):
            raise InputError(f"edge {row}: received {edge!r}, expected two nodes, or on every edge two and a weight")
    return edges


def nodes_by_name(graph: Any) -> dict[str, Any]:
    """The user's own nodes, by the names that the library has for them. Those of an array are left to `from_texts`."""
    nodes: Iterable[Any] = ()
    if is_networkx(graph):
        nodes = graph
    elif isinstance(graph, list):
        nodes = {end for edge in graph for end in edge[:2]}
    elif is_labelled_matrix(graph):
        nodes = graph.index
    elif is_frame(graph):
        columns = [column for _, column in graph.items() if column.dtype.kind != "f"]
        nodes = [node for column in reversed(columns) for node in column.unique().tolist()]
    return {as_text(node): node for node in nodes}


def edges_of(graph: Any, named: str | None, wants_lengths: bool) -> list[Any]:
    """Those of a NetworkX graph, with the attribute that data.weight or data.length has `named`, or the usual one."""
    present = {name for *_, values in graph.edges(data=True) for name in values}
    if named not in (None, "none", *present):
        raise InputError(f"received {named!r}, expected an attribute of the edges: {', '.join(map(str, present))}")
    usual = LENGTHS if wants_lengths else ("weight",)
    attribute = next((name for name in ((named,) if named else usual) if name in present), None)
    return list(graph.edges(data=attribute, default=None if wants_lengths else 1) if attribute else graph.edges())


def put_edges(given: _core.Input, nodes: Iterable[Any], edges: list[Any]) -> None:
    """Each edge is two nodes, and perhaps a weight."""
    numbers = {node: number for number, node in enumerate(nodes)}
    ends = [(numbers.setdefault(edge[0], len(numbers)), numbers.setdefault(edge[1], len(numbers))) for edge in edges]
    names: dict[str, Any] = {}
    for node in numbers:
        if not as_text(node) or names.setdefault(as_text(node), node) is not node:
            raise InputError(f"received the node {node!r}, expected one with a name of its own as text")
    try:
        weights = [float(edge[2]) for edge in edges if len(edge) == 3]
    except (TypeError, ValueError) as error:
        raise InputError(f"received an edge whose weight is no number, expected one on every edge: {error}") from None
    given.put_graph("path", list(names), ends, weights)
