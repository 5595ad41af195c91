"""LogitBoost: logistic regression, a tree at a time. Spec: LogitBoost.

No weights are carried from round to round. Each round turns the scores so far into probabilities,
and from those works out a weight for each row, and a target: which way its score should move, and
how far. A label is the index of a class, from 0.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import exp, fsum, tanh

from .adaboost import Floats, Rows
from .impurity import squared_error
from .tree import Learner, Tree

CAP = 4.0  # on a target, either way; without it a surely wrong row would ask for an endless step
FLOOR = 2.0**-51  # on a weight; without it a surely right row would have none


@dataclass(frozen=True)
class Round:
    trees: Sequence[Tree]  # one for each class; with two classes, for the second alone

    def __repr__(self) -> str:
        return f"Round({len(self.trees)} trees)"


def boost(
    X: Rows,
    y: Sequence[int],
    weights: Floats,
    rounds: int = 50,
    shrinkage: float = 1.0,
    learner: Learner = Learner(),
) -> Iterator[Round]:
    """For two classes: one score, for the label 1, and one tree a round."""
    in_class = [label == 1 for label in y]
    scores = [0.0] * len(y)
    for _ in range(rounds):
        chances = [(1 + tanh(score)) / 2 for score in scores]  # which is 1 / (1 + exp(-2 * score))
        tree, votes = fit_step(X, in_class, chances, weights, shrinkage / 2, learner)
        scores = [score + vote for score, vote in zip(scores, votes)]
        yield Round((tree,))


def boost_many(
    X: Rows,
    y: Sequence[int],
    weights: Floats,
    rounds: int = 50,
    shrinkage: float = 1.0,
    learner: Learner = Learner(),
) -> Iterator[Round]:
    """For more classes: each has a score, and a tree in every round."""
    n_classes = max(y) + 1
    size = shrinkage * (n_classes - 1) / n_classes
    scores = [[0.0] * len(y) for _ in range(n_classes)]  # by class, then by row
    for _ in range(rounds):
        probabilities = [softmax(row) for row in zip(*scores)]
        trees = []
        for k, chances in enumerate(zip(*probabilities)):
            tree, votes = fit_step(X, [label == k for label in y], chances, weights, size, learner)
            scores[k] = [score + vote for score, vote in zip(scores[k], votes)]
            trees.append(tree)
        yield Round(tuple(trees))


def fit_step(
    X: Rows, in_class: Sequence[bool], chances: Floats, own: Floats, size: float, learner: Learner
) -> tuple[Tree, list[float]]:
    """A tree that moves the rows' `chances` of a class towards the truth. `own` are row weights.

    A target is Newton's step, (y - p) / (p * (1 - p)) with y 1 or 0, but no longer than the cap.
    Weight times target is always y - p, so the cap slows the run and does not change where it ends.
    """
    targets, weights = [], []
    for y, p, own_weight in zip(in_class, chances, own):
        if y:
            target = 1 / p if p > 1 / CAP else CAP
        else:
            target = -1 / (1 - p) if 1 - p > 1 / CAP else -CAP
        targets.append(target)
        weights.append(own_weight * max((y - p) / target, FLOOR))
    return learner.fit(X, targets, weights, squared_error, lambda leaf: size * leaf.mean)


def softmax(scores: Floats) -> list[float]:
    """Probabilities in proportion to exp(score)."""
    greatest = max(scores)  # taken off, so that exp cannot overflow
    odds = [exp(score - greatest) for score in scores]
    whole = fsum(odds)
    return [each / whole for each in odds]
