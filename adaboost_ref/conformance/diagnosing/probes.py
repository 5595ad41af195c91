"""The tables on which all right programs agree exactly, so that an imitation can be compared.

A feature has two or three evenly spaced values, so thresholds on the values, between them or on a
grid all part the rows alike. Each value has many rows, in case a leaf has a least size.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from random import Random
from typing import NamedTuple

from ...algorithms.adaboost import Floats, Rows
from ...jsonform import Json

WIDE = (-11.25, -3, 5.25)
KINDS = ((0, 1, 2), (0, 1), WIDE)  # the values of a table


class Probe(NamedTuple):
    X: Rows
    y: Sequence[int]
    rounds: int
    queries: Rows
    values: Floats = ()  # one of KINDS, if it has one
    traits: frozenset[str] = frozenset()  # of the table, or of its best stump

    def input(self) -> Json:
        return {"X": self.X, "y": self.y, "rounds": self.rounds, "queries": self.queries}

    def __str__(self) -> str:
        queries = "X" if self.queries == self.X else self.queries
        return f"X = {self.X}, y = {self.y}, rounds = {self.rounds}, queries = {queries}"


def _pick(rng: Random, values: Floats) -> float:
    return values[int(rng.random() * len(values))]  # the same on every version of Python


def _rows(rng: Random, values: Floats, n_rows: int, width: int) -> list[Floats]:
    return [[_pick(rng, values) for _ in range(width)] for _ in range(n_rows)]


def noisy(
    values: Floats,
    seed: int,
    rounds: int,
    n_rows: int = 120,
    width: int = 9,
    noise: float = 2.5,
    share: float = 0.46,
) -> Probe:
    """Labels that follow all the features loosely, some upwards and some downwards."""
    rng = Random(seed)
    rows = _rows(rng, values, n_rows + 80, width)
    slopes = [(-1) ** j * (0.5 + rng.random()) / (values[-1] - values[0]) for j in range(width)]
    sums = [sum(a * x for a, x in zip(slopes, row)) + noise * rng.random() for row in rows[:n_rows]]
    middle = sorted(sums)[int(share * n_rows)]
    return Probe(rows[:n_rows], [1 if each > middle else -1 for each in sums], rounds, rows, values)


def boosting() -> Iterator[Probe]:
    for seed, values in enumerate(KINDS):
        yield from (noisy(values, seed, rounds) for rounds in (5, 12, 1, 2, 3, 4, 8))
        yield from (noisy(values, seed + 10, rounds) for rounds in (6, 15))
    yield noisy(WIDE, 20, 6, n_rows=300, width=5, noise=1, share=0.93)  # a rare class
    rng, (low, middle, high) = Random(1), WIDE
    # Stumps that seldom err, and so have large alphas.
    y = [int(_pick(rng, (-1, 1))) for _ in range(200)]
    X = [[high if (rng.random() > 0.03 + j / 40) == (k > 0) else low for j in range(7)] for k in y]
    yield Probe(X, y, 7, list(map(list, product((low, high), repeat=7))), WIDE)
    rows = _rows(rng, WIDE, 200, 3)
    y = [1 if (row[1] == middle) == (rng.random() < 0.9) else -1 for row in rows[:120]]
    yield Probe(
        rows[:120], y, 6, rows, WIDE, frozenset(["one feature that wins round after round"])
    )


def searching() -> Iterator[Probe]:
    """One round each, which shows the search whatever the boosting does."""
    rng = Random(0)
    # One feature, written four times, with any mix of labels on each value.
    for number in range(45):
        values, X, y = WIDE if number % 3 == 0 else KINDS[0], [], []
        for x in values:
            size, share = int(_pick(rng, range(20, 60))), 0.1 + 0.8 * rng.random()
            X += [[x] * 4] * size
            y += [1 if rng.random() < share else -1 for _ in range(size)]
        if len(y) % 2 == 0:  # an odd number, so that no error is a half
            X, y = X[1:], y[1:]
        yield Probe(X, y, 1, [[x] * 4 for x in values], values)
    features = {0: "first feature", 1: "middle feature", 2: "last feature"}
    # Each stump in turn is plainly best.
    for j, polarity, gap in product(features, (1, -1), (0, 1)):
        rows = _rows(rng, WIDE, 60, 3)
        y = [
            polarity if (x[j] > WIDE[gap]) == (i % 10 > 0) else -polarity
            for i, x in enumerate(rows)
        ]
        traits = {features[j], f"polarity {polarity:+d}", ("lowest gap", "highest gap")[gap]}
        yield Probe(rows, y, 1, list(map(list, product(WIDE, repeat=3))), WIDE, frozenset(traits))


def long_run(rounds: int) -> Probe:
    """Its stumps keep clear of chance, yet take nearly 200 rounds to get every row right."""
    return noisy(WIDE, 45, rounds, n_rows=90, width=7, noise=0)


def distinct() -> Iterator[Probe]:
    """No value repeats. Only a program that tries every gap can get these right."""
    for seed, rounds in product(range(3), (1, 5)):
        probe = noisy(range(10**4), seed, rounds, n_rows=40, width=3)
        yield probe._replace(queries=probe.X, values=())


def baits() -> Iterator[Probe]:
    """Feature 0 is of no use, unless one could cut between its equal values."""
    for first in (-1, 1):
        X = [[0, 0], *([1, int(i >= 6)] for i in range(1, 11)), [2, 1]]
        X[2][1], X[9][1] = 1, 0
        yield Probe(X, [first] * 6 + [-first] * 6, 1, X, KINDS[0])


def small(values: Floats) -> Iterator[Probe]:
    """Tables that can be worked by hand."""
    rng = Random(0)
    for number in range(200):
        X = sorted(_rows(rng, values, 5 + number // 50, 1 + number % 2), key=list)
        y = [int(_pick(rng, (-1, 1))) for _ in X]
        if len(set(y)) == 2 and all(len(set(column)) == len(values) for column in zip(*X)):
            yield Probe(X, y, 1 + number // 2 % 4, X, values)


def edges(values: Floats) -> Iterator[tuple[str, str, Probe]]:
    """Each with its name and what to do. The right answer is each row's commoner label."""
    low, high = values[0], values[-1]
    X, y = [[low, low], [low, high], [high, low], [high, high]], [-1, -1, 1, 1]
    advice = "A stump with no error is mishandled. Put max(error, 1e-16) in alpha, and keep it."
    yield "zero-error", advice, Probe(X, y, 3, X)
    X, y = [[low, low]] * 3 + [[high, high]] * 3, [-1, -1, 1, 1, 1, -1]
    advice = "A round that cannot beat chance is mishandled. Stop, and keep the stumps so far."
    yield "chance", advice, Probe(X, y, 3, X)
    X = [[low, low]] * 3 + [[low, high]] * 3
    advice = "A feature with only one value is mishandled. Pass over it."
    yield "constant-feature", advice, Probe(X, y, 1, X)
