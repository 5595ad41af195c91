"""Every method in the table answers the same questions, and works in every command."""

import json
from functools import partial
from xml.etree import ElementTree

import pytest

from adaboost_ref import InputError
from adaboost_ref.algorithms import gentle
from adaboost_ref.algorithms.tree import majority
from adaboost_ref.library.additive import AdditiveTrees, train_additive
from adaboost_ref.library.methods import METHODS, Method
from adaboost_ref.model_file import load, save

from .support import EXAMPLES, TEN
from .vectors.cases import table

TWO, THREE = table(1, 30), table(1, 30, labels=(0, 1, 2))
TRAINERS = {}
for kind, method in METHODS.items():
    if not method.model.most_classes:
        TRAINERS[kind] = method.train, (TWO[0], [a * b for a, b in TWO[0]])
    if method.model.most_classes:
        TRAINERS[f"{kind}, two classes"] = method.train, TWO
    if method.model.most_classes > 2:
        TRAINERS[f"{kind}, three classes"] = method.train, THREE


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


class ToyTrees(AdditiveTrees):
    kind = "toy"
    most_classes = 2
    loops = (partial(gentle.boost, leaf_rule=lambda leaf: majority(leaf) / 4),)


@pytest.mark.parametrize("name", [*METHODS, "toy"])
def test_one_entry_is_enough_for_every_command(cli, tmp_path, monkeypatch, name):
    monkeypatch.setitem(METHODS, "toy", Method(ToyTrees, partial(train_additive, ToyTrees)))
    data, model, picture = EXAMPLES / "ten-points.csv", tmp_path / "m.json", tmp_path / "p.svg"
    train = "train", data, "--method", name, "--rounds", 200
    assert cli(*train, "--test", data, "--out", model, "--plot", picture)[0] == 0
    assert "test" in [element.text for element in ElementTree.parse(picture).iter()]
    _, *lines = cli("predict", model, data)[1].splitlines()
    assert [round(float(line.split(",")[0])) for line in lines] == TEN[1]
    module = {}
    exec(cli("export", model, "--to", "python")[1], module)
    assert [round(module["predict"](row)) for row in TEN[0]] == TEN[1]
    run = json.loads(cli(*train, "--folds", 3, "--json")[1])
    assert (run["method"], len(run["cv_error"])) == (name, len(run["rounds"]))
