"""Decision trees, and the one way in which they grow: take the best split, then split each side.

Each row has a weight and a target, which is a number or the index of a class. The caller says how
to measure how mixed some rows' targets are (see impurity.py), and what a leaf makes of them.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from math import fsum
from typing import NamedTuple

from .adaboost import TOLERANCE, Floats, Midpoints, Rows, Thresholds
from .impurity import Impurity, Tally, heaviest, squared_error, total

TINY = 1e-300  # below this, floats run out of digits


@dataclass(frozen=True)
class Split:
    """Go on to node number `high` if the feature is above the threshold, else to `low`."""

    feature: int
    threshold: float
    low: int
    high: int
    gain: float  # the impurity that it removed


@dataclass(frozen=True)
class Leaf:
    value: float  # the tree's answer: a number, or the index of a class


@dataclass(frozen=True)
class Tree:
    """The root is node 0. The list is flat, so that no depth meets Python's recursion limit."""

    nodes: Sequence[Split | Leaf]

    def __repr__(self) -> str:
        return f"Tree({len(self.nodes)} nodes)"

    def vote(self, row: Floats) -> float:
        node = self.nodes[0]
        while isinstance(node, Split):
            if row[node.feature] > node.threshold:
                node = self.nodes[node.high]
            else:
                node = self.nodes[node.low]
        return node.value

    def map_leaves(self, change: Callable[[float], float]) -> Tree:
        """The same splits, with change(value) in each leaf."""
        nodes = list(self.nodes)
        for i, node in enumerate(nodes):
            if isinstance(node, Leaf):
                nodes[i] = Leaf(change(node.value))
        return Tree(tuple(nodes))


# The rows at a node.


class Problem(NamedTuple):
    """What one tree is fitted to."""

    X: Rows
    targets: Floats
    weights: Floats
    impurity: Impurity
    thresholds: Thresholds


@dataclass
class Group:
    """The rows that reach a node, by their indices in X."""

    problem: Problem
    rows: Sequence[int]

    @cached_property
    def weight(self) -> float:
        weights = self.problem.weights
        return fsum([weights[i] for i in self.rows])

    @cached_property
    def mean(self) -> float:
        targets, weights, whole = self.problem.targets, self.problem.weights, self.weight
        if self.is_pure():  # then no rounding need come into it
            return targets[self.rows[0]]
        return fsum([targets[i] * (weights[i] / whole) for i in self.rows])

    @cached_property
    def tally(self) -> Tally:
        weights_by_target = defaultdict(list)
        for i in self.rows:
            weights_by_target[self.problem.targets[i]].append(self.problem.weights[i])
        return {target: fsum(weights) for target, weights in weights_by_target.items()}

    @cached_property
    def impurity(self) -> float:
        return self.problem.impurity(self.tally)

    def is_pure(self) -> bool:
        targets = self.problem.targets
        return all(targets[i] == targets[self.rows[0]] for i in self.rows)


# A leaf rule says what a leaf answers. Spec: Leaves.
LeafRule = Callable[[Group], float]


def majority(leaf: Group) -> float:
    return heaviest(leaf.tally)


def mean(leaf: Group) -> float:
    return leaf.mean


# The search: try every split, and keep the best.


class Cut(NamedTuple):
    """A group, parted in two at a threshold."""

    feature: int
    threshold: float
    whole: Group
    low: Group
    high: Group

    def cost(self) -> float:
        """The impurity that it leaves."""
        return self.low.impurity + self.high.impurity

    def removed(self) -> float:
        """The impurity that it removes. Squared error has a short way, from the two means."""
        if self.whole.problem.impurity is squared_error:
            low, high, gap = self.low.weight, self.high.weight, self.high.mean - self.low.mean
            return low / (low + high) * high * gap * gap
        return self.whole.impurity - self.cost()

    def gain(self) -> float:
        """What it removes, unless that is only rounding noise."""
        removed = self.removed()
        return removed if removed > tolerance(self.whole) else 0.0


def cut_at(group: Group, feature: int, threshold: float) -> Cut:
    X = group.problem.X
    low = Group(group.problem, [i for i in group.rows if X[i][feature] <= threshold])
    high = Group(group.problem, [i for i in group.rows if X[i][feature] > threshold])
    return Cut(feature, threshold, group, low, high)


def tolerance(group: Group) -> float:
    """A smaller difference in cost is taken for rounding noise. Spec: Splits."""
    if group.problem.impurity is squared_error:
        scale = group.impurity  # which has the targets' units
    else:
        scale = total(group.tally)
    return max(TOLERANCE * scale, TINY)


def best_cut(group: Group) -> Cut | None:
    """The first cut of least cost. None if the rows have one target, or nothing parts them."""
    if group.is_pure():
        return None
    X, places = group.problem.X, []
    for feature in range(len(X[0])):
        column = [X[i][feature] for i in group.rows]
        for threshold in group.problem.thresholds.candidates(column):
            if min(column) <= threshold < max(column):
                places.append((feature, threshold))
    if not places:
        return None
    costs = [cut_at(group, feature, threshold).cost() for feature, threshold in places]
    limit = min(costs) + tolerance(group)
    tied = [place for place, cost in zip(places, costs) if cost <= limit]
    feature, threshold = tied[0]
    return cut_at(group, feature, threshold)


# Growing a tree.


@dataclass(frozen=True)
class Learner:
    """The weak learner of every other file here. Spec: Trees.

    >>> X, y, weights = [[0], [1], [2]], [5.0, 7.0, 20.0], [1, 1, 1]
    >>> tree, votes = Learner(depth=1).fit(X, y, weights, squared_error, mean)
    >>> tree.nodes[0].threshold, votes
    (1.5, [6.0, 6.0, 20.0])
    """

    depth: int | None = 1  # the most splits from the root to a leaf; None is no limit
    thresholds: Thresholds = Midpoints()
    search: Callable[[Group], Cut | None] = best_cut

    def fit(
        self, X: Rows, targets: Floats, weights: Floats, impurity: Impurity, leaf_rule: LeafRule
    ) -> tuple[Tree, list[float]]:
        """A tree grown from the rows that have weight, and its vote on every row."""
        weighted_rows = list(compress(range(len(X)), weights))  # those whose weight is not 0
        root = Group(Problem(X, targets, weights, impurity, self.thresholds), weighted_rows)
        nodes: list[Split | Leaf] = []
        votes = [0.0] * len(X)
        waiting = deque([(root, 0)])  # the groups that become the next nodes, with their depths
        while waiting:
            group, depth = waiting.popleft()
            cut = None if depth == self.depth else self.search(group)
            if cut is None:
                value = leaf_rule(group)
                nodes.append(Leaf(value))
                for i in group.rows:
                    votes[i] = value
            else:
                place = len(nodes) + 1 + len(waiting)  # of the low side: after all that wait
                nodes.append(Split(cut.feature, cut.threshold, place, place + 1, cut.gain()))
                waiting += [(cut.low, depth + 1), (cut.high, depth + 1)]
        tree = Tree(tuple(nodes))
        if len(weighted_rows) < len(X):  # the other rows were in no group
            for i, weight in enumerate(weights):
                if weight == 0:
                    votes[i] = tree.vote(X[i])
        return tree, votes
