"""The Isomap estimator: first the algorithm, then its fitted model, then the public class."""

from dataclasses import dataclass, field, replace
from math import inf
from typing import Any

import numpy as np

from isomap_ref.common.arrays import Matrix, Vector
from isomap_ref.common.components import ConnectedComponents, report_disconnected
from isomap_ref.common.edges import Edge, Edges
from isomap_ref.common.messages import report_stage
from isomap_ref.common.neighbor_rules import DEFAULT_K, KNeighborsRule, NeighborRule
from isomap_ref.estimators.base import Estimator, check_eigensolver_memory
from isomap_ref.fast.embedding import Embedding, embed_geodesics
from isomap_ref.fast.graph import (
    build_connected_graph,
    compute_local_spacing,
    rescale_edges,
    warn_if_near_duplicates,
)
from isomap_ref.fast.landmarks import compute_landmark_geodesics
from isomap_ref.fast.metrics import compute_distance_matrix
from isomap_ref.fast.neighbors import DenseIndex, NeighborIndex, build_neighbor_index
from isomap_ref.fast.neighbors.index import PointIndex
from isomap_ref.fast.out_of_sample import embed_new_points, link_new_points, reconstruct_points
from isomap_ref.fast.residuals import compute_reconstruction_error, compute_residual_curve
from isomap_ref.shortcuts.detection import select_same_layer_edges
from isomap_ref.shortcuts.repair import (
    CANDIDATE_RULE,
    ShortcutPolicy,
    check_shortcut_policy,
    find_graph_repair,
)
from isomap_ref.stages.dijkstra import iterate_dijkstra
from isomap_ref.stages.paths import reconstruct_path
from isomap_ref.validation.arrays import check_points
from isomap_ref.validation.distance_formats import (
    DistanceKind,
    count_known_distances,
    is_nearly_complete,
)
from isomap_ref.validation.distances import check_input
from isomap_ref.validation.parameters import (
    MAX_GIGABYTES,
    SizeCheck,
    check_bool,
    check_component_count,
    check_integer,
    check_memory,
    check_metric,
    check_neighbor_rule,
    check_option,
)


@dataclass(frozen=True)
class IsomapSettings:
    """``Isomap``'s parameters, validated against the data."""

    rule: NeighborRule
    n_components: int
    n_landmarks: int
    on_disconnected: str
    conformal: bool
    shortcut_policy: ShortcutPolicy | None
    max_gigabytes: float
    verbose: bool


def fit_isomap(index: NeighborIndex, settings: IsomapSettings) -> IsomapModel:
    """X → W → G → Y."""
    n, m, d = len(index), settings.n_landmarks, settings.n_components
    rule, verbose = settings.rule, settings.verbose
    if m == n and rule.is_complete(n) and not settings.conformal and isinstance(index, DenseIndex):
        with report_stage("distances", verbose):  # no path is shorter than an edge, so G is D
            D = compute_distance_matrix(index.training, index.metric)
        with report_stage("eigenvectors", verbose):
            embedding = embed_geodesics(D, np.arange(n), d, index.representative)
        return IsomapModel(index, rule, embedding, ConnectedComponents(np.zeros(n, np.intp), []))

    with report_stage(f"neighbors of {n:,} points", verbose):
        chosen = index.find_training_neighbors(rule, settings.max_gigabytes)
    with report_stage("connected components", verbose):
        edges, components = build_connected_graph(index, chosen)
    report_disconnected({"the neighbor graph": components}, settings.on_disconnected)

    spacing = compute_local_spacing(chosen, n) if settings.conformal else None
    if spacing is not None:
        warn_if_near_duplicates(spacing)

    def weigh_edges(edges: Edges) -> Edges:
        return edges if spacing is None else rescale_edges(edges, spacing, spacing)

    order = index.get_locality_order() if m < n else None
    with report_stage("shortest paths", verbose):
        G, landmarks = compute_landmark_geodesics(weigh_edges(edges), n, m, order)

    shortcuts: list[Edge] = []
    if policy := settings.shortcut_policy:
        with report_stage("shortcuts", verbose):
            repair = find_graph_repair(
                edges,
                G,
                landmarks,
                index.get_pair_distance(),
                lambda: index.find_training_neighbors(CANDIDATE_RULE).symmetrize(),
                policy,
            )
        if repair:
            edges, shortcuts = repair.edges, repair.shortcuts
            added = repair.merge_added_edges(components.connecting_edges)
            components = ConnectedComponents(components.labels, added)
            del G  # so that only one is held at a time
            with report_stage("shortest paths again", verbose):
                G, landmarks = compute_landmark_geodesics(weigh_edges(edges), n, m, order)

    with report_stage("eigenvectors", verbose):
        embedding = embed_geodesics(G, landmarks, d, index.representative)
    index = index.drop_training_distances()
    return IsomapModel(index, rule, embedding, components, weigh_edges(edges), shortcuts, spacing)


@dataclass(frozen=True)
class IsomapModel:
    """A finished fit."""

    index: NeighborIndex
    rule: NeighborRule
    embedding: Embedding
    components: ConnectedComponents
    edges: Edges | None = None  # W, each edge in both directions; None for a complete graph
    shortcuts: list[Edge] = field(default_factory=list)
    spacing: Vector | None = None  # conformal Isomap's M
    is_given_graph: bool = False  # the user chose the edges, and gave no rule

    @property
    def Y(self) -> Matrix:
        return self.embedding.Y

    @property
    def feature_count(self) -> int:
        return self.index.X.shape[1] if isinstance(self.index, PointIndex) else len(self.index)

    def check_queries(self, X: Any, max_gigabytes: float) -> Any:
        return self.index.check_queries(X, max_gigabytes)

    def transform(self, queries: Any, max_gigabytes: float) -> Matrix:
        """Link each new point into the graph, and compute its coordinates from its geodesics."""
        rule, count = self.rule, len(queries)
        if self.is_given_graph and is_nearly_complete(count_known_distances(queries), len(self.Y)):
            rule = KNeighborsRule(DEFAULT_K)  # these rows bring no choice of edges
        links = link_new_points(self.index, queries, rule, max_gigabytes)
        if self.spacing is not None:
            links = rescale_edges(links, compute_local_spacing(links, count), self.spacing)
        if self.shortcuts:
            links = select_same_layer_edges(links, count, self.embedding.geodesics)
        return embed_new_points(self.embedding, links, count)

    def find_path(self, source: int, target: int) -> list[int]:
        """The reference Dijkstra, stopped as soon as the target is settled."""
        if self.edges is None:
            return list(dict.fromkeys([source, target]))
        adjacency: Any = _AdjacencyView(self.edges, len(self.Y))
        pred = next(pred for u, _, pred, _ in iterate_dijkstra(adjacency, source) if u == target)
        return reconstruct_path(pred, target)


class _AdjacencyView:
    """Adjacency lists that are built on demand, so that a large graph is not copied."""

    def __init__(self, edges: Edges, n: int) -> None:
        self.edges = edges
        self.indptr = edges.compute_indptr(n)

    def __len__(self) -> int:
        return len(self.indptr) - 1

    def __getitem__(self, u: int) -> Any:
        out_edges = self.edges[self.indptr[u] : self.indptr[u + 1]]
        return zip(out_edges.heads.tolist(), out_edges.lengths.tolist(), strict=True)


def check_fit_sizes(
    n: int, n_components: Any, n_landmarks: Any, max_gigabytes: float
) -> tuple[int, int]:
    """d and m, once it is certain that the geodesics and the eigensolver fit in memory."""
    d = check_component_count(n_components, n)
    if n_landmarks is None:
        m = n
        subject = f"The {n:,} × {n:,} matrix of geodesics"
        check_memory(n * n, max_gigabytes, subject, "Set n_landmarks (200 is often enough)")
    else:
        reason = " (more than n_components, and at most the number of points)"
        m = check_integer(n_landmarks, "n_landmarks", min(d + 1, n), n, reason)
        entries = n * m + (m * m if m < n else 0)  # those among the landmarks are copied
        check_memory(entries, max_gigabytes, f"The {m:,} × {n:,} geodesics", "Lower n_landmarks")
    output_entries = 3 * n * d if m < n else 0  # Y and its copies then outgrow the eigensolver
    check_eigensolver_memory(n * m + output_entries, m, d, max_gigabytes)
    return d, m


@dataclass(kw_only=True, eq=False, repr=False)
class Isomap(Estimator[IsomapModel]):
    """Coordinates whose Euclidean distances match shortest paths in the data's neighbor graph.

    An exact fit takes O(n²) memory, and on a surface about O(n²) time. With m landmarks, both
    are about O(nm).

    Parameters
    ----------
    n_neighbors : int, optional
        Link each point to its k nearest others. Without it or ``radius``, k is 5, but a
        precomputed graph keeps all its edges.
    radius : float, optional
        Link each point to all within this distance, instead.
    n_components : int
        d, the dimension of the embedding.
    metric : {"euclidean", "manhattan", "angular", "precomputed"}
        ``"precomputed"`` takes distances (square, triangular or condensed), or a graph that is
        sparse or has inf for no edge.
    standardize : bool
        Scale each feature to mean 0 and variance 1, and scale new rows in the same way.
    on_disconnected : {"join", "raise"}
        Whether several connected components are joined, with a warning, or are an error.
    n_landmarks : int, optional
        Compute geodesics from only m points, so that no n × n array is needed.
    conformal : bool
        Divide each edge by the local spacing, for data that is stretched as well as bent.
    cut_shortcuts : bool, optional
        ``True`` removes edges whose ends are far apart on the manifold, and ``False`` does not
        look for any. By default they are removed from the default graph, and only reported if
        you gave ``n_neighbors``, ``radius`` or the graph itself. Either gives a warning.
    max_gigabytes : float
        A fit that would take more memory raises before it starts.
    verbose : bool
        Print each stage of ``fit``, its progress and its time.

    Attributes
    ----------
    embedding_ : ndarray of shape (n, d)
    eigenvalues_ : ndarray of shape (d,)
    landmarks_ : ndarray of shape (m,)
        In an exact fit, every row.
    dist_matrix_ : ndarray of shape (m, n)
        The geodesics from each landmark to every row. It is read-only.
    graph_ : list of (i, j, length)
        The edges that the geodesics follow, each once, with i < j.
    pieces_ : ndarray of shape (n,)
        Each row's connected component, before any was joined to another.
    bridges_, shortcuts_ : list of (i, j, length)
        The edges that were added to the graph, and those that were removed.

    References
    ----------
    Tenenbaum, de Silva and Langford (2000). For landmarks and the conformal variant, de Silva and
    Tenenbaum (2003).

    Examples
    --------
    >>> from isomap_ref.datasets import seven_point_u
    >>> X, _ = seven_point_u()
    >>> Isomap(radius=4.5, n_components=1).fit_transform(X).round(6).ravel() + 0
    array([ 11.,   7.,   3.,   0.,  -3.,  -7., -11.])
    """

    n_neighbors: int | None = None
    radius: float | None = None
    n_components: int = 2
    metric: str = "euclidean"
    standardize: bool = False
    on_disconnected: str = "join"
    n_landmarks: int | None = None
    conformal: bool = False
    cut_shortcuts: bool | None = None
    max_gigabytes: float = MAX_GIGABYTES
    verbose: bool = False

    def _fit_model(self, X: Any, y: Any, limit: SizeCheck) -> IsomapModel:
        metric = check_metric(self.metric)
        index = build_neighbor_index(check_input(X, metric, self.max_gigabytes, limit), metric)
        has_rule = self.n_neighbors is not None or self.radius is not None
        is_given_graph = not has_rule and index.kind is not DistanceKind.TABLE
        rule = check_neighbor_rule(
            self.n_neighbors, inf if is_given_graph else self.radius, len(index)
        )
        index.check_rule(rule, is_default=not has_rule)
        d, m = self._check_size(len(index))
        if check_bool(self.conformal, "conformal") and self.radius is not None:
            raise ValueError("conformal cannot be combined with radius: it needs n_neighbors.")
        is_default_graph = not has_rule and not is_given_graph
        settings = IsomapSettings(
            rule=rule,
            n_components=d,
            n_landmarks=m,
            on_disconnected=check_option(
                self.on_disconnected, "on_disconnected", ["join", "raise"]
            ),
            conformal=self.conformal,
            shortcut_policy=check_shortcut_policy(self.cut_shortcuts, is_default_graph, d),
            max_gigabytes=self.max_gigabytes,
            verbose=bool(self.verbose),
        )
        return replace(fit_isomap(index, settings), is_given_graph=is_given_graph)

    def _check_size(self, n: int, feature_count: int = 1, y: Any = None) -> tuple[int, int]:
        return check_fit_sizes(n, self.n_components, self.n_landmarks, self.max_gigabytes)

    def _set_attributes(self, model: IsomapModel) -> None:
        self.embedding_ = model.Y.copy()
        self.eigenvalues_ = model.embedding.eigenvalues.copy()
        self.landmarks_ = model.embedding.landmarks.copy()
        self.pieces_ = model.components.labels.copy()
        self.bridges_ = model.components.connecting_edges.copy()
        self.shortcuts_ = model.shortcuts.copy()

    @property
    def dist_matrix_(self) -> Matrix:
        G = self._model.embedding.geodesics.view()
        G.flags.writeable = False  # too large to copy, and transform depends on it
        return G if G.shape[0] == G.shape[1] else G.T

    @property
    def graph_(self) -> list[Edge]:
        edges = self._model.edges or Edges.from_matrix(self._model.embedding.geodesics)
        return edges[edges.tails < edges.heads].to_list()

    def find_geodesic_path(self, source: int, target: int) -> list[int]:
        """A shortest path in ``graph_`` between two training rows, in O(E log n) time.

        Parameters
        ----------
        source, target : int
            Any two rows, in a landmark fit too.

        Returns
        -------
        list of int
            The rows on the path, both ends included.
        """
        last = len(self._model.Y) - 1
        source = check_integer(source, "source", 0, last)
        return self._model.find_path(source, check_integer(target, "target", 0, last))

    def inverse_transform(self, Y: Any) -> Matrix:
        """Approximate data for the given coordinates: a weighted mean of nearby training points.

        Parameters
        ----------
        Y : array-like of shape (q, d)

        Returns
        -------
        X : ndarray of shape (q, p)
        """
        model, scaler = self._model, self._state.scaler
        Y = check_points(Y, "Y")
        if not isinstance(model.index, PointIndex):
            raise ValueError("inverse_transform needs features, which metric='precomputed' lacks.")
        if Y.shape[1] != model.Y.shape[1]:
            raise ValueError(f"Y must have {model.Y.shape[1]} columns; got {Y.shape[1]}.")
        X = reconstruct_points(Y, model.Y, model.index.X)
        return X if scaler is None else X * scaler.scale + scaler.mean

    def residual_variance(self) -> Vector:
        """1 − r², where r is the correlation of the geodesics with the embedded distances.

        Returns
        -------
        ndarray of shape (d,)
            For the first 1, 2, …, d columns of the embedding.
        """
        embedding = self._model.embedding
        return compute_residual_curve(embedding.geodesics, embedding.landmarks, embedding.Y)

    def reconstruction_error(self) -> float:
        """The cost that the embedding minimizes.

        Returns
        -------
        float
            ‖B − YYᵀ‖ / n, in the Frobenius norm.
        """
        return compute_reconstruction_error(self._model.embedding)
