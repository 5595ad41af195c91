"""Round-for-round agreement with scikit-learn, and the estimators inside it."""

import pickle
import runpy

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from adaboost_ref import GridStep, InputError, Midpoints, train
from adaboost_ref.conformance.judge import judge
from adaboost_ref.conformance.replay import Case
from adaboost_ref.conformance.theory import Theory
from adaboost_ref.estimators import AdaBoostClassifier, BaggingClassifier, BoostingTreeRegressor
from adaboost_ref.model_file import load, save
from adaboost_ref.trees import train_regression, train_trees

from ..support import ROOT

theirs = runpy.run_path(str(ROOT / "spec" / "drivers" / "scikit_learn.py"))
CLASSES = {
    "breast cancer": datasets.load_breast_cancer(return_X_y=True),
    "wine": datasets.load_wine(return_X_y=True),
    "digits": datasets.load_digits(return_X_y=True),
    "hastie": datasets.make_hastie_10_2(2000, random_state=0),
    "five classes": datasets.make_classification(
        900, 8, n_informative=5, n_classes=5, random_state=0
    ),
}
NUMBERS = {
    "diabetes": datasets.load_diabetes(return_X_y=True),
    "friedman": datasets.make_friedman1(1500, noise=1, random_state=0),
}


def as_it_sees(table):
    return table[0].astype("f").astype("d").tolist(), table[1].tolist()


def assert_on_a_best_path(op, given, result):
    """The checker's judge follows scikit-learn through ties, and recomputes every round."""
    vector = {"op": op, "input": {**given, "thresholds": {"kind": "midpoints"}}, "tolerance": 1e-7}
    fault = judge(Case(vector, {"result": result}), Theory(alpha_scale="full", stopping="rounds"))
    assert not fault, fault.json()


@pytest.mark.parametrize("depth, criterion", [(1, "gini"), (1, "entropy"), (2, "gini")])
@pytest.mark.parametrize("name", CLASSES)
def test_adaboost_agrees(name, depth, criterion):
    X, y = as_it_sees(CLASSES[name])
    given = {"X": X, "y": y, "rounds": 15, "queries": X, "depth": depth, "criterion": criterion}
    result = theirs["classify"](**given)
    assert_on_a_best_path("fit_trees", given, result)
    if depth == 1:  # these runs have no tie that matters, so they need no judge
        model = train_trees(X, y, 15, depth, criterion, stop_early=False)
        assert [2 * a for a in model.alphas] == pytest.approx(
            [s["alpha"] for s in result["rounds"]]
        )
        assert model.predict(X) == result["predictions"]


@pytest.mark.parametrize("depth, shrinkage", [(1, 1), (1, 0.1), (3, 0.5)])
@pytest.mark.parametrize("name", NUMBERS)
def test_the_boosting_tree_agrees(name, depth, shrinkage):
    X, y = as_it_sees(NUMBERS[name])
    given = {"X": X, "y": y, "rounds": 20, "queries": X, "depth": depth, "shrinkage": shrinkage}
    result = theirs["regress"](**given)
    assert_on_a_best_path("fit_regression", given, result)
    assert train_regression(X, y, 20, depth, shrinkage).predict(X) == pytest.approx(
        result["predictions"]
    )


@parametrize_with_checks(
    [AdaBoostClassifier(10), BaggingClassifier(10), BoostingTreeRegressor(10)],
    expected_failed_checks=lambda _: {
        "check_dtype_object": "it wants numpy's TypeError for a cell that is no number"
    },
)
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("form", [np.asarray, pd.DataFrame, np.ndarray.tolist])
@pytest.mark.parametrize("scoring", [None, "roc_auc", "neg_brier_score"])
@pytest.mark.parametrize("estimator", [AdaBoostClassifier(10), BaggingClassifier(5, depth=3)])
def test_cross_validation(estimator, scoring, form):
    X, y = CLASSES["breast cancer"]
    scores = cross_val_score(estimator, form(X), y, scoring=scoring, cv=3, error_score="raise")
    assert min(scores) > (-0.1 if scoring == "neg_brier_score" else 0.88)


def test_pipeline_grid_search_clone_and_pickle():
    X, y = NUMBERS["diabetes"]
    pipeline = make_pipeline(StandardScaler(), BoostingTreeRegressor(20, shrinkage=0.3))
    grid = {"boostingtreeregressor__thresholds": [Midpoints(), GridStep()]}
    search = GridSearchCV(clone(pipeline), grid, n_jobs=2, error_score="raise").fit(X, y)
    assert search.best_score_ > 0.35
    assert (pickle.loads(pickle.dumps(search)).predict(X) == search.predict(X)).all()


def test_arrays_and_data_frames_give_the_lists_model(tmp_path):
    X, y = CLASSES["breast cancer"]
    frame = pd.DataFrame(X).add_prefix("x")
    model = train(X.tolist(), y.tolist(), 5)
    assert (
        train(X, y, np.int64(5)) == train(frame, pd.Series(y), 5, weights=np.ones(len(y))) == model
    )
    save(train(list(X), list(y), 5), tmp_path / "m.json")
    assert load(tmp_path / "m.json") == model
    with pytest.raises(InputError, match="in that order"):
        AdaBoostClassifier(5).fit(frame, y).predict(frame.iloc[:, ::-1])
