"""The laws of AdaBoost, each checked on generated tables under all three threshold rules."""

from math import exp, fsum, log

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adaboost_ref import Stump, boost, train, weighted_error
from tests import oracle
from tests.strategies import EXTREME, RULES, per_row, tables, trainable
from tests.support import as_stump, close, rule_json

FLOOR = 1e-16
pytestmark = pytest.mark.parametrize("kind", RULES)


def a_run(data, kind, **options):
    """A table, its threshold rule, and each round paired with the weights that it began with."""
    X, y = data.draw(tables())
    rule = data.draw(RULES[kind])
    weights = data.draw(st.none() | per_row(X, st.integers(1, 4)) | per_row(X, EXTREME))
    steps = trainable(lambda: list(boost(X, y, 8, rule, weights, **options)))
    weights = weights or [1] * len(X)
    start = [w / fsum(weights) for w in weights]
    return X, y, rule, list(zip([start, *(step.weights for step in steps)], steps))


def exponential_loss(weights, y, scores):
    return fsum(w * exp(-label * score) for w, label, score in zip(weights, y, scores))


def scores_after(run, X):
    return [fsum(step.alpha * step.stump.vote(row) for _, step in run) for row in X]


@given(st.data(), st.sampled_from([0.1, 1, 1.9]))
def test_weights_are_never_negative_and_sum_to_one(kind, data, shrinkage):
    *_, run = a_run(data, kind, shrinkage=shrinkage)
    for _, step in run:
        assert min(step.weights) >= 0
        assert fsum(step.weights) == close(1, 1e-14)


@given(st.data())
def test_after_an_unshrunk_update_the_mistakes_weigh_one_half(kind, data):
    X, y, _, run = a_run(data, kind)
    for _, step in run:
        if step.error > FLOOR:
            assert weighted_error(step.weights, step.stump.mistakes(X, y)) == close(0.5, 1e-14)


@given(st.data())
def test_alpha_equals_the_formula_and_minimises_the_exponential_loss(kind, data):
    X, y, _, run = a_run(data, kind)
    for weights, step in run:
        assert step.alpha == close(0.5 * log((1 - step.error) / max(step.error, FLOOR)))
        if step.error > FLOOR:
            below, at, above = (
                exponential_loss(weights, y, [alpha * step.stump.vote(row) for row in X])
                for alpha in (step.alpha - 1e-4, step.alpha, step.alpha + 1e-4)
            )
            assert below > at < above


@given(st.data(), st.sampled_from([0.1, 1, 1.9]))
def test_the_loss_is_the_product_of_the_normalizers_and_bounds_the_error(kind, data, shrinkage):
    X, y, _, run = a_run(data, kind, shrinkage=shrinkage)
    start, product = run[0][0], 1
    for number, (_, step) in enumerate(run, 1):
        product *= step.normalizer
        assert exponential_loss(start, y, scores_after(run[:number], X)) == close(product)
        assert step.training_error <= product * (1 + 1e-9)


@given(st.data())
def test_training_stops_in_the_first_round_with_zero_training_error_and_not_before(kind, data):
    X, y, rule, run = a_run(data, kind)
    all_right = [
        all(label * score > 1e-12 for label, score in zip(y, scores_after(run[:number], X)))
        for number in range(1, len(run) + 1)
    ]
    assert all_right == [step.training_error == 0 for _, step in run]
    assert not any(all_right[:-1])
    last = run[-1][1]
    if not all_right[-1] and len(run) < 8:
        _, least, _ = oracle.search(X, y, last.weights, rule_json(rule))
        assert last.error == 0 or least >= 0.5 - 1.01e-12


@given(st.data())
def test_no_candidate_beats_the_chosen_stump(kind, data):
    X, y, rule, run = a_run(data, kind)
    for weights, step in run:
        for feature, column in enumerate(zip(*X)):
            for threshold in rule.candidates(column):
                for polarity in (-1, +1):
                    error = weighted_error(
                        weights, Stump(feature, threshold, polarity).mistakes(X, y)
                    )
                    assert step.error <= error * (1 + 1.01e-12)


@given(st.data(), st.sampled_from([0.5, 1]), st.booleans())
def test_the_run_equals_the_run_in_exact_arithmetic(kind, data, shrinkage, stop_early):
    X, y = data.draw(tables())
    rule, weights = data.draw(RULES[kind]), data.draw(st.none() | per_row(X, st.integers(0, 4)))
    options = {"weights": weights, "shrinkage": shrinkage, "stop_early": stop_early}
    if weights:
        weights[0] += 1
    model = trainable(train, X, y, 6, rule, **options)
    exact = oracle.fit(X, y, 6, rule_json(rule), X, **options)
    assert list(model.stumps) == [as_stump(step["stump"]) for step in exact["rounds"]]
    assert model.stop_reason == exact["stop_reason"]
    assert model.predict(X) == exact["predictions"]
    for step, expected in zip(boost(X, y, 6, rule, **options), exact["rounds"]):
        for name in ("error", "normalizer", "training_error"):
            assert getattr(step, name) == close(expected[name])
        assert step.alpha == pytest.approx(float(expected["alpha"]), abs=1e-12)
        assert list(step.weights) == close(expected["weights"])


@given(st.data())
def test_row_order_does_not_matter(kind, data):
    X, y = data.draw(tables())
    rule, order = data.draw(RULES[kind]), data.draw(st.permutations(range(len(X))))
    model = trainable(train, X, y, 20, rule)
    assert train([X[i] for i in order], [y[i] for i in order], 20, rule) == model


@given(st.data())
def test_weight_k_equals_k_copies_and_weight_zero_equals_no_row(kind, data):
    X, y = data.draw(tables())
    rule, copies = data.draw(RULES[kind]), data.draw(per_row(X, st.integers(0, 3)))
    copies[0] += 1
    rows = [i for i, k in enumerate(copies) for _ in range(k)]
    repeated = trainable(train, [X[i] for i in rows], [y[i] for i in rows], 6, rule)
    weighted = train(X, y, 6, rule, weights=copies)
    assert (weighted.stumps, weighted.stop_reason) == (repeated.stumps, repeated.stop_reason)
    assert weighted.alphas == pytest.approx(repeated.alphas, abs=1e-12)
