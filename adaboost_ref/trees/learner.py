"""The one way in which a tree grows, and its use for classes. Spec: Trees."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from itertools import chain
from math import fsum
from operator import sub
from typing import Any, Optional, Protocol

from ..boosting import Floats
from ..inputs import Dataset, InputError, brief, check_count
from ..speed.totals import Totals
from ..thresholds import Thresholds
from .classes import IMPURITY, Classes, TwoClassGini, weigh
from .node import Groups, rounded, unit_above
from .splits import Best, Splitter
from .tree import Leaf, Split, Tree, first_greatest

Leaves = list[tuple[Any, Groups]]  # each leaf's value and rows
Depth = Optional[int]


@dataclass
class Branch:
    """A node yet to be decided, with its totals by block if they are known."""

    groups: Groups
    level: int = 0
    running: dict[int, Floats] | None = None
    noise: float = 0.0  # in those totals
    rounding: float = 0.0  # what a subtraction adds to the noise

    def __len__(self) -> int:
        return sum(map(len, self.groups.values()))


class Learner(Protocol):
    splitter: Splitter

    def split(self, branch: Branch) -> Best | None: ...
    def leaf_value(self, branch: Branch) -> Any: ...
    def weigh(self, branch: Branch) -> dict[int, Floats]: ...


def check_depth(depth: Depth) -> None:
    if depth is not None:
        check_count("depth", depth)


def grow(learner: Learner, root: Branch, depth: Depth) -> tuple[Tree, Leaves]:
    """Split level by level, for as long as nodes are impure and depth allows."""
    nodes: list[Split | Leaf] = []
    leaves: Leaves = []
    queue = deque([root])
    while queue:
        branch = queue.popleft()
        if branch.level == depth or (best := learner.split(branch)) is None:
            leaves.append((value := learner.leaf_value(branch), branch.groups))
            nodes.append(Leaf(value))
            continue
        feature, threshold, gain = best
        first_child = len(nodes) + len(queue) + 1
        nodes.append(Split(feature, threshold, first_child, first_child + 1, gain))
        column, groups = learner.splitter.columns[feature], branch.groups.items()
        low = {
            k: part for k, rows in groups if (part := [i for i in rows if column[i] <= threshold])
        }
        high = {
            k: part for k, rows in groups if (part := [i for i in rows if column[i] > threshold])
        }
        children = Branch(low, branch.level + 1), Branch(high, branch.level + 1)
        if branch.level + 1 != depth:
            _hand_down(learner, branch, *sorted(children, key=len))
        queue += children
    return Tree(tuple(nodes)), leaves


def _hand_down(learner: Learner, parent: Branch, small: Branch, large: Branch) -> None:
    """Weigh the smaller side, and get the larger by subtraction."""
    if parent.running and len(large) >= learner.splitter.large:
        part = small.running = learner.weigh(small)
        large.running = {
            key: list(map(sub, sums, part[key])) if key in part else sums
            for key, sums in parent.running.items()
        }
        small.noise = large.noise = parent.noise + parent.rounding
        small.rounding = large.rounding = parent.rounding


class ClassTrees:
    """Grows classification trees on one table, under any weights."""

    def __init__(self, data: Dataset, rule: Thresholds, depth: Depth, criterion: str) -> None:
        check_depth(depth)
        if not isinstance(criterion, str) or criterion not in IMPURITY:
            raise InputError(f"criterion is {brief(criterion)}; pass one of {', '.join(IMPURITY)}")
        self.depth, self.criterion, self.labels = depth, criterion, data.labels
        self.splitter = Splitter(data.columns, rule)
        self.groups: list[list[int]] = [[] for _ in data.classes]
        for row, label in enumerate(data.labels):
            self.groups[label].append(row)
        self.room = [0.0] * len(data.labels)
        self.weights: Floats = ()
        self.counts = False

    def fit(
        self, weights: Floats, counts: bool = False, totals: Totals | None = None
    ) -> tuple[Tree, Leaves]:
        """It is quicker if the weights are whole `counts`, or their `totals` are at hand."""
        self.weights, self.counts = weights, counts
        groups = (
            self.groups if all(weights) else [[i for i in g if weights[i]] for g in self.groups]
        )
        root = Branch({label: rows for label, rows in enumerate(groups) if rows})
        if totals:
            root.running, root.noise = dict(enumerate(totals.running)), totals.slack
            root.rounding = totals.table.rounding
        return grow(self, root, self.depth)

    def split(self, branch: Branch) -> Best | None:
        """Rough totals do when they show one clear winner. Otherwise make the sums exact."""
        groups, labels, weights = branch.groups, self.labels, self.weights
        if len(groups) == 1:
            return None
        kind = TwoClassGini if len(groups) == 2 and self.criterion == "gini" else Classes
        if self.counts:
            node = kind(groups, labels, weights, self.criterion, branch.running)
            best, branch.running = self.splitter.best(node), node.running
            return best
        if branch.running and fsum(branch.running[k][-1] for k in groups) > 1e5 * branch.noise:
            rough = kind(groups, labels, weights, self.criterion, branch.running, branch.noise)
            if best := self.splitter.best(rough):
                return best
        rows = list(chain(*groups.values()))
        unit = unit_above(fsum(amounts := [weights[row] for row in rows]))
        for row, share in zip(rows, rounded(amounts, unit)):
            self.room[row] = share
        return self.splitter.best(kind(groups, labels, self.room, self.criterion, None, 0.0, unit))

    def leaf_value(self, branch: Branch) -> int:
        if len(branch.groups) == 1:
            return next(iter(branch.groups))
        totals = [fsum([self.weights[row] for row in rows]) for rows in branch.groups.values()]
        return list(branch.groups)[first_greatest(totals, fsum(totals))]

    def weigh(self, branch: Branch) -> dict[int, Floats]:
        return weigh(self.splitter.table, branch.groups, self.weights)
