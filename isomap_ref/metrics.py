"""Quality measures: compare an embedding with the geodesics, the data, or known coordinates."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.linalg import norm
from numpy.typing import ArrayLike

from isomap_ref.common.arrays import Indices, Matrix
from isomap_ref.common.neighbor_rules import DEFAULT_K, TIE_RTOL, KNeighborsRule
from isomap_ref.fast.metrics import METRICS, generate_row_batches
from isomap_ref.fast.neighbors import DenseIndex
from isomap_ref.fast.neighbors.index import select_neighbors
from isomap_ref.fast.residuals import compute_residual_curve
from isomap_ref.validation.arrays import check_points, check_row_counts
from isomap_ref.validation.distances import check_complete_distances, check_dense_input
from isomap_ref.validation.parameters import (
    MAX_GIGABYTES,
    SizeCheck,
    check_integer,
    check_metric,
)


def residual_variance(G: ArrayLike, Y: ArrayLike) -> float:
    """1 − r², where r is the correlation of G with the distances in Y, in O(n²d) time.

    Parameters
    ----------
    G : array-like of shape (n, n)
    Y : array-like of shape (n, d)

    Returns
    -------
    float
        0 for a perfect match (Tenenbaum, de Silva and Langford, 2000).

    Examples
    --------
    >>> round(residual_variance([[0, 1, 3], [1, 0, 2], [3, 2, 0]], [[0], [10], [30]]), 12)
    0.0
    """
    Y = check_points(Y, "Y")
    G = check_complete_distances(G, "G", _build_size_check("G", Y, is_square=True))
    return float(compute_residual_curve(G, np.arange(len(G)), Y)[-1])


def trustworthiness(
    X: ArrayLike, Y: ArrayLike, n_neighbors: int = DEFAULT_K, *, metric: str = "euclidean"
) -> float:
    """1 − 2 / (nk(2n − 3k − 1)) · Σ_i Σ_j max(0, rank of j from i in X − k), in O(n²p) time.

    j runs over the k nearest neighbors of i in Y. Ties go to the lower index, in both spaces.

    Parameters
    ----------
    X : array-like of shape (n, p)
    Y : array-like of shape (n, d)
    n_neighbors : int
        k, under n / 2.
    metric : str
        That of X, as for :class:`Isomap`. Precomputed distances must cover every pair.

    Returns
    -------
    float
        1 if all neighbors in Y are neighbors in X, and about 0.5 for a random Y (Venna and
        Kaski, 2001).

    Examples
    --------
    >>> trustworthiness([[0], [1], [3], [7]], [[0], [2], [6], [14]], n_neighbors=1)
    1.0
    """
    in_x, in_y = _check_spaces(X, Y, metric)
    return _score_neighbor_ranks(in_y, in_x, n_neighbors)


def continuity(
    X: ArrayLike, Y: ArrayLike, n_neighbors: int = DEFAULT_K, *, metric: str = "euclidean"
) -> float:
    """Trustworthiness with the roles of X and Y exchanged.

    Parameters
    ----------
    X, Y, n_neighbors, metric
        As for :func:`trustworthiness`.

    Returns
    -------
    float
        1 if all neighbors in X are still neighbors in Y (Venna and Kaski, 2001).
    """
    in_x, in_y = _check_spaces(X, Y, metric)
    return _score_neighbor_ranks(in_x, in_y, n_neighbors)


def procrustes_error(truth: ArrayLike, Y: ArrayLike) -> float:
    """The error left by the best translation, rotation, reflection and scaling, in O(nd²) time.

    Parameters
    ----------
    truth : array-like of shape (n, d)
    Y : array-like of shape (n, d')

    Returns
    -------
    float
        As a fraction of the variance of ``truth``, from 0 to 1 (Schönemann, 1966).

    Examples
    --------
    >>> round(procrustes_error([[0, 0], [1, 0], [0, 2]], [[5, 5], [5, 8], [11, 5]]), 12)
    0.0
    """
    truth = check_points(truth, "truth")
    Y = check_points(Y, "Y")
    check_row_counts(truth=len(truth), Y=len(Y))
    if (truth == truth[0]).all():
        raise ValueError("The rows of truth are all identical, so there is no shape to match.")
    A = truth - truth.mean(axis=0)
    B = Y - Y.mean(axis=0)
    correlation = norm(A.T @ B, "nuc") / norm(A) / norm(B) if B.any() else 0.0
    return max(0.0, 1 - float(correlation) ** 2)


class _MetricSpace:
    """The distances among some points, whether given or computed on demand."""

    def __init__(self, data: Matrix, metric: str) -> None:
        self.data = data
        self.metric = METRICS.get(metric)
        self.prepared = self.metric.prepare_points(data) if self.metric else data

    def compute_rows(self, points: Indices) -> Matrix:
        """The distances from each of these points, with inf at the point itself."""
        rows = self.prepared[points]
        rows = self.metric.compute_distances(rows, self.prepared) if self.metric else rows
        np.put_along_axis(rows, points[:, None], np.inf, axis=1)
        return rows

    def iterate_neighbors(self, k: int) -> Iterator[tuple[Indices, Indices]]:
        """Batches of points, each point with a row of its k nearest."""
        all_indices = np.arange(len(self.data))
        if self.metric:
            index = DenseIndex(self.data, self.metric, merge_duplicates=False)
            for edges in index.search(index.training, all_indices, KNeighborsRule(k), all_indices):
                yield edges.tails[::k], edges.heads.reshape(-1, k)
        else:
            for part in generate_row_batches(len(all_indices)):
                chosen = select_neighbors(self.compute_rows(all_indices[part]), KNeighborsRule(k))
                yield all_indices[part], np.nonzero(chosen)[1].reshape(-1, k)


def _build_size_check(name: str, Y: Matrix, is_square: bool) -> SizeCheck:
    def check_size(n: int, feature_count: int) -> None:
        check_row_counts(**{name: n, "Y": len(Y)})
        if is_square and 8 * n * n > MAX_GIGABYTES * 1e9:
            raise ValueError(
                f"{name} must take at most {MAX_GIGABYTES:g} GB as a square matrix; got {n:,} "
                "points. Measure a sample of the rows."
            )

    return check_size


def _check_spaces(X: Any, Y: Any, metric: str) -> tuple[_MetricSpace, _MetricSpace]:
    metric = check_metric(metric)
    Y = check_points(Y, "Y")
    limit = _build_size_check("X", Y, is_square=metric == "precomputed")
    X = check_dense_input(X, metric, MAX_GIGABYTES, limit)
    return _MetricSpace(X, metric), _MetricSpace(Y, "euclidean")


def _score_neighbor_ranks(chosen_in: _MetricSpace, ranked_in: _MetricSpace, k: int) -> float:
    n = len(chosen_in.data)
    k = check_integer(k, "n_neighbors", 1, (n - 1) // 2, " (under half the points)")
    excess = 0
    for points, neighbors in chosen_in.iterate_neighbors(k):
        for part in generate_row_batches(len(points)):
            ranks = _compute_ranks(ranked_in.compute_rows(points[part]), neighbors[part])
            excess += int(np.maximum(ranks - k, 0).sum())
    return 1 - 2 * excess / (n * k * (2 * n - 3 * k - 1))


def _compute_ranks(distances: Matrix, columns: Indices) -> Indices:
    """The rank of each given column in its row's order of distance, counting from 1."""
    values = np.take_along_axis(distances, columns, axis=1)
    low = values * (1 - TIE_RTOL)
    high = np.nextafter(values * (1 + TIE_RTOL), np.inf)
    tie_ranges = np.stack([low, high], axis=1)
    counts = []
    for row, tie_range, farthest in zip(distances, tie_ranges, high.max(axis=1), strict=True):
        nearer = row.compress(row < farthest)
        nearer.sort()
        counts.append(nearer.searchsorted(tie_range))
    below, up_to = np.stack(counts, axis=1)
    for i, j in np.argwhere(up_to > below + 1).tolist():  # a tie, in which lower indices go first
        earlier = distances[i, : columns[i, j]]
        below[i, j] += np.count_nonzero((low[i, j] <= earlier) & (earlier < high[i, j]))
    return below + 1
