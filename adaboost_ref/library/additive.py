"""Classifiers whose trees hold numbers, which add up to scores: Real, Gentle and LogitBoost."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import fsum
from typing import Any, ClassVar

from ..algorithms import gentle, logit, real
from ..algorithms.adaboost import Floats, Midpoints, Rows, Thresholds
from ..algorithms.tree import Split, Tree
from . import quick
from .dataset import check_learner, classification_data
from .inputs import check_schedule
from .models import Classifier, TreeModel, running_sums
from .runs import Watch, watched


@dataclass(frozen=True, repr=False)
class AdditiveTrees(TreeModel, Classifier):
    """With more than two classes, each round has a tree for each of them, in order."""

    leaves_are_classes: ClassVar[bool] = False

    @property
    def trees_a_round(self) -> int:
        return 1 if len(self.classes) == 2 else len(self.classes)

    @property
    def _signed_trees(self) -> Sequence[Tree]:
        return self.trees

    def _by_class(self) -> list[Sequence[Tree]]:
        return [self.trees[k :: len(self.classes)] for k in range(len(self.classes))]

    def _class_scores(self, X: Rows) -> list[list[float]]:
        table = zip(*[quick.sums(trees, X) for trees in self._by_class()])
        return list(map(_centred, table))

    def _running_class_scores(self, X: Rows) -> Iterator[Sequence[Floats]]:
        for by_class in zip(*[running_sums(trees, X) for trees in self._by_class()]):
            yield list(zip(*by_class))

    def _credits(self, splits: Sequence[Split], alpha: float) -> Floats:
        return [split.gain for split in splits]


def _centred(scores: Floats) -> list[float]:
    centre = fsum(scores) / len(scores)
    return [score - centre for score in scores]


@dataclass(frozen=True, repr=False)
class GentleTrees(AdditiveTrees):
    kind: ClassVar[str] = "gentle"


@dataclass(frozen=True, repr=False)
class RealTrees(AdditiveTrees):
    kind: ClassVar[str] = "real"


@dataclass(frozen=True, repr=False)
class LogitTrees(AdditiveTrees):
    kind: ClassVar[str] = "logit"
    sharpness: ClassVar[float] = 1.0


def train_gentle(
    X: Any,
    y: Any,
    rounds: int = 50,
    depth: int | None = 1,
    shrinkage: float = 1.0,
    thresholds: Thresholds = Midpoints(),
    weights: Any = None,
    watch: Watch = None,
) -> AdditiveTrees:
    """Gentle AdaBoost, for two classes."""
    return _train(GentleTrees, X, y, rounds, depth, shrinkage, thresholds, weights, watch)


def train_real(
    X: Any,
    y: Any,
    rounds: int = 50,
    depth: int | None = 1,
    shrinkage: float = 1.0,
    thresholds: Thresholds = Midpoints(),
    weights: Any = None,
    watch: Watch = None,
) -> AdditiveTrees:
    """Real AdaBoost, for two classes."""
    return _train(RealTrees, X, y, rounds, depth, shrinkage, thresholds, weights, watch)


def train_logit(
    X: Any,
    y: Any,
    rounds: int = 50,
    depth: int | None = 1,
    shrinkage: float = 1.0,
    thresholds: Thresholds = Midpoints(),
    weights: Any = None,
    watch: Watch = None,
) -> AdditiveTrees:
    """LogitBoost, for any number of classes."""
    return _train(LogitTrees, X, y, rounds, depth, shrinkage, thresholds, weights, watch)


def _train(
    kind: type[AdditiveTrees],
    X: Any,
    y: Any,
    rounds: int,
    depth: int | None,
    shrinkage: float,
    thresholds: Thresholds,
    weights: Any,
    watch: Watch,
) -> AdditiveTrees:
    data = classification_data(X, y, weights, two_classes=kind is not LogitTrees)
    rounds, shrinkage = check_schedule(rounds, shrinkage)
    learner = check_learner(depth, thresholds, data)
    if kind is LogitTrees:
        loop = logit.boost if len(data.classes) == 2 else logit.boost_many
        run = loop(data.X, data.labels, data.weights, rounds, shrinkage, learner)
        trees = [tree for its_trees in watched(run, watch) for tree in its_trees]
    else:
        boost = real.boost if kind is RealTrees else gentle.boost
        steps = boost(data.X, data.signs, data.weights, rounds, shrinkage, learner)
        trees = [step.tree for step in watched(steps, watch)]
    alphas = (1.0,) * len(trees)
    return kind(tuple(trees), alphas, data.classes, "rounds", len(data.columns), data.names)
