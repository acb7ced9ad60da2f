"""How distances are stored (square, triangular, condensed or sparse), and what the gaps mean."""

from collections.abc import Iterator, Sized
from dataclasses import dataclass
from enum import Enum, auto
from itertools import combinations_with_replacement
from math import isqrt
from typing import Any

import numpy as np

from isomap_ref.common.arrays import Indices, Matrix, Vector, compute_pair_keys, generate_batches
from isomap_ref.common.edges import Edges
from isomap_ref.common.messages import format_items
from isomap_ref.common.neighbor_rules import DEFAULT_K
from isomap_ref.validation.arrays import (
    INPUT_RTOL,
    check_array,
    check_shape,
    check_square,
    convert_to_array,
    is_sparse,
)
from isomap_ref.validation.parameters import SizeCheck

FLOAT32_STEP = 2.0**-24  # between the values that 1 − similarity can take in float32
TILE_SIZE = 256  # a square of this side and its transpose fit in cache together
MIN_TABLE_DENSITY = 0.9  # with this fraction of its pairs, a matrix is not a choice of edges
MAX_RANDOM_ODDS_RATIO = 3


@dataclass(frozen=True)
class SparseDistances:
    """A distance matrix of which only some entries, the sorted edges, are known."""

    edges: Edges
    shape: tuple[int, int]

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: Indices) -> Matrix:
        """Dense rows, with inf for no edge."""
        rows, positions = np.unique(rows, return_inverse=True)
        result = np.full((len(rows), self.shape[1]), np.inf)
        for output, row in zip(result, rows.tolist(), strict=True):
            edges = self.edges.get_out_edges(slice(row, row + 1))
            output[edges.heads] = edges.lengths
        return result[positions]

    def get_lengths(self, rows: Indices, columns: Indices) -> Vector:
        """The entry for each (row, column), or inf."""
        keys, queries = self.edges.compute_keys(), compute_pair_keys(rows, columns)
        found = np.searchsorted(keys[:-1], queries)
        return np.where(keys[found] == queries, self.edges.lengths[found], np.inf)

    def to_dense(self) -> Matrix:
        """With inf for no edge."""
        W = np.full(self.shape, np.inf)
        W[self.edges.tails, self.edges.heads] = self.edges.lengths
        return W

    def symmetrize(self) -> SparseDistances:
        return SparseDistances(self.edges.symmetrize(), self.shape)

    def is_same_graph(self, symmetric: SparseDistances) -> bool:
        if self.shape != symmetric.shape:
            return False
        a, b = self.edges.symmetrize(), symmetric.edges
        return all(map(np.array_equal, vars(a).values(), vars(b).values(), strict=True))

    def add_diagonal(self) -> SparseDistances:
        """Store each point's distance of 0 from itself."""
        points = np.arange(len(self))
        edges = Edges.concatenate([self.edges, Edges(points, points, np.zeros(len(self)))])
        return SparseDistances(edges.sort_unique(), self.shape)


type Distances = Matrix | SparseDistances


def get_entries(data: Distances) -> Vector:
    return data.edges.lengths if isinstance(data, SparseDistances) else data


def to_dense_distances(data: Distances) -> Matrix:
    """The distances among one set of points, with inf for no edge."""
    return data.add_diagonal().to_dense() if isinstance(data, SparseDistances) else data


def get_zero_tolerance(data: Distances) -> float:
    """What counts as 0 among these distances. It follows their median, which ignores outliers."""
    entries = get_entries(data).flat
    sample = np.concatenate([entries[:1000], entries[:: len(entries) // 1000 + 1]])
    sample = sample[(sample > 0) & np.isfinite(sample)]
    if not len(sample):
        return 0.0
    # The error in 1 − similarity does not shrink with the result.
    is_from_float32 = not (sample % FLOAT32_STEP).any()
    return max(INPUT_RTOL * float(np.median(sample)), 64 * FLOAT32_STEP * is_from_float32)


def get_max_distance(data: Distances) -> float:
    """The largest finite entry."""
    entries = get_entries(data)
    largest = entries.max(initial=0)
    return float(largest if largest < np.inf else entries.max(initial=0, where=entries < np.inf))


def symmetrize_matrix(D: Matrix) -> Matrix:
    """A new matrix with the shorter of D[i,j] and D[j,i], and no rounding error around 0."""
    result = np.empty(D.shape)
    for rows, columns in generate_tiles(len(D)):
        tile = np.minimum(D[rows, columns], D[columns, rows].T).clip(min=0)
        result[rows, columns] = tile
        result[columns, rows] = tile.T
    np.fill_diagonal(result, 0)
    return result


def generate_tiles(n: int) -> Iterator[tuple[slice, slice]]:
    """The squares on and below the diagonal."""
    return ((b, a) for a, b in combinations_with_replacement(generate_batches(n, 1, TILE_SIZE), 2))


def read_distance_rows(data: Any, name: str) -> Distances:
    """Those of a sparse matrix are its stored entries, zeros included.

    Of an entry that is stored twice, as the faces of a mesh store an edge, the shortest counts.
    """
    if not is_sparse(data):
        return check_array(data, name)
    check_shape(data, data.shape, name)
    coo = data.tocoo()
    lengths = check_array(coo.data[None], name)[0] if coo.nnz else np.zeros(0)
    edges = Edges(coo.row.astype(np.intp), coo.col.astype(np.intp), lengths)
    return SparseDistances(edges[lengths != np.inf].sort_unique(), data.shape)


def read_square_matrix(data: Any, name: str, limit: SizeCheck) -> Distances:
    """The distances among one set of points. The result may share the caller's memory.

    >>> read_square_matrix([3, 4, 5], "D", lambda n, p: None).tolist()
    [[0.0, 3.0, 4.0], [3.0, 0.0, 5.0], [4.0, 5.0, 0.0]]
    """
    if _is_ragged_triangle(data):
        return _expand_ragged_triangle(data, name, limit)
    shape = data.shape if hasattr(data, "shape") else convert_to_array(data, name).shape
    if len(shape) == 1 and shape[0] and not is_sparse(data):
        return _expand_condensed(data, name, limit)
    check_shape(data, shape, name)
    if shape[0] == shape[1]:
        limit(shape[0], 1)
    matrix = read_distance_rows(data, name)
    check_square(shape, name)
    _check_axis_labels(data, name)
    return matrix


def mirror_triangle(data: Distances) -> Distances:
    """If one half of a dense matrix is blank (0 or NaN), copy the other half into it."""
    if isinstance(data, np.ndarray):
        for lower in (data, data.T):
            is_blank = (((row == 0) | np.isnan(row))[i + 1 :].all() for i, row in enumerate(lower))
            if all(is_blank) and any(_has_length(row[:i]) for i, row in enumerate(lower)):
                return np.where(np.tri(len(lower), dtype=bool), lower, lower.T)
    return data


def is_triangle(data: Distances) -> bool:
    """Whether it is square, with no distance on the diagonal and none on one side of it."""
    if not 1 < len(data) == data.shape[1]:
        return False
    if isinstance(data, SparseDistances):
        edges = data.edges[data.edges.lengths != 0]
        return np.unique(np.sign(edges.tails - edges.heads)).tolist() in ([-1], [1])
    return any(not any(_has_length(row[i:]) for i, row in enumerate(D)) for D in (data, data.T))


def _has_length(entries: Vector) -> bool:
    return bool(((entries > 0) & (entries < np.inf)).any())


def _check_axis_labels(data: Any, name: str) -> None:
    """A pivot of pairs omits the first point from one axis and the last from the other."""
    if not (hasattr(data, "index") and hasattr(data, "columns")):
        return
    rows, columns = list(data.index), list(data.columns)
    is_labeled = list(range(len(rows))) not in (rows, columns) or data.index.name is not None
    if is_labeled and rows != columns and not set(rows).isdisjoint(columns):
        raise ValueError(
            f"{name} must list the same points on both axes, in one order; got the rows "
            f"{format_items(rows)} and the columns {format_items(columns)}. With names = "
            f"{name}.index.union({name}.columns), use {name}.reindex(index=names, columns=names)."
        )


def _is_ragged_triangle(data: Any) -> bool:
    """Whether it is nested lists, each one longer than the last, or each one shorter."""
    if not isinstance(data, list | tuple) or not all(isinstance(row, Sized) for row in data):
        return False
    widths = [len(row) for row in data if len(row)]
    return len(widths) > 1 and list(range(1, len(widths) + 1)) in (widths, widths[::-1])


def _expand_ragged_triangle(data: Any, name: str, limit: SizeCheck) -> Matrix:
    """The lists may include the diagonal or leave it out."""
    rows = [check_array([row], name)[0] for row in data if len(row)]
    is_lower = len(rows[0]) == 1
    offset = int(any(row[-1 if is_lower else 0] for row in rows))
    n = len(rows) + offset
    limit(n, 1)
    i, j = np.tril_indices(n, -offset) if is_lower else np.triu_indices(n, offset)
    D = np.zeros((n, n))
    D[i, j] = D[j, i] = np.concatenate(rows)
    return D


def _expand_condensed(data: Any, name: str, limit: SizeCheck) -> Matrix:
    """The pairs are in the order of SciPy's pdist and R's dist: (0,1), (0,2), …, (1,2), …"""
    n = isqrt(2 * len(data)) + 1
    if n * (n - 1) // 2 != len(data):
        raise ValueError(
            f"{name} is 1-D, so it must hold one distance for each pair of points, as pdist's "
            f"result does. But no set of points has {len(data):,} pairs. Give a square matrix."
        )
    limit(n, 1)
    lengths = check_array(convert_to_array(data, name)[None], name)[0]
    D = np.zeros((n, n))
    for i, row in enumerate(np.split(lengths, np.arange(n - 1, 1, -1).cumsum())):
        D[i, i + 1 :] = D[i + 1 :, i] = row
    return D


class DistanceKind(Enum):
    """What the missing entries of a precomputed matrix mean."""

    TABLE = auto()  # they were not measured, and neighbors are still to be chosen
    GRAPH = auto()  # the stored entries are the chosen edges
    AMBIGUOUS = auto()  # most are missing, but near pairs as often as far ones


def count_known_distances(data: Distances) -> Indices:
    """In each row, off the diagonal."""
    if isinstance(data, SparseDistances):
        return np.bincount(data.edges.remove_self_loops().tails, minlength=len(data))
    return np.count_nonzero(data < np.inf, axis=1) - 1


def is_nearly_complete(degrees: Indices, column_count: int) -> bool:
    return bool(degrees.mean() > MIN_TABLE_DENSITY * (column_count - 1))


def classify_distances(data: Distances, degrees: Indices) -> DistanceKind:
    """In a neighbor graph, two points near a third are linked far more often than any two are.

    In a lattice they are linked far less often. In a table with gaps, about as often.
    """
    n = len(data)
    if is_nearly_complete(degrees, n):
        return DistanceKind.TABLE
    density = degrees.mean() / max(1, n - 1)
    if degrees.mean() <= 2 * DEFAULT_K or density < 0.01:  # there is little to choose from
        return DistanceKind.GRAPH
    centers = np.flatnonzero(degrees >= 2 * DEFAULT_K)
    centers = centers[:: len(centers) // 300 + 1]
    rows = data[centers]
    rows[np.arange(len(centers)), centers] = np.inf
    nearest = np.argsort(rows, axis=1)[:, : 2 * DEFAULT_K]
    is_linked = np.take_along_axis(data[nearest[:, 0]], nearest[:, 1:], axis=1) < np.inf
    linked_odds = is_linked.mean() * (1 - density)
    random_odds = (1 - is_linked.mean()) * density
    if max(linked_odds, random_odds) > MAX_RANDOM_ODDS_RATIO * min(linked_odds, random_odds):
        return DistanceKind.GRAPH
    return DistanceKind.TABLE if density > 1 / 2 else DistanceKind.AMBIGUOUS
