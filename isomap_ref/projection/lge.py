"""Linear graph embedding (LGE): solve IsoP's eigenproblem, then select and scale the directions."""

from typing import Any, NamedTuple

import numpy as np
from numpy.linalg import inv, norm, qr
from numpy.typing import ArrayLike

from isomap_ref.common.arrays import LinearOperator, Matrix, Vector
from isomap_ref.common.eigenpairs import EIGENVALUE_RTOL, fix_signs, is_positive, sort_eigenpairs
from isomap_ref.common.messages import EigenvalueWarning, warn
from isomap_ref.projection.classes import check_class_labels
from isomap_ref.projection.constraint import (
    Constraint,
    build_constraint,
    center_columns,
    compute_whitening_basis,
    subtract_class_means,
)
from isomap_ref.validation.arrays import (
    INPUT_RTOL,
    check_labels,
    check_points,
    check_row_counts,
    check_symmetric,
)
from isomap_ref.validation.parameters import check_integer


class Projection(NamedTuple):
    """The map y = (x − mean)·A. The rows of ``components`` are the columns of A."""

    eigenvalues: Vector
    components: Matrix
    mean: Vector

    def apply(self, X: Matrix) -> Matrix:
        return (X - self.mean) @ self.components.T


class ComponentRequest(NamedTuple):
    """``n_components``, or else a default. With neither, every positive eigenvalue is kept."""

    requested_count: int | None
    default_count: int | None

    @property
    def max_count(self) -> int | None:
        return self.requested_count or self.default_count

    def select_count(self, eigenvalues: Vector) -> int:
        """The number of directions to keep, given the eigenvalues of all that the data allows."""
        rank = len(eigenvalues)
        positive_count = int(is_positive(eigenvalues).sum())
        if self.max_count is None:
            return positive_count
        if positive_count < min(self.max_count, rank):
            warn(
                f"IsoP keeps {positive_count} of the {self.max_count} components requested: the "
                f"other eigenvalues are negative, or under {EIGENVALUE_RTOL:g} of the first. Lower "
                "n_components, or look for an extreme outlier or a column in far larger units.",
                EigenvalueWarning,
            )
        elif self.requested_count and rank < self.requested_count:
            warn(
                f"IsoP keeps {rank} of the {self.requested_count} components requested: that is "
                "the rank of X, or the limit that n_pca sets. Lower n_components.",
                EigenvalueWarning,
            )
        return min(self.max_count, positive_count)


def check_component_request(n_components: Any, default: int | None = None) -> ComponentRequest:
    count = None if n_components is None else check_integer(n_components, "n_components", 1)
    return ComponentRequest(count, default)


def solve_lge(
    B: LinearOperator, X: Matrix, request: ComponentRequest, constraint: Constraint
) -> Projection:
    """Solve ZᵀBZ a = λ (ZᵀZ + αR) a for the directions a, largest λ first."""
    Z, mean = center_columns(X, constraint.center)
    T = compute_whitening_basis(Z, X, constraint)  # Tᵀ(ZᵀZ + αR)T = I
    ZT = Z @ T
    eigenvalues, b = np.linalg.eigh(ZT.T @ (B @ ZT))  # a = Tb turns the right side into λb
    if not is_positive(eigenvalues).any():
        return _build_zero_projection(mean, request.max_count or len(mean))
    eigenvalues, b = sort_eigenpairs(eigenvalues, b)
    d = request.select_count(eigenvalues)
    eigenvalues, A = eigenvalues[:d], T @ b[:, :d]
    if not constraint.has_default_penalty:
        A = A / norm(A, axis=0)  # as in the original method
    elif len(constraint.class_rows) > 1:
        A = whiten_within_classes(A, Z, constraint)
    else:
        A = fit_subspace_mds(A, Z, B, eigenvalues)
    return Projection(eigenvalues, fix_signs(A).T, mean)


def fit_subspace_mds(A: Matrix, Z: Matrix, B: LinearOperator, eigenvalues: Vector) -> Matrix:
    """Classical MDS within the span of ZA: with ZA = QU and QᵀBQ = VΛVᵀ, the output is QV√Λ.

    Directions of length 1 would distort flat data, as the default R gives a feature of small
    variance a large coefficient. AᵀZᵀBZA must equal diag(eigenvalues).
    """
    Y = Z @ A
    if np.abs(B @ np.ones((len(Y), 1))).max() <= INPUT_RTOL * eigenvalues[0]:
        Y -= Y.mean(axis=0)  # B is double centered, so it does not describe an offset of Z
    U_inverse = inv(qr(Y, mode="r"))
    V, root_eigenvalues, _ = np.linalg.svd(U_inverse.T * np.sqrt(eigenvalues))  # a factor of QᵀBQ
    return A @ U_inverse @ V * root_eigenvalues


def whiten_within_classes(A: Matrix, Z: Matrix, constraint: Constraint) -> Matrix:
    """Give every output the same within-class variance, and the first direction length 1.

    The features' units then cannot decide which outputs count in a distance. For every m, the
    first m columns still span the same space.
    """
    # An overfitted direction has no variance on the training rows, so its penalty counts too.
    deviations = subtract_class_means(Z @ A, constraint.class_rows)
    stacked = np.vstack([deviations, constraint.apply_penalty_factor(A)])
    A = A @ inv(qr(stacked, mode="r"))  # Gram–Schmidt on the stacked columns
    return A / norm(A[:, 0])


def _build_zero_projection(mean: Vector, d: int) -> Projection:
    warn(
        "No eigenvalue is positive, so the output is zeros. Check that the rows of X differ.",
        EigenvalueWarning,
    )
    d = min(d, len(mean))
    return Projection(np.zeros(d), np.zeros((d, len(mean))), mean)


def lge(
    B: ArrayLike,
    X: ArrayLike,
    n_components: int | None = None,
    *,
    y: Any = None,
    ridge: float = 0.1,
    regularizer: ArrayLike | None = None,
    n_pca: float | None = None,
    center: bool = True,
) -> Projection:
    """Solve ZᵀBZ a = λ (ZᵀZ + αR) a, in O(n²r + npr) time for r = min(n, p).

    Parameters
    ----------
    B : array-like of shape (n, n)
        Symmetric. IsoP's is the Gram matrix of the geodesics.
    X : array-like of shape (n, p)
    n_components : int, optional
        The most directions to keep. By default, all with a positive eigenvalue.
    y : array-like of shape (n,), optional
        Class labels. They shape the default R, and the outputs are whitened within the classes.
    ridge, regularizer, n_pca, center
        As for :class:`IsoP`.

    Returns
    -------
    Projection
        ``eigenvalues`` of shape (d,), ``components`` (d, p) and ``mean`` (p,). Its method
        ``apply(X)`` maps rows to coordinates.

    References
    ----------
    Cai, He and Han (2007), "Isometric Projection".

    Examples
    --------
    >>> lge([[1, -1], [-1, 1]], [[0, 5], [2, 5]], ridge=0).components.round(6) + 0
    array([[1., 0.]])
    """
    B = check_symmetric(B)
    X = check_points(X)
    check_row_counts(B=len(B), X=len(X))
    classes = check_labels(np.zeros(len(X)) if y is None else y, len(X))
    check_class_labels(X, classes)
    constraint = build_constraint(X, list(classes.values()), ridge, regularizer, n_pca, center)
    return solve_lge(B, X, check_component_request(n_components), constraint)
