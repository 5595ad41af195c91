"""Is each split of a program's tree among the best for the rows that reach it?"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from math import fsum
from typing import Any

from ..boosting import Floats
from ..search import TOLERANCE
from ..trees import Leaf, Split, Tree
from ..trees.classes import IMPURITY
from ..trees.learner import ClassTrees, Depth
from ..trees.node import Rows
from ..trees.residuals import NumberTrees, weighted_mean
from ..trees.samme import TreeSearch
from ..trees.splits import Splitter
from .fault import Fault
from .replies import read_tree
from .setting import Setting, describe, lowered


class TreeJudge:
    """For classes. The subclass below replaces what differs for numbers."""

    def __init__(self, setting: Setting, depth: Depth, criterion: str) -> None:
        self.setting, self.data = setting, setting.data
        self.depth, self.criterion = depth, criterion
        self.tolerance = setting.tolerance + TOLERANCE
        self.weights: Floats = ()

    @cached_property
    def learner(self) -> ClassTrees:
        rule, criterion = self.setting.search_rule(), self.criterion
        return self.setting.once(criterion, lambda: ClassTrees(self.data, rule, 1, criterion))

    def _our_stump(self, rows: Rows) -> Tree:
        weights = [0.0] * len(self.weights)
        for row in rows:
            weights[row] = self.weights[row]
        return self.learner.fit(weights)[0]

    def _totals(self, rows: Rows) -> Floats:
        totals = [0.0] * len(self.data.classes)
        weights, labels = self.weights, self.data.labels
        for row in rows:
            totals[labels[row]] += weights[row]
        return totals

    def _impurity(self, rows: Rows) -> float:
        return IMPURITY[self.criterion](self._totals(rows))

    def _scale(self, rows: Rows) -> float:
        return fsum(self._totals(rows))

    def _check_leaf(self, value: Any, rows: Rows, where: str) -> None:
        totals, classes = self._totals(rows), self.data.classes
        tied = [k for k, x in enumerate(totals) if max(totals) - x <= self.tolerance * fsum(totals)]
        if value not in tied:
            raise Fault("leaf", repr(classes[tied[0]]), repr(classes[value]), where=where)
        if self.setting.strict and value != tied[0]:
            raise Fault("tie", repr(classes[tied[0]]), repr(classes[value]), "ties", where)

    def _sides(self, split: Split, rows: Rows) -> tuple[Rows, Rows]:
        column, threshold = self.data.columns[split.feature], split.threshold
        return [i for i in rows if column[i] <= threshold], [
            i for i in rows if column[i] > threshold
        ]

    def mistakes(self, tree: Tree) -> list[bool]:
        return [tree.vote(row) != label for row, label in zip(self.rows, self.data.labels)]

    @cached_property
    def rows(self) -> list[Floats]:
        return list(zip(*self.data.columns))

    def best(self, weights: Floats) -> tuple[Tree, list[bool]]:
        learner = ClassTrees(self.data, self.setting.search_rule(), self.depth, self.criterion)
        tree, _ = learner.fit(weights)
        return tree, self.mistakes(tree)

    def check(self, step: Any, weights: Floats) -> tuple[Tree, list[bool]]:
        """Return the tree as it will predict, and its mistakes."""
        reported = read_tree(step, self.data.classes, len(self.data.columns))
        high = self.setting.theory.on_threshold == "high"
        nodes = [
            node
            if isinstance(node, Leaf)
            else replace(node, threshold=lowered(node.threshold, high))
            for node in reported.nodes
        ]
        self.weights = self.setting.theory.search_weights(weights)
        if self.depth == 1 and self.data.classes and self.weights is weights and not high:
            if mistakes := self._if_our_own_stump(nodes):
                return reported, mistakes
            self.search.last = None
        queue: list[tuple[int, Rows, int, str]] = [
            (0, [i for i, w in enumerate(weights) if w], 0, "")
        ]
        for index, rows, level, path in queue:
            node, said, where = nodes[index], reported.nodes[index], path and f" at{path}"
            if (
                isinstance(node, Split) and node.threshold == -math.inf
            ):  # a leaf, written as a stump
                queue.append((node.high, rows, level, path))
                continue
            ours = Leaf(None) if level == self.depth else self._our_stump(rows).nodes[0]
            if isinstance(node, Leaf):
                self._check_unsplit(node, ours, rows, level, where)
            elif isinstance(said, Split):
                low, high_rows = self._check_split(node, said, ours, rows, where)
                queue.append((node.low, low, level + 1, path + " low"))
                queue.append((node.high, high_rows, level + 1, path + " high"))
        tree = Tree(nodes)
        return tree, self.mistakes(tree)

    @cached_property
    def search(self) -> TreeSearch:
        return TreeSearch(self.data, self.learner)

    def _if_our_own_stump(self, nodes: Sequence[Split | Leaf]) -> list[bool] | None:
        """The mistakes, in the usual case, at no more than the cost of training."""
        if not (self.setting.theory.keeps_the_update() and all(self.weights)):
            return None
        ours, mistakes = self.search(self.weights)
        (a, *our_leaves), (b, *leaves) = ours.nodes, nodes
        if (
            isinstance(a, Leaf)
            or isinstance(b, Leaf)
            or (a.feature, our_leaves) != (b.feature, leaves)
        ):
            return None
        values = self.setting.sorted_column(a.feature)
        if self.setting.strict or bisect_right(values, a.threshold) != bisect_right(
            values, b.threshold
        ):
            return None
        self.setting.check_threshold(b.feature, b.threshold, values)
        return mistakes

    def _check_unsplit(
        self, leaf: Leaf, ours: Split | Leaf, rows: Rows, level: int, where: str
    ) -> None:
        if isinstance(ours, Leaf):
            return self._check_leaf(leaf.value, rows, where)
        fault = Fault("split", describe(ours.feature, ours.threshold), "a leaf", where=where)
        if self.setting.strict or level + 1 != self.depth:
            fault.sign = "" if ours.gain else "no-gain"
            raise fault
        try:  # a last split with one answer on both sides may be left out
            for side in self._sides(ours, rows):
                self._check_leaf(leaf.value, side, where)
        except Fault:
            raise fault from None

    def _check_split(
        self, split: Split, said: Split, ours: Split | Leaf, rows: Rows, where: str
    ) -> tuple[Rows, Rows]:
        theirs = describe(said.feature, said.threshold)
        if isinstance(ours, Leaf):
            raise Fault("split", "a leaf", theirs, where=where)
        column = self.data.columns[split.feature]
        self.setting.check_threshold(
            said.feature, said.threshold, sorted([column[i] for i in rows])
        )
        sides, expected = self._sides(split, rows), describe(ours.feature, ours.threshold)
        if not all(sides):
            raise Fault("split", expected, f"{theirs}, which parts no rows", where=where)
        if (ours.feature, ours.threshold) not in {(s.feature, s.threshold) for s in (split, said)}:
            least, cost = (fsum(map(self._impurity, s)) for s in (self._sides(ours, rows), sides))
            both = f"{expected} (impurity {least:.12g})", f"{theirs} (impurity {cost:.12g})"
            if cost - least > self.tolerance * self._scale(rows):
                raise Fault("split", *both, where=where)
            if self.setting.strict:
                raise Fault("tie", *both, "ties", where)
        return sides


class RegressionJudge(TreeJudge):
    targets: Floats

    def __init__(self, setting: Setting, depth: Depth, shrinkage: float, size: float) -> None:
        super().__init__(setting, depth, "")
        self.shrinkage, self.size = shrinkage, size
        self.splitter = Splitter(setting.data.columns, setting.search_rule())

    def _our_stump(self, rows: Rows) -> Tree:
        return NumberTrees(self.splitter, rows, self.weights, self.targets).fit(1)[0]

    def _mean(self, rows: Rows) -> float:
        return weighted_mean([self.weights[i] for i in rows], [self.targets[i] for i in rows])

    def _impurity(self, rows: Rows) -> float:
        mean = self._mean(rows)
        return fsum([self.weights[i] * (self.targets[i] - mean) ** 2 for i in rows])

    _scale = _impurity

    def _check_leaf(self, value: Any, rows: Rows, where: str) -> None:
        expected = self.shrinkage * self._mean(rows)
        if abs(value - expected) > self.setting.tolerance * self.size:
            raise Fault("leaf", expected, value, where=where)
