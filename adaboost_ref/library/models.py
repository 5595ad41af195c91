"""What all models share, so that each answers the same questions in the same way."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import fsum, inf
from operator import add
from typing import Any, ClassVar, TypeVar

from ..algorithms.adaboost import TOLERANCE, Floats, Rows, Stump
from ..algorithms.logit import softmax
from ..algorithms.samme import levelled, winner
from ..algorithms.tree import Split, Tree
from . import quick
from .dataset import Dataset
from .frames import Columns, features_of
from .inputs import MAX_CLASSES, InputError, brief, check_count
from .rules import Question, Rules

MOST_SCORES = 500_000  # held at once, on the way to labels

Self = TypeVar("Self", bound="Model")
SomeTrees = TypeVar("SomeTrees", bound="TreeModel")


class Model(ABC):
    """Some trees, each with a say. A stump is a tree too."""

    kind: ClassVar[str]  # its name in a model file and on the command line
    most_classes: ClassVar[int] = 0  # none, if it predicts a number
    has_alphas: ClassVar[bool] = False  # and then it may stop before its last round
    leaves_are_classes: ClassVar[bool] = False  # by their indices; otherwise they are numbers
    trees: Sequence[Tree]
    alphas: Floats  # one for each tree; all 1 where the method has no such thing
    classes: Sequence[Any]  # none for regression
    stop_reason: str
    n_features: int | None
    feature_names: Sequence[str]  # none unless it was trained on named columns
    oob_error: float | None = None

    @abstractmethod
    def predict(self, rows: Any) -> list[Any]:
        """For each row, a label or a number."""

    @abstractmethod
    def stages(self, rows: Any) -> Iterator[list[Any]]:
        """The predictions after each round in turn, at the cost of making them once."""

    def scores(self, rows: Any) -> list[float] | list[list[float]]:
        raise InputError(f"a model of kind {self.kind} has no scores; use predict")

    def probabilities(self, rows: Any) -> list[list[float]]:
        raise InputError(f"a model of kind {self.kind} has no probabilities; use predict")

    def contributions(self, row: Any) -> list[float]:
        raise InputError(f"a model of kind {self.kind} has no contributions; only stumps do")

    @property
    def voters(self) -> Sequence[Stump | Tree]:
        """What the rounds chose, in the form in which they chose it."""
        return self.trees

    @property
    def trees_a_round(self) -> int:
        return 1

    @property
    def n_rounds(self) -> int:
        return len(self.alphas) // self.trees_a_round

    @property
    def width(self) -> int:
        """How many values a row must have."""
        return self.n_features or 1

    def after(self: Self, rounds: int) -> Self:
        """The model as it stood after that many rounds."""
        rounds = check_count("rounds", rounds, most=self.n_rounds)
        if rounds == self.n_rounds:
            return self
        return self._first(rounds)

    @abstractmethod
    def _first(self: Self, rounds: int) -> Self: ...

    def feature_importances(self) -> list[float]:
        """Each feature's share of the credit for the trees' splits."""
        parts: list[list[float]] = [[] for _ in range(self.width)]
        for tree, alpha in zip(self.trees, self.alphas):
            splits = [node for node in tree.nodes if isinstance(node, Split)]
            for split, credit in zip(splits, self._credits(splits, alpha)):
                parts[split.feature].append(credit)
        return shares([fsum(part) for part in parts])

    def _credits(self, splits: Sequence[Split], alpha: float) -> Floats:
        """A tree's say, shared among its splits by the impurity that each removed."""
        return [alpha * share for share in shares([split.gain for split in splits])]

    def __repr__(self) -> str:
        classes = f", classes={brief(self.classes)}" if self.classes else ""
        return f"{type(self).__name__}(n_rounds={self.n_rounds}, n_features={self.width}{classes})"

    def __str__(self) -> str:
        return self.rules(self._question)

    def rules(self, question: Question) -> str:
        """Every tree in full, with each split put as `question` puts it."""
        lines = []
        for t, (tree, alpha) in enumerate(zip(self.trees, self.alphas)):
            number, k = divmod(t, self.trees_a_round)
            title = f"round {number + 1}"
            if self.trees_a_round > 1:
                title += f", for {self.classes[k]}"
            elif self.has_alphas:
                title += f", alpha {alpha:.4f}"
            first, *rest = Rules(tree, question, self.answer).lines()
            lines += [f"{title}: {first}", *rest]
        return "\n".join(lines)

    def _question(self, feature: int, threshold: float) -> str:
        name = self.feature_names[feature] if self.feature_names else f"column {feature}"
        return "always" if threshold == -inf else f"{name} > {threshold:.15g}"

    def answer(self, leaf: float) -> str:
        return str(self.classes[int(leaf)]) if self.leaves_are_classes else f"{leaf:+.6g}"

    def checked_rows(self, rows: Any) -> Rows:
        return quick.rows_of(self._features(rows).columns)

    def _features(self, rows: Any) -> Columns:
        return features_of(rows, self.width, self.feature_names)

    def plain_classes(self) -> list[Any]:
        """The labels, if they can be written down and keep their types."""
        labels = [label.item() if hasattr(label, "item") else label for label in self.classes]
        for label in labels:
            if type(label) not in (str, int, float, bool, type(None)):
                raise InputError(f"the label {brief(label)} cannot be written; use text or numbers")
        return labels


@dataclass(frozen=True, repr=False)
class TreeModel(Model):
    """The fields of every model but an Ensemble of stumps."""

    trees: Sequence[Tree]
    alphas: Floats
    classes: Sequence[Any]
    stop_reason: str
    n_features: int
    feature_names: Sequence[str] = field(default=(), compare=False)

    @classmethod
    def of(
        cls: type[SomeTrees],
        data: Dataset,
        trees: Sequence[Tree],
        alphas: Floats = (),
        stop_reason: str = "rounds",
    ) -> SomeTrees:
        says = tuple(alphas) or (1.0,) * len(trees)
        return cls(tuple(trees), says, data.classes, stop_reason, len(data.columns), data.names)

    def _first(self: SomeTrees, rounds: int) -> SomeTrees:
        n_trees = rounds * self.trees_a_round
        trees, alphas = self.trees[:n_trees], self.alphas[:n_trees]
        return replace(self, trees=trees, alphas=alphas, stop_reason="rounds")


class Classifier(Model):
    """A vote of trees whose leaves hold an index into the classes. Two classes share one score."""

    most_classes = MAX_CLASSES
    leaves_are_classes = True
    sharpness: ClassVar[float] = 2.0  # of many classes, each has odds exp(sharpness * score)

    def scores(self, rows: Any) -> list[float] | list[list[float]]:
        """Spec: Prediction, and Many classes."""
        X = self.checked_rows(rows)
        if len(self.classes) == 2:
            return zeroed(self._signed_scores(X))
        return [levelled(scores) for scores in self._class_scores(X)]

    def predict(self, rows: Any) -> list[Any]:
        if len(self.classes) == 2:
            return self._labels(self._signed_scores(self.checked_rows(rows)))
        labels = []
        for batch in self._features(rows).batches(MOST_SCORES // len(self.classes)):
            labels += self._labels(self._class_scores(self.checked_rows(batch)))
        return labels

    def probabilities(self, rows: Any) -> list[list[float]]:
        """For each row, the probability of each class. Spec: Probability."""
        X = self.checked_rows(rows)
        if len(self.classes) == 2:
            return [softmax([0.0, 2 * score]) for score in zeroed(self._signed_scores(X))]
        table = map(levelled, self._class_scores(X))
        return [softmax([self.sharpness * score for score in scores]) for scores in table]

    def stages(self, rows: Any) -> Iterator[list[Any]]:
        return map(self._labels, self.running_scores(rows))

    def running_scores(self, rows: Any) -> Iterator[Sequence[Any]]:
        """The scores after each round in turn. Use each before asking for the next."""
        X = self.checked_rows(rows)
        if len(self.classes) == 2:
            return running_sums(self._signed_trees, X)
        return self._running_class_scores(X)

    def winners(self, scores: Iterable[Any]) -> list[int]:
        """From each row's score or scores, the index of its class."""
        if len(self.classes) == 2:
            return [1 if score > TOLERANCE else 0 for score in scores]
        return list(map(winner, scores))

    def _labels(self, scores: Sequence[Any]) -> list[Any]:
        return [self.classes[k] for k in self.winners(scores)]

    @cached_property
    def _signed_trees(self) -> Sequence[Tree]:
        """With two classes, trees whose leaves add up to the score."""
        return [_signed(tree, alpha) for tree, alpha in zip(self.trees, self.alphas)]

    def _signed_scores(self, X: Rows) -> list[float]:
        return quick.sums(self._signed_trees, X)

    def _class_scores(self, X: Rows) -> list[list[float]]:
        return quick.class_scores(self.trees, self.alphas, len(self.classes), X)

    def _running_class_scores(self, X: Rows) -> Iterator[Sequence[Floats]]:
        table = [[0.0] * len(self.classes) for _ in range(len(X))]
        for tree, alpha in zip(self.trees, self.alphas):
            for scores, vote in zip(table, quick.outputs(tree, X)):
                scores[int(vote)] += alpha
            yield table


def check_model(model: object) -> Model:
    if not isinstance(model, Model):
        raise InputError(
            f"{brief(model)} is not a model; pass what a train function or from_sklearn returned, "
            "or one of this library's estimators once it is fitted"
        )
    return model


def _signed(tree: Tree, alpha: float) -> Tree:
    return tree.map_leaves(lambda label: alpha if label == 1 else -alpha)


def running_sums(trees: Sequence[Tree], X: Rows) -> Iterator[list[float]]:
    """The sum of the first tree's outputs, then of the first two, and so on."""
    totals = [0.0] * len(X)
    for tree in trees:
        totals = list(map(add, totals, quick.outputs(tree, X)))
        yield totals


def zeroed(scores: Floats) -> list[float]:
    """Spec: Score of zero."""
    return [score if abs(score) > TOLERANCE else 0.0 for score in scores]


def shares(amounts: Floats) -> list[float]:
    """Each amount over their sum; all 0 if that is 0."""
    total = fsum(amounts) or 1.0
    return [amount / total for amount in amounts]
