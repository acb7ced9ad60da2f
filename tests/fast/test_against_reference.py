"""The reference is the oracle, on inputs large enough to reach every fast algorithm."""

from unittest.mock import Mock

import numpy as np
import pytest

import isomap_ref as ir
from isomap_ref import datasets
from isomap_ref.common.edges import Edges
from isomap_ref.fast import bellman_ford, geodesics
from isomap_ref.fast.elimination import solve_banded
from isomap_ref.fast.neighbors import dense, filters

from support import (
    assert_close,
    compute_pairwise,
    make_grid,
    make_noise,
    run_estimator,
    run_reference,
)

DIGITS = datasets.digits()[0][:450]
CLUSTERS = np.vstack([make_grid(4) + 10 * corner for corner in make_grid(3)])
CASES = {
    "grid": (make_grid(20), {"n_neighbors": 5}),
    "grid by radius": (make_grid(20) / 10, {"radius": 0.2}),
    "digits": (DIGITS, {"n_neighbors": 10}),
    "tied connecting edges": (CLUSTERS, {"n_neighbors": 3}),
    "duplicates": (np.random.default_rng(0).integers(0, 9, (600, 3)), {"n_neighbors": 6}),
    "noise that fills in": (make_noise(600, 15), {"n_neighbors": 12}),
    "nearly complete": (make_noise(230, 3), {"radius": 3.0}),
    "too dense to eliminate": (make_noise(300, 3), {"n_neighbors": 250}),
    "components that fill leaves": (
        np.vstack([make_grid(21), make_grid(21) + [40, 0], make_grid(3) + [25, 50]]),
        {"n_neighbors": 4},
    ),
    "one-hot": (np.eye(210)[:, ::-1] + np.eye(210)[0], {"n_neighbors": 3}),
}


@pytest.mark.filterwarnings("ignore::isomap_ref.DisconnectedGraphWarning")
@pytest.mark.parametrize("case", CASES)
def test_geodesics_at_either_scale_match_reference(case, monkeypatch):
    """The second scale runs the algorithms that larger inputs get."""
    X, options = CASES[case]
    G, _, values, bridges = run_reference(X, 2, **options)
    for scale in (1, 255):
        scaled = {name: v / scale if name == "radius" else v for name, v in options.items()}
        fast_G, _, fast_values, fast_bridges = run_estimator(X / scale, 2, **scaled)
        assert_close(fast_G * scale, G, 1e-12)
        assert_close(fast_values * scale**2, values)
        assert [edge[:2] for edge in fast_bridges] == [edge[:2] for edge in bridges]
        assert np.array_equal(fast_G, fast_G.T)
        monkeypatch.setattr(geodesics, "BANDED_SIZES", [])
        monkeypatch.setattr(dense, "MIN_NARROW_PARTITION_POINTS", 0)


@pytest.mark.filterwarnings("ignore::isomap_ref.DisconnectedGraphWarning")
@pytest.mark.parametrize(
    "case", ["grid by radius", "digits", "tied connecting edges", "duplicates"]
)
def test_candidate_filter_small_batches_match_reference(case, monkeypatch):
    monkeypatch.setattr(filters, "FILTER_BATCH_ENTRIES", 1000)
    monkeypatch.setattr(dense.DenseIndex, "_build_product_filter", lambda self: None)
    select_below = Mock(wraps=filters.select_below)
    monkeypatch.setattr(filters, "select_below", select_below)
    X, options = CASES[case]
    assert_close(run_estimator(X, 2, **options)[0], run_reference(X, 2, **options)[0], 1e-12)
    assert select_below.call_count > 20


def test_embedding_with_ties_matches_reference():
    assert_close(
        run_estimator(DIGITS, 3, n_neighbors=10)[1],
        run_reference(DIGITS / 255, 3, n_neighbors=10)[1] * 255,
        1e-8,
    )


def test_bellman_ford_disconnected_small_blocks_matches_dijkstra(monkeypatch):
    monkeypatch.setattr(bellman_ford, "COLUMN_BLOCK_SIZE", 37)
    monkeypatch.setattr(geodesics, "BANDED_SIZES", [])
    relax_rows = Mock(wraps=bellman_ford.relax_rows)
    relax_entries = Mock(wraps=bellman_ford.relax_entries)
    monkeypatch.setattr(bellman_ford, "relax_rows", relax_rows)
    monkeypatch.setattr(bellman_ford, "relax_entries", relax_entries)
    W = ir.knn_graph(
        compute_pairwise(np.vstack([make_noise(150, 4), make_noise(110, 4, 1) + 50])), 4
    )
    edges = Edges.from_matrix(W)
    G = geodesics.compute_geodesics(edges[edges.tails != edges.heads], len(W), core_size=len(W))
    assert_close(G, ir.dijkstra(W), 1e-12)
    assert {call.args[0].shape[1] for call in relax_rows.call_args_list} <= {37, len(W) % 37}
    assert relax_rows.called
    assert relax_entries.called


def test_solve_banded_takes_narrow_graphs_only():
    narrow, wide = (
        ir.knn_graph(compute_pairwise(X), 8) for X in (make_grid(15), make_noise(270, 20))
    )
    assert_close(solve_banded(narrow), ir.dijkstra(narrow), 1e-13)
    assert solve_banded(wide) is None


def test_neighbors_distant_clusters_match_reference():
    X = make_noise(260, 5)
    with pytest.warns(UserWarning, match="connected components"):
        G = run_estimator(np.vstack([X, X + 1e8]))[0]
    assert_close(G[:260, :260], run_reference(X)[0], 1e-12)
