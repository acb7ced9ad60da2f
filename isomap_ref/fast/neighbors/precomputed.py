"""Neighbor search in distances that the user supplies, as a dense matrix or a sparse graph."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np

from isomap_ref.common.arrays import Indices, Matrix, Vector, compute_pair_keys, generate_batches
from isomap_ref.common.edges import Edges
from isomap_ref.common.neighbor_rules import TIE_RTOL, NeighborRule, find_first_occurrences
from isomap_ref.fast.neighbors.index import (
    NeighborIndex,
    PairDistance,
    select_edges,
    select_neighbors,
)
from isomap_ref.validation.distance_formats import (
    DistanceKind,
    Distances,
    SparseDistances,
    get_max_distance,
    get_zero_tolerance,
)
from isomap_ref.validation.distances import (
    PrecomputedDistances,
    check_query_distances,
    check_query_zeros,
    sample_columns,
)

MAX_ROUNDING_VALUES = 4


@dataclass(eq=False)
class PrecomputedIndex(NeighborIndex):
    """Each query is a row of distances to the training points, dense or sparse."""

    training: Any
    representative: Indices
    neighbor_limit: int
    kind: DistanceKind
    column_sample: Matrix | None = None  # of a table, to validate zeros in the queries

    @property
    def max_neighbors(self) -> int:
        return self.neighbor_limit

    def get_pair_distance(self) -> PairDistance | None:
        is_table = self.kind is not DistanceKind.GRAPH
        return partial(look_up_distances, self.training) if is_table else None

    def check_queries(self, X: Any, max_gigabytes: float) -> Distances:
        queries = check_query_distances(X)
        if isinstance(queries, np.ndarray) and queries.shape[1] == len(self):
            check_query_zeros(queries, self.unique_rows, self.column_sample)
        return queries

    def search(
        self, queries: Distances, rows: Indices, rule: NeighborRule, groups: Indices | None = None
    ) -> Iterator[Edges]:
        if isinstance(queries, SparseDistances):
            return self._search_edges(queries.edges, rows, rule, groups)
        return self._search_rows(queries, rows, rule, groups)

    def _search_rows(
        self, queries: Matrix, rows: Indices, rule: NeighborRule, groups: Indices | None
    ) -> Iterator[Edges]:
        columns = self.unique_rows
        for part in generate_batches(len(rows), len(columns)):
            batch = rows[part]
            lengths = np.maximum(queries[batch].take(columns, axis=1), 0)
            if groups is not None:
                np.putmask(lengths, groups[batch, None] == groups[columns], np.inf)
            tails, heads = np.divmod(np.flatnonzero(select_neighbors(lengths, rule)), len(columns))
            yield Edges(batch[tails], columns[heads], lengths[tails, heads])

    def _search_edges(
        self, edges: Edges, rows: Indices, rule: NeighborRule, groups: Indices | None
    ) -> Iterator[Edges]:
        edges = edges[np.isin(edges.tails, rows)]
        if groups is not None:
            edges = edges[groups[edges.tails] != groups[self.representative[edges.heads]]]
        tails = np.searchsorted(rows, edges.tails)
        heads = self.representative[edges.heads]
        edges = Edges(tails, heads, np.maximum(edges.lengths, 0)).sort_unique()
        for part in generate_batches(len(rows), int(np.bincount(edges.tails).max(initial=1))):
            yield select_edges(edges.get_out_edges(part), rows[part], rule)


class DistanceMatrixIndex(PrecomputedIndex):
    """A dense matrix: a table of distances, or a graph with inf for no edge."""

    @classmethod
    def from_distances(cls, data: PrecomputedDistances) -> Self:
        D = np.asarray(data.matrix)
        sample = sample_columns(D) if data.kind is DistanceKind.TABLE else None
        return cls(D, _find_duplicate_rows(D), data.max_neighbors, data.kind, sample)

    def drop_training_distances(self) -> Self:
        return replace(self, training=None)


class SparseGraphIndex(PrecomputedIndex):
    """A sparse matrix, whose stored entries are the edges."""

    @classmethod
    def from_distances(cls, data: PrecomputedDistances) -> Self:
        return cls(
            data.matrix, _find_duplicate_vertices(data.matrix), data.max_neighbors, data.kind
        )

    def check_queries(self, X: Any, max_gigabytes: float) -> Distances:
        queries = super().check_queries(X, max_gigabytes)
        if isinstance(queries, SparseDistances) and queries.is_same_graph(self.training):
            return queries.add_diagonal()  # these are the training points, not new ones
        return queries


def look_up_distances(D: Distances, rows: Indices, columns: Indices) -> Vector:
    """D[rows, columns], with an estimate for each missing pair.

    >>> D = np.array([[0, np.inf, 5], [np.inf, 0, 3], [5, 3, 0]])
    >>> look_up_distances(D, np.array([0, 0]), np.array([1, 2]))
    array([2., 5.])
    """
    lengths = D[rows, columns] if isinstance(D, np.ndarray) else D.get_lengths(rows, columns)
    lengths[rows == columns] = 0
    missing = np.flatnonzero(lengths == np.inf)
    keys = compute_pair_keys(rows[missing], columns[missing])
    _, first, positions = np.unique(keys, return_index=True, return_inverse=True)
    distinct = missing[first]  # overlapping patches ask for a pair many times
    for part in generate_batches(len(distinct), len(D)):
        pairs = distinct[part]
        lengths[pairs] = _estimate_distances(D[rows[pairs]], D[columns[pairs]])
    lengths[missing] = lengths[distinct[positions]]
    return lengths


@np.errstate(invalid="ignore")  # inf − inf
def _estimate_distances(a: Matrix, b: Matrix) -> Vector:
    """For rows a and b of D, the triangle inequality's lower bound: the largest |a[k] − b[k]|.

    It is tight if any point k lies in line with the pair. The upper bound needs one between them,
    which a near pair lacks, so it would make a surface look like a solid.
    """
    differences = np.abs(a - b)
    estimates = np.where(differences < np.inf, differences, -1).max(axis=1)
    if (is_unrelated := estimates < 0).any():  # no k is known in both rows, so they are far apart
        estimates[is_unrelated] = get_max_distance(a) + get_max_distance(b)
    return estimates


def _find_duplicate_vertices(graph: Any) -> Indices:
    """Each row's representative. Only a row with a 0 off the diagonal can have or be another's."""
    edges = graph.edges.remove_self_loops()
    candidates = np.unique(edges.tails[edges.lengths <= 0])
    diagonal = Edges(candidates, candidates, np.zeros(len(candidates)))
    edges = Edges.concatenate([edges, diagonal]).sort_unique()
    rows = (edges.get_out_edges(slice(row, row + 1)) for row in candidates)
    keys = ((row.heads.tobytes(), (row.lengths + 0.0).tobytes()) for row in rows)
    representative = np.arange(len(graph))
    representative[candidates] = candidates[find_first_occurrences(keys)]
    return representative


def _find_duplicate_rows(D: Matrix) -> Indices:
    """Each row's representative, allowing for D having come from ‖a‖² + ‖b‖² − 2a·b."""
    representative = np.arange(len(D))
    zero_tolerance = get_zero_tolerance(D)
    for i in range(1, len(D)):
        j = D[i, :i].argmin()
        if D[i, j] <= zero_tolerance and _is_same_point(D[i], D[j], zero_tolerance):
            representative[i] = representative[j]
    return representative


def _is_same_point(a: Vector, b: Vector, zero_tolerance: float) -> bool:
    """That formula leaves duplicates slightly apart, but their other distances agree closely.

    Points that really are that far apart differ by about as much in their other distances, or
    else belong to a tight cluster, whose many different distances are not the few of rounding.
    """
    is_near, differs = a <= zero_tolerance, a != b
    if len(np.unique(a[is_near & differs])) > MAX_ROUNDING_VALUES:
        return False
    rounding_error = a[is_near].max()
    a, b = a[differs & ~is_near], b[differs & ~is_near]
    shorter = np.minimum(a, b)
    tolerance = rounding_error / 1000 if rounding_error > 0 else TIE_RTOL * shorter
    return bool((np.abs(a - b) <= tolerance + 1e-14 * shorter).all())
