"""A node's best cut: by the blocks' bounds when it is large, else by a sorted sweep.

Both keep every cut whose rough gain is within the tolerance, plus twice the doubt, of the best
seen. A block is passed over only if its bound, which is as doubtful as a gain, is below that. So
the shortlist holds every cut that ties with the best, and ties.py chooses among them.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress

from ...algorithms import tree
from ...algorithms.adaboost import Midpoints, midpoint
from ...algorithms.impurity import entropy, gini, misclassified, squared_error
from ...algorithms.tree import Cut, Group
from ..blocks import Blocks
from ..table import Table, as_table
from ..thresholds import Ladder, Unordered, ladder_of, ladders_of
from .gains import Node, node_of
from .groups import Classes, Numbers, quick_group
from .ties import Shortlist, contenders, settle

KNOWN = (gini, entropy, misclassified, squared_error)


class QuickCut(Cut):
    """Most gains are so far above the tolerance that it need not be worked out."""

    whole: Classes | Numbers

    def gain(self) -> float:
        removed = self.removed()
        return removed if removed > self.whole.most_tolerance() else super().gain()


def best_cut(group: Group) -> Cut | None:
    """tree.best_cut, sooner."""
    problem = group.problem
    if problem.impurity in KNOWN:
        table = as_table(problem.X)
        with suppress(Unordered):
            return _best_cut(quick_group(group, table), table)
    return tree.best_cut(Group(problem._replace(X=list(problem.X)), sorted(group.rows)))


def _best_cut(group: Classes | Numbers, table: Table) -> Cut | None:
    if group.is_pure():
        return None
    blocks = _blocks_for(group, table)
    if blocks:
        if isinstance(group, Numbers) and group.is_narrow():
            group = group.reframed()
        node, shortlist = _survey(group, blocks, table)
    else:
        node, shortlist = _sweep(group, table)
    cuts = shortlist.survivors()
    if not cuts:
        return None
    if len(cuts) > 1:  # only then is the exact tolerance needed
        cuts = contenders(cuts, tree.tolerance(group) / node.unit, node.doubt)
    winner = settle(group, table.columns, cuts) if len(cuts) > 1 else cuts[0]
    ladder = shortlist.ladders[winner.feature]
    if ladder is None:
        threshold = midpoint(winner.below, winner.above)
    else:
        threshold = ladder[bisect_left(ladder, winner.below)]
    low, high = group.parted(table.columns[winner.feature], threshold)
    return QuickCut(winner.feature, threshold, group, low, high)


def _blocks_for(group: Classes | Numbers, table: Table) -> Blocks | None:
    """Only Midpoints cuts every node where it cuts the whole table."""
    if len(group.rows) < len(table) and type(group.problem.thresholds) is not Midpoints:
        return None
    ladders = ladders_of(group.problem.thresholds, table)

    def make() -> Blocks:
        count = 2 + round(1.8 * len(table) ** 0.5 / len(ladders) ** 0.15)  # found by timing
        # Near an end a few rows can gain a lot, so blocks are smaller there.
        quantiles = [(1 - math.cos(math.pi * i / count)) / 2 for i in range(1, count)]
        # A list, so that all features share its ints.
        return Blocks(table.columns, ladders, [list(range(len(table)))], quantiles)

    blocks = table.kept("trees", ladders, make)
    # With fewer rows a block than this, a sweep is quicker than the bounds. A survey may also read
    # all the table's rows, so it is not for the many nodes that hold few of them.
    fewest = 2 if isinstance(group, Numbers) or len(group.by_class) == 2 else 4
    cells = len(group.rows) * len(blocks.spans)
    return blocks if cells > max(fewest * len(blocks.blocks), len(table) / 8) else None


def _sweep(group: Classes | Numbers, table: Table) -> tuple[Node, Shortlist]:
    rule, node = group.problem.thresholds, node_of(group, None)
    ladders: list[Ladder] = [None] * len(table.columns)
    shortlist = Shortlist(table.columns, ladders, group.most_tolerance() / node.unit, node.doubt)
    for feature, column in enumerate(table.columns):
        rows = sorted(group.rows, key=column.__getitem__)
        if type(rule) is not Midpoints:
            ladders[feature] = ladder_of(rule, [column[row] for row in sorted(rows)])
        node.sweep(rows, feature, 0, shortlist)
    return node, shortlist


def _survey(group: Classes | Numbers, blocks: Blocks, table: Table) -> tuple[Node, Shortlist]:
    is_root = len(group.rows) == len(table)
    is_member = [is_root] * len(table)
    if not is_root:
        for row in group.rows:
            is_member[row] = True
    sums = group.sums(blocks, table)
    node = node_of(group, sums)
    tolerance = group.most_tolerance() / node.unit
    shortlist = Shortlist(table.columns, blocks.ladders, tolerance, node.doubt)
    tops, insides = node.survey(blocks, sums, shortlist.margin)
    # An end that parts no rows gains 0, which is no more than any real cut does.
    floor = shortlist.floor = max(tops)[0] - shortlist.margin
    for bound, i in sorted([hope for hope in insides if hope[0] >= floor], reverse=True):
        if bound < shortlist.floor:
            break
        rows, feature = blocks.opened(i), blocks.blocks[i].feature
        if not is_root:
            rows = [row for row in rows if is_member[row]]
        if len(rows) > 1:
            node.sweep(rows, feature, i - 1, shortlist)
    for gain, i in tops:
        if gain >= shortlist.floor:
            feature = blocks.blocks[i].feature
            span = blocks.spans[feature]
            below = _nearest(blocks, range(i, span.start, -1), is_member)
            above = _nearest(blocks, range(i + 1, span.stop), is_member)
            if below and above:
                shortlist.note(feature, max(below), min(above), gain)
    return node, shortlist


def _nearest(blocks: Blocks, indices: range, is_member: list[bool]) -> Sequence[float]:
    """The node's values in the first of those blocks that has any."""
    for i in indices:
        column = blocks.columns[blocks.blocks[i].feature]
        values = [column[row] for row in blocks.rows(i) if is_member[row]]
        if values:
            return values
    return []
