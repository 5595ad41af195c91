"""Each column cut once into blocks of neighbouring values.

The weight in a block bounds how good any cut inside it can be, so a search sorts and sweeps only
the few blocks that could hold the winner.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain, repeat
from operator import ne
from typing import Any, NamedTuple, Optional

from ..inputs import Column

Ladder = Optional[Sequence[float]]  # a column's thresholds; None if every gap has one


def cut_flags(values: Sequence[float], ladder: Ladder) -> list[bool]:
    """For sorted values, whether a threshold parts each from the next. The last is False."""
    keys = values if ladder is None else list(map(bisect_left, repeat(ladder), values))
    return [*map(ne, keys, keys[1:]), False]


class Block(NamedTuple):
    """The rows whose value in a feature is above the previous block's top, up to this top."""

    feature: int
    top: float


class Blocks:
    """The blocks of all features in one list, each feature led by an empty block."""

    def __init__(
        self,
        columns: Sequence[Column],
        ladders: Sequence[Ladder],
        groups: Sequence[Sequence[int]],
        quantiles: Sequence[float],
    ) -> None:
        self.columns, self.ladders, self.groups = columns, ladders, groups
        self.blocks: list[Block] = []
        self.spans: dict[int, range] = {}  # by feature
        self.loose: list[int] = []  # the blocks that may have a threshold inside
        self.solid: list[int] = []  # and the rest
        self.ends_tightly: dict[int, bool] = {}  # whether tops are its only values, or thresholds
        self._skipped: dict[int, int] = {}  # by feature, a block that is found by subtraction
        self._block_of: dict[int, list[int]] = {}  # by feature and row; 0 if it is the skipped one
        self._members: dict[int, Sequence[list[int]]] = {}
        self._sorted: dict[int, list[int]] = {}
        originals: dict[bytes, int] = {}  # a copied column loses every tie to its original
        for feature, column in enumerate(columns):
            first = originals.setdefault(bytes(column), feature)  # type: ignore[arg-type]
            if first == feature and ladders[feature] != []:
                self._cut(feature, quantiles)
        # 8 times the most by which running() can be off, for amounts that total 1
        self.rounding = (len(columns[0]) + max(map(len, self.spans.values())) + 8) * 2.0**-50
        by_row = zip(*self._block_of.values())
        self._homes = (
            [tuple(filter(None, row)) for row in by_row] if self._skipped else list(by_row)
        )

    def _cut(self, feature: int, quantiles: Sequence[float]) -> None:
        column, start = self.columns[feature], len(self.blocks)
        sample = sorted(column[:: len(column) // (8 * len(quantiles)) | 1])
        # Few distinct values are placed once each.
        values = list(set(column)) if 3 * len(set(sample)) < len(sample) else column
        tops, solid = _tops(sample, values, self.ladders[feature], quantiles)
        places = list(map(bisect_left, repeat(tops), values))
        index_of = [0] * len(tops)
        for place in sorted({0, *places}):
            index_of[place] = len(self.blocks)
            self.blocks.append(Block(feature, tops[place]))
        span = self.spans[feature] = range(start, len(self.blocks))
        self.ends_tightly[feature] = solid
        self.solid += span if solid else span[:1]
        self.loose += () if solid else span[1:]
        ((place, count),) = Counter(map(bisect_left, repeat(tops), sample)).most_common(1)
        if count / len(sample) > 0.2 + 100 / len(column):  # as is most of a sparse column
            self._skipped[feature], index_of[place] = index_of[place], 0
        found = [index_of[place] for place in places]
        if values is not column:
            found = list(map(dict(zip(values, found)).__getitem__, column))
        self._block_of[feature] = found

    def members(self, index: int) -> Sequence[list[int]]:
        """A block's rows, by group. A feature's rows are dealt out when first asked for."""
        if index not in self._members:
            feature = self.blocks[index].feature
            span, block_of = self.spans[feature], self._block_of[feature]
            self._members.update({i: [[] for _ in self.groups] for i in span})
            for group, rows in enumerate(self.groups):
                buckets = {i: self._members[i][group] for i in span}
                buckets[0] = buckets[self._skipped.get(feature, span.start)]
                for row in rows:
                    buckets[block_of[row]].append(row)
        return self._members[index]

    def values(self, index: int) -> list[float]:
        column = self.columns[self.blocks[index].feature]
        return [column[row] for rows in self.members(index) for row in rows]

    def opened(self, index: int) -> list[int]:
        """A loose block's rows in order; none if it proves to have no threshold inside."""
        if index not in self._sorted:
            feature = self.blocks[index].feature
            column = self.columns[feature]
            rows = sorted(chain(*self.members(index)), key=column.__getitem__)
            if not cut_flags([column[rows[0]], column[rows[-1]]], self.ladders[feature])[0]:
                self.loose, rows = [i for i in self.loose if i != index], []
                self.solid.append(index)
            self._sorted[index] = rows
        return self._sorted[index]

    def running(self, rows: Iterable[int], amounts: Sequence[Any], zero: Any = 0.0) -> list[Any]:
        """For each block, the sum of those rows' amounts up to its top."""
        sums, homes = [zero] * len(self.blocks), self._homes
        for row, amount in zip(rows, amounts):
            for index in homes[row]:
                sums[index] = sums[index] + amount  # the hottest line; += is a tenth slower
        add_up: Any = math.fsum if isinstance(zero, float) else sum  # whose floats vary by version
        total = add_up(amounts) if self._skipped else zero
        running: list[Any] = []
        for feature, span in self.spans.items():
            own = sums[span.start : span.stop]
            if feature in self._skipped:
                own[self._skipped[feature] - span.start] = total - add_up(own)
            running += accumulate(own)
        return running


def _tops(
    sample: Column, values: Column, ladder: Ladder, quantiles: Sequence[float]
) -> tuple[list[float], bool]:
    """Where blocks end, and whether no threshold is left inside. Any choice gives one answer."""
    if ladder is not None and len(ladder) <= max(16, 2 * len(quantiles)):
        return [-math.inf, *ladder, math.inf], True
    if ladder is None and len(values) <= 2 * len(quantiles):
        return [-math.inf, *sorted(set(values))], True
    tops = [sample[int(quantile * len(sample))] for quantile in quantiles]
    if ladder is not None:
        tops = [ladder[min(bisect_left(ladder, top), len(ladder) - 1)] for top in tops]
    else:  # a frequent value gets a block to itself
        tops += [math.nextafter(a, -math.inf) for a, b in zip(tops, tops[1:]) if a == b]
    return sorted({-math.inf, *tops, math.inf}), False
