"""Directed, negative and named graphs, on the worked examples of CLRS."""

from itertools import combinations

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import same_color
from matplotlib.patches import FancyArrowPatch
from matplotlib.text import Text
from scipy.spatial.distance import pdist

import isomap_ref as ir
from isomap_ref import datasets, plots
from isomap_ref.plots.digest import compute_digest
from isomap_ref.plots.figures import RED

DIJKSTRA_EDGES = {
    "s": {"t": 10, "y": 5},
    "t": {"x": 1, "y": 2},
    "x": {"z": 4},
    "y": {"t": 3, "x": 9, "z": 2},
    "z": {"s": 7, "x": 6},
}
POSITIONS = {"s": (0, 1), "t": (1.5, 2), "x": (3.5, 2), "y": (1.5, 0), "z": (3.5, 0)}
FLOYD_EDGES = [(1, 2, 3), (1, 3, 8), (1, 5, -4), (2, 4, 1), (2, 5, 7), (3, 2, 4), (4, 1, 2)]
FLOYD_GRAPH = ir.Graph([*FLOYD_EDGES, (4, 3, -5), (5, 4, 6)], directed=True)


def get_texts(ax):
    return [text.get_text() for text in ax.texts]


def read_arrows(ax, positions):
    """Each arrow as (tail, head), with its color and the text nearest to its drawn curve."""
    ax.figure.canvas.draw()
    name_by_position = {position: name for name, position in positions.items()}
    weights = [text for text in ax.texts if text.get_bbox_patch()]
    arrows = {}
    for arrow in ax.patches:
        segments = [segment for segment, _ in arrow.get_path().iter_bezier()]
        curve = next(segment for segment in segments if segment.degree == 2)
        samples = curve(np.linspace(0, 1, 400))
        nearest = min(
            weights, key=lambda text: np.linalg.norm(samples - text.get_position(), axis=1).min()
        )
        ends = tuple(name_by_position[end] for end in arrow._posA_posB)
        arrows[ends] = float(nearest.get_text()), same_color(arrow.get_edgecolor(), RED)
    return arrows


def test_graph_opposite_edges_with_different_weights_are_two_arrows():
    ax = plots.graph([[0, 0], [1, 0]], [[0, 2], [3, 0]])[0].axes
    assert read_arrows(ax, {0: (0, 0), 1: (1, 0)}) == {(0, 1): (2, False), (1, 0): (3, False)}


def test_graph_opposite_edges_with_equal_weights_are_arrows_only_if_declared_directed():
    W = np.array([[0, 2], [2, 0]])
    assert not plots.graph(None, W)[0].axes.patches
    assert len(plots.graph(ir.Graph(W, directed=True))[0].axes.patches) == 2


@pytest.mark.parametrize(
    "W",
    [
        DIJKSTRA_EDGES,
        ir.Graph(DIJKSTRA_EDGES),
        pd.DataFrame.from_dict(DIJKSTRA_EDGES, orient="index"),
        nx.DiGraph(
            [(u, v, {"weight": w}) for u in POSITIONS for v, w in DIJKSTRA_EDGES[u].items()]
        ),
    ],
    ids=["dict", "Graph", "DataFrame", "NetworkX"],
)
def test_path_in_directed_graph_highlights_arrows_that_sum_to_the_distance(W):
    arrows = read_arrows(plots.path(POSITIONS, W, ["s", "y", "t", "x"])[0].axes, POSITIONS)
    expected = {(u, v): w for u, row in DIJKSTRA_EDGES.items() for v, w in row.items()}
    assert {ends: weight for ends, (weight, _) in arrows.items()} == expected
    red = {ends: weight for ends, (weight, is_red) in arrows.items() if is_red}
    assert red == {("s", "y"): 5, ("y", "t"): 3, ("t", "x"): 1}


def test_path_integer_names_are_not_read_as_indices():
    artists = plots.path(None, FLOYD_GRAPH, [1, 5])
    (red,) = (a for a in artists if isinstance(a, FancyArrowPatch) and same_color(a.get_ec(), RED))
    assert np.array_equal(red._posA_posB, artists[0].get_offsets()[[0, 4]])
    assert {"−4", "−5"} <= set(get_texts(red.axes))


@pytest.mark.parametrize(
    ("X", "vertices", "message"),
    [
        ({"s": (0, 0)}, [], "'t' has none"),
        (np.zeros((4, 2)), [], "each of 5 vertices; got 4"),
        (None, ["s", "q"], "got 'q'"),
    ],
)
def test_path_unknown_vertex_raises(X, vertices, message):
    with pytest.raises(ValueError, match=message):
        plots.path(X, DIJKSTRA_EDGES, vertices)


def test_dijkstra_step_clrs_example_shows_distances_and_queue():
    steps = ir.dijkstra_steps(DIJKSTRA_EDGES, "s")
    ax = plots.dijkstra_step(POSITIONS, DIJKSTRA_EDGES, steps, 2, queue=True)[0].axes
    bold = {tuple(t.xy): t.get_text() for t in ax.texts if t.get_weight() == "bold"}
    assert [bold[POSITIONS[name]] for name in "stxyz"] == ["0", "8", "14", "5", "7"]
    queue = [text.strip() for text in get_texts(ax) if text.startswith("(")]
    assert queue == ["(7, z)", "(8, t)", "(10, t) stale", "(14, x)"]
    assert ax.get_title() == "step 2: vertex y settled"


def test_floyd_step_clrs_example_shows_names_and_outlines_improved_entries():
    image = plots.floyd_step(FLOYD_GRAPH, ir.floyd_steps(FLOYD_GRAPH), 0)
    assert get_texts(image.axes)[15:20] == ["2", "5", "-5", "0", "-2"]
    outlined = [np.round(patch.get_center()[::-1]).tolist() for patch in image.axes.patches[:-2]]
    assert outlined == [[3, 1], [3, 4]]
    assert [label.get_text() for label in image.axes.get_yticklabels()] == list("12345")
    assert image.get_clim() == (-8, 8)


def build_city_graph():
    X = np.random.default_rng(3).random((20, 2)) * 900
    W = ir.knn_graph(ir.distance_matrix(X), 3).round()
    return ir.Graph(W, names=[f"City $_{i}" for i in range(20)])


def test_graph_20_cities_shows_every_name_and_weight_without_overlap():
    graph = build_city_graph()
    ax = plots.graph(graph)[0].axes
    ax.figure.canvas.draw()
    weights = graph.weights[np.triu(np.isfinite(graph.weights), 1)]
    visible = [text for text in ax.texts if text.get_visible()]
    expected = [*graph.names, *(f"{weight:.0f}" for weight in weights)]
    assert sorted(text.get_text() for text in visible) == sorted(expected)
    assert not any(a.overlaps(b) for a, b in combinations(map(Text.get_window_extent, visible), 2))


def test_matrix_20_cities_writes_every_distance_at_a_legible_size():
    G = ir.floyd(build_city_graph())
    ax = plots.matrix(G).axes
    assert get_texts(ax) == [f"{distance:.0f}".replace("inf", "∞") for distance in G.flat]
    assert min(text.get_fontsize() for text in ax.texts) >= 7
    assert tuple(label.get_text() for label in ax.get_xticklabels()) == G.names


def test_layout_large_graph_recovers_the_manifold():
    X, truth = datasets.s_curve(300)
    vertices = plots.graph(None, ir.Isomap(n_neighbors=10).fit(X).graph_)[0]
    assert ir.procrustes_error(truth, vertices.get_offsets().data) < 0.01


@pytest.mark.parametrize(
    "graph",
    [
        nx.path_graph(2),
        nx.path_graph(5),
        nx.star_graph(7),
        nx.complete_graph(6),
        nx.balanced_tree(2, 3),
        nx.empty_graph(4),
        nx.disjoint_union(nx.cycle_graph(3), nx.cycle_graph(4)),
    ],
    ids=["edge", "path", "star", "complete", "tree", "no edges", "disconnected"],
)
def test_layout_symmetric_graph_separates_vertices_and_is_stable(graph):
    Y = plots.graph(None, graph)[0].get_offsets().data
    assert pdist(Y).min() > 0.08 * pdist(Y).max()
    expected = compute_digest(plt.gcf())
    W = ir.Graph(graph).weights
    error = np.random.default_rng(0).normal(scale=1e-14, size=W.shape)
    plots.graph(None, W * (1 + (error + error.T)))
    assert compute_digest(plt.gcf()) == expected


@pytest.mark.parametrize(
    "graph",
    [
        ir.Isomap(n_neighbors=1, n_components=1).fit([[0], [4], [9]]).graph_,
        [(0, 1, 4), (1, 2, 5)],
        pd.DataFrame({"from": [0, 1], "to": [1, 2], "km": [4, 5]}),
        pd.DataFrame([[0, 4, np.inf], [4, 0, 5], [np.inf, 5, 0]]),
        nx.Graph([(0, 1, {"weight": 4}), (1, 2, {"weight": 5})]).edges(data=True),
    ],
    ids=["graph_", "edge list", "edge DataFrame", "matrix DataFrame", "NetworkX edges"],
)
def test_graph_numbered_graph_as_only_argument_is_not_read_as_points(graph):
    assert get_texts(plots.graph(graph)[0].axes) == ["0", "1", "2", "4", "5"]


@pytest.mark.parametrize(
    "graph",
    [{"a": {"b": 4}, "b": {"a": 4}}, [("a", "b", 4)], nx.Graph([("a", "b", {"weight": 4})])],
    ids=["dict", "edge list", "NetworkX"],
)
def test_graph_and_matrix_named_graph_as_only_argument_is_drawn(graph):
    assert get_texts(plots.graph(graph)[0].axes) == ["a", "b", "4"]
    ax = plots.matrix(graph).axes
    assert get_texts(ax) == ["0", "4", "4", "0"]
    assert [label.get_text() for label in ax.get_yticklabels()] == ["a", "b"]
