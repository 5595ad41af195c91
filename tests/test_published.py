"""Numbers that others have published for these algorithms."""

from fractions import Fraction

import pytest

from adaboost_ref import GridStep, LearningRateStep, Midpoints, Stump, boost, train
from adaboost_ref.trees import boost_regression, train_regression

from .support import FIVE, PICTURE, REGRESSION, TEN, close, column, real_table


def fractions(text):
    return close([Fraction(part) for part in text.split()], 1e-14)


def test_harringtons_five_points():
    steps = list(boost(*FIVE, thresholds=GridStep(10)))
    assert [s.stump for s in steps] == [Stump(0, 1.3, 1), Stump(1, 1.0, 1), Stump(0, 0.9, 1)]
    alphas = [0.6931471805599453, 0.9729550745276565, 0.8958797346140273]
    assert [s.alpha for s in steps] == close(alphas, 1e-15)
    assert [list(s.weights) for s in steps] == [
        fractions("1/2 1/8 1/8 1/8 1/8"),
        fractions("2/7 1/14 1/14 1/14 1/2"),
        fractions("1/6 1/24 1/4 1/4 7/24"),
    ]
    model = train(*FIVE, thresholds=GridStep(10))
    assert model.stop_reason == "zero_training_error"
    assert model.scores([[0, 0], [5, 5]]) == close([-2.56198199, 2.56198199], 1e-8)


def read(name):
    rows = [list(map(float, line.split())) for line in real_table(name).read_text().splitlines()]
    return [row[:-1] for row in rows], [row[-1] for row in rows]


def test_harringtons_table_7_1():
    training, test = read("horseColicTraining2.txt"), read("horseColicTest2.txt")
    model = train(*training, rounds=10_000, thresholds=GridStep(10))
    assert model.stumps[:4] == (
        Stump(9, 3.0, -1),
        Stump(17, 52.5, -1),
        Stump(3, 55.199999999999996, -1),
        Stump(18, 62.300000000000004, 1),
    )
    alphas = [0.4616623792657674, 0.31248245042467104, 0.2868097320169577, 0.23297004638939506]
    assert list(model.alphas[:4]) == close(alphas, 1e-14)

    def wrong(X, y):
        stages = [model.after(k) for k in (1, 10, 50, 100, 500, 1000, 10_000)]
        return [sum(a != b for a, b in zip(stage.predict(X), y)) for stage in stages]

    assert wrong(*training) == [85, 69, 56, 57, 47, 42, 33]
    assert wrong(*test) == [18, 16, 14, 15, 17, 21, 22]


@pytest.mark.parametrize("rule", [LearningRateStep(0.5), Midpoints()])
def test_li_hangs_example_8_1(rule):
    steps = list(boost(*TEN, thresholds=rule))
    assert [s.stump for s in steps] == [Stump(0, 2.5, -1), Stump(0, 8.5, -1), Stump(0, 5.5, 1)]
    assert [s.error for s in steps] == fractions("3/10 3/14 2/11")
    assert [round(s.alpha, 6) for s in steps] == [0.423649, 0.649641, 0.752039]
    for step, expected in zip(steps, ["1/14 1/14 1/6", "1/22 1/6 7/66", "1/8 11/108 7/108"]):
        a, b, c = expected.split()
        assert list(step.weights) == fractions(" ".join([a, a, a, b, b, b, c, c, c, a]))
    assert train(*TEN, thresholds=rule).predict(TEN[0]) == TEN[1]


def test_schapire_and_freunds_picture():
    steps = list(boost(*PICTURE))
    assert [s.error for s in steps] == fractions("3/10 3/14 3/22")
    assert [round(s.alpha, 2) for s in steps] == [0.42, 0.65, 0.92]


def test_li_hangs_example_8_2():
    published = [
        (6.5, 6.236667, 8.912500, 1.930008),
        (3.5, -0.513333, 0.220000, 0.800675),
        (6.5, 0.146667, -0.220000, 0.478008),
        (4.5, -0.160833, 0.107222, 0.305559),
        (6.5, 0.071481, -0.107222, 0.228915),
        (2.5, -0.150648, 0.037662, 0.172178),
    ]
    for step, row in zip(list(boost_regression(*REGRESSION, rounds=6)), published):
        split, low, high = step.tree.nodes
        loss = 10 * step.training_error**2
        assert (split.threshold, low.value, high.value, loss) == pytest.approx(row, abs=1e-6)
    final = train_regression(*REGRESSION, rounds=6).predict(column(2, 3, 4, 5, 7))
    assert final == pytest.approx([5.63, 5.818310, 6.551644, 6.819699, 8.950162], abs=1e-6)


def test_the_national_taiwan_university_homework():
    training, test = read("hw2_adaboost_train.dat"), read("hw2_adaboost_test.dat")
    steps = list(boost(*training, 300, stop_early=False))
    assert steps[0].normalizer == close(0.854166260163, 1e-11)
    assert min(step.error for step in steps) == close(0.178728070175, 1e-11)
    model = train(*training, 300, stop_early=False)
    errors = [
        sum(a != b for a, b in zip(stage.predict(X), y)) / len(y)
        for stage in (model.after(1), model)
        for X, y in (training, test)
    ]
    assert errors == [0.24, 0.29, 0, 0.132]


def test_harringtons_auc():
    X, y = read("horseColicTraining2.txt")
    scores = train(X, y, 10, GridStep(10)).scores(X)
    sides = [[s for s, label in zip(scores, y) if label == sign] for sign in (1, -1)]
    leads = [a - b for a in sides[0] for b in sides[1]]
    right, tied = sum(lead > 0 for lead in leads), leads.count(0)
    assert (right, tied, len(leads)) == (18_416, 157, 21_538)
    assert right / len(leads) <= 0.8582969635 <= (right + tied) / len(leads)
