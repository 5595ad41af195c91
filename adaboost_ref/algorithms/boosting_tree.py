"""The boosting tree, for regression: fit a tree to the residuals, subtract it. Spec: Regression.

A residual is what the trees so far leave unexplained of a row's target. The model starts at the
mean of y. That is folded into the first tree's leaves, so a prediction is just a sum of trees.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from math import fsum, hypot, sqrt

from .adaboost import Floats, Rows
from .impurity import squared_error
from .tree import Group, Learner, Tree


@dataclass(frozen=True)
class Round:
    tree: Tree
    residuals: Floats = field(repr=False)
    weights: Floats = field(repr=False)  # the same in every round

    @property
    def training_error(self) -> float:
        """The root of the weighted mean of the squared residuals."""
        # hypot is the root of the sum of the squares, and cannot overflow.
        return hypot(*[sqrt(w) * residual for w, residual in zip(self.weights, self.residuals)])


def boost(
    X: Rows,
    y: Floats,
    weights: Floats,
    rounds: int = 50,
    shrinkage: float = 1.0,
    learner: Learner = Learner(),
) -> Iterator[Round]:
    """The weights must sum to 1. A shrinkage below 1 makes every round take a smaller step."""
    residuals = y
    start = fsum([weight * target for weight, target in zip(weights, y)])  # the mean of y
    for _ in range(rounds):
        leaf_rule = partial(shrunk_mean, shrinkage=shrinkage, start=start)  # now it takes a leaf
        tree, outputs = learner.fit(X, residuals, weights, squared_error, leaf_rule)
        residuals = tuple([residual - output for residual, output in zip(residuals, outputs)])
        start = 0.0  # only the first tree carries the mean of y
        yield Round(tree, residuals, weights)


def shrunk_mean(leaf: Group, shrinkage: float, start: float) -> float:
    """Go from `start` towards the leaf's mean: all the way, if the shrinkage is 1."""
    return (1 - shrinkage) * start + shrinkage * leaf.mean


def predict(trees: Sequence[Tree], X: Rows) -> list[float]:
    """For each row, the sum of the trees' outputs."""
    return [fsum([tree.vote(row) for tree in trees]) for row in X]
