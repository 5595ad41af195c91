"""A node's rows under a criterion: what a cut gains, and the most one inside a block could gain.

Each row's amounts are scaled to total less than 1 and rounded to a multiple of 2**-51. That is far
finer than the tie tolerance, and it makes every sum of them exact in any order, so `sum` is safe.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import chain, compress
from math import dist, frexp, fsum, hypot, ldexp, log, sqrt
from operator import add, mul, sub
from typing import Any, Protocol

from ..speed.blocks import Blocks

TINY = 1e-300  # turns the 0 / 0 of an empty side into 0
Floats = Sequence[float]
Survey = tuple[Sequence[Any], Floats, Floats]  # sums and gain at each block's top; loose bounds


def gini(weights: Floats) -> float:
    return sum(weights) - hypot(*weights) ** 2 / (sum(weights) + TINY)


def entropy(weights: Floats) -> float:
    total = sum(weights)
    return fsum([weight * log(total / weight) for weight in weights if weight])


def error(weights: Floats) -> float:
    return sum(weights) - max(weights)


IMPURITY: dict[str, Callable[[Floats], float]] = {"gini": gini, "entropy": entropy, "error": error}


class Node(Protocol):
    """What the split search asks of a criterion. Gains are in the node's own units."""

    rows: Sequence[int]
    start: Any  # the sums over no rows
    ceiling: float  # the gain of a cut that leaves both sides pure
    scale: float  # what the tie tolerance is relative to
    unit: float  # what a gain of 1 is worth outside the node

    def sweep(self, rows: Sequence[int], cuts: Sequence[bool], start: Any) -> Floats:
        """The gain at each cut among sorted rows, given the sums over the rows before them."""

    def survey(self, table: Blocks) -> Survey:
        """What the blocks' totals alone can tell."""


class Scratch:
    """The current node's amounts by row number, in room that all nodes share."""

    def __init__(self, n_rows: int) -> None:
        self.weights, self.amounts = [0.0] * n_rows, [0.0] * n_rows
        self.slots = [0] * n_rows
        self.root: tuple[Floats, Floats] = (), ()  # the last root's weights, and their totals


def _store(by_row: list[Any], rows: Sequence[int], values: Sequence[Any]) -> None:
    for row, value in zip(rows, values):
        by_row[row] = value


def _rounded(amounts: Floats, unit: float) -> list[float]:
    return [amount / unit + 3.0 - 3.0 for amount in amounts]


def _unit_above(total: float) -> float:
    """A power of two, so that dividing by it keeps whole counts exact."""
    return ldexp(1.0, frexp(total)[1])


class Variance:
    """Squared error. With weight l and amount s on the low side, out of W and T in all, a cut
    gains (s * W - l * T)**2 / (l * (W - l)), which is W times the fall in squared error.
    """

    start: Any = (0.0, 0.0)
    scratch: Scratch
    weight: float
    total: float

    def sweep(self, rows: Sequence[int], cuts: Sequence[bool], start: Any) -> Floats:
        low, amount = start
        weights, amounts, W, T = self.scratch.weights, self.scratch.amounts, self.weight, self.total
        gains = []
        for row, cut in zip(rows, cuts):
            low += weights[row]
            amount += amounts[row]
            if cut:
                lead = amount * W - low * T
                gains.append(lead * lead / (low * (W - low) + TINY))
        return gains

    def _survey(self, table: Blocks, lows: Floats, sums: Floats, rises: Floats) -> Survey:
        """`rises` adds up all that pushes s * W - l * T upwards; the rest pushes it down."""
        W, T = self.weight, self.total
        leads = [amount * W - low * T for low, amount in zip(lows, sums)]
        spreads = [low * (W - low) + TINY for low in lows]  # concave, so least at a block's end
        bounds = []
        for i in table.loose:
            rise = rises[i] - rises[i - 1]
            up, down = leads[i - 1] + rise, rise - leads[i]
            reach = (up if up > down else down) + 1e-15
            spread = spreads[i] if spreads[i] < spreads[i - 1] else spreads[i - 1]
            bounds.append(reach * reach / spread if lows[i] > lows[i - 1] else 0.0)
        gains = [lead * lead / spread for lead, spread in zip(leads, spreads)]
        return list(zip(lows, sums)), gains, bounds


class Residuals(Variance):
    """Squared error, for rows with these weights and these deviations from their mean."""

    def __init__(
        self, rows: Sequence[int], weights: Floats, deviations: Floats, scratch: Scratch
    ) -> None:
        self.rows, self.scratch = rows, scratch
        unit = _unit_above(fsum(weights))
        self.shares = _rounded(weights, unit)
        products = list(map(mul, self.shares, deviations))
        squared_error = fsum(map(mul, products, deviations))
        self.amounts = _rounded(products, 2 * sqrt(squared_error) + TINY)  # squared error 1/4
        self.weight, self.total = sum(self.shares), sum(self.amounts)
        self.scale = self.ceiling = self.weight / 4
        self.unit = squared_error * unit / self.scale
        if len(rows) == len(scratch.weights):
            scratch.weights[:], scratch.amounts[:] = self.shares, self.amounts
        else:
            _store(scratch.weights, rows, self.shares)
            _store(scratch.amounts, rows, self.amounts)

    def survey(self, table: Blocks) -> Survey:
        shares, lows = self.scratch.root  # the root has the same weights in every round
        if shares != self.shares:
            lows = table.running(self.rows, self.shares)
            if len(self.rows) == len(self.scratch.weights):
                self.scratch.root = self.shares, lows
        ups, downs = [
            table.running(compress(self.rows, flags), list(compress(self.amounts, flags)))
            for flags in ([x > 0.0 for x in self.amounts], [x < 0.0 for x in self.amounts])
        ]
        W, drift = self.weight, max(0.0, -self.total)
        rises = [up * W + low * drift for up, low in zip(ups, lows)]
        return self._survey(table, lows, list(map(add, ups, downs)), rises)


class Classes:
    """Any criterion and any number of classes, given the rows and the weights of each class."""

    def __init__(
        self,
        groups: Sequence[Sequence[int]],
        weights: Sequence[Floats],
        criterion: str,
        scratch: Scratch,
    ) -> None:
        self.groups, self.scratch, self.impurity = groups, scratch, IMPURITY[criterion]
        self.rows: Sequence[int] = list(chain(*groups))
        self.unit = _unit_above(fsum(chain(*weights)))
        self.shares = [_rounded(each, self.unit) for each in weights]
        self.totals = tuple(map(sum, self.shares))
        self.scale = self.weight = sum(self.totals)
        self.ceiling = self.impurity(self.totals)
        self._fill_scratch()

    def _fill_scratch(self) -> None:
        self.start: Any = [0.0] * len(self.groups)
        weights, slots = self.scratch.weights, self.scratch.slots
        for slot, (rows, shares) in enumerate(zip(self.groups, self.shares)):
            for row, share in zip(rows, shares):
                weights[row], slots[row] = share, slot

    def gain(self, low: Floats) -> float:
        if self.impurity is gini:  # the same, without building the high side
            left = sum(low)
            purity = hypot(*low) ** 2 / (left + TINY)
            purity += dist(low, self.totals) ** 2 / (self.weight - left + TINY)
            return self.ceiling - self.weight + purity
        return self._gain_apart(low, low)

    def _gain_apart(self, low: Floats, not_high: Floats) -> float:
        high = list(map(sub, self.totals, not_high))
        return self.ceiling - self.impurity(low) - self.impurity(high)

    def sweep(self, rows: Sequence[int], cuts: Sequence[bool], start: Any) -> Floats:
        low, gains = list(start), []
        weights, slots = self.scratch.weights, self.scratch.slots
        for row, cut in zip(rows, cuts):
            low[slots[row]] += weights[row]
            if cut:
                gains.append(self.gain(low))
        return gains

    def survey(self, table: Blocks) -> Survey:
        lows = list(zip(*map(table.running, self.groups, self.shares)))
        gains = list(map(self.gain, lows))
        bounds = [self._bound(lows[i - 1], lows[i], gains[i - 1], gains[i]) for i in table.loose]
        return lows, gains, bounds

    def _bound(self, first: Floats, last: Floats, first_gain: float, last_gain: float) -> float:
        """Inside a block, the low side's class weights lie in the box from first to last."""
        if first == last:
            return 0.0
        if len(first) == 2:  # the gain is convex, so it peaks at a corner
            corners = self.gain((first[0], last[1])), self.gain((last[0], first[1]))
            return max(first_gain, last_gain, *corners)
        if self.impurity is not gini:  # adding rows to a side never lowers its impurity
            return self._gain_apart(first, last)
        # Gini gains |low - l * totals / W|**2 * W / (l * (W - l)). That length is at most the
        # mean of its values at the ends, plus how far it can move from the centre of the box.
        W, a, b = self.weight, sum(first), sum(last)
        spread_a, spread_b = a * (W - a) / W, b * (W - b) / W
        ends = sqrt(abs(first_gain) * spread_a) + sqrt(abs(last_gain) * spread_b)
        reach = (ends + dist(first, last) + (b - a) * hypot(*self.totals) / W) / 2 + 1e-7
        return reach * reach / (min(spread_a, spread_b) + TINY)


class TwoClassGini(Variance, Classes):
    """With two classes, Gini is twice the squared error of labels 0 and 1, which is quicker."""

    def _fill_scratch(self) -> None:
        weights, amounts = self.scratch.weights, self.scratch.amounts
        for row, share in zip(self.groups[0], self.shares[0]):
            weights[row], amounts[row] = share, 0.0
        for row, share in zip(self.groups[1], self.shares[1]):
            weights[row] = amounts[row] = share
        self.total, factor = self.totals[1], self.weight / 2
        self.ceiling, self.scale = self.ceiling * factor, self.scale * factor
        self.unit /= factor

    def survey(self, table: Blocks) -> Survey:
        zeros, ones = map(table.running, self.groups, self.shares)
        rises = [one * self.totals[0] for one in ones]
        return self._survey(table, list(map(add, zeros, ones)), ones, rises)
