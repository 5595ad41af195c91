"""The one tree learner, for classes and for numbers. Spec: Trees."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import fsum
from operator import mul
from typing import Any, Optional

from ..inputs import Dataset, InputError, brief, check_count
from ..thresholds import Thresholds
from .criteria import IMPURITY, Classes, Floats, Node, Residuals, TwoClassGini
from .splits import Splitter
from .tree import Leaf, Split, Tree, first_greatest

Groups = dict[int, Sequence[int]]  # a node's rows, by class
Leaves = list[tuple[Any, Groups]]  # each leaf's value and rows
Depth = Optional[int]


def check_depth(depth: Depth) -> None:
    if depth is not None:
        check_count("depth", depth)


def grow(
    splitter: Splitter,
    root: Groups,
    depth: Depth,
    impure: Callable[[Groups], Node | None],
    leaf_value: Callable[[Groups], Any],
) -> tuple[Tree, Leaves]:
    """Split level by level, for as long as nodes are impure and depth allows."""
    nodes: list[Split | Leaf] = []
    leaves: Leaves = []
    queue: list[tuple[Groups, int]] = [(root, 0)]
    for groups, level in queue:
        node = impure(groups) if level != depth else None
        if node is None or (best := splitter.best(node)) is None:
            leaves.append((value := leaf_value(groups), groups.copy()))
            nodes.append(Leaf(value))
        else:
            feature, threshold, gain = best
            nodes.append(Split(feature, threshold, len(queue), len(queue) + 1, gain))
            column = splitter.columns[feature]
            low = {k: [i for i in rows if column[i] <= threshold] for k, rows in groups.items()}
            high = {k: [i for i in rows if column[i] > threshold] for k, rows in groups.items()}
            for side in (low, high):
                queue.append(({k: rows for k, rows in side.items() if rows}, level + 1))
        groups.clear()  # or a lopsided tree would hold quadratically many rows
    return Tree(tuple(nodes)), leaves


class ClassTrees:
    """Grows classification trees on one table, under any weights."""

    def __init__(self, data: Dataset, rule: Thresholds, depth: Depth, criterion: str) -> None:
        check_depth(depth)
        if not isinstance(criterion, str) or criterion not in IMPURITY:
            raise InputError(f"criterion is {brief(criterion)}; pass one of {', '.join(IMPURITY)}")
        self.depth, self.criterion = depth, criterion
        self.splitter = Splitter(data.columns, rule)
        self.groups: list[list[int]] = [[] for _ in data.classes]
        for row, label in enumerate(data.labels):
            self.groups[label].append(row)

    def fit(self, weights: Floats) -> tuple[Tree, Leaves]:
        def impure(groups: Groups) -> Node | None:
            if len(groups) == 1:
                return None
            kind = TwoClassGini if len(groups) == 2 and self.criterion == "gini" else Classes
            by_class = [[weights[row] for row in rows] for rows in groups.values()]
            return kind(list(groups.values()), by_class, self.criterion, self.splitter.scratch)

        def heaviest_class(groups: Groups) -> int:
            totals = [fsum([weights[row] for row in rows]) for rows in groups.values()]
            return list(groups)[first_greatest(totals, fsum(totals))]

        groups = self.groups
        if not all(weights):
            groups = [[row for row in rows if weights[row]] for rows in groups]
        root: Groups = {label: rows for label, rows in enumerate(groups) if rows}
        return grow(self.splitter, root, self.depth, impure, heaviest_class)


def fit_numbers(
    splitter: Splitter, rows: Sequence[int], weights: Floats, targets: Floats, depth: Depth
) -> tuple[Tree, Leaves]:
    """A regression tree, whose leaves hold weighted means."""

    def pick(groups: Groups) -> tuple[Floats, Floats]:
        if len(groups[0]) == len(targets):
            return weights, targets
        return [weights[row] for row in groups[0]], [targets[row] for row in groups[0]]

    def impure(groups: Groups) -> Node | None:
        ws, ys = pick(groups)
        if all(y == ys[0] for y in ys):
            return None
        mean = _mean(ws, ys)
        return Residuals(groups[0], ws, [y - mean for y in ys], splitter.scratch)

    return grow(splitter, {0: rows}, depth, impure, lambda groups: _mean(*pick(groups)))


def _mean(weights: Floats, values: Floats) -> float:
    return fsum(map(mul, weights, values)) / fsum(weights)
