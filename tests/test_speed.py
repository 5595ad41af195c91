"""Each accelerator gives exactly its definition's answer. test_bounds.py tries their reasons."""

import math
import random
from dataclasses import dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adaboost_ref import GridStep, LearningRateStep, Midpoints, Stump, boost, speed, train
from adaboost_ref.algorithms import adaboost, boosting_tree, samme, tree
from adaboost_ref.algorithms.impurity import entropy, gini, misclassified, squared_error
from adaboost_ref.library.inputs import check_weights
from adaboost_ref.speed import stumps
from adaboost_ref.speed.blocks import Blocks
from adaboost_ref.speed.exact import as_integers
from adaboost_ref.speed.prediction import votes
from adaboost_ref.speed.trees import ties
from adaboost_ref.trees import train_regression, train_trees

from .strategies import EXTREME, RULES, per_row, tables, trainable
from .support import column


def assert_literal(X, y, rule, rounds, weights=None, shrinkage=1.0):
    steps = trainable(lambda: list(boost(X, y, rounds, rule, weights, shrinkage, False)))
    start = check_weights(weights, len(y))
    assert steps == list(adaboost.boost(X, y, start, rounds, rule, shrinkage, False))


@dataclass(frozen=True)
class EveryThird(Midpoints):
    """A reader's own rule, which may repeat itself or run backwards."""

    order: int = 1

    def candidates(self, column):
        return [-math.inf, *sorted(column)[::3]][:: self.order]


def awkward(rng, sizes):
    """A table, weights and a rule, rich in ties, rare values and weights of every size."""
    kinds = [
        lambda: float(rng.randrange(3)),
        lambda: rng.randrange(40) / 4,
        lambda: float(rng.random() < 0.02),
        lambda: rng.choice([0.0, 0.0, 0.0, rng.random()]),
        rng.random,
    ]
    makers = rng.choices(kinds, k=rng.randint(1, 3))
    X = [[make() for make in makers] for _ in range(rng.choice(sizes))]
    weight = rng.choice(
        [
            lambda: 1.0,
            lambda: float(rng.randrange(3)),
            lambda: 10.0 ** -rng.randrange(320),
            lambda: 1 + rng.randrange(30) * 1e-12,
            lambda: rng.choice([1, 1e-16, 1e-8]),
            lambda: 1e-305 * rng.random(),
            rng.random,
        ]
    )
    rules = [GridStep(5), GridStep(40), LearningRateStep(0.07), EveryThird(), EveryThird(-1)]
    rule = rng.choice([Midpoints(), rng.choice(rules)])
    return [[9.0] * len(makers), *X], lambda: [weight() or 1.0, *(weight() for _ in X)], rule


@pytest.mark.parametrize("seed", range(8))
def test_the_search_assumes_nothing_about_where_its_weights_came_from(seed):
    rng = random.Random(seed)
    for _ in range(15):
        X, new_weights, rule = awkward(rng, [3, 12, 40, 90])
        table, y = speed.Table(list(zip(*X))), rng.choices([-1, 1], k=len(X))
        for weights in (new_weights(), new_weights(), [rng.random() for _ in X]):
            y[rng.randrange(len(y))] *= rng.choice([1, 1, -1])
            assert speed.search(table, y, weights, rule) == adaboost.literal_search(
                X, y, weights, rule
            )


def test_nothing_is_kept_about_a_list_that_may_change():
    X, y, weights = column(0, 1, 2), [-1, 1, 1], [1, 1, 1]
    assert speed.search(X, y, weights, Midpoints())[0] == Stump(0, 0.5, 1)
    X[0][0] = 4
    assert speed.search(X, y, weights, Midpoints())[0] == Stump(0, 3.0, -1)


def test_a_readers_own_rule_is_used_even_if_it_extends_ours():
    X, y = column(*range(9)), [-1] * 4 + [1] * 5
    assert train(X, y, 1, EveryThird()).stumps == (Stump(0, 3.0, 1),)
    assert train_trees(X, y, 1, thresholds=EveryThird()).trees[0].nodes[0].threshold == 3.0


IMPURITIES = [gini, entropy, misclassified, squared_error]


@pytest.mark.parametrize("impurity", IMPURITIES)
@pytest.mark.parametrize("seed", range(4))
def test_the_quick_cut_grows_the_literal_tree(impurity, seed):
    rng = random.Random(seed)
    forms = [
        lambda k: k,
        lambda k: k + rng.random(),
        lambda k: 1e15 + k,
        lambda k: (k + rng.random()) * 1e-150,
        lambda k: 0.3 + k * 2**-54,
        lambda k: 10.0 ** (9 * k),
    ]
    for _ in range(20):
        X, new_weights, rule = awkward(rng, [3, 6, 12, 30, 80])
        n_classes = rng.choice([2, 2, 3, 6])
        y = [rng.choice([rng.randrange(n_classes), int(3 * row[0]) % n_classes]) for row in X]
        if impurity is squared_error:
            y = list(map(rng.choice(forms), y))
        depth, table = rng.choice([1, 3] if len(X) > 20 else [2, None]), speed.Table(list(zip(*X)))
        even = [1 / len(X)] * len(X)
        for targets, weights in [(y, new_weights()), (y, new_weights()), (y[::-1], even)]:
            quick = tree.Learner(depth, rule, speed.best_cut).fit(
                table, targets, weights, impurity, tree.mean
            )
            assert quick == tree.Learner(depth, rule).fit(X, targets, weights, impurity, tree.mean)


@pytest.mark.parametrize("criterion, n_classes", [("gini", 2), ("gini", 4), ("entropy", 3)])
def test_totals_carried_from_tree_to_tree_give_the_literal_run(criterion, n_classes):
    rng = random.Random(n_classes)
    X = [[rng.randrange(45) / 4, rng.choice([0, 0, rng.randrange(9)])] for _ in range(200)]
    y = [int(a / 3 + b / 4 + 2 * rng.random()) % n_classes for a, b in X]
    learner, impurity = tree.Learner(2), {"gini": gini, "entropy": entropy}[criterion]
    literal = samme.boost(X, y, [1 / 200] * 200, 8, impurity, learner=learner)
    assert train_trees(X, y, 8, 2, criterion).trees == tuple(step.stump for step in literal)


def test_rows_of_one_target_get_exactly_that_target():
    for size in range(1, 40):
        y = [0.1] * size + [0.7] * size + [2.3] * size
        assert train_regression(column(*y), y, 1, depth=2).predict(column(*y)) == y


def test_a_crowd_of_tied_splits_is_not_weighed_one_by_one(monkeypatch):
    monkeypatch.setattr(ties, "_by_tallies", pytest.fail)
    X = column(*(i // 2 for i in range(2000)))
    y = [(-1) ** i * (1 + i // 2) for i in range(2000)]
    assert train_regression(X, y, 1).trees[0].nodes[0].threshold == 0.5


def test_an_outlier_does_not_leave_every_cut_below_it_in_doubt(monkeypatch):
    n_survivors, survivors = [], ties.Shortlist.survivors

    def counted(shortlist):
        n_survivors.append(len(survivors(shortlist)))
        return survivors(shortlist)

    monkeypatch.setattr(ties.Shortlist, "survivors", counted)
    rng = random.Random(0)
    train_regression(column(*range(500)), [1e9] + [rng.random() for _ in range(499)], 1, depth=2)
    assert n_survivors == [1, 1]


def test_a_deep_tree_on_flags_does_not_read_the_whole_table_at_every_node(monkeypatch):
    n_read, rows_of_block = [], Blocks.rows

    def counted(blocks, index):
        rows = list(rows_of_block(blocks, index))
        n_read.append(len(rows))
        return rows

    monkeypatch.setattr(Blocks, "rows", counted)
    rng, n_rows, n_flags = random.Random(0), 4000, 12
    X = [[rng.randrange(2) for _ in range(n_flags)] for _ in range(n_rows)]
    train_regression(X, [rng.random() for _ in X], 1, depth=None)
    assert 0 < sum(n_read) < n_rows * n_flags * n_flags  # every cell, at every depth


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
    weigh = adaboost.weighted_error
    monkeypatch.setattr(stumps, "weighted_error", lambda *a: calls.append(1) or weigh(*a))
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
    model = adaboost.Ensemble(voters, alphas)
    rows = [[a / 2, b / 2] for a in range(-1, 4) for b in range(-1, 4)]
    assert speed.stump_scores(model, rows) == [model.score(row) for row in rows]


@pytest.mark.parametrize("most_nodes", [4, votes.MOST_NODES])
@pytest.mark.parametrize("n_classes", [3, 40, 300])
def test_trees_vote_the_same_alone_or_in_a_batch(monkeypatch, most_nodes, n_classes):
    monkeypatch.setattr(votes, "MOST_NODES", most_nodes)
    rng = random.Random(n_classes)
    X = [[rng.random(), rng.randrange(4)] for _ in range(700)]
    trees = [tree.Tree([tree.Leaf(1)])]
    for depth in (1, 1, 1, 3, 3, 3, 2, 5, None):
        y, weights = [rng.randrange(n_classes) for _ in X], [1.0] * len(X)
        learner = tree.Learner(depth, search=speed.best_cut)
        trees.append(learner.fit(speed.Table(list(zip(*X))), y, weights, gini, tree.majority)[0])
    splits = [node for each in trees for node in each.nodes if isinstance(node, tree.Split)]
    rows = X[:60] + [[split.threshold] * 2 for split in splits[:60]]
    alphas = [0.1, 0.2, -0.3, 1e-12, 1e5, 3.0, 0.7, 0.01, 2.5, 0.4]
    given = trees, alphas, n_classes, rows
    assert speed.class_scores(*given) == samme.class_scores(*given)
    trees = [each.map_leaves(lambda k: (k - 2) / 7) for each in trees]
    assert speed.sums(trees, rows) == boosting_tree.predict(trees, rows)
    assert speed.outputs(trees[-1], rows) == [trees[-1].vote(row) for row in rows]


def test_a_side_that_weighs_next_to_nothing_hides_no_cut():
    X, y, weights, rule = (
        column(-1.5, -1.1, 2.3),
        [0, 1, 2],
        [2 / 3, 1 / 3, 5e-17],
        LearningRateStep(),
    )
    literal, _ = tree.Learner(1, rule).fit(X, y, weights, gini, tree.majority)
    assert len(literal.nodes) == 3
    assert train_trees(X, y, 1, weights=weights, thresholds=rule).trees == (literal,)
