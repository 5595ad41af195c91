"""Classifiers whose trees hold numbers, which add up to scores: Real, Gentle and LogitBoost."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from math import fsum
from typing import Any, ClassVar

from ..algorithms import gentle, logit, real
from ..algorithms.adaboost import Floats, Midpoints, Rows, Thresholds
from ..algorithms.tree import Split, Tree
from . import quick
from .dataset import Dataset, check_learner, classification_data
from .inputs import check_schedule
from .models import Classifier, TreeModel, running_sums
from .runs import Watch, watched


class AdditiveTrees(TreeModel, Classifier):
    """With more than two classes, each round has a tree for each of them, in order."""

    leaves_are_classes = False
    loops: ClassVar[Sequence[Callable[..., Iterator[Any]]]]  # for two classes, and for more

    @classmethod
    def run(cls, X: Rows, data: Dataset, *options: Any) -> Iterator[Any]:
        """The loop for that many classes. The options are its rounds, shrinkage and learner."""
        if len(data.classes) == 2:
            signs = tuple(map(float, data.signs))  # Python is slower to mix an int with a float
            return cls.loops[0](X, signs, data.weights, *options)
        return cls.loops[1](X, data.labels, data.weights, *options)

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


class GentleTrees(AdditiveTrees):
    kind = "gentle"
    most_classes = 2
    loops = (gentle.boost,)


class RealTrees(AdditiveTrees):
    kind = "real"
    most_classes = 2
    loops = (real.boost,)


class LogitTrees(AdditiveTrees):
    kind = "logit"
    sharpness = 1.0
    loops = (logit.boost, logit.boost_many)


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
    return train_additive(GentleTrees, X, y, rounds, depth, shrinkage, thresholds, weights, watch)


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
    return train_additive(RealTrees, X, y, rounds, depth, shrinkage, thresholds, weights, watch)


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
    return train_additive(LogitTrees, X, y, rounds, depth, shrinkage, thresholds, weights, watch)


def train_additive(
    kind: type[AdditiveTrees],
    X: Any,
    y: Any,
    rounds: int = 50,
    depth: int | None = 1,
    shrinkage: float = 1.0,
    thresholds: Thresholds = Midpoints(),
    weights: Any = None,
    watch: Watch = None,
) -> AdditiveTrees:
    data = classification_data(X, y, weights, kind.most_classes)
    rounds, shrinkage = check_schedule(rounds, shrinkage)
    run = kind.run(data.X, data, rounds, shrinkage, check_learner(depth, thresholds, data))
    return kind.of(data, [tree for step in watched(run, watch) for tree in trees_of(step)])


def trees_of(step: Any) -> Sequence[Tree]:
    """Those of one round."""
    return step.trees if hasattr(step, "trees") else [step.tree]
