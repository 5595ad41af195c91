"""Whole processes, start-up included: wall-clock time and peak memory. Linux only."""

import subprocess
import sys
import tempfile
from pathlib import Path

from ..support import ROOT
from .library import hastie

DATA = ROOT.parent / "shared" / "data"
# A small parent measures, because a child's peak starts from its parent's size.
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""
WITH_NUMPY = """
import sys, numpy
from sklearn.ensemble import AdaBoostClassifier
table = numpy.loadtxt(sys.argv[1], delimiter=",")
print(AdaBoostClassifier().fit(table[:, :-1], table[:, -1]).score(table[:, :-1], table[:, -1]))
"""
WITH_PANDAS = """
import pickle, sys, pandas
from sklearn.ensemble import AdaBoostClassifier
table = pandas.read_csv(sys.argv[1], header=None, skipinitialspace=True, na_values="?")
y, X = table.pop(14), pandas.get_dummies(table).rename(columns=str)
pickle.dump(AdaBoostClassifier().fit(X, y), open(sys.argv[2], "wb"))
"""
LARGE = """
import random, adaboost_ref
X = [[random.gauss(0, 1) for _ in range(10)] for _ in range(100_000)]
adaboost_ref.train(X, [sum(x * x for x in row) > 9.34 for row in X])
"""


def measure(*arguments):
    argv = [sys.executable, "-c", MEASURE, sys.executable, *map(str, arguments)]
    return min(tuple(map(float, subprocess.check_output(argv, cwd=ROOT).split())) for _ in range(3))


def processes():
    yield ["Job", "Seconds", "Peak MB", "Against a scikit-learn script"]
    with tempfile.TemporaryDirectory() as folder:
        small, large, model = (Path(folder, name) for name in ("small.csv", "large.csv", "model"))
        for path, rows in ((small, 1_000), (large, 100_000)):
            path.write_text(
                "".join(",".join(map(str, [*x, y])) + "\n" for x, y in zip(*hastie(rows)))
            )
        ada, adult, horse = (
            ["-m", "adaboost_ref"],
            DATA / "adult-train.csv",
            DATA / "horseColicTraining2.txt",
        )
        for job, ours, theirs in (
            ("`train`, 1,000 x 10", [*ada, "train", small], ["-c", WITH_NUMPY, small]),
            ("`train`, 100,000 x 10", [*ada, "train", large], ["-c", WITH_NUMPY, large]),
            (
                "`train --out`, Adult",
                [*ada, "train", adult, "--out", model],
                ["-c", WITH_PANDAS, adult, model],
            ),
            (
                "`train`, horse colic, 10,000 grid rounds",
                [*ada, "train", horse, "--steps", 10, "--rounds", 10_000],
                None,
            ),
            ("The library on 100,000 x 10, with making the rows", ["-c", LARGE], None),
            (
                "`check` of this library",
                [*ada, "check", "--", sys.executable, "spec/drivers/library.py"],
                None,
            ),
        ):
            if all(path.exists() for path in ours if isinstance(path, Path) and path != model):
                time, peak = measure(*ours)
                ratio = f"{measure(*theirs)[0] / time:.1f}" if theirs else ""
                yield [job, f"{time:.2f}", f"{peak:.0f}", ratio]


SECTIONS = {"processes": processes}
