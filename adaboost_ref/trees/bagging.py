"""Bagging: a majority vote of trees, each grown on its own draw of the rows. Spec: Bagging."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from ..inputs import Dataset, as_list, check_count, check_dataset, one_per_row
from ..stump import Row
from ..thresholds import Midpoints, Thresholds
from .learner import ClassTrees, Depth
from .tree import Tree, importances, shares, votes

WORD = 2**64


@dataclass(frozen=True)
class BaggedTrees:
    trees: Sequence[Tree]
    classes: Sequence[Any]
    n_features: int
    oob_error: float | None  # None if every draw held every row

    def scores(self, rows: Any) -> list[list[int]]:
        """For each row, how many trees vote for each class."""
        ballots = map(Counter, votes(self.trees, rows, self.n_features))
        return [[counts[k] for k in range(len(self.classes))] for counts in ballots]

    def predict(self, rows: Any) -> list[Any]:
        return [self.classes[counts.index(max(counts))] for counts in self.scores(rows)]

    def probabilities(self, rows: Any) -> list[list[float]]:
        return [shares(counts) for counts in self.scores(rows)]

    def feature_importances(self) -> list[float]:
        return importances(self.trees, [1.0] * len(self.trees), self.n_features)


class OutOfBag:
    """Each row's votes from the trees that never saw it."""

    def __init__(self, rows: Sequence[Row], data: Dataset) -> None:
        self.rows, self.labels = rows, data.labels
        self.tallies = [[0] * len(data.classes) for _ in rows]

    def add(self, tree: Tree, copies: Sequence[float]) -> None:
        for row, count, tally in zip(self.rows, copies, self.tallies):
            if not count:
                tally[tree.vote(row)] += 1

    def error(self) -> float | None:
        wrong = [t.index(max(t)) != label for t, label in zip(self.tallies, self.labels) if any(t)]
        return wrong.count(True) / len(wrong) if wrong else None


def splitmix64(state: int) -> Iterator[int]:
    """Five lines in any language, unlike the generator behind `random`. Spec: Draws."""
    while True:
        state = (state + 0x9E3779B97F4A7C15) % WORD
        z = (state ^ (state >> 30)) * 0xBF58476D1CE4E5B9 % WORD
        z = (z ^ (z >> 27)) * 0x94D049BB133111EB % WORD
        yield z ^ (z >> 31)


def seeded_draws(n_rows: int, size: int, seed: int) -> Iterator[list[int]]:
    check_count("size", size)
    check_count("seed", seed, 0, WORD - 1)
    stream = splitmix64(int(seed))
    return ([number % n_rows for number in islice(stream, n_rows)] for _ in range(size))


def _checked_draws(n_rows: int, draws: Any) -> Iterator[Sequence[int]]:
    draws = as_list("draws", draws)
    check_count("the number of draws", len(draws))
    for i, draw in enumerate(draws):
        rows = one_per_row(f"draws[{i}]", draw, n_rows)
        for row in rows:
            check_count(f"a row number in draws[{i}]", row, 0, n_rows - 1)
        yield rows


def train_bagging(
    X: Any,
    y: Any,
    size: int = 50,
    depth: Depth = None,
    seed: int = 0,
    criterion: str = "gini",
    thresholds: Thresholds = Midpoints(),
    draws: Iterable[Sequence[int]] | None = None,
    progress: Callable[[int], None] = lambda n_trees: None,
) -> BaggedTrees:
    """Grow `size` trees on draws made from `seed`, or one per list of row numbers in `draws`."""
    data = check_dataset(X, y, None)
    n_rows = len(data.labels)
    draws = seeded_draws(n_rows, size, seed) if draws is None else _checked_draws(n_rows, draws)
    learner = ClassTrees(data, thresholds, depth, criterion)
    trees, out_of_bag = [], OutOfBag(list(zip(*learner.splitter.columns)), data)
    for draw in draws:
        copies = [0.0] * n_rows
        for row in draw:
            copies[row] += 1.0
        trees.append(learner.fit(copies, counts=True)[0])
        out_of_bag.add(trees[-1], copies)
        progress(len(trees))
    return BaggedTrees(tuple(trees), data.classes, len(data.columns), out_of_bag.error())
