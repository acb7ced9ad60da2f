"""Read the edges of a graph from an edge list, a dict, a DataFrame or a NetworkX graph."""

from collections.abc import Iterable, Mapping, Sequence, Set
from math import inf
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from isomap_ref.common.messages import format_items
from isomap_ref.validation.arrays import check_array, is_missing
from isomap_ref.validation.distance_formats import is_triangle
from isomap_ref.validation.distances import check_weight_matrix
from isomap_ref.validation.parameters import REFERENCE_LIMIT

type NamedEdge = tuple[Any, Any, Any]  # tail, head, weight


class ParsedGraph(NamedTuple):
    """A graph as its format states it. The weights are not yet validated."""

    vertices: list[Any]  # those that are declared; an edge can name others
    edges: list[NamedEdge]
    is_directed: bool | None  # None if the symmetry of the edges decides


def has_vertex_names(data: Any) -> bool:
    """Whether ``data`` is in a format that only ``read_graph`` reads."""
    if isinstance(data, list | tuple):
        rows = (row for row in data if isinstance(row, list | tuple) and row)
        return any(isinstance(row[0], str | tuple) for row in rows)
    is_array = hasattr(data, "shape") or isinstance(data, Sequence)
    return hasattr(data, "columns") or (isinstance(data, Iterable) and not is_array)


def is_numeric_edge_list(data: Any) -> bool:
    """Whether ``data`` holds edges between numbers, and not the rows of a weight matrix."""
    return (
        isinstance(data, list | tuple)
        and all(isinstance(row, tuple) and len(row) in (2, 3) for row in data)
        and (any(hasattr(row, "_fields") for row in data) or not _is_weight_matrix(data))
    )


def _is_weight_matrix(rows: Sequence[Sequence[Any]]) -> bool:
    """Three edges between integers are a 3 × 3 matrix too; only the diagonal tells them apart."""
    return all(
        len(row) == len(rows) and (is_missing(row[i]) or row[i] in (0, inf))
        for i, row in enumerate(rows)
    )


def read_graph(data: Any, directed: bool | None) -> ParsedGraph:
    if hasattr(data, "is_directed"):  # NetworkX
        edges = list(data.edges(data="weight", default=1))
        return ParsedGraph(list(data.nodes), edges, data.is_directed())
    if isinstance(data, Mapping) and not isinstance(data, Set):  # NetworkX's edges are both
        edges = [edge for tail in data for edge in _read_out_edges(tail, data[tail])]
        return ParsedGraph(list(data), edges, None)
    if hasattr(data, "columns"):
        return _read_data_frame(data, directed)
    if isinstance(data, str) or not isinstance(data, Iterable):
        raise TypeError(f"data must be an edge list, a dict or a DataFrame; got {data!r}.")
    return _read_edge_list(data)


def _read_edge_list(rows: Iterable[Any]) -> ParsedGraph:
    edges = []
    for edge in rows:
        if isinstance(edge, str) or not isinstance(edge, Sequence) or len(edge) not in (2, 3):
            raise ValueError(
                f"Each edge must be (tail, head, weight); got {edge!r}. "
                "Give a weight matrix as np.array(W)."
            )
        edges.append((edge[0], edge[1], edge[2] if len(edge) == 3 else 1))
    return ParsedGraph([], edges, False)


def _read_out_edges(tail: Any, entries: Any) -> list[NamedEdge]:
    """``{head: weight}``, ``[(head, weight)]`` or ``[head]``."""
    if isinstance(entries, Mapping):
        return [(tail, head, weight) for head, weight in entries.items()]
    if isinstance(entries, str) or not isinstance(entries, Iterable):
        raise TypeError(f"A dict must be {{tail: {{head: weight}}}}; got the value {entries!r}.")
    return [(tail, e[0], e[1]) if _has_weight(tail, e) else (tail, e, 1) for e in entries]


def _has_weight(tail: Any, entry: Any) -> bool:
    """Where the vertices are tuples, as on a grid, so is the head in (head, weight)."""
    return isinstance(entry, list | tuple) and (
        isinstance(entry[0], tuple) or not isinstance(tail, tuple)
    )


def _read_data_frame(frame: Any, directed: bool | None) -> ParsedGraph:
    """A matrix, whose row labels are its index, its first column or absent; or an edge list."""
    columns = list(frame.columns)
    index = list(getattr(frame, "index", range(len(frame))))
    values = frame.to_numpy().tolist()
    first_column = [row[0] for row in values if row]
    is_numbered = all(isinstance(label, Integral) for label in index)
    has_default_index = index == list(range(len(index)))
    has_text_header = any(isinstance(name, str) and not name.isdecimal() for name in columns)
    if has_text_header and sorted(map(str, first_column)) == sorted(map(str, columns[1:])):
        return _read_labeled_matrix(frame[columns[1:]], first_column, directed)
    if has_default_index and set(index) != set(columns) and _is_weight_matrix(values):
        return _read_labeled_matrix(frame, columns, directed)
    # Sorting or filtering an edge list leaves any integers in its index.
    has_text = has_text_header or any(isinstance(tail, str) for tail in first_column)
    is_unlabeled = has_default_index and columns == list(range(len(columns)))
    if (is_numbered and has_text) or (is_unlabeled and len(index) != len(columns)):
        return _read_edge_columns(values, columns)
    return _read_labeled_matrix(frame, index, directed)


def _read_edge_columns(rows: list[list[Any]], columns: list[Any]) -> ParsedGraph:
    names = [str(name).lower() for name in columns]
    is_misordered = {"from", "source", "tail"} & set(names[1:]) or "weight" in names[:2]
    if is_misordered or len(columns) not in (2, 3):
        raise ValueError(
            "The columns must be tail, head and weight, in order, or else the vertices that label "
            f"the rows; got {format_items(columns)}."
        )
    return _read_edge_list(rows)


def _read_labeled_matrix(frame: Any, rows: list[Any], directed: bool | None) -> ParsedGraph:
    columns = list(frame.columns)
    if len(set(rows)) < len(rows) or len(set(columns)) < len(columns):
        raise ValueError("The DataFrame's labels must be distinct; a vertex is listed twice.")
    row_by_text = {str(row): row for row in rows}
    columns = [row_by_text.get(str(name), name) for name in columns]  # read_csv gives 1 and "1"
    if set(rows).isdisjoint(columns) and len(rows) == len(columns):  # such as abbreviations
        columns = rows
    if set(rows).isdisjoint(columns):
        raise ValueError(
            f"The DataFrame's index and columns must name the same vertices; got "
            f"{format_items(rows)} and {format_items(columns)}."
        )
    vertices = list(dict.fromkeys(rows + columns))
    W = np.full((len(vertices), len(vertices)), inf)
    weights = check_array(frame, "W")
    column_indices = [vertices.index(name) for name in columns]
    W[: len(rows), column_indices] = np.where(np.isnan(weights), inf, weights)
    if directed is None and np.isnan(weights).any() and is_triangle(W):
        raise ValueError(
            "One triangle of the DataFrame is blank, so its edges may run one way or both ways. "
            "Pass Graph(data, directed=True) or Graph(data, directed=False)."
        )
    W = check_weight_matrix(W, limit=REFERENCE_LIMIT)
    edges = [(vertices[i], vertices[j], W[i, j]) for i, j in np.argwhere(inf > W)]
    return ParsedGraph(vertices, edges, None)
