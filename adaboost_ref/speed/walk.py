"""The thresholds of a rule that can make a difference, without walking a huge range."""

from __future__ import annotations

from bisect import bisect_left

from ..inputs import Column, InputError, brief
from ..thresholds import GridStep, LearningRateStep, Midpoints, Thresholds


def check_rule(rule: object) -> None:
    if not isinstance(rule, (GridStep, LearningRateStep, Midpoints)):
        raise InputError(
            f"thresholds is {brief(rule)}; pass Midpoints(), GridStep() or LearningRateStep()"
        )


def useful_thresholds(rule: Thresholds, column: Column, feature: int) -> list[float] | None:
    """A sorted list that holds the rule's first threshold in each gap between values.

    A later threshold in the same gap makes the same mistakes, so it loses the tie.
    None stands for Midpoints, which has one in every gap.
    """
    if isinstance(rule, Midpoints):
        return None
    low, high = min(column), max(column)
    try:
        if isinstance(rule, GridStep):
            return _thinned(rule.candidates([low, high]), column)
        n_steps = rule.n_steps(low, high)
    except InputError as error:
        raise InputError(f"column {feature} of X: {error}") from None
    if n_steps <= len(column):
        walk = {rule.position(low, i) for i in range(n_steps)}  # no other value can matter
        return rule.candidates([low, high, *walk.intersection(column)])
    values = set(column)
    steps = {_first_step_above(rule, low, n_steps, value) for value in values}
    return sorted({rule.position(low, i) for i in steps if i < n_steps} - values)


def _thinned(grid: list[float], column: Column) -> list[float]:
    if len(grid) <= len(column):
        return grid
    firsts = {0, *(bisect_left(grid, value) for value in column)} - {len(grid)}
    return [grid[i] for i in sorted(firsts)]


def _first_step_above(rule: LearningRateStep, low: float, n_steps: int, value: float) -> int:
    """Rounding keeps the walk in order, so bisection is safe where division guesses wrong."""
    guess = int((value - low) / float(rule.learning_rate))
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
