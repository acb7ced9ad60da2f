"""The methods that Isomap and IsoP are compared with, and the scores for the comparison."""

from typing import Any

import numpy as np

from isomap_ref.common.arrays import Indices, Mask, Matrix, Vector
from isomap_ref.common.eigenpairs import fix_signs
from isomap_ref.common.neighbor_rules import KNeighborsRule
from isomap_ref.fast.metrics import EUCLIDEAN
from isomap_ref.fast.neighbors.index import select_neighbors
from isomap_ref.projection.lge import Projection


def compute_principal_axes(X: Matrix, d: int) -> tuple[Vector, Matrix]:
    """PCA: the d largest eigenvalues of ZᵀZ, and their unit eigenvectors as columns."""
    Z = X - X.mean(axis=0)
    _, singular_values, At = np.linalg.svd(Z, full_matrices=False)  # Z = VΣAᵀ, largest first
    return singular_values[:d] ** 2, At[:d].T


def compute_discriminant_axes(X: Matrix, y: Indices, ridge: float = 0.0) -> tuple[Vector, Matrix]:
    """Fisher's LDA: S_B a = λ (S_W + ridge·I) a, for the c − 1 largest λ, with each a a column."""
    classes, class_indices = np.unique(y, return_inverse=True)
    class_means = np.array([X[y == label].mean(axis=0) for label in classes])[class_indices]
    within, between = X - class_means, class_means - X.mean(axis=0)
    S_W = within.T @ within  # within-class scatter
    S_B = between.T @ between  # between-class scatter
    # With S_W + ridge·I = CCᵀ, substituting a = C⁻ᵀb leaves a symmetric eigenproblem in b.
    C_inverse = np.linalg.inv(np.linalg.cholesky(S_W + ridge * np.eye(len(S_W))))
    eigenvalues, V = np.linalg.eigh(C_inverse @ S_B @ C_inverse.T)  # smallest first
    d = len(classes) - 1
    return eigenvalues[::-1][:d], C_inverse.T @ V[:, ::-1][:, :d]


def fit_pca(X: Matrix, d: int = 2) -> Projection:
    """The projection onto the d directions of largest variance."""
    eigenvalues, A = compute_principal_axes(X, d)
    return Projection(eigenvalues, fix_signs(A).T, X.mean(axis=0))


def fit_lda(X: Matrix, y: Indices, ridge: float = 0.0) -> Projection:
    """The projection onto Fisher's discriminants. A singular S_W needs ``ridge`` > 0."""
    eigenvalues, A = compute_discriminant_axes(X, y, ridge)
    return Projection(eigenvalues, fix_signs(A).T, X.mean(axis=0))


def split_by_class(y: Any, per_class: int, seed: int = 0) -> Mask:
    """A mask of ``per_class`` random training rows in each class."""
    rng, is_training = np.random.default_rng(seed), np.zeros(len(y), dtype=bool)
    for label in np.unique(y):
        is_training[rng.choice(np.flatnonzero(y == label), per_class, replace=False)] = True
    return is_training


def compute_nearest_neighbor_accuracy(Y: Matrix, y: Any, is_training: Mask) -> float:
    """The percentage of test rows whose nearest training row has the same label."""
    nearest = select_neighbors(
        EUCLIDEAN.compute_distances(Y[~is_training], Y[is_training]), KNeighborsRule(1)
    ).argmax(axis=1)
    return 100 * float(np.mean(y[is_training][nearest] == y[~is_training]))


def compute_largest_principal_angle(A: Matrix, B: Matrix) -> float:
    """The largest angle, in radians, from a vector in A's row space to B's row space."""
    P, Q = np.linalg.qr(A.T)[0], np.linalg.qr(B.T)[0]
    return float(np.arcsin(min(1.0, float(np.linalg.norm(P - Q @ (Q.T @ P), 2)))))
