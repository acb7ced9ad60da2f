"""Repair a neighbor graph or warn about it, for both ``Isomap`` and ``isomap()``."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from isomap_ref.common.arrays import Indices, Matrix
from isomap_ref.common.edges import Edge, Edges
from isomap_ref.common.messages import ShortcutWarning, format_items, warn
from isomap_ref.common.neighbor_rules import TIE_RTOL, KNeighborsRule
from isomap_ref.fast.neighbors.index import PairDistance
from isomap_ref.shortcuts.detection import (
    PATCH_SIZE,
    find_cut,
    remove_edges,
)
from isomap_ref.shortcuts.diagnosis import MAX_FLAT_RESIDUAL, FoldDiagnosis
from isomap_ref.validation.parameters import check_bool

MIN_LOOP_POINTS = 30
MIN_FOLD_POINTS = 4 * PATCH_SIZE  # with fewer, a patch is too much of the data to show its layers
MIN_REPAIR_POINTS = 6 * PATCH_SIZE  # with fewer, a fold is only reported
MAX_LOOP_GAP_FRACTION = 1 / 16  # of the curve's length
# The widest of n random (exponential) spacings is usually under mean + (ln n + 1.25) σ.
MAX_EXCESS_DEVIATIONS = 1.25
MAX_AMBIGUOUS_GAP_RATIO = 1.3  # a gap up to this multiple of the limit is only reported
CANDIDATE_RULE = KNeighborsRule(10)  # selects the edges that may close a gap
NO_EDGES = Edges.from_list([])


class ShortcutPolicy(NamedTuple):
    """What ``cut_shortcuts`` allows."""

    should_cut: bool
    should_report_repair: bool
    should_close_gaps: bool
    max_dimension: int  # of a manifold whose folds are detected


def check_shortcut_policy(
    cut_shortcuts: Any, is_default_graph: bool, n_components: int
) -> ShortcutPolicy | None:
    """The default graph is repaired. A graph that the user specified only gets a warning."""
    is_explicit = cut_shortcuts is not None
    if is_explicit and not check_bool(cut_shortcuts, "cut_shortcuts"):
        return None
    return ShortcutPolicy(
        should_cut=is_explicit or is_default_graph,
        should_report_repair=not is_explicit,
        should_close_gaps=is_default_graph,
        max_dimension=2 if n_components <= 2 else 3,
    )


class GraphRepair(NamedTuple):
    """The repaired graph, and the edges that were removed and added."""

    edges: Edges
    shortcuts: list[Edge]
    gap_edges: list[Edge]

    def merge_added_edges(self, connecting_edges: list[Edge]) -> list[Edge]:
        """Every edge that the neighbor rule did not select, and that the repaired graph has."""
        removed = {edge[:2] for edge in self.shortcuts}
        kept = [edge for edge in connecting_edges if edge[:2] not in removed]
        return sorted(kept + self.gap_edges)


def find_graph_repair(
    edges: Edges,
    G: Matrix,
    landmarks: Indices,
    pair_distance: PairDistance | None,
    find_candidate_edges: Callable[[], Edges],
    policy: ShortcutPolicy,
) -> GraphRepair | None:
    """The repair, if the graph needs one and the policy allows it.

    G holds the geodesics from every point to the landmarks. ``pair_distance`` is None if the user
    gave only a graph. ``find_candidate_edges`` returns the graph of ``CANDIDATE_RULE``.
    """
    rows = _find_unique_vertices(edges, len(G))
    if len(rows) < MIN_LOOP_POINTS:
        return None
    diagnosis = FoldDiagnosis(G, landmarks, rows, pair_distance, policy.max_dimension)
    repair = None
    if diagnosis.residuals[0] < MAX_FLAT_RESIDUAL:  # the graph is a curve with two ends
        if policy.should_close_gaps and pair_distance:
            closing_edge = find_loop_closing_edge(G, landmarks, rows, pair_distance)
            repair = _build_repair(edges, NO_EDGES, closing_edge) if closing_edge else None
    elif len(rows) >= MIN_FOLD_POINTS and diagnosis.can_be_folded():
        repair = _unfold_graph(edges, find_candidate_edges, diagnosis, policy)
    if repair and policy.should_report_repair:
        warn(
            f"The neighbor graph was repaired. Shortcuts removed: {_format_edges(repair.shortcuts)}"
            f". Edges added across gaps: {_format_edges(repair.gap_edges)}. Inspect the result, as "
            "a shortcut can remain in sparse data. Set cut_shortcuts=True to repair without this "
            "warning, or False to keep the graph unchanged.",
            ShortcutWarning,
        )
    return repair


def _find_unique_vertices(edges: Edges, n: int) -> Indices:
    """All but the duplicates, each of which has one edge: of weight 0, to a lower index."""
    is_duplicate = np.zeros(n, dtype=bool)
    is_duplicate[edges.tails[(edges.lengths == 0) & (edges.heads < edges.tails)]] = True
    return np.flatnonzero(~is_duplicate | (np.bincount(edges.tails, minlength=n) > 1))


def _unfold_graph(
    edges: Edges,
    find_candidate_edges: Callable[[], Edges],
    diagnosis: FoldDiagnosis,
    policy: ShortcutPolicy,
) -> GraphRepair | None:
    """The repair that makes the graph flat. Without one, signs of a fold give a warning."""
    n = len(diagnosis.G)
    is_unique = np.isin(np.arange(n), diagnosis.rows, kind="table")
    graph = edges[is_unique[edges.tails] & is_unique[edges.heads]]
    is_distorted = diagnosis.is_distorted_surface(graph)
    crossing = diagnosis.find_clearest_crossing(graph) if is_distorted else None
    can_repair = len(diagnosis.rows) >= MIN_REPAIR_POINTS
    is_decided = crossing and not policy.should_cut  # a warning needs no full search

    if can_repair and not is_decided:
        gap_edges = NO_EDGES
        # On a curve, the candidates that are many hops apart are mostly on other strands.
        if policy.should_close_gaps and diagnosis.dimension > 1:
            gap_edges = find_gap_edges(graph, find_candidate_edges(), n)
            graph = Edges.concatenate([graph, gap_edges]).symmetrize()
        if cut := find_cut(graph, n, diagnosis.compute_local_distances, diagnosis.sources):
            d = diagnosis.estimate_cut_dimension(cut)
            if diagnosis.is_between_layers(graph, cut, d):
                if policy.should_cut and diagnosis.is_flat(cut, d):
                    removed = remove_edges(cut.shortcuts, gap_edges)
                    return _build_repair(edges, removed, remove_edges(gap_edges, cut.shortcuts))
                crossing = cut.shortcuts.to_list()[0]

    if crossing and can_repair and not policy.should_cut:
        warn(
            f"A shortcut folds the embedding: the edge between rows {crossing.i} and {crossing.j} "
            "joins two layers of the data. Set cut_shortcuts=True to attempt a repair, or lower "
            "n_neighbors; cut_shortcuts=False disables this check.",
            ShortcutWarning,
        )
    elif crossing:
        warn(
            f"The embedding may be folded: rows {crossing.i} and {crossing.j} are close, but seem "
            "to lie on two layers of the data. No reliable repair was found, so no shortcut was "
            "removed. Lower n_neighbors or add points; cut_shortcuts=False disables this check.",
            ShortcutWarning,
        )
    return None


def find_gap_edges(edges: Edges, candidates: Edges, n: int) -> Edges:
    """The candidates whose ends are more than two hops apart in ``edges``, each once."""
    indptr, heads = edges.compute_indptr(n).tolist(), edges.heads.tolist()
    adjacency = [{v, *heads[indptr[v] : indptr[v + 1]]} for v in range(n)]
    candidates = candidates[candidates.tails < candidates.heads]
    pairs = zip(candidates.tails.tolist(), candidates.heads.tolist(), strict=True)
    return candidates[np.array([adjacency[i].isdisjoint(adjacency[j]) for i, j in pairs], bool)]


def find_loop_closing_edge(
    G: Matrix, landmarks: Indices, rows: Indices, pair_distance: PairDistance
) -> Edges | None:
    """The edge between the two ends of a curve, if the spacing along the curve explains the gap.

    G holds the geodesics to the landmarks, and ``rows`` are the unique points.
    """
    positions = G[:, G[landmarks, 0].argmax()]  # along the curve, from one end
    ordered = rows[np.argsort(positions[rows], kind="stable")]
    quarter = len(ordered) // 4
    gap, width = pair_distance(ordered[[0, quarter]], ordered[[-1, -1 - quarter]])
    spacings = np.diff(positions[ordered])
    chance_gap = spacings.mean() + (np.log(len(rows)) + MAX_EXCESS_DEVIATIONS) * spacings.std()
    max_gap = min(
        max(chance_gap, spacings.max() * (1 + TIE_RTOL)), MAX_LOOP_GAP_FRACTION * spacings.sum()
    )
    # The width excludes a narrow U, and images that are all about equally far apart.
    if gap > min(MAX_AMBIGUOUS_GAP_RATIO * max_gap, width / 2):
        return None
    i, j = sorted(ordered[[0, -1]].tolist())
    if gap <= max_gap:
        return Edges.from_list([Edge(i, j, gap)])
    warn(
        f"The data may be a closed loop: rows {i} and {j} are close, but lie at the two ends of "
        "the embedding. The gap between them was left open, as the data may also be an arc. Raise "
        "n_neighbors to close it; cut_shortcuts=False disables this check.",
        ShortcutWarning,
    )
    return None


def _build_repair(edges: Edges, shortcuts: Edges, gap_edges: Edges) -> GraphRepair:
    edges = remove_edges(edges, shortcuts)
    if len(gap_edges):
        edges = Edges.concatenate([edges, gap_edges]).symmetrize()
    return GraphRepair(edges, sorted(shortcuts.to_list()), sorted(gap_edges.to_list()))


def _format_edges(edges: list[Edge]) -> str:
    pairs = format_items([f"{edge.i}–{edge.j}" for edge in edges], 3)
    return f"{len(edges)} (rows {pairs})" if edges else "0"
