"""AdaBoost over classification trees, for any number of classes. Spec: Many classes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import exp, fsum
from operator import sub
from typing import Any

from ..boosting import Floats, Round, adaboost, add_vote, collect
from ..ensemble import Ensemble
from ..inputs import Dataset, check_boosting, check_count, check_vote
from ..search import TOLERANCE
from ..speed.stumps import FastSearch
from ..speed.totals import Outcome, Totals
from ..stump import Stump
from ..thresholds import Midpoints, Thresholds
from .learner import ClassTrees, Depth
from .node import Rows
from .tree import Tree, importances, shares, votes


@dataclass(frozen=True)
class TreeEnsemble:
    """Like Ensemble, with trees whose leaves hold an index into the classes."""

    trees: Sequence[Tree]
    alphas: Sequence[float]
    classes: Sequence[Any]
    stop_reason: str
    n_features: int

    def __post_init__(self) -> None:
        check_vote(self, len(self.trees))
        vars(self).update(trees=tuple(self.trees))

    def class_scores(self, rows: Any) -> list[list[float]]:
        """For each row, the alphas that vote for each class. Those that tie for first are equal."""
        return list(map(self._tally, votes(self.trees, rows, self.n_features)))

    def _tally(self, ballots: Sequence[int]) -> list[float]:
        alphas: list[list[float]] = [[] for _ in self.classes]
        for ballot, alpha in zip(ballots, self.alphas):
            alphas[ballot].append(alpha)
        scores = list(map(fsum, alphas))
        best = max(scores)
        return [best if best - score <= TOLERANCE else score for score in scores]

    def scores(self, rows: Any) -> list[Any]:
        """With two classes, one number a row, as for stumps. With more, class_scores."""
        scores = self.class_scores(rows)
        return scores if len(self.classes) > 2 else [second - first for first, second in scores]

    def predict(self, rows: Any) -> list[Any]:
        return [self.classes[scores.index(max(scores))] for scores in self.class_scores(rows)]

    def probabilities(self, rows: Any) -> list[list[float]]:
        return [
            shares([exp(2 * (score - best)) for score in scores])
            for scores in self.class_scores(rows)
            for best in [max(scores)]
        ]

    def after(self, rounds: int) -> TreeEnsemble:
        check_count("rounds", rounds, most=len(self.trees))
        reason = self.stop_reason if rounds == len(self.trees) else "rounds"
        return replace(
            self, trees=self.trees[:rounds], alphas=self.alphas[:rounds], stop_reason=reason
        )

    def feature_importances(self) -> list[float]:
        return importances(self.trees, self.alphas, self.n_features)


class TreeSearch:
    """What the boosting loop needs of trees: the best one, and the margins after its vote."""

    def __init__(self, data: Dataset, learner: ClassTrees) -> None:
        self.data, self.learner = data, learner
        self.own = [0.0] * len(data.labels)  # the score of each row's own class
        self.rival = self.own.copy()  # and of the best of the others
        self.others: dict[int, list[float]] = defaultdict(lambda: [0.0] * len(data.labels))
        self.wrong: list[tuple[int, Rows]] = []  # the last tree's mistakes, by what it voted
        self.last: Outcome | None = None
        gini = learner.criterion == "gini"  # the only criterion that can work from rough totals
        self.totals = Totals(learner.splitter.table, learner.groups) if gini else None

    def __call__(self, weights: Floats) -> tuple[Tree, list[bool]]:
        if self.totals:
            self.totals.update(weights, self.last)
        tree, leaves = self.learner.fit(weights, totals=self.totals)
        labels, columns = self.data.labels, self.data.columns
        if not all(weights):  # the learner left those rows out
            for row in (row for row, weight in enumerate(weights) if not weight):
                leaves.append(
                    (tree.vote([column[row] for column in columns]), {labels[row]: [row]})
                )
        self.wrong, mistakes = [], [False] * len(labels)
        sides: list[tuple[list[int], list[int]]] = [([], []) for _ in self.data.classes]
        for vote, groups in leaves:
            for label, rows in groups.items():
                sides[label][label != vote].extend(rows)
                if label != vote:
                    self.wrong.append((vote, rows))
                    for row in rows:
                        mistakes[row] = True
        mostly_wrong = [len(wrong) > len(right) for right, wrong in sides]
        exceptions = [pair[not wrong] for pair, wrong in zip(sides, mostly_wrong)]
        self.last = Outcome(mistakes, mostly_wrong, exceptions)
        return tree, mistakes

    def add_vote(self, _: Floats, mistakes: Sequence[bool], alpha: float) -> Floats:
        self.own = [x if wrong else x + alpha for x, wrong in zip(self.own, mistakes)]
        rival = self.rival
        for vote, rows in self.wrong:
            scores = self.others[vote]
            for row in rows:
                scores[row] = score = scores[row] + alpha
                if score > rival[row]:
                    rival[row] = score
        return tuple(map(sub, self.own, rival))


def boost_trees(
    X: Any,
    y: Any,
    rounds: int = 50,
    depth: Depth = 1,
    criterion: str = "gini",
    thresholds: Thresholds = Midpoints(),
    weights: Any = None,
    shrinkage: float = 1.0,
    stop_early: bool = True,
) -> Iterator[Round[Any]]:
    """Like boost. A round's `stump` is a Tree, but for two classes, depth 1 and "error"."""
    data = check_boosting(X, y, weights, rounds, shrinkage, two_classes=False)
    two_classes = len(data.classes) == 2
    if two_classes and criterion == "error" and depth == 1:
        return adaboost(data, FastSearch(data, thresholds), rounds, float(shrinkage), stop_early)
    search = TreeSearch(data, ClassTrees(data, thresholds, depth, criterion))
    tally = add_vote if two_classes else search.add_vote
    return adaboost(data, search, rounds, float(shrinkage), stop_early, tally)


def train_trees(
    X: Any,
    y: Any,
    rounds: int = 50,
    depth: Depth = 1,
    criterion: str = "gini",
    thresholds: Thresholds = Midpoints(),
    weights: Any = None,
    shrinkage: float = 1.0,
    stop_early: bool = True,
) -> TreeEnsemble | Ensemble:
    """Boost trees of at most that depth, split by "gini", "entropy" or "error"."""
    options = depth, criterion, thresholds, weights, shrinkage, stop_early
    return classifier(boost_trees(X, y, rounds, *options))


def classifier(run: Iterable[Round[Any]]) -> TreeEnsemble | Ensemble:
    """The model that a run of boost or boost_trees builds."""
    voters, *rest = collect(run)
    kind: Any = Ensemble if isinstance(voters[0], Stump) else TreeEnsemble
    return kind(voters, *rest)  # type: ignore[no-any-return]
