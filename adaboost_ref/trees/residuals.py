"""Regression trees: nodes under squared error, and the learner that uses them."""

from __future__ import annotations

from itertools import compress
from math import fsum, sqrt
from operator import add, mul
from typing import Any

from ..inputs import Column
from ..speed.blocks import Blocks
from .learner import Branch, Depth, Leaves, grow
from .node import TINY, Floats, Note, Rows, Survey, rounded, store, survey_variance, unit_above
from .splits import Best, Splitter
from .tree import Tree


class Weighing:
    """Some rows and their weights. The root's are the same in every round."""

    def __init__(self, rows: Rows, weights: Floats) -> None:
        self.rows, self.whole_table = rows, len(rows) == len(weights)
        self.weights = self.pick(weights)
        self.total = fsum(self.weights)
        self.shares: Floats = ()
        self.running: Floats = ()

    def pick(self, values: Floats) -> Floats:
        return values if self.whole_table else [values[row] for row in self.rows]

    def mean(self, values: Floats) -> float:
        return fsum(map(mul, self.weights, values)) / self.total


class Residuals:
    start: Any = (0.0, 0.0)
    doubt = 0.0

    def __init__(self, rows: Weighing, targets: Floats, room: tuple[list[float], ...]) -> None:
        self.weighing, self.rows, unit = rows, rows.rows, unit_above(rows.total)
        shares = rows.shares = rows.shares or rounded(rows.weights, unit)
        mean = rows.mean(targets)
        deviations = [target - mean for target in targets]
        products = list(map(mul, shares, deviations))
        squared_error = fsum(map(mul, products, deviations))
        self.parts = rounded(products, 2 * sqrt(squared_error) + TINY)  # now that error is 1/4
        self.weight, self.total = sum(shares), sum(self.parts)
        self.scale = self.ceiling = self.weight / 4
        self.unit = squared_error * unit / self.scale
        self.by_row = (shares, self.parts) if rows.whole_table else room
        if not rows.whole_table:
            store(room[0], self.rows, shares)
            store(room[1], self.rows, self.parts)

    def sweep(self, rows: Rows, column: Column, start: Any, floor: float, note: Note) -> None:
        (low, amount), (weights, amounts), W, T = start, self.by_row, self.weight, self.total
        for row, following in zip(rows, rows[1:]):
            low += weights[row]
            amount += amounts[row]
            lead, spread = amount * W - low * T, low * (W - low) + TINY
            if lead * lead >= floor * spread and column[row] < column[following]:
                floor = note(column[row], column[following], lead * lead / spread)

    def survey(self, table: Blocks) -> Survey:
        rows = self.weighing
        lows = rows.running = rows.running or table.running(self.rows, rows.shares)
        ups, downs = [
            table.running(compress(self.rows, flags), list(compress(self.parts, flags)))
            for flags in ([x > 0.0 for x in self.parts], [x < 0.0 for x in self.parts])
        ]
        W, drift = self.weight, max(0.0, -self.total)
        rises = [up * W + low * drift for up, low in zip(ups, lows)]
        return survey_variance(table, lows, list(map(add, ups, downs)), rises, W, self.total, 0.0)


class NumberTrees:
    """Grows regression trees on those rows, for any targets. Leaves hold weighted means."""

    def __init__(self, splitter: Splitter, rows: Rows, weights: Floats) -> None:
        self.splitter, self.weights, self.root = splitter, weights, Weighing(rows, weights)
        self.room = [0.0] * len(weights), [0.0] * len(weights)
        self.targets: Floats = ()

    def fit(self, targets: Floats, depth: Depth) -> tuple[Tree, Leaves]:
        self.targets = targets
        return grow(self, Branch({0: self.root.rows}), depth)

    def _weighing(self, branch: Branch) -> Weighing:
        return Weighing(branch.groups[0], self.weights) if branch.level else self.root

    def split(self, branch: Branch) -> Best | None:
        rows = self._weighing(branch)
        targets = rows.pick(self.targets)
        if all(target == targets[0] for target in targets):
            return None
        return self.splitter.best(Residuals(rows, targets, self.room))

    def leaf_value(self, branch: Branch) -> float:
        rows = self._weighing(branch)
        return rows.mean(rows.pick(self.targets))

    def hand_down(self, parent: Branch, small: Branch, large: Branch) -> None:
        """Each node measures from its own mean, so it can inherit nothing."""
