"""Map new points into a finished embedding, and coordinates back to approximate data."""

from typing import Any

import numpy as np

from isomap_ref.common.arrays import Matrix, disable_ufunc_buffer, generate_batches, mark_run_starts
from isomap_ref.common.edges import Edges
from isomap_ref.common.messages import OutOfSampleWarning, format_items, warn
from isomap_ref.common.neighbor_rules import KNeighborsRule, NeighborRule
from isomap_ref.common.parallel import map_parallel
from isomap_ref.common.sparse import Features, SparseRows
from isomap_ref.fast.embedding import Embedding
from isomap_ref.fast.metrics import EUCLIDEAN
from isomap_ref.fast.min_plus import EdgeBatch, group_by_degree
from isomap_ref.fast.neighbors import DenseIndex, NeighborIndex

INVERSE_NEIGHBOR_COUNT = 10
LOCALITY_PENALTY = 0.1


def link_new_points(
    index: NeighborIndex, queries: Any, rule: NeighborRule, max_gigabytes: float
) -> Edges:
    """Each new point's sorted edges: at least one, to its nearest training point."""
    rows = np.arange(len(queries))
    links = index.find_neighbors(queries, rows, rule, max_gigabytes=max_gigabytes)
    if not len(isolated_rows := np.delete(rows, links.tails)):
        return links
    nearest = index.find_neighbors(queries, isolated_rows, KNeighborsRule(1))
    if len(unreachable_rows := np.setdiff1d(isolated_rows, nearest.tails)):
        raise ValueError(
            "No finite distance leads to a training point from row "
            f"{format_items(unreachable_rows.tolist())} of X. Supply at least one for each row."
        )
    warn(
        f"No training point lies within the radius of row {format_items(isolated_rows.tolist())} "
        "of X. Each such row is linked to its nearest point; increase radius if there are many.",
        OutOfSampleWarning,
    )
    return Edges.concatenate([links, nearest]).sort_unique()


@disable_ufunc_buffer()
def embed_new_points(embedding: Embedding, links: Edges, count: int) -> Matrix:
    """Coordinates from g[j] = the minimum, over a point's neighbors i, of its distance + G[i,j]."""
    # In the order of a neighbor's first coordinate, points find their rows of G still in cache.
    position = np.argsort(np.argsort(embedding.Y[links.heads[mark_run_starts(links.tails)], 0]))
    links = Edges(position[links.tails], links.heads, links.lengths).sort_by_tail()
    Y = np.empty((count, embedding.Y.shape[1]))

    def embed_batch(batch: EdgeBatch) -> None:
        g = batch.multiply(embedding.geodesics)
        Y[batch.tails] = embedding.compute_coordinates(np.square(g, out=g))

    map_parallel(embed_batch, group_by_degree(links, len(embedding.column_means)), len(embedding.Y))
    return Y[position]


def compute_barycenter_weights(offsets: Matrix) -> Matrix:
    """The w that sum to 1 and minimize ‖Σ w_i o_i‖² + LOCALITY_PENALTY · Σ w_i² ‖o_i‖².

    ``offsets[q, i]`` leads from query q to its i-th neighbor. An offset of 0 takes all the weight.
    """
    gram = offsets @ offsets.transpose(0, 2, 1)
    squares = gram.diagonal(axis1=1, axis2=2)
    is_inexact = squares.min(axis=1) > 0
    penalty = LOCALITY_PENALTY * squares[is_inexact, None] * np.eye(squares.shape[1])
    cost = gram[is_inexact] + penalty
    weights = (squares == 0).astype(float)
    weights[is_inexact] = np.linalg.solve(cost, np.ones((*cost.shape[:2], 1)))[..., 0]
    return weights / weights.sum(axis=1, keepdims=True)


def reconstruct_points(queries: Matrix, Y: Matrix, X: Features) -> Matrix:
    """Write each query as a barycenter of nearby rows of Y, and combine the same rows of X."""
    rule = KNeighborsRule(INVERSE_NEIGHBOR_COUNT)
    links = DenseIndex(Y, EUCLIDEAN).find_neighbors(queries, np.arange(len(queries)), rule)
    neighbors = links.heads.reshape(len(queries), -1)
    weights = compute_barycenter_weights(Y[neighbors] - queries[:, None])
    if isinstance(X, SparseRows):
        entries = weights.ravel(), (links.tails, links.heads)
        return (type(X.csr)(entries, shape=(len(queries), len(X))) @ X.csr).toarray()
    batches = generate_batches(len(queries), INVERSE_NEIGHBOR_COUNT * X.shape[1])
    return np.vstack([np.einsum("qi,qif->qf", weights[b], X[neighbors[b]]) for b in batches])
