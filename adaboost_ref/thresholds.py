"""Three rules for where a stump may cut a column. Each lists its thresholds, lowest first."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Union

from .inputs import MAX_GRID_STEPS, check_count, check_no_overflow, check_positive


@dataclass(frozen=True)
class Midpoints:
    """The default: the constant stump, then every gap between values. Spec: Midpoints.

    >>> Midpoints().candidates([4.0, 1.0, 2.0, 2.0])
    [-inf, 1.5, 3.0]
    """

    def candidates(self, column: Sequence[float]) -> list[float]:
        values = sorted(set(column))
        return [-math.inf, *map(midpoint, values, values[1:])]


def midpoint(a: float, b: float) -> float:
    middle = a / 2 + b / 2  # (a + b) / 2 can overflow
    return middle if a <= middle < b else a  # rounding can land on b


@dataclass(frozen=True)
class GridStep:
    """Harrington's listing: equal steps, from one below the range to its top. Spec: Grid step.

    >>> GridStep(steps=2).candidates([1.0, 5.0])
    [-1.0, 1.0, 3.0, 5.0]
    """

    steps: int = 10

    def __post_init__(self) -> None:
        check_count("steps", self.steps, most=MAX_GRID_STEPS)

    def candidates(self, column: Sequence[float]) -> list[float]:
        low, high = min(column), max(column)
        step = (high - low) / self.steps
        grid = [low + j * step for j in range(-1, self.steps + 1)]
        check_no_overflow(self, low, high, grid[0], grid[-1])
        return grid


@dataclass(frozen=True)
class LearningRateStep:
    """The listing for Li Hang's chapter 8: a walk in fixed steps. Spec: Learning-rate step.

    >>> LearningRateStep(learning_rate=0.5).candidates([0.0, 1.0, 2.0])
    [0.5, 1.5]
    """

    learning_rate: float = 1.0

    def __post_init__(self) -> None:
        check_positive("learning_rate", self.learning_rate)

    def candidates(self, column: Sequence[float]) -> list[float]:
        low, values = min(column), set(column)
        walk = (self.position(low, i) for i in range(1, self.n_steps(low, max(column))))
        return [threshold for threshold in walk if threshold not in values]

    def position(self, low: float, i: int) -> float:
        return low + float(self.learning_rate) * i

    def n_steps(self, low: float, high: float) -> int:
        step = float(self.learning_rate)
        count = (high - low + step) // step
        check_no_overflow(self, low, high, count)
        return int(count)


Thresholds = Union[Midpoints, GridStep, LearningRateStep]
