"""All-pairs shortest paths inside one n × n array.

Eliminate vertices of low degree, solve the remaining *core* by Floyd or by Bellman–Ford, and
reinsert the vertices in reverse order. A small graph is solved whole, by Floyd or within a band.
"""

import numpy as np

from isomap_ref.common.arrays import Indices, Matrix, disable_ufunc_buffer, generate_batches
from isomap_ref.common.edges import Edges
from isomap_ref.common.messages import iterate_with_progress
from isomap_ref.common.parallel import map_parallel
from isomap_ref.fast.bellman_ford import run_bellman_ford
from isomap_ref.fast.elimination import (
    EliminatedBatch,
    eliminate_vertices,
    find_core_edges,
    solve_banded,
)
from isomap_ref.fast.min_plus import EdgeBatch, group_by_degree

SMALL_WORLD_HOPS = 4
SMALL_WORLD_GROWTH_RATIO = 70  # times the mean degree; on a surface, 4 hops reach under 16 times
MAX_FLOYD_SIZE = 200  # a core of this size is faster by Floyd than by Bellman–Ford
TARGET_CORE_SIZE = 150  # below it, eliminating a vertex costs more than it saves Floyd
BANDED_SIZES = range(TARGET_CORE_SIZE, 500)  # elimination in batches is faster above


def compute_geodesics(edges: Edges, n: int, core_size: int = TARGET_CORE_SIZE) -> Matrix:
    """G for an undirected graph, given with each edge in both directions. No path gives inf."""
    G = np.empty((n, n))
    if n <= min(core_size, MAX_FLOYD_SIZE):
        return run_vectorized_floyd(write_graph(G, edges))
    if n in BANDED_SIZES and (solution := solve_banded(write_graph(G, edges))) is not None:
        return solution
    degrees = np.bincount(edges.tails, minlength=n)
    if n > MAX_FLOYD_SIZE and _is_small_world(edges, degrees):
        order = solve_core(G, np.arange(n), edges)
    else:
        write_graph(G, edges)
        order = _solve_by_elimination(G, list(eliminate_vertices(G, degrees, core_size))[::-1])
    _permute_in_place(G, np.argsort(order))
    return G


def _is_small_world(edges: Edges, degrees: Indices) -> bool:
    """If a few hops reach far, elimination soon fills in, but Bellman–Ford needs few passes."""
    is_reached = np.arange(len(degrees)) == degrees.argmax()
    for _ in range(SMALL_WORLD_HOPS):
        is_reached[edges.heads[is_reached[edges.tails]]] = True
    return bool(is_reached.sum() > min(len(degrees) / 2, SMALL_WORLD_GROWTH_RATIO * degrees.mean()))


def write_graph(W: Matrix, edges: Edges) -> Matrix:
    """Overwrite W with the weight matrix of the edges, and return it."""
    map_parallel(lambda rows: W[rows].fill(np.inf), generate_batches(len(W), len(W), 2_000_000))
    W[edges.tails, edges.heads] = edges.lengths
    np.fill_diagonal(W, 0)
    return W


def _solve_by_elimination(G: Matrix, batches: list[EliminatedBatch]) -> Indices:
    """Grow G from its leading block, the core first. Return the vertex of each row."""
    eliminated = np.concatenate([np.zeros(0, np.intp), *(batch.vertices for batch in batches)])
    core = np.delete(np.arange(len(G)), eliminated)
    solved_count = len(core)
    if solved_count <= MAX_FLOYD_SIZE:
        G[:solved_count, :solved_count] = run_vectorized_floyd(G[np.ix_(core, core)])
    else:
        core = solve_core(G, core, find_core_edges(G, core))
    order = np.concatenate([core, eliminated])
    position = np.argsort(order)
    for vertices, heads, lengths in iterate_with_progress(batches, "reinserted"):
        reinsert_vertices(G, solved_count, np.where(lengths < np.inf, position[heads], 0), lengths)
        solved_count += len(vertices)
    return order


@np.errstate(invalid="ignore")  # BLAS may multiply inf by the zeros that pad its registers
def run_vectorized_floyd(G: Matrix) -> Matrix:
    """Floyd in place on a symmetric G, with the loops over i and j left to NumPy.

    With g = G[m], the sums g[i] + g[j] are the product [1 g]·[g 1]ᵀ, which is faster than
    broadcasting, and rounds alike.
    """
    factors = np.ones((3, len(G)))
    for m in range(len(G)):
        factors[1] = G[m]
        np.minimum(G, factors[:2].T @ factors[1:], out=G)
    return G


def solve_core(G: Matrix, vertices: Indices, edges: Edges) -> Indices:
    """Write the geodesics among these vertices to G's leading block. Return each row's vertex."""
    degrees = np.bincount(edges.tails, minlength=len(G))
    vertices = vertices[np.argsort(-degrees[vertices], kind="stable")]
    position = np.empty(len(G), np.intp)
    position[vertices] = np.arange(len(vertices))
    edges = Edges(position[edges.tails], position[edges.heads], edges.lengths).sort_by_tail()
    run_bellman_ford(write_graph(G[: len(vertices), : len(vertices)], edges), edges)
    return vertices


def reinsert_vertices(G: Matrix, solved_count: int, heads: Indices, lengths: Matrix) -> None:
    """Extend G by a batch. A path from v starts with an edge that v had when it was eliminated."""
    old = slice(0, solved_count)
    new = slice(solved_count, solved_count + len(heads))
    to_old = G[new, old]
    to_old[lengths[:, 0] == np.inf] = np.inf  # the last vertex of a connected component

    def fill_rows(batch: EdgeBatch) -> None:
        to_old[batch.tails] = batch.multiply(G[old, old])

    edges = Edges.from_padded(heads, lengths, lengths < np.inf)
    with disable_ufunc_buffer():
        map_parallel(fill_rows, group_by_degree(edges, solved_count), solved_count)
    batches = generate_batches(solved_count, len(heads))
    map_parallel(lambda rows: np.copyto(G[rows, new], to_old.T[rows]), batches)
    among_new = (G[heads.T.copy(), new] + lengths.T[:, :, None]).min(axis=0)
    np.fill_diagonal(among_new, 0)
    G[new, new] = np.minimum(among_new, among_new.T)  # they differ by rounding


def _permute_in_place(G: Matrix, position: Indices) -> None:
    """G ← G[position][:, position], following each cycle of the permutation."""
    source = position.tolist()
    is_done = [False] * len(G)
    for first in range(len(G)):
        if is_done[first]:
            continue
        first_row = G[first].copy()
        row = first
        while not is_done[row]:
            is_done[row] = True
            values = first_row if source[row] == first else G[source[row]].copy()
            values.take(position, out=G[row], mode="wrap")  # the default mode would buffer
            row = source[row]
