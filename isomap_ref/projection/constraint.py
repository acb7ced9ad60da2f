"""The right side of IsoP's eigenproblem, ZᵀZ + αR, and the default regularizer R."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.linalg import norm

from isomap_ref.common.arrays import Indices, Matrix, Vector
from isomap_ref.common.eigenpairs import EIGENVALUE_RTOL
from isomap_ref.validation.arrays import INPUT_RTOL, check_symmetric
from isomap_ref.validation.parameters import check_bool, check_integer, check_positive

EPSILON = np.finfo(float).eps
STORAGE_ERROR = 4 * EPSILON  # the relative rounding error of a stored number
# Tuned for the default ridge of 0.1, on the data in docs/quality.md.
PENALTY_SCALE = 5
NOISE_PENALTY = 40


@dataclass(frozen=True)
class Constraint:
    """The validated parameters of ZᵀZ + αR."""

    ridge: float
    factor: Matrix | Vector  # R = factorᵀ factor; of the default R, only the diagonal
    class_rows: list[Indices]
    n_pca: float | None
    center: bool

    @property
    def has_default_penalty(self) -> bool:
        return self.ridge > 0 and self.factor.ndim == 1

    def build_matrix(self, Z: Matrix) -> Matrix:
        """ZᵀZ + αR itself, p by p."""
        R = np.diag(self.factor**2) if self.factor.ndim == 1 else self.factor.T @ self.factor
        return Z.T @ Z + self.ridge * R

    def apply_penalty_factor(self, V: Matrix) -> Matrix:
        """PV, where αR = PᵀP."""
        product = self.factor[:, None] * V if self.factor.ndim == 1 else self.factor @ V
        return np.sqrt(self.ridge) * product


def build_constraint(
    X: Matrix, class_rows: list[Indices], ridge: Any, regularizer: Any, n_pca: Any, center: Any
) -> Constraint:
    """Validate the parameters, and factor R: the given ``regularizer``, or else the default."""
    if n_pca is not None and not (isinstance(n_pca, float | np.floating) and 0 < n_pca < 1):
        n_pca = check_integer(n_pca, "n_pca", 1, reason=", or a fraction of the variance below 1")
    ridge = check_positive(ridge, "ridge", or_zero=True)
    center = check_bool(center, "center")
    if regularizer is not None:
        factor = _factor_regularizer(regularizer, X.shape[1])
    elif ridge > 0:
        factor = np.sqrt(compute_default_regularizer(center_columns(X, center)[0], class_rows))
    else:
        factor = np.zeros(X.shape[1])
    return Constraint(ridge, factor, class_rows, n_pca, center)


def _factor_regularizer(regularizer: Any, p: int) -> Matrix:
    if np.shape(regularizer) != (p, p):
        raise ValueError(
            f"regularizer must be {p} by {p}, one row and column for each feature; "
            f"got shape {np.shape(regularizer)}."
        )
    R = check_symmetric(regularizer, "regularizer")
    scale = np.sqrt(np.abs(R.diagonal()))  # so that the rank does not depend on units
    scale[scale == 0] = scale.max() or 1
    eigenvalues, V = np.linalg.eigh(R / np.outer(scale, scale))
    if eigenvalues[0] < -INPUT_RTOL * eigenvalues[-1]:
        raise ValueError("regularizer has a negative eigenvalue; it must be positive semidefinite.")
    eigenvalues[eigenvalues <= p * EPSILON * eigenvalues[-1]] = 0
    return np.sqrt(eigenvalues)[:, None] * V.T * scale


def compute_default_regularizer(Z: Matrix, class_rows: list[Indices]) -> Vector:
    """The diagonal of R. Each entry is in its feature's units, so the penalty is scale invariant.

    A feature's penalty is its within-class scatter, increased if the feature is almost constant
    or if the labels show it to be noise. Overfitting grows with p / n, so every penalty is
    multiplied by sqrt(p / n).

    >>> Z = np.array([[-3.0, -1.0], [-1.0, -1.0], [1.0, -1.0], [3.0, 3.0]])
    >>> (compute_default_regularizer(Z, [np.arange(4)]) / PENALTY_SCALE / np.sqrt(2 / 4)).round(2)
    array([26.67, 48.  ])
    """
    n = len(Z)
    p = np.count_nonzero(Z.any(axis=0))  # a column of zeros cannot be overfitted
    E = subtract_class_means(Z, class_rows)
    within_scatter = np.sum(E**2, axis=0)
    scatter = np.maximum(within_scatter, np.mean(Z**2, axis=0))  # so that no penalty is 0
    mode_counts = np.array([np.unique(column, return_counts=True)[1].max() for column in Z.T])
    sparsity = mode_counts / np.maximum(n - mode_counts, 1)
    noise_score = compute_noise_score(Z, E, len(class_rows)) if len(class_rows) > 1 else 0
    return PENALTY_SCALE * np.sqrt(p / n) * scatter * (1 + sparsity + NOISE_PENALTY * noise_score)


def subtract_class_means(Z: Matrix, class_rows: list[Indices]) -> Matrix:
    """E: each row minus the mean of its class."""
    E = np.empty_like(Z)
    for rows in class_rows:
        E[rows] = Z[rows] - Z[rows].mean(axis=0)
    return E


def compute_noise_score(Z: Matrix, E: Matrix, class_count: int) -> Vector:
    """From 0 to 1 for each feature: the fraction of its effect that chance would explain.

    A feature is useful if it separates the classes, or cancels the noise of features that it is
    correlated with. It scores high only if it does neither.
    """
    degrees_of_freedom = max(len(Z) - class_count, 1)
    within_scatter = np.sum(E**2, axis=0)
    total_scatter = len(Z) * Z.var(axis=0)
    separation = _compute_chance_fraction(
        expected=within_scatter * (class_count - 1) / degrees_of_freedom,
        observed=total_scatter - within_scatter,
    )
    is_varying = within_scatter > EIGENVALUE_RTOL * total_scatter
    U = E / np.sqrt(np.where(is_varying, within_scatter, np.inf))  # UᵀU holds the correlations
    correlation = _compute_chance_fraction(
        expected=is_varying * (is_varying.sum() - 1) / degrees_of_freedom,
        observed=np.sum(U * np.linalg.multi_dot([U, U.T, U]), axis=0) - 1,  # Σr² with the others
    )
    return separation * correlation**4  # the power exempts a feature with any clear correlation


def _compute_chance_fraction(expected: Vector, observed: Vector) -> Vector:
    """expected / observed, but at most 1; and 0 where ``expected`` is 0."""
    return expected / np.where(expected > 0, np.maximum(observed, expected), 1)


def center_columns(X: Matrix, center: bool) -> tuple[Matrix, Vector]:
    """Z = X − mean, and the mean. A column that varies only by rounding becomes 0."""
    if not center:
        return X, np.zeros(X.shape[1])
    mean = X.mean(axis=0)
    Z = X - mean
    residual_mean = Z.mean(axis=0)  # far from the origin, the first mean has rounding error
    Z -= residual_mean
    Z[:, norm(Z, axis=0) <= STORAGE_ERROR * norm(X, axis=0)] = 0
    return Z, mean + residual_mean


def compute_principal_axes(Z: Matrix, rounding_error: Vector) -> tuple[Vector, Matrix]:
    """Z's singular values and right singular vectors, without its null space.

    ``rounding_error`` is each column's rounding error: a direction no larger than that is null too.
    """
    triangular = np.linalg.qr(Z, mode="r") if len(Z) > Z.shape[1] else Z  # same axes, fewer rows
    _, s, Vt = np.linalg.svd(triangular, full_matrices=False)
    is_nonzero = s > np.maximum(EPSILON * max(Z.shape) * s[0], norm(Vt * rounding_error, axis=1))
    return s[is_nonzero], Vt[is_nonzero].T * (norm(Z, axis=0) > 0)[:, None]


def _invert_nonzero(lengths: Vector) -> Vector:
    """1 / length, and 0 for a length of 0."""
    return np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 0)


def compute_whitening_basis(Z: Matrix, X: Matrix, constraint: Constraint) -> Matrix:
    """T, whose columns span the allowed directions, such that Tᵀ(ZᵀZ + αR)T = I."""
    alpha = constraint.ridge
    n_pca = constraint.n_pca
    rounding_error = STORAGE_ERROR * norm(X, axis=0)
    if constraint.has_default_penalty and n_pca is None:  # the default case
        scale = _invert_nonzero(constraint.factor)
        s, V = compute_principal_axes(Z * scale, rounding_error * scale)  # in these units, R is I
        return scale[:, None] * V / np.sqrt(s**2 + alpha)
    if alpha > 0 and n_pca is None:
        V = np.eye(Z.shape[1])  # a general R can favor directions outside the span of Z
    else:
        s, V = compute_principal_axes(Z, rounding_error)
        count = _count_leading_axes(s, n_pca)
        s, V = s[:count], V[:, :count]
        if alpha == 0 or count == 0:
            return V / s
    # The Gram matrix of these columns is Vᵀ(ZᵀZ + αR)V.
    stacked = np.vstack([Z @ V, constraint.apply_penalty_factor(V)])
    scale = _invert_nonzero(norm(stacked, axis=0))
    s, U = compute_principal_axes(stacked * scale, np.zeros(len(scale)))
    return V * scale @ U / s


def _count_leading_axes(s: Vector, n_pca: float | None) -> int:
    if n_pca is None:
        return len(s)
    if n_pca < 1:
        n_pca = int(np.searchsorted(np.cumsum(s**2), n_pca * np.sum(s**2))) + 1
    return min(int(n_pca), len(s))
