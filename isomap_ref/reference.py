"""The reference implementation: the stages in order, keeping every matrix."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from isomap_ref.common.arrays import Matrix, Vector
from isomap_ref.common.edges import Edge, Edges
from isomap_ref.common.neighbor_rules import DEFAULT_K
from isomap_ref.projection.classes import (
    ClassSettings,
    check_class_labels,
    check_class_settings,
    fill_between_class_distances,
)
from isomap_ref.projection.constraint import build_constraint, center_columns
from isomap_ref.projection.lge import check_component_request, solve_lge
from isomap_ref.shortcuts.repair import (
    CANDIDATE_RULE,
    ShortcutPolicy,
    check_shortcut_policy,
    find_graph_repair,
)
from isomap_ref.stages.centering import double_center
from isomap_ref.stages.components import connect_components, join_pieces
from isomap_ref.stages.dijkstra import dijkstra
from isomap_ref.stages.distances import compute_distances
from isomap_ref.stages.floyd import floyd
from isomap_ref.stages.graph import build_neighbor_graph
from isomap_ref.stages.mds import embed_gram_matrix
from isomap_ref.validation.distances import check_dense_input
from isomap_ref.validation.parameters import (
    MAX_GIGABYTES,
    REFERENCE_LIMIT,
    check_eigen_options,
    check_isop_features,
    check_neighbor_rule,
    check_option,
    check_path_method,
)


@dataclass(frozen=True, eq=False)
class IsomapResult:
    """Every matrix of one run: X → D → W → G → B → Y."""

    points: Matrix
    distances: Matrix
    graph: Matrix
    geodesics: Matrix
    gram: Matrix
    eigenvalues: Vector
    embedding: Matrix
    bridges: list[Edge]  # the edges added to the graph
    shortcuts: list[Edge]  # the edges removed from it


def isomap(
    X: ArrayLike,
    n_components: int = 2,
    n_neighbors: int | None = None,
    *,
    radius: float | None = None,
    path_method: str = "dijkstra",
    eigen_solver: str = "power",
    on_disconnected: str = "join",
    cut_shortcuts: bool | None = None,
) -> IsomapResult:
    """Embed X so that distances in Y match shortest paths in its neighbor graph, in O(n³) time.

    Parameters
    ----------
    X : array-like of shape (n, p)
    n_components, n_neighbors, radius, on_disconnected, cut_shortcuts
        As for :class:`Isomap`.
    path_method : {"dijkstra", "floyd"}
    eigen_solver : {"power", "jacobi"}

    Returns
    -------
    IsomapResult
        ``distances``, ``graph``, ``geodesics`` and ``gram`` have shape (n, n), and ``embedding``
        has shape (n, n_components).

    References
    ----------
    Tenenbaum, de Silva and Langford (2000).

    Examples
    --------
    >>> isomap([[0, 4], [0, 0], [3, 0]], 1, radius=4).geodesics[0]
    array([0., 4., 7.])
    """
    X = check_dense_input(X, "euclidean", MAX_GIGABYTES, REFERENCE_LIMIT)
    rule = check_neighbor_rule(n_neighbors, radius, len(X))
    check_option(on_disconnected, "on_disconnected", ["join", "raise"])
    check_path_method(path_method, len(X))
    check_eigen_options(len(X), n_components, eigen_solver)
    is_default_graph = n_neighbors is None and radius is None
    policy = check_shortcut_policy(cut_shortcuts, is_default_graph, n_components)
    compute_geodesics = dijkstra if path_method == "dijkstra" else floyd

    D = compute_distances(X)
    W, added_edges = join_pieces(build_neighbor_graph(D, rule), D, on_disconnected)
    G = compute_geodesics(W)
    shortcuts: list[Edge] = []
    if repaired := repair_graph(W, G, D, added_edges, policy):
        W, added_edges, shortcuts = repaired
        G = compute_geodesics(W)
    B = double_center(G)
    eigenvalues, Y = embed_gram_matrix(B, n_components, eigen_solver)
    return IsomapResult(X.copy(), D, W, G, B, eigenvalues, Y, added_edges, shortcuts)


def repair_graph(
    W: Matrix, G: Matrix, D: Matrix, added_edges: list[Edge], policy: ShortcutPolicy | None
) -> tuple[Matrix, list[Edge], list[Edge]] | None:
    """The repaired W, every added edge, and the removed shortcuts; or None if W is to stay.

    This is a heuristic that the published algorithm lacks, so the estimator's detector decides.
    """
    if policy is None:
        return None
    repair = find_graph_repair(
        Edges.from_matrix(W).remove_self_loops(),
        G,
        np.arange(len(W)),
        lambda i, j: D[i, j],
        lambda: Edges.from_matrix(build_neighbor_graph(D, CANDIDATE_RULE)).remove_self_loops(),
        policy,
    )
    if repair is None:
        return None
    W = np.where(np.eye(len(W), dtype=bool), 0, np.inf)
    W[repair.edges.tails, repair.edges.heads] = repair.edges.lengths
    return W, repair.merge_added_edges(added_edges), repair.shortcuts


@dataclass(frozen=True, eq=False)
class IsoPResult:
    """Every matrix of one run. The components span solutions of objective·a = λ constraint·a."""

    geodesics: Matrix
    gram: Matrix
    objective: Matrix  # ZᵀBZ
    constraint: Matrix  # ZᵀZ + αR
    eigenvalues: Vector
    components: Matrix
    mean: Vector
    embedding: Matrix


def isop(
    X: ArrayLike,
    y: Any = None,
    *,
    n_components: int | None = None,
    n_neighbors: int = DEFAULT_K,
    mode: str = "knn",
    ridge: float = 0.1,
    regularizer: ArrayLike | None = None,
    n_pca: float | None = None,
    center: bool = True,
    far_ratio: float = 1000,
    on_disconnected: str = "join",
) -> IsoPResult:
    """Find the linear map of X that best preserves its geodesics, in O(n²(p + k log n) + np²) time.

    Parameters
    ----------
    X : array-like of shape (n, p)
    y : array-like of shape (n,), optional
        Class labels, for ``mode="supervised"``.
    n_components, n_neighbors, mode, ridge, regularizer, n_pca, center, far_ratio, on_disconnected
        As for :class:`IsoP`.

    Returns
    -------
    IsoPResult
        ``geodesics`` and ``gram`` have shape (n, n), ``objective`` and ``constraint`` (p, p),
        ``components`` (d, p), and ``embedding`` (n, d).

    References
    ----------
    Cai, He and Han (2007).

    Examples
    --------
    >>> isop([[0], [1], [3]], n_neighbors=2, ridge=0).eigenvalues.round(6)
    array([4.666667])
    """
    X = check_dense_input(X, "euclidean", MAX_GIGABYTES, REFERENCE_LIMIT)
    check_isop_features(X.shape[1])
    settings = check_class_settings(len(X), y, mode, n_neighbors, far_ratio, on_disconnected)
    check_class_labels(X, settings.classes)
    request = check_component_request(n_components, settings.default_component_count)
    constraint = build_constraint(X, settings.class_rows, ridge, regularizer, n_pca, center)

    G = compute_class_geodesics(X, settings)
    B = double_center(G)
    projection = solve_lge(B, X, request, constraint)
    Y = projection.apply(X)

    Z, _ = center_columns(X, center)  # solve_lge forms neither side of the equation
    return IsoPResult(G, B, Z.T @ B @ Z, constraint.build_matrix(Z), *projection, Y)


def compute_class_geodesics(X: Matrix, settings: ClassSettings) -> Matrix:
    """G: each class's own geodesics, and one large distance L between classes.

    Without labels all the points form one class, and this is Isomap's G.
    """
    blocks = []
    components = {}
    for label, rows in settings.classes.items():
        D = compute_distances(X[rows])
        if settings.needs_graph(len(rows)):
            W = build_neighbor_graph(D, settings.rule)
            if settings.should_connect:
                W, components[label] = connect_components(W, D)
            blocks.append(dijkstra(W))
        else:
            blocks.append(D)
    settings.report_disconnected(components)
    G = fill_between_class_distances(X, settings, blocks, lambda X: compute_distances(X).max())
    return G.to_dense()
