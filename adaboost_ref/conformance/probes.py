"""The tables that diagnose asks about. All right programs can agree on them.

A feature has two or three evenly spaced values, so thresholds on the values, between them or on a
grid all part the rows alike. Each value has many rows, in case a leaf has a least size.
"""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from ..algorithms.adaboost import Floats

T = TypeVar("T")

# The values of each kind of table. Some programs can take only one of them.
KINDS: dict[str, Floats] = {"0, 1, 2": (0, 1, 2), "0 and 1": (0, 1), "wide": (-11.25, -3, 5.25)}


class Probe(NamedTuple):
    kind: str
    X: Sequence[Floats]
    y: Sequence[int]
    rounds: int
    queries: Sequence[Floats]

    def __str__(self) -> str:
        if len(self.X) > 12:
            return f"On {len(self.X)} rows of {len(self.X[0])} features, rounds = {self.rounds}"
        return f"X = {self.X}, y = {self.y}, rounds = {self.rounds}"


def _pick(rng: random.Random, values: Floats) -> float:
    return values[int(rng.random() * len(values))]  # the same on every version of Python


def noisy(kind: str, seed: int, values: Floats = (), n_rows: int = 120, width: int = 9) -> Probe:
    """Labels that follow all the features loosely, some upwards and some downwards."""
    rng, values = random.Random(seed), values or KINDS[kind]
    rows = [[_pick(rng, values) for _ in range(width)] for _ in range(n_rows + 80)]
    slopes = [(-1) ** j * (0.5 + rng.random()) / (values[-1] - values[0]) for j in range(width)]
    sums = [sum(a * x for a, x in zip(slopes, row)) + 2.5 * rng.random() for row in rows[:n_rows]]
    middle = sorted(sums)[int(0.46 * n_rows)]
    return Probe(kind, rows[:n_rows], [1 if each > middle else -1 for each in sums], 12, rows)


def ordinary() -> Iterator[Probe]:
    for seed, kind in enumerate(KINDS):
        yield from (noisy(kind, seed)._replace(rounds=rounds) for rounds in (5, 12, 1, 2, 3, 4, 8))
        yield from (noisy(kind, seed + 10)._replace(rounds=rounds) for rounds in (6, 15))
    # One feature, written four times, with any mix of labels on each value: these try the search.
    rng = random.Random(0)
    for number in range(60):
        kind, X, y = "wide" if number % 3 == 0 else "0, 1, 2", [], []
        for x in KINDS[kind]:
            size, share = int(_pick(rng, range(20, 60))), 0.1 + 0.8 * rng.random()
            X += [[x] * 4] * size
            y += [1 if rng.random() < share else -1 for _ in range(size)]
        yield Probe(kind, X, y, 3 if number % 4 == 0 else 1, [[x] * 4 for x in KINDS[kind]])


def rearranged(probe: Probe) -> tuple[Probe, Probe]:
    """With the rows, then the columns, in another order, but for the ends, where loops slip."""

    def turned(items: Sequence[T]) -> list[T]:
        return [*items[:2], *reversed(items[2:-2]), *items[-2:]]

    by_row = probe._replace(X=turned(probe.X), y=turned(probe.y))
    return by_row, probe._replace(
        X=list(map(turned, probe.X)), queries=list(map(turned, probe.queries))
    )


def distinct() -> Iterator[Probe]:
    """No value repeats. Only a program that tries every gap can get these right."""
    for seed in range(3):
        probe = noisy("distinct", seed, range(10**6), n_rows=40, width=3)
        yield probe._replace(rounds=5, queries=probe.X)


def small(values: Floats) -> list[Probe]:
    """Tables that can be worked by hand, the smallest first."""
    rng, probes = random.Random(0), []
    for number in range(200):
        n_rows, width = 5 + number // 50, 1 + number % 2
        X = sorted([_pick(rng, values) for _ in range(width)] for _ in range(n_rows))
        y = [int(_pick(rng, (-1, 1))) for _ in X]
        if len(set(y)) == 2 and all(len(set(column)) == len(values) for column in zip(*X)):
            probes.append(Probe("small", X, y, 1 + number // 2 % 4, X))
    return sorted(probes, key=lambda probe: (probe.rounds, len(probe.X) * len(probe.X[0])))


def edges(values: Floats) -> Iterator[tuple[str, str, Probe]]:
    """Each with its name and what to do. The right answer is each row's commoner label."""
    low, high = values[0], values[-1]
    for name, advice, X, y in [
        (
            "zero-error",
            "A stump with no error is mishandled. Put max(error, 1e-16) in alpha, and keep it.",
            [[low, low], [low, high], [high, low], [high, high]],
            [-1, -1, 1, 1],
        ),
        (
            "chance",
            "A round that cannot beat chance is mishandled. Stop, and keep the stumps so far.",
            [[low, low]] * 3 + [[high, high]] * 3,
            [-1, -1, 1, 1, 1, -1],
        ),
        (
            "constant-feature",
            "A feature with only one value is mishandled. Pass over it.",
            [[low, low]] * 3 + [[low, high]] * 3,
            [-1, -1, 1, 1, 1, -1],
        ),
    ]:
        yield name, advice, Probe("edge", X, y, 1 if name == "constant-feature" else 3, X)
