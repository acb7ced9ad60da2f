"""Exact neighbor search among sparse points, which stay sparse."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from isomap_ref.common.arrays import Indices, Matrix, Vector, generate_batches
from isomap_ref.common.edges import Edges
from isomap_ref.common.neighbor_rules import NeighborRule, find_first_occurrences
from isomap_ref.common.sparse import MAX_SPARSE_DENSITY, SparseRows
from isomap_ref.fast.metrics import (
    Metric,
    estimate_center,
    get_rdist_error_bound,
)
from isomap_ref.fast.neighbors.filters import compute_rdist_threshold, mask_same_group, select_below
from isomap_ref.fast.neighbors.index import PointIndex, select_edges
from isomap_ref.validation.arrays import check_points, check_sparse_points, is_sparse

OVERLAP_BATCH_ENTRIES = 300_000  # pairs of entries that share a column
MIN_BATCH_ROWS = 64  # for a matrix product to run at speed


class SparseIndex(PointIndex):
    """An rdist is a sum over the columns, which is taken in two parts.

    The few frequent columns, such as those of "the" and "of", form a small dense matrix. In the
    rare ones, two rows are treated as disjoint, less a correction from an inverted index.
    """

    def __init__(self, X: SparseRows, metric: Metric) -> None:
        self.metric = metric
        self.X = X
        self.training = metric.prepare_points(X)
        keys = self.training.replace_values(metric.get_duplicate_keys(self.training.csr.data))
        self.representative = find_first_occurrences(
            tuple(part.tobytes() for part in keys.get_row(i)) for i in range(len(X))
        )
        unique = self.training.take(self.unique_rows, 0)
        column_counts = np.bincount(unique.csr.indices, minlength=X.shape[1])
        self.is_frequent = column_counts > MAX_SPARSE_DENSITY * len(unique)
        frequent, rare, self.rare_norms = self._split_columns(unique)
        self.center = estimate_center(frequent)
        self.frequent = frequent - self.center
        self.inverted_index = rare.csr.T.tocsr()

    def check_queries(self, X: Any, max_gigabytes: float) -> SparseRows:
        X = X if is_sparse(X) else type(self.X.csr)(check_points(X))
        return self.metric.prepare_points(check_sparse_points(X))

    def search(
        self, queries: SparseRows, rows: Indices, rule: NeighborRule, groups: Indices | None = None
    ) -> Iterator[Edges]:
        rtol = get_rdist_error_bound(self.X.shape[1], np.float64)
        for part in generate_batches(len(rows), len(self.unique_rows), min_rows=MIN_BATCH_ROWS):
            batch = queries.take(rows[part], 0)
            rdist, norms = self._compute_rdist(batch)
            if groups is not None:
                mask_same_group(rdist, groups[rows[part]], groups[self.unique_rows])
            threshold = compute_rdist_threshold(rdist, rule, self.metric, norms[:, None], rtol)
            pairs = select_below(threshold, rdist, self.unique_rows)
            lengths = self.metric.convert_to_distances(
                pairs.lengths, norms[pairs.tails], batch, pairs.tails, self.training, pairs.heads
            )
            yield select_edges(Edges(pairs.tails, pairs.heads, lengths), rows[part], rule)

    def _split_columns(self, X: SparseRows) -> tuple[Matrix, SparseRows, Vector]:
        """The frequent columns, the rare ones, and each row's rdist from 0 in the rare ones."""
        frequent = X.take(np.flatnonzero(self.is_frequent), 1).csr.toarray()
        rare = X.replace_values(X.csr.data * ~self.is_frequent[X.csr.indices])
        return frequent, rare, self.metric.reduce_differences(rare)

    def _compute_rdist(self, queries: SparseRows) -> tuple[Matrix, Vector]:
        """From each query to each unique training row, and to the center."""
        frequent, rare, rare_norms = self._split_columns(queries)
        frequent -= self.center
        rdist = self.metric.compute_float64_rdist(frequent, self.frequent)
        rdist += self.rare_norms
        rdist += rare_norms[:, None]
        pair_count = np.diff(self.inverted_index.indptr)[rare.csr.indices].sum()
        for rows in generate_batches(len(rare), pair_count // len(rare), OVERLAP_BATCH_ENTRIES):
            rdist[rows] -= self._sum_overlaps(rare.csr[rows])
        return rdist, rare_norms + self.metric.reduce_differences(frequent)

    def _sum_overlaps(self, queries: Any) -> Matrix:
        """From each row of a CSR matrix to each training row, the sum over shared columns."""
        postings = self.inverted_index[queries.indices]  # the training rows in each entry's column
        query_values = queries.data.repeat(np.diff(postings.indptr))
        overlaps = self.metric.compute_overlap(query_values, postings.data)
        by_query = overlaps, postings.indices, postings.indptr[queries.indptr]
        shape = queries.shape[0], postings.shape[1]
        return type(postings)(by_query, shape=shape).toarray()  # sums repeated entries
