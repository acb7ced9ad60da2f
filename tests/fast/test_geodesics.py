"""Graphs too large for the reference, against SciPy."""

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse import csgraph
from scipy.spatial.distance import cdist

import isomap_ref as ir
from isomap_ref import datasets
from isomap_ref.common import messages, parallel
from isomap_ref.common.edges import Edges
from isomap_ref.fast import geodesics, landmarks, min_plus

from support import assert_close, make_noise

pytestmark = pytest.mark.filterwarnings("ignore::isomap_ref.DisconnectedGraphWarning")

SHAPES = {
    "a surface, eliminated": (datasets.s_curve(700)[0], 8),
    "a solid, eliminated and then Bellman-Ford": (make_noise(1200, 4), 7),
    "noise, only Bellman-Ford": (make_noise(600, 20), 8),
    "a hub": (np.vstack([make_noise(500, 200), np.zeros((1, 200))]), 3),
    "a curve": (datasets.circle(700)[0], 4),
}


def build_graph(X, k):
    model = ir.Isomap(n_neighbors=k, n_landmarks=4, cut_shortcuts=False).fit(X)
    edges = Edges.from_list(model.graph_).symmetrize()
    return edges, csgraph.dijkstra(sparse.csr_matrix((edges.lengths, (edges.tails, edges.heads))))


@pytest.mark.parametrize("shape", SHAPES)
def test_geodesics_any_thread_count_match_scipy(shape, monkeypatch):
    edges, G = build_graph(*SHAPES[shape])
    monkeypatch.setattr(min_plus, "GATHER_BATCH_ENTRIES", 20_000)
    monkeypatch.setattr(parallel, "MIN_PARALLEL_ROWS", 0)
    monkeypatch.setattr(landmarks, "TARGET_FRONTIER_SIZE", 500)
    sources, results = np.arange(3, len(G), 17), []
    thread_counts = set()
    for count in 1, 3:

        def get_thread_count(count=count):
            thread_counts.add(count)
            return count

        monkeypatch.setattr(parallel, "get_thread_count", get_thread_count)
        results.append(geodesics.compute_geodesics(edges, len(G)))
        assert_close(
            landmarks.compute_source_geodesics(edges, len(G), sources), G[:, sources], 1e-13
        )
    assert_close(results[0], G, 1e-13)
    assert thread_counts == {1, 3}
    assert np.array_equal(results[0], results[1].T)


@pytest.mark.parametrize(("metric", "name"), [("euclidean",) * 2, ("manhattan", "cityblock")])
def test_connecting_edges_many_leaves_form_minimum_spanning_tree(metric, name):
    t = np.random.default_rng(0).permutation(np.linspace(0, 18, 4000))
    t = t[t % 3 > 0.1]
    X = np.column_stack([np.cos(t), np.sin(t), t / 40 + (t > 9) * t / 90])
    options = {"n_components": 1, "n_landmarks": 4, "cut_shortcuts": False}
    model = ir.Isomap(n_neighbors=4, metric=metric, **options).fit(X)
    components = [X[model.pieces_ == label] for label in range(6)]
    gaps = np.array([[cdist(a, b, name).min() for a in components] for b in components])
    shortest = csgraph.minimum_spanning_tree(gaps).data
    assert_close(sorted(edge.length for edge in model.bridges_), np.sort(shortest))


@pytest.mark.parametrize(
    ("n_landmarks", "signs"),
    [
        (None, ["% eliminated", "% reinserted"]),
        (9, ["choosing landmark 4", "from landmark 9 of 9"]),
    ],
)
def test_verbose_long_stage_reports_progress(n_landmarks, signs, monkeypatch, capsys):
    X = SHAPES["a surface, eliminated"][0]
    monkeypatch.setattr(messages, "REPORT_INTERVAL_SECONDS", 0)
    ir.Isomap(n_neighbors=8, n_landmarks=n_landmarks).fit(X)
    assert capsys.readouterr().out == ""
    ir.Isomap(n_neighbors=8, n_landmarks=n_landmarks, verbose=True).fit(X)
    neighbors, _, paths, *_ = capsys.readouterr().out.splitlines()
    assert "5,600 edges" in neighbors
    assert all(sign in paths for sign in signs)
