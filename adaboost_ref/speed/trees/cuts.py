"""A node's best cut: by the blocks' bounds when it is large, else by a sorted sweep.

Both keep every cut whose rough gain is within the tolerance, plus twice the doubt, of the best
seen. A block is passed over only if its bound, which is as doubtful as a gain, is below that. So
the shortlist holds every cut that ties with the best, and ties.py chooses among them.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Container, Sequence
from contextlib import suppress

from ...algorithms import tree
from ...algorithms.adaboost import Midpoints, midpoint
from ...algorithms.tree import Cut, Group
from ..blocks import Blocks
from ..table import Table, as_table
from ..thresholds import Ladder, Unordered, ladder_of, ladders_of
from .gains import Node, node_of
from .groups import Classes, Numbers, quick_group
from .ties import Candidate, contenders, settle

KNOWN = (tree.gini, tree.entropy, tree.misclassified, tree.squared_error)
ROWS_A_BLOCK = 4  # with fewer, a sweep is quicker than the bounds


def best_cut(group: Group) -> Cut | None:
    """tree.best_cut, sooner."""
    problem = group.problem
    if problem.impurity in KNOWN:
        table = as_table(problem.X)
        with suppress(Unordered):
            return _best_cut(quick_group(group, table), table)
    return tree.best_cut(Group(problem._replace(X=list(problem.X)), sorted(group.rows)))


def _best_cut(group: Classes | Numbers, table: Table) -> Cut | None:
    if len(group.tally) == 1:
        return None
    blocks = _blocks_for(group, table)
    node, tolerance = node_of(group, blocks), tree.tolerance(group)
    shortlist = Shortlist(node, tolerance / node.unit)
    if blocks:
        _survey(node, blocks, table, shortlist)
    else:
        _sweep(node, table, shortlist)
    if not shortlist.cuts:
        return None
    cuts = contenders(shortlist.survivors(), shortlist.tolerance, node.doubt)
    winner = cuts[0]
    if len(cuts) > 1:
        winner = settle(group, table.columns, cuts, tolerance)
    ladder = shortlist.ladders[winner.feature]
    if ladder is None:
        threshold = midpoint(winner.below, winner.above)
    else:
        threshold = ladder[bisect_left(ladder, winner.below)]
    low, high = group.parted(table.columns[winner.feature], threshold)
    return Cut(winner.feature, threshold, group, low, high)


def _blocks_for(group: Group, table: Table) -> Blocks | None:
    """Only Midpoints cuts every node where it cuts the whole table."""
    if len(group.rows) < len(table) and type(group.problem.thresholds) is not Midpoints:
        return None
    ladders = ladders_of(group.problem.thresholds, table)

    def make() -> Blocks:
        count = 2 + round(1.8 * len(table) ** 0.5 / len(ladders) ** 0.15)  # found by timing
        # Near an end a few rows can gain a lot, so blocks are smaller there.
        quantiles = [(1 - math.cos(math.pi * i / count)) / 2 for i in range(1, count)]
        return Blocks(table.columns, ladders, [range(len(table))], quantiles)

    blocks = table.kept("trees", ladders, make)
    if len(group.rows) * len(blocks.spans) > ROWS_A_BLOCK * len(blocks.blocks):
        return blocks
    return None


class Shortlist:
    """The cuts that came near the best so far. `feature` is the one being swept."""

    def __init__(self, node: Node, tolerance: float) -> None:
        self.tolerance, self.margin = tolerance, tolerance + 2 * node.doubt
        self.floor, self.feature = -math.inf, 0
        self.ladders: dict[int, Ladder] = {}
        self.cuts: list[tuple[int, float, float, float]] = []

    def turn_to(self, feature: int, ladder: Ladder) -> None:
        self.feature, self.ladders[feature] = feature, ladder

    def note(self, below: float, above: float, gain: float) -> float:
        ladder = self.ladders[self.feature]
        if ladder is None or bisect_left(ladder, below) < bisect_left(ladder, above):
            if gain - self.margin > self.floor:
                self.floor = gain - self.margin
            self.cuts.append((self.feature, below, above, gain))
        return self.floor

    def survivors(self) -> list[Candidate]:
        """In the literal order, and each once: blocks that hold no row of a node end alike."""
        gains = {
            (j, below, above): gain for j, below, above, gain in self.cuts if gain >= self.floor
        }
        return [Candidate(*place, gains[place]) for place in sorted(gains)]


def _sweep(node: Node, table: Table, shortlist: Shortlist) -> None:
    rule, group = node.group.problem.thresholds, node.group
    sure = node.ceiling - shortlist.tolerance + 2 * node.doubt  # such a gain ties with any other
    for feature, column in enumerate(table.columns):
        rows = sorted(group.rows, key=column.__getitem__)
        if column[rows[0]] == column[rows[-1]]:
            continue
        ladder = None
        if type(rule) is not Midpoints:
            ladder = ladder_of(rule, [column[row] for row in sorted(rows)])
        shortlist.turn_to(feature, ladder)
        node.sweep_all(rows, column, shortlist.floor, shortlist.note)
        if shortlist.floor + shortlist.margin >= sure and shortlist.survivors()[0].gain >= sure:
            return


def _survey(node: Node, blocks: Blocks, table: Table, shortlist: Shortlist) -> None:
    members: Container[int] = range(len(table))
    is_root = len(node.group.rows) == len(table)
    if not is_root:
        members = set(node.group.rows)
    gains, bounds = node.survey(blocks, table)
    # An end that parts no rows gains 0, which is no more than any real cut does.
    shortlist.floor = max(gains) - shortlist.margin
    hopeful = [(bound, i) for bound, i in zip(bounds, blocks.loose) if bound >= shortlist.floor]
    for bound, i in sorted(hopeful, reverse=True):
        if bound < shortlist.floor:
            break
        rows, feature = blocks.opened(i), blocks.blocks[i].feature
        if not is_root:
            rows = [row for row in rows if row in members]
        shortlist.turn_to(feature, blocks.ladders[feature])
        node.sweep_block(i, rows, blocks.columns[feature], shortlist.floor, shortlist.note)
    for i in [i for i, gain in enumerate(gains) if gain >= shortlist.floor]:
        feature = blocks.blocks[i].feature
        span = blocks.spans[feature]
        below = _nearest(blocks, range(i, span.start, -1), members)
        above = _nearest(blocks, range(i + 1, span.stop), members)
        if below and above:
            shortlist.turn_to(feature, blocks.ladders[feature])
            shortlist.note(max(below), min(above), gains[i])


def _nearest(blocks: Blocks, indices: range, members: Container[int]) -> Sequence[float]:
    """The node's values in the first of those blocks that has any."""
    for i in indices:
        feature, top = blocks.blocks[i]
        if blocks.ends_tightly[feature] and blocks.ladders[feature] is None:
            if any(row in members for row in blocks.rows(i)):
                return [top]
            continue
        values = [blocks.columns[feature][row] for row in blocks.rows(i) if row in members]
        if values:
            return values
    return []
