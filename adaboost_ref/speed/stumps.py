"""Narrow the stumps down to those that the literal search could choose.

Let P and N be the weight of all +1 and all -1 rows, and p and n their weight at or below a
threshold. Polarity +1 then errs by N + (p - n), and polarity -1 by P - (p - n). Across a block p
and n only grow, so p - n stays between (p before - n after) and (p after - n before). A block whose
range cannot match the best error seen is not opened. When one is, we note by how much it fell short
of those bounds. A shortfall is a sum of weights, so it shrinks no faster than they do, and it
tightens the bounds for some rounds to come.

Why rounding cannot lose the winner. An estimate of an error uses three totals, each within its
`Totals.error`, and one sweep, which rounds less than a total does. The slack is SLACK times the two
classes' errors, so an estimate is within half the slack. A stump is dropped only if, by more than
the slack, it is worse than an earlier stump or too much worse than another to tie with it. So the
survivors hold the literal winner and a stump of least error, and the literal weighted_error and
first_least decide among them.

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

from ..algorithms.adaboost import (
    TOLERANCE,
    Floats,
    Rows,
    Stump,
    Thresholds,
    first_least,
    literal_search,
    midpoint,
    weighted_error,
)
from .blocks import Blocks, cut_flags
from .exact import as_integers
from .table import as_table
from .thresholds import Ladder, Unordered, ladders_of
from .totals import UNDERFLOW, Totals

SLACK = 8
NEGLIGIBLE = 1e-100  # far below any slack, and far above underflow
CROWD = 24
CACHED_ROWS = 4_000  # with more, visiting rows in memory order pays for sorting them


def search(
    X: Rows, y: Sequence[int], weights: Floats, thresholds: Thresholds, updated: bool = False
) -> tuple[Stump, Sequence[bool]]:
    """literal_search, for any weights of 0 or more.

    Pass `updated` only if the weights are AdaBoost's update for the stump that the last call on
    this Table returned. Then four fifths of the rows need not be visited.
    """
    table, y = as_table(X), tuple(y)
    try:
        ladders = ladders_of(thresholds, table)
    except Unordered:
        return literal_search(list(X), y, weights, thresholds)
    if all(ladder == [] for ladder in ladders):
        return literal_search(list(X), y, weights, thresholds)  # which has the words for it
    finder = table.kept("stumps", (y, ladders), lambda: Finder(table.columns, y, ladders))
    return finder.best(weights, updated)


class Cut(NamedTuple):
    """A stump whose low side ends with the value `top`, which lies in that block."""

    block: int
    top: float
    polarity: int
    error: Any  # a float, or an exact integer


class Outcome(NamedTuple):
    """How a stump fared: per class, whether it got most rows wrong, and the rows that differ."""

    mistakes: Sequence[bool]
    mostly_wrong: Sequence[bool]
    exceptions: Sequence[Sequence[int]]


class Finder:
    """One table's blocks, and what the last search learnt of them."""

    def __init__(
        self, columns: Sequence[Floats], y: Sequence[int], ladders: Sequence[Ladder]
    ) -> None:
        self.positive = [label > 0 for label in y]
        self.groups = [[i for i, label in enumerate(y) if label == sign] for sign in (-1, +1)]
        count = 2 + round(len(y) ** 0.5 / len(ladders) ** 0.15)  # found by timing
        self.table = Blocks(columns, ladders, self.groups, [i / count for i in range(1, count)])
        self.totals = [Totals(self.table, rows) for rows in self.groups]
        self.last: Outcome | None = None
        self.by_class = {  # the mistakes, if each class is all right or all wrong
            (minus, plus): [plus if positive else minus for positive in self.positive]
            for minus, plus in product((False, True), repeat=2)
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

    def best(self, weights: Floats, updated: bool) -> tuple[Stump, Sequence[bool]]:
        if updated and self.last:
            self._carry(weights, self.last)
        else:
            self.fade = 0.0
            for totals in self.totals:
                totals.restart(weights)
        if self.fade < NEGLIGIBLE:
            self.shortfalls, self.fade = {}, 1.0
        cuts = self._survivors(weights)
        outcomes = [self._outcome(cut) for cut in cuts]
        best = 0
        if len(cuts) > 1:
            best = first_least([weighted_error(weights, each.mistakes) for each in outcomes])
        self.last = outcomes[best]
        return self._stump(cuts[best]), self.last.mistakes

    def _carry(self, weights: Floats, last: Outcome) -> None:
        """AdaBoost's update has one factor for the wrong rows, and another for the right ones."""
        old = self.totals[0].weights
        if_right = _factor(old, weights, last.mistakes, False)
        if_wrong = _factor(old, weights, last.mistakes, True)
        self.fade *= min(if_right, if_wrong) * 0.999999  # no weight shrank by more
        for totals, wrong, rows in zip(self.totals, last.mostly_wrong, last.exceptions):
            if if_right and if_wrong:
                totals.scale(weights, if_wrong if wrong else if_right, rows)
            else:
                totals.restart(weights)

    def _survivors(self, weights: Floats) -> list[Cut]:
        running = [totals.running for totals in self.totals]
        slack = SLACK * sum(totals.error for totals in self.totals) + UNDERFLOW
        tie = 2 * TOLERANCE * sum(each[-1] for each in running) + slack
        patience = 8 * CROWD + len(weights) // 50  # errors may fall step by step through a block
        found = list(islice(self._narrow(weights, running, slack, tie), patience))
        least = min(cut.error for cut in found)
        cuts = [cut for cut in found if cut.error < least + tie]
        if len(cuts) > CROWD or len(found) == patience:
            return [self._best_exactly(weights)]
        return cuts

    def _best_exactly(self, weights: Floats) -> Cut:
        whole, scale = as_integers(weights)
        running = [self.table.running(rows, [whole[i] for i in rows], 0) for rows in self.groups]
        tie = 1 + sum(whole) // round(0.5 / TOLERANCE)
        cuts = list(self._narrow(whole, running, 0, tie))
        return cuts[first_least([cut.error / scale for cut in cuts])]

    def _narrow(
        self, weights: Sequence[Any], running: Sequence[list[Any]], slack: Any, tie: Any
    ) -> Iterator[Cut]:
        """In the literal order, the stumps that nothing seen so far rules out."""
        n, p = running
        all_n, all_p = n[-1], p[-1]
        ends = list(map(sub, p, n))
        known = list(compress(ends, self.ends_in_stump))
        limit = all_n + all_p + tie
        if known:
            limit = min(all_n + min(known), all_p - max(known)) + tie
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
            found = []
            if self.ends_in_stump[i]:
                found.append((self.table.blocks[i].top, ends[i]))
            if i in to_open and self.table.opened(i):
                lowest, highest = self._extremes(self.table.opened(i), weights, ends[i - 1])
                if found:
                    lowest, highest = min(lowest, ends[i]), max(highest, ends[i])
                if slack:
                    below, above = lowest - p[i - 1] + n[i], p[i] - n[i - 1] - highest
                    self.shortfalls[i] = (below - slack) / fade, (above - slack) / fade
                if lowest >= low and highest <= high:
                    continue
                inner = self._balances(i, weights, ends[i - 1])
                found = [(top, x) for top, x in inner if x < low or x > high] + found
            for top, balance in found:
                for polarity, error in ((+1, all_n + balance), (-1, all_p - balance)):
                    if error < limit:
                        yield Cut(i, top, polarity, error)
                        limit = min(limit, error + slack)
                        low, high = limit - all_n, all_p - limit

    def _extremes(self, rows: list[int], weights: Sequence[Any], balance: Any) -> tuple[Any, Any]:
        """The least and greatest p - n inside a block. Most need no more than this."""
        positive = self.positive
        balance += weights[rows[0]] if positive[rows[0]] else -weights[rows[0]]
        lowest = highest = balance
        for row in rows[1:-1]:
            if positive[row]:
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
        signed = [weights[row] if self.positive[row] else -weights[row] for row in rows]
        signed[0] += start
        values = list(map(self.table.columns[feature].__getitem__, rows))
        is_cut = cut_flags(values, self.table.ladders[feature])
        return compress(zip(values, accumulate(signed)), is_cut)

    def _outcome(self, cut: Cut) -> Outcome:
        feature, top = self.table.blocks[cut.block]
        column, blocks = self.table.columns[feature], self.table.members(feature)
        n_low = cut.block - self.table.spans[feature].start + 1
        mostly_wrong, exceptions = [], []
        for k, (label, group) in enumerate(zip((-1, +1), self.groups)):
            parts = [block[k] for block in blocks]
            low, high = parts[:n_low], parts[n_low:]
            if cut.top < top:
                high.append([row for row in low[-1] if column[row] > cut.top])
                low[-1] = [row for row in low[-1] if column[row] <= cut.top]
            if 2 * sum(map(len, low)) > len(group):
                vote, others = -cut.polarity, list(chain(*high))
            else:
                vote, others = cut.polarity, list(chain(*low))
            if len(group) > CACHED_ROWS:
                others.sort()
            mostly_wrong.append(vote != label)
            exceptions.append(others)
        mistakes = self.by_class[mostly_wrong[0], mostly_wrong[1]].copy()
        for rows, wrong in zip(exceptions, mostly_wrong):
            for row in rows:
                mistakes[row] = not wrong
        return Outcome(mistakes, mostly_wrong, exceptions)

    def _stump(self, cut: Cut) -> Stump:
        feature, top = self.table.blocks[cut.block]
        ladder, tight = self.table.ladders[feature], self.table.ends_tightly[feature]
        below, block_above = cut.top, cut.block
        if cut.top == top:
            block_above += 1
            if top > -math.inf and not tight:
                below = max(self.table.values(cut.block))
        if ladder is not None:
            threshold = ladder[bisect_left(ladder, below)]
        elif below == -math.inf:
            threshold = below
        elif tight:
            threshold = midpoint(below, self.table.blocks[block_above].top)
        else:
            above = min([x for x in self.table.values(block_above) if x > below])
            threshold = midpoint(below, above)
        return Stump(feature, threshold, cut.polarity)


def _factor(old: Floats, new: Floats, mistakes: Sequence[bool], wanted: bool) -> float:
    """0 if no such row is heavy enough to tell."""
    for before, after, wrong in zip(old, new, mistakes):
        if wrong == wanted and before > NEGLIGIBLE:
            return after / before
    return 0.0
