"""Read a graph for drawing: its edges, its vertex names and a position for each vertex."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from isomap_ref.common.arrays import Indices, Matrix
from isomap_ref.estimators.isomap import Isomap
from isomap_ref.plots.annotations import check_names
from isomap_ref.plots.scatter import get_plot_coordinates
from isomap_ref.stages.components import connected_components
from isomap_ref.stages.graph_formats import has_vertex_names
from isomap_ref.stages.named_graph import Graph, check_graph
from isomap_ref.validation.arrays import check_array, is_sparse

MAX_LABELED_VERTICES = 25
MAX_LABELED_EDGES = 50
STRESS_ITERATIONS = 300

type EdgeWeights = dict[tuple[int, int], float]


@dataclass(frozen=True)
class PositionedGraph:
    """A graph that is ready to draw. Edges are keyed by the row indices of their ends."""

    X: Matrix
    edges: EdgeWeights  # undirected, drawn as lines
    arcs: EdgeWeights  # directed, drawn as arrows
    names: list[str] | None  # as drawn
    source_graph: Graph | None  # if given, it resolves the user's vertices

    @property
    def is_small(self) -> bool:
        """Whether the names and weights of a two-dimensional drawing fit."""
        edge_count = len(self.edges) + len(self.arcs)
        return len(self.X) <= MAX_LABELED_VERTICES and 0 < edge_count <= MAX_LABELED_EDGES

    def get_index(self, vertex: Any) -> int:
        """The row of X for a vertex that is given by name or by index."""
        if self.source_graph is not None and self.source_graph.names is not None:
            return self.source_graph.get_index(vertex)
        if not isinstance(vertex, Integral) and str(vertex) in (self.names or ()):
            return (self.names or []).index(str(vertex))
        if isinstance(vertex, str) or not -len(self.X) <= vertex < len(self.X):
            raise ValueError(f"A vertex must be a name or below {len(self.X)}; got {vertex!r}.")
        return int(vertex)

    def get_name(self, index: int) -> str:
        return str(index) if self.names is None else self.names[index]


def position_graph(X: Any, W: Any, names: Iterable[Any] | None = None) -> PositionedGraph:
    """X is coordinates by row, a mapping from vertex to coordinates, or None for a layout."""
    needs_graph = X is None or isinstance(X, Mapping)
    if needs_graph and W is None:
        raise ValueError("W must be a graph unless X is an array of coordinates; got None.")
    is_graph = isinstance(W, Graph) or has_vertex_names(W) or is_sparse(W)
    graph = check_graph(W) if needs_graph or is_graph else None
    if graph is None:
        X = get_plot_coordinates(X)
        edges, arcs = _read_edges(W, len(X))
    else:
        X = get_plot_coordinates(_get_positions(X, graph))
        edges, arcs = _split_weight_matrix(graph.weights, graph.directed)
        names = graph.names if names is None else names
    texts = None if names is None else check_names(names, len(X))
    return PositionedGraph(X, edges, arcs, texts, graph)


def _get_positions(X: Any, graph: Graph) -> Any:
    if X is None:
        return compute_layout(graph)
    if isinstance(X, Mapping):
        vertices = graph.get_names(range(len(graph)))
        if missing := [vertex for vertex in vertices if vertex not in X]:
            raise ValueError(f"X must give a position for every vertex; {missing[0]!r} has none.")
        return [X[vertex] for vertex in vertices]
    if len(X) != len(graph):
        raise ValueError(f"X must have one row for each of {len(graph)} vertices; got {len(X)}.")
    return X


def _read_edges(W: Any, n: int) -> tuple[EdgeWeights, EdgeWeights]:
    """Weights are not validated, so that a student's faulty graph can be drawn."""
    if W is None or not np.size(W):
        return {}, {}
    array = check_array(W, "W")
    # Three edges on three vertices are square too, but only a matrix has a zero diagonal.
    if array.shape == (n, n) and (n != 3 or array[1, 1] in (0, np.inf)):
        return _split_weight_matrix(array, is_directed=False)
    if array.shape[1] != 3 or not np.isin(array[:, :2], np.arange(n)).all():
        raise ValueError(
            f"W must be {n} by {n} for these points, or a list of (i, j, weight) with i and j "
            f"below {n}; got shape {array.shape}. For other vertex numbers, pass Graph(W)."
        )
    return {(int(i), int(j)): weight for i, j, weight in array.tolist()}, {}


def _split_weight_matrix(W: Matrix, is_directed: bool) -> tuple[EdgeWeights, EdgeWeights]:
    """Unless ``is_directed``, two opposite edges of equal weight are one undirected edge."""
    is_edge = np.isfinite(W) & ~np.eye(len(W), dtype=bool)
    is_mutual = is_edge & is_edge.T & (not is_directed)
    forward, backward = W[is_mutual], W.T[is_mutual]
    is_mutual[is_mutual.copy()] = np.abs(forward - backward) <= 1e-6 * np.abs(forward + backward)
    edges, arcs = (
        {(i, j): float(W[i, j]) for i, j in np.argwhere(mask).tolist()}
        for mask in (np.triu(is_mutual), is_edge & ~is_mutual)
    )
    return edges, arcs


def compute_layout(graph: Graph) -> Matrix:
    """Two coordinates for each vertex, by Isomap; a small graph is then spread for legibility."""
    n = len(graph)
    if n <= 2:
        return np.eye(2)[:n] * [1, 0]
    lengths = _compute_edge_lengths(graph)
    radius = lengths[np.isfinite(lengths)].max()
    model = Isomap(radius=radius, metric="precomputed", cut_shortcuts=False)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # a path has one axis
        Y = model.fit_transform(lengths)
    if n > MAX_LABELED_VERTICES:
        return Y
    Y = _minimize_stress(Y, model.dist_matrix_)
    # In a dense graph, edges pass through the inner vertices. A circle has none of those.
    angles = 2 * np.pi * np.arctan2(Y[:, 1], Y[:, 0]).argsort().argsort() / n
    circle = np.column_stack([-np.sin(angles), np.cos(angles)])
    pairs = np.argwhere(np.triu(np.isfinite(lengths), 1))
    clearance = _compute_edge_clearance(Y, pairs)
    return circle if _compute_edge_clearance(circle, pairs) > 2 * clearance else Y


def _compute_edge_clearance(Y: Matrix, pairs: Indices) -> float:
    """The least distance from a vertex to an edge that it is not on, over the layout's size."""
    tails, vectors = Y[pairs[:, 0]], Y[pairs[:, 1]] - Y[pairs[:, 0]]
    offsets = Y[:, None] - tails
    t = np.clip(np.vecdot(offsets, vectors) / np.vecdot(vectors, vectors), 0, 1)
    distances = np.linalg.norm(offsets - t[..., None] * vectors, axis=2)
    distances[pairs.T, np.arange(len(pairs))] = np.inf
    return float(distances.min() / np.ptp(Y, axis=0).max())


def _compute_edge_lengths(graph: Graph) -> Matrix:
    """A symmetric, positive and connected version of the weights."""
    W = np.minimum(graph.weights, graph.weights.T)
    np.fill_diagonal(W, np.inf)
    is_edge = np.isfinite(W)
    is_small = len(W) <= MAX_LABELED_VERTICES
    weights = W[is_edge]
    median = np.median(weights) if weights.size else 0
    if median <= 0 or weights.min() < 0 or (graph.directed and is_small):
        W[is_edge] = 1  # these weights are costs, not lengths
    else:  # a very short edge could not show its weight
        W[is_edge] = np.clip(weights / median, *((0.7, 2) if is_small else (1e-3, None)))
    np.fill_diagonal(W, 0)
    _, roots = np.unique(connected_components(W), return_index=True)
    W[roots[:-1], roots[1:]] = W[roots[1:], roots[:-1]] = 2
    # A symmetric graph has repeated eigenvalues, and rounding would then choose its axes.
    perturbation = np.random.default_rng(0).uniform(0, 0.01, W.shape)
    return W * (1 + perturbation + perturbation.T)


def _minimize_stress(Y: Matrix, G: Matrix) -> Matrix:
    """Stress majorization with weights 1/G², as in Gansner, Koren and North (2004).

    Classical MDS gives vertices with the same neighbors almost the same coordinates.
    """
    identity = np.eye(len(G))
    weights = (1 - identity) / (G + identity) ** 2
    laplacian_inverse = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights, rtol=1e-10)
    Y = Y + np.random.default_rng(0).normal(scale=1e-3, size=Y.shape)
    for _ in range(STRESS_ITERATIONS):
        ratios = weights * G / (np.linalg.norm(Y[:, None] - Y, axis=2) + identity)
        Y = laplacian_inverse @ (np.diag(ratios.sum(axis=1)) - ratios) @ Y
    return Y
