"""Vertex elimination: remove vertices of low degree, keeping all distances among the rest.

This is Gaussian elimination over (min, +) in minimum-degree order or within a band. See Planken,
de Weerdt and van der Krogt (2012), "Computing all-pairs shortest paths by leveraging low
treewidth".
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from isomap_ref.common.arrays import Indices, Mask, Matrix, generate_batches, mark_run_starts
from isomap_ref.common.edges import Edges
from isomap_ref.common.messages import report_progress

MAX_MEAN_DEGREE = 250  # plus an eighth of the vertices; beyond it, elimination costs too much
BATCH_DEGREE_RATIO = 1.5  # a batch takes degrees up to about this multiple of the minimum
MAX_BATCH_SIZE = 128
MAX_WITNESS_EDGES = 24  # a shorter two-edge path nearly always starts with a short edge
MAX_BATCH_PAIRS = 200_000  # of neighbors
MAX_WORK_GROWTH = 1.5  # stop once the work left for Bellman–Ford is this multiple of its minimum
MAX_MEAN_BANDWIDTH = 55  # a wider band is slower than the other algorithms


class EliminatedBatch(NamedTuple):
    """Vertices that were eliminated together, with their padded edges at that moment."""

    vertices: Indices
    heads: Indices
    lengths: Matrix


def eliminate_vertices(W: Matrix, degrees: Indices, core_size: int) -> Iterator[EliminatedBatch]:
    """Eliminate vertices from W, in place, until few are left or the fill-in grows too costly."""
    is_present = np.ones(len(W), dtype=bool)
    min_work = np.inf
    while len(remaining := np.flatnonzero(is_present)) > core_size:
        mean_degree = float(degrees[remaining].mean())
        work = len(remaining) ** 2 * mean_degree
        min_work = min(min_work, work)
        if work > MAX_WORK_GROWTH * min_work or mean_degree > MAX_MEAN_DEGREE + len(remaining) / 8:
            return
        report_progress(f"{1 - len(remaining) / len(W):.0%} eliminated")
        vertices, edges = select_batch(W, is_present, degrees, len(remaining) - core_size)
        heads, lengths = prune_dominated_edges(W, *edges.to_padded(len(vertices)))
        degrees -= np.bincount(edges.heads, minlength=len(W))
        degrees += np.bincount(connect_neighbors(W, heads, lengths), minlength=len(W))
        yield EliminatedBatch(vertices, heads, lengths)


def select_batch(
    W: Matrix, is_present: Mask, degrees: Indices, max_size: int
) -> tuple[Indices, Edges]:
    """An independent set of vertices of low degree, now marked absent; and their edges."""
    candidates = np.flatnonzero(is_present)
    max_degree = int(BATCH_DEGREE_RATIO * degrees[candidates].min()) + 5
    candidates = candidates[degrees[candidates] <= max_degree]
    max_size = min(max_size, MAX_BATCH_SIZE, MAX_BATCH_PAIRS // (max_degree + 1) ** 2 + 1)
    vertices, adjacency = [], []
    is_blocked = np.zeros(len(W), dtype=bool)
    for v in candidates[np.argsort(degrees[candidates], kind="stable")].tolist():
        if not is_blocked[v]:
            vertices.append(v)
            adjacency.append(W[v] < np.inf)
            is_blocked |= adjacency[-1]
            if len(vertices) == max_size:
                break
    batch = np.array(vertices)
    is_present[batch] = False
    return batch, _get_marked_edges(W, batch, np.array(adjacency) & is_present)


def prune_dominated_edges(W: Matrix, heads: Indices, lengths: Matrix) -> tuple[Indices, Matrix]:
    """Drop each edge v–b for which some v–a–b is strictly shorter: no shortest path uses it."""
    witnesses = np.arange(len(heads))[:, None], lengths.argsort(axis=1)[:, :MAX_WITNESS_EDGES]
    second_edges = W.take(heads[witnesses][:, :, None] * len(W) + heads[:, None, :])
    two_edge_lengths = (lengths[witnesses][:, :, None] + second_edges).min(axis=1)
    keep = (lengths <= two_edge_lengths) & (lengths < np.inf)
    return Edges.from_padded(heads, lengths, keep).to_padded(len(heads))


def connect_neighbors(W: Matrix, heads: Indices, lengths: Matrix) -> Indices:
    """W[a,b] ← min(W[a,b], W[v,a] + W[v,b]): Floyd's step for v. Return each new edge's a."""
    pairs = heads[:, :, None] * len(W) + heads[:, None, :]
    through_v = lengths[:, :, None] + lengths[:, None, :]
    direct = W.take(pairs)
    improved = np.flatnonzero(through_v < direct)
    pairs = pairs.take(improved)
    np.minimum.at(W.ravel(), pairs, through_v.take(improved))
    fill_in = np.sort(pairs.compress(direct.take(improved) == np.inf))
    return fill_in[mark_run_starts(fill_in)] // len(W)


def find_core_edges(W: Matrix, core: Indices) -> Edges:
    """The edges among the remaining vertices, without the dominated ones."""
    is_present = np.isin(np.arange(len(W)), core)
    parts = []
    for part in generate_batches(len(core), len(W)):
        batch = core[part]
        edges = _get_marked_edges(W, batch, (W[batch] < np.inf) & is_present)
        heads, lengths = prune_dominated_edges(W, *edges.to_padded(len(batch)))
        edges = Edges.from_padded(heads, lengths, (lengths < np.inf) & (heads != batch[:, None]))
        parts.append(Edges(batch[edges.tails], edges.heads, edges.lengths))
    return Edges.concatenate(parts)


def _get_marked_edges(W: Matrix, batch: Indices, is_edge: Mask) -> Edges:
    """The tails are positions in the batch."""
    tails, heads = np.divmod(np.flatnonzero(is_edge), len(W))
    return Edges(tails, heads, W.take(batch[tails] * len(W) + heads))


def solve_banded(W: Matrix) -> Matrix | None:
    """G for a small symmetric W, or None if its band is too wide.

    In Cuthill–McKee order, a vertex's later neighbors lie in a short range of rows, and eliminating
    it adds edges only inside that range. So n vertices and bandwidth b take O(n²b) time, where
    Floyd takes O(n³), and every step is one operation on a slice.
    """
    n = len(W)
    adjacency = np.inf > W
    last = order_breadth_first(adjacency, 0)[-1]  # a start at the periphery gives a narrow band
    order = order_breadth_first(adjacency, last)
    band_ends = np.maximum.accumulate(n - adjacency[order][:, order[::-1]].argmax(axis=1))
    if (band_ends - np.arange(n)).mean() > MAX_MEAN_BANDWIDTH:
        return None
    G = W.take(order, 0).take(order, 1)
    bands = [(v, slice(v + 1, end)) for v, end in enumerate(band_ends.tolist())]
    for v, band in bands:  # Floyd's step for the pivot v, on the later vertices only
        weights = G[v, band]
        block = G[band, band]
        np.minimum(block, weights[:, None] + weights, out=block)
    for v, band in reversed(bands):  # a path from v to a later vertex starts inside its band
        sums = G[band, v + 1 :] + G[v, band, None]
        G[v + 1 :, v] = np.minimum.reduce(sums, initial=np.inf, out=G[v, v + 1 :])
    position = np.argsort(order)
    return G.take(position, 0).take(position, 1)


def order_breadth_first(adjacency: Mask, start: int) -> Indices:
    """The Cuthill–McKee order (1969): each level sorted by its earliest neighbor in the last."""
    is_unvisited = np.ones(len(adjacency), dtype=bool)
    levels = []
    level = np.array([start])
    while True:
        levels.append(level)
        is_unvisited[level] = False
        rows = adjacency[level]
        (level,) = (rows.any(axis=0) & is_unvisited).nonzero()
        if len(level):
            level = level[rows[:, level].argmax(axis=0).argsort(kind="stable")]
        elif is_unvisited.any():  # the next connected component
            level = is_unvisited.argmax(keepdims=True)
        else:
            return np.concatenate(levels)
