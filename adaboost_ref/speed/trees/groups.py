"""A tree's groups of rows, in the forms that are quick to part and to add up by block.

Of a cut's two sides, only the smaller is added up. The larger is the whole less the smaller, so its
sums carry the errors of both. A group's weight, mean and tally are the definition's to the bit,
for fsum rounds only once, whatever the order of its terms.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from itertools import chain
from math import fsum
from operator import mul, sub
from typing import NamedTuple

from ...algorithms.adaboost import TOLERANCE, Floats
from ...algorithms.impurity import Tally, squared_error
from ...algorithms.tree import TINY, Group, Problem, tolerance
from ..blocks import ROUNDING, Blocks
from ..table import Table, parted, pick
from ..totals import Totals

ByClass = dict[float, list[int]]
Extent = tuple[float, float]  # no target lies outside these two
WEIGHTS, RISES, FALLS = 0, 1, -1

# Past either of these, a group is added up afresh. They decide only the time.
MOST_NOISE = 1e-7
MOST_WIDTH = 100  # times that of its own targets


class Sums(NamedTuple):
    running: Mapping[float, Floats]  # some amounts' sums, up to each block's top
    weight: float
    error: float  # the most weight that rounding can have misplaced in them


class QuickGroup(Group):
    remainder: tuple[Sums, QuickGroup] | None = None  # it is those sums less that group's
    _sums: Sums | None = None
    extent: Extent

    def sums(self, blocks: Blocks, table: Table) -> Sums:
        if self._sums is None:
            self._sums = self._subtract(blocks, table) or self._add_up(blocks, table)
        return self._sums

    def _add_up(self, blocks: Blocks, table: Table) -> Sums:
        raise NotImplementedError

    def _subtract(self, blocks: Blocks, table: Table) -> Sums | None:
        if self.remainder is None:
            return None
        whole, sibling = self.remainder
        part, running = sibling.sums(blocks, table), dict(whole.running)
        for key, sums in part.running.items():
            running[key] = list(map(sub, running[key], sums))
        weight = whole.weight - part.weight
        error = whole.error + part.error + ROUNDING * whole.weight
        return Sums(running, weight, error) if error < MOST_NOISE * weight else None

    def _hand_down(self, low: QuickGroup, high: QuickGroup) -> None:
        if self._sums:
            smaller, larger = sorted([low, high], key=lambda side: len(side.rows))
            larger.remainder = self._sums, smaller

    def most_tolerance(self) -> float:
        """At least the tolerance, without the long tally that a squared error needs.

        That error is at most weight * width**2 / 4. The spare factor covers the weight's rounding.
        """
        if self.problem.impurity is not squared_error:
            return tolerance(self)
        lowest, highest = self.extent
        width = highest - lowest + 8 * ROUNDING * max(highest, -lowest)  # for a mean is rounded
        weight = self._sums.weight if self._sums else self.weight
        return TOLERANCE * weight * width * width + TINY


def frame_of(targets: Floats, weights: Floats) -> tuple[Extent, float]:
    """Any centre within the extent will do, but one near the mean gives the tightest bounds."""
    lowest, highest = min(targets), max(targets)
    rough_mean = sum(map(mul, targets, weights)) / sum(weights)
    return (lowest, highest), min(max(rough_mean, lowest), highest)


class Numbers(QuickGroup):
    """Rows with many different targets.

    The sums are of the weights, and of weight * (target - centre) for the rows above a centre and
    for the rest. To be subtracted they need the same centre, so a group hands its own down.
    """

    def __init__(
        self, problem: Problem, rows: Sequence[int], extent: Extent, centre: float
    ) -> None:
        super().__init__(problem, rows)
        self.extent, self.centre = extent, centre

    def is_narrow(self) -> bool:
        """Whether it fills so little of the extent handed down that its bounds would be weak."""
        sample = pick(self.problem.targets, self.rows[:: 1 + len(self.rows) // 32])
        is_side, (lowest, highest) = len(self.rows) < len(self.problem.targets), self.extent
        return is_side and highest - lowest > MOST_WIDTH * (max(sample) - min(sample))

    def reframed(self) -> Numbers:
        """A copy, for a sibling may yet want this one's sums about the old centre."""
        problem, rows = self.problem, self.rows
        frame = frame_of(pick(problem.targets, rows), pick(problem.weights, rows))
        return Numbers(problem, rows, *frame)

    def parted(self, column: Floats, threshold: float) -> tuple[Numbers, Numbers]:
        sides = parted(self.rows, column, threshold)
        low, high = [Numbers(self.problem, rows, self.extent, self.centre) for rows in sides]
        self._hand_down(low, high)
        return low, high

    def _add_up(self, blocks: Blocks, table: Table) -> Sums:
        targets, weights, centre = self.problem.targets, self.problem.weights, self.centre
        running: dict[float, Floats] = {}
        if len(self.rows) == len(table):  # the boosting tree's weights never change
            weigh = partial(blocks.running, self.rows, weights)
            running[WEIGHTS] = table.kept("weights", (blocks, tuple(weights)), weigh)
        else:
            running[WEIGHTS] = blocks.running(self.rows, pick(weights, self.rows))
        for key, rows in zip([FALLS, RISES], parted(self.rows, targets, centre)):
            running[key] = blocks.running(rows, [weights[i] * (targets[i] - centre) for i in rows])
        weight = running[WEIGHTS][-1]
        return Sums(running, weight, blocks.rounding(len(self.rows)) * weight)


class Classes(QuickGroup):
    """Rows by class, or by target if there are only two. The sums are each class's weight."""

    def __init__(self, problem: Problem, by_class: ByClass, rows: Sequence[int] = ()) -> None:
        super().__init__(problem, rows or list(chain(*by_class.values())))
        self.by_class, self.extent = by_class, (min(by_class), max(by_class))

    @cached_property
    def tally(self) -> Tally:
        return {k: fsum(pick(self.problem.weights, rows)) for k, rows in self.by_class.items()}

    def is_pure(self) -> bool:
        return len(self.by_class) == 1

    def parted(self, column: Floats, threshold: float) -> tuple[Classes, Classes]:
        sides = {k: parted(rows, column, threshold) for k, rows in self.by_class.items()}
        low = Classes(self.problem, {k: rows for k, (rows, _) in sides.items() if rows})
        high = Classes(self.problem, {k: rows for k, (_, rows) in sides.items() if rows})
        self._hand_down(low, high)
        return low, high

    def _add_up(self, blocks: Blocks, table: Table) -> Sums:
        weights, running, error = self.problem.weights, {}, 0.0
        for slot, (k, rows) in enumerate(self.by_class.items()):
            if len(self.rows) == len(table):  # the root's are carried on from the last tree's
                totals = table.kept(f"totals {slot}", (blocks, rows), partial(Totals, blocks, rows))
                totals.follow(weights)
                running[k] = totals.running
                error += totals.error
            else:
                running[k] = blocks.running(rows, pick(weights, rows))
                error += blocks.rounding(len(rows)) * running[k][-1]
        return Sums(running, fsum([sums[-1] for sums in running.values()]), error)


def quick_group(group: Group, table: Table) -> Classes | Numbers:
    if isinstance(group, (Classes, Numbers)):
        return group
    problem, rows, targets = group.problem, group.rows, tuple(group.problem.targets)
    if problem.impurity is squared_error and _are_many(targets, table):
        return Numbers(problem, rows, *frame_of(targets, problem.weights))
    if len(rows) < len(table):
        return Classes(problem, _by_class(targets, rows))
    return Classes(problem, table.kept("classes", targets, lambda: _by_class(targets, rows)), rows)


def _are_many(targets: Floats, table: Table) -> bool:
    if len(set(targets[:32])) > 2:
        return True
    return table.kept("targets", targets, lambda: len(set(targets))) > 2


def _by_class(targets: Floats, rows: Sequence[int]) -> ByClass:
    by_class = defaultdict(list)
    for row in rows:
        by_class[targets[row]].append(row)
    return dict(by_class)
