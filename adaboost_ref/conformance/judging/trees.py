"""Is each split of a program's tree among the best for the rows that reach it?"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ...algorithms.adaboost import TOLERANCE, Floats, Rows
from ...algorithms.impurity import Impurity, squared_error, total
from ...algorithms.tree import (
    Cut,
    Group,
    Leaf,
    LeafRule,
    Learner,
    Problem,
    Split,
    Tree,
    best_cut,
    cut_at,
    majority,
    mean,
    tolerance,
)
from ...library import quick
from ...library.classification import impurity_of
from ..protocol.results import read_tree
from .fault import Fault
from .thresholds import Setting, describe, lowered


class TreeJudge:
    """For classes. The subclass below replaces what differs for numbers."""

    def __init__(self, setting: Setting, depth: int | None, criterion: str | None) -> None:
        self.setting, self.data, self.depth = setting, setting.data, depth
        self.tolerance = setting.tolerance + TOLERANCE
        self.search = quick.best_cut if setting.is_audit else best_cut
        self.impurity = impurity_of(criterion)
        self.targets: Floats = self.data.labels

    def _check_leaf(self, value: float, group: Group, where: str) -> None:
        enough = max(group.tally.values()) - self.tolerance * total(group.tally)
        tied = [k for k in range(len(self.data.classes)) if group.tally.get(k, 0.0) >= enough]
        ours, theirs = (repr(self.data.classes[int(k)]) for k in (tied[0], value))
        if value not in tied:
            raise Fault("leaf", ours, theirs, where=where)
        if self.setting.strict and value != tied[0]:
            raise Fault("tie", ours, theirs, "ties", where)

    def _read(self, step: Any) -> Tree:
        return read_tree(step, self.data.classes, len(self.data.columns))

    def mistakes(self, tree: Tree) -> list[bool]:
        return [tree.vote(row) != label for row, label in zip(self.setting.X, self.data.labels)]

    def best(self, weights: Floats) -> tuple[Tree, list[bool]]:
        learner = Learner(self.depth, self.setting.search_rule(), self.search)
        tree, _ = learner.fit(self.setting.X, self.targets, weights, self.impurity, majority)
        return tree, self.mistakes(tree)

    def check(self, step: Any, weights: Floats) -> tuple[Tree, list[bool]]:
        """Return the tree as it will predict, and its mistakes."""
        reported = self._read(step)
        high = self.setting.theory.on_threshold == "high"
        nodes = [_as_compared(node, high) for node in reported.nodes]
        if self.setting.theory.any_stump:
            return Tree(nodes), self.mistakes(Tree(nodes))
        seen, rule = self.setting.theory.search_weights(weights), self.setting.search_rule()
        problem = Problem(self.setting.X, self.targets, seen, self.impurity, rule)
        root = Group(problem, [i for i, weight in enumerate(weights) if weight])
        queue = [(0, root, 0, "")]
        for index, group, level, path in queue:
            node, said = nodes[index], reported.nodes[index]
            if isinstance(node, Split) and node.threshold == -math.inf:  # a leaf, as a stump
                queue.append((node.high, group, level, path))
                continue
            ours, where = None, f" at{path}" if path else ""
            if level != self.depth:
                ours = self.search(group)
            if isinstance(node, Leaf):
                self._check_unsplit(node, ours, group, level, where)
            elif isinstance(said, Split):
                cut = self._check_split(node, said, ours, group, where)
                queue.append((node.low, cut.low, level + 1, path + " low"))
                queue.append((node.high, cut.high, level + 1, path + " high"))
        tree = Tree(nodes)
        return tree, self.mistakes(tree)

    def _check_unsplit(
        self, leaf: Leaf, ours: Cut | None, group: Group, level: int, where: str
    ) -> None:
        if ours is None:
            return self._check_leaf(leaf.value, group, where)
        fault = Fault("split", describe(ours.feature, ours.threshold), "a leaf", where=where)
        if self.setting.strict or level + 1 != self.depth:
            fault.sign = "" if ours.gain() else "no-gain"
            raise fault
        try:  # a last split with one answer on both sides may be left out
            for side in (ours.low, ours.high):
                self._check_leaf(leaf.value, side, where)
        except Fault:
            raise fault from None

    def _check_split(
        self, split: Split, said: Split, ours: Cut | None, group: Group, where: str
    ) -> Cut:
        theirs = describe(said.feature, said.threshold)
        if ours is None:
            raise Fault("split", "a leaf", theirs, where=where)
        column, expected = self.data.columns[split.feature], describe(ours.feature, ours.threshold)
        values = self.setting.sorted_column(said.feature)
        if len(group.rows) < len(values):
            values = sorted([column[i] for i in group.rows])
        self.setting.check_threshold(said.feature, said.threshold, values)
        if not values[0] <= split.threshold < values[-1]:
            raise Fault("split", expected, f"{theirs}, which parts no rows", where=where)
        if (ours.feature, ours.threshold) == (split.feature, split.threshold):
            return ours
        cut = cut_at(ours.whole, split.feature, split.threshold)
        if (ours.feature, ours.threshold) != (said.feature, said.threshold):
            least, left = ours.cost(), cut.cost()
            both = f"{expected} (impurity {least:.12g})", f"{theirs} (impurity {left:.12g})"
            if left - least > tolerance(ours.whole) * self.tolerance / TOLERANCE:
                raise Fault("split", *both, where=where)
            if self.setting.strict:
                raise Fault("tie", *both, "ties", where)
        return cut


def _as_compared(node: Split | Leaf, high: bool) -> Split | Leaf:
    if isinstance(node, Leaf):
        return node
    return replace(node, threshold=lowered(node.threshold, high))


class NumberJudge(TreeJudge):
    """For trees whose leaves are numbers, of about that `size`.

    It can stand in for a loop's Learner. The loop then runs on the trees in `records`, each of
    which is checked against what the loop asked for.
    """

    def __init__(self, setting: Setting, depth: int | None, size: float) -> None:
        super().__init__(setting, depth, None)
        self.impurity, self.size = squared_error, size
        self.leaf_rule: LeafRule = mean
        self.records: Iterator[Any] = iter(())

    def fit(
        self, X: Rows, targets: Floats, weights: Floats, impurity: Impurity, leaf_rule: LeafRule
    ) -> tuple[Tree, list[float]]:
        self.targets, self.leaf_rule = targets, leaf_rule
        for record in self.records:
            tree, _ = self.check(record, weights)
            return tree, [tree.vote(row) for row in X]
        return Learner(self.depth, self.setting.rule).fit(X, targets, weights, impurity, leaf_rule)

    def _read(self, step: Any) -> Tree:
        return read_tree(step, (), len(self.data.columns))

    def _check_leaf(self, value: float, group: Group, where: str) -> None:
        expected = self.leaf_rule(group)
        if abs(value - expected) > self.setting.tolerance * self.size:
            raise Fault("leaf", expected, value, where=where)
