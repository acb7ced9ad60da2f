"""Validate distances and graphs: first one function for each use, then the checks that they list.

A dense matrix is checked without a copy.
"""

from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from isomap_ref.common.arrays import Indices, Mask, Matrix, generate_batches
from isomap_ref.common.edges import Edges
from isomap_ref.common.messages import InputWarning, warn
from isomap_ref.common.sparse import MAX_SPARSE_DENSITY, Features
from isomap_ref.validation.arrays import (
    INPUT_RTOL,
    check_magnitude,
    check_points,
    check_sparse_points,
    is_sparse,
    raise_on_first_invalid,
)
from isomap_ref.validation.distance_formats import (
    DistanceKind,
    Distances,
    SparseDistances,
    classify_distances,
    count_known_distances,
    generate_tiles,
    get_entries,
    get_max_distance,
    get_zero_tolerance,
    is_triangle,
    mirror_triangle,
    read_distance_rows,
    read_square_matrix,
    symmetrize_matrix,
    to_dense_distances,
)
from isomap_ref.validation.parameters import NO_LIMIT, SizeCheck, check_memory

COMPLETE_HINT = "Every distance is needed; if some are unknown, write inf for them and use Isomap"
SAMPLED_COLUMN_COUNT = 32
ZERO_HINT = (
    "If 0 stands for no edge, write inf instead, or pass a SciPy sparse matrix. "
    "If the distance really is 0, write 1e-30"
)
QUERY_ZERO_HINT = f"If these rows were cut from a triangle, fill in its other half. {ZERO_HINT}"


def check_weight_matrix(data: Any, name: str = "W", limit: SizeCheck = NO_LIMIT) -> Matrix:
    """A new matrix of a directed graph, with inf for no edge. Weights may be negative."""
    stored = _check_diagonal(read_square_matrix(data, name, limit), name)
    W = to_dense_distances(stored).copy()
    np.fill_diagonal(W, 0)
    _check_lengths(np.abs(W), name)
    raise_on_first_invalid(np.isneginf(W), f"{name} holds -inf at {{}}. Write inf for no edge.")
    W[(W < 0) & (-get_zero_tolerance(W) <= W) & (W == W.T)] = 0  # rounding error
    _check_zeros(W, name, exact=_get_zero_fraction(W) > 1 / 4)  # too many to come from rounding
    return W


def check_distances(data: Any, name: str = "D", limit: SizeCheck = NO_LIMIT) -> Matrix:
    """A new, exactly symmetric matrix, with inf for an unknown distance."""
    return symmetrize_matrix(to_dense_distances(_check_undirected(data, name, limit)[0]))


def check_complete_distances(data: Any, name: str = "G", limit: SizeCheck = NO_LIMIT) -> Matrix:
    """A new, exactly symmetric matrix with a distance for every pair. It need not be a metric."""
    stored, _ = _check_undirected(data, name, limit, COMPLETE_HINT)
    return check_no_missing(symmetrize_matrix(to_dense_distances(stored)), name)


def check_no_missing(data: Distances, name: str) -> Matrix:
    """Dense rows of distances, none of them unknown."""
    D = data.to_dense() if isinstance(data, SparseDistances) else data
    if D.max() == np.inf:
        raise_on_first_invalid(
            np.isinf(D),
            f"{name} is inf, or sparse and not stored, at {{}}, but every distance is needed. For "
            "a graph, find its shortest paths first, as Isomap does; if it is disconnected, use "
            "join_pieces.",
        )
    return D


def check_query_distances(data: Any, name: str = "X") -> Distances:
    """From each new point to the training points. A triangle can only be the training rows."""
    rows = read_distance_rows(data, name)
    if is_triangle(rows):
        stored, _ = _check_undirected(data, name, NO_LIMIT)
        if isinstance(stored, SparseDistances):
            return stored.symmetrize().add_diagonal()
        return symmetrize_matrix(stored)
    _check_lengths(rows, name, is_query=True)
    return rows


def _check_undirected(
    data: Any, name: str, limit: SizeCheck, missing_hint: str = "Write inf for no edge"
) -> tuple[Distances, bool]:
    """Undirected distances as they are stored, and whether any pair is stored one way only."""
    stored = _check_diagonal(mirror_triangle(read_square_matrix(data, name, limit)), name)
    _check_lengths(stored, name, missing_hint)
    if isinstance(stored, np.ndarray):
        _check_zeros(stored, name)
    return stored, _check_transpose(stored, name)


@dataclass(frozen=True)
class PrecomputedDistances:
    """Symmetric distances from which to choose neighbors."""

    matrix: Distances  # if dense, it keeps its rounding error, and may be the caller's own
    kind: DistanceKind
    max_neighbors: int  # the largest k that the stored entries can supply


def check_precomputed(data: Any, max_gigabytes: float, limit: SizeCheck) -> PrecomputedDistances:
    """An estimator's X, with ``metric="precomputed"``."""

    def check_size(n: int, feature_count: int) -> None:
        limit(n, feature_count)
        if getattr(data, "ndim", None) == 1:  # even a landmark fit expands a condensed vector
            check_memory(n * n, max_gigabytes, "X, as a square matrix,", "Pass a sparse graph")

    matrix, is_one_way = _check_undirected(data, "X", check_size)
    stored_degrees = degrees = count_known_distances(matrix)
    if is_one_way:
        matrix = (
            symmetrize_matrix(matrix) if isinstance(matrix, np.ndarray) else matrix.symmetrize()
        )
        degrees = count_known_distances(matrix)
    kind = classify_distances(matrix, degrees)
    if kind is DistanceKind.TABLE:
        return PrecomputedDistances(to_dense_distances(matrix), kind, len(matrix) - 1)
    # Equal degrees are the k of a stored k-nearest-neighbor graph. Otherwise they may vary.
    supply = degrees if np.ptp(stored_degrees) else stored_degrees
    return PrecomputedDistances(matrix, kind, int(np.quantile(supply, 0.9, method="higher")))


type Input = Features | PrecomputedDistances


def check_input(X: Any, metric: str, max_gigabytes: float, limit: SizeCheck) -> Input:
    """The training data of a neighbor search. Points that are nearly all zeros stay sparse."""
    if metric == "precomputed":
        return check_precomputed(X, max_gigabytes, limit)
    if is_sparse(X) and 0 < X.nnz <= MAX_SPARSE_DENSITY * prod(X.shape):
        points = check_sparse_points(X, limit)
        warn_if_distances(points.csr)
        return points
    return check_dense_input(X, metric, max_gigabytes, limit)


def check_dense_input(X: Any, metric: str, max_gigabytes: float, limit: SizeCheck) -> Matrix:
    """Points, or a new matrix of all their distances."""
    if metric == "precomputed":
        return check_complete_distances(X, "X", limit)
    points = check_points(X, "X", max_gigabytes, limit)
    warn_if_distances(X if is_sparse(X) else points)
    return points


def warn_if_distances(X: Any) -> None:
    """Points that pass every check on distances almost surely are distances."""
    if not 3 <= X.shape[0] == X.shape[1] or not X.sum():
        return
    try:
        _check_undirected(X, "X", NO_LIMIT)
    except ValueError:
        return
    warn(
        "X looks like a matrix of distances, but each row is being read as a point. Isomap, "
        "ClassicalMDS and the quality measures take distances with metric='precomputed'.",
        InputWarning,
    )


def _check_diagonal(data: Distances, name: str) -> Distances:
    """It must be 0, or blank (NaN or inf). A blank one is replaced by 0."""
    if isinstance(data, SparseDistances):
        diagonal = data.edges[data.edges.tails == data.edges.heads]
    else:
        diagonal = Edges(np.arange(len(data)), np.arange(len(data)), data.diagonal())
        if not np.isfinite(diagonal.lengths).all():
            data = np.where(np.eye(len(data), dtype=bool), 0.0, data)
    is_nonzero = np.abs(diagonal.lengths) > get_zero_tolerance(data)
    _raise_on_first_entry(
        diagonal[is_nonzero & (diagonal.lengths < np.inf)],
        name,
        "the diagonal must be 0. If these are similarities, convert them to distances. Rows and "
        "columns must list the same points, in one order. For rounding error, use np.fill_diagonal",
    )
    return data


def _check_lengths(
    data: Distances, name: str, missing_hint: str = "Write inf for no edge", is_query: bool = False
) -> None:
    """Reject NaN and negative entries, and magnitudes that cannot be squared."""
    entries = get_entries(data)
    lowest = -get_zero_tolerance(data)
    if not entries.min(initial=0) >= lowest:
        is_invalid = ~(entries >= lowest)
        if isinstance(data, SparseDistances):
            found = data.edges[is_invalid]
        else:
            rows, columns = np.unravel_index([int(is_invalid.argmax())], is_invalid.shape)
            found = Edges(rows, columns, data[rows, columns])
        problem = (
            "NaN is not a distance"
            if np.isnan(found.lengths[0])
            else "a distance cannot be negative"
        )
        _raise_on_first_entry(found, name, f"{problem}. {missing_hint}")
    largest = get_max_distance(data)
    check_magnitude(largest, 0 if is_query else largest, name)


def _check_transpose(data: Distances, name: str) -> bool:
    """Reject [i, j] and [j, i] that differ by more than rounding error, unless one is unknown.

    Return whether any pair is known in one direction only.
    """
    atol = get_zero_tolerance(data)
    problem = (
        "the transposed entry differs, but the matrix must be symmetric. If 0 stands for no edge, "
        "write inf. If both are measurements, average the matrix with its transpose"
    )

    def is_unequal(a: Matrix, b: Matrix) -> Mask:
        low, high = np.minimum(a, b), np.maximum(a, b)
        return (high > low + INPUT_RTOL * np.abs(low) + atol) & (high < np.inf)

    if isinstance(data, SparseDistances):
        edges = data.edges
        symmetric = data.symmetrize()  # holds the shorter of each pair
        shorter = symmetric.get_lengths(edges.tails, edges.heads)
        _raise_on_first_entry(edges[is_unequal(edges.lengths, shorter)], name, problem)
        return len(symmetric.edges) > len(edges)
    is_one_way = False
    for rows, columns in generate_tiles(len(data)):
        tile, transposed = data[rows, columns], data[columns, rows].T.copy()
        if not np.array_equal(tile, transposed):
            i, j = np.nonzero(is_unequal(tile, transposed))
            unequal = Edges(i + rows.start, j + columns.start, tile[i, j])
            _raise_on_first_entry(unequal, name, problem)
            is_one_way = is_one_way or not np.array_equal(tile == np.inf, transposed == np.inf)
    return is_one_way


def _get_zero_fraction(D: Matrix) -> float:
    """Among the entries off the diagonal."""
    n = len(D)
    return int(np.count_nonzero(D == 0) - np.count_nonzero(D.diagonal() == 0)) / max(1, n * n - n)


def _check_zeros(D: Matrix, name: str, exact: bool = False, hint: str = ZERO_HINT) -> None:
    """Reject a 0 that stands for no edge: two points at distance 0 must have equal rows.

    Unless ``exact``, the rows may differ as in a rounded table. In a matrix that holds inf, that
    is the mark for no edge, so zeros are distances.
    """
    if not _get_zero_fraction(D) or D.max() == np.inf:
        return
    tolerance = (0 if exact else _get_row_tolerance(D)) + get_zero_tolerance(D)
    for rows in generate_batches(*D.shape):
        is_zero = D[rows] == 0
        np.fill_diagonal(is_zero[:, rows], False)
        i = np.flatnonzero(is_zero.any(axis=1))
        j = is_zero[i].argmax(axis=1)  # one zero a row keeps the time to O(n²)
        i += rows.start
        _raise_on_zero(i, j, np.abs(D[i] - D[j]).max(axis=1) > tolerance, name, hint)


def sample_columns(D: Matrix) -> Matrix:
    """As much of the training distances as ``check_query_zeros`` needs."""
    return D[:, :: D.shape[1] // SAMPLED_COLUMN_COUNT + 1].copy()


def check_query_zeros(queries: Matrix, columns: Indices, training_sample: Matrix | None) -> None:
    """The same for new points, which can be at distance 0 from few of the unique ``columns``."""
    if queries.max() == np.inf:
        return
    is_zero = (queries == 0)[:, columns]
    i = np.flatnonzero(is_zero.any(axis=1))
    j = columns[is_zero[i].argmax(axis=1)]
    _raise_on_zero(i, j, is_zero[i].sum(axis=1) > max(3, len(columns) / 2), "X", QUERY_ZERO_HINT)
    if training_sample is not None:
        tolerance = _get_row_tolerance(training_sample) + get_zero_tolerance(training_sample)
        difference = np.abs(sample_columns(queries[i]) - training_sample[j])
        is_invalid = difference.max(axis=1, initial=0, where=difference < np.inf) > tolerance
        _raise_on_zero(i, j, is_invalid, "X", QUERY_ZERO_HINT)


def _get_row_tolerance(D: Matrix) -> float:
    """One step of a rounded table, or the larger differences in one that is not a metric."""
    largest = get_max_distance(D)
    step = float(D.min(initial=np.inf, where=D > 0))
    return max(largest / 4, min(step, largest / 2))


def _raise_on_first_entry(invalid: Edges, name: str, problem: str) -> None:
    if len(invalid):
        i, j, length = invalid[:1].to_list()[0]
        raise ValueError(f"{name} holds {length:g} at row {i}, column {j}: {problem}.")


def _raise_on_zero(i: Indices, j: Indices, is_invalid: Mask, name: str, hint: str) -> None:
    invalid = Edges(i, j, np.zeros(len(i)))[is_invalid]
    _raise_on_first_entry(invalid, name, f"but their other distances differ. {hint}")
