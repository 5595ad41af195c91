"""Every kind of model answers the same questions in the same way."""

import pytest

from adaboost_ref import InputError, train
from adaboost_ref.model_file import load, save
from adaboost_ref.trees import (
    train_bagging,
    train_gentle,
    train_logit,
    train_r2,
    train_real,
    train_regression,
    train_trees,
)

from .vectors.cases import table

TWO, THREE = table(1, 30), table(1, 30, labels=(0, 1, 2))
TRAINERS = {
    "stumps": (train, TWO),
    "two-class trees": (train_trees, TWO),
    "trees": (train_trees, THREE),
    "gentle": (train_gentle, TWO),
    "real": (train_real, TWO),
    "two-class logit": (train_logit, TWO),
    "logit": (train_logit, THREE),
    "r2": (train_r2, (THREE[0], [a * b for a, b in THREE[0]])),
    "bagging": (train_bagging, THREE),
    "regression": (train_regression, THREE),
}


@pytest.mark.parametrize("name", TRAINERS)
def test_stages_are_the_models_of_fewer_rounds(name):
    function, (X, y) = TRAINERS[name]
    model = function(X, y, 5)
    assert model.n_rounds == 5
    for rounds, predictions in enumerate(model.stages(X), 1):
        shorter = function(X, y, rounds)
        assert (model.after(rounds).trees, model.after(rounds).alphas) == (
            shorter.trees,
            shorter.alphas,
        )
        assert predictions == pytest.approx(shorter.predict(X))
    assert rounds == 5


@pytest.mark.parametrize("name", TRAINERS)
def test_the_shared_questions(name, tmp_path):
    function, (X, y) = TRAINERS[name]
    model = function(X, y, 5)
    save(model, tmp_path / "m")
    assert load(tmp_path / "m") == model
    assert (model.n_features, model.stop_reason, model.predict([])) == (2, "rounds", [])
    assert sum(model.feature_importances()) == pytest.approx(1)
    assert model.predict(X) == [model.predict([row])[0] for row in X]
    if model.classes:
        likeliest = [model.classes[row.index(max(row))] for row in model.probabilities(X)]
        assert likeliest == model.predict(X)
    else:
        with pytest.raises(InputError, match="no probabilities"):
            model.probabilities(X)
