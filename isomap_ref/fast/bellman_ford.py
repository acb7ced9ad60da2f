"""Bellman–Ford from many sources at once (CLRS, "Single-Source Shortest Paths").

A pass relaxes whole rows while many distances are improving, and then single entries.
"""

import numpy as np

from isomap_ref.common.arrays import Mask, Matrix, disable_ufunc_buffer, generate_batches
from isomap_ref.common.edges import Edges
from isomap_ref.common.messages import iterate_with_progress
from isomap_ref.common.parallel import map_parallel
from isomap_ref.fast.min_plus import EdgeBatch, group_by_degree

COLUMN_BLOCK_SIZE = 192
ENTRY_COST_RATIO = 8  # relaxing a single entry costs this many times as much as within a row


def run_bellman_ford(G: Matrix, edges: Edges) -> None:
    """Repeat G[u,:] ← min(G[u,:], W[u,v] + G[v,:]) in place, until nothing changes.

    Columns are solved a block at a time. By symmetry, each block gives all later ones some final
    rows, whose edges then need one pass only. So the vertices of highest degree should be first.
    """
    blocks = generate_batches(len(G), 1, COLUMN_BLOCK_SIZE)
    for columns in iterate_with_progress(blocks, "of the core"):
        unsolved = slice(columns.start, len(G))
        block = G[:, columns].copy()
        edges = edges[np.searchsorted(edges.tails, columns.start) :]
        is_improved = relax_rows(block, group_by_degree(edges, block.shape[1]))
        _relax_until_stable(block, edges[edges.heads >= columns.start], is_improved)
        block[columns] = np.minimum(block[columns], block[columns].T)  # they differ by rounding
        G[unsolved, columns] = block[unsolved]
        G[columns, unsolved] = block[unsolved].T


def _relax_until_stable(G: Matrix, edges: Edges, is_improved: Mask) -> None:
    batches = group_by_degree(edges, G.shape[1])
    while pending_count := is_improved.sum(axis=1, dtype=np.uint16)[edges.tails].sum(dtype=float):
        if pending_count * ENTRY_COST_RATIO > len(edges) * G.shape[1]:
            is_improved = relax_rows(G, batches)
        else:
            is_improved = relax_entries(G, edges, is_improved)


@disable_ufunc_buffer()
def relax_rows(G: Matrix, batches: list[EdgeBatch]) -> Mask:
    """Relax every edge in every column, and mark the entries that improve.

    A row may be read before or after its own update. Either order reaches the same fixed point.
    """
    is_improved = np.zeros(G.shape, dtype=bool)

    def relax_batch(batch: EdgeBatch) -> None:
        dist, current = batch.multiply(G), G[batch.tails]
        is_improved[batch.tails] = dist < current
        G[batch.tails] = np.minimum(dist, current, out=dist)

    map_parallel(relax_batch, batches, len(G))
    return is_improved


def relax_entries(G: Matrix, edges: Edges, is_pending: Mask) -> Mask:
    """Relax the edges of v only in the columns where G[v,:] is marked, and mark what improves."""
    is_improved = np.zeros(G.shape, dtype=bool)
    indptr = edges.compute_indptr(len(G))
    degrees = np.diff(indptr)
    pending = np.flatnonzero(is_pending)
    for part in generate_batches(len(pending), int(degrees.max())):
        tails, columns = np.divmod(pending[part], G.shape[1])
        counts = degrees[tails]
        out_edges = np.arange(counts.sum()) + (indptr[tails + 1] - counts.cumsum()).repeat(counts)
        targets = edges.heads.take(out_edges) * G.shape[1] + columns.repeat(counts)
        sums = edges.lengths.take(out_edges) + G.take(pending[part]).repeat(counts)
        improved = np.flatnonzero(sums < G.take(targets))
        np.minimum.at(G.ravel(), targets[improved], sums[improved])
        is_improved.put(targets[improved], True)
    return is_improved
