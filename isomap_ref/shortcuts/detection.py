"""Find the edges that cross from one layer of a folded manifold to the next."""

from typing import NamedTuple

import numpy as np

from isomap_ref.common.arrays import Indices, Matrix, Vector, generate_batches
from isomap_ref.common.components import DisjointSet
from isomap_ref.common.edges import Edges
from isomap_ref.common.neighbor_rules import KNeighborsRule
from isomap_ref.fast.landmarks import compute_source_geodesics
from isomap_ref.fast.neighbors.index import PairDistance, select_neighbors

CYCLE_HOPS_SCALE = 20  # a long cycle has over 20 / sqrt(mean degree) hops: 6 at k = 10
PATCH_SIZE = 25
# Limits on the coefficient of variation of the separation between two patches.
MAX_CLEAR_VARIATION = 0.17
MAX_VARIATION = 0.26
MAX_ADJACENT_VARIATION = 0.34  # for an edge next to a clear case
MIN_DETOUR_RATIO = 4  # the path around a shortcut, over the separation that it crosses

type Adjacency = list[set[int]]


class Cut(NamedTuple):
    """Edges that could be removed as shortcuts."""

    shortcuts: Edges  # the most nearly parallel first
    G: Matrix  # the geodesics to the sources, without the shortcuts
    separation: float  # of the first shortcut's two patches
    is_clear: bool  # whether those are clearly parallel


def find_cut(edges: Edges, n: int, pair_distance: PairDistance, sources: Indices) -> Cut | None:
    """The edges that close a long cycle, join two parallel patches, and replace a long detour."""
    candidates, adjacency = find_long_cycle_edges(edges, n)
    if not len(candidates):
        return None
    ends, positions = np.unique([candidates.tails, candidates.heads], return_inverse=True)
    patches = _find_patches(ends, adjacency, pair_distance)[positions.reshape(2, -1)]
    batches = generate_batches(len(candidates), PATCH_SIZE**2)
    separation, variation = np.hstack(
        [measure_separation(patches[0, part], patches[1, part], pair_distance) for part in batches]
    )
    min_detour = MIN_DETOUR_RATIO * np.maximum(separation, candidates.lengths)
    # One remaining shortcut keeps the fold, so the limit is looser next to a clear case.
    is_near_clear = np.zeros(n, dtype=bool)
    is_near_clear[patches[:, variation < MAX_CLEAR_VARIATION]] = True
    is_adjacent = is_near_clear[candidates.tails] & is_near_clear[candidates.heads]
    kept = np.flatnonzero(variation < np.where(is_adjacent, MAX_ADJACENT_VARIATION, MAX_VARIATION))
    kept = kept[np.argsort(variation[kept], kind="stable")]
    while len(kept):  # an edge that is restored can shorten the detours of others
        shortcuts = candidates[kept]
        G = compute_source_geodesics(remove_edges(edges, shortcuts), n, sources)
        is_long = estimate_geodesics(G, shortcuts.tails, shortcuts.heads) > min_detour[kept]
        if is_long.all():
            return Cut(shortcuts, G, separation[kept[0]], variation[kept[0]] < MAX_CLEAR_VARIATION)
        kept = kept[is_long]
    return None


def find_long_cycle_edges(edges: Edges, n: int) -> tuple[Edges, Adjacency]:
    """Rebuild the graph from its shortest edge up, omitting each edge that closes a long cycle.

    Return the omitted edges and the rest. As in Kruskal's algorithm, the rest stays connected.
    """
    mean_degree = len(edges) / np.count_nonzero(np.bincount(edges.tails))
    max_hops = max(3, round(CYCLE_HOPS_SCALE / np.sqrt(mean_degree)))
    edges = edges[edges.tails < edges.heads]
    edges = edges[np.argsort(edges.lengths, kind="stable")]
    adjacency: Adjacency = [set() for _ in range(n)]
    components = DisjointSet(n)
    omitted = []
    for index, (i, j) in enumerate(zip(edges.tails.tolist(), edges.heads.tolist(), strict=True)):
        if (
            not adjacency[i].isdisjoint(adjacency[j])  # the usual case, and the cheapest test
            or components.union(i, j)
            or _is_within_hops(adjacency, i, j, max_hops)
        ):
            adjacency[i].add(j)
            adjacency[j].add(i)
        else:
            omitted.append(index)
    return edges[np.array(omitted, np.intp)], adjacency


def _is_within_hops(adjacency: Adjacency, i: int, j: int, max_hops: int) -> bool:
    """Bidirectional breadth-first search: the two frontiers advance in turn until they meet."""
    frontier, other_frontier = adjacency[i], adjacency[j]
    visited = frontier | other_frontier
    for _ in range(max_hops - 2):
        reached = _get_neighbors(adjacency, frontier)
        if not reached.isdisjoint(other_frontier):
            return True
        frontier, other_frontier = other_frontier, reached - visited
        visited |= other_frontier
    return False


def _get_neighbors(adjacency: Adjacency, vertices: set[int]) -> set[int]:
    return set().union(*[adjacency[v] for v in vertices])


def _find_patches(centers: Indices, adjacency: Adjacency, pair_distance: PairDistance) -> Indices:
    """For each center, the nearest ``PATCH_SIZE`` of the points that the fewest hops reach."""
    balls = []
    for center in centers.tolist():
        ball = frontier = {center}
        while frontier and len(ball) < PATCH_SIZE:
            frontier = _get_neighbors(adjacency, frontier) - ball
            ball = ball | frontier
        balls.append(sorted(ball))
    tails = np.repeat(np.arange(len(centers)), [len(ball) for ball in balls])
    heads = np.array([v for ball in balls for v in ball], np.intp)
    heads, lengths = Edges(tails, heads, pair_distance(centers[tails], heads)).to_padded(len(balls))
    return heads[select_neighbors(lengths, KNeighborsRule(PATCH_SIZE))].reshape(-1, PATCH_SIZE)


def measure_separation(
    tail_patches: Indices, head_patches: Indices, pair_distance: PairDistance
) -> tuple[Vector, Vector]:
    """For each pair of patches, their mean separation, and its coefficient of variation.

    Between two layers the separation is nearly constant. Where one patch continues the other, it
    grows from 0 at their border. Of the two directions, the one that varies less is returned.
    """
    D = compute_block_distances(tail_patches, head_patches, pair_distance)
    separations = np.array([D.min(axis=2), D.min(axis=1)])
    mean = separations.mean(axis=2)
    variation = np.divide(separations.std(axis=2), mean, out=np.ones_like(mean), where=mean > 0)
    return mean.mean(axis=0), variation.min(axis=0)


def remove_edges(edges: Edges, removed: Edges) -> Edges:
    """``edges`` without ``removed``, in either direction."""
    reverse = Edges(removed.heads, removed.tails, removed.lengths)
    keys = np.concatenate([removed.compute_keys(), reverse.compute_keys()])
    return edges[~np.isin(edges.compute_keys(), keys)]


def select_same_layer_edges(links: Edges, query_count: int, G: Matrix) -> Edges:
    """Of each new point's edges, those that stay geodesically close to its nearest neighbor."""
    kept = []
    row_size = int(np.bincount(links.tails).max()) * min(G.shape[1], 200)
    for rows in generate_batches(query_count, row_size):
        heads, lengths = links.get_out_edges(rows).to_padded(rows.stop - rows.start)
        is_nearest = select_neighbors(lengths, KNeighborsRule(1))
        through_query = lengths[is_nearest][:, None] + lengths
        geodesics = estimate_geodesics(G, heads[is_nearest][:, None], heads)
        is_close = (geodesics <= MIN_DETOUR_RATIO * through_query) & (lengths < np.inf)
        part = Edges.from_padded(heads, lengths, is_close)
        kept.append(Edges(part.tails + rows.start, part.heads, part.lengths))
    return Edges.concatenate(kept)


def estimate_geodesics(G: Matrix, i: Indices, j: Indices) -> Matrix:
    """G[i, j]; or, if G has only landmarks' columns, a lower bound by the triangle inequality."""
    return G[i, j] if len(G) == G.shape[1] else np.abs(G[i] - G[j]).max(axis=-1)


def compute_block_distances(rows: Indices, columns: Indices, pair_distance: PairDistance) -> Matrix:
    """The distances from ``rows`` to ``columns``; for stacks of them, a stack of matrices."""
    i, j = np.broadcast_arrays(rows[..., :, None], columns[..., None, :])
    return pair_distance(i.ravel(), j.ravel()).reshape(i.shape)
