"""Decide whether shortcuts fold a graph. docs/shortcuts.md explains each step and threshold.

Each measure needs only a sample of the distances, so it is cheap and works with any metric.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

import numpy as np

from isomap_ref.common.arrays import Indices, Matrix, Vector, generate_batches
from isomap_ref.common.edges import Edge, Edges
from isomap_ref.common.neighbor_rules import TIE_RTOL
from isomap_ref.fast.embedding import GramOperator
from isomap_ref.fast.graph import compute_local_spacing, label_components
from isomap_ref.fast.neighbors.index import PairDistance
from isomap_ref.fast.residuals import compute_residual_curve
from isomap_ref.shortcuts.detection import (
    MIN_DETOUR_RATIO,
    Cut,
    compute_block_distances,
    estimate_geodesics,
    measure_separation,
)

SOURCE_COUNT = 32  # the points whose geodesics represent the whole graph
SAMPLE_SIZE = 100  # the points whose direct distances to the sources are computed
MIN_EXPLAINED_VARIANCE = 0.9  # by d axes of a patch, in data of d dimensions
CENTRAL_EDGE_COUNT = 16
MAX_CROSSING_VARIATION = 0.12  # of the separation between the patches at a central edge
MIN_LOOP_DETOUR = 0.9  # a cut whose ends are this fraction of the diameter apart opened a loop
MIN_LAYERED_FRACTION = 2 / 3  # of the sources, that have another layer close by
MIN_DISTORTION_RATIO = 1.5  # the residual variance of the graph, over that of its patches
MAX_COIL_THICKNESS = 0.07  # the fraction of a patch's variance that lies off its plane
MAX_LOG_SPACING_STD = 0.45  # of evenly sampled data
# Limits on the residual variance.
MIN_FOLDED_RESIDUAL = 0.008
MAX_FLAT_RESIDUAL = 0.015
MIN_COLLAPSED_RESIDUAL = 0.1
# Limits on the correlation of the geodesics with the direct distances.
MIN_STRAIGHT_CORRELATION = 0.975
MAX_WINDING_CORRELATION = 0.95
MAX_COILED_CORRELATION = 0.85
MIN_CLUSTER_CORRELATION = 0.5  # the paths among a table's clusters hardly ever wind more


@dataclass
class FoldDiagnosis:
    """Tests of one graph, on the geodesics to a sample of its points."""

    G: Matrix  # from every point to the landmarks
    landmarks: Indices
    rows: Indices  # the unique points
    direct_distance: PairDistance | None  # None if the user gave only a graph
    max_dimension: int

    def __post_init__(self) -> None:
        unique_columns = np.flatnonzero(np.isin(self.landmarks, self.rows, kind="table"))
        self.columns = _sample_items(unique_columns, SOURCE_COUNT)
        self.sources = self.landmarks[self.columns]
        self.sample_rows = _sample_items(self.rows, SAMPLE_SIZE)
        self.patch_rows = _sample_items(self.rows, 3 * SAMPLE_SIZE)  # few enough to average noise
        self.residuals = compute_mds_residuals(self.G[self.sources[:, None], self.columns])

    def compute_local_distances(self, i: Indices, j: Indices) -> Vector:
        """Direct distances. If there are none, geodesics approximate them over a short range."""
        if self.direct_distance:
            return self.direct_distance(i, j)
        batches = generate_batches(len(i), min(self.G.shape[1], 200))
        return np.concatenate([estimate_geodesics(self.G, i[part], j[part]) for part in batches])

    @cached_property
    def sample_distances(self) -> Matrix:
        return compute_block_distances(self.sample_rows, self.sources, self.compute_local_distances)

    @cached_property
    def correlation(self) -> float:
        """Between the geodesics and the direct distances: near 1 unless the paths wind."""
        return compute_correlation(
            self.G[self.sample_rows[:, None], self.columns], self.sample_distances
        )

    @property
    def is_coiled(self) -> bool:
        """Whether the paths wind more than on a sphere or a torus, which suggests a fold."""
        return self.correlation < MAX_COILED_CORRELATION

    @cached_property
    def patches(self) -> Indices:
        return select_patches(self.patch_rows, self.G[self.patch_rows[:, None], self.columns])

    @cached_property
    def explained_variance(self) -> Matrix:
        return compute_explained_variance(self.patches, self.compute_local_distances)

    @cached_property
    def dimension(self) -> int:
        return estimate_local_dimension(self.explained_variance)

    def can_be_folded(self) -> bool:
        """Whether the data is a curved manifold of low dimension, and its graph is not flat."""
        if self.residuals[:2].min() < MIN_FOLDED_RESIDUAL:
            return False
        # A few patches are enough to reject data of many dimensions, whose distances are costly.
        explained = compute_explained_variance(self.patches[:5], self.compute_local_distances)
        if explained[:, self.max_dimension - 1].max() < MIN_EXPLAINED_VARIANCE:
            return False
        if self.direct_distance and self.correlation > MIN_STRAIGHT_CORRELATION:
            return False
        d = self.dimension
        return d <= self.max_dimension and bool(self.residuals[d - 1] >= MIN_FOLDED_RESIDUAL)

    def find_clearest_crossing(self, graph: Edges) -> Edge | None:
        """Of the edges that carry the most geodesics, one that clearly joins parallel patches."""
        edges, G = graph[graph.tails < graph.heads], self.G.take(self.columns, axis=1)
        # An edge on the path to a source changes the geodesic by its whole length.
        loads = [
            np.abs(G[edges.tails[part]] - G[edges.heads[part]]).sum(axis=1)
            for part in generate_batches(len(edges), SOURCE_COUNT)
        ]
        edges = edges[np.argsort(-np.concatenate(loads), kind="stable")[:CENTRAL_EDGE_COUNT]]
        to_tail = estimate_geodesics(self.G, self.patch_rows[:, None], edges.tails)
        to_head = estimate_geodesics(self.G, self.patch_rows[:, None], edges.heads)
        separation, variation = measure_separation(
            select_patches(self.patch_rows, np.where(to_tail < to_head, to_tail, np.inf), first=0),
            select_patches(self.patch_rows, np.where(to_head < to_tail, to_head, np.inf), first=0),
            self.compute_local_distances,
        )
        best = variation.argmin()
        crossing = edges.to_list()[best]
        # Where shortcuts are many, no two patches are clearly parallel.
        is_collapsed = self.is_coiled and self.residuals[1] > MIN_COLLAPSED_RESIDUAL
        if variation[best] >= MAX_CROSSING_VARIATION and not is_collapsed:
            return None
        return None if self.has_discrete_feature(graph, crossing, separation[best]) else crossing

    def is_distorted_surface(self, graph: Edges) -> bool:
        """Whether the data is a surface, not clusters, and its graph is distorted or coiled."""
        thickness = 1 - self.explained_variance[:, 1].mean()  # which would distort any graph
        # A thin surface that is coiled can be nearly flat with its layers joined.
        is_thin_coil = self.is_coiled and thickness < MAX_COIL_THICKNESS
        return bool(
            self.dimension == 2
            and abs(thickness) > TIE_RTOL  # a surface in a plane cannot fold
            and (is_thin_coil or self.residuals[1] > MIN_DISTORTION_RATIO * thickness)
            and (not self.direct_distance or self.correlation < MAX_WINDING_CORRELATION)
            and (self.correlation < MIN_CLUSTER_CORRELATION or self.is_evenly_sampled(graph))
        )

    def is_evenly_sampled(self, graph: Edges) -> bool:
        """The clusters of a table can resemble layers, but their density is far from even."""
        spacing = compute_local_spacing(graph, len(self.G))[self.rows]
        return bool(np.log(spacing).std() < MAX_LOG_SPACING_STD)

    def has_discrete_feature(self, graph: Edges, crossing: Edge, separation: float) -> bool:
        """Whether a patch is exactly planar, and no short edges lead from layer to layer."""
        is_planar = np.abs(self.explained_variance[:, self.dimension - 1] - 1) < TIE_RTOL
        if not self.direct_distance or not is_planar.any():
            return False
        labels = label_components(graph[graph.lengths < 0.75 * separation], len(self.G))
        return bool(labels[crossing.i] != labels[crossing.j])

    def estimate_cut_dimension(self, cut: Cut) -> int:
        """A shortcut makes a curve look like a surface, so the dimension can fall after a cut."""
        # The patches are twice as wide, as the shortest paths zigzag.
        patches = select_patches(self.patch_rows, cut.G[self.patch_rows, :8], first=2, step=2)
        explained = compute_explained_variance(patches, partial(estimate_geodesics, cut.G))
        return min(self.dimension, estimate_local_dimension(explained))

    def is_between_layers(self, graph: Edges, cut: Cut, d: int) -> bool:
        """Whether the cut runs between the layers of a fold, in data of d dimensions."""
        detours = estimate_geodesics(cut.G, cut.shortcuts.tails, cut.shortcuts.heads)
        is_end_to_end = detours > MIN_LOOP_DETOUR * cut.G[self.rows].max()
        if is_end_to_end.any() if d == 1 else is_end_to_end.all():
            return False  # the cut has opened a loop, which is then always flat
        if not self.direct_distance:  # a curve with a shortcut is then a loop with two tails
            return d > 1
        is_other_layer = cut.G[self.sample_rows] > MIN_DETOUR_RATIO * self.sample_distances
        return bool(
            cut.is_clear
            and is_other_layer.any(axis=0).mean() > MIN_LAYERED_FRACTION
            and self.is_evenly_sampled(graph)
            and not self.has_discrete_feature(graph, cut.shortcuts.to_list()[0], cut.separation)
        )

    def is_flat(self, cut: Cut, d: int) -> bool:
        return bool(compute_mds_residuals(cut.G[self.sources])[d - 1] < MAX_FLAT_RESIDUAL)


def select_patches(rows: Indices, distances: Matrix, first: int = 1, step: int = 1) -> Indices:
    """For each column of ``distances``, 12 of ``rows`` by rank, from ``first`` on.

    The default omits the center itself: an outlier would make any patch look like a line.
    """
    return rows[np.argsort(distances.T, kind="stable")[:, first : first + 12 * step : step]]


def compute_explained_variance(patches: Indices, pair_distance: PairDistance) -> Matrix:
    """Local PCA: for each patch, the fraction of its variance in its first 1, 2, … axes."""
    size = patches.shape[1]
    i, j = np.nonzero(np.tri(size, k=-1))
    lengths = pair_distance(patches[:, i].ravel(), patches[:, j].ravel())
    D = np.zeros((len(patches), size, size))
    D[:, i, j] = D[:, j, i] = lengths.reshape(len(patches), -1)
    explained = np.linalg.eigvalsh(GramOperator(D**2) @ np.eye(size))[:, ::-1].cumsum(axis=1)
    total = explained[:, -1:]
    return np.divide(explained, total, out=np.ones_like(explained), where=total > 0)


def estimate_local_dimension(explained_variance: Matrix) -> int:
    """1 if the patches come from a curve, 2 if from a surface, and so on."""
    return int(np.argmax(explained_variance.mean(axis=0) >= MIN_EXPLAINED_VARIANCE)) + 1


def compute_mds_residuals(G: Matrix) -> Vector:
    """The residual variance of classical MDS on a small G, in 1, 2 and 3 dimensions."""
    eigenvalues, V = np.linalg.eigh(GramOperator(G**2) @ np.eye(len(G)))
    Y = (V * np.sqrt(np.maximum(eigenvalues, 0)))[:, ::-1]
    return compute_residual_curve(G, np.arange(len(G)), Y[:, :3])


def compute_correlation(A: Matrix, B: Matrix) -> float:
    """Pearson's r between the entries of two matrices; 1 if either is constant."""
    a, b = (A - A.mean()).ravel(), (B - B.mean()).ravel()
    norms = np.sqrt(a @ a) * np.sqrt(b @ b)
    return float(a @ b / norms) if norms else 1.0


def _sample_items(items: Indices, size: int) -> Indices:
    return items[_sample_indices(len(items), size)]


@lru_cache
def _sample_indices(count: int, size: int) -> Indices:
    return np.random.default_rng(0).choice(count, min(size, count), replace=False)
