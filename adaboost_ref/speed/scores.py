"""Scores for many rows at once: the stumps on one feature add up to one step function."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

from ..inputs import Column
from ..stump import Stump
from .exact import as_integers

LARGE_BATCH = 16  # with fewer rows, building the step functions costs more than it saves


def batch_scores(
    stumps: Sequence[Stump], alphas: Sequence[float], columns: Sequence[Column]
) -> list[float]:
    """Exactly fsum(alpha * vote) for each row."""
    whole_alphas, scale = as_integers(alphas)
    jumps: dict[int, dict[float, int]] = defaultdict(lambda: defaultdict(int))
    below_all = 0
    for stump, alpha in zip(stumps, whole_alphas):
        below_all -= alpha * int(stump.polarity)
        jumps[stump.feature][stump.threshold] += 2 * alpha * int(stump.polarity)
    totals = [below_all] * len(columns[0])
    for feature, jump_at in jumps.items():
        thresholds = sorted(jump_at)
        levels = list(accumulate(map(jump_at.__getitem__, thresholds), initial=0))
        totals = [t + levels[bisect_left(thresholds, x)] for t, x in zip(totals, columns[feature])]
    return [total / scale for total in totals]
