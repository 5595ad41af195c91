"""Classifiers made of trees that vote: SAMME and bagging."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from ..algorithms import bagging, samme
from ..algorithms.adaboost import Midpoints, Round, Thresholds
from ..algorithms.tree import Impurity, entropy, gini, misclassified
from .dataset import Dataset, check_learner, classification_data
from .inputs import InputError, as_list, brief, check_count, check_schedule, one_per_row
from .models import Classifier, TreeModel, shares
from .runs import Watch, at_least_one, collect, watched
from .stumps import Ensemble, ensemble_of, stump_rounds

IMPURITIES: dict[str, Impurity] = {"gini": gini, "entropy": entropy, "error": misclassified}


@dataclass(frozen=True, repr=False)
class TreeEnsemble(TreeModel, Classifier):
    kind: ClassVar[str] = "trees"


@dataclass(frozen=True, repr=False)
class BaggedTrees(TreeModel, Classifier):
    kind: ClassVar[str] = "bagging"
    oob_error: float | None = None  # None if every draw held every row

    def scores(self, rows: Any) -> list[list[float]]:
        """For each row, how many trees vote for each class."""
        return [list(map(int, votes)) for votes in self._class_scores(self.checked_rows(rows))]

    def probabilities(self, rows: Any) -> list[list[float]]:
        return [shares(votes) for votes in self.scores(rows)]

    def _first(self, rounds: int) -> BaggedTrees:
        return replace(super()._first(rounds), oob_error=None)


def uses_stumps(n_classes: int, depth: int | None, criterion: str | None) -> bool:
    """Whether boosting follows the rules for stumps, and not those for trees. Spec: Splits."""
    return n_classes == 2 and depth == 1 and criterion in ("error", None)


def impurity_of(criterion: str | None) -> Impurity:
    if criterion is None:
        return gini
    if not isinstance(criterion, str) or criterion not in IMPURITIES:
        raise InputError(f"criterion is {brief(criterion)}; pass one of {', '.join(IMPURITIES)}")
    return IMPURITIES[criterion]


def boost_trees(
    X: Any,
    y: Any,
    rounds: int = 50,
    depth: int | None = 1,
    criterion: str | None = "gini",
    thresholds: Thresholds = Midpoints(),
    weights: Any = None,
    shrinkage: float = 1.0,
    stop_early: bool = True,
) -> Iterator[Round]:
    """Like boost. A round's `stump` is a Tree, but for two classes, depth 1 and "error"."""
    data = classification_data(X, y, weights)
    if uses_stumps(len(data.classes), depth, criterion):
        return stump_rounds(data, rounds, thresholds, shrinkage, stop_early)
    return _tree_rounds(data, rounds, depth, criterion, thresholds, shrinkage, stop_early)


def train_trees(
    X: Any,
    y: Any,
    rounds: int = 50,
    depth: int | None = 1,
    criterion: str | None = "gini",
    thresholds: Thresholds = Midpoints(),
    weights: Any = None,
    shrinkage: float = 1.0,
    stop_early: bool = True,
    watch: Watch = None,
) -> TreeEnsemble | Ensemble:
    """Boost trees of at most that depth, split by "gini", "entropy" or "error".

    A criterion of None gives train's stumps for two classes at depth 1, and is Gini otherwise.
    """
    data = classification_data(X, y, weights)
    if uses_stumps(len(data.classes), depth, criterion):
        steps = stump_rounds(data, rounds, thresholds, shrinkage, stop_early)
        return ensemble_of(data, watched(steps, watch))
    run = _tree_rounds(data, rounds, depth, criterion, thresholds, shrinkage, stop_early)
    trees, alphas, stop_reason = collect(watched(run, watch))
    return TreeEnsemble(trees, alphas, data.classes, stop_reason, len(data.columns), data.names)


def _tree_rounds(
    data: Dataset,
    rounds: int,
    depth: int | None,
    criterion: str | None,
    thresholds: Thresholds,
    shrinkage: float,
    stop_early: bool,
) -> Iterator[samme.Round]:
    rounds, shrinkage = check_schedule(rounds, shrinkage)
    impurity, learner = impurity_of(criterion), check_learner(depth, thresholds, data)
    return at_least_one(
        samme.boost(
            data.X, data.labels, data.weights, rounds, impurity, shrinkage, stop_early, learner
        )
    )


def train_bagging(
    X: Any,
    y: Any,
    size: int = 50,
    depth: int | None = None,
    seed: int = 0,
    criterion: str = "gini",
    thresholds: Thresholds = Midpoints(),
    draws: Iterable[Sequence[int]] | None = None,
    watch: Watch = None,
) -> BaggedTrees:
    """Grow `size` trees on draws made from `seed`, or one per list of row numbers in `draws`."""
    data = classification_data(X, y, None)
    if draws is None:
        size, seed = check_count("size", size), check_count("seed", seed, 0, 2**64 - 1)
        draws = bagging.seeded_draws(len(data.labels), size, seed)
    else:
        draws = _checked_draws(len(data.labels), draws)
    impurity, learner = impurity_of(criterion), check_learner(depth, thresholds, data)
    steps = list(watched(bagging.bag(data.X, data.labels, draws, impurity, learner), watch))
    trees = tuple([step.tree for step in steps])
    oob_error = bagging.out_of_bag_error(steps, data.labels)
    alphas = (1.0,) * len(trees)
    return BaggedTrees(
        trees, alphas, data.classes, "rounds", len(data.columns), data.names, oob_error
    )


def _checked_draws(n_rows: int, draws: Any) -> Iterator[Sequence[int]]:
    draws = as_list("draws", draws)
    check_count("the number of draws", len(draws))
    for i, draw in enumerate(draws):
        rows = one_per_row(f"draws[{i}]", draw, n_rows)
        yield [check_count(f"a row number in draws[{i}]", row, 0, n_rows - 1) for row in rows]
