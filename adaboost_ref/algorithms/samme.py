"""SAMME: AdaBoost over trees, for any number of classes. Spec: Many classes.

Read it beside `boost` in adaboost.py. A label is now the index of a class, from 0. Only three
things change: what counts as chance, a second term in alpha, and a score for each class.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import fsum, log

from . import adaboost
from .adaboost import TOLERANCE, Floats, Rows, normalizer, reweight, weighted_error, why_stop
from .impurity import Impurity, gini
from .tree import Learner, Tree, majority


@dataclass(frozen=True)
class Round(adaboost.Round):
    stump: Tree  # type: ignore[assignment]  # a tree takes the stump's place


def tree_weight(error: float, shrinkage: float, n_classes: int) -> float:
    """Alpha. The second term keeps it above 0 for any tree that beats a guess among the classes."""
    return adaboost.stump_weight(error, shrinkage) + shrinkage * 0.5 * log(n_classes - 1)


def boost(
    X: Rows,
    y: Sequence[int],
    starting_weights: Floats,
    rounds: int = 50,
    impurity: Impurity = gini,
    shrinkage: float = 1.0,
    stop_early: bool = True,
    learner: Learner = Learner(),
) -> Iterator[Round]:
    n_classes = max(y) + 1
    weights = starting_weights
    scores = [[0.0] * n_classes for _ in y]  # by row, then by class
    for number in range(1, rounds + 1):
        tree, votes = learner.fit(X, y, weights, impurity, majority)
        mistakes = [vote != label for vote, label in zip(votes, y)]
        error = weighted_error(weights, mistakes)
        if error >= 1 - 1 / n_classes - TOLERANCE:
            return  # no better than a guess among the classes

        alpha = tree_weight(error, shrinkage, n_classes)
        z = normalizer(error, alpha)
        weights = reweight(weights, mistakes, alpha, z)
        for its_scores, vote in zip(scores, votes):
            its_scores[int(vote)] += alpha
        margins = [lead(its_scores, label) for its_scores, label in zip(scores, y)]

        stop_reason = why_stop(error, margins, stop_early, last_round=number == rounds)
        yield Round(tree, error, alpha, z, weights, margins, starting_weights, stop_reason)
        if stop_reason:
            return


def lead(scores: Floats, label: int) -> float:
    """How far that class is ahead of the best of the others. For a row's own class, its margin."""
    others = list(scores)
    own = others.pop(label)
    return own - max(others)


def class_scores(
    trees: Sequence[Tree], alphas: Floats, n_classes: int, X: Rows
) -> list[list[float]]:
    """For each row, each class's score: the sum of the alphas of the trees that vote for it."""
    table = []
    for row in X:
        backing: list[list[float]] = [[] for _ in range(n_classes)]
        for tree, alpha in zip(trees, alphas):
            backing[int(tree.vote(row))].append(alpha)
        table.append([fsum(its_alphas) for its_alphas in backing])
    return table


def levelled(scores: Floats) -> list[float]:
    """Raise any score that is within TOLERANCE of the greatest to equal it."""
    greatest = max(scores)
    return [greatest if greatest - score <= TOLERANCE else score for score in scores]


def winner(scores: Floats) -> int:
    """The class with the greatest score. At a tie, the first."""
    return levelled(scores).index(max(scores))
