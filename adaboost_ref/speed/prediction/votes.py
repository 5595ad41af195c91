"""Predictions for many rows at once.

Amounts are added as exact integers and rounded once, so in any order they give what fsum gives.
The trees with one split on one feature add up to a single step function. Deeper trees send all
the rows down together, as masks or as lists, which spares a walk for each.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any

from ...algorithms import boosting_tree, samme
from ...algorithms.adaboost import Ensemble, Floats, Rows
from ...algorithms.tree import Leaf, Split, Tree
from ..exact import as_integers
from ..table import Table, as_table, parted
from .masks import Masks

LARGE_BATCH = 16  # with fewer rows, the preparation costs more than it saves
SIDE_BY_SIDE = 16
MOST_NODES = 4_000  # in a larger tree, each node has too few rows for a mask of them all to pay

Jumps = dict[float, int]  # by threshold, how much a step function rises there
Amounts = Mapping[float, int]  # by a leaf's value, what it adds to a total


def outputs(tree: Tree, X: Rows) -> list[float]:
    """[tree.vote(row) for row in X]"""
    if len(X) < LARGE_BATCH:
        return [tree.vote(row) for row in X]
    votes = [0.0] * len(X)
    columns = as_table(X).columns
    waiting = [(tree.nodes[0], list(range(len(X))))]
    while waiting:
        node, rows = waiting.pop()
        if isinstance(node, Leaf):
            for row in rows:
                votes[row] = node.value
        elif rows:
            low, high = parted(rows, columns[node.feature], node.threshold)
            waiting += [(tree.nodes[node.low], low), (tree.nodes[node.high], high)]
    return votes


def stump_scores(model: Ensemble, X: Rows) -> list[float]:
    """[Ensemble.score(model, row) for row in X]"""
    if len(X) < LARGE_BATCH:
        return [Ensemble.score(model, row) for row in X]
    whole, scale = as_integers(model.alphas)
    jumps: dict[int, Jumps] = defaultdict(Counter)
    lowest = 0
    for stump, alpha in zip(model.stumps, whole):
        lowest -= alpha * stump.polarity
        jumps[stump.feature][stump.threshold] += 2 * alpha * stump.polarity
    totals, columns = [lowest] * len(X), as_table(X).columns
    for feature, jump_at in jumps.items():
        totals = _add_steps(totals, jump_at, columns[feature])
    return [total / scale for total in totals]


def _add_steps(totals: list[int], jump_at: Jumps, column: Floats) -> list[int]:
    thresholds = sorted(jump_at)
    levels = list(accumulate([jump_at[threshold] for threshold in thresholds], initial=0))
    return [total + levels[bisect_left(thresholds, x)] for total, x in zip(totals, column)]


def sums(trees: Sequence[Tree], X: Rows) -> list[float]:
    """boosting_tree.predict, sooner."""
    if len(X) < LARGE_BATCH:
        return boosting_tree.predict(trees, X)
    values = list({value for tree in trees for value in _values(tree)})
    whole, scale = as_integers(values)
    whole_of = dict(zip(values, whole))
    amounts = [{value: whole_of[value] for value in _values(tree)} for tree in trees]
    return [total / scale for total in _totals(trees, amounts, 0, X)]


def class_scores(
    trees: Sequence[Tree], alphas: Floats, n_classes: int, X: Rows
) -> list[list[float]]:
    """samme.class_scores, sooner. Several classes' totals lie side by side in one integer."""
    if len(X) < LARGE_BATCH:
        return samme.class_scores(trees, alphas, n_classes, X)
    whole, scale = as_integers(alphas)
    most = sum(map(abs, whole))  # added to each total, so that none borrows from the next
    bits = most.bit_length() + 1
    mask, labels, by_class = 2**bits - 1, list(map(_values, trees)), []
    for first in range(0, n_classes, SIDE_BY_SIDE):
        classes = range(first, min(first + SIDE_BY_SIDE, n_classes))
        shifts: dict[float, int] = {k: (k - first) * bits for k in classes}
        amounts = [
            {k: alpha << shifts[k] if k in shifts else 0 for k in its_labels}
            for its_labels, alpha in zip(labels, whole)
        ]
        if not any(shifts.keys() & its_labels for its_labels in labels):
            by_class += [[0.0] * len(X)] * len(classes)
            continue
        totals = _totals(trees, amounts, sum(most << shift for shift in shifts.values()), X)
        for shift in shifts.values():
            by_class.append([((total >> shift & mask) - most) / scale for total in totals])
    return list(map(list, zip(*by_class)))


def _values(tree: Tree) -> set[float]:
    return {node.value for node in tree.nodes if isinstance(node, Leaf)}


def _totals(trees: Sequence[Tree], amounts: Sequence[Amounts], start: int, X: Rows) -> list[int]:
    table, deeper = as_table(X), []
    jumps: dict[int, Jumps] = defaultdict(Counter)
    for tree, amount in zip(trees, amounts):
        root = low = high = tree.nodes[0]
        if isinstance(root, Split):
            low, high = tree.nodes[root.low], tree.nodes[root.high]
        if isinstance(root, Split) and isinstance(low, Leaf) and isinstance(high, Leaf):
            start += amount[low.value]
            jumps[root.feature][root.threshold] += amount[high.value] - amount[low.value]
        elif any(amount.values()):
            deeper.append((tree, amount))
    totals = [start] * len(X)
    for feature, jump_at in jumps.items():
        totals = _add_steps(totals, jump_at, table.columns[feature])
    for codes, by_code in _coded(deeper, table):
        totals = [total + by_code[code] for total, code in zip(totals, codes)]
    return totals


def _coded(trees: Sequence[tuple[Tree, Amounts]], table: Table) -> Iterator[tuple[Any, Any]]:
    """A code for each row, and what each code adds. Small trees share a byte, and so a pass."""
    masks = Masks([tree for tree, amount in trees if _is_small(tree, amount)], table.columns)
    codes, by_code = 0, [0]
    for tree, amount in trees:
        if not _is_small(tree, amount):
            yield outputs(tree, table), amount
            continue
        if len(by_code) * len(amount) > 256:
            yield codes.to_bytes(len(table), "big"), by_code
            codes, by_code = 0, [0]
        code_of = {value: code for code, value in enumerate(amount)}
        codes = codes * len(amount) + masks.codes(tree, code_of)
        by_code = [so_far + more for so_far in by_code for more in amount.values()]
    if any(by_code):
        yield codes.to_bytes(len(table), "big"), by_code


def _is_small(tree: Tree, amount: Amounts) -> bool:
    return len(amount) <= 256 and len(tree.nodes) <= MOST_NODES
