"""The laws of laws.md, for every method in the table. None of them restates a formula of ours."""

import random
from math import exp, fsum, log

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adaboost_ref.algorithms import logit
from adaboost_ref.library.methods import METHODS
from adaboost_ref.trees import Split
from tests.strategies import per_row, tables, trainable

slow = settings(max_examples=settings().max_examples // 4)


def methods(but=()):
    return pytest.mark.parametrize("name", [name for name in METHODS if name not in but])


def n_classes(data, name):
    return data.draw(st.integers(2, min(METHODS[name].model.most_classes or 4, 4)))


def fit(name, X, y, rounds, **options):
    """With those of the options that the method has, and no stop at zero training error."""
    method = METHODS[name]
    options = {k: v for k, v in {**options, "stop_early": False}.items() if k in method.defaults}
    return trainable(method.train, X, y, rounds, **options)


def repeated(counts):
    """counts[x][k] rows with the value x and the label k."""
    rows = [(x, k) for x, row in enumerate(counts) for k, n in enumerate(row) for _ in range(n)]
    return [[x] for x, _ in rows], [k for _, k in rows]


def check_the_estimate(name, counts):
    model = fit(name, *repeated(counts), 400)
    for x, row in enumerate(counts):
        shares = [n / sum(row) for n in row]
        if model.classes:
            assert model.probabilities([[x]])[0] == pytest.approx(shares, rel=0.01)
        else:
            mean = sum(k * share for k, share in enumerate(shares))
            assert model.predict([[x]])[0] == pytest.approx(mean, abs=1e-5)


@methods(but=["bagging", "r2"])
@slow
@given(st.data())
def test_repeated_rows_give_their_frequencies_or_their_means(name, data):
    size = n_classes(data, name)
    row = st.lists(st.sampled_from([1, 1, 2, 3, 9, 30]), min_size=size, max_size=size)
    check_the_estimate(name, data.draw(st.lists(row, min_size=1, max_size=3)))


@methods(but=["bagging", "r2"])
@pytest.mark.parametrize("common", [4, 9, 999])
def test_a_rare_class_keeps_its_share(name, common):
    check_the_estimate(name, [[common, 1]])


def exponential_loss(model, X, y):
    """Zhu and others' loss. With two classes it is exp(-y * score)."""
    losses = []
    for scores, label in zip(model.scores(X), y):
        scores = scores if isinstance(scores, list) else [0.0, scores]
        own = scores[model.classes.index(label)]
        losses.append(exp(-2 * (own - fsum(scores) / len(scores))))
    return fsum(losses)


def log_loss(model, X, y):
    rows = zip(model.probabilities(X), y)
    return -fsum(log(chances[model.classes.index(label)]) for chances, label in rows)


def squared_loss(model, X, y):
    return fsum((a - b) ** 2 for a, b in zip(model.predict(X), y))


LOSSES = {
    **dict.fromkeys(["stumps", "trees", "gentle", "real"], exponential_loss),
    "logit": log_loss,
    "regression": squared_loss,
}


def check_that_the_loss_falls(name, X, y, **options):
    model = fit(name, X, y, 24, **options)
    losses = [LOSSES[name](model.after(k + 1), X, y) for k in range(model.n_rounds)]
    if name == "logit":  # a Newton step may overshoot, and the next ones mend that
        losses = [losses[0], losses[-1]]
    assert all(after <= before * (1 + 1e-9) + 1e-20 for before, after in zip(losses, losses[1:]))


@methods(but=["bagging", "r2"])
@slow
@given(st.data(), st.sampled_from([1, 2]), st.sampled_from([0.3, 1]))
def test_the_loss_falls(name, data, depth, shrinkage):
    X, y = data.draw(tables(n_classes(data, name), most_rows=30))
    check_that_the_loss_falls(name, X, y, depth=depth, shrinkage=shrinkage)


RARE = [[18, 2], [19, 1], [17, 3]]


@methods(but=["bagging", "r2"])
def test_the_loss_falls_when_a_class_is_rare(name):
    check_that_the_loss_falls(name, *repeated(RARE))


def test_logitboost_with_the_papers_weights_breaks_both_laws(monkeypatch):
    def papers_step(X, in_class, chances, own, size, learner):
        weights = [w * max(p * (1 - p), 2**-51) for w, p in zip(own, chances)]
        pairs = zip(chances, in_class)
        targets = [1 / max(p, 0.25) if y else -1 / max(1 - p, 0.25) for p, y in pairs]
        tree, votes = learner.fit(X, targets, weights, logit.squared_error, lambda leaf: leaf.mean)
        return tree.map_leaves(lambda leaf: size * leaf), [size * vote for vote in votes]

    monkeypatch.setattr(logit, "fit_step", papers_step)
    with pytest.raises(AssertionError):
        check_the_estimate("logit", [[9, 1]])
    with pytest.raises(AssertionError):
        check_that_the_loss_falls("logit", *repeated(RARE))


def answers(model, X):
    if model.classes:
        return [chance for row in model.probabilities(X) for chance in row]
    return model.predict(X)


@methods(but=["bagging"])
@given(st.data())
def test_weight_k_is_k_copies_and_weight_zero_is_no_row(name, data):
    X, y = data.draw(tables(n_classes(data, name)))
    copies = [1, *data.draw(per_row(X[1:], st.integers(0, 3)))]
    rows = [i for i, k in enumerate(copies) for _ in range(k)]
    copied = fit(name, [X[i] for i in rows], [y[i] for i in rows], 3, depth=1)
    weighted = fit(name, X, y, 3, depth=1, weights=copies)
    assert answers(weighted, X) == pytest.approx(answers(copied, X), abs=1e-9)


@methods(but=["bagging"])
@given(st.data(), st.sampled_from([1, 2]))
def test_the_order_of_the_rows_changes_nothing(name, data, depth):
    X, y = data.draw(tables(n_classes(data, name)))
    order = data.draw(st.permutations(range(len(X))))
    shuffled = fit(name, [X[i] for i in order], [y[i] for i in order], 6, depth=depth)
    assert shuffled == fit(name, X, y, 6, depth=depth)


def test_nor_for_bagging_if_the_draws_follow_the_rows():
    (X, y), rng = repeated([[3, 1], [1, 2], [2, 2]]), random.Random(0)
    draws = [rng.choices(range(len(X)), k=len(X)) for _ in range(5)]
    mirrored = [[len(X) - 1 - i for i in draw] for draw in draws]
    train = METHODS["bagging"].train
    assert train(X[::-1], y[::-1], draws=mirrored) == train(X, y, draws=draws)


@methods(but=[name for name, method in METHODS.items() if not method.model.most_classes])
@slow
@given(st.data(), st.integers(0, 999))
def test_the_names_of_the_classes_change_nothing(name, data, seed):
    size, rng = n_classes(data, name), random.Random(seed)
    X, y = [[rng.random(), rng.random()] for _ in range(20)], [k % size for k in range(20)]
    names = data.draw(st.permutations("abcd"[:size]))
    options = {"weights": [1 + rng.random() for _ in y]}  # so uneven that no leaf is tied
    model, renamed = (
        fit(name, X, y, 4, **options),
        fit(name, X, [names[k] for k in y], 4, **options),
    )
    for ours, theirs in zip(model.probabilities(X), renamed.probabilities(X)):
        assert dict(zip(names, ours)) == pytest.approx(dict(zip(renamed.classes, theirs)))


@methods()
@given(st.data(), st.sampled_from([1, 2]))
def test_an_increasing_change_of_a_feature_moves_only_the_thresholds(name, data, depth):
    def without_thresholds(model):
        nodes = [node for tree in model.trees for node in tree.nodes]
        return model.alphas, [node.feature if isinstance(node, Split) else node for node in nodes]

    X, y = data.draw(tables(n_classes(data, name)))
    ranks = [sorted(set(column)) for column in zip(*X)]
    changed = [[3.0 ** rank.index(x) for rank, x in zip(ranks, row)] for row in X]
    before, after = (fit(name, rows, y, 6, depth=depth) for rows in (X, changed))
    assert without_thresholds(after) == without_thresholds(before)
