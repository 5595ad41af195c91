"""Narrow the stumps down to those that the literal search could choose.

Let P and N be the weight of all +1 and all -1 rows, and p and n their weight at or below a
threshold. Polarity +1 then errs by N + (p - n), and polarity -1 by P - (p - n). Across a block p
and n only grow, so p - n stays between (p before - n after) and (p after - n before). A block whose
range cannot match the best error seen is not opened. When one is, we note by how much it fell short
of those bounds. A shortfall is a sum of weights, so it shrinks no faster than they do, and it
tightens the bounds for some rounds to come.

Why rounding cannot lose the winner. The weights sum to 1, so an addition here is off by at most
2**-54, in whatever order it is made. A total rests on at most twice as many additions as there
are rows, and blocks in a feature; an update scales its error and adds a little more.
`Totals.slack` is 8 times that worst case. An estimate of an error uses three totals and one sweep,
so it is within half the slack. A stump is dropped only if, by more than the slack, it is worse than
an earlier stump or too much worse than another to tie with it. So the survivors hold the literal
winner and a stump of least error, and the literal weighted_error and first_least decide among them.

When a crowd survives, weighing each would take quadratic time. The same narrowing then runs on the
weights as exact integers, with no slack, and gives each survivor's error to the last bit.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, compress, islice, product
from operator import sub
from typing import Any, NamedTuple

from ..inputs import Dataset, check_some_threshold
from ..search import TOLERANCE, first_least, weighted_error
from ..stump import Stump
from ..thresholds import Thresholds, midpoint
from .blocks import Blocks, cut_flags
from .exact import as_integers
from .totals import NEGLIGIBLE, Outcome, Totals
from .walk import check_rule, useful_thresholds

CROWD = 24
CACHED_ROWS = 4_000  # with more, visiting rows in memory order pays for sorting them


class Cut(NamedTuple):
    """A stump whose low side ends with the value `top`, which lies in that block."""

    block: int
    top: float
    polarity: int
    error: Any


class FastSearch:
    """Call it with each round's weights in turn, for best_stump's answer and its mistakes."""

    def __init__(self, data: Dataset, rule: Thresholds) -> None:
        check_rule(rule)
        ladders = [useful_thresholds(rule, column, j) for j, column in enumerate(data.columns)]
        check_some_threshold(any(ladder != [] for ladder in ladders), rule)
        self.labels = labels = data.labels
        self.groups = [[i for i, label in enumerate(labels) if label == k] for k in (0, 1)]
        count = 2 + round(len(labels) ** 0.5 / len(ladders) ** 0.15)  # found by timing
        self.table = Blocks(
            data.columns, ladders, self.groups, [i / count for i in range(1, count)]
        )
        self.totals = Totals(self.table, self.groups)
        self.last: Outcome | None = None
        self.by_class = {
            wrong: [wrong[label] for label in labels] for wrong in product((False, True), repeat=2)
        }
        self.ends_in_stump = self._ends_in_stump()
        self.shortfalls: dict[int, tuple[float, float]] = {}
        self.fade = 1.0  # what the stored shortfalls are to be multiplied by

    def _ends_in_stump(self) -> list[bool]:
        """Of the stumps that part no rows, which all tie, only the first can win."""
        flags, constant = [True] * len(self.table.blocks), None
        for feature, span in self.table.spans.items():
            flags[span[0]] = flags[span[-1]] = False
            if constant is None:
                ladder, column = self.table.ladders[feature], self.table.columns[feature]
                if ladder is None or ladder[0] < min(column):
                    constant = span[0]
                elif ladder[-1] >= max(column):
                    constant = span[-1]
        if constant is not None:
            flags[constant] = True
        return flags

    def __call__(self, weights: Sequence[float]) -> tuple[Stump, list[bool]]:
        self.totals.update(weights, self.last)
        self.fade *= self.totals.shrink
        if self.fade < NEGLIGIBLE:
            self.shortfalls, self.fade = {}, 1.0
        slack = self.totals.slack
        tie = 2 * TOLERANCE + slack
        patience = 8 * CROWD + len(weights) // 50  # errors may fall step by step through a block
        found = list(islice(self._narrow(weights, self.totals.running, slack, tie), patience))
        least = min(cut.error for cut in found)
        cuts = [cut for cut in found if cut.error < least + tie]
        if len(cuts) > CROWD or len(found) == patience:
            cuts = [self._best_of_crowd(weights)]
        outcomes = [self._outcome(cut) for cut in cuts]
        best = 0
        if len(cuts) > 1:
            best = first_least([weighted_error(weights, each.mistakes) for each in outcomes])
        self.last = outcomes[best]
        return self._stump(cuts[best]), self.last.mistakes

    def restart(self) -> None:
        """Call this if the next weights will not be the update for the stump just returned."""
        self.last, self.fade = None, 0.0

    def _best_of_crowd(self, weights: Sequence[float]) -> Cut:
        whole, scale = as_integers(weights)
        running = [self.table.running(rows, [whole[i] for i in rows], 0) for rows in self.groups]
        cuts = list(self._narrow(whole, running, 0, scale // round(0.5 / TOLERANCE)))
        return cuts[first_least([cut.error / scale for cut in cuts])]

    def _narrow(
        self, weights: Sequence[Any], running: Sequence[list[Any]], slack: Any, tie: Any
    ) -> Iterator[Cut]:
        """In the literal order, the stumps that nothing seen so far rules out."""
        n, p = running
        all_n, all_p = n[-1], p[-1]
        ends = list(map(sub, p, n))
        known = list(compress(ends, self.ends_in_stump))
        limit = tie + (min(all_n + min(known), all_p - max(known)) if known else all_n + all_p)
        low, high = limit - all_n, all_p - limit  # a survivor's p - n is below low or above high
        hopeful = [i for i in self.table.loose if p[i - 1] - n[i] < low or p[i] - n[i - 1] > high]
        if slack:
            shortfalls, fade = self.shortfalls, self.fade
            hopeful = [
                i
                for i in hopeful
                if i not in shortfalls
                or p[i - 1] - n[i] + shortfalls[i][0] * fade < low
                or p[i] - n[i - 1] - shortfalls[i][1] * fade > high
            ]
        to_open = set(hopeful)
        hopeful += [i for i in self.table.solid if ends[i] < low or ends[i] > high]
        for i in sorted(hopeful):
            found = [(self.table.blocks[i].top, ends[i])] if self.ends_in_stump[i] else []
            if i in to_open and (rows := self.table.opened(i)):
                lowest, highest = self._extremes(rows, weights, ends[i - 1])
                if found:
                    lowest, highest = min(lowest, ends[i]), max(highest, ends[i])
                if slack:
                    below, above = lowest - p[i - 1] + n[i], p[i] - n[i - 1] - highest
                    self.shortfalls[i] = (below - slack) / fade, (above - slack) / fade
                if lowest >= low and highest <= high:
                    continue
                inner = self._balances(i, weights, ends[i - 1])
                found[:0] = [(top, x) for top, x in inner if x < low or x > high]
            for top, balance in found:
                for polarity, error in ((+1, all_n + balance), (-1, all_p - balance)):
                    if error < limit:
                        yield Cut(i, top, polarity, error)
                        limit = min(limit, error + slack)
                        low, high = limit - all_n, all_p - limit

    def _extremes(self, rows: list[int], weights: Sequence[Any], balance: Any) -> tuple[Any, Any]:
        """The least and greatest p - n inside a block. Most need no more than this."""
        labels = self.labels
        balance += weights[rows[0]] if labels[rows[0]] else -weights[rows[0]]
        lowest = highest = balance
        for row in rows[1:-1]:
            if labels[row]:
                balance += weights[row]
                if balance > highest:
                    highest = balance
            else:
                balance -= weights[row]
                if balance < lowest:
                    lowest = balance
        return lowest, highest

    def _balances(self, index: int, weights: Sequence[Any], start: Any) -> Iterator[Any]:
        """The last low value and p - n for each cut inside a block."""
        rows, feature = self.table.opened(index), self.table.blocks[index].feature
        signed = [weights[row] if self.labels[row] else -weights[row] for row in rows]
        signed[0] += start
        values = list(map(self.table.columns[feature].__getitem__, rows))
        is_cut = cut_flags(values, self.table.ladders[feature])
        return compress(zip(values, accumulate(signed)), is_cut)

    def _outcome(self, cut: Cut) -> Outcome:
        feature, top = self.table.blocks[cut.block]
        span, column = self.table.spans[feature], self.table.columns[feature]
        blocks = list(map(self.table.members, span))
        mostly_wrong, exceptions = [], []
        for label, group in enumerate(self.groups):
            parts, place = [block[label] for block in blocks], cut.block - span.start
            low, high = parts[: place + 1], parts[place + 1 :]
            if cut.top < top:
                high.append([row for row in low[-1] if column[row] > cut.top])
                low[-1] = [row for row in low[-1] if column[row] <= cut.top]
            mostly_low = 2 * sum(map(len, low)) > len(group)
            mostly_wrong.append(mostly_low == (cut.polarity == 2 * label - 1))
            exceptions.append(list(chain.from_iterable(high if mostly_low else low)))
            if len(group) > CACHED_ROWS:
                exceptions[-1].sort()
        mistakes = self.by_class[tuple(mostly_wrong)].copy()
        for rows, wrong in zip(exceptions, mostly_wrong):
            for row in rows:
                mistakes[row] = not wrong
        return Outcome(mistakes, mostly_wrong, exceptions)

    def _stump(self, cut: Cut) -> Stump:
        feature, top = self.table.blocks[cut.block]
        ladder, below = self.table.ladders[feature], cut.top
        if cut.top == top > -math.inf and not self.table.ends_tightly[feature]:
            below = max(self.table.values(cut.block))
        if ladder is not None:
            threshold = ladder[bisect_left(ladder, below)]
        elif below == -math.inf:
            threshold = below
        else:
            after = cut.block + (cut.top == top)
            tight = self.table.ends_tightly[feature]
            near = [self.table.blocks[after].top] if tight else self.table.values(after)
            threshold = midpoint(below, min([x for x in near if x > below]))
        return Stump(feature, threshold, cut.polarity)
