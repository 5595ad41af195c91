"""Bad input gets an InputError that says where it is and what to do."""

import math

import pytest

from adaboost_ref import Ensemble, GridStep, InputError, LearningRateStep, Stump, boost, train
from adaboost_ref.trees import train_bagging, train_regression, train_trees

from .support import TEN, XOR, column

X, y = column(0, 1, 2), [0, 1, 1]
BAD_TABLES = [
    ([], [], "X has no rows"),
    ([[], []], [0, 1], "no features"),
    (None, y, "X is None"),
    ([0, 1, 2], y, "row 0 of X is 0; pass a list"),
    (["ab", "cd"], [0, 1], "row 0 of X is 'ab'"),
    ([{0: 1}, {0: 2}], [0, 1], "row 0 of X"),
    ([[0], [1, 2], [3]], y, "row 1 of X has 2 values; every row needs 1"),
    ([[0, 0], [1, math.nan], [2, 2]], y, "row 1, column 1 of X is nan"),
    (column(0, 1, -math.inf), y, "row 2, column 0 of X is -inf"),
    (column(0, "1", 2), y, "row 1, column 0 of X is '1'"),
    (column(0, None, 2), y, "row 1, column 0 of X is None"),
    (column(0, 1j, 2), y, "row 1, column 0"),
    (column(0, 10**400, 2), y, "row 1, column 0"),
    (X, [0, 1], "X has 3 rows but y has 2"),
    (X, [0, math.nan, 1], r"y\[1\] is nan"),
    (X, [[0], [1], [1]], r"y\[0\] is \[0\]"),
]


@pytest.mark.parametrize("function", [boost, train_trees, train_regression, train_bagging])
@pytest.mark.parametrize("X, y, message", BAD_TABLES)
def test_bad_tables(function, X, y, message):
    with pytest.raises(InputError, match=message):
        function(X, y)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: boost(X, [1, 1, 1]), "only one class"),
        (lambda: boost(X, y, weights=[0, 1, 1]), "only one class"),
        (lambda: boost(X, [0, 1, 2]), "3 classes.*train_trees"),
        (lambda: boost(X, y, rounds=0), "rounds is 0"),
        (lambda: boost(X, y, rounds=2.5), "rounds is 2.5"),
        (lambda: boost(X, y, rounds=True), "rounds is True"),
        (lambda: boost(X, y, shrinkage=0), "shrinkage is 0"),
        (lambda: boost(X, y, shrinkage=2), "below 2"),
        (lambda: boost(X, y, shrinkage=math.nan), "shrinkage is nan"),
        (lambda: boost(X, y, thresholds="grid"), "pass Midpoints()"),
        (lambda: boost(X, y, weights=[1, 1]), "weights has 2"),
        (lambda: boost(X, y, weights=[1, -1, 1]), r"weights\[1\] is -1"),
        (lambda: boost(X, y, weights=[1, 1, math.inf]), r"weights\[2\] is inf"),
        (lambda: boost(X, y, weights=[0, 0, 0]), "all weights are zero"),
        (lambda: boost(X, y, 5, LearningRateStep()), "no threshold.*smaller step"),
        (lambda: boost(column(0, 0.5, 0.9), y, 5, LearningRateStep()), "no threshold"),
        (lambda: boost(column(-1e308, 0, 1e308), y, 5, GridStep()), "column 0.*overflows"),
        (lambda: boost(column(0, 1, 1e300), y, 5, LearningRateStep(1e-300)), "overflows"),
        (lambda: boost(X, y, 5, GridStep(0)), "steps is 0"),
        (lambda: boost(X, y, 5, GridStep(10**9)), "from 1 to 1,000,000"),
        (lambda: boost(X, y, 5, LearningRateStep(-1)), "learning_rate is -1"),
        (lambda: train(*TEN).predict([[1, 2]]), "row 0 of X has 2 values; every row needs 1"),
        (lambda: train(*TEN).predict([[math.nan]]), "row 0, column 0"),
        (lambda: train(*TEN).after(4), "from 1 to 3"),
        (lambda: Ensemble([Stump(0, 1, 1)], []), "0 alphas"),
        (lambda: Ensemble([Stump(0, 1, 0)], [1]), "polarity"),
        (lambda: Ensemble([Stump(-1, 1, 1)], [1]), "feature of stumps"),
        (lambda: Ensemble([Stump(0, math.nan, 1)], [1]), "threshold"),
        (lambda: Ensemble([Stump(0, 1, 1)], [math.inf]), r"alphas\[0\]"),
        (lambda: Ensemble([Stump(0, 1, 1)], [1], "aa"), "classes"),
        (lambda: train_trees(X, y, depth=0), "depth is 0"),
        (lambda: train_trees(X, y, criterion="mse"), "gini, entropy, error"),
        (lambda: train_regression(X, ["1", 2, 3]), r"y\[0\] is '1'"),
        (lambda: train_bagging(X, y, size=0), "size is 0"),
        (lambda: train_bagging(X, y, seed=-1), "seed is -1"),
        (lambda: train_bagging(X, y, draws=[[0, 1, 3]]), r"draws\[0\] is 3"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_nothing_beats_chance_however_the_weights_round():
    messages = set()
    for copies in (1, 3, 7):
        with pytest.raises(InputError, match="no stump beats chance") as caught:
            train(XOR[0] * copies, XOR[1] * copies)
        messages.add(str(caught.value))
    assert len(messages) == 1


def test_rows_may_be_any_iterable_and_none_may_be_asked_about():
    model = train((range(i, i + 1) for i in range(10)), iter(TEN[1]))
    assert model == train(*TEN)
    assert model.predict([]) == []
