"""Each class's weight in each block, carried from round to round.

The update multiplies the weight of every wrong row by one factor and of every right row by another.
So a class's totals are scaled by the factor that most of its rows had, and only the others, about
a fifth of a table, are visited.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from .blocks import Blocks

NEGLIGIBLE = 1e-100  # far below any slack, and far above underflow


class Outcome(NamedTuple):
    """How a stump fared: per class, whether it got most rows wrong, and the rows that differ."""

    mistakes: list[bool]
    mostly_wrong: Sequence[bool]
    exceptions: Sequence[Sequence[int]]


class Totals:
    """`running[label]` is Blocks.running of that class's weights, to within slack / 8."""

    def __init__(self, table: Blocks, groups: Sequence[Sequence[int]]) -> None:
        self.table, self.groups = table, groups
        self.slack = 0.0
        self.running: list[list[float]] = []
        self.weights: Sequence[float] = ()
        self.shrink = 0.0  # no weight fell to less than this times what it was

    def update(self, weights: Sequence[float], last: Outcome | None) -> None:
        old, self.weights = self.weights, weights
        if last:
            by_outcome = [_factor(old, weights, last.mistakes, wrong) for wrong in (False, True)]
            factors = [by_outcome[wrong] for wrong in last.mostly_wrong]
            self.shrink = by_outcome[False] * 0.999999  # rounded down
            moved = abs(by_outcome[True] - by_outcome[False])  # at least the sum of what is added
            self.slack = (self.slack + 2.0**-46) * max(1, *factors) + self.table.rounding * moved
        if not last or self.slack > 256 * self.table.rounding:
            self.slack = self.table.rounding
            self.running = [
                self.table.running(rows, [weights[row] for row in rows]) for rows in self.groups
            ]
            return
        for label, (rows, factor) in enumerate(zip(last.exceptions, factors)):
            if not rows:
                self.running[label] = [factor * x for x in self.running[label]]
                continue
            extra = self.table.running(rows, [weights[row] - factor * old[row] for row in rows])
            self.running[label] = [factor * x + y for x, y in zip(self.running[label], extra)]


def _factor(
    old: Sequence[float], new: Sequence[float], mistakes: Sequence[bool], wanted: bool
) -> float:
    rows = zip(old, new, mistakes)
    return next((b / a for a, b, wrong in rows if wrong == wanted and a > NEGLIGIBLE), 0.0)
