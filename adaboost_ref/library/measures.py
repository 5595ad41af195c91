"""Figures that say more about a model than its error does. Labels are indices into its classes."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import ChainMap, defaultdict
from collections.abc import Sequence
from math import fsum, hypot, sqrt
from operator import ne, sub
from random import Random
from typing import Any

from ..algorithms.adaboost import Floats
from ..algorithms.tree import Split
from .frames import Columns
from .models import MOST_SCORES, Model, shares

MOST_WALKS = 50_000  # of a row through a tree; so ranking costs little beside training


def staged_errors(model: Model, X: Columns, y: Sequence[Any]) -> list[float]:
    """After each round, the share of predictions that are not y, or the root mean squared error."""
    if model.classes:
        return [sum(map(ne, predictions, y)) / len(y) for predictions in model.stages(X)]
    return [hypot(*map(sub, predictions, y)) / sqrt(len(y)) for predictions in model.stages(X)]


def leanings(model: Model, X: Columns) -> list[float]:
    """Of two classes, how far the second's vote is ahead of the first's."""
    scores: list[Any] = model.scores(X)
    return [second - first for first, second in scores] if model.kind == "bagging" else scores


def margins(model: Model, X: Columns, labels: Sequence[int]) -> list[float]:
    """How far each row's class is ahead of its best rival, as a share of the whole vote."""
    whole = fsum(map(abs, model.alphas)) or 1.0
    if len(model.classes) == 2:
        return [(lead if k else -lead) / whole for lead, k in zip(leanings(model, X), labels)]
    batches = X.batches(MOST_SCORES // len(model.classes))
    table: Any = (votes for batch in batches for votes in model.scores(batch))
    return [(votes[k] - max(votes[:k] + votes[k + 1 :])) / whole for votes, k in zip(table, labels)]


def confusion(labels: Sequence[int], predictions: Sequence[int], size: int) -> list[list[int]]:
    """A row for each true class, and in it a count for each predicted one."""
    counts = [[0] * size for _ in range(size)]
    for label, prediction in zip(labels, predictions):
        counts[label][prediction] += 1
    return counts


def auc(labels: Sequence[int], scores: Floats) -> float | None:
    """The share of pairs in which the second class's row scores higher; a tie counts half."""
    firsts = sorted(score for score, label in zip(scores, labels) if label == 0)
    seconds = [score for score, label in zip(scores, labels) if label == 1]
    if not firsts or not seconds:
        return None
    halves = sum(bisect_left(firsts, score) + bisect_right(firsts, score) for score in seconds)
    return halves / (2 * len(firsts) * len(seconds))


def balanced(labels: Sequence[int], weights: Floats) -> list[float]:
    """The weights, scaled so that every class has the same total."""
    totals: dict[int, float] = defaultdict(float)
    for label, weight in zip(labels, weights):
        totals[label] += weight
    return [weight / totals[label] if weight else 0.0 for label, weight in zip(labels, weights)]


def deal(labels: Sequence[float], n_folds: int, seed: int) -> list[list[int]]:
    """The rows of each fold. They are dealt in order of label, so each fold gets its share."""
    random = Random(seed)
    order = sorted(range(len(labels)), key=lambda i: (labels[i], random.random()))
    return [sorted(order[k::n_folds]) for k in range(n_folds)]


def influence(model: Model, X: Columns, column_of: Sequence[int]) -> dict[int, float]:
    """Each column's share of how far the scores move when a row takes another's value in it."""
    features_of: dict[int, set[int]] = defaultdict(set)
    trees_of: dict[int, set[int]] = defaultdict(set)
    for t, tree in enumerate(model.trees):
        for node in tree.nodes:
            if isinstance(node, Split):
                features_of[column_of[node.feature]].add(node.feature)
                trees_of[column_of[node.feature]].add(t)
    walks_a_row = max(1, sum(map(len, trees_of.values())))
    sample = Random(0).sample(range(len(X)), min(len(X), max(50, MOST_WALKS // walks_a_row)))
    used = set().union(*features_of.values())
    rows = [{j: X.columns[j][i] for j in used} for i in sample]
    moves = []
    for column, features in features_of.items():
        pairs = zip(rows, rows[1:] + rows[:1])
        moves.append(fsum(_move(model, trees_of[column], features, *pair) for pair in pairs))
    return dict(zip(features_of, shares(moves)))


def _move(model: Model, trees: set[int], features: set[int], row: Any, other: Any) -> float:
    if all(row[j] == other[j] for j in features):
        return 0.0
    changed: Any = ChainMap({j: other[j] for j in features}, row)
    changes: dict[int, float] = defaultdict(float)
    for t in trees:
        tree, alpha = model.trees[t], model.alphas[t]
        before, after = tree.vote(row), tree.vote(changed)
        if model.leaves_are_classes:
            changes[int(before)] -= alpha
            changes[int(after)] += alpha
        else:
            changes[t % model.trees_a_round] += alpha * (after - before)
    return fsum(map(abs, changes.values()))
