"""Real AdaBoost: each leaf gets an alpha of its own. Spec: Real AdaBoost.

It is the loop of gentle.py, with a bolder leaf. Compare `half_log_odds` with `stump_weight` in
adaboost.py: it is the same formula, on the rows of one leaf.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import log

from . import gentle
from .adaboost import Floats, Rows
from .tree import Group, Learner

CLIP = 1e-5  # so that a pure leaf says about 5.76, and not infinity


def half_log_odds(mean_label: float) -> float:
    """A leaf's vote. If seven tenths of its weight is on +1, and the rest on -1:

    >>> round(half_log_odds(0.7 - 0.3), 4)
    0.4236
    """
    share = (1 + mean_label) / 2  # of the leaf's weight, on the label +1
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
        return half_log_odds(leaf.mean)

    return gentle.boost(X, y, starting_weights, rounds, shrinkage, learner, leaf_rule)
