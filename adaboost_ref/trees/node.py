"""A node's rows under a criterion: what a cut gains, and the most one inside a block could gain.

Decisions rest on exact sums. Whole counts give those. Other amounts are scaled to total less than 1
and rounded to multiples of 2**-51, which is far finer than the tie tolerance. A node with `noise`
has only rough sums, each within noise / 8, and its gains are within ROUGH * noise.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import frexp, ldexp
from typing import Any, Protocol

from ..boosting import Floats
from ..inputs import Column
from ..speed.blocks import Blocks

TINY = 1e-300  # turns the 0 / 0 of an empty side into 0
ROUGH = 20
Rows = Sequence[int]
Groups = Mapping[int, Rows]  # a node's rows, by class
Survey = tuple[Sequence[Floats], Floats, Floats]  # sums and gain at each block's top; loose bounds
Note = Callable[[float, float, float], float]  # the values around a cut and its gain -> new floor


def unit_above(total: float) -> float:
    """A power of two, so that dividing by it keeps whole counts exact."""
    return ldexp(1.0, frexp(total)[1])


def rounded(amounts: Iterable[float], unit: float) -> list[float]:
    return [amount / unit + 3.0 - 3.0 for amount in amounts]


class Node(Protocol):
    """What the split search asks of a criterion. Gains are in the node's own units."""

    rows: Rows
    start: Any  # the sums over no rows
    ceiling: float  # the gain of a cut that leaves both sides pure
    scale: float  # what the tie tolerance is relative to
    doubt: float  # how far off a gain may be
    unit: float  # what a gain of 1 is worth outside the node

    def sweep(self, rows: Rows, column: Column, start: Any, floor: float, note: Note) -> None:
        """Note each cut among sorted rows that reaches the floor, given the sums before them."""

    def survey(self, table: Blocks) -> Survey:
        """What the blocks' totals alone can tell."""


def survey_variance(
    table: Blocks, lows: Floats, sums: Floats, rises: Floats, W: float, T: float, noise: float
) -> Survey:
    """Squared error. With weight l and amount s on the low side, out of W and T in all, a cut
    gains (s * W - l * T)**2 / (l * (W - l)), which is W times the fall in squared error.

    `rises` adds up all that pushes s * W - l * T upwards; the rest pushes it down.
    """
    guard, slack = noise * W + TINY, (4 * noise + 1e-15 * W) * W
    leads = [amount * W - low * T for low, amount in zip(lows, sums)]
    spreads = [low * (W - low) + guard for low in lows]  # concave, so least at a block's end
    bounds = []
    for i in table.loose:
        if lows[i] > lows[i - 1]:
            rise = rises[i] - rises[i - 1]
            up, down = leads[i - 1] + rise, rise - leads[i]
            reach = (up if up > down else down) + slack
            spread = spreads[i] if spreads[i] < spreads[i - 1] else spreads[i - 1]
            bounds.append(reach * reach / spread)
        else:
            bounds.append(-1.0)
    gains = [lead * lead / spread for lead, spread in zip(leads, spreads)]
    return (lows, sums), gains, bounds
