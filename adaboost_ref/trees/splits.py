"""The best split of a node: by the blocks' bounds when it is large, else by a plain sweep."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Container, Sequence
from typing import NamedTuple

from ..inputs import Column, check_some_threshold
from ..search import TOLERANCE
from ..speed.blocks import Blocks, Ladder
from ..speed.walk import check_rule, useful_thresholds
from ..thresholds import Midpoints, Thresholds, midpoint
from .node import Node
from .tree import first_greatest

Best = tuple[int, float, float]  # a feature, a threshold and the gain


class Cut(NamedTuple):
    feature: int
    below: float  # the values on either side of it,
    above: float
    gain: float
    block: int | None = None  # or else the block that it ends


class Shortlist:
    """The cuts that came near the best so far. `feature` and `ladder` are those being swept."""

    def __init__(self, node: Node) -> None:
        self.margin = 2 * (TOLERANCE * node.scale + node.doubt)
        self.floor, self.feature = -math.inf, 0
        self.ladder: Ladder = None
        self.cuts: list[tuple[int, float, float, float, int | None]] = []

    def note(self, below: float, above: float, gain: float) -> float:
        ladder = self.ladder
        if ladder is None or bisect_left(ladder, below) < bisect_left(ladder, above):
            self.floor = max(self.floor, gain - self.margin)
            self.cuts.append((self.feature, below, above, gain, None))
        return self.floor

    def survivors(self) -> list[Cut]:
        return sorted(Cut(*cut) for cut in self.cuts if cut[3] >= self.floor)


class Splitter:
    def __init__(self, columns: Sequence[Column], rule: Thresholds) -> None:
        check_rule(rule)
        ladders = [useful_thresholds(rule, column, j) for j, column in enumerate(columns)]
        check_some_threshold(any(ladder != [] for ladder in ladders), rule)
        self.rule, self.n_rows = rule, len(columns[0])
        count = 2 + round(1.6 * self.n_rows**0.5 / len(columns) ** 0.15)  # found by timing
        # Near an end a few rows can gain a lot, so blocks are smaller there.
        quantiles = [(1 - math.cos(math.pi * i / count)) / 2 for i in range(1, count)]
        self.table = Blocks(columns, ladders, [range(self.n_rows)], quantiles)
        self.columns = [list(column) for column in columns]
        # Only Midpoints cuts every node where it cuts the whole table.
        self.large = self.n_rows
        if isinstance(rule, Midpoints):
            self.large = round(4 * len(self.table.blocks) / len(self.table.spans))

    def best(self, node: Node) -> Best | None:
        """None if there is no split, or if the node's doubt leaves it open. Spec: Splits."""
        members = set(node.rows) if self.large <= len(node.rows) < self.n_rows else None
        cuts = self._by_blocks(node, members) if len(node.rows) >= self.large else []
        if node.doubt and len(cuts) != 1:
            return None
        if not (cuts := cuts or self._by_sweep(node)):
            return None
        cut = cuts[first_greatest([cut.gain for cut in cuts], node.scale)]
        below, above = cut[1:3] if cut.block is None else self._neighbours(cut.block, members)
        ladder = self._ladder(cut.feature, node)
        threshold = midpoint(below, above) if ladder is None else ladder[bisect_left(ladder, below)]
        return cut.feature, threshold, cut.gain * node.unit * (cut.gain > TOLERANCE * node.scale)

    def _ladder(self, feature: int, node: Node) -> Ladder:
        if self.table.ladders[feature] is None or len(node.rows) == self.n_rows:
            return self.table.ladders[feature]
        column = self.columns[feature]
        return useful_thresholds(self.rule, [column[row] for row in node.rows], feature)

    def _neighbours(self, index: int, members: Container[int] | None) -> tuple[float, float]:
        """The node's values on either side of a block's end."""
        feature = self.table.blocks[index].feature
        column, span = self.columns[feature], self.table.spans[feature]

        def nearest(indices: range) -> list[float]:
            blocks = (self.table.members(i)[0] for i in indices)
            found = (
                [column[r] for r in rows if members is None or r in members] for rows in blocks
            )
            return next(filter(None, found))

        return max(nearest(range(index, span.start, -1))), min(nearest(range(index + 1, span.stop)))

    def _by_blocks(self, node: Node, members: set[int] | None) -> list[Cut]:
        """The cuts near the best, in order; none if nothing gains, for then all of them tie."""
        table, best = self.table, Shortlist(node)
        sums, gains, bounds = node.survey(table)
        floor = best.floor = max(gains) - best.margin
        ends = [i for i, gain in enumerate(gains) if gain >= floor]
        best.cuts = [Cut(*table.blocks[i], math.inf, gains[i], i) for i in ends]
        hopeful = [(bound, i) for bound, i in zip(bounds, table.loose) if bound >= floor]
        for bound, i in sorted(hopeful, reverse=True):
            if bound >= best.floor and (rows := table.opened(i)):
                best.feature = table.blocks[i].feature
                best.ladder = table.ladders[best.feature]
                rows = rows if members is None else list(filter(members.__contains__, rows))
                start = [each[i - 1] for each in sums]
                node.sweep(rows, self.columns[best.feature], start, best.floor, best.note)
        return best.survivors() if best.floor > best.margin else []

    def _by_sweep(self, node: Node) -> list[Cut]:
        best = Shortlist(node)
        for feature, column in enumerate(self.columns):
            rows = sorted(node.rows, key=column.__getitem__)
            if column[rows[0]] < column[rows[-1]]:
                best.feature, best.ladder = feature, self._ladder(feature, node)
                node.sweep(rows, column, node.start, best.floor, best.note)
                if best.floor >= node.ceiling - 1.005 * best.margin:  # later ones can only tie
                    break
        return best.survivors()
