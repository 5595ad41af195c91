"""The wider family, and other weak learners, as people write them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from math import sqrt
from typing import Any, NamedTuple

from ...algorithms import adaboost, logit, real
from ...algorithms.adaboost import Floats, Rows
from ...algorithms.impurity import Impurity, Tally, entropy, heaviest
from ...algorithms.tree import Learner
from ...library.additive import trees_of
from ...library.classification import IMPURITIES
from ...library.inputs import InputError
from ...library.methods import METHODS
from .diagnosis import Entry
from .probes import Probe


class Relative(NamedTuple):
    name: str
    message: str
    run: Callable[[Probe], Floats]  # gives the queries' scores

    def scores(self, probe: Probe) -> list[Floats] | None:
        scores = self.run(probe)
        return [scores] if any(scores) else None

    def is_narrow(self) -> bool:
        return self.name == "branches"

    def conventions(self) -> list[Entry]:
        return [Entry(self.name, self.message)]


@dataclass(frozen=True)
class SplitsBy(Learner):
    """Real AdaBoost is also written with other impurities than squared error."""

    impurity: Any = None

    def fit(self, X: Any, targets: Any, weights: Any, _: Any, leaf_rule: Any) -> Any:
        return super().fit(X, targets, weights, self.impurity, leaf_rule)


class PapersWeights(Learner):
    """LogitBoost's paper keeps the weight p * (1 - p) where it caps the target, and so do many."""

    def fit(self, X: Any, targets: Any, weights: Any, *rules: Any) -> Any:
        misses = [abs(target * weight) for target, weight in zip(targets, weights)]  # y - p
        return super().fit(X, targets, [max(m * (1 - m), logit.FLOOR) for m in misses], *rules)


def _normalizer(tally: Tally) -> float:
    return 2 * sqrt(tally.get(1, 0.0) * tally.get(-1, 0.0))


def _added_up(loop: Any, shrinkage: float, learner: Learner, probe: Probe) -> Floats:
    steps = loop(probe.X, probe.y, [1.0] * len(probe.y), probe.rounds, shrinkage, learner)
    trees = [tree for step in steps for tree in trees_of(step)]
    return [sum(tree.vote(row) for tree in trees) for row in probe.queries]


def _trained(kind: str, probe: Probe, **options: Any) -> Floats:
    try:
        model: Any = METHODS[kind].train(probe.X, probe.y, probe.rounds, **options)
        return list(model.scores(probe.queries))
    except InputError:
        return []


def _by_branches(impurity: Impurity, probe: Probe) -> Floats:
    def search(X: Rows, y: Any, weights: Floats, _: Any) -> Any:
        options = []
        for j, column in enumerate(zip(*X)):
            tallies: dict[float, Tally] = defaultdict(lambda: defaultdict(float))
            for x, label, weight in zip(column, y, weights):
                tallies[x][label] += weight
            votes = {x: heaviest(tally) for x, tally in tallies.items()}
            options.append((sum(map(impurity, tallies.values())), j, votes))
        _, j, votes = min(options)
        return (j, votes), [votes[row[j]] != label for row, label in zip(X, y)]

    start = [1 / len(probe.y)] * len(probe.y)
    run: Any = adaboost.boost(
        probe.X, probe.y, start, probe.rounds, stop_early=False, search=search
    )
    says = [(step.alpha, *step.stump) for step in run]
    return [sum(alpha * votes.get(row[j], 0) for alpha, j, votes in says) for row in probe.queries]


def relatives() -> Iterator[Relative]:
    names = {"gentle": "Gentle AdaBoost", "real": "Real AdaBoost", "logit": "LogitBoost"}
    for shrinkage in (1, 0.5, 0.1):
        for name, title in names.items():
            run = partial(_trained, name, shrinkage=shrinkage)
            yield Relative(name, f"It is {title}, with shrinkage {shrinkage}.", run)
        message = f"It is LogitBoost with the paper's weights, and shrinkage {shrinkage}."
        yield Relative(
            "logit", message, partial(_added_up, logit.boost, shrinkage, PapersWeights())
        )
    for words, impurity in (("the least normalizer", _normalizer), ("entropy", entropy)):
        run = partial(_added_up, real.boost, 1, SplitsBy(impurity=impurity))
        yield Relative("real", f"It is Real AdaBoost, with splits by {words}.", run)
    for depth, name in product((2, 3), ("gini", "entropy")):
        run = partial(_trained, "trees", depth=depth, criterion=name)
        yield Relative("trees", f"It boosts trees of depth {depth}, split by {name}.", run)
    for name, criterion in IMPURITIES.items():
        message = f"A stump has a branch for each value, and is chosen by {name}."
        yield Relative("branches", message, partial(_by_branches, criterion))
