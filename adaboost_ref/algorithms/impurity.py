"""Impurity: how mixed some rows' targets are. Spec: Splits.

It is measured on a tally, which says how much weight each target has, as in {0: 0.25, 1: 0.5}.
"""

from __future__ import annotations

from collections.abc import Callable
from math import fsum, log

from .adaboost import TOLERANCE

Tally = dict[float, float]
Impurity = Callable[[Tally], float]


def total(tally: Tally) -> float:
    return fsum(tally.values())


def heaviest(tally: Tally) -> float:
    """The class with the most weight. At a tie, the lowest."""
    enough = max(tally.values()) - TOLERANCE * total(tally)
    return min(label for label, weight in tally.items() if weight >= enough)


# Each impurity is 0 when all the rows have one target. Each is the textbook's formula times the
# rows' weight, so that the two sides of a split can simply be added.


def gini(tally: Tally) -> float:
    whole = total(tally)
    return fsum([weight * (1 - weight / whole) for weight in tally.values()])


def entropy(tally: Tally) -> float:
    whole = total(tally)
    return -fsum([weight * log(weight / whole) for weight in tally.values()])


def misclassified(tally: Tally) -> float:
    return total(tally) - max(tally.values())


def squared_error(tally: Tally) -> float:
    whole = total(tally)
    m = fsum([target * (weight / whole) for target, weight in tally.items()])  # the mean
    return fsum([weight * (target - m) * (target - m) for target, weight in tally.items()])
