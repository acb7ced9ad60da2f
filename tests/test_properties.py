"""Seeded property-based tests."""

import warnings
from itertools import pairwise

import hypothesis
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import isomap_ref as ir
from isomap_ref.common.edges import Edges
from isomap_ref.fast.elimination import solve_banded
from isomap_ref.fast.geodesics import compute_geodesics
from isomap_ref.fast.landmarks import compute_source_geodesics

from support import assert_close, assert_same_axes, make_noise

QUICK_SETTINGS = hypothesis.settings(
    derandomize=True, deadline=None, max_examples=40, database=None
)

pytestmark = pytest.mark.filterwarnings("ignore::isomap_ref.DisconnectedGraphWarning")
SEEDS = st.integers(0, 10_000)


@st.composite
def draw_graph(draw):
    """With ties, zero and tiny lengths, and often disconnected."""
    n, rng = draw(st.integers(1, 25)), np.random.default_rng(draw(SEEDS))
    lengths = rng.choice(
        draw(st.sampled_from([[0, 1e-30, 0.1, 0.2, 0.3], [1, 2], rng.random(99)])), (n, n)
    )
    W = np.triu(np.where(rng.random((n, n)) < draw(st.floats(0.05, 0.6)), lengths, np.inf), 1)
    return W + W.T


@hypothesis.settings(QUICK_SETTINGS, max_examples=200)
@given(draw_graph())
def test_shortest_paths_random_graphs_all_agree(W):
    n, G, edges = len(W), ir.dijkstra(W), Edges.from_matrix(W)
    edges = edges[edges.tails != edges.heads]
    assert_close(ir.floyd(W), G, 1e-13)
    assert_close(compute_geodesics(edges, n, core_size=1), G, 1e-13)
    assert_close(solve_banded(W), G, 1e-13)
    assert_close(compute_source_geodesics(edges, n, np.arange(n)), G, 1e-13)
    target = int(np.flatnonzero(np.isfinite(G[0]))[-1])
    for method in ("dijkstra", "floyd"):
        path = ir.shortest_path(W, 0, target, method)
        assert sum(W[edge] for edge in pairwise(path)) == pytest.approx(G[0, target])


@QUICK_SETTINGS
@given(SEEDS, st.integers(10, 260), st.integers(-30, 30), st.sampled_from([ir.Isomap, ir.IsoP]))
def test_embedding_is_invariant_to_motion_order_and_scale(seed, n, exponent, estimator):
    X, scale = make_noise(n, 3, seed), 10.0**exponent
    options = {"ridge": 0} if estimator is ir.IsoP else {}  # the ridge treats each feature alone
    rotation, order = (
        np.linalg.qr(make_noise(3, 3, seed + 1))[0],
        np.random.default_rng(seed).permutation(n),
    )
    moved = (X @ rotation + 100 * make_noise(1, 3, seed))[order] * scale
    embed = estimator(**options).fit_transform
    assert_same_axes(embed(moved) / scale, embed(X)[order])


@QUICK_SETTINGS
@given(
    SEEDS,
    st.sampled_from(["euclidean", "manhattan", "angular"]),
    st.sampled_from(
        [{}, {"radius": 0.9}, {"conformal": True}, {"n_landmarks": 9}, {"cut_shortcuts": True}]
    ),
)
def test_transform_training_points_gives_embedding(seed, metric, options):
    X = make_noise(50, 4, seed).round(1)[np.random.default_rng(seed).integers(0, 50, 70)]
    model = ir.Isomap(metric=metric, **options).fit(X)
    assert_close(model.transform(X), model.embedding_, 1e-7)


@hypothesis.settings(QUICK_SETTINGS, max_examples=150)
@given(
    arrays(float, st.tuples(st.integers(4, 12), st.integers(1, 4)), elements=st.floats(-1e70, 1e70))
)
def test_finite_input_never_gives_nan(X):
    if np.abs(X).max() > 1e60 or 0 < np.ptp(X, axis=0).max() < 1e-60:
        with pytest.raises(ValueError, match="Rescale"):
            ir.Isomap(n_neighbors=2).fit(X)
        return
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        results = [ir.isomap(X, n_neighbors=2).embedding, ir.IsoP(n_neighbors=2).fit_transform(X)]
        for options in ({}, {"conformal": True}, {"n_landmarks": 3}, {"metric": "manhattan"}):
            model = ir.Isomap(n_neighbors=2, **options).fit(X)
            results += [model.embedding_, model.transform(X), model.residual_variance()]
            results += [model.reconstruction_error()]
    assert all(np.isfinite(result).all() for result in results)
