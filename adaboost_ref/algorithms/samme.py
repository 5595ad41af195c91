"""SAMME: AdaBoost over trees, for any number of classes. Spec: Many classes.

Read it beside `boost` in adaboost.py. A label is now the index of a class, from 0. Only three
things change: what counts as chance, a second term in alpha, and a score for each class.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from math import fsum, log

from . import adaboost
from .adaboost import TOLERANCE, Floats, Rows, normalizer, reweight, weighted_error, why_stop
from .tree import Impurity, Learner, Tally, Tree, gini, majority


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
    own = [0.0] * len(y)  # each row's score for its own class,
    others: list[Tally] = [{} for _ in y]  # its scores for the other classes,
    rivals = [0.0] * len(y)  # and the greatest of those
    for number in range(1, rounds + 1):
        tree, votes = learner.fit(X, y, weights, impurity, majority)
        mistakes = [vote != label for vote, label in zip(votes, y)]
        error = weighted_error(weights, mistakes)
        if error >= 1 - 1 / n_classes - TOLERANCE:
            return  # no better than a guess among the classes

        alpha = tree_weight(error, shrinkage, n_classes)
        z = normalizer(error, alpha)
        weights = reweight(weights, mistakes, alpha, z)

        # A margin is now how far a row's own class leads the best of the others.
        own = [score if wrong else score + alpha for score, wrong in zip(own, mistakes)]
        for i in compress(range(len(y)), mistakes):
            score = others[i].get(votes[i], 0.0) + alpha
            others[i][votes[i]] = score
            if score > rivals[i]:
                rivals[i] = score
        margins = [score - rival for score, rival in zip(own, rivals)]

        stop_reason = why_stop(error, margins, stop_early, last_round=number == rounds)
        yield Round(tree, error, alpha, z, weights, margins, starting_weights, stop_reason)
        if stop_reason:
            return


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
