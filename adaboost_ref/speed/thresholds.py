"""The thresholds of a rule that can make a difference, without walking a huge range.

Of the thresholds in one gap between values, only the first can win: the others part the rows in
the same way, so they lose the tie.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from math import inf
from operator import le
from typing import Optional

from ..algorithms.adaboost import Floats, GridStep, LearningRateStep, Midpoints, Rows, Thresholds
from .table import Table, as_table

BUILT_IN = (Midpoints, GridStep, LearningRateStep)  # a caller's own rule may change its answer
Ladder = Optional[Floats]  # a column's thresholds, lowest first; None if every gap has one


class Unordered(Exception):
    """A caller's own rule lists its thresholds out of order, so only the literal search will do."""


def useful_thresholds(rule: Thresholds, X: Rows, feature: int) -> Floats:
    """The rule's candidates for that feature, less some that can never win."""
    table = as_table(X)
    column = table.columns[feature]
    if type(rule) in BUILT_IN:
        return table.kept(f"thresholds {feature}", rule, lambda: _useful(rule, column))
    return _useful(rule, column)


def _useful(rule: Thresholds, column: Floats) -> Floats:
    if type(rule) is GridStep:
        return rule.candidates([min(column), max(column)])
    if type(rule) is not LearningRateStep:
        return list(rule.candidates(list(column)))
    low, high = min(column), max(column)
    n_steps = rule.n_steps(low, high)
    if n_steps <= len(column):
        walk = {rule.position(low, i) for i in range(n_steps)}  # no other value can matter
        return rule.candidates([low, high, *walk.intersection(column)])
    values = set(column)
    steps = {_first_step_above(rule, low, n_steps, value) for value in values}
    return sorted({rule.position(low, i) for i in steps if i < n_steps} - values)


def _first_step_above(rule: LearningRateStep, low: float, n_steps: int, value: float) -> int:
    """Rounding keeps the walk in order, so bisection is safe where division guesses wrong."""
    guess = int((value - low) / rule.learning_rate)
    if rule.position(low, guess) <= value < rule.position(low, guess + 1):
        return guess + 1
    below, above = 0, n_steps
    while above - below > 1:
        middle = (below + above) // 2
        if rule.position(low, middle) > value:
            above = middle
        else:
            below = middle
    return above


def ladder_of(rule: Thresholds, column: Floats) -> Ladder:
    if type(rule) is Midpoints:
        return None
    return _thinned(_useful(rule, column), column)


def ladders_of(rule: Thresholds, table: Table) -> Sequence[Ladder]:
    def make() -> Sequence[Ladder]:
        if type(rule) is Midpoints:
            return [None] * len(table.columns)
        return [
            _thinned(useful_thresholds(rule, table, feature), column)
            for feature, column in enumerate(table.columns)
        ]

    if type(rule) in BUILT_IN:
        return table.kept("ladders", rule, make)
    return make()


def _thinned(thresholds: Floats, column: Floats) -> list[float]:
    if not all(map(le, [-inf, *thresholds], thresholds)):
        raise Unordered
    if len(thresholds) <= len(column):
        return list(thresholds)
    firsts = {0, *(bisect_left(thresholds, value) for value in column)} - {len(thresholds)}
    return [thresholds[i] for i in sorted(firsts)]
