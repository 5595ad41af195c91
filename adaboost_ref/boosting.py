"""AdaBoost: its formulas, and the loop that applies them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from math import exp, log
from typing import Any, Generic, TypeVar

from .ensemble import Ensemble
from .inputs import Dataset, check_boosting, nothing_to_boost
from .search import TOLERANCE, weighted_error
from .speed.stumps import FastSearch
from .stump import Stump
from .thresholds import Midpoints, Thresholds

Weak = TypeVar("Weak")  # the weak classifier, here a Stump
Floats = Sequence[float]


def stump_weight(error: float, shrinkage: float = 1.0, n_classes: int = 2) -> float:
    """Alpha, the stump's say in the vote. With two classes the last term is 0. Spec: Alpha.

    >>> round(stump_weight(0.3), 4)
    0.4236
    """
    return shrinkage * 0.5 * (log((1 - error) / max(error, 1e-16)) + log(n_classes - 1))


def normalizer(error: float, alpha: float) -> float:
    """Z, what the updated weights would add up to if left undivided. Spec: Update."""
    return error * exp(alpha) + (1 - error) * exp(-alpha)


def reweight(weights: Floats, mistakes: Sequence[bool], alpha: float, z: float) -> Floats:
    """weight * exp(-alpha * label * vote) / Z; label * vote is -1 on a mistake. Spec: Update."""
    grow, shrink = exp(alpha) / z, exp(-alpha) / z
    return tuple([w * (grow if wrong else shrink) for w, wrong in zip(weights, mistakes)])


def add_vote(margins: Floats, mistakes: Sequence[bool], alpha: float) -> Floats:
    """A row's margin is label * score: above zero when the ensemble has it right."""
    return tuple([m + (-alpha if wrong else alpha) for m, wrong in zip(margins, mistakes)])


def adaboost(
    data: Dataset,
    search: Callable[[Floats], tuple[Weak, Sequence[bool]]],
    rounds: int,
    shrinkage: float,
    stop_early: bool,
    tally: Callable[[Floats, Sequence[bool], float], Floats] = add_vote,
) -> Iterator[Round[Weak]]:
    """The whole algorithm. Spec: The loop, and Stopping."""
    weights = data.weights  # 1/n for each row, unless the caller gave weights
    margins: Floats = [0.0] * len(weights)
    chance = 1 - 1 / len(data.classes)
    for number in range(1, rounds + 1):
        stump, mistakes = search(weights)  # best_stump, in search.py
        error = weighted_error(weights, mistakes)
        if error >= chance - TOLERANCE:
            if number == 1:
                raise nothing_to_boost(error)
            return  # "no_better_than_chance"
        alpha = stump_weight(error, shrinkage, len(data.classes))
        z = normalizer(error, alpha)
        weights = reweight(weights, mistakes, alpha, z)
        margins = tally(margins, mistakes, alpha)

        if error == 0:
            stop = "perfect_stump"
        elif stop_early and all(margin > TOLERANCE for margin in margins):
            stop = "zero_training_error"
        else:
            stop = "rounds" if number == rounds else ""
        yield Round(stump, error, alpha, z, weights, margins, stop, data)
        if stop:
            return


@dataclass(frozen=True)
class Round(Generic[Weak]):
    """What one round chose, and the weights and margins that it left."""

    stump: Weak
    error: float
    alpha: float
    normalizer: float
    weights: Floats
    margins: Floats
    stop_reason: str  # empty if the loop goes on to look for another stump
    data: Dataset = field(repr=False, compare=False)

    @property
    def training_error(self) -> float:
        """The starting weight on rows whose score is zero or wrong. Spec: Training error."""
        return weighted_error(self.data.weights, [m <= TOLERANCE for m in self.margins])


def boost(
    X: Any,
    y: Any,
    rounds: int = 50,
    thresholds: Thresholds = Midpoints(),
    weights: Any = None,
    shrinkage: float = 1.0,
    stop_early: bool = True,
) -> Iterator[Round[Stump]]:
    """Check the input now, then yield one Round at a time."""
    data = check_boosting(X, y, weights, rounds, shrinkage, two_classes=True)
    search = FastSearch(data, thresholds)  # gives best_stump's answer, sooner
    return adaboost(data, search, rounds, float(shrinkage), stop_early)


def train(
    X: Any,
    y: Any,
    rounds: int = 50,
    thresholds: Thresholds = Midpoints(),
    weights: Any = None,
    shrinkage: float = 1.0,
    stop_early: bool = True,
) -> Ensemble:
    """Boost stumps on the rows of numbers X and their two kinds of label y.

    >>> train([[0], [1], [2]], ["no", "yes", "no"]).predict([[0], [1], [2]])
    ['no', 'yes', 'no']
    """
    return Ensemble(*collect(boost(X, y, rounds, thresholds, weights, shrinkage, stop_early)))


def collect(run: Iterable[Round[Weak]]) -> tuple[list[Weak], Floats, Sequence[Any], str, int]:
    """Keep what a model needs of a run, and let each round's weights go."""
    stumps, alphas = [], []
    for step in run:
        stumps.append(step.stump)
        alphas.append(step.alpha)
    stop_reason = step.stop_reason or "no_better_than_chance"
    return stumps, alphas, step.data.classes, stop_reason, len(step.data.columns)
