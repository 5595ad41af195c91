"""fit / predict / score classes that work with scikit-learn, and without it.

A `thresholds` of None is Midpoints().
"""

from __future__ import annotations

import sys
import warnings
from dataclasses import dataclass, fields
from importlib import import_module
from math import fsum, hypot
from typing import Any, TypeVar

from .algorithms.adaboost import Midpoints, Thresholds
from .library.inputs import InputError, as_list, check_amounts, check_weights, one_per_row
from .trees import train_bagging, train_regression, train_trees

Self = TypeVar("Self", bound="Estimator")


class Result(list[Any]):
    """A list that also answers as a numpy array would, for scikit-learn's scorers."""

    def _array(self) -> Any:
        return sys.modules["numpy"].array(list(self))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or "numpy" not in sys.modules:
            raise AttributeError(name)
        return getattr(self._array(), name)

    def __getitem__(self, index: Any) -> Any:
        plain = isinstance(index, (int, slice)) or "numpy" not in sys.modules
        return super().__getitem__(index) if plain else self._array()[index]

    def __eq__(self, other: object) -> Any:
        plain = isinstance(other, list) or "numpy" not in sys.modules
        return super().__eq__(other) if plain else self._array() == other


def _like(X: Any, values: list[Any]) -> Any:
    """Arrays in, arrays out."""
    return Result(values)._array() if hasattr(X, "__array__") else Result(values)


def _sklearn(name: str, otherwise: Any) -> Any:
    """Its exception of that name, if it is in use."""
    return getattr(sys.modules.get("sklearn.exceptions"), name, otherwise)


def _rows(X: Any) -> Any:
    """The rows of X. The messages here and below have the words that scikit-learn looks for."""
    rows = as_list("X", X)
    if rows and isinstance(rows[0], (int, float)):
        raise InputError("X has one dimension. Reshape your data into a list of rows")
    if rows and not (first := as_list("row 0 of X", rows[0])):
        raise InputError(
            f"X has 0 feature(s) (shape=({len(rows)}, 0)) while a minimum of 1 is required."
        )
    if rows and isinstance(first[0], complex):
        raise InputError("Complex data not supported; pass real numbers")
    return rows


def _labels(y: Any) -> Any:
    y = _flat(y)
    if len({label for label in y if isinstance(label, float) and label % 1 > 0}) > 2:
        raise InputError("y is continuous; use BoostingTreeRegressor, or pass its classes as text")
    return y


def _flat(y: Any) -> Any:
    if y is None:
        raise InputError("this estimator requires y to be passed, but the target y is None")
    y = as_list("y", y)
    if y and all(isinstance(item, list) and len(item) == 1 for item in y):
        message = "A column-vector y was passed when a 1d array was expected; using its one column"
        warnings.warn(message, _sklearn("DataConversionWarning", UserWarning), stacklevel=3)
        return [item for (item,) in y]
    return y


@dataclass(eq=False)
class Estimator:
    """The fields of a subclass are its parameters. After fit, `model_` is the trained model."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self: Self, **params: Any) -> Self:
        for name in params.keys() - self.get_params().keys():
            raise InputError(f"{name} is not a parameter; use {', '.join(self.get_params())}")
        vars(self).update(params)
        return self

    def _fitted(self: Self, X: Any, model: Any) -> Self:
        self.model_, self.n_features_in_ = model, model.n_features
        vars(self).pop("feature_names_in_", None)
        if names := _names(X):
            self.feature_names_in_ = _like(X, names).astype(object)
        if model.classes:
            self.classes_ = _like(X, list(model.classes))
        return self

    def _ask(self, question: str, X: Any) -> Any:
        if not hasattr(self, "model_"):
            raise _sklearn("NotFittedError", InputError)("this estimator is not fitted; call fit")
        trained = list(getattr(self, "feature_names_in_", ()))
        if trained and _names(X) not in ([], trained):
            raise InputError(f"X has the columns {_names(X)}; pass {trained}, in that order")
        rows = _rows(X)
        if rows and (width := len(as_list("row 0 of X", rows[0]))) != self.n_features_in_:
            expecting = (
                f"{type(self).__name__} is expecting {self.n_features_in_} features as input"
            )
            raise InputError(f"X has {width} features, but {expecting}")
        return _like(X, getattr(self.model_, question)(rows))

    def predict(self, X: Any) -> Any:
        return self._ask("predict", X)

    @property
    def feature_importances_(self) -> Any:
        return Result(self.model_.feature_importances())

    def __sklearn_tags__(self) -> Any:
        utils = import_module("sklearn.utils")
        kind = "classifier" if isinstance(self, Classifier) else "regressor"
        own = {f"{kind}_tags": getattr(utils, f"{kind.title()}Tags")()}
        return utils.Tags(kind, utils.TargetTags(required=True), **own)


def _names(X: Any) -> list[str]:
    names = list(getattr(X, "columns", ()))
    return names if all(isinstance(name, str) for name in names) else []


def _mean(values: list[float], weights: Any) -> float:
    if weights is None and values:
        return fsum(values) / len(values)
    return fsum([w * x for w, x in zip(check_weights(weights, len(values)), values)])


class Classifier(Estimator):
    _estimator_type = "classifier"  # what scikit-learn reads before version 1.6

    def predict_proba(self, X: Any) -> Any:
        return self._ask("probabilities", X)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of right predictions."""
        labels = list(self.predict(X))
        pairs = zip(labels, one_per_row("y", _flat(y), len(labels)))
        return _mean([float(label == truth) for label, truth in pairs], sample_weight)


@dataclass(eq=False)
class AdaBoostClassifier(Classifier):
    """train_trees. With no criterion, two classes at depth 1 get train's stumps, the rest Gini."""

    n_estimators: int = 50
    thresholds: Thresholds | None = None
    depth: int | None = 1
    criterion: str | None = None
    shrinkage: float = 1.0
    stop_early: bool = True

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> AdaBoostClassifier:
        rule = self.thresholds or Midpoints()
        options = self.depth, self.criterion, rule, sample_weight, self.shrinkage, self.stop_early
        return self._fitted(X, train_trees(_rows(X), _labels(y), self.n_estimators, *options))

    def decision_function(self, X: Any) -> Any:
        return self._ask("scores", X)


@dataclass(eq=False)
class BaggingClassifier(Classifier):
    """train_bagging."""

    n_estimators: int = 50
    depth: int | None = None
    seed: int = 0
    criterion: str = "gini"
    thresholds: Thresholds | None = None

    def fit(self, X: Any, y: Any) -> BaggingClassifier:
        options = self.depth, self.seed, self.criterion, self.thresholds or Midpoints()
        return self._fitted(X, train_bagging(_rows(X), _labels(y), self.n_estimators, *options))


@dataclass(eq=False)
class BoostingTreeRegressor(Estimator):
    """train_regression."""

    _estimator_type = "regressor"
    n_estimators: int = 50
    depth: int | None = 1
    shrinkage: float = 1.0
    thresholds: Thresholds | None = None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> BoostingTreeRegressor:
        options = self.depth, self.shrinkage, self.thresholds or Midpoints(), sample_weight
        return self._fitted(X, train_regression(_rows(X), _flat(y), self.n_estimators, *options))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R squared: 1 for a perfect fit, and 0 for one no better than the mean."""
        predictions = list(self.predict(X))
        y = check_amounts("y", one_per_row("y", _flat(y), len(predictions)))
        roots = [weight**0.5 for weight in check_weights(sample_weight, len(y))]
        mean = y[0] + _mean([target - y[0] for target in y], sample_weight)
        left = hypot(*[root * (a - b) for root, a, b in zip(roots, y, predictions)])
        spread = hypot(*[root * (target - mean) for root, target in zip(roots, y)])
        return 1 - (left / spread) * (left / spread) if spread else float(not left)
