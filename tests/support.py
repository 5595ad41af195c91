"""Tables and helpers that several test files share."""

import math
import subprocess
import sys
from pathlib import Path

import pytest

from adaboost_ref import GridStep, LearningRateStep, Stump

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "spec" / "examples"


def column(*values):
    return [[value] for value in values]


def signed(pattern):
    """Rows x = 0, 1, 2, ... with the labels that a pattern such as "++-" spells."""
    return column(*range(len(pattern))), [1 if sign == "+" else -1 for sign in pattern]


FIVE = [[1, 2.1], [2, 1.1], [1.3, 1], [1, 1], [2, 1]], [1, 1, -1, -1, 1]
TEN = signed("+++---+++-")
PICTURE = (
    [[1, 5], [2, 2], [3, 1], [4, 6], [6, 8], [6, 5], [7, 9], [8, 7], [9, 8], [10, 2]],
    [1, 1, -1, -1, 1, -1, 1, 1, -1, -1],
)
XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [-1, 1, 1, -1]
REGRESSION = column(*range(1, 11)), [5.56, 5.70, 5.91, 6.40, 6.80, 7.05, 8.90, 8.70, 9.00, 9.05]


def real_table(name):
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"{name} is not part of the project; put it in ../shared/data to run this")
    return path


def rule_json(rule):
    if isinstance(rule, GridStep):
        return {"kind": "grid", "steps": rule.steps}
    if isinstance(rule, LearningRateStep):
        return {"kind": "step", "learning_rate": rule.learning_rate}
    return {"kind": "midpoints"}


def as_stump(fields):
    threshold = -math.inf if fields["threshold"] is None else fields["threshold"]
    return Stump(fields["feature"], threshold, fields["polarity"])


def close(expected, tolerance=1e-9):
    """pytest.approx for the oracle's Fractions, relative only, so that tiny weights count."""
    if isinstance(expected, (list, tuple)):
        return [close(item, tolerance) for item in expected]
    return pytest.approx(float(expected), rel=tolerance, abs=1e-300)


def command(*arguments, **options):
    """Run the command line in a process of its own."""
    argv = [sys.executable, "-m", "adaboost_ref", *map(str, arguments)]
    return subprocess.run(argv, capture_output=True, encoding="utf-8", cwd=ROOT, **options)
