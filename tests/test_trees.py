"""Trees, many classes, regression and bagging, against the oracle and by their laws."""

import pickle
import random
from fractions import Fraction
from itertools import islice
from math import exp, fsum, log

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adaboost_ref import GridStep, Midpoints, train
from adaboost_ref.algorithms.bagging import splitmix64
from adaboost_ref.estimators import AdaBoostClassifier
from adaboost_ref.trees import (
    Leaf,
    boost_regression,
    boost_trees,
    train_bagging,
    train_r2,
    train_regression,
    train_trees,
)

from . import oracle
from .strategies import RULES, per_row, tables, trainable
from .support import EXAMPLES, REGRESSION, XOR, close, column, real_table, rule_json, signed

CRITERIA = ["gini", "entropy", "error"]
rules = st.one_of(*RULES.values())
depths = st.sampled_from([1, 2, 3, None])


def nested(tree, leaf, index=0):
    node = tree.nodes[index]
    if isinstance(node, Leaf):
        return leaf(node.value)
    low, high = nested(tree, leaf, node.low), nested(tree, leaf, node.high)
    return {"feature": node.feature, "threshold": node.threshold, "low": low, "high": high}


def assert_boosts_like_the_oracle(X, y, rounds, depth, criterion, rule, **options):
    model = trainable(train_trees, X, y, rounds, depth, criterion, rule, **options)
    exact = oracle.fit(
        X, y, rounds, rule_json(rule), X, depth=depth, criterion=criterion, **options
    )
    if model.kind == "trees":
        trees = [nested(tree, model.classes.__getitem__) for tree in model.trees]
        assert trees == [step["tree"] for step in exact["rounds"]]
    assert model.alphas == pytest.approx([float(s["alpha"]) for s in exact["rounds"]], abs=1e-9)
    assert (model.stop_reason, model.predict(X)) == (exact["stop_reason"], exact["predictions"])
    assert model.probabilities(X) == close(exact["probabilities"])
    errors = [
        s.training_error for s in boost_trees(X, y, rounds, depth, criterion, rule, **options)
    ]
    assert errors == close([step["training_error"] for step in exact["rounds"]])


@pytest.mark.parametrize("criterion", CRITERIA)
@given(st.data(), st.integers(2, 4), depths, rules, st.sampled_from([0.5, 1]))
def test_boosted_trees_equal_the_oracles(criterion, data, n_classes, depth, rule, shrinkage):
    X, y = data.draw(tables(n_classes))
    weights = [1, *data.draw(per_row(X[1:], st.integers(0, 3)))]
    assert_boosts_like_the_oracle(
        X, y, 3, depth, criterion, rule, weights=weights, shrinkage=shrinkage, stop_early=True
    )


def large_table(seed, n_classes):
    rng = random.Random(seed)
    X = [[rng.randrange(70) / 7, rng.choice([0, 0, 0, rng.randrange(30)])] for _ in range(170)]
    return X, [int(a / 3 + b / 9 + 3 * rng.random()) % n_classes for a, b in X]


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("n_classes, rule", [(2, Midpoints()), (4, Midpoints()), (3, GridStep(40))])
def test_the_bounds_on_blocks_lose_no_split(criterion, n_classes, rule):
    assert_boosts_like_the_oracle(*large_table(criterion, n_classes), 3, 2, criterion, rule)


@given(tables(), rules)
def test_two_classes_depth_one_and_error_give_the_stumps(table, rule):
    model = trainable(train, *table, 9, rule)
    assert train_trees(*table, 9, 1, "error", rule) == model


@given(tables(4))
def test_after_an_update_the_last_tree_is_at_chance(table):
    X, y = table
    for step in trainable(lambda: list(boost_trees(X, y, 5))):
        classes = sorted(set(y))
        right = [w for w, row, k in zip(step.weights, X, y) if classes[step.stump.vote(row)] == k]
        assert fsum(right) == close(1 / len(classes) if step.error else 1)


def test_gini_is_not_least_error():
    step = next(boost_trees(*signed("++++-++-+-")))
    assert (step.stump.nodes[0].threshold, step.error) == (3.5, close(3 / 10))


def test_shrinkage_scales_the_whole_of_alpha():
    model = train_trees(column(*range(6)), list("aaabbc"), 1, shrinkage=0.5)
    assert list(model.alphas) == close([0.25 * (log(5) + log(2))])


def test_chance_is_not_one_half_with_many_classes():
    model = train_trees(column(0, 1, 2, 3), list("abcd"), 1)
    assert list(model.alphas) == close([0.5 * log(3)])
    assert model.scores([[0]]) == [close([0.5 * log(3), 0, 0, 0])]
    assert model.probabilities([[0]]) == [close([1 / 2, 1 / 6, 1 / 6, 1 / 6])]


def test_two_classes_have_one_score():
    model = train_trees(*signed("+++-++"))
    (score,), ((_, second),) = model.scores([[0]]), model.probabilities([[0]])
    assert second == close(1 / (1 + exp(-2 * score)))


@pytest.mark.parametrize("copies", [1, 50])
def test_a_split_with_no_gain_is_made(copies):
    model = train_trees(XOR[0] * copies, XOR[1] * copies, depth=2)
    assert (model.predict(XOR[0]), model.feature_importances()) == (XOR[1], [0, 1])


def test_a_degenerate_tree_meets_no_recursion_limit():
    X, y = column(*range(1200)), [i % 2 for i in range(1200)]
    model = pickle.loads(pickle.dumps(train_trees(X, y, depth=None)))
    assert model.predict(X) == y


def assert_regresses_like_the_oracle(X, y, rounds, depth, shrinkage, rule, weights=None):
    steps = list(trainable(boost_regression, X, y, rounds, depth, shrinkage, rule, weights))
    exact = oracle.fit_regression(X, y, rounds, depth, rule_json(rule), X, shrinkage, weights)
    for step, expected in zip(steps, exact["rounds"]):
        kept = [i for i in range(len(X)) if not weights or weights[i]]
        residuals = [float(expected["residuals"][i]) for i in kept]
        assert [step.residuals[i] for i in kept] == pytest.approx(residuals, abs=1e-9)
    errors = [step.training_error for step in steps]
    assert all(after <= before + 1e-12 for before, after in zip(errors, errors[1:]))


@given(st.data(), depths, rules, st.sampled_from([0.25, 1]))
def test_regression_equals_the_oracles_and_its_loss_never_rises(data, depth, rule, shrinkage):
    X, _ = data.draw(tables())
    y = data.draw(per_row(X, st.integers(-4, 4)))
    weights = [1, *data.draw(per_row(X[1:], st.integers(0, 3)))]
    assert_regresses_like_the_oracle(X, y, 3, depth, shrinkage, rule, weights)


def test_the_bounds_on_blocks_lose_no_regression_split():
    assert_regresses_like_the_oracle(*large_table(0, 9), 4, 2, 1, Midpoints())


@pytest.mark.parametrize("scale, offset", [(1e-200, 0), (1e200, 0), (-3, 0), (1, 1e15)])
@pytest.mark.parametrize("shrinkage", [0.3, 1])
def test_splits_do_not_depend_on_the_targets_scale_or_offset(scale, offset, shrinkage):
    def splits(y):
        model = train_regression(X, y, 12, 2, shrinkage)
        return [nested(tree, lambda _: None) for tree in model.trees]

    X, y = large_table(1, 5)
    assert splits([offset + scale * target for target in y]) == splits(y)


def test_a_small_shrinkage_starts_from_the_mean():
    assert train_regression(column(0, 1), [10, 20], 1, shrinkage=0.1).predict(
        column(0, 1)
    ) == close([14.5, 15.5])


def test_a_small_shrinkage_on_red_wine():
    lines = real_table("winequality-red.csv").read_text().splitlines()[1:]
    rows = [list(map(float, line.split(";"))) for line in lines]
    run = boost_regression([row[:-1] for row in rows], [row[-1] for row in rows], 100, 1, 0.01)
    assert round(list(run)[-1].training_error, 2) == 0.72


def test_regression_loses_neither_light_rows_nor_small_targets():
    heavy = train_regression(column(*range(6)), [0, 0, 0, 0, 1, 1], 1, weights=[1e16] + [1] * 5)
    assert heavy.trees[0].nodes[0].threshold == 3.5
    mixed = train_regression(column(*range(5)), [1, 2, 1e17, 1e17, 1e17], 1, 2)
    assert mixed.predict(column(0, 1)) == [1, 2]


def test_a_gain_is_the_impurity_removed():
    assert train_regression(column(0, 1), [0, 10], 1).trees[0].nodes[0].gain == 25
    assert train_trees(column(0, 1), [0, 1], 1).trees[0].nodes[0].gain == 0.5


def test_a_small_gain_keeps_its_digits():
    y, weights = [-1000.0, 1000.0, -1000.0, 1000.125], [1, 1, 3, 3]
    model = train_regression(column(0, 0, 1, 1), y, 1, weights=weights)

    def squared_error(rows):
        pairs = [(Fraction(y[i]), Fraction(weights[i], 8)) for i in rows]
        mean = sum(t * w for t, w in pairs) / sum(w for _, w in pairs)
        return sum(w * (t - mean) ** 2 for t, w in pairs)

    exact = squared_error(range(4)) - squared_error([0, 1]) - squared_error([2, 3])
    assert model.trees[0].nodes[0].gain == pytest.approx(exact, rel=1e-14, abs=0)


def test_a_split_whose_sides_are_alike_is_given_no_importance():
    X, rng = column(0, 0, 1, 1), random.Random(0)
    for _ in range(30):
        common, rare = rng.random(), 1e-7 * rng.random()
        weights = [common, rare, 3 * common, 3 * rare]
        for fit in (train_trees, train_regression, train_r2):
            assert fit(X, [0, 1, 0, 1], 1, weights=weights).feature_importances() == [0]


def test_regression_stages_and_importances():
    X = [[7, x] for (x,) in REGRESSION[0]]
    model = train_regression(X, REGRESSION[1], 5)
    assert model.after(2) == train_regression(X, REGRESSION[1], 2)
    assert model.feature_importances() == [0, 1]


def test_splitmix64_gives_its_published_outputs():
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    assert list(islice(splitmix64(1234567), 3)) == published


@given(tables(3), depths, st.sampled_from(CRITERIA), rules, st.integers(0, 2**64 - 1))
def test_bagging_equals_the_oracles(table, depth, criterion, rule, seed):
    X, y = table
    model = trainable(train_bagging, X, y, 4, depth, seed, criterion, rule)
    exact = oracle.fit_bagging(X, y, 4, depth, criterion, rule_json(rule), X, seed)
    trees = [nested(tree, model.classes.__getitem__) for tree in model.trees]
    assert trees == [step["tree"] for step in exact["rounds"]]
    assert model.predict(X) == exact["predictions"]
    assert model.oob_error == (exact["oob_error"] and close(exact["oob_error"]))


def test_a_draw_that_misses_a_class_and_a_tied_vote():
    X, draws = column(0, 1, 2), [[2, 2, 2], [1, 1, 2]]
    for labels in ("abc", "xyz"):
        model = train_bagging(X, list(labels), draws=draws)
        assert model.probabilities([[0]]) == [[0, 0.5, 0.5]]
        assert (model.predict([[0]]), model.oob_error) == ([labels[1]], 1)


def test_only_trees_of_depth_one_stop_at_zero_training_error_unasked(cli):
    X, y = signed("+++---+++-")
    assert train_trees(X, y, 9).stop_reason == "zero_training_error"
    assert train_trees(X, y, 9, 2).n_rounds == len(list(boost_trees(X, y, 9, 2))) == 9
    assert AdaBoostClassifier(9, depth=2).fit(X, y).model_.n_rounds == 9
    assert train_trees(X, y, 9, 2, stop_early=True).stop_reason == "zero_training_error"
    arguments = "train", EXAMPLES / "ten-points.csv", "--depth", 2, "--rounds", 9
    assert "after round 9: --rounds" in cli(*arguments)[1]
    assert "is wrong; --no-early-stop goes on" in cli(*arguments, "--early-stop")[1]
