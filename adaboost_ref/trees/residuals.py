"""Regression trees: nodes under squared error, and the learner that fits them to residuals."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress
from math import fsum, sqrt
from operator import add, mul, sub
from typing import Any

from ..boosting import Floats
from ..inputs import Column
from ..speed.blocks import Blocks
from .learner import Branch, Depth, Leaves, grow
from .node import ROUGH, TINY, Note, Rows, Survey, rounded, survey_variance, unit_above
from .splits import Best, Splitter
from .tree import Tree

WEIGHT, AMOUNT, SIZE = range(3)  # running sums of w and w * r, and at least that of w * abs(r)


def weighted_mean(weights: Floats, values: Floats) -> float:
    return fsum(map(mul, weights, values)) / fsum(weights)


def sum_by_block(table: Blocks, rows: Rows, amounts: Floats) -> dict[int, Floats]:
    ups, downs = [
        table.running(compress(rows, flags), list(compress(amounts, flags)))
        for flags in ([x > 0.0 for x in amounts], [x < 0.0 for x in amounts])
    ]
    return {AMOUNT: list(map(add, ups, downs)), SIZE: list(map(sub, ups, downs))}


class Residuals:
    """Squared error, from each row's weight and its weight times its residual."""

    start: Any = (0.0, 0.0)

    def __init__(self, rows: Rows, weights: Any, amounts: Any, totals: tuple[float, float]) -> None:
        self.rows, self.weights, self.amounts = rows, weights, amounts
        self.weight, self.total = totals
        self.scale = self.ceiling = self.weight / 4
        self.unit, self.noise, self.doubt = 1 / self.weight, 0.0, 0.0
        self.running: dict[int, Floats] | None = None

    def sweep(self, rows: Rows, column: Column, start: Any, floor: float, note: Note) -> None:
        (low, amount), weights, amounts = start, self.weights, self.amounts
        W, T, guard = self.weight, self.total, self.noise * self.weight + TINY
        for row, following in zip(rows, rows[1:]):
            low += weights[row]
            amount += amounts[row]
            lead, spread = amount * W - low * T, low * (W - low) + guard
            if lead * lead >= floor * spread and column[row] < column[following]:
                floor = note(column[row], column[following], lead * lead / spread)

    def survey(self, table: Blocks) -> Survey:
        running = self.running or _weigh(table, self.rows, self.weights, self.amounts)
        lows, sums = running[WEIGHT], running[AMOUNT]
        half, drift = self.weight / 2, max(0.0, -self.total)
        rises = [(size + x) * half + low * drift for size, x, low in zip(running[SIZE], sums, lows)]
        return survey_variance(table, lows, sums, rises, self.weight, self.total, self.noise)


def _weigh(table: Blocks, rows: Rows, weights: Floats, amounts: Floats) -> dict[int, Floats]:
    lows = table.running(rows, [weights[row] for row in rows])
    return {WEIGHT: lows, **sum_by_block(table, rows, [amounts[row] for row in rows])}


class NumberTrees:
    """Grows regression trees on those rows. Leaves hold the weighted mean of the residuals."""

    def __init__(self, splitter: Splitter, rows: Rows, weights: Floats, residuals: Floats) -> None:
        self.splitter, self.rows, self.weights, self.residuals = splitter, rows, weights, residuals
        self.room = [0.0] * len(weights), [0.0] * len(weights)
        self.amounts: Floats = ()
        self.running: dict[int, Floats] = {}  # the root's, if they are to be carried between trees
        self.noise = self.reach = self.slack = 0.0

    def fit(self, depth: Depth) -> tuple[Tree, Leaves]:
        self.amounts = list(map(mul, self.weights, self.residuals))
        table = self.splitter.table
        if self.running and self.slack <= 0:
            self.running.update(sum_by_block(table, range(len(self.amounts)), self.amounts))
            self.reach, self.slack = max(1, *map(abs, self.residuals)), self.running[SIZE][-1] / 2
            self.noise = table.rounding * self.reach
        root = Branch({0: self.rows}, 0, self.running, self.noise, table.rounding * self.reach)
        return grow(self, root, depth)

    def subtract(self, steps: Sequence[tuple[float, Rows]]) -> None:
        """Take each step from its rows' residuals, visiting only the rarer ones for the totals."""
        table, weights = self.splitter.table, self.weights
        self.running = self.running or {WEIGHT: table.running(range(len(weights)), weights)}
        (common, _), *others = sorted(steps, key=lambda step: -len(step[1]))
        residuals = list(self.residuals)
        for step, rows in steps:
            for row in rows:
                residuals[row] -= step
        self.residuals = residuals
        moves = [(step - common, [weights[row] for row in rows]) for step, rows in others]
        self.slack -= abs(common) + fsum(abs(move) * fsum(each) for move, each in moves)
        if self.slack > 0:  # else the bound on SIZE has grown too loose, and fit starts afresh
            rows = [row for _, each in others for row in each]
            extra = sum_by_block(table, rows, [move * w for move, each in moves for w in each])
            for key, sign, step in ((AMOUNT, -1, common), (SIZE, +1, abs(common))):
                parts = zip(self.running[key], self.running[WEIGHT], extra[key])
                self.running[key] = [x + sign * (step * low + more) for x, low, more in parts]
            largest = max(abs(step) for step, _ in steps)
            self.reach, self.noise = self.reach + largest, self.noise + table.rounding * self.reach

    def split(self, branch: Branch) -> Best | None:
        """Rough totals do when they show one clear winner. Otherwise make the sums exact."""
        rows, running = branch.groups[0], branch.running
        if running and running[WEIGHT][-1] > 1e5 * branch.noise:
            node = Residuals(
                rows, self.weights, self.amounts, (running[WEIGHT][-1], running[AMOUNT][-1])
            )
            node.running, node.noise = running, branch.noise
            node.scale = node.doubt = ROUGH * branch.noise * node.weight * self.reach**2
            if best := self.splitter.best(node):
                return best
        weights, residuals = self._pick(rows)
        if all(residual == residuals[0] for residual in residuals):
            return None
        mean, unit = weighted_mean(weights, residuals), unit_above(fsum(weights))
        shares, deviations = rounded(weights, unit), [residual - mean for residual in residuals]
        products = list(map(mul, shares, deviations))
        squared_error = fsum(map(mul, products, deviations))
        amounts = rounded(products, 2 * sqrt(squared_error) + TINY)  # now that error is 1/4
        for row, share, amount in zip(rows, shares, amounts):
            self.room[0][row], self.room[1][row] = share, amount
        node = Residuals(rows, *self.room, (sum(shares), sum(amounts)))
        node.unit *= 4 * squared_error * unit
        return self.splitter.best(node)

    def _pick(self, rows: Rows) -> tuple[Floats, Floats]:
        weights, residuals = self.weights, self.residuals
        return [weights[row] for row in rows], [residuals[row] for row in rows]

    def leaf_value(self, branch: Branch) -> float:
        return weighted_mean(*self._pick(branch.groups[0]))

    def weigh(self, branch: Branch) -> dict[int, Floats]:
        return _weigh(self.splitter.table, branch.groups[0], self.weights, self.amounts)
