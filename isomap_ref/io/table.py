"""Convert a raw table to measurements, IDs and labels, and reject numbers that are not data."""

import re
import warnings
from collections import Counter
from collections.abc import Collection
from math import prod
from os import PathLike
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from isomap_ref.common.arrays import Matrix, Vector
from isomap_ref.common.messages import format_items
from isomap_ref.io.parsing import NA_VALUES, RawTable, is_number, parse_columns, read_raw_table
from isomap_ref.validation.arrays import MAX_MAGNITUDE
from isomap_ref.validation.parameters import check_bool, check_integer, check_option

# A spreadsheet evaluates a cell that starts like this. An apostrophe in front makes it text.
FORMULA_PREFIX = re.compile(r"'*\s*[-+=@]")
ID_NAME = re.compile(r"(?i:(.*[\W_])?id|no\.|nr\.?|index|unnamed: 0|id[\W_].*|#)|.*[a-z]I[Dd]")
SUMMARY_NAME = re.compile(
    r"(?i)(.* )?totals?:?|subtotal.*|(sum|mean|average|avg|median|minimum|maximum|std|all):?"
)
# Fewer than NA_VALUES, and case-sensitive, since "none", "-" and "Na" can be classes.
NA_LABELS = {"NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "?"}
MIN_EVIDENCE_ROWS = 5  # in fewer rows, consecutive integers can be chance
MAX_SUMMARY_ROWS = 10
MAX_SUMMARY_COLUMNS = 20  # more would add time, and no evidence that matters
SUMMARY_P_VALUE = 1e-3
EXTREMES = {"minimum": np.fmin.reduce, "maximum": np.fmax.reduce}  # by column, ignoring NaN
MIN_EXTREME_ROWS = 8  # a hand-made example of fewer points often ends in its corner
MAX_COPY_FRACTION = 0.15  # of the rows; binary data can end in a row of zeros and a row of ones
MAX_EXPECTED_COPIES = 0.2  # of a row, if the columns were independent; in a grid, at least 1/4
MAX_RATING = 10  # small integers, as on a rating scale, often match in every column by chance


class Table(NamedTuple):
    """The result of :func:`read_table`.

    Attributes
    ----------
    X : ndarray of shape (n, p)
        The measurements, with NaN for a missing value.
    columns : list of str
        The names of the columns of X.
    ids : ndarray of shape (n,)
        The text of the ID column or, if there is none, each row's number in the file.
    labels : ndarray of str, of shape (n,), or None
        Empty where a label is missing.
    """

    X: Matrix
    columns: list[str]
    ids: NDArray[Any]
    labels: NDArray[np.str_] | None


def read_table(
    path: str | PathLike[str],
    *,
    labels: str | None = None,
    ids: str | None = None,
    drop: Collection[str] = (),
    keep: Collection[str] = (),
    skip: Collection[int] = (),
    header: bool | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8-sig",
) -> Table:
    """Read a CSV file with one point a row. The delimiter and the decimal mark are detected.

    Parameters
    ----------
    path : str or path-like
    labels, ids : str, optional
        The names of the column of class labels and of the column of row IDs. A column without
        a name is called by its number: ``"1"``, ``"2"``, …
    drop : collection of str
        Columns to leave out.
    keep : collection of str
        Columns that are measurements, although they look like IDs or codes.
    skip : collection of int
        Rows to leave out, such as units or totals. Rows count from 1, as in a spreadsheet.
    header : bool, optional
        False if the file has none. True if it holds numbers, or names few of the columns.
    decimal : {".", ","}, optional
        The decimal mark, if the file is ambiguous.
    encoding : str

    Returns
    -------
    Table
        ``X``, ``columns``, ``ids`` and ``labels``.

    Raises
    ------
    ValueError
        If a cell could be misread. The message gives its row and column, and the option to set.

    Examples
    --------
    >>> from isomap_ref.datasets import wine_file
    >>> table = read_table(wine_file(), labels="cultivar")
    >>> table.X.shape, table.columns[:2]
    ((178, 13), ['alcohol', 'malic_acid'])
    """
    skip = {check_integer(row, "Each row in skip", 1) for row in _to_list(skip)}
    header = None if header is None else check_bool(header, "header")
    decimal = None if decimal is None else check_option(decimal, "decimal", [".", ","])
    raw = read_raw_table(path, skip=skip, header=header, encoding=encoding)
    kept = set(map(raw.find_column, _to_list(keep)))
    label_column = None if labels in (None, "") else raw.find_column(labels)
    # pandas and R write row names in a first column without a name.
    has_row_names = not raw.header[0] and any(raw.columns[0]) and 0 not in kept
    id_column = raw.find_column(ids) if ids not in (None, "") else 0 if has_row_names else None
    excluded = {label_column, id_column, *map(raw.find_column, _to_list(drop))}
    features = [
        i
        for i, name in enumerate(raw.header)
        if i not in excluded and (name or any(raw.columns[i]))
    ]
    if not features:
        raise ValueError("No column of measurements is left. Name fewer in labels, ids and drop.")

    X = parse_columns(raw, features, decimal)
    if (is_empty := np.isnan(X).all(axis=0)).any():
        name = raw.names[features[is_empty.argmax()]]
        raise ValueError(f"The column {name!r} holds no values. Add it to drop.")
    _check_summary_names(raw, features, key_columns={label_column, id_column})
    _check_summary_values(X, raw.row_numbers)
    for column, values in zip(features, X.T, strict=True):
        if column not in kept:
            _check_not_identifier(raw, column, values)
    row_ids = raw.row_numbers if id_column is None else _read_text(raw, id_column)
    classes = None if label_column is None else _normalize_labels(_read_text(raw, label_column))
    return Table(X, [raw.names[i] for i in features], np.array(row_ids), classes)


def _to_list(items: Any) -> list[Any]:
    return [items] if isinstance(items, str | int) else list(items or ())


def _read_text(raw: RawTable, column: int) -> list[str]:
    cells = raw.columns[column]
    return [cell.removeprefix("'") if FORMULA_PREFIX.match(cell) else cell for cell in cells]


def _normalize_labels(labels: list[str]) -> NDArray[np.str_]:
    """A missing label is empty. A doubled or no-break space must not split a class in two."""
    return np.array(["" if label in NA_LABELS else " ".join(label.split()) for label in labels])


@np.errstate(invalid="ignore")  # 1e999 is read as inf
def _check_not_identifier(raw: RawTable, column: int, values: Vector) -> None:
    steps = np.diff(values)
    is_increasing = (steps >= 1).all() and np.count_nonzero(steps == 1) > 0.75 * len(values)
    is_permutation = (np.diff(np.sort(values)) == 1).all()
    if ID_NAME.fullmatch(raw.header[column]):
        reason = "its name says so"
    elif len(values) >= MIN_EVIDENCE_ROWS and (is_increasing or is_permutation):
        reason = "it counts the rows"
    elif any(map(re.compile(r"0\d+").fullmatch, set(raw.columns[column]))):
        reason = "it has leading zeros"
    elif not any(raw.header[: column + 1]) and 1 < len(set(raw.columns[0])) < len(values):
        reason = "it has no name, like a second level of a pandas index"
    else:
        return
    raise ValueError(
        f"Column {column + 1} ({raw.names[column]!r}) seems to hold IDs or codes: {reason}. "
        "Name it in ids or drop; or in keep, if it is a measurement."
    )


def _check_summary_names(raw: RawTable, features: list[int], key_columns: set[int | None]) -> None:
    """Reject a row called "Total" or the like, and a word under numeric IDs or labels."""
    for column in sorted(set(range(len(raw.header))) - set(features)):
        cells = raw.columns[column]
        # A word that several rows share, such as "average", is a class.
        invalid = {
            cell
            for cell, count in Counter(cells).items()
            if SUMMARY_NAME.fullmatch(cell) and (count == 1 or "sub" in cell.lower())
        }
        *others, last = cells
        is_word = last.lower() not in NA_VALUES and not re.search(r"\d", last)
        has_footer = column in key_columns and is_word and len(others) >= MIN_EVIDENCE_ROWS
        if has_footer and all(map(is_number, others)):
            invalid.add(last)
        reason = "so it seems to summarize other rows. Add {row} to skip, or rename it"
        raw.raise_on_cells(column, invalid, reason)


def _check_summary_values(X: Matrix, row_numbers: list[int]) -> None:
    """Reject a block of rows that are statistics of the others, unless chance can explain it."""
    n = len(X)
    sizes = range(1, min(MAX_SUMMARY_ROWS, n - 3) + 1)
    if not sizes:
        return
    X = X[:, :MAX_SUMMARY_COLUMNS].copy(order="F")  # the statistics run down the columns
    X[np.abs(X) > MAX_MAGNITUDE] = np.nan  # or they would overflow
    largest = int(np.nansum(np.abs(X), axis=1).argmax())  # a total, wherever sorting has moved it
    blocks = [*(range(n - i, n) for i in sizes), *map(range, sizes), range(largest, largest + 1)]
    results = [(*_match_statistics(X, block), block) for block in blocks]
    p_value, statistics, block = min(results, key=lambda result: result[0])
    extremes = _find_closing_extremes(X)
    if p_value >= SUMMARY_P_VALUE or len(block) < len(extremes):
        statistics, block = extremes, range(n - len(extremes), n)
    if block:
        rows = format_items([row_numbers[i] for i in block], MAX_SUMMARY_ROWS)
        subject = f"Row {rows} is" if len(block) == 1 else f"Rows {rows} include"
        raise ValueError(
            f"{subject} the {', '.join(statistics)} of the other rows. Add {rows} to skip. "
            "If this is data, move it to the middle of the table."
        )


def _find_closing_extremes(X: Matrix) -> list[str]:
    """Which of the minimum and the maximum the last rows equal exactly, in every column."""
    # Sorted data can end in one extreme, but not in both.
    is_copy = np.array([(find(X[:-2]) == X).all(axis=1) for find in EXTREMES.values()])
    if is_copy[:, -2:].any(axis=1).all() and is_copy[:, :-2].mean(axis=1).max() < MAX_COPY_FRACTION:
        return list(EXTREMES)
    # One alone must be a rare combination of other rows' values, unlike the corner of a grid.
    data, last = X[:-1], X[-1]
    counts = (data == last).sum(axis=0)
    is_rare = counts.min() == 1 and len(X) * np.prod(counts / len(X)) < MAX_EXPECTED_COPIES
    if len(data) < MIN_EXTREME_ROWS or (data == last).all(axis=1).any() or not np.ptp(last):
        return []
    return [name for name, find in EXTREMES.items() if is_rare and (find(data) == last).all()]


def _match_statistics(X: Matrix, block: range) -> tuple[float, list[str]]:
    """About how likely data is to match statistics as well as the block does, and which ones."""
    rows = X[block]
    # Half of the last printed digit, and 0.1% for a statistic of unrounded values.
    scales = 10.0 ** np.arange(12)[:, None, None]
    decimals = (np.abs(np.rint(rows * scales) / scales - rows) > 1e-12).sum(axis=0)
    tolerances = 0.5 * 10.0**-decimals + 1e-3 * np.abs(rows)
    is_evidence = (decimals > 0) | (np.abs(rows) > MAX_RATING)
    if not is_evidence.any():
        return 1, []
    data = np.vstack([X[: block.start], X[block.stop :]])
    statistics = _compute_statistics(data)
    matches = np.abs(rows[:, None] - list(statistics.values())) <= tolerances[:, None]
    is_candidate = matches.sum(axis=2).max(axis=1) > 0.75 * np.isfinite(rows).sum(axis=1)
    chances = {}  # a statistic counts once, however many rows match it
    for i in np.flatnonzero(is_candidate):
        best = matches[i].sum(axis=1).argmax()
        # A heavy-tailed kernel estimate of how often data falls so near the row. The columns may
        # be independent, or may vary together as in a smooth series.
        kernel = tolerances[i] / np.maximum(np.abs(data - rows[i]), tolerances[i])
        closeness = np.nan_to_num(kernel[:, matches[i, best] & is_evidence[i]]) ** 2
        chance = max(closeness.mean(axis=0).prod(), closeness.prod(axis=1).mean())
        chances[list(statistics)[best]] = chance
    # Bonferroni's correction: each row was compared with every statistic.
    return prod(chances.values()) * len(statistics) ** len(block), list(chances)


def _compute_statistics(X: Matrix) -> dict[str, Vector]:
    """Of each column, without its missing values. NumPy's nanquantile is many times slower."""
    ordered = np.sort(X, axis=0)  # NaN sorts last
    is_known = np.isfinite(X)
    count = is_known.sum(axis=0)
    ranks = np.outer([0, 0.25, 0.5, 0.75, 1], count - 1)
    below, above = ordered[np.array([np.floor(ranks), np.ceil(ranks)], np.intp), range(len(count))]
    quantiles = below + ranks % 1 * (above - below)
    names = ["minimum", "lower quartile", "median", "upper quartile", "maximum"]
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # under 2 values
        total = X.sum(axis=0, where=is_known)
        variance = X.var(axis=0, where=is_known, ddof=1)
        return {
            "total": total,
            "count": count,
            "mean": total / count,
            "standard deviation": np.sqrt(variance),
            "population standard deviation": np.sqrt(variance * (count - 1) / count),
            "variance": variance,
            "standard error": np.sqrt(variance / count),
            **dict(zip(names, quantiles, strict=True)),
        }
