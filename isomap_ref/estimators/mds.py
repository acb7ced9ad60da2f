"""The ClassicalMDS estimator: Isomap's last two stages, on distances as they are."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from isomap_ref.common.arrays import Matrix, Vector, generate_batches
from isomap_ref.common.eigenpairs import clip_eigenvalues, get_leading_signs
from isomap_ref.common.neighbor_rules import find_representatives, get_unique_indices
from isomap_ref.estimators.base import Estimator, check_eigensolver_memory
from isomap_ref.estimators.isop import LinearModel
from isomap_ref.fast.embedding import Embedding, GramOperator, embed_geodesics
from isomap_ref.fast.lanczos import find_leading_eigenpairs
from isomap_ref.fast.metrics import METRICS, Metric, compute_distance_matrix
from isomap_ref.projection.lge import Projection
from isomap_ref.validation.arrays import check_points
from isomap_ref.validation.distances import (
    check_dense_input,
    check_no_missing,
    check_query_distances,
    check_query_zeros,
)
from isomap_ref.validation.parameters import (
    MAX_GIGABYTES,
    SAMPLE_HINT,
    SizeCheck,
    check_component_count,
    check_memory,
    check_metric,
)


def fit_mds(data: Matrix, metric_name: str, d: int) -> PrincipalAxesModel | DistanceModel:
    """X or D → B → Y."""
    if metric_name == "euclidean":
        return fit_principal_axes(data, d)
    if metric_name == "precomputed":
        return DistanceModel(embed_geodesics(data, np.arange(len(data)), d))
    metric = METRICS[metric_name]
    points = metric.prepare_points(data.copy())
    D = compute_distance_matrix(points, metric)
    return DistanceModel(embed_geodesics(D, np.arange(len(D)), d), metric, points)


def fit_principal_axes(X: Matrix, d: int) -> PrincipalAxesModel:
    """For Euclidean distances B is ZZᵀ, where Z is the centered X. That is PCA, and needs no D."""
    n, p = X.shape
    mean = X[0] + (X - X[0]).mean(axis=0)  # exact for a constant column
    Z = X - mean
    if n <= p:  # ZZᵀ and ZᵀZ have the same positive eigenvalues, so solve the smaller
        eigenvalues, V = find_leading_eigenpairs(_OuterProductOperator(Z), n, d)
        axes = Z.T @ V / np.sqrt(np.where(eigenvalues > 0, eigenvalues, np.inf))
    else:
        eigenvalues, axes = find_leading_eigenpairs(_OuterProductOperator(Z.T), p, min(d, p))
        padding = (0, d - len(eigenvalues))
        eigenvalues, axes = np.pad(eigenvalues, padding), np.pad(axes, [(0, 0), padding])
    eigenvalues = clip_eigenvalues(eigenvalues)
    axes *= eigenvalues > 0
    axes *= get_leading_signs(Z @ axes)
    Y = Z @ axes + 0.0  # turns -0.0 into 0.0
    return PrincipalAxesModel(Projection(eigenvalues, axes.T, mean), Y, float(np.vdot(Z, Z)))


@dataclass(frozen=True)
class _OuterProductOperator:
    """ZZᵀ, without forming it."""

    Z: Matrix

    def __matmul__(self, V: Matrix) -> Matrix:
        return self.Z @ (self.Z.T @ V)


@dataclass(frozen=True)
class PrincipalAxesModel(LinearModel):
    """A finished fit of Euclidean points."""

    total_variance: float

    @property
    def eigenvalues(self) -> Vector:
        return self.projection.eigenvalues


@dataclass(frozen=True)
class DistanceModel:
    """A finished fit of precomputed dissimilarities, or of points under another metric."""

    embedding: Embedding
    metric: Metric | None = None
    points: Any = None

    @property
    def Y(self) -> Matrix:
        return self.embedding.Y

    @property
    def eigenvalues(self) -> Vector:
        return self.embedding.eigenvalues

    @property
    def feature_count(self) -> int:
        return self.points.shape[1] if self.metric else len(self.Y)

    @cached_property
    def total_variance(self) -> float:
        """The sum of B's positive eigenvalues. It takes O(n³) time, so it is computed on demand."""
        B = GramOperator(self.embedding.geodesics**2) @ np.eye(len(self.Y))
        return float(np.linalg.eigvalsh(B).clip(min=0).sum())

    def check_queries(self, X: Any, max_gigabytes: float) -> Matrix:
        if self.metric:
            return self.metric.prepare_points(check_points(X, "X", max_gigabytes))
        D = check_no_missing(check_query_distances(X), "X")
        if D.shape[1] == len(self.Y) and not D.all():
            unique_rows = get_unique_indices(find_representatives(self.embedding.geodesics))
            check_query_zeros(D, unique_rows, None)
        return D

    def transform(self, queries: Matrix, max_gigabytes: float) -> Matrix:
        parts = []
        for rows in generate_batches(len(queries), len(self.Y)):
            batch = queries[rows]
            D = self.metric.compute_distances(batch, self.points) if self.metric else batch
            parts.append(self.embedding.compute_coordinates(D**2))
        return np.vstack(parts)


@dataclass(kw_only=True, eq=False, repr=False)
class ClassicalMDS(Estimator[PrincipalAxesModel | DistanceModel]):
    """Coordinates whose Euclidean distances match the given distances. No graph is built.

    It takes O(n²) time and memory; for Euclidean points, O(np).

    Parameters
    ----------
    n_components : int
        d, the dimension of the embedding.
    metric : {"euclidean", "manhattan", "angular", "precomputed"}
        Precomputed dissimilarities need not obey the triangle inequality.
    standardize : bool
        Scale each feature to mean 0 and variance 1, and scale new rows in the same way.
    max_gigabytes : float
        A fit that would take more memory raises before it starts.

    Attributes
    ----------
    embedding_ : ndarray of shape (n, d)
    eigenvalues_ : ndarray of shape (d,)
    explained_variance_ratio_ : ndarray of shape (d,)
        Each eigenvalue over the sum of all the positive eigenvalues of B. For Euclidean points,
        these are PCA's ratios. Otherwise the first access takes O(n³) time.

    References
    ----------
    Torgerson (1952); Gower (1966).

    Examples
    --------
    >>> model = ClassicalMDS().fit([[-2, 1], [2, 1], [2, -1], [-2, -1]])
    >>> model.explained_variance_ratio_.round(6)
    array([0.8, 0.2])
    """

    n_components: int = 2
    metric: str = "euclidean"
    standardize: bool = False
    max_gigabytes: float = MAX_GIGABYTES

    def _fit_model(self, X: Any, y: Any, limit: SizeCheck) -> PrincipalAxesModel | DistanceModel:
        metric = check_metric(self.metric)
        data = check_dense_input(X, metric, self.max_gigabytes, limit)
        return fit_mds(data, metric, int(self.n_components))

    def _check_size(self, n: int, feature_count: int, y: Any) -> None:
        d = check_component_count(self.n_components, n)
        if check_metric(self.metric) == "euclidean":
            check_eigensolver_memory(n * d, min(n, feature_count), d, self.max_gigabytes)
        else:
            check_memory(n * n, self.max_gigabytes, f"The distances of {n:,} points", SAMPLE_HINT)
            check_eigensolver_memory(n * n, n, d, self.max_gigabytes)

    def _set_attributes(self, model: PrincipalAxesModel | DistanceModel) -> None:
        self.embedding_ = model.Y.copy()
        self.eigenvalues_ = model.eigenvalues.copy()

    @property
    def explained_variance_ratio_(self) -> Vector:
        return self._model.eigenvalues / (self._model.total_variance or 1)
