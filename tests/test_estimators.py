"""The estimators on plain lists. tests/peers/ tries them inside scikit-learn."""

import pickle
import sys

import pytest

from adaboost_ref import InputError, LearningRateStep, train
from adaboost_ref.estimators import AdaBoostClassifier, BaggingClassifier, BoostingTreeRegressor
from adaboost_ref.trees import train_bagging, train_trees

from .support import REGRESSION, TEN, column


def test_the_listings_own_example_scores_one():
    estimator = AdaBoostClassifier(n_estimators=3, thresholds=LearningRateStep(0.5)).fit(*TEN)
    assert estimator.model_ == train(*TEN, 3, LearningRateStep(0.5))
    assert (estimator.score(*TEN), list(estimator.classes_)) == (1, [-1, 1])
    assert list(estimator.predict(TEN[0])) == TEN[1]
    assert list(estimator.estimator_weights_) == pytest.approx(
        [0.423649, 0.649641, 0.752039], abs=1e-6
    )
    stages = estimator.staged_predict(TEN[0])
    assert [sum(a != b for a, b in zip(stage, TEN[1])) for stage in stages] == [3, 3, 0]


def test_without_numpy_the_answers_are_plain_lists(monkeypatch):
    monkeypatch.setitem(sys.modules, "numpy", None)
    assert type(AdaBoostClassifier().fit(*TEN).predict([[0]])) is list


def test_a_class_with_no_weight_keeps_its_column():
    estimator = AdaBoostClassifier().fit(column(0, 1, 2), list("abc"), sample_weight=[0, 1, 1])
    assert list(estimator.classes_) == list("abc")
    assert list(estimator.predict_proba([[0]])[0]) == pytest.approx([0, 1, 0])
    a, b, c = estimator.decision_function([[0]])[0]
    assert a < c < b


def test_scores_probabilities_and_importances_of_the_first_round():
    estimator = AdaBoostClassifier(1).fit(*TEN)
    assert list(estimator.decision_function([[0]])) == pytest.approx([0.423649], abs=1e-6)
    assert estimator.predict_proba([[0]])[0] == pytest.approx([0.3, 0.7])
    assert list(estimator.feature_importances_) == [1]


def test_weighted_accuracy():
    estimator = AdaBoostClassifier(1).fit(*TEN)
    assert estimator.score(*TEN) == 0.7
    assert estimator.score(*TEN, sample_weight=[1] * 6 + [0] * 3 + [2]) == 1


def test_many_classes_and_bagging():
    X, y = column(*range(6)), list("aaabbc")
    assert AdaBoostClassifier().fit(X, y).model_ == train_trees(X, y)
    assert BaggingClassifier(5, seed=3).fit(X, y).model_ == train_bagging(X, y, 5, seed=3)


def test_r_squared_of_example_8_2():
    estimator = pickle.loads(pickle.dumps(BoostingTreeRegressor(6).fit(*REGRESSION)))
    assert estimator.score(*REGRESSION) == pytest.approx(1 - 0.172178 / 19.11421, abs=1e-6)


def test_parameters():
    estimator = BoostingTreeRegressor().set_params(depth=3)
    assert estimator.get_params() == {
        "n_estimators": 50,
        "depth": 3,
        "shrinkage": 1,
        "thresholds": None,
    }
    for call in (estimator.set_params, AdaBoostClassifier):
        with pytest.raises(InputError, match=r"learning_rate .* called shrinkage"):
            call(learning_rate=0.1)
    with pytest.raises(ValueError, match="not fitted"):
        estimator.predict([[0]])
