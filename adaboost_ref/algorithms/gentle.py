"""Gentle AdaBoost: each vote is a number that says how sure it is. Spec: Gentle AdaBoost.

Read it beside `boost` in adaboost.py. Labels are -1 and +1 again. But there is no alpha: a leaf
holds the mean of its rows' labels, so a mixed leaf says little, and a pure one says -1 or +1.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import exp, fsum

from .adaboost import Floats, Rows
from .impurity import squared_error
from .tree import Group, LeafRule, Learner, Tree, mean


@dataclass(frozen=True)
class Round:
    tree: Tree
    normalizer: float
    weights: Floats = field(repr=False)


def boost(
    X: Rows,
    y: Floats,
    starting_weights: Floats,
    rounds: int = 50,
    shrinkage: float = 1.0,
    learner: Learner = Learner(),
    leaf_rule: LeafRule = mean,
) -> Iterator[Round]:
    """A row's score is the sum of the trees' votes, and its sign is the prediction."""

    def shrunk(leaf: Group) -> float:
        return shrinkage * leaf_rule(leaf)

    weights = starting_weights
    for _ in range(rounds):
        tree, votes = learner.fit(X, y, weights, squared_error, shrunk)
        scaled = [w * exp(-label * vote) for w, label, vote in zip(weights, y, votes)]
        z = fsum(scaled)
        weights = tuple([w / z for w in scaled])
        yield Round(tree, z, weights)
