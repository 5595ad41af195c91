"""A decision tree as a flat list of nodes, so that no depth meets the recursion limit."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import fsum
from typing import Any

from ..inputs import check_columns
from ..search import first_least
from ..stump import Row, Stump


@dataclass(frozen=True)
class Split:
    """Go on to node number `high` above the threshold, else to `low`."""

    feature: int
    threshold: float
    low: int
    high: int
    gain: float  # the impurity that it removed


@dataclass(frozen=True)
class Leaf:
    value: Any  # an index into the classes, or a number in a regression tree


@dataclass(frozen=True)
class Tree:
    """The root is node 0, and children come after their parent. Spec: Trees."""

    nodes: Sequence[Split | Leaf]

    def vote(self, row: Row) -> Any:
        nodes = self.nodes
        node = nodes[0]
        while isinstance(node, Split):
            node = nodes[node.high if row[node.feature] > node.threshold else node.low]
        return node.value

    def gains(self, n_features: int) -> list[float]:
        gains = [0.0] * n_features
        for node in self.nodes:
            if isinstance(node, Split):
                gains[node.feature] += node.gain
        return gains


def as_tree(stump: Stump) -> Tree:
    low, high = Leaf(int(stump.polarity < 0)), Leaf(int(stump.polarity > 0))
    return Tree((Split(stump.feature, stump.threshold, 1, 2, 0.0), low, high))


def votes(trees: Sequence[Tree], rows: Any, n_features: int) -> Iterable[list[Any]]:
    """For each row, each tree's vote."""
    return ([tree.vote(row) for tree in trees] for row in zip(*check_columns(rows, n_features)))


def importances(trees: Sequence[Tree], says: Sequence[float], n_features: int) -> list[float]:
    """Each tree's say, shared among the features in proportion to their gains."""
    parts = [[say * x for x in shares(tree.gains(n_features))] for tree, say in zip(trees, says)]
    return shares([fsum(feature) for feature in zip(*parts)])


def shares(amounts: Sequence[float]) -> list[float]:
    total = fsum(amounts) or 1.0
    return [amount / total for amount in amounts]


def first_greatest(values: Sequence[float], scale: float = 1.0) -> int:
    """The stumps' tie rule, with the tolerance relative to `scale`. Spec: Ties."""
    best = max(values)
    return first_least([1 + (best - value) / scale for value in values])
