"""Convert points, labels and symmetric matrices to arrays, or name the element that is invalid."""

import re
from collections.abc import Mapping
from math import prod
from typing import Any

import numpy as np

from isomap_ref.common.arrays import Indices, Mask, Matrix
from isomap_ref.common.sparse import SparseRows
from isomap_ref.validation.parameters import MAX_GIGABYTES, NO_LIMIT, SizeCheck, check_memory

# Norms of B hold fourth powers of the data, and float64 ends near 1e±308.
MAX_MAGNITUDE = 1e60
MIN_SPREAD = 1e-60
INPUT_RTOL = 1e-6  # wide enough for numbers that were computed in float32
NOT_FINITE = "{} has a NaN, inf or missing (masked) entry at {}. Drop that row or fill it in."
IDENTIFIER = re.compile(r"_|^\s*0\d")  # float() would accept 12_1, and the zip code 02134


def is_sparse(data: Any) -> bool:
    return hasattr(type(data), "tocsr")


def is_missing(value: Any) -> bool:
    """None, NaN, and pandas' NA, whose comparison with itself raises."""
    try:
        return value is None or bool(value != value)
    except TypeError:
        return True


def get_column_names(data: Any) -> list[Any] | None:
    """The header of a DataFrame or of a NumPy record array."""
    names = data.dtype.names if isinstance(data, np.ndarray) else getattr(data, "columns", None)
    return None if names is None else list(names)


def format_position(row: int, column: int, names: list[Any] | None = None) -> str:
    return f"row {row}, column {column}" + (f" ({names[column]!r})" if names else "")


def raise_on_first_invalid(invalid: Mask, message: str, names: list[Any] | None = None) -> None:
    """Raise ``message``, with the position of the first marked element in its ``{}``."""
    if invalid.any():
        row, column = divmod(int(invalid.argmax()), invalid.shape[1])
        raise ValueError(message.format(format_position(row, column, names)))


def check_points(
    data: Any, name: str = "X", max_gigabytes: float = MAX_GIGABYTES, limit: SizeCheck = NO_LIMIT
) -> Matrix:
    """Finite float64 points, one a row.

    >>> check_points([[1, 2], [3, None]])
    Traceback (most recent call last):
    ValueError: X has a NaN, inf or missing (masked) entry at row 1, column 1. ...
    """
    X, largest = _check_finite(data, name, max_gigabytes, limit)
    with np.errstate(over="ignore"):
        spread = np.abs(X[0] - X[-1]).max()  # two rows usually prove that it is large enough
        if spread <= MIN_SPREAD:
            spread = np.ptp(X, axis=0).max()
    check_magnitude(largest, spread, name)
    return X


def check_sparse_points(data: Any, limit: SizeCheck = NO_LIMIT) -> SparseRows:
    """A float64 CSR copy of a SciPy sparse matrix, with each entry stored once."""
    check_shape(data, data.shape, "X")
    limit(*data.shape)
    csr = data.tocsr(copy=True)
    csr.sum_duplicates()
    csr.data = check_array(csr.data[None], "X")[0] if csr.nnz else np.zeros(0)
    X = SparseRows(csr)
    if len(invalid := np.flatnonzero(~np.isfinite(csr.data))):
        position = format_position(X.row_indices[invalid[0]], csr.indices[invalid[0]])
        raise ValueError(NOT_FINITE.format("X", position))
    largest = np.abs(csr.data).max(initial=0)
    check_magnitude(largest, largest if len(X) > 1 else 0, "X")
    return X


def check_symmetric(data: Any, name: str = "B", limit: SizeCheck = NO_LIMIT) -> Matrix:
    """A new, finite, symmetric matrix, with entries of either sign."""
    B, largest = _check_finite(data, name, MAX_GIGABYTES, lambda n, _: limit(n, 1))
    check_square(B.shape, name)
    check_magnitude(largest**0.5 / 1e10, largest**0.5 * 1e10, name)  # B is in squared units
    raise_on_first_invalid(
        np.abs(B - B.T) > INPUT_RTOL * largest,
        f"{name} must be symmetric, but differs from its transpose at {{}}. Average the two.",
    )
    return (B + B.T) / 2


def check_labels(y: Any, n: int) -> dict[Any, Indices]:
    """The rows of each class, in order of first appearance. Labels can be of any type.

    >>> check_labels(["cat", 7, "cat"], 3)
    {'cat': array([0, 2]), 7: array([1])}
    """
    if isinstance(y, list | tuple) and all(isinstance(label, tuple) for label in y):
        labels = list(y)  # NumPy would spread each tuple over columns
    else:
        if isinstance(y, np.ndarray) and y.dtype.kind == "M":
            y = y.astype("datetime64[us]")  # finer units would be converted to integers
        column = convert_to_array(y, "y", object)
        if column.ndim == 0 or column.size != len(column):
            raise ValueError(
                f"y must be one label a point, in one column; got shape {column.shape}."
            )
        labels = column.ravel().tolist()
    if len(labels) != n:
        raise ValueError(f"y has {len(labels)} labels, but X has {n} rows. Give one label a row.")
    members: dict[Any, list[int]] = {}
    for row, label in enumerate(labels):
        if is_missing(label) or (isinstance(label, str) and not label.strip()):
            raise ValueError(f"y has a missing label at row {row}. Label that row or drop it.")
        members.setdefault(label, []).append(row)
    return {label: np.array(rows) for label, rows in members.items()}


def check_finite_array(data: Any, name: str) -> Matrix:
    """``check_array``, which also expands a sparse matrix, and rejects NaN and inf."""
    return _check_finite(data, name, MAX_GIGABYTES, NO_LIMIT)[0]


def _check_finite(
    data: Any, name: str, max_gigabytes: float, limit: SizeCheck
) -> tuple[Matrix, float]:
    """The array, and its largest magnitude."""
    if is_sparse(data):
        check_shape(data, data.shape, name)
        limit(*data.shape)
        subject = f"The sparse {name} of shape {data.shape}, made dense,"
        hint = "Reduce its columns first, for example with a truncated SVD"
        check_memory(prod(data.shape), max_gigabytes, subject, hint)
        array = check_array(data.toarray(), name)
    else:
        array = check_array(data, name, limit)
    largest = float(max(-array.min(), array.max()))
    if not np.isfinite(largest):  # a NaN shows here too, so valid data needs no temporary array
        message = NOT_FINITE.format(name, "{}")
        raise_on_first_invalid(~np.isfinite(array), message, get_column_names(data))
    return array, largest


def check_array(data: Any, name: str, limit: SizeCheck = NO_LIMIT) -> Matrix:
    """A 2-D float64 array, NaN where an entry is missing. It may share the caller's memory."""
    array = convert_to_array(data, name)
    check_shape(data, array.shape, name)
    limit(len(array), array.shape[1])
    if array.dtype.kind == "c":
        raise ValueError(
            f"Complex data not supported: {name} holds complex numbers. "
            "Give the real and imaginary parts as separate columns."
        )
    if _has_dates(data, array):
        raise TypeError(f"{name} holds dates or durations. Convert them to numbers, such as days.")
    if array.dtype.kind in "biuf":
        return np.asarray(array, dtype=np.float64)
    return _convert_elements(array, name, get_column_names(data))


def convert_to_array(data: Any, name: str, dtype: Any = None) -> Any:
    """An array of any shape and dtype, with None for a masked entry."""
    if isinstance(data, tuple) and hasattr(data, "X"):
        raise TypeError(f"{name} must be an array; got the result of read_table. Pass table.X.")
    if hasattr(data, "is_directed"):  # NumPy would read a NetworkX graph as its list of vertices
        raise TypeError(f"{name} must be an array; got a graph. Pass Graph(data).weights.")
    # np.ma would take a DataFrame's column named _mask for a mask.
    convert: Any = np.ma.asarray if isinstance(data, np.ndarray | list | tuple) else np.asarray
    try:
        array = convert(data, dtype=dtype)
    except ValueError:
        raise ValueError(
            f"{name} has ragged rows: give every row the same number of entries."
        ) from None
    if array.dtype.names:
        return np.array(array.tolist(), dtype=object)
    if np.ma.is_masked(array):
        return np.where(np.ma.getmask(array), np.array(None), np.asarray(array))
    return np.asarray(array)


def check_shape(data: Any, shape: tuple[int, ...], name: str) -> None:
    if len(shape) == 0:
        hint = "Read a file with read_table or numpy.loadtxt first."
        if isinstance(data, Mapping):
            hint = "For columns, pass pandas.DataFrame(data); for a graph, Graph(data).weights."
        elif hasattr(data, "weights"):
            hint = "Pass its attribute weights."
        raise TypeError(
            f"{name} must be a 2-D array of numbers; got a {type(data).__name__}. {hint}"
        )
    if shape[0] == 0:
        raise ValueError(f"{name} has no rows (shape {shape}). Check how it was loaded.")
    if 0 in shape:
        raise ValueError(
            f"{name} has no columns: 0 feature(s) (shape={shape}) while a minimum of 1 is required."
        )
    if len(shape) == 1:
        raise ValueError(
            f"{name} is a 1-D array. Reshape your data: {name}.reshape(-1, 1) if it holds "
            f"points on a line, or {name}.reshape(1, -1) if it is a single point. "
            "If it comes from pdist, set metric='precomputed', and give transform its squareform."
        )
    if len(shape) > 2:
        raise ValueError(
            f"{name} has shape {shape}, but must have one row a point. "
            f"For a stack of images use {name}.reshape(len({name}), -1)."
        )


def check_square(shape: tuple[int, ...], name: str) -> None:
    if shape[0] != shape[1]:
        raise ValueError(
            f"{name} must be square, with one row and one column a point; got shape {shape}. "
            "Leave out any row or column of IDs. If the rows are points, compute their distances."
        )


def check_magnitude(largest: float, spread: float, name: str) -> None:
    if largest > MAX_MAGNITUDE or 0 < spread < MIN_SPREAD:
        raise ValueError(
            f"{name} is too {'large' if largest > MAX_MAGNITUDE else 'small'} to square safely: "
            f"values must be below {MAX_MAGNITUDE:g} and spread over more than {MIN_SPREAD:g}. "
            "Rescale it."
        )


def check_row_counts(**counts: int) -> None:
    if len(set(counts.values())) > 1:
        actual = " and ".join(f"{name} has {count}" for name, count in counts.items())
        raise ValueError(f"The arrays must hold the same points, one a row, but {actual}.")


def _has_dates(data: Any, array: Any) -> bool:
    """NumPy would convert each of these types to plain numbers."""
    if isinstance(data, np.ndarray):
        fields = [data.dtype[name] for name in data.dtype.names or ()] or [data.dtype]
        if any(field.kind in "mM" for field in fields):
            return True
    elif isinstance(polars_types := getattr(data, "dtypes", None), list):
        return any(dtype.is_temporal() for dtype in polars_types)
    if array.dtype == object:
        return not {np.datetime64, np.timedelta64}.isdisjoint(map(type, array.flat))
    return array.dtype.kind in "mM"


def _convert_elements(array: Any, name: str, names: list[Any] | None) -> Matrix:
    """Convert text and Python objects, one element at a time."""
    numbers = []
    for index, value in enumerate(array.ravel().tolist()):
        try:
            if isinstance(value, str) and IDENTIFIER.search(value):
                raise ValueError("it looks like an identifier")
            numbers.append(np.nan if is_missing(value) else float(value))
        except (TypeError, ValueError, OverflowError) as error:
            row, column = divmod(index, array.shape[1])
            position = format_position(row, column, names)
            raise (TypeError if isinstance(error, TypeError) else ValueError)(
                f"{name} holds {value!r} at {position}, which is text or otherwise not a real "
                f"number ({error}). Drop or encode that column, or skip a header row."
            ) from None
    return np.reshape(numbers, array.shape)
