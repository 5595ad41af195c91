"""What every round of one reply is judged in, and which thresholds it may use."""

from __future__ import annotations

import json
import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from ..boosting import Floats
from ..inputs import Column, Dataset
from ..jsonform import rule_json
from ..speed.walk import useful_thresholds
from ..thresholds import GridStep, LearningRateStep, Midpoints, Thresholds, midpoint
from .fault import Fault
from .theory import Theory

T = TypeVar("T")
LITERAL_LIMIT = 1_000  # a theory that needs the literal search is tried on no more cells or steps


def describe(feature: int, threshold: float) -> str:
    return f"feature {feature}, threshold {'null' if threshold == -math.inf else repr(threshold)}"


def lowered(threshold: float, high: bool) -> float:
    """If a value on the threshold goes high: `x >= t` is `x > t` for the float just below t."""
    return math.nextafter(threshold, -math.inf) if high else threshold


@dataclass(frozen=True)
class TheoryGrid(GridStep):
    theory: Theory = field(default_factory=Theory)

    def candidates(self, column: Column) -> list[float]:
        grid = self.theory.grid(super().candidates(column))
        return [lowered(threshold, self.theory.on_threshold == "high") for threshold in grid]


@dataclass(frozen=True)
class Setting:
    data: Dataset  # for regression, with no labels or classes
    rule: Thresholds
    theory: Theory
    tolerance: float
    rounding: float  # how far a threshold may be off, relative to its size
    strict: bool
    cache: dict[Any, Any]  # shared by all the theories that are tried on this reply

    def once(self, name: object, make: Callable[[], T]) -> T:
        """What depends only on the table and the thresholds, which few theories change."""
        theory = self.theory
        key = name, theory.precision, theory.grid, theory.on_threshold
        if key not in self.cache:
            self.cache[key] = make()
        return self.cache[key]  # type: ignore[no-any-return]

    def sorted_column(self, feature: int) -> Floats:
        return self.once(feature, lambda: sorted(self.data.columns[feature]))

    def search_rule(self) -> Thresholds:
        grid = isinstance(self.rule, GridStep)
        return TheoryGrid(self.rule.steps, self.theory) if grid else self.rule  # type: ignore[union-attr]

    def candidates(self, column: Column) -> Floats:
        rule = self.rule
        if isinstance(rule, GridStep):
            return self.theory.grid(rule.candidates(column))
        short = (
            isinstance(rule, Midpoints) or rule.n_steps(min(column), max(column)) <= LITERAL_LIMIT
        )
        if self.theory.walk and short:
            return self.theory.walk(rule, column)
        if isinstance(rule, Midpoints):
            return rule.candidates(column)
        return useful_thresholds(rule, column, 0) or []

    def check_threshold(self, feature: int, threshold: float, values: Floats) -> None:
        """It must be a candidate but for rounding, and part the sorted values as that one does."""
        high, midpoints = self.theory.on_threshold == "high", isinstance(self.rule, Midpoints)
        n_low = bisect_right(values, lowered(threshold, high))
        near, gap = self._nearest(threshold, values, n_low)
        if near is not None:
            allowed = 0.0 if self.strict else self.tolerance * gap + self.rounding * abs(near)
            close = near == threshold or abs(near - threshold) <= allowed < math.inf
            if close and n_low == bisect_right(values, lowered(near, high and not midpoints)):
                return
        sign, first = "", bisect_left(values, threshold)
        if midpoints and (copies := bisect_right(values, threshold) - first):
            rounded_up = first and math.nextafter(values[first - 1], math.inf) == threshold
            sign = "midpoint" if rounded_up else "equal-values" if copies > 1 else "at-values"
        elif midpoints and n_low in (0, len(values)):
            sign, near = "finite-constant", None
        expected = f"one that {json.dumps(rule_json(self.rule))} gives" + (
            "" if near is None else f", such as {near!r}"
        )
        raise Fault("threshold", expected, describe(feature, threshold), sign)

    def _nearest(self, threshold: float, values: Floats, n_low: int) -> tuple[float | None, float]:
        """The nearest candidate, and the distance that a deviation from it is measured against."""
        rule, low, high = self.rule, values[0], values[-1]
        if isinstance(rule, Midpoints):
            if threshold == -math.inf or low == high:
                return -math.inf, 0.0
            cut = min(max(n_low, bisect_right(values, low)), bisect_left(values, high))
            return midpoint(values[cut - 1], values[cut]), values[cut] / 2 - values[cut - 1] / 2
        found, gap = self.candidates(values), high - low
        if isinstance(rule, LearningRateStep) and not self.theory.walk:  # it need not be the first
            i = round((min(max(threshold, low), high) - low) / rule.learning_rate)
            steps = [k for k in (i - 1, i, i + 1) if 1 <= k < rule.n_steps(low, high)]
            found = [t for k in steps if (t := rule.position(low, k)) not in values]
            gap = rule.learning_rate
        return min(found, key=lambda t: abs(t - threshold), default=None), gap
