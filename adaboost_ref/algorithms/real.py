"""Real AdaBoost: each leaf gets an alpha of its own. Spec: Real AdaBoost.

It is the loop of gentle.py, with a bolder leaf. Compare `half_log_odds` with `stump_weight` in
adaboost.py: it is the same formula, on the rows of one leaf.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import log

from . import gentle
from .adaboost import Floats, Rows
from .impurity import Tally, total
from .tree import Group, Learner

CLIP = 1e-5  # so that a pure leaf says about 5.76, and not infinity


def half_log_odds(tally: Tally) -> float:
    """A leaf's vote.

    >>> round(half_log_odds({+1: 0.7, -1: 0.3}), 4)
    0.4236
    """
    share = tally.get(+1, 0.0) / total(tally)  # of the leaf's weight, on the label +1
    share = min(max(share, CLIP), 1 - CLIP)
    return 0.5 * log(share / (1 - share))


def boost(
    X: Rows,
    y: Floats,
    starting_weights: Floats,
    rounds: int = 50,
    shrinkage: float = 1.0,
    learner: Learner = Learner(),
) -> Iterator[gentle.Round]:
    def leaf_rule(leaf: Group) -> float:
        return half_log_odds(leaf.tally)

    return gentle.boost(X, y, starting_weights, rounds, shrinkage, learner, leaf_rule)
