"""The best split of a node: by the blocks' bounds when it is large, else by a plain sweep."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Sequence
from itertools import compress

from ..inputs import Column, check_some_threshold
from ..search import TOLERANCE
from ..speed.blocks import Blocks, Ladder, cut_flags
from ..speed.walk import check_rule, useful_thresholds
from ..thresholds import Midpoints, Thresholds, midpoint
from .criteria import Node, Scratch
from .tree import first_greatest

Cut = tuple[int, float, float]  # a feature, a value that ends the low side, and the gain


class Splitter:
    def __init__(self, columns: Sequence[Column], rule: Thresholds) -> None:
        check_rule(rule)
        ladders = [useful_thresholds(rule, column, j) for j, column in enumerate(columns)]
        check_some_threshold(any(ladder != [] for ladder in ladders), rule)
        self.rule, self.n_rows = rule, len(columns[0])
        self.scratch = Scratch(self.n_rows)
        count = 2 + round(2.5 * self.n_rows**0.5 / len(columns) ** 0.15)
        # Near an end a few rows can gain a lot, so blocks are smaller there.
        quantiles = [(1 - math.cos(math.pi * i / count)) / 2 for i in range(1, count)]
        self.table = Blocks(columns, ladders, [range(self.n_rows)], quantiles)
        self.columns = [list(column) for column in columns]
        # Only Midpoints cuts every node where it cuts the whole table.
        self.large = self.n_rows
        if isinstance(rule, Midpoints):
            self.large = round(2 * len(self.table.blocks) / len(self.table.spans))

    def best(self, node: Node) -> tuple[int, float, float] | None:
        """The feature, threshold and gain of the best split, if there is any. Spec: Splits."""
        cuts = self._by_blocks(node) if len(node.rows) >= self.large else []
        cuts = cuts or self._by_sweep(node)
        if not cuts:
            return None
        feature, top, gain = cuts[first_greatest([cut[2] for cut in cuts], node.scale)]
        column = self.columns[feature]
        values = [column[row] for row in node.rows]
        below = max([x for x in values if x <= top])
        ladder = useful_thresholds(self.rule, values, feature)
        if ladder is None:
            threshold = midpoint(below, min([x for x in values if x > top]))
        else:
            threshold = ladder[bisect_left(ladder, below)]
        return feature, threshold, gain * node.unit if gain > TOLERANCE * node.scale else 0.0

    def _by_blocks(self, node: Node) -> list[Cut]:
        """The cuts near the best, in order; none if nothing gains, for then all of them tie."""
        table, margin = self.table, 2 * TOLERANCE * node.scale
        sums, gains, bounds = node.survey(table)
        floor = max(gains) - margin
        cuts = [
            (table.blocks[i].feature, table.blocks[i].top, gain)
            for i, gain in enumerate(gains)
            if gain >= floor
        ]
        hopeful = [(bound, i) for bound, i in zip(bounds, table.loose) if bound >= floor]
        members = set(node.rows) if len(node.rows) < self.n_rows else None
        for bound, i in sorted(hopeful, reverse=True):
            if bound >= floor and (rows := table.opened(i)):
                block = table.blocks[i]
                rows = rows if members is None else list(filter(members.__contains__, rows))
                column = self.columns[block.feature]
                values = [column[row] for row in rows]
                ladder = table.ladders[block.feature]
                floor = _scan(node, block.feature, rows, values, ladder, sums[i - 1], floor, cuts)
        return sorted(cut for cut in cuts if cut[2] >= floor) if floor > margin else []

    def _by_sweep(self, node: Node) -> list[Cut]:
        cuts: list[Cut] = []
        floor, perfect = -math.inf, node.ceiling - 2.01 * TOLERANCE * node.scale
        for feature, column in enumerate(self.columns):
            rows = sorted(node.rows, key=column.__getitem__)
            if column[rows[0]] < column[rows[-1]]:
                values = [column[row] for row in rows]
                ladder = useful_thresholds(self.rule, values, feature)
                floor = _scan(node, feature, rows, values, ladder, node.start, floor, cuts)
                if floor >= perfect:  # later features can only tie
                    break
        return cuts


def _scan(
    node: Node,
    feature: int,
    rows: Sequence[int],
    values: Sequence[float],
    ladder: Ladder,
    start: object,
    floor: float,
    cuts: list[Cut],
) -> float:
    """Add to `cuts` those among sorted rows that are near the best, and return the new floor."""
    flags = cut_flags(values, ladder)
    gains = node.sweep(rows, flags, start)
    if gains and (best := max(gains)) >= floor:
        floor = max(floor, best - 2 * TOLERANCE * node.scale)
        near = zip(compress(values, flags), gains)
        cuts += [(feature, top, gain) for top, gain in near if gain >= floor]
    return floor
