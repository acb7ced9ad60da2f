"""What every neighbor search shares: its interface, and the k rule and the radius rule."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, Self

import numpy as np

from isomap_ref.common.arrays import Indices, Mask, Matrix, Vector
from isomap_ref.common.edges import Edges
from isomap_ref.common.messages import report_progress
from isomap_ref.common.neighbor_rules import (
    TIE_RTOL,
    KNeighborsRule,
    NeighborRule,
    get_unique_indices,
)
from isomap_ref.fast.metrics import Metric
from isomap_ref.validation.distance_formats import DistanceKind
from isomap_ref.validation.parameters import check_memory

ENTRIES_PER_EDGE = 12  # a tail, a head and a length, in both directions, and a copy while sorting

type PairDistance = Callable[[Indices, Indices], Vector]  # from each row i[e] to the row j[e]


class NeighborIndex(ABC):
    """Training data that can be searched. Of duplicate rows, only the first is found."""

    training: Any  # the training rows, in the form that search takes
    representative: Indices
    kind = DistanceKind.TABLE

    @abstractmethod
    def check_queries(self, X: Any, max_gigabytes: float) -> Any:
        """Validate new rows, and convert them to the form that ``search`` takes."""

    @abstractmethod
    def search(
        self, queries: Any, rows: Indices, rule: NeighborRule, groups: Indices | None = None
    ) -> Iterator[Edges]:
        """Edges from ``queries[rows]`` to their neighbors, a batch at a time.

        ``groups`` is given only with the training rows, and excludes edges within a group.
        """

    @abstractmethod
    def get_pair_distance(self) -> PairDistance | None:
        """The distance between any two training rows, unless only a graph was given."""

    def __len__(self) -> int:
        return len(self.representative)

    @cached_property
    def unique_rows(self) -> Indices:
        return get_unique_indices(self.representative)

    @property
    def max_neighbors(self) -> int:
        """The largest k that the data can supply."""
        return len(self) - 1

    def check_rule(self, rule: NeighborRule, is_default: bool = False) -> None:
        """Raise if a precomputed graph cannot supply what the rule asks for."""
        if is_default and self.kind is DistanceKind.AMBIGUOUS:
            raise ValueError(
                "X lacks most of its pairs, near ones as often as far ones, so it has two "
                "readings. If it is a table of distances with gaps, set n_neighbors. If it is a "
                "graph whose edges should all be used, set radius=inf."
            )
        if isinstance(rule, KNeighborsRule) and rule.k > self.max_neighbors:
            raise ValueError(
                f"n_neighbors must be at most {self.max_neighbors}, as nearly all rows of the "
                f"graph X store no more; got {rule.k}. Leave it out to use every edge."
            )

    def get_locality_order(self) -> Indices | None:
        """The training rows with near ones adjacent, if the index has such an order."""
        return None

    def drop_training_distances(self) -> Self:
        """The index as a fitted model keeps it: able to search for new rows only."""
        return self

    def find_neighbors(
        self,
        queries: Any,
        rows: Indices,
        rule: NeighborRule,
        groups: Indices | None = None,
        max_gigabytes: float = np.inf,
    ) -> Edges:
        """The directed edges from the given increasing rows to their neighbors, sorted."""
        parts = [Edges.from_list([])]
        edge_count = 0
        for part in self.search(queries, rows, rule, groups):
            parts.append(part)
            edge_count += len(part)
            report_progress(f"{edge_count:,} edges")
            _check_edge_memory(edge_count, max_gigabytes, "The first edges alone")
        return Edges.concatenate(parts).sort_by_tail()

    def find_training_neighbors(self, rule: NeighborRule, max_gigabytes: float = np.inf) -> Edges:
        """The edges that each unique training point chooses."""
        rows = self.unique_rows
        if isinstance(rule, KNeighborsRule):
            edge_count = len(rows) * min(rule.k, len(rows) - 1, self.max_neighbors)
            _check_edge_memory(edge_count, max_gigabytes, "The edges")
        return self.find_neighbors(self.training, rows, rule, self.representative, max_gigabytes)

    def find_outgoing_edges(self, rows: Indices, labels: Indices) -> Edges:
        """From each of these rows to its nearest point in another connected component."""
        rows = rows[self.representative[rows] == rows]
        return self.find_neighbors(self.training, rows, KNeighborsRule(1), labels)


class PointIndex(NeighborIndex):
    """An index of points, which keeps their features."""

    X: Any
    metric: Metric

    def get_pair_distance(self) -> PairDistance:
        return lambda i, j: self.metric.compute_pair_distances(self.training, i, self.training, j)


def _check_edge_memory(edge_count: int, max_gigabytes: float, subject: str) -> None:
    hint = "Lower n_neighbors or radius"
    check_memory(edge_count * ENTRIES_PER_EDGE, max_gigabytes, subject, hint)


def select_neighbors(distances: Matrix, rule: NeighborRule) -> Mask:
    """Mark each row's neighbors among its finite distances. A tie goes to the lower index.

    >>> select_neighbors(np.array([3.0, 2.0, 1.0, 2.0]), KNeighborsRule(2))
    array([False,  True,  True, False])
    """
    if not isinstance(rule, KNeighborsRule):
        return (distances <= rule.radius * (1 + TIE_RTOL)) & (distances < np.inf)
    k = min(rule.k, distances.shape[-1])
    kth = np.partition(distances, k - 1, axis=-1)[..., k - 1 : k]
    is_within = (distances <= kth * (1 + TIE_RTOL)) & (distances < np.inf)
    if is_within.sum(axis=-1).max(initial=0) <= k:
        return is_within
    is_nearer = distances < kth * (1 - TIE_RTOL)
    is_tied = is_within & ~is_nearer
    remaining_count = k - is_nearer.sum(axis=-1, keepdims=True)
    return is_nearer | (is_tied & (is_tied.cumsum(axis=-1) <= remaining_count))


def select_edges(candidates: Edges, rows: Indices, rule: NeighborRule) -> Edges:
    """Apply the rule to sorted candidate edges, whose tails are positions in ``rows``."""
    heads, lengths = candidates.to_padded(len(rows))
    chosen = Edges.from_padded(heads, lengths, select_neighbors(lengths, rule))
    return Edges(rows[chosen.tails], chosen.heads, chosen.lengths)
