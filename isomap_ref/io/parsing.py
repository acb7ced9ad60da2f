"""Split a CSV file into a header and rows of text, and parse numbers as spreadsheets write them."""

import csv
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from statistics import mode
from typing import Any

import numpy as np

from isomap_ref.common.arrays import Matrix
from isomap_ref.common.messages import format_items

DELIMITERS = ";\t|, "
WORKBOOK_SUFFIXES = {".xlsx", ".xlsm", ".xls", ".ods", ".numbers"}
NA_VALUES = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "?", ".", "-", "--", "–", "—"}
COMMENT_PREFIX = re.compile(r"^# (?!of )")  # np.savetxt writes it before the header
DECIMAL_BY_DELIMITER = {",": ".", ";": ","}  # the pairs that spreadsheets write
NOT_A_NUMBER = (
    "which is not a number. Correct it, empty it if the value is missing, "
    "or add {row} to skip if the row is not data"
)
NO_NUMBERS = (
    "and no row has a plain number in that column. If it is a measurement, remove the "
    "units or symbols. Otherwise name the column in labels, ids or drop"
)

type Rows = dict[int, list[str]]  # by row number, from 1, as a spreadsheet shows it


def _compile_number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    integer = rf"(\d+|[1-9]\d{{0,2}}([{thousands}\s'’]\d{{3}})+)"
    return re.compile(rf"[-−+]?({integer}([{decimal}]\d*)?|[{decimal}]\d+)([eE][-−+]?\d+)?")


NUMBER_PATTERNS = {".": _compile_number_pattern(".", ","), ",": _compile_number_pattern(",", ".")}


def is_number(cell: str) -> bool:
    return any(pattern.fullmatch(cell) for pattern in NUMBER_PATTERNS.values())


@dataclass(frozen=True)
class RawTable:
    """A header and its columns, all still text."""

    header: list[str]  # "" for a column without a name
    columns: list[tuple[str, ...]]
    row_numbers: list[int]
    delimiter: str

    @cached_property
    def names(self) -> list[str]:
        """The header, with the column's number in place of a missing name."""
        return [name or str(i + 1) for i, name in enumerate(self.header)]

    def is_numeric(self, index: int) -> bool:
        """Whether any cell of the column is a number."""
        return any(map(is_number, self.columns[index]))

    def find_column(self, name: Any) -> int:
        """The index of the column with this name. Case matters only if it has to."""
        name = COMMENT_PREFIX.sub("", str(name).strip())
        names = [COMMENT_PREFIX.sub("", other) for other in self.names]
        matches = [i for i, other in enumerate(names) if other == name]
        matches = matches or [i for i, other in enumerate(names) if other.lower() == name.lower()]
        if len(matches) != 1:
            raise ValueError(
                f"{len(matches) or 'No'} columns are named {name!r}. "
                f"The header is: {format_items(list(map(repr, self.names)), 30)}."
            )
        return matches[0]

    def raise_on_cells(self, column: int, invalid: set[str], reason: str) -> None:
        """Raise at the first of these cells in the column. ``{row}`` in the reason is its row."""
        for row, cell in zip(self.row_numbers, self.columns[column], strict=True):
            if cell in invalid:
                location = f"Row {row}, column {column + 1} ({self.names[column]!r})"
                raise ValueError(f"{location} holds {cell!r}, {reason.format(row=row)}.")


def read_raw_table(
    path: str | PathLike[str],
    *,
    skip: Collection[int] = (),
    header: bool | None = None,
    encoding: str = "utf-8-sig",
) -> RawTable:
    """Find the delimiter, the header and the data rows. The options are ``read_table``'s."""
    if Path(path).suffix.lower() in WORKBOOK_SUFFIXES:
        raise ValueError(f"{path} is a workbook, not a CSV file. Save its table as 'CSV UTF-8'.")
    try:
        with open(path, encoding=encoding, newline="") as file:
            lines = file.readlines()
    except UnicodeError:
        raise ValueError(
            f"{path} is not {encoding} text. Save it as 'CSV UTF-8', or name its encoding: "
            "often encoding='cp1252' from Windows, or 'utf-16' for Excel's 'Unicode text'."
        ) from None
    delimiter = max(DELIMITERS, key=lambda delimiter: _score_delimiter(lines[:200], delimiter))
    rows = {
        row: cells
        for row, cells in _split_lines(lines, delimiter)
        if row not in skip and not NA_VALUES.issuperset(map(str.lower, cells))
    }
    if len(rows) < 2:
        raise ValueError(f"{path} holds no table: it has fewer than 2 rows.")
    if header is False:
        names = [str(i + 1) for i in range(mode(map(_measure_filled_width, rows.values())))]
        _check_row_widths(rows, len(names), "most rows have")
    else:
        header_row = _find_header_row(rows, may_hold_numbers=bool(header))
        cells = rows[header_row]
        rows = {row: cells for row, cells in rows.items() if row > header_row}
        if not rows:
            raise ValueError(f"There are no rows under the header, which is row {header_row}.")
        names = _align_header(cells, rows)
        _check_row_widths(rows, len(names), f"the header, row {header_row}, has")
    columns = list(zip(*rows.values(), strict=False))[: len(names)]
    return RawTable(names, columns, list(rows), delimiter)


def _split_lines(
    lines: list[str], delimiter: str, strict: bool = True
) -> Iterator[tuple[int, list[str]]]:
    if delimiter == " ":
        lines = [line.strip() for line in lines]
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    row = 0
    try:
        for row, cells in enumerate(reader, 1):
            yield row, list(map(str.strip, cells))
    except csv.Error as error:
        if strict:
            raise ValueError(f"Row {row + 1} cannot be split: {error}. Check its quotes.") from None


def _score_delimiter(lines: list[str], delimiter: str) -> tuple[int, int]:
    """The number of rows with the modal width and, to break ties, the number of numeric cells."""
    rows = [cells for _, cells in _split_lines(lines, delimiter, strict=False) if any(cells)]
    widths = [len(cells) for cells in rows]
    width = mode(reversed(widths or [1]))
    number_count = sum(is_number(cell) for cells in rows[-20:] for cell in cells[:20])
    return widths.count(width) if width > 1 else 0, number_count


def _measure_filled_width(cells: list[str]) -> int:
    return len(cells) if cells[-1] else max(i + 1 for i, cell in enumerate(cells) if cell)


def _find_header_row(rows: Rows, may_hold_numbers: bool) -> int:
    """The first row that is over half as full as the modal one. Rows above it are a title."""
    fill_counts = {row: sum(map(bool, cells)) for row, cells in rows.items()}
    modal_count = mode(reversed(fill_counts.values()))
    row = next(row for row, count in fill_counts.items() if count > modal_count / 2)
    numeric_columns = [i for i, cell in enumerate(rows[row]) if is_number(cell)]
    # A row with numbers may be data, under a header that names few of its columns.
    candidates = [other for other in rows if other < row and len(rows[other]) == len(rows[row])]
    if not numeric_columns or (may_hold_numbers and not candidates):
        return row
    if may_hold_numbers and not rows[candidates[-1]][0]:
        return candidates[-1]
    if candidates:
        raise ValueError(
            f"The header could be row {candidates[-1]}, which names few columns, or row {row}, "
            f"which holds numbers. If it is row {candidates[-1]}, name every column, and put any "
            f"index column in ids or drop. Otherwise add {format_items(candidates)} to skip, and "
            f"set header=True if row {row} is the header, or header=False if it is data."
        )
    raise ValueError(
        f"Row {row} should name the columns, but column {numeric_columns[0] + 1} holds the number "
        f"{rows[row][numeric_columns[0]]}. If the file has no header, set header=False. If this "
        f"is the header, set header=True. If it is a title, add {row} to skip."
    )


def _align_header(cells: list[str], rows: Rows) -> list[str]:
    """One name for each column of the data, which may have row names or trailing empty cells."""
    filled_widths = list(map(_measure_filled_width, rows.values()))
    width = mode(filled_widths)
    if cells[0] == "#" and len(cells) == max(filled_widths) + 1:
        return cells[1:]
    if len(cells) == width - 1:  # R's write.table has no header cell above the row names
        row_names = {row[0] for row in rows.values() if not re.match(r"[-+]?\d*[.,]\d", row[0])}
        if len(row_names) == len(rows):
            return ["", *cells]
    names = [COMMENT_PREFIX.sub("", cells[0]), *cells[1:]]
    return names[: max(width, _measure_filled_width(names))]


def _check_row_widths(rows: Rows, width: int, width_source: str) -> None:
    """Empty cells may follow the last column, as long as every row has them."""
    max_width = max(width, mode(map(len, rows.values())))
    for row, cells in rows.items():
        if not width <= len(cells) <= max_width or any(cells[width:]):
            raise ValueError(
                f"Row {row} has a width of {len(cells)}, but {width_source} {width} columns. Look "
                "for a missing cell, a column without a name, or a delimiter inside an unquoted "
                "cell. If a row is not part of the table, add its number to skip."
            )


def parse_columns(raw: RawTable, columns: list[int], decimal: str | None) -> Matrix:
    """The numbers in these columns, with NaN for a missing value."""
    distinct = set().union(*(raw.columns[i] for i in columns))
    numbers = {mark: set(filter(p.fullmatch, distinct)) for mark, p in NUMBER_PATTERNS.items()}
    decimal = decimal or _infer_decimal_mark(raw, columns, numbers)
    if invalid := {cell for cell in distinct - numbers[decimal] if cell.lower() not in NA_VALUES}:
        column = next(i for i in columns if invalid.intersection(raw.columns[i]))
        reason = f"but the decimal mark here is {decimal!r}. Use one mark in the whole file"
        raw.raise_on_cells(column, set(filter(is_number, invalid)), reason)
        raw.raise_on_cells(column, invalid, NOT_A_NUMBER if raw.is_numeric(column) else NO_NUMBERS)
    separators = re.compile(rf"[^\deE+−{decimal}-]")
    values = {
        cell: float(separators.sub("", cell).replace("−", "-").replace(",", "."))
        for cell in numbers[decimal]
    }
    return np.array([list(map(values.get, raw.columns[i])) for i in columns], float).T.copy()


def _infer_decimal_mark(raw: RawTable, columns: list[int], numbers: dict[str, set[str]]) -> str:
    """The mark with which more cells are numbers. A cell such as 1,065 must not stay in doubt."""
    decimal, thousands = ",." if len(numbers[","]) > len(numbers["."]) else ".,"
    is_decided = len(numbers[","]) != len(numbers["."])
    is_conventional = DECIMAL_BY_DELIMITER.get(raw.delimiter) == decimal
    if is_decided and is_conventional:
        return decimal
    marks = {thousands} if is_decided or is_conventional else {thousands, decimal}
    ambiguous = {cell for cell in numbers["."] & numbers[","] if not marks.isdisjoint(cell)}
    conclusive = numbers[decimal] - numbers[thousands]
    for i in columns:
        # Another column's decimal mark does not prove that this one has thousands separators.
        if ambiguous and conclusive.isdisjoint(raw.columns[i]):
            reason = "whose mark is ambiguous: decimals or thousands. Set decimal to '.' or ','"
            raw.raise_on_cells(i, ambiguous, reason)
    return decimal
