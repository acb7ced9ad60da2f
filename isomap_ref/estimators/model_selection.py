"""Choose the number of neighbors k and the dimension d.

Residual variance cannot choose k: it compares Y with a G that itself changes with k, and a graph
with gaps is easy to embed. So the sweep compares each Y with X.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from isomap_ref.common.arrays import Indices, Matrix, Vector, compute_pair_keys
from isomap_ref.common.edges import Edges
from isomap_ref.common.messages import ModelSelectionWarning, report_stage, warn
from isomap_ref.common.neighbor_rules import KNeighborsRule
from isomap_ref.estimators.base import standardize_features
from isomap_ref.estimators.isomap import check_fit_sizes
from isomap_ref.fast.embedding import embed_geodesics
from isomap_ref.fast.graph import build_connected_graph
from isomap_ref.fast.landmarks import compute_landmark_geodesics
from isomap_ref.fast.metrics import EUCLIDEAN
from isomap_ref.fast.neighbors import DenseIndex, NeighborIndex, build_neighbor_index
from isomap_ref.fast.neighbors.index import select_edges
from isomap_ref.fast.residuals import compute_residual_curve
from isomap_ref.validation.arrays import check_finite_array
from isomap_ref.validation.distances import check_input
from isomap_ref.validation.parameters import (
    MAX_GIGABYTES,
    check_integer,
    check_max_gigabytes,
    check_metric,
    check_neighbor_count,
)

DEFAULT_CANDIDATES = (4, 5, 6, 7, 8, 10, 12, 15, 20)
SCORED_RULE = KNeighborsRule(5)  # the neighbors that an embedding should preserve
SCORE_TOLERANCE = 0.02  # fractions of neighbors preserved that are this close differ by chance
NOISE_RESIDUAL_VARIANCE = 2 / 3  # what noise leaves, and hardly any real data
MIN_RELATIVE_GAIN = 0.05  # of the residual variance in one dimension
DISCRETIZATION_GAIN = 0.003  # what a dimension can gain by fitting the graph's own error
MAX_ELBOW_RESIDUAL = 1 / 3


@dataclass(frozen=True, eq=False)
class NeighborSweep:
    """The result of ``sweep_neighbors``. It prints as a table.

    Attributes
    ----------
    k : ndarray
        The candidates, in increasing order.
    pieces : ndarray
        The number of connected components of each graph.
    residual_variance : ndarray
    neighbors_kept : ndarray
        Of each point's 5 nearest neighbors in X, the fraction that are so in Y too.
    """

    k: Indices
    pieces: Indices
    residual_variance: Vector
    neighbors_kept: Vector

    @property
    def recommended(self) -> int:
        """Of the k that keep the most neighbors, and then have the fewest components, the median.

        The ends of that range are next to a k that leaves gaps, or to one that adds a shortcut.
        """
        is_good = self.neighbors_kept >= self.neighbors_kept.max() - SCORE_TOLERANCE
        best = self.k[is_good & (self.pieces == self.pieces[is_good].min())]
        return int(best[len(best) // 2])

    @property
    def fits(self) -> bool:
        """If False, every embedding is poor, and ``recommended`` is only the least poor."""
        return bool(self.residual_variance.min() <= NOISE_RESIDUAL_VARIANCE)

    @property
    def summary(self) -> str:
        return f"recommended: k = {self.recommended}" if self.fits else "no k fits"

    def __str__(self) -> str:
        rows = zip(self.k, self.pieces, self.residual_variance, self.neighbors_kept, strict=True)
        lines = ["{:3} {:11} {:18.4f} {:15.3f}".format(*row) for row in rows]
        header = "  k  components  residual variance  neighbors kept"
        return "\n".join([header, *lines, self.summary])


def sweep_neighbors(
    X: Any,
    candidates: Iterable[int] | None = None,
    *,
    n_components: int = 2,
    metric: str = "euclidean",
    standardize: bool = False,
    n_landmarks: int | None = None,
    max_gigabytes: float = MAX_GIGABYTES,
    verbose: bool = False,
) -> NeighborSweep:
    """Fit Isomap for each candidate k, with one neighbor search, and score the embeddings.

    Parameters
    ----------
    X : array-like or sparse matrix of shape (n, p)
    candidates : iterable of int, optional
        By default, nine values from 4 to 20.
    n_components, metric, standardize, n_landmarks, max_gigabytes
        As for :class:`Isomap`.
    verbose : bool
        Print each k, its progress and its time.

    Returns
    -------
    NeighborSweep

    Examples
    --------
    >>> sweep_neighbors([[0], [1], [3], [10], [11], [13]], [1, 2, 3], n_components=1).pieces
    array([2, 2, 1])
    """
    max_gigabytes = check_max_gigabytes(max_gigabytes)
    metric = check_metric(metric)

    def check_size(n: int, feature_count: int = 1) -> tuple[int, int]:
        return check_fit_sizes(n, n_components, n_landmarks, max_gigabytes)

    X, _ = standardize_features(X, standardize, metric, max_gigabytes, check_size)
    index = build_neighbor_index(check_input(X, metric, max_gigabytes, check_size), metric)
    n = len(index)
    d, m = check_size(n)
    ks = _check_candidates(candidates, index)

    with report_stage(f"neighbors of {n:,} points", verbose):
        nearest = index.find_training_neighbors(
            KNeighborsRule(max(*ks, SCORED_RULE.k)), max_gigabytes
        )
    all_indices = np.arange(n)
    scored_edges = select_edges(nearest, all_indices, SCORED_RULE)
    results = []
    for count, k in enumerate(ks, 1):
        with report_stage(f"k = {k} ({count} of {len(ks)})", verbose):
            chosen = select_edges(nearest, all_indices, KNeighborsRule(k))
            edges, components = build_connected_graph(index, chosen)
            G, landmarks = compute_landmark_geodesics(edges, n, m)
            Y = embed_geodesics(G, landmarks, d).Y
            residual = compute_residual_curve(G, landmarks, Y)[-1]
            del G  # or two would be held at once
            kept = _compute_kept_fraction(scored_edges, Y, index.unique_rows)
            results.append((k, len(components.sizes), residual, kept))
    sweep = NeighborSweep(*map(np.array, zip(*results, strict=True)))
    _warn_if_unreliable(sweep, d)
    return sweep


def _check_candidates(candidates: Any, index: NeighborIndex) -> list[int]:
    if candidates is None:
        candidates = [min(k, index.max_neighbors) for k in DEFAULT_CANDIDATES]
    if not isinstance(candidates, Iterable):
        raise TypeError(f"candidates must list the k to try, such as [5, 10]; got {candidates!r}.")
    if not (ks := {check_neighbor_count(k, len(index), "Each candidate k").k for k in candidates}):
        raise ValueError("candidates is empty. Give at least one k to try.")
    index.check_rule(KNeighborsRule(max(ks)))
    return sorted(ks)


def _compute_kept_fraction(edges: Edges, Y: Matrix, rows: Indices) -> float:
    """The fraction of these edges that are also neighbors in Y, among the given rows."""
    if not len(edges):
        return 1.0
    in_y = DenseIndex(Y[rows], EUCLIDEAN, merge_duplicates=False).find_training_neighbors(
        SCORED_RULE
    )
    keys_in_y = compute_pair_keys(rows[in_y.tails], rows[in_y.heads])
    return float(np.isin(edges.compute_keys(), keys_in_y).mean())


def _warn_if_unreliable(sweep: NeighborSweep, d: int) -> None:
    if not sweep.fits:
        warn(
            f"No k fits: with n_components={d}, the lowest residual variance is "
            f"{sweep.residual_variance.min():.2f}. The data is noise, or needs more dimensions.",
            ModelSelectionWarning,
        )
    if sweep.pieces.min() > 1:
        warn(
            "No candidate k connects the points. Try larger ones, or embed each connected "
            "component separately.",
            ModelSelectionWarning,
        )


def estimate_dimension(residuals: ArrayLike, *, at_most: int | None = None) -> int:
    """The intrinsic dimension, as the elbow of the residual variance (Tenenbaum et al., 2000).

    That is the first d after which the next gains under a twentieth of the curve's first value,
    plus 0.003.

    Parameters
    ----------
    residuals : array-like of shape (n_components,)
        From ``Isomap.residual_variance()``.
    at_most : int, optional
        A known bound on the dimension.

    Returns
    -------
    int
        For a curve without an elbow, its length, with a warning.

    Examples
    --------
    >>> estimate_dimension([0.201, 0.087, 0.026, 0.022, 0.020])
    3
    """
    if np.ndim(residuals) != 1 or np.size(residuals) < 2:
        raise ValueError("Give the residual variance for 1, 2, … dimensions: at least 2 values.")
    curve = check_finite_array([residuals], "residuals")[0]
    gains = -np.diff(curve, append=0)  # past its end, the curve can at best fall to 0
    is_elbow = gains <= MIN_RELATIVE_GAIN * curve[0] + DISCRETIZATION_GAIN
    if at_most is not None and check_integer(at_most, "at_most", 1) <= len(curve):
        curve = curve[:at_most]
        is_elbow = np.append(is_elbow[: at_most - 1], True)
    d = int(np.argmax(is_elbow)) + 1
    if is_elbow.any() and curve[d - 1] <= MAX_ELBOW_RESIDUAL:
        return d
    if is_elbow.any() or curve[-1] > NOISE_RESIDUAL_VARIANCE:
        message = (
            f"Nothing fits: the residual variance is still {curve[-1]:.2f} with "
            f"n_components={len(curve)}. The data is noise, or has many more dimensions."
        )
    else:
        message = (
            f"The curve is too short to show an elbow: it is still falling at {len(curve)} "
            f"dimensions. Fit again with a larger n_components, such as {max(10, 2 * len(curve))}."
        )
    warn(message, ModelSelectionWarning)
    return len(curve)
