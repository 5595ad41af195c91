"""Choose among the cuts that came near the best, just as the definition would.

If every gain is known to within some doubt, a cut that falls short of the best by under the
tolerance less twice the doubt is surely tied, and one that falls short by over the tolerance plus
twice the doubt surely is not. When that leaves the first place open, the sums are made exact.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import inf
from operator import attrgetter
from typing import NamedTuple

from ...algorithms import tree
from ...algorithms.adaboost import TOLERANCE, Floats
from ...algorithms.impurity import squared_error, total
from ...algorithms.tree import Group
from ..exact import as_integers
from ..table import pick
from ..thresholds import Ladder

OWN_ROUNDING = 2.0**-48  # the share of a squared error that the definition's arithmetic may miss


class Candidate(NamedTuple):
    feature: int
    below: float  # the node's values on either side of the cut
    above: float
    gain: float


class Shortlist:
    """The cuts that came near the best so far: within the tolerance, plus twice the doubt."""

    def __init__(
        self, columns: Sequence[Floats], ladders: Sequence[Ladder], tolerance: float, doubt: float
    ) -> None:
        self.columns, self.ladders, self.margin = columns, ladders, tolerance + 2 * doubt
        self.floor = -inf  # a cut that gains less is out
        self.gains: dict[tuple[int, float, float], float] = {}

    def note(self, feature: int, below: float, above: float, gain: float) -> float:
        """Take the cut between two values, if a threshold parts them. Gives the new floor."""
        ladder = self.ladders[feature]
        if ladder is None or bisect_left(ladder, below) < bisect_left(ladder, above):
            if gain - self.margin > self.floor:
                self.floor = gain - self.margin
            self.gains[feature, below, above] = gain
        return self.floor

    def survivors(self) -> list[Candidate]:
        """In the literal order."""
        places = [place for place, gain in self.gains.items() if gain >= self.floor]
        return [Candidate(*place, self.gains[place]) for place in sorted(places)]


def contenders(cuts: Sequence[Candidate], tolerance: float, doubt: float) -> list[Candidate]:
    """Of cuts in the literal order, those that may tie with the best, or else the sure winner."""
    best = max(cut.gain for cut in cuts)
    near = [cut for cut in cuts if cut.gain >= best - tolerance - 2 * doubt]
    if near[0].gain >= best - tolerance + 2 * doubt:
        return near[:1]
    return near


def settle(group: Group, columns: Sequence[Floats], cuts: list[Candidate]) -> Candidate:
    tolerance = tree.tolerance(group)
    if len(group.tally) > 2 and group.problem.impurity is squared_error:  # tallies would be long
        # The definition measures from a mean that is rounded, which adds this much to a cost.
        off_centre = total(group.tally) * (2.0**-51 * max(map(abs, group.tally))) ** 2
        doubt = OWN_ROUNDING * tolerance / TOLERANCE + off_centre
        cuts = contenders(list(_by_moments(group, columns, cuts)), tolerance, doubt)
        if len(cuts) == 1:
            return cuts[0]
    costs = list(_by_tallies(group, columns, cuts))
    limit = min(costs) + tolerance
    return next(cut for cut, cost in zip(cuts, costs) if cost <= limit)


def _crossings(
    group: Group, columns: Sequence[Floats], cuts: Sequence[Candidate]
) -> Iterator[tuple[Candidate, bool, list[int]]]:
    """Each cut, whether it is its feature's first, and the places in the group that it adds."""
    for feature, its_cuts in groupby(cuts, attrgetter("feature")):
        values = pick(columns[feature], group.rows)
        waiting = sorted(range(len(values)), key=values.__getitem__, reverse=True)
        for number, cut in enumerate(its_cuts):
            crossed = []
            while values[waiting[-1]] <= cut.below:
                crossed.append(waiting.pop())
            yield cut, number == 0, crossed


def _by_moments(
    group: Group, columns: Sequence[Floats], cuts: Sequence[Candidate]
) -> Iterator[Candidate]:
    """The cuts, with the fall in squared error rounded only once."""
    weights, weight_scale = as_integers(pick(group.problem.weights, group.rows))
    targets, target_scale = as_integers(pick(group.problem.targets, group.rows))
    amounts = [weight * target for weight, target in zip(weights, targets)]
    W, T, scale = sum(weights), sum(amounts), weight_scale * target_scale**2
    for cut, is_first, crossed in _crossings(group, columns, cuts):
        if is_first:
            low = amount = 0
        low += sum([weights[i] for i in crossed])
        amount += sum([amounts[i] for i in crossed])
        yield cut._replace(gain=(amount * W - low * T) ** 2 / (low * (W - low) * W * scale))


def _by_tallies(
    group: Group, columns: Sequence[Floats], cuts: Sequence[Candidate]
) -> Iterator[float]:
    """The definition's costs, to the last bit."""
    targets = pick(group.problem.targets, group.rows)
    weights, scale = as_integers(pick(group.problem.weights, group.rows))
    whole: dict[float, int] = defaultdict(int)
    for target, weight in zip(targets, weights):
        whole[target] += weight
    for _, is_first, crossed in _crossings(group, columns, cuts):
        if is_first:
            low, high = dict.fromkeys(whole, 0), dict(whole)
        for i in crossed:
            low[targets[i]] += weights[i]
            high[targets[i]] -= weights[i]
        low_tally = {target: weight / scale for target, weight in low.items() if weight}
        high_tally = {target: weight / scale for target, weight in high.items() if weight}
        yield group.problem.impurity(low_tally) + group.problem.impurity(high_tally)
