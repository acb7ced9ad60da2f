"""The (min, +) matrix product: a row of G from the rows of its neighbors.

Most of the time of the optimized shortest paths, and of ``transform``, is spent here.
"""

from functools import reduce
from typing import NamedTuple

import numpy as np

from isomap_ref.common.arrays import Indices, Matrix, generate_batches
from isomap_ref.common.edges import Edges

GATHER_BATCH_ENTRIES = 100_000  # they stay in a core's own cache for all three passes


class EdgeBatch(NamedTuple):
    """The padded edges of a few vertices of similar degree, with a column for each vertex."""

    tails: Indices
    heads: Indices
    lengths: Matrix

    def multiply(self, G: Matrix) -> Matrix:
        """For each tail, the minimum over its edges of length + G[head, :]."""

        def compute_minimum(edges: slice) -> Matrix:
            heads = self.heads[edges]
            sums = G.take(heads, 0) if G.flags.c_contiguous else G[heads]  # take would copy a view
            sums += self.lengths[edges, :, None]
            return np.minimum.reduce(sums)

        parts = generate_batches(len(self.heads), G.shape[1])  # several only for a hub
        return reduce(np.minimum, map(compute_minimum, parts))


def group_by_degree(edges: Edges, width: int) -> list[EdgeBatch]:
    """Batches of the sorted edges, for a G of this width. Similar degrees need little padding.

    >>> (batch,) = group_by_degree(Edges.from_list([(0, 0, 1.0), (0, 1, 9.0)]), width=2)
    >>> batch.multiply(np.array([[0.0, 5], [5, 0]]))
    array([[1., 6.]])
    """
    degrees = np.bincount(edges.tails)
    ends = degrees.cumsum()
    remaining = np.argsort(-degrees, kind="stable")[: np.count_nonzero(degrees)]
    batches = []
    while len(remaining):
        degree = int(degrees[remaining[0]])
        size = max(1, GATHER_BATCH_ENTRIES // (degree * width))
        tails, remaining = remaining[:size], remaining[size:]
        # A vertex with fewer edges repeats one, which changes no minimum.
        indices = ends[tails] - np.minimum(np.arange(1, degree + 1)[:, None], degrees[tails])
        batches.append(EdgeBatch(tails, edges.heads[indices], edges.lengths[indices]))
    return batches
