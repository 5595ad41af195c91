"""Each column cut once into blocks of neighbouring values.

The weight in a block bounds how good any cut inside it can be, so a search sorts and sweeps only
the few blocks that could hold the winner.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate, chain, repeat
from operator import ne
from typing import Any, Optional

from ..inputs import Column

Ladder = Optional[Sequence[float]]  # a column's thresholds; None if every gap has one


def cut_flags(values: Sequence[float], ladder: Ladder) -> list[bool]:
    """For sorted values, whether a threshold parts each from the next. The last is False."""
    keys = values if ladder is None else list(map(bisect_left, repeat(ladder), values))
    return [*map(ne, keys, keys[1:]), False]


class Block:
    """The rows, by group, whose value is above the previous block's top and at most this one's."""

    def __init__(self, feature: int, column: Column, top: float, groups: Sequence[list[int]]):
        self.feature, self.column, self.top, self.groups = feature, column, top, groups

    @cached_property
    def rows(self) -> list[int]:
        return sorted(chain(*self.groups), key=self.column.__getitem__)

    def values(self, rows: Iterable[int] | None = None) -> list[float]:
        column = self.column
        return [column[row] for row in (chain(*self.groups) if rows is None else rows)]


class Blocks:
    """The blocks of all features in one list, each feature led by an empty block."""

    def __init__(
        self,
        columns: Sequence[Column],
        ladders: Sequence[Ladder],
        groups: Sequence[Sequence[int]],
        quantiles: Sequence[float],
    ) -> None:
        self.ladders = ladders
        self.blocks: list[Block] = []
        self.spans: dict[int, range] = {}  # by feature
        self.loose: list[int] = []  # the blocks that may have a threshold inside
        self._skipped: list[tuple[int, range]] = []
        originals: dict[bytes, int] = {}  # a copied column loses every tie to its original
        homes = [
            self._add(feature, column, groups, quantiles)
            for feature, column in enumerate(columns)
            if ladders[feature] != [] and originals.setdefault(bytes(column), feature) == feature  # type: ignore[arg-type]
        ]
        self._homes = list(zip(*homes))  # for each row, its block in each feature
        if self._skipped:
            self._homes = [tuple(filter(None, row)) for row in self._homes]

    def _add(
        self,
        feature: int,
        column: Column,
        groups: Sequence[Sequence[int]],
        quantiles: Sequence[float],
    ) -> list[int]:
        """Cut one column into blocks. Return each row's block, or 0 where it need not be summed."""
        tops, solid = _tops(column, self.ladders[feature], quantiles)
        places = list(map(bisect_left, repeat(tops), column))
        buckets: list[list[list[int]]] = [[[] for _ in tops] for _ in groups]
        for rows, bucket in zip(groups, buckets):
            for row in rows:
                bucket[places[row]].append(row)
        start, indices = len(self.blocks), []
        for top, members in zip(tops, zip(*buckets)):
            indices.append(len(self.blocks))
            if any(members) or top == -math.inf:
                self.blocks.append(Block(feature, column, top, members))
        span = self.spans[feature] = range(start, len(self.blocks))
        self.loose += [] if solid else span[1:]
        sizes = [sum(map(len, members)) for members in zip(*buckets)]
        if max(sizes) > 100 + len(column) // 5:  # most of a sparse column: get it by subtraction
            largest = sizes.index(max(sizes))
            self._skipped.append((indices[largest], span))
            indices[largest] = 0
        return [indices[place] for place in places]

    def has_cut(self, index: int) -> bool:
        """Whether a loose block has a threshold inside. If not, it is loose no longer."""
        block = self.blocks[index]
        first, last = block.column[block.rows[0]], block.column[block.rows[-1]]
        ladder = self.ladders[block.feature]
        if first < last if ladder is None else cut_flags([first, last], ladder)[0]:
            return True
        self.loose = [other for other in self.loose if other != index]
        return False

    def running(self, rows: Iterable[int], amounts: Sequence[Any], zero: Any = 0.0) -> list[Any]:
        """For each block, the sum of those rows' amounts up to its top."""
        sums, homes = [zero] * len(self.blocks), self._homes
        for row, amount in zip(rows, amounts):
            for index in homes[row]:
                sums[index] += amount
        total = sum(amounts, zero)
        for index, span in self._skipped:
            sums[index] = total - sum(sums[span.start : span.stop], zero)
        for span in self.spans.values():
            sums[span.start] = -total  # brings the running sum back to zero
        sums[0] = zero
        return list(accumulate(sums))


def _tops(column: Column, ladder: Ladder, quantiles: Sequence[float]) -> tuple[list[float], bool]:
    """Where blocks end, and whether no threshold is left inside. Any choice gives one answer."""
    if ladder is not None and len(ladder) <= max(16, 2 * len(quantiles)):
        return [-math.inf, *ladder, math.inf], True
    sample = sorted(column[:: len(column) // (8 * len(quantiles)) | 1])
    tops = [sample[int(quantile * len(sample))] for quantile in quantiles]
    if ladder is not None:
        tops = [ladder[min(bisect_left(ladder, top), len(ladder) - 1)] for top in tops]
    elif len(set(sample)) <= 2 * len(quantiles) >= len(distinct := set(column)):
        return [-math.inf, *sorted(distinct)], True
    else:  # a frequent value gets a block to itself
        tops += [math.nextafter(a, -math.inf) for a, b in zip(tops, tops[1:]) if a == b]
    return sorted({-math.inf, *tops, math.inf}), False
