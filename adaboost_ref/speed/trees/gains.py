"""What a cut of a tree's node gains, from running sums, and the most that one in a block can gain.

Squared error. Let a node weigh W, and a cut leave the weight L on its low side. The cut's *lead* is
the sum there of weight * (target - mean), and its *spread* is L * (1 - L / W). It gains
lead**2 / spread. Gini is the same, summed over the classes, with 1 for the class and 0 otherwise.

Blocks. Inside a block the lead is at most its value before, plus all that pushes it up there, and
likewise downwards. The spread is concave, so it is least at one end. For the other impurities,
adding rows to a side never lowers it. With two classes the gain is also convex in the low side's
two weights, so it peaks at a corner of their range.

Rounding. Let each sum be off by at most the share `noise` of its terms' sizes, the targets lie
within R of each other, and so the lead be off by at most E. The lead is at most R * spread. We add
2 * E / R to the spread, which keeps it above its true value, and then the gain is off by at most
16 * R * E. That is the `doubt`. The blocks' error counts three times: in a sum, and twice more
through the mean, which is found from those sums. For entropy, moving a share e of the weight moves
x * log(x) by under 50 * e, in four places. Both allow for the definition's own rounding too.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count
from math import dist, fsum, hypot, inf, log, sqrt
from operator import add, sub
from typing import Union

from ...algorithms.adaboost import Floats
from ...algorithms.impurity import entropy, gini, squared_error, total
from ..blocks import ROUNDING, Blocks
from ..table import pick
from ..totals import UNDERFLOW
from .groups import FALLS, RISES, WEIGHTS, Classes, Numbers, Sums
from .ties import Shortlist

DOUBT = 16  # as above
CLASS_DOUBT = 256  # times noise * W, for any impurity of classes

Hopes = list[tuple[float, int]]  # gains, or bounds on them, each with the index of its block


class ClassNode:
    """For any impurity of classes. A sweep's sums are the weights of the classes."""

    def __init__(self, group: Classes, noise: float) -> None:
        self.group, self.weight = group, total(group.tally)
        self.targets, self.weights = group.problem.targets, group.problem.weights
        self.totals = list(group.tally.values())
        self.slots = {label: slot for slot, label in enumerate(group.tally)}
        self.impurity = group.impurity  # no cut gains more
        self.doubt = CLASS_DOUBT * noise * self.weight + UNDERFLOW
        self.unit = 1.0  # the impurity that a gain of 1 stands for
        self.lows: Sequence[Floats] = [[0.0] * len(self.totals)]  # the sums at each block's top

    def gain(self, low: Floats) -> float:
        return self._gain_apart(low, low)

    def _gain_apart(self, low: Floats, not_high: Floats) -> float:
        gain = self.impurity
        for side in (low, map(sub, self.totals, not_high)):
            tally = {label: weight for label, weight in zip(self.slots, side) if weight > 0}
            if tally:
                gain -= self.group.problem.impurity(tally)
        return gain

    def sweep(self, rows: list[int], feature: int, after: int, shortlist: Shortlist) -> None:
        """Note each cut that reaches the floor, among sorted rows that come after that block."""
        targets, weights, slots = self.targets, self.weights, self.slots
        column, floor = shortlist.columns[feature], shortlist.floor
        low = list(self.lows[after])
        for row, following in zip(rows, rows[1:]):
            low[slots[targets[row]]] += weights[row]
            if column[row] < column[following] and (gain := self.gain(low)) >= floor:
                floor = shortlist.note(feature, column[row], column[following], gain)

    def survey(self, blocks: Blocks, sums: Sums, margin: float) -> tuple[Hopes, Hopes]:
        """The gains at the blocks' tops, and the bounds inside. Those far below the best may go."""
        lows = self.lows = list(zip(*[sums.running[label] for label in self.slots]))
        gains = list(map(self.gain, lows))
        bounds = [self.bound(lows[i - 1], lows[i], gains[i - 1], gains[i]) for i in blocks.loose]
        return list(zip(gains, count())), list(zip(bounds, blocks.loose))

    def bound(self, first: Floats, last: Floats, first_gain: float, last_gain: float) -> float:
        """Inside a block, the low side's class weights lie in the box from first to last."""
        if len(first) > 2:
            return self._gain_apart(first, last)
        corners = self.gain((first[0], last[1])), self.gain((last[0], first[1]))
        return max(first_gain, last_gain, *corners)


class Entropy(ClassNode):
    """A row changes only its own class's terms, so a sweep need not add up the others."""

    def gain(self, low: Floats) -> float:
        W = self.weight
        terms = [_both_sides(x / W, whole / W) for x, whole in zip(low, self.totals)]
        return self.impurity + W * (sum(terms) - _both_sides(sum(low) / W, 1.0))

    def sweep(self, rows: list[int], feature: int, after: int, shortlist: Shortlist) -> None:
        targets, weights, slots, W = self.targets, self.weights, self.slots, self.weight
        low, totals = [x / W for x in self.lows[after]], [x / W for x in self.totals]
        terms = list(map(_both_sides, low, totals))
        share, all_terms, impurity = fsum(low), fsum(terms), self.impurity
        column, floor = shortlist.columns[feature], shortlist.floor
        for row, following in zip(rows, rows[1:]):
            slot, weight = slots[targets[row]], weights[row] / W
            low[slot] += weight
            share += weight
            term = _both_sides(low[slot], totals[slot])
            all_terms += term - terms[slot]
            terms[slot] = term
            gain = impurity + W * (all_terms - _both_sides(share, 1.0))
            if gain >= floor and column[row] < column[following]:
                floor = shortlist.note(feature, column[row], column[following], gain)


def _both_sides(low: float, whole: float) -> float:
    high = whole - low
    if low > 0.0 and high > 0.0:
        return low * log(low) + high * log(high)
    return whole * log(whole + UNDERFLOW)


class Gini(ClassNode):
    """For three classes or more. Their leads make a vector: a gain is length**2 / spread."""

    def __init__(self, group: Classes, noise: float) -> None:
        super().__init__(group, noise)
        self.guard = 2 * noise * self.weight + UNDERFLOW
        self.purity = hypot(*self.totals) / self.weight  # the length of the classes' shares

    def gain(self, low: Floats) -> float:
        left, a, b = sum(low), hypot(*low), dist(low, self.totals)
        purity = a * (a / (left + self.guard)) + b * (b / (self.weight - left + self.guard))
        return self.impurity - self.weight + purity

    def sweep(self, rows: list[int], feature: int, after: int, shortlist: Shortlist) -> None:
        """Each side's sum of squared class weights changes by one term a row.

        Kept up in that way they are off by under 4 * noise * W**2, too much to give a gain from.
        But with the divisions multiplied out, they can rule a cut out.
        """
        W, totals, low = self.weight, self.totals, list(self.lows[after])
        if not 1e-90 < W < 1e90:  # its cube must fit a float
            return super().sweep(rows, feature, after, shortlist)
        targets, weights, slots = self.targets, self.weights, self.slots
        left, low_squares, high_squares = sum(low), hypot(*low) ** 2, dist(low, totals) ** 2
        column, lost, base = shortlist.columns[feature], self.doubt * W * W, W - self.impurity
        needed = max(0.0, shortlist.floor + base)
        for row, following in zip(rows, rows[1:]):
            slot, weight = slots[targets[row]], weights[row]
            middle = low[slot] + 0.5 * weight
            low_squares += 2.0 * weight * middle
            high_squares -= 2.0 * weight * (totals[slot] - middle)
            low[slot] += weight
            left += weight
            is_hopeful = (low_squares - needed * left) * (W - left) + high_squares * left > -lost
            if is_hopeful and column[row] < column[following]:
                floor = shortlist.note(feature, column[row], column[following], self.gain(low))
                needed = max(0.0, floor + base)

    def bound(self, first: Floats, last: Floats, first_gain: float, last_gain: float) -> float:
        """The length is at most the mean of the ends', plus the way from the box's centre."""
        a, b, W, doubt = sum(first), sum(last), self.weight, self.doubt
        spread_a = abs(a * (1.0 - a / W)) + self.guard
        spread_b = abs(b * (1.0 - b / W)) + self.guard
        ends = sqrt(abs(first_gain) + doubt) * sqrt(spread_a)
        ends += sqrt(abs(last_gain) + doubt) * sqrt(spread_b)
        reach = (ends + dist(first, last) + (b - a) * self.purity) / 2 + doubt
        return reach * (reach / min(spread_a, spread_b))


class Squares:
    """Squared error, and Gini for two classes."""

    def __init__(self, group: Classes | Numbers, noise: float, sums: Sums | None) -> None:
        self.targets, self.weights = group.problem.targets, group.problem.weights
        if sums:
            self.weight, (lowest, highest) = sums.weight, group.extent
            self.mean, self.lows, self.rises, self.falls = _pushes(group, sums)
        else:
            targets = pick(self.targets, group.rows)  # an extent handed down leaves ties in doubt
            lowest, highest = min(targets), max(targets)
            self.weight, self.mean = group.weight, group.mean
            self.lows = self.rises = self.falls = (0.0,)
        width = highest - lowest  # R
        mean_error = 4 * ROUNDING * max(highest, -lowest)
        self.guard = 2 * self.weight * (noise + mean_error / width) + UNDERFLOW
        self.doubt = DOUBT * width * (width * self.guard / 2) + UNDERFLOW
        self.unit = 2 / width**2 if group.problem.impurity is gini else 1.0

    def sweep(self, rows: list[int], feature: int, after: int, shortlist: Shortlist) -> None:
        targets, weights, column = self.targets, self.weights, shortlist.columns[feature]
        W, mean, guard, floor = self.weight, self.mean, self.guard, shortlist.floor
        low, lead = self.lows[after], self.rises[after] + self.falls[after]
        row = rows[0]
        for following in rows[1:]:
            weight = weights[row]
            low += weight
            lead += weight * (targets[row] - mean)
            gain = lead * (lead / (low * (1.0 - low / W) + guard))
            if gain >= floor and column[row] < column[following]:
                floor = shortlist.note(feature, column[row], column[following], gain)
            row = following

    def survey(self, blocks: Blocks, sums: Sums, margin: float) -> tuple[Hopes, Hopes]:
        W, guard, loose = self.weight, self.guard, blocks.loose
        tops, insides = [], []
        floor, last_rise, last_fall, last_spread = -inf, 0.0, 0.0, guard
        for i, low, rise, fall in zip(count(), self.lows, self.rises, self.falls):
            spread = low * (1.0 - low / W) + guard
            highest, lowest = rise + last_fall, last_rise + fall
            far = highest if highest > -lowest else lowest
            bound = far * (far / (spread if spread < last_spread else last_spread))
            if bound >= floor:
                gain = (rise + fall) * ((rise + fall) / spread)
                if gain >= floor:
                    tops.append((gain, i))
                    floor = max(floor, gain - margin)
                if i in loose:
                    insides.append((bound, i))
            last_rise, last_fall, last_spread = rise, fall, spread
        return tops, insides


def _pushes(group: Classes | Numbers, sums: Sums) -> tuple[float, Floats, Floats, Floats]:
    """The mean. Then, up to each top: the weight, all that pushes the lead up, and all down."""
    if isinstance(group, Classes):
        lowest, highest = group.extent
        lower, higher = sums.running[lowest], sums.running[highest]
        mean = lowest + (highest - lowest) * (higher[-1] / sums.weight)
        up, down = highest - mean, lowest - mean
        lows: Floats = list(map(add, lower, higher))
        return mean, lows, [up * x for x in higher], [down * x for x in lower]
    lows, rises, falls = sums.running[WEIGHTS], sums.running[RISES], sums.running[FALLS]
    shift = (rises[-1] + falls[-1]) / sums.weight  # from the centre to the mean
    if shift > 0:
        falls = [fall - shift * low for fall, low in zip(falls, lows)]
    else:
        rises = [rise - shift * low for rise, low in zip(rises, lows)]
    return group.centre + shift, lows, rises, falls


Node = Union[ClassNode, Squares]


def node_of(group: Classes | Numbers, sums: Sums | None) -> Node:
    noise = (len(group.rows) + 8) * ROUNDING  # of a sweep
    if sums:
        noise += 3 * sums.error / sums.weight
    impurity = group.problem.impurity
    if isinstance(group, Numbers) or impurity is squared_error:
        return Squares(group, noise, sums)
    if impurity is gini:
        return Squares(group, noise, sums) if len(group.tally) == 2 else Gini(group, noise)
    if impurity is entropy:
        return Entropy(group, noise)
    return ClassNode(group, noise)
