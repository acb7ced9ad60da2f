"""Approximate reduced distances with a proven error bound rule out nearly every pair."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from isomap_ref.common.arrays import Indices, Matrix, Vector, generate_batches
from isomap_ref.common.edges import Edges
from isomap_ref.common.neighbor_rules import TIE_RTOL, KNeighborsRule, NeighborRule
from isomap_ref.fast.metrics import Metric, estimate_center, get_rdist_error_bound

FILTER_BATCH_ENTRIES = 1_000_000
MAX_FLOAT64_ROWS = 1200
MIN_FLOAT64_FEATURES = 100
MAX_FLOAT32_FEATURES = 100_000  # beyond this, the error bound does not hold
MIN_SQUARED_NORM = 1e-20  # float32 holds these two with a wide margin
MAX_SQUARED_NORM = 1e30
MAX_SYMMETRIC_PRODUCT_ROWS = 2100  # multiplied at once, since Z @ Z.T skips half the work
PRODUCT_BATCH_ENTRIES = 3_000_000
EXACT_COST_RATIO = 30  # an exact distance costs about this many float64 approximations


def compute_rdist_threshold(
    rdist: Matrix, rule: NeighborRule, metric: Metric, norms: Matrix, rtol: float
) -> Matrix:
    """For each query, an rdist that all its true neighbors are below.

    Each rdist must be within ``rtol`` × (itself + its row's norm) of the truth. That counts
    twice: the k-th may be too low, and a neighbor's too high.
    """
    if isinstance(rule, KNeighborsRule):
        bound = np.maximum(_bound_kth_smallest(rdist, rule.k), 0).astype(float)
    else:
        bound = np.full(norms.shape, metric.dist_to_rdist(rule.radius))
    return np.nextafter(bound * (1 + 4 * TIE_RTOL) + 3 * rtol * (bound + norms), np.inf)


def _bound_kth_smallest(rdist: Matrix, k: int) -> Matrix:
    """An upper bound on each row's k-th smallest: the k-th smallest among minima of groups."""
    group_count = max(64, 4 * k)
    if rdist.shape[1] > 2 * group_count:
        width = rdist.shape[1] // group_count * group_count
        remainder = rdist[:, width:]  # in sorted data, these may be the nearest
        rdist = rdist[:, :width].reshape(len(rdist), -1, group_count).min(axis=1)
        first_groups = rdist[:, : remainder.shape[1]]
        np.minimum(first_groups, remainder, out=first_groups)
    if rdist.shape[1] < k:
        return np.full((len(rdist), 1), np.inf)
    return np.partition(rdist, k - 1, axis=1)[:, k - 1 : k]


def select_below(threshold: Matrix, rdist: Matrix, columns: Indices) -> Edges:
    """The pairs under the threshold, with their rdist as lengths."""
    selected = np.flatnonzero(rdist < threshold)
    tails, heads = np.divmod(selected, len(columns))
    return Edges(tails, columns[heads], rdist.take(selected))


def mask_same_group(rdist: Matrix, row_groups: Indices, column_groups: Indices) -> None:
    is_same = row_groups.astype(np.int32)[:, None] == column_groups.astype(np.int32)
    np.putmask(rdist, is_same, np.inf)


@dataclass(frozen=True)
class CandidateFilter:
    """For a few nearby queries, finds the training rows that might be their neighbors."""

    metric: Metric
    rule: NeighborRule
    queries: Matrix
    training: Matrix
    groups: tuple[Indices, Indices] | None  # of the queries and of the training rows

    def approximate_rdist(self, columns: Indices) -> Matrix:
        """From each query to the given training rows; inf within a group."""
        rdist = self.metric.approximate_centered_rdist(self.queries, self.training.take(columns, 0))
        if self.groups is not None:
            mask_same_group(rdist, self.groups[0], self.groups[1][columns])
        return rdist

    def compute_threshold(self, rdist: Matrix) -> Matrix:
        return compute_rdist_threshold(rdist, self.rule, self.metric, *self._error_bounds)

    def find_pairs(self, columns: Indices) -> Iterable[Edges]:
        """A radius can be applied to each batch of columns alone; the k rule cannot."""
        batches = generate_batches(len(columns), len(self.queries), FILTER_BATCH_ENTRIES)
        parts = (self._filter_columns(columns[batch]) for batch in batches)
        if not isinstance(self.rule, KNeighborsRule) or len(batches) <= 1:
            return parts
        heads, rdist = Edges.concatenate(parts).sort_unique().to_padded(len(self.queries))
        return [Edges.from_padded(heads, rdist, rdist < self.compute_threshold(rdist))]

    def _filter_columns(self, columns: Indices) -> Edges:
        rdist = self.approximate_rdist(columns)
        return select_below(self.compute_threshold(rdist), rdist, columns)

    @cached_property
    def _error_bounds(self) -> tuple[Matrix, float]:
        return self.metric.get_error_bounds(self.queries)


class ProductFilter:
    """A centered copy of the training rows, which filters by one large matrix product.

    In float32 the product takes half the time. In float64 it also gives the candidates' distances,
    which saves more than that if the rows are few and wide.
    """

    def __init__(self, metric: Metric, X: Matrix, rows: Indices) -> None:
        self.metric = metric
        self.X = X
        self.rows = rows
        self.is_exact = len(rows) <= MAX_FLOAT64_ROWS and X.shape[1] >= MIN_FLOAT64_FEATURES
        self.dtype = np.float64 if self.is_exact else np.float32
        self.center = estimate_center(X)
        self.Z, self.norms = self._convert_rows(X, rows)
        self.rtol = get_rdist_error_bound(X.shape[1], self.dtype)
        is_in_range = MIN_SQUARED_NORM < self.norms.max() < MAX_SQUARED_NORM
        self.is_usable = is_in_range and X.shape[1] <= MAX_FLOAT32_FEATURES

    def find_pairs(
        self, queries: Matrix, rows: Indices, rule: NeighborRule, groups: Indices | None
    ) -> Iterator[tuple[Indices, Edges, Indices]]:
        """A batch at a time: the rows filtered, their candidate edges, and the rows unresolved."""
        expected_count = 2 * rule.k if isinstance(rule, KNeighborsRule) else 0
        max_count = expected_count + len(self.rows) / EXACT_COST_RATIO
        for batch, rdist, norms in self.iterate_rdist(queries, rows, groups is not None):
            if groups is not None:
                mask_same_group(rdist, groups[batch], groups[self.rows])
            padded_norms = norms[:, None] + MIN_SQUARED_NORM  # covers whatever underflowed
            threshold = compute_rdist_threshold(rdist, rule, self.metric, padded_norms, self.rtol)
            threshold = np.minimum(threshold, 100 * MAX_SQUARED_NORM)  # still above every rdist
            pairs = select_below(threshold.astype(self.dtype), rdist, self.rows)
            counts = np.bincount(pairs.tails, minlength=len(batch))
            is_resolved = (counts <= max_count) & (norms < MAX_SQUARED_NORM)
            pairs, resolved = pairs.select_tails(is_resolved), batch[is_resolved]
            ends = queries, resolved[pairs.tails], self.X, pairs.heads
            if self.is_exact:
                pair_norms = padded_norms[is_resolved, 0][pairs.tails]
                lengths = self.metric.convert_to_distances(pairs.lengths, pair_norms, *ends)
            else:
                lengths = self.metric.compute_pair_distances(*ends)
            yield resolved, Edges(pairs.tails, pairs.heads, lengths), batch[~is_resolved]

    def iterate_rdist(
        self, queries: Matrix, rows: Indices, is_training: bool
    ) -> Iterator[tuple[Indices, Matrix, Vector]]:
        """Batches of rows, with ‖a‖² + ‖b‖² − 2a·b and ‖a‖²."""
        is_small = len(rows) <= MAX_SYMMETRIC_PRODUCT_ROWS
        is_symmetric = is_training and is_small and np.array_equal(rows, self.rows)
        batches = generate_batches(len(rows), len(self.Z), PRODUCT_BATCH_ENTRIES, 128)
        for batch in [slice(None)] if is_symmetric else batches:
            A, norms = (
                (self.Z, self.norms) if is_symmetric else self._convert_rows(queries, rows[batch])
            )
            A[norms >= MAX_SQUARED_NORM] = 0  # such a query is left unresolved
            products = A @ self.Z.T
            for part in generate_batches(*products.shape):
                rdist = products[part]
                rdist *= -2
                rdist += self.norms
                rdist += np.minimum(norms[part, None], MAX_SQUARED_NORM)
                yield rows[batch][part], rdist, norms[part].astype(float)

    @np.errstate(over="ignore")
    def _convert_rows(self, X: Matrix, rows: Indices) -> tuple[Matrix, Vector]:
        Z: Matrix = np.empty((len(rows), X.shape[1]), self.dtype)
        for part in generate_batches(len(Z), X.shape[1], 30_000):
            Z[part] = X.take(rows[part], 0) - self.center
        return Z, np.vecdot(Z, Z)
