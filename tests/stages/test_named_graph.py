"""Named, directed and negative graphs, against a textbook's answers and NetworkX."""

import pickle
from io import StringIO
from itertools import pairwise

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest

import isomap_ref as ir

from support import assert_close

# The worked examples of CLRS, for Dijkstra's algorithm and for Floyd–Warshall.
DIJKSTRA_EDGES = [
    *[("s", "t", 10), ("s", "y", 5), ("t", "x", 1), ("t", "y", 2), ("y", "t", 3)],
    *[("y", "x", 9), ("y", "z", 2), ("x", "z", 4), ("z", "x", 6), ("z", "s", 7)],
]
FLOYD_EDGES = [
    *[(1, 2, 3), (1, 3, 8), (1, 5, -4), (2, 4, 1), (2, 5, 7)],
    *[(3, 2, 4), (4, 1, 2), (4, 3, -5), (5, 4, 6)],
]
DIGRAPH = nx.DiGraph([(u, v, {"weight": weight}) for u, v, weight in DIJKSTRA_EDGES])
FRAME = nx.to_pandas_adjacency(DIGRAPH, nonedge=np.nan)
EDGE_FRAME = pd.DataFrame(DIJKSTRA_EDGES, columns=["from", "to", "km"])
FORMATS = {
    "edge list": ir.Graph(DIJKSTRA_EDGES, directed=True),
    "edge DataFrame": ir.Graph(pd.DataFrame(DIJKSTRA_EDGES), directed=True),
    "polars edges": ir.Graph(pl.DataFrame(DIJKSTRA_EDGES, orient="row"), directed=True),
    "sorted edges": ir.Graph(EDGE_FRAME.sort_values("km"), directed=True),
    "concatenated edges": ir.Graph(pd.concat([EDGE_FRAME, EDGE_FRAME]), directed=True),
    "unnamed filtered edges": ir.Graph(pd.DataFrame(DIJKSTRA_EDGES).drop(5), directed=True),
    "NetworkX edges": ir.Graph(DIGRAPH.edges(data=True), directed=True),
    "dict of dicts": {u: {v: w for t, v, w in DIJKSTRA_EDGES if t == u} for u in "stxyz"},
    "dict of lists": {u: [(v, w) for t, v, w in DIJKSTRA_EDGES if t == u] for u in "stxyz"},
    "dict of attributes": nx.to_dict_of_dicts(DIGRAPH),
    "DataFrame": FRAME,
    "shuffled DataFrame": FRAME[list("zyxts")],
    "labels in first column": pd.read_csv(StringIO(FRAME.to_csv())),
    "polars matrix": pl.read_csv(StringIO(FRAME.to_csv())),
    "matrix and names": ir.Graph(FRAME.fillna(np.inf).to_numpy(), names=FRAME.index),
    "NetworkX": DIGRAPH,
    "NetworkX multigraph": nx.MultiDiGraph([*DIGRAPH.edges(data=True), ("s", "y", {"weight": 9})]),
}


@pytest.mark.parametrize("graph", FORMATS.values(), ids=FORMATS)
def test_shortest_paths_each_format_gives_textbook_answer(graph):
    for G in ir.dijkstra(graph), ir.floyd(graph):
        assert [G["s", v] for v in "stxyz"] == [0, 8, 9, 5, 7]
    for method in "dijkstra", "floyd":
        assert ir.shortest_path(graph, "s", "x", method) == list("sytx")
    assert [step.name for step in ir.dijkstra_steps(graph, "s")] == list("syztx")


def test_floyd_negative_edges_gives_textbook_answer():
    graph = ir.Graph(FLOYD_EDGES, directed=True)
    G = ir.floyd(graph)
    assert str(G).splitlines() == [
        "     1    2    3    4    5",
        "1    0    1   -3    2   -4",
        "2    3    0   -4    1   -1",
        "3    7    4    0    5    3",
        "4    2   -1   -5    0   -2",
        "5    8    5    1    6    0",
    ]
    assert G.get_entry(1, 3) == G[0, 2] == -3
    assert ir.shortest_path(graph, 1, 2, "floyd") == [1, 5, 4, 3, 2]
    assert [step.name for step in ir.floyd_steps(graph)] == [1, 2, 3, 4, 5]
    with pytest.raises(ValueError, match="edge 1 → 5 is negative.*floyd"):
        ir.dijkstra(graph)


@pytest.mark.parametrize("scale", [1, 10])
def test_floyd_random_digraphs_matches_networkx(scale):
    cycle_count = 0
    for seed in range(150):
        rng = np.random.default_rng(seed)
        oracle = nx.gnp_random_graph(int(rng.integers(2, 9)), 0.35, seed, directed=True)
        for edge in oracle.edges:
            oracle.edges[edge]["weight"] = int(rng.integers(-3, 9))
        graph = {u: {v: e["weight"] / scale for v, e in oracle[u].items()} for u in oracle}
        if nx.negative_edge_cycle(oracle.copy()):
            with pytest.raises(ir.NegativeCycleError) as caught:
                ir.floyd(graph)
            cycle = caught.value.cycle
            assert cycle[0] == cycle[-1]
            assert len(set(cycle)) == len(cycle) - 1
            assert nx.path_weight(oracle, cycle, "weight") / scale == caught.value.weight < 0
            cycle_count += 1
            continue
        expected = dict(nx.all_pairs_bellman_ford_path_length(oracle))
        G = [[expected[u].get(v, np.inf) / scale for v in oracle] for u in oracle]
        assert_close(ir.floyd(graph), G)
        for target, length in expected[0].items():
            path = ir.shortest_path(graph, 0, target, "floyd")
            assert sum(oracle.edges[edge]["weight"] for edge in pairwise(path)) == length
    assert 20 < cycle_count < 130


def test_floyd_decimal_cycle_of_weight_zero_is_not_negative():
    assert ir.floyd({"a": {"b": 0.3}, "b": {"c": -0.1}, "c": {"a": -0.2}})["b", "a"] == -0.3


def test_negative_cycle_error_names_vertices_and_pickles():
    with pytest.raises(ir.NegativeCycleError, match="c → a → b → c, of weight -1") as caught:
        list(ir.floyd_steps({"a": {"b": 1}, "b": {"c": -4}, "c": {"a": 2}}))
    assert pickle.loads(pickle.dumps(caught.value)).cycle == list("cabc")


def test_graph_edge_list_is_undirected_by_default():
    assert ir.dijkstra([("a", "b", 2), ("b", "c", 3)])["c", "a"] == 5
    assert ir.dijkstra([(0, 1, 2), (1, 2, 3), (0, 2, 9)])[2, 0] == 5
    assert ir.dijkstra([(0, 5, 1), (5, 0, 1), (1, 1, 0)])[0, 1] == 2  # a matrix: its diagonal is 0


@pytest.mark.parametrize(
    "convert",
    [
        lambda graph: graph.edges,
        lambda graph: graph.edges(data=True),
        lambda graph: list(graph.edges),
        lambda graph: set(graph.edges),
        lambda graph: iter(graph.edges),
        nx.to_dict_of_lists,
        nx.to_dict_of_dicts,
        lambda graph: {u: [(v, 1) for v in graph[u]] for u in graph},
        nx.to_pandas_edgelist,
    ],
)
@pytest.mark.parametrize("oracle", [nx.grid_2d_graph(2, 3), nx.cycle_graph(range(1, 7))])
def test_floyd_tuple_or_integer_vertices_matches_networkx(oracle, convert):
    G = ir.floyd(convert(oracle))
    actual = {u: {v: G.get_entry(u, v) for v in G.names} for u in G.names}
    assert actual == dict(nx.all_pairs_shortest_path_length(oracle))


def test_labeled_matrix_tuple_names_select_entry():
    assert ir.floyd(nx.grid_2d_graph(2, 3))[(0, 0), (1, 2)] == 3


def test_graph_numeric_data_frame_keeps_its_vertices():
    edges = pd.DataFrame({"u": [9, 0, 1, 2], "v": [8, 1, 2, 3], "km": [1, 2, 3, 4]})[1:]
    pivoted = edges.pivot(index="u", columns="v", values="km")
    for frame in edges, pivoted:
        assert ir.floyd(ir.Graph(frame, directed=True))[0].tolist() == [0, 2, 5, 9]


def test_graph_reordered_columns_from_csv_match_by_label():
    frame = pd.read_csv(StringIO(",2,1\n1,5,0\n2,0,7\n"), index_col=0)
    assert ir.floyd(frame).tolist() == [[0, 5], [7, 0]]


@pytest.mark.parametrize("diagonal", [0, np.inf, np.nan])
def test_floyd_tuples_with_matrix_diagonal_are_rows(diagonal):
    columns = [[diagonal, 1, 9], [2, diagonal, 3], [9, 4, diagonal]]
    assert ir.floyd(zip(*columns, strict=True)).tolist() == [[0, 2, 6], [1, 0, 4], [4, 3, 0]]


def test_graph_string_as_adjacency_is_rejected():
    with pytest.raises(TypeError, match="got the value 'Rome'"):
        ir.floyd({"Oslo": "Rome"})


@pytest.mark.parametrize("estimator", [ir.Isomap, ir.ClassicalMDS])
def test_fit_networkx_graph_is_not_read_as_condensed_distances(estimator):
    with pytest.raises(TypeError, match=r"Graph\(data\).weights"):
        estimator(metric="precomputed").fit(nx.path_graph(range(1, 29)))


def test_graph_blank_triangle_follows_directed():
    chart = pd.DataFrame([[0, None], [3, 0]], index=["a", "b"], columns=["a", "b"])
    assert ir.floyd(ir.Graph(chart, directed=False))["a", "b"] == 3
    assert ir.floyd(ir.Graph(chart, directed=True))["a", "b"] == np.inf


def test_graph_zero_weight_is_an_edge():
    assert ir.floyd({"a": {"b": 0}, "b": {"a": 5}}).tolist() == [[0, 0], [5, 0]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ir.shortest_path({"a": {"b": 1}}, "b", "a"), "from b to a.*directed"),
        (lambda: ir.shortest_path(DIGRAPH, "s", "q"), "target must be one of the vertices 's'"),
        (lambda: ir.Graph([("a", "b", "far")]), "weight of a → b must be a number"),
        (lambda: ir.Graph([("a", "b", 1, 2)]), r"must be \(tail, head, weight\)"),
        (lambda: ir.Graph([("a", "b", 1)], names="a"), "names must list every vertex"),
        (lambda: ir.Graph(np.zeros((2, 2)), names="aa"), "2 distinct names"),
        (lambda: ir.floyd(pd.DataFrame([[0, None], [3, 0]])), "one way or both ways"),
        (lambda: ir.floyd(pd.DataFrame({"km": [3], "From": [1], "To": [2]})), "in order"),
        (lambda: ir.floyd(pd.DataFrame({"weight": [3], "u": [1], "v": [2]})), "in order"),
        (lambda: ir.floyd(EDGE_FRAME.assign(road="A1")), "in order.*got from, to, km, road"),
        (lambda: ir.Graph({}), "at least one vertex"),
        (lambda: ir.floyd([("a", "b", -1)]), "undirected negative edge"),
        (lambda: ir.floyd(nx.path_graph(1001)), "1,000"),
        (lambda: ir.dijkstra(nx.to_pandas_adjacency(DIGRAPH)), "write inf"),
    ],
)
def test_graph_invalid_input_names_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
