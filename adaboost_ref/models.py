"""What the four kinds of model have in common."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import hypot, sqrt
from typing import Any, Union

from .ensemble import Ensemble
from .inputs import InputError, brief
from .search import TOLERANCE
from .stump import Row
from .trees import BaggedTrees, BoostingTree, Tree, TreeEnsemble
from .trees.tree import as_tree

Model = Union[Ensemble, TreeEnsemble, BoostingTree, BaggedTrees]
KINDS = {
    Ensemble: "stumps",
    TreeEnsemble: "trees",
    BoostingTree: "regression",
    BaggedTrees: "bagging",
}


def kind_of(model: object) -> str:
    if type(model) not in KINDS:
        raise InputError(f"{brief(model)} is not a model; pass what a train function returned")
    return KINDS[type(model)]


def voters(model: Model) -> list[tuple[Tree, float]]:
    """Any model as trees, each with its say."""
    trees = list(map(as_tree, model.stumps)) if isinstance(model, Ensemble) else model.trees
    return list(zip(trees, getattr(model, "alphas", [1.0] * len(trees))))


def plain_classes(model: Model) -> list[Any]:
    """The labels, if they can be written down and keep their types. Regression has none."""
    labels = [x.item() if hasattr(x, "item") else x for x in getattr(model, "classes", ())]
    for label in labels:
        if type(label) not in (str, int, float, bool, type(None)):
            raise InputError(f"the label {brief(label)} cannot be written; use text or numbers")
    return labels


def staged_errors(model: Model, X: Sequence[Row], y: Sequence[Any]) -> Iterator[float]:
    """After each round, the share of wrong predictions, or the root mean squared error."""
    if isinstance(model, BoostingTree):
        for tree in model.trees:
            y = [residual - tree.vote(row) for residual, row in zip(y, X)]
            yield hypot(*y) / sqrt(len(y))
        return
    labels = list(map({label: k for k, label in enumerate(model.classes)}.get, y))
    table = [[0.0] * len(model.classes) for _ in X]
    for tree, say in voters(model):
        wrong = 0
        for row, scores, label in zip(X, table, labels):
            scores[tree.vote(row)] += say
            winner, floor = 0, max(scores) - TOLERANCE
            while scores[winner] < floor:
                winner += 1
            wrong += winner != label
        yield wrong / len(X)
