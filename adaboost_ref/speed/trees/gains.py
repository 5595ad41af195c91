"""What a cut of a tree's node gains, from running sums, and the most that one in a block can gain.

Squared error. Let a node weigh W, and a cut leave the weight L on its low side. The cut's *lead* is
the sum there of weight * (target - mean), and its *spread* is L * (1 - L / W). It gains
lead**2 / spread. Gini is the same, summed over the classes, with 1 for the class and 0 otherwise.

Blocks. Inside a block the lead is at most its value before, plus all that pushes it up there, and
likewise downwards. The spread is concave, so it is least at one end. For the other impurities,
adding rows to a side never lowers it. With two classes the gain is also convex in the low side's
two weights, so it peaks at a corner of their range.

Rounding. Let each sum be off by at most the share `noise` of its terms' sizes, no target lie over R
from the mean, and so the lead be off by at most E. The lead is at most 2 * R * spread. We add
2 * E / R to the spread, which keeps it above its true value, and then the gain is off by at most
16 * R * E. That is the `doubt`. For entropy, moving a share e of the weight moves x * log(x) by
under 50 * e, and that happens in four places. Both allow for the definition's own rounding too.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import dist, fsum, hypot, inf, log, sqrt
from operator import add, sub
from typing import NamedTuple, Union

from ...algorithms.adaboost import Floats
from ...algorithms.tree import entropy, gini, mean, squared_error, total
from ..blocks import ROUNDING, Blocks
from ..table import Table, parted
from ..totals import UNDERFLOW
from .groups import Classes, Numbers

DOUBT = 16  # as above
CLASS_DOUBT = 256  # times noise * W, for any impurity of classes

Note = Callable[[float, float, float], float]  # the values around a cut, and its gain -> new floor


class Survey(NamedTuple):
    """What the blocks' totals alone can tell."""

    gains: Floats  # at each block's top
    bounds: Floats  # for each loose block


class ClassNode:
    """For any impurity of classes. A sweep's sums are the weights of the classes."""

    def __init__(self, group: Classes, noise: float) -> None:
        self.group, self.noise = group, noise
        self.targets, self.weights = group.problem.targets, group.problem.weights
        self.weight = total(group.tally)
        self.totals = list(group.tally.values())
        self.slots = {label: slot for slot, label in enumerate(group.tally)}
        self.start = [0.0] * len(self.totals)  # the sums over no rows
        self.ceiling = group.impurity  # no cut gains more
        self.doubt = CLASS_DOUBT * noise * self.weight + UNDERFLOW
        self.unit = 1.0  # the impurity that a gain of 1 stands for
        self.lows: Sequence[Floats] = ()  # after a survey, the sums at each block's top

    def gain(self, low: Floats) -> float:
        return self._gain_apart(low, low)

    def _gain_apart(self, low: Floats, not_high: Floats) -> float:
        gain = self.ceiling
        for side in (low, map(sub, self.totals, not_high)):
            tally = {label: weight for label, weight in zip(self.slots, side) if weight > 0}
            if tally:
                gain -= self.group.problem.impurity(tally)
        return gain

    def sweep(
        self, rows: list[int], column: Floats, start: Floats, floor: float, note: Note
    ) -> None:
        """Note each cut among sorted rows that reaches the floor, given the sums before them."""
        low, targets, weights, slots = list(start), self.targets, self.weights, self.slots
        to_go = 0.0
        for row, following in zip(rows, rows[1:]):
            low[slots[targets[row]]] += weights[row]
            to_go -= weights[row]
            if to_go <= 0.0 and column[row] < column[following]:
                gain = self.gain(low)
                if gain >= floor:
                    floor = note(column[row], column[following], gain)
                to_go = self.safe_distance(low, gain + self.doubt, floor)

    def safe_distance(self, low: Floats, gain: float, floor: float) -> float:
        """A weight that can cross to the low side without raising the gain to the floor."""
        return 0.0

    def sweep_block(
        self, i: int, rows: list[int], column: Floats, floor: float, note: Note
    ) -> None:
        self.sweep(rows, column, self.lows[i - 1], floor, note)

    def sweep_all(self, rows: list[int], column: Floats, floor: float, note: Note) -> None:
        self.sweep(rows, column, self.start, floor, note)

    def survey(self, blocks: Blocks, table: Table) -> Survey:
        running = self.group.sums(blocks).running
        lows = self.lows = list(zip(*[running[label] for label in self.slots]))
        gains = list(map(self.gain, lows))
        bounds = [self.bound(lows[i - 1], lows[i], gains[i - 1], gains[i]) for i in blocks.loose]
        return Survey(gains, bounds)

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
        return self.ceiling + W * (sum(terms) - _both_sides(sum(low) / W, 1.0))

    def sweep(
        self, rows: list[int], column: Floats, start: Floats, floor: float, note: Note
    ) -> None:
        targets, weights, slots, W = self.targets, self.weights, self.slots, self.weight
        low, totals = [x / W for x in start], [x / W for x in self.totals]
        terms = list(map(_both_sides, low, totals))
        share, all_terms, ceiling = fsum(low), fsum(terms), self.ceiling
        for row, following in zip(rows, rows[1:]):
            slot, weight = slots[targets[row]], weights[row] / W
            low[slot] += weight
            share += weight
            term = _both_sides(low[slot], totals[slot])
            all_terms += term - terms[slot]
            terms[slot] = term
            gain = ceiling + W * (all_terms - _both_sides(share, 1.0))
            if gain >= floor and column[row] < column[following]:
                floor = note(column[row], column[following], gain)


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
        return self.ceiling - self.weight + purity

    def sweep_all(self, rows: list[int], column: Floats, floor: float, note: Note) -> None:
        """Each side's sum of squared class weights changes by one term a row.

        Kept up in that way they are off by under 4 * noise * W**2, too much to give a gain from.
        But with the divisions multiplied out, they can rule a cut out.
        """
        W, totals, targets, weights, slots = (
            self.weight,
            self.totals,
            self.targets,
            self.weights,
            self.slots,
        )
        if not 1e-90 < W < 1e90:  # its cube must fit a float
            return super().sweep_all(rows, column, floor, note)
        low, left, low_squares, high_squares = self.start.copy(), 0.0, 0.0, (self.purity * W) ** 2
        lost, base = self.doubt * W * W, W - self.ceiling
        needed = max(0.0, floor + base)
        for row, following in zip(rows, rows[1:]):
            slot, weight = slots[targets[row]], weights[row]
            middle = low[slot] + 0.5 * weight
            low_squares += 2.0 * weight * middle
            high_squares -= 2.0 * weight * (totals[slot] - middle)
            low[slot] += weight
            left += weight
            is_hopeful = (low_squares - needed * left) * (W - left) + high_squares * left > -lost
            if is_hopeful and column[row] < column[following]:
                needed = max(0.0, note(column[row], column[following], self.gain(low)) + base)

    def _spread(self, low: float) -> float:
        return abs(low * (1.0 - low / self.weight))

    def safe_distance(self, low: Floats, gain: float, floor: float) -> float:
        """A unit of weight adds under 1.5 to the length, and takes at most 1 from the spread."""
        if gain >= floor or floor <= 0.0:
            return 0.0
        spread = self._spread(sum(low)) - self.guard
        if spread <= 0.0:
            return 0.0
        return (sqrt(floor) - sqrt(abs(gain))) / (1.5 * sqrt(spread) + sqrt(floor)) * spread

    def bound(self, first: Floats, last: Floats, first_gain: float, last_gain: float) -> float:
        """The length is at most the mean of the ends', plus the way from the box's centre."""
        a, b, doubt, guard = sum(first), sum(last), self.doubt, self.guard
        spread_a, spread_b = self._spread(a) + guard, self._spread(b) + guard
        ends = sqrt(abs(first_gain) + doubt) * sqrt(spread_a)
        ends += sqrt(abs(last_gain) + doubt) * sqrt(spread_b)
        reach = (ends + dist(first, last) + (b - a) * self.purity) / 2 + doubt
        return reach * (reach / min(spread_a, spread_b))


class Squares:
    """Squared error, and Gini for two classes."""

    def __init__(self, group: Classes | Numbers, noise: float) -> None:
        self.group = group
        self.targets, self.weights = group.problem.targets, group.problem.weights
        self.weight, self.mean = total(group.tally), mean(group.tally)
        lowest, highest = min(group.tally), max(group.tally)
        reach = max(highest - self.mean, self.mean - lowest)  # R
        mean_error = 4 * ROUNDING * max(highest, -lowest)
        self.guard = 2 * self.weight * (noise + mean_error / reach) + UNDERFLOW
        self.doubt = DOUBT * reach * (reach * self.guard / 2) + UNDERFLOW
        self.unit, self.ceiling = 1.0, inf
        if group.problem.impurity is gini:
            self.unit = 2 / (highest - lowest) ** 2
        if len(group.tally) == 2:  # with more, no cut leaves both sides pure
            self.ceiling = group.impurity / self.unit

    def sweep_block(
        self, i: int, rows: list[int], column: Floats, floor: float, note: Note
    ) -> None:
        """First see whether the lead alone ever gets far enough."""
        targets, weights, centre = self.targets, self.weights, self.mean
        spread = min(self.spreads[i - 1], self.spreads[i])
        far = sqrt(floor - self.doubt) * sqrt(spread) if floor > self.doubt else 0.0
        lead = before = self.up * self.rises[i - 1] + self.down * self.falls[i - 1]
        for row in rows:
            lead += weights[row] * (targets[row] - centre)
            if not -far < lead < far:
                self._sweep(rows, column, self.lows[i - 1], before, floor, note)
                return

    def sweep_all(self, rows: list[int], column: Floats, floor: float, note: Note) -> None:
        self._sweep(rows, column, 0.0, 0.0, floor, note)

    def _sweep(
        self, rows: list[int], column: Floats, low: float, lead: float, floor: float, note: Note
    ) -> None:
        targets, weights = self.targets, self.weights
        W, centre, guard = self.weight, self.mean, self.guard
        for row, following in zip(rows, rows[1:]):
            weight = weights[row]
            low += weight
            lead += weight * (targets[row] - centre)
            gain = lead * (lead / (low * (1.0 - low / W) + guard))
            if gain >= floor and column[row] < column[following]:
                floor = note(column[row], column[following], gain)

    def survey(self, blocks: Blocks, table: Table) -> Survey:
        """Up to a block's top, `up * rises` pushes the lead up, and `down * falls` down."""
        if isinstance(self.group, Classes):
            (lowest, falls), (highest, rises) = sorted(self.group.sums(blocks).running.items())
            up, down = highest - self.mean, lowest - self.mean
            lows: Floats = list(map(add, rises, falls))
        else:
            lows, rises, falls = self._by_sign(blocks, table)
            up = down = 1.0
        W, guard = self.weight, self.guard
        spreads = [low * (1.0 - low / W) + guard for low in lows]
        gains, bounds = [], []
        last_rise = last_fall = last_spread = 1.0  # the first block is empty, and needs no bound
        for rise, fall, spread in zip(rises, falls, spreads):
            rise, fall = up * rise, down * fall
            lead, highest, lowest = rise + fall, rise + last_fall, last_rise + fall
            reach = highest if highest > -lowest else lowest
            gains.append(lead * (lead / spread))
            bounds.append(reach * (reach / (spread if spread < last_spread else last_spread)))
            last_rise, last_fall, last_spread = rise, fall, spread
        self.lows, self.spreads, self.rises, self.falls = lows, spreads, rises, falls
        self.up, self.down = up, down
        return Survey(gains, [bounds[i] for i in blocks.loose])

    def _by_sign(self, blocks: Blocks, table: Table) -> tuple[Floats, Floats, Floats]:
        rows, targets, weights, centre = self.group.rows, self.targets, self.weights, self.mean

        def weigh() -> Floats:
            return blocks.running(rows, [weights[row] for row in rows])

        if len(rows) == len(table):  # the boosting tree's weights never change
            lows = table.kept("weights", (blocks, tuple(weights)), weigh)
        else:
            lows = weigh()
        below, above = parted(rows, targets, centre)
        rises, falls = [
            blocks.running(side, [weights[row] * (targets[row] - centre) for row in side])
            for side in (above, below)
        ]
        return lows, rises, falls


Node = Union[ClassNode, Squares]


def node_of(group: Classes | Numbers, blocks: Blocks | None) -> Node:
    noise = (len(group.rows) + 8) * ROUNDING  # of a sweep
    if blocks and isinstance(group, Classes):
        noise += group.sums(blocks).error / total(group.tally)
    elif blocks:
        noise += blocks.rounding(len(group.rows))
    impurity = group.problem.impurity
    if isinstance(group, Numbers) or impurity is squared_error:
        return Squares(group, noise)
    if impurity is gini:
        return Squares(group, noise) if len(group.tally) == 2 else Gini(group, noise)
    if impurity is entropy:
        return Entropy(group, noise)
    return ClassNode(group, noise)
