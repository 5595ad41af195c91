"""The shortcuts give exactly the literal answers."""

import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adaboost_ref import (
    Ensemble,
    GridStep,
    LearningRateStep,
    Midpoints,
    Stump,
    best_stump,
    boost,
    train,
    weighted_error,
)
from adaboost_ref.speed import stumps
from adaboost_ref.speed.exact import as_integers

from .strategies import EXTREME, RULES, per_row, tables, trainable
from .support import column


def assert_literal(X, y, rule, rounds, **options):
    steps = trainable(lambda: list(boost(X, y, rounds, rule, stop_early=False, **options)))
    weights = steps[0].data.weights
    for step in steps:
        assert step.stump == best_stump(X, y, weights, rule)
        assert step.error == weighted_error(weights, step.stump.mistakes(X, y))
        weights = step.weights


@pytest.mark.parametrize("kind", RULES)
@given(st.data(), st.sampled_from([0.3, 1, 1.99]))
def test_the_fast_search_is_the_literal_search(kind, data, shrinkage):
    X, y = data.draw(tables(most_rows=30))
    near_ties = st.integers(0, 30).map(lambda k: 1 + k * 1e-12)
    weights = data.draw(st.none() | per_row(X, EXTREME) | per_row(X, near_ties))
    assert_literal(X, y, data.draw(RULES[kind]), 12, weights=weights, shrinkage=shrinkage)


@pytest.mark.parametrize("rule", [Midpoints(), GridStep(), GridStep(90), LearningRateStep(0.3)])
@pytest.mark.parametrize("shape", ["noisy", "sparse", "alternating", "featherweights"])
def test_on_tables_large_enough_for_every_shortcut(rule, shape):
    rng = random.Random(shape)
    X = [[rng.randrange(60) / 4, rng.choice([0, 0, 0, 0, rng.randrange(9)])] for _ in range(200)]
    y = [1 if a + b + 6 * rng.random() > 11 else -1 for a, b in X]
    weights = [10 ** -rng.randrange(300) for _ in X] if shape == "featherweights" else None
    if shape == "alternating":
        X, y = [[i / 8, i / 8, -i / 8] for i in range(101)], [(-1) ** i for i in range(101)]
    if shape == "sparse":
        X = [[b, float(a > 13)] for a, b in X]
    assert_literal(X, y, rule, 25 if shape == "noisy" else 6, weights=weights)


@pytest.mark.parametrize("rule", [Midpoints(), GridStep(), LearningRateStep(0.75)])
def test_where_most_rows_share_a_block_in_every_feature(rule):
    rng = random.Random(1)
    X = [
        [min(rng.randrange(7), 3), rng.choice([0, 0, 0, 1, 2]), round(rng.gauss(0, 1))]
        for _ in range(700)
    ]
    y = [1 if a + b + c + 5 * rng.random() > 5 else -1 for a, b, c in X]
    assert_literal(X, y, rule, 15)


@given(st.data(), st.sampled_from([1e-3, 0.25, 1e-16, 3e-16]), st.sampled_from([0, 1, 1e13]))
def test_a_walk_that_is_not_taken_gives_the_full_walks_answer(data, step, start):
    X, y = data.draw(tables())
    X = [[start + step * data.draw(st.integers(0, 150))] for _ in X]
    assert_literal(X, y, LearningRateStep(step), 3)


def test_a_small_step_over_timestamps():
    model = train(column(0, 1.7e12, 1.8e12, 1.9e12), [0, 0, 1, 1], 1, LearningRateStep(2**-10))
    assert model.stumps == (Stump(0, 1.7e12 + 2**-10, 1),)


def test_a_crowd_of_ties_is_not_weighed_one_by_one(monkeypatch):
    calls = []
    monkeypatch.setattr(stumps, "weighted_error", lambda *a: calls.append(1) or weighted_error(*a))
    model = train([[i, 2 * i] for i in range(3000)], [i % 2 for i in range(3000)], 5)
    assert model.stumps[0] == Stump(0, 0.5, 1)
    assert len(calls) <= 5 * stumps.CROWD


def test_train_lets_go_of_each_rounds_weights():
    tracemalloc = pytest.importorskip("tracemalloc", exc_type=ImportError)
    rng = random.Random(0)
    X, y = [[rng.randrange(8)] for _ in range(2000)], [rng.randrange(2) for _ in range(2000)]
    peaks = []
    for rounds in (5, 40):
        tracemalloc.start()
        assert len(train(X, y, rounds, shrinkage=0.1).stumps) == rounds
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]


@given(st.lists(st.floats(-1e290, 1e290)))
def test_integer_sums_are_fsum(values):
    whole, scale = as_integers(values)
    assert sum(whole) / scale == math.fsum(values)


@given(st.data())
def test_a_row_scores_the_same_alone_or_in_a_batch(data):
    places = st.sampled_from([-math.inf, 0.0, 0.5, 1.0])
    stump = st.builds(Stump, st.integers(0, 1), places, st.sampled_from([-1, 1]))
    voters = data.draw(st.lists(stump, max_size=12))
    alphas = data.draw(
        per_row(voters, st.sampled_from([0.1, 0.2, 0.3, 1e-12, 1e5]) | st.floats(0, 20))
    )
    model = Ensemble(voters, alphas, n_features=2)
    rows = [[a / 2, b / 2] for a in range(-1, 4) for b in range(-1, 4)]
    assert model.scores(rows) == [model.scores([row])[0] for row in rows]
