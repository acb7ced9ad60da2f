"""Graphs and paths."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.patches import FancyArrowPatch

from isomap_ref.common.arrays import Matrix
from isomap_ref.plots.annotations import annotate_points
from isomap_ref.plots.figures import GRAY, RED, format_number, get_or_create_axes
from isomap_ref.plots.graph_layout import PositionedGraph, position_graph
from isomap_ref.plots.scatter import MAX_NUMBERED_POINTS, draw_points
from isomap_ref.plots.viewport import fit_axes, get_or_create_point_axes

VERTEX_COLOR = "#CFE3F2"
MAX_INNER_NAME_LENGTH = 2  # characters that fit inside a vertex
MAX_ARROWS = 500
ARC_CURVATURE = 0.18  # of two opposite arrows, so that they do not coincide
# Where a weight may be written, as fractions of its edge. The preferred ones come first.
WEIGHT_POSITIONS = np.array([0.5, 0.4, 0.6, 0.3, 0.7, 0.25, 0.75])


def graph(
    X: Any,
    W: Any = ...,
    title: str = "",
    *,
    ax: Any = None,
    color: Any = None,
    labels: Any = None,
    names: Iterable[Any] | None = None,
    highlight: Iterable[Sequence[Any]] = (),
    axes: Sequence[str] = (),
) -> list[Any]:
    """Draw a graph. Up to 25 vertices and 50 edges show their names and weights.

    Parameters
    ----------
    X : array-like of shape (n, p), mapping or None
        The vertices' coordinates, by row or as ``{vertex: (x, y)}``. With None, Isomap lays the
        graph out. ``graph(g)`` is short for ``graph(None, g)``.
    W : array-like of shape (n, n), edge list, Graph or None
        A weight matrix with inf for no edge, a list of (i, j, weight) such as a fit's
        ``graph_``, or anything that ``Graph`` reads. Directed edges are arrows, in two
        dimensions and up to 500 of them.
    highlight : iterable of (tail, head)
        Edges to draw in red, by vertex name or by index.
    title, ax, color, labels, names, axes
        As in :func:`points`. The names default to the graph's own.

    Returns
    -------
    list of Artist
        The vertices, a line of all undirected edges unless W is None, a line of the highlighted
        ones, and then any arrows.
    """
    if W is ...:  # None means that there are no edges
        X, W = None, X
    positioned = position_graph(X, W, names)
    highlighted = [(positioned.get_index(e[0]), positioned.get_index(e[1])) for e in highlight]
    ax = get_or_create_graph_axes(ax, positioned)
    X = positioned.X if ax.name == "3d" else positioned.X[:, :2]
    inner_texts = get_inner_texts(ax, positioned)
    is_labeled = should_label(ax, positioned)
    is_plain = is_labeled and positioned.names is not None and color is None and labels is None
    vertices = draw_points(ax, X, color, labels, inner_texts, VERTEX_COLOR if is_plain else None)
    edge_artists = draw_weighted_edges(ax, positioned, highlighted)
    if positioned.names is not None and inner_texts is None:
        annotate_points(ax, X, positioned.names, avoid=sample_edges(ax, positioned))
    fit_axes(ax, X, title, axes, 0.1 if inner_texts or positioned.names else 0.02)
    if W is None:
        edge_artists.pop(0).remove()
    return vertices + edge_artists


def path(
    X: Any,
    W: Any,
    stops: Sequence[Any],
    title: str = "",
    *,
    ax: Any = None,
    names: Iterable[Any] | None = None,
) -> list[Any]:
    """Draw a graph with one path in red.

    Parameters
    ----------
    stops : sequence
        The path's vertices, as ``shortest_path`` returns them.
    X, W, title, ax, names
        As in :func:`graph`.

    Returns
    -------
    list of Artist
        As in :func:`graph`.
    """
    return graph(X, W, title, ax=ax, names=names, highlight=pairwise(stops))


def get_or_create_graph_axes(ax: Any, positioned: PositionedGraph) -> Any:
    n, dimension = positioned.X.shape
    if n > MAX_NUMBERED_POINTS and dimension == 2 and positioned.is_small:
        return get_or_create_axes(ax, (11, 7.5))
    return get_or_create_point_axes(ax, positioned.X)


def should_label(ax: Any, positioned: PositionedGraph) -> bool:
    """Whether the weights and the vertex names are written."""
    return ax.name != "3d" and (len(positioned.X) <= MAX_NUMBERED_POINTS or positioned.is_small)


def get_inner_texts(ax: Any, positioned: PositionedGraph) -> list[str] | None:
    """The text inside each vertex, or None if it would not fit."""
    texts = [positioned.get_name(i) for i in range(len(positioned.X))]
    is_short = max(map(len, texts)) <= MAX_INNER_NAME_LENGTH
    return texts if is_short and should_label(ax, positioned) else None


def draw_edges(ax: Any, X: Matrix, pairs: Any, **style: Any) -> Any:
    """Draw all edges as one line with NaN separators, which is fast in two dimensions or three."""
    X = X if ax.name == "3d" else X[:, :2]
    ends = X[np.array(pairs, dtype=int).reshape(-1, 2)]
    separators = np.full((len(ends), 1, X.shape[1]), np.nan)
    line = np.hstack([ends, separators]).reshape(-1, X.shape[1])
    return ax.plot(*line.T, solid_capstyle="round", **style)[0]


def draw_graph(ax: Any, X: Matrix, W: Any) -> Any:
    """Draw the edges alone, and return the line of the undirected ones."""
    line, highlight_line, *_ = draw_weighted_edges(ax, position_graph(X, W), [])
    highlight_line.remove()
    return line


def draw_weighted_edges(
    ax: Any,
    positioned: PositionedGraph,
    highlighted: list[tuple[int, int]],
    highlight_width: float = 2.5,
) -> list[Any]:
    """Return the line of the edges, the line of the highlighted ones, and then the arrows."""
    X, edges, arcs = positioned.X, list(positioned.edges), list(positioned.arcs)
    if ax.name == "3d" or len(arcs) > MAX_ARROWS:
        edges = sorted({*edges, *((min(arc), max(arc)) for arc in arcs)})
        arcs = []
    is_labeled = should_label(ax, positioned)
    if is_labeled:
        _write_weights(ax, positioned)
    width = 1.5 if is_labeled else np.clip(18 / (len(edges) + len(arcs) + 1) ** 0.5, 0.25, 0.9)
    highlighted_arcs = set(arcs).intersection(highlighted)
    highlighted_edges = [edge for edge in highlighted if edge not in highlighted_arcs]
    zorder = 2 if is_labeled or len(X) <= MAX_NUMBERED_POINTS else 5
    artists = [
        draw_edges(ax, X, edges, color=GRAY, lw=width, zorder=1),
        draw_edges(ax, X, highlighted_edges, color=RED, lw=highlight_width, zorder=zorder),
    ]
    vertex_radius = 8.5 if get_inner_texts(ax, positioned) else 3
    for arc in arcs:
        is_highlighted = arc in highlighted_arcs
        arrow = FancyArrowPatch(
            *map(tuple, X[list(arc), :2]),
            arrowstyle="-|>",
            connectionstyle=f"arc3,rad={_get_curvature(positioned, arc)}",
            mutation_scale=14 if is_labeled else 7,
            shrinkA=vertex_radius,
            shrinkB=vertex_radius,
            color=RED if is_highlighted else "0.45",
            lw=highlight_width if is_highlighted else min(width, 1.3),
            zorder=2 if is_highlighted else 1,
            clip_on=False,
        )
        artists.append(ax.add_artist(arrow))
    return artists


def _get_curvature(positioned: PositionedGraph, pair: tuple[int, int]) -> float:
    return ARC_CURVATURE if pair[::-1] in positioned.arcs else 0.0


def _interpolate_edge(positioned: PositionedGraph, pair: tuple[int, int], t: Any) -> Matrix:
    """Points at the fractions t of an edge, which Matplotlib draws as a quadratic Bézier curve."""
    tail, head = positioned.X[list(pair), :2]
    normal = (head - tail)[::-1] * [1, -1] * _get_curvature(positioned, pair)
    points: Matrix = tail + np.outer(t, head - tail) + np.outer(2 * t * (1 - t), normal)
    return points


def sample_edges(ax: Any, positioned: PositionedGraph) -> Matrix:
    """Points along the edges of a labeled graph, which text should not cover."""
    pairs = [*positioned.edges, *positioned.arcs] if should_label(ax, positioned) else []
    samples = [_interpolate_edge(positioned, pair, np.linspace(0, 1, 41)) for pair in pairs]
    return np.vstack([np.empty((0, 2)), *samples])


def _write_weights(ax: Any, positioned: PositionedGraph) -> None:
    """Write each weight on its edge, clear of the vertices, other edges and earlier weights."""
    X, weights = positioned.X[:, :2], positioned.edges | positioned.arcs
    scale = np.ptp(X, axis=0).max() or 1
    samples = sample_edges(ax, positioned).reshape(len(weights), 41, 2)
    occupied = X
    for index, (pair, weight) in enumerate(weights.items()):
        candidates = _interpolate_edge(positioned, pair, WEIGHT_POSITIONS)
        other_edges = np.delete(samples, index, axis=0).reshape(-1, 2)
        clearance = np.minimum(
            _compute_clearance(candidates, occupied, 0.061 * scale),
            0.5 + _compute_clearance(candidates, other_edges, 0.043 * scale) / 2,
        )
        position = candidates[clearance.round(6).argmax()]
        occupied = np.vstack([occupied, position])
        box = {"fc": "w", "ec": "none", "pad": 0.8}
        style = {"ha": "center", "va": "center", "color": "0.3", "zorder": 2.5, "bbox": box}
        ax.text(*position, format_number(weight, 3), **style)


def _compute_clearance(points: Matrix, obstacles: Matrix, limit: float) -> Any:
    """Each point's distance to the nearest obstacle, as a fraction of ``limit``, at most 1."""
    return np.linalg.norm(points[:, None] - obstacles, axis=2).min(axis=1, initial=limit) / limit
