"""A tree's groups of rows, in the forms that are quick to tally, to part and to weigh by block."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from math import fsum
from operator import itemgetter, sub
from typing import NamedTuple

from ...algorithms.adaboost import Floats
from ...algorithms.tree import Group, Problem, Tally, squared_error, total
from ..blocks import ROUNDING, Blocks
from ..table import Table, parted
from ..totals import Totals

ByClass = dict[float, list[int]]
MOST_NOISE = 1e-7  # with more, sums are added up afresh; it decides only the time


class Sums(NamedTuple):
    """Each class's weight up to each block's top, and the most by which all can be off together."""

    running: dict[float, Floats]
    error: float


class Numbers(Group):
    """Rows with many different targets."""

    @cached_property
    def tally(self) -> Tally:
        targets, weights = self.problem.targets, self.problem.weights
        tally = {targets[row]: weights[row] for row in self.rows}
        if len(tally) == len(self.rows):  # no two rows share a target
            return tally
        return Group(self.problem, self.rows).tally

    def parted(self, column: Floats, threshold: float) -> tuple[Numbers, Numbers]:
        low, high = parted(self.rows, column, threshold)
        return Numbers(self.problem, low), Numbers(self.problem, high)


class Classes(Group):
    """Rows by class, or by target if there are only two."""

    def __init__(self, problem: Problem, by_class: ByClass, rows: Sequence[int] = ()) -> None:
        super().__init__(problem, rows or list(chain(*by_class.values())))
        self.by_class = by_class
        self.carried: dict[float, Totals] | None = None  # for the root, from the last tree's
        self.remainder: tuple[Sums, Classes] | None = None  # it is those sums less that group's
        self._sums: Sums | None = None

    @cached_property
    def tally(self) -> Tally:
        weights = self.problem.weights
        return {k: fsum(_pick(weights, rows)) for k, rows in self.by_class.items()}

    def parted(self, column: Floats, threshold: float) -> tuple[Classes, Classes]:
        sides = {k: parted(rows, column, threshold) for k, rows in self.by_class.items()}
        low = Classes(self.problem, {k: rows for k, (rows, _) in sides.items() if rows})
        high = Classes(self.problem, {k: rows for k, (_, rows) in sides.items() if rows})
        if self._sums:
            smaller, larger = sorted([low, high], key=lambda side: len(side.rows))
            larger.remainder = self._sums, smaller
        return low, high

    def sums(self, blocks: Blocks) -> Sums:
        if self._sums is None:
            self._sums = self._carry(blocks) or self._subtract(blocks) or self._add_up(blocks)
        return self._sums

    def _add_up(self, blocks: Blocks) -> Sums:
        weights = self.problem.weights
        running: dict[float, Floats] = {
            k: blocks.running(rows, _pick(weights, rows)) for k, rows in self.by_class.items()
        }
        return Sums(running, blocks.rounding(len(self.rows)) * total(self.tally))

    def _subtract(self, blocks: Blocks) -> Sums | None:
        if self.remainder is None:
            return None
        whole, sibling = self.remainder
        part, weight = sibling.sums(blocks), total(self.tally)
        error = whole.error + part.error + ROUNDING * weight
        if error > MOST_NOISE * weight:
            return None
        running = {k: whole.running[k] for k in self.by_class}
        for k in running.keys() & part.running.keys():
            running[k] = list(map(sub, running[k], part.running[k]))
        return Sums(running, error)

    def _carry(self, blocks: Blocks) -> Sums | None:
        if self.carried is None:
            return None
        for k, rows in self.by_class.items():
            if k not in self.carried or self.carried[k].table is not blocks:
                self.carried[k] = Totals(blocks, rows)
            self.carried[k].follow(self.problem.weights)
        running: dict[float, Floats] = {k: each.running for k, each in self.carried.items()}
        return Sums(running, sum(each.error for each in self.carried.values()))


def quick_group(group: Group, table: Table) -> Classes | Numbers:
    if isinstance(group, (Classes, Numbers)):
        return group
    problem, rows = group.problem, group.rows
    targets = tuple(problem.targets)
    n_targets = table.kept("targets", targets, lambda: len(set(targets)))
    if problem.impurity is squared_error and n_targets > 2:
        return Numbers(problem, rows)
    if len(rows) < len(table):
        return Classes(problem, _by_class(problem.targets, rows))
    root = Classes(problem, table.kept("classes", targets, lambda: _by_class(targets, rows)), rows)
    root.carried = table.kept("totals", targets, dict)
    return root


def _pick(values: Floats, rows: Sequence[int]) -> Floats:
    if len(rows) == 1:  # itemgetter would give no tuple
        return [values[rows[0]]]
    picked: Floats = itemgetter(*rows)(values)
    return picked


def _by_class(targets: Floats, rows: Sequence[int]) -> ByClass:
    by_class = defaultdict(list)
    for row in rows:
        by_class[targets[row]].append(row)
    return dict(by_class)
