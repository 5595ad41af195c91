"""Imitate a program, right or mistaken, to see whether that gives its replies."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress, islice, product
from math import inf
from statistics import fmean, median
from typing import Any, NamedTuple, Protocol

from ...algorithms.adaboost import Floats, Midpoints, Stump, add_vote
from ...library.classification import IMPURITIES
from ...library.inputs import is_finite
from ..judging.catalogue import suspects
from ..judging.theory import CHOICES, Step, Theory
from .asking import Answer
from .diagnosis import Entry
from .probes import Probe

CLOSE = 1e-4  # so near a tie, a program in 32 bits or with an epsilon may go either way
MOST_PATHS = 40
# Weak learners that try only some thresholds, on purpose.
FEW_THRESHOLDS: dict[str, Callable[[Floats], Floats]] = {
    "0.5": lambda _: [0.5],
    "-0.5, 0.5 and 1.5": lambda _: [-0.5, 0.5, 1.5],
    "the mean": lambda column: [fmean(column)],
    "the median": lambda column: [median(column)],
}
USUAL_SHRINKAGES = [1, 0.5, *(k / 100 for k in range(10, 0, -1))]
OTHER_SHRINKAGES = [k / 100 for k in (*range(11, 100), *range(105, 200, 5))]
SHRINKAGES = USUAL_SHRINKAGES + OTHER_SHRINKAGES
IMITATED = {
    "given",
    "admits",
    "search_weights",
    "error",
    "alpha",
    "update",
    "says",
    "predicts_with",
    "alpha_error",
}


class Way(Protocol):
    def scores(self, probe: Probe) -> list[Floats] | None: ...


class Path(NamedTuple):
    """One way through a run's ties."""

    weights: Floats
    margins: Floats
    stumps: Sequence[Stump] = ()
    alphas: Floats = ()
    fewest: float = inf  # rows that were wrong in an earlier round


@dataclass(frozen=True)
class Imitation:
    theory: Theory
    constants: Sequence[int]  # the labels that one of its stumps may give to every row
    shrinkage: float = 1.0
    thresholds: str = ""  # a key of FEW_THRESHOLDS, or every gap
    is_balanced: bool = False  # whether each class starts with half the weight
    mistake: str = ""  # its name in the catalogue
    changed: Sequence[str] = ()  # the fields of the theory that make it

    def is_narrow(self) -> bool:
        return bool(self.thresholds)

    def conventions(self) -> list[Entry]:
        criterion = self.theory.criterion
        words = {"error": "least weighted error", "gini": "Gini impurity", "entropy": "entropy"}
        facts = {
            criterion: f"Stumps are chosen by {words[criterion]}.",
            "no-constant": criterion == "error"
            and not self.constants
            and "No stump votes the same way on every row.",
            "shrinkage": self.shrinkage != 1 and f"The shrinkage is about {self.shrinkage}.",
            "balanced": self.is_balanced and "Each class starts with half the weight.",
            "thresholds": self.thresholds and f"It cuts a feature only at {self.thresholds}.",
        }
        return [Entry(name, str(message)) for name, message in facts.items() if message]

    def scores(self, probe: Probe) -> list[Floats] | None:
        """The queries' scores by each path. None at an edge case, where programs differ."""
        try:
            paths = list(islice(self.paths(probe), MOST_PATHS))
        except (ArithmeticError, ValueError):
            return None
        if len(paths) == MOST_PATHS or not all(any(path.alphas) for path in paths):
            return None  # scores that are all 0 would explain any labels
        return list(map(partial(self._scores, probe), paths))

    def _scores(self, probe: Probe, path: Path) -> Floats:
        scores = [0.0] * len(probe.queries)
        for stump, say in zip(path.stumps, self.theory.says(path.alphas)):
            j, t, above = stump.feature, stump.threshold, say * stump.polarity
            scores = [
                s + above if row[j] > t else s - above for s, row in zip(scores, probe.queries)
            ]
        return scores

    def paths(self, probe: Probe) -> Iterator[Path]:
        y, rounds = probe.y, self.theory.given({"rounds": probe.rounds})["rounds"]
        start = [0.5 / y.count(label) if self.is_balanced else 1 / len(y) for label in y]
        rule = FEW_THRESHOLDS.get(
            self.thresholds, lambda column: Midpoints().candidates(column)[1:]
        )
        cuts = {
            (feature, threshold): [x > threshold for x in column]
            for feature, column in enumerate(zip(*probe.X))
            for threshold in rule(column)
        }
        waiting = [Path(start, [0.0] * len(y))]
        while waiting:
            path = waiting.pop()
            n_wrong = sum(margin <= 0 for margin in path.margins)
            may_stop = n_wrong < path.fewest and 20 * n_wrong <= len(y)  # as some do, near zero
            path = path._replace(fewest=min(n_wrong, path.fewest))
            if len(path.stumps) >= rounds or may_stop:
                yield self._complete(path)
            if len(path.stumps) < rounds:
                errors, chosen = self._search(cuts, y, self.theory.search_weights(path.weights))
                for stump in chosen:
                    error = self.theory.error(path.weights, stump.mistakes(probe.X, y))
                    if error > 0.5 - CLOSE / 100:  # some stop, and some go on
                        yield self._complete(path)
                    if abs(error - 0.5) > CLOSE / 100:
                        waiting += self._next(probe, path, start, stump, error, errors)

    def _complete(self, path: Path) -> Path:
        if not path.stumps:
            raise ValueError("an edge case")
        return path

    def _next(
        self, probe: Probe, path: Path, start: Floats, stump: Stump, error: float, errors: Any
    ) -> list[Path]:
        theory = self.theory
        if error == 0:
            raise ZeroDivisionError
        alpha = theory.alpha(theory.alpha_error(error, errors), self.shrinkage, 2)
        mistakes = theory.updates_with(stump, errors).mistakes(probe.X, probe.y)
        margins = add_vote(path.margins, mistakes, alpha)
        step = Step(path.weights, mistakes, error, alpha, self.shrinkage, start, margins, probe.y)
        weights = theory.update(step)
        if theory.update is Theory.update:  # whose Z holds only if the error is the mistakes'
            whole = sum(weights)
            weights = [weight / whole for weight in weights]
        stored, alphas = theory.predicts_with(stump, errors), [*path.alphas, alpha]
        return [
            Path(weights, margins, [*path.stumps, each], alphas, path.fewest) for each in stored
        ]

    def _search(
        self, cuts: dict[tuple[int, float], list[bool]], y: Sequence[int], weights: Floats
    ) -> tuple[dict[Stump, float], list[Stump]]:
        """Every stump's error, and those that it might choose: one for each way of voting."""
        plus = [w if label > 0 else 0.0 for w, label in zip(weights, y)]
        minus = [w if label < 0 else 0.0 for w, label in zip(weights, y)]
        P, N = sum(plus), sum(minus)
        constants = {Stump(0, -inf, label): N if label > 0 else P for label in self.constants}
        errors = dict(constants)
        options: dict[bytes, tuple[float, dict[Stump, float]]] = {}  # by how a cut parts the rows
        for (feature, threshold), above in cuts.items():
            p, n = sum(compress(plus, above)), sum(compress(minus, above))
            up, down = Stump(feature, threshold, +1), Stump(feature, threshold, -1)
            errors[up], errors[down] = P - p + n, N - n + p
            offers = {s: errors[s] for s in filter(self.theory.admits, (up, down, *constants))}
            cost = min(offers.values())
            if self.theory.criterion != "error":
                cost = self._impurity(p, n) + self._impurity(P - p, N - n)
            options.setdefault(bytes(above), (cost, offers))
        near = CLOSE * (P + N) / 100
        limit, chosen = min(cost for cost, _ in options.values()) + near, {}
        for cost, offers in options.values():
            if cost <= limit:
                chosen.update({s: e for s, e in offers.items() if e <= min(offers.values()) + near})
        return errors, list(chosen)

    def _impurity(self, plus: float, minus: float) -> float:
        if plus <= 0 or minus <= 0:
            return 0.0
        return IMPURITIES[self.theory.criterion]({+1: plus, -1: minus})


def searches() -> list[Imitation]:
    """The plain right ways, which differ in their search alone."""
    kinds = [*product(CHOICES["criterion"], [(1, -1), ()]), ("error", (1,)), ("error", (-1,))]
    return [Imitation(Theory(criterion=criterion), constants) for criterion, constants in kinds]


def bases() -> list[Imitation]:
    """Every right way of choosing the first stump."""
    narrow = [replace(way, thresholds=name) for name in FEW_THRESHOLDS for way in searches()]
    return [*searches(), *narrow, *(replace(way, is_balanced=True) for way in searches())]


def shrunk(bases: Sequence[Imitation], shrinkages: Floats) -> Iterator[Imitation]:
    return (replace(base, shrinkage=x) for x, base in product(shrinkages, bases))


def wrong_ways(bases: Sequence[Imitation]) -> Iterator[Imitation]:
    for (mistake, form), base in product(suspects({"X", "queries"}), bases):
        if form.keys() & IMITATED and mistake.name not in ("zero-error", "no-constant"):
            theory = replace(base.theory, **form)
            yield replace(base, theory=theory, mistake=mistake.name, changed=tuple(form))


def signs(scores: Floats) -> list[int]:
    return [1 if score > 0 else -1 for score in scores]


def _n_agreeing(labels: Sequence[Any], scores: Floats) -> int:
    noise = CLOSE * max(map(abs, scores))
    rows = zip(labels, scores, signs(scores))
    return sum(abs(score) <= noise or label == sign for label, score, sign in rows)


def agrees(labels: Sequence[Any], scores: Floats) -> bool:
    return _n_agreeing(labels, scores) == len(scores)


def agreement(way: Way, answer: Answer) -> float:
    """The share of the labels that it explains."""
    paths = way.scores(answer.probe) or [[0.0] * len(answer.probe.queries)]
    return max(_n_agreeing(answer.labels, scores) / len(scores) for scores in paths)


def explains(way: Way, answer: Answer) -> bool | None:
    """None if it has nothing to say."""
    paths = way.scores(answer.probe)
    return None if paths is None else any(agrees(answer.labels, scores) for scores in paths)


def explains_all(way: Way, answers: Sequence[Answer]) -> bool:
    """Whether it fails on none, and has something to say about most of the longer runs."""
    verdicts = []
    for answer in answers:
        verdict = explains(way, answer)
        if verdict is False:
            return False
        if answer.probe.rounds > 4:
            verdicts.append(verdict)
    return 2 * verdicts.count(True) >= len(verdicts)


def gives_its_numbers(way: Imitation, answer: Answer, scales: Floats = (1, 2)) -> bool:
    scores, rounds = answer.result.get("scores"), answer.result.get("rounds")
    theirs, ours = scores, way.scores(answer.probe) or []
    if isinstance(rounds, list) and all(isinstance(step, dict) for step in rounds) and ours:
        theirs = [step.get("alpha") for step in rounds]
        ours = [path.alphas for path in way.paths(answer.probe)]
    if not isinstance(theirs, list) or not all(map(is_finite, theirs)):
        return False
    pairs = (zip(theirs, [scale * x for x in each]) for each, scale in product(ours, scales))
    return any(all(abs(a - b) <= CLOSE * (1 + abs(b)) for a, b in pair) for pair in pairs)
