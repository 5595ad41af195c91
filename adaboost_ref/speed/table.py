"""Rows that are stored by column, and what has been worked out about them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from ..algorithms.adaboost import Floats, Rows

T = TypeVar("T")


class Table(Sequence[Floats]):
    """An X for the searches to keep their work on. It owns its columns: nothing may change them."""

    def __init__(self, columns: Sequence[Floats]) -> None:
        self.columns = columns
        self._kept: dict[str, tuple[object, Any]] = {}

    def __len__(self) -> int:
        return len(self.columns[0])

    def __getitem__(self, row: Any) -> Any:
        return [column[row] for column in self.columns]

    def __iter__(self) -> Iterator[Floats]:
        return zip(*self.columns)

    def kept(self, name: str, basis: object, make: Callable[[], T]) -> T:
        """What make() gives, made anew only when what it is based on has changed."""
        if name not in self._kept or self._kept[name][0] != basis:
            self._kept[name] = basis, make()
        made: T = self._kept[name][1]
        return made


def as_table(X: Rows) -> Table:
    """Any other X might change between calls, so nothing is kept about it."""
    if isinstance(X, Table):
        return X
    return Table(list(zip(*X)))


def pick(values: Floats, rows: Sequence[int]) -> list[float]:
    return [values[row] for row in rows]


def parted(rows: Sequence[int], column: Floats, threshold: float) -> tuple[list[int], list[int]]:
    low, high = [], []
    for row in rows:
        if column[row] > threshold:
            high.append(row)
        else:
            low.append(row)
    return low, high
