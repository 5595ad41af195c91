"""The weight that some rows have in each block, carried from one set of weights to the next.

Boosting multiplies the weights of most of a class by one factor. So the class's totals are scaled
by that factor, and only its other rows, often a fifth of them, are visited.

`error` is the most by which a total can be off. Scaling scales it. A row that is not visited is
within DRIFT of the factor times its old weight, and the visited rows' sums round as any sums do.
"""

from __future__ import annotations

from collections.abc import Sequence

from ..algorithms.adaboost import Floats
from .blocks import Blocks

DRIFT = 2.0**-49  # a few roundings
UNDERFLOW = 1e-310  # above all that underflow can lose


class Totals:
    def __init__(self, table: Blocks, rows: Sequence[int]) -> None:
        self.table, self.rows = table, rows
        self.rounding = table.rounding(len(rows))
        self.running = [0.0] * len(table.blocks)  # as from Blocks.running
        self.error = 0.0
        self.weights: Floats = ()

    def restart(self, weights: Floats) -> None:
        self.weights = tuple(weights)
        self.running = self.table.running(self.rows, [weights[row] for row in self.rows])
        self.error = self.rounding * self.running[-1]

    def follow(self, weights: Floats) -> None:
        """For any weights: find the commonest factor, and check every row against it."""
        old, exceptions, factor = self.weights, self.rows, 0.0
        if old:
            sample = self.rows[:: 1 + len(self.rows) // 32]
            ratios = sorted([weights[row] / old[row] for row in sample if old[row]])
            factor = ratios[len(ratios) // 2] if ratios else 0.0
        if 1e-9 < factor < 1e9:
            low, high = factor * (1 - DRIFT / 2), factor * (1 + DRIFT / 2)
            exceptions = [i for i in self.rows if not low * old[i] <= weights[i] <= high * old[i]]
        if 3 * len(exceptions) < 2 * len(self.rows):
            self.scale(weights, factor, exceptions)
        else:
            self.restart(weights)

    def scale(self, weights: Floats, factor: float, exceptions: Sequence[int]) -> None:
        """Only if every other row's weight was multiplied by the factor."""
        old, scaled = self.weights, factor * self.running[-1]
        amounts = [weights[row] - factor * old[row] for row in exceptions]
        if exceptions:
            extra = self.table.running(exceptions, amounts)
            self.running = [factor * x + y for x, y in zip(self.running, extra)]
        else:
            self.running = [factor * x for x in self.running]
        self.weights = tuple(weights)
        added = sum(map(abs, amounts))
        self.error = factor * self.error + 2 * DRIFT * scaled + self.rounding * added + UNDERFLOW
        if self.error > 256 * self.rounding * self.running[-1]:
            self.restart(weights)
