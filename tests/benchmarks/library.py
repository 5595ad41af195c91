"""CPU time through the library, from lists to model. A ratio is the peer's time over ours."""

import random
import runpy
import time
import tracemalloc
from functools import partial
from itertools import cycle, islice
from statistics import geometric_mean

import cv2
import numpy as np
from sklearn import datasets, ensemble
from sklearn.tree import DecisionTreeClassifier

from adaboost_ref import GridStep, LearningRateStep, Midpoints, train
from adaboost_ref.algorithms import logit
from adaboost_ref.conformance import audit
from adaboost_ref.model_file import rounds_json
from adaboost_ref.trees import (
    train_bagging,
    train_gentle,
    train_logit,
    train_r2,
    train_real,
    train_regression,
    train_trees,
)

from ..support import ROOT

booster = runpy.run_path(str(ROOT / "spec" / "drivers" / "opencv.py"))["booster"]
cv2.setNumThreads(1)


def seconds(*jobs):
    """The best of several runs of each job, taken in turns so that noise hits all alike."""
    best, started = [float("inf")] * len(jobs), time.process_time()
    for turn in range(7):
        for i, job in enumerate(jobs):
            start = time.process_time()
            job()
            best[i] = min(best[i], time.process_time() - start)
        if turn and time.process_time() - started > 4:
            break
    return best


def lists(table):
    return table[0].tolist(), table[1].tolist()


def hastie(rows):
    return lists(datasets.make_hastie_10_2(rows, random_state=0))


def six_tables():
    X, y = datasets.load_digits(return_X_y=True)
    yield "breast cancer", lists(datasets.load_breast_cancer(return_X_y=True))
    yield "digits, odd or even", lists((X, y % 2))
    for rows in (1_000, 10_000, 100_000):
        yield "Hastie 10.2", hastie(rows)
    yield "make_classification", lists(datasets.make_classification(10_000, 50, random_state=0))


def other_tables():
    """Of like sizes, but not those that the search was tuned on."""
    rng = np.random.default_rng(0)
    skewed, counts = rng.lognormal(0, 1.5, (3_000, 20)), rng.poisson(3, (30_000, 12)) * 1.0
    for name, X in (("log-normal", skewed), ("counts", counts)):
        yield name, lists((X, 1 * (X[:, :4].sum(1) + rng.normal(0, 2, len(X)) > 2 * X[:, 4] + 6)))
    yield (
        "Gaussian quantiles",
        lists(
            datasets.make_gaussian_quantiles(
                n_samples=700, n_features=25, n_classes=2, random_state=0
            )
        ),
    )
    X, y = datasets.make_friedman1(15_000, 15, noise=2, random_state=0)
    yield "Friedman 1, high or low", lists((X, 1 * (y > 14)))


def title(name, X):
    return f"{name}, {len(X):,} x {len(X[0])}"


def all_rounds(X, y, rule):
    assert len(train(X, y, 50, rule, stop_early=False).stumps) == 50


def opencv(kind, X, y):
    booster(50, kind).train(np.array(X, "f"), cv2.ml.ROW_SAMPLE, np.array(y, "i"))


def stump_ratios(X, y):
    spans = sorted(np.ptp(X, axis=0))
    step = LearningRateStep(sum(spans) / len(spans) / 10.3)  # about ten thresholds a feature
    sk, cv, *ours = seconds(
        lambda: ensemble.AdaBoostClassifier(n_estimators=50).fit(X, y),
        partial(opencv, cv2.ml.BOOST_DISCRETE, X, y),
        *(partial(all_rounds, X, y, r) for r in (Midpoints(), GridStep(), step)),
    )
    return ours[0], [peer / time for time in ours for peer in (sk, cv)]


def stumps(tables=six_tables):
    peers = [
        f"{rule}: {peer}"
        for rule in ("Midpoints", "Grid", "Step")
        for peer in ("sklearn", "OpenCV")
    ]
    yield ["Table", "Midpoints, seconds", *peers]
    all_ratios = []
    for name, (X, y) in tables():
        time, ratios = stump_ratios(X, y)
        all_ratios.append(ratios)
        yield [title(name, X), f"{time:.3f}", *(f"{ratio:.1f}" for ratio in ratios)]
    yield ["Geometric mean", "", *(f"{geometric_mean(column):.2f}" for column in zip(*all_ratios))]


def prediction():
    yield ["Job", "Milliseconds", "Against scikit-learn"]
    X, y = hastie(10_000)
    for rounds, rows, calls in ((50, X[:1], 100), (50, X, 1), (400, X, 1)):
        models = ensemble.AdaBoostClassifier(n_estimators=rounds).fit(X, y), train(X, y, rounds)
        sk, ours = seconds(
            *(lambda m=m, r=rows, n=calls: [m.predict(r) for _ in range(n)] for m in models)
        )
        yield [
            f"{len(rows):,} x 10, {rounds} stumps",
            f"{1000 * ours / calls:.3g}",
            f"{sk / ours:.1f}",
        ]


def tree_jobs():
    """Each job's name, its tables, scikit-learn's estimator and our function."""
    two = [table for _, table in six_tables() if len(table[0]) < 100_000]
    ten = datasets.make_classification(5_000, 20, n_informative=10, n_classes=10, random_state=0)
    many = [lists(datasets.load_digits(return_X_y=True)), lists(ten)]
    numbers = [
        lists(datasets.load_diabetes(return_X_y=True)),
        lists(datasets.make_friedman1(10_000, noise=1, random_state=0)),
        lists(datasets.make_regression(5_000, 30, noise=10, random_state=0)),
    ]

    def boosting(depth, rounds, criterion="gini"):
        learner = DecisionTreeClassifier(max_depth=depth, criterion=criterion)
        options = {"rounds": rounds, "depth": depth, "criterion": criterion, "stop_early": False}
        theirs = ensemble.AdaBoostClassifier(learner, n_estimators=rounds)
        return theirs, partial(train_trees, **options)

    def regression(depth, rounds):
        options = {"n_estimators": rounds, "max_depth": depth, "learning_rate": 1}
        theirs = ensemble.GradientBoostingRegressor(**options)
        return theirs, partial(train_regression, rounds=rounds, depth=depth)

    bagging = (
        ensemble.BaggingClassifier(n_estimators=10, random_state=0),
        partial(train_bagging, size=10),
    )
    yield "Two classes, depth 1", two, *boosting(1, 50)
    yield "Two classes, depth 3", two, *boosting(3, 20)
    yield "Two classes, entropy, depth 1", two, *boosting(1, 50, "entropy")
    yield "Ten classes, depth 1", many, *boosting(1, 50)
    yield "Ten classes, entropy, depth 1", many, *boosting(1, 10, "entropy")
    yield "Regression, depth 1", numbers, *regression(1, 50)
    yield "Regression, depth 3", numbers, *regression(3, 20)
    yield (
        "R2, depth 3",
        numbers,
        ensemble.AdaBoostRegressor(n_estimators=20, random_state=0),
        partial(train_r2, rounds=20),
    )
    yield "Bagging, two classes", two, *bagging
    yield "Bagging, ten classes", many, *bagging


def spread(ratios):
    return f"{geometric_mean(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def trees():
    yield ["Job", "Tables", "Training", "Predicting 10,000 rows"]
    for job, tables, theirs, ours in tree_jobs():
        training, predicting = [], []
        for X, y in tables:
            sk, time = seconds(partial(theirs.fit, X, y), partial(ours, X, y))
            training.append(sk / time)
            rows = list(islice(cycle(X), 10_000))
            sk, time = seconds(partial(theirs.predict, rows), partial(ours(X, y).predict, rows))
            predicting.append(sk / time)
        yield [job, str(len(tables)), spread(training), spread(predicting)]


class FreeLearner:
    def fit(self, X, *_):
        return None, [0.01] * len(X)


def logit_loop(X, y):
    """What LogitBoost would take if trees cost nothing."""
    return list(logit.boost(X, y, [1 / len(y)] * len(y), learner=FreeLearner()))


def family():
    yield ["Stumps, 50 rounds, against OpenCV", "Gentle", "Real", "LogitBoost", "Its loop alone"]
    kinds = cv2.ml.BOOST_GENTLE, cv2.ml.BOOST_REAL, cv2.ml.BOOST_LOGIT, cv2.ml.BOOST_LOGIT
    all_ratios = []
    for name, (X, y) in six_tables():
        pairs = [
            seconds(partial(opencv, kind, X, y), partial(function, X, y))
            for kind, function in zip(kinds, (train_gentle, train_real, train_logit, logit_loop))
        ]
        all_ratios.append([cv / ours for cv, ours in pairs])
        yield [title(name, X), *(f"{ratio:.2f}" for ratio in all_ratios[-1])]
    yield ["Geometric mean", *(f"{geometric_mean(column):.2f}" for column in zip(*all_ratios))]


def race():
    """On figure 10.2's problem, to the test error of scikit-learn's 400 rounds."""
    X, y = hastie(12_000)
    training, queries, truth = (X[:2_000], y[:2_000]), X[2_000:], np.array(y[2_000:])
    theirs = ensemble.AdaBoostClassifier(n_estimators=400)
    goal = np.mean(theirs.fit(*training).predict(queries) != truth)
    yield ["Method", f"Rounds to reach {goal:.1%}", "Times sooner", "Error after 400 rounds"]
    for name, function in (
        ("Gentle", train_gentle),
        ("Real", train_real),
        ("LogitBoost", train_logit),
    ):
        errors = [np.mean(stage != truth) for stage in function(*training, 400).stages(queries)]
        rounds = 1 + next(k for k, error in enumerate(errors) if error <= goal)
        sk, ours = seconds(partial(theirs.fit, *training), partial(function, *training, rounds))
        yield [name, str(rounds), f"{sk / ours:.1f}", f"{errors[-1]:.1%}"]


def growth():
    def alternating(n):
        return [[i, i, 2 * i] for i in range(n)], [i % 2 for i in range(n)]

    def timestamps(n):
        rng = random.Random(0)
        X = [[1.7e9 + rng.randrange(10**8)] for _ in range(n)]
        return X, [x + rng.randrange(10**8) > 1.8e9 for (x,) in X]

    yield ["From 10,000 to 100,000 rows", "Seconds at 100,000", "Time grows by", "Memory grows by"]
    for name, make, rule in (
        ("Hastie 10.2", hastie, Midpoints()),
        ("Alternating labels, copied columns", alternating, Midpoints()),
        ("Timestamps, step 0.25", timestamps, LearningRateStep(0.25)),
    ):
        tables, peaks = [make(10_000), make(100_000)], []
        small, large = seconds(*(partial(train, *table, 50, rule) for table in tables))
        for table in tables:
            tracemalloc.start()
            train(*table, 3, rule)
            peaks.append(tracemalloc.get_traced_memory()[1])
            tracemalloc.stop()
        yield [name, f"{large:.1f}", f"{large / small:.1f}", f"{peaks[1] / peaks[0]:.1f}"]


def auditing():
    X, y = hastie(10_000)
    run = {"rounds": rounds_json(train(X, y))}
    training, checking = seconds(partial(train, X, y), partial(audit, X, y, run))
    yield ["Job", "Seconds", "Over training them"]
    yield ["Audit 50 rounds on 10,000 x 10", f"{checking:.2f}", f"{checking / training:.1f}"]


SECTIONS = {
    "stumps": stumps,
    "other-tables": partial(stumps, other_tables),
    "prediction": prediction,
    "trees": trees,
    "family": family,
    "race": race,
    "growth": growth,
    "audit": auditing,
}
