"""The literal search: try every stump and keep the best. This defines the answer."""

from collections.abc import Sequence
from itertools import compress
from math import fsum

from .inputs import check_some_threshold
from .stump import Row, Stump
from .thresholds import Midpoints, Thresholds

TOLERANCE = 1e-12  # a smaller difference is taken for rounding noise


def weighted_error(weights: Sequence[float], mistakes: Sequence[bool]) -> float:
    """The total weight of the rows that a stump gets wrong. Spec: Weighted error.

    >>> weighted_error([0.5, 0.25, 0.25], [False, True, False])
    0.25
    """
    return fsum(compress(weights, mistakes))


def best_stump(
    X: Sequence[Row],
    y: Sequence[int],
    weights: Sequence[float],
    thresholds: Thresholds = Midpoints(),
) -> Stump:
    """The stump with the least weighted error, for labels -1 and +1. Spec: Search.

    >>> best_stump([[0], [1], [2]], [1, 1, -1], [0.25, 0.25, 0.5])
    Stump(feature=0, threshold=1.5, polarity=-1)
    """
    stumps = [
        Stump(feature, threshold, polarity)
        for feature, column in enumerate(zip(*X))
        for threshold in thresholds.candidates(column)
        for polarity in (+1, -1)
    ]
    check_some_threshold(bool(stumps), thresholds)
    errors = [weighted_error(weights, stump.mistakes(X, y)) for stump in stumps]
    return stumps[first_least(errors)]


def first_least(errors: Sequence[float]) -> int:
    """The index of the first error that ties with the least. Spec: Ties.

    >>> first_least([0.4, 0.1 + 0.2, 0.3])
    1
    """
    limit = min(errors) * (1 + TOLERANCE)
    return next(index for index, error in enumerate(errors) if error <= limit)
