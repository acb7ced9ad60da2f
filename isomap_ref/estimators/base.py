"""What the estimators share: fit, transform, and scikit-learn's conventions."""

import sys
from abc import ABC, abstractmethod
from dataclasses import Field, dataclass
from typing import Any, ClassVar, NamedTuple, Protocol, Self

import numpy as np
from numpy.linalg import norm
from numpy.typing import NDArray

from isomap_ref.common.arrays import Matrix, Vector
from isomap_ref.common.messages import OutOfSampleWarning, format_items, warn
from isomap_ref.fast.lanczos import count_working_entries
from isomap_ref.validation.arrays import check_points, get_column_names
from isomap_ref.validation.parameters import (
    SizeCheck,
    check_bool,
    check_max_gigabytes,
    check_memory,
    check_option,
)


class NotFittedError(ValueError, AttributeError):
    """The estimator was used before ``fit``."""


class Scaler(NamedTuple):
    """Each feature's training mean and standard deviation."""

    mean: Vector
    scale: Vector

    def apply(self, X: Matrix) -> Matrix:
        return (X - self.mean) / self.scale


def standardize_features(
    X: Any, standardize: Any, metric: str, max_gigabytes: float, limit: SizeCheck
) -> tuple[Any, Scaler | None]:
    """If ``standardize``, give each feature mean 0 and variance 1. A constant one becomes 0."""
    if not check_bool(standardize, "standardize"):
        return X, None
    if metric == "precomputed":
        raise ValueError(
            "standardize must be False with metric='precomputed', which has no features."
        )
    points = check_points(X, "X", max_gigabytes, limit)
    offsets = points - points[0]  # exactly 0 for a constant feature
    deviation = offsets.std(axis=0)
    scaler = Scaler(points[0] + offsets.mean(axis=0), np.where(deviation > 0, deviation, 1.0))
    return scaler.apply(points), scaler


def check_eigensolver_memory(other_entries: int, n: int, d: int, max_gigabytes: float) -> None:
    """Whether d eigenvectors of an n × n matrix fit, beside the other entries."""
    entries = other_entries + count_working_entries(n, min(d, n))
    check_memory(entries, max_gigabytes, f"A fit of {d:,} components", "Lower n_components")


class Model(Protocol):
    """The immutable result of an algorithm."""

    @property
    def Y(self) -> Matrix: ...

    @property
    def feature_count(self) -> int: ...

    def check_queries(self, X: Any, max_gigabytes: float) -> Any: ...

    def transform(self, queries: Any, max_gigabytes: float) -> Matrix: ...


@dataclass(frozen=True)
class FittedState[M: Model]:
    """All that ``fit`` learns. It is assigned in one step, so a failed fit changes nothing."""

    model: M
    params: dict[str, Any]
    columns: list[Any] | None
    scaler: Scaler | None


class Estimator[M: Model](ABC):
    """Parameters are stored as given, and validated by ``fit``."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]  # each subclass is a dataclass
    standardize: bool
    max_gigabytes: float

    @abstractmethod
    def _check_size(self, n: int, feature_count: int, y: Any) -> object:
        """Raise unless the parameters suit n points, and the fit stays in ``max_gigabytes``."""

    @abstractmethod
    def _fit_model(self, X: Any, y: Any, limit: SizeCheck) -> M:
        """Validate X and the parameters, and run the algorithm. ``limit`` is ``_check_size``."""

    @abstractmethod
    def _set_attributes(self, model: M) -> None:
        """Set the public attributes to copies, so that changing one leaves the model alone."""

    def fit(self, X: Any, y: Any = None) -> Self:
        """Fit the model.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            One point a row; with ``metric="precomputed"``, their (n, n) distances or graph.
        y : array-like of shape (n,), optional
            Class labels. Only supervised ``IsoP`` uses them.

        Returns
        -------
        self
        """
        max_gigabytes = check_max_gigabytes(self.max_gigabytes)

        # Validation calls this as soon as it knows X's shape, before it allocates anything large.
        def check_size(n: int, feature_count: int) -> None:
            self._check_size(n, feature_count, y)

        metric = getattr(self, "metric", "euclidean")
        data, scaler = standardize_features(X, self.standardize, metric, max_gigabytes, check_size)
        model = self._fit_model(data, y, check_size)
        return self._set_state(FittedState(model, self.get_params(), get_column_names(X), scaler))

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """Fit the model, and return the coordinates of the training points.

        Parameters
        ----------
        X, y
            As for ``fit``.

        Returns
        -------
        Y : ndarray of shape (n, n_components)
        """
        return self._format_output(self.fit(X, y)._model.Y.copy(), X)

    def transform(self, X: Any) -> Any:
        """Embed new points. One far outside the training embedding gives a warning.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (q, p)
            With ``metric="precomputed"``, the (q, n) distances to the training points.

        Returns
        -------
        Y : ndarray of shape (q, n_components)
        """
        model, scaler = self._model, self._state.scaler
        max_gigabytes = check_max_gigabytes(self.max_gigabytes)
        data = X
        if scaler is not None:
            data = check_points(X, "X", max_gigabytes)
            self._check_columns(get_column_names(X), data.shape[1])
            data = scaler.apply(data)
        queries = model.check_queries(data, max_gigabytes)
        self._check_columns(get_column_names(X), queries.shape[1])
        Y = model.transform(queries, max_gigabytes)
        self._warn_if_far(Y)
        return self._format_output(Y, X)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's parameters and their values."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    def set_params(self, **params: Any) -> Self:
        """Change parameters. They take effect at the next ``fit``."""
        for name in params:
            check_option(name, f"A parameter of {type(self).__name__}", self.get_params())
        vars(self).update(params)
        return self

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """A name for each output column: isomap0, isomap1, … or isop0, isop1, …"""
        count = self._model.Y.shape[1]
        if input_features is not None:
            has_names = hasattr(self, "feature_names_in_")  # otherwise scikit-learn passes x0, …
            self._check_columns(list(input_features) if has_names else None, len(input_features))
        return np.array([f"{type(self).__name__.lower()}{i}" for i in range(count)], dtype=object)

    def set_output(self, *, transform: str | None = None) -> Self:
        """Return arrays (``"default"``) or DataFrames (``"pandas"``, ``"polars"``)."""
        if transform is not None:
            check_option(transform, "transform", ["default", "pandas", "polars"])
            self._sklearn_output_config = {"transform": transform}  # the name that clone copies
        return self

    def __repr__(self) -> str:
        changed = [
            f"{name}={f'<array {value.shape}>' if isinstance(value, np.ndarray) else repr(value)}"
            for name, value in self.get_params().items()
            if repr(value) != repr(self.__dataclass_fields__[name].default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        precomputed = getattr(self, "metric", None) == "precomputed"
        return Tags(
            estimator_type=None,
            target_tags=TargetTags(required=getattr(self, "mode", None) == "supervised"),
            transformer_tags=TransformerTags(preserves_dtype=["float64"]),
            input_tags=InputTags(sparse=True, pairwise=precomputed, positive_only=precomputed),
        )

    @property
    def _model(self) -> M:
        if not hasattr(self, "_state"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        return self._state.model

    def _set_state(self, state: FittedState[M]) -> Self:
        self._state = state
        self._set_attributes(state.model)
        self.n_features_in_ = state.model.feature_count
        vars(self).pop("feature_names_in_", None)
        if state.columns and all(isinstance(name, str) for name in state.columns):
            self.feature_names_in_ = np.array(state.columns, dtype=object)
        return self

    def _check_columns(self, names: list[Any] | None, count: int) -> None:
        expected = self._state.columns
        if names and expected and list(map(str, names)) != list(map(str, expected)):
            raise ValueError(
                f"X must have the columns seen in fit, in the same order: "
                f"{format_items(expected, 20)}; got {format_items(names, 20)}. "
                "Select them with X[columns]."
            )
        if count != self.n_features_in_:
            raise ValueError(
                f"X has {count} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input. Give it the columns seen in fit."
            )

    def _warn_if_far(self, Y: Matrix) -> None:
        """Beyond three radii, a point is more than the embedding's diameter from all of it."""
        center = self._model.Y.mean(axis=0)
        radius = norm(self._model.Y - center, axis=1).max()
        if len(rows := np.flatnonzero(norm(Y - center, axis=1) > 3 * radius)):
            warn(
                f"Row {format_items(rows.tolist())} of X is far from all training points, so its "
                "coordinates are an extrapolation. Check that X has the units and scaling of the "
                "training data; standardize=True keeps the scaling with the model.",
                OutOfSampleWarning,
            )

    def _format_output(self, Y: Matrix, X: Any) -> Any:
        # Only a program that imported scikit-learn can have set its global transform_output.
        get_config: Any = getattr(sys.modules.get("sklearn"), "get_config", dict)
        kind = getattr(self, "_sklearn_output_config", {}).get("transform")
        kind = kind or get_config().get("transform_output", "default")
        if kind == "default":
            return Y
        if kind == "polars":
            import polars as pl

            return pl.DataFrame(Y, schema=list(self.get_feature_names_out()), orient="row")
        import pandas as pd

        index = X.index if isinstance(X, pd.DataFrame) else None
        return pd.DataFrame(Y, index=index, columns=self.get_feature_names_out())
