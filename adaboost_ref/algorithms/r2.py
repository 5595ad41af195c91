"""AdaBoost.R2: AdaBoost for a number. Spec: R2.

Read it beside `boost` in adaboost.py. A row is no longer right or wrong: it has a loss, from 0 for
a perfect answer to 1 for the round's worst. And the vote is a median, for answers are numbers.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from math import exp, fsum

from .adaboost import TOLERANCE, Floats, Rows, stump_weight
from .impurity import squared_error
from .tree import Learner, Tree, mean

LOSSES: dict[str, Callable[[float], float]] = {  # of a row's miss over the greatest miss
    "linear": lambda share: share,
    "square": lambda share: share * share,
    "exponential": lambda share: 1 - exp(-share),
}


@dataclass(frozen=True)
class Round:
    tree: Tree
    error: float  # the weighted mean of the losses
    alpha: float
    weights: Floats = field(repr=False)
    stop_reason: str  # empty if the loop goes on to grow another tree


def boost(
    X: Rows,
    y: Floats,
    starting_weights: Floats,
    rounds: int = 50,
    shrinkage: float = 1.0,
    learner: Learner = Learner(depth=3),
    loss: str = "linear",
) -> Iterator[Round]:
    weights = starting_weights
    for number in range(1, rounds + 1):
        tree, outputs = learner.fit(X, y, weights, squared_error, mean)
        misses = [abs(t - output) if w > 0 else 0.0 for t, output, w in zip(y, outputs, weights)]
        greatest = max(misses) or 1.0  # a perfect tree has no miss to divide by
        losses = [LOSSES[loss](miss / greatest) for miss in misses]
        error = fsum([w * each for w, each in zip(weights, losses)])
        if error >= 0.5 - TOLERANCE:
            if number == 1:  # a poor tree is a better model than none
                yield Round(tree, error, 1.0, weights, "no_better_than_chance")
            return

        alpha = 2 * stump_weight(error, shrinkage)  # ln((1 - error) / error), shrunk
        scaled = [w * exp(-alpha * (1 - each)) for w, each in zip(weights, losses)]
        z = fsum(scaled)
        weights = tuple([w / z for w in scaled])

        if error == 0:
            yield Round(tree, error, alpha, weights, "perfect_stump")
            return
        yield Round(tree, error, alpha, weights, "rounds" if number == rounds else "")


def median(outputs: Floats, alphas: Floats) -> float:
    """The prediction: the least output that has half of all the say on it or below."""
    enough = half_of(fsum(alphas))
    so_far = 0.0
    for output, alpha in sorted(zip(outputs, alphas)):
        so_far += alpha
        if so_far >= enough:
            return output
    return max(outputs)


def half_of(say: float) -> float:
    return say * (0.5 - TOLERANCE)  # so that rounding noise does not decide an even split
