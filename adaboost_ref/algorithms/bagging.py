"""Bagging: a majority vote of trees, each grown on its own draw of the rows. Spec: Bagging.

A label is the index of a class. The vote is that of samme.py, with every alpha 1.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from .adaboost import Rows
from .impurity import Impurity, Tally, gini, heaviest
from .tree import Learner, Tree, majority


@dataclass(frozen=True)
class Round:
    tree: Tree
    left_out: dict[int, float] = field(repr=False)  # the tree's vote on each row not drawn


def bag(
    X: Rows,
    y: Sequence[int],
    draws: Iterable[Sequence[int]],
    impurity: Impurity = gini,
    learner: Learner = Learner(depth=None),
) -> Iterator[Round]:
    """A draw is a list of row indices. A row that is drawn twice weighs twice as much."""
    for draw in draws:
        copies = [0.0] * len(X)
        for i in draw:
            copies[i] += 1
        tree, votes = learner.fit(X, y, copies, impurity, majority)
        yield Round(tree, {i: vote for i, vote in enumerate(votes) if copies[i] == 0})


def out_of_bag_error(rounds: Iterable[Round], y: Sequence[int]) -> float | None:
    """The share of rows that are voted wrong by the trees that never saw them."""
    tallies: dict[int, Tally] = defaultdict(lambda: defaultdict(float))  # by row
    for step in rounds:
        for i, vote in step.left_out.items():
            tallies[i][vote] += 1
    if not tallies:
        return None  # every draw held every row
    mistakes = [heaviest(tally) != y[i] for i, tally in tallies.items()]
    return mistakes.count(True) / len(mistakes)


def seeded_draws(n_rows: int, size: int, seed: int) -> Iterator[list[int]]:
    """`size` draws, each of n_rows rows picked with replacement. Spec: Draws."""
    numbers = splitmix64(seed)
    for _ in range(size):
        yield [next(numbers) % n_rows for _ in range(n_rows)]


def splitmix64(state: int) -> Iterator[int]:
    """A standard source of random numbers, which any language can repeat. Skip the details."""
    while True:
        state = (state + 0x9E3779B97F4A7C15) % 2**64
        z = (state ^ (state >> 30)) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ (z >> 27)) * 0x94D049BB133111EB % 2**64
        yield z ^ (z >> 31)
