"""The methods that lesson 16 compares with Isomap.

They use dense n by n matrices, validate no input, and require a connected graph. The sign of
each eigenvector is arbitrary.
"""

import numpy as np

from isomap_ref.common.arrays import Mask, Matrix, Vector
from isomap_ref.common.neighbor_rules import KNeighborsRule
from isomap_ref.course.geometry import center_kernel, distances
from isomap_ref.fast.neighbors.index import select_neighbors


def find_neighbors(X: Matrix, k: int) -> Mask:
    """Row i is True at the k nearest neighbors of point i."""
    D = distances(X)
    np.fill_diagonal(D, np.inf)
    return select_neighbors(D, KNeighborsRule(k))


def build_adjacency_matrix(X: Matrix, k: int) -> Matrix:
    """N: 1 where the k-nearest-neighbor graph has an edge, and 0 elsewhere."""
    is_neighbor = find_neighbors(X, k)
    return (is_neighbor | is_neighbor.T).astype(float)


def run_kernel_pca(K: Matrix, d: int = 2) -> Matrix:
    """Y = V√Λ, from the d largest eigenvalues of the centered kernel matrix HKH."""
    eigenvalues, V = np.linalg.eigh(center_kernel(K))  # smallest first
    return V[:, ::-1][:, :d] * np.sqrt(np.maximum(eigenvalues[::-1][:d], 0))


def solve_laplacian_eigenproblem(N: Matrix, d: int = 2) -> tuple[Vector, Matrix]:
    """(Δ − N) y = λ Δ y: the d smallest λ after the first, which is 0, with each y a column."""
    degrees = N.sum(axis=1)
    laplacian = np.diag(degrees) - N
    root = np.sqrt(degrees)[:, None]
    eigenvalues, V = np.linalg.eigh(laplacian / root / root.T)  # smallest first
    return eigenvalues[1 : d + 1], V[:, 1 : d + 1] / root


def compute_diffusion_map(N: Matrix, step_count: int, d: int = 2) -> Matrix:
    """The Laplacian eigenmap, with each column scaled by (1 − λ) ** step_count."""
    eigenvalues, Y = solve_laplacian_eigenproblem(N, d)
    return Y * (1 - eigenvalues) ** step_count


def compute_barycenter_weights(X: Matrix, k: int, ridge: float = 1e-3) -> Matrix:
    """Ω: row i has the weights, with sum 1, that best reconstruct point i from its neighbors."""
    weights = np.zeros((len(X), len(X)))
    for i, neighbors in enumerate(find_neighbors(X, k)):
        offsets = X[neighbors] - X[i]
        C = offsets @ offsets.T  # the local Gram matrix
        w = np.linalg.solve(C + ridge * (np.trace(C) or 1) * np.eye(k), np.ones(k))
        weights[i, neighbors] = w / w.sum()
    return weights


def run_lle(X: Matrix, k: int, d: int = 2, ridge: float = 1e-3) -> Matrix:
    """Locally linear embedding: the unit columns y that minimize ‖y − Ωy‖², after the constant."""
    residual = np.eye(len(X)) - compute_barycenter_weights(X, k, ridge)
    _, V = np.linalg.eigh(residual.T @ residual)  # smallest first
    return V[:, 1 : d + 1]


def compute_tsne_affinities(D: Matrix, perplexity: float) -> Matrix:
    """P: Gaussian neighbor probabilities of the given perplexity in each row, symmetrized."""
    n = len(D)
    S = D**2 / np.mean(D**2) + np.diag(np.full(n, np.inf))  # no point is its own neighbor
    S -= S.min(axis=1, keepdims=True)
    log_precision = np.zeros((n, 1))
    for step in 16 * 0.5 ** np.arange(45):  # bisection, for all rows at once
        P = np.exp(-np.exp(log_precision) * S)
        P /= P.sum(axis=1, keepdims=True)
        entropy = -np.sum(P * np.log(np.maximum(P, 1e-300)), axis=1, keepdims=True)
        log_precision += np.where(entropy > np.log(perplexity), step, -step)
    return (P + P.T) / (2 * n)


def run_tsne(P: Matrix, Y: Matrix, step_count: int = 500) -> Matrix:
    """Minimize KL(P ‖ Q) by gradient descent with momentum, from the initial embedding Y."""
    learning_rate, velocity = len(Y) / 16, np.zeros_like(Y)
    for _ in range(step_count):
        kernel = 1 / (1 + distances(Y) ** 2) - np.eye(len(Y))  # Student's t
        force = (P - kernel / kernel.sum()) * kernel  # attracts if positive
        gradient = 4 * (force.sum(axis=1, keepdims=True) * Y - force @ Y)
        velocity = 0.9 * velocity - learning_rate * gradient
        Y = Y + velocity
    return Y


def compute_lpp_axes(X: Matrix, N: Matrix, d: int = 2, ridge: float = 0.0) -> tuple[Vector, Matrix]:
    """LPP: ZᵀNZ a = μ (ZᵀΔZ + ridge·I) a, for the d largest μ, with each a a column."""
    degrees = N.sum(axis=1)
    Z = X - degrees @ X / degrees.sum()  # this centering excludes the constant column
    constraint = Z.T @ (degrees[:, None] * Z) + ridge * np.eye(X.shape[1])
    C_inverse = np.linalg.inv(np.linalg.cholesky(constraint))  # a = C⁻ᵀb
    eigenvalues, V = np.linalg.eigh(C_inverse @ Z.T @ N @ Z @ C_inverse.T)  # smallest first
    return eigenvalues[::-1][:d], C_inverse.T @ V[:, ::-1][:, :d]
