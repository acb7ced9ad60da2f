"""Exact neighbor search among dense points: a filter proposes pairs, and float64 decides."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from isomap_ref.common.arrays import Indices, Matrix
from isomap_ref.common.edges import Edges
from isomap_ref.common.neighbor_rules import KNeighborsRule, NeighborRule, find_representatives
from isomap_ref.fast.metrics import MAX_NARROW_FEATURES, Manhattan, Metric
from isomap_ref.fast.neighbors.filters import CandidateFilter, ProductFilter
from isomap_ref.fast.neighbors.index import PointIndex, select_edges
from isomap_ref.fast.neighbors.partition import KDPartition, get_common_group, split_into_leaves
from isomap_ref.validation.arrays import check_points

MIN_PARTITION_POINTS = 5000  # with fewer, approximating every pair is a small part of a fit
MIN_NARROW_PARTITION_POINTS = 600  # the same, with few features


class DenseIndex(PointIndex):
    """Uses a k-d partition for few features, and a matrix product for many."""

    def __init__(self, X: Matrix, metric: Metric, merge_duplicates: bool = True) -> None:
        self.metric = metric
        self.X = X.copy()
        self.training = metric.prepare_points(self.X)
        keys = metric.get_duplicate_keys(self.training)
        self.representative = find_representatives(keys) if merge_duplicates else np.arange(len(X))
        self.product_filter = self._build_product_filter()

    @cached_property
    def partition(self) -> KDPartition:
        return KDPartition(self.training, self.unique_rows, self.metric)

    def check_queries(self, X: Any, max_gigabytes: float) -> Matrix:
        return self.metric.prepare_points(check_points(X, "X", max_gigabytes))

    def search(
        self, queries: Matrix, rows: Indices, rule: NeighborRule, groups: Indices | None = None
    ) -> Iterator[Edges]:
        if self.product_filter is not None:
            unresolved = [rows[:0]]
            for batch, edges, rest in self.product_filter.find_pairs(queries, rows, rule, groups):
                yield select_edges(edges, batch, rule)
                unresolved.append(rest)
            rows = np.concatenate(unresolved)
        if len(rows):
            yield from self._search_partition(queries, rows, rule, groups)

    def get_locality_order(self) -> Indices | None:
        if self.product_filter is not None:
            return None
        duplicates = np.delete(np.arange(len(self)), self.unique_rows)
        return np.concatenate([*self.partition.leaves, duplicates])

    def find_outgoing_edges(self, rows: Indices, labels: Indices) -> Edges:
        if self.product_filter is None:  # only each component's shortest outgoing edge matters
            rows = self.partition.find_boundary_rows(rows, labels)
        return super().find_outgoing_edges(rows, labels)

    def _build_product_filter(self) -> ProductFilter | None:
        """None if the partition is faster: with few features, or where it prunes most points."""
        X, n = self.training, len(self.unique_rows)
        is_narrow = X.shape[1] <= MAX_NARROW_FEATURES and n > MIN_NARROW_PARTITION_POINTS
        if is_narrow or isinstance(self.metric, Manhattan):
            return None
        if n > MIN_PARTITION_POINTS:
            leaves = self.partition.leaves
            probe = CandidateFilter(
                self.metric, KNeighborsRule(10), X[leaves[len(leaves) // 3]], X, None
            )
            if len(self.partition.find_candidate_rows(probe, np.ones(len(leaves), bool))) < n / 4:
                return None
        product_filter = ProductFilter(self.metric, X, self.unique_rows)
        return product_filter if product_filter.is_usable else None

    def _search_partition(
        self, queries: Matrix, rows: Indices, rule: NeighborRule, groups: Indices | None
    ) -> Iterator[Edges]:
        partition = self.partition
        if groups is None:
            batches = split_into_leaves(queries, rows)
            leaf_groups = np.full(len(partition.leaves), -1)
        else:
            batches = partition.split_by_leaf(rows)
            leaf_groups = partition.get_leaf_groups(groups)
        for batch in batches:
            both = None if groups is None else (groups[batch], groups)
            candidates = CandidateFilter(
                self.metric, rule, queries.take(batch, 0), self.training, both
            )
            # A leaf that holds only the queries' own group is skipped.
            own_group = -1 if both is None else get_common_group(both[0])
            is_allowed = (leaf_groups < 0) | (leaf_groups != own_group)
            columns = partition.find_candidate_rows(candidates, is_allowed)
            for pairs in candidates.find_pairs(columns):
                lengths = self.metric.compute_pair_distances(
                    queries, batch[pairs.tails], self.training, pairs.heads
                )
                yield select_edges(Edges(pairs.tails, pairs.heads, lengths), batch, rule)
