"""The trained model: a weighted vote of stumps."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import exp, fsum
from typing import Any

from .inputs import check_count, check_ensemble, check_queries, width_of
from .search import TOLERANCE
from .speed.scores import LARGE_BATCH, batch_scores
from .stump import Row, Stump


@dataclass(frozen=True)
class Ensemble:
    """Stumps and their alphas. A vote of -1 is for classes[0], and +1 for classes[1].

    >>> model = Ensemble([Stump(0, 2.5, -1), Stump(0, 8.5, -1)], [0.25, 0.75], ["no", "yes"])
    >>> model.scores([[5], [9]]), model.predict([[5], [9]])
    ([0.5, -1.0], ['yes', 'no'])
    """

    stumps: Sequence[Stump]
    alphas: Sequence[float]
    classes: Sequence[Any] = (-1, +1)
    stop_reason: str = "rounds"
    n_features: int | None = None  # the width of a row; if None, any that the stumps fit

    def __post_init__(self) -> None:
        check_ensemble(self)

    def scores(self, rows: Any) -> list[float]:
        """The sum of alpha * vote for each row. Spec: Prediction, and Score of zero."""
        columns = check_queries(self, rows)
        if len(columns[0]) >= LARGE_BATCH:
            totals = batch_scores(self.stumps, self.alphas, columns)  # the same numbers, sooner
        else:
            totals = [fsum(self._votes(row)) for row in zip(*columns)]
        return [total if abs(total) > TOLERANCE else 0.0 for total in totals]

    def _votes(self, row: Row) -> list[float]:
        return [alpha * stump.vote(row) for stump, alpha in zip(self.stumps, self.alphas)]

    def predict(self, rows: Any) -> list[Any]:
        first, second = self.classes
        return [second if score > 0 else first for score in self.scores(rows)]

    def probabilities(self, rows: Any) -> list[list[float]]:
        """For each row, the probability of each class. Spec: Probability."""
        return [[logistic(-2 * score), logistic(2 * score)] for score in self.scores(rows)]

    def after(self, rounds: int) -> Ensemble:
        """The model as it stood after that many rounds."""
        check_count("rounds", rounds, most=len(self.stumps))
        reason = self.stop_reason if rounds == len(self.stumps) else "rounds"
        return replace(
            self, stumps=self.stumps[:rounds], alphas=self.alphas[:rounds], stop_reason=reason
        )

    def contributions(self, row: Row) -> list[float]:
        """Each feature's part of the row's score, then the constant stumps' part."""
        (values,) = zip(*check_queries(self, [row]))
        return self._by_feature(self._votes(values), len(values))

    def feature_importances(self) -> list[float]:
        """Each feature's share of alpha. Constant stumps count for no feature."""
        alphas = self._by_feature([abs(alpha) for alpha in self.alphas], width_of(self))[:-1]
        total = fsum(alphas) or 1.0
        return [alpha / total for alpha in alphas]

    def _by_feature(self, amounts: Sequence[float], width: int) -> list[float]:
        parts: list[list[float]] = [[] for _ in range(width + 1)]
        for stump, amount in zip(self.stumps, amounts):
            parts[-1 if stump.threshold == float("-inf") else stump.feature].append(amount)
        return [fsum(part) for part in parts]


def logistic(x: float) -> float:
    """1 / (1 + exp(-x)), arranged so that exp cannot overflow."""
    return 1 / (1 + exp(-x)) if x >= 0 else exp(x) / (1 + exp(x))
