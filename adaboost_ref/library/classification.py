"""Classifiers made of trees that vote: SAMME and bagging."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..algorithms import bagging, samme
from ..algorithms.adaboost import Midpoints, Round, Thresholds
from ..algorithms.impurity import Impurity, entropy, gini, misclassified
from .dataset import Dataset, check_learner, classification_data
from .inputs import InputError, as_list, brief, check_count, check_schedule, one_per_row
from .models import Classifier, TreeModel, shares
from .runs import Watch, at_least_one, collect, watched
from .stumps import Ensemble, ensemble_of, stump_rounds

IMPURITIES: dict[str, Impurity] = {"gini": gini, "entropy": entropy, "error": misclassified}


class TreeEnsemble(TreeModel, Classifier):
    kind = "trees"
    has_alphas = True


@dataclass(frozen=True, repr=False)
class BaggedTrees(TreeModel, Classifier):
    kind = "bagging"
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
    stop_early: bool | None = None,
) -> Iterator[Round]:
    """Like boost. A round's `stump` is a Tree, but for two classes, depth 1 and "error"."""
    data = classification_data(X, y, weights)
    return _rounds(data, rounds, depth, criterion, thresholds, shrinkage, stop_early)


def train_trees(
    X: Any,
    y: Any,
    rounds: int = 50,
    depth: int | None = 1,
    criterion: str | None = "gini",
    thresholds: Thresholds = Midpoints(),
    weights: Any = None,
    shrinkage: float = 1.0,
    stop_early: bool | None = None,
    watch: Watch = None,
) -> TreeEnsemble | Ensemble:
    """Boost trees of at most that depth, split by "gini", "entropy" or "error".

    A criterion of None gives train's stumps for two classes at depth 1, and is Gini otherwise.
    Unless `stop_early` says otherwise, only trees of depth 1 stop at zero training error.
    """
    data = classification_data(X, y, weights)
    run = _rounds(data, rounds, depth, criterion, thresholds, shrinkage, stop_early)
    if uses_stumps(len(data.classes), depth, criterion):
        return ensemble_of(data, watched(run, watch))
    steps: Any = watched(run, watch)  # whose stumps are trees
    return TreeEnsemble.of(data, *collect(steps))


def _rounds(
    data: Dataset,
    rounds: int,
    depth: int | None,
    criterion: str | None,
    thresholds: Thresholds,
    shrinkage: float,
    stop_early: bool | None,
) -> Iterator[Round]:
    if stop_early is None:  # deeper trees soon get every row right, and improve long after that
        stop_early = depth == 1
    if uses_stumps(len(data.classes), depth, criterion):
        return stump_rounds(data, rounds, thresholds, shrinkage, stop_early)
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
    model = BaggedTrees.of(data, [step.tree for step in steps])
    return replace(model, oob_error=bagging.out_of_bag_error(steps, data.labels))


def _checked_draws(n_rows: int, draws: Any) -> Iterator[Sequence[int]]:
    draws = as_list("draws", draws)
    check_count("the number of draws", len(draws))
    for i, draw in enumerate(draws):
        rows = one_per_row(f"draws[{i}]", draw, n_rows)
        yield [check_count(f"a row number in draws[{i}]", row, 0, n_rows - 1) for row in rows]
