"""Stage 5, B → Y: coordinates from eigenvectors. With stage 4, this is classical MDS."""

from math import sqrt

import numpy as np
from numpy.typing import ArrayLike

from isomap_ref.common.arrays import Matrix, Vector
from isomap_ref.common.eigenpairs import clip_eigenvalues
from isomap_ref.stages.centering import compute_gram_matrix
from isomap_ref.stages.jacobi import jacobi_eigh
from isomap_ref.stages.power import power_iteration
from isomap_ref.validation.distances import check_complete_distances
from isomap_ref.validation.parameters import REFERENCE_LIMIT, check_eigen_options


def compute_coordinates(eigenvalues: np.ndarray, V: np.ndarray) -> np.ndarray:
    """Y = V√Λ: scale each eigenvector by the square root of its eigenvalue."""
    n, d = V.shape
    Y = np.zeros((n, d))
    for i in range(n):
        for c in range(d):
            Y[i, c] = V[i, c] * sqrt(eigenvalues[c])
    return Y


def embed_gram_matrix(B: Matrix, d: int, eigen_solver: str) -> tuple[Vector, Matrix]:
    """The d largest eigenvalues of B, and the Y that brings YYᵀ closest to B."""
    values, V = jacobi_eigh(B) if eigen_solver == "jacobi" else power_iteration(B, d)
    eigenvalues = clip_eigenvalues(values[:d])  # a negative one has no square root
    return eigenvalues, compute_coordinates(eigenvalues, V[:, :d]) + 0.0  # turns -0.0 into 0.0


def classical_mds(G: ArrayLike, n_components: int = 2, eigen_solver: str = "power") -> Matrix:
    """Coordinates Y whose inner products are as close as possible to those that G implies.

    Parameters
    ----------
    G : array-like of shape (n, n)
        A finite distance for every pair.
    n_components : int
        d, the dimension of the embedding.
    eigen_solver : {"power", "jacobi"}
        Either takes O(n³) time.

    Returns
    -------
    Y : ndarray of shape (n, d)
        A column whose eigenvalue is not positive is zero, with a warning.

    References
    ----------
    Torgerson (1952); Gower (1966).

    Examples
    --------
    >>> classical_mds([[0, 1], [1, 0]], 1).round(6)
    array([[ 0.5],
           [-0.5]])
    """
    G = check_complete_distances(G, limit=REFERENCE_LIMIT)
    check_eigen_options(len(G), n_components, eigen_solver)
    _, Y = embed_gram_matrix(compute_gram_matrix(G), n_components, eigen_solver)
    return Y
