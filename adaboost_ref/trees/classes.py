"""Nodes of a classification tree, under Gini, entropy or error."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import chain
from math import dist, fsum, hypot, log, sqrt
from operator import add, sub
from typing import Any

from ..boosting import Floats
from ..inputs import Column
from ..speed.blocks import Blocks
from .node import ROUGH, TINY, Groups, Note, Rows, Survey, survey_variance


def gini(weights: Floats) -> float:
    total = fsum(weights)
    return total - hypot(*weights) ** 2 / (total + TINY)


def entropy(weights: Floats) -> float:
    total = sum(weights)
    return fsum([weight * log(total / weight) for weight in weights if weight])


def error(weights: Floats) -> float:
    return sum(weights) - max(weights)


IMPURITY: dict[str, Callable[[Floats], float]] = {"gini": gini, "entropy": entropy, "error": error}
STEEPEST = {"gini": 2, "entropy": 40, "error": 1}  # the most gain that a unit of weight can bring


class Classes:
    """Any criterion and any number of classes. The sums are each class's weight."""

    def __init__(
        self,
        groups: Groups,
        labels: Sequence[int],
        weights: Floats,
        criterion: str,
        running: dict[int, Floats] | None = None,
        noise: float = 0.0,
        unit: float = 1.0,
    ) -> None:
        self.groups, self.labels, self.weights, self.criterion = groups, labels, weights, criterion
        self.running, self.noise, self.unit = running, noise, unit
        self.rows: Rows = list(chain(*groups.values()))
        self.start: Any = [0.0] * len(groups)
        if running:
            self.totals = tuple(running[label][-1] for label in groups)
        else:
            self.totals = tuple(sum([weights[row] for row in rows]) for rows in groups.values())
        self.scale = self.weight = fsum(self.totals)
        self.ceiling, self.doubt = IMPURITY[criterion](self.totals), ROUGH * noise

    def running_totals(self, table: Blocks) -> list[Floats]:
        self.running = self.running or weigh(table, self.groups, self.weights)
        return [self.running[label] for label in self.groups]

    def gain(self, low: Floats) -> float:
        if self.criterion != "gini":
            return self._gain_apart(low, low)
        left, guard = fsum(low), self.noise + TINY  # the same, without building the high side
        purity = hypot(*low) ** 2 / (left + guard)
        purity += dist(low, self.totals) ** 2 / (self.weight - left + guard)
        return self.ceiling - self.weight + purity

    def _gain_apart(self, low: Floats, not_high: Floats) -> float:
        impurity = IMPURITY[self.criterion]
        return self.ceiling - impurity(low) - impurity(list(map(sub, self.totals, not_high)))

    def sweep(self, rows: Rows, column: Column, start: Any, floor: float, note: Note) -> None:
        low, slots = list(start), {label: slot for slot, label in enumerate(self.groups)}
        weights, labels = self.weights, self.labels
        to_go = 0.0  # the weight that must cross before the gain could reach the floor
        for row, following in zip(rows, rows[1:]):
            low[slots[labels[row]]] += weights[row]
            to_go -= weights[row]
            if to_go <= 0.0 and column[row] < column[following]:
                if (gain := self.gain(low)) >= floor:
                    floor = note(column[row], column[following], gain)
                to_go = self._distance(low, gain + self.doubt, floor)

    def _distance(self, low: Floats, gain: float, floor: float) -> float:
        """A weight that can cross without raising the gain to the floor."""
        if self.criterion != "gini" or gain >= floor or floor < 1e-6 * self.weight:
            return (floor - gain) / STEEPEST[self.criterion]
        # As in _bound, the gain is length**2 / spread. A unit of weight adds at most sqrt(2) to
        # the length and takes at most 1 from the spread.
        left = fsum(low)
        spread = abs(left - left * left / self.weight)
        return (sqrt(floor) - sqrt(abs(gain))) * spread / (1.5 * sqrt(spread) + sqrt(floor))

    def survey(self, table: Blocks) -> Survey:
        running = self.running_totals(table)
        lows = list(zip(*running))
        gains = list(map(self.gain, lows))
        bounds = [self._bound(lows[i - 1], lows[i], gains[i - 1], gains[i]) for i in table.loose]
        return running, gains, bounds

    def _bound(self, first: Floats, last: Floats, first_gain: float, last_gain: float) -> float:
        """Inside a block, the low side's class weights lie in the box from first to last."""
        if first == last:
            return -1.0
        if len(first) == 2:  # the gain is convex, so it peaks at a corner
            corners = self.gain((first[0], last[1])), self.gain((last[0], first[1]))
            return max(first_gain, last_gain, *corners)
        if self.criterion != "gini":  # adding rows to a side never lowers its impurity
            return self._gain_apart(first, last)
        # Gini gains |low - l * totals / W|**2 * W / (l * (W - l)). That length is at most the
        # mean of its values at the ends, plus how far it can move from the centre of the box.
        W, a, b = self.weight, fsum(first), fsum(last)
        spread_a, spread_b = abs(a * (W - a) / W), abs(b * (W - b) / W)
        doubt = self.doubt + 1e-14 * W
        ends = sqrt((abs(first_gain) + doubt) * spread_a) + sqrt(
            (abs(last_gain) + doubt) * spread_b
        )
        reach = (ends + dist(first, last) + (b - a) * hypot(*self.totals) / W) / 2 + doubt
        return reach * reach / (min(spread_a, spread_b) + TINY)


def weigh(table: Blocks, groups: Groups, weights: Floats) -> dict[int, Floats]:
    return {k: table.running(rows, [weights[row] for row in rows]) for k, rows in groups.items()}


class TwoClassGini(Classes):
    """With two classes, Gini is twice the squared error of labels 0 and 1, which is quicker."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        factor = self.weight / 2
        self.ceiling, self.scale, self.doubt = (
            factor * x for x in (self.ceiling, self.scale, self.doubt)
        )
        self.unit /= factor

    def sweep(self, rows: Rows, column: Column, start: Any, floor: float, note: Note) -> None:
        (low, amount), (_, second) = start, self.groups
        weights, labels, W, T = self.weights, self.labels, self.weight, self.totals[1]
        guard = self.noise * W + TINY
        for row, following in zip(rows, rows[1:]):
            low += weights[row]
            if labels[row] == second:
                amount += weights[row]
            lead, spread = amount * W - low * T, low * (W - low) + guard
            if lead * lead >= floor * spread and column[row] < column[following]:
                floor = note(column[row], column[following], lead * lead / spread)

    def survey(self, table: Blocks) -> Survey:
        zeros, ones = self.running_totals(table)
        others = self.totals[0]
        lows, rises = list(map(add, zeros, ones)), [one * others for one in ones]
        return survey_variance(table, lows, ones, rises, self.weight, self.totals[1], self.noise)
