"""Graphs as textbooks give them: named vertices, and edges that may be directed or negative."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from math import inf, isnan
from numbers import Real
from typing import Any

import numpy as np

from isomap_ref.common.arrays import Matrix
from isomap_ref.common.messages import format_items
from isomap_ref.common.neighbor_rules import TIE_RTOL
from isomap_ref.stages.graph_formats import (
    NamedEdge,
    has_vertex_names,
    is_numeric_edge_list,
    read_graph,
)
from isomap_ref.stages.labeled_matrix import LabeledMatrix
from isomap_ref.validation.arrays import check_magnitude, is_missing, is_sparse
from isomap_ref.validation.distance_formats import read_square_matrix
from isomap_ref.validation.distances import check_weight_matrix
from isomap_ref.validation.parameters import REFERENCE_LIMIT, SizeLimit, check_bool, check_integer


class NegativeCycleError(ValueError):
    """Shortest paths are undefined. ``cycle`` lists the vertices, the first one again last."""

    def __init__(self, cycle: list[Any], weight: float) -> None:
        super().__init__(cycle, weight)
        self.cycle = cycle
        self.weight = weight

    def __str__(self) -> str:
        message = (
            f"W has a negative cycle: {' → '.join(map(str, self.cycle))}, of weight "
            f"{self.weight:g}. Each repetition shortens a path, so none is shortest."
        )
        if len(self.cycle) == 3:
            message += " An undirected negative edge is such a cycle. For no edge, write inf."
        return message


class Graph:
    """A weighted graph with named vertices, for the shortest-path functions and the plots.

    Parameters
    ----------
    data
        An edge list of ``(tail, head, weight)``, such as a fit's ``graph_``; a dict of dicts,
        ``{tail: {head: weight}}``; a DataFrame, either a matrix that is labeled by the
        vertices, or three columns that hold an edge list; a NetworkX graph; or a weight matrix as
        an ndarray. An edge without a weight has weight 1. Of parallel edges, the lightest counts.
    directed : bool, optional
        By default an edge list is undirected, and a NetworkX graph keeps its own kind. A dict
        or a matrix says what leaves each vertex, so it is directed unless it is symmetric.
    names : sequence, optional
        Every vertex, in the order of the rows of W. By default integers are sorted, and other
        names are in order of first appearance.

    Attributes
    ----------
    weights : ndarray of shape (n, n)
        W, with inf for no edge.
    names : tuple or None
        None if the vertices are 0, …, n − 1.
    directed : bool

    Examples
    --------
    >>> Graph([("s", "t", 10), ("s", "y", 5), ("y", "t", 3)], directed=True)
         s    t    y
    s    0   10    5
    t  inf    0  inf
    y  inf    3    0
    """

    def __init__(
        self, data: Any, directed: bool | None = None, names: Iterable[Hashable] | None = None
    ) -> None:
        order = None if names is None else list(names)
        if directed is not None:
            directed = check_bool(directed, "directed")
        if isinstance(data, np.ndarray) or is_sparse(data):
            W = check_weight_matrix(data, limit=REFERENCE_LIMIT)
            vertices = list(range(len(W))) if order is None else order
        else:
            vertices, edges, natively_directed = read_graph(data, directed)
            vertices = _order_vertices(vertices, edges) if order is None else order
            W = _build_weight_matrix(vertices, edges)
            directed = natively_directed if directed is None else directed
        if not len(set(vertices)) == len(vertices) == len(W):
            raise ValueError(
                f"names must be {len(W)} distinct names; got {format_items(vertices)}."
            )
        self.directed = not np.allclose(W, W.T, TIE_RTOL, 0) if directed is None else directed
        self.weights: Matrix = np.minimum(W, W.T) if directed is False else W
        self.names = None if vertices == list(range(len(W))) else tuple(vertices)

    def __len__(self) -> int:
        return len(self.weights)

    def __repr__(self) -> str:
        return str(LabeledMatrix(self.weights, self.names or range(len(self))))

    def get_index(self, vertex: Any, parameter: str = "vertex") -> int:
        """The row of W that belongs to a vertex."""
        if self.names is None:
            return check_integer(vertex, parameter, 0, len(self) - 1)
        if vertex not in self.names:
            known = format_items([repr(name) for name in self.names], 20)
            raise ValueError(f"{parameter} must be one of the vertices {known}; got {vertex!r}.")
        return self.names.index(vertex)

    def get_names(self, indices: Iterable[int]) -> list[Any]:
        """The vertices that these rows of W belong to."""
        return [i if self.names is None else self.names[i] for i in indices]

    def label_matrix(self, matrix: Matrix) -> Matrix:
        """An n × n matrix that prints with the vertex names, if there are any."""
        return matrix if self.names is None else LabeledMatrix(matrix, self.names)


def check_graph(W: Any, limit: SizeLimit = REFERENCE_LIMIT, allow_negative: bool = True) -> Graph:
    """Any supported graph as a ``Graph``. Nested lists of numbers are a weight matrix."""
    graph = list(W) if isinstance(W, Iterator) else W
    if not isinstance(graph, Graph):
        is_readable = has_vertex_names(graph) or is_numeric_edge_list(graph) or is_sparse(graph)
        graph = Graph(graph if is_readable else read_square_matrix(graph, "W", limit))
    limit(len(graph))
    if not allow_negative and graph.weights.min() < 0:
        i, j = np.argwhere(graph.weights < 0)[0].tolist()
        tail, head = graph.get_names([i, j])
        raise ValueError(
            f"Dijkstra's algorithm needs weights of at least 0; the edge {tail} → {head} is "
            f"negative ({graph.weights[i, j]:g}). Use floyd, or method='floyd'. For no edge, "
            "write inf."
        )
    return graph


def _order_vertices(declared: list[Any], edges: list[NamedEdge]) -> list[Any]:
    vertices = list(dict.fromkeys([*declared, *(end for edge in edges for end in edge[:2])]))
    if any(is_missing(vertex) for vertex in vertices):
        raise ValueError("Every edge must have a tail and a head; one is None or NaN.")
    if all(isinstance(vertex, Real) and float(vertex).is_integer() for vertex in vertices):
        return sorted(int(vertex) for vertex in vertices)
    return vertices


def _build_weight_matrix(vertices: list[Any], edges: list[NamedEdge]) -> Matrix:
    if not vertices:
        raise ValueError("The graph must have at least one vertex; got none.")
    REFERENCE_LIMIT(len(vertices))
    index = {vertex: i for i, vertex in enumerate(vertices)}
    W = np.full((len(vertices), len(vertices)), inf)
    np.fill_diagonal(W, 0)
    for tail, head, weight in edges:
        if isinstance(weight, Mapping):  # NetworkX's edge attributes
            weight = weight.get("weight", 1)
        if not isinstance(weight, Real) or isnan(weight) or weight == -inf:
            raise ValueError(f"The weight of {tail} → {head} must be a number; got {weight!r}.")
        if tail not in index or head not in index:
            raise ValueError(f"names must list every vertex; an end of {tail} → {head} is missing.")
        if tail == head and weight < 0:
            raise NegativeCycleError([tail, head], float(weight))
        W[index[tail], index[head]] = min(W[index[tail], index[head]], float(weight))
    check_magnitude(float(np.abs(W[inf > W]).max()), 0, "W")
    return W
