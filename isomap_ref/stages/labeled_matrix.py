"""A square matrix whose rows and columns are named vertices."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np

from isomap_ref.common.arrays import Matrix

MAX_PRINTED_VERTICES = 30


class LabeledMatrix(np.ndarray[Any, np.dtype[np.float64]]):
    """An ndarray that prints its vertex names, and takes them as indices.

    Integer indices are positions, as in any array, so vertices that are named by numbers need
    ``get_entry``. Slices and copies have no names.

    >>> G = LabeledMatrix(np.array([[0.0, 2.0], [5.0, 0.0]]), "ab")
    >>> float(G["b", "a"])
    5.0
    """

    names: tuple[Any, ...] | None = None

    def __new__(cls, matrix: Matrix, names: Iterable[Any]) -> Self:
        labeled = np.asarray(matrix).view(cls)
        labeled.names = tuple(names)
        return labeled

    def __getitem__(self, key: Any) -> Any:
        parts = key if isinstance(key, tuple) else (key,)
        return np.asarray(self)[
            tuple(self._find_vertex(i) if self._is_name(i) else i for i in parts)
        ]

    def get_entry(self, source: Any, target: Any) -> float:
        """The entry for two vertices, whatever the type of their names."""
        return float(self[self._find_vertex(source), self._find_vertex(target)])

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else np.asarray(array)

    def __repr__(self) -> str:
        if self.names is None or len(self) > MAX_PRINTED_VERTICES:
            return repr(np.asarray(self))
        names = [str(name) for name in self.names]
        rows = [names, *([f"{value + 0.0:.6g}" for value in row] for row in self.tolist())]
        widths = [max(3, *map(len, column)) + 2 for column in zip(*rows, strict=True)]
        return "\n".join(
            label.ljust(max(map(len, names))) + "".join(map(str.rjust, row, widths, strict=True))
            for label, row in zip(["", *names], rows, strict=True)
        )

    __str__ = __repr__

    def _is_name(self, index: Any) -> bool:
        return isinstance(index, str) or (isinstance(index, tuple) and index in (self.names or ()))

    def _find_vertex(self, name: Any) -> int:
        if self.names is None or name not in self.names:
            raise KeyError(f"{name!r} is not a vertex; the vertices are {self.names}.")
        return self.names.index(name)
