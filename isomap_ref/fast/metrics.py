"""The metrics. Each has an exact formula, and a fast approximation that proposes candidates.

As in scikit-learn, the *reduced distance* (rdist) is a quantity that increases with the distance
and is cheaper to compute: for the Euclidean metric, its square.
"""

from typing import Any

import numpy as np

from isomap_ref.common.arrays import (
    Indices,
    Matrix,
    Vector,
    disable_ufunc_buffer,
    generate_batches,
)
from isomap_ref.common.parallel import map_parallel
from isomap_ref.common.sparse import Features, SparseRows

MAX_NARROW_FEATURES = 6  # up to here, computing an rdist costs little more than storing it
MAX_SERIAL_PRODUCT = 250_000  # multiplications; more would start BLAS threads, which then spin
CANCELLATION_RATIO = 0.01  # an rdist below this fraction of ‖a‖² has lost too many digits
PAIR_BATCH_ENTRIES = 33_000  # differences that fit in cache


def compute_squared_norms(A: Features) -> Vector:
    if isinstance(A, SparseRows):
        return A.sum_rows(A.csr.data**2)
    return np.vecdot(A, A) if A.shape[-1] > 32 else np.einsum("...f,...f->...", A, A)


def estimate_center(X: Matrix) -> Vector:
    """The median of a few rows, which outliers do not move."""
    sample = np.sort(X[:: len(X) // 25 + 1], axis=0)
    return sample[len(sample) // 2].copy()


def get_rdist_error_bound(feature_count: int, dtype: type[np.floating[Any]]) -> float:
    """An approximate rdist from a to b is within this fraction of (‖a‖² + rdist) of the truth.

    Let ε be the dtype's, and p the number of features. Rounding a and b changes ‖a − b‖² by at
    most 2ε(‖a‖² + ‖b‖²). The three sums of p products, in any order, add pε(‖a‖² + ‖b‖²), and the
    additions 2ε(‖a‖² + ‖b‖²), all to first order. As ‖b‖² ≤ 2‖a‖² + 2‖a − b‖², the total is
    under 3(p + 4)ε(‖a‖² + ‖a − b‖²). Writing 4 for 3 covers the higher orders, if pε < 0.02.
    """
    return 4 * (feature_count + 4) * float(np.finfo(dtype).eps)


class Metric:
    """The Euclidean distance, and the base of the other metrics."""

    approximation_dtype: type[np.floating[Any]] = np.float64

    def dist_to_rdist(self, distance: float) -> float:
        return distance * distance

    def rdist_to_dist(self, rdist: Vector) -> Vector:
        """NaN where the rdist cannot give the distance accurately."""
        return np.sqrt(rdist)

    def prepare_points[Points: (Matrix, SparseRows)](self, X: Points) -> Points:
        return X

    def get_duplicate_keys(self, points: Matrix) -> Matrix:
        """Prepared points whose keys are equal are duplicates."""
        return points

    def reduce_differences(self, differences: Features) -> Vector:
        """The rdist of each row of coordinate differences."""
        return compute_squared_norms(differences)

    def approximate_rdist(self, A: Matrix, B: Matrix) -> Matrix:
        """‖a‖² + ‖b‖² − 2a·b for every pair, as one matrix product."""
        left = np.column_stack([-2 * A, compute_squared_norms(A), np.ones(len(A))])
        right = np.column_stack([B, np.ones(len(B)), compute_squared_norms(B)])
        if A.shape[1] > MAX_NARROW_FEATURES:
            return left @ right.T
        rdist = np.empty((len(A), len(B)))
        for rows in generate_batches(len(A), right.size, MAX_SERIAL_PRODUCT):
            np.matmul(left[rows], right.T, out=rdist[rows])
        return rdist

    def approximate_centered_rdist(self, A: Matrix, B: Matrix) -> Matrix:
        center = A.mean(axis=0)  # far from the origin, the approximation suffers cancellation
        return self.approximate_rdist(A - center, B - center)

    def get_error_bounds(self, A: Matrix) -> tuple[Matrix, float]:
        """Each centered rdist is within ``rtol`` × (itself + its row's ``norm``) of the truth."""
        norms = self.reduce_differences(A - A.mean(axis=0))[:, None]
        rtol = 2 * get_rdist_error_bound(A.shape[1], self.approximation_dtype)  # one long sum
        return norms, rtol

    def compute_float64_rdist(self, A: Matrix, B: Matrix) -> Matrix:
        return self.approximate_rdist(A, B)

    def compute_overlap(self, a: Vector, b: Vector) -> Vector:
        """For single coordinates: rdist(a, 0) + rdist(b, 0) − rdist(a, b)."""
        return 2 * a * b

    def compute_pair_distances(self, A: Any, rows: Indices, B: Any, columns: Indices) -> Vector:
        """The distance from each ``A[rows[e]]`` to ``B[columns[e]]``, by direct differences."""
        rdist = np.empty(len(rows))
        for part in generate_batches(len(rows), B.size // len(B), PAIR_BATCH_ENTRIES):
            differences = A.take(rows[part], 0)
            differences -= B.take(columns[part], 0)
            rdist[part] = self.reduce_differences(differences)
        return self.rdist_to_dist(rdist)

    def compute_distances(self, A: Matrix, B: Matrix) -> Matrix:
        """From every row of A to every row of B."""
        rdist = self.approximate_centered_rdist(A, B)
        norms, _ = self.get_error_bounds(A)
        return self.convert_to_distances(
            rdist, norms, A, np.arange(len(A))[:, None], B, np.arange(len(B))
        )

    def convert_to_distances(
        self, rdist: Matrix, norms: Matrix, A: Any, rows: Indices, B: Any, columns: Indices
    ) -> Matrix:
        """Only the pairs whose float64 rdist suffers cancellation are computed directly."""
        np.putmask(rdist, rdist <= CANCELLATION_RATIO * norms, np.nan)
        distances = self.rdist_to_dist(rdist)
        redo = np.flatnonzero(np.isnan(distances))
        rows, columns = (indices.flat[redo] for indices in np.broadcast_arrays(rows, columns))
        distances.put(redo, self.compute_pair_distances(A, rows, B, columns))
        return distances


class Manhattan(Metric):
    """The L1 distance, which is also its rdist."""

    approximation_dtype = np.float32  # half the memory traffic; float64 still decides

    def reduce_differences(self, differences: Features) -> Vector:
        if isinstance(differences, SparseRows):
            return differences.sum_rows(np.abs(differences.csr.data))
        return np.einsum("...f->...", np.abs(differences))

    def dist_to_rdist(self, distance: float) -> float:
        return distance

    def rdist_to_dist(self, rdist: Vector) -> Vector:
        return rdist

    def compute_distances(self, A: Matrix, B: Matrix) -> Matrix:
        def compute_rows(rows: slice) -> Matrix:
            return self.reduce_differences(A[rows, None] - B)

        return np.vstack(map_parallel(compute_rows, generate_batches(len(A), B.size)))

    def compute_float64_rdist(self, A: Matrix, B: Matrix) -> Matrix:
        return self.compute_distances(A, B)

    def compute_overlap(self, a: Vector, b: Vector) -> Vector:
        return np.abs(a) + np.abs(b) - np.abs(a - b)

    def approximate_rdist(self, A: Matrix, B: Matrix) -> Matrix:
        """Σ|a − b| = Σa + Σb − 2 Σ min(a, b), which saves a pass."""
        scale = np.abs(A).max() or np.abs(B).max() or 1.0
        a = (A / scale).astype(np.float32)
        a_sums = A.sum(axis=1, keepdims=True)
        rdist = np.empty((len(A), len(B)))

        @disable_ufunc_buffer()
        def fill_columns(columns: slice) -> None:
            # Clipping B to the range of A keeps float32 from overflowing; the excess is added back.
            clipped = np.clip(B[columns], -scale, scale)
            b_sums = (clipped + np.abs(B[columns] - clipped)).sum(axis=1)
            b = (clipped / scale).astype(np.float32)
            min_sums = np.empty((len(a), len(b)))
            for rows in generate_batches(len(a), b.size, 800_000):
                min_sums[rows] = np.einsum("ijf->ij", np.minimum(a[rows, None], b))
            rdist[:, columns] = a_sums + b_sums - 2 * scale * min_sums

        map_parallel(fill_columns, generate_batches(len(B), B.shape[1], 40_000))
        return rdist


class Angular(Metric):
    """The angle between rows. Its rdist is the squared chord between their unit vectors."""

    def prepare_points[Points: (Matrix, SparseRows)](self, X: Points) -> Points:
        """Unit rows. Dividing by the largest entry first keeps the squares from underflowing."""
        if isinstance(X, SparseRows):
            largest = abs(X.csr).max(axis=1).toarray().ravel()
        else:
            largest = np.abs(X).max(axis=1)
        if not largest.all():
            raise ValueError(
                f"Row {largest.argmin()} of X is all zeros, so it has no angle to any other. "
                "Drop it, or use another metric."
            )
        scaled = X / largest[:, None]
        return scaled / np.sqrt(compute_squared_norms(scaled))[:, None]

    def get_duplicate_keys(self, points: Matrix) -> Matrix:
        return points.round(12)  # multiples of a row agree only up to rounding error

    def compute_pair_distances(self, A: Any, rows: Indices, B: Any, columns: Indices) -> Vector:
        """An angle near π is accurate only as π less the angle to the opposite vector."""
        angles = super().compute_pair_distances(A, rows, B, columns)
        if len(obtuse := np.flatnonzero(np.isnan(angles))):
            angles[obtuse] = np.pi - super().compute_pair_distances(
                -A, rows[obtuse], B, columns[obtuse]
            )
        return angles

    def dist_to_rdist(self, distance: float) -> float:
        return float(2 * np.sin(min(distance, np.pi) / 2)) ** 2

    def rdist_to_dist(self, rdist: Vector) -> Vector:
        return 2 * np.arcsin(np.sqrt(np.where(rdist < 3.9, rdist, np.nan)) / 2)  # 4 is π


EUCLIDEAN = Metric()
METRICS = {"euclidean": EUCLIDEAN, "manhattan": Manhattan(), "angular": Angular()}


def compute_distance_matrix(X: Matrix, metric: Metric = EUCLIDEAN) -> Matrix:
    """D, exactly symmetric, from its lower triangle."""
    D = np.empty((len(X), len(X)))
    for rows in generate_row_batches(len(X)):
        D[rows, : rows.stop] = metric.compute_distances(X[rows], X[: rows.stop])
        D[rows, rows] = np.minimum(D[rows, rows], D[rows, rows].T)
        D[: rows.start, rows] = D[rows, : rows.start].T
    return D


def compute_diameter(X: Matrix) -> float:
    """The largest entry of D, without storing D."""
    batches = generate_row_batches(len(X))
    return max(EUCLIDEAN.compute_distances(X[rows], X[: rows.stop]).max() for rows in batches)


def generate_row_batches(n: int) -> list[slice]:
    """Enough rows at a time for a matrix product to run at full speed."""
    return generate_batches(n, 1, entries=128)
