"""The boosting tree: each tree is fitted to what the earlier ones left. Spec: Regression."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import frexp, fsum, hypot, ldexp, sqrt
from typing import Any

from ..boosting import Floats
from ..inputs import check_amounts, check_count, check_schedule, check_table
from ..thresholds import Midpoints, Thresholds
from .learner import Depth, check_depth
from .residuals import NumberTrees
from .splits import Splitter
from .tree import Leaf, Tree, shares, votes


@dataclass(frozen=True)
class BoostingTree:
    """A sum of regression trees. Shrinkage is already in the leaves."""

    trees: Sequence[Tree]
    n_features: int

    def predict(self, rows: Any) -> list[float]:
        return list(map(fsum, votes(self.trees, rows, self.n_features)))

    def after(self, rounds: int) -> BoostingTree:
        check_count("rounds", rounds, most=len(self.trees))
        return replace(self, trees=self.trees[:rounds])

    def feature_importances(self) -> list[float]:
        """Each feature's share of the squared error that the splits removed."""
        gains = [tree.gains(self.n_features) for tree in self.trees]
        return shares([fsum(feature) for feature in zip(*gains)])


@dataclass(frozen=True)
class RegressionRound:
    """One tree. Row i is left with the residual `level + unit * _scaled[i]`."""

    tree: Tree
    n_features: int
    _level: float = field(repr=False)
    _unit: float = field(repr=False)
    _scaled: Floats = field(repr=False)
    _weights: Floats = field(repr=False)

    @property
    def residuals(self) -> list[float]:
        return [self._level + self._unit * scaled for scaled in self._scaled]

    @property
    def training_error(self) -> float:
        """The root of the weighted mean of the squared residuals."""
        return hypot(*[sqrt(w) * residual for w, residual in zip(self._weights, self.residuals)])


def boost_regression(
    X: Any,
    y: Any,
    rounds: int = 50,
    depth: Depth = 1,
    shrinkage: float = 1.0,
    thresholds: Thresholds = Midpoints(),
    weights: Any = None,
) -> Iterator[RegressionRound]:
    """Check the input now, then yield one RegressionRound at a time."""
    check_schedule(rounds, shrinkage)
    check_depth(depth)
    columns, targets, weights = check_table(X, y, weights)
    targets = list(check_amounts("y", targets))
    return _stagewise(
        Splitter(columns, thresholds), targets, weights, rounds, depth, float(shrinkage)
    )


def _stagewise(
    splitter: Splitter, y: Floats, weights: Floats, rounds: int, depth: Depth, shrinkage: float
) -> Iterator[RegressionRound]:
    # The part that all residuals share is kept apart, and the rest is scaled to about 1.
    # So neither the target's offset nor its scale can round away what decides a split.
    level = sorted(y)[len(y) // 2]
    unit = ldexp(1.0, frexp(max(y) - min(y))[1])
    residuals = [(target - level) / unit for target in y]
    rows = [row for row, weight in enumerate(weights) if weight]
    weightless = [row for row, weight in enumerate(weights) if not weight]
    learner = NumberTrees(splitter, rows, weights, residuals)
    for _ in range(rounds):
        fitted, leaves = learner.fit(depth)
        left_out: dict[float, list[int]] = defaultdict(list)
        for row in weightless:
            left_out[fitted.vote([column[row] for column in splitter.columns])].append(row)
        means = [*((mean, groups[0]) for mean, groups in leaves), *left_out.items()]
        learner.subtract([(shrinkage * mean, its_rows) for mean, its_rows in means])
        nodes = [
            Leaf(shrinkage * (level + unit * node.value)) if isinstance(node, Leaf) else node
            for node in fitted.nodes
        ]
        level -= shrinkage * level
        width = len(splitter.columns)
        yield RegressionRound(Tree(tuple(nodes)), width, level, unit, learner.residuals, weights)


def train_regression(
    X: Any,
    y: Any,
    rounds: int = 50,
    depth: Depth = 1,
    shrinkage: float = 1.0,
    thresholds: Thresholds = Midpoints(),
    weights: Any = None,
) -> BoostingTree:
    """Starting from zero, fit each tree to the residuals by squared loss."""
    return regressor(boost_regression(X, y, rounds, depth, shrinkage, thresholds, weights))


def regressor(run: Iterable[RegressionRound]) -> BoostingTree:
    """The model that a run of boost_regression builds."""
    trees, widths = zip(*[(step.tree, step.n_features) for step in run])
    return BoostingTree(trees, widths[0])
