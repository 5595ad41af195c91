"""How well a model does on some rows. Labels are indices into its classes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import repeat
from math import fsum, hypot, sqrt
from operator import mul, ne, sub
from random import Random
from typing import Any, NamedTuple

from ..algorithms.adaboost import Floats, Rows, weighted_error
from ..algorithms.samme import lead
from ..algorithms.tree import Split
from ..library import quick
from ..library.classification import BaggedTrees
from ..library.frames import Columns
from ..library.inputs import check_weights
from ..library.models import MOST_SCORES, Classifier, Model, shares

MOST_WALKS = 50_000  # of a row through a tree; so ranking costs little beside training


class Figures(NamedTuple):
    n_rows: int
    error: float  # the share of wrong predictions, or the root mean squared error
    weighted_error: float | None
    confusion: Sequence[Sequence[int]] = ()  # for each true class, a count for each predicted one
    auc: float | None = None
    weighted_auc: float | None = None


def figures(model: Model, X: Columns, y: Sequence[Any], weights: Floats | None) -> Figures:
    weights = weights and check_weights(weights, len(y))
    if not isinstance(model, Classifier):
        numbers = model.predict(X)
        return Figures(len(y), _rmse(numbers, y), _rmse(numbers, y, weights) if weights else None)
    aucs: list[float | None] = []
    if len(model.classes) == 2:
        scores = leanings(model, X)
        said = model.winners(scores)
        aucs = [auc(y, scores), auc(y, scores, weights) if weights else None]
    else:
        said = model.winners(_class_scores(model, X))
    confusion = [[0] * len(model.classes) for _ in model.classes]
    for label, k in zip(y, said):
        confusion[label][k] += 1
    by_weight = _wrong(said, y, weights) if weights else None
    return Figures(len(y), _wrong(said, y), by_weight, confusion, *aucs)


def _class_scores(model: Model, X: Columns) -> Iterator[Any]:
    """Of many classes, each row's scores. Only a batch of them is held at once."""
    for batch in X.batches(MOST_SCORES // len(model.classes)):
        yield from model.scores(batch)


def error(model: Model, outputs: Sequence[Any], y: Sequence[Any], weights: Floats = ()) -> float:
    """From a classifier's scores, or predicted numbers. Any weights must sum to 1."""
    if isinstance(model, Classifier):
        return _wrong(model.winners(outputs), y, weights)
    return _rmse(outputs, y, weights)


def _wrong(said: Sequence[int], y: Sequence[int], weights: Floats = ()) -> float:
    mistakes = list(map(ne, said, y))
    return weighted_error(weights, mistakes) if weights else sum(mistakes) / len(y)


def _rmse(numbers: Floats, y: Floats, weights: Floats = ()) -> float:
    if weights:
        return hypot(*map(mul, map(sqrt, weights), map(sub, numbers, y)))
    return hypot(*map(sub, numbers, y)) / sqrt(len(y))


def staged_outputs(model: Model, X: Columns) -> Iterator[Sequence[Any]]:
    """After each round, a classifier's scores, or the predicted numbers."""
    return model.running_scores(X) if isinstance(model, Classifier) else model.stages(X)


def staged_errors(model: Model, X: Columns, y: Sequence[Any]) -> list[float]:
    return [error(model, outputs, y) for outputs in staged_outputs(model, X)]


def leanings(model: Model, X: Columns) -> list[float]:
    """Of two classes, how far the second's vote is ahead of the first's."""
    scores: list[Any] = model.scores(X)
    return (
        [second - first for first, second in scores] if isinstance(model, BaggedTrees) else scores
    )


def margins(model: Model, X: Columns, labels: Sequence[int]) -> list[float]:
    """How far each row's class is ahead of its best rival, as a share of the whole vote."""
    whole = fsum(map(abs, model.alphas)) or 1.0
    if len(model.classes) == 2:
        return [(score if k else -score) / whole for score, k in zip(leanings(model, X), labels)]
    return [lead(votes, k) / whole for votes, k in zip(_class_scores(model, X), labels)]


def auc(labels: Sequence[int], scores: Floats, weights: Floats = ()) -> float | None:
    """The share of pairs in which the second class's row scores higher; a tie counts half."""
    firsts: dict[float, float] = defaultdict(float)  # by score, the weight of the rows
    seconds: dict[float, float] = defaultdict(float)
    for label, score, weight in zip(labels, scores, weights or repeat(1.0)):
        (seconds if label else firsts)[score] += weight
    below = in_order = 0.0
    for score in sorted(firsts.keys() | seconds.keys()):
        in_order += seconds[score] * (below + firsts[score] / 2)
        below += firsts[score]
    pairs = below * fsum(seconds.values())
    return in_order / pairs if pairs else None


def balanced(labels: Sequence[int], weights: Floats | None) -> list[float]:
    """The weights, scaled so that every class has the same total."""
    weights = check_weights(weights, len(labels))
    totals: dict[int, float] = defaultdict(float)
    for label, weight in zip(labels, weights):
        totals[label] += weight
    return [weight / totals[label] if weight else 0.0 for label, weight in zip(labels, weights)]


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
    columns = [[0.0] * len(sample)] * len(X.columns)
    for j in set().union(*features_of.values()):
        columns[j] = [X.columns[j][i] for i in sample]
    rows, moves = quick.rows_of(columns), []
    for column, features in features_of.items():
        swapped = [x[1:] + x[:1] if j in features else x for j, x in enumerate(columns)]
        moves.append(_move(model, trees_of[column], rows, quick.rows_of(swapped)))
    return dict(zip(features_of, shares(moves)))


def _move(model: Model, trees: set[int], rows: Rows, swapped: Rows) -> float:
    """Only those trees can vote otherwise."""
    changes: dict[tuple[int, float], float] = defaultdict(float)  # by row and class
    for t in trees:
        tree, alpha = model.trees[t], model.alphas[t]
        pairs = zip(quick.outputs(tree, rows), quick.outputs(tree, swapped))
        for i, (before, after) in enumerate(pairs):
            if before != after and model.leaves_are_classes:
                changes[i, before] -= alpha
                changes[i, after] += alpha
            elif before != after:
                changes[i, t % model.trees_a_round] += alpha * (after - before)
    return fsum(map(abs, changes.values()))
