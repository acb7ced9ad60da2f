"""The IsoP estimator: first the algorithm, then its fitted model, then the public class."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from isomap_ref.common.arrays import Matrix
from isomap_ref.common.messages import iterate_with_progress, report_stage
from isomap_ref.common.neighbor_rules import DEFAULT_K
from isomap_ref.estimators.base import Estimator
from isomap_ref.fast.embedding import GramOperator, SymmetricOperator, square_in_place
from isomap_ref.fast.geodesics import compute_geodesics
from isomap_ref.fast.graph import build_connected_graph
from isomap_ref.fast.metrics import EUCLIDEAN, compute_diameter, compute_distance_matrix
from isomap_ref.fast.neighbors import DenseIndex
from isomap_ref.projection.classes import (
    ClassGeodesics,
    ClassSettings,
    check_class_labels,
    check_class_settings,
    fill_between_class_distances,
)
from isomap_ref.projection.constraint import Constraint, build_constraint
from isomap_ref.projection.lge import (
    ComponentRequest,
    Projection,
    check_component_request,
    solve_lge,
)
from isomap_ref.validation.arrays import check_points
from isomap_ref.validation.distances import check_dense_input
from isomap_ref.validation.parameters import MAX_GIGABYTES, SAMPLE_HINT, SizeCheck, check_memory


def fit_isop(
    X: Matrix,
    settings: ClassSettings,
    request: ComponentRequest,
    constraint: Constraint,
    verbose: bool,
) -> LinearModel:
    """X → G → B → the directions a that solve ZᵀBZ a = λ (ZᵀZ + αR) a."""
    with report_stage(f"geodesics of {len(X):,} points", verbose):
        G = compute_class_geodesics(X, settings)
    with report_stage("generalized eigenproblem", verbose):
        projection = solve_lge(GramOperator(SquaredClassGeodesics(G)), X, request, constraint)
    return LinearModel(projection, projection.apply(X))


def compute_class_geodesics(X: Matrix, settings: ClassSettings) -> ClassGeodesics:
    """X → each class's own graph → its block of G. Without labels, there is one class."""
    blocks = []
    components = {}
    for label, rows in iterate_with_progress(list(settings.classes.items()), "of the classes"):
        if settings.needs_graph(len(rows)):
            index = DenseIndex(X[rows], EUCLIDEAN)
            chosen = index.find_training_neighbors(settings.rule)
            edges, components[label] = build_connected_graph(index, chosen, settings.should_connect)
            blocks.append(compute_geodesics(edges, len(rows)))
        else:
            blocks.append(compute_distance_matrix(X[rows]))
    settings.report_disconnected(components)
    return fill_between_class_distances(X, settings, blocks, compute_diameter)


@dataclass(frozen=True)
class SquaredClassGeodesics:
    """S = G∘G as an operator. It has a block for each class, and L² everywhere else."""

    G: ClassGeodesics

    def __matmul__(self, V: Matrix) -> Matrix:
        total = V.sum(axis=0)
        product = np.empty(V.shape)
        for rows, block in zip(self.G.class_rows, self.G.blocks, strict=True):
            between_classes = self.G.far_distance**2 * (total - V[rows].sum(axis=0))
            with square_in_place(block) as S:
                product[rows] = SymmetricOperator(S) @ V[rows] + between_classes
        return product


@dataclass(frozen=True)
class LinearModel:
    """A finished fit of a linear map."""

    projection: Projection
    Y: Matrix

    @property
    def feature_count(self) -> int:
        return len(self.projection.mean)

    def check_queries(self, X: Any, max_gigabytes: float) -> Matrix:
        return check_points(X, "X", max_gigabytes)

    def transform(self, queries: Matrix, max_gigabytes: float) -> Matrix:
        return self.projection.apply(queries)


@dataclass(kw_only=True, eq=False, repr=False)
class IsoP(Estimator[LinearModel]):
    """Isometric Projection: the linear map that best preserves the geodesics.

    It solves ZᵀBZ a = λ (ZᵀZ + αR) a, where Z is the centered X. Beyond Isomap's geodesics, that
    takes O(n²r + npr) time for r = min(n, p).

    Parameters
    ----------
    n_components : int, optional
        The most directions to keep. By default 2, or one fewer than the classes.
    n_neighbors : int
        k for the neighbor graph. When supervised, 0 uses Euclidean distances within a class.
    mode : {"knn", "supervised"}
        ``"knn"`` ignores labels; ``"supervised"`` sets the classes far apart.
    ridge : float
        α.
    regularizer : array-like of shape (p, p), optional
        R. The default is diagonal, and penalizes most the features that vary within the classes,
        are almost constant, or look like noise.
    n_pca : int or float, optional
        Confine the directions to this many principal axes, or to this fraction of the variance.
    center : bool
        Subtract the mean from X to make Z.
    standardize : bool
        First scale each feature to mean 0 and variance 1, and scale new rows in the same way.
        The attributes then apply to the scaled features.
    far_ratio : float
        The distance between classes, as a multiple of the largest distance within one.
    on_disconnected : {"join", "raise", "far"}
        Whether connected components are joined, are an error, or are set far apart.
    max_gigabytes : float
        A fit whose geodesics would take more memory raises before it starts.
    verbose : bool
        Print each stage of ``fit``, its progress and its time.

    Attributes
    ----------
    components_ : ndarray of shape (d, p)
        The directions, in rows: y = (x − mean_) @ components_.T. With ``ridge=0`` or a given
        ``regularizer``, each has length 1. Otherwise they are recombined: by classical MDS
        within their span, or, when supervised, to equal variance within the classes.
    eigenvalues_ : ndarray of shape (d,)
        The λ of the eigenproblem.
    mean_ : ndarray of shape (p,)

    References
    ----------
    Cai, He and Han (2007), "Isometric Projection".

    Examples
    --------
    >>> X = [[0, 0], [0, 9], [1, 0], [1, 9]]
    >>> IsoP(mode="supervised", n_neighbors=0).fit(X, list("aabb")).components_.round(6) + 0
    array([[1., 0.]])
    """

    n_components: int | None = None
    n_neighbors: int = DEFAULT_K
    mode: str = "knn"
    ridge: float = 0.1
    regularizer: ArrayLike | None = None
    n_pca: float | None = None
    center: bool = True
    standardize: bool = False
    far_ratio: float = 1000
    on_disconnected: str = "join"
    max_gigabytes: float = MAX_GIGABYTES
    verbose: bool = False

    def _fit_model(self, X: Any, y: Any, limit: SizeCheck) -> LinearModel:
        X = check_dense_input(X, "euclidean", self.max_gigabytes, limit)
        settings = self._check_settings(len(X), y)
        check_class_labels(X, settings.classes)
        request = check_component_request(self.n_components, settings.default_component_count)
        with report_stage("regularizer", self.verbose):
            constraint = build_constraint(
                X, settings.class_rows, self.ridge, self.regularizer, self.n_pca, self.center
            )
        return fit_isop(X, settings, request, constraint, self.verbose)

    def _check_settings(self, n: int, y: Any) -> ClassSettings:
        return check_class_settings(
            n, y, self.mode, self.n_neighbors, self.far_ratio, self.on_disconnected
        )

    def _check_size(self, n: int, feature_count: int, y: Any) -> None:
        entries = sum(len(rows) ** 2 for rows in self._check_settings(n, y).class_rows)
        check_memory(entries, self.max_gigabytes, f"The geodesics of {n:,} points", SAMPLE_HINT)

    def _set_attributes(self, model: LinearModel) -> None:
        self.eigenvalues_, self.components_, self.mean_ = (part.copy() for part in model.projection)
