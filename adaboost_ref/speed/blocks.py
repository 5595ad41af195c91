"""Each column cut once into blocks of neighbouring values.

The weight in a block bounds how good any cut inside it can be, so a search sorts and sweeps only
the few blocks that could hold the winner. Where the blocks end changes the time, not the answer.
"""

from __future__ import annotations

import math
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain, compress, repeat
from operator import eq, ne
from typing import Any, NamedTuple

from ..algorithms.adaboost import Floats
from .thresholds import Ladder

Members = Sequence[list[int]]  # a block's rows, by group
ROUNDING = 2.0**-53  # the most by which one addition is off, as a share of the sum
RARE = 32  # of a feature with under 1 row in this many off its commonest block, little is kept


def cut_flags(values: Floats, ladder: Ladder) -> list[bool]:
    """For sorted values, whether a threshold parts each from the next. The last is False."""
    keys = values
    if ladder is not None:
        keys = [bisect_left(ladder, value) for value in values]
    return [*map(ne, keys, keys[1:]), False]


class Block(NamedTuple):
    """The rows whose value in a feature is above the previous block's top, up to this top."""

    feature: int
    top: float


class Blocks:
    """The blocks of all features in one list, each feature led by an empty block."""

    def __init__(
        self,
        columns: Sequence[Floats],
        ladders: Sequence[Ladder],
        groups: Sequence[Sequence[int]],
        quantiles: Floats,
    ) -> None:
        self.columns, self.ladders, self.groups = columns, ladders, groups
        self.blocks: list[Block] = []
        self.spans: dict[int, range] = {}  # by feature
        self.loose: dict[int, None] = {}  # in order, the blocks that may have a threshold inside
        self.solid: list[int] = []  # and the rest
        self.ends_tightly: dict[int, bool] = {}  # whether tops are its only values, or thresholds
        self._skipped: dict[int, int] = {}  # by feature, a block that is found by subtraction
        self._block_of: dict[int, list[int]] = {}  # by feature and row; 0 if it is the skipped one
        self._rare: dict[int, dict[int, int]] = {}  # the same, where it is nearly all zeros
        self._members: dict[int, list[Members]] = {}
        self._sorted: dict[int, list[int]] = {}
        for feature in self._originals():
            self._cut(feature, quantiles)
        self.longest = max(map(len, self.spans.values()), default=0)
        self._homes = self._homes_by_row()

    def _originals(self) -> Iterable[int]:
        """The features that have a threshold. A copy of an earlier one loses every tie to it."""
        seen: dict[int, int] = {}
        for feature, (column, ladder) in enumerate(zip(self.columns, self.ladders)):
            cells = column.tobytes() if isinstance(column, array) else tuple(column)
            first = seen.setdefault(hash(cells), feature)
            is_copy = (
                first != feature
                and ladder == self.ladders[first]
                and all(map(eq, column, self.columns[first]))
            )
            if ladder != [] and not is_copy:
                yield feature

    def _cut(self, feature: int, quantiles: Floats) -> None:
        column, start = self.columns[feature], len(self.blocks)
        stride = len(column) // (8 * len(quantiles)) | 1  # odd, so that it sees alternating rows
        sample = sorted(column[::stride])
        values = column
        if 3 * len(set(sample)) < len(sample):  # few distinct values are placed once each
            values = list(set(column))
        tops, tight = _tops(sample, values, self.ladders[feature], quantiles)
        places = list(map(bisect_left, repeat(tops), values))
        index_of = [0] * len(tops)
        for place in sorted({0, *places}):
            index_of[place] = len(self.blocks)
            self.blocks.append(Block(feature, tops[place]))
        span = self.spans[feature] = range(start, len(self.blocks))
        self.ends_tightly[feature] = tight
        if tight:
            self.solid += span
        else:
            self.solid += span[:1]
            self.loose.update(dict.fromkeys(span[1:]))
        ((commonest, count),) = Counter(map(bisect_left, repeat(tops), sample)).most_common(1)
        if count / len(sample) > 0.2 + 100 / len(column):  # as is most of a sparse column
            self._skipped[feature] = index_of[commonest]
            index_of[commonest] = 0
        found = [index_of[place] for place in places]
        if values is not column:
            found = list(map(dict(zip(values, found)).__getitem__, column))
        if feature in self._skipped and RARE * (len(found) - found.count(0)) < len(found):
            self._rare[feature] = {row: found[row] for row in compress(range(len(found)), found)}
        else:
            self._block_of[feature] = found

    def _homes_by_row(self) -> list[tuple[int, ...]]:
        """Each row's blocks, but for the skipped ones."""
        by_row = zip(*self._block_of.values())
        if not self._skipped:
            return list(by_row)
        homes = [tuple(filter(None, row)) for row in by_row] or [()] * len(self.columns[0])
        extras: dict[int, list[int]] = {}
        for found in self._rare.values():
            for row, index in found.items():
                extras.setdefault(row, []).append(index)
        for row, indices in extras.items():
            homes[row] += tuple(indices)
        return homes

    def members(self, feature: int) -> list[Members]:
        """The rows of each block in a feature. They are dealt out when first asked for."""
        if feature in self._members:
            return self._members[feature]
        span = self.spans[feature]
        members: list[Members] = [[[] for _ in self.groups] for _ in span]
        if feature in self._rare:
            block_of = [0] * len(self.columns[feature])
            for row, index in self._rare[feature].items():
                block_of[row] = index
        else:
            block_of = self._block_of[feature]
            self._members[feature] = members
        for group, rows in enumerate(self.groups):
            buckets = {index: block[group] for index, block in zip(span, members)}
            buckets[0] = buckets[self._skipped.get(feature, span.start)]
            for row in rows:
                buckets[block_of[row]].append(row)
        return members

    def rows(self, index: int) -> Iterable[int]:
        feature = self.blocks[index].feature
        return chain(*self.members(feature)[index - self.spans[feature].start])

    def values(self, index: int) -> list[float]:
        column = self.columns[self.blocks[index].feature]
        return [column[row] for row in self.rows(index)]

    def opened(self, index: int) -> list[int]:
        """A loose block's rows in order; none if it proves to have no threshold inside."""
        if index not in self._sorted:
            feature = self.blocks[index].feature
            column = self.columns[feature]
            rows = sorted(self.rows(index), key=column.__getitem__)
            if not cut_flags([column[rows[0]], column[rows[-1]]], self.ladders[feature])[0]:
                del self.loose[index]
                self.solid.append(index)
                rows = []
            self._sorted[index] = rows
        return self._sorted[index]

    def rounding(self, n_rows: int) -> float:
        """The most by which `running` can be off, as a share of all the amounts' sizes.

        A sum rests on at most two additions for each row and each block of its feature.
        """
        return 2 * (n_rows + self.longest + 8) * ROUNDING

    def running(self, rows: Iterable[int], amounts: Sequence[Any], zero: Any = 0.0) -> list[Any]:
        """For each block, the sum of those rows' amounts up to its top."""
        sums, homes = [zero] * len(self.blocks), self._homes
        for row, amount in zip(rows, amounts):
            for index in homes[row]:
                sums[index] = sums[index] + amount  # the hottest line; += is a tenth slower
        total = sum(amounts) if self._skipped else zero
        running: list[Any] = []
        for feature, span in self.spans.items():
            own = sums[span.start : span.stop]
            if feature in self._skipped:
                own[self._skipped[feature] - span.start] = total - sum(own)
            running += accumulate(own)
        return running


def _tops(
    sample: Floats, values: Floats, ladder: Ladder, quantiles: Floats
) -> tuple[list[float], bool]:
    """Where blocks end, and whether no threshold is left inside."""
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
