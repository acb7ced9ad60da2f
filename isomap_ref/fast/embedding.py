"""G → Y: classical MDS without forming B or a second array for S = G∘G, and landmark MDS."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from isomap_ref.common.arrays import Indices, LinearOperator, Matrix, Vector, generate_batches
from isomap_ref.common.eigenpairs import (
    clip_eigenvalues,
    get_leading_signs,
    is_positive,
    sort_eigenpairs,
)
from isomap_ref.common.neighbor_rules import TIE_RTOL
from isomap_ref.common.parallel import map_parallel
from isomap_ref.fast.lanczos import find_leading_eigenpairs

MAX_SEPARATE_VECTORS = 5
PRODUCT_BATCH_ENTRIES = 120_000  # still in cache for the next vector
MIN_TRIAL_AXES = 30  # or 2d, if that is more
EXTENT_FACTOR = 1.5  # on Euclidean data 1 would do


@dataclass(frozen=True)
class Embedding:
    """A finished embedding. In an exact one, every point is a landmark."""

    geodesics: Matrix  # n × m
    landmarks: Indices
    eigenvalues: Vector
    Y: Matrix
    weights: Matrix  # m × d; −½ V/√Λ in an exact embedding

    @cached_property
    def column_means(self) -> Vector:
        """Of S, the squared geodesics."""
        return np.einsum("ij,ij->j", self.geodesics, self.geodesics) / len(self.geodesics)

    def compute_coordinates(self, squared_geodesics: Matrix) -> Matrix:
        """The out-of-sample (Nyström) formula: y = (g∘g − column means of S) · weights."""
        return squared_geodesics @ self.weights - self.column_means @ self.weights


def embed_geodesics(
    G: Matrix, landmarks: Indices, d: int, representative: Indices | None = None
) -> Embedding:
    """Classical MDS on G, or its estimate from the landmarks' columns of G.

    Given each row's ``representative``, duplicates agree to the last digit.
    """
    embed = _embed_exactly if len(landmarks) == len(G) else _embed_by_landmarks
    embedding = embed(G, landmarks, d)
    Y = embedding.Y
    Y += 0.0  # turns -0.0 into 0.0
    if representative is not None:
        Y[:] = Y[representative]
    return embedding


def _embed_exactly(G: Matrix, all_indices: Indices, d: int) -> Embedding:
    with square_in_place(G) as S:
        eigenvalues, V = find_leading_eigenpairs(GramOperator(SymmetricOperator(S)), len(G), d)
    eigenvalues = clip_eigenvalues(eigenvalues)
    weights = -0.5 * V / np.sqrt(np.where(eigenvalues > 0, eigenvalues, np.inf))
    weights -= weights.mean(axis=0)  # 0 but for rounding, which a far point would magnify
    return Embedding(G, all_indices, eigenvalues, V * np.sqrt(eigenvalues), weights)


def _embed_by_landmarks(G: Matrix, landmarks: Indices, d: int) -> Embedding:
    eigenvalues, weights = compute_landmark_axes(G, landmarks, d)
    eigenvalues = clip_eigenvalues(eigenvalues)
    weights *= eigenvalues > 0
    Y = np.empty((len(G), d))
    embedding = Embedding(G, landmarks, eigenvalues, Y, weights)
    for rows in generate_batches(*G.shape):
        Y[rows] = embedding.compute_coordinates(G[rows] ** 2)
    signs = get_leading_signs(Y)
    Y *= signs
    weights *= signs
    return embedding


@dataclass(frozen=True)
class GramOperator:
    """B = −½ HSH as an operator: ``GramOperator(G * G) @ V`` equals ``double_center(G) @ V``.

    S can also be a stack of matrices, or itself an operator.
    """

    S: LinearOperator

    def __matmul__(self, V: Matrix) -> Matrix:
        return -0.5 * _subtract_column_means(self.S @ _subtract_column_means(V))


def _subtract_column_means(V: Matrix) -> Matrix:
    """HV."""
    return V - V.sum(axis=-2, keepdims=True) / V.shape[-2]  # mean has several times the overhead


@dataclass(frozen=True)
class SymmetricOperator:
    """S @ V. BLAS copies S to multiply it by a matrix, so a few vectors are faster one by one."""

    S: Matrix

    def __matmul__(self, V: Matrix) -> Matrix:
        S = self.S
        if V.shape[1] > MAX_SEPARATE_VECTORS:
            return (V.T @ S).T
        vectors = np.ascontiguousarray(V.T)
        batches = generate_batches(len(S), len(S), PRODUCT_BATCH_ENTRIES)
        parts = map_parallel(lambda rows: np.matvec(S[rows], vectors), batches, len(S))
        return np.concatenate(parts, axis=1).T


@contextmanager
def square_in_place(G: Matrix) -> Iterator[Matrix]:
    """Hold S = G∘G in G's memory. In binary floating point, the square root restores G exactly."""
    parts = [G[rows] for rows in generate_batches(len(G), len(G), 1_000_000)]
    map_parallel(lambda part: np.square(part, out=part), parts, len(G))
    try:
        yield G
    finally:
        map_parallel(lambda part: np.sqrt(part, out=part), parts, len(G))


def compute_landmark_axes(G: Matrix, landmarks: Indices, d: int) -> tuple[Vector, Matrix]:
    """d eigenvalues, and weights that turn a point's squared geodesics into its coordinates.

    This is landmark MDS (de Silva and Tenenbaum, 2004). Farthest-first landmarks favor outliers, so
    their own principal axes can be far from the data's. Instead, embed every point on many of the
    landmarks' axes, and keep the d principal axes of the result.
    """
    masses, cover_radius = _compute_voronoi_weights(G)
    S = G[landmarks]
    np.square(S, out=S)
    origin = masses @ S
    trial = _solve_weighted_mds(S, masses, min(len(S), max(MIN_TRIAL_AXES, 2 * d)))
    del S  # so that only one m × m matrix is held at a time
    scatter, extent = _compute_scatter(G, origin, trial)
    _, landmark_extent = _compute_scatter(G[landmarks], origin, trial)

    # No point is more than cover_radius from a landmark. An axis that puts one much farther out
    # has divided a small error by a smaller eigenvalue.
    is_stable = extent <= EXTENT_FACTOR * (landmark_extent + cover_radius)
    eigenvalues = np.zeros(d)
    weights = np.zeros((len(landmarks), d))
    if count := min(d, int(is_stable.sum())):
        values, rotation = sort_eigenpairs(*np.linalg.eigh(scatter[np.ix_(is_stable, is_stable)]))
        eigenvalues[:count] = values[:count]
        weights[:, :count] = trial[:, is_stable] @ rotation[:, :count]
    return eigenvalues, weights


def _compute_voronoi_weights(G: Matrix) -> tuple[Vector, float]:
    """The fraction of the points nearest to each landmark, and the largest such distance."""
    counts = np.zeros(G.shape[1])
    cover_radius = 0.0
    for rows in generate_batches(*G.shape):
        to_nearest = G[rows].min(axis=1, keepdims=True)
        nearest = np.argmax(G[rows] <= to_nearest * (1 + TIE_RTOL), axis=1)
        counts += np.bincount(nearest, minlength=len(counts))
        cover_radius = max(cover_radius, to_nearest.max())
    return counts / len(G), cover_radius


def _solve_weighted_mds(S: Matrix, masses: Vector, count: int) -> Matrix:
    """The out-of-sample formula's weights, for landmarks with these masses. S is overwritten."""
    root = np.sqrt(masses)[:, None]
    S -= masses @ S
    S -= (S @ masses)[:, None]
    S *= -0.5 * root
    S *= root.T
    eigenvalues, V = find_leading_eigenpairs(S, len(S), count)
    keep = is_positive(eigenvalues)
    weights = -0.5 * root * V[:, keep] / np.sqrt(eigenvalues[keep])
    return weights - np.outer(masses, weights.sum(axis=0))  # the sums are 0 but for rounding


def _compute_scatter(G: Matrix, origin: Vector, weights: Matrix) -> tuple[Matrix, Vector]:
    """The scatter matrix of the embedded points, and their extent along each axis."""
    count = weights.shape[1]
    products = np.zeros((count, count))
    total = np.zeros(count)
    extent = np.zeros(count)
    for rows in generate_batches(*G.shape):
        axes = weights.T @ (G[rows] ** 2 - origin).T
        products += axes @ axes.T
        total += axes.sum(axis=1)
        extent = np.maximum(extent, np.abs(axes).max(axis=1))
    return products - np.outer(total, total) / len(G), extent
