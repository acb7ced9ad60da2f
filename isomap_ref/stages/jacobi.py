"""V and Λ by the cyclic Jacobi method: rotate B until it is diagonal.

Two runs of it solve IsoP's generalized eigenproblem, A a = λ C a.
"""

from collections.abc import Iterable, Iterator
from itertools import combinations
from math import atan, cos, pi, sin
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from isomap_ref.common.arrays import Matrix, Vector
from isomap_ref.common.eigenpairs import fix_signs, is_positive, sort_eigenpairs
from isomap_ref.validation.arrays import INPUT_RTOL, check_symmetric
from isomap_ref.validation.parameters import CUBIC_LIMIT


def rotate_axes(A: np.ndarray, V: np.ndarray, i: int, j: int) -> None:
    """Rotate axes i and j by θ, where tan 2θ = 2 A[i,j] / (A[i,i] − A[j,j]). A[i,j] becomes 0."""
    gap = A[i, i] - A[j, j]
    theta = atan(2 * A[i, j] / gap) / 2 if gap else pi / 4
    c, s = cos(theta), sin(theta)
    for M in (A, A.T, V.T):  # A on both sides, and V
        M[i], M[j] = c * M[i] + s * M[j], c * M[j] - s * M[i]
    A[i, j] = A[j, i] = 0.0


def iterate_jacobi(B: np.ndarray, max_sweeps: int = 100) -> Iterator[Any]:
    """Keep B = V A Vᵀ while A becomes diagonal. Yield between sweeps, and after each rotation."""
    A = B.astype(float)
    V = np.eye(len(A))
    tolerance = 1e-15 * np.linalg.norm(A) / len(A)
    for sweep in range(max_sweeps):
        yield sweep, None, A, V
        if np.abs(np.triu(A, 1)).max() <= tolerance:
            return
        for i, j in combinations(range(len(A)), 2):
            if abs(A[i, j]) > tolerance:
                rotate_axes(A, V, i, j)
                yield sweep + 1, (i, j), A, V
    raise RuntimeError(f"The Jacobi method did not converge in {max_sweeps} sweeps.")


class JacobiStep(NamedTuple):
    """A state in which B = V A Vᵀ."""

    sweep: int  # 0 before any rotation
    pair: tuple[int, int] | None  # the entry just zeroed; None at the end of a sweep
    A: Matrix
    V: Matrix
    operations: int  # rotations so far

    @property
    def off_diagonal(self) -> float:
        """The Frobenius norm of A without its diagonal."""
        return float(np.linalg.norm(self.A - np.diag(self.A.diagonal())))


def record_jacobi_steps(states: Iterable[Any], each_rotation: bool = False) -> Iterator[JacobiStep]:
    """Copy the states of ``iterate_jacobi``, or of an edited version of it, into steps."""
    rotation_count = 0
    for sweep, pair, A, V in states:
        rotation_count += pair is not None
        if pair is None or each_rotation:
            yield JacobiStep(sweep, pair, A.copy(), V.copy(), rotation_count)


def jacobi_steps(B: ArrayLike, each_rotation: bool = False) -> Iterator[JacobiStep]:
    """Run the Jacobi method, a sweep at a time.

    Parameters
    ----------
    B : array-like of shape (n, n)
        A symmetric matrix.
    each_rotation : bool
        Also yield a step after every rotation.

    Yields
    ------
    JacobiStep
        B itself first, and then the result of each sweep.
    """
    return record_jacobi_steps(iterate_jacobi(check_symmetric(B, limit=CUBIC_LIMIT)), each_rotation)


def jacobi_eigh(B: ArrayLike) -> tuple[Vector, Matrix]:
    """Every eigenpair of a symmetric matrix, in O(n³) time a sweep.

    Parameters
    ----------
    B : array-like of shape (n, n)

    Returns
    -------
    eigenvalues : ndarray of shape (n,)
        In descending order.
    V : ndarray of shape (n, n)
        The orthonormal eigenvectors, in columns.

    References
    ----------
    Golub and Van Loan, Matrix Computations, "Jacobi Methods".

    Examples
    --------
    >>> jacobi_eigh([[1, 2], [2, 1]])[0].round(6)
    array([ 3., -1.])
    """
    *_, last = jacobi_steps(B)
    return sort_eigenpairs(last.A.diagonal(), last.V)


def generalized_eigh(A: ArrayLike, C: ArrayLike) -> tuple[Vector, Matrix]:
    """Solve A a = λ C a by whitening C, in O(p³) time.

    Parameters
    ----------
    A : array-like of shape (p, p)
        Symmetric.
    C : array-like of shape (p, p)
        Symmetric and positive semidefinite. Its null space is left out.

    Returns
    -------
    eigenvalues : ndarray of shape (r,)
        In descending order; r is the rank of C.
    vectors : ndarray of shape (p, r)
        Each a, with length 1, in a column.

    References
    ----------
    Golub and Van Loan, Matrix Computations, "Generalized Eigenvalue Problems with Symmetry".

    Examples
    --------
    >>> generalized_eigh([[6, 0], [0, 4]], [[3, 0], [0, 1]])[0].round(6)
    array([4., 2.])
    """
    A, C = _check_eigenproblem(A, C)
    scale = np.sqrt(np.where(C.diagonal() > 0, C.diagonal(), 1))  # so that units cannot matter
    variances, Q = jacobi_eigh(C / np.outer(scale, scale))
    keep = is_positive(variances)
    T = Q[:, keep] / np.sqrt(variances[keep]) / scale[:, None]  # now TᵀCT = I
    eigenvalues, b = jacobi_eigh(T.T @ A @ T)  # a = Tb leaves an ordinary problem: TᵀAT b = λb
    a = T @ b
    return eigenvalues, fix_signs(a / np.linalg.norm(a, axis=0))


def _check_eigenproblem(left: ArrayLike, right: ArrayLike) -> tuple[Matrix, Matrix]:
    A = check_symmetric(left, "A", CUBIC_LIMIT)
    C = check_symmetric(right, "C", CUBIC_LIMIT)
    if A.shape != C.shape:
        raise ValueError(f"A and C must have the same shape; got {A.shape} and {C.shape}.")
    if not C.any():
        raise ValueError("C must have a positive eigenvalue; got all zeros.")
    scale = np.sqrt(np.where(C.diagonal() > 0, C.diagonal(), np.abs(C).max()))
    try:
        np.linalg.cholesky(C / np.outer(scale, scale) + INPUT_RTOL * np.eye(len(C)))
    except np.linalg.LinAlgError:
        raise ValueError("C has a negative eigenvalue; it must be positive semidefinite.") from None
    return A, C
