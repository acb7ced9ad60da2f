"""Small data and comparisons that many tests share."""

import numpy as np

from isomap_ref import Isomap, isomap
from isomap_ref.datasets import circle

TIMEOUT_MS = 180_000  # in a browser, Python can take a minute to start on a loaded machine


def make_line(*positions):
    return np.array(positions, dtype=float)[:, None]


def make_ring(n):
    return circle(n)[0]


def make_noise(n, p, seed=0):
    return np.random.default_rng(seed).normal(size=(n, p))


def make_grid(side):
    return np.argwhere(np.ones((side, side + 3))).astype(float)


def compute_pairwise(A, B=None, order=2):
    """By broadcasting: independent of both implementations."""
    return np.linalg.norm(A[:, None] - (A if B is None else B), ord=order, axis=2)


def assert_close(actual, expected, tolerance=1e-9):
    """Equal to within a fraction of the largest finite expected entry."""
    expected = np.asarray(expected, dtype=float)
    assert np.shape(actual) == expected.shape
    size = np.abs(expected[np.isfinite(expected)]).max(initial=0)
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance * size, equal_nan=False)


def assert_same_axes(actual, expected, tolerance=1e-7):
    """Equal up to the sign of each column."""
    assert_close(actual * np.sign((actual * expected).sum(axis=0)), expected, tolerance)


def run_reference(X, n_components=1, **options):
    run = isomap(X, n_components, **options)
    return run.geodesics, run.embedding, run.eigenvalues, run.bridges


def run_estimator(X, n_components=1, **options):
    model = Isomap(n_components=n_components, **options).fit(X)
    return model.dist_matrix_, model.embedding_, model.eigenvalues_, model.bridges_
