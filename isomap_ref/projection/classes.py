"""IsoP's classes, and its G: geodesics within each class, and a large distance L between them."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.linalg import norm

from isomap_ref.common.arrays import Indices, Matrix, generate_batches
from isomap_ref.common.components import ConnectedComponents, report_disconnected
from isomap_ref.common.messages import InputWarning, warn
from isomap_ref.common.neighbor_rules import KNeighborsRule
from isomap_ref.validation.arrays import check_labels, check_magnitude
from isomap_ref.validation.parameters import (
    check_integer,
    check_neighbor_count,
    check_option,
    check_positive,
)

MISSING_MARKERS = {"na", "n/a", "#n/a", "<na>", "nan", "null", "?"}
MAX_UNCHECKED_CLASSES = 20  # so few labels are classes, unless most rows have their own
MAX_SINGLETON_FRACTION = 0.1  # of the classes, which have one row each
SIGNIFICANCE = 0.01  # of a correlation between the labels and any feature


@dataclass(frozen=True)
class ClassSettings:
    """IsoP's validated graph parameters. Without labels, all the rows form one class."""

    classes: dict[Any, Indices]  # the rows of each label
    rule: KNeighborsRule
    far_ratio: float
    on_disconnected: str

    @property
    def class_rows(self) -> list[Indices]:
        return list(self.classes.values())

    @property
    def is_supervised(self) -> bool:
        return len(self.classes) > 1

    @property
    def default_component_count(self) -> int:
        return len(self.classes) - 1 if self.is_supervised else 2

    @property
    def should_connect(self) -> bool:
        """Whether connected components are joined, rather than set L apart."""
        return self.on_disconnected != "far"

    def needs_graph(self, row_count: int) -> bool:
        """If not, a class of this size keeps its Euclidean distances."""
        return self.rule.k > 0 and not self.rule.is_complete(row_count)

    def report_disconnected(self, components: dict[Any, ConnectedComponents]) -> None:
        """One warning or error for all the classes whose graphs needed connecting edges."""
        name = "class {!r}" if self.is_supervised else "the neighbor graph"
        graphs = {name.format(label): parts for label, parts in components.items()}
        report_disconnected(graphs, self.on_disconnected)


def check_class_settings(
    n: int, y: Any, mode: Any, n_neighbors: Any, far_ratio: Any, on_disconnected: Any
) -> ClassSettings:
    classes: dict[Any, Indices] = {None: np.arange(n)}
    if check_option(mode, "mode", ["knn", "supervised"]) == "knn":
        rule = check_neighbor_count(n_neighbors, n)
    else:
        # k has no upper limit, since a class of at most k + 1 rows needs no graph.
        rule = KNeighborsRule(check_integer(n_neighbors, "n_neighbors", 0))
        if y is None:
            raise ValueError(
                "Supervised IsoP requires y to be passed, but the target y is None. "
                "Give a label for every row, or use mode='knn'."
            )
        classes = check_labels(y, n)
        if len(classes) < 2:
            raise ValueError("y must have at least 2 classes; got one class. Or use mode='knn'.")
    return ClassSettings(
        classes,
        rule,
        check_positive(far_ratio, "far_ratio"),
        check_option(on_disconnected, "on_disconnected", ["join", "raise", "far"]),
    )


def check_class_labels(X: Matrix, classes: dict[Any, Indices]) -> None:
    """Raise unless each label names a class. ``classes`` holds the rows of each label."""
    for label, rows in classes.items():
        if isinstance(label, str) and label.strip().lower() in MISSING_MARKERS:
            raise ValueError(
                f"y has a missing label, {label!r}, at row {rows[0]}. Label or drop those rows; "
                "if it is a class, rename it."
            )
    if _is_regression_target(X, classes):
        raise ValueError(
            f"y must hold classes, but looks continuous: it has {len(classes)} values in {len(X)} "
            "rows. Bin it, or use mode='knn'. If the values are classes, pass y.astype(str)."
        )
    _check_unlabeled_marker(classes)


def _is_regression_target(X: Matrix, classes: dict[Any, Indices]) -> bool:
    """Many numbers, some seen only once, that are fractional or that follow a feature.

    Integer ids of many small classes differ from a measurement in that their order is arbitrary.
    """
    c = len(classes)
    singleton_count = sum(len(rows) == 1 for rows in classes.values())
    if (
        c <= min(MAX_UNCHECKED_CLASSES, len(X) / 2 + 1)
        or singleton_count <= MAX_SINGLETON_FRACTION * c
        or not all(isinstance(label, Real) for label in classes)
    ):
        return False
    if any(label % 1 for label in classes):
        return True
    means = np.array([X[classes[label]].mean(axis=0) for label in sorted(classes)])
    means -= means.mean(axis=0)
    ranks = np.arange(c) - (c - 1) / 2
    # In a random order, each correlation is about normal with variance 1 / c.
    max_chance_correlation = np.sqrt(2 * np.log(X.shape[1] / SIGNIFICANCE) / c)
    bounds = max_chance_correlation * norm(ranks) * norm(means, axis=0)
    return bool((np.abs(ranks @ means) > bounds).any())


def _check_unlabeled_marker(classes: dict[Any, Indices]) -> None:
    """scikit-learn marks an unlabeled row with −1, beside class names or codes from 0 up."""
    others = [label for label in classes if label != -1]
    has_other_negative = any(isinstance(label, Real) and label < 0 for label in others)
    if -1 not in classes or len(others) < 2 or has_other_negative:
        return
    message = (
        f"y is -1 in {len(classes[-1])} rows, which usually means unlabeled, but IsoP needs a "
        "class for every row. Fit on the rows with y != -1, then transform them all. "
        "If -1 is a class, pass y.astype(str)."
    )
    if set(others) != {0, 1}:
        raise ValueError(message)
    warn(f"The labels -1, 0 and 1 are taken as three classes. {message}", InputWarning)


@dataclass(frozen=True)
class ClassGeodesics:
    """G in blocks: ``blocks[c]`` among ``class_rows[c]``, and ``far_distance`` elsewhere."""

    class_rows: list[Indices]
    blocks: list[Matrix]
    far_distance: float

    def to_dense(self) -> Matrix:
        n = sum(map(len, self.class_rows))
        G = np.full((n, n), self.far_distance)
        for rows, block in zip(self.class_rows, self.blocks, strict=True):
            G[np.ix_(rows, rows)] = block
        return G


def fill_between_class_distances(
    X: Matrix,
    settings: ClassSettings,
    blocks: list[Matrix],
    compute_diameter: Callable[[Matrix], float],
) -> ClassGeodesics:
    """Complete each class's block of geodesics with L, for every pair without a path.

    L = far_ratio × the largest distance within a class (in all of X, if that is 0).
    """
    class_rows = settings.class_rows
    if not settings.is_supervised and settings.should_connect:
        return ClassGeodesics(class_rows, blocks, far_distance=0.0)
    max_diameter = max(compute_diameter(X[rows]) for rows in class_rows)
    far_distance = settings.far_ratio * (max_diameter or compute_diameter(X))
    check_magnitude(far_distance / 1e10, 0, "far_ratio × the diameter of X")
    for G in blocks:
        for rows in generate_batches(len(G), len(G)):
            np.putmask(G[rows], G[rows] == np.inf, far_distance)
    return ClassGeodesics(class_rows, blocks, far_distance)
